# The questions about squares and masks. Each function takes a Form and its values.

cdef dict ROUTE_QUESTIONS = {
    "distance": KF_DISTANCE,
    "mask_distance": KF_MASK_DISTANCE,
    "count_paths": KF_COUNT_PATHS,
    "distance_map": KF_DISTANCE_MAP,
    "path": KF_PATH,
}


cdef inline kf_columns route_columns(int count, const void **values, bint open_end) noexcept nogil:
    """A kernel looks only at the columns of its question."""
    cdef const uint64_t *blocked = <const uint64_t *>values[count - 1]
    return kf_columns(
        <const uint8_t *>values[0], <const uint8_t *>values[1],
        <const uint64_t *>values[0], <const uint64_t *>values[1], blocked, open_end,
    )


@cython.final
@cython.internal
cdef class RouteJob(Job):
    """Takes a start, an end unless it is for a map, and blockers."""

    cdef kf_question question
    cdef bint open_end

    cdef int prepare(self) except -1:
        if self.question == KF_DISTANCE and self.columns[2] == NULL and not self.constants[2].mask:
            self.question = KF_EMPTY_DISTANCE
            self.unused = 2
        return 0

    cdef int compute(self, Bench *bench) except -1 nogil:
        cdef int count = self.form.argument_count
        cdef kf_columns columns = route_columns(count, bench.values, self.open_end)
        kf_run(self.kernel, self.question, columns, bench.slab.rows, bench.results[0])
        return 0


def routes(str question, Form form, tuple values, open_end, out, errors, workers):
    """Search between squares or masks."""
    cdef RouteJob job
    cdef kf_question asked = ROUTE_QUESTIONS[question]
    cdef bint is_open = flag_of(open_end, "open_end")
    if out is None and errors is RAISE and workers is ONE:
        if (result := few_routes(asked, form, values, is_open)) is not None:
            return result
    job = RouteJob.__new__(RouteJob)
    job.question, job.open_end = asked, is_open
    return job.answer(form, values, errors, workers, out)[0]


cdef enum:
    FEW_ROWS = 2048


cdef object few_routes(kf_question question, Form form, tuple values, bint open_end):
    """Answer a few rows of flat arrays of good integers, or return None.

    The same stages without a Job, which would cost as much as the search of a thousand rows.
    """
    cdef uint64_t rooms[3][FEW_ROWS]
    cdef const void *columns[3]
    cdef const NumPyArray *array
    cdef int index, width, count = form.argument_count
    cdef Py_ssize_t rows = 0
    for index in range(count):
        array, width = <NumPyArray *><PyObject *>values[index], form.width_of(values[index])
        if not width or array.axes != 1 or not 0 < array.shape[0] <= FEW_ROWS:
            return None
        if index and array.shape[0] != rows:
            return None
        if array.strides[0] != abs(width) or <size_t>array.data & (abs(width) - 1):
            return None
        rows = array.shape[0]
        columns[index] = kf_read_integers(
            form.roles[index], array.data, abs(width), width < 0, rows, rooms[index]
        )
        if columns[index] == NULL:
            return None
    row_shape = <tuple>form.row_shapes[0]
    result = form.empty((rows, *row_shape) if row_shape else rows, form.dtypes[0])
    array = <NumPyArray *><PyObject *>result
    kf_run(chosen_kernel(), question, route_columns(count, columns, open_end), rows, array.data)
    return result


@cython.final
@cython.internal
cdef class LookUpJob(Job):
    cdef const char *table

    cdef int compute(self, Bench *bench) except -1 nogil:
        cdef const uint8_t *squares = <const uint8_t *>bench.values[0]
        cdef char *out = bench.results[0]
        cdef const char *table = self.table
        cdef const char *entry
        cdef Py_ssize_t row, size = self.form.row_sizes[0]
        if table == NULL:
            memcpy(out, squares, bench.slab.rows * size)
            return 0
        for row in range(bench.slab.rows):
            entry = table + min(squares[row], KF_NO_SQUARE) * size
            copy_run(out + row * size, 0, entry, 0, 1, size)
        return 0


def look_up(bytes table, Form form, tuple values, out, errors, workers):
    """Give each square's entry of 65, the last for no square; without a table, the values read."""
    cdef LookUpJob job = LookUpJob.__new__(LookUpJob)
    if table is not None:
        job.table = table
    return job.answer(form, values, errors, workers, out)[0]

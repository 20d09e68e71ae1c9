# The questions about squares and masks. Each function takes a Form and its values.

cdef enum:
    FEW_ROWS = 2048


cdef inline kf_question question_of(Form form) noexcept:
    """A form's result tells its question."""
    cdef Py_ssize_t size = form.row_sizes[0]
    if form.widens:
        return KF_DISTANCE_MAP if size > 1 else KF_DISTANCE
    return KF_PATH if size == KF_MAX_PATH else KF_COUNT_PATHS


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


def routes(Form form, tuple values, open_end, out, dtype, errors, workers):
    """Search between squares or masks."""
    cdef RouteJob job
    cdef kf_question asked = KF_MASK_DISTANCE if form.roles[0] == KF_MASK else question_of(form)
    cdef bint is_open = flag_of(open_end, "open_end")
    is_plain = out is None and errors is RAISE and workers is ONE
    if is_plain and (dtype is None or dtype is _int8_type):
        if (result := few_routes(asked, form, values, is_open)) is not None:
            return widened(result) if form.widens and dtype is None else result
    job = RouteJob.__new__(RouteJob)
    job.question, job.open_end = asked, is_open
    return job.answer(form, values, errors, workers, out, dtype)[0]


cdef object few_routes(kf_question question, Form form, tuple values, bint open_end):
    """Answer a few rows of flat arrays of good integers, or return None.

    The same stages without a Job, which would cost as much as the search of a thousand rows.
    """
    cdef uint64_t rooms[3][FEW_ROWS]
    cdef const void *columns[3]
    cdef PyArrayObject *array
    cdef int index, count = form.argument_count
    cdef Py_ssize_t shape[2]
    for index in range(count):
        value, array = values[index], raw(values[index])
        if form.roles[index] == KF_BLOCKED and type(value) is int and not value:
            columns[index] = memset(rooms[index], 0, shape[0] * sizeof(uint64_t))
            question = KF_EMPTY_DISTANCE if question == KF_DISTANCE else question
            continue
        if not form.is_integer_array(index, value) or not PyArray_ISCARRAY_RO(array):
            return None
        rows = PyArray_DIMS(array)[0]
        if PyArray_NDIM(array) != 1 or rows > FEW_ROWS or (index and rows != shape[0]):
            return None
        shape[0], columns[index] = rows, kf_read_integers(
            form.roles[index], PyArray_BYTES(array), PyArray_ITEMSIZE(array),
            PyArray_ISSIGNED(array), rows, rooms[index],
        )
        if columns[index] == NULL:
            return None
    cdef PyArrayObject *row = form.invalid[0]
    shape[1] = PyArray_SIZE(row)
    result = PyArray_SimpleNew(1 + PyArray_NDIM(row), shape, PyArray_TYPE(row))
    cdef char *out = PyArray_BYTES(raw(result))
    kf_run(chosen_kernel(), question, route_columns(count, columns, open_end), shape[0], out)
    return result


@cython.final
@cython.internal
cdef class RouteAnswersJob(Job):
    """Takes a start, an end or a mask of ends, and blockers. Gives distances, paths and counts."""

    cdef uint64_t also_blocked
    cdef bint open_end

    cdef int compute(self, Bench *bench) except -1 nogil:
        cdef Py_ssize_t row, rows = bench.slab.rows
        cdef uint64_t *starts = <uint64_t *>reserve(&bench.spare, 3 * rows * sizeof(uint64_t))
        cdef uint64_t *ends = starts + rows
        cdef uint64_t *blocked = ends + rows
        for row in range(rows):
            starts[row] = kf_internal_bit((<const uint8_t *>bench.values[0])[row])
            if self.roles[1] == KF_MASK:
                ends[row] = (<const uint64_t *>bench.values[1])[row]
            else:
                ends[row] = kf_internal_bit((<const uint8_t *>bench.values[1])[row])
            blocked[row] = (<const uint64_t *>bench.values[2])[row] | self.also_blocked
            if self.open_end:
                blocked[row] &= ~ends[row]
        columns = kf_columns(NULL, NULL, starts, ends, blocked, False)
        kf_run(self.kernel, KF_MASK_DISTANCE, columns, rows, bench.results[0])
        if bench.results[1] != NULL or bench.results[2] != NULL:
            for row in range(rows):
                trace_route(bench, row, starts[row], ends[row], blocked[row])
        return 0


cdef void trace_route(
    Bench *bench, Py_ssize_t row, uint64_t home, uint64_t ends, uint64_t blocked
) noexcept nogil:
    """Give the path to the lowest of the nearest ends, and count the paths to them all."""
    cdef int start = kf_internal_lowest(home), distance = (<int8_t *>bench.results[0])[row]
    cdef int64_t count = 0
    if distance < 0:
        ends = 0
    elif ends & (ends - 1):
        ends &= kf_reachable(home, blocked, distance)
    if bench.results[1] != NULL:
        path = <int8_t *>memset(bench.results[1] + row * KF_MAX_PATH, -1, KF_MAX_PATH)
        if ends:
            kf_internal_trace(start, kf_internal_lowest(ends), blocked, distance, path)
    if bench.results[2] != NULL:
        while ends:
            count += kf_internal_tally(start, kf_internal_lowest(ends), blocked, distance)
            ends &= ends - 1
        (<int64_t *>bench.results[2])[row] = count


def route_answers(Form form, tuple values, uint64_t also_blocked, open_end, errors):
    """Search once for each row's distance and, if the form wants them, its path and count."""
    cdef RouteAnswersJob job = RouteAnswersJob.__new__(RouteAnswersJob)
    job.also_blocked, job.open_end = also_blocked, flag_of(open_end, "open_end")
    return job.answer(form, values, errors, ONE, None, "i1")


@cython.final
@cython.internal
cdef class LookUpJob(Job):
    cdef const char *table

    cdef int compute(self, Bench *bench) except -1 nogil:
        cdef const uint8_t *squares = <const uint8_t *>bench.values[0]
        cdef const char *table = self.table
        cdef char *out = bench.results[0]
        cdef Py_ssize_t row
        if self.form.row_sizes[0] == 1:
            for row in range(bench.slab.rows):
                out[row] = table[min(squares[row], KF_NO_SQUARE)]
        else:
            for row in range(bench.slab.rows):
                memcpy(out + 8 * row, table + 8 * min(squares[row], KF_NO_SQUARE), 8)
        return 0


def look_up(bytes table not None, Form form, tuple values, out, errors, workers):
    """Give each square's entry, of 1 or 8 bytes, in a table of 65; the last is for no square."""
    cdef LookUpJob job = LookUpJob.__new__(LookUpJob)
    job.table = table
    return job.answer(form, values, errors, workers, out)[0]

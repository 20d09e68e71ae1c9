# The questions about squares and masks. Each function takes a Form and its values.

cdef dict ROUTE_QUESTIONS = {
    "distance": KF_DISTANCE,
    "mask_distance": KF_MASK_DISTANCE,
    "count_paths": KF_COUNT_PATHS,
    "distance_map": KF_DISTANCE_MAP,
    "path": KF_PATH,
}


@cython.final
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
        cdef kf_columns columns = kf_columns(
            <const uint8_t *>bench.values[0],
            <const uint8_t *>bench.values[1],
            <const uint64_t *>bench.values[0],
            <const uint64_t *>bench.values[1],
            <const uint64_t *>bench.values[self.form.argument_count - 1],
            self.open_end,
        )
        kf_run(self.kernel, self.question, columns, bench.slab.rows, bench.results[0])
        return 0


def routes(str question, Form form, tuple values, open_end, out, errors, workers):
    """Search between squares or masks."""
    cdef RouteJob job = RouteJob.__new__(RouteJob)
    job.question, job.open_end = ROUTE_QUESTIONS[question], flag_of(open_end, "open_end")
    return job.answer(form, values, errors, workers, out)[0]


@cython.final
cdef class LookUpJob(Job):
    cdef const char *table

    cdef int compute(self, Bench *bench) except -1 nogil:
        cdef const uint8_t *squares = <const uint8_t *>bench.values[0]
        cdef char *out = bench.results[0]
        cdef const char *table = self.table
        cdef Py_ssize_t row, size = self.form.row_sizes[0]
        if table == NULL:
            memcpy(out, squares, bench.slab.rows * size)
            return 0
        for row in range(bench.slab.rows):
            copy_run(out + row * size, 0, table + min(squares[row], KF_NO_SQUARE) * size, 0, 1, size)
        return 0


def look_up(bytes table, Form form, tuple values, out, errors, workers):
    """Give each square's entry of 65, the last for no square; without a table, the values read."""
    cdef LookUpJob job = LookUpJob.__new__(LookUpJob)
    if table is not None:
        job.table = table
    return job.answer(form, values, errors, workers, out)[0]

# The questions about columns of positions.

cdef enum Asked:
    DISTANCES, PATHS, COUNTS, MAPS, REPORTS

cdef dict POSITION_QUESTIONS = {
    "distance": DISTANCES, "path": PATHS, "count_paths": COUNTS, "map": MAPS, "report": REPORTS
}


@cython.final
@cython.internal
cdef class PositionJob(PlayingJob):
    """Takes positions, moves, targets, knights and sides."""

    cdef Asked asked
    cdef kf_rules rules
    cdef object collect

    cdef int prepare(self) except -1:
        PlayingJob.prepare(self)
        if self.asked == REPORTS and self.slab_rows == BOARD_ROWS:
            self.slab_rows = CELL_ROWS  # each slab of a report costs a call of Python
        cdef bint is_one_choice = self.unused == MOVES_AT and self.asked != REPORTS
        for index in (FENS_AT, KNIGHT_AT, SIDE_AT):
            is_one_choice &= self.columns[index] == NULL
        if is_one_choice:
            knight, side = self.constants[KNIGHT_AT].square, self.constants[SIDE_AT].side
            choose_knights(&self.constants[FENS_AT].board, knight, side)
        return 0

    cdef int compute(self, Bench *bench) except -1 nogil:
        cdef size_t rows = bench.slab.rows
        cdef kf_knights *knights = <kf_knights *>reserve(&bench.knights, sizeof(kf_knights))
        cdef kf_positions positions
        positions.rows, positions.boards, positions.rules = rows, self.played(bench), self.rules
        positions.targets = <const kf_target *>bench.values[TARGET_AT]
        positions.knight = <const uint8_t *>bench.values[KNIGHT_AT]
        positions.side = <const int8_t *>bench.values[SIDE_AT]
        cdef int8_t *result = <int8_t *>bench.results[0]
        cdef kf_answers answers = kf_answers(result, <int8_t *>bench.results[1], NULL, NULL)
        if self.asked == REPORTS:
            return self.report(bench, &positions, knights)
        if self.asked == MAPS:
            kf_map_positions(self.kernel, &positions, result, knights, faults_of(bench))
            return 0
        if self.asked != DISTANCES:
            answers.distance = <int8_t *>reserve(&bench.spare, 2 * rows)
            answers.knight = answers.distance + rows
            answers.path = result if self.asked == PATHS else NULL
            answers.count = <int64_t *>result if self.asked == COUNTS else NULL
        kf_answer_positions(self.kernel, &positions, answers, knights, faults_of(bench))
        return 0

    cdef int report(
        self, Bench *bench, const kf_positions *positions, kf_knights *knights
    ) except -1 nogil:
        cdef size_t size = kf_report_size(positions, faults_of(bench))
        cdef size_t length = size * (sizeof(int64_t) + KF_FACTS)
        cdef int64_t *rows = <int64_t *>reserve(&bench.spare, length)
        cdef kf_report report = kf_report(bench.slab.first, rows, <int8_t *>(rows + size), size)
        kf_report_positions(self.kernel, positions, report, knights, &bench.faults)
        with gil:
            self.collect(bench.slab.first, bench.slab.rows, (<char *>rows)[:length])
        return 0


def positions(
    str question, Form form, tuple values, plies, tuple rules, errors, workers, collect=None
):
    """Ask about positions. A report goes to `collect(first row, rows, entries)`, slab by slab."""
    cdef PositionJob job = PositionJob.__new__(PositionJob)
    job.asked, job.collect = POSITION_QUESTIONS[question], collect
    job.rules = rules_of(rules)
    job.plies = parse_plies(plies)
    return job.answer(form, values, errors, workers)

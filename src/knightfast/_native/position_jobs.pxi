# The questions about columns of positions.

cdef enum:
    TARGETS_AT = 5  # the place of the last result


@cython.final
@cython.internal
cdef class PositionJob(PlayingJob):
    """Takes positions, moves, targets, knights and sides.

    Gives a report to `collect`; or maps; or any of distances, knights, paths and counts; or the
    masks of next squares, or of targets.
    """

    cdef kf_rules rules
    cdef object collect

    cdef int prepare(self) except -1:
        PlayingJob.prepare(self)
        if self.collect is not None and self.slab_rows == BOARD_ROWS:
            self.slab_rows = CELL_ROWS  # each slab of a report costs a call of Python
        cdef bint is_one_choice = self.unused == MOVES_AT and self.collect is None
        for index in (FENS_AT, KNIGHT_AT, SIDE_AT):
            is_one_choice &= self.columns[index] == NULL
        if self.form.row_sizes[TARGETS_AT]:  # only a word needs a side
            is_one_choice &= self.constants[TARGET_AT].target.words != 0
        if is_one_choice:
            knight, side = self.constants[KNIGHT_AT].square, self.constants[SIDE_AT].side
            choose_knights(&self.constants[FENS_AT].board, knight, side)
        return 0

    cdef int compute(self, Bench *bench) except -1 nogil:
        cdef size_t rows = bench.slab.rows
        cdef kf_knights knights
        cdef kf_positions positions
        positions.rows, positions.boards, positions.rules = rows, self.played(bench), self.rules
        positions.targets = <const kf_target *>bench.values[TARGET_AT]
        positions.knight = <const uint8_t *>bench.values[KNIGHT_AT]
        positions.side = <const int8_t *>bench.values[SIDE_AT]
        cdef int8_t **results = <int8_t **>bench.results
        if self.collect is not None:
            return self.report(bench, &positions, &knights)
        if self.form.row_sizes[0] == 64:
            kf_map_positions(self.kernel, &positions, results[0], &knights, faults_of(bench))
            return 0
        if results[TARGETS_AT] != NULL:
            return find_targets(&positions, <uint64_t *>results[TARGETS_AT], faults_of(bench))
        counts, next_squares = <int64_t *>results[3], <uint64_t *>results[4]
        answers = kf_answers(results[0], results[1], results[2], counts, next_squares)
        if answers.distance == NULL:
            answers.distance = <int8_t *>reserve(&bench.spare, 2 * rows)
            answers.knight = answers.distance + rows
        kf_answer_positions(self.kernel, &positions, answers, &knights, faults_of(bench))
        return 0

    cdef int report(
        self, Bench *bench, const kf_positions *positions, kf_knights *knights
    ) except -1 nogil:
        cdef int fact
        cdef size_t size = kf_report_size(positions, faults_of(bench))
        cdef char *rows = reserve(&bench.spare, size * (sizeof(int64_t) + KF_FACTS))
        cdef char *facts = rows + size * sizeof(int64_t)
        cdef kf_report report = kf_report(bench.slab.first, <int64_t *>rows, <int8_t *>facts, size)
        kf_report_positions(self.kernel, positions, report, knights, &bench.faults)
        with gil:
            parts = [facts[fact * size:(fact + 1) * size] for fact in range(KF_FACTS)]
            self.collect(bench.slab.first, bench.slab.rows, [rows[:facts - rows], *parts])
        return 0


cdef int find_targets(const kf_positions *asked, uint64_t *out, kf_faults *faults) noexcept nogil:
    cdef kf_fault fault
    cdef size_t row
    for row in range(asked.rows):
        board, target, side = asked.boards + row, asked.targets[row], asked.side[row]
        is_known = kf_choose_knights(board, KF_NO_SQUARE, side, out + row, &fault)
        if not is_known and (target.words or board.turn == KF_FAULTY):
            kf_blame(faults, row, FENS_AT, &fault)
        out[row] = kf_target_squares(board, board.turn if side == KF_NEITHER else side, target)
    return 0


def positions(
    Form form, tuple values, plies, tuple rules, errors, workers, dtype=None, collect=None
):
    """Ask about positions. A report goes to `collect(first row, rows, columns)`, slab by slab."""
    cdef PositionJob job = PositionJob.__new__(PositionJob)
    job.rules, job.plies, job.collect = rules_of(rules), parse_plies(plies), collect
    return job.answer(form, values, errors, workers, None, dtype)

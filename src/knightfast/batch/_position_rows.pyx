"""Answers rows of positions, without the GIL, by the headers that Position uses too."""

from libc.stdint cimport int8_t, int64_t, uint8_t, uint64_t

from knightfast._position.api cimport *
from knightfast.batch._cells cimport *


cdef inline bint ask(
    Cell fen, Cell moves, int plies, kf_target target, int knight, int side, kf_rules rules,
    kf_answer *answer,
) noexcept nogil:
    """Return whether the row is a valid question."""
    cdef kf_board board
    cdef uint64_t knights = 0
    if fen.tag < 0 or kf_read_fen(&board, text_of(fen), fen.tag).code != KF_FINE:
        return False
    if moves.tag > 0 and kf_play_moves(&board, text_of(moves), moves.tag, plies).code != KF_FINE:
        return False
    if kf_choose_knights(&board, knight, &side, &knights) != KF_FINE:
        return False
    kf_best_knights(&board, side, knights, target, rules, answer)
    return True


def answer_rows(
    const Cell[::1] fens,
    const Cell[::1] moves,
    const kf_target[::1] targets,
    const uint8_t[::1] knights,
    const uint8_t[::1] sides,
    int plies,
    tuple rules,
    uint8_t[::1] invalid,
    *,
    int8_t[::1] distances=None,
    int8_t[::1] movers=None,
    int8_t[:, ::1] paths=None,
    int64_t[::1] counts=None,
):
    """Fill the results that are given, and flag the invalid rows. Unchecked: lengths must agree."""
    cdef kf_rules compiled_rules = as_rules(rules)
    cdef kf_answer answer
    cdef Py_ssize_t row
    with nogil:
        for row in range(fens.shape[0]):
            invalid[row] = not ask(
                fens[row], moves[row], plies, targets[row], knights[row], sides[row],
                compiled_rules, &answer,
            )
            if invalid[row]:
                continue
            if distances is not None:
                distances[row] = answer.distance
                movers[row] = answer.best[0].knight if answer.count else -1
            if paths is not None:
                kf_answer_path(&answer, &paths[row, 0])
            if counts is not None:
                counts[row] = kf_answer_count(&answer)

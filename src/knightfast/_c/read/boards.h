/* Boards from the masks of their pieces. */
#pragma once

#include "../board.h"

static inline void kf_spoil_at(kf_board *board, kf_fault_code code, uint64_t squares) {
    kf_fault fault;
    kf_fail(&fault, code, kf_internal_lowest(squares), NULL, NULL);
    kf_spoil(board, &fault);
}

/* `pieces` is the masks of the six kinds, then White's. A bad board holds its fault. */
static inline void kf_read_bitboards(const uint64_t pieces[7], int turn, kf_board *board) {
    uint64_t occupied = 0, shared = 0;
    *board = (kf_board){{0}, pieces[6], turn};
    for (int kind = KF_PAWN; kind <= KF_KING; kind++) {
        kf_put(board, pieces[kind - 1], kind, KF_BLACK);
        shared |= occupied & pieces[kind - 1];
        occupied |= pieces[kind - 1];
    }
    if (shared)
        kf_spoil_at(board, KF_TWO_KINDS, shared);
    else if (board->white & ~occupied)
        kf_spoil_at(board, KF_WHITE_NOTHING, board->white & ~occupied);
}

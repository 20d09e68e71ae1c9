/* Columns of boards from other things than FENs. */
#ifndef KF_BOARDS_H
#define KF_BOARDS_H

#include "../board.h"
#include "cell.h"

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

/* `codes` is 0 for an empty square, 1 to 6 for White, and 7 to 12 or -1 to -6 for Black. */
static inline void kf_read_codes(const kf_cell codes[64], int turn, kf_board *board) {
    enum { LEAST = -6, UNKNOWN = 19 };
    uint64_t by_code[UNKNOWN + 1] = {0}; /* from the least */
    const uint64_t *const squares = by_code - LEAST;
    for (int square = 0; square < 64; square++) {
        const kf_cell code = codes[square];
        const uint64_t index = code.bits + (uint64_t)-LEAST;
        const bool is_known =
            (index < UNKNOWN) & (code.tag == (index < -LEAST ? KF_NEGATIVE : KF_INTEGER));
        by_code[is_known ? index : UNKNOWN] |= kf_internal_bit(square);
    }
    *board = (kf_board){{0}, 0, turn};
    for (int kind = KF_PAWN; kind <= KF_KING; kind++) {
        kf_put(board, squares[kind], kind, KF_WHITE);
        kf_put(board, squares[-kind] | squares[KF_KING + kind], kind, KF_BLACK);
    }
    if (by_code[UNKNOWN]) kf_spoil_at(board, KF_BAD_CODE, by_code[UNKNOWN]);
}

#endif

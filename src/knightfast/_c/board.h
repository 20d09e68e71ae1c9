/* A position, as the stages pass it on and as a Boards column holds it. */
#pragma once

#include "fault.h"
#include "knightfast.h"

enum { KF_FAULTY = -2, KF_NEITHER = -1, KF_BLACK = 0, KF_WHITE = 1 };
enum { KF_EMPTY, KF_PAWN, KF_KNIGHT, KF_BISHOP, KF_ROOK, KF_QUEEN, KF_KING };

typedef struct {
    uint64_t kind[3]; /* mask n holds bit n of each square's kind */
    uint64_t white;
    int64_t turn; /* a side, KF_NEITHER, or KF_FAULTY if the masks hold a kf_fault instead */
} kf_board;

/* The squares of a kind, from three such masks or three vectors of them. */
#define KF_OF_KIND(masks, kind)                                                                    \
    (((kind) & 1 ? (masks)[0] : ~(masks)[0]) & ((kind) & 2 ? (masks)[1] : ~(masks)[1]) &           \
     ((kind) & 4 ? (masks)[2] : ~(masks)[2]))

static inline uint64_t kf_pieces(const kf_board *board, int kind) {
    return KF_OF_KIND(board->kind, kind);
}

static inline uint64_t kf_occupied(const kf_board *board) { return ~kf_pieces(board, KF_EMPTY); }

static inline uint64_t kf_side_pieces(const kf_board *board, int side) {
    return board->white ^ (kf_occupied(board) & ((uint64_t)side - 1));
}

static inline int kf_kind_at(const kf_board *board, int square) {
    return (int)((board->kind[0] >> square & 1) | (board->kind[1] >> square & 1) << 1 |
                 (board->kind[2] >> square & 1) << 2);
}

static inline void kf_clear(kf_board *board, uint64_t squares) {
    for (int bit = 0; bit < 3; bit++) board->kind[bit] &= ~squares;
    board->white &= ~squares;
}

/* Puts pieces on squares that are empty. */
static inline void kf_put(kf_board *board, uint64_t squares, int kind, int side) {
    for (int bit = 0; bit < 3; bit++)
        board->kind[bit] |= squares & (0 - (uint64_t)(kind >> bit & 1));
    board->white |= squares & (0 - (uint64_t)side);
}

static inline void kf_spoil(kf_board *board, const kf_fault *fault) {
    memcpy(board, fault, sizeof *fault);
    board->turn = KF_FAULTY;
}

static inline kf_fault kf_fault_of(const kf_board *board) {
    kf_fault fault;
    memcpy(&fault, board, sizeof fault);
    return fault;
}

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

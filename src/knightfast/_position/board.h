/* A position as bitboards, and the ways in which a question about one can be wrong. */
#ifndef KF_BOARD_H
#define KF_BOARD_H

#include <stdbool.h>
#include <stddef.h>

#include "knightfast.h"

/* The most bytes in a FEN, with whatever follows it, and in a list of moves. */
#define KF_MAX_TEXT 65536

/* For a side or a knight. */
#define KF_NOT_GIVEN 64

enum { KF_WHITE, KF_BLACK };
enum { KF_PAWN, KF_KNIGHT, KF_BISHOP, KF_ROOK, KF_QUEEN, KF_KING, KF_KINDS };

typedef struct {
    uint64_t pieces[2][KF_KINDS]; /* by side and kind */
    int turn;                     /* a side, or KF_NOT_GIVEN */
} kf_board;

typedef enum {
    KF_FINE,
    KF_TOO_LONG,
    KF_NO_BOARD,
    KF_BAD_LETTER,
    KF_TWO_DIGITS,
    KF_SHORT_RANK,
    KF_LONG_RANK,
    KF_FEW_RANKS,
    KF_MANY_RANKS,
    KF_BAD_POCKET,
    KF_BAD_TURN,
    KF_MOVE_WITHOUT_TURN,
    KF_MALFORMED_MOVE,
    KF_MOVE_OF_NOTHING,
    KF_MOVE_ONTO_OWN,
    KF_CANNOT_CASTLE,
    KF_CANNOT_PROMOTE,
    KF_NO_SIDE,
    KF_NOT_A_KNIGHT,
    KF_OTHER_SIDE
} kf_fault_code;

typedef struct {
    kf_fault_code code;
    int number;             /* which rank or move */
    const char *from, *upto; /* the text at fault */
} kf_fault;

static inline kf_fault kf_fail(kf_fault_code code, int number, const char *from, const char *upto) {
    const kf_fault fault = {code, number, from, upto};
    return fault;
}

static inline kf_fault kf_fine(void) { return kf_fail(KF_FINE, 0, NULL, NULL); }

static inline uint64_t kf_side_pieces(const kf_board *board, int side) {
    uint64_t pieces = 0;
    for (int kind = 0; kind < KF_KINDS; kind++) pieces |= board->pieces[side][kind];
    return pieces;
}

static inline uint64_t kf_occupied(const kf_board *board) {
    return kf_side_pieces(board, KF_WHITE) | kf_side_pieces(board, KF_BLACK);
}

#endif

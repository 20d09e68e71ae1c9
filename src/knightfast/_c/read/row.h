/* What a row of a game holds beside its board. */
#ifndef KF_ROW_H
#define KF_ROW_H

#include "legal.h"

typedef struct {
    float eval, clock; /* pawns for White, and seconds; NaN if none */
    uint64_t rights;   /* the rooks that may castle, and the en passant square */
    uint32_t halfmoves, fullmove;
    uint16_t game, ply; /* from 0, in the chunk and in the game */
    kf_move move;
    int16_t mate; /* 0 if none */
} kf_row;

#endif

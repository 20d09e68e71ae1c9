/* Columns of boards from other things than FENs. */
#ifndef KF_BOARDS_H
#define KF_BOARDS_H

#include "../board.h"
#include "cell.h"

/* `pieces` is the masks of the six kinds, then White's. A bad board holds its fault. */
void kf_read_bitboards(const uint64_t pieces[7], int turn, kf_board *board);

/* `codes` is 0 for an empty square, 1 to 6 for White, and 7 to 12 or -1 to -6 for Black. */
void kf_read_codes(const kf_cell codes[64], int turn, kf_board *board);

#endif

/* Plays the moves of a text. */
#ifndef KF_MOVES_H
#define KF_MOVES_H

#include "../board.h"

/* Plays the first `plies` moves; the rest is not read. Without a board, it checks only how they are
 * spelt. */
bool kf_play_moves(kf_board *board, const char *text, size_t length, int plies, kf_fault *fault);

#endif

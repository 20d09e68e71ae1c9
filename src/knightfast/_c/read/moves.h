/* Plays the moves of a text. */
#ifndef KF_MOVES_H
#define KF_MOVES_H

#include "../board.h"
#include "cell.h"

/* Plays the first `plies` moves; the rest is not read. `fen` is the cell that the board was read
 * from: if it is text, it says who may castle. Without a board, only the spelling is checked. */
bool kf_play_moves(kf_board *board, kf_cell fen, kf_cell moves, int plies, kf_fault *fault);

#endif

/* A text that is exactly one game: PGN, bare moves, or a list of moves saved as text. */
#ifndef KF_MOVES_H
#define KF_MOVES_H

#include "cell.h"
#include "reader.h"

/* As kf_read_game, but nothing else may follow the game. */
void kf_read_one_game(kf_reader *r);

/* Plays the moves that follow the fields of a FEN in a UCI command. */
bool kf_play_command(kf_game *game, kf_text moves, kf_fault *fault);

/* Plays the first `plies` moves; the rest is not read. `fen` is the cell that the board was read
 * from: if it is text, it says who may castle. Without a board, only the spelling is checked. */
bool kf_play_moves(kf_board *board, kf_cell fen, kf_cell moves, int plies, kf_fault *fault);

#endif

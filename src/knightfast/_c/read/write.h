/* Writes a game's positions and moves as text. Each function returns the length. */
#ifndef KF_WRITE_H
#define KF_WRITE_H

#include "fen.h"
#include "legal.h"

/* The most bytes that either writes. */
#define KF_MAX_WRITTEN (KF_MAX_FEN + 40)

/* Writes X-FEN, which names an en passant square only if the capture is legal. */
size_t kf_write_game(const kf_game *game, char *out);

/* Writes the move that is about to be played, in standard SAN. */
size_t kf_write_san(const kf_game *game, kf_move move, char *out);

#endif

/* A game's position as a FEN of six fields, its moves as SAN, and the variants that move as chess.
 */
#pragma once

#include "fen.h"
#include "legal.h"

typedef enum { KF_OTHER_VARIANT, KF_CHESS, KF_CHESS960, KF_WILD } kf_variant;

kf_variant kf_variant_named(kf_text name);

void kf_apply_variant(kf_game *game, kf_variant variant);

extern const kf_game kf_initial;

/* A board does not say who may castle or take en passant, so all may who stand right for it. */
kf_game kf_game_of(const kf_board *board);

/* Reads what follows a FEN's side to move: any further fields, and a UCI command's moves. */
bool kf_read_state(kf_game *game, kf_text fields, kf_fault *fault);

/* Sets up a FEN, or the initial position if the text is blank. */
bool kf_set_up(kf_game *game, kf_text fen, kf_fault *fault);

static inline uint64_t kf_highest_of(uint64_t squares) {
    while (squares & (squares - 1)) squares &= squares - 1;
    return squares;
}

/* The rook that a letter of the castling field names; none if it cannot castle. */
uint64_t kf_castling_rook(const kf_board *board, char letter);

/* The most bytes that either writer writes. Each returns its length. */
#define KF_MAX_WRITTEN (KF_MAX_FEN + 40)

/* Writes X-FEN, which names an en passant square only if the capture is legal. */
size_t kf_write_game(const kf_game *game, char *out);

/* Writes the move that is about to be played, in standard SAN. */
size_t kf_write_san(const kf_game *game, kf_move move, char *out);

/* A game's position as a FEN of six fields, and the variants whose moves are those of chess. */
#ifndef KF_SETUP_H
#define KF_SETUP_H

#include "fen.h"
#include "legal.h"

/* The most bytes that kf_write_game writes. */
#define KF_MAX_GAME_FEN (KF_MAX_FEN + 30)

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

/* Writes X-FEN, which names an en passant square only if the capture is legal. Returns the length.
 */
size_t kf_write_game(const kf_game *game, char *out);

#endif

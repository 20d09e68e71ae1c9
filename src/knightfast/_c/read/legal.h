/* Plays written moves by the full rules. No list of moves is made: the candidates are found by
 * looking back from the landing square, and each is played to see whether its king is safe. */
#pragma once

#include "san.h"

/* Whence a piece can come to a square on an empty board: by side, square, whether it takes, kind.
 */
extern const uint64_t kf_origins[2][64][2][8];

/* The squares between two that share a line; none for a knight's jump. */
extern const uint64_t kf_between[64][64];

/* A kind as masks of all ones or all zeros, since a branch on it could not be predicted. */
typedef struct {
    uint64_t bit[3], pawn, king;
} kf_kind_masks;
extern const kf_kind_masks kf_kinds[8];

/* Any move. After a fault the game is as it was. */
kf_fault_code kf_play_san(kf_game *game, kf_san san, kf_move *move);

/* Whether some piece of a named kind can go there. Castling and promotion do not come into it. */
bool kf_can_play(kf_game game, kf_san san);

static inline uint64_t kf_either(uint64_t choice, uint64_t if_set, uint64_t if_clear) {
    return if_clear ^ ((if_set ^ if_clear) & choice);
}

/* Whether the enemies of `side` attack a square. */
KF_ALWAYS_INLINE bool kf_is_attacked(const kf_board *board, int square, int side) {
    const uint64_t *const from = kf_origins[!side][square][1], *const bits = board->kind;
    const uint64_t minor = kf_either(bits[0], from[KF_BISHOP], from[KF_KNIGHT]);
    const uint64_t major = from[KF_ROOK] | (bits[0] & from[KF_BISHOP]);
    uint64_t aimed = kf_either(bits[2], kf_either(bits[1], from[KF_KING], major),
                               kf_either(bits[1], minor, from[KF_PAWN]));
    for (aimed &= kf_side_pieces(board, !side); aimed; aimed &= aimed - 1)
        if (!(kf_between[square][kf_internal_lowest(aimed)] & kf_occupied(board))) return true;
    return false;
}

KF_ALWAYS_INLINE bool kf_is_in_check(const kf_board *board, int side) {
    uint64_t kings = board->kind[1] & board->kind[2] & kf_side_pieces(board, side);
    for (; kings; kings &= kings - 1)
        if (kf_is_attacked(board, kf_internal_lowest(kings), side)) return true;
    return false;
}

/* Whether kf_play_piece is all that a move needs. It avoids a branch on the kind. */
static inline bool kf_is_plain(kf_san san) {
    return san.kind <= KF_KING && !((san.kind == KF_PAWN) & KF_BACK_RANKS >> san.to);
}

/* Moves one piece of a named kind, but promotes no pawn. `side` is the side to move. */
KF_ALWAYS_INLINE kf_fault_code kf_play_piece(kf_game *game, int side, const kf_san *san,
                                             kf_move *move) {
    const kf_board *const board = &game->board;
    const kf_kind_masks *const is = &kf_kinds[san->kind];
    const uint64_t occupied = kf_occupied(board), own = kf_side_pieces(board, side);
    const uint64_t to = kf_internal_bit(san->to);
    uint64_t taken = to & occupied;
    if (taken & (own | (board->kind[1] & board->kind[2]))) return KF_ILLEGAL_MOVE; /* or a king */
    int sort = KF_PLAIN;
    if (KF_RARELY(to & game->en_passant) && is->pawn) {
        taken = side == KF_WHITE ? to >> 8 : to << 8;
        sort = KF_EN_PASSANT;
    }

    uint64_t others = 0;
    for (int bit = 0; bit < 3; bit++) others |= board->kind[bit] ^ is->bit[bit];
    uint64_t candidates =
        san->origins & kf_origins[side][san->to][taken != 0][san->kind] & own & ~others;

    for (; candidates; candidates &= candidates - 1) {
        const int from = kf_internal_lowest(candidates);
        const uint64_t passed = kf_between[san->to][from], moved = kf_internal_bit(from) | to;
        if (passed & occupied) continue;
        kf_board next = *board;
        kf_clear(&next, moved | taken);
        for (int bit = 0; bit < 3; bit++) next.kind[bit] |= to & is->bit[bit];
        if (side == KF_WHITE) next.white |= to;
        if (kf_is_in_check(&next, side)) continue;
        const uint64_t rivals = candidates & (candidates - 1);
        if (rivals && kf_can_play(*game, (kf_san){rivals, san->kind, san->to, KF_EMPTY}))
            return KF_AMBIGUOUS_MOVE;

        game->board = next;
        game->castling &= ~(moved | (kf_back_rank(side) & is->king));
        kf_end_turn(game, side, passed & is->pawn, (taken | is->pawn) != 0);
        *move = kf_move_of(from, san->to, sort);
        return KF_FINE;
    }
    return KF_ILLEGAL_MOVE;
}

/* Plays moves that have been checked. This is the second half of the one move player: legal.h
 * decides which move a text means, and whether it is allowed. */
#pragma once

#include "../board.h"

#ifdef __GNUC__
#define KF_ALWAYS_INLINE static inline __attribute__((always_inline))
#define KF_RARELY(condition) __builtin_expect((condition) != 0, 0)
#else
#define KF_ALWAYS_INLINE static inline
#define KF_RARELY(condition) (condition)
#endif

#define KF_FILE_A UINT64_C(0x0101010101010101)
#define KF_RANK_1 UINT64_C(0xff)
#define KF_BACK_RANKS UINT64_C(0xff000000000000ff)

/* A position with all that a FEN says about it. */
typedef struct {
    kf_board board;
    uint64_t castling;   /* the rooks that may castle */
    uint64_t en_passant; /* the squares on which a pawn may be taken so */
    uint32_t halfmoves, fullmove;
    bool is_chess960; /* castling is then written as king onto rook */
    uint64_t assumed; /* those rights that no FEN gave, and that none will name */
} kf_game;

/* from + 64 * to + 4096 * sort, or 0 for a pass. Packed games store these. */
typedef uint16_t kf_move;

/* The sorts from 2 to 5 promote, to that kind of piece. */
enum { KF_PLAIN, KF_EN_PASSANT, KF_CASTLES = KF_QUEEN + 1, KF_CASTLES_ONTO_ROOK };

static inline kf_move kf_move_of(int from, int to, int sort) {
    return (kf_move)(from + 64 * to + 4096 * sort);
}

static inline int kf_from(kf_move move) { return move & 63; }

static inline int kf_to(kf_move move) { return move >> 6 & 63; }

static inline int kf_sort(kf_move move) { return move >> 12; }

static inline uint64_t kf_back_rank(int side) { return KF_RANK_1 << (side == KF_WHITE ? 0 : 56); }

static inline int kf_castled_king(int king, int rook) {
    return (king & ~7) + (rook > king ? 6 : 2);
}

static inline int kf_castled_rook(int king, int rook) {
    return (king & ~7) + (rook > king ? 5 : 3);
}

static inline uint64_t kf_rotated(uint64_t bits, int by) { return bits << by | bits >> (-by & 63); }

/* Moves the piece on `from` to `to`, and removes what stands on `taken`. It has no branch. */
KF_ALWAYS_INLINE void kf_shift(kf_board *board, int from, int to, uint64_t taken) {
    const uint64_t mover = kf_internal_bit(from), kept = ~(mover | taken);
    const int turns = (to - from) & 63;
    for (int bit = 0; bit < 3; bit++)
        board->kind[bit] = (board->kind[bit] & kept) | kf_rotated(board->kind[bit] & mover, turns);
    board->white = (board->white & kept) | kf_rotated(board->white & mover, turns);
}

/* `passed` is what a pawn's move has passed over. */
static inline void kf_end_turn(kf_game *game, int side, uint64_t passed, bool resets_count) {
    game->en_passant = passed;
    game->halfmoves = (game->halfmoves + 1) & ((uint32_t)resets_count - 1);
    game->fullmove += side == KF_BLACK;
    game->board.turn = !side;
}

/* Plays a move, rights and counters included. Whatever the bits, the game stays a valid one; it
 * returns false if they move no piece of the side to move. */
bool kf_play(kf_game *game, kf_move move);

/* Writes the boards of some plies of a game, which must be in order. `moves[ply]` leads to that
 * ply, and `plies` of NULL stands for 0, 1, 2 and so on. Returns false as kf_play does. */
bool kf_expand_game(kf_board board, const kf_move *moves, const int32_t *plies, size_t count,
                    kf_board *boards);

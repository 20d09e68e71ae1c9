#include "play.h"

static bool castle(kf_board *board, kf_move move) {
    const int side = (int)board->turn, king = kf_from(move), to = kf_to(move);
    const int rook = kf_sort(move) == KF_CASTLES ? (king & ~7) + 7 * (to > king) : to;
    const uint64_t king_to = kf_internal_bit(kf_castled_king(king, rook));
    const uint64_t rook_to = kf_internal_bit(kf_castled_rook(king, rook));
    const bool has_both = kf_kind_at(board, king) == KF_KING && kf_kind_at(board, rook) == KF_ROOK;
    kf_clear(board, kf_internal_bit(king) | kf_internal_bit(rook));
    if (!has_both || kf_occupied(board) & (king_to | rook_to)) return false;
    kf_put(board, king_to, KF_KING, side);
    kf_put(board, rook_to, KF_ROOK, side);
    return true;
}

/* Moves the pieces for any move, and returns whether it made sense. */
static bool move_pieces(kf_board *board, kf_move move) {
    const int side = (int)board->turn, from = kf_from(move), to = kf_to(move), sort = kf_sort(move);
    const uint64_t own = kf_side_pieces(board, side), landing = kf_internal_bit(to);
    if (!move) return true;
    if (!(own >> from & 1) || sort > KF_CASTLES_ONTO_ROOK) return false;
    if (sort >= KF_CASTLES) return castle(board, move);

    const uint64_t beside = kf_internal_bit((from & ~7) | (to & 7));
    kf_shift(board, from, to, sort == KF_EN_PASSANT ? landing | beside : landing);
    if (sort >= KF_KNIGHT) {
        kf_clear(board, landing);
        kf_put(board, landing, sort, side);
    }
    return !(own & landing);
}

bool kf_play(kf_game *game, kf_move move) {
    kf_board *const board = &game->board;
    const int side = (int)board->turn, from = kf_from(move), to = kf_to(move);
    const int kind = move ? kf_kind_at(board, from) : KF_EMPTY;
    const bool takes = move && kf_side_pieces(board, !side) >> to & 1;
    const bool is_double_step = kind == KF_PAWN && (from ^ to) == 16;
    if (move) game->castling &= ~(kf_internal_bit(from) | kf_internal_bit(to));
    if (kind == KF_KING) game->castling &= ~kf_back_rank(side);

    const bool made_sense = move_pieces(board, move);
    const uint64_t passed = is_double_step ? kf_internal_bit((from + to) / 2) : 0;
    kf_end_turn(game, side, passed, takes || kind == KF_PAWN);
    return made_sense;
}

/* Returns 0 if the move made sense. The board is copied for a rare one, to stay in registers. */
KF_ALWAYS_INLINE uint64_t step(kf_board *board, kf_move move) {
    uint64_t nonsense;
    if (KF_RARELY((kf_move)(move - 1) >= 4095)) {
        kf_board copy = *board;
        nonsense = !move_pieces(&copy, move);
        *board = copy;
    } else {
        const uint64_t own = kf_side_pieces(board, (int)board->turn);
        const uint64_t landing = kf_internal_bit(kf_to(move));
        nonsense = (~own & kf_internal_bit(kf_from(move))) | (own & landing);
        kf_shift(board, kf_from(move), kf_to(move), landing);
    }
    board->turn ^= 1;
    return nonsense;
}

bool kf_expand_game(kf_board board, const kf_move *moves, const int32_t *plies, size_t count,
                    kf_board *boards) {
    uint64_t nonsense = 0;
    if (plies) {
        for (size_t row = 0, ply = 0; row < count; boards[row++] = board)
            while (ply < (size_t)plies[row]) nonsense |= step(&board, moves[++ply]);
    } else if (count) {
        boards[0] = board;
        for (size_t ply = 1; ply < count; boards[ply++] = board)
            nonsense |= step(&board, moves[ply]);
    }
    return !nonsense;
}

/* Plays UCI moves. A move must make sense on the board; it need not be legal. */
#ifndef KF_MOVES_H
#define KF_MOVES_H

#include "board.h"
#include "text.h"

/* The kind of the piece of `side` on `square`, or KF_KINDS if it has none there. */
static inline int kf_kind_at(const kf_board *board, int side, int square) {
    int kind = 0;
    while (kind < KF_KINDS && !(board->pieces[side][kind] >> square & 1)) kind++;
    return kind;
}

/* The square of the rook with which a king's move castles, or -1 if it is an ordinary move. */
static inline int kf_castling_rook(const kf_board *board, int from, int to) {
    const int corner = from & ~7;
    if ((corner != 0 && corner != 56) || (to & ~7) != corner) return -1;
    if (board->pieces[board->turn][KF_ROOK] >> to & 1) return to; /* as Chess960 writes it */
    if (from != corner + 4) return -1;
    return to == corner + 2 ? corner : to == corner + 6 ? corner + 7 : -1;
}

static inline kf_fault_code kf_castle(kf_board *board, int king, int rook) {
    uint64_t *const own = board->pieces[board->turn];
    const int corner = king & ~7;
    const uint64_t king_to = kf_internal_bit(corner + (rook > king ? 6 : 2));
    const uint64_t rook_to = kf_internal_bit(corner + (rook > king ? 5 : 3));
    const uint64_t others = kf_occupied(board) & ~(kf_internal_bit(king) | kf_internal_bit(rook));

    if (!(own[KF_ROOK] >> rook & 1) || (others & (king_to | rook_to))) return KF_CANNOT_CASTLE;
    own[KF_KING] = (own[KF_KING] ^ kf_internal_bit(king)) | king_to;
    own[KF_ROOK] = (own[KF_ROOK] ^ kf_internal_bit(rook)) | rook_to;
    return KF_FINE;
}

/* The kind to which a letter promotes, or KF_KINDS. */
static inline int kf_promotion(char letter) {
    switch (kf_lower(letter)) {
    case 'n': return KF_KNIGHT;
    case 'b': return KF_BISHOP;
    case 'r': return KF_ROOK;
    case 'q': return KF_QUEEN;
    default: return KF_KINDS;
    }
}

static inline bool kf_is_uci(const char *move, ptrdiff_t length) {
    return (length == 4 || (length == 5 && kf_promotion(move[4]) != KF_KINDS)) &&
           kf_named_square(move) >= 0 && kf_named_square(move + 2) >= 0;
}

static inline kf_fault_code kf_play_move(kf_board *board, const char *move, ptrdiff_t length) {
    if (board->turn == KF_NOT_GIVEN) return KF_MOVE_WITHOUT_TURN;
    const int from = kf_named_square(move), to = kf_named_square(move + 2);
    uint64_t *const own = board->pieces[board->turn], *const enemy = board->pieces[!board->turn];
    const int kind = kf_kind_at(board, board->turn, from);
    if (kind == KF_KINDS) return KF_MOVE_OF_NOTHING;
    if (length == 5 && (kind != KF_PAWN || to / 8 != (board->turn == KF_WHITE ? 7 : 0)))
        return KF_CANNOT_PROMOTE;
    const int rook = kind == KF_KING ? kf_castling_rook(board, from, to) : -1;
    if (rook >= 0) return kf_castle(board, from, rook);
    if (kf_side_pieces(board, board->turn) >> to & 1) return KF_MOVE_ONTO_OWN;

    if (kind == KF_PAWN && (from & 7) != (to & 7) && !(kf_occupied(board) >> to & 1))
        enemy[KF_PAWN] &= ~kf_internal_bit((from & ~7) | (to & 7)); /* en passant */
    for (int taken = 0; taken < KF_KINDS; taken++) enemy[taken] &= ~kf_internal_bit(to);
    own[kind] ^= kf_internal_bit(from);
    own[length == 5 ? kf_promotion(move[4]) : kind] |= kf_internal_bit(to);
    return KF_FINE;
}

/* Plays the first `plies` moves of a text; the rest is not read. Without a board, it checks only
 * that they are UCI. */
static inline kf_fault kf_play_moves(kf_board *board, const char *text, size_t length, int plies) {
    if (length > KF_MAX_TEXT) return kf_fail(KF_TOO_LONG, 0, text, text);
    const char *const end = text + length;
    const char *at = text;

    for (int played = 0; played < plies; played++) {
        const char *const move = kf_skip_spaces(at, end);
        at = kf_skip_word(move, end);
        if (at == move) break;
        if (!kf_is_uci(move, at - move)) return kf_fail(KF_MALFORMED_MOVE, played + 1, move, at);
        if (!board) continue;
        const kf_fault_code code = kf_play_move(board, move, at - move);
        if (code) return kf_fail(code, played + 1, move, at);
        board->turn = !board->turn;
    }
    return kf_fine();
}

#endif

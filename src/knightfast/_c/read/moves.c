/* A UCI move must make sense on the board; it need not be legal. */
#include "moves.h"

#include "text.h"

typedef struct {
    int from, to;  /* both -1 to pass */
    int promotion; /* a kind, or KF_EMPTY */
} uci_move;

static int promotion_of(char letter) {
    switch (kf_lower(letter)) {
    case 'n': return KF_KNIGHT;
    case 'b': return KF_BISHOP;
    case 'r': return KF_ROOK;
    case 'q': return KF_QUEEN;
    default: return KF_EMPTY;
    }
}

static bool read_uci(kf_text word, uci_move *move) {
    const ptrdiff_t length = word.upto - word.from;
    if (length < 4) return false;
    move->from = kf_named_square(word.from);
    move->to = kf_named_square(word.from + 2);
    move->promotion = length == 4 ? KF_EMPTY : promotion_of(word.upto[-1]);
    if (move->from < 0 || move->to < 0) return kf_spells(word, "0000");
    return length == 4 || (move->promotion && length == (word.from[4] == '=' ? 6 : 5));
}

/* The square of the rook with which a king's move castles, or -1 if it is an ordinary move. */
static int castling_rook(uint64_t rooks, int from, int to) {
    const int corner = from & ~7;
    if ((corner != 0 && corner != 56) || (to & ~7) != corner) return -1;
    if (rooks >> to & 1) return to; /* as Chess960 writes it */
    if (from != corner + 4) return -1;
    return to == corner + 2 ? corner : to == corner + 6 ? corner + 7 : -1;
}

static kf_fault_code castle(kf_board *board, uint64_t rooks, int king, int rook) {
    const int side = (int)board->turn, corner = king & ~7;
    const uint64_t king_to = kf_internal_bit(corner + (rook > king ? 6 : 2));
    const uint64_t rook_to = kf_internal_bit(corner + (rook > king ? 5 : 3));

    if (corner != (side == KF_WHITE ? 0 : 56)) return KF_CASTLES_AWAY;
    kf_clear(board, kf_internal_bit(king) | kf_internal_bit(rook));
    if (!(rooks >> rook & 1) || (kf_occupied(board) & (king_to | rook_to))) return KF_CANNOT_CASTLE;
    kf_put(board, king_to, KF_KING, side);
    kf_put(board, rook_to, KF_ROOK, side);
    return KF_FINE;
}

static kf_fault_code play_uci(kf_board *board, uci_move move) {
    if (move.from < 0) return KF_FINE;
    const int side = (int)board->turn, kind = kf_kind_at(board, move.from);
    const uint64_t own = kf_side_pieces(board, side), rooks = own & kf_pieces(board, KF_ROOK);
    const bool promotes = kind == KF_PAWN && move.to / 8 == (side == KF_WHITE ? 7 : 0);
    uint64_t emptied = kf_internal_bit(move.from) | kf_internal_bit(move.to);

    if (!(own >> move.from & 1)) return KF_MOVE_OF_NOTHING;
    if (move.promotion && !promotes) return KF_CANNOT_PROMOTE;
    const int rook = kind == KF_KING ? castling_rook(rooks, move.from, move.to) : -1;
    if (rook >= 0) return castle(board, rooks, move.from, rook);
    if (own >> move.to & 1) return KF_MOVE_ONTO_OWN;
    if (promotes && !move.promotion) return KF_MUST_PROMOTE;

    if (kind == KF_PAWN && !kf_kind_at(board, move.to)) /* diagonally, that is en passant */
        emptied |=
            kf_internal_bit((move.from & ~7) | (move.to & 7)) & ~own & kf_pieces(board, KF_PAWN);
    kf_clear(board, emptied);
    kf_put(board, kf_internal_bit(move.to), promotes ? move.promotion : kind, side);
    return KF_FINE;
}

bool kf_play_moves(kf_board *board, const char *text, size_t length, int plies, kf_fault *fault) {
    if (length > KF_MAX_TEXT) return kf_fail(fault, KF_LONG_MOVES, 0, NULL, NULL);
    kf_text word = {text, text};

    for (int number = 1; number <= plies; number++) {
        word = kf_next_word(word.upto, text + length);
        if (word.from == word.upto) break;
        uci_move move;
        const kf_fault_code code = !read_uci(word, &move)      ? KF_MALFORMED_MOVE
                                   : !board                    ? KF_FINE
                                   : board->turn == KF_NEITHER ? KF_MOVE_WITHOUT_TURN
                                                               : play_uci(board, move);
        if (code) return kf_fail(fault, code, number, word.from, word.upto);
        if (board) board->turn = !board->turn;
    }
    return true;
}

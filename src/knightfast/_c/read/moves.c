/* A UCI move must make sense on the board; it need not be legal. SAN must be, since only the rules
 * can tell which piece it means. */
#include "moves.h"

#include "legal.h"
#include "tokens.h"

typedef struct {
    int from, to;  /* both -1 to pass */
    int promotion; /* a kind, or KF_EMPTY */
} uci_move;

static bool read_uci(kf_text word, uci_move *move) {
    const ptrdiff_t length = word.upto - word.from;
    if (length < 4) return false;
    move->from = kf_named_square(word.from);
    move->to = kf_named_square(word.from + 2);
    move->promotion = length == 4 ? KF_EMPTY : kf_promotion_of(word.upto[-1]);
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
    if (!(kf_back_rank((int)board->turn) >> king & 1)) return KF_CASTLES_AWAY;
    return rooks >> rook & 1 && kf_place_castled(board, king, rook) ? KF_FINE : KF_CANNOT_CASTLE;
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

/* A board does not say who may castle or take en passant, so all may who could. */
static kf_fault_code play_san(kf_board *board, kf_san san) {
    const uint64_t rooks = kf_home_rooks(board, (int)board->turn);
    kf_game game = {*board, rooks, kf_passed_squares(board), 0, 1, false};
    kf_move move;
    const kf_fault_code code = kf_play_san(&game, san, &move);
    *board = game.board;
    return code;
}

/* Reads a token, and takes a whole variation for one comment. */
static void next_token(kf_tokens *tokens, kf_token *token) {
    kf_next_token(tokens, token);
    if (token->kind != KF_AT_OPEN) return;
    const char *const from = token->text.from;
    for (int depth = 1; depth && token->kind != KF_AT_END;) {
        kf_next_token(tokens, token);
        depth += (token->kind == KF_AT_OPEN) - (token->kind == KF_AT_CLOSE);
    }
    token->kind = token->kind == KF_AT_END ? KF_AT_JUNK : KF_AT_COMMENT;
    token->text.from = from;
}

/* Whether a mark is a semicolon that parts moves, and so opens no comment. */
static bool parts_moves(kf_text mark) {
    if (*mark.from != ';') return false;
    kf_tokens tokens = {mark.from, mark.from + 1, mark.upto, false};
    kf_token first;
    kf_next_token(&tokens, &first);
    return first.kind == KF_AT_MOVE;
}

/* Skips numbers, marks, comments, variations and a result. It must not skip in silence what is no
 * game at all, such as a rating, a tuple of moves, or a second game: that comes out as junk. */
static void find_move(kf_tokens *tokens, kf_token *token, bool is_first) {
    kf_text bare_number = {NULL, NULL}, result = bare_number, doubt = bare_number;
    for (next_token(tokens, token);; next_token(tokens, token)) {
        const kf_token_kind kind = token->kind;
        if (kind == KF_AT_RESULT) {
            result = token->text;
            doubt.from = NULL;
        } else if (kind == KF_AT_NUMBER || kind == KF_AT_MARK || kind == KF_AT_COMMENT) {
            if (kind == KF_AT_NUMBER && !token->dots) bare_number = token->text;
            if (!result.from && (is_first || parts_moves(token->text))) doubt = token->text;
        } else {
            break;
        }
    }
    const kf_text junk = token->kind != KF_AT_END ? result : bare_number.from ? bare_number : doubt;
    if (junk.from) *token = (kf_token){KF_AT_JUNK, .text = junk};
}

bool kf_play_moves(kf_board *board, kf_cell fen, kf_cell moves, int plies, kf_fault *fault) {
    const char *const text = kf_text_of(moves).from;
    const size_t length = (size_t)moves.tag;
    (void)fen;
    if (length > KF_MAX_TEXT) return kf_fail(fault, KF_LONG_MOVES, 0, NULL, NULL);
    kf_tokens tokens = {text, text, text + length, false};
    kf_token token;

    for (int number = 1; number <= plies; number++) {
        uci_move move;
        kf_text word = kf_next_word(tokens.at, tokens.end);
        if (word.from == word.upto) break;
        bool is_uci = read_uci(word, &move);
        if (!is_uci) {
            find_move(&tokens, &token, number == 1);
            if (token.kind == KF_AT_END) break;
            is_uci = read_uci(word = token.text, &move);
        }
        tokens.at = word.upto;
        const kf_fault_code code = !is_uci && token.kind != KF_AT_MOVE ? KF_MALFORMED_MOVE
                                   : !board                            ? KF_FINE
                                   : board->turn == KF_NEITHER         ? KF_MOVE_WITHOUT_TURN
                                   : is_uci ? play_uci(board, move)
                                            : play_san(board, token.move);
        if (code) return kf_fail(fault, code, number, word.from, word.upto);
        if (board && is_uci) board->turn = !board->turn;
    }
    return true;
}

/* A text that is exactly one game, as `moves` and a row of `replay` are. */
#include "reader.h"
#include "setup.h"

static bool parts_items(char c) { return kf_is_gap(c) || c == ',' || c == '\'' || c == '"'; }

static kf_text next_item(const char *at, const char *end) {
    while (at < end && parts_items(*at)) at++;
    kf_text item = {at, at};
    while (item.upto < end && !parts_items(*item.upto)) item.upto++;
    return item;
}

/* Whether a text is a list, as Python, NumPy, JSON or SQL write one, and no tag or comment. */
static bool is_list(kf_text text) {
    if (text.upto - text.from < 2) return false;
    const char open = *text.from, close = text.upto[-1];
    kf_tag tag;
    if (open == '[' && close == ']')
        return !kf_read_tag(text.from, text.upto, &tag) || !kf_opens_game(&tag);
    if (open == '(' && close == ')') return text.from[1] == '\'' || text.from[1] == '"';
    return open == '{' && close == '}' &&
           kf_first_token(next_item(text.from + 1, text.upto - 1)).kind == KF_AT_MOVE &&
           !memchr(text.from, ' ', (size_t)(text.upto - text.from));
}

/* Reads each item as a further piece of the game. A mark is no item: ... stands for lost ones. */
static void read_list(kf_reader *r, kf_text list) {
    kf_ending how = KF_BY_END_OF_TEXT;
    kf_text item = {list.from, list.from + 1};
    do {
        item = next_item(item.upto, list.upto - 1);
        const kf_token_kind kind = kf_first_token(item).kind;
        if (kind == KF_AT_MARK || kind == KF_AT_TAG) kf_refuse(r, KF_STRAY_TEXT, item);
        if (how == KF_BY_RESULT && kind != KF_AT_END) kf_refuse(r, KF_MORE_GAMES, item);
        r->tokens.at = item.from, r->tokens.end = item.upto;
        how = kf_read_game(r, true);
    } while (item.from < item.upto && how != KF_BY_PLIES && !r->fault.code);
}

static bool holds_a_word(kf_text text) {
    kf_tokens tokens = {text.from, text.from, text.upto, false};
    kf_token token;
    do kf_next_token(&tokens, &token);
    while (token.kind == KF_AT_COMMENT);
    return token.kind != KF_AT_END;
}

void kf_read_one_game(kf_reader *r) {
    const kf_text text = kf_trimmed((kf_text){r->tokens.at, r->tokens.end});
    if (is_list(text)) {
        read_list(r, text);
        return;
    }
    const kf_ending how = kf_read_game(r, true);
    if (how == KF_BY_PLIES) return;
    if (how != KF_BY_RESULT && !r->line.ply && !r->tags.count && holds_a_word(text))
        kf_refuse(r, KF_STRAY_TEXT, text);
    for (kf_token token = {.kind = KF_AT_MARK}; !r->fault.code && token.kind != KF_AT_END;)
        if (kf_finds_game(&r->tokens, &token) || token.kind == KF_AT_MOVE)
            kf_refuse(r, KF_MORE_GAMES, token.text);
}

bool kf_play_text(kf_game *game, kf_text moves, int plies, kf_fault *fault) {
    kf_move move;
    kf_notes notes;
    kf_reader r;
    kf_begin_game(&r, moves, &move, &notes, NULL);
    r.given = game;
    r.last_ply = plies;
    kf_read_one_game(&r);
    *game = r.line.game;
    *fault = r.fault;
    return !fault->code;
}

/* A game may say where it begins. That replaces the initial position, and must agree with another.
 */
static bool follow_fen_tag(kf_game *game, kf_text moves, kf_fault *fault) {
    const kf_board given = game->board;
    kf_text fen = {moves.from, moves.from};
    for (kf_tag tag; kf_next_tag(&moves, &tag);)
        if (kf_spells(tag.name, "fen")) fen = tag.value;
    if (kf_is_blank(fen)) return true;
    if (!kf_set_up(game, fen, fault)) return false;
    return !memcmp(&given, &game->board, sizeof given) ||
           !memcmp(&given, &kf_initial.board, sizeof given) ||
           kf_fail(fault, KF_OTHER_START, 0, NULL, NULL);
}

/* Reads the rights of a board's FEN, if it has one. An ordinary FEN's board is not read again. */
static bool set_up(kf_game *game, const kf_board *board, kf_cell cell, kf_fault *fault) {
    *game = kf_game_of(board);
    if (cell.tag <= 0) return true;
    const kf_text fen = kf_text_of(cell);
    const char *const tail = memchr(fen.from, ' ', (size_t)cell.tag);
    const bool is_usual = tail && tail - fen.from >= 15 && kf_is_usual_tail(tail, fen.upto);
    return is_usual ? kf_read_state(game, (kf_text){tail + 2, fen.upto}, fault)
                    : kf_set_up(game, fen, fault);
}

bool kf_play_moves(kf_board *board, kf_cell fen, kf_cell moves, int plies, kf_fault *fault) {
    if (moves.tag > KF_MAX_TEXT) return kf_fail(fault, KF_LONG_MOVES, 0, NULL, NULL);
    const kf_text text = kf_trimmed(kf_text_of(moves));
    const bool may_have_tags = memchr(text.from, '[', (size_t)(text.upto - text.from)) != NULL;
    kf_game game = kf_initial;
    if (text.from == text.upto || (!plies && !may_have_tags)) return true;
    if (!board) return kf_play_text(&game, text, plies, fault) || fault->code != KF_MALFORMED_MOVE;

    if (board->turn == KF_NEITHER) {
        const kf_text first = kf_next_word(text.from, text.upto);
        return !plies || kf_fail(fault, KF_MOVE_WITHOUT_TURN, 1, first.from, first.upto);
    }
    if (!set_up(&game, board, fen, fault)) return false;
    if (may_have_tags && !follow_fen_tag(&game, text, fault)) return false;
    if (plies && !kf_play_text(&game, text, plies, fault)) return false;
    *board = game.board;
    return true;
}

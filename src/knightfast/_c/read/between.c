/* What stands between two games is skipped, unless it looks like a game or a piece of one. */
#include "tokens.h"

static bool has_a_digit(kf_text text) {
    while (text.from < text.upto && !kf_is_digit(*text.from)) text.from++;
    return text.from < text.upto;
}

/* Whether a number between games counts moves, and is no year or item of a list. */
static bool numbers_a_move(kf_tokens *tokens, const kf_token *number) {
    if (!number->dots && number->number != 1) return false;
    kf_token next;
    kf_next_token(tokens, &next);
    if (next.kind == KF_AT_MARK) kf_next_token(tokens, &next);
    if (next.kind == KF_AT_MOVE || !number->dots) return next.kind == KF_AT_MOVE;
    if (next.kind != KF_AT_JUNK) return next.kind == KF_AT_COMMENT || next.kind == KF_AT_LONE_N;
    if (number->number != 1) return false;
    if (next.text.upto - next.text.from < 9 && has_a_digit(next.text)) return true;
    kf_next_token(tokens, &next);
    return next.kind == KF_AT_MOVE || next.kind == KF_AT_RESULT;
}

/* Whether a move is followed by another, or by a result, as a square in prose is not. */
static bool is_among_moves(kf_tokens *tokens, const kf_token *move) {
    if (move->move.kind == KF_PASS) return false; /* -- also signs a letter */
    kf_token next;
    do kf_next_token(tokens, &next);
    while (next.kind == KF_AT_MARK || next.kind == KF_AT_COMMENT);
    return next.kind == KF_AT_MOVE || next.kind == KF_AT_RESULT;
}

/* Whether a comment stands directly before a game's first move, and so is about its start. */
static bool leads_a_game(kf_tokens *tokens, const kf_token *comment) {
    kf_token next;
    kf_next_token(tokens, &next);
    return next.kind == KF_AT_NUMBER && !kf_has_blank_line(comment->text.upto, next.text.from) &&
           numbers_a_move(tokens, &next);
}

bool kf_finds_game(kf_tokens *tokens, kf_token *token) {
    bool is_game = false;
    kf_next_token(tokens, token);
    switch (token->kind) {
    case KF_AT_TAG: is_game = kf_opens_game(&token->tag); break;
    case KF_AT_NUMBER: is_game = numbers_a_move(tokens, token); break;
    case KF_AT_MOVE: is_game = is_among_moves(tokens, token); break;
    case KF_AT_COMMENT: is_game = leads_a_game(tokens, token); break;
    default: break;
    }
    tokens->at = is_game ? token->text.from : token->text.upto;
    /* A stray brace must not hide games that have no tags. */
    if (token->kind == KF_AT_UNCLOSED && tokens->at == tokens->end)
        while (tokens->at[-1] != '{') tokens->at--;
    return is_game;
}

/* Cuts PGN, or a line of moves, into tokens. The text may be UTF-8 or Windows-1252. */
#pragma once

#include "san.h"
#include "tags.h"

typedef enum {
    KF_AT_END,
    KF_AT_TAG,
    KF_AT_NUMBER,
    KF_AT_MOVE,
    KF_AT_RESULT,
    KF_AT_MARK,     /* a sign, a $ code, or a comment that runs to the end of its line */
    KF_AT_LONE_N,   /* a novelty, or a knight that has come apart from its square */
    KF_AT_COMMENT,  /* in braces */
    KF_AT_UNCLOSED, /* a comment up to the next game, or to the end */
    KF_AT_OPEN,     /* a variation */
    KF_AT_CLOSE,
    KF_AT_JUNK
} kf_token_kind;

typedef struct {
    kf_token_kind kind;
    kf_text text;
    kf_tag tag;
    kf_san move;
    int number, dots;
} kf_token;

typedef struct {
    const char *start, *at, *end;
    bool wants_more; /* a token has been read that more text could have changed */
} kf_tokens;

void kf_next_token(kf_tokens *tokens, kf_token *token);

kf_token kf_first_token(kf_text text);

/* Reads a token between games. If it begins a game, `at` is left at its start. */
bool kf_finds_game(kf_tokens *tokens, kf_token *token);

static inline bool kf_has_blank_line(const char *at, const char *upto) {
    return upto - at > 1 && kf_count_lines(at, upto, upto) > 1;
}

/* Goes on with a comment that was opened before `at`. */
kf_token_kind kf_finish_comment(kf_tokens *tokens);

void kf_finish_line(kf_tokens *tokens);

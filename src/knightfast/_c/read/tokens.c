#include "tokens.h"

/* The bytes after a token that can bear on it, as (Q) does after e8. */
#define LOOKAHEAD 4
#define LONGEST_WORD 23
#define UNKNOWN '\x7f'

/* What a character outside ASCII stands for. An H is a half. */
static char plain_for(uint32_t code) {
    if (code >= 0x2654 && code <= 0x265f) return "KQRBNP"[(code - 0x2654) % 6];
    if (code >= 0x2000 && code <= 0x200f) return ' ';
    if (code >= 0x2010 && code <= 0x2015) return '-';
    // clang-format off
    switch (code) {
    case 0xa0: case 0x2028: case 0x2029: case 0x202f: case 0x2060: case 0x3000: case 0xfeff:
    case 0xfe0e: case 0xfe0f: return ' ';
    case 0x96: case 0x97: case 0x2212: return '-';
    case 0x85: case 0x2026: return '.';
    case 0xd7: return 'x';
    case 0xbd: return 'H';
    case 0x86: case 0x87: case 0xb1: case 0xb2: case 0xb3: case 0xb5: case 0x394: case 0x2020:
    case 0x2021: case 0x203c: case 0x2047: case 0x2048: case 0x2049: return '!';
    default: return code >= 0x2190 && code <= 0x2bff ? '!' : UNKNOWN; /* arrows, signs, shapes */
    }
    // clang-format on
}

/* A byte that begins no UTF-8 is Windows-1252. */
static char take_wide(const char **cursor, const char *end) {
    const unsigned char *const at = (const unsigned char *)(*cursor)++;
    const int more = *at >= 0xf0 ? 0 : *at >= 0xe0 ? 2 : *at >= 0xc2 ? 1 : 0;
    uint32_t code = *at & 0x3fu >> more;
    int taken = 0;
    while (taken < more && end - *cursor > taken && (at[taken + 1] & 0xc0) == 0x80)
        code = code << 6 | (at[++taken] & 0x3fu);
    if (!more || taken < more) return plain_for(*at);
    *cursor += more;
    return plain_for(code);
}

/* Takes one character and returns it as ASCII, and any gap as a space. */
static inline char take_plain(const char **at, const char *end) {
    const unsigned char c = (unsigned char)**at;
    if (c >= 0x80) return take_wide(at, end);
    ++*at;
    return c <= ' ' || c == '_' ? ' ' : (char)c;
}

static bool ends_word(char c) {
    return c == ' ' || c == '{' || c == '(' || c == ')' || c == '[' || c == ';' || c == '$' ||
           c == '*';
}

static bool is_one_of(const char *word, const char *const *words) {
    while (*words && strcmp(word, *words)) words++;
    return *words != NULL;
}

/* Counts up to three dots. */
static const char *after_dots(const char *at, const char *end, int *dots) {
    for (const char *next = at; at < end && take_plain(&next, end) == '.'; at = next)
        *dots += *at == '.' ? *dots < 3 : 3 - *dots;
    return at;
}

/* Digits, dots, or digits and then dots, as in 3. or 3... or 3. ... The move may follow at once. */
static bool read_number(kf_tokens *tokens, kf_token *token) {
    const char *at = tokens->at, *next;
    const char *const end = tokens->end;
    token->number = token->dots = 0;
    for (; at < end && kf_is_digit(*at) && at - tokens->at < 9; at++)
        token->number = 10 * token->number + (*at - '0');
    const bool has_digits = at > tokens->at;
    at = after_dots(at, end, &token->dots);
    if (has_digits && at < end && *at == ' ' &&
        (next = after_dots(at + 1, end, &token->dots)) > at + 1)
        at = next;

    next = at;
    if (!token->dots && (!token->number || (at < end && !ends_word(take_plain(&next, end)))))
        return false;
    token->kind = has_digits ? KF_AT_NUMBER : KF_AT_MARK;
    tokens->at = at;
    return true;
}

static bool is_result(const char *word) {
    static const char *const results[] = {"1-0", "0-1", "1/2-1/2", "H-H",   "1/2",   "H",
                                          "1:0", "0:1", "1/2:1/2", "H:H",   "1/2-0", "0-1/2",
                                          "H-0", "0-H", "1F-0F",   "0F-1F", "0F-0F", NULL};
    return is_one_of(word, results);
}

static kf_token_kind kind_of_word(const char *word, kf_san *move) {
    static const char *const notes[] = {"e.p.", "e.p", "ep", "e.p.+", "TN", "RR", "D", NULL};
    if (kf_read_san(word, move)) return KF_AT_MOVE;
    if (is_result(word)) return KF_AT_RESULT;
    if (kf_is_marks(word) || is_one_of(word, notes)) return KF_AT_MARK;
    return strcmp(word, "N") ? KF_AT_JUNK : KF_AT_LONE_N;
}

static bool is_bracketed_promotion(const char *at, const char *end) {
    return end - at > 2 && at[0] == '(' && kf_promotion_of(at[1]) && at[2] == ')';
}

static void read_word(kf_tokens *tokens, kf_token *token) {
    char word[LONGEST_WORD + 1];
    const char *places[LONGEST_WORD]; /* of its characters, in the text */
    size_t length = 0;
    const char *at = tokens->at, *kept = at;
    for (const char *next = at; at < tokens->end; at = next) {
        const char c = *at == 'H' ? (next++, UNKNOWN) : take_plain(&next, tokens->end);
        if (length && is_bracketed_promotion(at, tokens->end)) kept = at + 3;
        if (length && at >= kept && ends_word(c)) break;
        if (length < LONGEST_WORD)
            places[length] = at, word[length++] = c;
        else if (c != word[length - 1]) /* only a rule of dashes or the like is so long */
            word[0] = UNKNOWN;
    }
    word[length] = '\0';
    tokens->at = at;
    tokens->wants_more |= at == tokens->end;
    token->kind = kind_of_word(word, &token->move);

    /* A result may follow the last move at once, as in Qh40-1. */
    for (size_t cut = 2; token->kind == KF_AT_JUNK && cut < length; cut++) {
        if (!strchr("01H", word[cut]) || !is_result(word + cut)) continue;
        const char first = word[cut];
        word[cut] = '\0';
        if (kf_read_san(word, &token->move)) token->kind = KF_AT_MOVE, tokens->at = places[cut];
        word[cut] = first;
    }
}

static const char *find(const char *at, const char *end, char c) {
    const char *const found = memchr(at, c, (size_t)(end - at));
    return found ? found : end;
}

/* Finds tags that begin a game: they begin a line, or moves follow them and not prose. */
static const char *next_game(const char *at, const char *end) {
    const char *first = NULL; /* of a run of tags */
    kf_tag tag;
    while ((at = first ? at : find(at, end, '[')) < end) {
        const bool is_tag = *at == '[' && kf_read_tag(at, end, &tag);
        if (is_tag && tag.is_quoted && !tag.is_cut) {
            if (!first) first = at;
            at = kf_next_word(tag.upto, end).from;
            if (kf_ends_line(first[-1]) || at == end || kf_is_digit(*at)) return first;
        } else {
            at = is_tag ? tag.upto : at + 1;
            first = NULL;
        }
    }
    return end;
}

/* A comment may hold tags, and an opening brace. But tags and then a brace are the next game and
 * its first comment, whose end must not be taken for the end of this one. */
kf_token_kind kf_finish_comment(kf_tokens *tokens) {
    for (const char *at = tokens->at;; at++) {
        const char *const open = find(at, tokens->end, '{'), *const close = find(at, open, '}');
        if (close < open) {
            tokens->at = close + 1;
            return KF_AT_COMMENT;
        }
        at = next_game(at, open);
        tokens->wants_more |= open == tokens->end;
        if (at < open || open == tokens->end) {
            tokens->at = at;
            return KF_AT_UNCLOSED;
        }
    }
}

void kf_finish_line(kf_tokens *tokens) {
    while (tokens->at < tokens->end && !kf_ends_line(*tokens->at)) tokens->at++;
    tokens->wants_more |= tokens->at == tokens->end;
}

static void read_token(kf_tokens *tokens, kf_token *token) {
    const char *const first = tokens->at++;
    switch (*first) {
    case '{': token->kind = kf_finish_comment(tokens); return;
    case '(': token->kind = KF_AT_OPEN; return;
    case ')': token->kind = KF_AT_CLOSE; return;
    case '*': token->kind = KF_AT_RESULT; return;
    case '$':
        while (tokens->at < tokens->end && kf_is_digit(*tokens->at)) tokens->at++;
        token->kind = KF_AT_MARK;
        return;
    case '%':
        if (first > tokens->start && !kf_ends_line(first[-1])) break;
        /* fall through */
    case ';':
        kf_finish_line(tokens);
        token->kind = KF_AT_MARK;
        return;
    case '[': {
        const bool is_tag = kf_read_tag(first, tokens->end, &token->tag);
        tokens->wants_more |= token->tag.is_cut;
        if (!is_tag) break;
        token->kind = KF_AT_TAG;
        tokens->at = token->tag.upto;
        return;
    }
    }
    tokens->at = first;
    if (!read_number(tokens, token)) read_word(tokens, token);
}

void kf_next_token(kf_tokens *tokens, kf_token *token) {
    const char *at = tokens->at, *next = at;
    while (next < tokens->end && take_plain(&next, tokens->end) == ' ') at = next;
    token->text.from = tokens->at = at;
    token->kind = KF_AT_END;
    if (tokens->at < tokens->end) read_token(tokens, token);
    token->text.upto = tokens->at;
    tokens->wants_more |= tokens->end - tokens->at < LOOKAHEAD;
}

kf_token kf_first_token(kf_text text) {
    kf_tokens tokens = {text.from, text.from, text.upto, false};
    kf_token token;
    kf_next_token(&tokens, &token);
    return token;
}

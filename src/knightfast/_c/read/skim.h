/* Passes quickly over the moves of a game that is not played, to where it may end. */
#pragma once

#include <stdint.h>

#include "text.h"

#ifdef __GNUC__
typedef signed char kf_bytes __attribute__((vector_size(16)));
#else
typedef signed char kf_bytes;
#endif

/* Marks the bytes that may belong to a result, a tag, a variation or a comment that ends with its
 * line. Castling and clocks, such as [%clk 0:05:00], are not marked. */
static inline kf_bytes kf_may_matter(const char *at) {
    kf_bytes c, next, third;
    memcpy(&c, at, sizeof c), memcpy(&next, at + 1, sizeof c), memcpy(&third, at + 2, sizeof c);
    return (c < 0) | ((c | 1) == ')') | (c == '*') | (c == '/') | (c == ';') |
           ((c == '-') & ~(next == 'O')) | ((c == '[') ^ (next == '%')) |
           ((c == ':') & ~((third > '0' - 1) & (third < '9' + 1)));
}

/* Returns the first byte that may matter, or one near the end. */
static inline const char *kf_first_that_may_matter(const char *at, const char *end) {
    for (; end - at > (ptrdiff_t)sizeof(kf_bytes) + 2; at += sizeof(kf_bytes)) {
        const kf_bytes found = kf_may_matter(at);
        uint64_t marks[2] = {0};
        memcpy(marks, &found, sizeof found);
        if (!(marks[0] | marks[1])) continue;
        for (const char *mark = (const char *)marks; !*mark; mark++) at++;
        break;
    }
    return at;
}

/* Takes a place between two tokens. Returns a later one, and how far it has looked beyond that. */
static inline kf_text kf_skim(const char *from, const char *end) {
    enum { FORFEIT = 3 }; /* in + --, what matters comes after the first sign */
    if (from == end || *from == '%') return (kf_text){from, from};
    const char *const at = kf_first_that_may_matter(from, end);

    /* Go back to the last space that is in no comment. */
    const char *space = NULL;
    for (ptrdiff_t back = at - from - FORFEIT; back >= 0; back--) {
        if (from[back] == '}' && space) break;
        if (from[back] == '{') space = NULL;
        if (from[back] == ' ' && !space) space = from + back;
    }
    return (kf_text){space ? space : from, at + 1};
}

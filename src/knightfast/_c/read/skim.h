/* Passes quickly over text: over the moves of a game that is not played, and to count lines. Each
 * kernel compiles this for its own TARGET, and its `vec` of LANES bytes. */
#include "text.h"

/* Flags the bytes that may belong to a result, a tag, a variation or a comment that ends with its
 * line, or that stand before such a dash. Castling, clocks and evaluations are not flagged. */
TARGET static inline vec may_matter(const char *at) {
    vec c, next, third;
    memcpy(&c, at, LANES), memcpy(&next, at + 1, LANES), memcpy(&third, at + 2, LANES);
    const vec digit = (vec)((vec)(third - '0') < 10), sign = digit & (vec)((c | 3) == '#');
    return (vec)((c > 127) | ((vec)(c - '(') < 3) | (c == '/') | (c == ';') |
                 ((c == '[') ^ (next == '%'))) |
           ((vec)(c == ':') & ~digit) | ((vec)((next == '-') & (third != 'O')) & ~sign);
}

/* Takes a place between two tokens. Returns a later one, and how far it has looked beyond that. */
TARGET static kf_text skim(const char *from, const char *end) {
    enum { FORFEIT = 3 }; /* in + --, what matters comes after the first sign */
    if (from == end || *from == '%') return (kf_text){from, from};
    const char *at = from;
    while (end - at > LANES + 2 && !any(may_matter(at))) at += LANES;
    if (end - at > LANES + 2) {
        const vec flags = may_matter(at);
        for (const uint8_t *flag = (const uint8_t *)&flags; !*flag; flag++) at++;
    }

    /* Go back to the last space that is in no comment. */
    const char *space = NULL;
    for (ptrdiff_t back = at - from - FORFEIT; back >= 0; back--) {
        if (from[back] == '}' && space) break;
        if (from[back] == '{') space = NULL;
        if (from[back] == ' ' && !space) space = from + back;
    }
    return (kf_text){space ? space : from, at + 1};
}

TARGET static size_t count_lines(const char *at, const char *upto, const char *end) {
    return kf_count_lines(at, upto, end);
}

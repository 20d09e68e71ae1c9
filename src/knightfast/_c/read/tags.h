/* PGN's tags, as programs write them and as people mistype them. */
#pragma once

#include "text.h"
#include "knightfast.h"

static inline bool kf_ends_line(char c) { return c == '\n' || c == '\r'; }

typedef struct {
    kf_text name, value; /* the value still has its backslashes */
    const char *upto;    /* the end of the tag */
    bool is_quoted;      /* in the plain quotes that PGN asks for */
    bool is_cut;         /* more text could have changed it */
} kf_tag;

/* Reads from a square bracket. If that opens no tag, only `is_cut` is set. */
bool kf_read_tag(const char *at, const char *end, kf_tag *tag);

/* As kf_read_tag, but only for [Name "value"] with no backslash, bracket or odd character, and not
 * near the end of the text. Its end is found first, since the next tag waits for that alone. */
static inline bool kf_read_plain_tag(const char *at, const char *end, kf_tag *tag) {
    if (*at++ != '[') return false;
    const char *close = at, *gap = at;
    uint64_t stops;
    for (;; close += 8) {
        if (end - close < 16) return false;
        const uint64_t bytes = kf_eight_bytes(close), paired = bytes | KF_EACH_BYTE; /* \ is ] */
        stops =
            kf_first_below(bytes, ' ') | kf_first_equal(bytes, '[') | kf_first_equal(paired, ']');
        if (stops) break;
    }
    close += (unsigned)kf_internal_lowest(stops) / 8;
    while (!(stops = kf_first_below(kf_eight_bytes(gap), '0')))
        if ((gap += 8) > close) return false;
    gap += (unsigned)kf_internal_lowest(stops) / 8;
    *tag = (kf_tag){{at, gap}, {gap + 2, close - 1}, close + 1, .is_quoted = true};
    return gap > at && close - gap > 2 && !memcmp(gap, " \"", 2) && !memcmp(close - 1, "\"]", 2);
}

/* Prose has square brackets too, so a tag that starts a game must be unmistakable. */
static inline bool kf_opens_game(const kf_tag *tag) {
    return tag->is_quoted || kf_spells(tag->name, "event") || kf_spells(tag->name, "fen") ||
           kf_spells(tag->name, "variant");
}

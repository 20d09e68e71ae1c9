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

/* As kf_read_tag, but only for [Name "value"] with no backslash or odd character, and not near the
 * end of the text. */
static inline bool kf_read_plain_tag(const char *at, const char *end, kf_tag *tag) {
    uint64_t stops = 0;
    if (*at++ != '[') return false;
    tag->name.from = at;
    for (; !stops; at += stops ? kf_internal_lowest(stops) / 8 : 8) {
        if (end - at < 16) return false;
        const uint64_t bytes = kf_eight_bytes(at);
        stops =
            kf_first_below(bytes, '0') | kf_first_equal(bytes, '[') | kf_first_equal(bytes, ']');
    }
    if (at == tag->name.from || memcmp(at, " \"", 2)) return false;
    tag->name.upto = at;
    tag->value.from = at += 2;
    for (stops = 0; !stops; at += stops ? kf_internal_lowest(stops) / 8 : 8) {
        if (end - at < 16) return false;
        const uint64_t bytes = kf_eight_bytes(at);
        stops =
            kf_first_below(bytes, ' ') | kf_first_equal(bytes, '"') | kf_first_equal(bytes, '\\');
    }
    tag->value.upto = at;
    tag->upto = at + 2;
    tag->is_quoted = true;
    tag->is_cut = false;
    return !memcmp(at, "\"]", 2);
}

/* Prose has square brackets too, so a tag that starts a game must be unmistakable. */
static inline bool kf_opens_game(const kf_tag *tag) {
    return tag->is_quoted || kf_spells(tag->name, "event") || kf_spells(tag->name, "fen") ||
           kf_spells(tag->name, "variant");
}

/* Small readers of ASCII. A text is a range of bytes: none is assumed to end in NUL. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

typedef struct {
    const char *from, *upto;
} kf_text;

/* See skim.h. */
typedef kf_text kf_skim(const char *from, const char *end);

static inline char kf_lower(char c) { return c >= 'A' && c <= 'Z' ? (char)(c - 'A' + 'a') : c; }

static inline bool kf_is_digit(char c) { return c >= '0' && c <= '9'; }

/* What parts the words of a FEN or of moves. Real EPD files end their lines with NUL, and
 * Lichess's addresses have underscores. */
static inline bool kf_is_gap(char c) {
    return c == ' ' || (c >= '\t' && c <= '\r') || !c || c == '_';
}

/* The word at or after `at`; empty if there is none. */
static inline kf_text kf_next_word(const char *at, const char *end) {
    while (at < end && kf_is_gap(*at)) at++;
    kf_text word = {at, at};
    while (word.upto < end && !kf_is_gap(*word.upto)) word.upto++;
    return word;
}

static inline kf_text kf_trimmed(kf_text text) {
    while (text.from < text.upto && kf_is_gap(*text.from)) text.from++;
    while (text.from < text.upto && kf_is_gap(text.upto[-1])) text.upto--;
    return text;
}

static inline bool kf_is_blank(kf_text text) { return kf_trimmed(text).from == text.upto; }

/* Whether two names are the same in any case. */
static inline bool kf_same_name(kf_text one, kf_text other) {
    if (one.upto - one.from != other.upto - other.from) return false;
    while (one.from < one.upto && kf_lower(*one.from) == kf_lower(*other.from))
        one.from++, other.from++;
    return one.from == one.upto;
}

/* Whether a text is this lower-case word, in any case. */
static inline bool kf_spells(kf_text text, const char *word) {
    if ((size_t)(text.upto - text.from) != strlen(word)) return false;
    for (; *word; word++)
        if (kf_lower(*text.from++) != *word) return false;
    return true;
}

/* Counts LF, CRLF and CR alike. `end` is the end of the whole text. */
static inline size_t kf_count_lines(const char *at, const char *upto, const char *end) {
    size_t count = 0;
    for (; upto - at > 128; at += 128) { /* in a form that compilers make vectors of */
        uint8_t some = 0;
        for (int i = 0; i < 128; i++)
            some += (at[i] == '\n') | ((at[i] == '\r') & (at[i + 1] != '\n'));
        count += some;
    }
    for (; at < upto; at++)
        count += *at == '\n' || (*at == '\r' && (at + 1 == end || at[1] != '\n'));
    return count;
}

/* The square that two bytes name, in either case, or -1. */
static inline int kf_named_square(const char *name) {
    const unsigned file = (unsigned)((name[0] | 0x20) - 'a'), rank = (unsigned)(name[1] - '1');
    return (file | rank) < 8 ? (int)(file + 8 * rank) : -1;
}

#define KF_EACH_BYTE UINT64_C(0x0101010101010101)

/* Eight bytes as a number, the first of them lowest. */
static inline uint64_t kf_eight_bytes(const char *text) {
    const unsigned char *const at = (const unsigned char *)text;
    return (uint64_t)at[0] | (uint64_t)at[1] << 8 | (uint64_t)at[2] << 16 | (uint64_t)at[3] << 24 |
           (uint64_t)at[4] << 32 | (uint64_t)at[5] << 40 | (uint64_t)at[6] << 48 |
           (uint64_t)at[7] << 56;
}

/* Flags the first byte under a limit by its top bit. Later bytes may be flagged wrongly. */
static inline uint64_t kf_first_below(uint64_t bytes, unsigned char limit) {
    return (bytes - limit * KF_EACH_BYTE) & ~bytes & 0x80 * KF_EACH_BYTE;
}

static inline uint64_t kf_first_equal(uint64_t bytes, unsigned char c) {
    return kf_first_below(bytes ^ c * KF_EACH_BYTE, 1);
}

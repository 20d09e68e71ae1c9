/* Small readers of ASCII. A text is a range of bytes: none is assumed to end in NUL. */
#ifndef KF_TEXT_H
#define KF_TEXT_H

#include <stdbool.h>

/* NUL counts because real EPD files end their lines with it. */
static inline bool kf_is_space(char c) { return c == ' ' || (c >= '\t' && c <= '\r') || !c; }

static inline char kf_lower(char c) { return c >= 'A' && c <= 'Z' ? (char)(c - 'A' + 'a') : c; }

static inline const char *kf_skip_spaces(const char *at, const char *end) {
    while (at < end && kf_is_space(*at)) at++;
    return at;
}

static inline const char *kf_skip_word(const char *at, const char *end) {
    while (at < end && !kf_is_space(*at)) at++;
    return at;
}

/* The square that two bytes name, in either case, or -1. */
static inline int kf_named_square(const char *name) {
    const unsigned file = (unsigned)((name[0] | 0x20) - 'a'), rank = (unsigned)(name[1] - '1');
    return (file | rank) < 8 ? (int)(file + 8 * rank) : -1;
}

#endif

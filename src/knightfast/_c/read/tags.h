/* PGN's tags, as programs write them and as people mistype them. */
#ifndef KF_TAGS_H
#define KF_TAGS_H

#include "text.h"

static inline bool kf_ends_line(char c) { return c == '\n' || c == '\r'; }

typedef struct {
    kf_text name, value; /* the value still has its backslashes */
    const char *upto;    /* the end of the tag */
    bool is_quoted;      /* in the plain quotes that PGN asks for */
    bool is_cut;         /* more text could have changed it */
} kf_tag;

/* Reads from a square bracket. If that opens no tag, only `is_cut` is set. */
bool kf_read_tag(const char *at, const char *end, kf_tag *tag);

/* Whether two names are the same in any case. */
bool kf_same_name(kf_text one, kf_text other);

#endif

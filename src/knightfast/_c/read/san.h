/* A move as it is written, before any board is asked which piece makes it. */
#pragma once

#include "play.h"

/* These stand for the kind of piece where a move names none. */
enum { KF_ANY_PIECE = KF_KING + 1, KF_CASTLE_SHORT, KF_CASTLE_LONG, KF_PASS };

typedef struct {
    uint64_t origins; /* the squares from which it may start */
    uint8_t kind, to;
    uint8_t promotion; /* a kind, or KF_EMPTY */
} kf_san;

/* The kind to which a letter of either case promotes, or KF_EMPTY. */
int kf_promotion_of(char letter);

/* Whether a word, which ends in NUL, is nothing but signs such as !? and +/-. */
bool kf_is_marks(const char *word);

/* Reads a word of ASCII, which ends in NUL: SAN, or long algebraic, with any marks after it. */
bool kf_read_san(const char *word, kf_san *san);

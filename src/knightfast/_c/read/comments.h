/* The evaluation and the clock that a comment may hold. */
#pragma once

#include <math.h>

#include "text.h"

typedef struct {
    float eval, clock; /* pawns for White, and seconds */
    int32_t mate;
} kf_notes;

#define KF_NO_NOTES ((kf_notes){NAN, NAN, 0})

/* Fills in what is still missing, from a comment with its braces. `side` has just moved. */
void kf_read_notes(kf_text comment, int side, kf_notes *notes);

/* Reads the comment that opens at `at` into empty notes, and returns its end. It returns `at`
 * unless the comment is closed before another brace opens. */
const char *kf_read_comment(const char *at, const char *end, int side, kf_notes *notes);

#define KF_PLAIN_CLOCK 17

/* Reads Lichess's ` [%clk 0:05:00] }`, which is so many bytes, without a loop. */
static inline bool kf_read_plain_clock(const char *at, float *clock) {
    const uint64_t time = kf_eight_bytes(at + 7) ^ kf_eight_bytes("0:00:00]");
    const uint64_t misfits =
        (time | (time + UINT64_C(0x0006060006060006))) & UINT64_C(0xfff0f0fff0f0fff0);
    if (kf_eight_bytes(at) << 8 != kf_eight_bytes(" [%clk ") << 8 || misfits ||
        memcmp(at + 15, " }", 2))
        return false;
    const uint64_t pairs = 10 * time + (time >> 8); /* ten times each digit, plus the next */
    *clock = (float)(int)(3600 * (time & 0xff) + 60 * (pairs >> 16 & 0xff) + (pairs >> 40 & 0xff));
    return true;
}

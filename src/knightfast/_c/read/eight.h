/* Looks at eight bytes of text at a time. */
#ifndef KF_EIGHT_H
#define KF_EIGHT_H

#include <stdint.h>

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

#endif

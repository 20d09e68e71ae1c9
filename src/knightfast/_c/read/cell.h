/* One element of any column, in one form, so that each reader is written once. */
#pragma once

#include <stdint.h>
#include <string.h>

#include "text.h"

typedef struct {
    uint64_t bits; /* an integer, or an address */
    int64_t tag;   /* the length in bytes of a UTF-8 text, or one of the values below */
} kf_cell;

enum {
    KF_INTEGER = -1,  /* 0 to 2**64 - 1 */
    KF_NEGATIVE = -2, /* -2**64 to -1, in two's complement */
    KF_BOOL = -3,
    KF_MISSING = -4,
    KF_PARSED = -5, /* a square or mask that the caller has read from an object */
    KF_BOARD = -6,  /* the address of a kf_board */
    KF_FOREIGN = -7 /* something that no reader takes, and that the caller will describe */
};

static inline kf_text kf_text_of(kf_cell cell) {
    const char *const from = (const char *)(uintptr_t)cell.bits;
    return (kf_text){from, from + cell.tag};
}

/* One of an array of integers in the machine's byte order, which need not be aligned. */
static inline kf_cell kf_integer_cell(const void *integers, size_t index, size_t width,
                                      bool is_signed) {
    const uint8_t *const at = (const uint8_t *)integers + index * width;
    uint16_t two;
    uint32_t four;
    uint64_t bits = *at;
    if (width == 2) memcpy(&two, at, 2), bits = two;
    if (width == 4) memcpy(&four, at, 4), bits = four;
    if (width == 8) memcpy(&bits, at, 8);
    const uint64_t sign = bits & (uint64_t)is_signed << (8 * width - 1);
    return (kf_cell){bits | (0 - sign), sign ? KF_NEGATIVE : KF_INTEGER};
}

/* One element of any column, in one form, so that each reader is written once. */
#ifndef KF_CELL_H
#define KF_CELL_H

#include <stdint.h>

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

/* One of an array of integers, which must be aligned and in the machine's byte order. */
static inline kf_cell kf_integer_cell(const void *integers, size_t index, size_t width,
                                      bool is_signed) {
    const uint64_t bits = width == 1   ? ((const uint8_t *)integers)[index]
                          : width == 2 ? ((const uint16_t *)integers)[index]
                          : width == 4 ? ((const uint32_t *)integers)[index]
                                       : ((const uint64_t *)integers)[index];
    const uint64_t sign = bits & (uint64_t)is_signed << (8 * width - 1);
    return (kf_cell){bits | (0 - sign), sign ? KF_NEGATIVE : KF_INTEGER};
}

#endif

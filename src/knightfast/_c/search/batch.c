/* The functions of knightfast_batch.h. */
#include "knightfast_batch.h"

#include "../kernel.h"

enum { INVALID = -2, SLAB = 4096 /* rows that are still in the cache for a second pass */ };

static void mark_invalid(const uint8_t *starts, const uint8_t *ends, size_t rows, int8_t *out) {
    uint8_t bits = 0;
    for (size_t row = 0; row < rows; row++) bits |= starts[row] | ends[row];
    if (bits < 64) return;
    for (size_t row = 0; row < rows; row++)
        if ((starts[row] | ends[row]) > 63) out[row] = INVALID;
}

void kf_batch_distance(const uint8_t *starts, const uint8_t *ends, const uint64_t *blocked,
                       size_t rows, int8_t *out) {
    for (size_t row = 0; row < rows; row += SLAB) {
        const size_t count = rows - row < SLAB ? rows - row : SLAB;
        const kf_columns slab = {
            .start = starts + row, .end = ends + row, .blocked = blocked + row};
        kf_run(kf_supported_kernel(0), KF_DISTANCE, slab, count, out + row);
        mark_invalid(slab.start, slab.end, count, out + row);
    }
}

void kf_batch_mask_distance(const uint64_t *starts, const uint64_t *ends, const uint64_t *blocked,
                            size_t rows, int8_t *out) {
    const kf_columns columns = {.starts = starts, .ends = ends, .blocked = blocked};
    kf_run(kf_supported_kernel(0), KF_MASK_DISTANCE, columns, rows, out);
}

/* Paths for many rows. Tracing one is a short loop whose length is its distance, and that loop's
 * mispredicted exits cost more than its work. So the kernel measures a chunk of rows first, and
 * they are then traced in order of distance. */
#include <string.h>

#include "../kernel.h"

enum { CHUNK = 512 }; /* rows; their paths stay in the first-level cache */

static inline void trace(kf_columns columns, const uint16_t *rows, size_t count, int distance,
                         int8_t *out) {
    for (size_t index = 0; index < count; index++) {
        const size_t row = rows[index];
        kf_internal_trace(columns.start[row] & 63, columns.end[row] & 63, columns.blocked[row],
                          distance, out + row * KF_MAX_PATH);
    }
}

static void trace_chunk(const kf_kernel *kernel, kf_columns columns, size_t rows, int8_t *out) {
    enum { COMMON = 7 }; /* distances below this have a list each; the rest share the last */
    int8_t distances[CHUNK];
    uint16_t lists[COMMON + 1][CHUNK];
    size_t counts[COMMON + 1] = {0};

    kf_run(kernel, KF_DISTANCE, columns, rows, distances);
    memset(out, -1, rows * KF_MAX_PATH);
    for (size_t row = 0; row < rows; row++) {
        const int list = (uint8_t)distances[row] < COMMON ? distances[row] : COMMON;
        lists[list][counts[list]] = (uint16_t)row;
        counts[list] += distances[row] != KF_UNREACHABLE;
    }
    /* Spelt out, so that each call is compiled for its own constant distance. */
    trace(columns, lists[0], counts[0], 0, out);
    trace(columns, lists[1], counts[1], 1, out);
    trace(columns, lists[2], counts[2], 2, out);
    trace(columns, lists[3], counts[3], 3, out);
    trace(columns, lists[4], counts[4], 4, out);
    trace(columns, lists[5], counts[5], 5, out);
    trace(columns, lists[6], counts[6], 6, out);
    for (const uint16_t *row = lists[COMMON]; row < lists[COMMON] + counts[COMMON]; row++)
        trace(columns, row, 1, distances[*row], out);
}

void kf_trace_paths(const kf_kernel *kernel, kf_columns columns, size_t rows, int8_t *out) {
    for (size_t row = 0; row < rows; row += CHUNK) {
        kf_columns chunk = columns;
        chunk.start += row;
        chunk.end += row;
        chunk.blocked += row;
        trace_chunk(kernel, chunk, rows - row < CHUNK ? rows - row : CHUNK,
                    out + row * KF_MAX_PATH);
    }
}

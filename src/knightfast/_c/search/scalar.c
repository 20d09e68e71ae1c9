/* The kernel for any CPU, and for the rows that fill no vector: knightfast.h, row by row. */
#include "../kernel.h"

static void empty_distance(kf_columns columns, size_t row, size_t stop, void *out) {
    for (int8_t *moves = out; row < stop; row++)
        moves[row] = (int8_t)kf_empty_distance(columns.start[row] & 63, columns.end[row] & 63);
}

static void distance(kf_columns columns, size_t row, size_t stop, void *out) {
    for (int8_t *moves = out; row < stop; row++)
        moves[row] = (int8_t)kf_distance(columns.start[row] & 63, columns.end[row] & 63,
                                         kf_row_blocked(columns, row));
}

static void mask_distance(kf_columns columns, size_t row, size_t stop, void *out) {
    for (int8_t *moves = out; row < stop; row++) {
        const uint64_t ends = columns.ends[row];
        const uint64_t blocked = columns.blocked[row] & ~(columns.open_end ? ends : 0);
        moves[row] = (int8_t)kf_mask_distance(columns.starts[row], ends, blocked);
    }
}

static void count_paths(kf_columns columns, size_t row, size_t stop, void *out) {
    for (int64_t *counts = out; row < stop; row++)
        counts[row] = kf_count_paths(columns.start[row] & 63, columns.end[row] & 63,
                                     kf_row_blocked(columns, row));
}

static void distance_map(kf_columns columns, size_t row, size_t stop, void *out) {
    for (int8_t *maps = out; row < stop; row++) {
        const uint64_t blocked = columns.blocked[row];
        kf_internal_map(kf_internal_bit(columns.start[row] & 63), blocked,
                        columns.open_end ? UINT64_MAX : ~blocked, maps + 64 * row);
    }
}

static inline void knight_distance(const uint64_t *home, const uint64_t *ends,
                                   const uint64_t *blocked, int8_t *out) {
    *out = (int8_t)kf_mask_distance(*ends ? *home : 0, *ends, *blocked & ~*ends);
}

#define TARGET
#define LANES 1
#define EACH_WORD(f) f(0)
typedef uint64_t loose_masks;
typedef uint8_t vec;
static inline bool any(vec flag) { return flag; }
#include "../read/skim.h"
#include "../rules/lanes.h"
#include "../widen.h"

const kf_kernel kf_scalar = {
    "scalar", 1,       {empty_distance, distance, mask_distance, count_paths, distance_map},
    NULL,     skim,    count_lines,
    screen,   measure, judge,
    survey,   widen};

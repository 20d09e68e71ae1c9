/* A kernel is the stages' inner loops for one instruction set. This is how one is chosen and run.
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "board.h"
#include "read/cell.h"

/* The vector kernels need the vector extensions of GCC or clang; others build scalar.c alone.
 * clang-cl has them, but does not define __GNUC__. */
#if (defined(__GNUC__) || defined(__clang__)) && defined(__x86_64__)
#define KF_X86_KERNELS
#elif (defined(__GNUC__) || defined(__clang__)) && defined(__AARCH64EL__)
#define KF_ARM_KERNELS
#endif

/* Contiguous columns with one question a row. Only a square's low six bits are read, so a bad
 * one gives a meaningless answer, which the caller replaces, but never a stray read. */
typedef struct {
    const uint8_t *start, *end;
    const uint64_t *starts, *ends, *blocked;
    bool open_end;
} kf_columns;

typedef enum {
    KF_EMPTY_DISTANCE, /* start, end             -> int8 */
    KF_DISTANCE,       /* start, end, blocked    -> int8 */
    KF_MASK_DISTANCE,  /* starts, ends, blocked  -> int8 */
    KF_COUNT_PATHS,    /* start, end, blocked    -> int64 */
    KF_DISTANCE_MAP,   /* start, blocked         -> int8[64] */
    KF_PATH            /* start, end, blocked    -> int8[KF_MAX_PATH] */
} kf_question;

/* Answers the rows from `row` up to `stop`, a multiple of the kernel's lanes. */
typedef void kf_loop(kf_columns columns, size_t row, size_t stop, void *out);

struct kf_knights;

enum { KF_PLACEMENTS_AT_ONCE = 64 };

typedef struct {
    const char *name;
    size_t lanes;
    kf_loop *loops[KF_PATH]; /* by question; paths are traced from distances, in paths.c */

    /* Reads the board fields of at most KF_PLACEMENTS_AT_ONCE FENs, and gives each one's length:
     * 0 for a cell that it leaves to the plain reader. NULL leaves them all. */
    void (*read_placements)(const kf_cell *fens, size_t rows, kf_board *boards, uint8_t *lengths);

    /* See read/skim.h. */
    kf_skim *skim;
    size_t (*count_lines)(const char *at, const char *upto, const char *end);

    /* See rules/lanes.h. */
    void (*screen)(struct kf_knights *sides, size_t first, int8_t *codes, kf_faults *faults);
    void (*measure)(struct kf_knights *knights, bool exactly);
    void (*judge)(struct kf_knights *knights, bool is_in_full);
    void (*survey)(struct kf_knights *knights, int8_t *facts, size_t stride);

    /* See widen.h. */
    void (*widen)(const int8_t *codes, size_t count, float *distances);
} kf_kernel;

extern const kf_kernel kf_scalar, kf_avx2, kf_avx512, kf_neon;

/* The kernels that this CPU runs, best first; NULL past the last. */
const kf_kernel *kf_supported_kernel(int index);

void kf_run(const kf_kernel *kernel, kf_question question, kf_columns columns, size_t rows,
            void *out);

void kf_trace_paths(const kf_kernel *kernel, kf_columns columns, size_t rows, int8_t *out);

/* A row's blockers, less its end if that is open. */
static inline uint64_t kf_row_blocked(kf_columns columns, size_t row) {
    return columns.blocked[row] & ~((uint64_t)columns.open_end << (columns.end[row] & 63));
}

/* The read stage: from cells to what the rules and the search take. */
#pragma once

#include "../kernel.h"

/* What an argument is, with the type of its values. */
typedef enum {
    KF_SQUARE,             /* uint8_t */
    KF_SQUARE_OR_NEGATIVE, /* uint8_t; KF_NO_SQUARE for a negative integer */
    KF_SQUARE_OR_BLANK,    /* uint8_t; KF_NO_SQUARE for null or blank text */
    KF_SIDE,               /* int8_t, also from 1 and 0; KF_NEITHER for null or blank text */
    KF_TURN,               /* the same, and KF_NEITHER for -1 */
    KF_MASK,               /* uint64_t */
    KF_BLOCKED,            /* the same, and 0 for null */
    KF_TARGET,             /* kf_target */
    KF_TARGET_MASK,        /* kf_target */
    KF_MOVES,              /* kf_cell: text, which is empty for null */
    KF_POSITION,           /* kf_board, which holds its own fault too */
    KF_POSITION_TO_PLAY    /* the same; the caller gives an object's FEN, with its rights */
} kf_role;

enum { KF_NO_SQUARE = 64 };

/* Targets that depend on the position. */
enum { KF_CHECKS = 1, KF_OUTPOSTS = 2, KF_FORKS = 4 };

typedef struct {
    uint64_t squares, words;
} kf_target;

size_t kf_value_size(kf_role role);

/* Reads one cell. */
bool kf_read_cell(kf_role role, kf_cell cell, void *value, kf_fault *fault);

/* Reads cells. A bad row gets a harmless value, and is blamed on `argument`. */
void kf_read_cells(const kf_kernel *kernel, kf_role role, const kf_cell *cells, size_t rows,
                   void *values, kf_faults *faults, int argument);

/* A shorter way for integers that are `width` bytes wide. Returns their values, in place or in
 * `room`; or NULL if it leaves them to kf_read_cells. */
const void *kf_read_integers(kf_role role, const void *integers, size_t width, bool is_signed,
                             size_t rows, void *room);

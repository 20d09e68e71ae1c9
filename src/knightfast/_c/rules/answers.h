/* The rules stage: who moves, where to and through what; then the search, and the best knight. */
#pragma once

#include "knights.h"

/* What each row's best knights give. `path` and `count` may be NULL. */
typedef struct {
    int8_t *distance, *knight;
    int8_t *path; /* KF_MAX_PATH a row */
    int64_t *count;
    uint64_t *next; /* where the first moves of the shortest routes land */
} kf_answers;

/* One entry for each knight, and one for each bad row. `facts` has columns, `stride` apart. */
typedef struct {
    int64_t first_row; /* the number of the first position */
    int64_t *row;
    int8_t *facts;
    size_t stride;
} kf_report;

static inline kf_position kf_position_of(const kf_board *board) {
    return (kf_position){kf_pieces(board, KF_PAWN),
                         kf_pieces(board, KF_KNIGHT),
                         kf_pieces(board, KF_BISHOP),
                         kf_pieces(board, KF_ROOK),
                         kf_pieces(board, KF_QUEEN),
                         kf_pieces(board, KF_KING),
                         board->white};
}

/* What a target comes to for a knight of `side`. */
uint64_t kf_target_squares(const kf_board *board, int side, kf_target target);

/* In all three, `knights` is scratch space, and is left as the last chunk had it. The results of a
 * bad row are for the caller to replace, except in a report. */

void kf_answer_positions(const kf_kernel *kernel, const kf_positions *positions, kf_answers answers,
                         kf_knights *knights, kf_faults *faults);

/* Writes 64 distances a row. */
void kf_map_positions(const kf_kernel *kernel, const kf_positions *positions, int8_t *maps,
                      kf_knights *knights, kf_faults *faults);

/* A report is on the knights of both sides. Its size is asked first. */
size_t kf_report_size(const kf_positions *positions, kf_faults *faults);
void kf_report_positions(const kf_kernel *kernel, const kf_positions *positions, kf_report report,
                         kf_knights *knights, const kf_faults *faults);

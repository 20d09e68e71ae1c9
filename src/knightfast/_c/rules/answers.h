/* The rules stage: who moves, where to and through what; then the search, and the best knight. */
#ifndef KF_ANSWERS_H
#define KF_ANSWERS_H

#include "knights.h"

enum { KF_INVALID = -2, KF_NO_KNIGHT = -3, KF_NO_TARGET = -4 };

/* Questions about positions, one a row. Whatever is wrong with one is blamed on argument 0. */
typedef struct {
    size_t rows;
    const kf_board *boards;
    const kf_target *targets;
    const uint8_t *knight; /* a square or KF_NO_SQUARE */
    const int8_t *side;    /* a side or KF_NEITHER */
    kf_rules rules;
} kf_positions;

/* What each row's best knights give. `path` and `count` may be NULL. */
typedef struct {
    int8_t *distance, *knight;
    int8_t *path; /* KF_MAX_PATH a row */
    int64_t *count;
} kf_answers;

/* One entry for each knight, and one for each bad row. `facts` is KF_FACTS columns, `stride` apart:
 * square, white, state, mobility, reach and distance. */
enum { KF_FACTS = 6 };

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

/* The knights that are tried, given perhaps a square and perhaps a side. */
bool kf_choose_knights(const kf_board *board, int knight, int side, uint64_t *chosen,
                       kf_fault *fault);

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

#endif

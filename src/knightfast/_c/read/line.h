/* A game's main line: its moves are played, and each position becomes a row. */
#ifndef KF_LINE_H
#define KF_LINE_H

#include "comments.h"
#include "legal.h"

#define KF_MAX_PLIES 20000

/* As `first_half_move`, until a number has been seen. No number follows from it. */
#define KF_NOT_NUMBERED (-2 * KF_MAX_PLIES)

/* With its board, this makes a row. */
typedef struct {
    uint64_t rights; /* the rooks that may castle, and the en passant square */
    uint32_t halfmoves, fullmove;
    kf_notes notes;
    uint16_t ply;
    kf_move move;
} kf_row;

/* The plies that are kept, both ends included. Ends of -1 keep none, or with a step of 0 the last.
 */
typedef struct {
    int first, last, step;
} kf_plies;

typedef struct {
    kf_game game;
    int ply;
    int64_t first_half_move; /* twice the number that the text gives ply 0, and 1 more if Black's */
    kf_plies wanted;         /* its `first` is the next */
    kf_board *board;         /* where the next row goes */
    kf_row *row;
    kf_notes *notes; /* of this ply */
} kf_line;

/* Adds the row of the first position, once `game` is set up. */
void kf_begin_line(kf_line *line, kf_notes notes);

/* Plays a move, and adds its row. */
kf_fault_code kf_play_ply(kf_line *line, kf_san san, kf_notes notes);

typedef struct {
    uint64_t word;
    kf_san move;
} kf_known_move;

/* Words of up to 7 bytes that have been read as moves, two for each hash. It starts as zeros. */
#define KF_HASH_BITS 12
typedef struct {
    kf_known_move pairs[1 << KF_HASH_BITS][2];
} kf_known_moves;

/* `end` is the end of the whole text. */
void kf_learn_move(kf_known_moves *known, kf_text word, const char *end, kf_san move);

/* A short cut through the usual run of numbers, known moves and comments. It stops before anything
 * else, and before any fault, and returns where. */
const char *kf_play_known(kf_line *line, const kf_known_moves *known, const char *at,
                          const char *end);

#endif

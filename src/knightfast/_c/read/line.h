/* A game's main line: its moves are checked, and kept in 16 bits each. */
#pragma once

#include "comments.h"
#include "legal.h"

#define KF_MAX_PLIES 20000

/* As `first_half_move`, until a number has been seen. No number follows from it. */
#define KF_NOT_NUMBERED (-2 * KF_MAX_PLIES)

typedef struct {
    kf_game game;
    int ply;
    int64_t first_half_move; /* twice the number that the text gives ply 0, and 1 more if Black's */
    kf_move *move;           /* the one that led to this ply */
    kf_notes *notes;         /* of this ply */
    int stride;              /* 1, or 0 if each ply's move and notes replace the last's */
} kf_line;

/* Plays a move, and keeps it. */
kf_fault_code kf_play_ply(kf_line *line, kf_san san);

typedef struct {
    uint64_t word;
    kf_san move;
} kf_known_move;

/* Words of up to 7 bytes that have been read as moves, two for each hash. It starts as zeros. */
#define KF_HASH_BITS 13
typedef struct {
    kf_known_move pairs[1 << KF_HASH_BITS][2];
} kf_known_moves;

/* `end` is the end of the whole text. */
void kf_learn_move(kf_known_moves *known, kf_text word, const char *end, kf_san move);

/* A short cut through the usual run of numbers, known moves and comments. It stops before anything
 * else, and before any fault, and returns where. */
const char *kf_play_known(kf_line *line, const kf_known_moves *known, const char *at,
                          const char *end);

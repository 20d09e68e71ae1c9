/* The loops that embedding.py times: the C library, and what an engine would otherwise write. */
#include "knightfast_batch.h"
#include "knightfast_position.h"

typedef struct {
    size_t rows;
    const uint8_t *start, *end;
    const uint64_t *blocked, *targets;
    const kf_position *positions;
} columns;

/* The textbook loop: looks up each square of the frontier. */
static inline int textbook(int from, int to, uint64_t closed) {
    uint64_t level = UINT64_C(1) << from, unseen = ~(closed | level);
    for (int moves = 0; level; moves++) {
        uint64_t next = 0;
        if (level >> to & 1) return moves;
        for (; level; level &= level - 1) next |= kf_attacks(__builtin_ctzll(level));
        level = next & unseen;
        unseen ^= level;
    }
    return -1;
}

static inline int avoiding_pawns(const kf_position *position, int knight, uint64_t targets) {
    kf_rules rules = KF_DEFAULT_RULES;
    rules.avoid = KF_AVOID_PAWNS;
    return kf_position_distance(position, knight, targets, rules);
}

#define LOOP(name, answer)                                                                         \
    void name(columns in, int8_t *restrict out) {                                                  \
        for (size_t row = 0; row < in.rows; row++) out[row] = (int8_t)(answer);                    \
    }

LOOP(by_header, kf_distance(in.start[row], in.end[row], in.blocked[row]))
LOOP(by_textbook, textbook(in.start[row], in.end[row], in.blocked[row]))
LOOP(within_three, kf_distance_within(in.start[row], in.end[row], in.blocked[row], 3))
LOOP(in_position, avoiding_pawns(in.positions + row, in.start[row], in.targets[row]))

void by_batch(columns in, int8_t *out) {
    kf_batch_distance(in.start, in.end, in.blocked, in.rows, out);
}

/* The right answers by coordinates and a queue, and seeded questions, for the C test drivers. */
#ifndef ORACLE_H
#define ORACLE_H

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#define CHECK(condition)                                                                           \
    do {                                                                                           \
        if (!(condition)) {                                                                        \
            fprintf(stderr, "%s:%d: failed: %s\n", __FILE__, __LINE__, #condition);                \
            exit(1);                                                                               \
        }                                                                                          \
    } while (0)

typedef struct {
    int moves[64];    /* -1 where unreachable */
    int64_t ways[64]; /* shortest paths */
    int parent[64];   /* the lowest-numbered */
} search;

static inline int has(uint64_t mask, int square) { return mask >> square & 1 ? 1 : 0; }
static inline uint64_t just(int square) { return UINT64_C(1) << square; }

static inline int is_jump(int from, int to) {
    return abs(from % 8 - to % 8) * abs(from / 8 - to / 8) == 2;
}

/* With `open_end`, a route may end on a blocked square but not go on from it. */
static inline search search_from(uint64_t starts, uint64_t blocked, int open_end) {
    static const int offsets[8] = {-17, -15, -10, -6, 6, 10, 15, 17};
    search found;
    int queue[64], size = 0;
    for (int square = 0; square < 64; square++) {
        found.moves[square] = has(starts, square) - 1;
        found.ways[square] = has(starts, square);
        found.parent[square] = 64;
        if (has(starts, square)) queue[size++] = square;
    }
    for (int head = 0; head < size; head++)
        for (int jump = 0; jump < 8; jump++) {
            const int from = queue[head], to = from + offsets[jump];
            if (to < 0 || to > 63 || !is_jump(from, to)) continue;
            if (found.moves[to] < 0 && (open_end || !has(blocked, to))) {
                found.moves[to] = found.moves[from] + 1;
                if (!has(blocked, to)) queue[size++] = to;
            }
            if (found.moves[to] != found.moves[from] + 1) continue;
            found.ways[to] += found.ways[from];
            if (from < found.parent[to]) found.parent[to] = from;
        }
    return found;
}

static inline int nearest(const search *found, uint64_t ends) {
    int least = -1;
    for (int end = 0; end < 64; end++)
        if (has(ends, end) && found->moves[end] >= 0 && (least < 0 || found->moves[end] < least))
            least = found->moves[end];
    return least;
}

static inline void check_path(const search *found, int end, const int8_t *path) {
    for (int step = 33; step > found->moves[end]; step--) CHECK(path[step] == -1);
    for (int step = found->moves[end]; step >= 0; step--, end = found->parent[end])
        CHECK(path[step] == end);
}

static inline uint64_t random_bits(void) {
    static uint64_t state = UINT64_C(0x9e3779b97f4a7c15);
    state ^= state << 13;
    state ^= state >> 7;
    state ^= state << 17;
    return state;
}

static inline int random_square(void) {
    const uint64_t bits = random_bits();
    int square = 0;
    for (int place = 0; place < 6; place++) square += has(bits, 32 + place) << place;
    return square;
}

/* A mask in which each square is set with probability 2**-thinning. */
static inline uint64_t random_mask(int thinning) {
    uint64_t mask = random_bits();
    while (--thinning > 0) mask &= random_bits();
    return mask;
}

#endif

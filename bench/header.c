/* Times knightfast.h beside what an engine would otherwise write. Reads the questions from
 * standard input (starts, ends, masks), checks the answers, and prints nanoseconds for each. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "knightfast.h"

static size_t rows;
static uint8_t *start, *end;
static uint64_t *blocked;
static int8_t table[64][64];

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

#define LOOP(name, answer)                                                                         \
    static void name(int8_t *restrict out) {                                                       \
        for (size_t row = 0; row < rows; row++) out[row] = (int8_t)(answer);                       \
    }
LOOP(by_header, kf_distance(start[row], end[row], blocked[row]))
LOOP(by_textbook, textbook(start[row], end[row], blocked[row]))
LOOP(empty_by_header, kf_empty_distance(start[row], end[row]))
LOOP(empty_by_table, table[start[row]][end[row]])

static void *column(size_t size) {
    void *data = malloc(rows * size);
    if (!data || fread(data, size, rows, stdin) != rows) exit(1);
    return data;
}

static void race(void (*ours)(int8_t *), void (*theirs)(int8_t *)) {
    void (*const loops[2])(int8_t *) = {ours, theirs};
    int8_t *const out[2] = {malloc(rows), malloc(rows)};
    double best[2] = {1e18, 1e18};
    ours(out[0]);
    theirs(out[1]);
    if (memcmp(out[0], out[1], rows)) exit(1);

    for (int turn = 0; turn < 2 * 15; turn++) {
        const clock_t began = clock();
        loops[turn % 2](out[turn % 2]);
        const double each = 1e9 * (double)(clock() - began) / CLOCKS_PER_SEC / (double)rows;
        if (each < best[turn % 2]) best[turn % 2] = each;
    }
    printf("%f %f\n", best[0], best[1]);
}

int main(int count, char **words) {
    if (count != 2) return 1;
    rows = strtoul(words[1], NULL, 10);
    start = column(1), end = column(1), blocked = column(8);
    for (int from = 0; from < 64; from++)
        for (int to = 0; to < 64; to++) table[from][to] = (int8_t)textbook(from, to, 0);
    race(by_header, by_textbook);
    race(empty_by_header, empty_by_table);
    return 0;
}

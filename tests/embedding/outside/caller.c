/* A user of all three public headers, in both C99 and C++11. It checks the batch library against
 * the single searches, and then answers for each knight on standard input. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include <knightfast_batch.h>
#include <knightfast_position.h>

static uint64_t random_bits(void) {
    static uint64_t state = 281;
    state = state * UINT64_C(6364136223846793005) + 1;
    return state ^ state >> 32;
}

static uint64_t random_quarter(void) { return random_bits() & random_bits(); }

static uint8_t random_square(unsigned bad_one_in) {
    const uint8_t byte = (uint8_t)(random_bits() >> 56);
    return (uint8_t)(bad_one_in && random_bits() % bad_one_in == 0 ? byte : byte & 63);
}

/* The columns are exactly long enough, so that the sanitizers see any step past an end. */
static int batch_is_right(size_t rows, unsigned bad_one_in) {
    uint8_t *from = (uint8_t *)calloc(rows, 1), *to = (uint8_t *)calloc(rows, 1);
    uint64_t *starts = (uint64_t *)calloc(rows, 8), *ends = (uint64_t *)calloc(rows, 8);
    uint64_t *blocked = (uint64_t *)calloc(rows, 8);
    int8_t *by_square = (int8_t *)calloc(rows, 1), *by_mask = (int8_t *)calloc(rows, 1);
    int right = 1;
    for (size_t row = 0; row < rows; row++) {
        from[row] = random_square(bad_one_in), to[row] = random_square(bad_one_in);
        starts[row] = random_quarter() & random_quarter() & random_bits();
        ends[row] = random_quarter() & random_quarter() & random_bits();
        blocked[row] = random_quarter();
    }
    kf_batch_distance(from, to, blocked, rows, by_square);
    kf_batch_mask_distance(starts, ends, blocked, rows, by_mask);
    for (size_t row = 0; row < rows; row++) {
        const int is_bad = from[row] > 63 || to[row] > 63;
        right &= by_square[row] == (is_bad ? -2 : kf_distance(from[row], to[row], blocked[row]));
        right &= by_mask[row] == kf_mask_distance(starts[row], ends[row], blocked[row]);
    }
    free(from), free(to), free(starts), free(ends), free(blocked), free(by_square), free(by_mask);
    return right;
}

static void answer(const kf_position *position, int knight, kf_rules rules) {
    const int white = position->white >> knight & 1;
    const uint64_t targets[] = {kf_check_squares(position, white),
                                kf_outpost_squares(position, white),
                                kf_fork_squares(position, white)};
    const uint64_t ends[] = {targets[0], targets[1], kf_knight_forks(position, knight, rules)};
    const kf_terrain terrain = kf_knight_terrain(position, knight, rules);
    for (int kind = 0; kind < 3; kind++)
        printf("%" PRIu64 " %d ", targets[kind],
               kf_position_distance(position, knight, ends[kind], rules));
    printf("%" PRIu64 " %" PRIu64 "\n", terrain.blocked, terrain.landings);
}

#define MASK "%" SCNu64 " "

int main(void) {
    kf_rules rules = KF_DEFAULT_RULES;
    kf_position at;
    int knight;

    kf_batch_distance(NULL, NULL, NULL, 0, NULL);
    kf_batch_mask_distance(NULL, NULL, NULL, 0, NULL);
    for (size_t rows = 1; rows < 40000; rows += 1 + rows / 8)
        if (!batch_is_right(rows, 0) || !batch_is_right(rows, 7) || !batch_is_right(rows, 5000)) {
            fprintf(stderr, "a batch of %d rows is wrong\n", (int)rows);
            return 1;
        }

    printf("%d %d %d %d\n", rules.avoid, rules.capture, rules.safe_end, rules.legal);
    while (scanf(MASK MASK MASK MASK MASK MASK MASK "%d %d %d %d %d", &at.pawns, &at.knights,
                 &at.bishops, &at.rooks, &at.queens, &at.kings, &at.white, &knight, &rules.avoid,
                 &rules.capture, &rules.safe_end, &rules.legal) == 12)
        answer(&at, knight, rules);
    return 0;
}

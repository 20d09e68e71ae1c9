/* Checks every function of knightfast.h against the oracle. It is both C99 and C++11.
 * Further questions come on standard input: start, end, mask in hex, distance, count. */
#include <inttypes.h>
#include <string.h>

#include "knightfast.h"
#include "oracle.h"

int distance_from_another_unit(int start, int end);

static int capped(int moves, int within) { return within >= 0 && moves > within ? -1 : moves; }

static void check_route(const search *found, int start, int end, uint64_t blocked) {
    int8_t path[KF_MAX_PATH];
    CHECK(kf_distance(start, end, blocked) == found->moves[end]);
    CHECK(kf_count_paths(start, end, blocked) == found->ways[end]);
    CHECK(kf_path(start, end, blocked, path) == found->moves[end]);
    check_path(found, end, path);
    for (int within = -2; within <= KF_MAX_PATH; within++)
        CHECK(kf_distance_within(start, end, blocked, within) == capped(found->moves[end], within));
}

static void check_next_squares(const search *found, int start, uint64_t ends, uint64_t blocked) {
    const int moves = nearest(found, ends);
    uint64_t right = 0;
    for (int next = 0; next < 64 && moves > 0; next++) {
        if (found->moves[next] != 1) continue;
        const search onward = search_from(just(next), blocked, 0);
        if (nearest(&onward, ends) == moves - 1) right |= just(next);
    }
    CHECK(kf_next_squares(start, ends, blocked) == right);
}

static void check_masks(uint64_t starts, uint64_t ends, uint64_t blocked) {
    const search found = search_from(starts, blocked, 0);
    int8_t map[64];
    uint64_t attacked = 0;
    kf_distance_map(starts, blocked, map);
    for (int square = 0; square < 64; square++) {
        CHECK(map[square] == found.moves[square]);
        for (int from = 0; from < 64; from++)
            if (has(starts, from) && is_jump(from, square)) attacked |= just(square);
    }
    CHECK(kf_expand(starts) == attacked);
    CHECK(kf_mask_distance(starts, ends, blocked) == nearest(&found, ends));
    for (int within = -2; within <= KF_MAX_PATH; within++) {
        uint64_t near = 0;
        for (int square = 0; square < 64; square++)
            if (found.moves[square] >= 0 && (within < 0 || found.moves[square] <= within))
                near |= just(square);
        CHECK(kf_reachable(starts, blocked, within) == near);
        CHECK(kf_mask_distance_within(starts, ends, blocked, within) ==
              capped(nearest(&found, ends), within));
    }
}

static void check_from(int start, uint64_t blocked) {
    const search found = search_from(just(start), blocked, 0);
    for (int end = 0; end < 64; end++) {
        check_route(&found, start, end, blocked);
        check_next_squares(&found, start, just(end), blocked);
        CHECK(kf_mask_distance(just(start), just(end), blocked) == found.moves[end]);
    }
    check_next_squares(&found, start, random_mask(5), blocked);
    check_masks(just(start), random_mask(5), blocked);
}

#if defined(__cplusplus) && __cplusplus >= 201402
constexpr int second_square(int start, int end) {
    int8_t path[KF_MAX_PATH] = {};
    kf_path(start, end, 0, path);
    return path[1];
}

constexpr int mapped(int start, int end) {
    int8_t map[64] = {};
    kf_distance_map(UINT64_C(1) << start, 0, map);
    return map[end];
}

static_assert(kf_attacks(0) == 0x20400 && kf_expand(1) == 0x20400, "");
static_assert(kf_empty_distance(0, 63) == 6 && kf_distance(0, 63, 0) == 6, "");
static_assert(kf_distance_within(0, 63, 0, 5) == -1 && kf_distance_within(0, 1, 0, 3) == 3, "");
static_assert(kf_mask_distance(1, 2, 0) == 3 && kf_mask_distance_within(1, 2, 0, 2) == -1, "");
static_assert(kf_reachable(1, 0, 1) == 0x20401 && kf_next_squares(0, 0x400, 0) == 0x400, "");
static_assert(kf_count_paths(0, 63, 0) == 108, "");
static_assert(second_square(0, 4) == 10 && mapped(0, 63) == 6, "");
#endif

static void check_version(void) {
    char parts[32];
    snprintf(parts, sizeof parts, "%d.%d.%d", KF_VERSION_MAJOR, KF_VERSION_MINOR, KF_VERSION_PATCH);
    CHECK(strcmp(parts, KF_VERSION) == 0);
}

int main(void) {
    int start, end, moves, cases = 0;
    uint64_t blocked;
    int64_t count;

    check_version();
    for (start = 0; start < 64; start++) {
        const search found = search_from(just(start), 0, 0);
        for (end = 0; end < 64; end++) {
            CHECK(has(kf_attacks(start), end) == is_jump(start, end));
            CHECK(kf_empty_distance(start, end) == found.moves[end]);
            CHECK(distance_from_another_unit(start, end) == found.moves[end]);
        }
        check_from(start, 0);
    }
    for (int round = 0; round < 600; round++) {
        check_from(random_square(), random_mask(1 + round % 3));
        check_masks(random_mask(5), random_mask(5), random_mask(1 + round % 3));
    }
    while (scanf("%d %d %" SCNx64 " %d %" SCNd64, &start, &end, &blocked, &moves, &count) == 5) {
        CHECK(kf_distance(start, end, blocked) == moves);
        CHECK(kf_count_paths(start, end, blocked) == count);
        check_from(start, blocked);
        cases++;
    }
    printf("%s %d %d %d\n", KF_VERSION, KF_UNREACHABLE, KF_MAX_PATH, cases);
    return 0;
}

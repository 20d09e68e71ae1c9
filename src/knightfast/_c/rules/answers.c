#include "answers.h"

/* ---- Who moves ---------------------------------------------------------------------------- */

static inline bool choose(const kf_board *board, int knight, int side, uint64_t *chosen,
                          kf_fault *fault) {
    static const char names[2][6] = {"black", "white"};
    *chosen = 0;
    if (board->turn == KF_FAULTY) return *fault = kf_fault_of(board), false;
    const uint64_t knights = kf_pieces(board, KF_KNIGHT);
    if (knight == KF_NO_SQUARE) {
        if (side == KF_NEITHER) side = (int)board->turn;
        if (side == KF_NEITHER) return kf_fail(fault, KF_NO_SIDE, 0, NULL, NULL);
        *chosen = knights & kf_side_pieces(board, side);
        return true;
    }
    if (!(knights >> knight & 1)) return kf_fail(fault, KF_NOT_A_KNIGHT, knight, NULL, NULL);
    if (side != KF_NEITHER && side != (int)(board->white >> knight & 1))
        return kf_fail(fault, KF_OTHER_SIDE, knight, names[side], names[side] + 5);
    *chosen = kf_internal_bit(knight);
    return true;
}

bool kf_choose_knights(const kf_board *board, int knight, int side, uint64_t *chosen,
                       kf_fault *fault) {
    return choose(board, knight, side, chosen, fault);
}

static inline size_t list_lowest(kf_knights *knights, size_t count, size_t row, uint64_t *chosen) {
    knights->row[count] = (uint32_t)row;
    knights->home[count] = *chosen & (0 - *chosen);
    count += *chosen != 0;
    *chosen &= *chosen - 1;
    return count;
}

/* Adds a board's knights, the first few without a branch: how many it has cannot be predicted. */
static inline size_t list(kf_knights *knights, size_t count, size_t row, uint64_t chosen, int few) {
    for (int listed = 0; listed < few; listed++) count = list_lowest(knights, count, row, &chosen);
    while (chosen) count = list_lowest(knights, count, row, &chosen);
    return count;
}

/* Lists the knights that are tried from `row` on, and returns the row at which it stopped. */
static size_t list_chosen(kf_knights *knights, const kf_positions *given, size_t row,
                          kf_faults *faults) {
    const kf_positions positions = *given; /* a copy, which no store can be thought to change */
    size_t count = 0;
    for (; row < positions.rows && count < KF_KNIGHTS_AT_ONCE - 1; row++) {
        uint64_t chosen;
        kf_fault fault;
        if (!choose(positions.boards + row, positions.knight[row], positions.side[row], &chosen,
                    &fault))
            kf_blame(faults, row, 0, &fault);
        count = list(knights, count, row, chosen, 2);
    }
    knights->count = count;
    return row;
}

/* ---- Where to ----------------------------------------------------------------------------- */

uint64_t kf_target_squares(const kf_board *board, int side, kf_target target) {
    const kf_position position = kf_position_of(board);
    return target.squares | (target.words & KF_CHECKS ? kf_check_squares(&position, side) : 0) |
           (target.words & KF_OUTPOSTS ? kf_outpost_squares(&position, side) : 0) |
           (target.words & KF_FORKS ? kf_fork_squares(&position, side) : 0);
}

/* ---- From boards to masks, and to distances ------------------------------------------------ */

/* Fills the last vector with rows that ask nothing. */
static void pad(const kf_kernel *kernel, kf_knights *knights) {
    knights->padded = (knights->count + kernel->lanes - 1) & (0 - kernel->lanes);
    for (size_t at = knights->count; at < knights->padded; at++) {
        knights->row[at] = knights->row[0];
        knights->home[at] = knights->starts[at] = knights->ends[at] = knights->blocked[at] = 0;
    }
}

/* Applies every rule but `legal`, and the exchanges that remain doubtful. */
static void gather_and_judge(const kf_kernel *kernel, const kf_positions *positions,
                             kf_knights *knights) {
    uint64_t any_words = 0;
    pad(kernel, knights);
    for (size_t at = 0, padded = knights->padded; at < padded; at++) {
        const kf_board *const board = positions->boards + knights->row[at];
        const kf_target target = positions->targets[knights->row[at]];
        for (int bit = 0; bit < 3; bit++) knights->kind[bit][at] = board->kind[bit];
        knights->white[at] = board->white;
        knights->targets[at] = target.squares;
        knights->words[at] = target.words;
        any_words |= target.words;
    }
    knights->any_words = any_words;
    knights->rules = positions->rules;
    kernel->judge(knights);
}

/* Plays out the exchanges on a knight's doubtful squares. A fork that only trades is no end, but
 * stays in the terrain: a route may pass through it, and a report counts it. */
static void settle(const kf_positions *positions, kf_knights *knights, size_t at) {
    const kf_internal_view view = kf_view_at(knights, at);
    const kf_internal_terrain terrain = kf_terrain_at(knights, at);
    const uint64_t home = knights->home[at], doubtful = knights->doubtful[at];
    const uint64_t losing = kf_internal_exchanges(&view, home, doubtful, KF_INTERNAL_LOST);
    kf_store_terrain(knights, at, kf_internal_close(terrain, home, losing, knights->rules));

    const bool is_fork = positions->targets[knights->row[at]].words & KF_FORKS;
    if (is_fork && kf_internal_forks_must_win(knights->rules))
        knights->ends[at] &=
            ~kf_internal_exchanges(&view, home, knights->ends[at] & doubtful, KF_INTERNAL_TRADED);
}

static void judge_in_full(const kf_kernel *kernel, const kf_positions *positions,
                          kf_knights *knights) {
    gather_and_judge(kernel, positions, knights);
    kernel->guard_kings(knights);
    if (knights->rules.avoid != KF_AVOID_LOSING) return;
    for (size_t at = 0; at < knights->count; at++)
        if (knights->doubtful[at]) settle(positions, knights, at);
}

/* Most knights have nowhere to end. Gives their rows a code, and keeps only the others. */
static void drop_hopeless(const kf_kernel *kernel, kf_knights *knights, int8_t *distances) {
    uint16_t hopeful[KF_KNIGHTS_ROOM];
    size_t kept = 0;
    for (size_t at = 0, count = knights->count; at < count; at++) {
        distances[knights->row[at]] = knights->targets[at] ? KF_UNREACHABLE : KF_NO_TARGET;
        hopeful[kept] = (uint16_t)at;
        kept += knights->ends[at] != 0;
    }
    uint64_t *const columns[] = {knights->home,    knights->kind[0],  knights->kind[1],
                                 knights->kind[2], knights->white,    knights->goals,
                                 knights->blocked, knights->landings, knights->doubtful,
                                 knights->starts,  knights->ends};
    for (size_t to = 0; to < kept; to++) {
        knights->row[to] = knights->row[hopeful[to]];
        for (size_t column = 0; column < sizeof columns / sizeof *columns; column++)
            columns[column][to] = columns[column][hopeful[to]];
    }
    knights->count = kept;
    pad(kernel, knights);
}

static void search(const kf_kernel *kernel, const kf_knights *knights, const uint64_t *ends,
                   const uint64_t *blocked, int8_t *distances) {
    const kf_columns columns = {NULL, NULL, knights->starts, ends, blocked, true};
    kf_run(kernel, KF_MASK_DISTANCE, columns, knights->padded, distances);
}

/* The distances if every doubtful square is closed. */
static void search_at_worst(const kf_kernel *kernel, const kf_knights *knights, int8_t *distances) {
    kf_knight_masks ends, blocked;
    for (size_t at = 0; at < knights->padded; at++) {
        const uint64_t doubtful = at < knights->count ? knights->doubtful[at] : 0;
        blocked[at] = knights->blocked[at] | doubtful;
        ends[at] = knights->ends[at] & ~(knights->rules.safe_end ? doubtful : 0);
    }
    search(kernel, knights, ends, blocked, distances);
}

/* Finds the distances, and plays out only the exchanges that could change one. With `exactly`, it
 * also leaves the true terrain of every knight that has a route. */
static void measure(const kf_kernel *kernel, const kf_positions *positions, kf_knights *knights,
                    bool exactly) {
    search(kernel, knights, knights->ends, knights->blocked, knights->distance);
    if (knights->rules.avoid != KF_AVOID_LOSING) return;

    int8_t at_worst[KF_KNIGHTS_ROOM];
    if (!exactly) search_at_worst(kernel, knights, at_worst);
    for (size_t at = 0; at < knights->count; at++) {
        const bool is_settled = exactly ? knights->distance[at] <= 0 || !knights->doubtful[at]
                                        : knights->distance[at] == at_worst[at];
        if (is_settled) continue;
        settle(positions, knights, at);
        const uint64_t ends = knights->ends[at];
        knights->distance[at] =
            (int8_t)kf_mask_distance(knights->starts[at], ends, knights->blocked[at] & ~ends);
    }
}

/* ---- The best knight ---------------------------------------------------------------------- */

/* As unsigned, no route is farther than any, and the lower square wins a tie. */
static inline uint16_t standing_of(const kf_knights *knights, size_t at) {
    const int distance = knights->distance[at];
    const int square = kf_internal_lowest(knights->home[at]) | -(distance < 0);
    return (uint16_t)((uint8_t)distance << 8 | (uint8_t)square);
}

static void keep_best(const kf_knights *knights, kf_answers answers) {
    uint16_t best = 0;
    for (size_t at = 0; at < knights->count; at++) {
        const uint32_t row = knights->row[at];
        const uint16_t standing = standing_of(knights, at);
        best |= (uint16_t)-(!at | (row != knights->row[at - (at > 0)]));
        best = standing < best ? standing : best;
        answers.distance[row] = (int8_t)(best >> 8);
        answers.knight[row] = (int8_t)best;
    }
}

static void trace_best(const kf_knights *knights, kf_answers answers) {
    for (size_t at = 0; at < knights->count; at++) {
        const size_t row = knights->row[at];
        const int distance = knights->distance[at], start = kf_internal_lowest(knights->home[at]);
        if (distance < 0 || distance != answers.distance[row]) continue;

        const uint64_t blocked = knights->blocked[at] & ~knights->ends[at];
        uint64_t ends = knights->ends[at] & kf_reachable(knights->home[at], blocked, distance);
        if (answers.path && start == answers.knight[row])
            kf_internal_trace(start, kf_internal_lowest(ends), blocked, distance,
                              answers.path + row * KF_MAX_PATH);
        for (; answers.count && ends; ends &= ends - 1)
            answers.count[row] +=
                kf_internal_tally(start, kf_internal_lowest(ends), blocked, distance);
    }
}

void kf_answer_positions(const kf_kernel *kernel, const kf_positions *positions, kf_answers answers,
                         kf_knights *knights, kf_faults *faults) {
    const size_t rows = positions->rows;
    const bool traces = answers.path || answers.count;
    memset(answers.distance, KF_NO_KNIGHT, rows);
    memset(answers.knight, -1, rows);
    if (answers.path) memset(answers.path, -1, rows * KF_MAX_PATH);
    if (answers.count) memset(answers.count, 0, rows * sizeof *answers.count);

    for (size_t row = 0; row < rows;) {
        row = list_chosen(knights, positions, row, faults);
        gather_and_judge(kernel, positions, knights);
        drop_hopeless(kernel, knights, answers.distance);
        if (positions->rules.legal) kernel->guard_kings(knights);
        measure(kernel, positions, knights, traces);
        keep_best(knights, answers);
        if (traces) trace_best(knights, answers);
    }
    for (size_t row = 0; answers.path && row < rows; row++) /* without a route, the reason */
        answers.path[row * KF_MAX_PATH] =
            answers.distance[row] < 0 ? answers.distance[row] : answers.knight[row];
}

/* ---- Maps --------------------------------------------------------------------------------- */

/* Folds in a knight's map, in which a route ends only on `landings`. */
static inline void keep_nearer(uint8_t *restrict least, const uint8_t *restrict map,
                               uint64_t landings) {
    static const uint8_t file_bits[8] = {1, 2, 4, 8, 16, 32, 64, 128};
    uint64_t files, ranks[8];
    memcpy(&files, file_bits, sizeof files);
    for (int rank = 0; rank < 8; rank++)
        ranks[rank] = (landings >> 8 * rank & 0xff) * UINT64_C(0x0101010101010101) & files;
    for (int square = 0; square < 64; square++) {
        const uint8_t moves = map[square] | (((const uint8_t *)ranks)[square] ? 0 : 0xff);
        least[square] = moves < least[square] ? moves : least[square];
    }
}

void kf_map_positions(const kf_kernel *kernel, const kf_positions *positions, int8_t *maps,
                      kf_knights *knights, kf_faults *faults) {
    uint8_t start[KF_KNIGHTS_ROOM] = {0}, found[KF_KNIGHTS_ROOM][64];
    const kf_columns columns = {start, NULL, NULL, NULL, knights->blocked, true};

    for (size_t row = 0, first = 0; row < positions->rows; first = row) {
        row = list_chosen(knights, positions, row, faults);
        judge_in_full(kernel, positions, knights);
        for (size_t at = 0; at < knights->count; at++)
            start[at] = (uint8_t)kf_internal_lowest(knights->home[at]);
        kf_run(kernel, KF_DISTANCE_MAP, columns, knights->padded, found);

        memset(maps + 64 * first, KF_UNREACHABLE, 64 * (row - first));
        for (size_t at = 0; at < knights->count; at++)
            keep_nearer((uint8_t *)maps + 64 * (size_t)knights->row[at], found[at],
                        knights->landings[at]);
    }
}

/* ---- Reports ------------------------------------------------------------------------------ */

size_t kf_report_size(const kf_positions *positions, kf_faults *faults) {
    size_t size = 0;
    for (size_t row = 0; row < positions->rows; row++) {
        const kf_board *const board = positions->boards + row;
        if (board->turn == KF_FAULTY) {
            const kf_fault fault = kf_fault_of(board);
            kf_blame(faults, row, 0, &fault);
        }
        size += faults->culprit[row] ? 1 : (size_t)kf_internal_count(kf_pieces(board, KF_KNIGHT));
    }
    return size;
}

void kf_report_positions(const kf_kernel *kernel, const kf_positions *positions, kf_report report,
                         kf_knights *knights, const kf_faults *faults) {
    size_t entry = 0;
    for (size_t row = 0; row < positions->rows;) {
        /* A bad row is listed as a knight on a1, whose findings are dropped. */
        size_t count = 0;
        for (; row < positions->rows && count < KF_KNIGHTS_AT_ONCE - 3; row++) {
            const uint64_t all = kf_pieces(positions->boards + row, KF_KNIGHT);
            count = list(knights, count, row, faults->culprit[row] ? 1 : all, 4);
        }
        knights->count = count;
        judge_in_full(kernel, positions, knights);
        search(kernel, knights, knights->ends, knights->blocked, knights->distance);
        kernel->survey(knights);

        for (size_t at = 0; at < count; at++, entry++) {
            static const int8_t bad_row[KF_FACTS] = {-1,         false,      KF_INVALID,
                                                     KF_INVALID, KF_INVALID, KF_INVALID};
            const int8_t facts[KF_FACTS] = {
                (int8_t)kf_internal_lowest(knights->home[at]),
                (knights->white[at] & knights->home[at]) != 0,
                (int8_t)knights->state[at],
                (int8_t)kf_internal_count(knights->next[at]),
                (int8_t)kf_internal_count(knights->reach[at]),
                knights->targets[at] ? knights->distance[at] : (int8_t)KF_NO_TARGET,
            };
            const bool is_bad = faults->culprit[knights->row[at]];
            report.row[entry] = report.first_row + knights->row[at];
            for (size_t fact = 0; fact < KF_FACTS; fact++)
                report.facts[fact * report.stride + entry] = is_bad ? bad_row[fact] : facts[fact];
        }
    }
}

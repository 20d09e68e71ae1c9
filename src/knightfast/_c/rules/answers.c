#include "answers.h"

/* ---- Where to ----------------------------------------------------------------------------- */

uint64_t kf_target_squares(const kf_board *board, int side, kf_target target) {
    const kf_position position = kf_position_of(board);
    return target.squares | (target.words & KF_CHECKS ? kf_check_squares(&position, side) : 0) |
           (target.words & KF_OUTPOSTS ? kf_outpost_squares(&position, side) : 0) |
           (target.words & KF_FORKS ? kf_fork_squares(&position, side) : 0);
}

/* Notes what is asked. Most columns have one target, which memcmp sees soonest. */
static void begin(kf_knights *knights, const kf_positions *positions) {
    const kf_target *const targets = positions->targets;
    size_t rows = positions->rows;
    if (rows > 1 && !memcmp(targets, targets + 1, (rows - 1) * sizeof *targets)) rows = 1;
    uint64_t words = 0;
    while (rows--) words |= targets[rows].words;
    knights->asked = *positions, knights->words = words;
}

/* ---- The best knight ---------------------------------------------------------------------- */

/* As unsigned, no route is farther than any. The lower square comes first, and wins a tie. */
static void keep_best(const kf_knights *knights, kf_answers answers) {
    for (size_t at = 0, count = knights->count; at < count; at++) {
        const uint32_t row = knights->row[at];
        const int8_t distance = knights->distance[at],
                     square = (int8_t)kf_internal_lowest(knights->home[at]);
        const int8_t is_nearer = (int8_t)-((uint8_t)distance < (uint8_t)answers.distance[row]);
        answers.distance[row] ^= (answers.distance[row] ^ distance) & is_nearer;
        answers.knight[row] ^= (answers.knight[row] ^ square) & is_nearer;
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
        if (answers.next && distance) answers.next[row] |= kf_next_squares(start, ends, blocked);
        for (; answers.count && ends; ends &= ends - 1)
            answers.count[row] +=
                kf_internal_tally(start, kf_internal_lowest(ends), blocked, distance);
    }
}

static void answer_listed(const kf_kernel *kernel, kf_knights *knights, size_t count,
                          kf_answers answers) {
    const bool traces = answers.path || answers.count || answers.next;
    knights->count = count;
    kernel->measure(knights, traces);
    keep_best(knights, answers);
    if (traces) trace_best(knights, answers);
}

void kf_answer_positions(const kf_kernel *kernel, const kf_positions *positions, kf_answers answers,
                         kf_knights *knights, kf_faults *faults) {
    const size_t rows = positions->rows;
    memset(answers.knight, -1, rows);
    if (answers.path) memset(answers.path, -1, rows * KF_MAX_PATH);
    if (answers.count) memset(answers.count, 0, rows * sizeof *answers.count);
    if (answers.next) memset(answers.next, 0, rows * sizeof *answers.next);

    kf_knights sides;
    size_t count = 0;
    begin(&sides, positions);
    knights->asked = sides.asked, knights->words = sides.words;
    for (size_t first = 0; first < rows; first += sides.count) {
        const size_t left = rows - first < KF_KNIGHTS_AT_ONCE ? rows - first : KF_KNIGHTS_AT_ONCE;
        const kf_kernel *const screener = left < kernel->lanes ? &kf_scalar : kernel;
        sides.count = left & (0 - screener->lanes);
        screener->screen(&sides, first, answers.distance + first, faults);

        uint16_t hopeful[KF_KNIGHTS_AT_ONCE];
        size_t kept = 0;
        for (size_t at = 0; at < sides.count; at++)
            hopeful[kept] = (uint16_t)at, kept += sides.ends[at] != 0;
        for (size_t next = 0; next < kept; next++) {
            if (count >= KF_KNIGHTS_AT_ONCE - 1) {
                answer_listed(kernel, knights, count, answers);
                count = 0;
            }
            size_t at = hopeful[next], from = count;
            count = kf_list(knights->row, knights->home, count, first + at, sides.home[at], 2);
            knights->ends[from] = knights->ends[from + 1] = sides.ends[at];
            for (from += 2; from < count; from++) knights->ends[from] = sides.ends[at];
        }
    }
    answer_listed(kernel, knights, count, answers);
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

    begin(knights, positions);
    for (size_t row = 0, first = 0; row < positions->rows; first = row) {
        size_t count = 0;
        for (; row < positions->rows && count < KF_KNIGHTS_AT_ONCE - 1; row++)
            count = kf_list(knights->row, knights->home, count, row,
                            kf_chosen_in(positions, row, faults), 2);
        knights->count = count;
        memset(knights->ends, 0, count * sizeof *knights->ends);
        kernel->judge(knights, true);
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
    static const int8_t bad_row[KF_FACTS] = {-1,         false,      KF_INVALID,
                                             KF_INVALID, KF_INVALID, KF_INVALID};
    begin(knights, positions);
    for (size_t row = 0, entry = 0; row < positions->rows;) {
        /* A bad row is listed as a knight on a1, whose findings are replaced. */
        size_t count = 0;
        for (; row < positions->rows && count < KF_KNIGHTS_AT_ONCE - 3; row++) {
            const uint64_t all = kf_pieces(positions->boards + row, KF_KNIGHT);
            count =
                kf_list(knights->row, knights->home, count, row, faults->culprit[row] ? 1 : all, 4);
        }
        knights->count = count;
        kernel->survey(knights, report.facts + entry, report.stride);

        for (size_t at = 0; at < count; at++, entry++) {
            report.row[entry] = report.first_row + knights->row[at];
            if (!faults->culprit[knights->row[at]]) continue;
            for (size_t fact = 0; fact < KF_FACTS; fact++)
                report.facts[fact * report.stride + entry] = bad_row[fact];
        }
    }
}

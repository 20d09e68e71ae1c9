/* Checks every kernel that the CPU runs against the oracle, and prints the name of each. It needs
 * no Python, so it also runs under an emulator. */
#include <string.h>

#include "stages.h"

enum { MOST_ROWS = 4096 };

static uint8_t start[MOST_ROWS], end[MOST_ROWS];
static uint64_t starts[MOST_ROWS], ends[MOST_ROWS], blocked[MOST_ROWS];

static void *copy(const void *from, size_t size) { return memcpy(room(size), from, size); }

static void *answer(const kf_kernel *kernel, kf_question question, size_t rows, bool open_end,
                    size_t row_size) {
    void *const held[] = {copy(start, rows), copy(end, rows), copy(starts, 8 * rows),
                          copy(ends, 8 * rows), copy(blocked, 8 * rows)};
    const kf_columns columns = {held[0], held[1], held[2], held[3], held[4], open_end};
    void *const out = room(rows * row_size);
    kf_run(kernel, question, columns, rows, out);
    for (int column = 0; column < 5; column++) free(held[column]);
    return out;
}

static void check(const kf_kernel *kernel, size_t rows, bool open_end) {
    int8_t *const empty = answer(kernel, KF_EMPTY_DISTANCE, rows, open_end, 1);
    int8_t *const moves = answer(kernel, KF_DISTANCE, rows, open_end, 1);
    int8_t *const mask_moves = answer(kernel, KF_MASK_DISTANCE, rows, open_end, 1);
    int64_t *const counts = answer(kernel, KF_COUNT_PATHS, rows, open_end, 8);
    int8_t *const maps = answer(kernel, KF_DISTANCE_MAP, rows, open_end, 64);
    int8_t *const paths = answer(kernel, KF_PATH, rows, open_end, KF_MAX_PATH);

    for (size_t row = 0; row < rows; row++) {
        const int from = start[row] % 64, to = end[row] % 64;
        const search found = search_from(just(from), blocked[row], open_end);
        const search from_all = search_from(starts[row], blocked[row], open_end);
        CHECK(empty[row] == search_from(just(from), 0, 0).moves[to]);
        CHECK(moves[row] == found.moves[to]);
        CHECK(mask_moves[row] == nearest(&from_all, ends[row]));
        CHECK(counts[row] == found.ways[to]);
        for (size_t square = 0; square < 64; square++)
            CHECK(maps[64 * row + square] == found.moves[square]);
        check_path(&found, to, paths + KF_MAX_PATH * row);
    }
    free(empty), free(moves), free(mask_moves), free(counts), free(maps), free(paths);
}

static void put(size_t row, int from, int to, uint64_t mask) {
    start[row] = (uint8_t)from, starts[row] = just(from);
    end[row] = (uint8_t)to, ends[row] = just(to);
    blocked[row] = mask;
}

/* The squares' two high bits are set at random: a kernel must ignore them. */
static void fill(size_t rows) {
    for (size_t row = 0; row < rows; row++) {
        start[row] = (uint8_t)(random_bits() >> 32);
        end[row] = (uint8_t)(random_bits() >> 32);
        starts[row] = random_mask(5);
        ends[row] = random_mask(5);
        blocked[row] = random_mask(1 + random_square() % 3);
    }
}

/* A crowded or sparse board, with or without its other fields; every fourth is damaged or cut. */
static kf_cell random_fen(void) {
    static const char *const tails[] = {"", " KQkq - 0 1", " - - bm Nf3;", " - - 0 1 moves 0000"};
    static const char damage[] = "/ 0189Nkx~_\0\xc3";
    const int thinning = 1 + random_square() % 3;
    kf_board board = {{0}, 0, random_square() % 3 - 1};
    char text[2 * KF_MAX_FEN];
    for (uint64_t rest = random_mask(thinning); rest; rest &= rest - 1)
        kf_put(&board, rest & (0 - rest), KF_PAWN + random_square() % 6, random_square() % 2);

    size_t length = kf_write_fen(&board, text);
    length += strlen(strcpy(text + length, tails[random_square() % 4]));
    if (random_square() < 8) text[random_bits() % length] = damage[random_bits() % sizeof damage];
    if (random_square() < 8) length = random_bits() % length;
    return exact_cell(text, length);
}

static void check_positions(const kf_kernel *kernel) {
    kf_cell fens[400];
    for (size_t choice = 0; choice < 128; choice++) {
        const size_t rows = choice % 33 == 28 ? 400 : choice % 70; /* each `avoid`, in full */
        for (size_t row = 0; row < rows; row++) fens[row] = random_fen();
        kf_board *const boards = check_reading(kernel, fens, rows);
        check_rules(kernel, boards, rows, choice);
        for (size_t row = 0; row < rows; row++) free_cell(fens[row]);
        free(boards);
    }
}

/* A vector reader that left every FEN to the plain one would pass all else. */
static void check_that_vectors_read(const kf_kernel *kernel) {
    const char fen[] = "r1bq1rk1/pp2bppp/3p1n2/4p3/4P3/1N6/PPP1BPPP/R1BQ1RK1 w";
    const kf_cell cell = {(uintptr_t)fen, sizeof fen - 1};
    kf_board board;
    uint8_t length;
    if (kernel == &kf_scalar) return;
    kernel->read_placements(&cell, 1, &board, &length);
    CHECK(length == cell.tag - 2);
}

static void check_kernel(const kf_kernel *kernel) {
    check_that_vectors_read(kernel);
    check_positions(kernel);
    for (size_t rows = 0; rows <= 2 * 64 + 3; rows++) {
        fill(rows);
        check(kernel, rows, rows % 2);
    }
    for (size_t lane = 0; lane < 64; lane++) {
        for (size_t row = 0; row < 64; row++) put(row, 0, 17, 0);
        put(lane, 1, 57, UINT64_C(0x915c1cfcdc9c1c41));              /* 33 moves */
        put((lane + 21) % 64, 21, 42, UINT64_C(0xe29190700e098947)); /* 522 paths */
        put((lane + 42) % 64, 0, 9, UINT64_C(0x20400));              /* boxed in */
        check(kernel, 64, false);
    }
    for (int thinning = 0; thinning < 3; thinning++) {
        for (int pair = 0; pair < MOST_ROWS; pair++)
            put((size_t)pair, pair / 64, pair % 64, thinning ? random_mask(thinning) : 0);
        check(kernel, MOST_ROWS, thinning == 1);
    }
    puts(kernel->name);
}

int main(void) {
#ifdef ONLY_KERNEL
    check_kernel(&ONLY_KERNEL);
#else
    for (int index = 0; kf_supported_kernel(index); index++)
        check_kernel(kf_supported_kernel(index));
#endif
    return 0;
}

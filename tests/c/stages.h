/* Checks a kernel's reading and rules: against the plain reader, and against the public header. */
#include "oracle.h"
#include "read/fen.h"
#include "rules/answers.h"

/* Each buffer is exactly as long as it must be, so that AddressSanitizer sees an overrun. */
static void *room(size_t size) { return calloc(size ? size : 1, 1); }

static kf_cell exact_cell(const void *text, size_t length) {
    return (kf_cell){(uintptr_t)memcpy(room(length), text, length), (int64_t)length};
}

static void free_cell(kf_cell cell) { free((void *)(uintptr_t)cell.bits); }

static kf_faults no_faults(size_t rows) {
    return (kf_faults){0, room(rows), room(rows * sizeof(kf_fault))};
}

static void free_faults(kf_faults faults) { free(faults.culprit), free(faults.fault); }

/* Returns the boards, which hold their faults too. */
static kf_board *check_reading(const kf_kernel *kernel, const kf_cell *fens, size_t rows) {
    kf_board *const boards = room(rows * sizeof *boards);
    kf_faults faults = no_faults(rows);
    kf_read_cells(kernel, KF_POSITION, fens, rows, boards, &faults, 0);
    for (size_t row = 0; row < rows; row++) {
        kf_board plain, again;
        kf_fault fault;
        char text[KF_MAX_FEN];
        if (kf_read_cell(KF_POSITION, fens[row], &plain, &fault)) {
            CHECK(!(plain.white & ~kf_occupied(&plain)) && !kf_pieces(&plain, KF_KING + 1));
            CHECK(kf_read_fen(&again, text, kf_write_fen(&plain, text), &fault));
            CHECK(!memcmp(&plain, &again, sizeof plain));
        } else {
            kf_spoil(&plain, &fault);
        }
        CHECK(!memcmp(&plain, boards + row, sizeof plain));
        CHECK(faults.culprit[row] == (plain.turn == KF_FAULTY));
    }
    free_faults(faults);
    return boards;
}

/* What the queue finds for one knight, on the terrain that the header gives it. */
static search search_for(const kf_board *board, int knight, kf_rules rules) {
    const kf_position position = kf_position_of(board);
    const kf_terrain terrain = kf_knight_terrain(&position, knight, rules);
    search found = search_from(just(knight), terrain.blocked, true);
    for (int square = 0; square < 64; square++)
        if (!has(terrain.landings, square)) found.moves[square] = -1;
    return found;
}

/* Those of a row's `targets` that the header leaves to one knight. */
static uint64_t targets_for(const kf_positions *positions, size_t row, int knight,
                            uint64_t targets) {
    const kf_position position = kf_position_of(positions->boards + row);
    const bool is_fork = positions->targets[row].words == KF_FORKS;
    return is_fork ? kf_knight_forks(&position, knight, positions->rules) : targets;
}

static void check_row(const kf_positions *positions, size_t row, kf_answers answers,
                      const int8_t *map) {
    const kf_board *const board = positions->boards + row;
    const uint64_t knights = kf_pieces(board, KF_KNIGHT) & kf_side_pieces(board, (int)board->turn);
    const uint64_t targets = kf_target_squares(board, (int)board->turn, positions->targets[row]);
    uint8_t least[64], best = 0xff;
    int64_t paths = 0;
    int mover = -1;
    memset(least, 0xff, sizeof least);

    for (int knight = 0; knight < 64; knight++) {
        if (!has(knights, knight)) continue;
        const search found = search_for(board, knight, positions->rules);
        const uint64_t ends = targets_for(positions, row, knight, targets);
        const uint8_t moves = (uint8_t)nearest(&found, ends);
        if (moves < best) best = moves, mover = knight, paths = 0;
        for (int square = 0; square < 64; square++) {
            const uint8_t there = (uint8_t)found.moves[square];
            if (there < least[square]) least[square] = there;
            if (has(ends, square) && there == best && mover >= 0) paths += found.ways[square];
        }
    }
    const int distance = !knights ? KF_NO_KNIGHT : !targets ? KF_NO_TARGET : (int8_t)best;
    const int8_t *const path = answers.path + row * KF_MAX_PATH;
    CHECK(answers.distance[row] == distance && answers.knight[row] == mover);
    CHECK(answers.count[row] == paths && !memcmp(map, least, sizeof least));
    CHECK(path[0] == (mover < 0 ? distance : mover) && (mover < 0 || has(targets, path[distance])));
    for (int step = 0; step < distance; step++) CHECK(is_jump(path[step], path[step + 1]));
}

static void check_report(const kf_kernel *kernel, const kf_positions *positions,
                         kf_knights *knights) {
    kf_faults faults = no_faults(positions->rows);
    const size_t size = kf_report_size(positions, &faults);
    const kf_report report = {0, room(size * sizeof(int64_t)), room(size * KF_FACTS), size};
    kf_report_positions(kernel, positions, report, knights, &faults);

    for (size_t entry = 0; entry < size; entry++) {
        const kf_board *const board = positions->boards + report.row[entry];
        const int knight = report.facts[entry], white = report.facts[size + entry];
        CHECK((knight < 0) == (board->turn == KF_FAULTY));
        if (knight < 0) continue;
        const search found = search_for(board, knight, positions->rules);
        const uint64_t targets =
            kf_target_squares(board, white, positions->targets[report.row[entry]]);
        const uint64_t ends = targets_for(positions, (size_t)report.row[entry], knight, targets);
        int mobility = 0, reach = 0;
        for (int square = 0; square < 64; square++)
            mobility += found.moves[square] == 1, reach += found.moves[square] > 0;
        CHECK(kf_kind_at(board, knight) == KF_KNIGHT && white == has(board->white, knight));
        CHECK(report.facts[3 * size + entry] == mobility &&
              report.facts[4 * size + entry] == reach);
        CHECK(report.facts[5 * size + entry] == (targets ? nearest(&found, ends) : KF_NO_TARGET));
    }
    free_faults(faults), free(report.row), free(report.facts);
}

/* `choice` picks the rules and the targets. */
static void check_rules(const kf_kernel *kernel, const kf_board *boards, size_t rows,
                        size_t choice) {
    const kf_rules rules = {choice & 3, choice >> 2 & 1, choice >> 3 & 1, choice >> 4 & 1};
    kf_target *const targets = room(rows * sizeof *targets);
    uint8_t *const knight = memset(room(rows), KF_NO_SQUARE, rows);
    int8_t *const side = memset(room(rows), KF_NEITHER, rows), *const maps = room(64 * rows);
    for (size_t row = 0; row < rows; row++) {
        const uint64_t words = (UINT64_C(1) << (choice / 32 + row) % 4) >> 1;
        targets[row] = (kf_target){words ? 0 : just((choice + 7 * row) % 64), words};
    }
    const kf_positions positions = {rows, boards, targets, knight, side, rules};
    const kf_answers all = {room(rows), room(rows), room(rows * KF_MAX_PATH), room(8 * rows), NULL};
    const kf_answers few = {room(rows), room(rows), NULL, NULL, NULL};
    kf_knights *const knights = malloc(sizeof *knights);
    kf_faults faults = no_faults(rows);

    kf_answer_positions(kernel, &positions, all, knights, &faults);
    kf_answer_positions(kernel, &positions, few, knights, &faults);
    kf_map_positions(kernel, &positions, maps, knights, &faults);
    CHECK(!memcmp(all.distance, few.distance, rows) && !memcmp(all.knight, few.knight, rows));
    for (size_t row = 0; row < rows; row++) {
        CHECK(faults.culprit[row] == (boards[row].turn < 0));
        if (!faults.culprit[row]) check_row(&positions, row, all, maps + 64 * row);
    }
    check_report(kernel, &positions, knights);

    void *const held[] = {targets,    knight,   side,      maps,         knights,   all.distance,
                          all.knight, all.path, all.count, few.distance, few.knight};
    for (size_t index = 0; index < sizeof held / sizeof *held; index++) free(held[index]);
    free_faults(faults);
}

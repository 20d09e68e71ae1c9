/* A libFuzzer target for PGN and SAN. It also checks that cutting a text changes no answer. */
#include <stdlib.h>

#include "oracle.h"
#include "read/moves.h"
#include "read/pgn.h"

static kf_chunk chunk;
static kf_board boards[KF_ROW_ROOM];
static kf_row rows[KF_ROW_ROOM];

/* All that has been read from a stream. */
typedef struct {
    uint64_t digest;
    size_t games, lines;
    kf_place place;
} summary;

/* A copy of exactly this length, so that AddressSanitizer sees a read past either end. */
static char *exact_copy(const uint8_t *text, size_t length) {
    return memcpy(malloc(length), text, length);
}

static void add(summary *all, const void *data, size_t length) {
    for (size_t at = 0; at < length; at++)
        all->digest = (all->digest ^ ((const uint8_t *)data)[at]) * UINT64_C(0x100000001b3);
}

static void add_row(summary *all, size_t row) {
    char fen[KF_MAX_GAME_FEN], again[KF_MAX_GAME_FEN];
    const size_t length = kf_write_row(&boards[row], &rows[row], fen);
    kf_game game;
    kf_fault fault;
    CHECK(!(boards[row].white & ~kf_occupied(&boards[row])));
    if (kf_set_up(&game, (kf_text){fen, fen + length}, &fault)) {
        CHECK(!memcmp(&game.board, &boards[row], sizeof game.board));
        CHECK(kf_write_game(&game, again) == length && !memcmp(fen, again, length));
    } else {
        CHECK(rows[row].halfmoves > 999999999 || rows[row].fullmove > 999999999);
    }
    add(all, fen, length);
    add(all, &rows[row], sizeof rows[row]);
}

static void add_chunk(summary *all) {
    const kf_invalid *invalid = chunk.invalid;
    for (size_t game = 0; game < chunk.game_count; game++, all->games++) {
        const kf_offsets from = chunk.offsets[game], upto = chunk.offsets[game + 1];
        char *const tags = exact_copy((uint8_t *)chunk.tags + from.tags, upto.tags - from.tags);
        const char *const name = "event";
        kf_text value;
        if (kf_find_tag((kf_text){tags, tags + upto.tags - from.tags}, (kf_text){name, name + 5},
                        &value))
            add(all, value.from, (size_t)(value.upto - value.from));
        free(tags);
        for (size_t row = from.rows; row < upto.rows; row++) add_row(all, row);
        if (from.rows < upto.rows) continue;

        CHECK(invalid < chunk.invalid + chunk.invalid_count && invalid->game == game);
        const size_t line = all->lines + invalid->line;
        add(all, &line, sizeof line);
        add(all, &invalid++->fault, sizeof(kf_fault));
    }
    CHECK(invalid == chunk.invalid + chunk.invalid_count);
    all->lines += chunk.line_count;
    chunk.game_count = chunk.invalid_count = chunk.line_count = 0;
}

static size_t read_part(summary *all, const uint8_t *data, size_t stop, size_t length,
                        bool is_last) {
    char *const text = exact_copy(data, length);
    chunk.tags = malloc(length);
    const kf_pgn_part part = {text, stop, length, is_last};
    if (!all->games) chunk.results = KF_UNKNOWN_RESULTS;
    const size_t used = kf_read_pgn(&chunk, part, &all->place);
    CHECK(is_last ? used == length : used <= stop);
    add_chunk(all);
    free(chunk.tags);
    free(text);
    return used;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    summary whole = {0}, cut = {0}, replayed = {0};
    if (!size || size > 3 * KF_CHUNK_GAMES) return 0; /* so that one chunk holds it */
    chunk.wanted = (kf_plies){0, KF_MAX_PLIES, 1};
    chunk.boards = boards, chunk.rows = rows;

    memset(&chunk.known, 0,
           sizeof chunk.known); /* so the short cut is taken only the second time */
    read_part(&whole, data, size, size, true);
    const size_t length = 1 + (size_t)(whole.digest + data[0]) % size,
                 stop = length - 1 - length / 8;
    const size_t used = read_part(&cut, data, stop, length, false);
    read_part(&cut, data + used, size - used, size - used, true);
    CHECK(cut.digest == whole.digest && cut.games == whole.games && cut.lines == whole.lines);

    char *const text = exact_copy(data, size);
    chunk.tags = malloc(size);
    kf_replay(&chunk, (kf_text){text, text + size}, (kf_text){text, text});
    add_chunk(&replayed);
    free(chunk.tags);

    kf_game game;
    kf_fault fault;
    kf_set_up(&game, (kf_text){text, text}, &fault);
    const kf_cell no_fen = {0, KF_MISSING}, moves = {(uintptr_t)text, (int64_t)size};
    if (kf_play_moves(&game.board, no_fen, moves, KF_MAX_TEXT, &fault))
        CHECK(kf_play_moves(NULL, no_fen, moves, KF_MAX_TEXT, &fault));
    kf_play_moves(&game.board, no_fen, moves, data[0] % 4, &fault);
    free(text);
    return 0;
}

/* A libFuzzer target for PGN and SAN. It also checks that cutting a text changes no answer, that a
 * skipped game ends where it would if it were read, that a tag
 * which is noted in passing is the one that a second look finds, and that checked moves can be
 * played again. */
#include <stdlib.h>

#include "oracle.h"
#include "read/reader.h"
#include "read/pgn.h"
#include "read/setup.h"

/* What a kernel gives to skim.h. */
#define TARGET
#define LANES 16
typedef uint8_t vec __attribute__((vector_size(LANES)));
static bool any(vec flags) { return memcmp(&flags, &(vec){0}, LANES) != 0; }
#include "read/skim.h"

static kf_chunk chunk;

/* All that has been read from a stream. */
typedef struct {
    uint64_t digest, outline; /* the second is of what needs no move to be checked */
    size_t games, bytes;
    kf_place place;
    kf_results results;
} summary;

/* A copy of exactly this length, so that AddressSanitizer sees a read past either end. */
static char *exact_copy(const void *text, size_t length) {
    return memcpy(malloc(length), text, length);
}

static void add(uint64_t *digest, const void *data, size_t length) {
    for (size_t at = 0; at < length; at++)
        *digest = (*digest ^ ((const uint8_t *)data)[at]) * UINT64_C(0x100000001b3);
}

static void add_position(summary *all, const kf_game *game) {
    char fen[KF_MAX_WRITTEN], again[KF_MAX_WRITTEN];
    const size_t length = kf_write_game(game, fen);
    kf_game read;
    kf_fault fault;
    if (kf_set_up(&read, (kf_text){fen, fen + length}, &fault)) {
        CHECK(!memcmp(&read.board, &game->board, sizeof read.board));
        CHECK(kf_write_game(&read, again) == length && !memcmp(fen, again, length));
    } else {
        CHECK(game->halfmoves > 999999999 || game->fullmove > 999999999);
    }
    add(&all->digest, fen, length);
}

static void add_tags(summary *all, kf_text text, kf_text sought) {
    kf_text white = {NULL, NULL};
    const size_t length = (size_t)(text.upto - text.from);
    char *const copy = exact_copy(text.from, length);
    kf_text tags = {copy, copy + length};
    for (kf_tag tag; kf_next_tag(&tags, &tag);) {
        add(&all->outline, tag.value.from, (size_t)(tag.value.upto - tag.value.from));
        if (kf_spells(tag.name, "white"))
            white =
                (kf_text){text.from + (tag.value.from - copy), text.from + (tag.value.upto - copy)};
    }
    CHECK(!chunk.sought || (white.from == sought.from && white.upto == sought.upto));
    free(copy);
}

static void add_chunk(summary *all, const char *text) {
    size_t position = 0;
    for (kf_entry *game = chunk.games; game < chunk.games + chunk.game_count; game++) {
        const size_t length = (size_t)(game->text.upto - game->text.from);
        const size_t outline[] = {all->bytes + (size_t)(game->text.from - text), length,
                                  game->results};
        const size_t fault_place =
            game->fault.code ? (size_t)(game->fault_at - game->text.from) : 0;
        CHECK(fault_place <= length);
        add(&all->outline, outline, sizeof outline);
        add_tags(all, game->tags, game->values.text[0]);
        add(&all->digest, &fault_place, sizeof fault_place);
        add(&all->digest, &game->fault, sizeof game->fault);
        CHECK(chunk.sought || !game->positions == !!game->fault.code);
        for (size_t ply = 0; ply < game->positions; ply++, position++) {
            CHECK(ply ? kf_play(&game->first, chunk.moves[position]) : !chunk.moves[position]);
            add_position(all, &game->first);
            add(&all->digest, &chunk.notes[position], sizeof(kf_notes));
        }
    }
    CHECK(position == chunk.position_count);
    all->games += chunk.game_count;
    chunk.game_count = chunk.position_count = 0;
}

static size_t read_part(summary *all, const uint8_t *data, size_t stop, size_t length,
                        bool is_last) {
    char *const text = exact_copy(data, length);
    chunk.results = all->results;
    const size_t used =
        kf_read_pgn(&chunk, (kf_pgn_part){text, stop, length, is_last}, &all->place);
    CHECK(is_last ? used == length : used <= stop);
    all->results = chunk.results;
    add_chunk(all, text);
    all->bytes += used;
    free(text);
    return used;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    summary whole = {0}, cut = {0}, skipped = {0}, replayed = {0};
    if (!size || size > 3 * KF_CHUNK_GAMES) return 0; /* so that one chunk holds it */

    memset(&chunk.known, 0, sizeof chunk.known); /* the short cut is taken only the second time */
    chunk.skim = size % 2 ? skim : NULL;
    read_part(&whole, data, size, size, true);
    const size_t length = 1 + (size_t)(whole.digest + data[0]) % size;
    const size_t used = read_part(&cut, data, length - 1 - length / 8, length, false);
    read_part(&cut, data + used, size - used, size - used, true);
    CHECK(cut.digest == whole.digest && cut.outline == whole.outline);

    static const char name[] = "white";
    chunk.skim = skim;
    chunk.sought = &(kf_sought){{{name, name + 5}}};
    read_part(&skipped, data, size, size, true);
    chunk.sought = NULL;
    CHECK(skipped.outline == whole.outline && skipped.games == whole.games);

    char *const text = exact_copy(data, size);
    kf_replay(&chunk, (kf_text){text, text + size}, (kf_text){text, text});
    add_chunk(&replayed, text);

    kf_board board = kf_initial.board;
    kf_fault fault;
    const kf_cell no_fen = {0, KF_MISSING}, moves = {(uintptr_t)text, (int64_t)size};
    if (kf_play_moves(&board, no_fen, moves, KF_MAX_TEXT, &fault))
        CHECK(kf_play_moves(NULL, no_fen, moves, KF_MAX_TEXT, &fault));
    kf_play_moves(&board, no_fen, moves, data[0] % 4, &fault);
    free(text);
    return 0;
}

/* A stream of PGN to games: their tags, and for each position the move that led there. */
#pragma once

#include "reader.h"
#include "setup.h"

/* A chunk ends with the game that brings it to so many positions or games. */
#define KF_CHUNK_POSITIONS 120000
#define KF_CHUNK_GAMES 4096
#define KF_POSITION_ROOM (KF_CHUNK_POSITIONS + KF_MAX_PLIES + 1)

/* Whether a file's games end with results. If any does, one that does not has been cut off. */
typedef enum { KF_UNKNOWN_RESULTS, KF_WITH_RESULTS, KF_WITHOUT_RESULTS } kf_results;

typedef struct {
    kf_text text, tags;
    kf_sought values;
    kf_results results; /* of the games before it */
    size_t positions;   /* none if it is invalid, or was only found */
    bool is_set_up;     /* whether a FEN gave its first position */
    kf_game first;
    kf_fault fault;
    const char *fault_at;
} kf_entry;

/* Starts as zeros. To use it again, set its counts to zero. */
typedef struct {
    kf_skim *skim;
    const kf_sought *sought; /* with these, games are only found, and no move is checked */
    kf_results results;      /* of the file so far; may be set beforehand */
    size_t game_count, position_count;
    kf_entry games[KF_CHUNK_GAMES];
    kf_move moves[KF_POSITION_ROOM];
    kf_notes notes[KF_POSITION_ROOM];
    kf_known_moves known;
} kf_chunk;

typedef struct {
    const char *text;
    size_t stop, length; /* games must end by `stop`; the rest may show that they do */
    bool is_last;
} kf_pgn_part;

bool kf_chunk_is_full(const kf_chunk *chunk);

/* Reads whole games until the chunk is full or the next one passes the stop, and returns the bytes
 * that it has finished with. The games are the same wherever a stream is cut into parts.
 * `place` is zeros between games, where reading always pauses, except in a game too long to hold.
 */
size_t kf_read_pgn(kf_chunk *chunk, kf_pgn_part part, kf_place *place);

/* Adds a text that is exactly one game. A FEN that is not blank overrides its tag. */
void kf_replay(kf_chunk *chunk, kf_text text, kf_text fen);

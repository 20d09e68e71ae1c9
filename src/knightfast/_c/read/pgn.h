/* PGN to rows: one for each position of a game's main line. */
#ifndef KF_PGN_H
#define KF_PGN_H

#include "reader.h"
#include "setup.h"

/* A chunk ends with the game that brings it to so many rows or games. */
#define KF_CHUNK_ROWS 45000
#define KF_CHUNK_GAMES 8192
#define KF_ROW_ROOM (KF_CHUNK_ROWS + KF_MAX_PLIES + 1)

typedef struct {
    kf_fault fault;
    size_t game, line; /* from 0, in the chunk */
} kf_invalid;

/* How many rows, and bytes of tags, come before a game. */
typedef struct {
    uint32_t rows, tags;
} kf_offsets;

/* Whether a file's games end with results. If any does, one that does not has been cut off. */
typedef enum { KF_UNKNOWN_RESULTS, KF_WITH_RESULTS, KF_WITHOUT_RESULTS } kf_results;

/* Starts as zeros, but for the plies that are wanted and the room that is lent. To use it again,
 * set its counts to zero. */
typedef struct {
    kf_plies wanted;
    bool stops_at_invalid;
    kf_board *boards; /* KF_ROW_ROOM of these, and of rows */
    kf_row *rows;
    char *tags; /* as long as the text: the tags of the games that have rows */

    size_t game_count, invalid_count, line_count;
    kf_results results; /* of the file so far; may be set beforehand */
    kf_offsets offsets[KF_CHUNK_GAMES + 1];
    kf_known_moves known;
    kf_invalid invalid[KF_CHUNK_GAMES];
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

/* Counts a game that has no text to read. */
void kf_skip_game(kf_chunk *chunk);

/* As kf_write_game. */
size_t kf_write_row(const kf_board *board, const kf_row *row, char *out);

#endif

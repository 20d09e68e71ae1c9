/* Reads one game: its tags, and then its main line. Every written move is played through here. */
#pragma once

#include "cell.h"
#include "line.h"
#include "tokens.h"

#define KF_MAX_GAME (1 << 24)
#define KF_MAX_DEPTH 1000

/* The tags of a game that are remembered, to see whether one comes again. */
#define KF_MOST_NAMES 12

/* The names of a filter's tags, whose values are noted in passing. The unused ones are NULL. */
#define KF_SOUGHT 6
typedef struct {
    kf_text text[KF_SOUGHT];
} kf_sought;

typedef struct {
    kf_text text, fen, set_up, variant, result;
    kf_sought values; /* NULL for a tag that is not there */
    int count;
} kf_header;

typedef enum { KF_NOT_ENDED, KF_BY_RESULT, KF_BY_TAG, KF_BY_END_OF_TEXT, KF_BY_PLIES } kf_ending;

/* Where reading stands in a game. */
typedef struct {
    bool is_skipping, has_moves;
    char closer; /* what ends the token in which it stands, or 0 */
    int64_t depth;
} kf_place;

typedef struct {
    /* These may be changed between kf_begin_game and kf_read_game. */
    kf_place place;
    const kf_game *given; /* NULL, or a first position that overrides the tags */
    int last_ply;         /* what follows it is not read */
    const kf_sought *sought;
    kf_skim *skim; /* NULL, or a kernel's */

    kf_tokens tokens;
    const char *resume; /* the start of the token that is being read */
    const char *upto;   /* the end of the last token that belongs to the game */

    kf_header tags, before_blank;
    const char *after_blank; /* the first tag after the last blank line */
    bool saw_blank;
    kf_text names[KF_MOST_NAMES];

    kf_line line;
    kf_known_moves *known; /* or NULL */
    kf_game first;
    kf_text variation; /* the bracket that left the main line */
    kf_text doubt;     /* a comment that may have swallowed moves, unless later ones show not */
    bool after_lone_n;

    kf_fault fault;
    const char *fault_at;
} kf_reader;

/* Every ply's move and notes are kept if there is a table of known moves, and else the last's. */
void kf_begin_game(kf_reader *r, kf_text text, kf_move *move, kf_notes *notes,
                   kf_known_moves *known);

/* Reads to the end of a game. Unless the text is whole, it gives up at a token that may be cut. */
kf_ending kf_read_game(kf_reader *r, bool is_whole);

/* Makes the game invalid, unless it is already. */
void kf_refuse(kf_reader *r, kf_fault_code code, kf_text text);

/* Whether the game's tags say that somebody won or drew. */
bool kf_has_score(const kf_reader *r);

/* Takes the first tag off a text of them. */
bool kf_next_tag(kf_text *tags, kf_tag *tag);

/* Reads a text that is exactly one game: PGN, bare moves, or a list of moves saved as text. */
void kf_read_one_game(kf_reader *r);

/* Plays at most so many moves of such a text. */
bool kf_play_text(kf_game *game, kf_text moves, int plies, kf_fault *fault);

/* Plays the first `plies` moves; the rest is not read. `fen` is the cell that the board was read
 * from: if it is text, it says who may castle. Without a board, only the spelling is checked. */
bool kf_play_moves(kf_board *board, kf_cell fen, kf_cell moves, int plies, kf_fault *fault);

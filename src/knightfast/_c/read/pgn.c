#include "pgn.h"

#include <math.h>

#include "eight.h"
#include "tokens.h"

/* A game is judged on this much text from its first byte, however much more is at hand. */
#define WINDOW (KF_MAX_GAME + (1 << 16))

/* The tags of a game that are remembered, to see whether one comes again. */
#define MOST_NAMES 128

typedef struct {
    kf_text text, fen, variant, result;
    int count;
} header;

typedef enum { NOT_ENDED, BY_RESULT, BY_TAG, BY_END_OF_TEXT } ending;

typedef struct {
    kf_game game;
    int ply, wanted_ply;
    size_t row_count; /* of the chunk, with this game's */
    kf_row *row;      /* of this ply */
} main_line;

/* One game, while it is read. */
typedef struct {
    kf_chunk *chunk;
    kf_tokens tokens;
    kf_pgn_place place;
    const char *resume; /* the start of the token that is being read */
    const char *upto;   /* the end of the last token that belongs to the game */
    kf_text given_fen;

    header tags, before_blank;
    const char *after_blank; /* the first tag after the last blank line */
    bool saw_blank;
    kf_text names[MOST_NAMES];

    main_line line;
    kf_text variation; /* the bracket that left the main line */
    bool after_lone_n;
    kf_invalid invalid;
} reader;

/* Faults */

static bool is_playing(const reader *r) { return !r->invalid.fault.code && !r->place.is_skipping; }

static void refuse(reader *r, kf_fault_code code, kf_text text) {
    if (!is_playing(r)) return;
    kf_fail(&r->invalid.fault, code, 0, text.from, text.upto);
    r->invalid.at = text.from;
}

static void refuse_move(reader *r, kf_fault_code code, kf_text text) {
    if (!is_playing(r)) return;
    refuse(r, code, text);
    const uint32_t number = r->line.game.fullmove;
    r->invalid.fault.number = (uint16_t)(number < UINT16_MAX ? number : UINT16_MAX);
    r->invalid.side = (int)r->line.game.board.turn;
}

/* Counts LF, CRLF and CR alike. `end` is the end of the whole text. */
static size_t count_lines(const char *at, const char *upto, const char *end) {
    size_t count = 0;
    for (; upto - at > 128; at += 128) { /* in a form that compilers make vectors of */
        uint8_t some = 0;
        for (int i = 0; i < 128; i++)
            some += (uint8_t)((at[i] == '\n') | ((at[i] == '\r') & (at[i + 1] != '\n')));
        count += some;
    }
    for (; at < upto; at++)
        count += *at == '\n' || (*at == '\r' && (at + 1 == end || at[1] != '\n'));
    return count;
}

/* Rows */

/* Writes a row, which is written over by the next one unless its ply is wanted. */
KF_ALWAYS_INLINE void add_row(const kf_chunk *chunk, main_line *line, kf_move move) {
    const kf_game *const game = &line->game;
    line->row = &chunk->rows[line->row_count];
    chunk->boards[line->row_count] = game->board;
    *line->row = (kf_row){NAN,
                          NAN,
                          game->castling | game->en_passant,
                          game->halfmoves,
                          game->fullmove,
                          (uint16_t)chunk->game_count,
                          (uint16_t)line->ply,
                          move,
                          0};
    if (line->ply != line->wanted_ply) return;
    line->row_count++;
    if (line->ply < chunk->last_ply) line->wanted_ply += chunk->step;
}

size_t kf_write_row(const kf_board *board, const kf_row *row, char *out) {
    const kf_game game = {*board,
                          row->rights & KF_BACK_RANKS,
                          row->rights & ~KF_BACK_RANKS,
                          row->halfmoves,
                          row->fullmove,
                          false};
    return kf_write_game(&game, out);
}

/* Tags */

static bool has_blank_line(const char *at, const char *upto) {
    return upto - at > 1 && count_lines(at, upto, upto) > 1;
}

/* Prose has square brackets too, so a tag that starts a game must be unmistakable. */
static bool opens_game(const kf_tag *tag) {
    return tag->is_quoted || kf_spells(tag->name, "event") || kf_spells(tag->name, "fen") ||
           kf_spells(tag->name, "variant");
}

static ending read_tag(reader *r, const kf_token *token) {
    const kf_tag *const tag = &token->tag;
    if (r->place.has_moves) {
        if (!r->place.depth && !opens_game(tag)) refuse_move(r, KF_MALFORMED_MOVE, token->text);
        if (!opens_game(tag)) return NOT_ENDED;
        r->tokens.at = token->text.from;
        return BY_TAG;
    }
    if (r->saw_blank) {
        r->before_blank = r->tags;
        r->after_blank = token->text.from;
        r->saw_blank = false;
    }
    for (int index = 0; index < r->before_blank.count; index++)
        if (kf_same_name(r->names[index], tag->name)) {
            r->tags = r->before_blank;
            r->tokens.at = r->after_blank;
            r->upto = r->tags.text.upto;
            return BY_TAG;
        }

    if (tag->upto == r->tokens.end && tag->upto[-1] != ']') refuse(r, KF_CUT_GAME, token->text);
    if (!r->tags.count) r->tags.text.from = token->text.from;
    r->tags.text.upto = tag->upto;
    if (r->tags.count < MOST_NAMES) r->names[r->tags.count++] = tag->name;
    if (kf_spells(tag->name, "fen")) r->tags.fen = tag->value;
    if (kf_spells(tag->name, "variant")) r->tags.variant = tag->value;
    if (kf_spells(tag->name, "result")) r->tags.result = tag->value;
    return NOT_ENDED;
}

bool kf_find_tag(kf_text tags, kf_text name, kf_text *value) {
    kf_tokens tokens = {tags.from, tags.from, tags.upto, false};
    kf_token token;
    bool is_found = false;
    for (kf_next_token(&tokens, &token); token.kind != KF_AT_END; kf_next_token(&tokens, &token))
        if (token.kind == KF_AT_TAG && kf_same_name(token.tag.name, name)) {
            *value = token.tag.value;
            is_found = true;
        }
    return is_found;
}

/* Moves */

static void begin_moves(reader *r) {
    if (r->place.has_moves) return;
    r->place.has_moves = true;
    if (!is_playing(r)) return;
    const kf_variant variant = kf_variant_named(r->tags.variant);
    const kf_text fen = r->given_fen.from < r->given_fen.upto ? r->given_fen : r->tags.fen;
    kf_fault fault;
    if (variant == KF_OTHER_VARIANT) {
        refuse(r, KF_OTHER_GAME, r->tags.variant);
    } else if (!kf_set_up(&r->line.game, fen, &fault)) {
        r->invalid.fault = fault;
        r->invalid.at = r->given_fen.from < r->given_fen.upto ? r->tokens.start : fen.from;
    } else {
        r->line.game.is_chess960 |= variant == KF_CHESS960;
        add_row(r->chunk, &r->line, 0);
    }
}

/* The bytes before the next space or line end, and how many they are. A longer word than 7 bytes
 * comes out as one that is never known. */
static inline uint64_t short_word(const char *at, int *length) {
    const uint64_t bytes = kf_eight_bytes(at), gaps = kf_first_below(bytes, '!');
    *length = gaps ? kf_internal_lowest(gaps) / 8 : 8;
    return bytes & (((gaps & (0 - gaps)) >> 7) - 1);
}

static inline kf_known_word *place_of(kf_chunk *chunk, uint64_t word) {
    return &chunk->known[word * UINT64_C(0x9e3779b97f4a7c15) >> (64 - KF_KNOWN_BITS)];
}

static void remember(reader *r, const kf_token *token) {
    int length;
    if (!kf_is_plain(token->move) || r->tokens.end - token->text.from < 8) return;
    const uint64_t word = short_word(token->text.from, &length);
    if (length < 8 && length == token->text.upto - token->text.from)
        *place_of(r->chunk, word) = (kf_known_word){word, token->move};
}

/* Lichess's `{ [%clk 0:05:00] }`, without a loop. */
static inline bool read_plain_clock(const char *at, float *clock) {
    const uint64_t time = kf_eight_bytes(at + 8) ^ kf_eight_bytes("0:00:00]");
    const uint64_t misfits =
        (time | (time + UINT64_C(0x0006060006060006))) & UINT64_C(0xfff0f0fff0f0fff0);
    if (kf_eight_bytes(at) != kf_eight_bytes("{ [%clk ") || misfits || at[16] != ' ' ||
        at[17] != '}')
        return false;
    const uint64_t pairs = 10 * time + (time >> 8); /* each digit, ten times, plus the next */
    *clock = (float)(int)(3600 * (time & 0xff) + 60 * (pairs >> 16 & 0xff) + (pairs >> 40 & 0xff));
    return true;
}

/* Moves past a space or a line end, and then a move number other than the first. */
static inline const char *after_number(const char *at) {
    if (*at != ' ') at += *at == '\r';
    if (*at == ' ' || *at == '\n') at++;
    if (*at < '1' || *at > '9' || (at[0] == '1' && at[1] == '.')) return at;
    const char *dot = at + 1;
    if (kf_is_digit(*dot) && kf_is_digit(*++dot)) dot++;
    if (*dot != '.') return at;
    if (dot[1] == ' ') return dot + 2;
    if (dot[1] != '.' || dot[2] != '.') return dot + 1;
    return dot[3] == ' ' ? dot + 4 : dot + 3;
}

/* Reads a comment after a move, and returns its end; or returns its start, if it is not closed. */
static const char *after_comment(const char *at, const char *end, kf_row *row) {
    kf_tokens tokens = {at, at + 1, end, false};
    if (kf_finish_comment(&tokens) != KF_AT_COMMENT) return at;
    kf_read_notes((kf_text){at, tokens.at}, row);
    return tokens.at;
}

KF_ALWAYS_INLINE bool play_known(kf_chunk *chunk, main_line *line, int side, const char **cursor,
                                 const char *end) {
    if (end - *cursor < 48 || line->ply == KF_MAX_PLIES) return false;
    const char *at = after_number(*cursor);
    int length;
    kf_move move;
    const uint64_t word = short_word(at, &length);
    const kf_known_word *const known = place_of(chunk, word);
    if (known->word != word || kf_play_piece(&line->game, side, &known->move, &move)) return false;
    line->ply++;
    add_row(chunk, line, move);
    at += length;
    if (at[1] == '{')
        at = read_plain_clock(at + 1, &line->row->clock) ? at + 19
                                                         : after_comment(at + 1, end, line->row);
    *cursor = at;
    return true;
}

/* A short cut through the usual run of numbers, moves that have been seen before, and comments. It
 * stops before anything else, and before any fault. */
static void play_known_moves(reader *r) {
    kf_chunk *const chunk = r->chunk;
    main_line line = r->line;
    const char *at = r->tokens.at, *const end = r->tokens.end;
    while ((line.game.board.turn == KF_BLACK || play_known(chunk, &line, KF_WHITE, &at, end)) &&
           play_known(chunk, &line, KF_BLACK, &at, end)) {
    }
    r->line = line;
    r->upto = r->tokens.at = at;
}

/* Whether a pawn's move after a lone N can also be read as a knight's. */
static bool may_be_a_knight(const reader *r, kf_san san) {
    const kf_san jump = {UINT64_MAX, KF_KNIGHT, san.to, KF_EMPTY};
    kf_game trial = r->line.game;
    kf_move move;
    return san.kind == KF_PAWN && kf_play_san(&trial, jump, &move) != KF_ILLEGAL_MOVE;
}

/* 0-0 is also how a game is scored that both sides have forfeited. */
static bool is_double_forfeit(reader *r, const kf_token *token) {
    if (!kf_spells(token->text, "0-0") || !kf_spells(r->tags.result, "0-0")) return false;
    kf_token next;
    kf_next_token(&r->tokens, &next);
    r->tokens.at = token->text.upto;
    return next.kind == KF_AT_END || next.kind == KF_AT_TAG;
}

static void play(reader *r, const kf_token *token) {
    if (r->line.ply == KF_MAX_PLIES) refuse(r, KF_MANY_PLIES, token->text);
    if (!is_playing(r)) return;
    kf_move move;
    const kf_fault_code code = r->after_lone_n && may_be_a_knight(r, token->move)
                                   ? KF_AMBIGUOUS_MOVE
                                   : kf_play_san(&r->line.game, token->move, &move);
    if (code) {
        refuse_move(r, code, token->text);
        return;
    }
    r->after_lone_n = false;
    r->line.ply++;
    add_row(r->chunk, &r->line, move);
    remember(r, token);
}

/* Games that have neither tags nor results would else be played as one. */
static bool starts_again(const reader *r, const kf_token *token) {
    return token->number == 1 && token->dots == 1 && r->line.ply > 1 &&
           kf_ends_line(token->text.from[-1]);
}

static ending read_token(reader *r, const kf_token *token) {
    const bool is_main_line = !r->place.depth;
    switch (token->kind) {
    case KF_AT_END: return BY_END_OF_TEXT;
    case KF_AT_TAG: return read_tag(r, token);
    case KF_AT_RESULT: return is_main_line ? BY_RESULT : NOT_ENDED;
    case KF_AT_MARK: break;
    case KF_AT_LONE_N: r->after_lone_n |= is_main_line; break;
    case KF_AT_UNCLOSED:
        refuse(r, KF_OPEN_COMMENT, token->text);
        return r->tokens.at < r->tokens.end ? BY_TAG : BY_END_OF_TEXT;
    case KF_AT_COMMENT:
        if (is_main_line && r->line.ply) kf_read_notes(token->text, r->line.row);
        break;
    case KF_AT_NUMBER:
        begin_moves(r);
        if (is_main_line && starts_again(r, token)) refuse(r, KF_NUMBERED_AGAIN, token->text);
        break;
    case KF_AT_MOVE:
        if (is_main_line && is_double_forfeit(r, token)) return BY_RESULT;
        begin_moves(r);
        if (is_main_line) play(r, token);
        break;
    case KF_AT_OPEN:
        if (is_main_line) r->variation = token->text;
        begin_moves(r);
        if (++r->place.depth > KF_MAX_DEPTH) refuse(r, KF_DEEP_VARIATIONS, token->text);
        break;
    case KF_AT_CLOSE:
        if (is_main_line) refuse(r, KF_NO_VARIATION, token->text);
        r->place.depth -= !is_main_line;
        break;
    case KF_AT_JUNK:
        if (!r->place.has_moves) refuse(r, KF_STRAY_TEXT, token->text);
        if (is_main_line) refuse_move(r, KF_MALFORMED_MOVE, token->text);
        break;
    }
    return NOT_ENDED;
}

/* Games */

static void begin_game(reader *r, kf_chunk *chunk, const char *start, const char *end) {
    const kf_text nothing = {start, start};
    r->chunk = chunk;
    r->tokens = (kf_tokens){start, start, end, false};
    r->place = (kf_pgn_place){0};
    r->resume = r->upto = r->after_blank = start;
    r->given_fen = r->variation = nothing;
    r->tags = r->before_blank = (header){nothing, nothing, nothing, nothing, 0};
    r->saw_blank = r->after_lone_n = false;
    r->line.game = (kf_game){0};
    r->line.ply = 0;
    r->line.wanted_ply = chunk->step && chunk->first_ply <= chunk->last_ply ? chunk->first_ply : -1;
    r->line.row_count = chunk->row_count;
    r->invalid = (kf_invalid){.side = KF_NEITHER};
}

/* Reads to the end of a game. Unless the text is whole, it gives up at a token that may be cut. */
static ending read_game(reader *r, bool is_whole) {
    kf_token token;
    ending how = NOT_ENDED;
    while (!how) {
        if (r->line.ply && !r->place.depth && !r->after_lone_n && is_playing(r))
            play_known_moves(r);
        const char *const gap = r->resume = r->tokens.at;
        const char closer = r->place.closer;
        token.kind = KF_AT_MARK;
        token.text = (kf_text){gap, gap};
        if (closer == '}')
            token.kind = kf_finish_comment(&r->tokens);
        else if (closer)
            kf_finish_line(&r->tokens);
        else
            kf_next_token(&r->tokens, &token);

        const bool is_next_game = token.kind == KF_AT_UNCLOSED && r->tokens.at < r->tokens.end;
        r->resume = token.text.from;
        if (r->tokens.wants_more && !is_whole && !is_next_game) return NOT_ENDED;
        r->place.closer = 0;
        if (!r->place.has_moves) r->saw_blank |= has_blank_line(gap, token.text.from);
        how = read_token(r, &token);
        if (how == NOT_ENDED || how == BY_RESULT) r->upto = r->tokens.at;
    }
    if (r->place.depth) refuse(r, KF_OPEN_VARIATION, r->variation);
    begin_moves(r);
    return how;
}

/* Keeps a game's rows and tags, or lists it as invalid. Its text begins on the line given. */
static void end_game(reader *r, size_t line, const char *end) {
    kf_chunk *const chunk = r->chunk;
    const char *const start = r->tokens.start;
    uint32_t tag_end = chunk->tag_ends[chunk->game_count];
    if (r->invalid.fault.code) {
        r->invalid.game = chunk->game_count;
        r->invalid.line = line + count_lines(start, r->invalid.at, end);
        chunk->invalid[chunk->invalid_count++] = r->invalid;
    } else if ((r->line.row_count += !chunk->step) > chunk->row_count) {
        const size_t length = (size_t)(r->tags.text.upto - r->tags.text.from);
        memcpy(chunk->tags + tag_end, r->tags.text.from, length);
        tag_end += (uint32_t)length;
        chunk->row_count = r->line.row_count;
    }
    chunk->tag_ends[++chunk->game_count] = tag_end;
}

bool kf_chunk_is_full(const kf_chunk *chunk) {
    return chunk->row_count >= KF_CHUNK_ROWS || chunk->game_count == KF_CHUNK_GAMES ||
           (chunk->stops_at_invalid && chunk->invalid_count);
}

static bool has_a_digit(kf_text text) {
    while (text.from < text.upto && !kf_is_digit(*text.from)) text.from++;
    return text.from < text.upto;
}

/* Whether a number between games counts moves, and is no year or item of a list. */
static bool numbers_a_move(kf_tokens *tokens, const kf_token *number) {
    if (!number->dots && number->number != 1) return false;
    kf_token next;
    kf_next_token(tokens, &next);
    if (next.kind == KF_AT_MARK) kf_next_token(tokens, &next);
    if (next.kind == KF_AT_MOVE || !number->dots) return next.kind == KF_AT_MOVE;
    if (next.kind != KF_AT_JUNK) return next.kind == KF_AT_COMMENT || next.kind == KF_AT_LONE_N;
    if (number->number != 1) return false;
    if (next.text.upto - next.text.from < 9 && has_a_digit(next.text)) return true;
    kf_next_token(tokens, &next);
    return next.kind == KF_AT_MOVE || next.kind == KF_AT_RESULT;
}

/* Reads a token between games. If it begins a game, `at` is left at its start. */
static bool finds_game(kf_tokens *tokens, kf_token *token) {
    kf_next_token(tokens, token);
    const bool is_game = token->kind == KF_AT_TAG      ? opens_game(&token->tag)
                         : token->kind == KF_AT_NUMBER ? numbers_a_move(tokens, token)
                                                       : false;
    tokens->at = is_game ? token->text.from : token->text.upto;
    if (token->kind == KF_AT_UNCLOSED &&
        tokens->at == tokens->end) /* a stray brace hides nothing */
        while (tokens->at[-1] != '{') tokens->at--;
    return is_game;
}

/* Whether a last game lacks the result that its tag promises, and even a line end. */
static bool is_cut_off(const reader *r) {
    const kf_text result = r->tags.result;
    return !kf_ends_line(r->tokens.end[-1]) &&
           (kf_spells(result, "1-0") || kf_spells(result, "0-1") || kf_spells(result, "1/2-1/2"));
}

static void refuse_long_game(reader *r) {
    if (!r->place.is_skipping) r->invalid = (kf_invalid){.side = KF_NEITHER};
    refuse(r, KF_LONG_GAME, (kf_text){r->tokens.start, r->tokens.start});
}

/* Leaves a game at the end of its window, to be skipped from there on. */
static void pause_game(reader *r, kf_pgn_place *place) {
    const char first = *r->tokens.start;
    *place = r->place;
    place->is_skipping = true;
    r->tokens.at = r->resume;
    if (r->resume > r->tokens.start) return;
    r->tokens.at = r->tokens.end; /* one token fills the window */
    if (!place->closer) place->closer = first == '{' ? '}' : strchr("[;%", first) ? '\n' : 0;
}

size_t kf_read_pgn(kf_chunk *chunk, kf_pgn_part part, kf_pgn_place *place) {
    const char *const stop = part.text + part.stop, *const end = part.text + part.length;
    const char *at = part.text, *counted = at;
    reader r;
    kf_token first;

    while (!kf_chunk_is_full(chunk)) {
        while (!place->is_skipping && at < stop && (unsigned char)*at <= ' ') at++;
        if (at == stop) break;
        const bool is_window = end - at > WINDOW, is_whole = part.is_last && !is_window;
        kf_tokens tokens = {at, at, is_window ? at + WINDOW : end, false};
        if (!place->is_skipping) {
            const bool is_game = finds_game(&tokens, &first);
            if ((tokens.wants_more && !is_window && !is_whole) || tokens.at > stop) break;
            if (!is_game || tokens.at > at) {
                at = tokens.at;
                continue;
            }
        }

        begin_game(&r, chunk, at, tokens.end);
        if (!place->is_skipping && first.kind == KF_AT_NUMBER && first.number != 1)
            refuse(&r, KF_NO_BEGINNING, first.text);
        kf_pgn_place next = {0};
        r.place = *place;
        const ending how = read_game(&r, is_whole);
        if (r.tokens.wants_more && !is_window && !is_whole) break;
        if (!how) pause_game(&r, &next);
        if (r.tokens.at > stop) break;
        if (!how || r.upto - at > KF_MAX_GAME) refuse_long_game(&r);
        if (how == BY_END_OF_TEXT && (part.follows_games || chunk->game_count) && is_cut_off(&r))
            refuse(&r, KF_CUT_GAME, (kf_text){r.upto, r.upto});

        if (r.invalid.fault.code) {
            chunk->line_count += count_lines(counted, at, end);
            counted = at;
        }
        if (!place->is_skipping) end_game(&r, chunk->line_count, end);
        *place = next;
        at = r.tokens.at;
    }
    chunk->line_count += count_lines(counted, at, end);
    return (size_t)(at - part.text);
}

void kf_replay(kf_chunk *chunk, kf_text text, kf_text fen) {
    reader r;
    kf_token token = {.kind = KF_AT_MARK};
    begin_game(&r, chunk, text.from, text.upto);
    if (kf_next_word(fen.from, fen.upto).from < fen.upto) r.given_fen = fen;
    if (text.upto - text.from > KF_MAX_GAME)
        refuse_long_game(&r);
    else
        read_game(&r, true);
    while (is_playing(&r) && token.kind != KF_AT_END)
        if (finds_game(&r.tokens, &token) || token.kind == KF_AT_MOVE)
            refuse(&r, KF_MORE_GAMES, token.text);
    end_game(&r, 0, text.upto);
}

void kf_skip_game(kf_chunk *chunk) {
    chunk->tag_ends[chunk->game_count + 1] = chunk->tag_ends[chunk->game_count];
    chunk->game_count++;
}

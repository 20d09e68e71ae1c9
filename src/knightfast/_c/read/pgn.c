#include "pgn.h"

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

    kf_line line;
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
    const bool has_returns = memchr(at, '\r', (size_t)(upto - at)) != NULL;
    for (; upto - at > 128; at += 128) { /* in a form that compilers make vectors of */
        uint8_t some = 0;
        for (int i = 0; i < 128; i++) some += at[i] == '\n';
        if (has_returns)
            for (int i = 0; i < 128; i++) some += (at[i] == '\r') & (at[i + 1] != '\n');
        count += some;
    }
    for (; at < upto; at++)
        count += *at == '\n' || (*at == '\r' && (at + 1 == end || at[1] != '\n'));
    return count;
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

static inline void keep_tag(reader *r, const char *start, const kf_tag *tag) {
    if (!r->tags.count) r->tags.text.from = start;
    r->tags.text.upto = tag->upto;
    if (r->tags.count < MOST_NAMES) r->names[r->tags.count++] = tag->name;
    switch (*tag->name.from | 0x20) {
    case 'f':
        if (kf_spells(tag->name, "fen")) r->tags.fen = tag->value;
        break;
    case 'v':
        if (kf_spells(tag->name, "variant")) r->tags.variant = tag->value;
        break;
    case 'r':
        if (kf_spells(tag->name, "result")) r->tags.result = tag->value;
        break;
    }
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
    keep_tag(r, token->text.from, tag);
    return NOT_ENDED;
}

/* A short cut through the usual run of tags, one to a line. */
static void read_plain_tags(reader *r) {
    const char *const end = r->tokens.end;
    kf_tag tag;
    for (const char *at = r->tokens.at; end - at > 4 && !r->saw_blank && !r->before_blank.count;) {
        at += *at == '\r';
        at += *at == '\n';
        if (!kf_read_plain_tag(at, end, &tag)) return;
        keep_tag(r, at, &tag);
        r->upto = r->tokens.at = at = tag.upto;
    }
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
        kf_begin_line(&r->line);
    }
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
    const kf_fault_code code = r->after_lone_n && may_be_a_knight(r, token->move)
                                   ? KF_AMBIGUOUS_MOVE
                                   : kf_play_ply(&r->line, token->move, KF_NO_NOTES);
    if (code) {
        refuse_move(r, code, token->text);
        return;
    }
    r->after_lone_n = false;
    kf_learn_move(&r->chunk->known, token->text, r->tokens.end, token->move);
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
        if (is_main_line && r->line.ply) kf_read_notes(token->text, r->line.notes);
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
    const size_t rows = chunk->offsets[chunk->game_count].rows;
    r->line = (kf_line){
        .wanted = chunk->wanted, .board = chunk->boards + rows, .row = chunk->rows + rows};
    r->invalid = (kf_invalid){.side = KF_NEITHER};
}

/* The next token, or the rest of the one in which the last window ended. */
static void take_token(reader *r, kf_token *token) {
    token->kind = KF_AT_MARK;
    token->text = (kf_text){r->tokens.at, r->tokens.at};
    if (r->place.closer == '}')
        token->kind = kf_finish_comment(&r->tokens);
    else if (r->place.closer)
        kf_finish_line(&r->tokens);
    else
        kf_next_token(&r->tokens, token);
}

/* Reads to the end of a game. Unless the text is whole, it gives up at a token that may be cut. */
static ending read_game(reader *r, bool is_whole) {
    kf_token token;
    ending how = NOT_ENDED;
    while (!how) {
        if (!r->place.has_moves && !r->place.closer) read_plain_tags(r);
        if (r->place.has_moves && !r->place.depth && !r->after_lone_n && is_playing(r))
            r->upto = r->tokens.at =
                kf_play_known(&r->line, &r->chunk->known, r->tokens.at, r->tokens.end);
        const char *const gap = r->tokens.at;
        take_token(r, &token);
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
    const size_t rows = (size_t)(r->line.row - chunk->rows) + !chunk->wanted.step;
    kf_offsets next = chunk->offsets[chunk->game_count];
    if (r->invalid.fault.code) {
        r->invalid.game = chunk->game_count;
        r->invalid.line = line + count_lines(start, r->invalid.at, end);
        chunk->invalid[chunk->invalid_count++] = r->invalid;
    } else if (rows > next.rows) {
        const size_t length = (size_t)(r->tags.text.upto - r->tags.text.from);
        memcpy(chunk->tags + next.tags, r->tags.text.from, length);
        next = (kf_offsets){(uint32_t)rows, next.tags + (uint32_t)length};
    }
    chunk->offsets[++chunk->game_count] = next;
}

bool kf_chunk_is_full(const kf_chunk *chunk) {
    return chunk->offsets[chunk->game_count].rows >= KF_CHUNK_ROWS ||
           chunk->game_count == KF_CHUNK_GAMES || (chunk->stops_at_invalid && chunk->invalid_count);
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
    /* A stray brace must not hide games that have no tags. */
    if (token->kind == KF_AT_UNCLOSED && tokens->at == tokens->end)
        while (tokens->at[-1] != '{') tokens->at--;
    return is_game;
}

/* Whether a last game lacks the result that its tag promises, and even a line end. That is suspect
 * in a file whose other games have their results. */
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
        if (how == BY_END_OF_TEXT && chunk->is_after_result && is_cut_off(&r))
            refuse(&r, KF_CUT_GAME, (kf_text){r.upto, r.upto});

        if (r.invalid.fault.code) {
            chunk->line_count += count_lines(counted, at, end);
            counted = at;
        }
        if (!place->is_skipping) end_game(&r, chunk->line_count, end);
        chunk->is_after_result = how == BY_RESULT && !place->is_skipping;
        *place = next;
        at = r.tokens.at;
    }
    chunk->line_count += count_lines(counted, at, end);
    return (size_t)(at - part.text);
}

static bool holds_a_word(kf_text text) {
    kf_tokens tokens = {text.from, text.from, text.upto, false};
    kf_token token;
    do kf_next_token(&tokens, &token);
    while (token.kind == KF_AT_COMMENT);
    return token.kind != KF_AT_END;
}

void kf_replay(kf_chunk *chunk, kf_text text, kf_text fen) {
    reader r;
    kf_token token = {.kind = KF_AT_MARK};
    begin_game(&r, chunk, text.from, text.upto);
    if (kf_next_word(fen.from, fen.upto).from < fen.upto) r.given_fen = fen;
    if (text.upto - text.from > KF_MAX_GAME)
        refuse_long_game(&r);
    else if (read_game(&r, true) != BY_RESULT && !r.line.ply && !r.tags.count && holds_a_word(text))
        refuse(&r, KF_STRAY_TEXT, text);
    while (is_playing(&r) && token.kind != KF_AT_END)
        if (finds_game(&r.tokens, &token) || token.kind == KF_AT_MOVE)
            refuse(&r, KF_MORE_GAMES, token.text);
    end_game(&r, 0, text.upto);
}

void kf_skip_game(kf_chunk *chunk) {
    chunk->offsets[chunk->game_count + 1] = chunk->offsets[chunk->game_count];
    chunk->game_count++;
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

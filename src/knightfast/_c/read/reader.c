#include "reader.h"

#include "setup.h"

/* Faults */

static bool is_playing(const kf_reader *r) { return !r->fault.code && !r->place.is_skipping; }

static void refuse_at(kf_reader *r, kf_fault_code code, int64_t half_move, kf_text text) {
    if (!is_playing(r)) return;
    const int64_t last = UINT16_MAX - 1 + (half_move & 1);
    kf_fail(&r->fault, code, (int)(half_move < last ? half_move : last), text.from, text.upto);
    r->fault_at = text.from;
}

void kf_refuse(kf_reader *r, kf_fault_code code, kf_text text) { refuse_at(r, code, 0, text); }

static int64_t half_move_of(const kf_game *game) {
    return 2 * (int64_t)game->fullmove + (game->board.turn == KF_BLACK);
}

static void refuse_move(kf_reader *r, kf_fault_code code, kf_text text) {
    refuse_at(r, code, half_move_of(&r->line.game), text);
}

/* Tags */

static inline void keep_tag(kf_reader *r, const char *start, const kf_tag *tag) {
    if (!r->tags.count) r->tags.text.from = start;
    r->tags.text.upto = tag->upto;
    if (r->tags.count < KF_MOST_NAMES) r->names[r->tags.count++] = tag->name;
    for (int at = 0; r->sought && at < KF_SOUGHT && r->sought->text[at].from; at++)
        if (kf_same_name(r->sought->text[at], tag->name)) r->tags.values.text[at] = tag->value;
    switch (*tag->name.from | 0x20) {
    case 'f':
        if (kf_spells(tag->name, "fen")) r->tags.fen = tag->value;
        break;
    case 's':
        if (kf_spells(tag->name, "setup")) r->tags.set_up = tag->value;
        break;
    case 'v':
        if (kf_spells(tag->name, "variant")) r->tags.variant = tag->value;
        break;
    case 'r':
        if (kf_spells(tag->name, "result")) r->tags.result = tag->value;
        break;
    }
}

static inline bool is_among(kf_text name, const kf_text *names, int count) {
    while (count && !kf_same_name(name, names[count - 1])) count--;
    return count != 0;
}

/* A game's first tag, when it comes again, begins the next game. So does Event. */
static inline bool begins_again(const kf_reader *r, kf_text name) {
    if (kf_spells(name, "event")) return is_among(name, r->names, r->tags.count);
    return r->tags.count > 1 && kf_same_name(name, r->names[0]);
}

static kf_ending read_tag(kf_reader *r, const kf_token *token) {
    const kf_tag *const tag = &token->tag;
    if (r->place.has_moves && !kf_opens_game(tag)) {
        if (!r->place.depth) refuse_move(r, KF_MALFORMED_MOVE, token->text);
        return KF_NOT_ENDED;
    }
    if (r->place.has_moves) {
        r->tokens.at = token->text.from;
        return KF_BY_TAG;
    }
    if (r->saw_blank) {
        r->before_blank = r->tags;
        r->after_blank = token->text.from;
        r->saw_blank = false;
    }
    if (is_among(tag->name, r->names, r->before_blank.count)) {
        if (r->fault_at >= r->after_blank) r->fault = (kf_fault){0}; /* it is the next game's */
        r->tags = r->before_blank;
        r->tokens.at = r->after_blank;
        r->upto = r->tags.text.upto;
        return KF_BY_TAG;
    }
    if (begins_again(r, tag->name)) {
        kf_refuse(r, KF_CUT_GAME, (kf_text){r->upto, r->upto});
        r->tokens.at = token->text.from;
        return KF_BY_TAG;
    }
    if (tag->upto[-1] != ']' && (tag->upto == r->tokens.end || *tag->upto == '['))
        kf_refuse(r, KF_CUT_GAME, token->text);
    keep_tag(r, token->text.from, tag);
    return KF_NOT_ENDED;
}

/* A short cut through the usual run of tags, one to a line. */
static void read_plain_tags(kf_reader *r) {
    const char *const end = r->tokens.end;
    kf_tag tag;
    for (const char *at = r->tokens.at; end - at > 4 && !r->saw_blank && !r->before_blank.count;) {
        at += *at == '\r';
        at += *at == '\n';
        if (!kf_read_plain_tag(at, end, &tag) || begins_again(r, tag.name)) return;
        keep_tag(r, at, &tag);
        r->upto = r->tokens.at = at = tag.upto;
    }
}

bool kf_next_tag(kf_text *tags, kf_tag *tag) {
    const char *const at = tags->from + (tags->from < tags->upto && *tags->from == '\n');
    if (at < tags->upto && kf_read_plain_tag(at, tags->upto, tag)) {
        tags->from = tag->upto;
        return true;
    }
    for (kf_token token; (token = kf_first_token(*tags)).kind != KF_AT_END;) {
        tags->from = token.text.upto;
        if (token.kind != KF_AT_TAG) continue;
        *tag = token.tag;
        return true;
    }
    return false;
}

bool kf_has_score(const kf_reader *r) {
    return kf_first_token(r->tags.result).kind == KF_AT_RESULT && *r->tags.result.from != '*';
}

/* Moves */

static void begin_moves(kf_reader *r) {
    if (r->place.has_moves) return;
    r->place.has_moves = true;
    const kf_variant variant = kf_variant_named(r->tags.variant);
    const bool has_position = r->given || !kf_is_blank(r->tags.fen);
    if (variant == KF_OTHER_VARIANT) kf_refuse(r, KF_OTHER_GAME, r->tags.variant);
    if (!has_position && kf_spells(r->tags.set_up, "1")) kf_refuse(r, KF_NO_FEN, r->tags.set_up);
    if (!is_playing(r)) return;

    if (r->given) {
        r->line.game = *r->given;
    } else if (!kf_set_up(&r->line.game, r->tags.fen, &r->fault)) {
        r->fault_at = r->tags.fen.from;
        return;
    }
    kf_apply_variant(&r->line.game, variant);
    r->line.first_half_move = has_position ? KF_NOT_NUMBERED : 2;
    r->first = r->line.game;
}

/* A number must follow from the one before. Moves from a given position may begin at any, and some
 * programs begin a game at 0. */
static void check_number(kf_reader *r, const kf_token *token) {
    kf_line *const line = &r->line;
    const int is_black = line->game.board.turn == KF_BLACK;
    if (line->first_half_move == KF_NOT_NUMBERED) {
        const bool is_sure = token->dots || !line->ply; /* else it may be a rating, or a year */
        const int64_t half_move =
            is_sure ? 2 * token->number + is_black : half_move_of(&line->game);
        line->first_half_move = half_move - line->ply;
    } else if (!line->ply && token->number < 2 && line->first_half_move < 4) {
        line->first_half_move = 2 * token->number + is_black;
    }
    const int64_t due = line->first_half_move + line->ply;
    const bool claims_black = token->dots > 1 && token->number;
    if (token->number == due / 2 && (is_black || !claims_black)) return;
    if (token->number == 1 && !claims_black && line->ply > 1)
        kf_refuse(r, KF_NUMBERED_AGAIN, token->text);
    refuse_at(r, KF_WRONG_NUMBER, due < 0 ? is_black : due, token->text);
}

/* Whether a pawn's move after a lone N can also be read as a knight's. */
static bool may_be_a_knight(const kf_reader *r, kf_san san) {
    const kf_san jump = {UINT64_MAX, KF_KNIGHT, san.to, KF_EMPTY};
    return san.kind == KF_PAWN && kf_can_play(r->line.game, jump);
}

static void play(kf_reader *r, const kf_token *token) {
    if (r->line.ply == KF_MAX_PLIES) kf_refuse(r, KF_MANY_PLIES, token->text);
    if (!is_playing(r)) return;
    const kf_fault_code code = r->after_lone_n && may_be_a_knight(r, token->move)
                                   ? KF_AMBIGUOUS_MOVE
                                   : kf_play_ply(&r->line, token->move);
    if (code)
        refuse_move(r, code, token->text);
    else if (r->known)
        kf_learn_move(r->known, token->text, r->tokens.end, token->move);
}

/* A forfeit is scored in signs that are otherwise a move or a remark, such as 0-0 and + --. Only
 * as a game's last word are they its result. */
static bool reads_forfeit(kf_reader *r, const kf_token *token) {
    char signs[5] = {0};
    const char *at = token->text.from;
    if (*at != '+' && *at != '-' && *at != '0') return false;
    for (size_t count = 0; count < 3 && at < r->tokens.end && at - token->text.from < 5; at++)
        if (*at != ' ') signs[count++] = *at;
    const bool is_forfeit =
        !strcmp(signs, "+--") || !strcmp(signs, "--+") ||
        (!strcmp(signs, "0-0") && kf_spells(r->tags.result, "0-0")) ||
        (!r->place.has_moves && strlen(signs) == 3 && strstr("+/-/+:-:+", signs));
    if (!is_forfeit) return false;

    kf_token next;
    r->tokens.at = at;
    kf_next_token(&r->tokens, &next);
    const bool has_result = next.kind == KF_AT_RESULT && *signs != '0';
    const bool is_last = has_result || next.kind == KF_AT_END || next.kind == KF_AT_TAG;
    if (!has_result) r->tokens.at = is_last ? at : token->text.upto;
    return is_last;
}

/* Two kinds of comment may hold moves that were meant to be played: `{a 30... Kf8 {b}`, which has
 * lost a brace, and `;e7e5;g1f3`. What follows shows whether the game went on without them. */
static void update_doubt(kf_reader *r, const kf_token *token) {
    const kf_text text = token->text;
    const bool is_brace = r->doubt.from && *r->doubt.from == '{';
    const bool goes_on = token->kind == KF_AT_MOVE || token->kind == KF_AT_RESULT;
    if (token->kind == KF_AT_NUMBER || (goes_on && !is_brace)) r->doubt.from = NULL;
    if (token->kind == KF_AT_MARK && text.from < text.upto && *text.from == ';' && !is_brace &&
        kf_first_token((kf_text){text.from + 1, text.upto}).kind == KF_AT_MOVE)
        r->doubt = text;
    if (token->kind != KF_AT_COMMENT || text.from == text.upto) return;

    const char *const brace = memchr(text.from + 1, '{', (size_t)(text.upto - text.from - 1));
    if (!brace) return;
    kf_text word = {brace, brace};
    while (kf_is_gap(word.upto[-1])) word.upto--;
    for (word.from = word.upto; !strchr("{. \n", word.from[-1]);) word.from--;
    if (kf_first_token(word).kind == KF_AT_MOVE) r->doubt = text;
}

static kf_ending read_token(kf_reader *r, const kf_token *token) {
    const bool is_main_line = !r->place.depth;
    if (is_main_line && is_playing(r)) update_doubt(r, token);
    switch (token->kind) {
    case KF_AT_END: return KF_BY_END_OF_TEXT;
    case KF_AT_TAG: return read_tag(r, token);
    case KF_AT_RESULT: return is_main_line ? KF_BY_RESULT : KF_NOT_ENDED;
    case KF_AT_LONE_N: break;
    case KF_AT_MARK:
        if (is_main_line && token->text.from < token->text.upto && reads_forfeit(r, token))
            return KF_BY_RESULT;
        break;
    case KF_AT_UNCLOSED:
        kf_refuse(r, KF_OPEN_COMMENT, token->text);
        return r->tokens.at < r->tokens.end ? KF_BY_TAG : KF_BY_END_OF_TEXT;
    case KF_AT_COMMENT:
        if (is_main_line && is_playing(r))
            kf_read_notes(token->text, r->line.ply ? !r->line.game.board.turn : KF_NEITHER,
                          r->line.notes);
        break;
    case KF_AT_NUMBER:
        begin_moves(r);
        if (is_main_line && is_playing(r)) check_number(r, token);
        break;
    case KF_AT_MOVE:
        if (is_main_line && reads_forfeit(r, token)) return KF_BY_RESULT;
        begin_moves(r);
        if (is_main_line && r->line.ply < r->last_ply) play(r, token);
        break;
    case KF_AT_OPEN:
        if (is_main_line) r->variation = token->text;
        begin_moves(r);
        if (++r->place.depth > KF_MAX_DEPTH) kf_refuse(r, KF_DEEP_VARIATIONS, token->text);
        break;
    case KF_AT_CLOSE:
        if (is_main_line) kf_refuse(r, KF_NO_VARIATION, token->text);
        r->place.depth -= !is_main_line;
        break;
    case KF_AT_JUNK:
        if (r->tags.count && !r->place.has_moves) {
            kf_refuse(r, KF_STRAY_TEXT, token->text);
        } else if (is_main_line) {
            begin_moves(r);
            refuse_move(r, KF_MALFORMED_MOVE, token->text);
        }
        break;
    }
    r->after_lone_n = is_main_line && token->kind == KF_AT_LONE_N;
    return r->place.has_moves && r->line.ply == r->last_ply ? KF_BY_PLIES : KF_NOT_ENDED;
}

/* Games */

void kf_begin_game(kf_reader *r, kf_text text, kf_move *move, kf_notes *notes,
                   kf_known_moves *known) {
    const kf_text nothing = {text.from, text.from};
    r->place = (kf_place){0};
    r->given = NULL, r->sought = NULL, r->skim = NULL;
    r->last_ply = KF_MAX_PLIES + 1;
    r->tokens = (kf_tokens){text.from, text.from, text.upto, false};
    r->resume = r->upto = r->after_blank = r->fault_at = text.from;
    r->tags = (kf_header){nothing, nothing, nothing, nothing, nothing, .count = 0};
    r->before_blank.count = 0;
    r->saw_blank = r->after_lone_n = false;
    r->line = (kf_line){kf_initial, 0, 0, move, notes, .stride = known != NULL};
    r->known = known;
    *move = 0, *notes = KF_NO_NOTES;
    r->variation = nothing;
    r->doubt = (kf_text){NULL, NULL};
    r->fault = (kf_fault){0};
}

/* The next token, or the rest of the one in which the last window ended. */
static void take_token(kf_reader *r, kf_token *token) {
    token->kind = KF_AT_MARK;
    token->text = (kf_text){r->tokens.at, r->tokens.at};
    if (r->place.closer == '}')
        token->kind = kf_finish_comment(&r->tokens);
    else if (r->place.closer)
        kf_finish_line(&r->tokens);
    else
        kf_next_token(&r->tokens, token);
}

static bool is_in_plain_run(const kf_reader *r) {
    return r->known && r->place.has_moves && !r->place.depth && !r->after_lone_n &&
           !r->doubt.from && is_playing(r);
}

kf_ending kf_read_game(kf_reader *r, bool is_whole) {
    kf_token token;
    kf_ending how = KF_NOT_ENDED;
    kf_text skimmed = {r->tokens.at, r->tokens.at};
    while (!how) {
        if (!r->place.has_moves && !r->place.closer) read_plain_tags(r);
        if (is_in_plain_run(r))
            r->upto = r->tokens.at = kf_play_known(&r->line, r->known, r->tokens.at, r->tokens.end);
        else if (r->skim && r->place.has_moves && !r->place.closer && !is_playing(r) &&
                 r->tokens.at >= skimmed.upto)
            r->upto = r->tokens.at = (skimmed = r->skim(r->tokens.at, r->tokens.end)).from;
        const char *const gap = r->tokens.at;
        take_token(r, &token);
        const bool is_next_game = token.kind == KF_AT_UNCLOSED && r->tokens.at < r->tokens.end;
        r->resume = token.text.from;
        if (r->tokens.wants_more && !is_whole && !is_next_game) return KF_NOT_ENDED;
        r->place.closer = 0;
        if (!r->place.has_moves) r->saw_blank |= kf_has_blank_line(gap, token.text.from);
        how = read_token(r, &token);
        if (how == KF_NOT_ENDED || how == KF_BY_RESULT) r->upto = r->tokens.at;
    }
    if (how == KF_BY_PLIES) return how;
    if (r->place.depth) kf_refuse(r, KF_OPEN_VARIATION, r->variation);
    if (r->upto == r->tags.text.upto && kf_has_score(r))
        kf_refuse(r, KF_CUT_GAME, (kf_text){r->upto, r->upto});
    begin_moves(r);
    if (r->doubt.from)
        refuse_move(r, *r->doubt.from == '{' ? KF_OPEN_COMMENT : KF_MALFORMED_MOVE, r->doubt);
    return how;
}

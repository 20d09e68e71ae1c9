#include "pgn.h"

#include "reader.h"

/* A game is judged on this much text from its first byte, however much more is at hand. */
#define WINDOW (KF_MAX_GAME + (1 << 16))

/* So many games are looked at, to learn whether those of a file end with results. */
#define GAMES_AHEAD 16

static void begin_game(kf_reader *r, kf_chunk *chunk, kf_text text) {
    const size_t used = chunk->position_count;
    kf_begin_game(r, text, chunk->moves + used, chunk->notes + used, &chunk->known);
    r->sought = chunk->sought, r->skim = chunk->skim;
}

static void end_game(kf_chunk *chunk, const kf_reader *r) {
    kf_entry *const game = &chunk->games[chunk->game_count++];
    game->text = (kf_text){r->tokens.start, r->tokens.at}, game->tags = r->tags.text;
    game->results = chunk->results, game->fault = r->fault, game->fault_at = r->fault_at;
    game->values = r->tags.values, game->positions = game->is_set_up = 0;
    if (r->fault.code || chunk->sought) return;
    game->first = r->first;
    game->is_set_up = r->given || !kf_is_blank(r->tags.fen);
    chunk->position_count += game->positions = (size_t)r->line.ply + 1;
}

bool kf_chunk_is_full(const kf_chunk *chunk) {
    return chunk->position_count >= KF_CHUNK_POSITIONS || chunk->game_count == KF_CHUNK_GAMES;
}

/* Whether a game stops without the result that its tag promises, or even before that tag. */
static bool lacks_result(const kf_reader *r, kf_ending how) {
    const bool has_only_tags = r->upto == r->tags.text.upto;
    if (how != KF_BY_TAG && how != KF_BY_END_OF_TEXT) return false;
    if (has_only_tags) return how == KF_BY_END_OF_TEXT && kf_is_blank(r->tags.result);
    return kf_has_score(r) || kf_spells(r->tags.result, "*");
}

/* Looks at the games that follow, without playing them. */
static kf_results results_ahead(kf_tokens *tokens, bool is_whole) {
    kf_reader r;
    kf_move move;
    kf_notes notes;
    const char *at = tokens->at;
    for (int game = 0; game < GAMES_AHEAD; game++, at = r.tokens.at) {
        kf_begin_game(&r, (kf_text){at, tokens->end}, &move, &notes, NULL);
        r.place.is_skipping = true;
        const kf_ending how = kf_read_game(&r, is_whole);
        tokens->wants_more |= r.tokens.wants_more;
        if (how != KF_BY_TAG) return how == KF_BY_RESULT ? KF_WITH_RESULTS : KF_WITHOUT_RESULTS;
    }
    return KF_WITHOUT_RESULTS;
}

static void refuse_long_game(kf_reader *r) {
    r->fault = (kf_fault){0};
    kf_refuse(r, KF_LONG_GAME, (kf_text){r->tokens.start, r->tokens.start});
}

/* Leaves a game at the end of its window, to be skipped from there on. */
static void pause_game(kf_reader *r, kf_place *place) {
    const char first = *r->tokens.start;
    *place = r->place;
    place->is_skipping = true;
    r->tokens.at = r->resume;
    if (r->resume > r->tokens.start) return;
    r->tokens.at = r->tokens.end; /* one token fills the window */
    if (!place->closer) place->closer = first == '{' ? '}' : strchr("[;%", first) ? '\n' : 0;
}

size_t kf_read_pgn(kf_chunk *chunk, kf_pgn_part part, kf_place *place) {
    const char *const stop = part.text + part.stop, *const end = part.text + part.length;
    const char *at = part.text;
    kf_reader r;
    kf_token first = {.kind = KF_AT_END};

    while (!kf_chunk_is_full(chunk)) {
        while (!place->is_skipping && at < stop && (unsigned char)*at <= ' ') at++;
        if (at == stop) break;
        const bool is_window = end - at > WINDOW, is_whole = part.is_last && !is_window;
        kf_tokens tokens = {at, at, is_window ? at + WINDOW : end, false};
        if (!place->is_skipping) {
            const bool is_game = kf_finds_game(&tokens, &first);
            if ((tokens.wants_more && !is_window && !is_whole) || tokens.at > stop) break;
            if (!is_game || tokens.at > at) {
                at = tokens.at;
                continue;
            }
        }

        begin_game(&r, chunk, (kf_text){at, tokens.end});
        r.place = *place;
        r.place.is_skipping |= chunk->sought != NULL;
        if (first.kind == KF_AT_MOVE) kf_refuse(&r, KF_NO_BEGINNING, first.text);
        const kf_ending how = kf_read_game(&r, is_whole);
        const bool may_be_cut = lacks_result(&r, how);
        kf_results results = how == KF_BY_RESULT ? KF_WITH_RESULTS : chunk->results;
        if (may_be_cut && results == KF_UNKNOWN_RESULTS)
            results = results_ahead(&r.tokens, is_whole);
        if (r.tokens.wants_more && !is_window && !is_whole) break;

        kf_place next = {0};
        if (!how) pause_game(&r, &next);
        if (r.tokens.at > stop) break;
        if (!how || r.upto - at > KF_MAX_GAME) refuse_long_game(&r);
        if (may_be_cut && results == KF_WITH_RESULTS)
            kf_refuse(&r, KF_CUT_GAME, (kf_text){r.upto, r.upto});

        if (!place->is_skipping) end_game(chunk, &r);
        chunk->results = results;
        *place = next;
        at = r.tokens.at;
    }
    return (size_t)(at - part.text);
}

void kf_replay(kf_chunk *chunk, kf_text text, kf_text fen) {
    kf_reader r;
    kf_game given;
    begin_game(&r, chunk, text);
    if (!kf_is_blank(fen) && kf_set_up(&given, fen, &r.fault)) r.given = &given;
    if (text.upto - text.from > KF_MAX_GAME) refuse_long_game(&r);
    if (!r.fault.code) kf_read_one_game(&r);
    end_game(chunk, &r);
}

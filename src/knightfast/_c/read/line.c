#include "line.h"

/* Moves are first found and then played, so many at a time. In one loop, every branch that the
 * rules mispredict would also hold up the reading of the next word. */
#define RUN 256

/* More than a number, a move and a plain clock take. */
#define LOOKAHEAD 48

typedef struct {
    const kf_san *san;
    const char *upto;
} found_move;

/* The bytes before the next space or line end, and how many they are. A word of more than 7 comes
 * out as 8 bytes, and so is never known. */
static inline uint64_t short_word(const char *at, int *length) {
    const uint64_t bytes = kf_eight_bytes(at), gaps = kf_first_below(bytes, '!');
    *length = (int)((unsigned)kf_internal_lowest(gaps | UINT64_C(1) << 63) / 8);
    return bytes & (((gaps & (0 - gaps)) >> 7) - 1);
}

static inline size_t hash_of(uint64_t word) {
    return (size_t)(word * UINT64_C(0x9e3779b97f4a7c15) >> (64 - KF_HASH_BITS));
}

void kf_learn_move(kf_known_moves *known, kf_text word, const char *end, kf_san move) {
    int length;
    if (end - word.from < 8 || *word.from <= '0') return; /* 0-0 and -- may be results */
    const uint64_t bytes = short_word(word.from, &length);
    kf_known_move *const pair = known->pairs[hash_of(bytes)];
    if (length != word.upto - word.from || bytes >> 56 || bytes == pair[0].word) return;
    pair[pair[0].word != 0] = (kf_known_move){bytes, move}; /* the first is likely the commonest */
}

/* Skips a space or a line end, and the number of this half-move. */
static inline const char *before_move(const char *at, int64_t half_move) {
    if (*at == ' ' || *at == '\n')
        at++;
    else if (at[0] == '\r' && at[1] == '\n')
        at += 2;
    if (*at < '1' || *at > '9') return at;
    const char *dot = at + 1;
    int64_t number = *at - '0';
    if (kf_is_digit(*dot)) number = 10 * number + (*dot++ - '0');
    if (kf_is_digit(*dot)) number = 10 * number + (*dot++ - '0');
    if (2 * number + 1 == half_move && !memcmp(dot, "... ", 4)) return dot + 4;
    if (2 * number != half_move || *dot != '.') return at;
    return dot[1] == ' ' || dot[1] == '\n' ? dot + 2 : dot + 1;
}

/* Returns how many it has found. Their notes are written ahead, in case they can be played. */
static int find_moves(const kf_line *line, const kf_known_moves *known, const char *at,
                      const char *end, found_move *moves, int room) {
    const int64_t half_move = line->first_half_move + line->ply;
    int count = 0;
    for (; count < room && end - at > LOOKAHEAD; count++) {
        int length;
        at = before_move(at, half_move + count);
        const uint64_t word = short_word(at, &length);
        const kf_known_move *entry = known->pairs[hash_of(word)];
        if ((entry->word != word && (++entry)->word != word) || !word) break;
        kf_notes *const notes = line->notes + 1 + count;
        *notes = KF_NO_NOTES;
        at += length;
        if (at[1] == '{')
            at = kf_read_plain_clock(at + 2, &notes->clock)
                     ? at + 2 + KF_PLAIN_CLOCK
                     : kf_read_comment(at + 1, end, (line->game.board.turn ^ count) & 1, notes);
        moves[count] = (found_move){&entry->move, at};
    }
    return count;
}

/* The side is a constant in each branch, which spares a good part of the work. */
static inline kf_fault_code play(kf_game *game, const kf_san *san, kf_move *move) {
    if (KF_RARELY(!kf_is_plain(*san))) return kf_play_san(game, *san, move);
    return game->board.turn == KF_WHITE ? kf_play_piece(game, KF_WHITE, san, move)
                                        : kf_play_piece(game, KF_BLACK, san, move);
}

static void advance(kf_line *line, int plies) {
    line->ply += plies;
    line->move += plies * line->stride;
    line->notes += plies * line->stride;
}

kf_fault_code kf_play_ply(kf_line *line, kf_san san) {
    const kf_fault_code code = kf_play_san(&line->game, san, line->move + line->stride);
    if (code) return code;
    advance(line, 1);
    *line->notes = KF_NO_NOTES;
    return KF_FINE;
}

const char *kf_play_known(kf_line *line, const kf_known_moves *known, const char *at,
                          const char *end) {
    found_move moves[RUN];
    const int room = KF_MAX_PLIES - line->ply;
    const int found = find_moves(line, known, at, end, moves, room < RUN ? room : RUN);
    int played = 0;
    while (played < found && !play(&line->game, moves[played].san, line->move + 1 + played))
        played++;
    advance(line, played);
    return played ? moves[played - 1].upto : at;
}

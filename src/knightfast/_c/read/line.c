#include "line.h"

/* Moves are first found and then played, so many at a time. In one loop, every branch that the
 * rules mispredict would also hold up the reading of the next word. */
#define RUN 256

/* More than a number, a move and a plain clock take. */
#define LOOKAHEAD 48

typedef struct {
    kf_san san;
    kf_notes notes;
    const char *upto;
} found_move;

KF_ALWAYS_INLINE void add_ply(kf_line *line, kf_move move, kf_notes notes) {
    line->ply++;
    *(line->move += line->stride) = move;
    *(line->notes += line->stride) = notes;
}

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
    pair[1] = pair[0];
    pair[0] = (kf_known_move){bytes, move};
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

static found_move *find_moves(const kf_line *line, const kf_known_moves *known, const char *at,
                              const char *end, found_move *move, int room) {
    int64_t half_move = line->first_half_move + line->ply;
    for (int side = (int)line->game.board.turn; room-- && end - at > LOOKAHEAD; move++, side ^= 1) {
        int length;
        at = before_move(at, half_move++);
        const uint64_t word = short_word(at, &length);
        const kf_known_move *entry = known->pairs[hash_of(word)];
        if ((entry->word != word && (++entry)->word != word) || !word) break;
        move->san = entry->move;
        move->notes = KF_NO_NOTES;
        at += length;
        if (at[1] == '{')
            at = kf_read_plain_clock(at + 2, &move->notes.clock)
                     ? at + 2 + KF_PLAIN_CLOCK
                     : kf_read_comment(at + 1, end, side, &move->notes);
        move->upto = at;
    }
    return move;
}

/* The side is a constant here, which spares a good part of the work. */
KF_ALWAYS_INLINE bool play_plain(kf_line *line, int side, const found_move *found) {
    kf_move move;
    if (kf_play_piece(&line->game, side, &found->san, &move)) return false;
    add_ply(line, move, found->notes);
    return true;
}

static inline bool play(kf_line *line, const found_move *found) {
    if (KF_RARELY(!kf_is_plain(found->san))) return !kf_play_ply(line, found->san, found->notes);
    return line->game.board.turn == KF_WHITE ? play_plain(line, KF_WHITE, found)
                                             : play_plain(line, KF_BLACK, found);
}

kf_fault_code kf_play_ply(kf_line *line, kf_san san, kf_notes notes) {
    kf_move move;
    const kf_fault_code code = kf_play_san(&line->game, san, &move);
    if (code) return code;
    add_ply(line, move, notes);
    return KF_FINE;
}

const char *kf_play_known(kf_line *line, const kf_known_moves *known, const char *at,
                          const char *end) {
    found_move moves[RUN];
    const int room = KF_MAX_PLIES - line->ply;
    const found_move *const last = find_moves(line, known, at, end, moves, room < RUN ? room : RUN);
    const found_move *move = moves;
    while (move < last && play(line, move)) move++;
    return move > moves ? move[-1].upto : at;
}

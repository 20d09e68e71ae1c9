/* Each small reader here returns where it stopped, or NULL if the text is something else. It stops
 * at the comment's closing brace at the latest, and so needs no end. */
#include "comments.h"

#include "../board.h"

#define MOST_DIGITS 15       /* a double holds so many exactly */
#define CHESSBASE_MATE 30000 /* from here up its scores are mates, in a code of its own */

static const char *after_gaps(const char *at) {
    while (kf_is_gap(*at)) at++;
    return at;
}

static inline const char *read_digits(const char *at, int64_t *number) {
    const char *const first = at;
    for (*number = 0; kf_is_digit(*at); at++) {
        if (at - first == MOST_DIGITS) return NULL;
        *number = 10 * *number + (*at - '0');
    }
    return at > first ? at : NULL;
}

/* `point` may stand for the decimal point. */
static inline const char *read_decimal(const char *at, char point, double *number,
                                       bool *has_point) {
    int64_t digits = 0, scale = 1;
    const char *const first = at;
    if (!(*at == '.' && kf_is_digit(at[1])) && (at = read_digits(at, &digits)) == NULL) return NULL;
    *has_point = *at == '.' || *at == point;
    for (at += *has_point; kf_is_digit(*at); at++)
        if (at - first <= MOST_DIGITS) digits = 10 * digits + (*at - '0'), scale *= 10;
    *number = (double)digits / (double)scale;
    return at;
}

static void read_clock(const char *at, kf_notes *notes) {
    int64_t hours, minutes;
    double seconds;
    bool has_point;
    if ((at = read_digits(at, &hours)) == NULL || *at != ':') return;
    if ((at = read_digits(at + 1, &minutes)) == NULL || *at != ':') return;
    if ((at = read_decimal(at + 1, ',', &seconds, &has_point)) == NULL || *after_gaps(at) != ']')
        return;
    notes->clock = (float)((double)(3600 * hours + 60 * minutes) + seconds);
}

static void read_centiseconds(const char *at, kf_notes *notes) {
    int64_t time;
    if ((at = read_digits(at, &time)) != NULL && *after_gaps(at) == ']')
        notes->clock = (float)((double)time / 100);
}

static const char *read_eval(const char *at, kf_notes *notes) {
    const bool is_mate = *at == '#';
    at += is_mate;
    const int sign = *at == '-' ? -1 : 1;
    double size;
    int64_t depth;
    bool has_point;
    if ((at = read_decimal(at + (*at == '-' || *at == '+'), '.', &size, &has_point)) == NULL)
        return NULL;
    const bool has_depth = *at == ',';
    if (has_depth && (at = read_digits(at + 1, &depth)) == NULL) return NULL;
    if (*(at = after_gaps(at)) != ']') return NULL;

    if (is_mate) {
        if (!has_point && size <= INT16_MAX) notes->mate = sign * (int32_t)size;
    } else if (has_point || !has_depth) {
        notes->eval = (float)(sign * size + 0.0); /* adding 0 makes -0 plain 0 */
    } else if (size < CHESSBASE_MATE) {
        notes->eval = (float)(sign * size / 100 + 0.0); /* ChessBase writes centipawns,depth */
    }
    return at + 1;
}

static const char *after_name(const char *at, const char *name) {
    while (*name && *at == *name) at++, name++;
    return !*name && kf_is_gap(*at) ? after_gaps(at) : NULL;
}

/* An engine match writes +0.31/12 or -M4/9: the score for the side that moved, and the depth. */
static void read_engine_score(const char *at, int side, kf_notes *notes) {
    const int sign = (*at == '-') == (side == KF_WHITE) ? -1 : 1;
    at += *at == '-' || *at == '+';
    const bool is_mate = *at == 'M';
    double size;
    int64_t depth;
    bool has_point;
    if ((at = read_decimal(at + is_mate, '.', &size, &has_point)) == NULL || *at != '/') return;
    if ((at = read_digits(at + 1, &depth)) == NULL || !strchr(" \r\n,}", *at)) return;
    if (is_mate && !has_point && size <= INT16_MAX)
        notes->mate = sign * (((int32_t)size + 1) / 2); /* M counts plies */
    else if (!is_mate && has_point)
        notes->eval = (float)(sign * size + 0.0);
}

void kf_read_notes(kf_text comment, int side, kf_notes *notes) {
    const char *at = comment.from, *value;
    while ((at = memchr(at, '[', (size_t)(comment.upto - at))) != NULL) {
        at = after_gaps(at + 1);
        if ((value = after_name(at, "%clk")) != NULL) {
            if (isnan(notes->clock)) read_clock(value, notes);
        } else if ((value = after_name(at, "%clkc")) != NULL) {
            if (isnan(notes->clock)) read_centiseconds(value, notes);
        } else if ((value = after_name(at, "%eval")) != NULL) {
            if (isnan(notes->eval) && !notes->mate) read_eval(value, notes);
        }
    }
    if (isnan(notes->eval) && !notes->mate && side != KF_NEITHER)
        read_engine_score(after_gaps(comment.from + 1), side, notes);
}

const char *kf_read_comment(const char *at, const char *end, int side, kf_notes *notes) {
    const char *const open = memchr(at + 1, '{', (size_t)(end - at - 1));
    const char *const close = memchr(at, '}', (size_t)((open ? open : end) - at));
    if (!close) return at;
    const char *const upto = close + 1;

    /* Lichess's analysed games have an evaluation, and then a clock. */
    const char *const clock =
        upto - at > 10 && !memcmp(at, "{ [%eval ", 9) ? read_eval(at + 9, notes) : NULL;
    if (!clock || upto - clock != KF_PLAIN_CLOCK || !kf_read_plain_clock(clock, &notes->clock))
        kf_read_notes((kf_text){at, upto}, side, notes);
    return upto;
}

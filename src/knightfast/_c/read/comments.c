/* Each reader here stops at the closing brace at the latest, so none needs the end of the text. */
#include "comments.h"

#include <math.h>

#define MOST_DIGITS 15       /* a double holds so many exactly */
#define CHESSBASE_MATE 30000 /* from here up its scores are mates, in a code of its own */

static const char *after_gaps(const char *at) {
    while (kf_is_gap(*at)) at++;
    return at;
}

static bool take(const char **at, char c) { return **at == c && ++*at; }

/* Digits, with a fraction if `has_point` is given. */
static bool read_number(const char **at, double *number, bool *has_point) {
    int64_t digits = 0, scale = 1;
    int count = 0;
    for (; kf_is_digit(**at); ++*at, count++) {
        if (count == MOST_DIGITS) return false;
        digits = 10 * digits + (**at - '0');
    }
    if (has_point && (*has_point = take(at, '.')) == true)
        for (; kf_is_digit(**at); ++*at)
            if (count++ < MOST_DIGITS) digits = 10 * digits + (**at - '0'), scale *= 10;
    *number = scale == 1 ? (double)digits : (double)digits / (double)scale;
    return count > 0;
}

static void read_clock(const char *at, kf_row *row) {
    double hours, minutes, seconds;
    bool has_point;
    if (read_number(&at, &hours, NULL) && take(&at, ':') && read_number(&at, &minutes, NULL) &&
        take(&at, ':') && read_number(&at, &seconds, &has_point) && *after_gaps(at) == ']')
        row->clock = (float)(3600 * hours + 60 * minutes + seconds);
}

static void read_eval(const char *at, kf_row *row) {
    const bool is_mate = take(&at, '#');
    const int sign = !take(&at, '+') && take(&at, '-') ? -1 : 1;
    double size, depth;
    bool has_point;
    if (!read_number(&at, &size, &has_point)) return;
    const bool has_depth = take(&at, ',');
    if ((has_depth && !read_number(&at, &depth, NULL)) || *after_gaps(at) != ']') return;

    if (is_mate) {
        if (!has_point && size <= INT16_MAX) row->mate = (int16_t)(sign * size);
    } else if (has_point || !has_depth) {
        row->eval = (float)(sign * size + 0.0); /* adding 0 makes -0 plain 0 */
    } else if (size < CHESSBASE_MATE) {
        row->eval = (float)(sign * size / 100 + 0.0); /* ChessBase writes centipawns,depth */
    }
}

/* What follows a command's name, or NULL if this is another command. */
static const char *operand(const char *at, const char *name) {
    while (*name && *at == *name) at++, name++;
    return !*name && kf_is_gap(*at) ? after_gaps(at) : NULL;
}

void kf_read_notes(kf_text comment, kf_row *row) {
    const char *at = comment.from, *value;
    while ((at = memchr(at, '[', (size_t)(comment.upto - at))) != NULL) {
        at = after_gaps(at + 1);
        if ((value = operand(at, "%clk")) != NULL) {
            if (isnan(row->clock)) read_clock(value, row);
        } else if ((value = operand(at, "%eval")) != NULL) {
            if (isnan(row->eval) && !row->mate) read_eval(value, row);
        }
    }
}

#include "san.h"

#include "text.h"

static bool is_file(char c) { return c >= 'a' && c <= 'h'; }

static bool is_rank(char c) { return c >= '1' && c <= '8'; }

static bool is_square(const char *at) { return is_file(at[0]) && is_rank(at[1]); }

/* Moves `*at` past a prefix, if it is there. */
static bool take(const char **at, const char *prefix) {
    const char *next = *at;
    while (*prefix && *prefix == *next) prefix++, next++;
    if (!*prefix) *at = next;
    return !*prefix;
}

int kf_promotion_of(char letter) {
    static const char letters[] = "nbrq"; /* in the order of the kinds */
    const char *const found = memchr(letters, kf_lower(letter), 4);
    return found ? KF_KNIGHT + (int)(found - letters) : KF_EMPTY;
}

/* A small b is always a file. */
static int piece_of(char letter) {
    if (letter == 'P') return KF_PAWN;
    return kf_lower(letter) == 'k' ? KF_KING : letter == 'b' ? KF_EMPTY : kf_promotion_of(letter);
}

bool kf_is_marks(const char *word) { return !word[strspn(word, "!?+#=-/~:,.")]; }

static bool read_pass(const char *at) {
    return (take(&at, "--") || take(&at, "Z0") || take(&at, "0000") || take(&at, "@@@@") ||
            take(&at, "<>")) &&
           !at[strspn(at, "!?")];
}

/* O-O and O-O-O, in letters or zeros. Only letters may leave out the dashes. */
static int read_castling(const char **at) {
    const char ring = **at;
    int rings = 1;
    if (ring != '0' && kf_lower(ring) != 'o') return KF_EMPTY;
    for (++*at; rings < 3; rings++) {
        const bool dash = **at == '-';
        if ((*at)[dash] != ring || (!dash && ring == '0')) break;
        *at += 1 + dash;
    }
    return rings == 3 ? KF_CASTLE_LONG : rings == 2 ? KF_CASTLE_SHORT : KF_EMPTY;
}

/* Q, =Q, /Q or (Q). */
static int read_promotion(const char **at) {
    const char *const letter = *at + (**at == '=' || **at == '/' || **at == '(');
    const int kind = kf_promotion_of(*letter);
    if (kind) *at = letter + 1 + (**at == '(');
    return kind;
}

static bool read_squares(const char **cursor, kf_san *san) {
    const int named = piece_of(**cursor);
    const char *const first = *cursor + (named != KF_EMPTY), *at = first;
    const bool has_file = is_file(*at), has_rank = is_rank(at[has_file]);
    at += has_file + has_rank;
    const bool takes = *at == 'x' || *at == 'X' || *at == ':';
    at += takes || *at == '-';

    const bool has_origin = is_square(at); /* or else the first square was where it goes */
    if (!has_origin && !is_square(at = first)) return false;
    san->to = (uint8_t)kf_named_square(at);
    san->kind = (uint8_t)(named ? named : KF_PAWN);
    *cursor = at + 2;

    if (has_origin && has_file) san->origins &= KF_FILE_A << (first[0] - 'a');
    if (has_origin && has_rank) san->origins &= KF_RANK_1 << 8 * (first[has_file] - '1');
    if (has_origin && has_file && has_rank) {
        if (!named) san->kind = KF_ANY_PIECE;
    } else if (san->kind == KF_PAWN) {
        const uint64_t file = KF_FILE_A << (san->to & 7);
        if (has_origin && has_rank) return false;
        san->origins &= has_origin && takes ? ~file : has_origin && has_file ? UINT64_MAX : file;
    }
    if ((san->kind == KF_PAWN || san->kind == KF_ANY_PIECE) && (san->to < 8 || san->to >= 56))
        san->promotion = (uint8_t)read_promotion(cursor);
    return true;
}

/* Reads UCI at once, in either case. B1c3 is a bishop's move. */
static bool read_uci(const char *word, kf_san *san) {
    const size_t length = strlen(word);
    if (length < 4 || length > 5 || (word[0] == 'B' && is_file(word[2]))) return false;
    const int from = kf_named_square(word), to = kf_named_square(word + 2);
    if (from < 0 || to < 0) return false;
    const int promotion = to < 8 || to >= 56 ? kf_promotion_of(word[4]) : KF_EMPTY;
    *san = (kf_san){kf_internal_bit(from), KF_ANY_PIECE, (uint8_t)to, (uint8_t)promotion};
    return length == 4 || promotion;
}

bool kf_read_san(const char *word, kf_san *san) {
    if (read_uci(word, san)) return true;
    *san = (kf_san){UINT64_MAX, KF_PASS, 0, KF_EMPTY};
    if (read_pass(word)) return true;
    const char *at = word;
    san->kind = (uint8_t)read_castling(&at);
    if (!san->kind && (at != word || !read_squares(&at, san))) return false;
    at += strspn(at, "+#!?");
    if (!take(&at, "e.p") && !take(&at, "ep")) take(&at, "N"); /* N marks a novelty */
    return kf_is_marks(at);
}

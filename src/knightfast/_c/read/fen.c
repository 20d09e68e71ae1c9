/* The plain reader of FENs. It takes every spelling, and finds every fault. */
#include "fen.h"

#include "setup.h"

/* A letter of the board field: how many squares it covers (0 for no such letter), and with what.
 * A digit has a slot of its own, so that the loop needs no branch to tell it from a piece. */
typedef struct {
    unsigned char width, slot;
} letter;

enum { WHITE_SLOTS = 8 };

#define PIECE(white, black, kind) [white] = {1, WHITE_SLOTS + kind}, [black] = {1, kind}
#define GAP(width) ['0' + width] = {width, KF_EMPTY}
// clang-format off
static const letter letters[256] = {
    PIECE('P', 'p', KF_PAWN), PIECE('N', 'n', KF_KNIGHT), PIECE('B', 'b', KF_BISHOP),
    PIECE('R', 'r', KF_ROOK), PIECE('Q', 'q', KF_QUEEN),  PIECE('K', 'k', KF_KING),
    GAP(1), GAP(2), GAP(3), GAP(4), GAP(5), GAP(6), GAP(7), GAP(8),
};
// clang-format on

static letter letter_of(char c) { return letters[(unsigned char)c]; }

static bool is_piece(char c) { return letter_of(c).slot != KF_EMPTY; }

/* Reads one rank (1 to 8) into `slots`, and moves `*cursor` past it. */
static bool read_rank(const char **cursor, const char *end, int rank, uint64_t *slots,
                      kf_fault *fault) {
    const char *const first = *cursor;
    const char *at = first;
    int file = 0;
    bool after_gap = false, two_digits = false;

    for (; at < end; at++) {
        const letter found = letter_of(*at);
        if (!found.width) {
            if (*at == '~' && at > first && is_piece(at[-1])) continue; /* marks a promotion */
            break;
        }
        slots[found.slot] |= kf_internal_bit(8 * (rank - 1) + (file & 7));
        file += found.width;
        two_digits |= after_gap & (found.slot == KF_EMPTY);
        after_gap = found.slot == KF_EMPTY;
    }
    *cursor = at;
    if (at < end && *at != '/' && *at != '[' && !kf_is_gap(*at)) {
        const char *next = at + 1;
        while (next < end && (*next & 0xc0) == 0x80) next++; /* the rest of its UTF-8 */
        return kf_fail(fault, KF_BAD_LETTER, rank, at, next);
    }
    if (file != 8) return kf_fail(fault, file < 8 ? KF_SHORT_RANK : KF_LONG_RANK, rank, first, at);
    return !two_digits || kf_fail(fault, KF_TWO_DIGITS, rank, first, at);
}

static bool read_placement(kf_board *board, const char **cursor, const char *end, kf_fault *fault) {
    uint64_t slots[2 * WHITE_SLOTS] = {0};
    for (int rank = 8;; rank--, ++*cursor) {
        if (!read_rank(cursor, end, rank, slots, fault)) return false;
        if (rank == 1) break;
        if (*cursor == end || **cursor != '/')
            return kf_fail(fault, KF_FEW_RANKS, 9 - rank, NULL, NULL);
    }
    *board = (kf_board){{0}, 0, KF_NEITHER};
    for (int kind = KF_PAWN; kind <= KF_KING; kind++) {
        kf_put(board, slots[kind], kind, KF_BLACK);
        kf_put(board, slots[WHITE_SLOTS + kind], kind, KF_WHITE);
    }
    return true;
}

/* Checks a crazyhouse pocket: in brackets, or as a ninth rank. */
static bool check_pocket(kf_text pocket, kf_fault *fault) {
    const char *at = pocket.from + 1;
    if (*pocket.from == '/') {
        while (at < pocket.upto && is_piece(*at) && kf_lower(*at) != 'k') at++;
        return at == pocket.upto || kf_fail(fault, KF_MANY_RANKS, 0, pocket.from + 1, pocket.upto);
    }
    while (at < pocket.upto && (is_piece(*at) || *at == '-' || *at == '~')) at++;
    return (*pocket.from == '[' && pocket.upto - at == 1 && *at == ']') ||
           kf_fail(fault, KF_BAD_POCKET, 0, pocket.from, pocket.upto);
}

/* Whether the 16 bytes before `end` hold a v, as "moves" does and no field of a FEN. */
static bool ends_with_a_v(const char *end) {
    const uint64_t lower = 0x20 * KF_EACH_BYTE;
    uint64_t words[2];
    memcpy(words, end - sizeof words, sizeof words);
    return kf_first_equal(words[0] | lower, 'v') | kf_first_equal(words[1] | lower, 'v');
}

/* Returns the end of the side to move, or NULL for a fault. */
static const char *read_turn(kf_board *board, const char *at, const char *end, kf_fault *fault) {
    kf_text word = kf_next_word(at, end);
    if (word.from == at && at < end) {
        if (!check_pocket(word, fault)) return NULL;
        word = kf_next_word(word.upto, end);
    }
    board->turn = KF_NEITHER;
    if (word.from == end) return end;

    const char side = kf_lower(*word.from);
    const bool alone = word.upto - word.from == 1;
    if ((side != 'w' && side != 'b') || (!alone && word.from[1] != ';')) {
        kf_fail(fault, KF_BAD_TURN, 0, word.from, word.upto);
        return NULL;
    }
    board->turn = side == 'w';
    return alone ? word.upto : end;
}

/* Only a UCI command's moves make the other fields matter to a board. */
static bool play_any_moves(kf_board *board, const char *at, const char *end, kf_fault *fault) {
    if (!at) return false;
    kf_text word = kf_next_word(at, end);
    while (word.from < end && !kf_spells(word, "moves")) word = kf_next_word(word.upto, end);
    if (word.from == end) return true;
    kf_game game = kf_game_of(board);
    const bool is_fine = kf_read_state(&game, (kf_text){at, end}, fault);
    *board = game.board;
    return is_fine;
}

bool kf_is_usual_tail(const char *at, const char *end) {
    return end - at > 2 && end - at <= 18 && at[0] == ' ' && at[2] == ' ' &&
           (at[1] == 'w') | (at[1] == 'b') && !ends_with_a_v(end);
}

bool kf_read_fields(kf_board *board, const char *at, const char *end, kf_fault *fault) {
    if (!kf_is_usual_tail(at, end))
        return play_any_moves(board, read_turn(board, at, end, fault), end, fault);
    board->turn = at[1] == 'w';
    return true;
}

const char *kf_read_board(kf_board *board, kf_text fen, kf_fault *fault) {
    const char *const end = fen.upto, *at = fen.from;
    if (end - at > KF_MAX_TEXT) {
        kf_fail(fault, KF_LONG_FEN, 0, NULL, NULL);
        return NULL;
    }
    if (read_placement(board, &at, end, fault)) return read_turn(board, at, end, fault);

    /* Only now look for spaces and the words of a UCI command, which few FENs begin with. */
    *fault = (kf_fault){0};
    kf_text word = kf_next_word(fen.from, end);
    if (kf_spells(word, "position")) word = kf_next_word(word.upto, end);
    if (kf_spells(word, "startpos")) {
        *board = kf_initial.board;
        word = kf_next_word(word.upto, end);
        if (word.from == end || kf_spells(word, "moves")) return word.from;
        kf_fail(fault, KF_AFTER_STARTPOS, 0, word.from, word.upto);
        return NULL;
    }
    if (kf_spells(word, "fen")) word = kf_next_word(word.upto, end);
    at = word.from;
    if (at == end) kf_fail(fault, KF_NO_BOARD, 0, NULL, NULL);
    if (at == end || !read_placement(board, &at, end, fault)) return NULL;
    return read_turn(board, at, end, fault);
}

bool kf_read_fen(kf_board *board, const char *text, size_t length, kf_fault *fault) {
    const kf_text fen = {text, text + length};
    return play_any_moves(board, kf_read_board(board, fen, fault), fen.upto, fault);
}

size_t kf_write_fen(const kf_board *board, char *out) {
    char *at = out;
    for (int first = 56; first >= 0; first -= 8) {
        int gap = 0;
        for (int square = first; square < first + 8; square++) {
            const int kind = kf_kind_at(board, square);
            /* Without a branch: a further empty square writes over the digit before it. */
            at -= !kind && gap;
            gap = kind ? 0 : gap + 1;
            *at++ = kind ? " pnbrqk  PNBRQK"[kind + 8 * (board->white >> square & 1)]
                         : (char)('0' + gap);
        }
        *at++ = first ? '/' : ' ';
    }
    if (board->turn == KF_NEITHER) return (size_t)(at - 1 - out);
    *at++ = board->turn == KF_WHITE ? 'w' : 'b';
    return (size_t)(at - out);
}

/* Reads a FEN or an EPD line: the board strictly, then the side to move, and nothing more. */
#ifndef KF_FEN_H
#define KF_FEN_H

#include <string.h>

#include "board.h"
#include "text.h"

/* A letter of the board field: how many squares it covers (0 for no such letter), and with what.
 * A digit has a slot of its own, so that the loop needs no branch to tell it from a piece. */
typedef struct {
    unsigned char width, slot;
} kf_letter;

enum { KF_GAP = 2 * KF_KINDS };

#define KF_PIECE(white, black, kind) [white] = {1, kind}, [black] = {1, KF_KINDS + kind}
static const kf_letter kf_letters[256] = {
    KF_PIECE('P', 'p', KF_PAWN), KF_PIECE('N', 'n', KF_KNIGHT), KF_PIECE('B', 'b', KF_BISHOP),
    KF_PIECE('R', 'r', KF_ROOK), KF_PIECE('Q', 'q', KF_QUEEN),  KF_PIECE('K', 'k', KF_KING),
    ['1'] = {1, KF_GAP}, ['2'] = {2, KF_GAP}, ['3'] = {3, KF_GAP}, ['4'] = {4, KF_GAP},
    ['5'] = {5, KF_GAP}, ['6'] = {6, KF_GAP}, ['7'] = {7, KF_GAP}, ['8'] = {8, KF_GAP},
};
#undef KF_PIECE

static inline kf_letter kf_letter_of(char c) { return kf_letters[(unsigned char)c]; }

static inline bool kf_is_piece(char c) {
    return kf_letter_of(c).width && kf_letter_of(c).slot != KF_GAP;
}

static inline bool kf_ends_rank(const char *at, const char *end) {
    return at == end || *at == '/' || *at == '[' || kf_is_space(*at);
}

/* Reads one rank (1 to 8) into `slots`, and moves `*cursor` past it. */
static inline kf_fault kf_read_rank(const char **cursor, const char *end, int rank,
                                    uint64_t *slots) {
    const char *const first = *cursor;
    const char *at = first;
    int file = 0;
    bool after_gap = false, two_digits = false;

    for (; at < end; at++) {
        const kf_letter letter = kf_letter_of(*at);
        if (!letter.width) {
            if (*at == '~' && at > first && kf_is_piece(at[-1])) continue; /* marks a promotion */
            break;
        }
        slots[letter.slot] |= kf_internal_bit(8 * (rank - 1) + (file & 7));
        file += letter.width;
        two_digits |= after_gap & (letter.slot == KF_GAP);
        after_gap = letter.slot == KF_GAP;
    }
    *cursor = at;
    if (!kf_ends_rank(at, end)) return kf_fail(KF_BAD_LETTER, rank, at, end);
    if (file != 8) return kf_fail(file < 8 ? KF_SHORT_RANK : KF_LONG_RANK, rank, first, at);
    return two_digits ? kf_fail(KF_TWO_DIGITS, rank, first, at) : kf_fine();
}

/* Moves `*cursor` past a crazyhouse pocket: in brackets, or as a ninth rank. */
static inline kf_fault kf_skip_pocket(const char **cursor, const char *end) {
    const char *const first = *cursor, *const last = kf_skip_word(first, end);
    const char *at = first + 1;
    *cursor = last;
    if (first == last) return kf_fine();

    if (*first == '/') {
        while (at < last && kf_is_piece(*at) && kf_lower(*at) != 'k') at++;
        return at == last ? kf_fine() : kf_fail(KF_MANY_RANKS, 0, first + 1, last);
    }
    while (at < last && (kf_is_piece(*at) || *at == '-' || *at == '~')) at++;
    return last - at == 1 && *at == ']' ? kf_fine() : kf_fail(KF_BAD_POCKET, 0, first, last);
}

static inline kf_fault kf_read_turn(kf_board *board, const char *at, const char *end) {
    const char *const first = kf_skip_spaces(at, end), *const last = kf_skip_word(first, end);
    board->turn = KF_NOT_GIVEN;
    if (first == last) return kf_fine();

    const char side = kf_lower(*first);
    const bool alone = last - first == 1 || (last - first == 2 && first[1] == ';');
    if (!alone || (side != 'w' && side != 'b')) return kf_fail(KF_BAD_TURN, 0, first, last);
    board->turn = side == 'w' ? KF_WHITE : KF_BLACK;
    return kf_fine();
}

static inline kf_fault kf_read_fen(kf_board *board, const char *text, size_t length) {
    if (length > KF_MAX_TEXT) return kf_fail(KF_TOO_LONG, 0, text, text);
    const char *const end = text + length;
    const char *at = kf_skip_spaces(text, end);
    uint64_t slots[KF_GAP + 1] = {0};
    kf_fault fault;
    if (at == end) return kf_fail(KF_NO_BOARD, 0, at, at);

    for (int rank = 8;; rank--, at++) {
        fault = kf_read_rank(&at, end, rank, slots);
        if (fault.code) return fault;
        if (rank == 1) break;
        if (at == end || *at != '/') return kf_fail(KF_FEW_RANKS, 9 - rank, at, at);
    }
    memcpy(board->pieces, slots, sizeof board->pieces);
    fault = kf_skip_pocket(&at, end);
    return fault.code ? fault : kf_read_turn(board, at, end);
}

#endif

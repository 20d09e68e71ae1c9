/* Squares, masks, targets and sides from cells. Of text, these read the usual spellings; what they
 * refuse goes to _squares.py, which has the last word. */
#include "cells.h"

static inline bool is_space(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }

static inline kf_text stripped(kf_cell cell) {
    kf_text text = kf_text_of(cell);
    while (text.from < text.upto && is_space(*text.from)) text.from++;
    while (text.from < text.upto && is_space(text.upto[-1])) text.upto--;
    return text;
}

static inline bool refuse(kf_fault *fault, kf_fault_code code) {
    return kf_fail(fault, code, 0, NULL, NULL);
}

static inline bool refuse_type(kf_cell cell, kf_fault *fault) {
    return refuse(fault, cell.tag == KF_MISSING ? KF_NULL : KF_REFUSED);
}

static inline bool is_blank(kf_cell cell) {
    if (cell.tag < 0) return cell.tag == KF_MISSING;
    const kf_text text = stripped(cell);
    return text.from == text.upto;
}

static inline bool read_square(kf_cell cell, uint8_t *out, kf_fault *fault) {
    if (cell.tag >= 0) {
        const kf_text name = cell.tag == 2 ? kf_text_of(cell) : stripped(cell);
        const int square = name.upto - name.from == 2 ? kf_named_square(name.from) : -1;
        *out = (uint8_t)square;
        return square >= 0 || refuse(fault, KF_BAD_NAME);
    }
    *out = (uint8_t)cell.bits;
    if (cell.tag == KF_PARSED || (cell.tag == KF_INTEGER && cell.bits < 64)) return true;
    return cell.tag >= KF_NEGATIVE ? refuse(fault, KF_OFF_BOARD) : refuse_type(cell, fault);
}

static inline bool read_square_or_negative(kf_cell cell, uint8_t *out, kf_fault *fault) {
    *out = KF_NO_SQUARE;
    return cell.tag == KF_NEGATIVE || read_square(cell, out, fault);
}

static inline bool read_square_or_blank(kf_cell cell, uint8_t *out, kf_fault *fault) {
    *out = KF_NO_SQUARE;
    return is_blank(cell) || read_square(cell, out, fault);
}

static inline bool read_side(kf_cell cell, int8_t *out, kf_fault *fault) {
    *out = is_blank(cell) ? KF_NEITHER : cell.bits != 0;
    if (*out == KF_NEITHER || cell.tag == KF_BOOL) return true;
    if (cell.tag == KF_INTEGER && cell.bits <= 1) return true;
    if (cell.tag < KF_NEGATIVE) return refuse_type(cell, fault);
    if (cell.tag < 0) return refuse(fault, KF_BAD_SIDE);
    const kf_text word = stripped(cell);
    *out = kf_spells(word, "white") || kf_spells(word, "w");
    return *out || kf_spells(word, "black") || kf_spells(word, "b") || refuse(fault, KF_BAD_SIDE);
}

static inline bool read_turn(kf_cell cell, int8_t *out, kf_fault *fault) {
    *out = KF_NEITHER;
    return (cell.tag == KF_NEGATIVE && cell.bits == UINT64_MAX) || read_side(cell, out, fault);
}

static inline bool is_separator(char c) { return c == ',' || is_space(c); }

static inline bool read_names(kf_text text, uint64_t *out) {
    *out = 0;
    for (const char *at = text.from; at < text.upto; at++) {
        if (is_separator(*at)) continue;
        const int square = text.upto - at < 2 ? -1 : kf_named_square(at);
        if (square < 0 || (text.upto - at > 2 && !is_separator(at[2]))) return false;
        *out |= kf_internal_bit(square);
        at++;
    }
    return true;
}

static inline bool read_hex(const char *at, const char *end, uint64_t *out) {
    bool is_number = at < end && end - at <= 16;
    uint64_t number = 0;
    for (; at < end; at++) {
        /* No branch on the kind of digit: it would be mispredicted for every third one. */
        is_number &= ((uint8_t)(*at - '0') < 10) | ((uint8_t)((*at | 0x20) - 'a') < 6);
        number = number << 4 | (uint64_t)((*at & 15) + 9 * (*at >> 6 & 1));
    }
    *out = number;
    return is_number;
}

/* Of 20 digits, only the last can carry. */
static inline bool read_decimal(const char *at, const char *end, uint64_t *out) {
    bool is_number = at < end && end - at <= 20;
    uint64_t before = 0, number = 0;
    for (; at < end; at++) {
        is_number &= kf_is_digit(*at);
        before = number;
        number = 10 * before + (uint64_t)(*at & 15);
    }
    *out = number;
    return is_number && number / 10 == before;
}

static inline bool read_mask(kf_cell cell, uint64_t *out, kf_fault *fault) {
    *out = cell.bits;
    if (cell.tag < 0)
        return cell.tag >= KF_NEGATIVE || cell.tag == KF_PARSED || refuse_type(cell, fault);
    const kf_text text = stripped(cell);
    if (cell.tag > KF_MAX_LISTED) return refuse(fault, KF_REFUSED);
    if (text.from == text.upto || *text.from > '9')
        return read_names(text, out) || refuse(fault, KF_REFUSED);

    const char *const digits = text.from + (*text.from == '-');
    const bool is_hex = text.upto - digits >= 2 && digits[0] == '0' && kf_lower(digits[1]) == 'x';
    const bool is_number =
        is_hex ? read_hex(digits + 2, text.upto, out) : read_decimal(digits, text.upto, out);
    if (digits != text.from) *out = 0 - *out;
    return is_number || refuse(fault, KF_REFUSED);
}

static inline bool read_blocked(kf_cell cell, uint64_t *out, kf_fault *fault) {
    *out = 0;
    return cell.tag == KF_MISSING || read_mask(cell, out, fault);
}

static inline bool read_target_mask(kf_cell cell, kf_target *out, kf_fault *fault) {
    out->words = 0;
    return read_mask(cell, &out->squares, fault);
}

static inline bool read_target(kf_cell cell, kf_target *out, kf_fault *fault) {
    uint8_t square;
    *out = (kf_target){cell.bits, 0};
    if (cell.tag == KF_PARSED) return true;
    const bool is_square = read_square(cell, &square, fault);
    out->squares = is_square ? kf_internal_bit(square) : 0;
    if (is_square || cell.tag < 0) return is_square;

    const kf_text text = stripped(cell);
    out->words = kf_spells(text, "check")     ? KF_CHECKS
                 : kf_spells(text, "outpost") ? KF_OUTPOSTS
                 : kf_spells(text, "fork")    ? KF_FORKS
                                              : 0;
    if (out->words) return true;
    const bool is_list = cell.tag <= KF_MAX_LISTED && read_names(text, &out->squares);
    return (is_list && out->squares & (out->squares - 1)) || refuse(fault, KF_BAD_TARGET);
}

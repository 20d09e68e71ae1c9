/* Squares, masks, targets and sides from cells. For text these are the rules of _squares.py, and a
 * property test holds the two together. */
#include "cells.h"

/* The bytes in the white space at `at`, as Python's str.split knows it; 0 for anything else. */
static inline int space_at(const char *at, const char *end) {
    const unsigned char *const bytes = (const unsigned char *)at;
    if (*bytes <= ' ') return *bytes >= 0x1c || (*bytes >= '\t' && *bytes <= '\r');
    if (*bytes == 0xc2) return end - at > 1 && (bytes[1] == 0x85 || bytes[1] == 0xa0) ? 2 : 0;
    if ((*bytes & 0xf0) != 0xe0 || end - at < 3) return 0;
    const int code = (bytes[0] & 15) << 12 | (bytes[1] & 63) << 6 | (bytes[2] & 63);
    const bool is_space = (code >= 0x2000 && code <= 0x200a) || code == 0x1680 || code == 0x2028 ||
                          code == 0x2029 || code == 0x202f || code == 0x205f || code == 0x3000;
    return is_space ? 3 : 0;
}

static inline bool is_continuation(char c) { return (c & 0xc0) == 0x80; }

static inline kf_text stripped(kf_cell cell) {
    kf_text text = kf_text_of(cell);
    for (int width; text.from < text.upto && (width = space_at(text.from, text.upto));)
        text.from += width;
    while (text.from < text.upto) {
        const char *last = text.upto - 1;
        while (last > text.from && is_continuation(*last)) last--;
        if (space_at(last, text.upto) != text.upto - last) break;
        text.upto = last;
    }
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

static inline int square_named(kf_text text) {
    return text.upto - text.from == 2 ? kf_named_square(text.from) : -1;
}

static inline bool read_square(kf_cell cell, uint8_t *out, kf_fault *fault) {
    if (cell.tag >= 0) {
        const int square = square_named(cell.tag == 2 ? kf_text_of(cell) : stripped(cell));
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

/* The bytes in the comma or white space at `at`. */
static inline int separator_at(const char *at, const char *end) {
    return *at == ',' ? 1 : space_at(at, end);
}

/* Reads a list of names, and counts them. */
static inline bool read_names(kf_text text, uint64_t *out, int *count, kf_fault *fault) {
    *out = 0;
    for (*count = 0; text.from < text.upto;) {
        const int skipped = separator_at(text.from, text.upto);
        text.from += skipped;
        if (skipped) continue;

        kf_text word = {text.from, text.from + 1};
        while (word.upto < text.upto && !separator_at(word.upto, text.upto)) word.upto++;
        const int square = square_named(word);
        if (square < 0) return kf_fail(fault, KF_BAD_ITEM, 0, word.from, word.upto);
        *out |= kf_internal_bit(square);
        ++*count;
        text.from = word.upto;
    }
    return true;
}

/* A number's size: `low` + 2**64 * `high`, where `high` stops growing once it is too large. */
typedef struct {
    bool is_number;
    uint64_t low, high;
} magnitude;

static inline magnitude read_hex(const char *at, const char *end) {
    magnitude size = {at < end, 0, 0};
    for (; at < end; at++) {
        /* No branch on the kind of digit: it would be mispredicted for every third one. */
        size.is_number &= ((uint8_t)(*at - '0') < 10) | ((uint8_t)((*at | 0x20) - 'a') < 6);
        size.high = (uint64_t)(size.high != 0) << 4 | size.low >> 60;
        size.low = size.low << 4 | (uint64_t)((*at & 15) + 9 * (*at >> 6 & 1));
    }
    return size;
}

/* Exact for up to 20 digits, of which only the last can carry. */
static inline magnitude read_decimal(const char *at, const char *end) {
    magnitude size = {at < end, 0, 0};
    uint64_t before = 0;
    for (; at < end; at++) {
        size.is_number &= kf_is_digit(*at);
        before = size.low;
        size.low = 10 * before + (uint64_t)(*at & 15);
    }
    const uint64_t tenth = UINT64_MAX / 10;
    size.high = before > tenth ? 2 : before == tenth && size.low < tenth;
    return size;
}

static inline bool is_too_long(kf_cell cell) {
    if (cell.tag <= KF_MAX_LISTED || cell.tag > 4 * KF_MAX_LISTED) return cell.tag > KF_MAX_LISTED;
    int characters = 0;
    for (kf_text text = kf_text_of(cell); text.from < text.upto; text.from++)
        characters += !is_continuation(*text.from);
    return characters > KF_MAX_LISTED;
}

static inline bool read_mask(kf_cell cell, uint64_t *out, kf_fault *fault) {
    enum { MOST_DIGITS = 20 };
    int count;
    *out = cell.bits;
    if (cell.tag < 0)
        return cell.tag >= KF_NEGATIVE || cell.tag == KF_PARSED || refuse_type(cell, fault);
    if (is_too_long(cell)) return kf_fail(fault, KF_LONG_LIST, KF_MAX_LISTED, NULL, NULL);

    const kf_text text = stripped(cell);
    if (text.from == text.upto || *text.from > '9') return read_names(text, out, &count, fault);
    const bool is_negative = *text.from == '-', has_plus = *text.from == '+';
    const char *const digits = text.from + (is_negative | has_plus);
    const bool is_hex =
        !has_plus && text.upto - digits >= 2 && digits[0] == '0' && kf_lower(digits[1]) == 'x';
    const magnitude size =
        is_hex ? read_hex(digits + 2, text.upto) : read_decimal(digits, text.upto);

    if (!size.is_number) return read_names(text, out, &count, fault);
    if (!is_hex && text.upto - digits > MOST_DIGITS) return refuse(fault, KF_LONG_DECIMAL);
    *out = is_negative ? 0 - size.low : size.low;
    return !size.high || (is_negative && size.high == 1 && !size.low) ||
           kf_fail(fault, KF_WIDE_MASK, 0, text.from, text.upto);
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
    int count;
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
    return out->words ||
           (!is_too_long(cell) && read_names(text, &out->squares, &count, fault) && count > 1) ||
           refuse(fault, KF_BAD_TARGET);
}

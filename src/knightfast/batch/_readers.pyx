"""Reads squares, masks and the like from cells, without the GIL.

These readers settle integers, nulls and the plain spellings. They leave any other text or object
to the facade's parsers, which also word every error.
Each takes `cells`, fills `out`, flags the rows that it left in `undecided`, and counts those.
"""

from libc.stdint cimport UINT64_MAX, int64_t, uint8_t, uint16_t, uint32_t, uint64_t
from libc.string cimport strlen

from knightfast._position.api cimport *
from knightfast.batch._cells cimport *

cdef enum:
    NO_SQUARE = 64
    LONGEST_PLAIN = 256  # characters; room for all 64 names with a comma and a space each

NAMELESS = NO_SQUARE

ctypedef const Cell[::1] Cells

ctypedef fused Value:
    uint8_t
    uint64_t
    kf_target
    Cell

ctypedef fused Unsigned:
    uint8_t
    uint16_t
    uint32_t
    uint64_t


# ---- One cell ----------------------------------------------------------------------------------

cdef inline Cell stripped(Cell cell) noexcept nogil:
    while cell.tag > 0 and text_of(cell)[0] == c" ":
        cell.bits += 1
        cell.tag -= 1
    while cell.tag > 0 and text_of(cell)[cell.tag - 1] == c" ":
        cell.tag -= 1
    return cell


cdef inline bint spells(Cell cell, const char *word) noexcept nogil:
    cdef int64_t at
    if cell.tag != <int64_t>strlen(word):
        return False
    for at in range(cell.tag):
        if kf_lower(text_of(cell)[at]) != word[at]:
            return False
    return True


cdef bint read_square(Cell cell, uint8_t *out) noexcept nogil:
    if cell.tag > 2:
        cell = stripped(cell)
    if cell.tag == 2:
        out[0] = <uint8_t>kf_named_square(text_of(cell))
        return out[0] < 64
    out[0] = <uint8_t>cell.bits
    return cell.tag == INTEGER and cell.bits < 64


cdef inline bint read_square_or_negative(Cell cell, uint8_t *out) noexcept nogil:
    out[0] = NO_SQUARE
    return cell.tag == NEGATIVE or read_square(cell, out)


cdef inline bint is_blank(Cell cell) noexcept nogil:
    return cell.tag == MISSING or stripped(cell).tag == 0


cdef inline bint read_knight(Cell cell, uint8_t *out) noexcept nogil:
    out[0] = KF_NOT_GIVEN
    return is_blank(cell) or read_square(cell, out)


cdef inline bint read_side(Cell cell, uint8_t *out) noexcept nogil:
    cell = stripped(cell)
    if is_blank(cell):
        out[0] = KF_NOT_GIVEN
    elif cell.tag == BOOL:
        out[0] = KF_WHITE if cell.bits else KF_BLACK
    else:
        out[0] = KF_WHITE if spells(cell, b"white") else KF_BLACK
        return out[0] == KF_WHITE or spells(cell, b"black")
    return True


cdef inline int read_names(const char *at, const char *end, uint64_t *out) noexcept nogil:
    """Return the number of names in a text, or -1 if it holds anything else."""
    cdef int square, count = 0
    out[0] = 0
    while at < end:
        if at[0] in b" ,":
            at += 1
            continue
        square = kf_named_square(at) if end - at == 2 or (end - at > 2 and at[2] in b" ,") else -1
        if square < 0:
            return -1
        out[0] |= <uint64_t>1 << square
        count += 1
        at += 2
    return count


cdef inline bint read_hex(const char *at, const char *end, uint64_t *out) noexcept nogil:
    cdef uint64_t number = 0
    cdef uint8_t digit, letter
    cdef bint plain = 0 < end - at <= 16
    while at < end:
        # No branch on the kind of digit: it would be mispredicted for every third one.
        digit, letter = at[0] - c"0", (at[0] | 0x20) - c"a"
        plain &= (digit < 10) | (letter < 6)
        number = number << 4 | <uint64_t>((at[0] & 15) + 9 * (at[0] >> 6 & 1))
        at += 1
    out[0] = number
    return plain


cdef inline bint read_decimal(const char *at, const char *end, uint64_t *out) noexcept nogil:
    cdef uint64_t number = 0
    cdef uint8_t digit
    cdef bint negative = at[0] == c"-"
    at += negative
    cdef bint plain = 0 < end - at <= 20
    while at < end:
        digit = at[0] - c"0"
        plain &= digit < 10
        if number >= UINT64_MAX // 10:
            plain &= number == UINT64_MAX // 10 and digit <= UINT64_MAX % 10
        number = number * 10 + digit
        at += 1
    out[0] = 0 - number if negative else number
    return plain


cdef bint read_mask(Cell cell, uint64_t *out) noexcept nogil:
    out[0] = cell.bits
    if not 0 <= cell.tag <= LONGEST_PLAIN:
        return cell.tag == INTEGER or cell.tag == NEGATIVE
    cell = stripped(cell)
    cdef const char *text = text_of(cell)
    if cell.tag >= 2 and text[0] == c"0" and kf_lower(text[1]) == c"x":
        return read_hex(text + 2, text + cell.tag, out)
    if cell.tag and (c"0" <= text[0] <= c"9" or text[0] == c"-"):
        return read_decimal(text, text + cell.tag, out)
    return read_names(text, text + cell.tag, out) >= 0


cdef inline bint read_target(Cell cell, kf_target *out) noexcept nogil:
    cdef uint8_t square
    out[0] = kf_target(0, KF_TARGET_SQUARES)
    if read_square(cell, &square):
        out.squares = <uint64_t>1 << square
    elif spells(stripped(cell), b"check"):
        out.kind = KF_TARGET_CHECK
    elif spells(stripped(cell), b"outpost"):
        out.kind = KF_TARGET_OUTPOST
    else:
        return (
            0 < cell.tag <= LONGEST_PLAIN
            and read_names(text_of(cell), text_of(cell) + cell.tag, &out.squares) > 1
        )
    return True


cdef inline bint read_target_mask(Cell cell, kf_target *out) noexcept nogil:
    out.kind = KF_TARGET_SQUARES
    return read_mask(cell, &out.squares)


cdef inline bint read_text(Cell cell, Cell *out) noexcept nogil:
    out[0] = cell
    return cell.tag >= 0


cdef inline bint read_optional_text(Cell cell, Cell *out) noexcept nogil:
    return read_text(cell, out) or cell.tag == MISSING


# ---- Columns -----------------------------------------------------------------------------------

cdef inline Py_ssize_t each(
    bint (*read)(Cell, Value *) noexcept nogil, Cells cells, Value *out, uint8_t[::1] undecided
) noexcept:
    cdef Py_ssize_t row, count = 0
    cdef bint left
    with nogil:
        for row in range(cells.shape[0]):
            left = not read(cells[row], out + row)
            undecided[row] = left
            count += left
    return count


def squares(Cells cells, uint8_t[::1] out, uint8_t[::1] undecided):
    return each[uint8_t](read_square, cells, &out[0], undecided)


def squares_or_negatives(Cells cells, uint8_t[::1] out, uint8_t[::1] undecided):
    return each[uint8_t](read_square_or_negative, cells, &out[0], undecided)


def knights(Cells cells, uint8_t[::1] out, uint8_t[::1] undecided):
    return each[uint8_t](read_knight, cells, &out[0], undecided)


def sides(Cells cells, uint8_t[::1] out, uint8_t[::1] undecided):
    return each[uint8_t](read_side, cells, &out[0], undecided)


def masks(Cells cells, uint64_t[::1] out, uint8_t[::1] undecided):
    return each[uint64_t](read_mask, cells, &out[0], undecided)


def targets(Cells cells, kf_target[::1] out, uint8_t[::1] undecided):
    return each[kf_target](read_target, cells, &out[0], undecided)


def target_masks(Cells cells, kf_target[::1] out, uint8_t[::1] undecided):
    return each[kf_target](read_target_mask, cells, &out[0], undecided)


def texts(Cells cells, Cell[::1] out, uint8_t[::1] undecided):
    return each[Cell](read_text, cells, &out[0], undecided)


def optional_texts(Cells cells, Cell[::1] out, uint8_t[::1] undecided):
    return each[Cell](read_optional_text, cells, &out[0], undecided)


def all_on_board(const uint8_t[::1] squares):
    """Return whether every byte is a square."""
    cdef Py_ssize_t row
    cdef uint8_t seen = 0
    with nogil:
        for row in range(squares.shape[0]):
            seen |= squares[row]
    return seen < 64


def narrow(const Unsigned[::1] numbers, uint8_t[::1] out):
    """Copy numbers into bytes, and return whether all were squares before the narrowing."""
    cdef Py_ssize_t row
    cdef Unsigned seen = 0
    with nogil:
        for row in range(numbers.shape[0]):
            seen |= numbers[row]
            out[row] = <uint8_t>numbers[row]
    return seen < 64

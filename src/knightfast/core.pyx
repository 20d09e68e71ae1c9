# Built-in functions are called faster than Cython's own; "clinic" keeps their signatures.
# cython: binding=False, embedsignature=True, embedsignature.format=clinic
"""The level-by-level bitboard search, for hot loops: integers only, checked, positional.

Squares are 0 (a1) to 63 (h8), bit n of a mask is square n, and unreachable is -1.
"""

from cpython.long cimport PyLong_AsLongAndOverflow
from cpython.unicode cimport PyUnicode_1BYTE_DATA, PyUnicode_1BYTE_KIND, PyUnicode_KIND
from libc.stdint cimport int8_t, int64_t, uint64_t, uintptr_t

from knightfast._errors import as_integer, parse_flag, refusal
from knightfast._squares import (
    MAX_LISTED,
    NAMES,
    Mask,
    mask_integer,
    parse_blocked,
    parse_ends,
    square_integer,
)


cdef extern from "knightfast.h" nogil:
    uint64_t kf_internal_bit(int square) noexcept
    int kf_internal_lowest(uint64_t mask) noexcept
    int64_t kf_internal_tally(int start, int end, uint64_t blocked, int distance) noexcept
    void kf_internal_map(uint64_t starts, uint64_t blocked, uint64_t landings, int8_t *out) noexcept

cdef extern from *:
    """
    /* Reads an int of 0 .. 2**64 - 1. Where a long holds that, its reader is the faster. */
    static inline int read_unsigned(PyObject *number, uint64_t *out) {
        *out = sizeof(long) == 8 ? PyLong_AsUnsignedLong(number)
                                 : PyLong_AsUnsignedLongLong(number);
        if (*out != UINT64_MAX || !PyErr_Occurred()) return 1;
        PyErr_Clear();
        return 0;
    }
    """
    bint read_unsigned(object number, uint64_t *out) noexcept

cdef tuple SQUARE_NAMES = NAMES
cdef object MASK = Mask
cdef Py_ssize_t LONGEST_LIST = MAX_LISTED


# ---- Arguments -----------------------------------------------------------------------------------
# They are untyped because Cython's own conversions would take 1.9 and refuse ~mask. A plain
# spelling passes at once; anything else is judged by the rules in _squares.

cdef inline int plain_square(object value) noexcept:
    """Return an int of 0..63, and -1 for anything else."""
    cdef int overflow
    cdef long number = PyLong_AsLongAndOverflow(value, &overflow) if type(value) is int else -1
    return <int>number if 0 <= number < 64 else -1


cdef inline int named(unsigned letter, unsigned digit) noexcept:
    """Return the square of a name in lower case, and -1 for any other two characters."""
    cdef unsigned file = letter - ord("a"), rank = digit - ord("1")
    return <int>(file + 8 * rank) if file < 8 and rank < 8 else -1


cdef inline int plain_name(object value) noexcept:
    if type(value) is not str or len(<str>value) != 2:
        return -1
    return named(ord((<str>value)[0]), ord((<str>value)[1]))


cdef inline bint plain_mask(object value, uint64_t *mask) except -1:
    if type(value) is not int and type(value) is not MASK:
        return False
    if value >= 0:
        return read_unsigned(value, mask)
    cdef bint in_range = read_unsigned(~value, mask)
    mask[0] = ~mask[0]
    return in_range


cdef uint64_t plain_text(str value) noexcept:
    """Return the mask of a text such as "d4 e5" or "d4,e5", and 0 for any other."""
    if PyUnicode_KIND(value) != PyUnicode_1BYTE_KIND:
        return 0
    cdef const unsigned char *text = PyUnicode_1BYTE_DATA(value)
    cdef Py_ssize_t at, length = len(value)
    cdef uint64_t mask = 0
    cdef int square
    if length % 3 != 2 or length > LONGEST_LIST:
        return 0
    for at in range(0, length, 3):
        square = named(text[at], text[at + 1])
        if square < 0 or (at and text[at - 1] not in b" ,"):
            return 0
        mask |= kf_internal_bit(square)
    return mask


cdef uint64_t plain_names(object value) except? 1:
    """Return the mask of a plain text, or of a list, tuple or set of plain names, and else 0."""
    if type(value) is str:
        return plain_text(value)
    if type(value) not in (list, tuple, set, frozenset) or len(value) > LONGEST_LIST:
        return 0
    cdef uint64_t mask = 0
    cdef int square
    for item in value:
        square = plain_name(item)
        if square < 0:
            return 0
        mask |= kf_internal_bit(square)
    return mask


cdef inline int as_square(object value, str argument) except -1:
    cdef int square = plain_square(value)
    return square if square >= 0 else square_integer(value, argument)


cdef inline uint64_t as_mask(object value, str argument) except? 1:
    cdef uint64_t mask = 0
    if plain_mask(value, &mask):
        return mask
    return mask_integer(value, argument)


cdef inline int as_limit(object value) except -2:
    """Return `within` as a C int. No route has 64 moves, so a larger limit is none."""
    cdef int limit = plain_square(value)
    if limit >= 0 or type(value) is int:
        return limit
    number = as_integer(value)
    if number is None:
        raise TypeError(refusal("within", "an integer", value))
    return plain_square(number)


# ---- The header's functions ----------------------------------------------------------------------

cdef inline int moves_between(int start, int end, uint64_t blocked) noexcept:
    return kf_distance(start, end, blocked) if blocked else kf_empty_distance(start, end)


def attacks(square, /):
    """Return the mask of the squares that a knight on a square attacks."""
    return kf_attacks(as_square(square, "square"))


def expand(mask, /):
    """Return the mask of the squares that the knights of a mask attack."""
    return kf_expand(as_mask(mask, "mask"))


def empty_distance(start, end, /):
    """Return the fewest moves between two squares of an empty board."""
    return kf_empty_distance(as_square(start, "start"), as_square(end, "end"))


def distance(start, end, blocked=0, /):
    """Return the fewest moves between two squares, or -1."""
    return moves_between(
        as_square(start, "start"), as_square(end, "end"), as_mask(blocked, "blocked")
    )


def mask_distance(starts, ends, blocked=0, /):
    """Return the fewest moves from any square of one mask to any of another, or -1."""
    return kf_mask_distance(
        as_mask(starts, "starts"), as_mask(ends, "ends"), as_mask(blocked, "blocked")
    )


def distance_within(start, end, blocked, within, /):
    """Return `distance`, but -1 past `within` moves; a negative `within` is no limit."""
    return kf_distance_within(
        as_square(start, "start"),
        as_square(end, "end"),
        as_mask(blocked, "blocked"),
        as_limit(within),
    )


def mask_distance_within(starts, ends, blocked, within, /):
    """Return `mask_distance`, but -1 past `within` moves; a negative `within` is no limit."""
    return kf_mask_distance_within(
        as_mask(starts, "starts"),
        as_mask(ends, "ends"),
        as_mask(blocked, "blocked"),
        as_limit(within),
    )


def reachable(starts, blocked=0, within=-1, /):
    """Return the mask of the squares at most `within` moves from a mask, which it includes."""
    return kf_reachable(as_mask(starts, "starts"), as_mask(blocked, "blocked"), as_limit(within))


def next_squares(start, ends, blocked=0, /):
    """Return the mask of the second squares of the shortest paths from a square to a mask."""
    return kf_next_squares(
        as_square(start, "start"), as_mask(ends, "ends"), as_mask(blocked, "blocked")
    )


def count_paths(start, end, blocked=0, /):
    """Return the number of shortest paths between two squares."""
    return kf_count_paths(
        as_square(start, "start"), as_square(end, "end"), as_mask(blocked, "blocked")
    )


# ---- Levels --------------------------------------------------------------------------------------

def levels(starts, blocked=0, /):
    """Return the masks of the squares first reached after 0, 1, 2, ... moves; none is empty."""
    cdef uint64_t level = as_mask(starts, "starts")
    cdef uint64_t unseen = ~(as_mask(blocked, "blocked") | level)
    found = []
    while level:
        found.append(level)
        level = kf_expand(level) & unseen
        unseen ^= level
    return found


cdef list route(uint64_t level, uint64_t ends, uint64_t blocked):
    cdef uint64_t unseen = ~(blocked | level)
    cdef uint64_t[64] passed
    cdef int moves = 0
    while not level & ends:
        if not level:
            return []
        passed[moves] = level
        level = kf_expand(level) & unseen
        unseen ^= level
        moves += 1
    found = [level & ends]
    while moves:
        moves -= 1
        found.append(passed[moves])
    return found


def _mask_route(starts, ends, blocked, /):
    """Return the levels from the nearest ends back to the starts: a _paths.Route."""
    return route(as_mask(starts, "starts"), as_mask(ends, "ends"), as_mask(blocked, "blocked"))


# ---- The facade's questions, with its arguments --------------------------------------------------

cdef struct Question:
    uint64_t starts, ends, blocked


cdef inline uint64_t read_ends(object value, str argument) except? 0:
    cdef int square = plain_name(value) if type(value) is str else plain_square(value)
    if square >= 0:
        return kf_internal_bit(square)
    return plain_names(value) or <uint64_t>parse_ends(value, argument)


cdef inline uint64_t read_blocked(object value) except? 1:
    cdef uint64_t mask = 0
    if plain_mask(value, &mask) and (not 0 < mask < 64 or type(value) is MASK):
        return mask
    return plain_names(value) or <uint64_t>parse_blocked(value)


cdef inline bint read_open_end(object value) except -1:
    return value is not False and (value is True or parse_flag(value, "open_end"))


cdef inline int read(Question *asked, start, end, blocked, open_end) except -1:
    """Do what pure._question does."""
    asked.starts = read_ends(start, "start")
    asked.ends = read_ends(end, "end")
    asked.blocked = read_blocked(blocked)
    if read_open_end(open_end):
        asked.blocked &= ~asked.ends
    return 0


cdef inline bint is_one_square(uint64_t mask) noexcept:
    return mask and not mask & (mask - 1)


cdef inline int fewest_moves(Question asked) noexcept:
    if not (is_one_square(asked.starts) and is_one_square(asked.ends)):
        return kf_mask_distance(asked.starts, asked.ends, asked.blocked)
    return moves_between(
        kf_internal_lowest(asked.starts), kf_internal_lowest(asked.ends), asked.blocked
    )


def _distance(start, end, blocked, open_end, /):
    cdef Question asked
    read(&asked, start, end, blocked, open_end)
    cdef int moves = fewest_moves(asked)
    return None if moves == KF_UNREACHABLE else moves


def _route(start, end, blocked, open_end, /):
    cdef Question asked
    read(&asked, start, end, blocked, open_end)
    return route(asked.starts, asked.ends, asked.blocked)


def _count_paths(start, end, blocked, open_end, /):
    cdef Question asked
    read(&asked, start, end, blocked, open_end)
    cdef int source, moves = fewest_moves(asked)
    cdef uint64_t ends, starts = asked.starts if moves != KF_UNREACHABLE else 0
    cdef int64_t total = 0
    while starts:
        source = kf_internal_lowest(starts)
        # No end is nearer than `moves`, so any within it is at just that distance.
        ends = asked.ends & kf_reachable(kf_internal_bit(source), asked.blocked, moves)
        while ends:
            total += kf_internal_tally(source, kf_internal_lowest(ends), asked.blocked, moves)
            ends &= ends - 1
        starts &= starts - 1
    return total


def _distance_map(start, blocked, open_end, /):
    cdef uint64_t starts = read_ends(start, "start"), closed = read_blocked(blocked)
    cdef int8_t[64] moves
    cdef int square
    kf_internal_map(starts, closed, ~<uint64_t>0 if read_open_end(open_end) else ~closed, moves)
    return {SQUARE_NAMES[square]: moves[square] for square in range(64) if moves[square] >= 0}


_VERSION = KF_VERSION.decode()

# For knightfast.numba, which links to the compiled functions by name.
_ADDRESSES = {
    "kf_attacks": <uintptr_t>&kf_attacks,
    "kf_expand": <uintptr_t>&kf_expand,
    "kf_empty_distance": <uintptr_t>&kf_empty_distance,
    "kf_distance": <uintptr_t>&kf_distance,
    "kf_mask_distance": <uintptr_t>&kf_mask_distance,
    "kf_distance_within": <uintptr_t>&kf_distance_within,
    "kf_mask_distance_within": <uintptr_t>&kf_mask_distance_within,
    "kf_reachable": <uintptr_t>&kf_reachable,
    "kf_next_squares": <uintptr_t>&kf_next_squares,
    "kf_count_paths": <uintptr_t>&kf_count_paths,
}

__all__ = [
    "attacks",
    "count_paths",
    "distance",
    "distance_within",
    "empty_distance",
    "expand",
    "levels",
    "mask_distance",
    "mask_distance_within",
    "next_squares",
    "reachable",
]

# Built-in functions are called faster than Cython's own; "clinic" keeps their signatures.
# cython: binding=False, embedsignature=True, embedsignature.format=clinic
"""The level-by-level bitboard search, for hot loops: integers only, checked, positional.

Squares are 0 (a1) to 63 (h8), bit n of a mask is square n, and unreachable is -1.
"""

from cpython.long cimport PyLong_AsLongAndOverflow
from cpython.unicode cimport PyUnicode_1BYTE_DATA, PyUnicode_1BYTE_KIND, PyUnicode_KIND
from libc.stdint cimport int8_t, int64_t, uint64_t, uintptr_t

import knightfast._squares as _squares
from knightfast._errors import as_integer, parse_flag, refusal
from knightfast._squares import integer_in, mask_integer, parse_blocked, parse_ends


cdef extern from "knightfast.h" nogil:
    uint64_t kf_internal_bit(int square) noexcept
    int kf_internal_lowest(uint64_t mask) noexcept
    int64_t kf_internal_tally(int start, int end, uint64_t blocked, int distance) noexcept
    void kf_internal_map(uint64_t starts, uint64_t blocked, uint64_t landings, int8_t *out) noexcept

cdef tuple NAMES = _squares.NAMES
cdef object MASK = _squares.Mask
cdef Py_ssize_t LONGEST_LIST = _squares.MAX_LISTED


# ---- Arguments -----------------------------------------------------------------------------------
# They are untyped because Cython's own conversions would take 1.9 and refuse ~mask. A plain
# spelling passes at once; anything else is judged by the rules in _squares.

cdef inline int plain_square(object value) noexcept:
    """Return an int of 0..63, and -1 for anything else."""
    cdef int overflow
    cdef long number = PyLong_AsLongAndOverflow(value, &overflow) if type(value) is int else -1
    return <int>number if 0 <= number < 64 else -1


cdef inline bint plain_mask(object value, uint64_t *mask) except -1:
    if type(value) is not int and type(value) is not MASK:
        return False
    try:
        mask[0] = <uint64_t>value if value >= 0 else ~<uint64_t>~value
    except OverflowError:
        return False
    return True


cdef inline uint64_t plain_text(str value) noexcept:
    """Return the mask of a text such as "d4", "d4 e5" or "d4,e5", and 0 for any other."""
    cdef Py_ssize_t at, length = len(value)
    if PyUnicode_KIND(value) != PyUnicode_1BYTE_KIND or length % 3 != 2 or length > LONGEST_LIST:
        return 0
    cdef const unsigned char *text = PyUnicode_1BYTE_DATA(value)
    cdef unsigned file, rank
    cdef uint64_t mask = 0
    for at in range(0, length, 3):
        file, rank = text[at] - ord("a"), text[at + 1] - ord("1")
        if file > 7 or rank > 7 or (at and text[at - 1] not in b" ,"):
            return 0
        mask |= kf_internal_bit(file + 8 * rank)
    return mask


cdef uint64_t plain_names(object value) except? 3:
    """Return the mask of a plain text, or of a list, tuple or set of plain names, and else 0."""
    if type(value) is str:
        return plain_text(value)
    if type(value) not in (list, tuple, set, frozenset) or len(value) > LONGEST_LIST:
        return 0
    cdef uint64_t bit, mask = 0
    for item in value:
        bit = plain_text(item) if type(item) is str and len(<str>item) == 2 else 0
        if not bit:
            return 0
        mask |= bit
    return mask


cdef inline int as_square(object value, str name) except -1:
    cdef int square = plain_square(value)
    return square if square >= 0 else integer_in(range(64), value, name, "a square from 0 to 63")


cdef inline uint64_t as_mask(object value, str argument) except? 1:
    cdef uint64_t mask = 0
    return mask if plain_mask(value, &mask) else <uint64_t>mask_integer(value, argument)


cdef inline int as_limit(object value) except -2:
    """Return `within` as a C int. No route has 64 moves, so a larger limit is none."""
    number = value if type(value) is int else as_integer(value)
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
    cdef int first = as_square(start, "start"), last = as_square(end, "end")
    return moves_between(first, last, as_mask(blocked, "blocked"))


def mask_distance(starts, ends, blocked=0, /):
    """Return the fewest moves from any square of one mask to any of another, or -1."""
    return kf_mask_distance(
        as_mask(starts, "starts"), as_mask(ends, "ends"), as_mask(blocked, "blocked")
    )


def distance_within(start, end, blocked, within, /):
    """Return `distance`, but -1 past `within` moves; a negative `within` is no limit."""
    cdef int first = as_square(start, "start"), last = as_square(end, "end")
    return kf_distance_within(first, last, as_mask(blocked, "blocked"), as_limit(within))


def mask_distance_within(starts, ends, blocked, within, /):
    """Return `mask_distance`, but -1 past `within` moves; a negative `within` is no limit."""
    cdef uint64_t first = as_mask(starts, "starts"), last = as_mask(ends, "ends")
    return kf_mask_distance_within(first, last, as_mask(blocked, "blocked"), as_limit(within))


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


def levels(starts, blocked=0, /):
    """Return the masks of the squares first reached after 0, 1, 2, ... moves; none is empty."""
    return search(as_mask(starts, "starts"), 0, as_mask(blocked, "blocked"))


cdef list search(uint64_t level, uint64_t ends, uint64_t blocked):
    """Return the levels. One that reaches an end is the last, and holds only ends."""
    cdef uint64_t unseen = ~(blocked | level)
    found = []
    while level:
        found.append(level & ends or level)
        level = 0 if level & ends else kf_expand(level) & unseen
        unseen ^= level
    return found


# ---- The facade's questions, with its arguments --------------------------------------------------

cdef inline uint64_t read_ends(object value, str argument) except? 0:
    cdef int square = plain_square(value)
    if square >= 0:
        return kf_internal_bit(square)
    return plain_names(value) or <uint64_t>parse_ends(value, argument)


cdef inline uint64_t read_blocked(object value) except? 1:
    cdef uint64_t mask = 0
    if plain_mask(value, &mask) and (not 0 < mask < 64 or type(value) is MASK):
        return mask
    return plain_names(value) or <uint64_t>parse_blocked(value)


cdef inline (uint64_t, uint64_t, uint64_t) read(start, end, blocked, open_end):
    """Return the masks of the starts, the ends and the blockers, as pure._question does."""
    cdef uint64_t starts = read_ends(start, "start"), ends = read_ends(end, "end")
    cdef uint64_t closed = read_blocked(blocked)
    if open_end is True or (open_end is not False and parse_flag(open_end, "open_end")):
        closed &= ~ends
    return starts, ends, closed


cdef inline int fewest_moves(uint64_t starts, uint64_t ends, uint64_t blocked) noexcept:
    if not starts or not ends or starts & (starts - 1) or ends & (ends - 1):
        return kf_mask_distance(starts, ends, blocked)
    return moves_between(kf_internal_lowest(starts), kf_internal_lowest(ends), blocked)


def _distance(start, end, blocked, open_end, /):
    cdef uint64_t starts, ends, closed
    starts, ends, closed = read(start, end, blocked, open_end)
    moves = fewest_moves(starts, ends, closed)
    return None if moves == KF_UNREACHABLE else moves


def _route(start, end, blocked, open_end, /):
    cdef uint64_t starts, ends, closed
    starts, ends, closed = read(start, end, blocked, open_end)
    return _mask_route(starts, ends, closed)


cpdef list _mask_route(uint64_t starts, uint64_t ends, uint64_t blocked):
    """Return the levels from the nearest ends back to the starts: a _paths.Route."""
    route = search(starts, ends, blocked)
    route.reverse()
    return route if route and <uint64_t>route[0] & ends else []


def _count_paths(start, end, blocked, open_end, /):
    cdef uint64_t starts, ends, closed, near
    starts, ends, closed = read(start, end, blocked, open_end)
    cdef int source, moves = fewest_moves(starts, ends, closed)
    cdef int64_t total = 0
    while starts and moves != KF_UNREACHABLE:
        source = kf_internal_lowest(starts)
        # No end is nearer than `moves`, so any within it is at just that distance.
        near = ends & kf_reachable(kf_internal_bit(source), closed, moves)
        while near:
            total += kf_internal_tally(source, kf_internal_lowest(near), closed, moves)
            near &= near - 1
        starts &= starts - 1
    return total


def _distance_map(start, blocked, open_end, /):
    cdef uint64_t starts = read_ends(start, "start"), closed = read_blocked(blocked)
    cdef int8_t[64] moves
    cdef int square
    kf_internal_map(starts, closed, ~0ULL if parse_flag(open_end, "open_end") else ~closed, moves)
    return {NAMES[square]: moves[square] for square in range(64) if moves[square] >= 0}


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
__all__ = sorted(["levels", *(symbol.removeprefix("kf_") for symbol in _ADDRESSES)])

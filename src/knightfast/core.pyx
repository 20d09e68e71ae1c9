# Built-in functions are called faster than Cython's own; "clinic" keeps their signatures.
# cython: binding=False, embedsignature=True, embedsignature.format=clinic
"""The level-by-level bitboard search, for hot loops: integers only, checked, positional.

Squares are 0 (a1) to 63 (h8), bit n of a mask is square n, and unreachable is -1.
"""

from cpython.long cimport PyLong_AsLongAndOverflow
from libc.stdint cimport uint64_t, uintptr_t

from knightfast._squares import mask_integer, square_integer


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


# Arguments are untyped because Cython's own conversions would take 1.9 and refuse ~mask. Plain
# ints in range pass at once; anything else is judged by the rules in _squares.

cdef inline int plain_square(object value) noexcept:
    """Return an int of 0..63, and -1 for anything else."""
    cdef int overflow
    cdef long number = PyLong_AsLongAndOverflow(value, &overflow) if type(value) is int else -1
    return <int>number if 0 <= number < 64 else -1


cdef inline int plain_square_or_name(object value) noexcept:
    if type(value) is not str or len(<str>value) != 2:
        return plain_square(value)
    cdef unsigned file = <unsigned>ord((<str>value)[0]) - ord("a")
    cdef unsigned rank = <unsigned>ord((<str>value)[1]) - ord("1")
    return <int>(file + 8 * rank) if file < 8 and rank < 8 else -1


cdef inline bint plain_mask(object value, uint64_t *mask) except -1:
    if type(value) is not int:
        return False
    if value >= 0:
        return read_unsigned(value, mask)
    cdef bint in_range = read_unsigned(~value, mask)
    mask[0] = ~mask[0]
    return in_range


cdef inline int as_square(object value, str argument) except -1:
    cdef int square = plain_square(value)
    return square if square >= 0 else square_integer(value, argument)


cdef inline uint64_t as_mask(object value, str argument) except? 1:
    cdef uint64_t mask = 0
    if plain_mask(value, &mask):
        return mask
    return mask_integer(value, argument)


cdef inline int moves_between(int start, int end, uint64_t blocked) noexcept:
    return kf_distance(start, end, blocked) if blocked else kf_empty_distance(start, end)


def distance(start, end, blocked=0, /):
    """Return the fewest moves between two squares, or -1."""
    cdef int source = as_square(start, "start")
    cdef int target = as_square(end, "end")
    return moves_between(source, target, as_mask(blocked, "blocked"))


def _plain_distance(start, end, blocked, open_end, /):
    """The facade's short cut: its answer for two plain squares and an int, else NotImplemented."""
    cdef int source = plain_square_or_name(start), target = plain_square_or_name(end)
    cdef uint64_t closed = 0
    if source < 0 or target < 0 or type(open_end) is not bool or not plain_mask(blocked, &closed):
        return NotImplemented
    if open_end is True:
        closed &= ~(<uint64_t>1 << target)
    cdef int moves = moves_between(source, target, closed)
    return None if moves == KF_UNREACHABLE else moves


def mask_distance(starts, ends, blocked=0, /):
    """Return the fewest moves from any square of one mask to any of another, or -1."""
    cdef uint64_t sources = as_mask(starts, "starts")
    cdef uint64_t targets = as_mask(ends, "ends")
    return kf_mask_distance(sources, targets, as_mask(blocked, "blocked"))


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


def attacks(square, /):
    """Return the mask of the squares that a knight on a square attacks."""
    return kf_attacks(as_square(square, "square"))


def expand(mask, /):
    """Return the mask of the squares that the knights of a mask attack."""
    return kf_expand(as_mask(mask, "mask"))


_VERSION = KF_VERSION.decode()

# For knightfast.numba, which links to the compiled functions by name.
_ADDRESSES = {
    "kf_distance": <uintptr_t>&kf_distance,
    "kf_mask_distance": <uintptr_t>&kf_mask_distance,
}

__all__ = ["attacks", "distance", "expand", "levels", "mask_distance"]

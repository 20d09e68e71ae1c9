"""The level-by-level bitboard search, for hot loops: integers only, checked, positional.

Squares are 0 (a1) to 63 (h8), bit n of a mask is square n, and unreachable is -1.
"""

from cpython.long cimport PyLong_AsLongAndOverflow
from libc.stdint cimport uint64_t, uintptr_t

from knightfast._squares import mask_integer, square_integer


cdef extern from *:
    """
    /* Reads an int of 0 .. 2**64 - 1. Where a long holds that, its reader is the faster. */
    static inline int is_plain_mask(PyObject *number, uint64_t *mask) {
        *mask = sizeof(long) == 8 ? PyLong_AsUnsignedLong(number)
                                  : PyLong_AsUnsignedLongLong(number);
        if (*mask != UINT64_MAX || !PyErr_Occurred()) return 1;
        PyErr_Clear();
        return 0;
    }
    """
    bint is_plain_mask(object number, uint64_t *mask) noexcept


# Arguments are untyped because Cython's own conversions would take 1.9 and refuse ~mask. Plain
# ints in range pass at once; anything else is judged by the rules in _squares.

cdef inline int as_square(object value, str argument) except -1:
    cdef int overflow
    cdef long number
    if type(value) is int:
        number = PyLong_AsLongAndOverflow(value, &overflow)
        if 0 <= number < 64:
            return <int>number
    return square_integer(value, argument)


cdef inline uint64_t as_mask(object value, str argument) except? 1:
    cdef uint64_t mask
    if type(value) is int and is_plain_mask(value, &mask):
        return mask
    return mask_integer(value, argument)


def distance(start, end, blocked=0, /):
    """Return the fewest moves between two squares, or -1."""
    cdef int source = as_square(start, "start")
    cdef int target = as_square(end, "end")
    cdef uint64_t closed = as_mask(blocked, "blocked")
    return kf_distance(source, target, closed) if closed else kf_empty_distance(source, target)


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

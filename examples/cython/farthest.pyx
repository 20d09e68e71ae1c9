"""The search inside a Cython loop, without the GIL."""

from libc.stdint cimport uint64_t

from knightfast.core cimport kf_distance


def longest_route(uint64_t blocked):
    """Return the most moves that any two squares are apart, of those that a route joins."""
    cdef int start, end, longest = 0
    with nogil:
        for start in range(64):
            for end in range(64):
                longest = max(longest, kf_distance(start, end, blocked))
    return longest

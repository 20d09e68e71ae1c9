from libc.stdint cimport uint8_t, uint64_t

from knightfast.batch._cells cimport Cell


cdef bint read_square(Cell cell, uint8_t *out) noexcept nogil
cdef bint read_mask(Cell cell, uint64_t *out) noexcept nogil

from cpython.object cimport PyObject
from libc.stdint cimport int64_t, uint64_t


# One element of any column, in one form, so that each reader is written once.
cdef struct Cell:
    uint64_t bits  # an integer, or the address of a text
    int64_t tag    # a text's length in bytes, or one of the values below

cdef enum:
    INTEGER = -1   # 0 to 2**64 - 1
    NEGATIVE = -2  # -2**64 to -1, in two's complement
    BOOL = -3
    MISSING = -4
    OTHER = -5     # something that only Python can judge


cdef int read_object(PyObject *item, Cell *cell) except -1


cdef inline const char *text_of(Cell cell) noexcept nogil:
    return <const char *><size_t>cell.bits

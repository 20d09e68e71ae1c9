"""A short cut for small calls, in which the general course would cost more than the search.

It takes only what needs no judgement, and declines the rest, so it has no errors of its own.
"""

from cpython.buffer cimport PyBUF_RECORDS_RO, PyBuffer_Release, PyObject_GetBuffer
from cpython.object cimport PyObject
from libc.stdint cimport int8_t, int16_t, int32_t, int64_t, uint8_t, uint16_t, uint32_t, uint64_t

from knightfast.batch._cells cimport INTEGER, NEGATIVE, Cell, read_object
from knightfast.batch._readers cimport read_mask, read_square

import numpy as np

cdef enum:
    MOST_ROWS = 1024
    DECLINED = 0
    EVERY_ROW = -1

cdef object ndarray = np.ndarray, empty = np.empty
cdef object SQUARES = np.dtype(np.uint8), MASKS = np.dtype(np.uint64)


cdef inline Cell element_cell(const char *at, Py_ssize_t size, bint is_signed) noexcept:
    cdef int64_t number
    if size == 8:
        number = (<int64_t *>at)[0]
    elif size == 4:
        number = (<int32_t *>at)[0] if is_signed else <int64_t>(<uint32_t *>at)[0]
    elif size == 2:
        number = (<int16_t *>at)[0] if is_signed else <int64_t>(<uint16_t *>at)[0]
    else:
        number = (<int8_t *>at)[0] if is_signed else <int64_t>(<uint8_t *>at)[0]
    return Cell(<uint64_t>number, NEGATIVE if is_signed and number < 0 else INTEGER)


cdef Py_ssize_t gather_array(object array, Cell *cells) except -2:
    cdef Py_buffer view
    cdef Py_ssize_t row, rows = DECLINED
    if array.dtype.kind not in "iu":
        return DECLINED
    PyObject_GetBuffer(array, &view, PyBUF_RECORDS_RO)
    # NumPy puts a prefix on the format of an unaligned array, or one of another byte order.
    if view.ndim == 1 and view.shape[0] <= MOST_ROWS and not view.format[1]:
        rows = view.shape[0]
        for row in range(rows):
            cells[row] = element_cell(
                <char *>view.buf + row * view.strides[0], view.itemsize, view.format[0] >= c"a"
            )
    PyBuffer_Release(&view)
    return rows


cdef Py_ssize_t gather(object value, Cell *cells, list held) except -2:
    """Fill `cells`, and return their number, EVERY_ROW or DECLINED."""
    cdef Py_ssize_t row
    if type(value) is ndarray:
        return gather_array(value, cells)
    if type(value) is list and len(value) <= MOST_ROWS:
        items = (<list>value)[:MOST_ROWS]  # a copy, which no other thread can change
        held.append(items)
        for row in range(len(items)):
            read_object(<PyObject *>items[row], cells + row)
        return len(items)
    read_object(<PyObject *>value, cells)
    return EVERY_ROW if type(value) is str or type(value) is int else DECLINED


def few_plain_rows(start, end, blocked):
    """Return the three as a kernel's columns, or None unless they are short, flat and valid."""
    cdef Cell cells[3][MOST_ROWS]
    cdef Py_ssize_t steps[3]
    cdef Py_ssize_t index, row, length, rows = EVERY_ROW
    cdef list held = []
    for index, value in enumerate((start, end, blocked)):
        length = gather(value, cells[index], held)
        if length == DECLINED or (length != rows and EVERY_ROW not in (length, rows)):
            return None
        steps[index] = length != EVERY_ROW
        rows = max(rows, length)
    if rows == EVERY_ROW or (steps[2] and cells[2][0].tag >= 0):
        return None  # a list of names as blockers may be ambiguous

    columns = empty(rows, SQUARES), empty(rows, SQUARES), empty(rows, MASKS)
    cdef uint8_t[::1] starts = columns[0], ends = columns[1]
    cdef uint64_t[::1] masks = columns[2]
    for row in range(rows):
        if not (
            read_square(cells[0][row * steps[0]], &starts[row])
            and read_square(cells[1][row * steps[1]], &ends[row])
            and read_mask(cells[2][row * steps[2]], &masks[row])
        ):
            return None
    return columns

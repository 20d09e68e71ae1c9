"""Turns the elements of lists, arrays and Arrow buffers into cells.

A cell of text points into its source, which the caller keeps alive for as long as the cell.
"""

from cpython.list cimport PyList_GET_ITEM
from cpython.long cimport (
    PyLong_AsLongLongAndOverflow, PyLong_AsUnsignedLongLongMask, PyLong_CheckExact
)
from cpython.object cimport PyObject
from cpython.unicode cimport (
    PyUnicode_AsUTF8AndSize, PyUnicode_Check, PyUnicode_DATA, PyUnicode_GET_LENGTH
)
from libc.stdint cimport int32_t, int64_t, uint8_t, uint64_t
from libc.string cimport memcpy

from decimal import Decimal

import numpy as np

from knightfast._squares import FULL_BOARD


cdef extern from "Python.h":
    bint PyUnicode_IS_COMPACT_ASCII(object text)


cdef object LARGEST = FULL_BOARD

CELL = np.dtype([("bits", np.uint64), ("tag", np.int64)])
INTEGER_TAG, NEGATIVE_TAG, BOOL_TAG = INTEGER, NEGATIVE, BOOL
MISSING_TAG, OTHER_TAG = MISSING, OTHER

ctypedef fused Offset:
    int32_t
    int64_t


cdef inline Cell text_cell(const void *text, int64_t length) noexcept nogil:
    return Cell(<size_t>text, length)


cdef int read_object(PyObject *item, Cell *cell) except -1:
    # A pointer, because counting a reference would cost as much as reading a name.
    if PyUnicode_Check(<object>item) and PyUnicode_IS_COMPACT_ASCII(<object>item):
        cell[0] = text_cell(PyUnicode_DATA(<object>item), PyUnicode_GET_LENGTH(<object>item))
    elif PyLong_CheckExact(<object>item):
        cell[0] = integer_cell(<object>item)
    else:
        cell[0] = unusual_cell(<object>item)
    return 0


cdef inline Cell integer_cell(object item) except *:
    cdef int overflow
    cdef long long number = PyLong_AsLongLongAndOverflow(item, &overflow)
    if not overflow:
        return Cell(<uint64_t>number, NEGATIVE if number < 0 else INTEGER)
    if overflow > 0 and item <= LARGEST:
        return Cell(PyLong_AsUnsignedLongLongMask(item), INTEGER)
    return Cell(0, OTHER)


cdef Cell unusual_cell(object item) except *:
    cdef Py_ssize_t length
    cdef const char *text
    if isinstance(item, str):
        try:
            text = PyUnicode_AsUTF8AndSize(item, &length)
        except UnicodeEncodeError:
            return Cell(0, OTHER)
        return text_cell(text, length)
    if isinstance(item, Decimal) and item.same_quantum(1):  # pandas' form of decimal(20,0)
        return integer_cell(int(item))
    # pandas writes NaN or NA for a missing object. NA is told by name, so as not to import pandas.
    is_nan = isinstance(item, float) and item != item
    return Cell(0, MISSING if item is None or is_nan or type(item).__name__ == "NAType" else OTHER)


def of_objects(list items not None):
    """Return the cells of a list that nothing else can change."""
    result = np.empty(len(items), CELL)
    cdef Cell[::1] cells = result
    cdef Py_ssize_t row
    for row in range(cells.shape[0]):
        read_object(PyList_GET_ITEM(items, row), &cells[row])
    return result


def of_padded_text(const uint8_t[:, ::1] rows):
    """Return the cells of texts that are padded with NUL to one width."""
    result = np.empty(rows.shape[0], CELL)
    cdef Cell[::1] cells = result
    cdef Py_ssize_t row, length
    with nogil:
        for row in range(rows.shape[0]):
            length = rows.shape[1]
            while length and not rows[row, length - 1]:
                length -= 1
            cells[row] = text_cell(&rows[row, 0], length)
    return result


def of_offsets(const Offset[::1] firsts, const Offset[::1] lasts, size_t characters):
    """Return the cells of Arrow's string layout; `characters` is its data buffer's address."""
    result = np.empty(firsts.shape[0], CELL)
    cdef Cell[::1] cells = result
    cdef Py_ssize_t row
    with nogil:
        for row in range(cells.shape[0]):
            cells[row] = Cell(characters + firsts[row], lasts[row] - firsts[row])
    return result


cdef struct View:
    int32_t length
    char prefix[4]  # a text of up to 12 bytes begins here, in place of the next two
    int32_t buffer
    int32_t offset


def of_views(size_t address, const int64_t[::1] places, const uint64_t[::1] buffers):
    """Return the cells at some places of Arrow's string-view layout; `buffers` holds addresses."""
    result = np.empty(places.shape[0], CELL)
    cdef Cell[::1] cells = result
    cdef const char *at
    cdef View view
    cdef Py_ssize_t row
    with nogil:
        for row in range(cells.shape[0]):
            at = <const char *>address + places[row] * sizeof(View)
            memcpy(&view, at, sizeof(View))
            if view.length <= 12:
                cells[row] = text_cell(at + 4, view.length)
            elif 0 <= view.buffer < buffers.shape[0]:
                cells[row] = Cell(buffers[view.buffer] + view.offset, view.length)
            else:
                cells[row] = Cell(0, MISSING)  # a null's view may hold anything
    return result


def value_at(const Cell[::1] cells, Py_ssize_t row):
    """Return what a cell holds, as a Python object."""
    cdef Cell cell = cells[row]
    if cell.tag >= 0:
        return text_of(cell)[:cell.tag].decode("utf-8", "replace")
    if cell.tag == MISSING:
        return None
    if cell.tag == BOOL:
        return cell.bits != 0
    return ~FULL_BOARD + cell.bits if cell.tag == NEGATIVE else cell.bits

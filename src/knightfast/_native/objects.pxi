# From Python objects to cells. Text and integers are left for the C readers to judge.

from cpython.float cimport PyFloat_Check
from cpython.list cimport PyList_GET_ITEM
from cpython.long cimport (
    PyLong_AsLongLongAndOverflow, PyLong_AsUnsignedLongLongMask, PyLong_CheckExact
)
from cpython.unicode cimport (
    PyUnicode_AsUTF8AndSize, PyUnicode_Check, PyUnicode_DATA, PyUnicode_GET_LENGTH
)
from libc.math cimport isnan

from knightfast._squares import is_bitboard, parse_ends, parse_mask, parse_square


cdef extern from "Python.h":
    bint PyUnicode_IS_ASCII(object text)


cdef str SIDE_RULE = "'white', 'black', True or False"
cdef object LARGEST_MASK = ~<uint64_t>0


cdef inline kf_cell text_cell(const void *text, int64_t length) noexcept nogil:
    return kf_cell(<size_t>text, length)


cdef inline const char *text_of(kf_cell cell) noexcept nogil:
    return <const char *><size_t>cell.bits


cdef inline bint read_ascii(PyObject *item, kf_cell *cell) noexcept:
    # A pointer, because counting a reference would cost as much as reading a name.
    if not (PyUnicode_Check(<object>item) and PyUnicode_IS_ASCII(<object>item)):
        return False
    cell[0] = text_cell(PyUnicode_DATA(<object>item), PyUnicode_GET_LENGTH(<object>item))
    return True


cdef inline bint read_plain_object(PyObject *item, kf_cell *cell) except -1:
    """Read an int that fits, None or NaN; and return whether it was one of those."""
    cdef int overflow
    cdef long long number
    if PyLong_CheckExact(<object>item):
        number = PyLong_AsLongLongAndOverflow(<object>item, &overflow)
        cell[0] = kf_cell(<uint64_t>number, KF_NEGATIVE if number < 0 else KF_INTEGER)
        if overflow:
            cell[0] = kf_cell(PyLong_AsUnsignedLongLongMask(<object>item), KF_INTEGER)
            return overflow > 0 and <object>item <= LARGEST_MASK
    else:
        cell[0] = kf_cell(0, KF_MISSING)
        if PyFloat_Check(<object>item):
            return isnan(<object>item) != 0  # which may be -1, the sign of an error here
        return <object>item is None
    return True


cdef object read_object(object item, kf_role role, object name, kf_cell *cell):
    """Fill a cell, and return what it points into. Raise if the item is of no use in this role."""
    cdef Py_ssize_t length
    cdef const char *text
    if read_ascii(<PyObject *>item, cell) or read_plain_object(<PyObject *>item, cell):
        return item
    if isinstance(item, str):
        try:
            text = PyUnicode_AsUTF8AndSize(item, &length)
        except UnicodeEncodeError:
            item = item.encode("utf-8", "surrogatepass")
            text, length = item, len(item)
        cell[0] = text_cell(text, length)
        return item
    if role == KF_POSITION_TO_PLAY and callable(getattr(item, "fen", None)):
        return read_object(parse_fen(item, name), role, name, cell)  # which says who may castle
    if role in (KF_POSITION, KF_POSITION_TO_PLAY) and (board := board_in(item)) is not None:
        cell[0] = kf_cell(<size_t>&(<Board>board).board, KF_BOARD)
        return board
    if is_bool(item):
        cell[0] = kf_cell(bool(item), KF_BOOL)
    elif not read_plain_object_of(item, cell):
        parsed = parse_object(item, role, name)
        if isinstance(parsed, str):
            return read_object(parsed, role, name, cell)
        cell[0] = kf_cell(parsed, KF_PARSED)
    return item


cdef bint read_plain_object_of(object item, kf_cell *cell) except -1:
    """Read what libraries have in place of an int or None, without importing them."""
    kind = type(item).__name__
    if kind == "NAType":
        plain = None
    elif kind == "Decimal" and item.same_quantum(1):  # pandas' form of decimal(20,0)
        plain = int(item)
    elif is_bitboard(item) or (plain := as_integer(item)) is None:
        return False
    return read_plain_object(<PyObject *>plain, cell)


cdef object parse_object(object item, kf_role role, object name):
    """Judge what is neither text nor a plain integer: return a square, a mask or a FEN."""
    if role in (KF_MASK, KF_BLOCKED, KF_TARGET_MASK):
        return parse_mask(item, name)
    if role == KF_TARGET:
        return parse_ends(item, name)
    if role in (KF_POSITION, KF_POSITION_TO_PLAY):
        return parse_fen(item, name)
    if role == KF_MOVES:
        raise TypeError(refusal(name, "UCI moves in one text, such as 'e2e4 e7e5', or SAN", item))
    if role == KF_SIDE or role == KF_TURN:
        raise TypeError(refusal(name, SIDE_RULE, item))
    return parse_square(item, name)


def parse_fen(value, argument="fen"):
    """Return the text of a position, which is not yet judged."""
    text = value.fen() if callable(getattr(value, "fen", None)) else value
    if not isinstance(text, str):
        raise TypeError(refusal(argument, "text, or an object with a fen() method", value))
    return text


cdef object joined(object item, object name):
    """Return a frame's list of moves as text, and anything else as it is."""
    if not isinstance(item, (list, tuple)) and getattr(item, "ndim", 0) != 1:
        return item
    for move in item:
        if not isinstance(move, str) or not move.strip():
            raise ValueError(refusal(f"each item of {name}", "a move", move))
    return " ".join(item)


cdef int read_objects(list items, kf_cell *cells, Room *room) except -1:
    """Read a list that nothing else can change. A refused item's cell points to its error."""
    cdef Py_ssize_t row
    cdef dict seen = None  # broadcasting repeats items, and some are slow to read
    keep(room, items)
    for row in range(len(items)):
        if read_ascii(PyList_GET_ITEM(items, row), cells + row):
            continue
        if read_plain_object(PyList_GET_ITEM(items, row), cells + row):
            continue
        if seen is None:
            seen = {}
        earlier = seen.setdefault(<size_t><PyObject *>items[row], row)
        if earlier != row:
            cells[row] = cells[<Py_ssize_t>earlier]
            continue
        try:
            item = joined(items[row], <object>room.name) if room.role == KF_MOVES else items[row]
            keep(room, read_object(item, room.role, <object>room.name, cells + row))
        except (TypeError, ValueError) as error:
            keep(room, error.with_traceback(None))
            cells[row] = kf_cell(<size_t><PyObject *>error, KF_FOREIGN)
    return 0


cdef object read_value(object item, kf_role role, object name, void *value, kf_cell *source=NULL):
    """Read one value that stands by itself, or raise. Return what it and its cell point into."""
    cdef kf_cell cell
    cdef kf_fault fault
    owner = read_object(item, role, name, &cell)
    if source != NULL:
        source[0] = cell
    if kf_read_cell(role, cell, value, &fault):
        return owner
    if fault.code == KF_NULL:  # which here is just a wrong type
        parse_object(item, role, name)
    raise error_of(&fault, role, name, cell)

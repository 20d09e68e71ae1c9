# From Python objects to cells, and from a fault to its message. The C readers judge integers and
# the usual spellings; the rest is for _squares.py.

from cpython.float cimport PyFloat_Check
from cpython.long cimport (
    PyLong_AsLongLongAndOverflow, PyLong_AsUnsignedLongLongMask, PyLong_CheckExact
)
from cpython.unicode cimport PyUnicode_Check, PyUnicode_DATA, PyUnicode_GET_LENGTH
from libc.math cimport isnan

cdef tuple NAMES
from knightfast._squares import NAMES, is_bitboard, parse_ends, parse_mask, parse_square


cdef extern from "Python.h":
    bint PyUnicode_IS_ASCII(object text)
    Py_ssize_t PyList_GET_SIZE(PyObject *items) nogil
    PyObject **PySequence_Fast_ITEMS(PyObject *items) nogil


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
    if read_ascii(<PyObject *>item, cell) or read_plain_object(<PyObject *>item, cell):
        return item
    if isinstance(item, str):
        text = <bytes>str.encode(item, "utf-8", "surrogatepass")
        cell[0] = text_cell(<const char *>text, len(text))
        return text
    if role == KF_POSITION_TO_PLAY and callable(getattr(item, "fen", None)):
        return read_object(parse_fen(item, name), role, name, cell)  # which says who may castle
    if role in (KF_POSITION, KF_POSITION_TO_PLAY) and (board := board_in(item)) is not None:
        cell[0] = kf_cell(<size_t>&(<Board>board).board, KF_BOARD)
        return board
    kind = type(item).__name__  # so that pandas and decimal need not be imported
    if kind == "Decimal" and item.same_quantum(1):  # pandas' form of decimal(20,0)
        return read_object(int(item), role, name, cell)
    if kind == "NAType":
        cell[0] = kf_cell(0, KF_MISSING)
    elif is_bool(item):
        cell[0] = kf_cell(bool(item), KF_BOOL)
    elif type(item) is not int and not is_bitboard(item) and as_integer(item) is not None:
        return read_object(as_integer(item), role, name, cell)
    elif isinstance(parsed := parse_object(item, role, name), str):
        return read_object(parsed, role, name, cell)
    else:
        cell[0] = kf_cell(parsed, KF_PARSED)
    return item


cdef object parse_object(object item, kf_role role, object name):
    """Judge what the C readers do not: return a square, a mask or a FEN."""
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


cdef object value_of(kf_cell cell):
    if cell.tag == KF_BOOL:
        return cell.bits != 0
    if cell.tag < 0:
        return ~LARGEST_MASK + cell.bits if cell.tag == KF_NEGATIVE else cell.bits
    try:
        return text_of(cell)[:cell.tag].decode("utf-8", "surrogatepass")
    except UnicodeDecodeError:
        return text_of(cell)[:cell.tag].decode("utf-8", "replace")


cdef bint read_rare(kf_role role, name, kf_cell cell, void *value, kf_fault *fault) except -1:
    """Read text that a C reader has refused, if it is a rare spelling of squares or a mask."""
    if cell.tag <= 0 or fault.code > KF_BAD_TARGET:
        return False
    try:
        cell = kf_cell(parse_object(value_of(cell), role, name), KF_PARSED)
    except ValueError:
        return False
    return kf_read_cell(role, cell, value, fault)


cdef object read_value(object item, kf_role role, object name, void *value, kf_cell *source=NULL):
    """Read one value that stands by itself, or raise. Return what it and its cell point into."""
    cdef kf_cell cell
    cdef kf_fault fault
    owner = read_object(item, role, name, &cell)
    if source != NULL:
        source[0] = cell
    if kf_read_cell(role, cell, value, &fault) or read_rare(role, name, cell, value, &fault):
        return owner
    if fault.code == KF_NULL:  # which here is just a wrong type
        parse_object(item, role, name)
    raise error_of(&fault, role, name, cell)


cdef object error_of(const kf_fault *fault, kf_role role, name, kf_cell cell):
    """Return the exception for a fault, in the words of Python's reader or else of fault.h."""
    if cell.tag == KF_FOREIGN:
        return <object><PyObject *><size_t>cell.bits
    if fault.code == KF_REFUSED and cell.tag != KF_BOARD:
        try:
            parse_object(value_of(cell), role, name)
        except (TypeError, ValueError) as error:
            return error
    cdef int room = sizeof(fault.part)
    part = value_of(text_cell(fault.part, min(fault.length, room))) + "..." * (fault.length > room)
    fields = {
        "a": name,
        "n": str(fault.number),
        "m": f"{'Black' if fault.number % 2 else 'White'}'s move {fault.number // 2}",
        "s": NAMES[fault.number % 64],
        "p": shown(part),
        "t": part,
        "v": f", got {shown(value_of(cell))}" if cell.tag >= KF_NEGATIVE else "",
    }
    wording = kf_wordings[fault.code if fault.code < KF_FAULT_CODES else 0].decode()
    opening, *rest = wording.split("%")
    return ValueError(opening + "".join([fields[text[0]] + text[1:] for text in rest]))


cdef object board_error(const kf_fault *fault):
    """Return the exception for a fault whose text is no longer at hand."""
    return error_of(fault, KF_POSITION, "fens", kf_cell(0, KF_BOARD))

# From a fault to its message.

cdef tuple NAMES
from knightfast._squares import NAMES


cdef extern from *:
    """
    #define KF_WORDING(code, wording) wording,
    static const char *const kf_wordings[] = {KF_FAULTS(KF_WORDING)};
    """
    const char **kf_wordings


cdef str worded(const kf_fault *fault, name, kf_cell cell):
    """Fill in a wording of fault.h."""
    cdef Py_ssize_t room = sizeof(fault.part)
    part = decoded(fault.part, min(fault.length, room)) + ("..." if fault.length > room else "")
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
    return opening + "".join([fields[text[0]] + text[1:] for text in rest])


cdef str decoded(const char *text, Py_ssize_t length):
    try:
        return text[:length].decode("utf-8", "surrogatepass")
    except UnicodeDecodeError:
        return text[:length].decode("utf-8", "replace")


cdef object value_of(kf_cell cell):
    if cell.tag >= 0:
        return decoded(text_of(cell), cell.tag)
    if cell.tag == KF_BOOL:
        return cell.bits != 0
    return ~LARGEST_MASK + cell.bits if cell.tag == KF_NEGATIVE else cell.bits


cdef object error_of(const kf_fault *fault, kf_role role, name, kf_cell cell):
    """Return the exception for a fault. Python words those of values that C does not judge."""
    if cell.tag == KF_FOREIGN:
        return <object><PyObject *><size_t>cell.bits
    if fault.code == KF_REFUSED and cell.tag != KF_BOARD:
        try:
            parse_object(value_of(cell), role, name)
        except TypeError as error:
            return error
    return ValueError(worded(fault, name, cell))


cdef object board_error(const kf_fault *fault):
    """Return the exception for a fault whose text is no longer at hand."""
    return error_of(fault, KF_POSITION, "fens", kf_cell(0, KF_BOARD))

# From a fault to its message.

from libc.string cimport strchr, strlen

cdef extern from *:
    """
    #define KF_WORDING(code, wording) wording,
    static const char *const kf_wordings[] = {KF_FAULTS(KF_WORDING)};
    """
    const char **kf_wordings

cdef enum:
    LONGEST_QUOTED = 98  # past this, `shown` leaves out the middle


@cython.final
cdef class Reasons:
    """As `errors=`, this marks bad rows as "coerce" does, and collects the reason for each.

    `rows` (int64), `offsets` (int32) and `text` are bytes: the last two make an Arrow array.
    """

    cdef Buffer _rows, _offsets, _text
    cdef Py_ssize_t count, length

    def __cinit__(self):
        (<int32_t *>reserve(&self._offsets, sizeof(int32_t)))[0] = 0

    def __dealloc__(self):
        release(&self._rows)
        release(&self._offsets)
        release(&self._text)

    def __len__(self):
        return self.count

    @property
    def rows(self):
        return self._rows.data[:self.count * sizeof(int64_t)] if self.count else b""

    @property
    def offsets(self):
        return self._offsets.data[:(self.count + 1) * sizeof(int32_t)]

    @property
    def text(self):
        return self._text.data[:self.length] if self.length else b""

    cdef int add(
        self, int64_t row, const kf_fault *fault, kf_role role, name, kf_cell cell
    ) except -1:
        error = pythons_error(fault, role, name, cell)
        if error is None:
            self.word(fault, name, cell)
        else:
            self.write_text(str(error))
        if self.length >= 2**31:
            raise MemoryError("the reasons for one call's bad rows take more than 2 GB")
        (<int64_t *>reserve(&self._rows, (self.count + 1) * sizeof(int64_t)))[self.count] = row
        self.count += 1
        offsets = <int32_t *>reserve(&self._offsets, (self.count + 1) * sizeof(int32_t))
        offsets[self.count] = <int32_t>self.length
        return 0

    cdef int word(self, const kf_fault *fault, name, kf_cell cell) except -1:
        """Fill in a wording of fault.h."""
        cdef const char *wording = kf_wordings[fault.code if fault.code < KF_FAULT_CODES else 0]
        cdef const char *mark
        cdef Py_ssize_t length
        cdef char short_text[32]
        cdef Py_ssize_t part_length = min(fault.length, <Py_ssize_t>sizeof(fault.part))
        while (mark := strchr(wording, c"%")) != NULL:
            self.write(wording, mark - wording)
            wording = mark + 2
            if mark[1] == c"a":
                self.write_text(name)
            elif mark[1] == c"n":
                self.write_integer(kf_cell(fault.number, KF_INTEGER))
            elif mark[1] == c"s":
                short_text[0], short_text[1] = c"a" + fault.number % 8, c"1" + fault.number // 8 % 8
                self.write(short_text, 2)
            elif mark[1] != c"v":
                memcpy(short_text, fault.part, part_length)
                memcpy(short_text + part_length, b"...", 3)
                length = part_length + 3 * (fault.length > part_length)
                if mark[1] == c"p":
                    self.quote(short_text, length)
                else:
                    self.write(short_text, length)
            elif cell.tag >= KF_NEGATIVE:  # a Boards keeps no values
                self.write(b", got ", 6)
                if cell.tag >= 0:
                    self.quote(text_of(cell), cell.tag)
                else:
                    self.write_integer(cell)
        return self.write(wording, strlen(wording))

    cdef int quote(self, const char *text, Py_ssize_t length) except -1:
        cdef Py_ssize_t at
        cdef bint is_plain = length <= LONGEST_QUOTED
        for at in range(length if is_plain else 0):
            is_plain &= (c" " <= text[at] <= c"~") & (text[at] != c"'") & (text[at] != c"\\")
        if not is_plain:
            return self.write_text(shown(decoded(text, length)))
        self.write(b"'", 1)
        self.write(text, length)
        return self.write(b"'", 1)

    cdef int write_integer(self, kf_cell cell) except -1:
        cdef char digits[24]
        cdef char *first = digits + sizeof(digits)
        cdef uint64_t size = cell.bits if cell.tag == KF_INTEGER else 0 - cell.bits
        if cell.tag == KF_NEGATIVE and not size:
            return self.write_text(str(value_of(cell)))
        while size or first == digits + sizeof(digits):
            first -= 1
            first[0], size = c"0" + size % 10, size // 10
        self.write(b"-", cell.tag == KF_NEGATIVE)
        return self.write(first, digits + sizeof(digits) - first)

    cdef int write_text(self, text) except -1:
        cdef Py_ssize_t length
        cdef const char *data = PyUnicode_AsUTF8AndSize(text, &length)
        return self.write(data, length)

    cdef inline int write(self, const char *text, Py_ssize_t length) except -1:
        memcpy(reserve(&self._text, self.length + length) + self.length, text, length)
        self.length += length
        return 0


cdef str decoded(const char *text, Py_ssize_t length):
    try:
        return text[:length].decode("utf-8", "surrogatepass")
    except UnicodeDecodeError:
        return text[:length].decode("utf-8", "replace")


cdef object value_of(kf_cell cell):
    if cell.tag == KF_BOOL:
        return cell.bits != 0
    return ~LARGEST_MASK + cell.bits if cell.tag == KF_NEGATIVE else cell.bits


cdef object pythons_error(const kf_fault *fault, kf_role role, name, kf_cell cell):
    """Return the error for an object, or a bool or integer, that the C readers do not judge."""
    if cell.tag == KF_FOREIGN:
        return <object><PyObject *><size_t>cell.bits
    if fault.code == KF_REFUSED and cell.tag != KF_BOARD:
        try:
            parse_object(value_of(cell), role, name)
        except TypeError as error:
            return error
    return None


cdef object error_of(const kf_fault *fault, kf_role role, name, kf_cell cell, str place=""):
    """Return the exception for one fault."""
    error = pythons_error(fault, role, name, cell)
    if error is not None:
        return (TypeError if isinstance(error, TypeError) else ValueError)(f"{place}{error}")
    cdef Reasons reasons = Reasons()
    reasons.word(fault, name, cell)
    return ValueError(place + reasons.text.decode("utf-8", "replace"))


cdef object board_error(const kf_fault *fault, str place=""):
    """Return the exception for a fault whose text is no longer at hand."""
    return error_of(fault, KF_POSITION, "fens", kf_cell(0, KF_BOARD), place)

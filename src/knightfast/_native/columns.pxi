# Columns as people hold them. Each is read a slab at a time, and is never converted whole.

from cpython.list cimport PyList_New, PyList_SET_ITEM
from libc.string cimport memchr

# Rows in a slab: few enough that what one stage writes is still in the cache for the next.
cdef enum:
    INTEGER_ROWS = 1 << 14
    CELL_ROWS = 1 << 12
    BOARD_ROWS = 1 << 10
    SLAB_TEXT = 1 << 20  # bytes
    WIDENED_ITEMS = 1 << 14


cdef class Column:
    """Elements that are broadcast against a result. This base has one axis."""

    cdef readonly tuple shape
    cdef Py_ssize_t length, slab_rows
    cdef size_t width  # of an element that `plain` gives
    cdef bint is_signed, holds_boards

    def __cinit__(self):
        self.slab_rows = CELL_ROWS

    cdef int plain(self, Slab slab, Room *room, const char **elements) except -1 nogil:
        """Point to a slab's integers or boards, if it holds nothing else, and return whether so."""
        return False

    cdef int cells(self, Slab slab, Room *room, kf_cell *out) except -1 nogil:
        """Read each of a slab's elements once, and repeat those that broadcasting repeats."""
        cdef Py_ssize_t row, first = cython.cmod(slab.first, self.length)
        cdef Py_ssize_t distinct = min(slab.rows, self.length)
        cdef Py_ssize_t before_end = min(distinct, self.length - first)
        self.run(first, before_end, room, out)
        if distinct > before_end:
            self.run(0, distinct - before_end, room, out + before_end)
        for row in range(distinct, slab.rows):
            out[row] = out[row - distinct]
        return 0

    cdef int run(self, Py_ssize_t first, Py_ssize_t rows, Room *room, kf_cell *out) except -1 nogil:
        raise NotImplementedError()

    cdef list borrowed(self):
        """Return the memory that it reads, where that could be a NumPy array's."""
        return []


@cython.final
cdef class ListColumn(Column):
    """A list or tuple."""

    cdef object items

    def __cinit__(self, items):
        self.items, self.length = items, len(items)
        self.shape = (self.length,)

    cdef int run(self, Py_ssize_t first, Py_ssize_t rows, Room *room, kf_cell *out) except -1 nogil:
        with gil:
            return read_objects(self.copy(first, rows, room), out, room)

    cdef list copy(self, Py_ssize_t first, Py_ssize_t rows, Room *room):
        """Return some items in a list that no other thread can change."""
        part = self.items[first:first + rows]
        if len(part) != rows or len(self.items) != self.length:
            raise resized(room)
        return part if type(part) is list else list(part)


cdef object resized(Room *room):
    return RuntimeError(f"{<object>room.name} changed its length while it was being read")


@cython.final
cdef class LazyColumn(Column):
    """A column whose memory only its library knows: `part` takes a slice, and gives a column.

    `codes` is the array of integers that it reads, if there is one.
    """

    cdef object part, codes

    def __cinit__(self, Py_ssize_t length, part, codes=None):
        self.length, self.shape, self.part, self.codes = length, (length,), part, codes

    cdef int run(self, Py_ssize_t first, Py_ssize_t rows, Room *room, kf_cell *out) except -1 nogil:
        with gil:
            return self.read_part(first, rows, room, out)

    cdef int read_part(self, Py_ssize_t first, Py_ssize_t rows, Room *room, kf_cell *out) except -1:
        cdef Column part = self.part(slice(first, first + rows))
        if part.shape != (rows,):
            raise resized(room)
        keep(room, part)
        return part.cells(Slab(0, rows), room, out)

    cdef list borrowed(self):
        return [] if self.codes is None else [self.codes]


@cython.final
cdef class ArrayColumn(Column):
    """A NumPy array of integers, bools, fixed-width text, objects or boards, in any layout.

    `nulls` may be an array of bools that is broadcast with it.
    """

    cdef object array, nulls
    cdef Py_UCS4 kind

    def __cinit__(self, array, nulls=None):
        numpy()
        self.array = array.view()  # which no other thread can reshape
        self.nulls = None if nulls is None else nulls.view()
        self.shape, self.kind = self.array.shape, <str>self.array.dtype.kind
        self.width = PyArray_ITEMSIZE(raw(self.array))
        self.is_signed, self.holds_boards = self.kind == "i", self.kind == "V"
        if self.kind in "iu":
            self.slab_rows = INTEGER_ROWS if nulls is None else CELL_ROWS
        elif self.holds_boards:
            self.slab_rows = BOARD_ROWS
        elif self.width * CELL_ROWS > SLAB_TEXT:
            self.slab_rows = max(1, SLAB_TEXT // <Py_ssize_t>self.width)

    cdef int stretch(self, tuple shape) except -1:
        if shape != self.shape:
            self.array = numpy().broadcast_to(self.array, shape)
            self.nulls = None if self.nulls is None else numpy().broadcast_to(self.nulls, shape)
        return 0

    cdef list borrowed(self):
        return [self.array] if self.nulls is None else [self.array, self.nulls]

    cdef inline const char *elements(self, Slab slab, Room *room) except NULL nogil:
        return gather(&room.elements, raw(self.array), slab)

    cdef int plain(self, Slab slab, Room *room, const char **elements) except -1 nogil:
        if self.kind not in "iuV":
            return False
        if self.nulls is not None:
            if memchr(gather(&room.nulls, raw(self.nulls), slab), 1, slab.rows) != NULL:
                return False
        elements[0] = self.elements(slab, room)
        return True

    cdef int cells(self, Slab slab, Room *room, kf_cell *out) except -1 nogil:
        cdef const char *flat
        cdef Py_ssize_t row
        if self.kind == "O":
            with gil:
                read_objects(self.objects(slab, room), out, room)
        elif self.kind in "SU":
            self.texts(slab, room, out)
        else:
            flat = self.elements(slab, room)
            for row in range(slab.rows):
                out[row] = kf_integer_cell(flat, row, self.width, self.is_signed)
        if self.kind == "b":
            for row in range(slab.rows):
                out[row].tag = KF_BOOL
        if self.nulls is not None:
            flat = gather(&room.nulls, raw(self.nulls), slab)
            for row in range(slab.rows):
                out[row].tag = KF_MISSING if flat[row] else out[row].tag
        return 0

    cdef list objects(self, Slab slab, Room *room):
        cdef PyObject **pointers = <PyObject **>self.elements(slab, room)
        cdef list items = PyList_New(slab.rows)
        cdef Py_ssize_t row
        for row in range(slab.rows):
            item = None if pointers[row] == NULL else <object>pointers[row]
            Py_INCREF(item)
            PyList_SET_ITEM(items, row, item)
        return items

    cdef int texts(self, Slab slab, Room *room, kf_cell *out) except -1 nogil:
        cdef const char *flat = self.elements(slab, room)
        cdef char *utf8 = reserve(&room.text, slab.rows * self.width) if self.kind == "U" else NULL
        cdef const char *text
        cdef Py_ssize_t row, length
        for row in range(slab.rows):
            text, length = flat + row * self.width, self.width
            if utf8 != NULL:
                length = encode(<const uint32_t *>text, length // 4, utf8)
                text, utf8 = utf8, utf8 + length
            while length and not text[length - 1]:  # NumPy pads with NUL
                length -= 1
            out[row] = text_cell(text, length)
        return 0


cdef Py_ssize_t encode(const uint32_t *codes, Py_ssize_t count, char *out) noexcept nogil:
    """Write characters as UTF-8, and return the length."""
    cdef Py_ssize_t index, length = 0
    cdef uint32_t seen = 0
    cdef int more
    for index in range(count):
        seen |= codes[index]
        out[index] = <char>codes[index]
    if seen < 0x80:
        return count
    for index in range(count):
        more = (codes[index] >= 0x80) + (codes[index] >= 0x800) + (codes[index] >= 0x10000)
        out[length] = <char>(codes[index] >> 6 * more | (0xff80 >> more if more else 0))
        length += 1
        while more:
            more -= 1
            out[length] = <char>(0x80 | codes[index] >> 6 * more & 0x3f)
            length += 1
    return length

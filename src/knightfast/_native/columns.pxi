# Columns as people hold them. Each is read a slab at a time, and is never converted whole.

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
cdef class ObjectColumn(Column):
    """Anything with a length, of whose slices `listed` makes lists of Python objects.

    `codes` is the array of integers that it reads, if there is one.
    """

    cdef object items, listed, codes

    def __cinit__(self, items, listed=list, codes=None):
        self.items, self.listed, self.codes, self.length = items, listed, codes, len(items)
        self.shape = (self.length,)

    cdef int run(self, Py_ssize_t first, Py_ssize_t rows, Room *room, kf_cell *out) except -1 nogil:
        with gil:
            part = self.items[first:first + rows]  # a list's slice is a copy that no thread changes
            if len(part) != rows or len(self.items) != self.length:
                name = <object>room.name
                raise RuntimeError(f"{name} changed its length while it was being read")
            return read_objects(part if type(part) is list else self.listed(part), out, room)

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
            self.objects(slab, room, out)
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

    cdef int objects(self, Slab slab, Room *room, kf_cell *out) except -1 nogil:
        with gil:
            items = self.array if self.array.ndim == 1 else self.array.flat
            return read_objects(items[slab.first:slab.first + slab.rows].tolist(), out, room)

    cdef int texts(self, Slab slab, Room *room, kf_cell *out) except -1 nogil:
        cdef const char *flat = self.elements(slab, room)
        cdef Py_ssize_t row, length, width = self.width
        if self.kind == "U":
            width //= 4
            narrow = reserve(&room.text, slab.rows * width)
            if not to_ascii(<const uint32_t *>flat, slab.rows * width, narrow):
                return self.objects(slab, room, out)
            flat = narrow
        for row in range(slab.rows):
            length = width
            while length and not flat[row * width + length - 1]:  # NumPy pads with NUL
                length -= 1
            out[row] = text_cell(flat + row * width, length)
        return 0


cdef bint to_ascii(const uint32_t *characters, Py_ssize_t count, char *out) noexcept nogil:
    """Write each character as a byte, and return whether that was all of it."""
    cdef Py_ssize_t index
    cdef uint32_t seen = 0
    for index in range(count):
        seen |= characters[index]
        out[index] = <char>characters[index]
    return seen < 0x80

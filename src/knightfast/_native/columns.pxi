# Columns as people hold them. Each is read a slab at a time, and is never converted whole.

# Rows in a slab: few enough that what one stage writes is still in the cache for the next.
cdef enum:
    INTEGER_ROWS = 1 << 14
    CELL_ROWS = 1 << 12
    BOARD_ROWS = 1 << 10
    SLAB_TEXT = 1 << 20  # bytes
    WIDENED_ITEMS = 1 << 14


# One thread's scratch memory for one argument.
cdef struct Room:
    kf_role role
    PyObject *name
    PyObject *kept  # a list of what the present slab's cells point into
    NpyIter *iterator
    Buffer elements, text, cells, values
    bint has_cells  # whether `cells` holds the present slab's


cdef int read_objects(list items, kf_cell *cells, Room *room) except -1:
    """Read a list that nothing else can change. A refused item's cell points to its error."""
    cdef Py_ssize_t row
    kept, name = <list>room.kept, <object>room.name
    kept.append(items)
    objects = PySequence_Fast_ITEMS(<PyObject *>items)
    for row in range(len(items)):
        if read_ascii(objects[row], cells + row) or read_plain_object(objects[row], cells + row):
            continue
        try:
            item = joined(items[row], name) if room.role == KF_MOVES else items[row]
            kept.append(read_object(item, room.role, name, cells + row))
        except (TypeError, ValueError) as error:
            kept.append(error.with_traceback(None))
            cells[row] = kf_cell(<size_t><PyObject *>error, KF_FOREIGN)
    return 0


cdef class Column:
    """Elements that are broadcast against a result. This base has one axis."""

    cdef readonly tuple shape
    cdef Py_ssize_t length, slab_rows
    cdef size_t width  # of an element that `plain` gives
    cdef bint is_signed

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

    cdef bint may_overlap(self, out) except -1:
        raise NotImplementedError()


@cython.final
cdef class ObjectColumn(Column):
    """Anything with a length, of whose slices `listed` makes lists of Python objects."""

    cdef object items, listed

    def __cinit__(self, items, listed=list):
        self.items, self.listed, self.length = items, listed, len(items)
        self.shape = (self.length,)

    cdef int run(self, Py_ssize_t first, Py_ssize_t rows, Room *room, kf_cell *out) except -1 nogil:
        with gil:
            part = self.items[first:first + rows]  # a list's slice is a copy that no thread changes
            if len(part) != rows or len(self.items) != self.length:
                name = <object>room.name
                raise RuntimeError(f"{name} changed its length while it was being read")
            return read_objects(part if type(part) is list else self.listed(part), out, room)

    cdef bint may_overlap(self, out) except -1:
        return isinstance(self.items, numpy().ndarray) and numpy().may_share_memory(out, self.items)


@cython.final
cdef class ArrayColumn(Column):
    """A NumPy array of integers, fixed-width text, objects or boards, in any layout."""

    cdef object array
    cdef Py_UCS4 kind
    cdef tuple whole  # the result's shape; `length` is 0 unless that only repeats all the array

    def __cinit__(self, array):
        self.array = PyArray_View(raw(array), NULL, NULL)  # which no other thread can reshape
        self.shape = self.whole = self.array.shape
        self.kind, self.width = PyArray_DESCR(raw(array)).kind, PyArray_ITEMSIZE(raw(array))
        self.length, self.is_signed = PyArray_SIZE(raw(array)), self.kind == "i"
        if self.kind in "iuV":
            self.slab_rows = BOARD_ROWS if self.kind == "V" else INTEGER_ROWS
        elif self.width * CELL_ROWS > SLAB_TEXT:
            self.slab_rows = max(1, SLAB_TEXT // <Py_ssize_t>self.width)

    cdef bint may_overlap(self, out) except -1:
        return numpy().may_share_memory(out, self.array)

    cdef int stretch(self, tuple whole) except -1:
        self.whole = whole
        if whole[len(whole) - len(self.shape):] != self.shape:
            self.length = 0
        return 0

    cdef const char *gather(self, Slab slab, Room *room) except NULL nogil:
        """Return a slab's elements: contiguous, aligned, and in the machine's byte order."""
        cdef const char *elements = PyArray_BYTES(raw(self.array))
        cdef Py_ssize_t first, size = slab.rows * self.width
        if self.length and PyArray_ISCARRAY_RO(raw(self.array)):
            first = cython.cmod(slab.first, self.length)
            if first + slab.rows <= self.length:
                return elements + first * self.width
            if self.length <= slab.rows:
                if room.elements.data == NULL:  # no later slab is longer than the first
                    tile(&room.elements, elements, self.length * self.width, 2 * size)
                return room.elements.data + first * self.width
        if room.iterator == NULL:
            with gil:
                room.iterator = iterate(raw(self.array), self.whole, slab.rows)
        return read_runs(room.iterator, slab, reserve(&room.elements, size), self.width)

    cdef int plain(self, Slab slab, Room *room, const char **elements) except -1 nogil:
        if self.kind not in "iuV":
            return False
        elements[0] = self.gather(slab, room)
        return True

    cdef int cells(self, Slab slab, Room *room, kf_cell *out) except -1 nogil:
        if self.kind == "O":
            return self.objects(slab, room, out)
        cdef const char *flat = self.gather(slab, room)
        cdef Py_ssize_t row, length, width = self.width
        if self.kind in "iu":
            for row in range(slab.rows):
                out[row] = kf_integer_cell(flat, row, width, self.is_signed)
            return 0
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

    cdef int objects(self, Slab slab, Room *room, kf_cell *out) except -1 nogil:
        with gil:
            is_flat = len(self.whole) == 1 and self.shape == self.whole
            items = self.array if is_flat else numpy().broadcast_to(self.array, self.whole).flat
            return read_objects(items[slab.first:slab.first + slab.rows].tolist(), out, room)


cdef bint to_ascii(const uint32_t *characters, Py_ssize_t count, char *out) noexcept nogil:
    """Write each character as a byte, and return whether that was all of it."""
    cdef Py_ssize_t index
    cdef uint32_t seen = 0
    for index in range(count):
        seen |= characters[index]
        out[index] = <char>characters[index]
    return seen < 0x80

# Arrow columns (pyarrow, polars, pandas' Arrow types and any other exporter), read from their own
# buffers over the C data interface, so that neither pyarrow nor a copy is needed.

from cpython.buffer cimport PyBUF_READ
from cpython.memoryview cimport PyMemoryView_FromMemory
from cpython.pycapsule cimport PyCapsule_GetPointer

# These four are fixed by Arrow's specification.

cdef struct ArrowSchema:
    const char *format
    const char *name
    const char *metadata
    int64_t flags, n_children
    ArrowSchema **children
    ArrowSchema *dictionary
    void (*release)(ArrowSchema *) noexcept
    void *private_data

cdef struct ArrowArray:
    int64_t length, null_count, offset, n_buffers, n_children
    const char **buffers
    ArrowArray **children
    ArrowArray *dictionary
    void (*release)(ArrowArray *) noexcept
    void *private_data

cdef struct ArrowArrayStream:
    int (*get_schema)(ArrowArrayStream *, ArrowSchema *) noexcept
    int (*get_next)(ArrowArrayStream *, ArrowArray *) noexcept
    const char *(*get_last_error)(ArrowArrayStream *) noexcept

cdef struct ArrowView:
    int32_t length
    char prefix[4]  # a text of up to 12 bytes begins here, in place of the next two
    int32_t buffer, offset

cdef enum:
    NULLS, INTEGERS, WIDE_INTEGERS, BITS, OFFSETS, VIEWS

# By format: what `holds` says, the layout, the bytes in a value or offset, and its sign.
cdef dict FORMATS = {
    **{form: (None, INTEGERS, 2 << at // 2, form.islower()) for at, form in enumerate("sSiIlL")},
    **{form: ("8-bit", INTEGERS, 1, form == "c") for form in "cC"},
    **{form: (None, WIDE_INTEGERS, 16, form != "_plu128") for form in ("_pli128", "_plu128", "d")},
    **{form: (None, OFFSETS, 4 if form.islower() else 8, True) for form in "uzUZ"},
    **dict.fromkeys(("vu", "vz"), (None, VIEWS, 16, False)),
    **dict.fromkeys("efg", ("float", NULLS, 0, False)),
    **dict.fromkeys(("+l", "+L"), ("a list in each row", NULLS, 0, False)),
    "+s": ("a table or struct", NULLS, 0, False),
    "n": (None, NULLS, 0, False),
    "b": ("bool", BITS, 0, False),
    "arrow.bool8": ("bool", INTEGERS, 1, False),
}


cdef str format_of(const ArrowSchema *schema):
    form = schema.format.decode()
    if form.startswith("d:") and form.split(",")[1:] in (["0"], ["0", "128"]):
        return "d"  # whole numbers, as in Spark's decimal(20,0)
    if form == "c" and schema.metadata != NULL:  # a count of pairs; each text has its length first
        at = schema.metadata + 4
        for _ in range(2 * kf_integer_cell(schema.metadata, 0, 4, False).bits):
            at += 4 + kf_integer_cell(at, 0, 4, False).bits
        if b"arrow.bool8" in schema.metadata[:at - schema.metadata]:
            return "arrow.bool8"
    return form


cdef inline bint bit_at(const char *bits, int64_t index) noexcept nogil:
    return bits[index >> 3] >> (index & 7) & 1


@cython.final
@cython.internal
cdef class ArrowChunk:
    """One Arrow array, which it releases. A dictionary is released with the array that uses it."""

    cdef ArrowArray array
    cdef ArrowChunk dictionary
    cdef str holds
    cdef int layout
    cdef size_t width  # of a value or an offset
    cdef bint is_signed, has_nulls
    cdef Py_ssize_t first  # the number of its first row in the column

    def __dealloc__(self):
        if self.array.release != NULL:
            self.array.release(&self.array)

    cdef ArrowChunk describe(self, const ArrowSchema *schema):
        if self.array.null_count == self.array.length:
            return self
        form = format_of(schema)
        unknown = f"the Arrow type {form!r}", NULLS, 0, False
        self.holds, self.layout, self.width, self.is_signed = FORMATS.get(form, unknown)
        self.has_nulls = self.array.null_count and self.layout and self.array.buffers[0] != NULL
        if schema.dictionary != NULL:
            self.dictionary = ArrowChunk()
            self.dictionary.array = self.array.dictionary[0]
            self.dictionary.array.release = NULL
            self.holds = self.dictionary.describe(schema.dictionary).holds
        return self

    cdef inline const char *values(self, int64_t row) noexcept nogil:
        return self.array.buffers[1] + (self.array.offset + row) * self.width

    cdef inline bint is_null(self, int64_t row) noexcept nogil:
        return self.has_nulls and not bit_at(self.array.buffers[0], self.array.offset + row)

    cdef inline kf_cell text_at(self, int64_t row) noexcept nogil:
        cdef int32_t narrow[2]
        cdef int64_t ends[2]
        if self.width == 8:
            memcpy(ends, self.values(row), sizeof(ends))
        else:
            memcpy(narrow, self.values(row), sizeof(narrow))
            ends[0], ends[1] = narrow[0], narrow[1]
        return text_cell(self.array.buffers[2] + ends[0], max(ends[1] - ends[0], 0))

    cdef inline kf_cell view_at(self, const char *address) noexcept nogil:
        cdef ArrowView view
        memcpy(&view, address, sizeof(view))
        if 0 <= view.length <= 12:
            return text_cell(address + 4, view.length)
        if view.length > 0 and 0 <= view.buffer < self.array.n_buffers - 3:
            return text_cell(self.array.buffers[2 + view.buffer] + view.offset, view.length)
        return kf_cell(0, KF_MISSING)  # a null's view may hold anything

    cdef inline int read_number(self, int64_t row, Room *room, kf_cell *out) except -1 nogil:
        if self.layout == INTEGERS:
            out[0] = kf_integer_cell(self.values(row), 0, self.width, self.is_signed)
        elif self.layout == BITS:
            out[0] = kf_cell(bit_at(self.array.buffers[1], self.array.offset + row), KF_BOOL)
        elif self.layout == NULLS:
            out[0] = kf_cell(0, KF_MISSING)
        else:
            memcpy(out, self.values(row), sizeof(kf_cell))  # the low half, then the high
            if out.tag == 0 or (out.tag == -1 and self.is_signed):
                out.tag = KF_NEGATIVE if out.tag else KF_INTEGER
                return 0
            with gil:
                self.read_too_wide(row, room, out)
        return 0

    cdef int read_too_wide(self, int64_t row, Room *room, kf_cell *out) except -1:
        number = int.from_bytes(self.values(row)[:16], "little", signed=self.is_signed)
        return read_objects([number], out, room)

    cdef int read(self, int64_t first, int64_t rows, Room *room, kf_cell *out) except -1 nogil:
        cdef int64_t row
        if self.layout == OFFSETS:
            for row in range(rows):
                out[row] = self.text_at(first + row)
        elif self.layout == VIEWS:
            views = self.values(first)
            for row in range(rows):
                out[row] = self.view_at(views + row * sizeof(ArrowView))
        else:
            for row in range(rows):
                self.read_number(first + row, room, out + row)
        if not self.has_nulls and self.dictionary is None:
            return 0
        for row in range(rows):
            if self.is_null(first + row):
                out[row].tag = KF_MISSING
            elif self.dictionary is None:
                continue
            elif out[row].bits >= <uint64_t>self.dictionary.array.length:
                raise ValueError("an Arrow dictionary's index is out of range")
            elif self.dictionary.layout == OFFSETS and not self.dictionary.has_nulls:  # most are
                out[row] = self.dictionary.text_at(out[row].bits)
            else:
                self.dictionary.read(out[row].bits, 1, room, out + row)
        return 0


cdef int check_stream(ArrowArrayStream *stream, int status) except -1:
    if status == 0:
        return 0
    cdef const char *reason = stream.get_last_error(stream)
    raise OSError(status, "the Arrow stream failed" if reason == NULL else reason.decode())


cdef list chunks_of(column):
    cdef ArrowSchema schema
    cdef ArrowChunk chunk = ArrowChunk()
    if not hasattr(column, "__arrow_c_stream__"):
        capsules = column.__arrow_c_array__()
        array = <ArrowArray *>PyCapsule_GetPointer(capsules[1], "arrow_array")
        chunk.array, array.release = array[0], NULL  # which moves it
        return [chunk.describe(<ArrowSchema *>PyCapsule_GetPointer(capsules[0], "arrow_schema"))]

    capsule, chunks = column.__arrow_c_stream__(), []
    stream = <ArrowArrayStream *>PyCapsule_GetPointer(capsule, "arrow_array_stream")
    check_stream(stream, stream.get_schema(stream, &schema))
    try:
        while True:
            check_stream(stream, stream.get_next(stream, &chunk.array))
            if chunk.array.release == NULL:
                return chunks
            chunks.append(chunk.describe(&schema))
            chunk = ArrowChunk()
    finally:
        schema.release(&schema)


@cython.final
cdef class ArrowColumn(Column):
    """Any object that has __arrow_c_stream__ or __arrow_c_array__."""

    cdef readonly str holds  # None for text, nulls and integers of more than 8 bits
    cdef list chunks

    def __cinit__(self, column):
        cdef ArrowChunk chunk
        self.chunks = chunks_of(column)
        for chunk in self.chunks:
            chunk.first, self.length = self.length, self.length + chunk.array.length
            self.holds = self.holds or chunk.holds
            if chunk.layout == INTEGERS and chunk.dictionary is None and not chunk.has_nulls:
                self.width, self.is_signed = chunk.width, chunk.is_signed
                self.slab_rows = INTEGER_ROWS
        self.shape = (self.length,)

    cdef PyObject *find(self, Py_ssize_t row) noexcept nogil:
        """Return the last chunk that begins at or before a row."""
        cdef PyObject **chunks = PySequence_Fast_ITEMS(<PyObject *>self.chunks)
        cdef size_t low = 0, high = PyList_GET_SIZE(<PyObject *>self.chunks), mid
        while high - low > 1:
            mid = (low + high) // 2
            low, high = (mid, high) if (<ArrowChunk>chunks[mid]).first <= row else (low, mid)
        return chunks[low]

    cdef int plain(self, Slab slab, Room *room, const char **elements) except -1 nogil:
        cdef PyObject *chunk = self.find(cython.cmod(slab.first, self.length))
        cdef Py_ssize_t first = cython.cmod(slab.first, self.length) - (<ArrowChunk>chunk).first
        if not self.width or (<ArrowChunk>chunk).array.null_count:
            return False
        elements[0] = (<ArrowChunk>chunk).values(first)
        is_aligned = not <size_t>elements[0] & (self.width - 1)
        return is_aligned and first + slab.rows <= (<ArrowChunk>chunk).array.length

    cdef int run(self, Py_ssize_t first, Py_ssize_t rows, Room *room, kf_cell *out) except -1 nogil:
        cdef Py_ssize_t place, count
        while rows:
            chunk = self.find(first)
            place = first - (<ArrowChunk>chunk).first
            count = min(rows, (<ArrowChunk>chunk).array.length - place)
            (<ArrowChunk>chunk).read(place, count, room, out)
            first, rows, out = first + count, rows - count, out + count
        return 0

    cdef bint may_overlap(self, out) except -1:
        cdef ArrowChunk chunk
        for chunk in self.chunks:
            while chunk is not None and chunk.width:
                size = chunk.array.length * chunk.width
                values = PyMemoryView_FromMemory(<char *>chunk.values(0), size, PyBUF_READ)
                if numpy().may_share_memory(out, values):
                    return True
                chunk = chunk.dictionary
        return False

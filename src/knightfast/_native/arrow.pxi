# Arrow columns (pyarrow, polars, pandas' Arrow types and any other exporter), read from their own
# buffers over the C data interface, so that neither pyarrow nor a copy is needed.

from cpython.buffer cimport PyBUF_READ
from cpython.memoryview cimport PyMemoryView_FromMemory
from cpython.pycapsule cimport PyCapsule_GetPointer

# The layouts are fixed by Arrow's specification.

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
    const void **buffers
    ArrowArray **children
    ArrowArray *dictionary
    void (*release)(ArrowArray *) noexcept
    void *private_data

cdef struct ArrowArrayStream:
    int (*get_schema)(ArrowArrayStream *, ArrowSchema *) noexcept
    int (*get_next)(ArrowArrayStream *, ArrowArray *) noexcept
    const char *(*get_last_error)(ArrowArrayStream *) noexcept
    void (*release)(ArrowArrayStream *) noexcept
    void *private_data

cdef struct ArrowView:
    int32_t length
    char prefix[4]  # a text of up to 12 bytes begins here, in place of the next two
    int32_t buffer, offset

cdef enum Layout:
    NULLS, INTEGERS, WIDE_INTEGERS, BITS, BYTE_BOOLS, OFFSETS, VIEWS

# By format: the layout, the bytes in a value or an offset, and whether it has a sign.
cdef dict LAYOUTS = {
    **{form: (INTEGERS, 1 << at // 2, form.islower()) for at, form in enumerate("cCsSiIlL")},
    **{form: (OFFSETS, 4 if form.islower() else 8, True) for form in "uzUZ"},
    **{form: (WIDE_INTEGERS, 16, form != "_plu128") for form in ("_pli128", "_plu128", "d")},
    **{"vu": (VIEWS, 16, False), "vz": (VIEWS, 16, False), "b": (BITS, 0, False)},
    "arrow.bool8": (BYTE_BOOLS, 1, True),
}
cdef dict FOREIGN_TYPES = {
    **dict.fromkeys("efg", "float"),
    **dict.fromkeys(("b", "arrow.bool8"), "bool"),
    **dict.fromkeys(("+l", "+L"), "a list in each row"),
    "+s": "a table or struct",
}


cdef str format_of(const ArrowSchema *schema):
    cdef const char *metadata = schema.metadata
    cdef int32_t count = 0, length
    form = schema.format.decode()
    if form.startswith("d:") and form.split(",")[1:] in (["0"], ["0", "128"]):
        return "d"  # whole numbers, as in Spark's decimal(20,0)
    texts = []
    if metadata != NULL and form == "c":
        memcpy(&count, metadata, 4)
    for _ in range(2 * count):
        memcpy(&length, metadata + 4, 4)
        texts.append(metadata[8:8 + length])
        metadata += 4 + length
    extension = dict(zip(texts[::2], texts[1::2])).get(b"ARROW:extension:name")
    return "arrow.bool8" if extension == b"arrow.bool8" else form


@cython.final
@cython.internal
cdef class Lease:
    """Holds what a stream handed over, and gives it back when nothing needs it any more."""

    cdef ArrowSchema schema
    cdef ArrowArray array

    def __dealloc__(self):
        if self.schema.release != NULL:
            self.schema.release(&self.schema)
        if self.array.release != NULL:
            self.array.release(&self.array)


cdef inline bint bit_at(const void *bits, int64_t index) noexcept nogil:
    return (<const uint8_t *>bits)[index >> 3] >> (index & 7) & 1


@cython.final
@cython.internal
cdef class ArrowChunk:
    """One Arrow array."""

    cdef const ArrowArray *array
    cdef object owner
    cdef str foreign_type
    cdef Layout layout
    cdef size_t width
    cdef bint is_signed, has_nulls
    cdef ArrowChunk dictionary

    cdef ArrowChunk describe(self, const ArrowSchema *schema, const ArrowArray *array, owner):
        self.array, self.owner = array, owner
        form = format_of(schema)
        if form == "n" or array.null_count == array.length:
            return self
        self.layout, self.width, self.is_signed = LAYOUTS.get(form, (NULLS, 0, False))
        self.has_nulls = array.null_count and self.layout != NULLS and array.buffers[0] != NULL
        if form in FOREIGN_TYPES or form not in LAYOUTS:
            self.foreign_type = FOREIGN_TYPES.get(form, f"the Arrow type {form!r}")
        if schema.dictionary != NULL:
            self.dictionary = ArrowChunk().describe(schema.dictionary, array.dictionary, owner)
            self.foreign_type = self.dictionary.foreign_type
        return self

    cdef inline const char *values(self, int64_t row) noexcept nogil:
        return <const char *>self.array.buffers[1] + (self.array.offset + row) * self.width

    cdef inline bint is_null(self, int64_t row) noexcept nogil:
        return self.has_nulls and not bit_at(self.array.buffers[0], self.array.offset + row)

    cdef int read(self, int64_t first, int64_t rows, Room *room, kf_cell *out) except -1 nogil:
        cdef int64_t row
        if self.layout == OFFSETS:
            for row in range(rows):
                out[row] = self.text_at(first + row)
        elif self.layout == VIEWS:
            for row in range(rows):
                out[row] = self.view_at(first + row)
        elif self.layout == WIDE_INTEGERS:
            for row in range(rows):
                self.read_wide_integer(first + row, room, out + row)
        else:
            for row in range(rows):
                out[row] = self.number_at(first + row)
        for row in range(rows if self.has_nulls else 0):
            if self.is_null(first + row):
                out[row].tag = KF_MISSING
        for row in range(rows if self.dictionary is not None else 0):
            if out[row].tag == KF_MISSING:
                continue
            if out[row].bits >= <uint64_t>self.dictionary.array.length:
                raise ValueError("an Arrow dictionary's index is out of range")
            if self.dictionary.layout == OFFSETS and not self.dictionary.has_nulls:  # most are
                out[row] = self.dictionary.text_at(out[row].bits)
            else:
                self.dictionary.read(out[row].bits, 1, room, out + row)
        return 0

    cdef inline kf_cell number_at(self, int64_t row) noexcept nogil:
        if self.layout == NULLS:
            return kf_cell(0, KF_MISSING)
        if self.layout == BITS:
            return kf_cell(bit_at(self.array.buffers[1], self.array.offset + row), KF_BOOL)
        if self.layout == BYTE_BOOLS:
            return kf_cell(self.values(row)[0] != 0, KF_BOOL)
        return kf_integer_cell(self.values(row), 0, self.width, self.is_signed)

    cdef inline kf_cell text_at(self, int64_t row) noexcept nogil:
        cdef int32_t narrow[2]
        cdef int64_t ends[2]
        if self.width == 8:
            memcpy(ends, self.values(row), sizeof(ends))
        else:
            memcpy(narrow, self.values(row), sizeof(narrow))
            ends[0], ends[1] = narrow[0], narrow[1]
        return kf_cell(<size_t>self.array.buffers[2] + ends[0], max(ends[1] - ends[0], 0))

    cdef inline kf_cell view_at(self, int64_t row) noexcept nogil:
        cdef ArrowView view
        memcpy(&view, self.values(row), sizeof(view))
        if 0 <= view.length <= 12:
            return text_cell(self.values(row) + 4, view.length)
        if view.length > 0 and 0 <= view.buffer < self.array.n_buffers - 3:
            return kf_cell(<size_t>self.array.buffers[2 + view.buffer] + view.offset, view.length)
        return kf_cell(0, KF_MISSING)  # a null's view may hold anything

    cdef int read_wide_integer(self, int64_t row, Room *room, kf_cell *cell) except -1 nogil:
        memcpy(cell, self.values(row), sizeof(kf_cell))  # the low half, then the high
        if cell.tag == 0 or (cell.tag == -1 and self.is_signed):
            cell.tag = KF_NEGATIVE if cell.tag else KF_INTEGER
            return 0
        with gil:
            return read_objects(
                [int.from_bytes(self.values(row)[:16], "little", signed=self.is_signed)], cell, room
            )


cdef int check_stream(ArrowArrayStream *stream, int status) except -1:
    if status == 0:
        return 0
    cdef const char *reason = stream.get_last_error(stream)
    raise OSError(status, "the Arrow stream failed" if reason == NULL else reason.decode())


cdef list chunks_of(column):
    cdef Lease types = Lease(), data
    if not hasattr(column, "__arrow_c_stream__"):
        capsules = column.__arrow_c_array__()
        schema = <ArrowSchema *>PyCapsule_GetPointer(capsules[0], "arrow_schema")
        array = <ArrowArray *>PyCapsule_GetPointer(capsules[1], "arrow_array")
        return [ArrowChunk().describe(schema, array, capsules)]

    capsule = column.__arrow_c_stream__()
    stream = <ArrowArrayStream *>PyCapsule_GetPointer(capsule, "arrow_array_stream")
    check_stream(stream, stream.get_schema(stream, &types.schema))
    chunks = []
    while True:
        data = Lease()
        check_stream(stream, stream.get_next(stream, &data.array))
        if data.array.release == NULL:
            return chunks
        chunks.append(ArrowChunk().describe(&types.schema, &data.array, data))


cdef struct Placed:
    PyObject *chunk
    Py_ssize_t first, stop


@cython.final
cdef class ArrowColumn(Column):
    """Any object that has __arrow_c_stream__ or __arrow_c_array__."""

    cdef readonly str foreign_type  # None for integers, text or nulls
    cdef readonly bint holds_bytes  # whether its values are 8-bit integers
    cdef list chunks
    cdef Buffer places
    cdef size_t chunk_count

    def __cinit__(self, column):
        cdef ArrowChunk chunk
        self.chunks = [chunk for chunk in chunks_of(column) if chunk.array.length]
        self.chunk_count = len(self.chunks)
        places = <Placed *>reserve(&self.places, self.chunk_count * sizeof(Placed))
        for number, chunk in enumerate(self.chunks):
            first, self.length = self.length, self.length + chunk.array.length
            places[number] = Placed(<PyObject *>chunk, first, self.length)
            self.foreign_type = self.foreign_type or chunk.foreign_type
            if chunk.layout == INTEGERS and chunk.dictionary is None and not chunk.has_nulls:
                self.width, self.is_signed = chunk.width, chunk.is_signed
                self.slab_rows = INTEGER_ROWS
            while chunk.dictionary is not None:
                chunk = chunk.dictionary
            self.holds_bytes |= chunk.layout == INTEGERS and chunk.width == 1
        self.shape = (self.length,)

    def __dealloc__(self):
        release(&self.places)

    cdef const Placed *find(self, Py_ssize_t row) noexcept nogil:
        cdef const Placed *places = <Placed *>self.places.data
        cdef size_t low = 0, high = self.chunk_count, middle
        while high - low > 1:
            middle = (low + high) // 2
            low, high = (middle, high) if places[middle].first <= row else (low, middle)
        return places + low

    cdef int plain(self, Slab slab, Room *room, const char **elements) except -1 nogil:
        cdef Py_ssize_t first = cython.cmod(slab.first, self.length)
        cdef const Placed *place = self.find(first)
        if not self.width or first + slab.rows > place.stop:
            return False
        if (<ArrowChunk>place.chunk).layout != INTEGERS or (<ArrowChunk>place.chunk).has_nulls:
            return False
        elements[0] = (<ArrowChunk>place.chunk).values(first - place.first)
        return not <size_t>elements[0] & (self.width - 1)

    cdef int run(self, Py_ssize_t first, Py_ssize_t rows, Room *room, kf_cell *out) except -1 nogil:
        cdef const Placed *place = self.find(first)
        cdef Py_ssize_t count
        while rows:
            count = min(rows, place.stop - first)
            (<ArrowChunk>place.chunk).read(first - place.first, count, room, out)
            first, rows, out, place = first + count, rows - count, out + count, place + 1
        return 0

    cdef list borrowed(self):
        cdef ArrowChunk chunk
        cdef list memory = []
        for chunk in self.chunks:
            while chunk is not None and chunk.layout != NULLS:
                size = chunk.array.length * chunk.width
                memory.append(PyMemoryView_FromMemory(<char *>chunk.values(0), size, PyBUF_READ))
                chunk = chunk.dictionary
        return memory

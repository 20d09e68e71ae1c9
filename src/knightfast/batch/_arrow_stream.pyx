"""Takes arrays over Arrow's C data interface, so that neither pyarrow nor a copy is needed."""

cimport cython
from cpython.buffer cimport PyBUF_READ
from cpython.memoryview cimport PyMemoryView_FromMemory
from cpython.pycapsule cimport PyCapsule_GetPointer
from libc.stdint cimport int64_t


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


@cython.final
cdef class Lease:
    """Holds what a stream handed over, and gives it back when nothing needs it any more."""

    cdef ArrowSchema schema
    cdef ArrowArray array

    def __dealloc__(self):
        if self.schema.release != NULL:
            self.schema.release(&self.schema)
        if self.array.release != NULL:
            self.array.release(&self.array)


@cython.final
cdef class Chunk:
    """One Arrow array. Its memory lasts as long as this object does."""

    cdef readonly str format
    cdef readonly int64_t length, offset
    cdef readonly bint has_nulls, all_null
    cdef readonly list addresses
    cdef readonly Chunk dictionary
    cdef object owner

    def buffer(self, int index, Py_ssize_t size):
        """Return a buffer's first bytes. Unchecked: Arrow does not say how many there are."""
        cdef char *data = <char *><size_t>self.addresses[index]
        return PyMemoryView_FromMemory(data, size, PyBUF_READ)


cdef Chunk describe(const ArrowSchema *schema, const ArrowArray *array, object owner):
    cdef Chunk chunk = Chunk()
    chunk.owner = owner
    chunk.format = schema.format.decode()
    chunk.length, chunk.offset = array.length, array.offset
    chunk.has_nulls = array.null_count != 0 and array.n_buffers > 0 and array.buffers[0] != NULL
    chunk.all_null = array.null_count == array.length or chunk.format == "n"
    chunk.addresses = [<size_t>array.buffers[index] for index in range(array.n_buffers)]
    if schema.dictionary != NULL:
        chunk.dictionary = describe(schema.dictionary, array.dictionary, owner)
    return chunk


cdef int check(ArrowArrayStream *stream, int status) except -1:
    if status == 0:
        return 0
    cdef const char *reason = stream.get_last_error(stream)
    raise OSError(status, "the Arrow stream failed" if reason == NULL else reason.decode())


def chunks_of(column):
    """Return the arrays of an object that has __arrow_c_array__ or __arrow_c_stream__."""
    if hasattr(column, "__arrow_c_array__"):
        capsules = column.__arrow_c_array__()
        return [
            describe(
                <ArrowSchema *>PyCapsule_GetPointer(capsules[0], "arrow_schema"),
                <ArrowArray *>PyCapsule_GetPointer(capsules[1], "arrow_array"),
                capsules,
            )
        ]

    capsule = column.__arrow_c_stream__()
    stream = <ArrowArrayStream *>PyCapsule_GetPointer(capsule, "arrow_array_stream")
    cdef Lease types = Lease(), data
    check(stream, stream.get_schema(stream, &types.schema))
    chunks = []
    while True:
        data = Lease()
        check(stream, stream.get_next(stream, &data.array))
        if data.array.release == NULL:
            return chunks
        chunks.append(describe(&types.schema, &data.array, data))

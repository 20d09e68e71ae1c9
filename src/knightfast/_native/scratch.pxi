# Scratch memory that is taken when it is first needed, with or without the GIL.

from cpython.mem cimport PyMem_RawFree, PyMem_RawRealloc


cdef struct Buffer:
    char *data
    size_t size


cdef char *reserve(Buffer *buffer, size_t size) except NULL nogil:
    """Return room for `size` bytes, which begin with what the buffer held."""
    cdef char *data
    if size >= buffer.size:
        size = max(size + 1, buffer.size + buffer.size // 2)
        data = <char *>PyMem_RawRealloc(buffer.data, size)
        if data == NULL:
            with gil:
                raise MemoryError
        buffer[0] = Buffer(data, size)
    return buffer.data


cdef inline void release(Buffer *buffer) noexcept nogil:
    if buffer.data != NULL:
        PyMem_RawFree(buffer.data)

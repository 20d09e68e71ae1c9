# Scratch memory that is taken when it is first needed, with or without the GIL.

from cpython.mem cimport PyMem_RawFree, PyMem_RawRealloc
from cpython.ref cimport Py_INCREF, Py_XDECREF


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


# One thread's scratch memory for one argument.
cdef struct Room:
    kf_role role
    PyObject *name
    Buffer elements, nulls, text, cells, values
    bint has_cells  # whether `cells` holds the present slab's
    PyObject *kept  # NULL, or a list of what the cells point into
    bint is_stale   # whether that list is of an earlier slab


cdef int keep(Room *room, object owner) except -1:
    """Keep an object alive for as long as the present slab's cells."""
    if room.kept == NULL or room.is_stale:
        fresh = []
        Py_INCREF(fresh)
        Py_XDECREF(room.kept)
        room.kept, room.is_stale = <PyObject *>fresh, False
    (<list>room.kept).append(owner)
    return 0


cdef inline void vacate(Room *room) noexcept:
    release(&room.elements)
    release(&room.nulls)
    release(&room.text)
    release(&room.cells)
    release(&room.values)
    Py_XDECREF(room.kept)

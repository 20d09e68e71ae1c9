# One thread's scratch memory for one argument.

from cpython.ref cimport Py_INCREF, Py_XDECREF


cdef struct Room:
    kf_role role
    PyObject *name
    Cursor elements, nulls
    Buffer text, cells, values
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
    close_cursor(&room.elements)
    close_cursor(&room.nulls)
    release(&room.text)
    release(&room.cells)
    release(&room.values)
    Py_XDECREF(room.kept)

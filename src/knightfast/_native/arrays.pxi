# NumPy arrays in any layout, read and written a slab at a time by NumPy's iterator.
# `cimport numpy` would import NumPy with this module, so its C API is declared here.

cdef extern from "numpy/arrayobject.h" nogil:
    enum:
        NPY_ITER_READONLY, NPY_ITER_WRITEONLY, NPY_ITER_CONTIG, NPY_ITER_ALIGNED, NPY_ITER_NBO
        NPY_ITER_BUFFERED, NPY_ITER_DELAY_BUFALLOC, NPY_ITER_EXTERNAL_LOOP, NPY_ITER_RANGED
        NPY_CORDER, NPY_UNSAFE_CASTING, NPY_FLOAT32

    ctypedef struct PyArrayObject
    ctypedef struct PyArray_Descr
    ctypedef struct NpyIter

    int _import_array() except -1
    bint PyArray_CheckExact(object value)
    object PyArray_SimpleNew(int axes, Py_ssize_t *shape, int type_number)
    char *PyArray_BYTES(PyArrayObject *)
    Py_ssize_t *PyArray_DIMS(PyArrayObject *)
    Py_ssize_t PyArray_ITEMSIZE(PyArrayObject *)
    Py_ssize_t PyArray_SIZE(PyArrayObject *)
    Py_ssize_t PyArray_STRIDE(PyArrayObject *, int axis)
    int PyArray_NDIM(PyArrayObject *)
    int PyArray_TYPE(PyArrayObject *)
    bint PyArray_ISCARRAY_RO(PyArrayObject *)  # contiguous, aligned, in the machine's byte order
    bint PyArray_ISINTEGER(PyArrayObject *)
    bint PyArray_ISSIGNED(PyArrayObject *)

    NpyIter *NpyIter_AdvancedNew(
        int count, PyArrayObject **arrays, uint32_t flags, int order, int casting,
        uint32_t *array_flags, PyArray_Descr **dtypes, int axes, int **array_axes,
        Py_ssize_t *shape, Py_ssize_t buffer_size,
    ) except NULL
    int NpyIter_Deallocate(NpyIter *)
    bint NpyIter_ResetToIterIndexRange(NpyIter *, Py_ssize_t first, Py_ssize_t stop, char **error)
    (int (*)(NpyIter *) noexcept nogil) NpyIter_GetIterNext(NpyIter *, char **error)
    char **NpyIter_GetDataPtrArray(NpyIter *)
    Py_ssize_t *NpyIter_GetInnerLoopSizePtr(NpyIter *)


cdef object _numpy = None, _float32 = None


cdef object numpy():
    """Return NumPy. This must be called before any of its C API."""
    global _numpy, _float32
    if _numpy is None:
        _import_array()
        _float32 = __import__("numpy").dtype("f4")
        _numpy = __import__("numpy")
    return _numpy


cdef inline PyArrayObject *raw(object array) noexcept nogil:
    return <PyArrayObject *>array


# Some rows of a result, or elements of an array, which are counted in C order.
cdef struct Slab:
    Py_ssize_t first, rows


# One thread's place in one array.
cdef struct Cursor:
    PyArrayObject *array  # which the iterator keeps alive
    NpyIter *iterator
    Buffer flat


cdef int seek(Cursor *cursor, PyArrayObject *array, Slab slab, PyObject *written) except -1 nogil:
    """Go to a slab: to write elements of the dtype `written`, or to read if that is NULL."""
    cdef uint32_t flags = (
        NPY_ITER_BUFFERED | NPY_ITER_DELAY_BUFALLOC | NPY_ITER_EXTERNAL_LOOP | NPY_ITER_RANGED
    )
    cdef uint32_t access = NPY_ITER_CONTIG | NPY_ITER_ALIGNED | NPY_ITER_NBO
    cdef char *error
    if cursor.array != array:
        access |= NPY_ITER_READONLY if written == NULL else NPY_ITER_WRITEONLY
        with gil:
            close_cursor(cursor)
            cursor.iterator = NpyIter_AdvancedNew(
                1, &array, flags, NPY_CORDER, NPY_UNSAFE_CASTING, &access,
                <PyArray_Descr **>&written, -1, NULL, NULL, slab.rows,
            )
        cursor.array = array
    if not NpyIter_ResetToIterIndexRange(
        cursor.iterator, slab.first, slab.first + slab.rows, &error
    ):
        with gil:
            raise MemoryError  # for its buffer
    return 0


cdef void close_cursor(Cursor *cursor) noexcept:
    if cursor.iterator != NULL:
        NpyIter_Deallocate(cursor.iterator)
    release(&cursor.flat)
    memset(cursor, 0, sizeof(Cursor))


cdef void transfer(NpyIter *iterator, char *flat, size_t width, bint to_array) noexcept nogil:
    """Copy the rest of an iterator's slab out of its array, or into it."""
    cdef char *error
    cdef char **run = NpyIter_GetDataPtrArray(iterator)
    cdef Py_ssize_t *length = NpyIter_GetInnerLoopSizePtr(iterator)
    advance = NpyIter_GetIterNext(iterator, &error)
    while True:
        if to_array:
            memcpy(run[0], flat, length[0] * width)
        else:
            memcpy(flat, run[0], length[0] * width)
        flat += length[0] * width
        if not advance(iterator):
            return


cdef const char *gather(Cursor *cursor, PyArrayObject *array, Slab slab) except NULL nogil:
    """Return a slab's elements: contiguous, aligned, and in the machine's byte order."""
    cdef size_t width = PyArray_ITEMSIZE(array)
    if PyArray_ISCARRAY_RO(array):
        return PyArray_BYTES(array) + slab.first * width
    seek(cursor, array, slab, NULL)
    if NpyIter_GetInnerLoopSizePtr(cursor.iterator)[0] == slab.rows:
        return NpyIter_GetDataPtrArray(cursor.iterator)[0]
    transfer(cursor.iterator, reserve(&cursor.flat, slab.rows * width), width, False)
    return cursor.flat.data


cpdef object parse_dtype(dtype, str argument="dtype"):
    """Return the type in which distances are given."""
    if dtype is None:
        return _float32
    dtype = numpy().dtype(dtype)
    if dtype.kind not in ("f", "i"):
        rule = "of a float type, or of a signed integer type for the codes"
        raise TypeError(refusal(argument, rule, dtype))
    return dtype


cpdef object widened(codes):
    """Return a contiguous array of int8 distances and codes as float32."""
    numpy()
    wide = PyArray_SimpleNew(PyArray_NDIM(raw(codes)), PyArray_DIMS(raw(codes)), NPY_FLOAT32)
    cdef float *distances = <float *>PyArray_BYTES(raw(wide))
    chosen_kernel().widen(<int8_t *>PyArray_BYTES(raw(codes)), PyArray_SIZE(raw(codes)), distances)
    return wide

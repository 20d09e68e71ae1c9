# Scratch memory, and NumPy arrays in any layout, which NumPy's iterator reads.
# `cimport numpy` would import NumPy with this module, so its C API is declared here.

cdef extern from "numpy/arrayobject.h" nogil:
    enum:
        NPY_ITER_READONLY, NPY_ITER_CONTIG, NPY_ITER_ALIGNED, NPY_ITER_NBO
        NPY_ITER_BUFFERED, NPY_ITER_DELAY_BUFALLOC, NPY_ITER_EXTERNAL_LOOP, NPY_ITER_RANGED
        NPY_CORDER, NPY_EQUIV_CASTING, NPY_MAXDIMS, NPY_FLOAT32

    ctypedef struct PyArrayObject
    ctypedef struct NpyIter
    ctypedef struct PyArray_Descr:
        char kind

    int _import_array() except -1
    bint PyArray_CheckExact(object value)
    object PyArray_SimpleNew(int axes, Py_ssize_t *shape, int type_number)
    object PyArray_View(PyArrayObject *, void *dtype, void *subclass)
    int PyArray_IntpFromSequence(object shape, Py_ssize_t *lengths, int most) except -1
    char *PyArray_BYTES(PyArrayObject *)
    PyArray_Descr *PyArray_DESCR(PyArrayObject *)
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


cdef object _numpy = None, _float32 = None, _int8 = None, _int8_type = None


cdef object numpy():
    """Return NumPy. This must be called before any of its C API."""
    global _numpy, _float32, _int8, _int8_type
    if _numpy is None:
        _import_array()
        module = __import__("numpy")
        _float32, _int8, _int8_type = module.dtype("f4"), module.dtype("i1"), module.int8
        _numpy = module
    return _numpy


cdef inline PyArrayObject *raw(object array) noexcept nogil:
    return <PyArrayObject *>array


# Memory that is taken when it is first needed, with or without the GIL.
cdef struct Buffer:
    char *data
    size_t size


cdef char *reserve(Buffer *buffer, size_t size) except NULL nogil:
    """Return room for `size` bytes, which begin with what the buffer held."""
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


cdef char *tile(Buffer *buffer, const void *pattern, size_t size, size_t total) except NULL nogil:
    """Return `total` bytes that repeat a pattern of `size`."""
    cdef char *tiles = <char *>memcpy(reserve(buffer, total), pattern, size)
    while size < total:
        memcpy(tiles + size, tiles, min(size, total - size))
        size *= 2
    return tiles


# Some rows of a result, or elements of an array, which are counted in C order.
cdef struct Slab:
    Py_ssize_t first, rows


cdef NpyIter *iterate(PyArrayObject *array, tuple shape, Py_ssize_t rows) except NULL:
    """Return an iterator over an array as it is broadcast to a shape, for slabs of so many rows."""
    cdef Py_ssize_t lengths[NPY_MAXDIMS]
    cdef int axes = PyArray_IntpFromSequence(shape, lengths, NPY_MAXDIMS)
    cdef int *usual_axes = NULL
    cdef uint32_t access = NPY_ITER_READONLY | NPY_ITER_CONTIG | NPY_ITER_ALIGNED | NPY_ITER_NBO
    flags = NPY_ITER_BUFFERED | NPY_ITER_DELAY_BUFALLOC | NPY_ITER_EXTERNAL_LOOP | NPY_ITER_RANGED
    return NpyIter_AdvancedNew(
        1, &array, flags, NPY_CORDER, NPY_EQUIV_CASTING, &access, NULL, axes, &usual_axes, lengths,
        rows,
    )


cdef char *read_runs(NpyIter *iterator, Slab slab, char *flat, size_t width) except NULL nogil:
    """Return a slab's elements, which are joined in `flat` if the iterator gives several runs."""
    cdef char *error
    if not NpyIter_ResetToIterIndexRange(iterator, slab.first, slab.first + slab.rows, &error):
        with gil:
            raise MemoryError  # for its buffer
    run, length = NpyIter_GetDataPtrArray(iterator), NpyIter_GetInnerLoopSizePtr(iterator)
    if length[0] == slab.rows:
        return run[0]
    at, advance = flat, NpyIter_GetIterNext(iterator, &error)
    while True:
        memcpy(at, run[0], length[0] * width)
        at += length[0] * width
        if not advance(iterator):
            return flat


cpdef object parse_dtype(dtype, str argument="dtype"):
    """Return the type in which distances are given."""
    if dtype is None or dtype is _int8_type:
        return _float32 if dtype is None else _int8
    dtype = numpy().dtype(dtype)
    if dtype.kind not in ("f", "i"):
        rule = "of a float type, or of a signed integer type for the codes"
        raise TypeError(refusal(argument, rule, dtype))
    return dtype


cpdef object widened(codes):
    """Return a contiguous array of int8 distances and codes as float32."""
    wide = PyArray_SimpleNew(PyArray_NDIM(raw(codes)), PyArray_DIMS(raw(codes)), NPY_FLOAT32)
    cdef float *distances = <float *>PyArray_BYTES(raw(wide))
    chosen_kernel().widen(<int8_t *>PyArray_BYTES(raw(codes)), PyArray_SIZE(raw(codes)), distances)
    return wide

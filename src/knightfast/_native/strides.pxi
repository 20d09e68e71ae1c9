# Copies between a run of a result's rows and an array in any layout, which may be broadcast.

cdef enum:
    MOST_AXES = 64  # as in NumPy


# Some rows of a result, which are counted in C order.
cdef struct Slab:
    const Py_ssize_t *shape
    int axes
    Py_ssize_t first, rows


# An array's memory as the result's shape sees it, innermost axis first.
cdef struct Walk:
    int axes
    Py_ssize_t lengths[MOST_AXES]
    Py_ssize_t strides[MOST_AXES]


cdef void plan_walk(Walk *walk, const Py_buffer *array, Slab slab) noexcept nogil:
    """Axes that follow each other in memory are joined, so that runs are as long as can be."""
    cdef Py_ssize_t length, stride
    cdef int axis, own, last = 0
    walk.lengths[0], walk.strides[0] = 1, array.itemsize
    for axis in range(slab.axes - 1, -1, -1):
        length, own = slab.shape[axis], axis - slab.axes + array.ndim
        if length == 1:
            continue
        stride = array.strides[own] if own >= 0 and array.shape[own] > 1 else 0
        if stride == walk.lengths[last] * walk.strides[last] and walk.lengths[last] > 1:
            walk.lengths[last] *= length
        else:
            last += walk.lengths[last] > 1
            walk.lengths[last], walk.strides[last] = length, stride
    walk.axes = last + 1


cdef inline void copy_each(
    char *to, Py_ssize_t to_step, const char *source, Py_ssize_t step, Py_ssize_t count, size_t size
) noexcept nogil:
    cdef Py_ssize_t index
    for index in range(count):
        memcpy(to + index * to_step, source + index * step, size)


cdef inline void copy_run(
    char *to, Py_ssize_t to_step, const char *source, Py_ssize_t step, Py_ssize_t count, size_t size
) noexcept nogil:
    # Spelt out, so that the common sizes are copied without a call.
    if count >= 16 and step == to_step == <Py_ssize_t>size:
        memcpy(to, source, count * size)
    elif count >= 16 and size == 1 and to_step == 1 and not step:
        memset(to, source[0], count)
    elif size == 1:
        copy_each(to, to_step, source, step, count, 1)
    elif size == 4:
        copy_each(to, to_step, source, step, count, 4)
    elif size == 8:
        copy_each(to, to_step, source, step, count, 8)
    else:
        copy_each(to, to_step, source, step, count, size)


cdef void transfer(const Py_buffer *array, Slab slab, char *flat, bint to_array) noexcept nogil:
    """Copy a slab's elements out of an array, or into it."""
    cdef Walk walk
    cdef Py_ssize_t index[MOST_AXES]
    cdef Py_ssize_t run, rest = slab.first, left = slab.rows, size = array.itemsize
    cdef char *place = <char *>array.buf
    cdef int axis
    plan_walk(&walk, array, slab)
    for axis in range(walk.axes):
        index[axis] = cython.cmod(rest, walk.lengths[axis])
        rest = cython.cdiv(rest, walk.lengths[axis])
        place += index[axis] * walk.strides[axis]

    while True:
        run = min(left, walk.lengths[0] - index[0])
        if to_array:
            copy_run(place, walk.strides[0], flat, size, run, size)
        else:
            copy_run(flat, size, place, walk.strides[0], run, size)
        flat, left, axis = flat + run * size, left - run, 0
        if not left:
            return
        while axis == 0 or index[axis] == walk.lengths[axis] - 1:
            place -= index[axis] * walk.strides[axis]
            index[axis], axis = 0, axis + 1
        index[axis] += 1
        place += walk.strides[axis]


cdef char *in_place(const Py_buffer *array, Slab slab) noexcept nogil:
    """Return a slab's elements where they lie, if they are contiguous and aligned; else NULL."""
    cdef Walk walk
    cdef Py_ssize_t size = array.itemsize
    cdef size_t alignment = min(<Py_ssize_t>(size & -size), <Py_ssize_t>8)
    plan_walk(&walk, array, slab)
    if not size or walk.axes > 1 or walk.strides[0] != size or <size_t>array.buf & (alignment - 1):
        return NULL
    return <char *>array.buf + slab.first * size


# The addresses from `low` up to `high`.
cdef struct Extent:
    size_t low, high


cdef Extent extent_of(const Py_buffer *array) noexcept:
    cdef Extent extent = Extent(<size_t>array.buf, <size_t>array.buf + array.itemsize)
    cdef Py_ssize_t reach
    for axis in range(array.ndim):
        reach = (array.shape[axis] - 1) * array.strides[axis]
        extent.low += min(reach, 0)
        extent.high += max(reach, 0)
    return extent


cdef inline bint meet(Extent one, Extent other) noexcept:
    return one.low < other.high and other.low < one.high

# Boards of any size. knightfast._grid has checked every square, size and array that comes here.

from cpython.buffer cimport PyBUF_C_CONTIGUOUS
from cpython.bytes cimport PyBytes_FromStringAndSize
from libc.stdlib cimport free

cdef extern from "grid/grid.h" nogil:
    enum: KF_GRID_UNFINISHED

    ctypedef struct kf_point:
        int64_t x, y

    ctypedef struct kf_grid:
        int64_t width, height
        int move_count
        kf_point moves[8]

    ctypedef struct kf_grid_search:
        pass

    bint kf_grid_holds(const kf_grid *, kf_point)
    int64_t kf_grid_empty_distance(const kf_grid *, kf_point, kf_point)
    size_t kf_grid_tile_count(const kf_grid *)
    void kf_grid_open_tiles(const kf_grid *, const uint8_t *, uint64_t *)
    void kf_grid_blockers(const kf_grid *, const uint64_t *, uint8_t *)
    kf_grid_search *kf_grid_begin(const kf_grid *, const uint64_t *, kf_point, int32_t *)
    int32_t kf_grid_advance(kf_grid_search *, const kf_point *)
    bint kf_grid_is_open(const kf_grid_search *, kf_point)
    bint kf_grid_is_reached(const kf_grid_search *, kf_point)
    bint kf_grid_is_nearer(const kf_grid_search *, kf_point, int64_t)


cdef void *grid_address(array) except? NULL:
    """Return where a contiguous array lies, or NULL for None. The caller keeps it alive."""
    cdef Py_buffer view
    if array is None:
        return NULL
    PyObject_GetBuffer(array, &view, PyBUF_C_CONTIGUOUS)
    cdef void *address = view.buf
    PyBuffer_Release(&view)
    return address


cdef kf_point grid_point(tuple square):
    return kf_point(square[0], square[1])


cdef kf_grid grid_of(tuple size, tuple moves=()):
    cdef kf_grid grid
    grid.width, grid.height = size
    grid.move_count = len(moves)
    for index in range(grid.move_count):
        grid.moves[index] = grid_point(moves[index])
    return grid


def grid_tiles(tuple size, blocked):
    """Return the open squares as a search needs them, from None or rows of packed bits."""
    cdef kf_grid grid = grid_of(size)
    tiles = PyBytes_FromStringAndSize(NULL, kf_grid_tile_count(&grid) * sizeof(uint64_t))
    kf_grid_open_tiles(&grid, <uint8_t *>grid_address(blocked), <uint64_t *><char *>tiles)
    return tiles


def grid_blockers(tuple size, bytes tiles, blocked):
    """Write the rows of packed bits from which `tiles` were made."""
    cdef kf_grid grid = grid_of(size)
    kf_grid_blockers(&grid, <uint64_t *><char *>tiles, <uint8_t *>grid_address(blocked))


def grid_empty_distances(tuple size, starts, ends, out):
    """Write the ordinary knight's distances without blockers. All three arrays are int64."""
    cdef kf_grid grid = grid_of(size)
    cdef const kf_point *start = <kf_point *>grid_address(starts)
    cdef const kf_point *end = <kf_point *>grid_address(ends)
    cdef int64_t *moves = <int64_t *>grid_address(out)
    cdef Py_ssize_t row, rows = out.size
    with nogil:
        for row in range(rows):
            moves[row] = kf_grid_empty_distance(&grid, start[row], end[row])


@cython.final
cdef class GridRoutes:
    """The shortest routes from one square: by a search of `tiles`, or by formula if that is None.

    A search without a `map` to write in answers for one end only.
    """

    cdef kf_grid grid
    cdef kf_grid_search *search
    cdef kf_point start
    cdef object tiles, map  # kept alive for the search

    def __cinit__(self, tuple size, tuple moves, bytes tiles, tuple start, map=None):
        self.grid, self.start = grid_of(size, moves), grid_point(start)
        self.tiles, self.map = tiles, map
        self.check(self.start)
        if tiles is not None:
            self.search = kf_grid_begin(
                &self.grid, <uint64_t *><char *>tiles, self.start, <int32_t *>grid_address(map)
            )
            if self.search == NULL:
                raise MemoryError

    def __dealloc__(self):
        free(self.search)

    cdef int check(self, kf_point square) except -1:
        if not kf_grid_holds(&self.grid, square):  # another thread has written to an array
            raise ValueError("a square changed during the call, and is off the board")
        return 0

    cdef int64_t reach(self, const kf_point *end) except -2:
        cdef int64_t moves = KF_GRID_UNFINISHED
        if self.search == NULL:
            return kf_grid_empty_distance(&self.grid, self.start, end[0])
        if end != NULL and kf_grid_is_reached(self.search, end[0]):
            return kf_grid_advance(self.search, end)  # at once: not worth giving up the GIL
        while moves == KF_GRID_UNFINISHED:
            PyErr_CheckSignals()
            with nogil:
                moves = kf_grid_advance(self.search, end)
        return moves

    cdef int neighbours(self, kf_point square, kf_point *found) noexcept:
        cdef int index, count = 0
        for index in range(self.grid.move_count):
            found[count].x = square.x + self.grid.moves[index].x
            found[count].y = square.y + self.grid.moves[index].y
            count += kf_grid_holds(&self.grid, found[count])
        return count

    cdef bint is_nearer(self, kf_point neighbour, int64_t moves) noexcept:
        if self.search == NULL:
            return kf_grid_empty_distance(&self.grid, self.start, neighbour) == moves
        return kf_grid_is_nearer(self.search, neighbour, moves)

    def cover(self):
        """Write the distance of every square that can be reached into the map."""
        self.reach(NULL)

    def distance(self, tuple end):
        """Return the fewest moves to `end`, or -1."""
        cdef kf_point square = grid_point(end)
        return self.reach(&square)

    def distances(self, squares, out, bint backwards):
        """Write the distances of int64 squares from the start, or `backwards` to it."""
        cdef const kf_point *square = <kf_point *>grid_address(squares)
        cdef int64_t *moves = <int64_t *>grid_address(out)
        cdef Py_ssize_t row
        for row in range(out.size):
            self.check(square[row])
            moves[row] = self.reach_back(square[row]) if backwards else self.reach(&square[row])

    cdef int64_t reach_back(self, kf_point square) except -2:
        """A route may begin on a blocked square but not end on one, so the two ways can differ."""
        cdef kf_point around[8]
        cdef int64_t rest, moves = -1
        cdef int index
        if square.x == self.start.x and square.y == self.start.y:
            return 0
        if not kf_grid_is_open(self.search, self.start):
            return -1
        if kf_grid_is_open(self.search, square):
            return self.reach(&square)
        for index in range(self.neighbours(square, around)):
            rest = self.reach(&around[index])
            if rest >= 0 and not 0 <= moves <= rest:
                moves = rest + 1
        return moves

    def path(self, tuple end, Py_ssize_t distance):
        """Return the path that walks back from `end` by the lowest-numbered squares."""
        cdef kf_point around[8]
        cdef kf_point here = grid_point(end)
        cdef Py_ssize_t moves, index
        cdef list walk = [end] * (distance + 1)
        for moves in reversed(range(distance)):
            for index in range(self.neighbours(here, around)):
                if self.is_nearer(around[index], moves):
                    here = around[index]
                    break
            walk[moves] = (here.x, here.y)
        return walk

    def step_back(self, dict ways, int64_t moves):
        """Add each square's count to its neighbours that are `moves` away. Keys are numbers."""
        cdef kf_point around[8]
        cdef int64_t number, width = self.grid.width
        cdef int index
        cdef dict earlier = {}
        for number, count in ways.items():
            for index in range(self.neighbours(kf_point(number % width, number // width), around)):
                if self.is_nearer(around[index], moves):
                    key = around[index].y * width + around[index].x
                    so_far = earlier.get(key)
                    earlier[key] = count if so_far is None else so_far + count
        return earlier

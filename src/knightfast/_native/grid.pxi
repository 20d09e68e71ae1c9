# Boards of any size. knightfast._grid has checked every square, size and array that comes here.

cdef extern from "grid/empty.h" nogil:
    enum: KF_GRID_UNFINISHED

    ctypedef struct kf_point:
        int64_t x, y

    ctypedef struct kf_grid:
        int64_t width, height
        int move_count
        kf_point moves[8]

    ctypedef struct kf_grid_numbers:
        char *data
        bint is_wide, is_float

    ctypedef struct kf_grid_search

    bint kf_grid_holds(const kf_grid *, kf_point)
    void kf_grid_store(kf_grid_numbers, size_t, int64_t)
    int64_t kf_grid_empty_distance(const kf_grid *, kf_point, kf_point)
    size_t kf_grid_tile_count(const kf_grid *)
    void kf_grid_open_tiles(const kf_grid *, const char *, uint64_t *)
    kf_grid_search *kf_grid_begin(const kf_grid *, const uint64_t *, kf_point, kf_grid_numbers)
    int32_t kf_grid_advance(kf_grid_search *, const kf_point *)
    int32_t kf_grid_advance_back(kf_grid_search *, const kf_point *)
    bint kf_grid_is_nearer(const kf_grid_search *, kf_point, int64_t)


cdef kf_grid_numbers grid_numbers(array):
    if array is None:
        return kf_grid_numbers(NULL, False, False)
    return kf_grid_numbers(PyArray_BYTES(raw(array)), array.itemsize == 8, array.dtype.kind == "f")


@cython.final
cdef class GridRoutes:
    """The shortest routes from one square at a time: by a search of `tiles`, or else by formula."""

    cdef kf_grid grid
    cdef kf_point start
    cdef kf_grid_search *search
    cdef readonly bytes tiles

    def __cinit__(self, tuple size, tuple moves=(), bytes tiles=None):
        self.grid.width, self.grid.height = size
        self.grid.move_count, self.tiles = len(moves), tiles
        for index, (x, y) in enumerate(moves):
            self.grid.moves[index] = kf_point(x, y)
        if tiles is not None and <size_t>len(tiles) != 8 * kf_grid_tile_count(&self.grid):
            raise ValueError("this Grid's pickle was damaged: its blockers do not fit its size")

    def __dealloc__(self):
        free(self.search)

    def open_tiles(self, const char *blocked):
        """Return the open squares as a search needs them, from bytes with a bit for each square."""
        tiles = PyBytes_FromStringAndSize(NULL, kf_grid_tile_count(&self.grid) * sizeof(uint64_t))
        kf_grid_open_tiles(&self.grid, blocked, <uint64_t *><char *>tiles)
        return tiles

    def first_outside(self, squares):
        """Return the first of a contiguous array of int64 squares that is off the board, if any."""
        cdef kf_point *square = <kf_point *>PyArray_BYTES(raw(squares))
        for each in square[:squares.size // 2]:
            if not kf_grid_holds(&self.grid, each):
                return each.x, each.y

    cdef int begin(self, kf_point start, kf_grid_numbers map) except -1:
        self.start = start
        if self.tiles is not None:
            free(self.search)
            self.search = kf_grid_begin(&self.grid, <uint64_t *><char *>self.tiles, start, map)
            if self.search == NULL:
                raise MemoryError
        return PyErr_CheckSignals()

    cdef inline int64_t reach(self, const kf_point *end, bint backwards) except -2 nogil:
        cdef int64_t moves
        advance = kf_grid_advance_back if backwards else kf_grid_advance
        while (moves := advance(self.search, end)) == KF_GRID_UNFINISHED:
            with gil:
                PyErr_CheckSignals()
        return moves

    def cover(self, tuple start, map):
        """Write the distance of every square that can be reached into a contiguous array."""
        self.begin(kf_point(start[0], start[1]), grid_numbers(map))
        with nogil:
            self.reach(NULL, False)

    def distance(self, tuple start, tuple end):
        """Return the fewest moves, or -1. `path` and `count_paths` go on from this search."""
        cdef kf_point square = kf_point(end[0], end[1])
        self.begin(kf_point(start[0], start[1]), grid_numbers(None))
        if self.search == NULL:
            return kf_grid_empty_distance(&self.grid, self.start, square)
        with nogil:
            moves = self.reach(&square, False)
        return moves

    def distances(self, hubs, order, others, table, bint backwards):
        """Write in table[i, j] the distance from hubs[i] to others[i, j], or the other way.

        A search takes the rows in an `order` that brings equal hubs together.
        """
        scratch = numpy().empty(self.grid.width * self.grid.height, "i4") if self.tiles else None
        cdef kf_grid_numbers map = grid_numbers(scratch), found = grid_numbers(table)
        cdef const kf_point *hub = <kf_point *>PyArray_BYTES(raw(hubs))
        cdef const kf_point *other = <kf_point *>PyArray_BYTES(raw(others))
        cdef const Py_ssize_t *turns = <Py_ssize_t *>grid_numbers(order).data
        cdef Py_ssize_t[2] reading = [stride // 16 for stride in others.strides[:2]]
        cdef Py_ssize_t[2] writing = [stride // table.itemsize for stride in table.strides]
        cdef Py_ssize_t turn, row, column, rows = len(table), columns = table.shape[1]
        cdef int64_t moves
        with nogil:
            for turn in range(rows):
                row = turns[turn] if turns else turn
                if turns and (not turn or hub[row].x != self.start.x or hub[row].y != self.start.y):
                    with gil:
                        self.begin(hub[row], map)
                for column in range(columns):
                    end = &other[row * reading[0] + column * reading[1]]
                    if turns:
                        moves = self.reach(end, backwards)
                    else:
                        moves = kf_grid_empty_distance(&self.grid, hub[row], end[0])
                    if moves > INT32_MAX and not found.is_wide:
                        raise ValueError(f"a distance of {moves:,} does not fit int32: use int64")
                    kf_grid_store(found, row * writing[0] + column * writing[1], moves)
                    if (turn * columns + column) & 0xffff == 0xffff:
                        with gil:
                            PyErr_CheckSignals()

    cdef int nearer(self, kf_point square, int64_t moves, kf_point *found, int most) noexcept:
        """List, lowest first, the neighbours of a square that are only `moves` away."""
        cdef int count = 0
        for move in self.grid.moves[:self.grid.move_count]:
            near = kf_point(square.x + move.x, square.y + move.y)
            if count < most and kf_grid_holds(&self.grid, near) and (
                kf_grid_is_nearer(self.search, near, moves) if self.search != NULL
                else kf_grid_empty_distance(&self.grid, self.start, near) == moves
            ):
                found[count] = near
                count += 1
        return count

    def path(self, tuple end, Py_ssize_t distance):
        """Return the path that walks back from `end` by the lowest-numbered squares."""
        cdef kf_point here = kf_point(end[0], end[1])
        cdef list walk = [end] * (distance + 1)
        for moves in reversed(range(distance)):
            self.nearer(here, moves, &here, 1)
            walk[moves] = (here.x, here.y)
        return walk

    def count_paths(self, tuple end, Py_ssize_t distance):
        """Return the number of paths, by adding each square's count to its nearer neighbours."""
        cdef kf_point[8] near
        cdef int64_t number, width = self.grid.width
        cdef dict earlier, ways = {end[1] * width + end[0]: 1}
        for moves in reversed(range(distance)):
            PyErr_CheckSignals()
            earlier = {}
            for number, count in ways.items():
                nearer = self.nearer(kf_point(number % width, number // width), moves, near, 8)
                for each in near[:nearer]:
                    key = each.y * width + each.x
                    so_far = earlier.get(key)
                    earlier[key] = count if so_far is None else so_far + count
            ways = earlier
        return sum(ways.values())

# From checked moves to boards, FENs and SAN. The arguments are a `Games` and its `Rows`.

from cpython.unicode cimport PyUnicode_AsUTF8AndSize


@cython.final
cdef class Walk(Column):
    """Some rows of some games; all their positions if `rows` is None. Then it is also a column,
    whose slabs are expanded in the cache of the thread that asks about them."""

    cdef list held
    cdef object file
    cdef const uint16_t *moves
    cdef const int64_t *firsts
    cdef const int64_t *sizes
    cdef const int64_t *rows_before  # each game
    cdef const kf_span *starts
    cdef const int32_t *owners  # NULL for every position
    cdef const int32_t *plies
    cdef Py_ssize_t game_count

    def __cinit__(self, games, rows):
        self.held, self.file, self.game_count = [], games.file, len(games)
        self.moves = <const uint16_t *>self.hold(games.moves, "u2")
        self.firsts = <const int64_t *>self.hold(games.firsts, "i8")
        self.sizes = <const int64_t *>self.hold(games.sizes, "i8")
        self.rows_before = <const int64_t *>self.hold(games.sizes.cumsum() - games.sizes, "i8")
        cdef kf_span *starts = <kf_span *>self.hold(numpy().empty(2 * self.game_count, "p"), "p")
        cdef list fens = games.starts.tolist()
        cdef Py_ssize_t game, length
        for game in range(self.game_count):
            starts[game].start = PyUnicode_AsUTF8AndSize(fens[game], &length)
            starts[game].upto = starts[game].start + length
            self.length += self.sizes[game]
        self.starts = starts
        self.held.append(fens)
        if rows is not None:
            self.length = len(rows.owners)
            self.owners = <const int32_t *>self.hold(rows.owners, "i4")
            self.plies = <const int32_t *>self.hold(rows.plies, "i4")
        self.shape, self.width = (self.length,), sizeof(kf_board)

    cdef void *hold(self, array, dtype) except? NULL:
        array = numpy().ascontiguousarray(array, dtype)
        self.held.append(array)
        return PyArray_BYTES(raw(array))

    cdef int refuse(self) except -1 with gil:
        name = self.file or "a pickle"
        raise ValueError(f"{name} is damaged or cut short (a move or a FEN makes no sense)")

    cdef int expand(
        self, Py_ssize_t game, const int32_t *plies, size_t count, kf_board *boards
    ) except -1 nogil:
        cdef kf_game first
        cdef kf_fault fault
        moves = self.moves + self.firsts[game]
        if not kf_set_up(&first, self.starts[game], &fault):
            self.refuse()
        return kf_expand_game(first.board, moves, plies, count, boards) or self.refuse()

    cdef int plain(self, Slab slab, Room *room, const char **elements) except -1 nogil:
        cdef Py_ssize_t row = slab.first % self.length, game = 0, filled = 0, count
        cdef Py_ssize_t later = self.game_count
        while later - game > 1:
            middle = (game + later) // 2
            game, later = (middle, later) if self.rows_before[middle] <= row else (game, middle)
        cdef Py_ssize_t skipped = row - self.rows_before[game], wanted = skipped + slab.rows
        boards = <kf_board *>reserve(&room.elements, wanted * sizeof(kf_board))
        while filled < wanted:
            count = min(self.sizes[game], wanted - filled)
            self.expand(game, NULL, count, boards + filled)
            filled, game = filled + count, (game + 1) % self.game_count  # as broadcasting repeats
        elements[0] = <const char *>(boards + skipped)
        return True

    cdef Py_ssize_t run_from(self, Py_ssize_t first) noexcept nogil:
        """Return how many rows from this one on go forwards through one game."""
        cdef Py_ssize_t row = first + 1
        while row < self.length and self.owners[row] == self.owners[first]:
            if self.plies[row] < self.plies[row - 1]:
                break
            row += 1
        return row - first

    def boards(self):
        """Return the bytes of all the rows' boards."""
        # Chunks of like size get blocks of one size, which the allocator can then use again.
        cdef size_t size = self.length * sizeof(kf_board)
        cdef size_t grain = 1 << max(int(size).bit_length() - 4, 0)
        array = numpy().empty(size + grain - size % grain, "u1")[:size]
        cdef kf_board *boards = <kf_board *>PyArray_BYTES(raw(array))
        cdef Py_ssize_t count, game = 0, row = 0
        with nogil:
            while row < self.length:
                if self.owners == NULL:
                    count = self.sizes[game]
                    self.expand(game, NULL, count, boards + row)
                    game += 1
                else:
                    count = self.run_from(row)
                    self.expand(self.owners[row], self.plies + row, count, boards + row)
                row += count
        return array

    def write(self, bint is_san):
        """Return each row's FEN, or the move played from it, as Arrow's int64 offsets and text."""
        offset_array = numpy().zeros(self.length + 1, "i8")
        cdef int64_t *offsets = <int64_t *>self.hold(offset_array, "i8")
        cdef char *text = <char *>self.hold(numpy().empty(self.length * KF_MAX_WRITTEN, "u1"), "u1")
        cdef kf_game game
        cdef kf_fault fault
        cdef const uint16_t *moves = NULL
        cdef Py_ssize_t row, ply = 0, run_end = 0
        cdef size_t length
        with nogil:
            for row in range(self.length):
                if row == run_end:
                    if not kf_set_up(&game, self.starts[self.owners[row]], &fault):
                        self.refuse()
                    moves, ply = self.moves + self.firsts[self.owners[row]], 0
                    run_end += self.run_from(row)
                while ply < self.plies[row]:
                    ply += 1
                    if not kf_play(&game, moves[ply]):
                        self.refuse()
                if not is_san:
                    length = kf_write_game(&game, text + offsets[row])
                elif 0 <= self.plies[row] < self.sizes[self.owners[row]] - 1:
                    length = kf_write_san(&game, moves[ply + 1], text + offsets[row])
                else:
                    length = 0
                offsets[row + 1] = offsets[row] + length
        return offset_array, text[:offsets[self.length]]

# From checked moves to boards, FENs and SAN. The arguments are a `Games` and its `Rows`.

from cpython.unicode cimport PyUnicode_AsUTF8AndSize


cdef extern from "read/setup.h" nogil:
    enum:
        KF_MAX_WRITTEN

    bint kf_play(kf_game *game, uint16_t move)
    bint kf_expand_game(
        kf_board board, const uint16_t *moves, const int32_t *plies, size_t count, kf_board *boards
    )
    size_t kf_write_game(const kf_game *game, char *out)
    size_t kf_write_san(const kf_game *game, uint16_t move, char *out)


@cython.final
@cython.internal
cdef class Walk:
    """The arrays of some games and rows, for use without the GIL."""

    cdef list held
    cdef const uint16_t *moves
    cdef const int64_t *firsts
    cdef const int64_t *sizes
    cdef const kf_span *starts
    cdef const int32_t *owners  # NULL for every position
    cdef const int32_t *plies
    cdef Py_ssize_t game_count, row_count

    def __cinit__(self, games, rows):
        self.held, self.game_count = [], len(games)
        self.moves = <const uint16_t *>self.hold(games.moves, "u2")
        self.firsts = <const int64_t *>self.hold(games.firsts, "i8")
        self.sizes = <const int64_t *>self.hold(games.sizes, "i8")
        cdef kf_span *starts = <kf_span *>self.hold(numpy().empty(2 * self.game_count, "p"), "p")
        cdef list fens = games.starts.tolist()
        cdef Py_ssize_t game, length
        for game in range(self.game_count):
            starts[game].start = PyUnicode_AsUTF8AndSize(fens[game], &length)
            starts[game].upto = starts[game].start + length
        self.starts = starts
        self.held.append(fens)
        self.row_count = games.sizes.sum() if rows is None else len(rows.owners)
        if rows is not None:
            self.owners = <const int32_t *>self.hold(rows.owners, "i4")
            self.plies = <const int32_t *>self.hold(rows.plies, "i4")

    cdef void *hold(self, array, dtype) except? NULL:
        array = numpy().ascontiguousarray(array, dtype)
        self.held.append(array)
        return PyArray_BYTES(raw(array))

    cdef bint expand(
        self, Py_ssize_t game, const int32_t *plies, size_t count, kf_board *boards
    ) noexcept nogil:
        cdef kf_game first
        cdef kf_fault fault
        return kf_set_up(&first, self.starts[game], &fault) and kf_expand_game(
            first.board, self.moves + self.firsts[game], plies, count, boards
        )

    cdef Py_ssize_t run_from(self, Py_ssize_t first) noexcept nogil:
        """Return how many rows from this one on go forwards through one game."""
        cdef Py_ssize_t row = first + 1
        while row < self.row_count and self.owners[row] == self.owners[first]:
            if self.plies[row] < self.plies[row - 1]:
                break
            row += 1
        return row - first


def expand(games, rows):
    """Return the bytes of the boards of some rows, or of every position if they are None."""
    cdef Walk walk = Walk(games, rows)
    # Chunks of like size get blocks of one size, which the allocator can then use again.
    cdef size_t size = walk.row_count * sizeof(kf_board)
    cdef size_t grain = 1 << max(int(size).bit_length() - 4, 0)
    array = numpy().empty(size + grain - size % grain, "u1")[:size]
    cdef kf_board *boards = <kf_board *>PyArray_BYTES(raw(array))
    cdef Py_ssize_t count, game = 0, row = 0
    cdef bint makes_sense = True
    with nogil:
        while row < walk.row_count and makes_sense:
            if walk.owners == NULL:
                count = walk.sizes[game]
                makes_sense = walk.expand(game, NULL, count, boards + row)
                game += 1
            else:
                count = walk.run_from(row)
                makes_sense = walk.expand(walk.owners[row], walk.plies + row, count, boards + row)
            row += count
    if not makes_sense:
        raise ValueError("a game's start or one of its moves makes no sense")
    return array


def write(games, rows, bint is_san):
    """Return each row's FEN, or the move played from it, as Arrow's offsets (int64) and text."""
    cdef Walk walk = Walk(games, rows)
    offset_array = numpy().zeros(walk.row_count + 1, "i8")
    cdef int64_t *offsets = <int64_t *>walk.hold(offset_array, "i8")
    cdef char *text = <char *>walk.hold(numpy().empty(walk.row_count * KF_MAX_WRITTEN, "u1"), "u1")
    cdef kf_game game
    cdef kf_fault fault
    cdef const uint16_t *moves = NULL
    cdef Py_ssize_t row, ply = 0, run_end = 0
    cdef size_t length
    with nogil:
        for row in range(walk.row_count):
            if row == run_end:  # `expand` has seen that the start is a FEN
                kf_set_up(&game, walk.starts[walk.owners[row]], &fault)
                moves, ply = walk.moves + walk.firsts[walk.owners[row]], 0
                run_end += walk.run_from(row)
            while ply < walk.plies[row]:
                ply += 1
                kf_play(&game, moves[ply])
            if not is_san:
                length = kf_write_game(&game, text + offsets[row])
            elif 0 <= walk.plies[row] < walk.sizes[walk.owners[row]] - 1:
                length = kf_write_san(&game, moves[ply + 1], text + offsets[row])
            else:
                length = 0
            offsets[row + 1] = offsets[row] + length
    return offset_array, text[:offsets[walk.row_count]]

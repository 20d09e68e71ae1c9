# Games: PGN, or a column of games, to arrays of boards and rows.

from cpython.mem cimport PyMem_RawCalloc


cdef extern from "read/pgn.h" nogil:
    enum:
        KF_ROW_ROOM, KF_MAX_GAME, KF_MAX_PLIES, KF_MAX_GAME_FEN

    ctypedef struct kf_span "kf_text":
        const char *start "from"
        const char *upto

    ctypedef struct kf_row:
        pass

    ctypedef struct kf_plies:
        int first, last, step

    ctypedef struct kf_offsets:
        uint32_t rows, tags

    ctypedef struct kf_invalid:
        kf_fault fault
        size_t game, line

    ctypedef struct kf_chunk:
        kf_plies wanted
        bint stops_at_invalid
        int results
        kf_board *boards
        kf_row *rows
        char *tags
        size_t game_count, invalid_count, line_count
        kf_offsets *offsets
        kf_invalid *invalid

    ctypedef struct kf_place:
        bint is_skipping, has_moves
        char closer
        int64_t depth

    ctypedef struct kf_pgn_part:
        const char *text
        size_t stop, length
        bint is_last

    bint kf_chunk_is_full(const kf_chunk *chunk)
    size_t kf_read_pgn(kf_chunk *chunk, kf_pgn_part part, kf_place *place)
    void kf_replay(kf_chunk *chunk, kf_span text, kf_span fen)
    void kf_skip_game(kf_chunk *chunk)
    bint kf_find_tag(kf_span tags, kf_span name, kf_span *value)
    size_t kf_write_row(const kf_board *board, const kf_row *row, char *out)


MAX_GAME, MAX_PLIES = KF_MAX_GAME, KF_MAX_PLIES


@cython.final
cdef class GameReader:
    """Reads games, for one thread at a time. It is faster once it has seen the usual moves.

    What it has read is a tuple: boards and rows (arrays of bytes), the text of the tags, the bytes
    of each game's kf_offsets, and (game, line, reason) of the invalid games, counted from 0.
    """

    cdef kf_chunk *chunk
    cdef Buffer tags
    cdef object boards, rows
    cdef list refused

    def __cinit__(self, int first_ply, int last_ply, int step, bint stops_at_invalid):
        self.chunk = <kf_chunk *>PyMem_RawCalloc(1, sizeof(kf_chunk))
        if self.chunk == NULL:
            raise MemoryError
        self.chunk.wanted = kf_plies(first_ply, last_ply, step)
        self.chunk.stops_at_invalid = stops_at_invalid

    def __dealloc__(self):
        PyMem_RawFree(self.chunk)
        release(&self.tags)

    def read(self, bytes text not None, size_t start, size_t stop, place, is_last, results):
        """Read a chunk of the games that end by `stop`; `place` is None except in too long a game.

        Return them, where they end, the next place, their lines, the file's kf_results, and
        whether more may follow.
        """
        if not start <= stop <= <size_t>len(text):
            raise IndexError("start and stop must lie in the text")
        cdef kf_pgn_part part = kf_pgn_part(
            <const char *>text + start, stop - start, len(text) - start, is_last
        )
        cdef kf_place here = place or kf_place(False, False, 0, 0)
        self.begin()
        self.chunk.tags = reserve(&self.tags, part.length)
        self.chunk.results = results
        with nogil:
            start += kf_read_pgn(self.chunk, part, &here)
        place = <object>here if here.is_skipping else None
        lines, is_full = self.chunk.line_count, kf_chunk_is_full(self.chunk)
        return self.end(), start, place, lines, self.chunk.results, is_full

    def replay(self, Column texts not None, Column fens not None, first, stop):
        """Read some rows of two columns, which may be broadcast, and return a list of chunks."""
        cdef Room rooms[2]
        cdef Py_ssize_t row, index
        cdef Slab slab = Slab(first, 0)
        cdef list chunks = []
        names = "movetexts", "fens"
        memset(rooms, 0, sizeof(rooms))
        try:
            self.begin()
            while slab.first < stop:
                slab.rows = min(stop - slab.first, texts.slab_rows, fens.slab_rows)
                for index, column in enumerate((texts, fens)):
                    read_texts(column, names[index], slab, &rooms[index])
                row = 0
                while row < slab.rows:
                    with nogil:
                        row = self.replay_rows(&rooms[0], row, slab.rows)
                    if kf_chunk_is_full(self.chunk):
                        chunks.append(self.end())
                        self.begin()
                    elif row < slab.rows:
                        self.refuse(<kf_cell *>rooms[0].cells.data + row)
                        row += 1
                    PyErr_CheckSignals()
                slab.first += slab.rows
            return [*chunks, self.end()]
        finally:
            vacate(&rooms[0])
            vacate(&rooms[1])

    cdef Py_ssize_t replay_rows(self, Room *rooms, Py_ssize_t row, Py_ssize_t rows) except -1 nogil:
        """Go on until the chunk is full or a cell is no text, and return the next row."""
        cdef const kf_cell *texts = <kf_cell *>rooms[0].cells.data
        cdef const kf_cell *fens = <kf_cell *>rooms[1].cells.data
        cdef kf_chunk *chunk = self.chunk
        while row < rows and not kf_chunk_is_full(chunk):
            if texts[row].tag < 0 or (fens[row].tag < 0 and fens[row].tag != KF_MISSING):
                break
            chunk.tags = reserve(&self.tags, chunk.offsets[chunk.game_count].tags + texts[row].tag)
            kf_replay(chunk, span_of(texts[row]), span_of(fens[row]))
            row += 1
        return row

    cdef int refuse(self, const kf_cell *text) except -1:
        name = "movetexts" if text.tag < 0 else "fens"
        rule = "not be null" if text.tag == KF_MISSING else "be text"
        self.refused.append((self.chunk.game_count, 0, f"{name} must {rule}"))
        kf_skip_game(self.chunk)
        return 0

    cdef int begin(self) except -1:
        cdef kf_chunk *chunk = self.chunk
        self.boards = numpy().empty(KF_ROW_ROOM * sizeof(kf_board), "u1")
        self.rows = numpy().empty(KF_ROW_ROOM * sizeof(kf_row), "u1")
        self.refused = []
        chunk.boards, chunk.rows = <kf_board *>data_of(self.boards), <kf_row *>data_of(self.rows)
        chunk.tags = reserve(&self.tags, 0)
        chunk.game_count = chunk.invalid_count = chunk.line_count = 0
        return 0

    cdef tuple end(self):
        cdef const kf_chunk *chunk = self.chunk
        cdef kf_offsets total = chunk.offsets[chunk.game_count]
        boards = self.boards[:total.rows * sizeof(kf_board)]
        rows = self.rows[:total.rows * sizeof(kf_row)]
        if <int>total.rows < KF_ROW_ROOM // 4:  # so that keeping a few rows keeps little memory
            boards, rows = boards.copy(), rows.copy()
        self.boards = self.rows = None
        offsets = (<const char *>chunk.offsets)[:(chunk.game_count + 1) * sizeof(kf_offsets)]
        invalid = [listed(&chunk.invalid[index]) for index in range(chunk.invalid_count)]
        return boards, rows, chunk.tags[:total.tags], offsets, sorted(invalid + self.refused)


cdef void *data_of(array) except? NULL:
    """Return the memory of a contiguous array, which the caller keeps alive."""
    cdef Py_buffer view
    PyObject_GetBuffer(array, &view, 0)
    data = view.buf
    PyBuffer_Release(&view)
    return data


cdef int read_texts(Column column, name, Slab slab, Room *room) except -1:
    room.role, room.name, room.is_stale = KF_MOVES, <PyObject *>name, True
    return column.cells(slab, room, <kf_cell *>reserve(&room.cells, slab.rows * sizeof(kf_cell)))


cdef inline kf_span span_of(kf_cell cell) noexcept nogil:
    cdef const char *text = text_of(cell) if cell.tag > 0 else <const char *>b""
    return kf_span(text, text + max(cell.tag, 0))


cdef tuple listed(const kf_invalid *invalid):
    return invalid.game, invalid.line, str(board_error(&invalid.fault))


def tag_values(bytes tags not None, tag_ends, bytes name not None):
    """Return each game's value of a tag, as it is written, or None. `tag_ends` is of int64."""
    cdef const char *text = tags
    cdef const int64_t *ends = <const int64_t *>data_of(tag_ends)
    cdef kf_span wanted = kf_span(name, <const char *>name + len(name)), value
    cdef Py_ssize_t game
    cdef list values = []
    for game in range(len(tag_ends) - 1):
        is_found = kf_find_tag(kf_span(text + ends[game], text + ends[game + 1]), wanted, &value)
        values.append(value.start[:value.upto - value.start] if is_found else None)
        PyErr_CheckSignals()
    return values


def game_fens(board_array, row_array):
    """Return the FENs of some rows, as the offsets (int32) and the text of an Arrow array."""
    cdef Py_ssize_t row, count = len(row_array)
    offset_array = numpy().zeros(count + 1, "i4")
    text_array = numpy().empty(count * KF_MAX_GAME_FEN, "u1")
    cdef const kf_board *boards = <const kf_board *>data_of(board_array)
    cdef const kf_row *rows = <const kf_row *>data_of(row_array)
    cdef int32_t *offsets = <int32_t *>data_of(offset_array)
    cdef char *text = <char *>data_of(text_array)
    with nogil:
        for row in range(count):
            length = kf_write_row(boards + row, rows + row, text + offsets[row])
            offsets[row + 1] = offsets[row] + <int32_t>length
    return offset_array, text[:offsets[count]]

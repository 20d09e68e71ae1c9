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

    cdef int replay(self, kf_cell text, kf_cell fen, const kf_board *board) except -1 nogil:
        """Add one game. `board` is what was read from `fen`, which counts if that is no text."""
        cdef char written[KF_MAX_FEN]
        if text.tag < 0 or (fen.tag < 0 and fen.tag != KF_MISSING and board.turn == KF_FAULTY):
            with gil:
                return self.refuse(text, fen, board)
        if fen.tag == KF_BOARD:
            fen = text_cell(written, kf_write_fen(board, written))
        cdef kf_chunk *chunk = self.chunk
        chunk.tags = reserve(&self.tags, chunk.offsets[chunk.game_count].tags + text.tag)
        kf_replay(chunk, span_of(text), span_of(fen))
        return 0

    cdef int refuse(self, kf_cell text, kf_cell fen, const kf_board *board) except -1:
        cdef kf_fault fault = kf_fault_of(board)
        if text.tag < 0:
            reason = f"movetexts must {'not be null' if text.tag == KF_MISSING else 'be text'}"
        else:
            reason = str(board_error(&fault)) if fen.tag == KF_BOARD else "fens must be text"
        self.refused.append((self.chunk.game_count, 0, reason))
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


@cython.final
@cython.internal
cdef class ReplayJob(Job):
    """Takes a column of games and one of first positions."""

    cdef object lend_reader, collect

    cdef kf_role role_of(self, int index, tuple values) noexcept:
        return KF_POSITION_TO_PLAY if index else KF_MOVES

    cdef int prepare(self) except -1:
        self.slab_rows, self.slabs_in_a_task = min(self.slab_rows, BOARD_ROWS), 1
        return 0

    cdef int compute(self, Bench *bench) except -1 nogil:
        faults = faults_of(bench)  # a bad row is an invalid game, which the reader lists
        faults.count = 0
        memset(faults.culprit, 0, bench.slab.rows)
        with gil:
            with self.lend_reader() as reader:
                self.replay(bench, reader)
        return 0

    cdef int replay(self, Bench *bench, GameReader reader) except -1:
        cdef const kf_board *boards = <const kf_board *>bench.values[1]
        cdef Py_ssize_t first, row = 0
        while row < bench.slab.rows:
            first = row
            reader.begin()
            with nogil:
                while row < bench.slab.rows and not kf_chunk_is_full(reader.chunk):
                    text, fen = self.cell_at(bench, 0, row), self.cell_at(bench, 1, row)
                    reader.replay(text, fen, boards + row)
                    row += 1
            self.collect(bench.slab.first + first, reader.end())
            PyErr_CheckSignals()
        return 0


def replay(Form form, tuple values, lend_reader, collect, workers):
    """Play games. What a reader has read goes to `collect(first row, games)`, chunk by chunk."""
    cdef ReplayJob job = ReplayJob.__new__(ReplayJob)
    job.lend_reader, job.collect = lend_reader, collect
    job.answer(form, values, RAISE, workers)


cdef void *data_of(array) except? NULL:
    """Return the memory of a contiguous array, which the caller keeps alive."""
    cdef Py_buffer view
    PyObject_GetBuffer(array, &view, 0)
    data = view.buf
    PyBuffer_Release(&view)
    return data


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

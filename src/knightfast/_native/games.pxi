# Games: PGN, or a column of games, to checked moves.

cdef extern from "read/pgn.h" nogil:  # and what it includes, for tags.pxi and expand.pxi too
    enum:
        KF_MAX_GAME, KF_MAX_PLIES, KF_MAX_WRITTEN, KF_SOUGHT

    ctypedef struct kf_span "kf_text":
        const char *start "from"
        const char *upto

    ctypedef struct kf_tag:
        kf_span name, value

    ctypedef struct kf_game:
        kf_board board

    ctypedef struct kf_notes:
        pass

    ctypedef struct kf_sought:
        kf_span *text

    ctypedef struct kf_entry:
        kf_span text, tags
        kf_sought values
        size_t positions
        int results
        bint is_set_up
        kf_game first
        kf_fault fault
        const char *fault_at

    ctypedef struct kf_chunk:
        void *skim
        const kf_sought *sought
        int results
        size_t game_count, position_count
        kf_entry *games
        uint16_t *moves
        kf_notes *notes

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
    bint kf_set_up(kf_game *game, kf_span fen, kf_fault *fault)
    bint kf_next_tag(kf_span *tags, kf_tag *tag)
    bint kf_play(kf_game *game, uint16_t move)
    bint kf_expand_game(
        kf_board board, const uint16_t *moves, const int32_t *plies, size_t count, kf_board *boards
    )
    size_t kf_write_game(const kf_game *game, char *out)
    size_t kf_write_san(const kf_game *game, uint16_t move, char *out)


MAX_GAME, MAX_PLIES, MOST_SOUGHT = KF_MAX_GAME, KF_MAX_PLIES, KF_SOUGHT


# A row of a `Checked.table`. Three say where the game was found, and in what state.
cdef struct GameRow:
    int64_t positions, tag_bytes, start, stop, results
    int64_t values[KF_SOUGHT][2]  # where the sought ones are in `tags`; 0 for none


@cython.final
cdef class GameReader:
    """Reads games, for one thread at a time. It is faster once it has seen the usual moves.

    What it has read are the fields of a `games._games.Checked`.
    """

    cdef const kf_kernel *kernel
    cdef kf_chunk *chunk
    cdef dict refused  # the reasons for rows that are no text

    def __cinit__(self):
        numpy()
        self.chunk = <kf_chunk *>PyMem_RawCalloc(1, sizeof(kf_chunk))
        if self.chunk == NULL:
            raise MemoryError
        self.kernel = chosen_kernel()
        self.chunk.skim = self.kernel.skim

    def __dealloc__(self):
        PyMem_RawFree(self.chunk)

    def read(self, bytes text not None, size_t start, size_t stop, is_last, place, results, names):
        """Read a chunk of the games that end by `stop`; `place` is None except in too long a game.

        With a list of tags' names (bytes), games are only found. Return them, where they end, their
        lines, the next place, the file's kf_results, and whether more may follow.
        """
        if not start <= stop <= <size_t>len(text):
            raise IndexError("start and stop must lie in the text")
        part = kf_pgn_part(<const char *>text + start, stop - start, len(text) - start, is_last)
        cdef kf_place here = place or kf_place(False, False, 0, 0)
        cdef size_t used, lines
        self.begin()
        cdef kf_sought sought
        if names is not None:
            self.chunk.sought = <kf_sought *>memset(&sought, 0, sizeof(sought))
            for index, name in enumerate(names[:KF_SOUGHT]):
                sought.text[index] = span_of(text_cell(<const char *>name, len(name)))
        self.chunk.results = results
        with nogil:
            used = kf_read_pgn(self.chunk, part, &here)
            lines = self.kernel.count_lines(part.text, part.text + used, part.text + part.length)
        place = <object>here if here.is_skipping else None
        is_full = kf_chunk_is_full(self.chunk)
        return self.end(text, part.text), start + used, lines, place, self.chunk.results, is_full

    def check(self, bytes text not None, size_t start, bint is_last, table):
        """Read in full some games that `read` has found from `start` on. Return their chunks."""
        cdef const GameRow *games = <const GameRow *>PyArray_BYTES(raw(table))
        cdef const char *first = text
        cdef Py_ssize_t at, row = 0, rows = len(table), length = len(text)
        cdef kf_pgn_part part
        cdef kf_place place
        cdef list chunks = []
        while row < rows:
            self.begin()
            with nogil:
                while row < rows and not kf_chunk_is_full(self.chunk):
                    at = games[row].start
                    part = kf_pgn_part(first + at, games[row].stop - at, length - at, is_last)
                    place = kf_place(False, False, 0, 0)
                    self.chunk.results = games[row].results
                    kf_read_pgn(self.chunk, part, &place)
                    row += 1
            chunks.append(self.end(text, first + start))
        return chunks

    cdef int replay(self, kf_cell text, kf_cell fen, const kf_board *board) except -1 nogil:
        """Add one game. `board` is what was read from `fen`, which counts if that is no text."""
        cdef char written[KF_MAX_FEN]
        if text.tag < 0 or (fen.tag < 0 and fen.tag != KF_MISSING and board.turn == KF_FAULTY):
            with gil:
                return self.refuse(text, fen, board)
        if fen.tag == KF_BOARD:
            fen = text_cell(written, kf_write_fen(board, written))
        kf_replay(self.chunk, span_of(text), span_of(fen))
        return 0

    cdef int refuse(self, kf_cell text, kf_cell fen, const kf_board *board) except -1:
        cdef kf_fault fault = kf_fault_of(board)
        if text.tag < 0:
            reason = f"movetexts must {'not be null' if text.tag == KF_MISSING else 'be text'}"
        else:
            reason = str(board_error(&fault)) if fen.tag == KF_BOARD else "fens must be text"
        self.refused[self.chunk.game_count] = 0, reason
        memset(&self.chunk.games[self.chunk.game_count], 0, sizeof(kf_entry))
        self.chunk.game_count += 1
        return 0

    cdef int begin(self) except -1:
        self.refused, self.chunk.sought = {}, NULL
        self.chunk.game_count = self.chunk.position_count = 0
        return 0

    cdef tuple end(self, const char *text, const char *counted):
        """Copy out what has been read. Lines count from `counted`, or else in each game."""
        cdef const kf_chunk *chunk = self.chunk
        cdef const kf_entry *game
        cdef char fen[KF_MAX_WRITTEN]
        cdef int at
        cdef size_t index, line = 0, tag_bytes = 0
        table = numpy().zeros((chunk.game_count, sizeof(GameRow) // 8), "i8")
        cdef GameRow *rows = <GameRow *>PyArray_BYTES(raw(table))
        starts, faults = numpy().empty((2, len(table)), object)
        starts.fill("")
        for index in range(chunk.game_count):
            game = &chunk.games[index]
            row = &rows[index]
            row.positions, row.tag_bytes = game.positions, game.tags.upto - game.tags.start
            row.start, row.stop = game.text.start - text, game.text.upto - text
            row.results = game.results
            for at in range(KF_SOUGHT):
                value = game.values.text[at]
                if value.start:
                    row.values[at][0] = tag_bytes + (value.start - game.tags.start)
                    row.values[at][1] = tag_bytes + (value.upto - game.tags.start)
            tag_bytes += row.tag_bytes
            if game.is_set_up:
                starts[index] = fen[:kf_write_game(&game.first, fen)].decode("ascii")
            if game.fault.code:
                if text == NULL:
                    counted, line = game.text.start, 0
                line += self.kernel.count_lines(counted, game.fault_at, game.text.upto)
                counted, faults[index] = game.fault_at, (line, str(board_error(&game.fault)))
        for place, fault in self.refused.items():
            faults[place] = fault

        tags = PyBytes_FromStringAndSize(NULL, tag_bytes)
        cdef char *room = PyBytes_AS_STRING(tags)
        for index in range(chunk.game_count):
            if rows[index].tag_bytes:
                memcpy(room, chunk.games[index].tags.start, rows[index].tag_bytes)
                room += rows[index].tag_bytes
        moves = (<const char *>chunk.moves)[:chunk.position_count * sizeof(uint16_t)]
        notes = (<const char *>chunk.notes)[:chunk.position_count * sizeof(kf_notes)]
        return moves, notes, tags, table, starts, faults


@cython.final
@cython.internal
cdef class ReplayJob(Job):
    """Takes a column of games and one of first positions."""

    cdef object lend_reader, collect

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
            self.collect(bench.slab.first + first, reader.end(NULL, NULL))
            PyErr_CheckSignals()
        return 0


def replay(Form form, tuple values, lend_reader, collect, workers):
    """Play games. What a reader has read goes to `collect(first row, games)`, chunk by chunk."""
    cdef ReplayJob job = ReplayJob.__new__(ReplayJob)
    job.lend_reader, job.collect = lend_reader, collect
    job.answer(form, values, RAISE, workers)


cdef inline kf_span span_of(kf_cell cell) noexcept nogil:
    cdef const char *text = text_of(cell) if cell.tag > 0 else <const char *>b""
    return kf_span(text, text + max(cell.tag, 0))

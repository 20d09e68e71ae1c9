# Making and looking at columns of boards.

cdef enum:
    FENS_AT, MOVES_AT, TARGET_AT, KNIGHT_AT, SIDE_AT  # the places of a position's arguments


@cython.internal
cdef class PlayingJob(Job):
    """Takes positions, and moves to play on them."""

    cdef int plies

    cdef kf_role role_of(self, int index, tuple values) noexcept:
        role = self.form.roles[index]
        return KF_POSITION_TO_PLAY if role == KF_POSITION and values[MOVES_AT] is not None else role

    cdef int prepare(self) except -1:
        """Refuse what is wrong whatever the columns hold, even under errors="coerce"."""
        cdef bint is_one_board = self.columns[FENS_AT] == NULL
        cdef kf_cell moves = self.constants[MOVES_AT].cell
        self.slab_rows = min(self.slab_rows, CELL_ROWS)
        if self.columns[MOVES_AT] == NULL:
            board = &self.constants[FENS_AT].board if is_one_board else NULL
            play(board, self.constant_cells[FENS_AT], moves, self.plies)
            if is_one_board or not moves.tag:
                self.unused = MOVES_AT
        if self.unused != MOVES_AT:  # a row may then be a whole game
            self.slabs_in_a_task = 1
        return 0

    cdef const kf_board *played(self, Bench *bench) except NULL nogil:
        """Return a slab's boards after their moves."""
        cdef size_t row, rows = bench.slab.rows, size = rows * sizeof(kf_board)
        cdef kf_fault fault
        cdef kf_board *boards = <kf_board *>bench.values[FENS_AT]
        if self.unused == MOVES_AT:
            return boards
        if not bench.rooms[FENS_AT].has_cells:  # then they are not this slab's own
            boards = <kf_board *>memcpy(reserve(&bench.rooms[FENS_AT].cells, size), boards, size)
        moves = <const kf_cell *>bench.values[MOVES_AT]
        for row in range(rows):
            if moves[row].tag and boards[row].turn != KF_FAULTY:
                fen = self.cell_at(bench, FENS_AT, row)
                if not kf_play_moves(boards + row, fen, moves[row], self.plies, &fault):
                    kf_blame(faults_of(bench), row, MOVES_AT, &fault)
        return boards


@cython.internal
cdef class BoardJob(PlayingJob):
    """Gives boards, each of which holds its own fault."""

    cdef int compute(self, Bench *bench) except -1 nogil:
        memcpy(bench.results[0], self.played(bench), bench.slab.rows * sizeof(kf_board))
        return blame_boards(bench)

    cdef int mark(self, Bench *bench, Py_ssize_t row) except -1:
        cdef kf_fault fault = bench.faults.fault[row]
        cdef bytes name
        index = bench.faults.culprit[row] - 1
        cdef bint is_boards_own = self.form.roles[index] == KF_POSITION and (
            fault.code == KF_NULL or not bench.rooms[index].has_cells
        )
        if fault.code <= KF_BAD_SIDE and not is_boards_own:  # its wording needs the argument's name
            name = (<object>self.names[index]).encode()
            kf_fail(&fault, KF_REFUSED, 0, name, <const char *>name + len(name))
        kf_spoil(<kf_board *>bench.results[0] + row, &fault)
        return 0


cdef int blame_boards(Bench *bench) except -1 nogil:
    """Note the faults that a slab's resulting boards hold."""
    cdef const kf_board *boards = <const kf_board *>bench.results[0]
    cdef kf_fault fault
    cdef Py_ssize_t row
    for row in range(bench.slab.rows):
        if boards[row].turn == KF_FAULTY:
            fault = kf_fault_of(boards + row)
            kf_blame(faults_of(bench), row, 0, &fault)
    return 0


def boards(Form form, tuple values, plies, errors, workers):
    """Read positions, and play their moves."""
    cdef BoardJob job = BoardJob.__new__(BoardJob)
    job.plies = parse_plies(plies)
    return job.answer(form, values, errors, workers)[0]


@cython.final
@cython.internal
cdef class BitboardJob(BoardJob):
    """Takes the masks of the six kinds, White's, and the turn."""

    cdef int prepare(self) except -1:
        return 0

    cdef int compute(self, Bench *bench) except -1 nogil:
        cdef uint64_t pieces[7]
        cdef Py_ssize_t row, index
        for row in range(bench.slab.rows):
            for index in range(7):
                pieces[index] = (<const uint64_t *>bench.values[index])[row]
            turn = (<const int8_t *>bench.values[7])[row]
            kf_read_bitboards(pieces, turn, <kf_board *>bench.results[0] + row)
        return blame_boards(bench)


def boards_of_bitboards(Form form, tuple values, errors):
    """Join masks into boards."""
    return (<Job>BitboardJob.__new__(BitboardJob)).answer(form, values, errors, 1)[0]


@cython.final
@cython.internal
cdef class CodeJob(BoardJob):
    """Takes the turn, after a column that only gives the number of rows."""

    cdef ArrayColumn source

    cdef int prepare(self) except -1:
        self.unused = 0
        self.slab_rows = CELL_ROWS // 16
        if self.shape != self.source.shape[:1]:
            rule = f"one side, or a column that broadcasts to {self.source.shape[:1]}"
            raise ValueError(refusal("turn", rule, self.shape))
        return 0

    cdef int compute(self, Bench *bench) except -1 nogil:
        cdef Slab slab = Slab(64 * bench.slab.first, 64 * bench.slab.rows)
        cdef kf_cell *cells = <kf_cell *>reserve(&bench.spare, slab.rows * sizeof(kf_cell))
        cdef Py_ssize_t row
        self.source.cells(slab, &bench.rooms[0], cells)
        for row in range(bench.slab.rows):
            turn = (<const int8_t *>bench.values[1])[row]
            kf_read_codes(cells + 64 * row, turn, <kf_board *>bench.results[0] + row)
        return blame_boards(bench)


def boards_of_codes(ArrayColumn codes not None, Form form, tuple values, errors):
    """Read 64 integers a row."""
    cdef CodeJob job = CodeJob.__new__(CodeJob)
    job.source = codes
    return job.answer(form, values, errors, 1)[0]


cdef inline const kf_board *nth_board(PyArrayObject *boards, Py_ssize_t row) noexcept nogil:
    return <const kf_board *>(PyArray_BYTES(boards) + row * PyArray_STRIDE(boards, 0))


def board_at(boards, Py_ssize_t row):
    """Return one of an array of boards, or raise its fault."""
    cdef Board board = Board.__new__(Board)
    board.board = nth_board(raw(boards), row)[0]
    cdef kf_fault fault = kf_fault_of(&board.board)
    if board.board.turn == KF_FAULTY:
        raise RowError(str(board_error(&fault)), row, "fens")
    return board


def pieces(boards, str letters):
    """Return, for an array of boards, the squares that hold any of some FEN letters."""
    cdef uint64_t wanted[2][KF_KING + 1]  # all squares or none, by side and kind
    memset(wanted, 0, sizeof(wanted))
    for letter in letters:
        wanted[letter.isupper()][KF_PAWN + LETTERS.index(letter) % 6] = LARGEST_MASK
    masks = numpy().empty(len(boards), "u8")
    cdef uint64_t squares
    cdef Py_ssize_t row, rows = len(boards)
    cdef int kind
    with nogil:
        for row in range(rows):
            board, squares = nth_board(raw(boards), row), 0
            for kind in range(KF_PAWN, KF_KING + 1):
                squares |= kf_pieces(board, kind) & (
                    wanted[KF_WHITE][kind] & board.white | wanted[KF_BLACK][kind] & ~board.white
                )
            (<uint64_t *>PyArray_BYTES(raw(masks)))[row] = 0 if board.turn == KF_FAULTY else squares
    return masks


def fens(boards):
    """Return an object array of the FENs of an array of boards."""
    texts = numpy().empty(len(boards), object)
    for row in range(len(boards)):
        texts[row] = fen_of(nth_board(raw(boards), row))
        PyErr_CheckSignals()
    return texts

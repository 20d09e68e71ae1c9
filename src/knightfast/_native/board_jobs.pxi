# Making and looking at columns of boards.

cdef enum:
    FENS_AT, MOVES_AT, TARGET_AT, KNIGHT_AT, SIDE_AT  # the places of a position's arguments


@cython.internal
cdef class PlayingJob(Job):
    """Takes positions, and moves to play on them."""

    cdef int plies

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

    cdef int fill(self, Bench *bench, kf_board *boards) except -1 nogil:
        memcpy(boards, self.played(bench), bench.slab.rows * sizeof(kf_board))
        return 0

    cdef int compute(self, Bench *bench) except -1 nogil:
        cdef kf_board *boards = <kf_board *>bench.results[0]
        cdef Py_ssize_t row
        self.fill(bench, boards)
        for row in range(bench.slab.rows):
            if boards[row].turn == KF_FAULTY:
                fault = kf_fault_of(boards + row)
                kf_blame(faults_of(bench), row, 0, &fault)
        return 0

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


def boards(Form form, tuple values, plies, errors, workers):
    """Read positions, and play their moves."""
    cdef BoardJob job = BoardJob.__new__(BoardJob)
    job.plies = parse_plies(plies)
    return job.answer(form, values, errors, workers)[0]


@cython.final
@cython.internal
cdef class BuildingJob(BoardJob):
    """Takes the masks of the six kinds, White's, that of the unknown codes, and the turn."""

    cdef int prepare(self) except -1:
        return 0

    cdef int fill(self, Bench *bench, kf_board *boards) except -1 nogil:
        cdef uint64_t masks[8]
        cdef Py_ssize_t row, index
        for row in range(bench.slab.rows):
            for index in range(8):
                masks[index] = (<const uint64_t *>bench.values[index])[row]
            kf_read_bitboards(masks, (<const int8_t *>bench.values[8])[row], boards + row)
            if masks[7]:
                kf_spoil_at(boards + row, KF_BAD_CODE, masks[7])
        return 0


def build_boards(Form form, tuple values, errors):
    """Join masks into boards."""
    return (<Job>BuildingJob()).answer(form, values, errors, ONE)[0]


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
    masks = numpy().zeros(len(boards), "u8")
    cdef uint64_t *out = <uint64_t *>PyArray_BYTES(raw(masks))
    cdef int kind, side
    for letter in set(letters):
        kind, side = KF_PAWN + LETTERS.index(letter) % 6, letter.isupper()
        for row in range(len(boards)):
            board = nth_board(raw(boards), row)
            if board.turn != KF_FAULTY:
                out[row] |= kf_pieces(board, kind) & kf_side_pieces(board, side)
    return masks


def fens(boards):
    """Return an object array of the FENs of an array of boards."""
    texts = numpy().empty(len(boards), object)
    for row in range(len(boards)):
        texts[row] = fen_of(nth_board(raw(boards), row))
        PyErr_CheckSignals()
    return texts

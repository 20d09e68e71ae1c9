# One board, for Position. Its questions pass the same stages as a column's, as one row.

from knightfast._errors import parse_count

cdef dict AVOID = {
    "occupied": KF_AVOID_OCCUPIED,
    "pawns": KF_AVOID_PAWNS,
    "attacked": KF_AVOID_ATTACKED,
    "losing": KF_AVOID_LOSING,
}
TARGETS = {"check": KF_CHECKS, "outpost": KF_OUTPOSTS, "fork": KF_FORKS}
LETTERS = "PNBRQKpnbrqk"


cdef inline bint flag_of(object value, str name) except -1:
    return value is True or (value is not False and parse_flag(value, name))


cdef kf_rules rules_of(tuple rules) except *:
    avoid, capture, safe_end, legal = rules
    if type(avoid) is not str or avoid not in AVOID:
        avoid = parse_choice(avoid, "avoid", tuple(AVOID))
    return kf_rules(
        AVOID[avoid],
        flag_of(capture, "capture"),
        flag_of(safe_end, "safe_end"),
        flag_of(legal, "legal"),
    )


def parse_rules(avoid, capture, safe_end, legal):
    """Check the four rules, and return them as a question takes them."""
    rules = avoid, capture, safe_end, legal
    rules_of(rules)
    return rules


cdef int parse_plies(value) except -1:
    """Return how many moves to play at most; no text holds as many as it has bytes."""
    return KF_MAX_TEXT if value is None else min(parse_count(value, "plies"), KF_MAX_TEXT)


def parse_target(value, argument="target"):
    """Return a target's squares, and its value in TARGETS or 0."""
    cdef kf_target target
    read_value(value, KF_TARGET, argument, &target)
    return target.squares, target.words


cdef int play(kf_board *board, kf_cell fen, kf_cell moves, int plies) except -1:
    """Play moves or, without a board, check how they are spelt."""
    cdef kf_fault fault
    if moves.tag and not kf_play_moves(board, fen, moves, plies, &fault):
        raise error_of(&fault, KF_MOVES, "moves", moves)
    return 0


cdef uint64_t choose_knights(const kf_board *board, int knight, int side) except? 0:
    cdef uint64_t chosen
    cdef kf_fault fault
    if not kf_choose_knights(board, knight, side, &chosen, &fault):
        raise board_error(&fault)
    return chosen


cdef inline uint64_t bits_of(object mask) except? 1:
    if type(mask) is not int:
        raise TypeError
    return PyLong_AsUnsignedLongLongMask(mask)


cdef Board board_in(object item):
    """Return the board of a Position, or of a python-chess board; else None."""
    cdef uint64_t pieces[7]
    cdef Board board
    try:
        sides = getattr(item, "occupied_co", None)
        if sides is None:
            return getattr(item, "_board", None)
        pieces[0], pieces[1] = bits_of(item.pawns), bits_of(item.knights)
        pieces[2], pieces[3] = bits_of(item.bishops), bits_of(item.rooks)
        pieces[4], pieces[5] = bits_of(item.queens), bits_of(item.kings)
        pieces[6] = bits_of(sides[1])
        turn = getattr(item, "turn", None)
    except (AttributeError, LookupError, TypeError):
        return None
    if not (turn is None or turn is True or turn is False):
        return None
    board = Board.__new__(Board)
    kf_read_bitboards(pieces, KF_NEITHER if turn is None else turn is True, &board.board)
    return board


cdef int knight_of(object knight) except -1:
    cdef uint8_t square = KF_NO_SQUARE
    if knight is not None:
        read_value(knight, KF_SQUARE_OR_BLANK, "knight", &square)
    return square


cdef int side_of(object value) except -9:
    cdef int8_t side = KF_NEITHER
    if value is None:
        return side
    if type(value) is not str and as_integer(value) is not None:  # only a column may hold 1 and 0
        raise TypeError(refusal("side", SIDE_RULE, value))
    read_value(value, KF_SIDE, "side", &side)
    return side


def read_board(fen, moves, plies):
    """Return the board of a FEN or an object, after at most `plies` of the `moves`."""
    cdef Board board = Board.__new__(Board)
    cdef kf_cell text, fen_cell
    role = KF_POSITION if moves is None else KF_POSITION_TO_PLAY
    _fen_owner = read_value(fen, role, "fen", &board.board, &fen_cell)
    if moves is not None or plies is not None:
        _owner = read_value(moves, KF_MOVES, "moves", &text)
        play(&board.board, fen_cell, text, parse_plies(plies))
    return board


cdef str fen_of(const kf_board *board):
    cdef char text[KF_MAX_FEN]
    return "" if board.turn == KF_FAULTY else text[:kf_write_fen(board, text)].decode("ascii")


cdef struct OneRow:
    kf_positions positions
    kf_target target
    uint8_t knight
    int8_t side
    kf_knights knights


@cython.final
@cython.freelist(8)
cdef class Board:
    """Arguments are as users give them, but for `rules`: (avoid, capture, safe_end, legal)."""

    cdef kf_board board

    @property
    def turn(self):
        return None if self.board.turn == KF_NEITHER else "white" if self.board.turn else "black"

    @property
    def occupied(self):
        return kf_occupied(&self.board)

    @property
    def row(self):
        """The bytes of this board in an array of boards."""
        return (<char *>&self.board)[:sizeof(kf_board)]

    def fen(self):
        """Return the board field, and the side to move if there is one."""
        return fen_of(&self.board)

    def pieces(self):
        """Return the mask of each FEN letter's pieces."""
        masks = [
            kf_pieces(&self.board, kind) & kf_side_pieces(&self.board, side)
            for side in (KF_WHITE, KF_BLACK)
            for kind in range(KF_PAWN, KF_KING + 1)
        ]
        return dict(zip(LETTERS, masks))

    def knights(self, knight, side):
        """Return the mask of the knights that are tried."""
        return choose_knights(&self.board, knight_of(knight), side_of(side))

    def targets(self, target, side):
        """Return the mask of a target's squares for a side, by default the side to move."""
        cdef kf_target wanted
        cdef int mover = side_of(side)
        read_value(target, KF_TARGET, "target", &wanted)
        if wanted.words:
            choose_knights(&self.board, KF_NO_SQUARE, mover)  # raises if no side is known
        if mover == KF_NEITHER:
            mover = <int>self.board.turn
        return kf_target_squares(&self.board, mover, wanted)

    def terrain(self, knight, tuple rules):
        """Return what a knight may not pass through, and where it may end."""
        cdef kf_rules compiled = rules_of(rules)
        cdef kf_position position = kf_position_of(&self.board)
        cdef int square = parse_square(knight, "knight")
        choose_knights(&self.board, square, KF_NEITHER)
        cdef kf_terrain terrain = kf_knight_terrain(&position, square, compiled)
        return terrain.blocked, terrain.landings

    cdef int pose(self, OneRow *row, target, knight, side, tuple rules) except -1:
        row.positions.rows, row.positions.boards = 1, &self.board
        row.positions.targets, row.positions.rules = &row.target, rules_of(rules)
        row.positions.knight, row.positions.side = &row.knight, &row.side
        read_value(target, KF_TARGET, "target", &row.target)
        row.knight, row.side = knight_of(knight), side_of(side)
        choose_knights(&self.board, row.knight, row.side)  # so the stage finds no fault
        return 0

    def distance(self, target, knight, side, tuple rules):
        """Return the best knight's distance, or a code."""
        cdef OneRow row
        cdef int8_t distance, best
        self.pose(&row, target, knight, side, rules)
        cdef kf_answers answers = kf_answers(&distance, &best, NULL, NULL, NULL)
        kf_answer_positions(&kf_scalar, &row.positions, answers, &row.knights, NULL)
        return distance

    def best(self, target, knight, side, tuple rules):
        """Return (square, ends, blocked) for each of the best knights."""
        cdef OneRow row
        cdef int8_t distance, best
        cdef int8_t path[KF_MAX_PATH]  # a distance alone would leave some exchanges unsettled
        self.pose(&row, target, knight, side, rules)
        cdef kf_answers answers = kf_answers(&distance, &best, &path[0], NULL, NULL)
        cdef kf_knights *tried = &row.knights
        kf_answer_positions(&kf_scalar, &row.positions, answers, tried, NULL)
        cdef const uint64_t *ends = tried.ends
        return [
            (kf_internal_lowest(tried.home[at]), ends[at], tried.blocked[at] & ~ends[at])
            for at in range(tried.count)
            if tried.distance[at] == distance >= 0
        ]

    def distance_map(self, knight, side, tuple rules):
        """Return each square's least distance, or -1."""
        cdef OneRow row
        cdef int8_t moves[64]
        self.pose(&row, 0, knight, side, rules)
        kf_map_positions(&kf_scalar, &row.positions, moves, &row.knights, NULL)
        return [moves[square] for square in range(64)]

    def report(self, target, tuple rules):
        """Return (square, white, state, mobility, reach, distance) for every knight."""
        cdef OneRow row
        cdef uint8_t culprit = 0
        cdef kf_faults faults = kf_faults(0, &culprit, NULL)
        cdef int64_t rows[64]
        cdef int8_t facts[KF_FACTS][64]
        cdef kf_report report = kf_report(0, &rows[0], &facts[0][0], 64)
        self.pose(&row, 0 if target is None else target, None, "w", rules)  # any side will do
        if target is None:
            row.target.squares = 0
        kf_report_positions(&kf_scalar, &row.positions, report, &row.knights, &faults)
        return [[facts[fact][at] for fact in range(KF_FACTS)] for at in range(row.knights.count)]

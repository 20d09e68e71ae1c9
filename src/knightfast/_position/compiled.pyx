"""One compiled board for Position, and the wording of what can be wrong with it."""

cimport cython
from libc.stdint cimport uint64_t

from knightfast._position.api cimport *

from knightfast._errors import shown
from knightfast._squares import NAMES

MAX_TEXT = KF_MAX_TEXT
NOT_GIVEN = KF_NOT_GIVEN
NO_KNIGHT = KF_NO_KNIGHT
NO_TARGET = KF_NO_TARGET
TARGET_SQUARES = KF_TARGET_SQUARES
SIDES = {"white": KF_WHITE, "black": KF_BLACK}
AVOID = {"occupied": KF_AVOID_OCCUPIED, "pawns": KF_AVOID_PAWNS, "attacked": KF_AVOID_ATTACKED}
TARGETS = {"check": KF_TARGET_CHECK, "outpost": KF_TARGET_OUTPOST}

cdef dict TEXT_FAULTS = {
    KF_TOO_LONG: f"the text is longer than {KF_MAX_TEXT} bytes",
    KF_NO_BOARD: "there is no board",
    KF_BAD_LETTER: "rank {number} has the unknown letter {letter}",
    KF_TWO_DIGITS: "rank {number} ({part}) has two digits in a row",
    KF_SHORT_RANK: "rank {number} ({part}) has fewer than 8 squares",
    KF_LONG_RANK: "rank {number} ({part}) has more than 8 squares",
    KF_FEW_RANKS: "the board has {number} of its 8 ranks",
    KF_MANY_RANKS: "the board has more than 8 ranks ({part} is no crazyhouse pocket)",
    KF_BAD_POCKET: "the pocket {part} is not pieces in square brackets",
    KF_BAD_TURN: "the side to move is {part}, not 'w' or 'b'",
    KF_MOVE_WITHOUT_TURN: "move {number} ({part}) needs a side to move in the FEN",
    KF_MALFORMED_MOVE: "move {number} ({part}) is not a UCI move such as e2e4 or a7a8q",
    KF_MOVE_OF_NOTHING: "move {number} ({part}) starts on no piece of the side to move",
    KF_MOVE_ONTO_OWN: "move {number} ({part}) lands on a piece of its own side",
    KF_CANNOT_CASTLE: "move {number} ({part}) castles without a rook, or onto a piece",
    KF_CANNOT_PROMOTE: "move {number} ({part}) promotes, but brings no pawn to its last rank",
}


cdef bytes encoded(text):
    # One character past the limit is enough to be refused, however long the text.
    return text[:KF_MAX_TEXT + 1].encode("utf-8", "replace")


cdef int refuse(str argument, text, kf_fault fault) except -1:
    part = fault.start[:fault.upto - fault.start].decode("utf-8", "replace")
    cause = TEXT_FAULTS[fault.code].format(
        number=fault.number, part=shown(part), letter=shown(part[:1])
    )
    raise ValueError(f"bad {argument}: {cause}, got {shown(text)}")


cdef int play(kf_board *board, moves, int plies) except -1:
    cdef bytes text = encoded(moves)
    cdef kf_fault fault = kf_play_moves(board, text, len(text), plies)
    return 0 if fault.code == KF_FINE else refuse("moves", moves, fault)


def check_spelling(moves, int plies):
    """Refuse moves that would be wrong on any board."""
    play(NULL, moves, plies)


@cython.final
cdef class Board:
    """A FEN with its moves played. Arguments other than text have been checked by `options`."""

    cdef kf_board board

    def __cinit__(self, fen, moves, int plies):
        cdef bytes text = encoded(fen)
        cdef kf_fault fault = kf_read_fen(&self.board, text, len(text))
        if fault.code != KF_FINE:
            refuse("FEN", fen, fault)
        if moves:
            play(&self.board, moves, plies)

    @property
    def turn(self):
        return self.board.turn

    @property
    def occupied(self):
        return kf_occupied(&self.board)

    def pieces(self):
        """Return the mask of each FEN letter's pieces."""
        masks = [self.board.pieces[side][kind] for side in range(2) for kind in range(6)]
        return dict(zip("PNBRQKpnbrqk", masks))

    cdef uint64_t choose(self, int knight, int *side) except? 0:
        cdef uint64_t knights = 0
        cdef kf_fault_code code = kf_choose_knights(&self.board, knight, side, &knights)
        if code == KF_NO_SIDE:
            raise ValueError("the FEN has no side to move: add 'w' or 'b', or give side or knight")
        if code == KF_NOT_A_KNIGHT:
            raise ValueError(f"knight must be a square that holds a knight, got {NAMES[knight]!r}")
        if code == KF_OTHER_SIDE:
            colour = "white" if side[0] == KF_WHITE else "black"
            raise ValueError(f"knight must be {colour}, as side is, got {NAMES[knight]!r}")
        return knights

    def knights(self, int knight, int side):
        """Return the mask of the knights that are tried."""
        return self.choose(knight, &side)

    def terrain(self, int knight, tuple rules):
        """Return what a knight may not pass through, and where it may end."""
        cdef int side = KF_NOT_GIVEN
        self.choose(knight, &side)
        cdef kf_terrain terrain = kf_terrain_of(&self.board, side, knight, as_rules(rules))
        return terrain.blocked, terrain.landings

    def targets(self, tuple target, int knight):
        """Return the mask of a target's squares, for one knight's side."""
        cdef int side = KF_NOT_GIVEN
        self.choose(knight, &side)
        return kf_target_squares(&self.board, side, kf_target(target[0], target[1]))

    def king_attackers(self, int knight, bint lifted):
        """Return the mask of what attacks a knight's king, with the knight lifted or in place."""
        cdef int side = KF_NOT_GIVEN
        cdef uint64_t home = self.choose(knight, &side)
        cdef uint64_t empty = ~kf_occupied(&self.board) | (home if lifted else 0)
        return kf_check_on(&self.board, side, empty).attackers

    def best(self, tuple target, int knight, int side, tuple rules):
        """Return the distance or its code, and (square, ends, blocked) for each best knight."""
        cdef kf_answer answer
        cdef uint64_t knights = self.choose(knight, &side)
        cdef kf_target wanted = kf_target(squares=target[0], kind=target[1])
        kf_best_knights(&self.board, side, knights, wanted, as_rules(rules), &answer)
        routes = [(route.knight, route.ends, route.blocked) for route in answer.best[:answer.count]]
        return answer.distance, routes

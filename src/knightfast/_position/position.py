"""Knight routes in a real position."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Literal, NamedTuple

from knightfast._errors import refusal
from knightfast._native import Board, read_board
from knightfast._paths import Route, every_path, first_path, path_count, second_squares
from knightfast._position.options import Avoid, HasFen, HasUci, Side
from knightfast._squares import NAMES, Mask, MaskLike, SquareLike, mask, members, names_of
from knightfast._visit import walk_or_gap
from knightfast.core import _mask_route

_STATES: tuple[Literal["free", "pinned", "in check"], ...] = ("free", "pinned", "in check")


class KnightReport(NamedTuple):
    """The facts about one knight, as if its side were to move."""

    square: str
    side: Literal["white", "black"]
    state: Literal["free", "pinned", "in check"]
    mobility: int
    """The number of squares at one move."""
    reach: int
    """The number of squares at one move or more."""
    distance: int | None


class Position:
    """A board, from a FEN, an EPD line or a board object, after at most `plies` of the `moves`.

    In every question one knight moves while all else stands still.

    target:   squares, or a word for the squares where a knight attacks the enemy king ("check"),
              attacks two valuable pieces ("fork"), or has a pawn's support and no pawn to fear
              ("outpost").
    knight:   the square of the knight that moves. By default the best one of `side` answers.
    side:     "white" or "black". By default the side to move.
    avoid:    the knight keeps off "occupied" squares. It can also keep off those that enemy
              "pawns" attack, those where it would be "losing" the exchange, or all "attacked" ones.
    capture:  the last move may take an enemy piece other than a king.
    safe_end: `avoid` holds for the last square too. With "losing", a fork must also win something.
    legal:    the knight may not leave its king attacked.
    """

    __slots__ = ("_board",)

    def __init__(
        self,
        fen: "str | HasFen | Position",
        *,
        moves: str | Sequence[str | HasUci] | None = None,
        plies: int | None = None,
    ) -> None:
        if moves is not None and isinstance(moves, list | tuple):
            moves = " ".join(map(_text_of_move, moves))
        self._board = read_board(fen, moves, plies)

    def __repr__(self) -> str:
        return f"Position({self._board.fen()!r})"

    def __reduce__(self) -> tuple[type["Position"], tuple[str]]:
        return type(self), (self._board.fen(),)

    def __eq__(self, other: object) -> bool:
        return (
            self._board.row == other._board.row if isinstance(other, Position) else NotImplemented
        )

    def __hash__(self) -> int:
        return hash(self._board.row)

    @property
    def occupied(self) -> Mask:
        """The mask of all the pieces."""
        return int.__new__(Mask, self._board.occupied)

    @property
    def turn(self) -> Literal["white", "black"] | None:
        """The side to move, or None if the FEN names none."""
        return self._board.turn

    def board_fen(self) -> str:
        """Return the board field of the FEN."""
        return self._board.fen().partition(" ")[0]

    def knights(self, side: Side | None = None) -> list[str]:
        """Return the squares of the knights of `side`, by default the side to move."""
        return names_of(self._board.knights(None, side))

    def targets(self, target: MaskLike, *, side: Side | None = None) -> list[str]:
        """Return the squares meant by a target for `side`, by default the side to move."""
        return names_of(self._board.targets(target, side))

    def blocked(self, knight: SquareLike, *, avoid: Avoid = "occupied") -> Mask:
        """Return the mask of what a knight may not pass through, ignoring pins."""
        return int.__new__(Mask, self._board.terrain(knight, (avoid, False, True, False))[0])

    def distance(
        self,
        target: MaskLike,
        *,
        knight: SquareLike | None = None,
        side: Side | None = None,
        avoid: Avoid = "occupied",
        capture: bool = True,
        safe_end: bool = True,
        legal: bool = True,
    ) -> int | None:
        """Return the fewest moves to `target`, or None if there is no route."""
        moves = self._board.distance(target, knight, side, (avoid, capture, safe_end, legal))
        return moves if moves >= 0 else None

    def path(
        self,
        target: MaskLike,
        *,
        knight: SquareLike | None = None,
        side: Side | None = None,
        avoid: Avoid = "occupied",
        capture: bool = True,
        safe_end: bool = True,
        legal: bool = True,
    ) -> list[str] | None:
        """Return a shortest path of the lowest-numbered of the best knights, or None."""
        routes = self._routes(target, knight, side, (avoid, capture, safe_end, legal))
        return next(map(first_path, routes.values()), None)

    def all_paths(
        self,
        target: MaskLike,
        *,
        knight: SquareLike | None = None,
        side: Side | None = None,
        avoid: Avoid = "occupied",
        capture: bool = True,
        safe_end: bool = True,
        legal: bool = True,
    ) -> list[list[str]]:
        """Return every shortest path of all the best knights, sorted."""
        routes = self._routes(target, knight, side, (avoid, capture, safe_end, legal))
        return sorted(path for each in routes.values() for path in every_path(each))

    def count_paths(
        self,
        target: MaskLike,
        *,
        knight: SquareLike | None = None,
        side: Side | None = None,
        avoid: Avoid = "occupied",
        capture: bool = True,
        safe_end: bool = True,
        legal: bool = True,
    ) -> int:
        """Return the number of shortest paths of all the best knights."""
        routes = self._routes(target, knight, side, (avoid, capture, safe_end, legal))
        return sum(map(path_count, routes.values()))

    def next_moves(
        self,
        target: MaskLike,
        *,
        knight: SquareLike | None = None,
        side: Side | None = None,
        avoid: Avoid = "occupied",
        capture: bool = True,
        safe_end: bool = True,
        legal: bool = True,
    ) -> list[str]:
        """Return the first moves of the shortest paths, in UCI and in square-number order."""
        routes = self._routes(target, knight, side, (avoid, capture, safe_end, legal))
        return [
            NAMES[origin] + landing
            for origin, each in routes.items()
            for landing in names_of(second_squares(each))
        ]

    def distance_map(
        self,
        *,
        knight: SquareLike | None = None,
        side: Side | None = None,
        avoid: Avoid = "occupied",
        capture: bool = True,
        safe_end: bool = True,
        legal: bool = True,
    ) -> dict[str, int]:
        """Return, for every square on which a route can end, the least distance of any knight."""
        moves = self._board.distance_map(knight, side, (avoid, capture, safe_end, legal))
        return {name: each for name, each in zip(NAMES, moves, strict=True) if each >= 0}

    def visit(
        self,
        knight: SquareLike,
        stops: str | Iterable[Any],
        *,
        avoid: Avoid = "occupied",
        legal: bool = True,
        any_order: bool = False,
    ) -> list[str] | None:
        """Return a shortest walk of `knight` that lands on all `stops`, or None.

        It lands only where it may pass through, so it captures nothing. The stops are taken in the
        order given or, with `any_order`, in the best one.
        """
        blocked, landings = self._board.terrain(knight, (avoid, False, True, legal))
        walk, _ = walk_or_gap(knight, stops, self.blocked(knight, avoid=avoid), any_order)
        if walk is None or mask(set(walk[1:-1])) & blocked or not mask(walk[-1:]) & landings:
            return None  # under a pin or a check, only a single move can be legal
        return walk

    def report(
        self,
        target: MaskLike | None = None,
        *,
        avoid: Avoid = "occupied",
        capture: bool = True,
        safe_end: bool = True,
        legal: bool = True,
    ) -> list[KnightReport]:
        """Return the facts about every knight of both sides, in square-number order."""
        entries = self._board.report(target, (avoid, capture, safe_end, legal))
        return [
            KnightReport(
                NAMES[square],
                "white" if white else "black",
                _STATES[state],
                mobility,
                reach,
                moves if moves >= 0 else None,
            )
            for square, white, state, mobility, reach, moves in entries
        ]

    def _routes(self, *question: Any) -> dict[int, Route]:
        """Return the route of each of the best knights. The arguments are `Board.best`'s."""
        best = self._board.best(*question)
        return {origin: _mask_route(1 << origin, ends, blocked) for origin, ends, blocked in best}


def _text_of_move(move: object) -> str:
    text = move.uci() if hasattr(move, "uci") else move
    if not isinstance(text, str):
        raise TypeError(refusal("each item of moves", "text, or have a uci() method", move))
    return text


def position_of(board: Board) -> Position:
    """Return the Position of a board that has been read."""
    position = object.__new__(Position)
    position._board = board
    return position


def pieces_of(position: Position) -> dict[int, str]:
    """Return the FEN letter on each occupied square."""
    masks = position._board.pieces()
    found = {square: letter for letter, bits in masks.items() for square in members(bits)}
    return dict(sorted(found.items()))


def board_fen(pieces: Mapping[int, str]) -> str:
    """Return the board field of a FEN, given the letter on each occupied square."""
    ranks = ("".join(pieces.get(8 * y + x, ".") for x in range(8)) for y in reversed(range(8)))
    return re.sub(r"\.+", lambda gap: str(len(gap[0])), "/".join(ranks))

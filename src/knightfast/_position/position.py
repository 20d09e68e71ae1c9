"""Knight routes in a real position."""

import re
from typing import Literal

import knightfast.core as core
from knightfast._paths import Routes, by_name, with_landings
from knightfast._position.compiled import NOT_GIVEN, SIDES, Board
from knightfast._position.options import (
    Avoid,
    HasFen,
    Rules,
    Side,
    parse_fen,
    parse_knight,
    parse_moves,
    parse_plies,
    parse_rules,
    parse_side,
    parse_target,
)
from knightfast._squares import NAMES, MaskLike, SquareLike, members, names_of, parse_square


class Position:
    """A board, from a FEN or an EPD line, after at most `plies` of the UCI `moves`.

    In every question one knight moves while all else stands still.

    target:   squares, "check" (where the knight attacks the enemy king) or "outpost".
    knight:   the square of the knight that moves. By default the best one of `side` answers.
    side:     "white" or "black". By default the side to move.
    avoid:    pass through no "occupied" square; with "pawns", also none that an enemy pawn
              attacks; with "attacked", also none that any enemy piece attacks.
    capture:  the last move may take an enemy piece other than a king.
    safe_end: the last square too is free of the attacks that `avoid` names.
    legal:    the knight may not leave its king attacked.
    """

    __slots__ = ("_board",)

    def __init__(
        self, fen: str | HasFen, *, moves: str | None = None, plies: int | None = None
    ) -> None:
        self._board = Board(parse_fen(fen), parse_moves(moves), parse_plies(plies))

    def __repr__(self) -> str:
        return f"Position({self._fen()!r})"

    def __reduce__(self) -> tuple[type["Position"], tuple[str]]:
        return type(self), (self._fen(),)

    @property
    def occupied(self) -> int:
        """The mask of all the pieces."""
        return self._board.occupied

    @property
    def turn(self) -> Literal["white", "black"] | None:
        """The side to move, or None if the FEN names none."""
        if self._board.turn == NOT_GIVEN:
            return None
        return "white" if self._board.turn == SIDES["white"] else "black"

    def board_fen(self) -> str:
        """Return the board field of the FEN."""
        pieces = pieces_of(self)
        letters = [pieces.get(square, ".") for square in range(64)]
        ranks = ("".join(letters[first : first + 8]) for first in range(56, -1, -8))
        return re.sub(r"\.+", lambda gap: str(len(gap[0])), "/".join(ranks))

    def knights(self, side: Side | None = None) -> list[str]:
        """Return the squares of the knights of `side`, by default the side to move."""
        return names_of(self._board.knights(NOT_GIVEN, parse_side(side)))

    def blocked(self, knight: SquareLike, *, avoid: Avoid = "occupied") -> int:
        """Return the mask of what a knight may not pass through, pins and last squares aside."""
        rules = parse_rules(avoid, capture=False, safe_end=True, legal=False)
        return self._board.terrain(parse_square(knight, "knight"), rules)[0]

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
        moves, _ = self._best(target, knight, side, parse_rules(avoid, capture, safe_end, legal))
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
        routes = self._routes(target, knight, side, parse_rules(avoid, capture, safe_end, legal))
        return next((each.first() for each in routes.values()), None)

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
        routes = self._routes(target, knight, side, parse_rules(avoid, capture, safe_end, legal))
        return sorted(path for each in routes.values() for path in each.all())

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
        routes = self._routes(target, knight, side, parse_rules(avoid, capture, safe_end, legal))
        return sum(each.count() for each in routes.values())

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
        routes = self._routes(target, knight, side, parse_rules(avoid, capture, safe_end, legal))
        return [
            NAMES[origin] + landing
            for origin, each in routes.items()
            for landing in names_of(each.second_squares())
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
        rules = parse_rules(avoid, capture, safe_end, legal)
        searches = []
        for origin in members(self._board.knights(parse_knight(knight), parse_side(side))):
            blocked, landings = self._board.terrain(origin, rules)
            searches.append(with_landings(core.levels(1 << origin, blocked), landings))
        return by_name(*searches)

    def _fen(self) -> str:
        return self.board_fen() + (f" {self.turn[0]}" if self.turn else "")

    def _best(
        self, target: object, knight: object, side: object, rules: Rules
    ) -> tuple[int, list[tuple[int, int, int]]]:
        return self._board.best(parse_target(target), parse_knight(knight), parse_side(side), rules)

    def _routes(
        self, target: object, knight: object, side: object, rules: Rules
    ) -> dict[int, Routes]:
        return {
            origin: Routes(core.levels, 1 << origin, ends, blocked)
            for origin, ends, blocked in self._best(target, knight, side, rules)[1]
        }


def pieces_of(position: Position) -> dict[int, str]:
    """Return the FEN letter on each occupied square."""
    masks = position._board.pieces()
    found = {square: letter for letter, mask in masks.items() for square in members(mask)}
    return dict(sorted(found.items()))

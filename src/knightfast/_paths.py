"""From a search's levels to paths, counts and maps. Neither search is imported here."""

from collections.abc import Callable
from typing import TypeAlias

from knightfast._errors import parse_flag
from knightfast._squares import NAMES, lowest, members, parse_ends, parse_mask

Search: TypeAlias = Callable[[int, int], list[int]]
"""Takes the masks of starts and blockers; gives the masks reached after 0, 1, 2, ... moves."""

_JUMPS = ((1, 2), (2, 1), (2, -1), (1, -2), (-1, -2), (-2, -1), (-2, 1), (-1, 2))

# The header has this table too, but knightfast.pure may run no compiled code.
ATTACKS = tuple(
    sum(
        1 << square + across + 8 * up
        for across, up in _JUMPS
        if 0 <= square % 8 + across < 8 and 0 <= square // 8 + up < 8
    )
    for square in range(64)
)


def parse_question(
    start: object, end: object, blocked: object, open_end: object
) -> tuple[int, int, int]:
    """Return the masks of a route's starts, ends and blockers."""
    starts = parse_ends(start, "start")
    ends = parse_ends(end, "end")
    closed = parse_mask(blocked, "blocked")
    # No shortest route passes through one end on its way to another, so opening them is enough.
    if open_end is not False and parse_flag(open_end, "open_end"):
        closed &= ~ends
    return starts, ends, closed


def neighbours(mask: int) -> int:
    """Return the squares one move away from any square of a mask."""
    found = 0
    for square in members(mask):
        found |= ATTACKS[square]
    return found


class Routes:
    """All the shortest routes from some starts to some ends."""

    def __init__(self, search: Search, starts: int, ends: int, blocked: int) -> None:
        # The levels up to the first that holds an end, of which only the ends are kept.
        self._levels: list[int] = []
        levels = search(starts, blocked)
        for moves, level in enumerate(levels):
            if level & ends:
                self._levels = [*levels[:moves], level & ends]
                break

    def first(self) -> list[str] | None:
        """Return the path that walks back from the lowest end by the lowest squares."""
        if not self._levels:
            return None
        walk = [lowest(self._levels[-1])]
        for level in reversed(self._levels[:-1]):
            walk.append(lowest(ATTACKS[walk[-1]] & level))
        return [NAMES[square] for square in reversed(walk)]

    def all(self) -> list[list[str]]:
        """Return every path, sorted as lists of names are."""
        if not self._levels:
            return []
        tails = [[square] for square in members(self._levels[-1])]
        for level in reversed(self._levels[:-1]):
            tails = [
                [square, *tail] for tail in tails for square in members(ATTACKS[tail[0]] & level)
            ]
        return sorted([NAMES[square] for square in tail] for tail in tails)

    def count(self) -> int:
        """Return the number of paths."""
        if not self._levels:
            return 0
        ways = dict.fromkeys(members(self._levels[-1]), 1)
        for level in reversed(self._levels[:-1]):
            earlier: dict[int, int] = {}
            for later, number in ways.items():
                for square in members(ATTACKS[later] & level):
                    earlier[square] = earlier.get(square, 0) + number
            ways = earlier
        return sum(ways.values())

    def second_squares(self) -> int:
        """Return the mask of the squares to which the paths' first moves go."""
        if len(self._levels) < 2:
            return 0
        on_route = self._levels[-1]
        for level in reversed(self._levels[1:-1]):
            on_route = neighbours(on_route) & level
        return on_route


def distances(search: Search, start: object, blocked: object, open_end: object) -> dict[str, int]:
    """Return the distance of every square that can be reached."""
    starts = parse_ends(start, "start")
    closed = parse_mask(blocked, "blocked")
    levels = search(starts, closed)
    if parse_flag(open_end, "open_end"):
        levels = with_landings(levels, closed)
    return by_name(levels)


def with_landings(levels: list[int], landings: int) -> list[int]:
    """Add to the levels the squares on which a route may end but through which none may pass."""
    arrivals = [0] + [neighbours(level) & landings for level in levels]
    return [level | arrived for level, arrived in zip([*levels, 0], arrivals, strict=True)]


def by_name(*searches: list[int]) -> dict[str, int]:
    """Map each square's name to the least level that holds it, in square-number order."""
    least: dict[int, int] = {}
    for levels in searches:
        for moves, level in enumerate(levels):
            for square in members(level):
                least[square] = min(moves, least.get(square, moves))
    return {NAMES[square]: least[square] for square in sorted(least)}

"""One question at a time, with names for squares, on the compiled search."""

import os

import knightfast._squares as squares
import knightfast.core as core
from knightfast._errors import parse_count
from knightfast._paths import every_path, first_path, second_squares
from knightfast._squares import MaskLike, SquareLike, names_of
from knightfast.core import _count_paths, _distance, _distance_map, _route

__version__ = core._VERSION


def distance(
    start: MaskLike, end: MaskLike, *, blocked: MaskLike | None = 0, open_end: bool = False
) -> int | None:
    """Return the fewest moves from `start` to `end`, or None if there is no route.

    Each of `start` and `end` is a square or several. No move lands on `blocked`, except the last
    one with `open_end`. There a bare integer is a mask, but 1 to 63 may be squares and are refused.
    """
    return _distance(start, end, blocked, open_end)


def path(
    start: MaskLike, end: MaskLike, *, blocked: MaskLike | None = 0, open_end: bool = False
) -> list[str] | None:
    """Return one shortest path, both ends included, or None; always the same one."""
    return first_path(_route(start, end, blocked, open_end))


def all_paths(
    start: MaskLike, end: MaskLike, *, blocked: MaskLike | None = 0, open_end: bool = False
) -> list[list[str]]:
    """Return every shortest path, sorted."""
    return every_path(_route(start, end, blocked, open_end))


def count_paths(
    start: MaskLike, end: MaskLike, *, blocked: MaskLike | None = 0, open_end: bool = False
) -> int:
    """Return the number of shortest paths."""
    return _count_paths(start, end, blocked, open_end)


def next_squares(
    start: MaskLike, end: MaskLike, *, blocked: MaskLike | None = 0, open_end: bool = False
) -> list[str]:
    """Return the squares to which the first move of a shortest path goes."""
    return names_of(second_squares(_route(start, end, blocked, open_end)))


def distance_map(
    start: MaskLike, *, blocked: MaskLike | None = 0, open_end: bool = False
) -> dict[str, int]:
    """Return the distance from `start` of every square that can be reached."""
    return _distance_map(start, blocked, open_end)


def reachable(
    start: MaskLike, *, within: int | None = None, blocked: MaskLike | None = 0
) -> list[str]:
    """Return the squares that can be reached, in at most `within` moves; `start` included."""
    starts, closed = squares.parse_ends(start, "start"), squares.parse_blocked(blocked)
    limit = -1 if within is None else parse_count(within, "within")
    return names_of(core.reachable(starts, closed, limit))


def attacks(square: SquareLike) -> list[str]:
    """Return the squares that a knight on `square` attacks."""
    return names_of(core.attacks(squares.parse_square(square, "square")))


def get_include() -> str:
    """Return the folder that holds knightfast.h and the other C headers."""
    return os.path.join(os.path.dirname(os.path.abspath(__file__)), "include")

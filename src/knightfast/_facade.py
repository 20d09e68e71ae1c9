"""One question at a time, with names for squares, on the compiled search."""

import os

import knightfast.core as core
from knightfast._errors import parse_count
from knightfast._paths import Routes, distances, parse_question
from knightfast._squares import (
    MaskLike,
    SquareLike,
    names_of,
    parse_ends,
    parse_mask,
    parse_square,
)
from knightfast.core import _plain_distance

__version__ = core._VERSION


def distance(
    start: MaskLike, end: MaskLike, *, blocked: MaskLike = 0, open_end: bool = False
) -> int | None:
    """Return the fewest moves from `start` to `end`, or None if there is no route.

    Each of `start` and `end` is a square or several. No move lands on `blocked`, except the last
    one with `open_end`. A bare integer is a square in `start` and `end`, but a mask in `blocked`.
    """
    moves = _plain_distance(start, end, blocked, open_end)
    if moves is not NotImplemented:
        return moves
    moves = core.mask_distance(*parse_question(start, end, blocked, open_end))
    return moves if moves >= 0 else None


def path(
    start: MaskLike, end: MaskLike, *, blocked: MaskLike = 0, open_end: bool = False
) -> list[str] | None:
    """Return one shortest path, both ends included, or None; always the same one."""
    return Routes(core.levels, *parse_question(start, end, blocked, open_end)).first()


def all_paths(
    start: MaskLike, end: MaskLike, *, blocked: MaskLike = 0, open_end: bool = False
) -> list[list[str]]:
    """Return every shortest path, sorted."""
    return Routes(core.levels, *parse_question(start, end, blocked, open_end)).all()


def count_paths(
    start: MaskLike, end: MaskLike, *, blocked: MaskLike = 0, open_end: bool = False
) -> int:
    """Return the number of shortest paths."""
    return Routes(core.levels, *parse_question(start, end, blocked, open_end)).count()


def next_squares(
    start: MaskLike, end: MaskLike, *, blocked: MaskLike = 0, open_end: bool = False
) -> list[str]:
    """Return the second squares of the shortest paths."""
    routes = Routes(core.levels, *parse_question(start, end, blocked, open_end))
    return names_of(routes.second_squares())


def distance_map(
    start: MaskLike, *, blocked: MaskLike = 0, open_end: bool = False
) -> dict[str, int]:
    """Return the distance from `start` of every square that can be reached."""
    return distances(core.levels, start, blocked, open_end)


def reachable(start: MaskLike, *, within: int | None = None, blocked: MaskLike = 0) -> list[str]:
    """Return the squares that can be reached, in at most `within` moves; `start` is one."""
    levels = core.levels(parse_ends(start, "start"), parse_mask(blocked, "blocked"))
    if within is not None:
        levels = levels[: parse_count(within, "within") + 1]
    return names_of(sum(levels))


def attacks(square: SquareLike) -> list[str]:
    """Return the squares that a knight on `square` attacks."""
    return names_of(core.attacks(parse_square(square, "square")))


def get_include() -> str:
    """Return the folder that holds knightfast.h."""
    return os.path.join(os.path.dirname(os.path.abspath(__file__)), "include")

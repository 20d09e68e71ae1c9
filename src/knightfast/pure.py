"""knightfast's route functions with the search in Python: a baseline with no compiled code.

Arguments, results and errors are those of the functions of the same names in `knightfast`.
"""

import knightfast._paths as paths
from knightfast._errors import parse_flag
from knightfast._paths import ATTACKS, NOT_A, NOT_AB, NOT_GH, NOT_H, Route, neighbours
from knightfast._squares import BIT, BITS, FULL_BOARD, NAMES, MaskLike, parse_blocked, parse_ends

__all__ = ["all_paths", "count_paths", "distance", "distance_map", "path"]

# A call costs as much as a level. So plain arguments skip the parser, as they do in the facade,
# the first move is looked up, and the searches have `neighbours` written out.
_FIRST_LEVELS = {name: (BITS[name], ATTACKS[square]) for square, name in enumerate(NAMES)}


def _question(
    start: object, end: object, blocked: object, open_end: object
) -> tuple[int, int, int, int]:
    """Return the masks of a route's starts, of what they attack, of its ends and its blockers."""
    if type(start) is str and start in BITS:
        starts, attacked = _FIRST_LEVELS[start]
    else:
        starts = parse_ends(start, "start")
        attacked = neighbours(starts)
    ends = BITS[end] if type(end) is str and end in BITS else parse_ends(end, "end")
    if type(blocked) is not int or (blocked and not 64 <= blocked <= FULL_BOARD):
        blocked = parse_blocked(blocked)
    # No shortest route passes through one end on its way to another, so opening them is enough.
    if open_end is not False and parse_flag(open_end, "open_end"):
        blocked &= ~ends
    return starts, attacked, ends, blocked


def _route(start: object, end: object, blocked: object, open_end: object) -> Route:
    starts, attacked, ends, closed = _question(start, end, blocked, open_end)
    if starts & ends:
        return [starts & ends]
    route = [starts]
    unseen = FULL_BOARD ^ (closed | starts)
    level = attacked & unseen
    while level:
        if level & ends:
            route.append(level & ends)
            route.reverse()
            return route
        route.append(level)
        unseen ^= level
        one_file = level << 1 & NOT_A | level >> 1 & NOT_H
        two_files = level << 2 & NOT_AB | level >> 2 & NOT_GH
        level = (one_file << 16 | one_file >> 16 | two_files << 8 | two_files >> 8) & unseen
    return []


def distance(
    start: MaskLike, end: MaskLike, *, blocked: MaskLike | None = 0, open_end: bool = False
) -> int | None:
    """Return the fewest moves from `start` to `end`, or None if there is no route."""
    starts, attacked, ends, closed = _question(start, end, blocked, open_end)
    if starts & ends:
        return 0
    unseen = FULL_BOARD ^ (closed | starts)
    level = attacked & unseen
    moves = 1
    while level:
        if level & ends:
            return moves
        unseen ^= level
        one_file = level << 1 & NOT_A | level >> 1 & NOT_H
        two_files = level << 2 & NOT_AB | level >> 2 & NOT_GH
        level = (one_file << 16 | one_file >> 16 | two_files << 8 | two_files >> 8) & unseen
        moves += 1
    return None


def path(
    start: MaskLike, end: MaskLike, *, blocked: MaskLike | None = 0, open_end: bool = False
) -> list[str] | None:
    """Return one shortest path, both ends included, or None; always the same one."""
    return paths.first_path(_route(start, end, blocked, open_end))


def all_paths(
    start: MaskLike, end: MaskLike, *, blocked: MaskLike | None = 0, open_end: bool = False
) -> list[list[str]]:
    """Return every shortest path, sorted."""
    return paths.every_path(_route(start, end, blocked, open_end))


def count_paths(
    start: MaskLike, end: MaskLike, *, blocked: MaskLike | None = 0, open_end: bool = False
) -> int:
    """Return the number of shortest paths."""
    return paths.path_count(_route(start, end, blocked, open_end))


def distance_map(
    start: MaskLike, *, blocked: MaskLike | None = 0, open_end: bool = False
) -> dict[str, int]:
    """Return the distance from `start` of every square that can be reached."""
    starts, closed = parse_ends(start, "start"), parse_blocked(blocked)
    passable = FULL_BOARD ^ closed | starts
    unseen = (FULL_BOARD if parse_flag(open_end, "open_end") else passable) ^ starts
    found, level, moves = [-1] * 64, starts, 0
    while level:
        rest = level
        while rest:
            found[square := rest.bit_length() - 1] = moves
            rest ^= BIT[square]
        level = neighbours(level & passable) & unseen
        unseen ^= level
        moves += 1
    return {name: moves for name, moves in zip(NAMES, found, strict=True) if moves >= 0}

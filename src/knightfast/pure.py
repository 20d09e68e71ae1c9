"""The facade's twin with the search in Python: a baseline that runs no compiled code.

Arguments, results and errors are those of the functions of the same names in `knightfast`.
"""

from knightfast._paths import ATTACKS, Routes, distances, parse_question
from knightfast._squares import FULL_BOARD, NUMBERS, MaskLike

__all__ = ["all_paths", "count_paths", "distance", "distance_map", "path"]

_BITS = {name: 1 << number for name, number in NUMBERS.items()}
_NOT_A = 0xFEFEFEFEFEFEFEFE
_NOT_H = 0x7F7F7F7F7F7F7F7F
_NOT_AB = 0xFCFCFCFCFCFCFCFC
_NOT_GH = 0x3F3F3F3F3F3F3F3F


def _expand(knights: int) -> int:
    """Return the squares attacked, and some bits above the board that the caller masks off."""
    one_file = knights << 1 & _NOT_A | knights >> 1 & _NOT_H
    two_files = knights << 2 & _NOT_AB | knights >> 2 & _NOT_GH
    return one_file << 16 | one_file >> 16 | two_files << 8 | two_files >> 8


def _levels(level: int, blocked: int) -> list[int]:
    found = []
    unseen = FULL_BOARD ^ (blocked | level)
    while level:
        found.append(level)
        level = _expand(level) & unseen
        unseen ^= level
    return found


def distance(
    start: MaskLike, end: MaskLike, *, blocked: MaskLike = 0, open_end: bool = False
) -> int | None:
    """Return the fewest moves from `start` to `end`, or None if there is no route."""
    # A call costs as much as a level, so plain arguments skip the parser, as they do in the
    # facade, and _expand is written out.
    if (
        type(start) is str
        and type(end) is str
        and type(blocked) is int
        and open_end is False
        and start in _BITS
        and end in _BITS
        and 0 <= blocked <= FULL_BOARD
    ):
        level, ends, closed = _BITS[start], _BITS[end], blocked
        attacked = ATTACKS[NUMBERS[start]]
    else:
        level, ends, closed = parse_question(start, end, blocked, open_end)
        attacked = _expand(level)
    if level & ends:
        return 0
    unseen = FULL_BOARD ^ (closed | level)
    level = attacked & unseen
    moves = 1
    while level:
        if level & ends:
            return moves
        unseen ^= level
        one_file = level << 1 & _NOT_A | level >> 1 & _NOT_H
        two_files = level << 2 & _NOT_AB | level >> 2 & _NOT_GH
        level = (one_file << 16 | one_file >> 16 | two_files << 8 | two_files >> 8) & unseen
        moves += 1
    return None


def path(
    start: MaskLike, end: MaskLike, *, blocked: MaskLike = 0, open_end: bool = False
) -> list[str] | None:
    """Return one shortest path, both ends included, or None; always the same one."""
    return Routes(_levels, *parse_question(start, end, blocked, open_end)).first()


def all_paths(
    start: MaskLike, end: MaskLike, *, blocked: MaskLike = 0, open_end: bool = False
) -> list[list[str]]:
    """Return every shortest path, sorted."""
    return Routes(_levels, *parse_question(start, end, blocked, open_end)).all()


def count_paths(
    start: MaskLike, end: MaskLike, *, blocked: MaskLike = 0, open_end: bool = False
) -> int:
    """Return the number of shortest paths."""
    return Routes(_levels, *parse_question(start, end, blocked, open_end)).count()


def distance_map(
    start: MaskLike, *, blocked: MaskLike = 0, open_end: bool = False
) -> dict[str, int]:
    """Return the distance from `start` of every square that can be reached."""
    return distances(_levels, start, blocked, open_end)

"""From a search's levels to paths, counts and maps. Neither search is imported here."""

from typing import TypeAlias

from knightfast._squares import BIT, FULL_BOARD, NAMES, members, names_of

Route: TypeAlias = list[int]
"""A search's levels, last first: the nearest ends, the squares first reached a move earlier, and so
on down to the starts. It is empty if no end is reached."""

NOT_A = 0xFEFEFEFEFEFEFEFE
NOT_H = 0x7F7F7F7F7F7F7F7F
NOT_AB = 0xFCFCFCFCFCFCFCFC
NOT_GH = 0x3F3F3F3F3F3F3F3F


def neighbours(mask: int) -> int:
    """Return the squares one move away from any square of a mask."""
    one_file = mask << 1 & NOT_A | mask >> 1 & NOT_H
    two_files = mask << 2 & NOT_AB | mask >> 2 & NOT_GH
    return (one_file << 16 | one_file >> 16 | two_files << 8 | two_files >> 8) & FULL_BOARD


# The header has this table too, but knightfast.pure may run no compiled code.
ATTACKS = tuple(map(neighbours, BIT))
_ATTACKS_OF = dict(zip(NAMES, ATTACKS, strict=True))


def first_path(route: Route) -> list[str] | None:
    """Return the path that walks back from the lowest end by the lowest squares."""
    path = []
    near = FULL_BOARD
    for level in route:
        near &= level
        square = (near & -near).bit_length() - 1
        path.append(NAMES[square])
        near = ATTACKS[square]
    path.reverse()
    return path or None


def every_path(route: Route) -> list[list[str]]:
    """Return every path, sorted as lists of names are."""
    if len(route) < 2:
        return sorted([name] for name in names_of(sum(route)))
    ends, *levels = route
    # Every path begins at a lone start, so no step need look for it.
    start = NAMES[levels.pop().bit_length() - 1] if levels[-1].bit_count() == 1 else None
    tails = [[NAMES[end]] for end in members(ends)]
    for level in levels:
        longer = []
        for tail in tails:
            near = _ATTACKS_OF[tail[0]] & level
            while near:
                square = near.bit_length() - 1
                near ^= BIT[square]
                longer.append([NAMES[square], *tail])
        tails = longer
    tails.sort()
    if start:
        for tail in tails:
            tail.insert(0, start)
    return tails


def path_count(route: Route) -> int:
    """Return the number of paths."""
    ways = dict.fromkeys(members(sum(route[:1])), 1)
    for level in route[1:-1] if route and route[-1].bit_count() == 1 else route[1:]:
        earlier: dict[int, int] = {}
        for later, number in ways.items():
            near = ATTACKS[later] & level
            while near:
                square = near.bit_length() - 1
                near ^= BIT[square]
                earlier[square] = earlier.get(square, 0) + number
        ways = earlier
    return sum(ways.values())


def second_squares(route: Route) -> int:
    """Return the mask of the squares to which the paths' first moves go."""
    if len(route) < 2:
        return 0
    on_route = route[0]
    for level in route[1:-1]:
        on_route = neighbours(on_route) & level
    return on_route

"""The arguments of `draw`, read into the parts of a scene."""

from collections.abc import Mapping, Set
from itertools import pairwise
from typing import Any

from knightfast._errors import as_integer, parse_count, refusal
from knightfast._native import NO_TARGET, parse_fen
from knightfast._paths import ATTACKS
from knightfast._position.position import Position, pieces_of
from knightfast._squares import (
    NAMES,
    is_bitboard,
    is_collection,
    is_float,
    is_null,
    items_of,
    parse_sequence,
    parse_square,
)

_PADDING = -1
_CODES = range(NO_TARGET, 0)  # what a batch gives in place of an answer
_DISTANCES_RULE = "a mapping of squares to moves, or one row of 64 numbers"


def parse_walk(path: object) -> list[int]:
    """Return the squares of a path, which are a knight's move apart; none if there is no route."""
    if path is None:
        return []
    if _has_no_order(path) or getattr(path, "ndim", 1) != 1:
        raise TypeError(refusal("path", "one sequence of squares, in order", path))
    if is_collection(path) and not isinstance(path, str):
        path = _without_padding(path)
    walk = parse_sequence(path, "path")
    for move, (here, there) in enumerate(pairwise(walk), 1):
        if not ATTACKS[here] >> there & 1:
            advice = f"that is move {move}, and visit() finds the squares between stops"
            leap = f"{NAMES[here]}-{NAMES[there]}"
            raise ValueError(refusal("path", "made of knight moves", leap, advice))
    return walk


def _has_no_order(value: object) -> bool:
    return isinstance(value, Set | Mapping) or is_bitboard(value)


def _without_padding(path: Any) -> list[Any]:
    """Cut a row of batch.path, as numbers or as names, down to its squares."""
    items = items_of(path, "path")
    while items and _is_padding(items[-1]):
        items.pop()
    return [] if len(items) == 1 and as_integer(items[0]) in _CODES else items


def _is_padding(item: object) -> bool:
    return item == "" if isinstance(item, str) else as_integer(item) == _PADDING


def parse_distances(distances: Any) -> dict[int, int]:
    """Return the distance of each square that has one, in square order."""
    if distances is None:
        return {}
    if isinstance(distances, Mapping):
        pairs = list(distances.items())
    else:
        pairs = list(enumerate(_row(distances)))
    found = {}
    for key, moves in pairs:
        square = parse_square(key, "each key of distances")
        if is_float(moves) and float(moves).is_integer():
            moves = int(moves)
        if not is_null(moves) and as_integer(moves) not in _CODES:
            found[square] = _parse_moves(moves, f"the distance of {NAMES[square]}")
    return dict(sorted(found.items()))


def _row(distances: Any) -> list[Any]:
    if isinstance(distances, str) or _has_no_order(distances) or not is_collection(distances):
        raise TypeError(refusal("distances", _DISTANCES_RULE, distances))
    row = items_of(distances, "distances")
    if len(row) != 64 or getattr(distances, "ndim", 1) != 1:
        raise ValueError(refusal("distances", _DISTANCES_RULE, distances))
    return row


def _parse_moves(value: object, argument: str) -> int:
    moves = parse_count(value, argument)
    if moves >= 64:
        raise ValueError(refusal(argument, "less than 64", moves))
    return moves


def parse_pieces(position: Any) -> dict[int, str]:
    """Return the FEN letter of each piece of a Position, or of what one is made from."""
    if position is None:
        return {}
    if not isinstance(position, Position):
        position = Position(parse_fen(position, "position"))
    return pieces_of(position)

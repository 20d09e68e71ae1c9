"""The arguments of `draw`, read into the parts of a scene."""

from collections.abc import Mapping, Set
from itertools import pairwise
from typing import Any

import knightfast._squares as squares
from knightfast._errors import as_integer, parse_count, refusal
from knightfast._native import NO_TARGET, parse_fen
from knightfast._paths import ATTACKS
from knightfast._position.position import Position, pieces_of
from knightfast._squares import NAMES

_CODES = range(NO_TARGET, 0)  # what a batch gives in place of an answer
_DISTANCES_RULE = "a mapping of squares to moves, or one row of 64 numbers"


def parse_walk(path: Any) -> list[int]:
    """Return the squares of a path, which are a knight's move apart; none if there is no route."""
    if path is not None and not isinstance(path, str):
        path = _row(path, "path", "one sequence of squares, in order")
        while path and str(path[-1]) in ("-1", ""):  # batch.path pads its rows, and so their names
            path.pop()
    if not path or (len(path) == 1 and as_integer(path[0]) in _CODES):
        return []
    walk = squares.parse_sequence(path, "path")
    for move, (here, there) in enumerate(pairwise(walk), 1):
        if not ATTACKS[here] >> there & 1:
            advice = f"that is move {move}, and visit() finds the squares between stops"
            leap = f"{NAMES[here]}-{NAMES[there]}"
            raise ValueError(refusal("path", "made of knight moves", leap, advice))
    return walk


def parse_distances(distances: Any) -> dict[int, int]:
    """Return the distance of each square that has one, in square order."""
    if distances is not None and not isinstance(distances, Mapping):
        row = _row(distances, "distances", _DISTANCES_RULE)
        if len(row) != 64:
            raise ValueError(refusal("distances", _DISTANCES_RULE, distances))
        distances = dict(enumerate(row))
    found = {}
    for key, moves in (distances or {}).items():
        square = squares.parse_square(key, "each key of distances")
        if squares.is_float(moves) and float(moves).is_integer():
            moves = int(moves)
        if not squares.is_null(moves) and as_integer(moves) not in _CODES:
            found[square] = parse_count(moves, argument := f"the distance of {NAMES[square]}")
            if found[square] >= 64:
                raise ValueError(refusal(argument, "less than 64", moves))
    return dict(sorted(found.items()))


def parse_heat(heat: Any) -> dict[int, float]:
    """Return the number of each square that has one, in square order."""
    import numpy as np

    values, rule = heat, "64 numbers, 8 rows of 8, or a mapping of squares to numbers"
    if hasattr(heat, "keys") and getattr(heat, "ndim", 1) == 1:  # a pandas Series has its own order
        given = {squares.parse_square(key, "each key of heat"): n for key, n in heat.items()}
        values = [given.get(square) for square in range(64)]
    try:
        row: Any = np.ma.asarray(values, float).filled(np.nan)
    except (TypeError, ValueError, OverflowError):
        raise TypeError(refusal("heat", rule, heat)) from None
    if row.shape not in ((64,), (8, 8)) or np.isinf(row).any():
        raise ValueError(refusal("heat", rule + ", none infinite", heat))
    return {square: float(n) for square, n in enumerate(np.ravel(row)) if not np.isnan(n)}


def _row(value: Any, argument: str, rule: str) -> list[Any]:
    """Return the items of a collection that has an order and one axis."""
    has_no_order = isinstance(value, str | Set | Mapping) or squares.is_bitboard(value)
    if has_no_order or not squares.is_collection(value) or getattr(value, "ndim", 1) != 1:
        raise TypeError(refusal(argument, rule, value))
    return squares.items_of(value, argument)


def parse_pieces(position: Any) -> dict[int, str]:
    """Return the FEN letter of each piece of a Position, or of what one is made from."""
    if position is not None and not isinstance(position, Position):
        position = Position(parse_fen(position, "position"))
    return pieces_of(position) if position else {}

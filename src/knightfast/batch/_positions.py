"""The questions about positions."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import DTypeLike, NDArray

import knightfast.batch._forms as gives
from knightfast._native import Form, parse_dtype, positions
from knightfast._position.options import Avoid
from knightfast.batch._forms import POSITION, ColumnLike, Errors, form
from knightfast.batch._reports import Joiner, PositionReport


def _forms(*results: NDArray[Any] | None) -> tuple[Form, Form]:
    """Return the forms of a question: with `target`, and with `target_mask`."""
    roles = list(POSITION.items())
    roles[2] = "target_mask", "target mask"
    return form(POSITION, *results), form(dict(roles), *results)


_DISTANCE, _MAP, _REPORT = _forms(gives.DISTANCE, gives.SQUARE), _forms(gives.MAP), _forms()
_PATH, _COUNT = _forms(None, None, gives.PATH), _forms(None, None, None, gives.COUNT)
_NEXT, _TARGETS = (_forms(*[None] * place, np.zeros((), np.uint64)) for place in (4, 5))


class PositionDistance(NamedTuple):
    """Each row's distance, and the square of its best knight (-1 without a route)."""

    distance: NDArray[Any]
    knight: NDArray[np.int8]


def position_distance(
    fens: ColumnLike,
    target: ColumnLike = None,
    *,
    target_mask: ColumnLike = None,
    moves: ColumnLike = None,
    plies: int | None = None,
    knight: ColumnLike = None,
    side: ColumnLike = None,
    avoid: Avoid = "occupied",
    capture: bool = True,
    safe_end: bool = True,
    legal: bool = True,
    dtype: DTypeLike | None = None,
    errors: Errors = "raise",
    workers: int = 1,
) -> PositionDistance:
    """Return the fewest moves in each position: NaN without a route, or a `Code` as np.int8.

    The arguments are those of `Position` and its `distance`. `fens` (or `Boards`), `target` (or
    `target_mask`), `moves`, `knight` and `side` may be columns; in the last three, null or blank
    means not given.
    """
    call = _call(_DISTANCE, fens, moves, target, target_mask, knight, side)
    rules = avoid, capture, safe_end, legal
    return PositionDistance(*positions(*call, plies, rules, errors, workers, dtype))


def position_path(
    fens: ColumnLike,
    target: ColumnLike = None,
    *,
    target_mask: ColumnLike = None,
    moves: ColumnLike = None,
    plies: int | None = None,
    knight: ColumnLike = None,
    side: ColumnLike = None,
    avoid: Avoid = "occupied",
    capture: bool = True,
    safe_end: bool = True,
    legal: bool = True,
    errors: Errors = "raise",
    workers: int = 1,
) -> NDArray[np.int8]:
    """Return each position's path, shaped like `path`; without one its first element says why."""
    call = _call(_PATH, fens, moves, target, target_mask, knight, side)
    return positions(*call, plies, (avoid, capture, safe_end, legal), errors, workers)[2]


def position_count_paths(
    fens: ColumnLike,
    target: ColumnLike = None,
    *,
    target_mask: ColumnLike = None,
    moves: ColumnLike = None,
    plies: int | None = None,
    knight: ColumnLike = None,
    side: ColumnLike = None,
    avoid: Avoid = "occupied",
    capture: bool = True,
    safe_end: bool = True,
    legal: bool = True,
    errors: Errors = "raise",
    workers: int = 1,
) -> NDArray[np.int64]:
    """Return the number of shortest paths of each position's best knights; 0 without a route."""
    call = _call(_COUNT, fens, moves, target, target_mask, knight, side)
    return positions(*call, plies, (avoid, capture, safe_end, legal), errors, workers)[3]


def position_next_squares(
    fens: ColumnLike,
    target: ColumnLike = None,
    *,
    target_mask: ColumnLike = None,
    moves: ColumnLike = None,
    plies: int | None = None,
    knight: ColumnLike = None,
    side: ColumnLike = None,
    avoid: Avoid = "occupied",
    capture: bool = True,
    safe_end: bool = True,
    legal: bool = True,
    errors: Errors = "raise",
    workers: int = 1,
) -> NDArray[np.uint64]:
    """Return the mask of where each position's shortest paths go first; 0 without a route."""
    call = _call(_NEXT, fens, moves, target, target_mask, knight, side)
    return positions(*call, plies, (avoid, capture, safe_end, legal), errors, workers)[-1]


def position_targets(
    fens: ColumnLike,
    target: ColumnLike,
    *,
    side: ColumnLike = None,
    moves: ColumnLike = None,
    plies: int | None = None,
    errors: Errors = "raise",
    workers: int = 1,
) -> NDArray[np.uint64]:
    """Return the mask of the squares that a target means in each position; 0 for a bad row."""
    values, any_rules = (fens, moves, target, None, side), ("occupied", 1, 1, 1)
    return positions(_TARGETS[0], values, plies, any_rules, errors, workers)[-1]


def position_distance_map(
    fens: ColumnLike,
    *,
    moves: ColumnLike = None,
    plies: int | None = None,
    knight: ColumnLike = None,
    side: ColumnLike = None,
    avoid: Avoid = "occupied",
    capture: bool = True,
    safe_end: bool = True,
    legal: bool = True,
    dtype: DTypeLike | None = None,
    errors: Errors = "raise",
    workers: int = 1,
) -> NDArray[Any]:
    """Return the least distance to each square, along a new last axis; NaN if no route ends."""
    call = _call(_MAP, fens, moves, None, 0, knight, side)
    return positions(*call, plies, (avoid, capture, safe_end, legal), errors, workers, dtype)[0]


def position_report(
    fens: ColumnLike,
    target: ColumnLike = None,
    *,
    target_mask: ColumnLike = None,
    moves: ColumnLike = None,
    plies: int | None = None,
    avoid: Avoid = "occupied",
    capture: bool = True,
    safe_end: bool = True,
    legal: bool = True,
    dtype: DTypeLike | None = None,
    errors: Errors = "raise",
    workers: int = 1,
) -> PositionReport:
    """Return the facts about every knight of both sides, by row and then by square.

    Without a target, each distance is missing. A coerced bad row has one entry, on square -1.
    """
    if target is None and target_mask is None:
        target_mask = 0
    call = _call(_REPORT, fens, moves, target, target_mask, None, None)
    joiner = Joiner(parse_dtype(dtype))
    positions(*call, plies, (avoid, capture, safe_end, legal), errors, workers, collect=joiner.add)
    return joiner.report()


def _call(
    forms: tuple[Form, Form], fens: Any, moves: Any, target: Any, mask: Any, *who: Any
) -> tuple[Form, tuple[object, ...]]:
    if (target is None) == (mask is None):
        raise TypeError("give exactly one of target and target_mask")
    if target is None:
        return forms[1], (fens, moves, mask, *who)
    return forms[0], (fens, moves, target, *who)

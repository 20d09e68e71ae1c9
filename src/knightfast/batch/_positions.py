"""The questions about positions."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from knightfast._native import Form, positions
from knightfast._position.options import Avoid
from knightfast.batch._boards import column_of
from knightfast.batch._forms import COUNT, DISTANCE, MAP, PATH, SQUARE, ColumnLike, Errors, form
from knightfast.batch._reports import PositionReport, ReportBuilder

_RESULTS: dict[str, list[NDArray[Any]]] = {
    "distance": [DISTANCE, SQUARE],
    "path": [PATH],
    "count_paths": [COUNT],
    "map": [MAP],
    "report": [],
}
_FORMS: dict[tuple[str, bool], Form] = {
    (question, is_mask): form(
        *results,
        fens="position",
        moves="moves",
        **{"target_mask": "target mask"} if is_mask else {"target": "target"},
        knight="square or blank",
        side="side",
    )
    for question, results in _RESULTS.items()
    for is_mask in (False, True)
}


class PositionDistance(NamedTuple):
    """Each row's distance or code, and the square of its best knight (-1 without a route)."""

    distance: NDArray[np.int8]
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
    errors: Errors = "raise",
    workers: int = 1,
) -> PositionDistance:
    """Return the fewest moves in each position, or UNREACHABLE, NO_KNIGHT or NO_TARGET.

    The arguments are those of `Position` and its `distance`. `fens` (or `Boards`), `target` (or
    `target_mask`), `moves`, `knight` and `side` may be columns; in the last three, null or blank
    means not given.
    """
    call = _call("distance", fens, moves, target, target_mask, knight, side)
    return PositionDistance(
        *positions(*call, plies, (avoid, capture, safe_end, legal), errors, workers)
    )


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
    call = _call("path", fens, moves, target, target_mask, knight, side)
    return positions(*call, plies, (avoid, capture, safe_end, legal), errors, workers)[0]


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
    call = _call("count_paths", fens, moves, target, target_mask, knight, side)
    return positions(*call, plies, (avoid, capture, safe_end, legal), errors, workers)[0]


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
    errors: Errors = "raise",
    workers: int = 1,
) -> NDArray[np.int8]:
    """Return the least distance to each square, along a new last axis; -1 where no route ends."""
    call = _call("map", fens, moves, None, 0, knight, side)
    return positions(*call, plies, (avoid, capture, safe_end, legal), errors, workers)[0]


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
    errors: Errors = "raise",
    workers: int = 1,
) -> PositionReport:
    """Return the facts about every knight of both sides, by row and then by square.

    Without a target, each distance is NO_TARGET. A coerced bad row has one entry, on square -1.
    """
    if target is None and target_mask is None:
        target_mask = 0
    call, builder = _call("report", fens, moves, target, target_mask, None, None), ReportBuilder()
    positions(*call, plies, (avoid, capture, safe_end, legal), errors, workers, builder.add)
    return builder.finish()


def _call(
    question: str, fens: object, moves: object, target: object, target_mask: object, *who: object
) -> tuple[str, Form, tuple[object, ...]]:
    if (target is None) == (target_mask is None):
        raise TypeError("give exactly one of target and target_mask")
    values = column_of(fens), moves, target_mask if target is None else target, *who
    return question, _FORMS[question, target is None], values

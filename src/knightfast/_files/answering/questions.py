"""The questions that a file can ask: about squares, about positions, and about each knight.

Each is given a block's columns by role, and adds its bad rows to a list of faults.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple, TypeAlias, TypeVar

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

import knightfast.batch as batch
from knightfast._files import strings
from knightfast._files.block import Faults
from knightfast._files.request import Request
from knightfast._native import Reasons
from knightfast._squares import NAMES, members, parse_ends
from knightfast.batch._masks import read_column

Columns: TypeAlias = Mapping[str, Any]
_Result = TypeVar("_Result")

_STATES = {batch.FREE: "free", batch.PINNED: "pinned", batch.IN_CHECK: "in check"}


class Found(NamedTuple):
    """What the searches found for a block; None is what was not asked for."""

    distance: NDArray[np.int8]
    path: NDArray[np.int8] | None
    paths: NDArray[np.int64] | None
    knights: Sequence[pa.Array] = ()
    """The columns that tell of the knight."""
    rows: strings.Rows | None = None
    """The block's row for each answer, unless each has just one."""


def about_squares(columns: Columns, request: Request, faults: list[Faults]) -> Found:
    """From a start to an end, or to the nearest of --target, round some blockers."""
    start = _noting(faults, read_column, columns["start"], "start", "square")
    if request.target is None:
        ends: list[Any] = [_noting(faults, read_column, columns["end"], "end", "square")]
    else:
        ends = list(members(parse_ends(request.target, "--target")))
    blocked: Any = np.uint64(request.blocked or 0)
    if "blocked" in columns:
        blocked |= _noting(faults, read_column, columns["blocked"], "blocked", "mask")
    how: dict[str, Any] = {"blocked": blocked, "open_end": request.open_end}
    found, *others = (
        Found(
            batch.distance(start, end, **how),
            batch.path(start, end, **how) if request.path else None,
            batch.count_paths(start, end, **how) if request.count else None,
        )
        for end in ends
    )
    for other in others:
        _keep_nearer(found, other)
    return found


def _keep_nearer(found: Found, other: Found) -> None:
    """Fold in the routes to one more end; on a tie, the path to the earlier end stays."""
    # As unsigned bytes, the codes for no route are farther than any route.
    ours, theirs = found.distance.view(np.uint8), other.distance.view(np.uint8)
    is_nearer, is_tie = theirs < ours, theirs == ours
    for kept, new in zip(found[:3], other[:3], strict=True):
        if kept is not None and new is not None:
            kept[is_nearer] = new[is_nearer]
    if found.paths is not None and other.paths is not None:
        found.paths[is_tie] += other.paths[is_tie]


def about_positions(columns: Columns, request: Request, faults: list[Faults]) -> Found:
    """From a knight of a position, or its best one, to a target."""
    boards, target = _boards(columns, request, faults), columns.get("end", request.target)
    how = {**request.rules, "knight": columns.get("start")}
    distance, knight = _noting(faults, batch.position_distance, boards, target, **how)
    best = pa.array(NAMES).take(pa.array(knight, mask=distance < 0))
    return Found(distance, *_routes(boards, target, how, request), [best])


def about_each_knight(columns: Columns, request: Request, faults: list[Faults]) -> Found:
    """The facts about every knight. A position without one, or a bad one, keeps a row."""
    boards, target = _boards(columns, request, faults), columns.get("end", request.target)
    rules = dict(request.rules)
    side = rules.pop("side")
    report = _noting(faults, batch.position_report, boards, target, **rules)
    is_wanted = ~np.isin(report.row, np.concatenate([each.rows for each in faults]))
    if side:
        is_wanted &= report.white == (side == "white")
    counts = np.bincount(report.row[is_wanted], minlength=len(boards))
    rows = np.repeat(np.arange(len(boards)), np.maximum(counts, 1))
    is_spare = counts[rows] == 0

    def column(facts: Any) -> pa.Array:
        spread = np.zeros(len(rows), np.int8)
        spread[~is_spare] = facts[is_wanted]
        return pa.array(spread, mask=is_spare)

    _, square, white, state, mobility, reach, distance = map(column, report)
    knights = [
        pa.array(NAMES).take(square),
        pa.array(["black", "white"]).take(white),
        pa.array([_STATES[code] for code in sorted(_STATES)]).take(state),
        mobility,
        reach,
    ]
    target = target.take(rows) if "end" in columns else target
    routes = _routes(boards[rows], target, {**rules, "knight": square}, request)
    return Found(np.array(distance.fill_null(batch.NO_KNIGHT)), *routes, knights, rows)


def _boards(columns: Columns, request: Request, faults: list[Faults]) -> batch.Boards:
    if isinstance(fens := columns.get("fen", "startpos"), batch.Boards):
        return fens
    return _noting(faults, batch.boards, fens, moves=columns.get("moves"), plies=request.plies)


def _routes(
    boards: batch.Boards, target: Any, how: Mapping[str, Any], request: Request
) -> tuple[NDArray[np.int8] | None, NDArray[np.int64] | None]:
    how = {**how, "errors": "coerce"}
    return (
        batch.position_path(boards, target, **how) if request.path else None,
        batch.position_count_paths(boards, target, **how) if request.count else None,
    )


def _noting(faults: list[Faults], ask: Callable[..., _Result], *args: Any, **how: Any) -> _Result:
    """Call a function of `batch`, and keep its reasons for the rows that it refuses."""
    reasons = Reasons()
    result = ask(*args, errors=reasons, **how)
    if len(reasons):
        text = strings.between(reasons.text, np.frombuffer(reasons.offsets, np.int32))
        faults.append(Faults(np.frombuffer(reasons.rows, np.int64), text))
    return result

"""All of a row's answers from one search, for tables and frames.

Columns are as in `batch`, and distances are int8, with codes. A bad row raises; or, if `bad` is
given, is marked as by errors="coerce" and has its error added there.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

import knightfast._native as native
from knightfast._errors import BadRows
from knightfast.batch._boards import boards, column_of
from knightfast.batch._forms import COUNT, DISTANCE, PATH, POSITION, ROUTE, SQUARE, ColumnLike, form
from knightfast.batch._positions import position_report
from knightfast.batch._reports import PositionReport


class Answers(NamedTuple):
    """None stands for what was not asked for, and for the knight of a plain route."""

    distance: NDArray[np.int8]
    knight: NDArray[np.int8] | None
    path: NDArray[np.int8] | None
    paths: NDArray[np.int64] | None


def routes(
    start: ColumnLike,
    end: ColumnLike = None,
    *,
    ends: int | None = None,
    blocked: ColumnLike = None,
    also_blocked: int = 0,
    open_end: bool = False,
    path: bool = False,
    count: bool = False,
    bad: BadRows | None = None,
) -> Answers:
    """Search to `end`, or to the nearest of the mask `ends`. `also_blocked` is for every row."""
    roles = ROUTE if ends is None else ROUTE | {"end": "mask"}
    asked = form(roles, DISTANCE, PATH if path else None, COUNT if count else None)
    values = start, end if ends is None else ends, blocked
    distance, *traced = native.route_answers(asked, values, also_blocked, open_end, _errors(bad))
    return Answers(distance, None, *traced)


def positions(
    fens: ColumnLike,
    target: ColumnLike,
    *,
    moves: ColumnLike = None,
    plies: int | None = None,
    knight: ColumnLike = None,
    side: ColumnLike = None,
    avoid: str = "occupied",
    capture: bool = True,
    safe_end: bool = True,
    legal: bool = True,
    path: bool = False,
    count: bool = False,
    bad: BadRows | None = None,
) -> Answers:
    """Search from each position's best knight."""
    asked = form(POSITION, DISTANCE, SQUARE, PATH if path else None, COUNT if count else None)
    values, rules = (
        (column_of(fens), moves, target, knight, side),
        (avoid, capture, safe_end, legal),
    )
    return Answers(*native.positions(asked, values, plies, rules, _errors(bad), 1, np.int8))


def each_knight(
    fens: ColumnLike,
    target: ColumnLike = None,
    *,
    moves: ColumnLike = None,
    plies: int | None = None,
    path: bool = False,
    count: bool = False,
    bad: BadRows | None = None,
    **rules: Any,
) -> tuple[PositionReport, Answers]:
    """Report on every knight, and give each entry's answers. A bad row has one, on square -1."""
    report = position_report(
        fens, target, moves=moves, plies=plies, dtype=np.int8, errors=_errors(bad), **rules
    )
    if not (path or count):
        return report, Answers(report.distance, report.square, None, None)

    # A report does not keep its searches, so each entry is asked about by itself.
    entries = boards(fens, moves=moves, plies=plies, errors="coerce")[report.row]
    target = target.take(report.row) if hasattr(target, "take") else target
    knight = report.square  # whose -1 makes a bad row's entry bad here too
    found = positions(
        entries, target, knight=knight, path=path, count=count, bad=BadRows(), **rules
    )
    return report, found._replace(knight=knight)


def _errors(bad: BadRows | None) -> Any:
    return "raise" if bad is None else bad

"""All of a row's answers from one search, for tables and frames.

Columns are as in `batch`, and distances are int8, with codes. A bad row raises; or, if `bad` is
given, is marked as by errors="coerce" and has its error added there. `names` maps an argument's
name in `batch` to the one that errors are to use.
"""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

import knightfast._native as native
from knightfast._errors import BadRows
from knightfast.batch._boards import boards, column_of
from knightfast.batch._forms import COUNT, DISTANCE, PATH, POSITION, ROUTE, SQUARE, ColumnLike, form
from knightfast.batch._reports import Joiner, PositionReport, report_of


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
    names: Mapping[str, str] = {},
) -> Answers:
    """Search to `end`, or to the nearest of the mask `ends`. `also_blocked` is for every row."""
    roles = ROUTE if ends is None else ROUTE | {"end": "mask"}
    asked = form(roles, DISTANCE, PATH if path else None, COUNT if count else None, **names)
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
    path: bool = False,
    count: bool = False,
    bad: BadRows | None = None,
    names: Mapping[str, str] = {},
    **rules: Any,
) -> Answers:
    """Search from each position's best knight. `rules` are avoid, capture, safe_end and legal."""
    results = DISTANCE, SQUARE, PATH if path else None, COUNT if count else None
    asked, values = (
        form(POSITION, *results, **names),
        (column_of(fens), moves, target, knight, side),
    )
    return Answers(*native.positions(asked, values, plies, _rules(**rules), _errors(bad), 1, "i1"))


def each_knight(
    fens: ColumnLike,
    target: ColumnLike = None,
    *,
    moves: ColumnLike = None,
    plies: int | None = None,
    path: bool = False,
    count: bool = False,
    bad: BadRows | None = None,
    names: Mapping[str, str] = {},
    **rules: Any,
) -> tuple[PositionReport, Answers]:
    """Report on every knight, and give each entry's answers. A bad row has one, on square -1."""
    roles = POSITION | {"target": "target mask"} if target is None else POSITION
    values = column_of(fens), moves, 0 if target is None else target, None, None
    joiner = Joiner(len(PositionReport._fields))
    asked = form(roles, **names)
    native.positions(asked, values, plies, _rules(**rules), _errors(bad), 1, collect=joiner.add)
    report = report_of(joiner.columns, np.dtype(np.int8))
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


def _rules(
    avoid: str = "occupied", capture: bool = True, safe_end: bool = True, legal: bool = True
) -> tuple[str, bool, bool, bool]:
    return avoid, capture, safe_end, legal


def _errors(bad: BadRows | None) -> object:
    return "raise" if bad is None else bad

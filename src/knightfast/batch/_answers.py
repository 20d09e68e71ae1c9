"""All of a row's answers from one search, for tables.

Arguments are as in `batch`, and distances are int8, with codes. A bad row is marked as by
errors="coerce", and has its error added to `bad`.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

import knightfast._native as native
from knightfast._errors import BadRows
from knightfast.batch._boards import boards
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
    start: ColumnLike, end: ColumnLike, *, ends: int | None, blocked: ColumnLike, **how: Any
) -> Answers:
    """Search to `end`, or to the nearest of the mask `ends`. `also_blocked` is for every row."""
    roles, end = (ROUTE, end) if ends is None else (ROUTE | {"end": "mask"}, ends)
    asked, values = form(roles, DISTANCE, *_traces(how)), (start, end, blocked)
    found = native.route_answers(asked, values, how["also_blocked"], how["open_end"], how["bad"])
    return Answers(found[0], None, *found[1:])


def positions(fens: ColumnLike, target: ColumnLike, *, bad: BadRows, **how: Any) -> Answers:
    """Search from each position's best knight."""
    asked = form(POSITION, DISTANCE, SQUARE, *_traces(how))
    values = fens, how.get("moves"), target, how.get("knight"), how.get("side")
    flags = (how.get(rule, True) for rule in ("capture", "safe_end", "legal"))
    rules = native.parse_rules(how.get("avoid", "occupied"), *flags)
    return Answers(*native.positions(asked, values, how.get("plies"), rules, bad, 1, np.int8))


def each_knight(
    fens: ColumnLike, target: ColumnLike, *, path: bool, count: bool, bad: Any, **rules: Any
) -> tuple[PositionReport, Answers]:
    """Report on every knight, and give each entry's answers. A bad row has one, on square -1."""
    report = position_report(fens, target, dtype=np.int8, errors=bad, **rules)
    if not (path or count):
        return report, Answers(report.distance, report.square, None, None)

    # A report does not keep its searches, so each entry is asked about by itself.
    moves, plies = rules.pop("moves", None), rules.pop("plies", None)
    entries = boards(fens, moves=moves, plies=plies, errors="coerce")[report.row]
    target = target.take(report.row) if hasattr(target, "take") else target
    rules["knight"] = report.square  # whose -1 makes a bad row's entry bad here too
    found = positions(entries, target, path=path, count=count, bad=BadRows(), **rules)
    return report, found._replace(knight=report.square)


def _traces(how: dict[str, Any]) -> tuple[Any, Any]:
    return PATH if how.get("path") else None, COUNT if how.get("count") else None

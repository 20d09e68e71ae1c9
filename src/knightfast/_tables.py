"""Columns of a table and a question give columns of answers, in which no answer is a null."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from knightfast._errors import BadRows
from knightfast._squares import NAMES, parse_ends
from knightfast.batch import Code, _answers

SQUARE_NAMES = pa.array(NAMES)
_STATES = pa.array(["free", "pinned", "in check"])


@dataclass(frozen=True)
class Question:
    """What is asked of every row. The rules are keywords of `batch.position_distance`."""

    target: str | None
    blocked: int
    open_end: bool
    each_knight: bool
    path: bool
    count: bool
    plies: int | None
    rules: dict[str, Any]


def answer(
    columns: Mapping[str, Any], question: Question, bad: BadRows
) -> tuple[dict[str, pa.Array], NDArray[np.int8], NDArray[np.intp] | None]:
    """Return the new columns, their distances as codes, and for each knight the table's row.

    `columns` are by role. Bad rows are added to `bad`, and those already there are invalid too.
    """
    start, end = columns.get("start"), question.target or columns.get("end")
    fens = columns.get("fen", "startpos")
    rules = {**question.rules, "moves": columns.get("moves"), "plies": question.plies}
    side = columns.get("side", rules.pop("side"))
    how: dict[str, Any] = {"path": question.path, "count": question.count, "bad": bad}
    rows, facts = None, dict[str, pa.Array]()
    if question.each_knight:
        report, found = _answers.each_knight(fens, end, **how, **rules)
        rows, entries = _entries(report, side, len(columns.get("moves", fens)), bad)
        square, white, state, mobility, reach = (pc.take(fact, entries) for fact in report[1:6])
        facts["square"] = SQUARE_NAMES.take(square)
        facts["side"] = pc.if_else(white, "white", "black")
        facts |= {"state": _STATES.take(state), "mobility": mobility, "reach": reach}
        found = _answers.Answers(*(_picked(each, entries) for each in found._replace(knight=None)))
    elif "fen" in columns or "moves" in columns:
        found = _answers.positions(fens, end, knight=start, side=side, **how, **rules)
    else:
        how |= {"blocked": columns.get("blocked"), "also_blocked": question.blocked}
        ends = parse_ends(question.target, "target") if question.target else None
        found = _answers.routes(start, end, ends=ends, open_end=question.open_end, **how)

    codes, invalid = found.distance, [error.row for error in bad]
    codes[invalid if rows is None else np.searchsorted(rows, invalid)] = Code.INVALID
    answers = {"distance": pa.array(codes, mask=codes < 0), **facts}
    if found.knight is not None:
        answers["best_knight"] = SQUARE_NAMES.take(pa.array(found.knight, mask=codes < 0))
    if found.path is not None:
        answers["path"] = _spelt(found.path, codes)
    if found.paths is not None:
        answers["count"] = pa.array(np.where(codes < 0, 0, found.paths), mask=codes == Code.INVALID)
    return answers, codes, rows


def _entries(report: Any, side: Any, height: int, bad: BadRows) -> tuple[Any, Any]:
    """Return the row and the entry of the side's knights; a null for a bad row or one of none."""
    sides = side if isinstance(side, pa.Array) else pa.repeat(side or "", height)
    _answers.positions("startpos", "a1", side=sides, bad=bad)  # which finds the bad sides
    letters = np.array([(text or "").strip().lower() for text in sides.to_pylist()], "U1")
    is_of_side = letters[report.row] != np.where(report.white, "b", "w")
    entries = np.flatnonzero(is_of_side & ~np.isin(report.row, [error.row for error in bad]))
    rows = report.row[entries]
    others = np.setdiff1d(np.arange(height), rows)
    places = np.searchsorted(rows, others)
    entries = np.insert(entries, places, -1)
    return np.insert(rows, places, others), pa.array(entries, mask=entries < 0)


def _picked(values: Any, entries: pa.Array) -> Any:
    """Return the values of some entries, and for a null the code for no knight."""
    if values is None:
        return None
    return np.insert(values, len(values), Code.NO_KNIGHT, axis=0)[entries.fill_null(-1)]


def _spelt(paths: NDArray[np.int8], codes: NDArray[np.int8]) -> pa.Array:
    """Return paths as names joined by spaces."""
    sizes = np.maximum(codes + 1, 0)
    longest = sizes.max(initial=0)
    steps = paths[:, :longest][np.arange(longest) < sizes[:, None]]
    bounds = np.append(0, np.cumsum(sizes)).astype(np.int32)
    names = pa.ListArray.from_arrays(bounds, SQUARE_NAMES.take(steps), mask=pa.array(sizes == 0))
    return pc.binary_join(names, " ")

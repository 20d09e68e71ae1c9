"""Columns of a table and a question give columns of answers, in which no answer is a null."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from knightfast._errors import BadRows, RowError, refusal
from knightfast._squares import NAMES, parse_ends
from knightfast.batch import FREE, IN_CHECK, PINNED, Code, _answers

_STATES = {FREE: "free", PINNED: "pinned", IN_CHECK: "in check"}
_SIDES = ("", "b", "black", "w", "white")


class Question(NamedTuple):
    """What holds for every row. `rules` are avoid, capture, safe_end and legal."""

    target: str | None = None
    blocked: int = 0
    open_end: bool = False
    plies: int | None = None
    side: str | None = None
    rules: Mapping[str, Any] = {}
    each_knight: bool = False
    path: bool = False
    count_paths: bool = False


class Answers(NamedTuple):
    """The new columns; their distances as codes; and the table's row for each, if it has many."""

    columns: dict[str, pa.Array]
    codes: NDArray[np.int8]
    rows: NDArray[np.intp] | None


def answer(columns: Mapping[str, Any], question: Question, bad: BadRows | None = None) -> Answers:
    """Answer columns with the roles start, end, blocked, fen, moves and side, in one search.

    A bad row raises; or, if `bad` is given, is added there. Rows already there are invalid too.
    """
    start, end = columns.get("start"), question.target or columns.get("end")
    fens, side = columns.get("fen", "startpos"), columns.get("side", question.side)
    how: dict[str, Any] = {"path": question.path, "count": question.count_paths, "bad": bad}
    rules = {**question.rules, "moves": columns.get("moves"), "plies": question.plies}
    facts, rows = dict[str, pa.Array](), None
    if question.each_knight:
        report, found = _answers.each_knight(fens, end, **how, **rules)
        found, facts, rows = _one_for_each_knight(report, found, side, bad, columns)
    elif columns.keys() & {"fen", "moves"}:
        found = _answers.positions(fens, end, knight=start, side=side, **how, **rules)
    else:
        ends = parse_ends(question.target, "target") if question.target else None
        how |= {"blocked": columns.get("blocked"), "also_blocked": question.blocked}
        found = _answers.routes(start, end, ends=ends, open_end=question.open_end, **how)

    codes, invalid = found.distance, [error.row for error in bad or ()]
    codes[invalid if rows is None else np.searchsorted(rows, invalid)] = Code.INVALID
    answers = {"distance": pa.array(codes, mask=codes < 0), **facts}
    if found.knight is not None:
        answers["best_knight"] = pa.array(NAMES).take(pa.array(found.knight, mask=codes < 0))
    if found.path is not None:
        answers["path"] = _spelt(found.path, codes)
    if found.paths is not None:
        answers["count"] = pa.array(np.where(codes < 0, 0, found.paths), mask=codes == Code.INVALID)
    return Answers(answers, codes, rows)


def _one_for_each_knight(
    report: Any, found: Any, side: Any, bad: BadRows | None, columns: Mapping[str, Any]
) -> tuple[_answers.Answers, dict[str, pa.Array], NDArray[np.intp]]:
    """Keep the knights of the side, and one empty entry for a row that is bad or has none."""
    height = len(columns["fen" if "fen" in columns else "moves"])
    sides = side if isinstance(side, pa.Array) else pa.repeat(side or "", height)
    words = pc.utf8_lower(pc.utf8_trim_whitespace(sides.fill_null("")))
    places = pc.index_in(words, pa.array(_SIDES)).fill_null(-1).to_numpy()
    for row in np.flatnonzero(places < 0).tolist():
        error = RowError(refusal("side", "'white' or 'black'", sides[row].as_py()), row, "side")
        if bad is None:
            raise error
        bad.append(error)
    is_of_side = (places[report.row] == 0) | (report.white == (places[report.row] > 2))
    wanted = np.flatnonzero(is_of_side & ~np.isin(report.row, [error.row for error in bad or ()]))
    counts = np.bincount(report.row[wanted], minlength=height)
    rows = np.repeat(np.arange(height), np.maximum(counts, 1))
    is_spare = counts[rows] == 0

    def spread(values: Any, spare: int = 0) -> Any:
        if values is None:
            return None
        result = np.full((len(rows), *values.shape[1:]), spare, values.dtype)
        result[~is_spare] = values[wanted]
        return result

    def column(values: NDArray[Any]) -> pa.Array:
        return pa.array(spread(values.view(np.int8)), mask=is_spare)

    facts = {
        "square": pa.array(NAMES).take(column(report.square)),
        "side": pa.array(["black", "white"]).take(column(report.white)),
        "state": pa.array([_STATES[code] for code in sorted(_STATES)]).take(column(report.state)),
        "mobility": column(report.mobility),
        "reach": column(report.reach),
    }
    distance = spread(found.distance, Code.NO_KNIGHT)
    return _answers.Answers(distance, None, spread(found.path), spread(found.paths)), facts, rows


def _spelt(paths: NDArray[np.int8], codes: NDArray[np.int8]) -> pa.Array:
    """Return paths as names joined by spaces."""
    sizes = np.maximum(codes + 1, 0)
    longest = sizes.max(initial=0)
    steps = paths[:, :longest][np.arange(longest) < sizes[:, None]]
    bounds = np.append(0, np.cumsum(sizes)).astype(np.int32)
    names = pa.ListArray.from_arrays(bounds, pa.array(NAMES).take(steps), mask=pa.array(sizes == 0))
    return pc.binary_join(names, " ")

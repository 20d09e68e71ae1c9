"""A block of rows in, the new columns out."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from knightfast._errors import shown
from knightfast._files import strings
from knightfast._files.answering import cells, questions
from knightfast._files.block import Block
from knightfast._files.request import Request
from knightfast._files.summary import Doubt, Doubts, Tally
from knightfast._native import parse_plies, parse_target
from knightfast._squares import NAMES
from knightfast.batch import INVALID, NO_KNIGHT, NO_TARGET, UNREACHABLE

_STATUSES = {0: "ok", UNREACHABLE: "unreachable", NO_KNIGHT: "no knight", NO_TARGET: "no target"}
_LABELS = [_STATUSES.get(-code, "") for code in range(1 - min(_STATUSES))]
_FACTS = {"square": "str", "side": "str", "state": "str", "mobility": "int8", "reach": "int8"}


class Answers(NamedTuple):
    """The answers to a block."""

    columns: list[pa.Array]
    rows: strings.Rows | None
    """The block's row for each answer, unless each has just one."""
    tally: Tally

    def parts(self, most: int) -> Iterator["Answers"]:
        """Yield so many answers at a time, which must be no fewer than the block has rows."""
        for start in range(0, self.tally.kept, max(most, 1)):
            rows = None if self.rows is None else self.rows[start : start + most]
            yield Answers([column.slice(start, most) for column in self.columns], rows, self.tally)

    def pick(self, column: pa.Array) -> pa.Array:
        """Return, of one of the block's columns, the cell that goes beside each answer."""
        if self.rows is None:
            return column
        if column.type in (pa.string_view(), pa.binary_view()):  # which Arrow cannot take from
            return column.cast(pa.large_binary()).take(self.rows).cast(column.type)
        return column.take(self.rows)


class Answerer:
    """Answers the blocks of one table. Any thread may call it."""

    def __init__(self, roles: Mapping[str, int], request: Request, doubts: Doubts) -> None:
        self._roles = {r: i for r, i in roles.items() if r != "end" or request.target is None}
        self._request, self._doubts = request, doubts
        self._has_positions = bool(roles.keys() & {"fen", "moves"})
        self._check()
        self._ask, knight = questions.about_squares, {}
        if request.each_knight:
            self._ask, knight = questions.about_each_knight, _FACTS
        elif self._has_positions:
            self._ask, knight = questions.about_positions, {"best_knight": "str"}
        routes = [("path", "str")] * request.path + [("count", "int64")] * request.count
        self.schema = pa.schema([("distance", "int8"), *knight.items(), *routes, ("status", "str")])

    def _check(self) -> None:
        """Refuse the options that no row could answer, even if there are no rows."""
        request = self._request
        parse_plies(request.plies)
        needs_routes = request.path or request.count or request.within is not None
        if request.target is not None:
            _, word = parse_target(request.target, "--target")
            if word and not self._has_positions:
                advice = "choose a column with --fen-column"
                raise ValueError(f"--target {shown(request.target)} needs positions; {advice}")
        elif "end" not in self._roles and needs_routes:
            raise ValueError("--path, --count and --within need a target; give --target")

    def __call__(self, block: Block) -> Answers:
        columns = {
            role: cells.prepared(block.column(index), role, self._has_positions)
            for role, index in self._roles.items()
        }
        if "blocked" in columns:
            rounded = cells.rounded_masks(columns["blocked"])
            self._doubts.add(Doubt.ROUNDED_MASK, block.lines[rounded])
        faults = [block.faults]
        found = self._ask(columns, self._request, faults)
        # A row's first reason stands.
        faults[1:1] = cells.explained(columns, faults[1:], self._has_positions)

        # Each status is a place in one list: the labels, and then every reason.
        reasons = pa.concat_arrays([each.reasons for each in faults])
        statuses = pa.concat_arrays([pa.array(_LABELS), strings.concatenate("invalid: ", reasons)])
        bad, firsts = np.unique(np.concatenate([each.rows for each in faults]), return_index=True)
        distance = found.distance
        invalid = bad if found.rows is None else np.searchsorted(found.rows, bad)  # one row each
        distance[invalid] = INVALID
        places = (-np.minimum(distance, 0)).astype(np.int32)
        places[invalid] = len(_LABELS) + firsts
        answers = [*_route_columns(found), statuses.take(places)]
        rows = found.rows
        if (within := self._request.within) is not None:
            kept = np.flatnonzero((distance == INVALID) | ((distance >= 0) & (distance <= within)))
            answers, rows = [c.take(kept) for c in answers], kept if rows is None else rows[kept]
        counts = {name: int(np.count_nonzero(places == -code)) for code, name in _STATUSES.items()}
        first = reasons[firsts[0]].as_py() if len(bad) else ""
        return Answers(answers, rows, Tally(counts, block.lines[bad], first, len(answers[0])))


def _route_columns(found: questions.Found) -> list[pa.Array]:
    no_route, is_invalid = found.distance < 0, found.distance == INVALID
    columns = [pa.array(found.distance, mask=no_route)]
    columns += [pc.if_else(is_invalid, None, c) if is_invalid.any() else c for c in found.knights]
    if found.path is not None:
        columns.append(_spelt(found.path, found.distance))
    if found.paths is not None:
        columns.append(pa.array(np.where(no_route, 0, found.paths), mask=is_invalid))
    return columns


def _spelt(paths: NDArray[np.int8], distance: NDArray[np.int8]) -> pa.StringArray:
    """Return paths as names joined by spaces, and null where there is none."""
    sizes = np.maximum(distance + 1, 0)
    longest = sizes.max(initial=0)
    steps = paths[:, :longest][np.arange(longest) < sizes[:, None]]
    bounds = np.concatenate([[0], np.cumsum(sizes)]).astype(np.int32)
    names = pa.ListArray.from_arrays(bounds, pa.array(NAMES).take(steps), mask=pa.array(sizes == 0))
    return pc.binary_join(names, " ")

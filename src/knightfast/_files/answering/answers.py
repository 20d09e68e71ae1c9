"""A block of rows in, the new columns out."""

from collections.abc import Mapping
from functools import cache
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from knightfast._files import strings
from knightfast._files.answering import cells
from knightfast._files.answering.questions import Found, PositionQuestion, Question, SquareQuestion
from knightfast._files.block import Block
from knightfast._files.request import Request
from knightfast._files.summary import Doubt, Doubts
from knightfast._squares import NAMES
from knightfast.batch import INVALID, NO_KNIGHT, NO_TARGET, UNREACHABLE

_STATUSES = {0: "ok", UNREACHABLE: "unreachable", NO_KNIGHT: "no knight", NO_TARGET: "no target"}


class Answers(NamedTuple):
    """The answers to a block."""

    columns: list[pa.Array]
    statuses: dict[str, int]
    """How many valid rows have each status."""
    faults: dict[int, str]
    """The reason for each invalid row, by its line."""


class Answerer:
    """Answers the blocks of one table. Any thread may call it."""

    def __init__(self, roles: Mapping[str, int], request: Request, doubts: Doubts) -> None:
        self._roles = dict(roles)
        if request.target is not None:
            self._roles.pop("end", None)
        kind: type[PositionQuestion | SquareQuestion]
        kind = PositionQuestion if "fen" in roles else SquareQuestion
        self._question: Question = kind(request)
        self._doubts = doubts
        fields = [
            ("distance", pa.int8(), True),
            ("best_knight", pa.string(), "fen" in roles),
            ("path", pa.string(), request.path),
            ("count", pa.int64(), request.count),
            ("status", pa.string(), True),
        ]
        self.schema = pa.schema([(name, type_) for name, type_, is_wanted in fields if is_wanted])

    def __call__(self, block: Block) -> Answers:
        columns = {
            role: self._question.readers[role](block.column(index))
            for role, index in self._roles.items()
        }
        if "blocked" in columns:
            rounded = cells.rounded_masks(columns["blocked"])
            self._doubts.add(Doubt.ROUNDED_MASK, block.lines[rounded])

        found = self._question.search(columns)
        known = dict(zip(block.faults.rows.tolist(), block.faults.reasons.to_pylist(), strict=True))
        found.distance[block.faults.rows] = INVALID
        invalid = np.flatnonzero(found.distance == INVALID)
        reasons = self._reasons(columns, invalid, known) if len(invalid) else []

        codes = -np.minimum(found.distance, 0)
        labels = [_STATUSES.get(-code, "") for code in range(1 - min(_STATUSES))]
        status = strings.rewrite(
            pa.array(labels).take(codes),
            invalid,
            lambda _: strings.concatenate("invalid: ", strings.from_list([*reasons])),
        )
        return Answers(
            [*_route_columns(found), status],
            {name: int(np.count_nonzero(codes == -code)) for code, name in _STATUSES.items()},
            dict(zip(block.lines[invalid].tolist(), reasons, strict=True)),
        )

    def _reasons(
        self, columns: Mapping[str, pa.Array], rows: strings.Rows, known: Mapping[int, str]
    ) -> list[str]:
        @cache
        def reason(*values: Any) -> str:
            try:
                self._question.check(dict(zip(columns, values, strict=True)))
            except (ValueError, TypeError) as error:
                return str(error)
            return "the row cannot be read"

        bad = zip(rows.tolist(), *(c.take(rows).to_pylist() for c in columns.values()), strict=True)
        return [known.get(row) or reason(*values) for row, *values in bad]


def _route_columns(found: Found) -> list[pa.Array]:
    no_route = found.distance < 0
    columns = [pa.array(found.distance, mask=no_route)]
    if found.knight is not None:
        columns.append(pa.array(NAMES).take(pa.array(found.knight, mask=no_route)))
    if found.path is not None:
        columns.append(_spelt(found.path, found.distance))
    if found.paths is not None:
        counts = np.where(no_route, 0, found.paths)
        columns.append(pa.array(counts, mask=found.distance == INVALID))
    return columns


def _spelt(paths: NDArray[np.int8], distance: NDArray[np.int8]) -> pa.StringArray:
    """Return paths as names joined by spaces, and null where there is none."""
    sizes = np.maximum(distance + 1, 0)
    longest = sizes.max(initial=0)
    steps = paths[:, :longest][np.arange(longest) < sizes[:, None]]
    bounds = np.concatenate([[0], np.cumsum(sizes)]).astype(np.int32)
    names = pa.ListArray.from_arrays(bounds, pa.array(NAMES).take(steps), mask=pa.array(sizes == 0))
    return pc.binary_join(names, " ")

"""A report on many positions, whose length is known only once they have all been read."""

import threading
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from knightfast._native import widened

_DTYPES = (np.int64, np.int8, np.bool_, np.int8, np.int8, np.int8, np.int8)


class PositionReport(NamedTuple):
    """One entry for each knight. `row` is its position's index."""

    row: NDArray[np.int64]
    square: NDArray[np.int8]
    white: NDArray[np.bool_]
    state: NDArray[np.int8]
    mobility: NDArray[np.int8]
    reach: NDArray[np.int8]
    distance: NDArray[Any]


class Joiner:
    """Joins the slabs' parts in order, from any thread, in columns that grow in place."""

    def __init__(self, count: int) -> None:
        self.columns = [bytearray() for _ in range(count)]
        self._next_row = 0
        self._waiting: dict[int, tuple[int, Sequence[Any]]] = {}
        self._lock = threading.Lock()

    def add(self, first_row: int, rows: int, parts: Sequence[Any]) -> None:
        """Take what some rows add to each column: bytes, or contiguous arrays."""
        with self._lock:
            self._waiting[first_row] = rows, parts
            while self._next_row in self._waiting:
                rows, parts = self._waiting.pop(self._next_row)
                for column, part in zip(self.columns, parts, strict=True):
                    column.extend(part)
                self._next_row += rows


def report_of(columns: list[bytearray], dtype: np.dtype[Any]) -> PositionReport:
    """Return the report that is in some columns' bytes, with its distances as `dtype`."""
    report = PositionReport._make(map(np.frombuffer, columns, _DTYPES))
    distance = widened(report.distance) if dtype.kind == "f" else report.distance
    return report._replace(distance=distance.astype(dtype, copy=False))

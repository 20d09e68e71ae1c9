"""What every reader gives: batches of rows, and notes for the user."""

import re
import sys
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import PurePath
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

LINE, FAULT, ORIGINAL = -3, -2, -1
"""The private columns, which follow the user's and are known by their places, not by names.

They hold where a row begins, why it is invalid whatever it asks, and a line of JSON or a board.
"""

MOST_ROWS, _MOST_CELLS = 1 << 15, 1 << 20
_PLACES_SHOWN = 5


class Source(NamedTuple):
    """An input that is ready to be read, once."""

    format: str
    schema: pa.Schema
    """The user's columns."""
    batches: Iterator[pa.RecordBatch]
    unit: str = "line"
    separator: str = ","
    has_header: bool = True
    find_types: Callable[[], list[pa.DataType]] | None = None
    """For columns of JSON text, which Parquet stores by type."""


def batch_of(
    columns: Sequence[pa.Array],
    lines: NDArray[Any],
    faults: Mapping[int, str] | None = None,
    originals: pa.Array | None = None,
) -> pa.RecordBatch:
    """Return some rows, given the faults by row. The names are in the source's schema."""
    nulls = pa.nulls(len(lines), pa.string())
    reasons = pa.array(map(faults.get, range(len(lines))), pa.string()) if faults else nulls
    arrays = [*columns, pa.array(lines), reasons, nulls if originals is None else originals]
    return pa.record_batch(arrays, names=[""] * len(arrays))


def most_rows(width: int) -> int:
    """Return the height of a batch, whose short rows may all be padded to this width."""
    return min(MOST_ROWS, max(_MOST_CELLS // width, 1))


class Places:
    """How often something was met, and the first few places."""

    def __init__(self) -> None:
        self.count = 0
        self._first: list[int] = []

    def add(self, lines: NDArray[np.int64]) -> None:
        self.count += len(lines)
        self._first += lines[: _PLACES_SHOWN - len(self._first)].tolist()

    def describe(self, unit: str) -> str:
        """Return the places as `lines 3, 8, 9, 12, 20 and 7 more`."""
        rest = self.count - len(self._first)
        listed = ", ".join(map(str, self._first)) + (f" and {rest:,} more" if rest else "")
        return f"{unit}s {listed}" if self.count > 1 else f"{unit} {listed}"


class Notes:
    """What the user is told beside the answers: at once, or when the run ends."""

    def __init__(self, say: Callable[[str], None], has_bar: bool) -> None:
        self.say, self.has_bar = say, has_bar
        if has_bar:
            from tqdm import tqdm

            self.say = tqdm.external_write_mode(sys.stderr)(say)
        self.about_lines: defaultdict[str, Places] = defaultdict(Places)
        self.complaints: list[str] = []  # each makes the exit status 1


def free_name(name: str, taken: Iterable[str]) -> str:
    """Return a name for a new column. Case does not set names apart, as in SQL and Spark."""
    others = {other.strip().casefold() for other in taken}
    while name.casefold() in others:
        name = "knightfast_" + name
    return name


def suffix_of(name: str) -> str:
    """Return the part of a file's name that tells its format: ".csv" for a.CSV.gz."""
    return PurePath(re.sub(r"\.(gz|bz2|xz|zst)$", "", name.lower())).suffix

"""What every reader gives: a table, in blocks."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray


class Faults(NamedTuple):
    """Why some rows are invalid, whatever they ask."""

    rows: NDArray[np.intp] = np.empty(0, np.intp)
    reasons: pa.StringArray = pa.nulls(0, pa.string())


@dataclass
class Block:
    """Some consecutive rows."""

    columns: Sequence[pa.Array]
    lines: NDArray[np.int64]
    """Where each row begins in the file, from 1."""
    faults: Faults = Faults()  # noqa: RUF009

    def column(self, index: int) -> pa.Array:
        """Return a column as it was written."""
        return self.columns[index]

    def typed_column(self, index: int) -> pa.Array:
        """Return a column in the type that the table's schema gives it."""
        return self.columns[index]

    def json_openings(self) -> pa.StringArray | None:
        """Return each row as an unclosed JSON object, ready for more keys, if it came as JSON."""
        return None


@dataclass(frozen=True)
class Table:
    """An input that is ready to be read, once."""

    schema: pa.Schema
    roles: dict[str, int]
    """The index of each column that is part of the question."""
    blocks: Iterator[Callable[[], Block]]
    """Iterating reads; the calls parse, and any thread may make them."""
    format: str
    separator: str = ","
    unit: str = "line"
    holds_games: bool = False


def free_name(name: str, taken: Iterable[str]) -> str:
    """Return a name for a new column. Case does not set names apart, as in SQL and Spark."""
    others = {other.strip().casefold() for other in taken}
    while name.strip().casefold() in others:
        name = "knightfast_" + name
    return name


def numbered_name(index: int) -> str:
    """Return the name of a column that has none."""
    return f"column_{index + 1}"

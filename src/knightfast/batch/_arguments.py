"""An argument of a batch call: one value for every row, or a column of them."""

from math import prod
from typing import Any, NamedTuple

import numpy as np

from knightfast.batch import _cells
from knightfast.batch._cells import CELL
from knightfast.batch._columns import Column, Index, as_column
from knightfast.batch._pieces import Array, Piece
from knightfast.batch._roles import MASK, TARGET_MASK, Role

_FLOAT_ADVICE = (
    ": a float keeps only 53 of a mask's 64 bits. Integers turn into floats when NumPy mixes "
    "large and small Python ints, and in pandas after one null, iterrows() or the pyarrow CSV "
    "engine; build or read the column as uint64, 'UInt64' or text"
)


class Rows(NamedTuple):
    """An argument's values for the rows of one slab. Bad rows hold something harmless."""

    values: Array
    bad: Array | None = None
    sources: object = None  # keeps alive what cells point into


class Constant:
    """One value that stands for every row."""

    shape: tuple[int, ...] = ()

    def __init__(self, name: str, role: Role, value: object) -> None:
        self.name = name
        self.value = role.parse(value[()] if isinstance(value, np.ndarray) else value, name)
        self.rows_at_once = role.rows_at_once
        self._texts: list[str] = []
        self._element = np.array([_element(role, self.value, self._texts)], role.dtype)
        self._repeated: Array | None = None

    def read(self, slab: Index, shape: tuple[int, ...]) -> Rows:
        """Return the value once for each row of a slab of this shape."""
        rows, repeated = prod(shape), self._repeated
        if repeated is None or len(repeated) < rows:
            repeated = self._repeated = self._element.repeat(rows)
        return Rows(repeated[:rows])

    def parsed_at(self, index: tuple[int, ...]) -> object:
        """Return the value."""
        return self.value

    def overlaps(self, out: Array) -> bool:
        """Return False: the value has been copied."""
        return False


class Varying:
    """A column, which is broadcast against the other arguments."""

    def __init__(self, name: str, role: Role, column: Column) -> None:
        found = column.foreign_type
        if found and not (found == "bool" and role.takes_bools):
            advice = _FLOAT_ADVICE if found == "float" and role in (MASK, TARGET_MASK) else ""
            raise TypeError(f"{name} must be a column of integers or text, got {found}{advice}")
        self.name = name
        self.shape = column.shape
        self.rows_at_once = min(role.rows_at_once, column.rows_at_once)
        self._role = role
        self._column = column

    def read(self, slab: Index, shape: tuple[int, ...]) -> Rows:
        """Return the values for a slab of the result, which has this shape."""
        if len(shape) == 1 and self.shape != (1,):
            return self._read(self._column.piece(slab))

        # Read each element once, and only then repeat it.
        own = self._own_index(slab)
        values, bad, sources = self._read(self._column.piece(own))
        own_shape = tuple(axis.stop - axis.start for axis in own)

        def spread(flat: Array) -> Array:
            return np.broadcast_to(flat.reshape(own_shape), shape).ravel()

        return Rows(spread(values), None if bad is None else spread(bad), sources)

    def parsed_at(self, index: tuple[int, ...]) -> object:
        """Return the element for one place in the result, or raise its error."""
        slab = tuple(slice(at, at + 1) for at in index)
        value = self._column.piece(self._own_index(slab)).value_at(0)
        try:
            return self._role.parse(value, self.name)
        except TypeError:
            if value is None:
                raise ValueError(f"{self.name} must not be null, got None") from None
            raise

    def overlaps(self, out: Array) -> bool:
        """Return whether the column may share memory with an array."""
        return any(np.may_share_memory(memory, out) for memory in self._column.memory())

    def _own_index(self, slab: Index) -> Index:
        axes = zip(self.shape, slab[len(slab) - len(self.shape) :], strict=True)
        return tuple(slice(0, 1) if length == 1 else axis for length, axis in axes)

    def _read(self, piece: Piece) -> Rows:
        role = self._role
        if piece.data.dtype.kind in "iu" and (quick := role.read_integers(piece.data)) is not None:
            return Rows(quick)

        cells = piece.cells()
        values, bad = np.empty(len(cells), role.dtype), np.empty(len(cells), np.uint8)
        if not role.read_cells(cells, values, bad):
            return Rows(values, None, piece)

        # Numbers and nulls that the compiled reader left are bad. The rest is for Python to judge.
        texts: list[str] = []
        doubtful = bad & ((cells["tag"] >= 0) | (cells["tag"] == _cells.OTHER_TAG))
        values[bad.view(bool)] = np.zeros((), role.dtype)
        for row in np.flatnonzero(doubtful).tolist():
            try:
                values[row] = _element(role, role.parse(piece.value_at(row), self.name), texts)
            except (TypeError, ValueError):
                continue
            bad[row] = False
        return Rows(values, bad.view(bool), (piece, texts))


Argument = Constant | Varying


def argument(name: str, role: Role, value: Any) -> Argument:
    """Return a call's argument. A bad value that stands for every row is refused here."""
    column = as_column(value, name)
    return Constant(name, role, value) if column is None else Varying(name, role, column)


def _element(role: Role, parsed: Any, texts: list[str]) -> Any:
    """Return a parsed value as an array's element; `texts` keeps a text alive for its cell."""
    if role.dtype is not CELL:
        return parsed
    texts.append(parsed.encode("utf-8", "replace").decode())
    return _cells.of_objects(texts[-1:])[0]

"""A piece: some rows of a column, as plain integers or as cells that compiled code can read."""

from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from knightfast.batch import _cells
from knightfast.batch._cells import CELL

Array: TypeAlias = NDArray[Any]

# Rows in one piece: enough to hide Python's work between pieces, few enough to bound memory and
# the wait for Ctrl-C.
INTEGER_ROWS = 1 << 18
CELL_ROWS = 1 << 14


class Piece(NamedTuple):
    """`data` is flat, contiguous, aligned and in the machine's byte order."""

    data: Array
    source: Any = None  # keeps alive what cells point into, and holds by row those tagged OTHER

    def value_at(self, row: int) -> object:
        """Return one element as a Python object, None if it is null."""
        if self.data.dtype != CELL:
            return self.data[row].item()
        if self.data["tag"][row] == _cells.OTHER_TAG:
            return self.source[row]
        return _cells.value_at(self.data, row)

    def cells(self) -> Array:
        """Return the elements as cells."""
        if self.data.dtype == CELL:
            return self.data
        cells = np.empty(len(self.data), CELL)
        cells["bits"] = self.data
        cells["tag"] = _cells.BOOL_TAG if self.data.dtype == bool else _cells.INTEGER_TAG
        cells["tag"][self.data < 0] = _cells.NEGATIVE_TAG
        return cells

    def with_nulls(self, null: Array) -> "Piece":
        """Return the piece with the flagged rows made null."""
        if not null.any():
            return self
        cells = self.cells()
        cells["tag"][null] = _cells.MISSING_TAG
        return Piece(cells, self.source)


def of_list(items: list[Any]) -> Piece:
    """Return the piece for a list that nothing else holds."""
    return Piece(_cells.of_objects(items), items)


def of_array(array: Array) -> Piece:
    """Return the piece for an array of integers, bools, text or objects, in any layout."""
    kind = array.dtype.kind
    if kind not in "iubSU":
        return of_list(array.ravel().tolist())
    flat = array.ravel()
    if not (flat.flags.aligned and flat.dtype.isnative):
        flat = flat.astype(flat.dtype.newbyteorder("="))
    if kind in "iub":
        return Piece(flat)

    characters = flat.view(np.uint8 if kind == "S" else np.uint32).reshape(len(flat), -1)
    if kind == "U" and characters.max() > 127:
        return of_list(flat.tolist())
    text = characters.astype(np.uint8, copy=False)
    return Piece(_cells.of_padded_text(text), text)

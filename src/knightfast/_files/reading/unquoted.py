"""The usual block of a CSV file, with no quotes and no odd rows, read without copying its cells."""

from functools import cached_property

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from knightfast._files import strings
from knightfast._files.block import Block

_NEWLINE = ord("\n")
_FEW_COLUMNS = 64  # more are cut out all at once


def read_unquoted(data: bytes, first: int, separator: str, width: int) -> "UnquotedBlock | None":
    """Return the rows of some whole lines, or None if any has a quote, another width or no text."""
    if b"\r" in data:
        data = data.replace(b"\r\n", b"\n")
    if b'"' in data or b"\r" in data:
        return None
    codes = np.frombuffer(b"\n" + data, np.uint8)
    is_break = codes == _NEWLINE
    marks, breaks = np.flatnonzero(is_break | (codes == ord(separator))), np.count_nonzero(is_break)
    if len(marks) != (breaks - 1) * width + 1 or not is_break[marks[::width]].all():
        return None
    block = UnquotedBlock(codes, marks, first, separator, width)
    return None if block.may_have_an_empty_row() else block


class UnquotedBlock(Block):
    """Its marks are the places of the line ends and separators: one stands before each cell."""

    def __init__(
        self, codes: NDArray[np.uint8], marks: strings.Rows, first: int, separator: str, width: int
    ) -> None:
        super().__init__((), np.arange(first, first + (len(marks) - 1) // width))
        self.separator = separator
        self._codes, self._marks, self._width = codes, marks, width
        self._initials = codes[1:].take(marks[:-1])

    def column(self, index: int) -> pa.StringArray:
        if self._width > _FEW_COLUMNS:
            return self._by_column.slice(index * len(self.lines), len(self.lines))
        return self._cells(slice(index, None, self._width))

    typed_column = column

    def rows(self) -> pa.StringArray:
        """Return each row as it was written, after a line end."""
        return strings.between(self._codes, self._marks[:: self._width])

    def cells_starting_with(self, characters: bytes) -> pa.StringArray:
        """Return the cells, of any column, whose first byte is one of some."""
        return self._cells(np.flatnonzero(strings.among(self._initials, characters)))

    def may_have_an_empty_row(self) -> bool:
        """Tell whether each cell of some row begins as an empty one would."""
        blanks = (strings.BLANKS + self.separator).encode()
        initials = self._initials.reshape(-1, self._width)
        suspects = initials[strings.among(initials[:, 0], blanks)]
        return bool(strings.among(suspects, blanks).all(axis=1).any())

    @cached_property
    def _by_column(self) -> pa.StringArray:
        order = np.arange(len(self._initials)).reshape(-1, self._width).T.ravel()
        return self._cells(slice(None)).take(order)

    def _cells(self, chosen: slice | strings.Rows) -> pa.StringArray:
        starts = self._marks[:-1][chosen]
        bounds = np.full(2 * len(starts) + 1, len(self._codes), np.int32)
        bounds[:-1:2], bounds[1::2] = starts + 1, self._marks[1:][chosen]
        cells_and_gaps = strings.between(self._codes, bounds)
        return cells_and_gaps.take(np.arange(0, len(bounds) - 1, 2, dtype=np.int32))

"""Where rows and cells end in text with a separator.

A cell is quoted if a quote opens it and another closes it, spaces aside, right before a separator
or a line end. Any other quote is an ordinary character. The usual parsers, Arrow's among them, let
a stray quote run on over the rows below.
"""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from knightfast._files import strings
from knightfast._files.reading.text import LINE_LIMIT, LINE_LIMIT_TEXT, Lines, line_ends
from knightfast._native import split_cells

_ODD_RUN = re.compile(rb'"(?<!"")(?:"")*+(?!") *+(.?)', re.DOTALL)


class Split(NamedTuple):
    """The rows of some whole lines."""

    cells: pa.ListArray
    ends: strings.Rows
    """The byte after each row."""
    unclosed: strings.Rows = np.empty(0, np.intp)
    """The rows in which a cell opens a quote and does not close it."""


def split_rows(data: bytes, separator: str) -> Split:
    """Cut at every separator and line end that is not inside quotes."""
    text, *places = split_cells(data, ord(separator))
    cell_ends, row_cells, ends, unclosed = (np.frombuffer(each, np.int32) for each in places)
    rows = pa.ListArray.from_arrays(row_cells, strings.between(text, cell_ends))
    return Split(rows, ends[1:].astype(np.intp), np.unique(unclosed).astype(np.intp))


def row_ends(data: bytes, separator: str) -> strings.Rows:
    """Return the byte after each row."""
    return split_rows(data, separator).ends if b'"' in data else line_ends(data)


def _may_be_open(data: bytes, separator: str) -> bool:
    """Quotes inside a cell come in pairs, so only the last odd run of them can have opened one."""
    run = _ODD_RUN.search(data[: data.rfind(b'"') + 1][::-1])
    return bool(run and run[1] in f"{separator}\r\n".encode())


def whole_rows(blocks: Iterable[Lines], separator: str) -> Iterator[Lines]:
    """Cut blocks of lines again, so that none ends inside a quoted cell."""
    rest = None
    for lines in blocks:
        if rest:
            lines, rest = Lines(rest.data + lines.data, rest.first), None
        if _may_be_open(lines.data, separator):
            # One more quote closes any cell that is open, and is otherwise a row by itself.
            cut = np.append(0, row_ends(lines.data + b'"\n', separator))[-2]
            lines, rest = Lines(lines.data[:cut], lines.first), lines.after(cut)
        yield lines
        if rest and len(rest.data) > LINE_LIMIT:
            raise ValueError(
                f"line {rest.first} opens a quote that is not closed within {LINE_LIMIT_TEXT}, "
                "the limit for a row; close or remove that quote"
            )
    if rest:
        yield rest

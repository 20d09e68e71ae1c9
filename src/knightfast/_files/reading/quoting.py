"""Where rows and cells end in text with a separator.

A cell is quoted if a quote opens it and another closes it, spaces aside, right before a separator
or a line end. Any other quote is an ordinary character. The usual parsers, Arrow's among them, let
a stray quote run on over the rows below.
"""

import re
from collections.abc import Iterable, Iterator
from functools import partial
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from knightfast._files import strings
from knightfast._files.reading.text import LINE_LIMIT, LINE_LIMIT_TEXT, Lines, are_line_ends

QUOTED = r'"([^"]*+(?:""[^"]*+)*+)"'
_ODD_RUN = re.compile(rb'"(?<!"")(?:"")*+(?!") *+(.?)', re.DOTALL)
_UNCLOSED = r'^ *"[^"]*(?:"[^"]*"[^"]*)*$'


class Split(NamedTuple):
    """The rows of some whole lines."""

    cells: pa.ListArray
    ends: strings.Rows
    """The byte after each row."""
    unclosed: strings.Rows = np.empty(0, np.intp)
    """The rows in which a cell opens a quote and does not close it."""


def split_rows(data: bytes, separator: str) -> Split:
    """Cut at every separator and line end that is not inside quotes."""
    codes, is_end = np.frombuffer(data, np.uint8), are_line_ends(data)
    insides = _inside_quotes(data, separator)
    stops = _outside(np.flatnonzero(is_end | (codes == ord(separator))), insides)
    spans = np.column_stack([np.append(0, stops[:-1] + 1), stops])
    if b"\r" in data:
        spans[:, 1] -= (codes[stops - 1] == ord("\r")) & (spans[:, 0] < stops)
    quoted = np.searchsorted(stops, insides[1::2])
    spans[quoted, 0], spans[quoted, 1] = insides[::2], insides[1::2]
    cells = strings.between(data, spans.ravel()).take(np.arange(0, spans.size, 2))

    with_quotes = strings.holding(cells, b'"')
    is_quoted = np.isin(with_quotes, quoted, kind="table")
    unclosed = strings.matching(cells, with_quotes[~is_quoted], _UNCLOSED)
    undouble = partial(pc.replace_substring, pattern='""', replacement='"')
    cells = strings.rewrite(cells, with_quotes[is_quoted], undouble)
    lasts = np.flatnonzero(is_end[stops])
    rows = pa.ListArray.from_arrays(np.append(0, lasts + 1).astype(np.int32), cells)
    return Split(rows, stops[lasts] + 1, np.unique(np.searchsorted(lasts, unclosed)))


def is_tidy(outside: NDArray[np.uint8], separator: str) -> bool:
    """Tell by the byte outside each quote, were they to open and close in turn, that they do."""
    return len(outside) % 2 == 0 and bool(
        strings.among(outside, f'{separator}"\r\n'.encode()).all()
    )


def _inside_quotes(data: bytes, separator: str) -> strings.Rows:
    """Return where the text of each quoted cell begins and ends, in turn."""
    codes = np.frombuffer(data, np.uint8)
    places = np.flatnonzero(codes == ord('"'))
    places[::2] += 1
    outside = codes.take(places + np.tile([-2, 1], len(places))[: len(places)])
    if is_tidy(outside, separator):
        return places.compress(outside != ord('"'))
    ends = re.escape(separator) + r"\r\n"
    cells = re.finditer(rf"[{ends}] *+{QUOTED} *+(?=[{ends}])".encode(), b"\n" + data)
    return np.array([cell.span(1) for cell in cells], np.intp).ravel() - 1


def row_ends(data: bytes, separator: str) -> strings.Rows:
    """Return the byte after each row."""
    return _outside(np.flatnonzero(are_line_ends(data)), _inside_quotes(data, separator)) + 1


def _outside(places: strings.Rows, insides: strings.Rows) -> strings.Rows:
    return places.compress(np.searchsorted(insides, places, "right") & 1 == 0)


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

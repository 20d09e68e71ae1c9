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
import pyarrow.compute as pc

from knightfast._files import strings
from knightfast._files.reading.text import LINE_LIMIT, LINE_LIMIT_TEXT, Lines, are_line_ends

QUOTED = r'"([^"]*+(?:""[^"]*+)*+)"'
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
    stops = np.flatnonzero(is_end | (codes == ord(separator)))
    stops = stops[np.searchsorted(insides.ravel(), stops, "right") % 2 == 0]
    is_crlf = (codes[stops] == ord("\n")) & (codes[np.maximum(stops - 1, 0)] == ord("\r"))
    spans = np.column_stack([np.append(0, stops[:-1] + 1), stops - is_crlf])
    quoted = np.searchsorted(stops, insides[:, 1])
    spans[quoted] = insides
    cells = strings.between(data, spans.ravel()).take(np.arange(0, spans.size, 2))

    suspects = np.setdiff1d(strings.holding(cells, b'"'), quoted, assume_unique=True)
    unclosed = strings.matching(cells, suspects, _UNCLOSED)
    if strings.holds_any(cells, b'"'):
        cells = strings.rewrite(cells, quoted, lambda some: pc.replace_substring(some, '""', '"'))
    lasts = np.flatnonzero(is_end[stops])
    rows = pa.ListArray.from_arrays(np.append(0, lasts + 1).astype(np.int32), cells)
    return Split(rows, stops[lasts] + 1, np.unique(np.searchsorted(lasts, unclosed)))


def is_tidy(data: bytes, separator: str) -> bool:
    """Return whether every quote stands as RFC 4180 says, so that they open and close in turn."""
    codes = np.frombuffer(data, np.uint8)
    quotes = np.flatnonzero(codes == ord('"'))
    outside = codes[np.append(quotes[::2] - 1, quotes[1::2] + 1)]
    return len(quotes) % 2 == 0 and bool(strings.among(outside, f'{separator}"\r\n'.encode()).all())


def _inside_quotes(data: bytes, separator: str) -> strings.Rows:
    """Return where the text of each quoted cell begins and ends, as two columns."""
    if not is_tidy(data, separator):
        ends = re.escape(separator) + r"\r\n"
        cells = re.finditer(rf"(?<![^{ends}]) *+{QUOTED} *+(?=[{ends}])".encode(), data)
        return np.array([cell.span(1) for cell in cells], np.intp).reshape(-1, 2)
    is_quote = np.frombuffer(data, np.uint8) == ord('"')
    opens, closes = np.flatnonzero(is_quote).reshape(-1, 2).T
    return np.column_stack([opens[~is_quote[opens - 1]] + 1, closes[~is_quote[closes + 1]]])


def whole_rows(blocks: Iterable[Lines], separator: str) -> Iterator[Lines]:
    """Cut blocks of lines again, so that none ends inside a quoted cell."""
    rest = None
    for lines in blocks:
        if rest:
            lines, rest = Lines(rest.data + lines.data, rest.first), None
        if b'"' in lines.data and not is_tidy(lines.data, separator):
            # One more quote closes any cell that is open, and is otherwise a row by itself.
            cut = np.append(0, split_rows(lines.data + b'"\n', separator).ends)[-2]
            lines, rest = Lines(lines.data[:cut], lines.first), lines.after(cut)
        yield lines
        if rest and len(rest.data) > LINE_LIMIT:
            raise ValueError(
                f"line {rest.first} opens a quote that is not closed within {LINE_LIMIT_TEXT}, "
                "the limit for a row; close or remove that quote"
            )
    if rest:
        yield rest

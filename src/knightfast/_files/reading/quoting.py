"""Where rows and cells end in text that has quotes.

A cell is quoted if a quote opens it and another closes it, spaces aside, right before a separator
or a line end. Any other quote is an ordinary character. The usual parsers, Arrow's among them, let
a stray quote run on over the rows below, so Arrow is given only text that is `tidy`.
"""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from knightfast._files.reading.text import LINE_LIMIT, LINE_LIMIT_TEXT, Lines

_INSIDE = r'[^"]*(?:""[^"]*)*'
_WORD = re.compile(rf'"({_INSIDE})"(?!\S)|(\S+)')
_ODD_RUN = re.compile(rb'"(?<!"")(?:"")*(?!") *')


class Row(NamedTuple):
    """One row of a text, and the bytes that it takes."""

    cells: list[str]
    start: int
    end: int
    unclosed: bool = False


def escaped(separator: str) -> str:
    """Return a separator as both Python's and Arrow's regular expressions spell it."""
    return f"\\x{ord(separator):02x}"


def split_rows(data: bytes, separator: str) -> Iterator[Row]:
    """Yield the rows of some whole lines."""
    sep = escaped(separator)
    pattern = rf'(?: *"({_INSIDE})" *|([^{sep}\r\n]*))(?:({sep})|\r\n?|\n)'
    cells, start, unclosed = [], 0, False
    for match in re.finditer(pattern.encode(), data):
        quoted, plain, more = match.groups()
        if quoted is not None:
            cells.append(quoted.replace(b'""', b'"').decode())
        else:
            cells.append(plain.decode())
            if plain.count(b'"') % 2 and plain.lstrip(b" ").startswith(b'"'):
                unclosed = True
        if not more:
            yield Row(cells, start, match.end(), unclosed)
            cells, start, unclosed = [], match.end(), False


def split_words(line: str) -> list[str]:
    """Return the cells of a line that white space separates. R puts them in quotes."""
    return [plain or quoted.replace('""', '"') for quoted, plain in _WORD.findall(line)]


def is_tidy(data: bytes, separator: str) -> bool:
    """Return whether every cell that opens with a quote is quoted just as RFC 4180 says."""
    end = rf"{escaped(separator)}\r\n"
    pattern = rf'\A(?:(?:"{_INSIDE}"| *(?:[^" {end}][^{end}]*)?)[{end}])*\z'
    return bool(pc.match_substring_regex(pa.scalar(data, pa.binary()), pattern).as_py())


def whole_rows(blocks: Iterable[Lines], separator: str) -> Iterator[Lines]:
    """Cut blocks of lines again, so that none ends inside a quoted cell."""
    rest = None
    for lines in blocks:
        if rest:
            lines = Lines(rest.data + lines.data, rest.first)
        cut = _start_of_open_row(lines.data, separator)
        rest = None if cut is None else lines.after(cut)
        if whole := lines.data[:cut]:
            yield Lines(whole, lines.first)
        if rest and len(rest.data) > LINE_LIMIT:
            raise ValueError(
                f"line {rest.first} opens a quote that is not closed within {LINE_LIMIT_TEXT}, "
                "the limit for a row; close or remove that quote"
            )
    if rest:
        yield rest


def _start_of_open_row(data: bytes, separator: str) -> int | None:
    """Return where the row begins whose quoted cell the next block may close, if there is one."""
    # Quotes inside a cell come in pairs, so only the last odd run of them can have opened it.
    backwards = data[: data.rfind(b'"') + 1][::-1]
    run = _ODD_RUN.search(backwards)
    if not run or backwards[run.end() : run.end() + 1] not in (
        b"",
        b"\n",
        b"\r",
        separator.encode(),
    ):
        return None
    row = next(row for row in split_rows(data, separator) if row.end > len(backwards) - run.end())
    return row.start if row.unclosed else None

"""Blocks of UTF-8 become rows of cells, by any separator."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from knightfast._files.clues import BOARD, POSITION, SQUARE
from knightfast._files.values import beginning_with, matching
from knightfast._native import split_cells

SPACES, WHOLE_LINE, LABELLED = BY_LINE = ("white space", "none", "before a FEN")
"""The separators of `g2 a8` lines, of EPD lines, and of `start: FEN` lines."""

LONGEST_ROW = 1 << 20

_COMMENT = r"^[ \t]*[#%]"
_LABEL = rf"{_COMMENT}(\d|\w*[,;|]\S|\w+(\t\S| +({SQUARE} +{SQUARE}|{BOARD})))"  # as in `#1 g2 a8`
_ROUTE = rf"^({SQUARE})(?: *(?:-*>|=>|→) *({SQUARE})\b|(?: *[-\x{{2013}}] *)?({SQUARE})$)"
_WORD = re.compile(r'"([^"]*+(?:""[^"]*+)*+)"(?!\S)|(\S+)')


class Split(NamedTuple):
    """Some rows of a text. Each field has an item for each row."""

    cells: pa.ListArray
    texts: pa.StringArray
    """The row as it was written, with its line end."""
    lines: NDArray[np.int64]
    line_counts: NDArray[np.int32]
    is_filled: NDArray[np.bool_]
    has_open_quote: NDArray[np.bool_]

    def are_comments(self) -> NDArray[np.bool_]:
        suspects = beginning_with(self.texts, b"#% \t")
        found = np.zeros(len(self.lines), bool)
        found[matching(self.texts, _COMMENT, suspects, unless=_LABEL)] = True
        return found


def read_rows(blocks: Iterable[bytes], separator: str, most: int) -> Iterator[Split]:
    """Yield at most so many rows at a time. Memory stays bounded whatever the text holds."""
    rest, line = b"", 1
    for block in chain(filter(None, blocks), [b""]):
        data, start = rest + (block or b"\n"), 0
        # A final CR may be half of a CRLF, so it waits for the next block.
        end = max(data.rfind(b"\n"), data.rfind(b"\r", 0, -1)) + 1
        while start < end:
            rows = split(memoryview(data)[start:end], separator, most, line, is_last=not block)
            if not len(rows.lines):
                break
            sizes = pc.binary_length(rows.texts).to_numpy()
            for row in np.flatnonzero(sizes > LONGEST_ROW):
                _check_length(rows.texts[row].as_py().encode(), rows.lines[row])
            yield rows
            start, line = start + sizes.sum(), line + int(rows.line_counts.sum())
        _check_length(rest := data[start:], line)


def _check_length(row: bytes, line: int) -> None:
    if len(row := row.rstrip(b"\r\n") if len(row) <= LONGEST_ROW + 2 else row) <= LONGEST_ROW:
        return
    if re.search(rb"[\r\n]", row[:LONGEST_ROW]):
        raise ValueError(
            f"line {line} opens a quote that is not closed within 1 MiB, the limit for a row; "
            "close or remove that quote"
        )
    raise ValueError(
        f"line {line} is longer than 1 MiB, the limit; "
        "give each row a line of its own, or leave out the long column"
    )


def split(data: Any, separator: str, most: int, line: int = 1, is_last: bool = True) -> Split:
    """Return the first rows of some whole lines."""
    byte = ord("\n" if separator in BY_LINE else separator)
    text, cell_ends, table = split_cells(data, byte, most, is_last)
    counts, ends, lines, is_filled, has_open_quote = np.frombuffer(table, "5i4").T.copy()
    cells = _between(text, np.frombuffer(cell_ends, np.int32))
    return Split(
        _cut(cells, separator) if separator in BY_LINE else pa.ListArray.from_arrays(counts, cells),
        _between(data, ends),
        line + lines[:-1].astype(np.int64),
        np.diff(lines),
        is_filled[1:] > 0,
        has_open_quote[1:] > 0,
    )


def _between(data: Any, bounds: NDArray[np.int32]) -> pa.StringArray:
    return pa.StringArray.from_buffers(len(bounds) - 1, pa.py_buffer(bounds), pa.py_buffer(data))


def _cut(lines: pa.StringArray, separator: str) -> pa.ListArray:
    lines = pc.replace_substring(lines, "\0", "")
    if separator == LABELLED:
        lines = pc.replace_substring_regex(lines, rf"\s*({POSITION})", "\0\\1", max_replacements=1)
    if separator != SPACES:
        return pc.split_pattern(lines, "\0")
    lines = pc.replace_substring_regex(pc.utf8_trim_whitespace(lines), _ROUTE, r"\1 \2\3")
    if not pc.any(pc.match_substring(lines, '"')).as_py():
        return pc.utf8_split_whitespace(lines)
    return pa.array(map(_words, lines.to_pylist()), pa.list_(pa.string()))


def _words(line: str) -> list[str]:
    """R puts cells in quotes."""
    return [bare or quoted.replace('""', '"') for quoted, bare in _WORD.findall(line)] or [""]

"""Bytes cut anywhere become whole lines of UTF-8."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from knightfast._files.strings import Flags, Rows
from knightfast._files.summary import Doubt, Doubts
from knightfast._streams import decoded

LINE_LIMIT = 1 << 20
LINE_LIMIT_TEXT = "1 MiB"

MAX_CELLS = 1 << 20
"""The cells of a block once its short rows are padded."""
_MAX_ROWS = 1 << 15  # each may be given a long reason


@dataclass(frozen=True)
class Lines:
    """Some whole lines of UTF-8, each with its line end."""

    data: bytes
    first: int
    """The number of the first of them in the file, from 1."""

    @cached_property
    def count(self) -> int:
        """How many they are."""
        return int(np.count_nonzero(are_line_ends(self.data)))

    def after(self, offset: int) -> "Lines":
        """Return the lines from a byte on."""
        return Lines(self.data[offset:], self.first + Lines(self.data[:offset], 1).count)


def are_line_ends(data: bytes) -> Flags:
    """Tell the last byte of each line, which may end in LF, CRLF or CR."""
    codes = np.frombuffer(data, np.uint8)
    ends: Flags = codes == ord("\n")
    if b"\r" in data:
        ends |= (codes == ord("\r")) & ~np.append(ends[1:], False)
    return ends


def read_lines(pieces: Iterator[bytes], doubts: Doubts) -> Iterator[Lines]:
    """Yield a narrowed text in blocks of whole lines. Memory stays bounded whatever it holds."""
    number, rest = 1, b""
    for piece in pieces:
        data = rest + piece
        if len(data) > LINE_LIMIT and all(data.find(end, 0, LINE_LIMIT + 1) < 0 for end in b"\n\r"):
            raise ValueError(
                f"line {number} is longer than {LINE_LIMIT_TEXT}, the limit; "
                "give each row a line of its own, or leave out the long column"
            )
        # A final CR may be half of a CRLF, so it waits for the next piece.
        cut = data.rfind(b"\n") + 1
        cut = max(cut, data.rfind(b"\r", cut, -1) + 1)
        whole, rest = data[:cut], data[cut:]
        if whole:
            yield (lines := _in_utf8(Lines(whole, number), doubts))
            number += lines.count
    if rest:
        yield _in_utf8(Lines(rest + b"\n", number), doubts)


def line_ends(data: bytes) -> Rows:
    """Return the byte after each line."""
    return np.flatnonzero(are_line_ends(data)) + 1


def with_few_cells(
    blocks: Iterable[Lines], width: int, row_ends: Callable[[bytes], Rows] = line_ends
) -> Iterator[Lines]:
    """Cut the blocks that would swell when their short rows are padded to a table's width."""
    rows = min(max(MAX_CELLS // width, 1), _MAX_ROWS)
    for lines in blocks:
        if lines.count <= rows:
            yield lines
            continue
        start, number = 0, lines.first
        for end in (*row_ends(lines.data)[rows - 1 :: rows], len(lines.data)):
            part = Lines(lines.data[start:end], number)
            if part.data.strip():
                yield part
            start, number = end, number + part.count


def _in_utf8(lines: Lines, doubts: Doubts) -> Lines:
    """Judge each line by itself, for the first accent may come after gigabytes of ASCII."""
    if lines.data.isascii() or lines.data.decode(errors="ignore").encode() == lines.data:
        return lines
    each = lines.data.splitlines(keepends=True)
    mended = [line if line.isascii() else decoded(line).encode() for line in each]
    others = [index for index, line in enumerate(each) if line != mended[index]]
    doubts.add(Doubt.NOT_UTF8, [lines.first + index for index in others])
    return Lines(b"".join(mended), lines.first)

"""Bytes in any encoding, cut anywhere, become whole lines of UTF-8."""

import codecs
from collections.abc import Callable, Iterable, Iterator
from itertools import accumulate, islice
from typing import NamedTuple

import numpy as np

from knightfast._files.reading.source import peek
from knightfast._files.summary import Doubt, Doubts

LINE_LIMIT = 1 << 20
LINE_LIMIT_TEXT = "1 MiB"

MAX_CELLS = 1 << 22
"""The cells of a block once its short rows are padded. Full rows never come to so many."""
_FEW_COLUMNS = 16

_WIDE_MARKS = (  # the mark of UTF-32 LE begins with that of UTF-16 LE
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
# As Windows reads it: the five bytes that Python's codec refuses stand for themselves.
_WINDOWS_1252 = "".join(bytes([n]).decode("cp1252", "ignore") or chr(n) for n in range(256))


class Lines(NamedTuple):
    """Some whole lines of UTF-8, each with its line end."""

    data: bytes
    first: int
    """The number of the first of them in the file, from 1."""

    def after(self, offset: int) -> "Lines":
        """Return the lines from a byte on."""
        return Lines(self.data[offset:], self.first + count_lines(self.data[:offset]))


def count_lines(data: bytes) -> int:
    """Count line ends of all three kinds."""
    codes = np.frombuffer(data, np.uint8)
    feeds = codes == ord("\n")
    count = np.count_nonzero(feeds)
    if b"\r" in data:
        returns = codes == ord("\r")
        count += np.count_nonzero(returns) - np.count_nonzero(returns[:-1] & feeds[1:])
    return int(count)


def read_lines(pieces: Iterator[bytes], doubts: Doubts) -> Iterator[Lines]:
    """Yield a text in blocks of whole lines. Memory stays bounded whatever the text holds."""
    number, rest = 1, b""
    for piece in _narrowed(pieces):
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
            yield _in_utf8(Lines(whole, number), doubts)
            number += count_lines(whole)
    if rest:
        yield _in_utf8(Lines(rest + b"\n", number), doubts)


def line_ends(data: bytes) -> Iterator[int]:
    """Yield the byte at which each line ends."""
    return accumulate(map(len, data.splitlines(keepends=True)))


def with_few_cells(
    blocks: Iterable[Lines], width: int, row_ends: Callable[[bytes], Iterator[int]] = line_ends
) -> Iterator[Lines]:
    """Cut the blocks that would swell when their short rows are padded to a table's width."""
    rows = max(MAX_CELLS // width, 1)
    for lines in blocks:
        if width <= _FEW_COLUMNS or count_lines(lines.data) <= rows:
            yield lines
            continue
        start, number = 0, lines.first
        for end in (*islice(row_ends(lines.data), rows - 1, None, rows), len(lines.data)):
            if part := lines.data[start:end]:
                yield Lines(part, number)
            start, number = end, number + count_lines(part)


def _narrowed(pieces: Iterator[bytes]) -> Iterator[bytes]:
    """Yield the pieces without a byte-order mark, and with UTF-16 and UTF-32 made UTF-8."""
    head, pieces = peek(pieces)
    encoding = _wide_encoding(head)
    if encoding is None:
        yield next(pieces).removeprefix(codecs.BOM_UTF8)
        yield from pieces
        return
    try:
        yield from map(str.encode, codecs.iterdecode(pieces, encoding))
    except UnicodeDecodeError as error:
        raise ValueError(
            f"the input begins as {encoding.upper()} but is damaged or cut short "
            f"({error.reason}); save it again, as UTF-8 if you can"
        ) from None


def _wide_encoding(head: bytes) -> str | None:
    for mark, encoding in _WIDE_MARKS:
        if head.startswith(mark):
            return encoding
    # Without a mark, UTF-16 shows by the zero half of each ASCII character.
    even, odd = head[0:4096:2], head[1:4096:2]
    for low, high, encoding in ((even, odd, "utf-16-le"), (odd, even, "utf-16-be")):
        if high.count(0) > len(high) / 2 and low.count(0) < len(low) / 8:
            return encoding
    return None


def _in_utf8(lines: Lines, doubts: Doubts) -> Lines:
    """Judge each line by itself, for the first accent may come after gigabytes of ASCII."""
    if _is_utf8(lines.data):
        return lines
    each = lines.data.splitlines(keepends=True)
    others = [index for index, line in enumerate(each) if not _is_utf8(line)]
    for index in others:
        each[index] = each[index].decode("latin-1").translate(_WINDOWS_1252).encode()
    doubts.add(Doubt.NOT_UTF8, [lines.first + index for index in others])
    return Lines(b"".join(each), lines.first)


def _is_utf8(data: bytes) -> bool:
    try:
        if not data.isascii():
            data.decode()
    except UnicodeDecodeError:
        return False
    return True

"""How a text is laid out, judged by its first rows: the separator, the header, the titles."""

import re
from dataclasses import dataclass
from statistics import mode
from typing import NamedTuple

import numpy as np

from knightfast._files.reading import rows as splitting
from knightfast._files.reading.columns import count_names, is_number, suggested_roles
from knightfast._files.reading.content import (
    FEN,
    QUESTION,
    SAMPLE_ROWS,
    SQUARE,
    Kind,
    count_kinds,
    kind_of,
    recognised_length,
)
from knightfast._files.reading.rows import BY_LINE, COMMENT, LABELLED, SPACES, WHOLE_LINE
from knightfast._files.reading.text import line_ends
from knightfast._files.request import Request

MAX_COLUMNS = 16_384

_PREAMBLE = re.compile(rf"(?:(?:{COMMENT}[^\r\n]*+|[ \t,;|]*+)[\r\n]++)*+".encode())
_SEPARATORS = (",", "\t", ";", "|", SPACES)
_SAMPLE_BYTES, _MORE_LINES = 1 << 17, 4
_DECLARATION = re.compile(rb'\s*+"?sep=([\t!#-/:-@|~^])"?[,;\t ]*+(?:\r\n?|\n)', re.IGNORECASE)
_MISTYPED_SQUARE = r"[a-hA-H]?\d\d?|[a-zA-Z](?:9|\d\d)"
_NEARLY_A_QUESTION = re.compile(
    rf" *+(?:(?:{_MISTYPED_SQUARE}) *+$|(?:\w++/){{4}}|(?:1\. ?|N|{SQUARE})?{SQUARE}\b)"
)


class Row(NamedTuple):
    """The cells of a row, and the bytes that it takes."""

    cells: list[str]
    start: int
    end: int


@dataclass(frozen=True)
class Layout:
    """The shape of a text."""

    separator: str
    header: Row | None
    sample: list[Row]
    """The first rows of data."""
    above: range
    """The bytes above the header, which are titles. The data begins after it, or after them."""

    @property
    def width(self) -> int:
        """The number of columns."""
        widths = [len(row.cells) for row in ([self.header] if self.header else self.sample)] or [0]
        return mode(reversed(widths)) if self.separator == SPACES else max(widths)


def find_layout(data: bytes, extension: str, request: Request) -> Layout:
    """Return the layout under which a text's first lines make the most sense."""
    ends = line_ends(data)
    enough = np.searchsorted(ends, preamble_end(data) + _SAMPLE_BYTES) + _MORE_LINES
    data = data[: ends.take(enough, mode="clip")]
    if declared := _DECLARATION.match(data):
        return _read_as(declared[1].decode(), data, request, declared.end())
    trials = [_read_as(separator, data, request) for separator in _SEPARATORS]
    layout = max(trials, key=lambda trial: _merit(trial, request))
    is_epd = _is_epd(layout, data, extension, request)
    is_by_line = is_epd or layout.separator == SPACES or layout.width == 1
    if is_by_line and _has_labels(layout, data) and request.columns.keys() <= {"fen"}:
        return _read_as(LABELLED, data, request)
    return _read_as(WHOLE_LINE, data, request) if is_epd else layout


def preamble_end(data: bytes) -> int:
    """Return the byte after the comments and empty rows that a text begins with."""
    return next(_PREAMBLE.finditer(data)).end()


def _first_rows(data: bytes, separator: str, start: int, request: Request) -> list[Row]:
    rows = splitting.split(data, separator)
    starts = np.append(0, rows.ends[:-1])
    is_wanted = splitting.are_filled(rows) & (starts >= start)
    comments = splitting.comments(data, rows.ends)
    is_wanted[comments] = False
    wanted = np.flatnonzero(is_wanted)[:SAMPLE_ROWS].tolist()
    if wanted and wanted[0] - 1 in comments and separator not in BY_LINE:
        above, below = rows.cells[wanted[0] - 1 : wanted[0] + 1].to_pylist()
        if len(above) >= max(len(below), 2) and count_names(above, request):
            wanted.insert(0, wanted[0] - 1)  # a header as NumPy writes it: `# start,end`
    return [
        Row(rows.cells[row].values[: MAX_COLUMNS + 1].to_pylist(), starts[row], rows.ends[row])
        for row in wanted
    ]


def _read_as(separator: str, data: bytes, request: Request, start: int = 0) -> Layout:
    rows = _first_rows(data, separator, start, request)
    index = _named_header(rows, separator, request)
    if index is None:
        index = _unknown_header(rows, separator, request)
    if index is not None:
        header, sample = rows[index], rows[index + 1 :]
        return Layout(separator, header, sample, range(start, header.start))
    # Nothing is a title now, for a first line that is not understood is a bad row. But a judge's
    # input begins with the number of its rows.
    match rows:
        case [Row([count], _, end), Row([first, *others]), *_] if others or FEN.match(first):
            if count.strip().isdecimal():
                return Layout(separator, None, rows[1:], range(start, end))
    return Layout(separator, None, rows, range(start, start))


def _fit(header: list[str], cells: list[str], request: Request, kinds: Kind = QUESTION) -> int:
    """Count the squares and FENs of a row that stand under the name of a start, end or FEN."""
    blocked = request.columns.get("blocked")
    return sum(
        count_names([name], request) and name != blocked and "blocked" not in suggested_roles(name)
        for name, cell in zip(header, cells, strict=False)
        if kind_of(cell) in kinds & ~kind_of(name)
    )


def has_row_names(header: list[str], sample: list[Row], request: Request) -> bool:
    """Tell rows with one cell more at the front, as R writes them, from one more at the end."""
    if any(len(row.cells) != len(header) + 1 for row in sample):
        return False
    as_it_stands, shifted = (
        sum(_fit(header, row.cells[skip:], request) for row in sample) for skip in (0, 1)
    )
    return shifted > as_it_stands


def _named_header(rows: list[Row], separator: str, request: Request) -> int | None:
    """Return the row, above the first question, that names the most roles."""
    candidates = []
    for index, (cells, _, _) in enumerate(rows):
        names, below = count_names(cells, request), rows[index + 1 : index + 2]
        # The names of other columns may look like squares, as f1 does.
        is_confirmed = below and _fit(cells, below[0].cells, request, QUESTION | Kind.INDEX)
        if _is_question(cells, request) and not is_confirmed:
            break
        # Split at spaces, "Routes from here to there" names two roles.
        widths = [names, *(len(row.cells) for row in below)]
        is_prose = len(cells) not in widths and not has_row_names(cells, below, request)
        if names and not (separator == SPACES and is_prose):
            candidates.append((names, len(cells), -index))
    return -max(candidates)[2] if candidates else None


def _is_question(cells: list[str], request: Request) -> bool:
    """Tell a row of data, even one with a cell like "knight", from a title or a header."""
    names = count_names(cells, request, sure=True)
    if count_kinds(cells) > names or any("/" in cell and FEN.match(cell) for cell in cells):
        return True
    may_name = any(map(is_number, request.columns.values()))
    return names <= may_name and count_kinds(cells, Kind.INDEX | Kind.NUMBER) > 1


def _unknown_header(rows: list[Row], separator: str, request: Request) -> int | None:
    """Return the first row that is as full as a row of data, if it is quite unlike one."""
    width = mode(len(row.cells) for row in reversed(rows)) if rows else 0
    for index, (cells, _, _) in enumerate(rows):
        if len(cells) == width and _are_numbered(cells):
            return index if any(count_kinds(other.cells) for other in rows) else None
        is_near = any(_NEARLY_A_QUESTION.match(cell) or FEN.search(cell) for cell in cells)
        if is_near or separator in BY_LINE or _is_question(cells, request):
            break
        if len(cells) >= width and 2 * (len(cells) - count_kinds(cells, Kind.BLANK)) >= width:
            return index
    return None


def _are_numbered(names: list[str]) -> bool:
    """Tell names such as `0,1` and `V1,V2`, which programs give to columns that have none."""
    names = names[1:] if names[0] == "" else names  # above the index
    stem = names[0][:-1]
    return not count_kinds(names) and any(
        names == [f"{stem}{number}" for number in range(first, first + len(names))]
        for first in ((0, 1) if stem.isidentifier() else (0,) * (stem == ""))
    )


def _merit(layout: Layout, request: Request) -> tuple[int, ...]:
    """Rank a trial: each item decides only where those before it tie."""
    header, is_spaced = [layout.header] if layout.header else [], layout.separator == SPACES
    names = sum(count_names(row.cells, request) for row in header)
    widths = [len(row.cells) for row in header + layout.sample] or [0]
    sample = [] if is_spaced and "moves" in request.columns else layout.sample  # e4 is a move
    return (
        names * (not is_spaced),
        sum(recognised_length(row.cells) for row in sample),
        sum(count_kinds(row.cells) for row in sample),
        names,
        all(max(widths) >= int(n) for n in filter(is_number, request.columns.values())),
        min(widths) > 1 and not is_spaced,
    )


def _is_epd(layout: Layout, data: bytes, extension: str, request: Request) -> bool:
    """Tell lines that begin with a FEN and go on in any way from a table that begins with one."""
    lines = (data[row.start : row.end].decode().lstrip() for row in layout.sample)
    rows = [row.cells for row, line in zip(layout.sample, lines, strict=True) if FEN.match(line)]
    if not rows or layout.width == 1:
        return bool(rows) and not (layout.header and extension in (".csv", ".tsv"))
    is_named = layout.header and count_names(layout.header.cells, request)
    if is_named or request.columns.keys() - {"fen"}:
        return False
    if extension in (".epd", ".fen") or layout.separator == SPACES:
        return True
    if any(len(cells) > 1 and not FEN.fullmatch(cells[0].strip()) for cells in rows):
        return layout.separator != "\t" and extension != ".csv"
    has_squares = any(count_kinds(cells[1:], Kind.SQUARE | Kind.TARGET) for cells in rows)
    return layout.separator == ";" and not has_squares and extension != ".csv"


def _has_labels(layout: Layout, data: bytes) -> bool:
    """Tell lines with words before a FEN that would not survive being cut at its spaces."""
    lines = (data[row.start : row.end].decode().strip() for row in layout.sample)
    is_table = layout.separator == SPACES and len({len(row.cells) for row in layout.sample}) == 1
    labelled = [fen for fen in map(FEN.search, lines) if fen and fen.start()]
    bare = [fen[0] for fen in labelled if fen.string[fen.start() - 1] != '"']
    return not layout.header and any(" " in fen or not is_table for fen in bare)

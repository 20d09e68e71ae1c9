"""How a text is laid out, judged by its first rows: the separator, the header, the titles."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from statistics import mode

from knightfast._files.reading import content
from knightfast._files.reading.columns import count_names, is_number
from knightfast._files.reading.content import Kind, count_questions, kind_of
from knightfast._files.reading.quoting import Row, split_rows
from knightfast._files.reading.text import Lines
from knightfast._files.request import Request
from knightfast._files.strings import BLANKS

SPACES = " "
"""The separator of `g2 a8` lines, which stands for any run of white space."""
WHOLE_LINE = ""
"""The separator of EPD lines."""

_SEPARATORS = (",", "\t", ";", "|", SPACES)
_SAMPLE_ROWS = 200
_DECLARATION = re.compile(rb'\s*"?sep=([\t!#-/:-@|~^])"?[,;\t ]*(?:\r\n?|\n)', re.IGNORECASE)
_NEARLY_A_QUESTION = re.compile(r"\s*([a-zA-Z]?[0-9]{1,2}\s*|(\w+/){4}.*)")


@dataclass(frozen=True)
class Layout:
    """The shape of a text."""

    separator: str
    titles: list[Row]
    header: Row | None
    sample: list[list[str]]
    """The first rows of data."""
    start: int
    """The byte at which they begin."""

    @property
    def width(self) -> int:
        """The number of columns."""
        if self.header:
            return len(self.header.cells)
        widths = [len(cells) for cells in self.sample]
        return mode(reversed(widths)) if self.separator == SPACES else max(widths)

    @property
    def ends_rows_with_separator(self) -> bool:
        """Whether rows, but not the header, end in a separator by habit and not by a slip."""
        return bool(self.sample) and all(
            len(cells) == self.width + 1 and kind_of(cells[-1]) is Kind.BLANK
            for cells in self.sample
        )


def find_layout(lines: Lines, extension: str, request: Request) -> Layout:
    """Return the layout under which a text's first lines make the most sense."""
    if declared := _DECLARATION.match(lines.data):
        layout = _read_as(declared[1].decode(), lines.data, request, declared.end())
    else:
        trials = [_read_as(separator, lines.data, request) for separator in _SEPARATORS]
        layout = max(trials, key=lambda trial: _merit(trial, request))
        if _is_epd(layout, lines.data, extension, request):
            layout = _read_as(WHOLE_LINE, lines.data, request)
    if not layout.header:
        _refuse_late_header(layout, lines, request)
    return layout


def _rows(data: bytes, separator: str, start: int) -> list[Row]:
    """Return the first rows from a byte on, without the empty ones."""
    by_line = separator in (SPACES, WHOLE_LINE)
    rows = _split_lines(data, separator) if by_line else split_rows(data, separator)
    filled = (row for row in rows if row.start >= start and "".join(row.cells).strip(BLANKS))
    return list(islice(filled, _SAMPLE_ROWS))


def _split_lines(data: bytes, separator: str) -> Iterator[Row]:
    for match in re.finditer(rb"([^\r\n]*)(?:\r\n?|\n)", data):
        line = match[1].decode().replace("\0", "")
        yield Row(line.split() if separator == SPACES else [line], *match.span())


def _read_as(separator: str, data: bytes, request: Request, start: int = 0) -> Layout:
    rows = _rows(data, separator, start)
    index = _named_header(rows, separator, request)
    if index is None and separator not in (SPACES, WHOLE_LINE):
        index = _unknown_header(rows, request)
    if index is None:  # nothing is a title then: a first line that is not understood is a bad row
        return Layout(separator, [], None, [row.cells for row in rows], start)
    sample = [row.cells for row in rows[index + 1 :]]
    return Layout(separator, rows[:index], rows[index], sample, rows[index].end)


def _named_header(rows: list[Row], separator: str, request: Request) -> int | None:
    """Return the row, above the first question, that names the most roles."""
    candidates = []
    for index, row in enumerate(rows):
        names = count_names(row.cells, request)
        if _is_question(row.cells, names, request):
            break
        # Split at spaces, "Routes from here to there" names two roles.
        is_prose = separator == SPACES and len(row.cells) not in (
            names,
            *(len(below.cells) for below in rows[index + 1 : index + 2]),
        )
        if names and not is_prose:
            candidates.append((names, len(row.cells), -index))
    return -max(candidates)[2] if candidates else None


def _is_question(cells: list[str], names: int, request: Request) -> bool:
    """Tell a row of data, even one with a cell like "knight", from a title or a header."""
    if count_questions(cells) > names:
        return True
    may_name = 1 if _chosen_numbers(request) else 0
    return names <= may_name and sum(kind_of(cell) is Kind.NUMBER for cell in cells) > 1


def _unknown_header(rows: list[Row], request: Request) -> int | None:
    """Return the first row that is as full as a row of data, if it is quite unlike one."""
    width = mode(len(row.cells) for row in reversed(rows)) if rows else 0
    for index, row in enumerate(rows):
        cells = row.cells
        if cells == [str(number) for number in range(width)]:  # pandas' own names
            return index if any(count_questions(other.cells) for other in rows) else None
        if _is_question(cells, 0, request) or any(map(_NEARLY_A_QUESTION.fullmatch, cells)):
            break
        if len(cells) >= width and 2 * sum(kind_of(c) is not Kind.BLANK for c in cells) >= width:
            return index
    return None


def _chosen_numbers(request: Request) -> list[int]:
    return [int(choice) for choice in request.columns.values() if is_number(choice)]


def _merit(layout: Layout, request: Request) -> tuple[int, ...]:
    """Rank a trial: each item decides only where those before it tie."""
    names = count_names(layout.header.cells, request) if layout.header else 0
    rows = [*layout.sample, *([layout.header.cells] if layout.header else [])]
    widths = [len(cells) for cells in rows] or [0]
    return (
        names if layout.separator != SPACES else 0,
        sum(map(content.recognised_length, layout.sample)),
        sum(map(count_questions, layout.sample)),
        names,
        max(widths) >= max(_chosen_numbers(request), default=1),
        min(widths) > 1 and layout.separator != SPACES,
    )


def _is_epd(layout: Layout, data: bytes, extension: str, request: Request) -> bool:
    """Tell lines that begin with a FEN and go on in any way from a table that begins with one."""
    rows = [cells for cells in layout.sample if content.FEN.match(cells[0].lstrip(BLANKS))]
    if not rows or data[layout.start :].lstrip().startswith(b'"'):
        return False
    if layout.width == 1:
        return not (layout.header and extension in (".csv", ".tsv"))
    if layout.header and count_names(layout.header.cells, request):
        return False
    if request.columns.keys() - {"fen"}:
        return False
    if extension in (".epd", ".fen"):
        return True
    if any(len(cells) > 1 and not content.FEN.fullmatch(cells[0].strip()) for cells in rows):
        return layout.separator != "\t" and extension != ".csv"
    kinds = {kind_of(cell) for cells in rows for cell in cells[1:]}
    is_operations = layout.separator == ";" and not kinds & {Kind.SQUARE, Kind.TARGET}
    return layout.separator == SPACES or (is_operations and extension != ".csv")


def _refuse_late_header(layout: Layout, lines: Lines, request: Request) -> None:
    """Rows above a header would be dropped as titles, so they must not be questions."""
    for row in _rows(lines.data, layout.separator, layout.start):
        if count_names(row.cells, request) > 1 + count_questions(row.cells) and (
            layout.separator != SPACES or len(row.cells) == layout.width
        ):
            raise ValueError(
                f"line {lines.after(row.start).first} looks like the header, but a line above it "
                "looks like a question; move the header to the top, or remove what is above it"
            )

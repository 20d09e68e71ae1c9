"""How a text is laid out, judged by its first rows: the separator, the header, the titles."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from statistics import mode

from knightfast._files.reading import content
from knightfast._files.reading.columns import count_names, is_number, names_question
from knightfast._files.reading.content import Kind, count_questions, kind_of
from knightfast._files.reading.quoting import Row, split_rows, split_words
from knightfast._files.reading.text import Lines
from knightfast._files.request import Request
from knightfast._files.strings import BLANKS

SPACES = " "
"""The separator of `g2 a8` lines, which stands for any run of white space."""
WHOLE_LINE = ""
"""The separator of EPD lines."""

_SEPARATORS = (",", "\t", ";", "|", SPACES)
_SAMPLE_ROWS = 200
_PLACEHOLDERS = (("", 0), ("V", 1), ("X", 1), ("column_", 0), ("column_", 1), ("_c", 0))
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
    has_row_names: bool = False
    """Whether the header was one cell short, as R writes it, and got an empty first name."""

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
        yield Row(split_words(line) if separator == SPACES else [line], *match.span())


def _read_as(separator: str, data: bytes, request: Request, start: int = 0) -> Layout:
    rows = _rows(data, separator, start)
    index = _named_header(rows, separator, request)
    if index is None and separator not in (SPACES, WHOLE_LINE):
        index = _unknown_header(rows, request)
    if index is None:  # nothing is a title then: a first line that is not understood is a bad row
        return Layout(separator, [], None, [row.cells for row in rows], start)
    sample = [row.cells for row in rows[index + 1 :]]
    header = rows[index]
    if has_row_names := _has_row_names(header.cells, sample, request):
        header = header._replace(cells=["", *header.cells])
    return Layout(separator, rows[:index], header, sample, header.end, has_row_names)


def _under_names(header: list[str], cells: list[str], request: Request) -> list[str]:
    """Return the cells of a row that stand under the name of a start, an end or a FEN."""
    pairs = zip(header, cells, strict=False)
    return [cell for name, cell in pairs if names_question(name, request)]


def _has_row_names(header: list[str], sample: list[list[str]], request: Request) -> bool:
    """Tell rows with one cell more at the front from rows with one more at the end."""
    if any(len(cells) != len(header) + 1 for cells in sample):
        return False
    as_it_stands, shifted = (
        sum(count_questions(_under_names(header, cells[skip:], request)) for cells in sample)
        for skip in (0, 1)
    )
    return shifted > as_it_stands


def _named_header(rows: list[Row], separator: str, request: Request) -> int | None:
    """Return the row, above the first question, that names the most roles."""
    candidates = []
    for index, row in enumerate(rows):
        names = count_names(row.cells, request)
        below = rows[index + 1].cells if index + 1 < len(rows) else []
        if _is_question(row.cells, names, request) and not _heads(row.cells, below, request):
            break
        # Split at spaces, "Routes from here to there" names two roles.
        is_prose = separator == SPACES and not (
            len(row.cells) in (names, len(below)) or _has_row_names(row.cells, [below], request)
        )
        if names and not is_prose:
            candidates.append((names, len(row.cells), -index))
    return -max(candidates)[2] if candidates else None


def _heads(cells: list[str], below: list[str], request: Request) -> bool:
    """Tell a header by the question under its names, though other columns are named f1 or e4."""
    kinds = [kind_of(cell) for cell in _under_names(cells, below, request)]
    needed = 2 if request.target is None else 1
    return sum(kind not in (Kind.BLANK, Kind.OTHER) for kind in kinds) >= needed


def are_placeholders(names: list[str]) -> bool:
    """Tell the names that pandas, R, polars and Spark give to columns that have none."""
    names = names[1:] if names[:1] == [""] else names  # above the index
    return bool(names) and any(
        names == [f"{prefix}{number}" for number in range(first, first + len(names))]
        for prefix, first in _PLACEHOLDERS
    )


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
        if len(cells) == width and are_placeholders(cells):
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

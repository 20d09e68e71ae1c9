"""How a text is laid out, judged by its first rows: the separator, the header, the titles."""

import re
from itertools import pairwise
from statistics import mode

import numpy as np

from knightfast._files.reading import rows as splitting
from knightfast._files.reading.columns import expected_names, is_number, plain, suggested_roles
from knightfast._files.reading.content import FEN, SAMPLE_ROWS, SQUARE, Kind, kind_of, understood
from knightfast._files.reading.rows import BY_LINE, COMMENT, LABELLED, SPACES, WHOLE_LINE
from knightfast._files.reading.text import line_ends
from knightfast._files.request import Request

MAX_COLUMNS = 16_384

_SEPARATORS = ",\t;|"
_SAMPLE_BYTES, _MORE_LINES = 1 << 17, 4
_PREAMBLE = re.compile(rf"(?:(?:{COMMENT}[^\r\n]*+|[ \t,;|]*+)[\r\n]++)*+".encode())
_DECLARATION = re.compile(rb'\s*+"?sep=([\t!#-/:-@|~^])"?[,;\t ]*+(?:\r\n?|\n)', re.IGNORECASE)
_MISTYPED = r"(?:[a-hA-H]?\d\d?|[a-zA-Z](?:9|\d\d)) *+$|(?:\w++/){4}"
_NEARLY_A_QUESTION = re.compile(rf" *+(?:{_MISTYPED}|(?:1\. ?|N|{SQUARE})?{SQUARE}\b)")


class Row:
    """A row, the bytes that it takes, and what its cells could be."""

    def __init__(self, cells: list[str], data: bytes, span: slice, expected: set[str]) -> None:
        self.cells, self.start, self.end = cells, span.start, span.stop
        self.text = data[span].decode().strip()
        self.kinds = list(map(kind_of, cells))
        self.questions = self.count(Kind.SQUARE, Kind.FEN)
        self.plain = list(map(plain, cells))
        self.names = {name for name in self.plain if name in expected or suggested_roles(name)}
        self.sure_names = len(self.names & expected)

    def count(self, *kinds: Kind) -> int:
        """Count the cells of some kinds."""
        return sum(map(self.kinds.count, kinds))


class Layout:
    """The first rows of a text, as one separator cuts them."""

    def __init__(self, separator: str, data: bytes, request: Request, start: int = 0) -> None:
        self.separator, self._request = separator, request
        rows = self._first_rows(data, start)
        self.header = header = self._named_header(rows) or self._unknown_header(rows)
        self.sample = rows[rows.index(header) + 1 :] if header else rows
        # Without a header nothing is a title: a first line that is not understood is a bad row.
        self.titles = data[start : header.start].decode() if header else ""
        self.start = header.end if header else start
        self.count = self.sample.pop(0) if not header and _begins_with_a_count(rows) else None
        if self.count:
            self.start = self.count.end
        self.has_row_names = bool(header and self._has_row_names(header, self.sample))
        widths = [len(row.cells) for row in ([header] if header else self.sample)] or [0]
        self.width = mode(reversed(widths)) if separator == SPACES else max(widths)
        self.width += self.has_row_names

    def _first_rows(self, data: bytes, start: int) -> list[Row]:
        split, expected = splitting.split(data, self.separator), expected_names(self._request)
        bounds, comments = np.append(0, split.ends), splitting.comments(data, split.ends)
        is_wanted = splitting.are_filled(split) & (bounds[:-1] >= start)
        is_wanted[comments] = False

        def row(index: int) -> Row:
            cells = split.cells[index].values[: MAX_COLUMNS + 1].to_pylist()
            return Row(cells, data, slice(*bounds[index : index + 2]), expected)

        rows = list(map(row, wanted := np.flatnonzero(is_wanted)[:SAMPLE_ROWS].tolist()))
        if rows and wanted[0] - 1 in comments and self.separator not in BY_LINE:
            above = row(wanted[0] - 1)
            if above.names and len(above.cells) >= max(len(rows[0].cells), 2):
                return [above, *rows]  # a header as NumPy writes it: `# start,end`
        return rows

    def _named_header(self, rows: list[Row]) -> Row | None:
        """Return the row, above the first question, that names the most roles."""
        candidates = []
        for row, below in pairwise(rows + rows[-1:]):
            # The names of other columns may look like squares, as f1 does.
            if self._is_question(row) and not self._fit(row, below.kinds, Kind.INDEX):
                break
            # Split at spaces, "Routes from here to there" names two roles.
            is_even = len(row.cells) in (len(row.names), len(below.cells) * (below is not row))
            is_prose = not (is_even or self._has_row_names(row, [below]))
            if row.names and not (self.separator == SPACES and is_prose):
                candidates.append(row)
        return max(candidates, key=lambda row: (len(row.names), len(row.cells)), default=None)

    def _unknown_header(self, rows: list[Row]) -> Row | None:
        """Return the first row that is as full as a row of data, if it is quite unlike one."""
        width = mode(len(row.cells) for row in reversed(rows)) if rows else 0
        for row in rows:
            if len(row.cells) == width and not row.questions and _are_numbered(row.cells):
                return row if any(other.questions for other in rows) else None
            is_near = any(map(_NEARLY_A_QUESTION.match, row.cells)) or FEN.search(row.text)
            if is_near or self.separator in BY_LINE or self._is_question(row):
                break
            if len(row.cells) >= width and 2 * (len(row.cells) - row.count(Kind.BLANK)) >= width:
                return row
        return None

    def _is_question(self, row: Row) -> bool:
        """Tell a row of data, even one with a cell like "knight", from a title or a header."""
        if row.questions > row.sure_names or (row.count(Kind.FEN) and "/" in row.text):
            return True
        may_name = any(map(is_number, self._request.columns.values()))
        return row.sure_names <= may_name and row.count(Kind.INDEX, Kind.NUMBER) > 1

    def _fit(self, header: Row, kinds: list[Kind], *also: Kind) -> int:
        """Count the squares and FENs of a row that stand under the name of a start, end or FEN."""
        blocked = plain(self._request.columns.get("blocked", ""))
        return sum(
            kind in (Kind.SQUARE, Kind.FEN, *also) and kind is not its_own
            for name, its_own, kind in zip(header.plain, header.kinds, kinds, strict=False)
            if name in header.names and name != blocked and "blocked" not in suggested_roles(name)
        )

    def _has_row_names(self, header: Row, rows: list[Row]) -> bool:
        """Tell rows with one cell more at the front, as R writes them, from one more at the end."""
        gains = (self._fit(header, row.kinds[1:]) - self._fit(header, row.kinds) for row in rows)
        return all(len(row.cells) == len(header.cells) + 1 for row in rows) and sum(gains) > 0

    def merit(self) -> tuple[int, ...]:
        """Rank this separator: each item decides only where those before it tie."""
        header, is_spaced = [self.header] if self.header else [], self.separator == SPACES
        names, choices = sum(len(row.names) for row in header), self._request.columns
        widths = [len(row.cells) for row in header + self.sample] or [0]
        sample = [] if is_spaced and "moves" in choices else self.sample  # there e4 is a move
        return (
            names * (not is_spaced),
            sum(understood(cell) for row in sample if row.questions for cell in row.cells),
            sum(row.questions for row in sample),
            names,
            all(max(widths) >= int(choice) for choice in filter(is_number, choices.values())),
            min(widths) > 1 and not is_spaced,
        )

    def is_epd(self, extension: str) -> bool:
        """Tell lines that begin with a FEN and go on in any way from a table that begins so."""
        rows = [row for row in self.sample if FEN.match(row.text)]
        if not rows or self.width == 1:
            return bool(rows) and not (self.header and extension in (".csv", ".tsv"))
        if (self.header and self.header.names) or self._request.columns.keys() - {"fen"}:
            return False
        if extension in (".epd", ".fen") or self.separator == SPACES:
            return True
        if any(len(row.cells) > 1 and not FEN.fullmatch(row.cells[0].strip()) for row in rows):
            return self.separator != "\t" and extension != ".csv"
        has_squares = any(row.count(Kind.SQUARE, Kind.TARGET) for row in rows)
        return self.separator == ";" and not has_squares and extension != ".csv"

    def has_labels(self) -> bool:
        """Tell lines with words before a FEN that would not survive being cut at its spaces."""
        is_table = self.separator == SPACES and len({len(row.cells) for row in self.sample}) == 1
        fens = filter(None, (FEN.search(row.text) for row in self.sample))
        bare = [fen[0] for fen in fens if fen.start() and fen.string[fen.start() - 1] != '"']
        is_free = not self.header and self._request.columns.keys() <= {"fen"}
        return is_free and any(" " in fen or not is_table for fen in bare)


def find_layout(data: bytes, extension: str, request: Request) -> Layout:
    """Return the layout under which a text's first lines make the most sense."""
    ends = line_ends(data)
    enough = np.searchsorted(ends, preamble_end(data) + _SAMPLE_BYTES) + _MORE_LINES
    data = data[: ends.take(enough, mode="clip")]
    if declared := _DECLARATION.match(data):
        return Layout(declared[1].decode(), data, request, declared.end())
    absent = [separator for separator in _SEPARATORS if separator.encode() not in data]
    trials = (Layout(each, data, request) for each in _SEPARATORS if each not in absent[1:])
    layout = max(trials, key=Layout.merit)
    if not (layout.header and layout.header.names):
        spaced = Layout(SPACES, data, request)
        # A regular table under a header stays one, though its cells hold words like e4.
        is_table = layout.header and {len(row.cells) for row in layout.sample} == {layout.width}
        if not is_table or layout.width == 1 or any(row.questions for row in spaced.sample[:1]):
            layout = max(layout, spaced, key=Layout.merit)
    is_epd = layout.is_epd(extension)
    if (is_epd or layout.separator == SPACES or layout.width == 1) and layout.has_labels():
        return Layout(LABELLED, data, request)
    return Layout(WHOLE_LINE, data, request) if is_epd else layout


def preamble_end(data: bytes) -> int:
    """Return the byte after the comments and empty rows that a text begins with."""
    return next(_PREAMBLE.finditer(data)).end()


def _begins_with_a_count(rows: list[Row]) -> bool:
    """Tell a judge's input, whose first line is the number of its rows."""
    is_lone_number = len(rows) > 1 and rows[0].text.isdecimal()
    return is_lone_number and (len(rows[1].cells) > 1 or rows[1].kinds == [Kind.FEN])


def _are_numbered(names: list[str]) -> bool:
    """Tell names such as `0,1` and `V1,V2`, which programs give to columns that have none."""
    names = names[1:] if names[0] == "" else names  # above the index
    stem = names[0][:-1]
    return any(
        names == [f"{stem}{number}" for number in range(first, first + len(names))]
        for first in ((0, 1) if stem.isidentifier() else () if stem else (0,))
    )

"""The separator and the header of a text, judged by its first rows.

The rows are cut at each separator, and the cut that names the most roles wins. If none names any,
the one in which the most is understood does.
"""

import re
from itertools import pairwise
from statistics import mode

import numpy as np

from knightfast._files import clues
from knightfast._files.clues import FEN, SAMPLE_ROWS, SQUARE, Choices, Kind
from knightfast._files.rows import BY_LINE, LABELLED, SPACES, WHOLE_LINE, split

MOST_COLUMNS = 16_384

_SEPARATORS = ",\t;|"
_SAMPLE_BYTES, _LEAST_ROWS = 1 << 17, 4
_DECLARATION = re.compile(rb'\s*+"?sep=([\t!#-/:-@|~^])"?[,;\t ]*+(?=[\r\n])', re.IGNORECASE)
_SQUARES = re.compile(rf"0[xX][0-9a-fA-F]++|{SQUARE}(?:[ ,]++{SQUARE})*+")
_MISTYPED = r"(?:[a-hA-H]?\d\d?|[a-zA-Z](?:9|\d\d)) *+$|(?:\w++/){4}"
_NEARLY_A_QUESTION = re.compile(rf" *+(?:{_MISTYPED}|(?:1\. ?|N|{SQUARE})?{SQUARE}\b)")


class Row:
    """One of the first rows, and what its cells could be."""

    def __init__(self, cells: list[str], text: str, line: int, sure_names: set[str]) -> None:
        self.cells, self.text, self.line = cells, text.strip(), line
        self.kinds = list(map(clues.kind_of, cells))
        self.questions = self.count(Kind.SQUARE, Kind.FEN)
        self.plain = list(map(clues.plain, cells))
        self.names = {n for n in self.plain if n in sure_names or clues.suggested_roles(n)}
        self.sure_names = len(self.names & sure_names)

    def count(self, *kinds: Kind) -> int:
        return sum(map(self.kinds.count, kinds))


class Layout:
    """The first rows of a text, as one separator cuts them."""

    def __init__(self, separator: str, head: bytes, choices: Choices, skip: int = 0) -> None:
        self.separator, self._choices = separator, choices
        self._numbers = [int(choice) for choice in choices.roles.values() if choice.isdecimal()]
        rows = self._first_rows(head, skip)
        self.header = self._named_header(rows) or self._unknown_header(rows)
        # Without a header nothing is a title: a first line that is not understood is a bad row.
        self.titles = rows[: rows.index(self.header)] if self.header else []
        self.count = rows[0] if not self.header and _begins_with_a_count(rows) else None
        top = self.header or self.count
        self.sample = rows[rows.index(top) + 1 :] if top else rows
        self.last_skipped_line = top.line if top else skip
        self.has_row_names = bool(self.header and self._has_row_names(self.header, self.sample))
        widths = [len(row.cells) for row in ([self.header] if self.header else self.sample)] or [0]
        self.width = mode(reversed(widths)) if separator == SPACES else max(widths)
        self.width += self.has_row_names

    def _first_rows(self, head: bytes, skip: int) -> list[Row]:
        rows, sure_names = split(head, self.separator, len(head)), self._choices.sure_names()

        def row(index: int) -> Row:
            cells = rows.cells[index].values[: MOST_COLUMNS + 1].to_pylist()
            return Row(cells, rows.texts[index].as_py(), int(rows.lines[index]), sure_names)

        is_comment, first, size = rows.are_comments(), list[Row](), 0
        wanted = np.flatnonzero(rows.is_filled & ~is_comment & (rows.lines > skip))
        for index in wanted[:SAMPLE_ROWS]:
            first.append(row(index))
            if (size := size + len(first[-1].text)) > _SAMPLE_BYTES and len(first) >= _LEAST_ROWS:
                break
        if first and wanted[0] and is_comment[wanted[0] - 1] and self.separator not in BY_LINE:
            above = row(wanted[0] - 1)
            if above.names and len(above.cells) >= max(len(first[0].cells), 2):
                return [above, *first]  # a header as NumPy writes it: `# start,end`
        return first

    def _named_header(self, rows: list[Row]) -> Row | None:
        """Return the row, above the first question, that names the most roles."""
        candidates = []
        for row, below in pairwise(rows + rows[-1:]):
            # The names of other columns may look like squares, as f1 does.
            if self._is_question(row) and not self._fit(row, below.kinds, Kind.INDEX):
                break
            # Cut at its spaces, "Routes from here to there" names two roles.
            is_even = below is not row and len(row.cells) == len(below.cells)
            is_tabular = is_even or len(row.cells) == len(row.names) or self.separator != SPACES
            if row.names and (is_tabular or self._has_row_names(row, [below])):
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
        stray_names = 1 if self._numbers else 0
        return row.sure_names <= stray_names and row.count(Kind.INDEX, Kind.NUMBER) > 1

    def _fit(self, header: Row, kinds: list[Kind], *also: Kind) -> int:
        """Count the squares and FENs of a row that stand under the name of a start, end or FEN."""
        blocked = clues.plain(self._choices.roles.get("blocked", ""))
        names = {n for n in header.names - {blocked} if "blocked" not in clues.suggested_roles(n)}
        return sum(
            name in names and kind in (Kind.SQUARE, Kind.FEN, *also) and kind is not its_own
            for name, its_own, kind in zip(header.plain, header.kinds, kinds, strict=False)
        )

    def _has_row_names(self, header: Row, rows: list[Row]) -> bool:
        """Tell rows with one cell more at the front, as R writes them, from one more at the end."""
        gains = (self._fit(header, row.kinds[1:]) - self._fit(header, row.kinds) for row in rows)
        return all(len(row.cells) == len(header.cells) + 1 for row in rows) and sum(gains) > 0

    def merit(self) -> tuple[int, ...]:
        """Rank this cut: each item decides only where those before it tie."""
        header, is_spaced = [self.header] if self.header else [], self.separator == SPACES
        names = sum(len(row.names) for row in header)
        widths = [len(row.cells) for row in header + self.sample] or [0]
        is_movetext = is_spaced and "moves" in self._choices.roles  # in which e4 is no square
        questions = [] if is_movetext else [row for row in self.sample if row.questions]
        return (
            0 if is_spaced else names,
            sum(_understood(cell) for row in questions for cell in row.cells),
            sum(row.questions for row in questions),
            names,
            max(widths) >= max(self._numbers, default=0),
            min(widths) > 1 and not is_spaced,
        )

    def is_epd(self, suffix: str) -> bool:
        """Tell lines that begin with a FEN and go on in any way from a table that begins so."""
        rows = [row for row in self.sample if FEN.match(row.text)]
        if not rows or self.width == 1:
            return bool(rows) and not (self.header and suffix in (".csv", ".tsv"))
        if (self.header and self.header.names) or self._choices.roles.keys() - {"fen"}:
            return False
        if suffix in (".epd", ".fen") or self.separator == SPACES:
            return True
        if any(len(row.cells) > 1 and not FEN.fullmatch(row.cells[0].strip()) for row in rows):
            return self.separator != "\t" and suffix != ".csv"
        has_squares = any(row.count(Kind.SQUARE, Kind.TARGET) for row in rows)
        return self.separator == ";" and not has_squares and suffix != ".csv"

    def has_labels(self) -> bool:
        """Tell lines with words before a FEN that would not survive being cut at its spaces."""
        is_table = self.separator == SPACES and len({len(row.cells) for row in self.sample}) == 1
        fens = filter(None, (FEN.search(row.text) for row in self.sample))
        bare = [fen[0] for fen in fens if fen.start() and fen.string[fen.start() - 1] != '"']
        is_free = not self.header and self._choices.roles.keys() <= {"fen"}
        return is_free and any(" " in fen or not is_table for fen in bare)


def find_layout(head: bytes, suffix: str, choices: Choices) -> Layout:
    """Return the layout under which some whole lines make the most sense."""
    if declared := _DECLARATION.match(head):
        return Layout(declared[1].decode(), head, choices, len(declared[0].splitlines()))
    layout = max((Layout(each, head, choices) for each in _SEPARATORS), key=Layout.merit)
    if not (layout.header and layout.header.names):
        spaced = Layout(SPACES, head, choices)
        # A regular table under a header stays one, though its cells hold words like e4.
        is_table = layout.header and {len(row.cells) for row in layout.sample} == {layout.width}
        if not is_table or layout.width == 1 or any(row.questions for row in spaced.sample[:1]):
            layout = max(layout, spaced, key=Layout.merit)
    is_epd = layout.is_epd(suffix)
    if (is_epd or layout.separator == SPACES or layout.width == 1) and layout.has_labels():
        return Layout(LABELLED, head, choices)
    return Layout(WHOLE_LINE, head, choices) if is_epd else layout


def _understood(cell: str) -> int:
    """Count the characters of a cell that are part of a question."""
    if fen := FEN.match(cell := cell.strip(clues.BLANKS)):
        return fen.end()
    is_known = _SQUARES.fullmatch(cell) or clues.kind_of(cell) is Kind.TARGET
    return sum(map(str.isalnum, cell)) if is_known else 0  # commas and spaces may be separators


def _begins_with_a_count(rows: list[Row]) -> bool:
    """Tell a contest's input, whose first line is the number of its rows."""
    is_lone_number = len(rows) > 1 and rows[0].text.isdecimal()
    return is_lone_number and (len(rows[1].cells) > 1 or rows[1].kinds == [Kind.FEN])


def _are_numbered(names: list[str]) -> bool:
    """Tell names such as `0,1` and `V1,V2`, which programs give to columns that have none."""
    names = names[1:] if names[0] == "" else names  # above the index
    stem = names[0][:-1]
    firsts = (0, 1) if stem.isidentifier() else () if stem else (0,)
    return any(names == [f"{stem}{first + n}" for n in range(len(names))] for first in firsts)

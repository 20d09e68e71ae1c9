"""The reader of CSV, TSV, `g2 a8` lines and EPD. Every cell stays text, as it was written.

The first rows are cut at each separator, and the cut that names the most roles wins. If none
names any, the one in which the most is understood does.
"""

import re
from argparse import Namespace
from collections.abc import Iterable, Iterator
from itertools import chain, pairwise
from statistics import mode
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from knightfast._errors import counted, shown
from knightfast._files import batches, roles
from knightfast._files.batches import Say, Source, matching
from knightfast._files.roles import BOARD, POSITION, SQUARE, Kind
from knightfast._native import split_cells

SPACES, WHOLE_LINE, LABELLED = BY_LINE = ("white space", "none", "before a FEN")
"""The separators of `g2 a8` lines, of EPD lines, and of `start: FEN` lines."""

_LONGEST_ROW, _MOST_COLUMNS, _SAMPLE_BYTES = 1 << 20, 16_384, 1 << 17
_COMMENT = r"^[ \t]*[#%]"
_LABEL = rf"{_COMMENT}(\d|\w*[,;|]\S|\w+(\t\S| +({SQUARE} +{SQUARE}|{BOARD})))"  # as in `#1 g2 a8`
_ROUTE = rf"^({SQUARE})(?: *(?:-*>|=>|→) *({SQUARE})\b|(?: *[-\x{{2013}}] *)?({SQUARE})$)"
_WORD = r'"([^"]*+(?:""[^"]*+)*+)"(?!\S)|(\S+)'  # R puts cells in quotes
_DECLARATION = rb'(?i)\s*+"?sep=([\t!#-/:-@|~^])"?[,;\t ]*+(?=[\r\n])'
_FEN = re.compile(  # its own fields, without whatever an EPD line adds
    rf"(?:{POSITION})(?:\S*\])?(?: ++[wbWB](?: ++[-\w]++ ++(?:-|{SQUARE})(?: ++\d++){{0,2}})?)?"
)
_MISTYPED = r"(?:[a-hA-H]?\d\d?|[a-zA-Z](?:9|\d\d)) *+$|(?:\w++/){4}"
_NEARLY_A_QUESTION = re.compile(rf" *+(?:{_MISTYPED}|(?:1\. ?|N|{SQUARE})?{SQUARE}\b)")


class Split(NamedTuple):
    """Some rows of a text. Each field is an array with an item for each row."""

    cells: pa.ListArray
    texts: pa.StringArray
    lines: Any
    line_counts: Any
    is_filled: Any
    has_open_quote: Any
    is_comment: Any


def read_rows(blocks: Iterable[bytes], separator: str, width: int) -> Iterator[Split]:
    """Yield a batch's rows at a time. Memory stays bounded whatever the text holds."""
    data, line = b"", 1
    for block in chain(filter(None, blocks), [b""]):
        data += block or b"\n"
        # A final CR may be half of a CRLF, so it waits for the next block.
        while end := max(data.rfind(b"\n"), data.rfind(b"\r", 0, -1)) + 1:
            rows = _split(memoryview(data)[:end], separator, width, line, is_last=not block)
            if not len(sizes := pc.binary_length(rows.texts).to_numpy()):
                break
            for row in np.flatnonzero(sizes > _LONGEST_ROW):
                _check_length(rows.texts[row].as_py().encode(), rows.lines[row])
            yield rows
            data, line = data[sizes.sum() :], line + int(rows.line_counts.sum())
        _check_length(data, line)


def _check_length(row: bytes, line: int) -> None:
    if len(row.removesuffix(b"\n").removesuffix(b"\r")) > _LONGEST_ROW:
        is_quoted = len(row.splitlines()) > 1
        fault = "opens a quote that is not closed within" if is_quoted else "is longer than"
        raise ValueError(f"line {line} {fault} 1 MiB, the limit for a row")


def _split(data: Any, separator: str, width: int, line: int = 1, is_last: bool = True) -> Split:
    byte, most = ord("\n" if separator in BY_LINE else separator), batches.most_rows(width)
    text, cell_ends, table = split_cells(data, byte, most if width else len(data), is_last)
    counts, ends, lines, filled, unclosed = np.frombuffer(table, "5i4").T.copy()
    cells = pa.StringArray.from_buffers(counts[-1], *map(pa.py_buffer, (cell_ends, text)))
    texts = pa.StringArray.from_buffers(len(ends) - 1, *map(pa.py_buffer, (ends, data)))
    rows = _cut(cells, separator) if byte == ord("\n") else pa.ListArray.from_arrays(counts, cells)
    numbers = line + lines[:-1].astype(np.int64)
    comments = np.isin(np.arange(len(texts)), matching(texts, _COMMENT, b"#% \t", _LABEL))
    return Split(rows, texts, numbers, np.diff(lines), filled[1:] > 0, unclosed[1:] > 0, comments)


def _cut(lines: pa.StringArray, separator: str) -> pa.ListArray:
    lines = pc.replace_substring(lines, "\0", "")
    if separator == LABELLED:
        lines = pc.replace_substring_regex(lines, rf"\s*({POSITION})", "\0\\1", max_replacements=1)
    if separator != SPACES:
        return pc.split_pattern(lines, "\0")
    lines = pc.replace_substring_regex(pc.utf8_trim_whitespace(lines), _ROUTE, r"\1 \2\3")
    if not len(matching(lines, '"')):
        return pc.utf8_split_whitespace(lines)
    found = (re.findall(_WORD, line) or [("", "")] for line in lines.to_pylist())
    return pa.array([bare or quoted.replace('""', '"') for quoted, bare in row] for row in found)


class _Row:
    """One of the first rows, and what its cells could be."""

    def __init__(self, rows: Split, index: int, sure_names: set[str]) -> None:
        self.cells: list[str] = rows.cells[index].values[: _MOST_COLUMNS + 1].to_pylist()
        self.text, self.line = rows.texts[index].as_py().strip(), int(rows.lines[index])
        self.kinds, self.plain = [*map(roles.kind_of, self.cells)], [*map(roles.plain, self.cells)]
        self.names = {n for n in self.plain if n in sure_names or roles.suggested_roles(n)}
        self.questions, sure = self.count(Kind.SQUARE, Kind.FEN), len(self.names & sure_names)
        # A row of data may have a cell like "knight".
        has_numbers = sure < 2 <= self.count(Kind.INDEX, Kind.NUMBER)
        self.is_data = self.questions > sure or has_numbers or bool(re.search(BOARD, self.text))

    def count(self, *kinds: Kind) -> int:
        return sum(map(self.kinds.count, kinds))

    def fit(self, below: list[Kind], *also: Kind) -> int:
        """Count the squares and FENs that stand under this row's names for a start, end or FEN."""
        names = {name for name in self.names if "blocked" not in roles.suggested_roles(name)}
        pairs = zip(self.plain, self.kinds, below, strict=False)
        kinds = {Kind.SQUARE, Kind.FEN, *also}
        return sum(name in names and kind in kinds - {own} for name, own, kind in pairs)

    def is_one_short(self, rows: list["_Row"]) -> bool:
        """Tell rows with one cell more at the front, as R writes them, from one more at the end."""
        gains = (self.fit(row.kinds[1:]) - self.fit(row.kinds) for row in rows)
        return all(len(row.cells) == len(self.cells) + 1 for row in rows) and sum(gains) > 0


class _Cut:
    """The first rows of a text under one separator: titles, a header, and the sample below."""

    def __init__(self, separator: str, head: bytes, flags: Namespace, skip: int = 0) -> None:
        self.separator, self._flags, sure_names = separator, flags, roles.sure_names(flags)
        split = _split(head + b"\n", separator, 0)
        wanted = np.flatnonzero(split.is_filled & ~split.is_comment & (split.lines > skip))
        sizes = pc.binary_length(split.texts).to_numpy()[wanted[: roles.SAMPLE_ROWS]].cumsum()
        rows = [_Row(split, i, sure_names) for i in wanted[: max(sum(sizes < _SAMPLE_BYTES), 4)]]
        if rows and wanted[0] and split.is_comment[wanted[0] - 1] and separator not in BY_LINE:
            above = _Row(split, wanted[0] - 1, sure_names)
            if above.names and len(above.cells) >= max(len(rows[0].cells), 2):
                rows.insert(0, above)  # a header as NumPy writes it: `# start,end`

        self.header = header = self._named_header(rows) or self._unknown_header(rows)
        # Without a header nothing is a title, but a contest's input begins with its count of rows.
        has_count = len(rows) > 1 and rows[0].text.isdecimal()
        has_count = has_count and (len(rows[1].cells) > 1 or rows[1].kinds == [Kind.FEN])
        top = rows.index(header) + 1 if header else int(has_count)
        self.titles, self.sample = [row for row in rows[:top] if row is not header], rows[top:]
        self.skip = rows[top - 1].line if top else skip
        self.widths = [len(row.cells) for row in rows[max(top - 1, 0) if header else top :]] or [0]
        self.width = mode(reversed(self.widths)) if separator == SPACES else max(self.widths)
        if header:
            self.width = len(header.cells) + header.is_one_short(self.sample)

    def _named_header(self, rows: list[_Row]) -> _Row | None:
        """Return the row, above the first question, that names the most roles."""
        candidates = []
        for row, below in pairwise(rows + rows[-1:]):
            if row.is_data and not row.fit(below.kinds, Kind.INDEX):  # a name may be f1
                break
            # Cut at its spaces, "Routes from here to there" names two roles.
            is_even = len(row.cells) in (len(row.names), len(below.cells) if below != row else 0)
            if row.names and (self.separator != SPACES or is_even or row.is_one_short([below])):
                candidates.append(row)
        return max(candidates, key=lambda row: (len(row.names), len(row.cells)), default=None)

    def _unknown_header(self, rows: list[_Row]) -> _Row | None:
        """Return the first row that is as full as a row of data, if it is quite unlike one."""
        width = mode(len(row.cells) for row in reversed(rows)) if rows else 0
        for row in rows:
            if len(row.cells) == width and not row.questions and _are_numbered(row.cells):
                return row if any(other.questions for other in rows) else None
            is_near = any(map(_NEARLY_A_QUESTION.match, row.cells)) or _FEN.search(row.text)
            if is_near or row.is_data or self.separator in BY_LINE:
                break
            if len(row.cells) >= width and 2 * (len(row.cells) - row.count(Kind.BLANK)) >= width:
                return row
        return None

    def merit(self) -> tuple[int, ...]:
        """Rank this cut: each item decides only where those before it tie."""
        names, is_spaced = len(self.header.names) if self.header else 0, self.separator == SPACES
        questions = [row for row in self.sample if row.questions]
        is_table = all(re.search("[,;|\t]", row.text) for row in self.sample)
        is_prose = is_table and not names and self.sample[:1] != questions[:1]
        if is_spaced and (is_prose or "moves" in self._flags.columns):  # in which e4 is a word
            questions = []
        numbers = [int(choice) for choice in self._flags.columns.values() if choice.isdecimal()]
        return (
            0 if is_spaced else names,
            sum(_understood(cell) for row in questions for cell in row.cells),
            sum(row.questions for row in questions),
            names,
            max(self.widths) >= max(numbers, default=0),
            min(self.widths) > 1 and not is_spaced,
        )

    def is_epd(self, suffix: str) -> bool:
        """Tell lines that begin with a FEN and go on in any way from a table that begins so."""
        rows = [row for row in self.sample if _FEN.match(row.text)]
        if not rows or self.width == 1:
            return bool(rows) and not (self.header and suffix in (".csv", ".tsv"))
        if (self.header and self.header.names) or self._flags.columns.keys() - {"fen"}:
            return False
        if suffix in (".epd", ".fen") or self.separator == SPACES:
            return True
        if any(len(row.cells) > 1 and not _FEN.fullmatch(row.cells[0].strip()) for row in rows):
            return self.separator != "\t" and suffix != ".csv"
        has_squares = any(row.count(Kind.SQUARE, Kind.TARGET) for row in rows)
        return self.separator == ";" and not has_squares and suffix != ".csv"

    def has_labels(self) -> bool:
        """Tell lines with words before a FEN that would not survive being cut at its spaces."""
        is_table = self.separator == SPACES and len(set(self.widths)) == 1
        fens = filter(None, (_FEN.search(row.text) for row in self.sample))
        bare = [fen[0] for fen in fens if fen.start() and fen.string[fen.start() - 1] != '"']
        is_free = not self.header and self._flags.columns.keys() <= {"fen"}
        return is_free and any(" " in fen or not is_table for fen in bare)


def _understood(cell: str) -> int:
    """Count the characters of a cell that are part of a question, less any separators."""
    if fen := _FEN.match(cell := cell.strip(roles.BLANKS)):
        return fen.end()
    is_known = roles.kind_of(cell) in (Kind.SQUARE, Kind.TARGET, Kind.MASK)
    return sum(map(str.isalnum, cell)) if is_known and not re.search("[;|]", cell) else 0


def _are_numbered(names: list[str]) -> bool:
    """Tell names such as `0,1` and `V1,V2`, which programs give to columns that have none."""
    names = names[1:] if names[0] == "" else names  # above the index
    stem = names[0][:-1]
    firsts = (0, 1) if stem.isidentifier() else () if stem else (0,)
    return any(names == [f"{stem}{first + n}" for n in range(len(names))] for first in firsts)


def _best_cut(head: bytes, suffix: str, flags: Namespace) -> _Cut:
    if declared := re.match(_DECLARATION, head):
        return _Cut(declared[1].decode(), head, flags, len(declared[0].splitlines()))
    cut = max((_Cut(separator, head, flags) for separator in (*",\t;|", SPACES)), key=_Cut.merit)
    is_epd = cut.is_epd(suffix)
    if (is_epd or cut.separator == SPACES or cut.width == 1) and cut.has_labels():
        return _Cut(LABELLED, head, flags)
    return _Cut(WHOLE_LINE, head, flags) if is_epd else cut


def read_delimited(name: str, blocks: Iterator[bytes], flags: Namespace, say: Say) -> Source:
    """Find the separator and the header in the first block of a text, and return its rows."""
    _check_length((head := next(blocks)).splitlines()[0], 1)
    cut = _best_cut(head, batches.suffix_of(name), flags)
    if not 0 < cut.width <= _MOST_COLUMNS:
        fault = f"over {_MOST_COLUMNS:,} columns, the limit" if cut.width else "no rows at its top"
        raise ValueError(f"{name} holds {fault}")
    for row in [] if cut.header else cut.sample:
        if len(row.names) > 1 + row.questions and len(row.cells) == cut.width:
            raise ValueError(f"line {row.line} looks like the header; remove the rows above it")
    if titles := [row.text.strip(' \t,;|"') for row in cut.titles]:
        above = f"{counted(len(titles), 'title row')} above the header:"
        say(f"dropped {above if cut.header else 'the first line,'} {shown(titles[0])}")
    names = cut.header.cells if cut.header else []
    if 0 < len(names) < cut.width:
        say("the header is one cell short: reading column 1 as row names, as R writes them")

    def read() -> Iterator[pa.RecordBatch]:
        comments, open_quotes = batches.Places(), batches.Places()
        for rows in read_rows(chain([head], blocks), cut.separator, cut.width):
            is_kept = rows.is_filled & (rows.lines > cut.skip)
            if cut.separator in BY_LINE or not cut.header:
                comments.add(rows.lines[rows.is_comment])
                is_kept &= ~rows.is_comment
            open_quotes.add(rows.lines[rows.has_open_quote & is_kept])
            yield _batch(rows, np.flatnonzero(is_kept), cut)
        if comments.count:
            say(f"{comments.describe('line')}: dropped as a comment")
        if open_quotes.count:
            say(f"{open_quotes.describe('line')}: a quote that is never closed stays in its cell")

    schema = pa.schema((each, "str") for each in [""] * (cut.width - len(names)) + names)
    separator = "," if cut.separator in BY_LINE else cut.separator
    return Source("csv", schema, read(), "line", separator, has_header=bool(names))


def _batch(rows: Split, kept: batches.Rows, cut: _Cut) -> pa.RecordBatch:
    """Pad the short rows. The long ones are faults, and keep the excess in their last cell."""
    width, cells, bounds = cut.width, rows.cells.values, rows.cells.offsets.to_numpy()
    widths, indices = np.diff(bounds)[kept], np.arange(width, dtype=np.int32)[:, None]
    places = bounds[kept] + indices
    if (widths < width).any():
        cells, places[indices >= widths] = pa.concat_arrays([cells, pa.array([""])]), len(cells)
    columns, long = list(map(cells.take, places)), np.flatnonzero(widths > width)
    if all(row.kinds[width:] == [Kind.BLANK] for row in cut.sample):  # rows end in a separator
        empty = long[matching(cells.take(places[-1, long] + 1), r"^\s*$")]
        long = np.setdiff1d(long, empty[widths[empty] == width + 1])
    gap = " " if cut.separator in BY_LINE else cut.separator
    excess = batches.each(lambda row: gap.join(row[width - 1 :]), rows.cells.take(kept[long]))
    columns[-1] = batches.rewritten(columns[-1], long, lambda _: excess)
    faults = {row: f"{widths[row]} cells for {counted(width, 'column')}" for row in long.tolist()}

    # Two stray quotes make a well-formed cell of all that lies between them.
    question = rf" *+(?:{SQUARE}|{BOARD}[^{(sep := re.escape(gap))}\r\n]*+) *+"
    like_rows = re.compile(rf"{sep}{question}[{sep}\r\n]|[\r\n]{question}(?:{sep}|$)")
    for row in np.flatnonzero(rows.line_counts[kept] > 1).tolist():
        wide = (cell for cell in rows.cells[kept[row]].as_py() if cell.count(gap) >= width - 1)
        if any(len(cell.splitlines()) > 1 and like_rows.search(cell) for cell in wide):
            faults[row] = "two stray quotes have joined several rows into this one; remove them"
    return batches.batch_of(columns, rows.lines[kept], faults)

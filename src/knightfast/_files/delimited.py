"""The reader of CSV, TSV, `g2 a8` lines and EPD. Every cell stays text, as it was written.

The first rows are cut at each separator, and the cut that names the most roles wins. If none
names any, the one in which the most is understood does.
"""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, pairwise
from statistics import mode
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from knightfast._errors import counted, shown
from knightfast._files import batches, roles
from knightfast._files.batches import Reading, Say, Source, matching
from knightfast._files.roles import BOARD, POSITION, SQUARE, Kind
from knightfast._native import split_cells

SPACES, WHOLE_LINE, LABELLED = BY_LINE = ("white space", "none", "before a FEN")
"""The separators of `g2 a8` lines, of EPD lines, and of `start: FEN` lines."""

_LONGEST_ROW = 1 << 20
_MOST_COLUMNS = 16_384
_SAMPLE_BYTES = 1 << 17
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


class Split:
    """The first rows of some whole lines. Each attribute is an array with an item for each row."""

    def __init__(self, data: Any, separator: str, most: int, line: int, is_last: bool) -> None:
        by_line = separator in BY_LINE
        text, ends, table = split_cells(data, ord("\n" if by_line else separator), most, is_last)
        counts, bounds, lines, filled, unclosed = np.frombuffer(table, "5i4").T.copy()
        self.is_filled = filled[1:] > 0
        self.has_open_quote = unclosed[1:] > 0
        self.lines = line + lines[:-1].astype(np.int64)
        self.line_counts = np.diff(lines)
        self.sizes = np.diff(bounds)
        self.texts = pa.StringArray.from_buffers(len(lines) - 1, *map(pa.py_buffer, (bounds, data)))
        cells = pa.StringArray.from_buffers(counts[-1], pa.py_buffer(ends), pa.py_buffer(text))
        self.cells = _cut(cells, separator) if by_line else pa.ListArray.from_arrays(counts, cells)

    def are_comments(self) -> Any:
        rows = batches.beginning(self.texts, b"#% \t", _COMMENT, unless=_LABEL)
        return np.isin(np.arange(len(self.texts)), rows)


def read_rows(blocks: Iterable[bytes], separator: str, width: int) -> Iterator[Split]:
    """Yield a batch's rows at a time. Memory stays bounded whatever the text holds."""
    data, line = b"", 1
    most = batches.most_rows(width)
    for block in chain(filter(None, blocks), [b""]):
        data += block or b"\n"
        # A final CR may be half of a CRLF, so it waits for the next block.
        while end := max(data.rfind(b"\n"), data.rfind(b"\r", 0, -1)) + 1:
            rows = Split(memoryview(data)[:end], separator, most, line, is_last=not block)
            if not len(rows.texts):
                break
            longest = rows.sizes.argmax()
            _check_length(rows.sizes[longest], rows.lines[longest])
            yield rows
            data = data[rows.sizes.sum() :]
            line += int(rows.line_counts.sum())
        _check_length(len(data), line)


def _check_length(size: int, line: int) -> None:
    if size > _LONGEST_ROW + len("\r\n"):
        raise ValueError(f"line {line} is longer than 1 MiB, the limit, or leaves a quote open")


def _cut(lines: pa.StringArray, separator: str) -> pa.ListArray:
    """Cut lines that have no character for a separator. NULs are dropped, so one can mark a cut."""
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
        self.text = rows.texts[index].as_py().strip()
        self.line = int(rows.lines[index])
        self.kinds = list(map(roles.kind_of, self.cells))
        self.plain = list(map(roles.plain, self.cells))
        self.names = {n for n in self.plain if n in sure_names or roles.suggested_roles(n)}
        self.questions = self.count(Kind.SQUARE, Kind.FEN)
        sure = len(self.names & sure_names)  # a row of data may have one cell like "knight"
        has_numbers = sure < 2 and self.count(Kind.INDEX, Kind.NUMBER) >= 2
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


def _first_rows(head: bytes, separator: str, skip: int, sure_names: set[str]) -> list[_Row]:
    """Return a sample of the rows below line `skip`, without empty ones and comments."""
    split = Split(head + b"\n", separator, most=4096, line=1, is_last=True)
    is_comment = split.are_comments()
    wanted = np.flatnonzero(split.is_filled & ~is_comment & (split.lines > skip))
    count = np.searchsorted(split.sizes[wanted].cumsum(), _SAMPLE_BYTES).clip(4, roles.SAMPLE_ROWS)
    rows = [_Row(split, index, sure_names) for index in wanted[:count]]
    if rows and wanted[0] and is_comment[wanted[0] - 1] and separator not in BY_LINE:
        above = _Row(split, wanted[0] - 1, sure_names)
        if above.names and len(above.cells) >= max(len(rows[0].cells), 2):
            rows.insert(0, above)  # a header as NumPy writes it: `# start,end`
    return rows


class _Cut:
    """The first rows of a text under one separator: titles, a header, and the sample below."""

    def __init__(self, separator: str, head: bytes, reading: Reading, skip: int = 0) -> None:
        self.separator, self._chosen = separator, reading.columns
        rows = _first_rows(head, separator, skip, roles.sure_names(reading))
        self.header = self._named_header(rows) or self._unknown_header(rows)
        top = 0
        if self.header:
            top = rows.index(self.header) + 1
        elif len(rows) > 1 and rows[0].text.isdecimal():  # a contest's input counts its rows
            top = 1 if len(rows[1].cells) > 1 or rows[1].kinds == [Kind.FEN] else 0
        self.titles = [row for row in rows[:top] if row is not self.header]
        self.sample = rows[top:]
        self.skip = rows[top - 1].line if top else skip
        self.widths = [len(row.cells) for row in (self.header, *self.sample) if row] or [0]
        self.width = mode(reversed(self.widths)) if separator == SPACES else max(self.widths)
        if self.header:
            self.width = len(self.header.cells) + self.header.is_one_short(self.sample)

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
        names = len(self.header.names) if self.header else 0
        is_spaced = self.separator == SPACES
        questions = [row for row in self.sample if row.questions]
        is_table = all(re.search("[,;|\t]", row.text) for row in self.sample)
        is_prose = is_table and not names and self.sample[:1] != questions[:1]
        if is_spaced and (is_prose or "moves" in self._chosen):  # in which e4 is a word
            questions = []
        return (
            0 if is_spaced else names,
            sum(_understood(cell) for row in questions for cell in row.cells),
            sum(row.questions for row in questions),
            names,
            min(self.widths) > 1 and not is_spaced,
        )

    def is_epd(self, suffix: str) -> bool:
        """Tell lines that begin with a FEN and go on in any way from a table that begins so."""
        rows = [row for row in self.sample if _FEN.match(row.text)]
        if not rows or self.width == 1:
            return bool(rows) and not (self.header and suffix in (".csv", ".tsv"))
        if (self.header and self.header.names) or self._chosen.keys() - {"fen"}:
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
        is_free = not self.header and self._chosen.keys() <= {"fen"}
        return is_free and any(" " in fen or not is_table for fen in bare)


def _understood(cell: str) -> int:
    """Count the characters of a cell that are part of a question, less any separators."""
    if fen := _FEN.match(cell.strip(roles.BLANKS)):
        return fen.end()
    is_known = roles.kind_of(cell) in (Kind.SQUARE, Kind.TARGET, Kind.MASK)
    return sum(map(str.isalnum, cell)) if is_known and not re.search("[;|]", cell) else 0


def _are_numbered(names: list[str]) -> bool:
    """Tell names such as `0,1` and `V1,V2`, which programs give to columns that have none."""
    names = names[1:] if names[0] == "" else names  # above the index
    stem = names[0][:-1]
    runs = ([f"{stem}{first + n}" for n in range(len(names))] for first in (0, 1))
    return names in runs if stem.isidentifier() else names == list(map(str, range(len(names))))


def _best_cut(head: bytes, suffix: str, reading: Reading) -> _Cut:
    if declared := re.match(_DECLARATION, head):
        return _Cut(declared[1].decode(), head, reading, skip=len(declared[0].splitlines()))
    separators = [",", *(each for each in "\t;|" if ord(each) in head), SPACES]
    cut = max((_Cut(each, head, reading) for each in separators), key=_Cut.merit)
    is_epd = cut.is_epd(suffix)
    if (is_epd or cut.separator == SPACES or cut.width == 1) and cut.has_labels():
        return _Cut(LABELLED, head, reading)
    return _Cut(WHOLE_LINE, head, reading) if is_epd else cut


def read_delimited(name: str, head: bytes, rest: Any, reading: Reading, say: Say) -> Source:
    """Find the separator and the header in the head of a text, and return all its rows."""
    suffix = batches.suffix_of(name)
    cut = _best_cut(head, suffix, reading)
    if not 0 < cut.width <= _MOST_COLUMNS:
        fault = f"over {_MOST_COLUMNS:,} columns, the limit" if cut.width else "no rows"
        raise ValueError(f"{name} holds {fault}")
    for row in [] if cut.header else cut.sample:
        if len(row.names) > 1 + row.questions and len(row.cells) == cut.width:
            raise ValueError(f"line {row.line} looks like the header; remove the rows above it")
    if cut.titles:
        say(f"dropped {counted(len(cut.titles), 'line')} at the top: {shown(cut.titles[0].text)}")
    names = cut.header.cells if cut.header else []
    if 0 < len(names) < cut.width:
        say("the header is one cell short: reading column 1 as row names, as R writes them")

    def read() -> Iterator[pa.RecordBatch]:
        comments, open_quotes = batches.Places(), batches.Places()
        for rows in read_rows(chain([head], rest), cut.separator, cut.width):
            is_kept = rows.is_filled & (rows.lines > cut.skip)
            if cut.separator in BY_LINE or not cut.header:
                is_comment = rows.are_comments()
                comments.add(rows.lines[is_comment])
                is_kept &= ~is_comment
            open_quotes.add(rows.lines[rows.has_open_quote & is_kept])
            yield _batch(rows, np.flatnonzero(is_kept), cut)
        if comments.count:
            say(f"{comments.describe('line')}: dropped as a comment")
        if open_quotes.count:
            say(f"{open_quotes.describe('line')}: a quote that is never closed stays in its cell")

    schema = pa.schema((each, "str") for each in [""] * (cut.width - len(names)) + names)
    separator = "," if cut.separator in BY_LINE else cut.separator
    kind = "tsv" if separator == "\t" and suffix != ".csv" else "csv"  # CSV may have tabs too
    return Source(kind, schema, read(), "line", separator, has_header=bool(names))


def _batch(rows: Split, kept: batches.Rows, cut: _Cut) -> pa.RecordBatch:
    """Pad the short rows. The long ones are faults, and keep the excess in their last cell."""
    width = cut.width
    cells, bounds = rows.cells.values, rows.cells.offsets.to_numpy()
    widths = np.diff(bounds)[kept]
    indices = np.arange(width, dtype=np.int32)[:, None]
    places = bounds[kept] + indices  # for each column, where its cells are
    if (widths < width).any():
        places[indices >= widths] = len(cells)
        cells = pa.concat_arrays([cells, pa.array([""])])
    columns = [pa.DictionaryArray.from_arrays(each, cells, safe=False) for each in places]
    long = np.flatnonzero(widths > width)
    if all(row.kinds[width:] == [Kind.BLANK] for row in cut.sample):  # rows end in a separator
        is_blank = [not cell.strip() for cell in cells.take(places[-1, long] + 1).to_pylist()]
        long = long[~np.array(is_blank, bool) | (widths[long] > width + 1)]
    gap = " " if cut.separator in BY_LINE else cut.separator
    if len(long):
        excess = batches.each(lambda row: gap.join(row[width - 1 :]), rows.cells.take(kept[long]))
        columns[-1] = batches.replaced(batches.as_text(columns[-1]), long, excess)
    faults = {row: f"{widths[row]} cells for {counted(width, 'column')}" for row in long.tolist()}
    for row in np.flatnonzero(rows.line_counts[kept] > 1).tolist():
        if any(_holds_rows(cell, gap, width) for cell in rows.cells[kept[row]].as_py()):
            faults[row] = "two stray quotes have joined several rows into this one; remove them"
    return batches.batch_of(columns, rows.lines[kept], faults)


def _holds_rows(cell: str, separator: str, width: int) -> bool:
    """Tell what lies between two stray quotes, which makes a well-formed cell, from a long note."""
    gap = re.escape(separator)
    question = rf" *+(?:{SQUARE}|{BOARD}[^{gap}\r\n]*+) *+"
    like_rows = re.search(rf"{gap}{question}[{gap}\r\n]|[\r\n]{question}(?:{gap}|$)", cell)
    return bool(like_rows) and cell.count(separator) >= width - 1 and len(cell.splitlines()) > 1

"""The reader of CSV, TSV, `g2 a8` lines and EPD. Every cell stays text, as it was written."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import chain

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
from numpy.typing import NDArray

from knightfast._errors import counted, shown
from knightfast._files import strings
from knightfast._files.block import Block, Table, numbered_name
from knightfast._files.reading import content, quoting
from knightfast._files.reading.columns import count_names, roles_by_content, roles_by_name
from knightfast._files.reading.layout import (
    SPACES,
    WHOLE_LINE,
    Layout,
    are_placeholders,
    find_layout,
)
from knightfast._files.reading.source import Source
from knightfast._files.reading.text import Lines, line_ends, with_few_cells
from knightfast._files.request import Request
from knightfast._files.summary import Doubt, Doubts


def read_delimited(
    source: Source, head: Lines, rest: Iterator[Lines], request: Request, doubts: Doubts
) -> Table:
    """Find the layout and the roles in a text's first lines, and return its table."""
    note = source.progress.note
    layout = find_layout(head, source.extension, request)
    if layout.titles:
        title = layout.separator.join(filter(None, layout.titles[0].cells))
        note(f"dropped {counted(len(layout.titles), 'title row')} above the header: {shown(title)}")
    if layout.has_row_names:
        note("the header is one cell short: reading column 1 as row names, as R writes them")
    if layout.header:
        names = layout.header.cells
        if are_placeholders(names) and layout.sample and not request.columns:
            roles = roles_by_content(layout.sample, layout.width, request, note, "no column names")
        else:
            roles = roles_by_name(names, request, note)
        if not count_names(names, request):
            note(f"reading line {head.after(layout.header.start).first} as the header")
    elif layout.sample:
        roles = roles_by_content(layout.sample, layout.width, request, note)
        labels = {index: role for role, index in roles.items()}
        names = [labels.get(index, numbered_name(index)) for index in range(layout.width)]
    else:
        raise ValueError(f"{source.name} holds no rows")

    parser = _Parser(layout, doubts)
    blocks: Iterator[Lines] = chain([head.after(layout.start)], rest)
    separator = ","
    if layout.separator not in (SPACES, WHOLE_LINE):
        separator = layout.separator
        blocks = quoting.whole_rows(blocks, separator)
    blocks = with_few_cells(blocks, layout.width, partial(_row_ends, layout.separator))
    return Table(
        pa.schema([(name, pa.string()) for name in names]),
        roles,
        (partial(parser.parse, lines) for lines in blocks if lines.data),
        "tsv" if separator == "\t" else "csv",
        separator,
    )


def _row_ends(separator: str, data: bytes) -> Iterator[int]:
    if separator in (SPACES, WHOLE_LINE) or b'"' not in data:
        return line_ends(data)
    return (row.end for row in quoting.split_rows(data, separator))


class _Parser:
    """Turns whole rows of text into a block."""

    def __init__(self, layout: Layout, doubts: Doubts) -> None:
        self._separator = layout.separator
        self._width = layout.width
        self._spare = layout.ends_rows_with_separator
        self._doubts = doubts

    def parse(self, lines: Lines) -> Block:
        data, separator = lines.data, self._separator
        has_quotes = b'"' in data and separator not in (SPACES, WHOLE_LINE)
        faults: dict[int, str] = {}
        unclosed: list[int] = []
        if separator == WHOLE_LINE:
            columns = [_split_lines(data.replace(b"\0", b""))]
        elif separator == SPACES:
            columns, faults = self._squared(_split_words(data.replace(b"\0", b"")))
        elif regular := self._read_regular(data, has_quotes):
            columns = regular
        elif has_quotes:
            rows = list(quoting.split_rows(data, separator))
            cells = pa.array([row.cells for row in rows], pa.list_(pa.string()))
            columns, faults = self._squared(cells)
            unclosed = [index for index, row in enumerate(rows) if row.unclosed]
        else:
            columns, faults = self._squared(pc.split_pattern(_split_lines(data), separator))

        numbers = np.arange(lines.first, lines.first + len(columns[0]))
        if has_quotes:
            numbers = self._allow_for_line_breaks(columns, numbers)
            self._doubts.add(Doubt.STRAY_QUOTE, numbers[unclosed])
        return _without_empty_rows(Block(columns, numbers, faults), separator)

    def _read_regular(self, data: bytes, has_quotes: bool) -> list[pa.StringArray] | None:
        """Return the columns by Arrow's parser, the fast way, if no row or quote is odd."""
        if has_quotes and not quoting.is_tidy(data, self._separator):
            return None
        names = [str(index) for index in range(self._width)]
        with suppress(pa.ArrowInvalid):  # a row of another width
            table = pyarrow.csv.read_csv(
                pa.BufferReader(data),
                pyarrow.csv.ReadOptions(
                    column_names=names, use_threads=False, block_size=len(data) + 1
                ),
                pyarrow.csv.ParseOptions(
                    delimiter=self._separator,
                    newlines_in_values=has_quotes,
                    ignore_empty_lines=False,  # they count for the line numbers
                ),
                pyarrow.csv.ConvertOptions(
                    column_types=dict.fromkeys(names, pa.string()), check_utf8=False
                ),
            )
            return [column.chunk(0) for column in table.combine_chunks().columns]
        return None

    def _squared(self, rows: pa.ListArray) -> tuple[list[pa.StringArray], dict[int, str]]:
        """Pad the short rows. The long ones are faults, and keep the excess in their last cell."""
        bounds = rows.offsets.to_numpy()
        starts, widths = bounds[:-1], np.diff(bounds)
        cells = pa.concat_arrays([rows.values, pa.array([""])])

        def column(index: int) -> pa.StringArray:
            return cells.take(np.where(index < widths, starts + index, len(cells) - 1))

        columns = [column(index) for index in range(self._width)]
        is_long = widths > self._width
        if self._spare:
            is_long &= (widths > self._width + 1) | ~strings.are_blank(column(self._width))
        long = np.flatnonzero(is_long)
        if len(long):
            excess = pc.binary_join(
                pc.list_slice(rows.take(long), self._width - 1), self._separator
            )
            columns[-1] = strings.rewrite(columns[-1], long, lambda _: excess)
        expected = counted(self._width, "column")
        return columns, {row: f"{widths[row]} cells for {expected}" for row in long.tolist()}

    def _allow_for_line_breaks(
        self, columns: list[pa.StringArray], numbers: NDArray[np.int64]
    ) -> NDArray[np.int64]:
        """Return the line of each row, given that cells may span lines."""
        sep = quoting.escaped(self._separator)
        question = rf" *(?:{content.SQUARE}|{content.BOARD}[^{sep}\r\n]*) *"
        like_a_row = rf"{sep}{question}[{sep}\r\n]|[\r\n]{question}{sep}"
        breaks = np.zeros(len(numbers), np.int64)
        suspect = np.zeros(len(numbers), bool)
        for column in columns:
            if strings.holds_any(column, b"\r\n"):
                inside = pc.count_substring_regex(column, r"\r\n?|\n").to_numpy()
                breaks += inside
                # Two stray quotes make a well-formed cell of all that lies between them.
                is_wide = pc.count_substring(column, self._separator).to_numpy() >= self._width - 1
                wide = np.flatnonzero(is_wide & (inside > 0))
                suspect[strings.matching(column, wide, like_a_row)] = True
        numbers = numbers + np.cumsum(breaks) - breaks
        self._doubts.add(Doubt.SWALLOWED_ROWS, numbers[suspect])
        return numbers


def _split_lines(data: bytes) -> pa.StringArray:
    if b"\r" in data:
        data = data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    return pc.split_pattern(pa.array([data[:-1]], pa.string()), "\n").values


def _split_words(data: bytes) -> pa.ListArray:
    lines = _split_lines(data)
    if b'"' in data:
        return pa.array(map(quoting.split_words, lines.to_pylist()), pa.list_(pa.string()))
    return pc.utf8_split_whitespace(pc.utf8_trim_whitespace(lines))


def _without_empty_rows(block: Block, separator: str) -> Block:
    *others, last = block.columns
    is_empty = np.ones(len(last), bool)
    for column in others:
        is_empty &= strings.are_blank(column)
        if not is_empty.any():
            return block
    # The last cell of a long row of bare separators holds some of them.
    is_empty &= strings.are_blank(pc.utf8_trim(last, separator + strings.BLANKS))
    kept = np.flatnonzero(~is_empty)
    faults = {
        int(np.searchsorted(kept, row)): fault
        for row, fault in block.faults.items()
        if not is_empty[row]
    }
    return Block([column.take(kept) for column in block.columns], block.lines[kept], faults)

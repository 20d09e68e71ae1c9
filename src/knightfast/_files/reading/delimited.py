"""The reader of CSV, TSV, `g2 a8` lines and EPD. Every cell stays text, as it was written."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from itertools import chain

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from knightfast._errors import counted, shown
from knightfast._files import strings
from knightfast._files.block import Block, Faults, Table, numbered_name
from knightfast._files.reading import quoting, rows
from knightfast._files.reading.columns import count_names, find_roles
from knightfast._files.reading.content import BOARD, SAMPLE_ROWS, SQUARE, Kind, count_kinds
from knightfast._files.reading.layout import MAX_COLUMNS, find_layout, has_row_names, preamble_end
from knightfast._files.reading.source import Source
from knightfast._files.reading.text import Lines, line_ends, with_few_cells
from knightfast._files.reading.unquoted import read_unquoted
from knightfast._files.request import Note, Request
from knightfast._files.summary import Doubt, Doubts


def read_delimited(
    source: Source, blocks: Iterator[Lines], request: Request, doubts: Doubts
) -> Table:
    """Find the layout and the roles in a text's first lines, and return its table."""
    note = source.progress.note
    for head in blocks:
        if preamble_end(head.data) < len(head.data):
            break
        doubts.add(Doubt.COMMENT, head.first + rows.comments(head.data, line_ends(head.data)))
    if head.after(preamble_end(head.data)).count < SAMPLE_ROWS and (more := next(blocks, None)):
        head = Lines(head.data + more.data, head.first)
    layout = find_layout(head.data, source.extension, request)
    header, sample, width = layout.header, [row.cells for row in layout.sample], layout.width
    if not 0 < width <= MAX_COLUMNS:
        problem = f"over {MAX_COLUMNS:,} columns, the limit; leave some out" if width else "no rows"
        raise ValueError(f"{source.name} holds {problem}")
    _note_dropped(head.data[layout.above.start : layout.above.stop], bool(header), note)
    names = header.cells if header else None
    if names and has_row_names(names, layout.sample, request):
        note("the header is one cell short: reading column 1 as row names, as R writes them")
        names, width = ["", *names], width + 1
    for row in [] if header else layout.sample:
        if count_names(row.cells, request) > 1 + count_kinds(row.cells) and (
            layout.separator != rows.SPACES or len(row.cells) == width
        ):
            raise ValueError(
                f"line {head.after(row.start).first} looks like the header, but a line above it "
                "looks like a question; move the header to the top, or remove what is above it"
            )

    columns = [[cells[i] if i < len(cells) else "" for cells in sample] for i in range(width)]
    roles = find_roles(names, columns, request, note)
    if header and not count_names(header.cells, request):
        note(f"reading line {head.after(header.start).first} as the header")
    labels = {index: role for role, index in roles.items()}
    names = names or [labels.get(index, numbered_name(index)) for index in range(width)]

    separator = layout.separator
    spare = all(len(cells) == width + 1 and count_kinds(cells[-1:], Kind.BLANK) for cells in sample)
    has_comments = separator in rows.BY_LINE or not header
    parser = _Parser(separator, width, spare and bool(sample), has_comments, doubts)
    blocks = chain([head.after(header.end if header else layout.above.stop)], blocks)
    if separator not in rows.BY_LINE:
        blocks = quoting.whole_rows(blocks, separator)
    blocks = with_few_cells(blocks, width, lambda data: rows.split(data, separator).ends)
    return Table(
        pa.schema([(name, pa.string()) for name in names]),
        roles,
        (partial(parser.parse, lines) for lines in blocks if lines.data),
        "tsv" if separator == "\t" else "csv",
        "," if separator in rows.BY_LINE else separator,
    )


def _note_dropped(above: bytes, has_header: bool, note: Note) -> None:
    titles = list(filter(None, (line.strip(' \t,;|"') for line in above.decode().splitlines())))
    if titles and has_header:
        note(f"dropped {counted(len(titles), 'title row')} above the header: {shown(titles[0])}")
    elif titles:
        note(f"dropped the first line, {shown(titles[-1])}, which seems to be the count of rows")


@dataclass(frozen=True)
class _Parser:
    """Turns whole rows of text into a block."""

    separator: str
    width: int
    ends_rows_with_separator: bool
    has_comments: bool
    doubts: Doubts

    def parse(self, lines: Lines) -> Block:
        data, separator = lines.data, self.separator
        if separator not in rows.BY_LINE:
            block = read_unquoted(data, lines.first, separator, self.width)
            if block and not (self.has_comments and len(rows.comments(data, line_ends(data)))):
                return block
        split = rows.split(data, separator)
        numbers = lines.first + np.append(0, np.searchsorted(line_ends(data), split.ends[:-1]) + 1)
        self.doubts.add(Doubt.STRAY_QUOTE, numbers[split.unclosed])
        if len(numbers) < lines.count:
            self.doubts.add(Doubt.SWALLOWED_ROWS, numbers[self._holding_rows(split.cells)])
        is_kept = rows.are_filled(split)
        if self.has_comments:
            comments = rows.comments(data, split.ends)
            self.doubts.add(Doubt.COMMENT, numbers[comments])
            is_kept[comments] = False
        return self._squared(split.cells.filter(is_kept), numbers[is_kept])

    def _holding_rows(self, table: pa.ListArray) -> strings.Rows:
        """Two stray quotes make a well-formed cell of all that lies between them."""
        sep, cells = re.escape(self.separator), table.values
        question = rf" *(?:{SQUARE}|{BOARD}[^{sep}\r\n]*) *"
        is_wide = pc.count_substring(cells, self.separator).to_numpy() >= self.width - 1
        broken = strings.holding(cells, b"\r\n")
        like_a_row = rf"{sep}{question}[{sep}\r\n]|[\r\n]{question}{sep}"
        suspects = strings.matching(cells, broken[is_wide[broken]], like_a_row)
        return np.unique(np.searchsorted(table.offsets.to_numpy(), suspects, "right") - 1)

    def _squared(self, table: pa.ListArray, numbers: strings.Rows) -> Block:
        """Pad the short rows. The long ones are faults, and keep the excess in their last cell."""
        bounds, width = table.offsets.to_numpy(), self.width
        widths, indices = np.diff(bounds), np.arange(width + 1, dtype=np.int32)[:, None]
        cells = pa.concat_arrays([table.values, pa.array([""])])
        places = np.where(indices < widths, bounds[:-1] + indices, len(cells) - 1)
        *columns, spare = map(cells.take, places)
        is_long = widths > width
        if self.ends_rows_with_separator:
            is_long &= (widths > width + 1) | ~strings.are_blank(spare)
        long = np.flatnonzero(is_long)
        gap = " " if self.separator in rows.BY_LINE else self.separator
        excess = pc.binary_join(pc.list_slice(table.take(long), width - 1), gap)
        columns[-1] = strings.rewrite(columns[-1], long, lambda _: excess)
        counts, expected = pa.array(widths[long]).cast(pa.string()), counted(width, "column")
        faults = Faults(long, strings.concatenate(counts, f" cells for {expected}"))
        return Block(columns, numbers, faults)

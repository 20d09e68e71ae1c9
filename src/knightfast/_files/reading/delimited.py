"""The reader of CSV, TSV, `g2 a8` lines and EPD. Every cell stays text, as it was written."""

import re
from collections.abc import Iterator
from functools import partial
from itertools import chain

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from knightfast._errors import counted, shown
from knightfast._files import strings
from knightfast._files.block import Block, Faults, Table, numbered_name
from knightfast._files.reading import quoting, rows
from knightfast._files.reading.columns import find_roles
from knightfast._files.reading.content import BOARD, SAMPLE_ROWS, SQUARE, Kind
from knightfast._files.reading.layout import MAX_COLUMNS, Layout, find_layout, preamble_end
from knightfast._files.reading.source import Source
from knightfast._files.reading.text import Lines, line_ends, with_few_cells
from knightfast._files.reading.unquoted import read_unquoted
from knightfast._files.request import Request
from knightfast._files.summary import Doubt, Doubts

_SAMPLE_CELLS = 1 << 17


def read_delimited(
    source: Source, blocks: Iterator[Lines], request: Request, doubts: Doubts
) -> Table:
    """Find the layout and the roles in a text's first lines, and return its table."""
    for head in blocks:
        if (start := preamble_end(head.data)) < len(head.data):
            break
        doubts.add(Doubt.COMMENT, head.first + rows.comments(head.data, line_ends(head.data)))
    if head.after(start).count < SAMPLE_ROWS and (more := next(blocks, None)):
        head = Lines(head.data + more.data, head.first)
    layout = find_layout(head.data, source.extension, request)
    separator, width = layout.separator, layout.width
    if not 0 < width <= MAX_COLUMNS:
        problem = f"over {MAX_COLUMNS:,} columns, the limit; leave some out" if width else "no rows"
        raise ValueError(f"{source.name} holds {problem}")
    for remark in _remarks(layout, head):
        source.progress.note(remark)

    names = [""] * layout.has_row_names + layout.header.cells if layout.header else []
    first = layout.sample[: _SAMPLE_CELLS // width]
    sample = [["".join(row.cells[i : i + 1]) for row in first] for i in range(width)]
    roles = find_roles(names, sample, request, source.progress.note)
    labels = {index: role for role, index in roles.items()}
    names = names or [labels.get(index, numbered_name(index)) for index in range(width)]

    blocks = chain([head.after(layout.start)], blocks)
    if separator in rows.BY_LINE:
        blocks = with_few_cells(blocks, width)
    else:
        blocks = quoting.whole_rows(blocks, separator)
        blocks = with_few_cells(blocks, width, partial(quoting.row_ends, separator=separator))
    return Table(
        pa.schema([(name, pa.string()) for name in names]),
        roles,
        (partial(_parse, lines, layout, doubts) for lines in blocks if lines.data),
        "tsv" if separator == "\t" else "csv",
        "," if separator in rows.BY_LINE else separator,
    )


def _remarks(layout: Layout, head: Lines) -> Iterator[str]:
    """Say how the first lines were read, and refuse a header that stands below a question."""
    titles = list(filter(None, (line.strip(' \t,;|"') for line in layout.titles.splitlines())))
    if titles:
        yield f"dropped {counted(len(titles), 'title row')} above the header: {shown(titles[0])}"
    if layout.count:
        yield f"dropped the first line, {shown(layout.count.text)}, as the count of the rows"
    if layout.has_row_names:
        yield "the header is one cell short: reading column 1 as row names, as R writes them"
    if layout.header and not layout.header.names:
        yield f"reading line {head.after(layout.header.start).first} as the header"
    for row in [] if layout.header else layout.sample:
        is_prose = layout.separator == rows.SPACES and len(row.cells) != layout.width
        if len(row.names) > 1 + row.questions and not is_prose:
            raise ValueError(
                f"line {head.after(row.start).first} looks like the header, but a line above it "
                "looks like a question; move the header to the top, or remove what is above it"
            )


def _parse(lines: Lines, layout: Layout, doubts: Doubts) -> Block:
    data, separator = lines.data, layout.separator
    has_comments = separator in rows.BY_LINE or not layout.header
    has_comments = has_comments and len(rows.comments(data, line_ends(data))) > 0
    is_plain = separator not in rows.BY_LINE and not has_comments
    if is_plain and (block := read_unquoted(data, lines.first, separator, layout.width)):
        return block
    split = rows.split(data, separator)
    numbers = np.arange(lines.first, lines.first + len(split.ends))
    if len(numbers) < lines.count:  # some cell spans lines
        numbers[1:] = lines.first + np.searchsorted(line_ends(data), split.ends[:-1], "right")
        doubts.add(Doubt.SWALLOWED_ROWS, numbers[_holding_rows(split.cells, layout)])
    doubts.add(Doubt.STRAY_QUOTE, numbers[split.unclosed])
    is_kept = rows.are_filled(split)
    if has_comments:
        doubts.add(Doubt.COMMENT, numbers[comments := rows.comments(data, split.ends)])
        is_kept[comments] = False
    return _squared(split.cells, np.flatnonzero(is_kept), numbers[is_kept], layout)


def _holding_rows(table: pa.ListArray, layout: Layout) -> strings.Rows:
    """Two stray quotes make a well-formed cell of all that lies between them."""
    sep, cells = re.escape(layout.separator), table.values
    question = rf" *(?:{SQUARE}|{BOARD}[^{sep}\r\n]*) *"
    is_wide = pc.count_substring(cells, layout.separator).to_numpy() >= layout.width - 1
    broken = strings.holding(cells, b"\r\n")
    like_a_row = rf"{sep}{question}[{sep}\r\n]|[\r\n]{question}{sep}"
    suspects = strings.matching(cells, broken[is_wide[broken]], like_a_row)
    return np.unique(np.searchsorted(table.offsets.to_numpy(), suspects, "right") - 1)


def _squared(table: pa.ListArray, kept: strings.Rows, lines: strings.Rows, layout: Layout) -> Block:
    """Pad the short rows. The long ones are faults, and keep the excess in their last cell."""
    bounds, width = table.offsets.to_numpy(), layout.width
    widths, indices = np.diff(bounds)[kept], np.arange(width + 1, dtype=np.int32)[:, None]
    cells = pa.concat_arrays([table.values, pa.array([""])])
    places = np.where(indices < widths, bounds[kept] + indices, len(cells) - 1)
    *columns, spare = map(cells.take, places)
    is_long = widths > width
    if layout.sample and all(row.kinds[width:] == [Kind.BLANK] for row in layout.sample):
        is_long &= (widths > width + 1) | ~strings.are_blank(spare)  # rows end in a separator
    long = np.flatnonzero(is_long)
    gap = " " if layout.separator in rows.BY_LINE else layout.separator
    excess = pc.binary_join(pc.list_slice(table.take(kept[long]), width - 1), gap)
    columns[-1] = strings.rewrite(columns[-1], long, lambda _: excess)
    counts = pa.array(widths[long]).cast(pa.string())
    reasons = strings.concatenate(counts, f" cells for {counted(width, 'column')}")
    return Block(columns, lines, Faults(long, reasons))

"""The reader of CSV, TSV, `g2 a8` lines and EPD. Every cell stays text, as it was written."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain

import numpy as np
import pyarrow as pa

from knightfast._errors import counted, shown
from knightfast._files import values
from knightfast._files.clues import BOARD, SQUARE, Choices, Kind
from knightfast._files.layout import MOST_COLUMNS, Layout, find_layout
from knightfast._files.rows import BY_LINE, Split, read_rows
from knightfast._files.source import Notes, Source, batch_of, most_rows, suffix_of

_COMMENT = "dropped as a comment"
_OPEN_QUOTE = "a quote that is never closed was read as an ordinary character"
_JOINED_ROWS = "two stray quotes have joined several rows into this one; remove the quotes"


def read_delimited(
    name: str, head: bytes, rest: Iterable[bytes], choices: Choices, notes: Notes
) -> Source:
    """Find the layout in the head of a text, and return its rows."""
    layout = find_layout(head + b"\n", suffix_of(name), choices)
    if layout.width > MOST_COLUMNS:
        raise ValueError(f"{name} holds over {MOST_COLUMNS:,} columns, the limit; leave some out")
    splits = read_rows(chain([head], rest), layout.separator, most_rows(layout.width or 1))
    first = next(splits)  # a line that is too long has spoilt the layout, and is refused here
    if not layout.width:
        raise ValueError(f"{name} holds no rows")
    if titles := [row.text.strip(' \t,;|"') for row in layout.titles]:
        notes.say(
            f"dropped {counted(len(titles), 'title row')} above the header: {shown(titles[0])}"
        )
    if layout.count:
        notes.say(f"dropped the first line, {shown(layout.count.text)}, as the count of the rows")
    for row in [] if layout.header else layout.sample:
        if len(row.names) > 1 + row.questions and len(row.cells) == layout.width:
            raise ValueError(
                f"line {row.line} looks like the header, but a line above it looks like a "
                "question; move the header to the top, or remove what is above it"
            )
    if layout.has_row_names:
        notes.say("the header is one cell short: reading column 1 as row names, as R writes them")
    names = layout.header.cells if layout.header else []
    return Source(
        "tsv" if layout.separator == "\t" else "csv",
        pa.schema((name, pa.string()) for name in [""] * (layout.width - len(names)) + names),
        (_batch(rows, layout, notes) for rows in chain([first], splits)),
        separator="," if layout.separator in BY_LINE else layout.separator,
        has_header=bool(layout.header),
    )


def _batch(rows: Split, layout: Layout, notes: Notes) -> pa.RecordBatch:
    """Pad the short rows. The long ones are faults, and keep the excess in their last cell."""
    is_kept = rows.is_filled & (rows.lines > layout.last_skipped_line)
    if layout.separator in BY_LINE or not layout.header:
        is_comment = rows.are_comments()
        notes.about_lines[_COMMENT].add(rows.lines[is_comment])
        is_kept &= ~is_comment
    notes.about_lines[_OPEN_QUOTE].add(rows.lines[rows.has_open_quote & is_kept])

    kept, width, bounds = np.flatnonzero(is_kept), layout.width, rows.cells.offsets.to_numpy()
    widths, indices = np.diff(bounds)[kept], np.arange(width, dtype=np.int32)[:, None]
    cells, places = rows.cells.values, bounds[kept] + indices
    if (widths < width).any():
        cells = pa.concat_arrays([cells, pa.array([""])])
        places[indices >= widths] = len(cells) - 1
    columns = list(map(cells.take, places))

    is_long = widths > width
    if all(row.kinds[width:] == [Kind.BLANK] for row in layout.sample):  # rows end in a separator
        ends_blank = np.ones(len(kept), bool)
        ends_blank[values.matching(cells.take(bounds[kept + 1] - 1), r"\S")] = False
        is_long &= (widths > width + 1) | ~ends_blank
    long, gap = np.flatnonzero(is_long), " " if layout.separator in BY_LINE else layout.separator
    excess = values.each(lambda row: gap.join(row[width - 1 :]))(rows.cells.take(kept[long]))
    columns[-1] = values.rewritten(columns[-1], long, lambda _: excess)
    faults = {row: f"{widths[row]} cells for {counted(width, 'column')}" for row in long.tolist()}
    for row in np.flatnonzero(rows.line_counts[kept] > 1).tolist():
        if any(_holds_rows(cell, layout) for cell in rows.cells[kept[row]].as_py()):
            faults[row] = _JOINED_ROWS
    return batch_of(columns, rows.lines[kept], faults)


def _holds_rows(cell: str, layout: Layout) -> bool:
    """Two stray quotes make a well-formed cell of all that lies between them."""
    if cell.count(layout.separator) < layout.width - 1 or not re.search("[\r\n]", cell):
        return False
    gap = re.escape(layout.separator)
    question = rf" *+(?:{SQUARE}|{BOARD}[^{gap}\r\n]*+) *+"
    return bool(re.search(rf"{gap}{question}[{gap}\r\n]|[\r\n]{question}(?:{gap}|$)", cell))

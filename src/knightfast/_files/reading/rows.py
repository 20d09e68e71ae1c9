"""Lines become rows of cells, in any layout; and which of the rows say nothing."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from knightfast._files import strings
from knightfast._files.reading.content import BOARD, POSITION, SQUARE
from knightfast._files.reading.quoting import Split, split_rows
from knightfast._files.reading.text import line_ends

SPACES, WHOLE_LINE, LABELLED = BY_LINE = ("white space", "none", "before a FEN")
"""The separators of `g2 a8` lines, of EPD lines, and of `start: FEN` lines."""

_LABEL = rf"\d|\w*+[,;|]\S|\w++(?:\t\S| ++(?:{SQUARE} ++{SQUARE}|{BOARD}))"
COMMENT = rf"[ \t]*+[#%](?!{_LABEL})"
"""How a comment begins. In `#1 g2` and `#id,start,end` the mark begins a label."""

_ROUTE = rf"^({SQUARE})(?: *(?:-*>|=>|→) *({SQUARE})\b|(?: *[-\x{{2013}}] *)?({SQUARE})$)"
_WORD = re.compile(r'"([^"]*+(?:""[^"]*+)*+)"(?!\S)|(\S+)')


def split(data: bytes, separator: str) -> Split:
    """Return the rows of some whole lines."""
    if separator not in BY_LINE:
        return split_rows(data, separator)
    ends = line_ends(data)
    lines = pc.ascii_rtrim(strings.between(data, np.append(0, ends)), "\r\n")
    if b"\0" in data:
        lines = pc.replace_substring(lines, "\0", "")
    if separator == LABELLED:
        lines = pc.replace_substring_regex(lines, rf"\s*({POSITION})", "\0\\1", max_replacements=1)
    if separator != SPACES:
        return Split(pc.split_pattern(lines, "\0"), ends)
    lines = pc.utf8_trim_whitespace(lines)
    if len("g2a8") in strings.lengths(lines) or strings.holds_any(lines, "->→".encode()):
        lines = pc.replace_substring_regex(lines, _ROUTE, r"\1 \2\3")
    if b'"' not in data:
        return Split(pc.utf8_split_whitespace(lines), ends)
    return Split(pa.array(map(_words, lines.to_pylist()), pa.list_(pa.string())), ends)


def _words(line: str) -> list[str]:
    """R puts cells in quotes."""
    return [plain or quoted.replace('""', '"') for quoted, plain in _WORD.findall(line)] or [""]


def are_filled(rows: Split) -> strings.Flags:
    """Tell the rows that have something in a cell."""
    starts = rows.cells.offsets.to_numpy()[:-1]
    return ~np.logical_and.reduceat(strings.are_blank(rows.cells.values), starts)


def comments(data: bytes, ends: strings.Rows) -> strings.Rows:
    """Return the rows that are comments, given where each ends."""
    starts, is_comment = np.append(0, ends[:-1]), re.compile(COMMENT.encode()).match
    suspects = np.flatnonzero(strings.among(np.frombuffer(data, np.uint8)[starts], b"#% \t"))
    return suspects[[bool(is_comment(data, start)) for start in starts[suspects].tolist()]]

"""Picks the reader by what the input holds, as its name may be wrong or missing."""

import os
import re
from itertools import chain

from knightfast._files.block import Table
from knightfast._files.reading import document, foreign
from knightfast._files.reading.delimited import read_delimited
from knightfast._files.reading.jsonl import read_jsonl
from knightfast._files.reading.parquet import is_parquet, read_parquet
from knightfast._files.reading.pgn import is_pgn, read_pgn
from knightfast._files.reading.source import Source
from knightfast._files.reading.text import read_lines
from knightfast._files.request import Request
from knightfast._files.summary import Doubts
from knightfast._streams import Content, is_zip, narrowed, peek, zip_members

# An object on one of the first lines; what stands above it will be a bad row.
_JSON_LINES = re.compile(rb'\s*+(?:(?:[#/`][^\r\n]*+|\{\s*+\})\s++)*+\{[ \t]*+"')


def read_table(source: Source, request: Request, doubts: Doubts) -> Table:
    """Return the table in a source, or raise with the reason why it holds none."""
    head, pieces = peek(source.pieces())
    if is_parquet(head):
        return read_parquet(source, pieces, request)
    if is_zip(head):
        archive = source.seekable(pieces)
        source.progress.restart(archive.seek(0, os.SEEK_END), "B")
        if members := list(zip_members(archive, source.name, ".pgn", source.progress.advance)):
            return read_pgn(source.name, members, request)
    foreign.refuse_binary(source.name, head)

    head, pieces = peek(narrowed(pieces))
    foreign.refuse_text(source.name, head)
    if is_pgn(head):
        return read_pgn(source.name, [Content(source.name, pieces)], request)
    unit = "line"
    if is_json := bool(document.OPENING.match(head)):
        pieces, unit = document.as_lines(source, pieces, request)
    blocks = read_lines(pieces, doubts)
    if (first := next(blocks, None)) is None:
        raise ValueError(f"{source.name} is empty")
    blocks = chain([first], blocks)
    is_named_jsonl = source.extension in (".jsonl", ".ndjson") and b"{" in first.data
    if is_json or is_named_jsonl or _JSON_LINES.match(first.data):
        return read_jsonl(source, blocks, request, unit)
    return read_delimited(source, blocks, request, doubts)

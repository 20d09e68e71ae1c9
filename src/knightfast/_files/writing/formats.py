"""Picks the writer: by --format, else by the output's name, else as the input was."""

import pyarrow as pa

from knightfast._files.block import Table
from knightfast._files.reading.source import extensions
from knightfast._files.request import STANDARD_STREAM, Request
from knightfast._files.writing.destination import Sink, is_terminal
from knightfast._files.writing.writers import (
    DelimitedWriter,
    JsonLinesWriter,
    ParquetWriter,
    Writer,
)

_BY_EXTENSION = {
    ".csv": "csv",
    ".tsv": "tsv",
    ".tab": "tsv",
    ".jsonl": "jsonl",
    ".ndjson": "jsonl",
    ".json": "jsonl",
    ".parquet": "parquet",
    ".pq": "parquet",
}
_NOT_WRITTEN = (".xlsx", ".xls", ".ods", ".zip", ".xz", ".lz4", ".7z", ".feather", ".arrow", ".pgn")


def check_output(request: Request) -> None:
    """Refuse, before anything is read, an output that would not be what its name promises."""
    extension = extensions(request.output)[0]
    if request.format is None and extension in _NOT_WRITTEN:
        raise ValueError(
            f"{extension} files are not written; end the name in .csv, .tsv, .jsonl or .parquet"
        )
    if request.format == "parquet" and is_terminal(request.output):
        raise ValueError("Parquet is not for a terminal; name a file with -o")


def named_format(request: Request) -> str | None:
    """Return the format that --format or the output's name asks for, if either does."""
    return request.format or _BY_EXTENSION.get(extensions(request.output)[0])


def choose_writer(request: Request, table: Table, sink: Sink, answers: pa.Schema) -> Writer:
    """Return the writer for a table and its answers."""
    is_for_reading = table.format == "parquet" and request.output == STANDARD_STREAM
    match named_format(request) or ("csv" if is_for_reading else table.format):
        case "parquet":
            return ParquetWriter(sink, table.schema, answers, table.holds_games)
        case "jsonl":
            return JsonLinesWriter(sink, table.schema, answers)
        case "tsv":
            separator = "\t"
        case _:
            # From a.tsv to b.csv is a change of format; a.csv with tabs in it is somebody's CSV.
            is_conversion = table.format == "tsv" and extensions(request.input)[0] != ".csv"
            separator = "," if request.format or is_conversion else table.separator
    return DelimitedWriter(sink, table.schema, answers, separator, request.verbatim)

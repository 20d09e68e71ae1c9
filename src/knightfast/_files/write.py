"""CSV, TSV, JSON Lines and Parquet out."""

import os
import re
import sys
from collections.abc import Iterable
from contextlib import ExitStack
from itertools import chain
from typing import IO, Any, NamedTuple

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from knightfast._files import batches
from knightfast._files.batches import LINE, ORIGINAL, Source, as_text, concatenated, suffix_of
from knightfast._native import join_cells
from knightfast._outputs import Sink, is_same_file, replacing
from knightfast._workers import in_groups

_FORMATS = {".csv": "csv", ".tsv": "tsv", ".tab": "tsv", ".parquet": "parquet", ".pq": "parquet"}
_FORMATS |= dict.fromkeys([".jsonl", ".ndjson", ".json"], "jsonl")
_COMPRESSIONS = {".gz": "gzip", ".bz2": "bz2", ".zst": "zstd"}
_NOT_WRITTEN = {".xlsx", ".xls", ".ods", ".zip", ".xz", ".lz4", ".7z", ".feather", ".arrow", ".pgn"}

_NUMBER = r"\s*+[+-](?=[.,]*+[0-9])[0-9.,]++([eE][+-]?[0-9]++)?%? *+\Z"
_SIGN = r"\s*+[=\uff1d]|([\t\r\n]\s*+)?[-+@\uff0b\uff0d\uff20]"  # plain or of full width
_FORMULA = re.compile(rf"(?!{_NUMBER})({_SIGN})[\W_]*+\w")
_ROW_GROUP_BYTES = 32 << 20


class Writing(NamedTuple):
    """What the command line says about the output."""

    path: str
    format: str | None
    verbatim: bool
    within: int | None
    strict: bool
    workers: int

    def chosen_format(self) -> str | None:
        return self.format or _FORMATS.get(suffix_of(self.path))


def open_output(writing: Writing, stack: ExitStack) -> Any:
    """Open a file to replace, a device, a pipe or `-`; compressed if its name says so."""
    path, suffix = writing.path, os.path.splitext(writing.path)[1].lower()
    if not writing.format and {suffix, suffix_of(path)} & _NOT_WRITTEN:
        raise ValueError(f"{suffix} files are not written; use .csv, .jsonl or .parquet")
    if not os.path.basename(path) or (path == "-" and sys.stdout is None):
        raise ValueError(f"-o must name a file, since {path!r} cannot be written to")
    if path == "-" or is_same_file(path, sys.stdout):  # the shell may be appending to /dev/stdout
        stream: IO[bytes] = sys.stdout.buffer
    elif os.path.exists(path) and not os.path.isfile(path):
        stream = stack.enter_context(open(path, "wb", buffering=0))  # noqa: SIM115
    else:
        stream = stack.enter_context(replacing(path))
    sink = Sink(stream, "standard output" if path == "-" else path)
    stack.callback(sink.close)
    if suffix in _COMPRESSIONS:
        return pa.CompressedOutputStream(pa.PythonFile(sink, "w"), _COMPRESSIONS[suffix])
    return sink


class Writer:
    """Writes the user's columns and the answers, here as CSV or TSV. Any thread may `encode`."""

    def __init__(self, source: Source, answers: pa.Schema, separator: str, verbatim: bool) -> None:
        given = source.schema.names
        self._names = [*given, *batches.free_names(answers.names, given)]
        fields = map(pa.Field.with_name, [*source.schema, *answers], _keys(self._names))
        self._schema = pa.schema(fields, source.schema.metadata)
        self._source, self._separator = source, ord(separator)
        self._is_formula = None if verbatim else _FORMULA.match
        self.formulas: list[int] = []  # in threads, appending is safe and adding is not

    def encode(self, batch: pa.RecordBatch, answers: list[pa.Array]) -> Any:
        return self._lines(batch.columns[:LINE] + answers)

    def write(self, parts: Iterable[Any], sink: Any) -> None:
        sink.write(self._lines([pa.array([name]) for name in self._names]))
        for part in parts:
            sink.write(part)

    def _lines(self, columns: list[pa.Array]) -> memoryview:
        texts = [each if each.type == batches.UNCUT else as_text(each) for each in columns]
        lines, formulas = join_cells(texts, self._separator, self._is_formula)
        self.formulas.append(formulas)
        return lines


class _JsonLines(Writer):
    def encode(self, batch: pa.RecordBatch, answers: list[pa.Array]) -> Any:
        """A row that came as JSON keeps its own text, and the answers are added to it."""
        opening, columns = "{", batch.columns[:LINE] + answers
        if self._source.format == "jsonl":
            opening = pc.ascii_rtrim_whitespace(pc.utf8_slice_codeunits(batch[ORIGINAL], 0, -1))
            opening = pc.if_else(pc.equal(opening, "{"), "{", concatenated(opening, ", "))
            columns = answers
        labels = [f", {batches.quote(key)}: " for key in self._schema.names[-len(columns) :]]
        labels[0] = labels[0].removeprefix(", ")
        cells = chain.from_iterable(zip(labels, map(batches.as_json, columns), strict=True))
        lines = concatenated(opening, *cells, "}\n")
        return lines.buffers()[2][: pc.sum(pc.binary_length(lines)).as_py()]

    def write(self, parts: Iterable[Any], sink: Any) -> None:
        for part in parts:
            sink.write(part)


class _Parquet(Writer):
    def encode(self, batch: pa.RecordBatch, answers: list[pa.Array]) -> Any:
        columns = batch.columns[:LINE] + answers
        for index, kind in enumerate(self._schema.types):
            if columns[index].type != kind:  # it came as CSV or JSON
                convert = as_text if kind == pa.string() else batches.parsed
                columns[index] = pa.array(convert(columns[index]), kind)
        return pa.record_batch(columns, schema=self._schema)

    def write(self, parts: Iterable[Any], sink: Any) -> None:
        file = pq.ParquetWriter(sink, self._schema)
        # Even an empty array takes memory.
        for group in in_groups(parts, lambda p: p.nbytes + 256 * p.num_columns, _ROW_GROUP_BYTES):
            file.write_table(pa.Table.from_batches(group))
            group.clear()  # or it would stay in memory beside the next
        file.close()


def writer_for(source: Source, answers: pa.Schema, writing: Writing) -> Writer:
    """Choose the format by --format, else by the output's name, else as the input was."""
    is_for_reading = source.format == "parquet" and writing.path == "-"
    kind = writing.chosen_format() or ("csv" if is_for_reading else source.format)
    keeps_separator = kind == source.format and not writing.format
    separator = source.separator if keeps_separator else {"tsv": "\t"}.get(kind, ",")
    writer = {"parquet": _Parquet, "jsonl": _JsonLines}.get(kind, Writer)
    return writer(source, answers, separator, writing.verbatim)


def _keys(names: list[str]) -> list[str]:
    """Return the names for a format in which each column needs one of its own."""
    spare = list(batches.free_names((f"column_{i + 1}" for i in range(len(names))), names))
    first = {name: i for i, name in reversed(list(enumerate(names)))}
    return [name if name and first[name] == i else spare[i] for i, name in enumerate(names)]

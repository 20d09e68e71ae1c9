"""CSV, TSV, JSON Lines and Parquet out."""

import os
import sys
from argparse import Namespace
from collections.abc import Iterable
from contextlib import ExitStack
from itertools import chain
from pathlib import PurePath
from typing import IO, Any

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from knightfast._files import batches
from knightfast._files.batches import LINE, ORIGINAL, Source, as_text, concatenated, suffix_of
from knightfast._native import join_cells
from knightfast._outputs import Sink, is_same_file, replacing

FORMATS = {".csv": "csv", ".tsv": "tsv", ".tab": "tsv", ".parquet": "parquet", ".pq": "parquet"}
FORMATS |= dict.fromkeys([".jsonl", ".ndjson", ".json"], "jsonl")
_COMPRESSIONS = {".gz": "gzip", ".bz2": "bz2", ".zst": "zstd"}
_NOT_WRITTEN = {".xlsx", ".xls", ".ods", ".zip", ".xz", ".lz4", ".7z", ".feather", ".arrow", ".pgn"}

_FORMULA_INITIALS = b"=+-@ \t\r\n\xef"  # the last begins the full-width signs
_FORMULA = r"(?s)^(\s*[=\x{ff1d}]|([\t\r\n]\s*)?[-+@\x{ff0b}\x{ff0d}\x{ff20}]).*[\pL\pN]"
_NUMBER = r"^\s*[+-][0-9.,]*[0-9][0-9.,]*([eE][+-]?[0-9]+)?%? *$"
_ROW_GROUP_BYTES, _EMPTY_ARRAY_BYTES = 32 << 20, 256


def open_output(flags: Namespace, stack: ExitStack) -> Any:
    """Open a file to replace, a device, a pipe or `-`; compressed if its name says so."""
    path, suffix = flags.output, PurePath(flags.output).suffix.lower()
    if not flags.format and (refused := {suffix, suffix_of(path)} & _NOT_WRITTEN):
        raise ValueError(f"{refused.pop()} files are not written; use .csv, .jsonl or .parquet")
    if flags.format == "parquet" and flags.is_on_screen:
        raise ValueError("Parquet is not for a terminal; name a file with -o")
    if not os.path.basename(path) or (path == "-" and sys.stdout is None):
        raise ValueError(f"-o must name a file, since {path!r} cannot be written to")
    if path == "-" or is_same_file(path, sys.stdout):  # the shell may be appending to /dev/stdout
        stream: IO[bytes] = sys.stdout.buffer
    elif os.path.exists(path) and not os.path.isfile(path):
        stream = stack.enter_context(open(path, "wb", buffering=0))  # noqa: SIM115
    else:
        stream = stack.enter_context(replacing(path))
    stack.callback((sink := Sink(stream, "standard output" if path == "-" else path)).close)
    if compression := _COMPRESSIONS.get(suffix):
        return pa.CompressedOutputStream(pa.PythonFile(sink, "w"), compression)
    return sink


class Writer:
    """Writes the user's columns and the answers, here as CSV or TSV. Any thread may `encode`."""

    def __init__(self, source: Source, answers: pa.Schema, flags: Namespace) -> None:
        given = source.schema.names
        self._names = [*given, *(batches.free_name(name, given) for name in answers.names)]
        fields = map(pa.Field.with_name, [*source.schema, *answers], _keys(self._names))
        self._schema = pa.schema(fields, source.schema.metadata)
        self._source, self._flags, self.formulas = source, flags, list[int]()

    def encode(self, batch: pa.RecordBatch, answers: list[pa.Array]) -> Any:
        cells = pa.concat_arrays([*map(as_text, batch.columns[:LINE] + answers)])
        return self._lines(cells, len(batch))

    def write(self, parts: Iterable[Any], sink: Any) -> None:
        sink.write(self._lines(pa.array(self._names), 1))
        for part in parts:
            sink.write(part)

    def _lines(self, cells: pa.Array, height: int) -> memoryview:
        if not self._flags.verbatim:
            formulas = batches.matching(cells, _FORMULA, _FORMULA_INITIALS, unless=_NUMBER)
            cells = batches.rewritten(cells, formulas, lambda some: concatenated("'", some))
            self.formulas.append(len(formulas))  # unlike +=, this is safe in threads
        return join_cells(cells, height, ord(self._source.separator))


class _JsonLines(Writer):
    def write(self, parts: Iterable[Any], sink: Any) -> None:
        for part in parts:
            sink.write(part)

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


class _Parquet(Writer):
    def encode(self, batch: pa.RecordBatch, answers: list[pa.Array]) -> Any:
        columns = batch.columns[:LINE] + answers
        for index, (column, kind) in enumerate(zip(columns, self._schema.types, strict=True)):
            if column.type != kind:  # it is JSON text
                values = as_text(column) if kind == pa.string() else batches.parsed(column)
                columns[index] = pa.array(values, kind)
        return pa.record_batch(columns, schema=self._schema)

    def write(self, parts: Iterable[Any], sink: Any) -> None:
        file, group, size = pq.ParquetWriter(sink, self._schema), [], 0
        for part in parts:
            group.append(part)
            size += part.nbytes + _EMPTY_ARRAY_BYTES * part.num_columns
            if size > _ROW_GROUP_BYTES:
                file.write_table(pa.Table.from_batches(group))
                group, size = [], 0
        file.write_table(pa.Table.from_batches(group, self._schema))
        file.close()


def writer_for(source: Source, answers: pa.Schema, flags: Namespace) -> Writer:
    """Choose the format by --format, else by the output's name, else as the input was."""
    is_for_reading = source.format == "parquet" and flags.output == "-"
    kind = flags.output_format or ("csv" if is_for_reading else source.format)
    # From a.tsv to b.csv is a change of format; a.csv with tabs in it is somebody's CSV.
    was_tsv = source.separator == "\t" and suffix_of(flags.input) != ".csv"
    if flags.format or kind == "tsv" or (was_tsv and flags.output_format):
        source = source._replace(separator="\t" if kind == "tsv" else ",")
    return {"parquet": _Parquet, "jsonl": _JsonLines}.get(kind, Writer)(source, answers, flags)


def _keys(names: list[str]) -> list[str]:
    """Return the names for a format in which each column needs one of its own."""
    taken, keys = {name.casefold() for name in names}, dict[str, None]()
    for number, name in enumerate(names, 1):
        if not name or name in keys:
            name = f"column_{number}"
            name = batches.free_name(name, taken) if name in taken else name
        keys[name] = None
    return list(keys)

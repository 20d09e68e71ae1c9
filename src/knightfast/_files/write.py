"""CSV, TSV, JSON Lines and Parquet out. Any thread may `encode`; one thread writes, in order."""

import sys
from argparse import Namespace
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import chain
from pathlib import PurePath
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from knightfast._files import values
from knightfast._files.destination import Sink, open_destination
from knightfast._files.source import ORIGINAL, Source, free_name, suffix_of
from knightfast._native import join_cells

_FORMATS = {
    **{".csv": "csv", ".tsv": "tsv", ".tab": "tsv", ".parquet": "parquet", ".pq": "parquet"},
    **{".jsonl": "jsonl", ".ndjson": "jsonl", ".json": "jsonl"},
}
_COMPRESSIONS = {".gz": "gzip", ".bz2": "bz2", ".zst": "zstd"}
_NOT_WRITTEN = (".xlsx", ".xls", ".ods", ".zip", ".xz", ".lz4", ".7z", ".feather", ".arrow", ".pgn")

_FORMULA_INITIALS = b"=+-@ \t\r\n\xef"  # the last begins the full-width signs
_FORMULA = r"(?s)^(\s*[=\x{ff1d}]|([\t\r\n]\s*)?[-+@\x{ff0b}\x{ff0d}\x{ff20}]).*[\pL\pN]"
_NUMBER = r"^\s*[+-][0-9.,]*[0-9][0-9.,]*([eE][+-]?[0-9]+)?%? *$"
_ROW_GROUP_BYTES = 32 << 20
_ARRAY_BYTES = 256  # what an array weighs beside its cells, which tells in a wide table


@contextmanager
def open_output(flags: Namespace) -> Iterator[Sink]:
    """Open the destination, compressed if its name says so."""
    path = flags.output
    suffix = PurePath(path).suffix.lower()
    if not flags.format and (refused := {suffix, suffix_of(path)}.intersection(_NOT_WRITTEN)):
        advice = "end the name in .csv, .tsv, .jsonl or .parquet"
        raise ValueError(f"{refused.pop()} files are not written; {advice}")
    if flags.format == "parquet" and path == "-" and sys.stdout and sys.stdout.isatty():
        raise ValueError("Parquet is not for a terminal; name a file with -o")
    with open_destination(path) as sink:
        if suffix in _COMPRESSIONS:
            compressor = pa.CompressedOutputStream(pa.PythonFile(sink, "w"), _COMPRESSIONS[suffix])
            yield Sink(compressor, path)
            compressor.close()
        else:
            yield sink


def writer_for(
    flags: Namespace, source: Source, sink: Sink, names: list[str], answers: pa.Schema
) -> "Writer":
    """Choose the format by --format, else by the output's name, else as the input was."""
    names = [*names, *(free_name(name, names) for name in answers.names)]
    is_for_reading = source.format == "parquet" and flags.output == "-"
    default = "csv" if is_for_reading else source.format
    match flags.format or _FORMATS.get(suffix_of(flags.output), default):
        case "parquet":
            return ParquetWriter(sink, names, source, answers)
        case "jsonl":
            return JsonWriter(sink, names, source)
        case "tsv":
            return Writer(sink, names, "\t", flags.verbatim)
    # From a.tsv to b.csv is a change of format; a.csv with tabs in it is somebody's CSV.
    is_conversion = flags.format or (source.format == "tsv" and suffix_of(flags.input) != ".csv")
    return Writer(sink, names, "," if is_conversion else source.separator, flags.verbatim)


class Writer:
    """Writes the user's columns, and after them the answers. This one writes CSV and TSV."""

    def __init__(self, sink: Sink, names: list[str], separator: str, verbatim: bool) -> None:
        self._sink, self._separator = sink, ord(separator)
        self._guarded = b"" if verbatim else _FORMULA_INITIALS
        self.formulas = 0
        self.write(self._lines(pa.array(names), 1))

    def encode(self, batch: pa.RecordBatch, answers: Sequence[pa.Array]) -> Any:
        """All cells are looked at as one column, so that a wide table costs no more than a tall."""
        columns = [*batch.columns[:-3], *answers]
        return self._lines(pa.concat_arrays(list(map(values.as_text, columns))), len(batch))

    def _lines(self, cells: pa.Array, height: int) -> tuple[memoryview, int]:
        suspects = values.beginning_with(cells, self._guarded)
        formulas = values.matching(cells, _FORMULA, suspects, unless=_NUMBER)
        cells = values.rewritten(cells, formulas, lambda some: values.concatenated("'", some))
        return join_cells(cells, height, self._separator), len(formulas)

    def write(self, encoded: Any) -> None:
        lines, formulas = encoded
        self._sink.write(lines)
        self.formulas += formulas

    def finish(self) -> None:
        """Write what comes after the last row."""


class JsonWriter(Writer):
    """A row that came as JSON keeps its own text, and the answers are added to it."""

    def __init__(self, sink: Sink, names: list[str], source: Source) -> None:
        self._sink, self._is_copy, self.formulas = sink, source.format == "jsonl", 0
        self._labels = [f", {values.quote(key)}: " for key in _keys(names)]

    def encode(self, batch: pa.RecordBatch, answers: Sequence[pa.Array]) -> Any:
        opening, columns = "{", [*batch.columns[:-3], *answers]
        if self._is_copy:
            opening = pc.ascii_rtrim_whitespace(pc.utf8_slice_codeunits(batch[ORIGINAL], 0, -1))
            opening = pc.if_else(pc.equal(opening, "{"), "{", values.concatenated(opening, ", "))
            columns = list(answers)
        first, *labels = self._labels[-len(columns) :]
        cells = zip([first.removeprefix(", "), *labels], map(values.as_json, columns), strict=True)
        lines = values.concatenated(opening, *chain.from_iterable(cells), "}\n")
        return lines.buffers()[2][: pc.sum(pc.binary_length(lines)).as_py()], 0


class ParquetWriter(Writer):
    """Gathers batches into row groups of a useful size."""

    def __init__(self, sink: Sink, names: list[str], source: Source, answers: pa.Schema) -> None:
        given = source.schema
        if source.find_types:
            given = pa.schema(zip(given.names, source.find_types(), strict=True))
        fields = map(pa.Field.with_name, [*given, *answers], _keys(names))
        self._schema, self.formulas = pa.schema(fields, given.metadata), 0
        self._file = pq.ParquetWriter(pa.PythonFile(sink, "w"), self._schema)
        self._group, self._size = list[pa.RecordBatch](), 0

    def encode(self, batch: pa.RecordBatch, answers: Sequence[pa.Array]) -> Any:
        columns = map(_typed, [*batch.columns[:-3], *answers], self._schema.types)
        return pa.record_batch(list(columns), schema=self._schema)

    def write(self, encoded: pa.RecordBatch) -> None:
        self._group.append(encoded)
        self._size += encoded.nbytes + _ARRAY_BYTES * encoded.num_columns
        if self._size >= _ROW_GROUP_BYTES:
            self._write_group()

    def finish(self) -> None:
        if self._group:
            self._write_group()
        self._file.close()

    def _write_group(self) -> None:
        self._file.write_table(pa.Table.from_batches(self._group))
        self._group, self._size = [], 0


def _typed(column: pa.Array, kind: pa.DataType) -> pa.Array:
    if column.type == kind:
        return column
    return values.as_text(column) if kind == pa.string() else pa.array(values.parsed(column), kind)


def _keys(names: list[str]) -> list[str]:
    """Return the names for a format in which each column needs one of its own."""
    taken, keys = {name.casefold() for name in names}, dict[str, None]()
    for number, name in enumerate(names, 1):
        if not name or name in keys:
            name = f"column_{number}"
            name = free_name(name, taken) if name in taken else name
        keys[name] = None
    return list(keys)

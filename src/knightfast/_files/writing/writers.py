"""CSV, TSV, JSON Lines and Parquet out. Any thread may `encode`; one thread writes, in order."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
import pyarrow.parquet as pq

from knightfast._files import strings
from knightfast._files.block import Block, free_name, numbered_name
from knightfast._files.json_values import quote
from knightfast._files.reading import quoting
from knightfast._files.values import as_json, as_text
from knightfast._files.writing.destination import Sink

_NUMBER = r"^[+-][0-9.,]*[0-9][0-9.,]*([eE][+-]?[0-9]+)?%? *$"
_ROW_GROUP_BYTES = 32 << 20


class Encoded(NamedTuple):
    """A block that is ready to be written."""

    payload: Any
    formulas: int = 0
    """How many cells got an apostrophe."""


class Writer(ABC):
    """Writes the input's columns, and after them the answers'."""

    def __init__(self, sink: Sink, given: pa.Schema, answers: pa.Schema) -> None:
        self._sink = sink
        self._width = len(given)
        self._schema = given
        for field in answers:
            name = free_name(field.name, self._schema.names)
            self._schema = self._schema.append(field.with_name(name))

    def header(self) -> Encoded | None:
        """Return what comes before the first row."""
        return None

    @abstractmethod
    def encode(self, block: Block, answers: Sequence[pa.Array]) -> Encoded:
        """Do all the work for a block that does not depend on the blocks before it."""

    def write(self, encoded: Encoded) -> None:
        """Write the next block."""
        self._sink.write(encoded.payload)

    def finish(self) -> None:  # noqa: B027
        """Write what comes after the last row."""

    def _keys(self) -> list[str]:
        """Return the names for a format in which each column needs one of its own."""
        names, keys = self._schema.names, {}
        for index, name in enumerate(names):
            if not name or name in keys:
                name = free_name(numbered_name(index), names)
            keys[name] = index
        return list(keys)


class DelimitedWriter(Writer):
    """Quotes only the cells that need it. Arrow's writer, which is faster, quotes all or none."""

    def __init__(
        self, sink: Sink, given: pa.Schema, answers: pa.Schema, separator: str, verbatim: bool
    ) -> None:
        super().__init__(sink, given, answers)
        self._separator = separator
        self._verbatim = verbatim
        self._without_quotes = pyarrow.csv.WriteOptions(
            include_header=False, batch_size=1 << 20, delimiter=separator, quoting_style="none"
        )

    def header(self) -> Encoded:
        return self._rows([pa.array([name]) for name in self._schema.names])

    def encode(self, block: Block, answers: Sequence[pa.Array]) -> Encoded:
        return self._rows([*map(block.column, range(self._width)), *answers])

    def _rows(self, columns: list[pa.Array]) -> Encoded:
        cells, count = [], 0
        for column in columns:
            text = as_text(column)
            if not self._verbatim:
                formulas = _formulas(text)
                text = strings.rewrite(text, formulas, lambda some: strings.concatenate("'", some))
                count += len(formulas)
            cells.append(text)
        return Encoded(self._joined(cells), count)

    def _joined(self, cells: list[pa.StringArray]) -> memoryview:
        special = b'"\r\n' + self._separator.encode()
        needy = [index for index, text in enumerate(cells) if strings.holds_any(text, special)]
        if not needy:
            out = pa.BufferOutputStream()
            table = pa.table(cells, [""] * len(cells))
            pyarrow.csv.write_csv(table, out, self._without_quotes)
            return memoryview(out.getvalue())
        for index in needy:
            cells[index] = self._quoted(cells[index])
        rows = pc.binary_join_element_wise(*cells, self._separator, null_handling="replace")
        return strings.as_lines(rows)

    def _quoted(self, text: pa.StringArray) -> pa.StringArray:
        special = rf'["\r\n{quoting.escaped(self._separator)}]'
        return strings.rewrite(
            text,
            strings.containing(text, special),
            lambda some: strings.concatenate('"', pc.replace_substring(some, '"', '""'), '"'),
        )


def _formulas(text: pa.StringArray) -> strings.Rows:
    """Return the rows whose cell a spreadsheet would run."""
    rows = strings.starting_with(text, b"=+-@")
    if len(rows):  # signed masks are many, and this is quicker than the patterns
        unsigned = pc.ascii_ltrim(text.take(rows), "+-")
        has_one_sign = strings.lengths(text)[rows] - strings.lengths(unsigned) == 1
        rows = rows[~(has_one_sign & strings.flags(pc.ascii_is_decimal(unsigned)))]
    rows = strings.matching(text, rows, r"[\pL\pN]")
    return np.setdiff1d(rows, strings.matching(text, rows, _NUMBER), assume_unique=True)


class JsonLinesWriter(Writer):
    """A row that came as JSON keeps its own text, and the answers are added to it."""

    def encode(self, block: Block, answers: Sequence[pa.Array]) -> Encoded:
        openings = block.json_openings()
        columns = list(answers)
        if openings is None:
            openings = "{"
            columns[:0] = map(block.column, range(self._width))
        parts = [openings]
        for key, column in zip(self._keys()[-len(columns) :], columns, strict=True):
            parts += [", " * (len(parts) > 1) + f"{quote(key)}: ", as_json(column)]
        return Encoded(strings.as_lines(strings.concatenate(*parts, "}")))


class ParquetWriter(Writer):
    """Gathers blocks into row groups of a useful size."""

    def __init__(self, sink: Sink, given: pa.Schema, answers: pa.Schema) -> None:
        super().__init__(sink, given, answers)
        fields = [
            field.with_name(key) for field, key in zip(self._schema, self._keys(), strict=True)
        ]
        self._schema = pa.schema(fields, given.metadata)
        self._file = pq.ParquetWriter(pa.PythonFile(sink, "w"), self._schema)
        self._group: list[pa.RecordBatch] = []
        self._group_bytes = 0

    def encode(self, block: Block, answers: Sequence[pa.Array]) -> Encoded:
        columns = [*map(block.typed_column, range(self._width)), *answers]
        return Encoded(pa.record_batch(columns, schema=self._schema))

    def write(self, encoded: Encoded) -> None:
        self._group.append(encoded.payload)
        self._group_bytes += encoded.payload.nbytes
        if self._group_bytes >= _ROW_GROUP_BYTES:
            self._write_group()

    def finish(self) -> None:
        if self._group:
            self._write_group()
        self._file.close()

    def _write_group(self) -> None:
        self._file.write_table(pa.Table.from_batches(self._group))
        self._group, self._group_bytes = [], 0

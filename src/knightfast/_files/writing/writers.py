"""CSV, TSV, JSON Lines and Parquet out. Any thread may `encode`; one thread writes, in order."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from itertools import chain, groupby
from typing import Any, NamedTuple, TypeAlias

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from knightfast._files import strings
from knightfast._files.block import Block, free_name, numbered_name
from knightfast._files.json_values import quote
from knightfast._files.reading.unquoted import UnquotedBlock
from knightfast._files.values import as_json, as_text
from knightfast._files.writing.destination import Sink
from knightfast._native import join_cells

Pick: TypeAlias = Callable[[pa.Array], pa.Array]
"""Gives, of a block's column, the cell that goes beside each answer."""

_FORMULA_INITIALS = b"=+-@ \t\r\n\xef"  # the last begins the full-width signs
_FORMULA = r"(?s)^(\s*[=\x{ff1d}]|([\t\r\n]\s*)?[-+@\x{ff0b}\x{ff0d}\x{ff20}]).*[\pL\pN]"
_NUMBER = r"^\s*[+-][0-9.,]*[0-9][0-9.,]*([eE][+-]?[0-9]+)?%? *$"
_ROW_GROUP_BYTES = 32 << 20
_MOST_ARRAYS = 1 << 17  # in a wide table, each holds a few cells and weighs far more than they do


class Encoded(NamedTuple):
    """Some rows that are ready to be written."""

    parts: Sequence[Any]
    formulas: int = 0
    """How many cells got an apostrophe."""


class Writer(ABC):
    """Writes the input's columns, and after them the answers'."""

    def __init__(self, sink: Sink, given: pa.Schema, answers: pa.Schema) -> None:
        self._sink = sink
        self._given = range(len(given))
        self._schema = given
        for field in answers:
            name = free_name(field.name, self._schema.names)
            self._schema = self._schema.append(field.with_name(name))
        names, keys = self._schema.names, {}
        taken = {name.strip().casefold() for name in names}
        for index, name in enumerate(names):
            if not name or name in keys:
                name = numbered_name(index)
                name = free_name(name, taken) if name in taken else name
            keys[name] = index
        self._keys = list(keys)  # for a format in which each column needs a name of its own

    def header(self) -> Encoded:
        """Return what comes before the first row."""
        return Encoded([])

    @abstractmethod
    def encode(self, block: Block, pick: Pick, answers: Sequence[pa.Array]) -> Encoded:
        """Do all the work for some rows that does not depend on the rows before them."""

    def write(self, part: Any) -> None:
        """Write the next part of what was encoded."""
        self._sink.write(part)

    def finish(self) -> None:  # noqa: B027
        """Write what comes after the last row."""


class DelimitedWriter(Writer):
    """Quotes only the cells that need it, where Arrow's writer quotes all or none."""

    def __init__(
        self, sink: Sink, given: pa.Schema, answers: pa.Schema, separator: str, verbatim: bool
    ) -> None:
        super().__init__(sink, given, answers)
        self._separator = separator
        self._guarded = b"" if verbatim else _FORMULA_INITIALS

    def header(self) -> Encoded:
        return self._rows([pa.array([name]) for name in self._schema.names])

    def encode(self, block: Block, pick: Pick, answers: Sequence[pa.Array]) -> Encoded:
        if (
            isinstance(block, UnquotedBlock)
            and block.separator == self._separator
            and not len(self._formulas(block.cells_starting_with(self._guarded)))
        ):
            return self._rows(answers, pick(block.rows()))
        return self._rows([*(pick(block.column(index)) for index in self._given), *answers])

    def _rows(self, columns: Sequence[pa.Array], openings: pa.Array | None = None) -> Encoded:
        """All cells are looked at as one column, so that a wide table costs no more than a tall."""
        cells = pa.concat_arrays(list(map(as_text, columns)))
        formulas = self._formulas(cells)
        cells = strings.rewrite(cells, formulas, lambda some: strings.concatenate("'", some))
        lines = join_cells(cells, len(columns[0]), ord(self._separator), openings)
        return Encoded([lines], len(formulas))

    def _formulas(self, text: pa.StringArray) -> strings.Rows:
        """Return the rows whose cell a spreadsheet would run."""
        rows = strings.starting_with(text, self._guarded)
        if len(rows):  # signed masks are many, and this is quicker than the patterns
            unsigned = pc.ascii_ltrim(text.take(rows), "+-")
            has_one_sign = strings.lengths(text)[rows] - strings.lengths(unsigned) == 1
            rows = rows[~(has_one_sign & strings.flags(pc.ascii_is_decimal(unsigned)))]
        return strings.matching(text, strings.matching(text, rows, _FORMULA), _NUMBER, invert=True)


def _parted(cells: pa.Array, height: int) -> list[pa.Array]:
    return [cells.slice(start, height) for start in range(0, len(cells), height)]


class JsonLinesWriter(Writer):
    """A row that came as JSON keeps its own text, and the answers are added to it."""

    def encode(self, block: Block, pick: Pick, answers: Sequence[pa.Array]) -> Encoded:
        if (openings := block.json_openings()) is not None:
            opening, columns = pick(openings), answers
        else:
            opening, columns = "{", [*(pick(block.column(i)) for i in self._given), *answers]
        values = []
        for _, alike in groupby(columns, lambda column: column.type):  # a wide table is one call
            values += _parted(as_json(pa.concat_arrays(list(alike))), len(answers[0]))
        labels = self._labels[-len(values) :]
        labels[0] = labels[0].as_py().removeprefix(", ")
        cells = chain.from_iterable(zip(labels, values, strict=True))
        return Encoded([strings.joined(strings.concatenate(opening, *cells, "}\n"))])

    @cached_property
    def _labels(self) -> list[pa.Scalar]:
        return list(pa.array([f", {quote(key)}: " for key in self._keys]))


class ParquetWriter(Writer):
    """Gathers blocks into row groups of a useful size, and writes one while the next is made."""

    def __init__(self, sink: Sink, given: pa.Schema, answers: pa.Schema, of_games: bool) -> None:
        super().__init__(sink, given, answers)
        fields = [field.with_name(key) for field, key in zip(self._schema, self._keys, strict=True)]
        self._schema = pa.schema(fields, given.metadata)
        # Moves and tags come in no order, so their least and greatest are not worth the time.
        numbers = [field.name for field in fields if field.type != pa.string()]
        tuning = {"write_statistics": numbers, "write_batch_size": 1 << 13} if of_games else {}
        self._file = pq.ParquetWriter(pa.PythonFile(sink, "w"), self._schema, **tuning)
        self._group: list[pa.RecordBatch] = []
        self._group_bytes = 0
        self._thread = ThreadPoolExecutor(1)
        self._writing = self._thread.submit(lambda: None)

    def encode(self, block: Block, pick: Pick, answers: Sequence[pa.Array]) -> Encoded:
        columns = [*(pick(block.typed_column(index)) for index in self._given), *answers]
        return Encoded([pa.record_batch(columns, schema=self._schema)])

    def write(self, part: pa.RecordBatch) -> None:
        self._group.append(part)
        self._group_bytes += part.nbytes
        if self._group_bytes >= _ROW_GROUP_BYTES:
            self._write_group()
        elif len(self._group) * part.num_columns > _MOST_ARRAYS:
            self._group = pa.Table.from_batches(self._group).combine_chunks().to_batches()

    def finish(self) -> None:
        if self._group:
            self._write_group()
        self._writing.result()
        self._file.close()

    def _write_group(self) -> None:
        self._writing.result()
        self._writing = self._thread.submit(
            self._file.write_table, pa.Table.from_batches(self._group)
        )
        self._group, self._group_bytes = [], 0

"""One run: read a batch, answer it, write it, and at the end sum up."""

import sys
from collections import Counter
from collections.abc import Generator
from contextlib import ExitStack, closing
from itertools import chain
from typing import Any

import numpy as np
import pyarrow as pa
from tqdm import tqdm

from knightfast._errors import BadRows, RowError, counted
from knightfast._files.batches import FAULT, LINE, ORIGINAL, Places, Reading, Say, Source, batch_of
from knightfast._files.read import read
from knightfast._files.roles import Roles, reason_for
from knightfast._files.write import Writing, open_output, writer_for
from knightfast._inputs import files_of
from knightfast._outputs import is_same_file
from knightfast._tables import Question, answer
from knightfast._workers import in_order
from knightfast.batch import Code
from knightfast.batch._boards import BOARD, Boards
from knightfast.games._reading import SUFFIXES

_STATUSES = ["ok", "unreachable", "invalid", "no knight", "no target"]  # by their negative codes
_VIEWS = (pa.string_view(), pa.binary_view())  # from which Arrow cannot take rows


def answer_file(reading: Reading, question: Question, writing: Writing, say: Say) -> bool:
    """Return whether all was well. Bad input raises ValueError."""
    paths = files_of(reading.paths, SUFFIXES)
    output = sys.stdout if writing.path == "-" else writing.path
    if any(is_same_file(sys.stdin if path == "-" else path, output) for path in paths):
        place = "standard output" if writing.path == "-" else f"-o {writing.path}"
        raise ValueError(f"{place} is the input file; write the answers to another")
    is_on_screen = writing.path == "-" and sys.stdout and sys.stdout.isatty()
    progress = bool(sys.stderr and sys.stderr.isatty() and not is_on_screen)
    say = tqdm.external_write_mode(sys.stderr, nolock=True)(say)  # a note clears the bar first
    try:
        with ExitStack() as stack:
            sink = open_output(writing, stack)
            source = read(reading, progress, writing.chosen_format() == "parquet", say, stack)
            job = _Job(source, reading, question, writing, say)
            job.writer.write(stack.enter_context(closing(job.output())), sink)
            sink.close()
    except (pa.ArrowException, OverflowError, RuntimeError) as error:
        if isinstance(error, MemoryError) or "thread" in str(error):
            raise MemoryError from None
        raise ValueError(f"{error}; if that is about a column, leave it out") from None
    return job.sum_up(say)


class _Job:
    """Finds the roles in the first batch, and then answers every batch."""

    def __init__(
        self, source: Source, reading: Reading, asked: Question, writing: Writing, say: Say
    ) -> None:
        no_rows = batch_of((pa.nulls(0, kind) for kind in source.schema.types), np.empty(0, int))
        first = next(source.batches, no_rows)
        self._roles = None if source.format == "pgn" else Roles(source, first, reading, asked, say)
        if self._roles and not source.has_header:
            roles = {column.index: role for role, column in self._roles.items()}
            names = [roles.get(i, f"column_{i + 1}") for i in range(len(source.schema))]
            source = source._replace(schema=pa.schema((name, "str") for name in names))
        self._question = self._roles.question if self._roles else asked
        self._source, self._writing = source, writing
        self._batches = chain([first], source.batches)
        self._counts = Counter[str]()
        self._invalid = Places()
        self._first_fault = ""
        self.writer = writer_for(source, self._answer(first[:0])[0].schema, writing)

    def output(self) -> Generator[Any, None, None]:
        """Yield the encoded batches in order, and count what they hold."""
        shares = 8 if self._question.each_knight else 1  # a row may become 64
        parts = (p for b in self._batches for p in pa.table(b).to_batches(len(b) // shares + 1))
        with closing(in_order(self._work, filter(len, parts), self._writing.workers)) as results:
            for encoded, codes, lines, reasons in results:
                if reasons and not self._first_fault:
                    place = f"{self._source.unit} {lines[0]}: " if lines[0] else ""
                    self._first_fault = place + reasons[min(reasons)]
                if reasons and self._writing.strict:
                    raise ValueError(f"{self._first_fault} (without --strict, bad rows are marked)")
                counts = np.bincount(-codes.clip(max=0)).tolist()
                self._counts.update(dict(zip(_STATUSES, counts, strict=False)))
                self._invalid.add(lines[lines > 0])
                if encoded is not None:
                    yield encoded

    def _work(self, batch: pa.RecordBatch) -> tuple[Any, Any, Any, dict[int, str]]:
        """Return a batch's output, all its codes, and the bad rows' lines and reasons."""
        answers, codes, rows, reasons = self._answer(batch)
        lines = batch[LINE].to_numpy()[list(reasons)]
        if self._writing.within is not None:
            is_near = (codes >= 0) & (codes <= self._writing.within)
            kept = np.flatnonzero(is_near | (codes == Code.INVALID))
            answers = answers.take(kept)
            rows = kept if rows is None else rows[kept]
        if rows is not None:
            types = [pa.large_binary() if kind in _VIEWS else kind for kind in batch.schema.types]
            batch = batch.cast(pa.schema(("", t) for t in types)).take(rows).cast(batch.schema)
        encoded = self.writer.encode(batch, answers.columns) if len(batch) else None
        return encoded, codes, lines, reasons

    def _answer(self, batch: pa.RecordBatch) -> tuple[pa.RecordBatch, Any, Any, dict[int, str]]:
        """Return the answers, their codes and rows, and the first reason of each bad row."""
        if self._roles:
            columns = self._roles.columns_of(batch)
        else:
            data, start = batch[ORIGINAL].buffers()[1], batch[ORIGINAL].offset * BOARD.itemsize
            columns = {"fen": Boards._of(np.frombuffer(data, BOARD, len(batch), start))}
        faulty = np.flatnonzero(batch[FAULT].is_valid()).tolist()
        bad = BadRows(map(RowError, batch[FAULT].drop_null().to_pylist(), faulty))
        answers, codes, rows = answer(columns, self._question, bad)
        first_errors = {error.row: error for error in reversed(bad)}
        reasons = {row: reason_for(first_errors[row], columns) for row in sorted(first_errors)}
        statuses = pa.array([*_STATUSES, *(f"invalid: {why}" for why in reasons.values())])
        places = -codes.clip(max=0).astype(np.int32)
        places[codes == Code.INVALID] = len(_STATUSES) + np.arange(len(reasons))
        return pa.record_batch({**answers, "status": statuses.take(places)}), codes, rows, reasons

    def sum_up(self, say: Say) -> bool:
        """Say what was found, and return whether all was well."""
        rows = self._counts.total()
        invalid = self._counts.pop("invalid", 0)
        found = [f"{count:,} {status}" for status, count in self._counts.items() if count]
        if invalid:
            places = self._invalid.describe(self._source.unit)
            found.append(f"{invalid:,} invalid" + (f" ({places})" if self._invalid.count else ""))
        say(f"{counted(rows, 'row')}: {', '.join(found)}" if rows else "0 rows")
        if formulas := sum(self.writer.formulas):
            cells = f"{counted(formulas, 'cell')} that a spreadsheet would run as a formula"
            say(f"{cells} got a leading apostrophe; --verbatim turns that off")
        for complaint in filter(None, [self._first_fault, *self._source.complaints]):
            say(complaint)
        return not (invalid or self._source.complaints)

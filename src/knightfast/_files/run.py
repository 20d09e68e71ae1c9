"""One run: the loop over the batches, and the summary."""

import sys
from argparse import Namespace
from collections import Counter
from collections.abc import Generator
from contextlib import ExitStack, closing
from glob import glob
from itertools import chain
from typing import Any

import numpy as np
import pyarrow as pa
from tqdm import tqdm

import knightfast._tables as tables
from knightfast._errors import BadRows, RowError, counted
from knightfast._files import batches, write
from knightfast._files.batches import FAULT, LINE, ORIGINAL, Places, Say, Source, suffix_of
from knightfast._files.read import read
from knightfast._files.roles import Roles, reason_for
from knightfast._outputs import is_same_file
from knightfast._workers import in_order
from knightfast.batch import Code
from knightfast.batch._boards import BOARD, Boards

_STATUSES = ["ok", "unreachable", "invalid", "no knight", "no target"]  # by their negative codes
_VIEWS = (pa.string_view(), pa.binary_view())  # from which Arrow cannot take rows


def run(flags: Namespace, say: Say) -> bool:
    """Answer a file, and return whether all was well. Bad input raises ValueError."""
    given = [sys.stdin] if flags.input == "-" else [flags.input, *glob(flags.input, recursive=True)]
    output = sys.stdout if flags.output == "-" else flags.output
    if any(is_same_file(each, output) for each in given):
        place = "standard output" if flags.output == "-" else f"-o {flags.output}"
        raise ValueError(f"{place} is the input file; write the answers to another")
    flags.output_format = flags.format or write.FORMATS.get(suffix_of(flags.output))
    say = tqdm.external_write_mode(sys.stderr, nolock=True)(say)  # a note clears the bar first
    np.empty(16 << 20, np.uint8)  # after freeing this, glibc keeps a batch's memory for the next
    try:
        with ExitStack() as stack:
            sink = write.open_output(flags, stack)
            job = _Job(read(flags, say, stack), flags, say)
            job.writer.write(stack.enter_context(closing(job.encoded())), sink)
            sink.close()
    except (pa.ArrowException, OverflowError, RuntimeError) as error:
        if isinstance(error, MemoryError) or "thread" in str(error):
            raise MemoryError from None
        raise ValueError(f"{error}; if that is about a column, leave it out") from None
    return job.sum_up(say)


class _Job:
    """Finds the roles in the first batch, and then answers every batch."""

    def __init__(self, source: Source, flags: Namespace, say: Say) -> None:
        no_rows = batches.batch_of((pa.nulls(0, t) for t in source.schema.types), np.empty(0, int))
        first = next(source.batches, no_rows)
        self._roles = roles = None if source.format == "pgn" else Roles(source, first, flags, say)
        if roles and not source.has_header:
            labels = {column.index: role for role, column in roles.items()}
            names = (labels.get(i, f"column_{i + 1}") for i in range(len(source.schema)))
            source = source._replace(schema=pa.schema((name, "str") for name in names))
        self._source, self._flags = source, flags
        self._question = vars(flags) | {"plies": roles.plies if roles else None}
        self._batches = filter(len, chain([first], source.batches))
        self._counts, self._invalid, self._first_fault, self._kept = Counter[str](), Places(), "", 0
        self.writer = write.writer_for(source, self._answer(first[:0])[0].schema, flags)

    def _answer(self, batch: pa.RecordBatch) -> tuple[pa.RecordBatch, Any, Any, dict[int, str]]:
        """Return the answers, their codes and rows, and the first reason of each bad row."""
        if self._roles:
            columns = self._roles.columns_of(batch)
        else:
            data, start = batch[ORIGINAL].buffers()[1], batch[ORIGINAL].offset * BOARD.itemsize
            columns = {"fen": Boards._of(np.frombuffer(data, BOARD, len(batch), start))}
        faulty = np.flatnonzero(batch[FAULT].is_valid()).tolist()
        bad = BadRows(map(RowError, batch[FAULT].drop_null().to_pylist(), faulty))
        answers, codes, rows = tables.answer(columns, self._question, bad)
        reasons = dict(sorted({e.row: reason_for(e, columns) for e in reversed(bad)}.items()))
        places = -codes.clip(max=0).astype(np.int32)
        places[codes == Code.INVALID] = len(_STATUSES) + np.arange(len(reasons))
        status = pa.array([*_STATUSES, *(f"invalid: {why}" for why in reasons.values())])
        return pa.record_batch({**answers, "status": status.take(places)}), codes, rows, reasons

    def _work(self, batch: pa.RecordBatch) -> tuple[Any, ...]:
        answers, codes, rows, reasons = self._answer(batch)
        lines = batch[LINE].to_numpy()[list(reasons)]
        if (within := self._flags.within) is not None:
            kept = np.flatnonzero((codes == Code.INVALID) | (codes >= 0) & (codes <= within))
            answers, rows = answers.take(kept), kept if rows is None else rows[kept]
        if rows is not None:
            plain = [
                f.with_type(pa.large_binary()) if f.type in _VIEWS else f for f in batch.schema
            ]
            batch = batch.cast(pa.schema(plain)).take(rows).cast(batch.schema)
        encoded = [self.writer.encode(batch, answers.columns)] if len(batch) else []
        return encoded, len(batch), np.bincount(-codes.clip(max=0)).tolist(), lines, reasons

    def encoded(self) -> Generator[Any, None, None]:
        """Yield the output in order, and count it."""
        shares = 8 if self._flags.each_knight else 1  # a row may become 64
        parts = (p for b in self._batches for p in pa.table(b).to_batches(len(b) // shares + 1))
        with closing(in_order(self._work, parts, self._flags.workers)) as results:
            for encoded, kept, counts, lines, reasons in results:
                if reasons and not self._first_fault:
                    place = f"{self._source.unit} {lines[0]}: " if lines[0] else ""
                    self._first_fault = place + reasons[min(reasons)]
                if reasons and self._flags.strict:
                    raise ValueError(f"{self._first_fault} (without --strict, bad rows are marked)")
                self._counts.update(dict(zip(_STATUSES, counts, strict=False)))
                self._invalid.add(lines[lines > 0])
                self._kept += kept
                yield from encoded

    def sum_up(self, say: Say) -> bool:
        rows, invalid = self._counts.total(), self._counts.pop("invalid", 0)
        found = [f"{count:,} {status}" for status, count in self._counts.items() if count]
        if invalid:
            places = self._invalid.describe(self._source.unit)
            found.append(f"{invalid:,} invalid" + (f" ({places})" if self._invalid.count else ""))
        kept = f"; --within kept {self._kept:,}" if self._kept < rows else ""
        say(f"{counted(rows, 'row')}: {', '.join(found)}{kept}" if rows else "0 rows")
        if formulas := sum(self.writer.formulas):
            cells = f"{counted(formulas, 'cell')} that a spreadsheet would run as a formula"
            say(f"{cells} got a leading apostrophe; --verbatim turns that off")
        for complaint in filter(None, [self._first_fault, *self._source.complaints]):
            say(complaint)
        return not (invalid or self._source.complaints)

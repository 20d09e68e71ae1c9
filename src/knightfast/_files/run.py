"""One run: the loop over the batches, and the summary."""

import sys
from argparse import Namespace
from collections import Counter
from collections.abc import Callable, Iterable
from contextlib import ExitStack, closing
from glob import glob
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from knightfast import _tables
from knightfast._errors import BadRows, RowError, counted
from knightfast._files import cells, pgn, write
from knightfast._files.destination import is_same_file
from knightfast._files.read import read
from knightfast._files.roles import find_roles
from knightfast._files.source import FAULT, LINE, Notes, Places, Source, batch_of
from knightfast._workers import in_order
from knightfast.batch import Code

_STATUSES = {
    0: "ok",
    Code.UNREACHABLE: "unreachable",
    Code.NO_KNIGHT: "no knight",
    Code.NO_TARGET: "no target",
}
_LABELS = [_STATUSES.get(-place, "") for place in range(1 - min(Code))]
_USUAL_KNIGHTS = 4


class _Answered(NamedTuple):
    """What a worker makes of a batch."""

    statuses: Counter[str]
    invalid_lines: NDArray[np.int64]
    first_reason: str
    kept: int
    encoded: Iterable[Any]


def run(flags: Namespace, question: _tables.Question, say: Callable[[str], None]) -> bool:
    """Answer a file, and return whether all was well. Bad input raises ValueError."""
    given = [sys.stdin] if flags.input == "-" else [flags.input, *glob(flags.input, recursive=True)]
    if any(is_same_file(f, sys.stdout if flags.output == "-" else flags.output) for f in given):
        place = "standard output" if flags.output == "-" else f"-o {flags.output}"
        raise ValueError(f"{place} is the input file; write the answers to another")
    is_on_screen = flags.output == "-" and sys.stdout and sys.stdout.isatty()
    notes = Notes(say, has_bar=bool(sys.stderr and sys.stderr.isatty() and not is_on_screen))
    try:
        with ExitStack() as stack:
            sink = stack.enter_context(write.open_output(flags))
            summary = _answer(read(flags, notes, stack), sink, flags, question, notes)
    except (pa.ArrowNotImplementedError, pa.ArrowTypeError, OverflowError) as error:
        raise ValueError(f"a column is not supported ({error}); leave it out") from None
    except (pa.ArrowException, RuntimeError) as error:
        is_memory = isinstance(error, MemoryError) or "thread" in str(error)
        raise MemoryError if is_memory else ValueError(str(error)) from None
    remarks = [
        f"{at.describe('line')}: {what}" for what, at in notes.about_lines.items() if at.count
    ]
    for message in (*remarks, *summary, *notes.complaints):
        say(message)
    return not notes.complaints


def _answer(
    source: Source, sink: Any, flags: Namespace, question: _tables.Question, notes: Notes
) -> list[str]:
    """Write every row with its answers, and return the summary."""
    first = next(source.batches, None)
    if first is None:
        first = batch_of([pa.nulls(0, kind) for kind in source.schema.types], np.empty(0, int))
    if source.format != "pgn":
        roles, plies = find_roles(source, first, flags, notes.say)
        question = question._replace(plies=plies)

    def ask(batch: pa.RecordBatch) -> tuple[_tables.Answers, dict[int, str]]:
        """Return the answers, and the first reason of each bad row."""
        columns = pgn.prepared(batch) if source.format == "pgn" else cells.prepared(batch, roles)
        faulty = np.flatnonzero(batch[FAULT].is_valid()).tolist()
        bad = BadRows(map(RowError, batch[FAULT].drop_null().to_pylist(), faulty))
        answers = _tables.answer(columns, question, bad)
        return answers, {
            e.row: cells.reason(columns, e.row, e.argument, e.reason) for e in bad[::-1]
        }

    def work(batch: pa.RecordBatch) -> _Answered:
        (columns, codes, rows), reasons = ask(batch)
        bad = sorted(reasons)
        places = -np.minimum(codes, 0).astype(np.int32)
        statuses = Counter({text: int((places == -code).sum()) for code, text in _STATUSES.items()})
        places[codes == Code.INVALID] = len(_LABELS) + np.arange(len(bad))
        status = pa.array([*_LABELS, *(f"invalid: {reasons[row]}" for row in bad)]).take(places)
        answers = pa.record_batch({**columns, "status": status})
        if flags.within is not None:
            kept = np.flatnonzero((codes == Code.INVALID) | (codes >= 0) & (codes <= flags.within))
            answers, rows = answers.take(kept), kept if rows is None else rows[kept]
        parts = (slice(at, at + len(batch)) for at in range(0, len(answers), len(batch)))
        encoded = (
            writer.encode(batch if rows is None else _taken(batch, rows[p]), answers[p].columns)
            for p in parts
        )
        # With a row for each of many knights a batch swells, and is encoded only as it is written.
        is_swollen = len(answers) > _USUAL_KNIGHTS * len(batch)
        lines, reason = batch[LINE].to_numpy()[bad], reasons[bad[0]] if bad else ""
        return _Answered(
            statuses, lines, reason, len(answers), encoded if is_swollen else [*encoded]
        )

    types = {name: column.type for name, column in ask(first[:0])[0].columns.items()}
    names = source.schema.names
    if not source.has_header:
        labels = {column.index: role for role, column in roles.items()}
        names = [labels.get(index, f"column_{index + 1}") for index in range(len(names))]
    writer = write.writer_for(flags, source, sink, names, pa.schema({**types, "status": "str"}))

    statuses, invalid, kept = Counter[str](), Places(), 0
    batches = filter(len, chain([first], source.batches))
    with closing(in_order(work, batches, flags.workers)) as results:
        for result in results:
            if result.first_reason and not invalid.count:
                fault = f"{source.unit} {result.invalid_lines[0]}: {result.first_reason}"
                if flags.strict:
                    raise ValueError(f"{fault} (without --strict, bad rows are marked)")
                notes.complaints.append(fault)
            statuses.update(result.statuses)
            invalid.add(result.invalid_lines)
            kept += result.kept
            for part in result.encoded:
                writer.write(part)
    writer.finish()

    counts = [f"{count:,} {status}" for status, count in statuses.items() if count]
    if invalid.count:
        counts.append(f"{invalid.count:,} invalid ({invalid.describe(source.unit)})")
    total = statuses.total() + invalid.count
    summary = [f"{counted(total, 'row')}: {', '.join(counts)}" if total else "0 rows"]
    if kept < total:
        summary.append(f"--within kept {kept:,}")
    if writer.formulas:
        summary.append(
            f"{counted(writer.formulas, 'cell')} that a spreadsheet would run as a formula "
            "got a leading apostrophe; --verbatim turns that off"
        )
    return summary


def _taken(batch: pa.RecordBatch, rows: NDArray[np.intp]) -> pa.RecordBatch:
    views = (pa.string_view(), pa.binary_view())  # from which Arrow cannot take
    plain = [
        field.with_type(pa.large_binary()) if field.type in views else field
        for field in batch.schema
    ]
    return batch.cast(pa.schema(plain)).take(rows).cast(batch.schema)

"""One run, from opening the input to the summary."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import replace

import numpy as np
import pyarrow as pa

from knightfast._files.answering.answers import Answerer
from knightfast._files.block import Block, Table
from knightfast._files.progress import Progress
from knightfast._files.reading.reader import read_table
from knightfast._files.reading.source import open_source
from knightfast._files.request import Note, Request
from knightfast._files.summary import Doubts, Summary, Tally
from knightfast._files.writing.destination import Sink, is_terminal, open_destination
from knightfast._files.writing.formats import check_output, choose_writer
from knightfast._files.writing.writers import Encoded
from knightfast._ordered import in_order
from knightfast._streams import BLOCK
from knightfast._workers import parse_workers

_USUAL_KNIGHTS = 4
_MOST_WORKERS = 4
"""Reading and writing, on one thread, are a fifth of the work, and each worker costs memory."""


def run(request: Request, note: Note) -> int:
    """Answer a file and return the number of invalid rows.

    Bad input raises ValueError, and trouble with a file OSError.
    """
    check_output(request)
    most_workers = _MOST_WORKERS // 2 if request.each_knight else _MOST_WORKERS  # larger blocks
    request = replace(request, workers=min(parse_workers(request.workers), most_workers))
    doubts = Doubts()
    # The input is closed before the output takes its place, for they may be one file.
    with (
        _failures_worded(),
        closing(Progress(note, hidden=is_terminal(request.output))) as progress,
        open_destination(request.output) as sink,
        open_source(request.input, progress) as source,
    ):
        table = read_table(source, request, doubts)
        if (request.at or request.keep) and not table.holds_games:
            raise ValueError(f"--at and --keep are for games, and {source.name} is not PGN")
        summary = _answer(table, sink, request, doubts)
    for message in (*doubts.warnings(table.unit), *summary.messages()):
        note(message)
    return summary.invalid.count


@contextmanager
def _failures_worded() -> Iterator[None]:
    try:
        yield
    except (pa.ArrowNotImplementedError, pa.ArrowTypeError, OverflowError) as error:
        raise ValueError(f"a column is not supported ({error}); leave it out") from None
    except (MemoryError, pa.ArrowException, RuntimeError) as error:
        if not isinstance(error, MemoryError) and "thread" not in str(error):
            raise ValueError(str(error)) from None
        raise ValueError("there is not enough memory; try --workers 1, or fewer columns") from None


def _answer(table: Table, sink: Sink, request: Request, doubts: Doubts) -> Summary:
    answerer = Answerer(table.roles, request, doubts)
    writer = choose_writer(request, table, sink, answerer.schema)
    summary = Summary(table.unit)

    def work(parse: Callable[[], Block]) -> tuple[Tally, Iterable[Encoded]]:
        block = parse()
        answers, height = answerer(block), len(block.lines)
        encoded = (writer.encode(block, part.pick, part.columns) for part in answers.parts(height))
        # With a row for each of many knights, a block swells, and is encoded only as it is written.
        is_swollen = answers.tally.kept > _USUAL_KNIGHTS * height
        return answers.tally, encoded if is_swollen else list(encoded)

    def write(encoded: Encoded) -> None:
        for part in encoded.parts:
            writer.write(part)
        summary.formulas += encoded.formulas

    pa.array([])  # Arrow's first array imports pandas, if it is there, and not thread-safely
    # Once it has freed one large block, glibc stops handing each block's memory back to the system.
    # Without this, a run takes about fifty times as many page faults.
    np.empty(16 * BLOCK, np.uint8)
    write(writer.header())
    with closing(in_order(work, table.blocks, request.workers)) as results:
        for tally, encoded in results:
            summary.add(tally)
            if request.strict and summary.first_fault:
                raise ValueError(f"{summary.first_fault} (without --strict, bad rows are marked)")
            for part in encoded:
                write(part)
    writer.finish()
    return summary

"""Distances between squares, one at a time and by the column, each beside its rival.

The rivals give int8, so `batch` is asked for that too, except in the row that says float32.
"""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

import chess
import numpy as np

import knightfast as kf
from knightfast import batch, core, pure

import numba_rivals
import rivals
import workloads
from timing import Call, check, figure, on_kernel, race, ratio, table

Row = list[str]


def row(work: str, rival: str, ours: float, theirs: float) -> Row:
    """Return a row of the table, from nanoseconds."""
    return [work, rival, figure(ours), figure(theirs), ratio(theirs / ours)]


def versus(work: str, ours: Call, rival: str, theirs: Call, kernel: str = "") -> Row:
    answers = on_kernel(kernel, ours)
    check(answers, theirs())
    times = race([ours, theirs], kernels=[kernel, kernel])
    return row(work, rival, *(1e9 * each / len(answers) for each in times))


def single_calls() -> Iterator[Row]:
    questions = workloads.blocked(50_000)
    numbers, names = questions.numbers(), questions.names()
    facade, compiled, python, library = (
        kf.distance,
        core.distance,
        pure.distance,
        chess.square_knight_distance,
    )
    calls: list[Call] = [
        lambda: [facade(a, b, blocked=mask) for a, b, mask in names],
        lambda: [compiled(a, b, mask) for a, b, mask in numbers],
        lambda: [python(a, b, blocked=mask) for a, b, mask in names],
        lambda: [library(a, b) for a, b, _ in numbers],
    ]
    for call in calls[:3]:
        check(call(), numba_rivals.distance(*questions))
    check(calls[3](), batch.distance(questions.start, questions.end))
    by_facade, by_core, by_pure, by_chess = (1e9 * each / len(names) for each in race(calls))
    no_blockers = "python-chess, which knows no blockers"
    yield row("`kf.distance`, names and a mask", no_blockers, by_facade, by_chess)
    yield row("`kf.distance`, names and a mask", "`pure.distance`", by_facade, by_pure)
    yield row("`core.distance`", no_blockers, by_core, by_chess)


def by_kernel(name: str, questions: workloads.Questions) -> Iterator[Row]:
    start, end, blocked = questions
    for kernel in batch.kernels():
        yield versus(
            f"`batch.distance`, *{name}*, {kernel}",
            lambda: batch.distance(start, end, blocked=blocked, dtype=np.int8),
            "Numba",
            lambda: numba_rivals.distance(start, end, blocked),
            kernel,
        )


def columns() -> Iterator[Row]:
    start, end, blocked = questions = workloads.blocked()
    yield from by_kernel("blocked", questions)
    yield versus(
        "`batch.distance`, *blocked*, as float32 (the default)",
        lambda: batch.distance(start, end, blocked=blocked),
        "the same as int8",
        lambda: batch.distance(start, end, blocked=blocked, dtype=np.int8),
    )
    yield from by_kernel("dense", workloads.dense())
    yield versus(
        "`batch.distance`, *empty*",
        lambda: batch.distance(start, end, dtype=np.int8),
        "NumPy `take` from a table",
        lambda: rivals.by_take(start, end),
    )
    starts, ends, _ = map(list, zip(*questions.head(1_000_000).names(), strict=True))
    yield versus(
        "`batch.distance`, two lists of names",
        lambda: batch.distance(starts, ends, dtype=np.int8),
        "a comprehension over a dict",
        lambda: rivals.by_dict(starts, ends),
    )
    for name, (squares, options) in {
        "distance_map": ([start], {"dtype": np.int8}),
        "count_paths": ([start, end], {}),
        "path": ([start, end], {}),
    }.items():
        yield versus(
            f"`batch.{name}`",
            partial(getattr(batch, name), *squares, blocked=blocked, **options),
            "Numba",
            partial(getattr(numba_rivals, name), *squares, blocked),
        )
    yield versus(
        "`batch.distance`, `workers=2`",
        lambda: batch.distance(start, end, blocked=blocked, dtype=np.int8, workers=2),
        "one worker",
        lambda: batch.distance(start, end, blocked=blocked, dtype=np.int8),
    )


def small_calls() -> Iterator[Row]:
    """Each call has fresh rows, so that no contender's branches are learnt."""
    ours, theirs, int8 = batch.distance, numba_rivals.distance, np.int8
    for rows in (1, 100, 1000):
        whole = workloads.blocked(min(200_000, 10_000 * rows))
        calls = list(zip(*(column.reshape(-1, rows) for column in whole), strict=True))
        yield versus(
            f"`batch.distance`, a call of {rows:,} (ns a call)",
            lambda calls=calls: [ours(a, b, blocked=mask, dtype=int8) for a, b, mask in calls],
            "Numba",
            lambda calls=calls: [theirs(start, end, mask) for start, end, mask in calls],
        )


def report(data: Path | None) -> str:
    """Measure everything, and return the table. The questions are seeded, so `data` is unused."""
    rows = [*single_calls(), *columns(), *small_calls()]
    return table(["Work", "Beside", "Ours, ns", "Theirs, ns", "Ratio"], rows, 2)


if __name__ == "__main__":
    print(report(None))

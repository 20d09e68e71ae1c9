"""Distances between squares, one at a time and by the column, each beside its rival.

The rivals give int8, so `batch` is asked for that too, except in the row that says float32.
The rows beside pure Python have the default result type.
"""

from collections.abc import Callable, Iterator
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


def beside_pure_python() -> Iterator[Row]:
    """Both get the same lists of names and masks, except in the row that says arrays."""
    questions = workloads.blocked(50_000)
    rows = questions.names()
    starts, ends, masks = map(list, zip(*rows, strict=True))
    facade, python = kf.distance, pure.distance

    def search() -> list[int | None]:
        return [python(a, b, blocked=mask) for a, b, mask in rows]

    check(search(), numba_rivals.distance(*questions))
    for work, call in {
        "`kf.distance`, a call a row": lambda: [facade(a, b, blocked=mask) for a, b, mask in rows],
        "`batch.distance`, the same lists": lambda: batch.distance(starts, ends, blocked=masks),
        "`batch.distance`, the rows as arrays": lambda: batch.distance(
            questions.start, questions.end, blocked=questions.blocked
        ),
    }.items():
        yield versus(f"{work}, *blocked*", call, "pure Python: `pure.distance`", search)
    for work, call in {
        "`kf.distance`, a call a row": lambda: [facade(a, b) for a, b, _ in rows],
        "`batch.distance`, the same lists": lambda: batch.distance(starts, ends),
    }.items():
        look_up = partial(rivals.by_dict, starts, ends)
        yield versus(f"{work}, *empty*", call, "pure Python: a table in dicts", look_up)


def beside_python_chess() -> Iterator[Row]:
    """It takes numbers and knows no blockers, so ours get the same."""
    pairs = [(a, b) for a, b, _ in workloads.blocked(50_000).numbers()]

    def asking(function: Callable[[int, int], int | None]) -> Call:
        return lambda: [function(a, b) for a, b in pairs]

    for name, function in {"kf": kf.distance, "core": core.distance}.items():
        work = f"`{name}.distance`, numbers, *empty*"
        yield versus(work, asking(function), "python-chess", asking(chess.square_knight_distance))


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
    for rows in (1, 100):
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
    rows = [*beside_pure_python(), *beside_python_chess(), *columns(), *small_calls()]
    return table(["Work", "Beside", "Ours, ns", "Theirs, ns", "Ratio"], rows, 2)


if __name__ == "__main__":
    print(report(None))

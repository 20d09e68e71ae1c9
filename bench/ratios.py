"""Each kind of call beside its rival, with the ratio that the project holds itself to."""

import subprocess
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import chess
import numpy as np

import knightfast as kf
from knightfast import batch, core, pure

import numba_rivals
import rivals
import workloads
from timing import Call, check, figure, on_kernel, race, table

BLOCKED_GOALS = {"avx512": 7, "avx2": 4.5, "neon": 2.5, "scalar": 1.3}
DENSE_GOALS = {"avx512": 6, "avx2": 4}


class Ratio(NamedTuple):
    work: str
    rival: str
    ours: float  # nanoseconds a row
    theirs: float
    goal: float | None


def versus(
    work: str, ours: Call, rival: str, theirs: Call, goal: float | None, kernel: str = ""
) -> Ratio:
    answers = on_kernel(kernel, ours)
    check(answers, theirs())
    times = race([ours, theirs], kernels=[kernel, kernel])
    return Ratio(work, rival, *(1e9 * each / len(answers) for each in times), goal)


def single_calls() -> Iterator[Ratio]:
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
    yield Ratio("`kf.distance`, names and a mask", no_blockers, by_facade, by_chess, 3)
    yield Ratio("`kf.distance`, names and a mask", "`pure.distance`", by_facade, by_pure, 10)
    yield Ratio("`core.distance`", no_blockers, by_core, by_chess, 8)


def by_kernel(name: str, questions: workloads.Questions, goals: dict[str, Any]) -> Iterator[Ratio]:
    start, end, blocked = questions
    for kernel in batch.kernels():
        yield versus(
            f"`batch.distance`, *{name}*, {kernel}",
            lambda: batch.distance(start, end, blocked=blocked),
            "Numba",
            lambda: numba_rivals.distance(start, end, blocked),
            goals.get(kernel),
            kernel,
        )


def columns() -> Iterator[Ratio]:
    start, end, blocked = questions = workloads.blocked()
    yield from by_kernel("blocked", questions, BLOCKED_GOALS)
    yield from by_kernel("dense", workloads.dense(), DENSE_GOALS)
    yield versus(
        "`batch.distance`, *empty*",
        lambda: batch.distance(start, end),
        "NumPy `table[s, e]`",
        lambda: rivals.TABLE[start, end],
        15,
    )
    starts, ends, _ = map(list, zip(*questions.head(1_000_000).names(), strict=True))
    yield versus(
        "`batch.distance`, two lists of names",
        lambda: batch.distance(starts, ends),
        "a comprehension over a dict",
        lambda: rivals.by_dict(starts, ends),
        4,
    )
    for name, squares in {
        "distance_map": [start],
        "count_paths": [start, end],
        "path": [start, end],
    }.items():
        yield versus(
            f"`batch.{name}`",
            partial(getattr(batch, name), *squares, blocked=blocked),
            "Numba",
            partial(getattr(numba_rivals, name), *squares, blocked),
            2,
        )
    yield versus(
        "`batch.distance`, `workers=2`",
        lambda: batch.distance(start, end, blocked=blocked, workers=2),
        "one worker",
        lambda: batch.distance(start, end, blocked=blocked),
        1.6,
    )
    few = questions.head(100)
    names = few.names()
    yield versus(
        "`batch.distance`, 100 rows",
        lambda: batch.distance(few.start, few.end, blocked=few.blocked),
        "100 calls of `kf.distance`",
        lambda: [kf.distance(a, b, blocked=mask) for a, b, mask in names],
        1,
    )


def positions(name: str, fens: list[str]) -> Iterator[Ratio]:
    calls: list[Call] = [
        lambda: batch.position_distance(fens, "e5", avoid="attacked").distance,
        lambda: [kf.Position(fen).distance("e5", avoid="attacked") for fen in fens],
        lambda: [rivals.chess_position_distance(fen, chess.E5) for fen in fens],
    ]
    check(np.maximum(calls[0](), -1), calls[2]())
    check(calls[1](), calls[2]())
    batched, single, script = (1e9 * each / len(fens) for each in race(calls))
    yield Ratio(f"`batch.position_distance`, {name}", "python-chess", batched, script, 200)
    yield Ratio(f"`Position(fen).distance`, {name}", "python-chess", single, script, 20)


def in_c() -> Iterator[Ratio]:
    questions = workloads.blocked()
    with tempfile.TemporaryDirectory() as folder:
        program, source = Path(folder, "header"), Path(__file__).with_name("header.c")
        # Where a tiny loop happens to lie moves its time by a tenth, so all are aligned alike.
        flags = ["-O2", "-falign-loops=64", "-I", kf.get_include()]
        subprocess.run(["cc", *flags, source, "-o", program], check=True)
        data = b"".join(column.tobytes() for column in questions)
        printed = subprocess.check_output([program, str(workloads.ROWS)], input=data)
    ours, textbook, empty, look_up = map(float, printed.split())
    yield Ratio("`kf_distance`, in C", "a look-up for each frontier square", ours, textbook, 2.5)
    yield Ratio("`kf_empty_distance`, in C", "a table look-up", empty, look_up, 1)


def report(fen_file: Path | None) -> str:
    """Measure everything, and return the table."""
    ratios = [*single_calls(), *columns(), *positions("seeded games", workloads.fens(10_000))]
    if fen_file:
        fens = workloads.fens_of_file(fen_file)
        ratios += positions(f"{len(fens):,} FENs of {fen_file.name}", fens)
    rows = []
    for work, rival, ours, theirs, goal in [*ratios, *in_c()]:
        ratio = round(theirs / ours, 2)
        verdict = "" if goal is None else f"{goal}x" if ratio >= goal else f"{goal}x, not met"
        shown = f"{ratio:.2f}" if ratio < 2 else figure(ratio)
        rows.append([work, rival, figure(ours), figure(theirs), f"**{shown}x**", verdict])
    return table(["Work", "Beside", "Ours, ns", "Theirs, ns", "Ratio", "Goal"], rows, 2)

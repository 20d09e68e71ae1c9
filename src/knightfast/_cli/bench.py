"""`knightfast bench`: the same questions, timed in pure Python and in each compiled form."""

import argparse
import sys
from collections.abc import Callable
from numbers import Real
from time import perf_counter
from timeit import Timer
from typing import Any

import knightfast._facade as facade
import knightfast.core as core
from knightfast._cli import common
from knightfast._errors import is_array
from knightfast._squares import NAMES

ROWS = 10_000
SECONDS_A_QUESTION = 1.5
_TIMINGS_A_QUESTION = 100  # a quick contender is repeated until it fills one
_ANSWERS_DIFFER = 1
_CONTENDERS = {
    "pure": "knightfast.pure, the search in Python; without blockers, a dict of all the answers",
    "facade": "knightfast.distance and the like; as for pure, a call a question, with names",
    "core": "knightfast.core: a call a question, with numbers for squares",
    "batch": "knightfast.batch: one call on one thread, with NumPy arrays in and out",
}


def register(commands: common.Commands) -> None:
    """Declare the subcommand."""
    summary = "time pure Python against the compiled code, for about ten seconds"
    common.add_json(common.add_command(commands, "bench", _run, summary))


def _run(args: argparse.Namespace) -> int:
    from knightfast.batch import kernel

    if sys.stderr and sys.stderr.isatty():
        common.note("checking and timing, for about ten seconds")
    name, questions = kernel(), _questions()
    for question, contenders in questions.items():
        answers = {contender: [*map(_spelt, ask())] for contender, ask in contenders.items()}
        if wrong := [contender for contender in answers if answers[contender] != answers["pure"]]:
            common.note(f"error: {wrong[0]} and pure give different answers to '{question}'")
            return _ANSWERS_DIFFER
    times = {question: _nanoseconds(each) for question, each in questions.items()}
    results = [
        {"question": question, "contender": contender, "ns": round(ns, 2)}
        for question, row in times.items()
        for contender, ns in row.items()
    ]
    ratios = {each: {c: row["pure"] / ns for c, ns in row.items()} for each, row in times.items()}
    table = _rows("Nanoseconds a question", times) + _rows("Times faster than pure", ratios)
    lines = [
        common.table(table, text_columns=1),
        *(f"{contender:8}{meaning}" for contender, meaning in _CONTENDERS.items()),
        f"\nAll agree on {ROWS:,} random questions, with a quarter of the squares blocked.",
        f"Kernel: {name}",
    ]
    return common.answer(args, "\n".join(lines), {"kernel": name, "results": results})


def _questions() -> dict[str, dict[str, Callable[[], Any]]]:
    """Return each kind of question with its contenders' calls, all on the same seeded rows."""
    import numpy as np  # which would slow the start of every other command

    import knightfast.batch as batch
    import knightfast.pure as pure

    generator = np.random.default_rng(281)
    starts, ends = generator.integers(0, 64, (2, ROWS), dtype=np.uint8)
    one, other = generator.integers(0, 2**64, (2, ROWS), dtype=np.uint64)
    masks = one & other & ~(np.uint64(1) << ends.astype(np.uint64))
    numbers = list(zip(starts.tolist(), ends.tolist(), masks.tolist(), strict=True))
    names = [(NAMES[start], NAMES[end], mask) for start, end, mask in numbers]
    table = {start: pure.distance_map(start) for start in NAMES}

    def routes(function: str) -> dict[str, Callable[[], Any]]:
        in_python, compiled = getattr(pure, function), getattr(facade, function)
        contenders: dict[str, Callable[[], Any]] = {
            "pure": lambda: [in_python(a, b, blocked=mask) for a, b, mask in names],
            "facade": lambda: [compiled(a, b, blocked=mask) for a, b, mask in names],
        }
        if by_number := getattr(core, function, None):
            contenders["core"] = lambda: [by_number(a, b, mask) for a, b, mask in numbers]
        return contenders | {"batch": lambda: getattr(batch, function)(starts, ends, blocked=masks)}

    return {
        "distance": routes("distance"),
        "distance, no blockers": {
            "pure": lambda: [table[a][b] for a, b, _ in names],
            "facade": lambda: [facade.distance(a, b) for a, b, _ in names],
            "core": lambda: [core.distance(a, b) for a, b, _ in numbers],
            "batch": lambda: batch.distance(starts, ends),
        },
        "path": routes("path"),
        "count_paths": routes("count_paths"),
        "distance_map": {
            "pure": lambda: [pure.distance_map(a, blocked=mask) for a, _, mask in names],
            "facade": lambda: [facade.distance_map(a, blocked=mask) for a, _, mask in names],
            "batch": lambda: batch.distance_map(starts, blocked=masks),
        },
    }


def _spelt(answer: Any) -> object:
    """Return one answer as `pure` gives it. Neither -1 nor NaN is at least 0."""
    if not is_array(answer):
        return None if isinstance(answer, Real) and not float(answer) >= 0 else answer
    if len(answer) == len(NAMES):
        return {name: moves for name, moves in zip(NAMES, answer, strict=True) if moves >= 0}
    return [NAMES[square] for square in answer if square >= 0] or None


def _nanoseconds(contenders: dict[str, Callable[[], Any]]) -> dict[str, float]:
    """Return each contender's best time for a row. They take turns, so that noise hits all."""
    deadline = perf_counter() + SECONDS_A_QUESTION
    best = {name: Timer(ask).timeit(1) for name, ask in contenders.items()}
    while perf_counter() < deadline:
        for name, ask in contenders.items():
            calls = 1 + int(SECONDS_A_QUESTION / _TIMINGS_A_QUESTION / best[name])
            best[name] = min(best[name], Timer(ask).timeit(calls) / calls)
    return {name: seconds / ROWS * 1e9 for name, seconds in best.items()}


def _rows(title: str, figures: dict[str, dict[str, float]]) -> list[list[str]]:
    rows = [
        [name, *(f"{row[c]:,.{int(row[c] < 20)}f}" if c in row else "-" for c in _CONTENDERS)]
        for name, row in figures.items()
    ]
    return [[title, *_CONTENDERS], *rows, [""] * (1 + len(_CONTENDERS))]

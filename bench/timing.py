"""How everything is timed: answers first, then interleaved rounds, of which the best counts."""

import os
from collections.abc import Callable, Sequence
from functools import partial
from timeit import Timer
from typing import Any
from unittest.mock import patch

import numpy as np

Call = Callable[[], Any]

ROUNDS = 7
_SHORTEST_TIMING = 0.02  # seconds


def as_array(answers: Any) -> Any:
    """Return answers with -1 for None and for NaN, as arrays of integers have it."""
    if isinstance(answers, list):
        return np.array([-1 if each is None else each for each in answers])
    return np.nan_to_num(answers, nan=-1) if isinstance(answers, np.ndarray) else answers


def check(ours: Any, theirs: Any) -> None:
    """Stop the run if two sets of answers differ."""
    if not np.array_equal(as_array(ours), as_array(theirs)):
        raise SystemExit("the answers differ, so there is nothing to time")


def race(calls: Sequence[Call], rounds: int = ROUNDS, kernels: Sequence[str] = ()) -> list[float]:
    """Return each call's best time in seconds. `kernels` names one to force for each, or ""."""

    def seconds(call: Call, kernel: str, number: int) -> float:
        return on_kernel(kernel, partial(Timer(call).timeit, number)) / number

    pairs = zip(calls, kernels or [""] * len(calls), strict=True)
    timers = [partial(seconds, *pair) for pair in pairs]
    numbers = [max(1, int(_SHORTEST_TIMING / min(timer(1), timer(1)))) for timer in timers]
    times = [[timer(n) for timer, n in zip(timers, numbers, strict=True)] for _ in range(rounds)]
    return [min(column) for column in zip(*times, strict=True)]


def on_kernel(kernel: str, call: Call) -> Any:
    """Return a call's answers from one kernel."""
    with patch.dict(os.environ, KNIGHTFAST_KERNEL=kernel):
        return call()


def figure(number: float) -> str:
    """Return a number with about as many digits as the timings can bear."""
    return f"{number:,.0f}" if number >= 20 else f"{number:.1f}" if number >= 1 else f"{number:.2f}"


def ratio(number: float) -> str:
    """Return a ratio in bold, with a further digit where it is near 1."""
    return f"**{number:.2f}x**" if number < 2 else f"**{figure(number)}x**"


def table(header: Sequence[str], rows: Sequence[Sequence[str]], text_columns: int) -> str:
    """Return a Markdown table whose columns after the first few are numbers."""
    rule = ["---"] * text_columns + ["--:"] * (len(header) - text_columns)
    return "\n".join("| " + " | ".join(cells) + " |" for cells in [header, rule, *rows])

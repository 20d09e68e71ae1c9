"""What `knightfast bench` asks, and how it checks and times the answers."""

from collections.abc import Callable
from time import perf_counter
from timeit import Timer
from typing import Any, NamedTuple

import numpy as np

import knightfast._facade as facade
import knightfast.batch as batch
import knightfast.core as core
import knightfast.pure as pure
from knightfast._paths import by_name
from knightfast._squares import NAMES

ROWS = 10_000
SECONDS_A_QUESTION = 1.5
_TIMINGS_A_QUESTION = 100  # a quick contender is repeated until it fills one


class Contender(NamedTuple):
    """A call that answers every row, and how to spell one of its answers as `pure` does."""

    ask: Callable[[], Any]
    spell: Callable[[Any], object] = lambda answer: answer


def questions() -> dict[str, dict[str, Contender]]:
    """Return each kind of question with its contenders, which all get the same seeded rows."""
    generator = np.random.default_rng(281)
    starts, ends = generator.integers(0, 64, (2, ROWS), dtype=np.uint8)
    one, other = generator.integers(0, 2**64, (2, ROWS), dtype=np.uint64)
    masks = one & other & ~(np.uint64(1) << ends.astype(np.uint64))
    numbers = list(zip(starts.tolist(), ends.tolist(), masks.tolist(), strict=True))
    names = [(NAMES[start], NAMES[end], mask) for start, end, mask in numbers]

    def by_names(function: str, ask: Callable[[Any], Any]) -> dict[str, Contender]:
        return {
            "pure": Contender(lambda: ask(getattr(pure, function))),
            "facade": Contender(lambda: ask(getattr(facade, function))),
        }

    def each_route(ask: Any) -> list[Any]:
        return [ask(start, end, blocked=mask) for start, end, mask in names]

    def each_number(ask: Any) -> list[Any]:
        return [ask(start, end, mask) for start, end, mask in numbers]

    return {
        "distance": {
            **by_names("distance", each_route),
            "core": Contender(lambda: each_number(core.distance), _distance),
            "batch": Contender(lambda: batch.distance(starts, ends, blocked=masks), _distance),
        },
        "distance, no blockers": {
            **by_names("distance", lambda ask: [ask(start, end) for start, end, _ in names]),
            "core": Contender(lambda: [core.distance(start, end) for start, end, _ in numbers]),
            "batch": Contender(lambda: batch.distance(starts, ends)),
        },
        "path": {
            **by_names("path", each_route),
            "batch": Contender(lambda: batch.path(starts, ends, blocked=masks), _path),
        },
        "count_paths": {
            **by_names("count_paths", each_route),
            "core": Contender(lambda: each_number(core.count_paths)),
            "batch": Contender(lambda: batch.count_paths(starts, ends, blocked=masks)),
        },
        "distance_map": {
            **by_names("distance_map", lambda ask: [ask(a, blocked=mask) for a, _, mask in names]),
            "core": Contender(lambda: [core.levels(1 << a, m) for a, _, m in numbers], by_name),
            "batch": Contender(lambda: batch.distance_map(starts, blocked=masks), _map),
        },
    }


def _distance(moves: float) -> float | None:
    return moves if moves >= 0 else None  # neither -1 nor NaN


def _path(squares: Any) -> list[str] | None:
    return [NAMES[square] for square in squares.tolist() if square >= 0] or None


def _map(row: Any) -> dict[str, int]:
    return {name: moves for name, moves in zip(NAMES, row.tolist(), strict=True) if moves >= 0}


def who_differs(contenders: dict[str, Contender]) -> str | None:
    """Return the first contender whose answers are not those of `pure`."""
    answers = {name: [*map(each.spell, each.ask())] for name, each in contenders.items()}
    return next((name for name in answers if answers[name] != answers["pure"]), None)


def nanoseconds(contenders: dict[str, Contender]) -> dict[str, float]:
    """Return each contender's best time for a row. They take turns, so that noise hits all."""
    deadline = perf_counter() + SECONDS_A_QUESTION
    best = {name: Timer(each.ask).timeit(1) for name, each in contenders.items()}
    while perf_counter() < deadline:
        for name, each in contenders.items():
            calls = 1 + int(SECONDS_A_QUESTION / _TIMINGS_A_QUESTION / best[name])
            best[name] = min(best[name], Timer(each.ask).timeit(calls) / calls)
    return {name: seconds / ROWS * 1e9 for name, seconds in best.items()}

"""Every contender at sizes from one row to 100 million: a table, a chart, and our memory."""

import tracemalloc
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

import chess
import matplotlib.pyplot as plt
import numpy as np
import pyarrow as pa

from knightfast import batch, pure

import numba_rivals
import rivals
import workloads
from timing import Call, check, figure, on_kernel, race, table
from workloads import Questions

SIZES = [10**power for power in range(9)]
FLOOR = "the floor"

Times = dict[str, dict[str, dict[int, float]]]  # by workload, contender and size: ns a row


class Contender(NamedTuple):
    name: str
    prepare: Callable[[Questions], Call]  # puts the rows in its own best form, untimed
    most_rows: int = SIZES[-1]
    kernel: str = ""


def by_pure(questions: Questions) -> Call:
    rows = questions.names()
    return lambda: [pure.distance(a, b, blocked=mask) for a, b, mask in rows]


def by_networkx(questions: Questions) -> Call:
    rows = questions.numbers()
    return lambda: [rivals.networkx_distance(*row) for row in rows]


def by_chess(questions: Questions) -> Call:
    rows, distance = questions.numbers(), chess.square_knight_distance
    return lambda: [distance(a, b) for a, b, _ in rows]


def ours(prepare: Callable[[Questions], Call]) -> list[Contender]:
    return [Contender(f"knightfast, {name}", prepare, kernel=name) for name in batch.kernels()]


CONTENDERS = {
    "blocked": [
        Contender("Numba", lambda q: partial(numba_rivals.distance, *q)),
        Contender("networkx", by_networkx, 10**4),
        Contender("pure Python", by_pure, 10**5),
        *ours(lambda q: partial(batch.distance, q.start, q.end, blocked=q.blocked, dtype=np.int8)),
        Contender(FLOOR, lambda q: partial(numba_rivals.floor, *q)),
    ],
    "empty": [
        Contender("NumPy `table[s, e]`", lambda q: lambda: rivals.TABLE[q.start, q.end]),
        Contender("NumPy `take`", lambda q: partial(rivals.by_take, q.start, q.end)),
        Contender("python-chess", by_chess, 10**5),
        *ours(lambda q: partial(batch.distance, q.start, q.end, dtype=np.int8)),
    ],
}


def measure(questions: Questions) -> Times:
    """Return the nanoseconds a row of every contender at every size that it can bear."""
    times: Times = {}
    for workload, contenders in CONTENDERS.items():
        times[workload] = {each.name: {} for each in contenders}
        for rows in (size for size in SIZES if size <= len(questions.start)):
            field = [each for each in contenders if rows <= each.most_rows]
            # A small size is asked again and again, so its branches are learnt: that helps rivals.
            calls = [each.prepare(questions.head(rows)) for each in field]
            right = calls[0]()
            for each, call in zip(field, calls, strict=True):
                if each.name != FLOOR:
                    check(on_kernel(each.kernel, call), right)
            seconds = race(calls, rounds=5, kernels=[each.kernel for each in field])
            for each, best in zip(field, seconds, strict=True):
                times[workload][each.name][rows] = 1e9 * best / rows
    return times


def as_table(times: Times) -> str:
    """Return the table, with the fastest in bold, so that it shows where we lose."""
    rows = []
    sizes = list(times["blocked"][FLOOR])
    for workload, lines in times.items():
        real = [line for name, line in lines.items() if name != FLOOR]
        best = {size: min(line[size] for line in real if size in line) for size in sizes}
        for name, line in lines.items():
            cells = [
                ("**{}**" if line[size] == best[size] else "{}").format(figure(line[size]))
                if size in line
                else ""
                for size in sizes
            ]
            rows.append([f"*{workload}*", name, *cells])
    return table(["Workload", "Contender", *map(_short, sizes)], rows, 2)


def _short(size: int) -> str:
    thousands = (len(str(size)) - 1) // 3
    return f"{size // 1000**thousands}{['', 'k', 'M'][thousands]}"


def draw(times: Times, path: Path) -> None:
    """Write the chart."""
    plt.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "knightfast"})
    chart, panels = plt.subplots(1, 2, figsize=(10, 4.4), sharey=True, layout="constrained")
    for panel, (workload, lines) in zip(panels, times.items(), strict=True):
        markers = iter("os^Dv<>")
        for name, line in lines.items():
            style = ":" if name == FLOOR else "-" if name.startswith("knightfast") else "--"
            label = name.replace("`", "")
            panel.loglog(
                *zip(*line.items(), strict=True),
                style,
                marker=next(markers),
                markersize=4,
                label=label,
            )
        panel.set(title=f"The {workload} workload", xlabel="rows in one call")
        panel.grid(alpha=0.3)
        panel.legend(loc="upper right", fontsize=9)
    panels[0].set_ylabel("nanoseconds a row (lower is faster)")
    chart.savefig(path, metadata={"Date": None, "Creator": None})


def scaling(questions: Questions) -> str:
    """Return a sentence on all the rows beside a tenth of them, timed in turns."""
    both = [questions.head(len(questions.start) // 10), questions]
    calls = [
        partial(batch.distance, q.start, q.end, blocked=q.blocked, dtype=np.int8) for q in both
    ]
    tenth, whole = race(calls)
    return (
        f"Timed in turns, a row of *blocked* takes {whole / (10 * tenth):.2f} times as long among "
        f"{_short(len(both[1].start))} as among {_short(len(both[0].start))}."
    )


def memory(questions: Questions) -> str:
    """Return the table of the memory that a call takes beyond its result."""
    start, end, blocked = questions
    side = int(len(start) ** 0.5)
    wide, names = (start.astype("i8"), end.astype("i8")), pa.array(chess.SQUARE_NAMES).take(start)
    fens = workloads.fens(1000) * (len(start) // 20_000)
    calls: dict[str, Call] = {
        "`distance`: uint8 squares, uint64 masks": partial(
            batch.distance, start, end, blocked=blocked
        ),
        "`distance`: int64 squares, one mask for all": partial(
            batch.distance, *wide, blocked=1 << 27
        ),
        "`distance`: a column against a row": partial(
            batch.distance, start[:side, None], end[:side], blocked=blocked[:side, None]
        ),
        "`distance`: Arrow strings": partial(
            batch.distance, names, "e5", blocked=pa.array(blocked)
        ),
        "`position_distance_map`: a list of FENs": partial(batch.position_distance_map, fens),
        "`position_report`: a list of FENs": partial(batch.position_report, fens, "check"),
    }
    rows = []
    for name, call in calls.items():
        tracemalloc.start()
        result = call()
        columns = result if isinstance(result, tuple) else [result]
        extra = tracemalloc.get_traced_memory()[1] - sum(column.nbytes for column in columns)
        tracemalloc.stop()
        count = len(fens) if "FEN" in name else result.size
        rows.append([name, f"{count:,}", f"{extra / 1e6:.1f} MB"])
    return table(["Call", "Rows", "Peak beyond the result"], rows, 1)


def report(most_rows: int, chart: Path) -> dict[str, str]:
    """Measure everything, draw the chart, and return the parts on time and on memory."""
    questions = workloads.blocked(most_rows)
    times = measure(questions)
    draw(times, chart)
    return {"sizes": f"{as_table(times)}\n\n{scaling(questions)}", "memory": memory(questions)}

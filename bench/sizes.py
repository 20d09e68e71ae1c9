"""Every contender at sizes from one row to 100 million: a chart.

Each gets the rows in the form that suits it, which its name gives unless it is NumPy arrays.
"""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

import matplotlib.pyplot as plt
import numpy as np

from knightfast import batch, pure

import numba_rivals
import rivals
import workloads
from timing import Call, check, on_kernel, race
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


def by_dict(questions: Questions) -> Call:
    starts, ends, _ = zip(*questions.names(), strict=True)
    return partial(rivals.by_dict, starts, ends)


def ours(prepare: Callable[[Questions], Call]) -> list[Contender]:
    return [Contender(f"knightfast, {name}", prepare, kernel=name) for name in batch.kernels()]


CONTENDERS = {
    "blocked": [
        Contender("Numba", lambda q: partial(numba_rivals.distance, *q)),
        Contender("networkx (ints)", by_networkx, 10**4),
        Contender("pure Python search (names)", by_pure, 10**5),
        *ours(lambda q: partial(batch.distance, q.start, q.end, blocked=q.blocked, dtype=np.int8)),
        Contender(FLOOR, lambda q: partial(numba_rivals.floor, *q)),
    ],
    "empty": [
        Contender("NumPy `take`", lambda q: partial(rivals.by_take, q.start, q.end)),
        Contender("pure Python table (names)", by_dict, 10**5),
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


def draw(times: Times, path: Path) -> None:
    """Write the chart."""
    plt.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "knightfast"})
    chart, panels = plt.subplots(1, 2, figsize=(10, 5.2), sharey=True, layout="constrained")
    for panel, (workload, lines) in zip(panels, times.items(), strict=True):
        markers = iter("os^Dv<>")
        # Ours come first, so that a kernel has the same colour in both panels.
        for name, line in sorted(lines.items(), key=lambda item: "knightfast" not in item[0]):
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
        panel.legend(loc="upper center", bbox_to_anchor=(0.5, -0.15), ncols=2, fontsize=9)
    panels[0].set_ylabel("nanoseconds a row (lower is faster)")
    chart.savefig(path, metadata={"Date": None, "Creator": None})


def report(most_rows: int, chart: Path) -> dict[str, str]:
    """Measure everything, and draw the chart. There is no text for the page."""
    draw(measure(workloads.blocked(most_rows)), chart)
    return {}

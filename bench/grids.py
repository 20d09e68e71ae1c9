"""Boards of any size: `Grid` against a Numba queue, SciPy and networkx."""

from functools import partial
from pathlib import Path
from typing import Any

import networkx as nx
import numpy as np
from numba import njit
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra

import knightfast as kf

from timing import check, figure, race, ratio, table
from workloads import SEED

SIDE = 1000
MOVES = ((-1, -2), (1, -2), (-2, -1), (2, -1), (-2, 1), (2, 1), (-1, 2), (1, 2))


def scattered(side: int) -> Any:
    """A quarter of the squares are blocked, but none in the first corner."""
    blocked = np.random.default_rng(SEED).random((side, side)) < 0.25
    blocked[:5, :5] = False
    return blocked


def winding(side: int) -> Any:
    """Corridors four squares wide, between walls that are open at alternate ends."""
    blocked = np.zeros((side, side), bool)
    for wall, y in enumerate(range(4, side, 6)):
        blocked[y : y + 2, slice(4, None) if wall % 2 else slice(-4)] = True
    return blocked


def narrow(side: int) -> Any:
    """Three squares wide, with as many squares as the others. A blocker rules out the formula."""
    blocked = np.zeros((side * side // 3, 3), bool)
    blocked[-1, -1] = True
    return blocked


@njit
def queue_map(blocked: Any) -> Any:
    """A queue from (0, 0). A closed border and unsigned indices spare it every bounds check."""
    height, width = blocked.shape
    stride = width + 2
    padded = np.full((height + 5, stride), -2, np.int32)  # -2 is closed, and -1 not yet seen
    for y in range(height):
        for x in range(width):
            padded[y + 2, x + 2] = -1 - blocked[y, x]
    moves, queue = padded.ravel(), np.empty(blocked.size, np.uint32)
    queue[0], moves[2 * stride + 2] = 2 * stride + 2, 0
    head, tail = np.uint64(0), np.uint64(1)
    while head < tail:
        here = queue[head]
        head += np.uint64(1)
        farther = moves[here] + 1
        for dx, dy in MOVES:
            there = np.uint32(here + dy * stride + dx)
            if moves[there] == -1:
                moves[there], queue[tail] = farther, there
                tail += np.uint64(1)
    for number in range(moves.size):
        moves[number] = max(moves[number], -1)
    return padded[2 : height + 2, 2:]


def graph_of(blocked: Any) -> Any:
    numbers = np.where(blocked, -1, np.arange(blocked.size, dtype=np.int32).reshape(blocked.shape))
    padded, (height, width) = np.pad(numbers, 2, constant_values=-1), blocked.shape
    ends = np.stack([padded[2 + y :][:height, 2 + x :][:, :width] for x, y in MOVES], axis=-1)
    is_move = (ends >= 0) & ~blocked[..., None]
    firsts = np.append(0, is_move.sum(axis=-1).cumsum()).astype(np.int32)
    return csr_array((np.ones(firsts[-1]), ends[is_move], firsts), (blocked.size,) * 2)


def grid_of(blocked: Any) -> kf.Grid:
    return kf.Grid(*blocked.shape[::-1], blocked=blocked)


def grid_map(blocked: Any) -> Any:
    return grid_of(blocked).distance_map((0, 0))


def rivals() -> str:
    blocked = scattered(SIDE)
    right, graph = grid_map(blocked), graph_of(blocked)
    network = nx.Graph(zip(*(ends.tolist() for ends in graph.nonzero()), strict=True))
    calls = {
        "`Grid`, made anew": partial(grid_map, blocked),
        "A Numba queue": partial(queue_map, blocked),
        "SciPy, on a ready graph": partial(dijkstra, graph, indices=0, unweighted=True),
        "networkx, on a ready graph": partial(nx.single_source_shortest_path_length, network, 0),
    }
    _, by_queue, by_scipy, by_networkx = (call() for call in calls.values())
    check(right, by_queue)
    check(right.ravel(), np.nan_to_num(by_scipy, posinf=-1))
    check(right.ravel(), [by_networkx.get(number) for number in range(blocked.size)])
    times = race([*calls.values()][:2]) + race([*calls.values()][2:], rounds=2)
    rows = [
        [name, figure(time * 1e3), figure(time / times[0])]
        for name, time in zip(calls, times, strict=True)
    ]
    return table([f"The map of {SIDE} by {SIDE}, a quarter blocked", "ms", "Ratio"], rows, 1)


def shapes() -> str:
    """`Grid` is made anew and gives its default, float64. The queue gives int32."""
    rows = []
    for name, board in {"Scattered": scattered, "A maze": winding, "3 wide": narrow}.items():
        for side in (SIDE, 4 * SIDE):
            blocked = board(side)
            check(grid_map(blocked), queue_map(blocked))
            ours, queue = race([partial(grid_map, blocked), partial(queue_map, blocked)])
            times = (figure(time / blocked.size * 1e9) for time in (ours, queue))
            rows.append([name, f"{blocked.size:,}", *times, ratio(queue / ours)])
    header = ["Board", "Squares", "`Grid` (float64), ns a square", "Numba queue (int32)", "Ratio"]
    return table(header, rows, 1)


def report(data: Path | None = None) -> str:
    return f"{rivals()}\n\n{shapes()}"


if __name__ == "__main__":
    print(report())

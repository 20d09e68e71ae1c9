"""What people would write without knightfast, in Python, each in the best form we could find."""

from collections.abc import Iterable

import chess
import networkx
import numpy as np
from numpy.typing import NDArray

GRAPH = networkx.Graph(
    (square, other)
    for square in chess.SQUARES
    for other in chess.scan_forward(chess.BB_KNIGHT_ATTACKS[square])
)
TABLE = np.array(
    [[chess.square_knight_distance(a, b) for b in chess.SQUARES] for a in chess.SQUARES], np.int8
)
BY_NAME = {
    name: dict(zip(chess.SQUARE_NAMES, row, strict=True))
    for name, row in zip(chess.SQUARE_NAMES, TABLE.tolist(), strict=True)
}


def by_dict(starts: Iterable[str], ends: Iterable[str]) -> list[int]:
    """Empty-board distances from a dict of dicts, which is faster than one of pairs."""
    table = BY_NAME
    return [table[start][end] for start, end in zip(starts, ends)]  # noqa: B905


def by_take(start: NDArray[np.uint8], end: NDArray[np.uint8]) -> NDArray[np.int8]:
    """Empty-board distances from the flat table, which is faster than TABLE[start, end]."""
    return TABLE.take(start.astype(np.uint16) << 6 | end)


def networkx_distance(start: int, end: int, blocked: int) -> int:
    """A bidirectional search of a view of the one graph, so that nothing is rebuilt."""
    blocked &= ~(1 << start)
    view = networkx.subgraph_view(GRAPH, filter_node=lambda square: not blocked >> square & 1)
    try:
        return len(networkx.bidirectional_shortest_path(view, start, end)) - 1
    except (networkx.NetworkXNoPath, networkx.NodeNotFound):
        return -1

"""What people would write without knightfast, in Python, each in the best form we could find."""

from collections.abc import Iterable

import chess
import networkx
import numpy as np
from numpy.typing import NDArray

FULL = (1 << 64) - 1
NOT_A, NOT_H = FULL ^ chess.BB_FILE_A, FULL ^ chess.BB_FILE_H
NOT_AB, NOT_GH = NOT_A ^ chess.BB_FILE_B, NOT_H ^ chess.BB_FILE_G

GRAPH = networkx.Graph(
    (square, other)
    for square in chess.SQUARES
    for other in chess.scan_forward(chess.BB_KNIGHT_ATTACKS[square])
)
TABLE = np.array(
    [[chess.square_knight_distance(a, b) for b in chess.SQUARES] for a in chess.SQUARES], np.int8
)
PAIRS = {
    (chess.SQUARE_NAMES[a], chess.SQUARE_NAMES[b]): int(TABLE[a, b])
    for a in chess.SQUARES
    for b in chess.SQUARES
}


def by_dict(starts: Iterable[str], ends: Iterable[str]) -> list[int]:
    """Empty-board distances from a dict of all pairs of names."""
    pairs = PAIRS
    return [pairs[pair] for pair in zip(starts, ends)]  # noqa: B905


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


def _search(level: int, ends: int, unseen: int) -> int:
    moves = 0
    while level:
        if level & ends:
            return moves
        one = level << 1 & NOT_A | level >> 1 & NOT_H
        two = level << 2 & NOT_AB | level >> 2 & NOT_GH
        level = (one << 16 | one >> 16 | two << 8 | two >> 8) & unseen
        unseen ^= level
        moves += 1
    return -1


def chess_position_distance(fen: str, target: int) -> int:
    """Position(fen).distance(target, avoid="attacked") with python-chess; -1 without a route."""
    fields = fen.split(None, 2)
    board = chess.BaseBoard(fields[0])  # faster than Board, which also reads the other fields
    side = fields[1] == "w"
    own, enemy = board.occupied_co[side], board.occupied_co[not side]
    occupied, king = board.occupied, board.king(side)
    distances = []
    for knight in chess.scan_forward(board.knights & own):
        if knight == target:
            return 0
        board.occupied = occupied ^ 1 << knight
        attacked = 0
        for square in chess.scan_forward(enemy):
            attacked |= board.attacks_mask(square)
        end = 1 << target & ~(own | board.kings | attacked)
        unseen = FULL & ~(occupied | attacked) | end
        if king is not None and attacked >> king & 1:
            first, *others = board.attackers(not side, king)
            unseen = 0 if others else end & (chess.between(king, first) | 1 << first)
        distances.append(_search(1 << knight, end, unseen) if end else -1)
    return min((moves for moves in distances if moves >= 0), default=-1)

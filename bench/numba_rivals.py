"""Numba loops of whole-frontier shifts: the fastest rivals. Like ours, they allocate the result."""

from typing import Any

import numpy as np
from numba import njit
from numba.cpython.unsafe.numbers import trailing_zeros

# Every constant is a uint64: Numba turns a mixture of uint64 and int64 into int64 or float.
U = np.uint64
NOT_A, NOT_H = U(0xFEFEFEFEFEFEFEFE), U(0x7F7F7F7F7F7F7F7F)
NOT_AB, NOT_GH = U(0xFCFCFCFCFCFCFCFC), U(0x3F3F3F3F3F3F3F3F)
ONE = U(1)


@njit(inline="always")
def expand(level: Any) -> Any:
    one = (level << U(1)) & NOT_A | (level >> U(1)) & NOT_H
    two = (level << U(2)) & NOT_AB | (level >> U(2)) & NOT_GH
    return one << U(16) | one >> U(16) | two << U(8) | two >> U(8)


ATTACKS = np.array([expand(ONE << U(square)) for square in range(64)], U)


@njit(inline="always")
def search(start: Any, end: Any, blocked: Any, levels: Any) -> Any:
    """Return the distance, and keep the levels before the last."""
    level, goal = ONE << U(start), ONE << U(end)
    unseen = ~(blocked | level)
    moves = 0
    while not level & goal:
        levels[moves] = level
        level = expand(level) & unseen
        if not level:
            return -1
        unseen ^= level
        moves += 1
    return moves


@njit
def distance(start: Any, end: Any, blocked: Any) -> Any:
    out = np.empty(len(start), np.int8)
    for row in range(len(start)):
        level, goal = ONE << U(start[row]), ONE << U(end[row])
        unseen = ~(blocked[row] | level)
        moves = 0
        while level and not level & goal:
            level = expand(level) & unseen
            unseen ^= level
            moves += 1
        out[row] = moves if level else -1
    return out


@njit
def distance_map(start: Any, blocked: Any) -> Any:
    out = np.empty((len(start), 64), np.int8)
    for row in range(len(start)):
        out[row] = -1
        level = ONE << U(start[row])
        unseen = ~(blocked[row] | level)
        moves = 0
        while level:
            rest = level
            while rest:
                out[row, trailing_zeros(rest)] = moves
                rest &= rest - ONE
            level = expand(level) & unseen
            unseen ^= level
            moves += 1
    return out


@njit
def path(start: Any, end: Any, blocked: Any) -> Any:
    out = np.empty((len(start), 34), np.int8)
    levels = np.empty(35, U)
    for row in range(len(start)):
        out[row] = -1
        moves = search(start[row], end[row], blocked[row], levels)
        if moves < 0:
            continue
        square = U(end[row])
        out[row, moves] = square
        for step in range(moves - 1, -1, -1):
            square = trailing_zeros(ATTACKS[square] & levels[step])
            out[row, step] = square
    return out


@njit
def count_paths(start: Any, end: Any, blocked: Any) -> Any:
    out = np.zeros(len(start), np.int64)
    levels, ways = np.empty(35, U), np.empty(64, np.int64)
    for row in range(len(start)):
        moves = search(start[row], end[row], blocked[row], levels)
        if moves < 0:
            continue
        # Back from the end, so that only squares on a shortest path are visited.
        later = ONE << U(end[row])
        ways[end[row]] = 1
        for step in range(moves - 1, -1, -1):
            rest = level = expand(later) & levels[step]
            while rest:
                square, total = trailing_zeros(rest), 0
                onward = ATTACKS[square] & later
                while onward:
                    total += ways[trailing_zeros(onward)]
                    onward &= onward - ONE
                ways[square] = total
                rest &= rest - ONE
            later = level
        out[row] = ways[start[row]]
    return out


@njit
def floor(start: Any, end: Any, blocked: Any) -> Any:
    """No search at all: reads every input and writes a result."""
    out = np.empty(len(start), np.uint8)
    for row in range(len(start)):
        out[row] = start[row] ^ end[row] ^ np.uint8(blocked[row])
    return out

"""The search inside a cached Numba function: which one blocker lengthens a route the most?"""

import numpy as np
from numba import njit

import knightfast as kf
from knightfast.numba import distance


@njit(cache=True)
def worst_blocker(start: int, end: int, blocked: np.uint64) -> tuple[int, int]:
    worst, longest = -1, distance(start, end, blocked)
    for square in range(64):
        # Keep masks in uint64 throughout: Numba makes int64 or float of a mixture.
        moves = distance(start, end, blocked | np.uint64(1) << np.uint64(square))
        if moves > longest:
            worst, longest = square, moves
    return worst, longest


if __name__ == "__main__":
    square, moves = worst_blocker(kf.square("b1"), kf.square("d5"), np.uint64(kf.mask("h8")))
    print(f"blocking {kf.square_name(square)} makes it {moves} moves")

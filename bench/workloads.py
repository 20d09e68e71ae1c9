"""The seeded questions that every benchmark asks."""

import csv
import random
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import chess
import numpy as np
from numpy.typing import NDArray

ROWS = 1 << 22
SEED = 281


class Questions(NamedTuple):
    """Uniform starts and ends, and a mask of blockers that leaves the end open."""

    start: NDArray[np.uint8]
    end: NDArray[np.uint8]
    blocked: NDArray[np.uint64]

    def head(self, rows: int) -> "Questions":
        """Return the first rows."""
        return Questions(self.start[:rows], self.end[:rows], self.blocked[:rows])

    def numbers(self) -> list[tuple[int, int, int]]:
        """Return the rows as Python ints."""
        return list(zip(self.start.tolist(), self.end.tolist(), self.blocked.tolist(), strict=True))

    def names(self) -> list[tuple[str, str, int]]:
        """Return the rows with names for the squares."""
        names = chess.SQUARE_NAMES
        return [(names[start], names[end], mask) for start, end, mask in self.numbers()]


def questions(rows: int, halvings: int) -> Questions:
    """Return rows in which each square is blocked with probability 2**-halvings."""
    generator = np.random.default_rng(SEED)
    start, end = generator.integers(0, 64, (2, rows), dtype=np.uint8)
    mask: Any = ~(np.uint64(1) << end.astype(np.uint64))
    for _ in range(halvings):
        mask &= generator.integers(0, 2**64, rows, dtype=np.uint64)
    return Questions(start, end, mask)


def blocked(rows: int = ROWS) -> Questions:
    """A quarter of the squares are blocked."""
    return questions(rows, halvings=2)


def dense(rows: int = ROWS) -> Questions:
    """Half of the squares are blocked."""
    return questions(rows, halvings=1)


@cache
def fens(count: int) -> list[str]:
    """Return positions from the 10th to the 80th ply of games of random legal moves."""
    generator = random.Random(SEED)
    found: list[str] = []
    while len(found) < count:
        board = chess.Board()
        while board.ply() < 80 and (moves := list(board.legal_moves)):
            board.push(generator.choice(moves))
            if board.ply() >= 10 and board.ply() % 3 == 0:
                found.append(board.fen())
    return found[:count]


def fens_of_file(path: Path) -> list[str]:
    """Return the FEN column of a CSV file, or the lines of any other file."""
    lines = path.read_text().splitlines()
    return [row["FEN"] for row in csv.DictReader(lines)] if path.suffix == ".csv" else lines

"""What a call allocates besides its result."""

import tracemalloc

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

from knightfast import batch

ROWS = 3_000_000
GENERATOR = np.random.default_rng(8)
START, END = GENERATOR.integers(0, 64, (2, ROWS), np.uint8)
BLOCKED = np.bitwise_and(*GENERATOR.integers(0, 2**64, (2, ROWS), np.uint64))


def bad_in_every_slab():
    squares = START.astype(np.int64)
    squares[::1000] = -1
    return squares


@pytest.mark.parametrize(
    "arguments",
    [
        lambda: (START, END, BLOCKED),
        lambda: (START.astype(">i8"), END[::-1], BLOCKED.astype(">i8")),
        lambda: (bad_in_every_slab(), bad_in_every_slab(), BLOCKED.astype(np.int32)),
        lambda: (START[:3000, None], END[:3000], BLOCKED[:3000, None]),
        lambda: (batch.square_name(START), "e5", "d4"),
        lambda: (
            pa.array(batch.square_name(START)),
            pa.array(END, mask=END == 0),
            pl.Series(BLOCKED),
        ),
    ],
    ids=["plain", "converted", "bad rows", "broadcast", "names", "arrow"],
)
def test_memory_beyond_the_result_is_small(arguments):
    start, end, blocked = arguments()
    tracemalloc.start()
    try:
        result = batch.distance(start, end, blocked=blocked, errors="coerce")
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert result.nbytes <= peak < result.nbytes + 8_000_000  # so two workers stay under 16 MB


@pytest.mark.parametrize(
    "ask",
    [
        lambda fens: batch.position_distance(fens, "check", moves="g1f3"),
        lambda fens: batch.position_report(fens, "e5", workers=2),
        lambda fens: [batch.position_distance_map(fens, dtype=np.int8)],
    ],
    ids=["distance", "report", "map"],
)
def test_memory_beyond_a_positions_result_is_small(ask):
    fens = ["rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w"] * 1_000_000
    tracemalloc.start()
    try:
        size = sum(column.nbytes for column in ask(fens))
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert size <= peak < size + 16_000_000


@pytest.mark.parametrize("dtype", ["category", "string[python]"])
def test_out_is_filled_directly(dtype):
    start = pd.Series(["a1", "e5"] * 100_000, dtype=dtype)
    out = np.empty((len(start), 64), np.int8)
    tracemalloc.start()
    try:
        batch.distance_map(start, out=out)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < out.nbytes / 4

"""The Dask examples, each on its own LocalCluster of two worker processes."""

import sys

import chess
import numpy as np

from knightfast import batch

import position_oracle
from support import ROOT, run


def test_arrays():
    squares = [file + 8 * rank for rank in (2, 3, 4) for file in (2, 3, 4, 5)]
    masks = [sum((way >> n & 1) << s for n, s in enumerate(squares)) for way in range(4096)]
    maps = batch.distance_map(np.arange(64)[:, None], blocked=masks, dtype=np.int8)
    printed = run(sys.executable, ROOT / "examples/dask_array.py", timeout=300)
    assert printed == f"longest {maps.max()}, unreachable {(maps < 0).sum()}\n"


def test_a_data_frame():
    board = chess.Board("7N/8/8/3q4/8/8/8/8 w - - 0 1")
    rules = {"avoid": "attacked", "capture": True, "safe_end": True, "legal": True}
    right = {
        name: position_oracle.Answer(board, chess.WHITE, {chess.parse_square(name)}, **rules).code
        for name in ("a1", "d4", "e8", "f8")
    }
    right = {name: float(code if code >= 0 else "nan") for name, code in right.items()}
    assert run(sys.executable, ROOT / "examples/dask_frame.py", timeout=300) == f"{right}\n"

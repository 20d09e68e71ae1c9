"""What a release wrote still opens. Each file in cases/stored was written by its release."""

import pickle

import numpy as np
import pytest

import knightfast as kf
from knightfast import batch

from support import ROOT

BOARD = "r1bq1rk1/pp2bppp/3p1n2/4p3/4P3/1N6/PPP1BPPP/R1BQ1RK1"


def stored(version):
    pytest.importorskip("numpy._core", reason="NumPy 1.26.0 cannot read NumPy 2's pickles")
    return pickle.loads((ROOT / f"tests/cases/stored/{version}.pickle").read_bytes())


def test_positions():
    held = stored("0.1.0")
    assert held["position"] == kf.Position(BOARD + " w", moves="b3d2")
    assert (held["no turn"].board_fen(), held["no turn"].turn) == (BOARD, None)


def test_a_batch_result():
    found = stored("0.1.0")["found"]
    fresh = batch.position_distance([BOARD + " w", BOARD + " b", "junk"], "d5", errors="coerce")
    assert type(found) is type(fresh)
    assert np.array_equal(found, fresh)


def test_a_diagram():
    assert stored("0.1.0")["diagram"] == kf.draw(kf.path("g2", "a8"), blocked="d4")


def test_boards():
    boards = stored("0.2.0")["boards"]
    assert boards.fens().tolist() == [BOARD + " b", BOARD, ""]
    with pytest.raises(ValueError, match=r"rank 8 \('7'\) has fewer than 8 squares"):
        boards[2]

"""The one search that tables use gives what the separate questions give."""

import numpy as np
import pytest

import knightfast as kf
from knightfast import batch
from knightfast._errors import BadRows
from knightfast.batch import _answers

import position_oracle

GENERATOR = np.random.default_rng(12)
START, END = GENERATOR.integers(0, 64, (2, 3000))
BLOCKED = np.bitwise_and(*GENERATOR.integers(0, 2**64, (2, 3000), np.uint64))
EVERYTHING = {"path": True, "count": True}


def routes(start, end, **how):
    usual = {"ends": None, "blocked": None, "also_blocked": 0, "open_end": False, "bad": BadRows()}
    return _answers.routes(start, end, **usual | how)


@pytest.mark.parametrize("open_end", [False, True])
def test_routes(open_end):
    found = routes(START, END, blocked=BLOCKED, also_blocked=28, open_end=open_end, **EVERYTHING)
    rules = {"blocked": BLOCKED | np.uint64(28), "open_end": open_end}
    assert np.array_equal(found.distance, batch.distance(START, END, dtype=np.int8, **rules))
    assert np.array_equal(found.path, batch.path(START, END, **rules))
    assert np.array_equal(found.paths, batch.count_paths(START, END, **rules))


@pytest.mark.parametrize("open_end", [False, True])
def test_routes_to_several_ends(open_end):
    ends = "b2 e4 e5 g7"
    found = routes(
        START, None, ends=kf.mask(ends), blocked=BLOCKED, open_end=open_end, **EVERYTHING
    )
    for row in range(300):
        rules = {"blocked": BLOCKED[row], "open_end": open_end}
        path = found.path[row, : found.distance[row] + 1]
        assert batch.square_name(path).tolist() == (kf.path(START[row], ends, **rules) or [])
        assert found.paths[row] == kf.count_paths(START[row], ends, **rules)


def test_bad_rows_are_listed():
    bad = BadRows()
    found = routes([0, "z9", 0], [17, 17, 1.5], bad=bad)
    assert (found.distance.tolist(), found.path) == ([1, -2, -2], None)
    assert [(error.row, error.argument) for error in bad] == [(1, "start"), (2, "end")]
    assert bad[0].reason.startswith("start must be a square")


def test_positions_and_each_knight():
    fens = ["junk", *(board.fen() for board in position_oracle.boards()[::8])]
    targets, bad = np.resize(["check", "e5"], len(fens)), BadRows()
    rules = {"avoid": "losing", "errors": "coerce"}
    found = _answers.positions(fens, targets, avoid="losing", bad=bad, **EVERYTHING)
    assert np.array_equal(found[:2], batch.position_distance(fens, targets, dtype="i1", **rules))
    assert np.array_equal(found.path, batch.position_path(fens, targets, **rules))
    assert np.array_equal(found.paths, batch.position_count_paths(fens, targets, **rules))

    report, found = _answers.each_knight(fens, targets, avoid="losing", bad=bad, **EVERYTHING)
    assert np.array_equal(report, batch.position_report(fens, targets, dtype="i1", **rules))
    assert np.array_equal(found.distance, report.distance)
    assert np.array_equal(found.paths > 0, report.distance >= 0)
    assert [error.row for error in bad] == [0, 0]

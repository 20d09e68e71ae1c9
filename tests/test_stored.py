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
    assert type(found) is type(batch.position_distance([], "d5"))
    assert [column.tolist() for column in found] == [[4, 1, -2], [17, 45, -1]]


def test_a_diagram():
    assert stored("0.1.0")["diagram"] == kf.draw(kf.path("g2", "a8"), blocked="d4")


def test_boards():
    boards = stored("0.2.0")["boards"]
    assert boards.fens().tolist() == [BOARD + " b", BOARD, ""]
    with pytest.raises(ValueError, match=r"rank 8 \('7'\) has fewer than 8 squares"):
        boards[2]


def test_boards_with_every_kind_of_bad_row():
    boards = stored("ee7cd6d")["boards"]
    assert boards[0] == kf.Position(BOARD + " w", moves="b3d2")
    assert boards.fens()[1:].tolist() == [""] * 4
    causes = ["'Nc6'.* is illegal", "'e3e4'.* no piece", "'e7'.* is illegal", "must not be null"]
    for row, cause in enumerate(causes, 1):
        with pytest.raises(ValueError, match=cause):
            boards[row]


@pytest.mark.parametrize("name", ["chunk", "used chunk"])
def test_a_chunk(name):
    chunk = stored("ee7cd6d")[name]
    assert chunk.game.tolist() == [1] * 13 + [3] * 3
    assert chunk.ply.tolist() == [*range(13), 0, 1, 2]
    assert chunk.fens()[12] == "2kr1bnN/pppqp2p/2n1b3/3p4/8/5N2/PPPP1PPP/RNBQKB1R w KQ - 3 7"
    assert chunk.fens()[13] == "4k3/8/8/8/8/8/4P3/1N2K3 b - - 7 40"
    assert chunk.boards[12] == kf.Position(chunk.fens()[12])
    assert chunk.tag("Event")[0] == "Café"
    assert chunk.tag("White")[0] == 'A "B"'
    assert (chunk.eval[1], chunk.mate[3], chunk.clock[2]) == (0.25, -3, 178)
    moves = chunk.to_arrow()["move"].to_pylist()
    assert moves[5:] == [
        *["e5f6", "b8c6", "f6g7", "c8e6", "g7h8n", "d8d7", "g1f3", "e8c8"],
        *[None, "0000", "b1c3"],
    ]
    assert [tuple(game)[:3] for game in chunk.invalid] == [
        (2, 10, "White's move 2 ('Ke3') is illegal")
    ]


def test_chunks_of_some_plies():
    held = stored("ee7cd6d")
    whole = held["chunk"].fens()
    assert held["last plies"].fens().tolist() == whole[[12, 15]].tolist()
    assert held["some plies"].fens().tolist() == whole[[1, 6, 11, 14]].tolist()
    assert held["some plies"].ply.tolist() == [1, 6, 11, 1]


@pytest.mark.parametrize(
    ("name", "size", "options"),
    [
        ("grid", (20, 11), {"blocked": [(1, 2), (19, 10), (9, 4)]}),
        ("camel", (9, 9), {"leap": (1, 3)}),
        ("empty grid", (5, 300), {}),
    ],
)
def test_a_grid(name, size, options):
    grid, fresh = stored("ee7cd6d")[name], kf.Grid(*size, **options)
    assert repr(grid) == repr(fresh)
    assert np.array_equal(grid.distance_map((0, 0)), fresh.distance_map((0, 0)), equal_nan=True)


def test_a_grid_without_edges():
    assert stored("ee7cd6d")["no edges"].distance((0, 0), (-100, 0)) == 50


def test_reports():
    held = stored("ee7cd6d")
    assert held["report"] == kf.Position(BOARD + " w").report("d5")
    found, report = held["found"], held["batch report"]
    assert type(found) is type(batch.position_distance([], "d5"))
    assert [column.tolist() for column in found] == [[4, -2, -2, -3], [17, -1, -1, -1]]
    assert type(report) is type(batch.position_report([], "d5"))
    assert {name: column.tolist() for name, column in report._asdict().items()} == {
        "row": [0, 0, 1, 1, 2],
        "square": [17, 45, 17, 45, -1],
        "white": [True, False, True, False, False],
        "state": [0, 0, 0, 0, -2],
        "mobility": [4, 6, 4, 6, -2],
        "reach": [49, 48, 49, 48, -2],
        "distance": [4, 1, 4, 1, -2],
    }


def test_a_diagram_of_everything():
    distances = batch.distance_map("b3", blocked="d4 c1")
    fresh = kf.draw(
        ["b3", "d2", "c4"], blocked="d4", position=BOARD + " w", distances=distances, flipped=True
    )
    diagram = stored("ee7cd6d")["diagram"]
    assert (diagram.svg, str(diagram)) == (fresh.svg, str(fresh))

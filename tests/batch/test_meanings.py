"""What a missing answer, a null, a small number and a bad row each mean."""

import pickle

import chess
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import knightfast as kf
from knightfast import batch, games

GENERATOR = np.random.default_rng(11)
START, END = GENERATOR.integers(0, 64, (2, 40_000), np.uint8)
BLOCKED = GENERATOR.integers(0, 2**64, 40_000, np.uint64)
FENS = [chess.STARTING_FEN, "junk", "8/8/8/8/8/8/8/N7 b", "8/8/8/8/8/1P6/2P5/N7 w"] * 1500
DISTANCES = {
    "distance": lambda **k: batch.distance(START, END, blocked=BLOCKED, **k),
    "few": lambda **k: batch.distance(START[:99], END[:99], blocked=BLOCKED[:99], **k),
    "bad rows": lambda **k: batch.distance(START * 2, END, errors="coerce", **k),
    "masks": lambda **k: batch.mask_distance(BLOCKED & BLOCKED[::-1], "a1", blocked=BLOCKED, **k),
    "map": lambda **k: batch.distance_map(START[:3000], blocked=BLOCKED[:3000], **k),
    "position": lambda **k: batch.position_distance(FENS, "e5", errors="coerce", **k).distance,
    "position map": lambda **k: batch.position_distance_map(FENS, errors="coerce", **k),
    "report": lambda **k: batch.position_report(FENS, "e5", errors="coerce", **k).distance,
}


@pytest.mark.parametrize("ask", DISTANCES.values(), ids=DISTANCES)
@pytest.mark.parametrize("dtype", [None, np.float32, np.float64, np.int64])
def test_a_missing_distance_is_nan_or_else_a_code(ask, dtype):
    codes, found = ask(dtype=np.int8), ask(dtype=dtype)
    assert (codes.dtype, found.dtype) == (np.int8, dtype or np.float32)
    assert codes.min() in list(batch.Code)
    right = codes if dtype is np.int64 else np.where(codes < 0, np.nan, codes)
    assert np.array_equal(found, right, equal_nan=True)


@pytest.mark.parametrize("name", ["distance", "map"])
@pytest.mark.parametrize("dtype", ["i1", "i4", "f4", ">f4", "f8"])
@pytest.mark.parametrize("step", [1, -1])
def test_out_chooses_the_type(name, dtype, step):
    right = DISTANCES[name](dtype=dtype)
    out = np.zeros_like(right)[::step]
    assert DISTANCES[name](out=out, workers=2) is out
    assert np.array_equal(out, right, equal_nan=True)


@pytest.mark.parametrize("code", batch.Code)
def test_a_code_by_its_bare_name_says_what_to_write(code):
    advice = rf"np\.isnan.*dtype=np\.int8.*batch\.Code\.{code.name}"
    with pytest.raises(AttributeError, match=advice):
        getattr(batch, code.name)
    with pytest.raises(ImportError, match=advice):
        exec(f"from knightfast.batch import {code.name}")


def test_to_arrow_turns_nan_into_null():
    chunk = games.replay(["e4"])
    found = batch.position_distance(chunk.boards, ["f3", "e8"], capture=False)
    assert chunk.to_arrow(moves=found.distance)["moves"].to_pylist() == [1, None]


@pytest.mark.parametrize(
    "blocked",
    [
        *(chess.E4, "28", np.uint8(28), [chess.B3, chess.C2], (0, 17), ["17", None], [[17], [10]]),
        *(range(8, 10), np.array([17, 10], np.uint8), np.array([17, 10], np.int8)),
        *(pa.array([17, None], pa.int8()), pa.array([17, 10], pa.uint8()).dictionary_encode()),
        *(pl.Series([17, 10], dtype=pl.UInt8), pd.Series([17, None], dtype="Int8")),
        pd.Series([17, 10], dtype="uint8").astype("category"),
    ],
    ids=lambda value: type(value).__name__,
)
def test_a_number_that_may_be_a_square_is_no_mask(blocked):
    with pytest.raises(ValueError, match=r"^blocked must .* Mask\(|^blocked must .*kf\.Mask\("):
        batch.distance(START[:2], END[:2], blocked=blocked)


@pytest.mark.parametrize(
    "blocked",
    [
        *(kf.Mask(2), "0x2", np.int64(2), [kf.Mask(2)], ["0x2"], [np.uint64(2)], [2, 2 + 2**40]),
        *(np.array([2]), pd.Series([2]), pa.array(["2"]), pd.Series([2], dtype="category")),
    ],
    ids=lambda value: type(value).__name__,
)
def test_what_is_plainly_a_mask_may_be_small(blocked):
    assert np.isnan(batch.distance("a3", "b1", blocked=blocked)).all()


@pytest.mark.parametrize(
    "blocked",
    [
        *([None, "b1 h8"], ["", {"b1"}], [np.nan, "0x2"], np.ma.array([2, 2], mask=[True, False])),
        *(pa.array([None, 2]), pl.Series([None, "b1"]), pd.Series([None, 2], dtype="UInt64")),
    ],
    ids=lambda value: type(value).__name__,
)
def test_null_blockers_are_none(blocked):
    assert batch.count_paths("a3", "b1", blocked=blocked).tolist() == [1, 0]


@pytest.mark.parametrize("blocked", [None, "", pd.NA, [0, 0], pa.nulls(2, pa.int8())])
def test_no_blockers_at_all(blocked):
    assert batch.count_paths(["a3"] * 2, "b1", blocked=blocked).tolist() == [1, 1]


def test_sides_may_be_turns():
    boards = batch.boards("startpos", moves=["", "e4"])
    by_turn = batch.position_distance_map(boards, side=boards.turn)
    assert np.array_equal(by_turn, batch.position_distance_map(boards), equal_nan=True)
    assert batch.position_distance(boards, "f3", side=1 - boards.turn).distance.tolist() == [3, 1]
    for number in (-1, 2):
        with pytest.raises(batch.RowError, match=f"^row 1: side must be .* got {number}$"):
            batch.position_distance(boards, "f3", side=np.array([1, number]))


@pytest.mark.parametrize(
    "hold", [pd.Series, pl.Series, pa.array, lambda x: pa.array(x).to_pandas()]
)
def test_a_frames_lists_of_moves(hold):
    moves = hold([["g1f3", "e5"], [], None, ["g1f3", "e7e5", None]])
    with pytest.raises(batch.RowError, match=r"^row 3: each item of moves must be a move, got "):
        batch.boards("startpos", moves=moves)
    fens = batch.boards("startpos", moves=moves, errors="coerce").fens().tolist()
    assert fens == [*batch.boards("startpos", moves=["Nf3 e5", "", ""]).fens(), ""]


def test_a_board_object_keeps_its_rights_when_moves_are_played():
    may, may_not = (chess.Board(f"4k3/8/8/8/8/8/8/4K2R w {rights} - 0 1") for rights in "K-")
    found = batch.boards([may, may_not, kf.Position(may_not)], moves="O-O", errors="coerce")
    assert found.turn.tolist() == [0, -1, 0]
    for play in (batch.boards, kf.Position):
        with pytest.raises(ValueError, match=r"White's move 1 \('O-O'\) is illegal"):
            play(may_not, moves="O-O")


@pytest.mark.parametrize(
    ("call", "kind", "row", "argument"),
    [
        (lambda: batch.distance(0, [1, 64]), batch.RowError, 1, "end"),
        (lambda: batch.distance([0, 1.5], 1), batch.RowTypeError, 1, "start"),
        (
            lambda: batch.distance_map([[0], [0]], blocked=[0, "?"]),
            batch.RowError,
            (0, 1),
            "blocked",
        ),
        (lambda: batch.position_distance(FENS, "e5"), batch.RowError, 1, "fens"),
        (lambda: batch.position_path(FENS[:1], "e5", knight="a1"), batch.RowError, 0, "knight"),
        (lambda: batch.boards("startpos", moves=["", "Ke3"]), batch.RowError, 1, "moves"),
        (lambda: batch.boards(FENS, errors="coerce")[5], batch.RowError, 5, "fens"),
    ],
)
def test_an_error_knows_its_row_and_argument(call, kind, row, argument):
    with pytest.raises(ValueError if kind is batch.RowError else TypeError) as caught:
        call()
    for error in (caught.value, pickle.loads(pickle.dumps(caught.value))):
        assert (type(error), error.row, error.argument) == (kind, row, argument)
        assert str(error) == f"row {row}: {error.reason}"

"""Bad elements, bad columns, and `out`."""

import chess
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

from knightfast import batch
from knightfast.batch import Code

FEN = chess.STARTING_FEN


@pytest.mark.parametrize("rows", [5, 600_000])
@pytest.mark.parametrize(
    ("bad", "dtype"),
    [(64, "u1"), (255, "u1"), (-1, "i1"), (256, "i2"), (2**32, "i8"), (-256, "i4"), (2**63, "u8")],
)
def test_a_square_off_the_board_names_its_row_and_value(bad, dtype, rows):
    squares = np.zeros(rows, dtype)
    squares[[rows - 3, rows - 1]] = bad
    with pytest.raises(ValueError, match=f"^row {rows - 3}: end must be a square .* got {bad}$"):
        batch.distance(1, squares, blocked="c1")
    marked = batch.distance(17, squares, errors="coerce", dtype=np.int8)
    assert marked[-4:].tolist() == [1, Code.INVALID, 1, Code.INVALID]


@pytest.mark.parametrize(
    ("bad", "error", "got"),
    [
        ("i9", ValueError, "'i9'"),
        ("g22", ValueError, "'g22'"),
        ("a1 b1", ValueError, "'a1 b1'"),
        ("", ValueError, "''"),
        ("\ud800", ValueError, "ud800"),
        (256, ValueError, "256"),
        (None, ValueError, "None"),
        (pd.NA, ValueError, "None"),
        (True, TypeError, "True"),
        (1.0, TypeError, "1.0"),
        ((6, 1), TypeError, r"\(6, 1\)"),
    ],
    ids=ascii,
)
def test_bad_elements_of_a_list(bad, error, got):
    with pytest.raises(error, match=f"^row 1: start must .* got .*{got}"):
        batch.distance(["a1", bad], "b3")
    marked = batch.distance(["a1", bad], "b3", errors="coerce", dtype=np.int8)
    assert marked.tolist() == [1, Code.INVALID]


@pytest.mark.parametrize("workers", [1, 4])
def test_the_first_bad_row_is_named_whichever_column_holds_it(workers):
    start, end = np.zeros((2, 2_000_000), np.uint8)
    start[[524_290, 786_432]] = end[524_289] = 99
    with pytest.raises(ValueError, match=r"^row 524289: end"):
        batch.distance(start, end, workers=workers)


def test_a_bad_element_of_a_grid_names_its_place():
    with pytest.raises(ValueError, match=r"^row \(1, 0\): start .* got 'z9'"):
        batch.distance([["a1"], ["z9"]], range(64))


def test_what_each_result_holds_for_a_bad_row():
    coerce = {"errors": "coerce"}
    assert batch.count_paths(["z9"], "a1", **coerce).tolist() == [-2]
    assert batch.mask_distance(["z9"], "a1", dtype="i1", **coerce).tolist() == [-2]
    assert batch.path(["z9"], "a1", **coerce).tolist() == [[-2] + [-1] * 33]
    assert batch.distance_map(["z9"], dtype="i1", **coerce).tolist() == [[-2] * 64]
    assert batch.is_light(["z9", "b1", "a1"], **coerce).tolist() == [-2, 1, 0]
    assert batch.square_name([64, 0], **coerce).tolist() == ["", "a1"]

    fens, targets = ["junk", None, 5, FEN, FEN, FEN], ["e5"] * 3 + ["z9", "e5", "e5"]
    options = {"knight": [None] * 4 + ["a1", None], **coerce}
    distance, knight = batch.position_distance(fens, targets, dtype="i1", **options)
    assert (distance.tolist(), knight.tolist()) == ([-2] * 5 + [2], [-1] * 5 + [6])
    assert batch.position_count_paths(fens, targets, **options).tolist() == [-2] * 5 + [1]
    assert batch.position_path(fens, targets, **options)[0].tolist() == [-2] + [-1] * 33


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda **k: batch.distance("z9", ["a1"], **k), "^start must be"),
        (lambda **k: batch.distance(["a1"], "b1 g1", **k), "^end must be"),
        (lambda **k: batch.distance([0], [1], blocked=2**64, **k), "^blocked must be"),
        (lambda **k: batch.position_distance("junk", ["e5"], **k), "^bad FEN"),
        (lambda **k: batch.position_distance([FEN], "z9", **k), "^target must be"),
        (lambda **k: batch.position_distance([FEN], "e5", moves="e9", **k), "e9"),
        (lambda **k: batch.position_distance(FEN, ["e5"], knight="a1", **k), "^knight must"),
    ],
)
def test_a_bad_scalar_always_raises(call, message):
    with pytest.raises(ValueError, match=message):
        call(errors="coerce")


@pytest.mark.parametrize("hold", [list, np.array, pd.Series, pd.array, pl.Series, pa.array])
def test_float_and_bool_columns_are_refused(hold):
    with pytest.raises(TypeError, match=r"blocked must be .* got float: .* after one null"):
        batch.distance(0, 1, blocked=hold([1.5, 2.0]), errors="coerce")
    with pytest.raises(TypeError, match="start must be a column of integers or text, got bool"):
        batch.distance(hold([True, False]), 1, errors="coerce")


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        ({"blocked": ["d4", "E5"]}, ValueError, r"kf\.mask\(\[\.\.\.\]\)"),
        ({"blocked": [["d4", "e5"]]}, ValueError, r"kf\.mask"),
        ({"blocked": [[100, 200], [300]]}, ValueError, "nested lists of equal lengths"),
        ({"blocked": iter([1, 2])}, TypeError, "make a list of it"),
        ({"end": [1, 2, 3]}, ValueError, r"broadcast to one shape, got start \(2,\), end \(3,\)"),
        ({"end": np.zeros(2, "M8[s]")}, TypeError, "got datetime64"),
        ({"end": pa.array([[1], [2]])}, TypeError, "got a list in each row"),
        ({"end": pa.array([1, 2], pa.date32())}, TypeError, "got the Arrow type"),
        ({"end": pd.DataFrame({"a": [1, 2]})}, TypeError, "a table"),
        ({"errors": "ignore"}, ValueError, "errors must be one of 'raise', 'coerce'"),
        ({"workers": 0}, ValueError, "workers must be a positive integer, or -1"),
        ({"workers": 1.5}, TypeError, "workers must be"),
        ({"out": [0, 0]}, TypeError, "out must be a NumPy array of float32"),
        ({"out": np.zeros(2, "u1")}, TypeError, "out must be of a float type, or of a signed"),
        ({"out": np.zeros(2), "dtype": "i1"}, TypeError, "out must be a NumPy array of int8"),
        ({"dtype": np.uint8}, TypeError, "dtype must be of a float type, or of a signed"),
        ({"out": np.zeros(3, np.int8)}, ValueError, r"out must be of shape \(2,\), got \(3,\)"),
        ({"out": np.frombuffer(b"ab", np.int8)}, ValueError, "out must be writable"),
    ],
)
def test_bad_calls(arguments, error, message):
    with pytest.raises(error, match=message):
        batch.distance(**{"start": [0, 1], "end": [2, 3], **arguments})


@pytest.mark.parametrize("blank", ["", " ", "\t"])
def test_a_blank_cell_is_not_blamed_for_a_bad_row(blank):
    with pytest.raises(ValueError, match=r"^row 1: bad FEN"):
        batch.position_distance([FEN, "junk"], "e5", knight=[blank] * 2, side=[blank] * 2)


def test_a_list_of_masks_may_hold_single_names():
    assert batch.distance("a1", "b3", blocked=["b3", "c2 d4"], dtype=int).tolist() == [-1, 1]
    assert batch.distance("a1", "b3", blocked=np.array(["b3", "c2"]), dtype=int).tolist() == [-1, 1]


@pytest.mark.parametrize("targets", [{}, {"target": "e5", "target_mask": 1}])
def test_exactly_one_kind_of_target(targets):
    with pytest.raises(TypeError, match="exactly one of target and target_mask"):
        batch.position_distance([FEN], **targets)


@pytest.mark.parametrize("call", [batch.distance, batch.count_paths, batch.path])
@pytest.mark.parametrize("shape", [(), (70_000,), (30, 50)])
def test_out_in_any_layout(call, shape):
    start = np.random.default_rng(6).integers(0, 64, shape)
    right = call(start, "h8", blocked="f7")
    spaced = np.zeros((*right.shape, 2), right.dtype)
    for out in (np.empty_like(right), np.empty_like(right, order="F"), spaced[..., 0]):
        assert call(start, "h8", blocked="f7", out=out) is out
        assert np.array_equal(out, right, equal_nan=True)
    assert not spaced[..., 1].any()


@pytest.mark.parametrize("hold", [np.asarray, pa.array, lambda x: pd.Series(x, copy=False)])
@pytest.mark.parametrize("shift", [0, 100])
def test_out_may_overlap_an_argument(hold, shift):
    memory = np.random.default_rng(7).integers(0, 64, 1000 + shift, np.int8)
    right = batch.distance(memory[:1000], "h8")
    assert np.array_equal(batch.distance(hold(memory[:1000]), "h8", out=memory[shift:]), right)

"""Holders that are odd, or that change while they are read."""

import threading

import nanoarrow
import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
import xarray
from hypothesis import example, given
from hypothesis import strategies as st

import knightfast as kf
from knightfast import batch

FROM_A1 = batch.distance_map("a1")
GRID = np.arange(64).reshape(8, 8)


class Meddler:
    """A square whose reading changes a list, at the very moment when another thread could."""

    def __init__(self, meddle):
        self.meddle = meddle

    def __index__(self):
        self.meddle()
        return 0


@pytest.mark.parametrize(
    "change", [lambda x: x.__delitem__(slice(1000, None)), list.clear, lambda x: x.append("a1")]
)
def test_a_list_that_changes_length_is_an_error(change):
    names = [f"b{row % 8 + 1}" for row in range(50_000)]
    names[5] = Meddler(lambda: change(names))
    with pytest.raises(RuntimeError, match="start changed its length while it was being read"):
        batch.distance(names, "a1")


@pytest.mark.parametrize("hold", [list, lambda x: np.array(x, object)])
def test_text_that_another_thread_replaces_stays_alive(hold):
    def fresh():
        return ["".join(["b", "3", " " * 40]) for _ in range(20_000)]

    column, done = hold(fresh()), threading.Event()

    def replace():
        while not done.is_set():
            column[:] = fresh()

    thread = threading.Thread(target=replace)
    thread.start()
    try:
        assert all((batch.distance(column, "a1") == 1).all() for _ in range(10))
    finally:
        done.set()
        thread.join()


@pytest.mark.parametrize("kind", ["S0", "U0", ">U0"])
def test_text_of_no_width(kind):
    assert batch.distance("a1", "b2", blocked=np.ndarray(2, kind)).tolist() == [4, 4]


@pytest.mark.parametrize("kind", ["S2", "U2", object])
@pytest.mark.parametrize("shape", [(2,), (2, 1)])
def test_masked_text(kind, shape):
    names = np.ma.array(["b3", "h8"], kind, mask=[False, True]).reshape(shape)
    assert batch.distance(names, "a1", errors="coerce", dtype="i1").ravel().tolist() == [1, -2]


def test_a_dictionary_of_a_dictionary():
    inner = pa.array(["b3", None, "h8"]).dictionary_encode()
    nested = pa.DictionaryArray.from_arrays(pa.array([2, 0, None, 1], pa.int8()), inner)
    assert batch.distance(nested, "a1", errors="coerce", dtype="i1").tolist() == [6, 1, -2, -2]


def test_a_dictionary_whose_index_is_out_of_range():
    broken = pa.DictionaryArray.from_arrays([0, 7], ["b3"], safe=False)
    with pytest.raises(ValueError, match="index is out of range"):
        batch.distance(broken, "a1")


def test_bool8_is_bools():
    flags = pa.ExtensionArray.from_storage(pa.bool8(), pa.array([0, 1], pa.int8()))
    with pytest.raises(TypeError, match="got bool"):
        batch.distance(flags, "a1")
    assert batch.position_distance("startpos", "f6", side=flags).distance.tolist() == [1, 3]


class Tensor:
    """Like torch's: an array that also passes for an integer and for a collection."""

    def __init__(self, values):
        self.values = np.array(values)
        self.ndim = self.values.ndim

    def __array__(self, dtype=None, copy=None):
        return self.values

    def __int__(self):
        return int(self.values.item())

    __index__ = __int__

    def __iter__(self):
        return map(Tensor, self.values)


@pytest.mark.parametrize(
    ("column", "same"),
    [
        (Tensor([17]), np.array([17])),
        (Tensor(17), 17),
        ([Tensor(17), Tensor(3)], [17, 3]),
        ([Tensor([17]), Tensor([3])], [[17], [3]]),
        (xarray.DataArray(GRID), GRID),
        (xarray.DataArray(GRID[2]), GRID[2]),
        (xarray.DataArray(17), 17),
        (xarray.DataArray(["b3", "h8"]), [17, 63]),
        (nanoarrow.Array.from_chunks([[17, 3], [63]], nanoarrow.int32()), [17, 3, 63]),
        (memoryview(GRID), GRID),
        (memoryview(GRID.astype(">i2")), GRID),
        (memoryview(GRID[1])[::2], GRID[1, ::2]),
    ],
    ids=lambda value: type(value).__name__,
)
def test_other_arrays_read_as_numpys(column, same):
    found = batch.distance(column, "a1")
    assert (found.shape, found.tolist()) == (np.shape(same), FROM_A1[np.array(same)].tolist())


@pytest.mark.parametrize("hold", [Tensor, xarray.DataArray, lambda x: memoryview(np.array(x))])
def test_other_arrays_of_bools_are_refused(hold):
    with pytest.raises(TypeError, match="got bool"):
        batch.distance(hold([True, False]), "a1")


@pytest.mark.parametrize("hold", [pd.Series, pd.Index, pd.array])
def test_a_frames_column_in_a_list_is_one_rows_squares(hold):
    blocked = [hold(["b3", "c2"]), hold(["d4"])]
    assert batch.distance("a1", "b2", blocked=blocked, dtype="i1").tolist() == [-1, 4]


def test_a_list_of_masked_arrays_keeps_its_nulls():
    rows = [np.ma.array([17, 63], mask=[False, True]), np.ma.array([63, 17])]
    assert batch.distance(rows, "a1", errors="coerce", dtype="i1").tolist() == [[1, -2], [6, 1]]
    assert batch.distance(list(rows[0]), "a1", errors="coerce", dtype="i1").tolist() == [1, -2]


@pytest.mark.parametrize(
    "hold",
    [
        lambda x: pd.arrays.IntegerArray(x, np.zeros(len(x), bool)),
        lambda x: pd.Series(pd.arrays.IntegerArray(x, np.zeros(len(x), bool)), copy=False),
        lambda x: pd.Categorical.from_codes(x, range(64)),
        lambda x: pa.DictionaryArray.from_arrays(x, list(range(64))),
        np.ma.array,
    ],
)
def test_out_may_overlap_what_a_holder_has_borrowed(hold):
    memory = np.random.default_rng(7).integers(0, 64, 60_000, np.int8)
    right = FROM_A1[memory[:40_000]]
    assert np.array_equal(batch.distance(hold(memory[:40_000]), "a1", out=memory[20_000:]), right)


@pytest.mark.parametrize("pairs", [(0, 0), (1, 8), [(0, 0), (1, 2)], ((4, 4),)])
def test_pairs_of_coordinates_are_refused(pairs):
    with pytest.raises(TypeError, match=r"^end must .* kf\.square\(file=.*two rows a list"):
        batch.distance(0, pairs, errors="coerce")
    with pytest.raises(TypeError, match=r"^target must be squares, not pairs"):
        batch.position_distance("startpos", pairs)


@pytest.mark.parametrize("rows", [[0, 0], (0, 1, 2), (20, 30), [[0, 0], [1, 2]]])
def test_what_is_no_pair_is_rows(rows):
    assert np.array_equal(batch.distance(0, rows), FROM_A1[np.array(rows)])


@pytest.mark.parametrize("shape", [(2, 3, 5), (7000, 3), (3, 1, 7000), (2,) * 12])
def test_any_strides_broadcast(shape):
    generator = np.random.default_rng(3)
    start = generator.integers(0, 64, shape[::-1], np.int16).T[::-1]
    for axis in range(len(shape)):
        end = generator.integers(0, 64, (*shape[:axis], 1, *shape[axis + 1 :]), np.uint8)
        right = batch.distance_map(np.arange(64))[start, end]
        assert np.array_equal(batch.distance(start, end), right)
        assert np.array_equal(batch.distance(batch.square_name(start), end.astype(object)), right)


@pytest.mark.parametrize("rows", [1, 31, 2048, 2049])
def test_few_rows_equal_many(rows):
    generator = np.random.default_rng(rows)
    start, end = generator.integers(0, 64, (2, rows), np.int32)
    blocked = generator.integers(-(2**31), 2**31, rows, np.int32)
    for ask in (batch.distance, batch.count_paths, batch.path, batch.mask_distance):
        by_lists = ask(start.tolist(), end.tolist(), blocked=blocked.tolist(), open_end=True)
        assert np.array_equal(ask(start, end, blocked=blocked, open_end=True), by_lists, True)
        assert np.array_equal(ask(start, end), ask(start.tolist(), end.tolist()), True)
    by_lists = batch.distance_map(start.tolist(), blocked=blocked)
    assert np.array_equal(batch.distance_map(start, blocked=blocked), by_lists, equal_nan=True)
    start[-1] = 64
    with pytest.raises(ValueError, match=f"^row {rows - 1}: start"):
        batch.distance(start, end, blocked=blocked)


SPACES = " \t\x1c\x85\xa0\u1680\u2003\u200b\u2028\u202f\u205f\u3000\ufeff"
texts = st.lists(
    st.sampled_from(
        ["a1", "H8", "i9", ",", "0x", "-", "+", "0", "1f", "'", "\\", "é", "😀", *SPACES]
    ),
    max_size=5,
).map("".join)


@given(st.lists(texts))
@example(["a1 " * 1365, "a1 " * 1366, "a1\xa0" * 1365, "1" * 21, "x" * 200])
@pytest.mark.parametrize("hold", [pa.array, np.array])
def test_text_is_judged_and_worded_as_the_facade_does(hold, column):
    for name, ask, parse in [
        ("square", batch.square_name, kf.square_name),
        (
            "starts",
            lambda rows: batch.mask_distance(rows, "a1") == 0,
            lambda x: "a1" in kf.squares(x),
        ),
    ]:
        for text in column:
            try:
                right = parse(text)
            except ValueError as error:
                right = str(error).replace("mask must", f"{name} must")
            try:
                (value,) = ask(hold([text]))
            except batch.RowError as error:
                value = error.reason
            assert value == right or (len(text) > 28 and value[:50] == right[:50])

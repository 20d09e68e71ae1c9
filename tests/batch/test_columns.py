"""Columns as people hold them."""

import array
from collections import deque
from decimal import Decimal

import chess
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

import knightfast as kf
from knightfast import batch

from oracle import NAMES

ROWS = 40_000  # more than two slabs of integers
GENERATOR = np.random.default_rng(5)
NUMBERS = GENERATOR.integers(0, 64, ROWS).tolist()
MASKS = GENERATOR.integers(0, 2**64, ROWS, np.uint64).tolist()
SIGNED = [mask - 2**64 * (mask >> 63) for mask in MASKS]


def in_chunks(values, kind=None):
    whole = pa.array(values[:3] + values, kind)[3:]  # with an offset
    return pa.chunked_array([whole[:5], whole[5:5], whole[5:20_001], whole[20_001:]])


TEXT_HOLDERS = {
    "list": list,
    "tuple": tuple,
    "object": lambda x: np.array(x, object),
    "StringDType": lambda x: np.array(x, np.dtypes.StringDType(na_object=None)),
    "pandas str": pd.Series,
    "pandas index": pd.Index,
    "pandas object": lambda x: pd.Series(x, dtype=object),
    "pandas string[python]": lambda x: pd.Series(x, dtype="string[python]"),
    "pandas category": lambda x: pd.Series(x, dtype="category"),
    "polars": pl.Series,
    "polars chunks": lambda x: pl.concat([pl.Series(x[:9]), pl.Series(x[9:])], rechunk=False),
    "polars categorical": lambda x: pl.Series(x, dtype=pl.Categorical),
    "arrow string": pa.array,
    "arrow large": lambda x: in_chunks(x, pa.large_string()),
    "arrow view": lambda x: in_chunks(x, pa.string_view()),
    "arrow binary": lambda x: pa.array(x, pa.binary()),
    "arrow dictionary": lambda x: in_chunks(x).dictionary_encode(),
    "arrow dictionary with nulls": lambda x: pa.array(x).dictionary_encode(null_encoding="encode"),
}
if not hasattr(np.dtypes, "StringDType"):  # new in NumPy 2
    del TEXT_HOLDERS["StringDType"]
FIXED_WIDTH = {
    "U": np.array,
    "U big-endian": lambda x: np.array(x, ">U200"),
    "S": lambda x: np.array(x, "S"),
    "np.str_ items": lambda x: list(np.array(x)),
}
UNSIGNED_HOLDERS = {
    "list": list,
    "object": lambda x: np.array(x, object),
    "masked": lambda x: np.ma.array([v or 0 for v in x], np.uint64, mask=[v is None for v in x]),
    "pandas UInt64": lambda x: pd.Series(x, dtype="UInt64"),
    "pandas arrow": lambda x: pd.Series(pd.arrays.ArrowExtensionArray(pa.array(x, pa.uint64()))),
    "pandas category": lambda x: pd.Series(x, dtype="UInt64").astype("category"),
    "polars": lambda x: pl.Series(x, dtype=pl.UInt64),
    "polars Int128": lambda x: pl.Series(x, dtype=pl.Int128),
    "arrow": lambda x: in_chunks(x, pa.uint64()),
    "arrow dictionary": lambda x: pa.array(x, pa.uint64()).dictionary_encode(),
    "decimal objects": lambda x: pd.Series([v and Decimal(v) for v in x], dtype=object),
    "arrow decimal": lambda x: in_chunks([v and Decimal(v) for v in x], pa.decimal128(20, 0)),
}


def each(holders):
    return pytest.mark.parametrize("hold", holders.values(), ids=holders)


def with_nulls(values):
    return [None if row % 1000 == 7 else value for row, value in enumerate(values)]


def assert_masks(column, expected):
    """Boards give back the very masks that they were built from; None is a bad row."""
    others = dict.fromkeys(["knights", "bishops", "rooks", "queens", "kings", "white"], 0)
    boards = batch.Boards.from_bitboards(pawns=column, **others, turn="w", errors="coerce")
    assert np.where(boards.turn < 0, None, boards.pieces("p")).tolist() == expected


@each(TEXT_HOLDERS | FIXED_WIDTH)
def test_names(hold):
    spellings = [str, str.upper, " {} ".format, "\t{}".format]
    names = [spellings[row % 4](NAMES[number]) for row, number in enumerate(NUMBERS)]
    assert batch.square_name(hold(names)).tolist() == [NAMES[number] for number in NUMBERS]


@each(TEXT_HOLDERS | FIXED_WIDTH)
def test_masks_as_text(hold):
    spellings = [hex, str, lambda mask: str(mask - 2**64), lambda mask: ",".join(kf.squares(mask))]
    texts = [spellings[row % 4](mask) for row, mask in enumerate(MASKS)]
    assert_masks(hold([*texts, ""]), [*MASKS, 0])


@each(TEXT_HOLDERS | FIXED_WIDTH)
def test_fens(hold):
    fens = [chess.STARTING_FEN, "8/8/8/8/8/8/8/N7 w", "8/8/8/8/8/8/8/N7 b"] * 6000
    assert (
        batch.position_distance(hold(fens), "e5", dtype="i1").distance.tolist() == [2, 4, -3] * 6000
    )


@each(TEXT_HOLDERS)
def test_null_text(hold):
    assert_masks(hold(with_nulls([hex(mask) for mask in MASKS])), with_nulls(MASKS))
    with pytest.raises(ValueError, match="row 7: start must not be null"):
        batch.distance(hold(with_nulls([NAMES[number] for number in NUMBERS])), "a1")


@each(UNSIGNED_HOLDERS)
def test_integers_keep_every_bit(hold):
    assert_masks(hold(MASKS), MASKS)
    assert_masks(hold(with_nulls(MASKS)), with_nulls(MASKS))
    assert batch.square_name(hold(NUMBERS)).tolist() == [NAMES[number] for number in NUMBERS]


@pytest.mark.parametrize(
    "hold",
    [
        *(list, np.array, pd.Series, pl.Series, pa.array, lambda x: np.array(x, ">i8")),
        *(lambda x: pl.Series(x, dtype=pl.Int128), lambda x: array.array("q", x)),
        lambda x: [np.int64(number) for number in x],
        deque,
    ],
)
@pytest.mark.parametrize("rows", [100, ROWS])
def test_signed_masks_are_bit_patterns(hold, rows):
    right = [kf.count_paths("d4", "e5", blocked=mask) for mask in MASKS[:100]]
    assert batch.count_paths("d4", "e5", blocked=hold(SIGNED[:rows]))[:100].tolist() == right
    assert_masks(hold(SIGNED[:rows]), MASKS[:rows])


@pytest.mark.parametrize("rows", [100, ROWS])
@pytest.mark.parametrize("order", "<>")
@pytest.mark.parametrize("kind", ["i1", "u1", "i2", "u2", "i4", "u4", "i8", "u8"])
def test_every_integer_type_read_only(kind, order, rows):
    squares = np.array(NUMBERS[:rows], order + kind)
    squares.flags.writeable = False
    from_g2 = [kf.distance("g2", square) for square in range(64)]
    assert batch.distance("g2", squares).tolist() == [from_g2[square] for square in NUMBERS[:rows]]

    masks = np.array(MASKS[:rows], np.uint64).astype(order + kind)
    assert_masks(masks, [mask % 2**64 for mask in masks.tolist()])


def test_elements_that_only_python_reads():
    column = [{"d4"}, chess.SquareSet([27]), np.uint64(1 << 27), "\N{NO-BREAK SPACE}d4", -(2**64)]
    assert_masks(column, [1 << 27] * 4 + [0])
    assert batch.is_light(np.array(["\N{NO-BREAK SPACE}b1", "a1"])).tolist() == [True, False]


@pytest.mark.parametrize("hold", [list, np.array, pa.array])
def test_rare_spellings_are_read_beside_bad_ones(hold):
    masks = ["+268435456", "0x" + "0" * 20 + "10000000", ",e4", "e4\N{EM SPACE}e4", "e4e4", "0x"]
    assert_masks(hold(masks), [1 << 28] * 4 + [None] * 2)
    starts, ends = hold(["\xa0a1", "\xa0a1", "z9"]), hold(["b3\xa0", "z9", "b3\xa0"])
    assert batch.distance(starts, ends, errors="coerce", dtype="i1").tolist() == [1, -2, -2]
    found = batch.position_distance("startpos", hold(["f3 f3", "e5\xa0f3"]))
    assert found.distance.tolist() == [1, 1]


@pytest.mark.parametrize("period", [1, 3, 64, 5000, 2**14, 2**14 + 1])
def test_a_row_that_is_repeated(period):
    ends = GENERATOR.integers(0, 64, period)
    starts = GENERATOR.integers(0, 64, (50_000 // period, 1))
    assert np.array_equal(batch.distance(starts, ends), batch.distance_map(starts[:, 0])[:, ends])


def test_a_mixed_list_never_becomes_float():
    assert_masks([2**63 + 1, 1, -1], [2**63 + 1, 1, 2**64 - 1])
    assert batch.mask_distance([[2**63 + 1], [2**63]], "a1").tolist() == [[0], [6]]


def test_integers_too_wide_for_a_mask():
    for column in (pl.Series([1, 2**64, -(2**64) - 1], dtype=pl.Int128), [1, 2**64, -(2**64) - 1]):
        assert_masks(column, [1, None, None])
        with pytest.raises(ValueError, match=r"row 1: blocked must be .* got 18446744073709551616"):
            batch.distance(0, 1, blocked=column)


mask_texts = st.text("0123456789", min_size=18, max_size=21) | st.text(
    "abhix0189 ,+-\t\0é", max_size=8
)


@given(st.lists(mask_texts | mask_texts.map("0x{}".format) | mask_texts.map("-{}".format)))
def test_the_compiled_readers_agree_with_the_facade(texts):
    texts += [str(2**64 - 1), str(2**64), str(-(2**64)), "0x" + "f" * 17, "0x", "-", "a1b2", "A1"]

    def by_facade(function):
        for text in texts:
            try:
                yield function(text)
            except ValueError:
                yield None

    assert_masks(pa.array(texts), list(by_facade(lambda text: kf.mask(kf.squares(text)))))
    names = batch.square_name(pa.array(texts), errors="coerce").tolist()
    assert names == [name or "" for name in by_facade(kf.square_name)]


@pytest.mark.parametrize("one", [1 << 17, "b3", {"b3"}, chess.SquareSet([17]), np.array(1 << 17)])
def test_one_value_stands_for_every_row(one):
    assert batch.path(["a1", "a1"], "d4", blocked=one)[:, 1].tolist() == [10, 10]


@pytest.mark.parametrize("hold", [list, np.array, pa.array, pl.Series])
def test_broadcasting(hold):
    ends, masks = np.arange(64)[:, None], np.array(MASKS[:3], np.uint64)[:, None, None]
    starts = [NAMES[number] for number in NUMBERS[:300]]
    result = batch.distance(hold(starts), ends, blocked=masks)
    assert result.shape == (3, 64, 300)
    for layer, mask in enumerate(MASKS[:3]):
        right = batch.distance_map(starts, blocked=mask).T
        assert np.array_equal(result[layer], right, equal_nan=True)


@pytest.mark.parametrize("shape", [(3, 300_000), (300_000, 3), (2, 3, 100_000), (1, 1), (5, 0, 2)])
def test_slabs_cover_any_shape(shape):
    squares = np.asfortranarray(GENERATOR.integers(0, 64, shape))
    assert np.array_equal(batch.distance(squares, ["g2"]), batch.distance_map("g2")[squares])


def test_shapes_and_types_of_results():
    for call, dtype, tail in [
        (batch.distance, np.float32, ()),
        (batch.mask_distance, np.float32, ()),
        (batch.count_paths, np.int64, ()),
        (batch.path, np.int8, (batch.MAX_PATH,)),
        (lambda start, _: batch.distance_map(start), np.float32, (64,)),
        (lambda start, _: batch.is_light(start), bool, ()),
        (lambda start, _: batch.square_name(start), "U2", ()),
    ]:
        for column, shape in [("a1", ()), ([], (0,)), (range(3), (3,)), ([["a1", "b1"]], (1, 2))]:
            result = call(column, "h8")
            assert (type(result), result.dtype, result.shape) == (np.ndarray, dtype, shape + tail)


def test_colours_and_names():
    assert batch.is_light(range(64)).tolist() == [kf.is_light(square) for square in range(64)]
    assert batch.square_name(batch.path("a1", "b3"))[:3].tolist() == ["a1", "b3", ""]
    assert batch.square_name([-4, np.int8(-1), 63]).tolist() == ["", "", "h8"]
    assert batch.square_name(-1) == ""


@pytest.mark.parametrize("hold", [list, pd.Series, pl.Series, pa.array])
def test_the_columns_of_a_position(hold):
    def distances(target="f6", **columns):
        columns = {name: hold(values) for name, values in columns.items()}
        return batch.position_distance(
            [chess.STARTING_FEN] * 3, target, dtype=np.int8, **columns
        ).distance.tolist()

    assert distances(hold(["f3", "h3 a6", " Check "])) == [1, 1, 3]
    assert distances(hold([21, 36, 6])) == [1, 2, 0]
    assert distances(None, target_mask=[1 << 21, 0, 1]) == [1, batch.Code.NO_TARGET, -1]
    assert distances(knight=["g8", None, ""]) == [1, 3, 3]
    assert distances(side=["Black", None, "white"]) == [1, 3, 3]
    assert distances(side=[False, True, False]) == [1, 3, 1]
    assert distances(side=[0, 1, 0]) == [1, 3, 1]
    assert distances(side=[False, None, True]) == [1, 3, 3]
    assert distances(moves=["e2e4", None, ""]) == [1, 3, 3]
    assert distances(moves=[None] * 3) == [3, 3, 3]


@pytest.mark.parametrize(
    "column",
    [
        pd.Series([np.nan] * 2),
        pd.Series([np.nan] * 2, dtype="category"),
        pd.Series([None] * 2, dtype="Float64"),
        pl.Series([None] * 2, dtype=pl.Float64),
        pa.nulls(2, pa.dictionary(pa.int8(), pa.string())),
    ],
    ids=lambda column: type(column).__module__,
)
def test_a_wholly_empty_column_is_null_whatever_its_type(column):
    found = batch.position_distance(
        chess.STARTING_FEN, "e5", moves=column, knight=column, side=column
    )
    assert found.distance.tolist() == [2, 2]


def test_a_decimal_that_has_been_rounded_is_refused():
    assert_masks(
        [Decimal(5), Decimal("1.8E+19"), Decimal("5.5"), Decimal("NaN")], [5, None, None, None]
    )


def test_positions_broadcast_too():
    fens = np.array([[chess.STARTING_FEN], ["8/8/8/8/8/8/8/N7 w"]])
    distances = batch.position_distance(fens, np.arange(64), dtype=np.int8).distance
    for (fen,), row in zip(fens, distances.tolist(), strict=True):
        assert row == [kf.Position(fen).distance_map().get(name, -1) for name in NAMES]

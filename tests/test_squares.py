"""What is accepted as a square or a mask, and the message for everything that is not."""

import itertools
import operator
import pickle
import re

import chess
import numpy as np
import pandas as pd
import pytest
import xarray
from hypothesis import given
from hypothesis import strategies as st

import knightfast as kf
from knightfast import core, pure

from oracle import NAMES

both = pytest.mark.parametrize("twin", [kf, pure], ids=["compiled", "pure"])
D4_E5 = 1 << 27 | 1 << 36


class DrainingBitboard:
    """Like the Bitboard of some chess libraries: iterating empties it."""

    def __init__(self, bits):
        self.bits = bits

    def __int__(self):
        return self.bits

    def __iter__(self):
        self.bits = 0
        return iter(())


class Tensor:
    """Like PyTorch's: any one integer or bool is an index, and its items are tensors too."""

    def __init__(self, values):
        self._values = np.asarray(values)
        self.shape, self.ndim, self.item = self._values.shape, self._values.ndim, self._values.item
        self.dtype = self._values.dtype

    def __int__(self):
        return int(self.item())

    def __bool__(self):
        return bool(self.item())

    def __index__(self):
        if self._values.size != 1 or self._values.dtype.kind not in "biu":
            raise TypeError("only one integer is an index")
        return int(self)

    def __iter__(self):
        return map(type(self), self._values)


class ExportingTensor(Tensor):
    def __array__(self, dtype=None, copy=None):
        return self._values


def test_names_numbers_and_colours():
    for number, name in enumerate(NAMES):
        assert kf.square(name) == kf.square(file=number % 8, rank=number // 8) == number
        assert kf.square_name(number) == name == chess.square_name(number)
        assert kf.is_light(name) is (number in chess.SquareSet(chess.BB_LIGHT_SQUARES))
    assert [kf.colour(name) for name in ("d3", "e6", "g5")] == ["light", "light", "dark"]
    assert kf.color("a1") == "dark"


@pytest.mark.parametrize("value", ["g2", "G2", " g2\t", 14, np.uint8(14), np.array(14), chess.G2])
def test_spellings_of_a_square(value):
    assert kf.square_name(value) == "g2"
    assert kf.distance(value, "a8") == 4


@pytest.mark.parametrize(
    "value",
    [
        *(D4_E5, D4_E5 - 2**64, np.uint64(D4_E5), str(D4_E5), str(D4_E5 - 2**64), hex(D4_E5)),
        hex(D4_E5 - 2**64),
        *("d4 e5", "d4,e5", " D4 , e5 ", "d4 e5 d4", f" 0X{D4_E5:016X} "),
        *(["d4", "e5"], ("d4", "e5"), [27, 36], {27, "e5"}, np.array([27, 36]), {27: 1, 36: 2}),
        *(chess.SquareSet(D4_E5), DrainingBitboard(D4_E5)),
    ],
    ids=type,
)
def test_spellings_of_a_mask(value):
    assert kf.squares(value) == kf.squares(value) == ["d4", "e5"]


def test_the_edges_of_a_mask():
    assert kf.squares("") == kf.squares(0) == kf.squares(-(2**64)) == kf.squares([]) == []
    assert kf.squares(-1) == kf.squares(2**64 - 1) == kf.squares(range(64)) == NAMES
    assert kf.squares(np.int64(-(2**63))) == ["h8"]
    assert kf.mask("d4 e5") == kf.mask(chess.SquareSet(D4_E5)) == D4_E5


@both
@pytest.mark.parametrize(
    "starts",
    ["b1 g1", "b1,g1", {1, 6}, ["b1", "g1"], np.array(["b1", "g1"]), chess.SquareSet([1, 6])],
    ids=type,
)
def test_spellings_of_several_squares(twin, starts):
    assert twin.path(starts, "h3") == ["g1", "h3"]
    assert twin.path("a3", starts) == ["a3", "b1"]


@both
def test_a_bitboard_is_never_a_square_number(twin):
    assert twin.distance(chess.SquareSet(2), "a3") == 1  # b1, though int() of it is c1
    assert twin.distance(DrainingBitboard(2), "a3") == 1
    assert twin.distance(set(), "a3") is twin.distance("a3", []) is None


QUESTIONS = [
    lambda blocked: kf.distance("b3", "c1", blocked=blocked),
    lambda blocked: kf.all_paths("b3", "e2", blocked=blocked),
    lambda blocked: kf.count_paths("b3", "e2", blocked=blocked),
    lambda blocked: kf.distance_map("b3", blocked=blocked),
    lambda blocked: kf.reachable("b3", blocked=blocked),
    lambda blocked: kf.visit("b3", "e2", blocked=blocked, any_order=True),
    lambda blocked: kf.draw(blocked=blocked),
    lambda blocked: pure.distance("b3", "c1", blocked=blocked),
    lambda blocked: pure.all_paths("b3", "e2", blocked=blocked),
    lambda blocked: pure.distance_map("b3", blocked=blocked),
]


@pytest.mark.parametrize("ask", QUESTIONS)
def test_a_number_that_may_be_a_square_is_no_mask(ask):
    for value in (chess.E4, "28", " +028 ", np.int8(28), np.uint8(28), np.array(28, np.int32)):
        with refused(ValueError, "blocked must be", "'e4'", "'0x1c' or Mask(28)", "c1 d1 e1"):
            ask(value)
    for value in (1, 63):
        with refused(ValueError, "may be either"):
            ask(value)
    masks = kf.Mask(28), "0x1c", np.uint64(28), np.int64(28), chess.SquareSet(28), 28 - 2**64
    for value in (*masks, [2, 3, 4], kf.mask("c1 d1 e1")):
        assert ask(value) == ask("c1 d1 e1")
    assert ask(64) == ask("64") == ask("g1")


@pytest.mark.parametrize("ask", QUESTIONS)
def test_null_blockers_are_none(ask):
    for value in (None, float("nan"), np.float64("nan"), pd.NA, "", " ", "0"):
        assert ask(value) == ask(0)


def test_a_mask_stays_one():
    mask = kf.Mask(28)
    for combine in (operator.or_, operator.and_, operator.xor):
        for found in (combine(mask, 6), combine(6, mask), combine(mask, kf.Mask(6))):
            assert (type(found), found) == (kf.Mask, combine(28, 6))
    assert (type(~mask), ~mask) == (kf.Mask, -29)
    assert (str(mask), f"{mask:#x}", hash(mask)) == ("28", "0x1c", hash(28))
    position = kf.Position("8/8/8/8/8/8/8/N1K5 w")
    made = kf.mask("c1"), position.blocked("a1"), position.occupied & ~1, kf.mask(kf.Mask(4))
    for each in (*made, pickle.loads(pickle.dumps(made[0])), kf.Mask(chess.SquareSet(4))):
        assert (type(each), each) == (kf.Mask, 4)


def test_a_mask_combines_with_numpys_as_an_int_does():
    mask, masks = kf.Mask(28), np.array([1, 2**63], np.uint64)
    for found in (masks | mask, mask | masks, pd.Series(masks) | mask):
        assert (found.dtype, found.tolist()) == (np.uint64, [29, 2**63 + 28])
    assert (masks != mask).all()


@both
def test_a_mask_is_never_a_square_number(twin):
    assert twin.path(kf.mask("b1"), kf.mask("a3 h8")) == ["b1", "a3"]
    assert kf.Position("8/8/8/8/8/N7/8/8 w").path(kf.mask("b1")) == ["a3", "b1"]
    with refused(TypeError, "square must be a square"):
        kf.square_name(kf.mask("b1"))


def outcome(call, *arguments):
    try:
        return call(*arguments)
    except (TypeError, ValueError) as error:
        return type(error), str(error).split(", got ")[0]


@pytest.mark.parametrize("array", [Tensor, ExportingTensor, xarray.DataArray])
@pytest.mark.parametrize(
    "values",
    [5, -6, 64, True, 5.0, [5], [[5]], [5, 17], [True], [True, False], [False] * 64, ["b3", "c2"]],
    ids=lambda values: repr(values)[:20],
)
def test_any_array_is_read_as_numpys_is(array, values):
    calls = [
        kf.square_name,
        kf.squares,
        kf.mask,
        lambda value: kf.path(value, "h8"),
        lambda value: kf.path("a1", {"h8"}, blocked=value),
        lambda value: pure.path("a1", value),
        lambda value: kf.distance("a1", "b3", blocked="b3", open_end=value),
        lambda value: kf.reachable("a1", within=value),
        lambda value: kf.visit("a1", value),
        lambda value: core.distance(value, 0),
        lambda value: core.expand(value),
    ]
    expected = [outcome(call, np.array(values)) for call in calls]
    assert [outcome(call, array(values)) for call in calls] == expected


def test_a_tensor_of_one_element_is_a_collection_and_a_bool_is_no_square():
    assert kf.squares(Tensor([5])) == ["f1"]
    assert kf.squares(Tensor(5)) == ["a1", "c1"]
    for value in (Tensor([5]), Tensor(True)):
        with pytest.raises(TypeError, match="must be a square"):
            kf.square_name(value)


words = st.sampled_from(["a1", "h8", "d4", "D4", "i1", "a9", "a", "", "12", "\xe11", "\u01611"])
gaps = st.sampled_from([" ", " ", ",", ", ", "\t", ";", "", "\xa0"])


@both
@given(st.lists(words, min_size=1, max_size=4), gaps, st.sampled_from([list, tuple, frozenset]))
def test_the_short_cuts_for_plain_names_change_nothing(twin, names, gap, holder):
    """A subclass takes no short cut."""
    for value in (gap.join(names), holder(names)):
        unusual = type("Unusual", (type(value),), {})(value)
        for call in (
            lambda each: twin.distance_map("b3", blocked=each),
            lambda each: twin.all_paths(each, "e5"),
        ):
            assert outcome(call, value) == outcome(call, unusual)


@both
def test_plain_names_too_have_a_limit(twin):
    assert twin.distance("a1", "c2", blocked=["b3"] * 4096) == 1
    for value in (["b3"] * 4097, " ".join(["b3"] * 1366)):
        with pytest.raises(ValueError, match="blocked must be at most 4096"):
            twin.distance("a1", "c2", blocked=value)


def refused(error, *parts):
    return pytest.raises(error, match=".*".join(map(re.escape, parts)))


@both
@pytest.mark.parametrize(
    ("value", "error", "rule", "got"),
    [
        (True, TypeError, "a square ('a1' to 'h8', or 0 to 63)", "got True"),
        (np.True_, TypeError, "a square", "True"),
        (1.0, TypeError, "a square", "got 1.0"),
        (None, TypeError, "a square", "got None"),
        (b"g2", TypeError, "a square", "got b'g2'"),
        ("i9", ValueError, "a square from 'a1' to 'h8'", "got 'i9'"),
        ("a9", ValueError, "a square", "got 'a9'"),
        ("`1", ValueError, "a square", "got '`1'"),
        ("i1", ValueError, "a square", "got 'i1'"),
        ("a0", ValueError, "a square", "got 'a0'"),
        ("\u0161\u0131", ValueError, "a square", "got"),  # "a1" in its low bytes
        ("g22", ValueError, "a square from 'a1' to 'h8'", "got 'g22'"),
        ("", ValueError, "a square", "got ''"),
        ("0x1f", ValueError, "a square", "got '0x1f'"),
        ("a1 i9", ValueError, "a square", "got 'i9'"),
        (64, ValueError, "0 to 63", "got 64"),
        (-1, ValueError, "0 to 63", "got -1"),
        (2**64 + 1, ValueError, "0 to 63", "got 18446744073709551617"),
        ((6, 1), TypeError, "a set of squares", "got (6, 1); for a file and a rank use square("),
        ([6, 1], TypeError, "a set of squares", "for several squares a set"),
        (np.array([6, 1]), TypeError, "a set of squares", "square(file=..., rank=...)"),
    ],
    ids=type,
)
def test_refused_ends(twin, value, error, rule, got):
    with refused(error, "start must be", rule, got):
        twin.distance(value, "a1")
    with refused(error, "end must be", rule, got):
        twin.path("a1", value)


@both
@pytest.mark.parametrize(
    ("value", "error", "message"),
    [
        (True, TypeError, "a mask (an integer, text such as 'd4 e5' or '0x1f', or a collection"),
        (b"d4", TypeError, "got b'd4'"),
        (1.8e19, TypeError, "got 1.8e+19; a float keeps only 53 of a mask's 64 bits"),
        (np.float32(2), TypeError, "a float keeps only 53"),
        (2**64, ValueError, "from -2**64 to 2**64 - 1, got 18446744073709551616"),
        (-(2**64) - 1, ValueError, "from -2**64 to 2**64 - 1, got -18446744073709551617"),
        ("0x1" + "0" * 16, ValueError, "from -2**64 to 2**64 - 1"),
        ((3, 4), TypeError, "not a pair of integers, got (3, 4); for a file and a rank"),
        ([0, 1] * 32, ValueError, "not 64 zeros and ones"),
        (np.zeros(64, bool), ValueError, "not 64 zeros and ones"),
        ("0" * 63 + "1", ValueError, "zeros and ones are not read"),
        (np.zeros((8, 8), int), TypeError, "a square"),
        ("d4 z9", ValueError, "got 'z9'"),
        ("1.8e19", ValueError, "got '1.8e19'"),
        ([64], ValueError, "got 64"),
        ([1.0], TypeError, "got 1.0"),
        (itertools.repeat(1), ValueError, "at most 4096 items"),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_refused_masks(twin, value, error, message):
    with refused(error, "blocked must be", message):
        twin.distance("a1", "h8", blocked=value)


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: kf.mask(28), TypeError, "a bare integer could be a square or a mask"),
        (lambda: kf.Mask(1.8e19), TypeError, "a float keeps only 53"),
        (lambda: kf.Mask("d4"), TypeError, "mask() takes squares"),
        (lambda: kf.mask("28"), TypeError, "a bare integer could be a square or a mask"),
        (lambda: kf.colour(chess.SquareSet(2)), TypeError, "square must be a square"),
        (lambda: kf.square(file=8, rank=0), ValueError, "file must be an integer from 0 to 7"),
        (lambda: kf.square(file=1), TypeError, "rank must be an integer from 0 to 7, got None"),
        (lambda: kf.square("a1", rank=1), TypeError, "not both"),
        (lambda: kf.reachable("a1", within=-1), ValueError, "within must be an integer from 0"),
        (lambda: kf.reachable("a1", within=1.5), TypeError, "got 1.5"),
        (lambda: kf.distance(0, 1, open_end="no"), TypeError, "open_end must be True or False"),
    ],
)
def test_other_refusals(call, error, message):
    with refused(error, message):
        call()


@pytest.mark.parametrize(
    "value", ["x" * 10**6, "9" * 4000, 10**9999, [10**9999], ["x" * 999] * 99], ids=type
)
def test_a_huge_value_is_cut_short(value):
    with pytest.raises(ValueError, match="blocked must be") as caught:
        kf.distance("a1", "h8", blocked=value)
    assert len(str(caught.value)) < 300

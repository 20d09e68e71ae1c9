import inspect
import sys

import numba
import numpy as np
import pytest

import knightfast.numba as knight
from knightfast import core

import oracle
from support import cases, run


@numba.njit
def distance(start, end, blocked):
    return knight.distance(start, end, blocked)


@numba.njit
def mask_distance(starts, ends, blocked):
    return knight.mask_distance(starts, ends, blocked)


@numba.njit
def without_blockers(start, end):
    return knight.distance(start, end), knight.mask_distance(1 << start, 1 << end)


def test_every_pair_on_an_empty_board():
    for start in range(64):
        for end, moves in oracle.search(start).distances.items():
            assert without_blockers(start, end) == (moves, moves)


@pytest.mark.parametrize("mask_type", [np.uint64, np.int64])
def test_masks_of_either_sign(mask_type):
    def typed(mask):
        return np.uint64(mask).view(mask_type)

    for case in cases("blocked.tsv"):
        start, end = oracle.NAMES.index(case["start"]), oracle.NAMES.index(case["end"])
        blocked, moves = typed(int(case["blocked"], 16)), int(case["distance"])
        assert distance(np.uint8(start), end, blocked) == moves
        assert mask_distance(typed(1 << start), typed(1 << end), blocked) == moves
        assert knight.distance(start, end, blocked) == moves
        assert knight.mask_distance(1 << start, 1 << end, blocked) == moves


@pytest.mark.parametrize("square", [64, -1, 2**32, np.uint64(2**63)])
def test_a_square_is_checked_before_it_is_narrowed(square):
    with pytest.raises(ValueError, match=f"start must be a square from 0 to 63.*{square}"):
        distance(square, 0, 0)
    with pytest.raises(ValueError, match="end must be a square from 0 to 63"):
        distance(0, square, 0)


@pytest.mark.parametrize("value", [1.0, True])
def test_floats_and_bools_do_not_compile(value):
    with pytest.raises(numba.TypingError, match="blocked must be an integer"):
        distance(0, 1, value)
    with pytest.raises(numba.TypingError, match="ends must be an integer"):
        mask_distance(1, value, 0)


def test_a_second_process_loads_from_the_cache(tmp_path):
    (script := tmp_path / "cached.py").write_text(
        "import numba, knightfast.numba as knight\n"
        "@numba.njit(cache=True)\n"
        "def ask(s): return knight.distance(s, 56) + knight.mask_distance(1, 2, blocked=4)\n"
        "print(ask(14), sum(ask.stats.cache_hits.values()))\n"
    )
    assert [run(sys.executable, "-Werror", script) for _ in range(2)] == ["7 0\n", "7 1\n"]


# What version 0.1.0 gave Numba to compile, under the names that it had.
FIRST_VERSION = """
import numpy as np
from llvmlite.binding import add_symbol
from numba import types
from numba.extending import overload
from knightfast.core import _ADDRESSES

def linked(name, *arguments):
    add_symbol(f"knightfast_{name}", _ADDRESSES[name])
    return types.ExternalFunction(f"knightfast_{name}", types.intc(*arguments))

_kf_distance = linked("kf_distance", types.intc, types.intc, types.uint64)
_kf_mask_distance = linked("kf_mask_distance", types.uint64, types.uint64, types.uint64)

def distance(start, end, blocked=0): ...
def mask_distance(starts, ends, blocked=0): ...

@overload(distance)
def _compile_distance(start, end, blocked=0):
    def call(start, end, blocked=0):
        if not 0 <= start < 64:
            raise ValueError("start must be a square from 0 to 63, got", start)
        return _kf_distance(np.intc(start), np.intc(end), np.uint64(blocked))
    return call

@overload(mask_distance)
def _compile_mask_distance(starts, ends, blocked=0):
    def call(starts, ends, blocked=0):
        return _kf_mask_distance(np.uint64(starts), np.uint64(ends), np.uint64(blocked))
    return call
"""

CALLER = """
import sys, types
import knightfast, numba
if sys.argv[1:]:
    knightfast.numba = sys.modules["knightfast.numba"] = types.ModuleType("knightfast.numba")
    exec(sys.argv[1], vars(knightfast.numba))
from knightfast.numba import distance, mask_distance

@numba.njit(cache=True)
def ask(start):
    return distance(start, 9), distance(start, 9, 0x20400), mask_distance(1 << 63, 3, 1 << 46)

print(*ask(0), "hits", sum(ask.stats.cache_hits.values()))
try:
    ask(64)
except ValueError as error:
    print(*error.args)
"""


def test_a_cache_written_by_the_first_version_loads(tmp_path):
    (script := tmp_path / "cached.py").write_text(CALLER)
    printed = "4 -1 5 hits {}\nstart must be a square from 0 to 63, got 64\n"
    assert run(sys.executable, script, FIRST_VERSION) == printed.format(0)
    assert run(sys.executable, "-Werror", script) == printed.format(1)


def ask_all(module):
    def ask(start, end, starts, ends, blocked, within):
        return (
            module.attacks(start),
            module.expand(starts),
            module.empty_distance(start, end),
            module.distance(start, end, blocked),
            module.mask_distance(starts, ends, blocked),
            module.distance_within(start, end, blocked, within),
            module.mask_distance_within(starts, ends, blocked, within),
            module.reachable(starts, blocked, within),
            module.reachable(starts),
            module.next_squares(start, ends, blocked),
            module.count_paths(start, end, blocked),
        )

    return ask


def test_all_ten_functions_answer_as_core_does():
    assert set(knight.__all__) == set(core.__all__) - {"levels"}
    for name in knight.__all__:
        ours, theirs = (inspect.signature(getattr(each, name)) for each in (knight, core))
        assert list(ours.parameters) == list(theirs.parameters)

    compiled = numba.njit(ask_all(knight))
    generator = np.random.default_rng(14)
    for within in [-(2**32), -1, 0, 1, 2, 3, 4, 64, 2**32] * 30:
        bits = generator.integers(-(2**63), 2**63, 10)
        masks = [np.bitwise_and.reduce(each) for each in (bits[:4], bits[4:8], bits[8:])]
        question = (*generator.integers(0, 64, 2), *masks, within)
        assert compiled(*question) == ask_all(knight)(*question) == ask_all(core)(*question)


def test_keywords_compiled_or_not():
    def ask():
        return knight.reachable(within=1, starts=1)

    assert ask() == numba.njit(ask)() == 0x20401


def test_the_square_of_attacks_is_checked():
    with pytest.raises(ValueError, match="square must be a square from 0 to 63"):
        numba.njit(lambda square: knight.attacks(square))(64)

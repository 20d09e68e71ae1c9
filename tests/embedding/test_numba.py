import sys

import numba
import numpy as np
import pytest

import knightfast.numba as knight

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

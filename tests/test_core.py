import inspect

import chess
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from knightfast import core

import oracle
from strategies import masks, square_sets, squares


def test_the_tables_are_what_the_oracle_derives():
    for start in range(64):
        assert core.attacks(start) == oracle.mask_of(oracle.NEIGHBOURS[start])
        distances = oracle.search(start).distances
        assert {end: core.distance(start, end) for end in range(64)} == distances


@given(squares, masks)
def test_distance(start, blocked):
    search = oracle.search(start, blocked)
    for end in range(64):
        assert core.distance(start, end, blocked) == search.distance([end])
        assert core.distance(start, end, blocked - 2**64) == search.distance([end])


@given(square_sets, square_sets, masks)
def test_mask_distance_and_levels(starts, ends, blocked):
    search = oracle.Search(starts, oracle.squares_of(blocked))
    start_mask = oracle.mask_of(starts)
    assert core.mask_distance(start_mask, oracle.mask_of(ends), blocked) == search.distance(ends)
    assert core.levels(start_mask, blocked) == [
        oracle.mask_of(square for square, moves in search.distances.items() if moves == level)
        for level in sorted(set(search.distances.values()))
    ]


def test_empty_distance():
    for start in range(64):
        distances = {end: core.empty_distance(start, end) for end in range(64)}
        assert distances == oracle.search(start).distances


limits = st.integers(-2, 8) | st.sampled_from([33, 63, 64, 2**32, 2**32 + 1, -(2**32), 2**70])


@given(squares, square_sets, masks, limits)
def test_the_searches_with_a_limit(start, others, blocked, within):
    def near(starts):
        found = oracle.Search(starts, oracle.squares_of(blocked)).distances
        return {end: moves for end, moves in found.items() if within < 0 or moves <= within}

    starts = oracle.mask_of(others)
    from_one, from_several = near([start]), near(others)
    assert core.reachable(starts, blocked, within) == oracle.mask_of(from_several)
    for end in range(64):
        assert core.distance_within(start, end, blocked, within) == from_one.get(end, -1)
        moves = core.mask_distance_within(starts, 1 << end, blocked, within)
        assert moves == from_several.get(end, -1)


@given(squares, square_sets, masks)
def test_next_squares_and_count_paths(start, ends, blocked):
    search = oracle.search(start, blocked)
    seconds = [path[1] for path in search.paths(ends) if len(path) > 1]
    assert core.next_squares(start, oracle.mask_of(ends), blocked) == oracle.mask_of(seconds)
    for end in ends:
        assert core.count_paths(start, end, blocked) == len(search.paths([end]))


@pytest.mark.parametrize("name", core.__all__)
def test_every_argument_is_checked(name):
    function = getattr(core, name)
    arguments = list(inspect.signature(function).parameters)
    assert function(*[np.uint8(1)] * len(arguments)) == function(*[1] * len(arguments))
    for wrong in arguments:
        too_large = 64 if wrong in ("square", "start", "end") else 2**64
        refused = [(1.0, TypeError), (True, TypeError), (too_large, ValueError)]
        for value, error in refused[:2] if wrong == "within" else refused:
            with pytest.raises(error, match=f"^{wrong} must be"):
                function(*(value if each == wrong else 1 for each in arguments))


@given(masks)
def test_expand(mask):
    attacked = [other for square in oracle.squares_of(mask) for other in oracle.NEIGHBOURS[square]]
    assert core.expand(mask) == oracle.mask_of(attacked)


def test_numpy_integers_and_the_edges_of_a_mask():
    assert core.distance(np.uint8(14), np.int64(56), np.uint64(1)) == 4
    assert core.levels(-1) == core.levels(2**64 - 1) == [2**64 - 1]
    assert core.levels(-(2**64)) == []
    assert core.levels(np.uint64(1), -1) == [1]


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        ((1.9, 0), TypeError, "start must be a square from 0 to 63, got 1.9"),
        ((0, True), TypeError, "end must be a square from 0 to 63, got True"),
        (("a1", 0), TypeError, "got 'a1'"),
        ((chess.SquareSet(2), 0), TypeError, "start must be a square"),
        ((64, 0), ValueError, "got 64"),
        ((0, -1), ValueError, "got -1"),
        ((2**64, 0), ValueError, "got 18446744073709551616"),
        ((0, 1, 1.8e19), TypeError, "blocked must be an integer mask, got 1.8e"),
        ((0, 1, False), TypeError, "got False"),
        ((0, 1, 2**64), ValueError, "blocked must be a mask from"),
        ((0, 1, -(2**64) - 1), ValueError, "blocked must be a mask from"),
    ],
)
def test_refusals(arguments, error, message):
    with pytest.raises(error, match=message):
        core.distance(*arguments)

from itertools import pairwise, permutations

import chess
import pytest
from hypothesis import given
from hypothesis import strategies as st

import knightfast as kf

import oracle
from strategies import masks, squares


def length_by_oracle(order, blocked):
    legs = [oracle.search(here, blocked).distance([there]) for here, there in pairwise(order)]
    return None if -1 in legs else sum(legs)


def assert_is_a_walk(walk, start, blocked):
    numbers = [oracle.NAMES.index(name) for name in walk]
    assert numbers[0] == start
    assert all(there in oracle.NEIGHBOURS[here] for here, there in pairwise(numbers))
    assert not set(numbers) & oracle.squares_of(blocked) - {start}


def test_the_queen_drill_takes_158_moves():
    unsafe = chess.Board("8/8/8/3q4/8/8/8/8 w - - 0 1").attacks(chess.D5) | chess.BB_D5
    safe = [square for square in range(63, -1, -1) if square not in unsafe]
    walk = kf.visit("h8", safe, blocked=unsafe)
    assert (len(safe), len(walk) - 1) == (36, 158)
    assert_is_a_walk(walk, chess.H8, int(unsafe))


@given(squares, st.lists(squares, max_size=5), masks)
def test_in_order_each_leg_is_the_path(start, stops, blocked):
    closed = blocked & ~(1 << start)
    legs = [oracle.search(here, closed).path([there]) for here, there in pairwise([start, *stops])]
    expected = [start, *(square for leg in legs for square in leg[1:])]
    walk = kf.visit(start, stops, blocked=blocked)
    assert walk == (oracle.names(expected) if all(legs) else None)


@given(squares, st.frozensets(squares, max_size=4), masks)
def test_any_order_is_the_best_of_all_orders(start, stops, blocked):
    closed = blocked & ~(1 << start) & ~oracle.mask_of(stops)
    lengths = [length_by_oracle([start, *order], closed) for order in permutations(stops)]
    walk = kf.visit(start, stops, blocked=closed | kf.mask([start]), any_order=True)
    if None in lengths:
        assert walk is None
    else:
        assert len(walk) - 1 == min(lengths)
        assert set(oracle.names(stops)) <= set(walk)
        assert_is_a_walk(walk, start, closed)


def test_twenty_stops_on_a_known_walk_take_twenty_moves():
    stops = "b3 c1 a2 b4 a6 b8 d7 f8 h7 g5 h3 g1 e2 c3 a4 b6 a8 c7 e8 g7".split()  # noqa: SIM905
    walk = kf.visit("a1", sorted(stops) * 2, any_order=True)
    assert sorted(walk[1:]) == sorted(stops)
    assert_is_a_walk(walk, 0, 0)


def test_the_start_stays_open():
    assert kf.visit("a1", "b3 c2", blocked="a1 d4") == ["a1", "b3", "a1", "c2"]


@pytest.mark.parametrize(
    ("fen", "knight", "stops", "options", "walk"),
    [
        ("8/8/8/8/p7/8/8/N7 w", "a1", "b3 d4", {}, "a1 b3 d4"),
        ("8/8/8/8/p7/8/8/N7 w", "a1", "b3 d4", {"avoid": "pawns"}, None),
        ("8/8/8/8/p7/8/8/N7 w", "a1", {"d4", "b3"}, {"any_order": True}, "a1 b3 d4"),
        ("8/8/8/8/p7/8/8/N7 w", "a1", "a4", {}, None),  # it captures nothing
        ("8/8/8/8/8/8/8/N1K5 b", "a1", "b3 a1 c2", {}, "a1 b3 a1 c2"),
        ("k3r3/8/8/8/8/8/4N3/4K3 w", "e2", "c3", {}, None),  # pinned
        ("k3r3/8/8/8/8/8/4N3/4K3 w", "e2", "e2", {}, "e2"),
        ("k3r3/8/8/8/8/8/4N3/4K3 w", "e2", "c3 e4", {"legal": False}, "e2 c3 e4"),
        ("k3r3/8/8/8/8/2N5/8/4K3 w", "c3", "e4", {}, "c3 e4"),  # it blocks a check
        ("k3r3/8/8/8/8/2N5/8/4K3 w", "c3", "d5", {}, None),
        ("k3r3/8/8/8/8/2N5/8/4K3 w", "c3", "e4 c3", {}, None),
    ],
)
def test_visits_in_a_position(fen, knight, stops, options, walk):
    assert kf.Position(fen).visit(knight, stops, **options) == (walk and walk.split())


def test_a_blocked_stop_is_unreachable():
    assert kf.visit("a1", "b3 h8", blocked="h8") is None
    assert kf.visit("a1", "b3 h8", blocked="h8", any_order=True) is None


@pytest.mark.parametrize(
    ("stops", "any_order", "error", "message"),
    [
        (range(1, 22), True, ValueError, "at most 20 distinct squares .* got 21"),
        ({"c3", "h8"}, False, TypeError, "a set has no order"),
        ((2, 2), False, TypeError, "not a pair of integers"),
        (18, False, TypeError, "stops must be text or a collection of squares, got 18"),
        ("c3 z9", False, ValueError, "each item of stops .* got 'z9'"),
    ],
)
def test_refusals(stops, any_order, error, message):
    with pytest.raises(error, match=message):
        kf.visit("a1", stops, any_order=any_order)

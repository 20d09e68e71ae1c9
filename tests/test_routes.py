"""The facade and its pure twin, through the same cases."""

import hashlib
import sys
from collections import Counter

import chess
import pytest
from hypothesis import given
from hypothesis import strategies as st

import knightfast as kf
from knightfast import pure

import oracle
from oracle import NAMES
from strategies import masks, square_sets, squares
from support import cases

both = pytest.mark.parametrize("twin", [kf, pure], ids=["compiled", "pure"])


@both
def test_every_pair_on_an_empty_board(twin):
    tally = Counter()
    for start in range(64):
        search = oracle.search(start)
        for end in range(64):
            moves = twin.distance(NAMES[start], NAMES[end])
            assert moves == search.distance([end]) == chess.square_knight_distance(start, end)
            tally[moves] += 1
    assert [tally[moves] for moves in range(7)] == [64, 336, 1080, 1536, 900, 176, 4]


@both
def test_empty_board_paths_are_those_of_the_weekly_challenge(twin):
    # The digest is of the 4,032 paths that Peter Campbell Smith's solution to challenge 281 prints.
    lines = sorted(" ".join(twin.path(a, b)) for a in NAMES for b in NAMES if a != b)
    assert hashlib.sha256("\n".join(lines).encode()).hexdigest() == (
        "3ee957c1ea4ed800bae682f56b77a3b564b9b8a85b16fbe8546dde12cdc3dd27"
    )


@both
def test_weekly_challenge_examples(twin):
    assert twin.path("g2", "a8") == ["g2", "e3", "c4", "b6", "a8"]
    assert (twin.distance("g2", "a8"), twin.distance("g2", "h2")) == (4, 3)


@both
@pytest.mark.parametrize("case", cases("blocked.tsv"), ids=lambda case: case["shows"])
def test_hard_cases(twin, case):
    question, blocked = (case["start"], case["end"]), int(case["blocked"], 16)
    moves = None if case["distance"] == "-1" else int(case["distance"])
    for mask in (blocked, blocked - 2**64, case["blocked"]):
        assert twin.distance(*question, blocked=mask) == moves
    assert twin.count_paths(*question, blocked=blocked) == int(case["count"])
    assert len(twin.all_paths(*question, blocked=blocked)) == int(case["count"])
    assert twin.distance_map(case["start"], blocked=blocked).get(case["end"]) == moves


@both
@given(square_sets, square_sets, masks, st.booleans())
def test_agrees_with_the_oracle(twin, starts, ends, blocked, open_end):
    closed = oracle.squares_of(blocked)
    search = oracle.Search(starts, closed, closed if open_end else ())
    paths = sorted(map(oracle.names, search.paths(ends)))
    rules = {"blocked": blocked, "open_end": open_end}

    assert twin.distance(starts, ends, **rules) == (len(paths[0]) - 1 if paths else None)
    assert twin.path(starts, ends, **rules) == (oracle.names(search.path(ends)) or None)
    assert twin.all_paths(starts, ends, **rules) == paths
    assert twin.count_paths(starts, ends, **rules) == len(paths)
    assert list(twin.distance_map(starts, **rules).items()) == [
        (NAMES[square], moves) for square, moves in sorted(search.distances.items())
    ]
    seconds = {path[1] for path in paths if len(path) > 1}
    assert kf.next_squares(starts, ends, **rules) == sorted(seconds, key=NAMES.index)


@both
@given(squares, masks, st.booleans())
def test_single_squares_agree_with_the_oracle(twin, start, blocked, open_end):
    distances = oracle.search(start, blocked, open_end).distances
    for end in range(64):
        assert twin.distance(start, end, blocked=blocked, open_end=open_end) == distances.get(end)
        assert twin.distance(
            NAMES[start], NAMES[end], blocked=blocked - 2**64, open_end=open_end
        ) == distances.get(end)


@both
@given(squares, squares, masks)
def test_the_boards_symmetries_change_nothing(twin, start, end, blocked):
    def facts(move):
        question = move(start), move(end)
        mask = kf.mask(set(map(move, oracle.squares_of(blocked))))
        return twin.distance(*question, blocked=mask), twin.count_paths(*question, blocked=mask)

    for mirror in (0, 7, 56, 63):
        assert facts(lambda s, m=mirror: s ^ m) == facts(int)
        assert facts(lambda s, m=mirror: (s // 8 + s % 8 * 8) ^ m) == facts(int)


@both
@given(squares, squares, masks)
def test_colours_give_the_parity(twin, start, end, blocked):
    moves = twin.distance(start, end, blocked=blocked)
    assert moves is None or moves % 2 == (kf.colour(start) != kf.colour(end))


@both
@given(squares, squares, masks, squares)
def test_a_new_blocker_never_shortens_a_route(twin, start, end, blocked, extra):
    before = twin.distance(start, end, blocked=blocked)
    after = twin.distance(start, end, blocked=blocked | kf.mask([extra]))
    assert after is None or after >= before


@both
def test_only_the_last_move_may_land_on_a_blocker(twin):
    assert twin.distance("a1", "b3", blocked="b3 c2") is None
    assert twin.path("a1", "b3", blocked="b3 c2", open_end=True) == ["a1", "b3"]
    assert twin.distance("a1", "d4", blocked="b3 c2", open_end=True) is None


@given(square_sets, masks, st.none() | st.integers(0, 8))
def test_reachable(starts, blocked, within):
    distances = oracle.Search(starts, oracle.squares_of(blocked)).distances
    near = [square for square, moves in distances.items() if within is None or moves <= within]
    assert kf.reachable(starts, within=within, blocked=blocked) == oracle.names(sorted(near))


def test_attacks():
    for square in range(64):
        assert kf.attacks(square) == oracle.names(oracle.NEIGHBOURS[square])


def test_the_pure_twin_runs_no_compiled_code():
    called = set()

    def watch(frame, event, function):
        if event == "c_call":
            called.add(function.__module__)

    def modules_called_by(twin):
        called.clear()
        sys.setprofile(watch)
        try:
            for name in ("distance", "path", "all_paths", "count_paths"):
                getattr(twin, name)("a1", "h8", blocked="b3")
            twin.distance_map("a1", open_end=True)
        finally:
            sys.setprofile(None)
        return called

    assert "knightfast.core" in modules_called_by(kf)
    assert "knightfast.core" not in modules_called_by(pure)

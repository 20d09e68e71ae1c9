import math
import pickle
import random
import signal
import sys
import threading
import time
import tracemalloc
from collections import deque
from functools import partial
from itertools import pairwise, product

import numpy as np
import pytest

import knightfast as kf
from knightfast._native import GridRoutes

from support import run

LEAPS = [(1, 2), (0, 1), (1, 1), (0, 3), (1, 3), (2, 3), (2, 2), (7, 8), (8, 8), (0, 16), (9, 20)]


def neighbours(square, leap=(1, 2)):
    (x, y), (a, b) = square, leap
    return {
        (x + i * dx, y + j * dy) for dx, dy in [(a, b), (b, a)] for i in (-1, 1) for j in (-1, 1)
    }


def plain_queue(width, height, start, blocked=(), leap=(1, 2)):
    """The distance and the number of shortest paths of each square that can be reached."""
    moves, ways, queue = {start: 0}, {start: 1}, deque([start])
    while queue:
        here = queue.popleft()
        for there in neighbours(here, leap):
            if 0 <= there[0] < width and 0 <= there[1] < height and there not in blocked:
                if there not in moves:
                    moves[there], ways[there] = moves[here] + 1, 0
                    queue.append(there)
                if moves[there] == moves[here] + 1:
                    ways[there] += ways[here]
    return moves, ways


def lowest_path(moves, end, leap=(1, 2)):
    if end not in moves:
        return None
    walk = [end]
    while left := moves[walk[-1]]:
        nearer = [each for each in neighbours(walk[-1], leap) if moves.get(each) == left - 1]
        walk.append(min(nearer, key=lambda square: square[::-1]))
    return walk[::-1]


def every_square(width, height):
    """Each square of a board, in its place: [y, x]."""
    return np.stack(np.meshgrid(range(width), range(height)), axis=-1)


def seeded_board(seed, most=45):
    generator = random.Random(seed)
    width, height = (generator.randint(1, generator.choice([4, most, most])) for _ in "xy")
    share = generator.choice([0, 0.1, 0.25, 0.5])
    squares = list(product(range(width), range(height)))
    return generator, width, height, squares, {s for s in squares if generator.random() < share}


@pytest.mark.parametrize("leap", LEAPS, ids=str)
def test_every_question_against_a_plain_queue(leap):
    for seed in range(120 if leap == (1, 2) else 25):
        generator, width, height, squares, blocked = seeded_board(f"{leap} {seed}")
        grid = kf.Grid(width, height, blocked=blocked, leap=leap)
        start = generator.choice(squares)
        moves, ways = plain_queue(width, height, start, blocked, leap)
        expected = [[moves.get((x, y), -1) for x in range(width)] for y in range(height)]
        assert grid.distance_map(start, dtype=np.int32).tolist() == expected
        assert grid.distances(start, every_square(width, height), dtype=int).tolist() == expected
        copied = pickle.loads(pickle.dumps(grid)).distance_map(start)
        assert np.array_equal(
            copied, np.where(np.less(expected, 0), np.nan, expected), equal_nan=True
        )
        for end in [start, *generator.choices(squares, k=3), *generator.choices([*moves], k=3)]:
            assert grid.distance(start, end) == moves.get(end)
            assert grid.path(start, end) == lowest_path(moves, end, leap)
            assert grid.count_paths(start, end) == ways.get(end, 0)


@pytest.mark.parametrize("leap", [(1, 2), (0, 1), (1, 3)], ids=str)
def test_distances_whichever_end_the_rows_share(leap):
    for seed in range(25):
        generator, width, height, squares, blocked = seeded_board(seed, most=12)
        grid = kf.Grid(width, height, blocked=blocked, leap=leap)
        moves = {start: plain_queue(width, height, start, blocked, leap)[0] for start in squares}
        few = generator.choices(squares, k=3)
        for pairs in (list(product(squares, few)), list(product(few, squares))):
            generator.shuffle(pairs)
            found = grid.distances(*zip(*pairs, strict=True), dtype=np.int32)
            assert found.tolist() == [moves[start].get(end, -1) for start, end in pairs]


def assert_the_formula_agrees_with_the_search(width, height):
    grid, squares = kf.Grid(width, height), every_square(width, height)
    starts = squares.reshape(-1, 2)
    maps = [grid.distance_map(start) for start in starts.tolist()]
    found = grid.distances(starts[:, None, None], squares)
    assert np.array_equal(found, maps, equal_nan=True), (width, height)


def test_the_formula_on_every_small_board():
    for width, height in product(range(1, 13), repeat=2):
        assert_the_formula_agrees_with_the_search(width, height)


@pytest.mark.parametrize("narrow", range(1, 7))
def test_the_formula_on_long_thin_boards(narrow):
    for long in (*range(13, 21), 101):
        assert_the_formula_agrees_with_the_search(narrow, long)
        assert_the_formula_agrees_with_the_search(long, narrow)


def test_the_board_without_edges_is_the_middle_of_a_large_one():
    moves, _ = plain_queue(81, 81, (40, 40))
    for x, y in product(range(-30, 31), repeat=2):
        assert kf.Grid().distance((-5, 7), (x - 5, y + 7)) == moves[x + 40, y + 40]


def test_the_chess_board_gives_the_paths_of_the_main_functions():
    generator = random.Random(8)
    for _ in range(400):
        start, end = generator.randrange(64), generator.randrange(64)
        mask = generator.getrandbits(64) & generator.getrandbits(64) & generator.choice([0, -1])
        grid = kf.Grid(8, 8, blocked=[(n % 8, n // 8) for n in range(64) if mask >> n & 1])
        ends = (start % 8, start // 8), (end % 8, end // 8)
        names = [kf.square_name(y * 8 + x) for x, y in grid.path(*ends) or ()]
        assert (names or None) == kf.path(start, end, blocked=kf.Mask(mask))
        assert grid.count_paths(*ends) == kf.count_paths(start, end, blocked=kf.Mask(mask))


@pytest.mark.parametrize(
    ("size", "start", "end", "moves"),
    [
        ((), (-3, 4), (42, -1337), 672),
        ((), (-(2**31), 2**31), (2 - 2**31, 2**31 - 2), 4),
        ((2**31, 2**31), (2**31 - 1, 0), (2**31 - 2, 1), 4),
        ((3, 2**31), (1, 2**31 - 1), (1, 2**31 - 1001), 500),
        ((2**31, 2), (0, 0), (1002, 1), 501),
    ],
)
def test_paths_on_boards_too_large_to_search(size, start, end, moves):
    walk = kf.Grid(*size).path(start, end)
    assert (walk[0], walk[-1], len(walk) - 1) == (start, end, moves)
    assert all(there in neighbours(here) for here, there in pairwise(walk))
    assert not size or all(0 <= x < size[0] and 0 <= y < size[1] for x, y in walk)


def test_the_largest_coordinates():
    low, high = (-(2**31), -(2**31)), (2**31, 2**31)
    assert kf.Grid().distance(low, (2**31, 0)) == 2**31
    assert kf.Grid().distances([low], [high]).tolist() == [2**33 // 3 + 2]
    assert kf.Grid(9, 9, leap=(1, 2**31)).distance((0, 0), (1, 0)) is None


def test_a_path_has_at_most_a_million_moves():
    assert len(kf.Grid().path((0, 0), (2_000_000, 0))) == 1_000_001
    with pytest.raises(ValueError, match="at most 1,000,000 moves long, got 1000001"):
        kf.Grid().path((0, 0), (2_000_002, 1))


def test_counts_are_exact_however_large():
    assert kf.Grid(200, 150, leap=(0, 1)).count_paths((0, 0), (199, 149)) == math.comb(348, 149)
    assert kf.Grid(301, 301).count_paths((0, 0), (300, 300)) == math.comb(200, 100)


@pytest.mark.parametrize("seed", range(12))
def test_maps_of_corridors_that_open_into_rooms(seed):
    generator = np.random.default_rng(seed)
    flags = generator.random((300, generator.integers(3, 70))) < 0.05
    for room in range(0, 300, 100):
        flags[room : room + 70, generator.integers(3, 9) :] = True
    flags = flags.T if seed % 2 else flags[::-1, ::-1]
    height, width = flags.shape
    blocked = {(x, y) for y, x in np.argwhere(flags).tolist()}
    for start in [(0, 0), (width - 1, height - 1), (width // 2, height // 2)]:
        moves, _ = plain_queue(width, height, start, blocked)
        found = kf.Grid(width, height, blocked=flags).distance_map(start)
        assert {(x, y): found[y, x] for y, x in np.argwhere(found >= 0).tolist()} == moves


def test_a_search_that_pauses_goes_on_where_it_was():
    grid = kf.Grid(1, 200_000, leap=(0, 1))
    assert np.array_equal(grid.distance_map((0, 0))[:, 0], np.arange(200_000))
    assert grid.path((0, 199_999), (0, 0)) == [(0, y) for y in reversed(range(200_000))]


BLOCKED = [(1, 2), (9, 0), (4, 1)]
FLAGS = np.array([[(x, y) in BLOCKED for x in range(10)] for y in range(3)])


@pytest.mark.parametrize(
    "spell",
    [
        lambda: set(BLOCKED),
        lambda: iter(BLOCKED),
        lambda: [[*each] for each in BLOCKED * 2],
        lambda: list(np.array(BLOCKED)),
        lambda: np.array(BLOCKED, np.uint64),
        lambda: np.array(BLOCKED, ">i2"),
        lambda: np.fromiter(BLOCKED, object),  # as a pandas column of tuples is
        lambda: FLAGS,
        lambda: FLAGS.tolist(),
        lambda: list(FLAGS),
        lambda: np.asfortranarray(FLAGS),
        lambda: FLAGS[::-1, ::-1].copy()[::-1, ::-1],
    ],
)
def test_the_spellings_of_blocked(spell):
    moves, _ = plain_queue(10, 3, (0, 0), BLOCKED)
    found = kf.Grid(10, 3, blocked=spell()).distance_map((0, 0))
    assert {(x, y): found[y, x] for y, x in np.argwhere(found >= 0)} == moves


def test_a_grid_keeps_its_own_blockers_and_can_be_pickled():
    flags = FLAGS.copy()
    grid = kf.Grid(10, 3, blocked=flags, leap=[2, 1])
    flags[:] = True
    assert pickle.loads(pickle.dumps(grid)).path((0, 0), (4, 0)) == [(0, 0), (2, 1), (4, 0)]
    assert b"_tiles" not in pickle.dumps(grid)
    assert repr(pickle.loads(pickle.dumps(kf.Grid()))) == "Grid()"
    assert repr(grid) == "Grid(10, 3, blocked=...)"
    assert (repr(kf.Grid()), repr(kf.Grid(2, 3, leap=(3, 1)))) == (
        "Grid()",
        "Grid(2, 3, leap=(1, 3))",
    )


@pytest.mark.parametrize("grid", [kf.Grid(9, 5), kf.Grid(9, 5, blocked=[(8, 4)])], ids=repr)
def test_shapes_and_types(grid):
    assert (grid.distance_map((0, 0)).shape, grid.distance_map((0, 0)).dtype) == ((5, 9), float)
    assert grid.distances([], (0, 0)).shape == (0,)
    assert grid.distances((0, 0), (1, 2)).tolist() == 1
    found = grid.distances(np.array([[0, 0], [1, 2]], np.uint8), np.array([[3, 3]], object))
    assert (found.tolist(), found.dtype) == ([2, 1], float)
    assert grid.path(np.array([0, 0]), [np.int8(1), 2]) == [(0, 0), (1, 2)]


@pytest.mark.parametrize("grid", [kf.Grid(3, 3), kf.Grid(3, 3, blocked=[(1, 1)])], ids=repr)
@pytest.mark.parametrize(("dtype", "none"), [(float, np.nan), (np.int32, -1), (np.int64, -1)])
def test_no_route_is_nan_or_in_integers_minus_1(grid, dtype, none):
    right = np.array([[0, 3, 2], [3, none, 1], [2, 1, 4]], dtype)
    for ask in (grid.distance_map, partial(grid.distances, ends=every_square(3, 3))):
        out = np.zeros((3, 3), dtype)
        assert ask((0, 0), out=out) is out
        for found in (out, ask((0, 0), dtype=dtype)):
            assert found.dtype == dtype
            assert np.array_equal(found, right, equal_nan=True)


@pytest.mark.parametrize(
    "shapes", [((7, 1), (9,)), ((9,), (2, 1)), ((3, 1, 4), (5, 1)), ((), (40,)), ((40,), (40,))]
)
@pytest.mark.parametrize("blocked", [[], [(1, 2), (3, 3)]])
def test_pairs_broadcast_across_blocks(shapes, blocked, monkeypatch):
    monkeypatch.setattr("knightfast._grid.arrays._CACHED_PAIRS", 6)
    grid, generator = kf.Grid(5, 5, blocked=blocked), np.random.default_rng(5)
    starts, ends = (generator.integers(0, 5, (*shape, 2)) for shape in shapes)
    pairs = (each.reshape(-1, 2) for each in np.broadcast_arrays(starts, ends))
    right = [-1 if moves is None else moves for moves in map(grid.distance, *pairs)]
    assert grid.distances(starts, ends, dtype=np.int64).ravel().tolist() == right


@pytest.mark.parametrize("blocked", [[], [(1, 2)]])
def test_a_table_of_pairs_needs_little_memory_beyond_itself(blocked):
    grid, squares = kf.Grid(40, 40, blocked=blocked), every_square(40, 40).reshape(-1, 2)
    tracemalloc.start()
    found = grid.distances(squares[:, None], squares)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 1.25 * found.nbytes


@pytest.mark.skipif(sys.platform != "linux", reason="needs a limit on memory")
def test_a_single_line_is_not_searched():
    code = (
        "import resource, knightfast as kf; resource.setrlimit(resource.RLIMIT_AS, (2**28, 2**28));"
        "print(kf.Grid(1, 2**25, blocked=[(0, 7)]).distance((0, 0), (0, 5)))"
    )
    assert run(sys.executable, "-c", code) == "None\n"


SMALL, HUGE, MASKED = kf.Grid(5, 4), kf.Grid(2**14, 2**14 + 1), np.ma.array([[0, 0]], mask=True)


@pytest.mark.parametrize(
    ("call", "error", "cause"),
    [
        (lambda: kf.Grid(5), TypeError, "height must be an integer from 1 to 2**31, got None"),
        (lambda: kf.Grid(5.0, 5), TypeError, "width must be an integer"),
        (lambda: kf.Grid(True, 5), TypeError, "width must be an integer"),
        (lambda: kf.Grid(0, 5), ValueError, "width must be an integer from 1"),
        (lambda: kf.Grid(5, 2**31 + 1), ValueError, "to 2**31, got 2147483649"),
        (lambda: kf.Grid(5, 5, leap=(0, 0)), ValueError, "not both 0, got (0, 0)"),
        (lambda: kf.Grid(5, 5, leap=(-1, 2)), ValueError, "leap must be two integers from 0"),
        (lambda: kf.Grid(5, 5, leap=(1, 2.0)), TypeError, "leap must be two integers"),
        (lambda: kf.Grid(5, 5, leap=3), TypeError, "leap must be two integers"),
        (lambda: kf.Grid(leap=(1, 3)), ValueError, "needs a board with edges"),
        (lambda: kf.Grid(blocked=[(1, 2)]), ValueError, "blocked needs a board with edges"),
        (lambda: kf.Grid(blocked=FLAGS), ValueError, "blocked needs a board with edges"),
        (lambda: kf.Grid().count_paths((0, 0), (1, 2)), ValueError, "needs a board with edges"),
        (lambda: kf.Grid().distance_map((0, 0)), ValueError, "needs a board with edges"),
        (lambda: kf.Grid(2**31, 2**31, blocked=[(1, 2)]), ValueError, "at most 2**28"),
        (lambda: kf.Grid(2**31, 2**31, blocked=np.array([(1, 2)])), ValueError, "at most 2**28"),
        (lambda: kf.Grid(2**28 + 1, 1, leap=(0, 1)), ValueError, "at most 2**28"),
        (lambda: HUGE.distance_map((0, 0)), ValueError, "got 16,384 by 16,385"),
        (lambda: HUGE.count_paths((0, 0), (1, 2)), ValueError, "at most 2**28"),
        (lambda: kf.Grid(5, 4, blocked=(1, 2)), TypeError, "each item of blocked must be a square"),
        (lambda: kf.Grid(5, 4, blocked=[(True, 1)]), TypeError, "each item of blocked must be"),
        (lambda: kf.Grid(5, 4, blocked="1,2"), TypeError, "blocked must be a collection"),
        (lambda: kf.Grid(5, 4, blocked=0), TypeError, "blocked must be a collection"),
        (lambda: kf.Grid(5, 4, blocked=[(0, 4)]), ValueError, "to (4, 3), got (0, 4)"),
        (lambda: kf.Grid(5, 4, blocked=np.array([(-1, 0)])), ValueError, "got (-1, 0)"),
        (lambda: kf.Grid(3, 10, blocked=FLAGS), ValueError, "of shape (10, 3), got (3, 10)"),
        (lambda: kf.Grid(10, 3, blocked=FLAGS * 1), TypeError, "pass blocked != 0"),
        (lambda: kf.Grid(2, 9, blocked=np.eye(9, 2, dtype=int)), TypeError, "pass blocked != 0"),
        (lambda: kf.Grid(2, 3, blocked=[[0, 0], [0, 0], [0, 1]]), TypeError, "pass blocked != 0"),
        (lambda: SMALL.distance((0, 0), (5, 0)), ValueError, "end must be on the board"),
        (lambda: SMALL.path((-1, 0), (0, 0)), ValueError, "start must be on the board"),
        (lambda: SMALL.distance((0.0, 0), (1, 2)), TypeError, "start must be a square (x, y)"),
        (lambda: SMALL.distance((True, 0), (1, 2)), TypeError, "start must be a square (x, y)"),
        (lambda: SMALL.distance("a1", (1, 2)), TypeError, "start must be a square (x, y)"),
        (lambda: SMALL.distance({0, 1}, (1, 2)), TypeError, "start must be a square (x, y)"),
        (lambda: SMALL.distance((0, 0, 0), (1, 2)), TypeError, "start must be a square (x, y)"),
        (lambda: kf.Grid().distance((0, 2**31 + 1), (0, 0)), ValueError, "-2**31 to 2**31"),
        (lambda: kf.Grid().distances([(-1, 2**63)], (0, 0)), ValueError, "-2**31 to 2**31"),
        (lambda: kf.Grid().distances([(0, 2**70)], (0, 0)), ValueError, "-2**31 to 2**31"),
        (lambda: kf.Grid().distances(np.uint64([0, 2**64 - 1]), (0, 0)), ValueError, "to 2**31"),
        (lambda: SMALL.distances((0, 0), [(1, 1), (2, 4)]), ValueError, "got (2, 4)"),
        (lambda: SMALL.distances(np.zeros((3, 2)), (0, 0)), TypeError, "got [0.0, 0.0]"),
        (lambda: SMALL.distances([(0, 0, 0)], (0, 0)), ValueError, "of them, got [(0, 0, 0)]"),
        (lambda: SMALL.distances([(0, 0), (1,)], (0, 0)), ValueError, "inhomogeneous shape"),
        (lambda: SMALL.distances({(0, 0)}, (0, 0)), TypeError, "a list or array"),
        (
            lambda: SMALL.distance_map((0, 0), dtype=np.int8),
            TypeError,
            "int32 or int64, got 'int8'",
        ),
        (lambda: SMALL.distance_map((0, 0), out=np.empty((5, 4))), ValueError, "shape (4, 5)"),
        (lambda: SMALL.distance_map((0, 0), out=np.empty((5, 4)).T), ValueError, "contiguous"),
        (
            lambda: SMALL.distance_map((0, 0), out=np.frombuffer(bytes(160)).reshape(4, 5)),
            ValueError,
            "writeable",
        ),
        (lambda: SMALL.distances((0, 0), (0, 0), out=[]), TypeError, "out must be a NumPy array"),
        (
            lambda: kf.Grid().distances((-(2**31), 0), (2**31, 0), dtype="i4"),
            ValueError,
            "use int64",
        ),
        (lambda: SMALL.distances(MASKED, (0, 0)), ValueError, "no masked values"),
        (lambda: SMALL.distances([(0, 0)] * 2, [(0, 0)] * 3), ValueError, "cannot be broadcast"),
    ],
)
def test_bad_input_names_its_cause(call, error, cause):
    with pytest.raises(error) as caught:
        call()
    assert cause in str(caught.value)


def test_other_threads_run_during_a_search_and_ctrl_c_stops_it():
    grid = kf.Grid(1, 2**26, leap=(0, 1))  # a second or more of searching
    is_searching, outcome = threading.Event(), []

    def press_ctrl_c():
        is_searching.wait()
        time.sleep(0.02)
        signal.raise_signal(signal.SIGINT)

    def search():
        is_searching.set()
        # No bytecode runs between the answer and its recording, so no late signal can hide it.
        outcome.extend(map(routes.distance, [(0, 0)], [(0, 2**26 - 1)]))

    routes = GridRoutes(grid._size, grid._moves, grid._tiles)
    handler = signal.signal(signal.SIGINT, signal.default_int_handler)
    thread = threading.Thread(target=press_ctrl_c)
    thread.start()
    try:
        with pytest.raises(KeyboardInterrupt):
            search()
    finally:
        thread.join()
        signal.signal(signal.SIGINT, handler)
    assert outcome == []


def test_numpy_is_loaded_only_for_arrays():
    code = (
        "import sys, knightfast as kf; kf.Grid().path((0, 0), (9, 9));"
        "grid = kf.Grid(9, 9, blocked=[(1, 2)], leap=(1, 3));"
        "grid.path((0, 0), (8, 8)); grid.count_paths((0, 0), (8, 8));"
        "print('numpy' in sys.modules)"
    )
    assert run(sys.executable, "-c", code) == "False\n"

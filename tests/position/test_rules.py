"""Position and the batch, against python-chess, under every combination of options."""

import csv
import os
import pickle
import random
from itertools import pairwise, product
from pathlib import Path

import chess
import numpy as np
import pandas as pd
import pytest

import knightfast as kf
from knightfast import batch

import oracle
import position_oracle
from support import cases

OPTIONS = [
    dict(zip(("avoid", "capture", "safe_end", "legal"), values, strict=True))
    for values in product(("occupied", "pawns", "attacked", "losing"), *[(True, False)] * 3)
]
STATES = {"free": batch.FREE, "pinned": batch.PINNED, "in check": batch.IN_CHECK}
START = chess.STARTING_FEN
CODES = {"dtype": np.int8}


def question_about(board, generator):
    side = board.turn if generator.random() < 0.7 else not board.turn
    knights = list(board.pieces(chess.KNIGHT, side))
    knight = generator.choice(knights) if knights and generator.random() < 0.3 else None
    squares = set(generator.sample(range(64), generator.choice([1, 1, 2, 20])))
    return side, generator.choice(["check", "outpost", "fork", squares, squares]), knight


def assert_replays_legally(board, path):
    board = board.copy()
    side = board.color_at(path[0])
    for here, there in pairwise(path):
        board.turn = side
        assert board.is_legal(chess.Move(here, there))
        board.push(chess.Move(here, there))


def some_boards(generator, count):
    """Positions of games, and as many crowded boards. The count is odd, for the last vector."""
    from_games = generator.sample(position_oracle.boards(), count // 2 + 1)
    return from_games + generator.sample(position_oracle.crowded_boards(), count // 2)


@pytest.fixture
def on_every_kernel(monkeypatch):
    """Makes a batch call on each kernel, and returns as lists the answer on which they agree."""

    def call(function, *arguments, **options):
        answers = {}
        for kernel in batch.kernels():
            monkeypatch.setenv("KNIGHTFAST_KERNEL", kernel)
            assert batch.kernel() == kernel
            found = function(*arguments, **options)
            is_tuple = isinstance(found, tuple)
            answers[kernel] = [each.tolist() for each in found] if is_tuple else found.tolist()
        assert answers == dict.fromkeys(answers, answers["scalar"])
        return answers["scalar"]

    return call


every_combination = pytest.mark.parametrize(
    "rules", OPTIONS, ids=lambda rules: "-".join(map(str, rules.values()))
)


@every_combination
def test_agrees_with_python_chess(rules, on_every_kernel):
    generator = random.Random(str(rules))
    boards = some_boards(generator, 75)
    sides, targets, knights = zip(*(question_about(b, generator) for b in boards), strict=True)
    columns = {"side": sides, "knight": knights, **rules}
    distances, movers = on_every_kernel(
        batch.position_distance, boards, targets, **columns, **CODES
    )
    paths = on_every_kernel(batch.position_path, boards, targets, **columns)
    counts = on_every_kernel(batch.position_count_paths, boards, targets, **columns)
    maps = on_every_kernel(batch.position_distance_map, boards, **columns, **CODES)

    for row, (board, side, target, knight) in enumerate(
        zip(boards, sides, targets, knights, strict=True)
    ):
        right = position_oracle.Answer(board, side, target, knight, **rules)
        position, options = kf.Position(board), {"side": side, "knight": knight, **rules}
        assert position.distance(target, **options) == (right.code if right.path else None)
        assert position.path(target, **options) == (oracle.names(right.path) or None)
        assert position.all_paths(target, **options) == sorted(map(oracle.names, right.paths))
        assert position.count_paths(target, **options) == counts[row] == len(right.paths)
        assert position.next_moves(target, **options) == [
            chess.Move(*move).uci()
            for move in sorted({tuple(path[:2]) for path in right.paths if len(path) > 1})
        ]
        assert list(position.distance_map(**options).items()) == [
            (oracle.NAMES[square], moves) for square, moves in sorted(right.map.items())
        ]
        assert maps[row] == [right.map.get(square, -1) for square in range(64)]
        assert (distances[row], movers[row]) == (right.code, (right.path or [-1])[0])
        assert paths[row] == [*(right.path or [right.code]), *[-1] * 34][:34]
        if rules["legal"] and right.path and len(board.pieces(chess.KING, side)) == 1:
            assert_replays_legally(board, right.path)


@every_combination
def test_reports_agree_with_python_chess(rules, on_every_kernel):
    generator = random.Random(f"report {rules}")
    boards = some_boards(generator, 19)
    targets = [question_about(board, generator)[1] for board in boards]
    entries = []
    for row, (board, target) in enumerate(zip(boards, targets, strict=True)):
        right = position_oracle.report(board, target, **rules)
        named = [
            (oracle.NAMES[square], chess.COLOR_NAMES[side], *facts, code if code >= 0 else None)
            for square, side, *facts, code in right
        ]
        assert kf.Position(board).report(target, **rules) == named
        assert kf.Position(board).report(**rules) == [(*each[:-1], None) for each in named]
        entries += [(row, at, side, STATES[state], *rest) for at, side, state, *rest in right]

    columns = [list(column) for column in zip(*entries, strict=True)]
    assert on_every_kernel(batch.position_report, boards, targets, **rules, **CODES) == columns
    without_target = [*columns[:-1], [batch.Code.NO_TARGET] * len(entries)]
    assert on_every_kernel(batch.position_report, boards, **rules, **CODES) == without_target


def test_every_exchange_on_crowded_boards(on_every_kernel):
    """A route meets few squares, but `blocked` shows the exchange on each empty one."""
    boards, knights, first_moves = [], [], []
    for board in position_oracle.crowded_boards():
        for knight in list(chess.SquareSet(board.knights))[:1]:
            side, lifted = board.color_at(knight), position_oracle.without(board, knight)
            closed = position_oracle.dangers(lifted, side, "losing")
            blocked = kf.Position(board).blocked(knight, avoid="losing")
            assert oracle.squares_of(blocked) == (closed | set(lifted.piece_map())) - {knight}
            closed |= oracle.squares_of(board.occupied_co[side] | board.kings)
            boards.append(board)
            knights.append(knight)
            first_moves.append(set(oracle.NEIGHBOURS[knight]) - closed)
    options = {"knight": knights, "avoid": "losing", "legal": False}
    maps = on_every_kernel(batch.position_distance_map, boards, **options, **CODES)
    assert [{at for at in range(64) if each[at] == 1} for each in maps] == first_moves


@pytest.mark.parametrize("target", ["check", "outpost", "fork"])
def test_targets_agree_with_python_chess(target):
    for board in some_boards(random.Random(target), 301):
        position = kf.Position(board)
        for side in chess.COLORS:
            right = oracle.names(sorted(position_oracle.targets(board, side, target)))
            assert position.targets(target, side=side) == right
        assert position.targets(target) == position.targets(target, side=board.turn)


@pytest.mark.parametrize(
    ("fen", "is_open"),
    [
        ("3r4/8/8/8/8/2N5/8/8", False),  # taken for nothing
        ("3r4/8/8/8/4P3/2N5/8/8", True),  # the rook would be taken back
        ("8/8/4p3/8/4P3/2N5/8/8", False),  # a knight for a pawn
        ("8/8/5n2/8/4P3/2N5/8/8", True),  # a knight for a knight
        ("8/1b6/5n2/8/4P3/2N5/8/8", False),  # and then the pawn goes too
        ("8/8/4p3/3b4/8/2N5/8/8", True),  # it has taken its own worth
        ("3r4/8/8/3p4/8/2N5/8/8", False),  # and here it has not
        ("8/8/4k3/8/8/2N5/8/8", False),  # a king takes what is not defended
        ("8/8/4k3/8/8/2N5/8/3R4", True),  # and nothing else
        ("8/1b6/2b5/8/2K5/2N5/8/8", False),  # nor may ours take back, with a bishop behind
        ("b7/1Q6/2b5/8/8/2N5/8/8", False),  # that bishop is behind the queen that takes back
    ],
)
def test_exchanges_on_d5(fen, is_open):
    board = chess.Board(fen + " w")
    closed = position_oracle.dangers(position_oracle.without(board, chess.C3), True, "losing")
    assert (chess.D5 not in closed) == is_open
    assert kf.Position(board).distance("d5", avoid="losing") == (1 if is_open else None)


@pytest.mark.parametrize(
    ("fen", "wins"),
    [
        ("r3k3/8/8/3N4/8/8/8/4K3", True),  # it cannot be taken
        ("r3k3/8/n7/3N4/8/8/8/2R1K3", False),  # a knight for a knight
        ("r2bk3/8/8/3N4/8/8/8/2R1K3", False),  # or for a bishop
        ("r3k3/r7/8/3N4/8/8/8/2R1K3", True),  # a knight for a rook
        ("r3k3/2p5/n7/3N4/8/8/8/2R1K3", True),  # the trade, and a pawn
        ("r3k3/2b5/n7/3N4/8/8/8/4K3", False),  # it takes a bishop, and is taken
        ("r3k3/2b5/n7/3N4/8/8/8/2R1K3", True),  # and the rook takes back
        ("r3k3/2r5/n7/3N4/8/8/8/4K3", True),  # it takes a rook
        ("rp2k3/2b5/8/3N4/8/8/8/4K3", False),  # a pawn takes it
        ("8/2B5/3p4/4n3/2r3k1/5N2/8/K7", True),  # and the bishop behind that pawn takes back
        ("r2kr3/8/8/3N4/8/8/8/2R4K", True),  # a king cannot take what is defended
    ],
)
def test_a_safe_fork_wins_something(fen, wins, on_every_kernel):
    board = chess.Board(fen + " w")
    position = kf.Position(board)
    (knight,) = position.knights()
    move = position.next_moves("fork", avoid="losing", safe_end=False)[-1]
    assert position_oracle.wins_something(board, kf.square(knight), kf.square(move[2:])) == wins
    assert (position.distance("fork", avoid="losing") == 1) == wins
    assert position.distance(move[2:], avoid="losing") == 1
    counts = on_every_kernel(batch.position_count_paths, [board], "fork", avoid="losing")
    assert counts == [position.count_paths("fork", avoid="losing")]
    with_target, without = position.report("fork", avoid="losing"), position.report(avoid="losing")
    assert [each[:-1] for each in with_target] == [each[:-1] for each in without]


def test_safe_forks_on_crowded_boards(on_every_kernel):
    boards = position_oracle.crowded_boards()[::2]
    rules = {"avoid": "losing", "capture": True, "safe_end": True, "legal": False}
    answers = [position_oracle.Answer(board, board.turn, "fork", **rules) for board in boards]
    counts = on_every_kernel(batch.position_count_paths, boards, "fork", **rules)
    assert counts == [len(each.paths) for each in answers]
    found = [kf.Position(board).distance("fork", **rules) for board in boards]
    assert found == [each.code if each.path else None for each in answers]


def test_a_defended_square_is_open_only_to_losing():
    position = kf.Position("r1bq1rk1/pp2bppp/3p1n2/4p3/4P3/1N6/PPP1BPPP/R1BQ1RK1 w")
    assert position.path("d5", avoid="attacked") is None
    assert position.path("d5", avoid="losing") == ["b3", "d2", "b1", "c3", "d5"]


@pytest.mark.parametrize("case", cases("positions.tsv"), ids=lambda case: case["shows"])
def test_hard_cases(case):
    pairs = (option.split("=") for option in case["options"].split())
    options = {name: {"False": False}.get(value, value) for name, value in pairs}
    moves = kf.Position(case["fen"]).distance(case["target"], **options)
    assert (-1 if moves is None else moves) == int(case["distance"])
    answer = batch.position_distance([case["fen"]], case["target"], **options, **CODES)
    assert answer.distance.tolist() == [int(case["distance"])]


def test_real_files():
    folder = os.environ.get("KNIGHTFAST_TEST_DATA")
    if not folder:
        pytest.skip("KNIGHTFAST_TEST_DATA names no folder of EPD files and Lichess puzzles")
    lines = [line for path in Path(folder).glob("*.epd") for line in path.read_text().splitlines()]
    rows = [(line, "") for line in lines if line.strip("\0 ")]
    for path in Path(folder).glob("*.csv"):
        rows += [row[1:3] for row in csv.reader(path.read_text().splitlines()) if row[1] != "FEN"]
    fens, moves = zip(*rows, strict=True)
    rules = {"avoid": "attacked", "capture": True, "safe_end": True, "legal": True}
    distances = batch.position_distance(
        fens, "check", moves=moves, plies=1, **rules, **CODES
    ).distance

    for fen, played, distance in zip(fens, moves, distances, strict=True):
        board = chess.Board(fen if played else " ".join(fen.split()[:2]))
        if played:
            board.push_uci(played.split()[0])
        assert kf.Position(fen, moves=played, plies=1).board_fen() == board.board_fen()
        assert distance == position_oracle.Answer(board, board.turn, "check", **rules).code


def test_what_a_position_says_of_itself():
    position = kf.Position(START)
    assert (position.turn, position.occupied) == ("white", 0xFFFF00000000FFFF)
    assert position.knights() == position.knights(True) == ["b1", "g1"]
    assert position.knights("black") == position.knights(False) == ["b8", "g8"]
    assert kf.Position(chess.STARTING_BOARD_FEN).turn is None
    assert repr(pickle.loads(pickle.dumps(position))) == f"Position('{chess.STARTING_BOARD_FEN} w')"


def test_blocked_lifts_the_knight_and_ignores_pins():
    position = kf.Position("4r3/8/3p4/8/8/8/4N3/4K3 w")
    pieces = kf.mask("e1 d6 e8")
    assert position.blocked("e2") == pieces
    assert position.blocked("e2", avoid="pawns") == pieces | kf.mask("c5 e5")
    rook = (chess.BB_RANK_8 | chess.BB_FILE_E) & ~chess.BB_E2
    assert position.blocked("e2", avoid="attacked") == pieces | kf.mask("c5") | rook


@pytest.mark.parametrize(
    ("fen", "target", "moves"),
    [
        ("4r3/8/8/8/8/2N5/8/K3K3 w", "g3", 2),  # with two kings, neither is protected
        ("4r3/8/8/8/7b/2N5/8/4K3 w", "e2", None),  # double check
        ("8/8/8/8/8/3n4/1N6/4K3 w", "d3", 1),  # takes the attacker
        ("4r3/8/8/8/8/8/4N3/4K3 w", "e2", 0),  # pinned, but already there
        ("8/8/8/8/8/1k6/8/N7 w", "b3", None),  # a king is never taken
        ("8/8/8/8/8/k6k/8/N7 w", "check", 1),  # either king will do
    ],
)
def test_boards_that_games_seldom_reach(fen, target, moves):
    assert kf.Position(fen).distance(target) == moves


def test_a_board_full_of_knights():
    fen = "/".join(["NNNNNNNN"] * 8) + " w"
    assert kf.Position(fen).count_paths(set(range(64))) == 64
    assert batch.position_count_paths([fen], target_mask=-1).tolist() == [64]


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"knight": "a1"}, ValueError, "knight must be a square that holds a knight, got 'a1'"),
        ({"knight": "b1", "side": "black"}, ValueError, "side is black, so knight must"),
        ({"side": "red"}, ValueError, "side must be 'white', 'black', True or False, got 'red'"),
        ({"side": 1.5}, TypeError, "side must be"),
        ({"avoid": "all"}, ValueError, "avoid must be one of 'occupied', 'pawns', 'attacked'"),
        ({"legal": "no"}, TypeError, "legal must be True or False"),
        ({"target": "mate"}, ValueError, "'check' or 'outpost', got 'mate'"),
    ],
)
def test_refused_options(options, error, message):
    with pytest.raises(error, match=message):
        kf.Position(START).distance(**{"target": "e5", **options})
    with pytest.raises(error, match=message):
        batch.position_distance([START], **{"target": "e5", **options})


@pytest.mark.parametrize("null", [None, float("nan"), pd.NA, "", " "], ids=repr)
def test_a_null_option_is_not_given(null):
    position = kf.Position(START, moves=null)
    assert position == kf.Position(START)
    assert position.path("e5", knight=null, side=null) == ["g1", "f3", "e5"]
    assert position.distance_map(knight=null, side=null) == position.distance_map()
    assert position.knights(null) == ["b1", "g1"]
    assert position.targets("check", side=null) == position.targets("check")


def test_a_side_must_come_from_somewhere():
    position = kf.Position(chess.STARTING_BOARD_FEN)
    assert position.distance("f6", knight="g8") == position.distance("f6", side="black") == 1
    with pytest.raises(TypeError, match="side must be"):
        position.distance("f6", side=1)
    with pytest.raises(ValueError, match="no side to move"):
        position.distance("f6")

"""Boards: a column of positions that is read once."""

import copy
import pickle

import chess
import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

import knightfast as kf
from knightfast import batch

import position_oracle

START = chess.STARTING_FEN
KINDS = ("pawns", "knights", "bishops", "rooks", "queens", "kings")
QUESTIONS = {
    "distance": lambda fens, **k: batch.position_distance(
        fens, "check", avoid="pawns", dtype="i1", **k
    ),
    "path": lambda fens, **k: batch.position_path(fens, "fork", **k),
    "count": lambda fens, **k: batch.position_count_paths(fens, "e5", avoid="losing", **k),
    "next": lambda fens, **k: batch.position_next_squares(fens, "check", **k),
    "targets": lambda fens, **k: batch.position_targets(fens, "fork", **k),
    "map": lambda fens, **k: batch.position_distance_map(fens, avoid="attacked", dtype="i1", **k),
    "report": lambda fens, **k: batch.position_report(fens, "outpost", dtype="i1", **k),
}
each_question = pytest.mark.parametrize("ask", QUESTIONS.values(), ids=QUESTIONS)


@pytest.fixture(scope="module")
def games():
    return position_oracle.boards()[::4]


@pytest.fixture(scope="module")
def fens(games):
    return [" ".join(board.fen().split()[:2]) for board in games]


def bitboards_of(games):
    columns = {kind: [getattr(board, kind) for board in games] for kind in KINDS}
    return columns | {"white": [board.occupied_co[chess.WHITE] for board in games]}


@pytest.mark.parametrize("kernel", batch.kernels())
def test_what_boards_say_of_themselves(games, fens, kernel, monkeypatch):
    monkeypatch.setenv("KNIGHTFAST_KERNEL", kernel)
    boards = batch.boards([board.fen() for board in games])
    assert (len(boards), boards.fens().dtype, boards.fens().tolist()) == (len(fens), object, fens)
    assert (boards.turn.dtype, boards.turn.tolist()) == (np.int8, [each.turn for each in games])
    assert boards.pieces("Nn").tolist() == [board.knights for board in games]
    assert boards.pieces("PNBRQK").tolist() == [board.occupied_co[True] for board in games]
    assert boards.pieces("rQ").tolist() == [
        board.pieces_mask(chess.ROOK, False) | board.pieces_mask(chess.QUEEN, True)
        for board in games
    ]
    assert (boards.pieces("").dtype, boards.pieces("").any()) == (np.uint64, False)


@each_question
def test_every_holder_of_positions_gives_the_same(ask, games, fens):
    right, boards = ask(fens), batch.boards(fens)
    mixed = [(fen, kf.Position(fen), games[row])[row % 3] for row, fen in enumerate(fens)]
    for column in (
        boards,
        batch.boards(boards),
        games,
        mixed,
        pd.Series(mixed),
        boards[::-1][::-1],
    ):
        assert np.array_equal(ask(column), right)
    assert np.array_equal(ask(boards[::3]), ask(fens[::3]))


@each_question
def test_workers_and_slabs_change_nothing(ask, fens):
    many = fens * 30
    assert np.array_equal(ask(batch.boards(many, workers=2), workers=3), ask(many))


def test_moves_are_played_on_a_copy():
    boards = batch.boards([START] * 2)
    assert batch.position_distance(boards, "f6", moves=["e2e4", None]).distance.tolist() == [1, 3]
    assert batch.position_distance(boards, "f6", moves="e2e4").distance.tolist() == [1, 1]
    assert batch.boards(boards, moves="e2e4 e7e5", plies=1).turn.tolist() == [0, 0]
    assert list(boards) == [kf.Position(START)] * 2


def test_one_fen_takes_each_rows_moves():
    moves = ["g1f3", "b1c3 b8c6", ""] * 3000
    assert list(batch.boards("startpos", moves=moves)[-3:]) == [
        kf.Position(START, moves=each) for each in moves[:3]
    ]
    assert (len(batch.boards(START)), len(batch.boards([]))) == (1, 0)


def test_indexing(fens):
    boards, flags = batch.boards(fens), np.arange(len(fens)) % 5 == 0
    assert (boards[3], boards[np.int8(-1)]) == (kf.Position(fens[3]), kf.Position(fens[-1]))
    for index in (slice(10, 20), slice(None, None, -7), [5, 2, 2], flags, pd.Series(flags)):
        assert boards[index].fens().tolist() == np.array(fens)[index].tolist()
    assert len(boards[[]]) == 0
    for index in (len(fens), [len(fens)], flags[1:]):
        with pytest.raises(IndexError):
            boards[index]
    for index in (1.0, True, "a", None, [[0]], ["turn"], [1.0]):
        with pytest.raises(TypeError, match="a Boards index must be"):
            boards[index]


def test_boards_cannot_be_changed(fens):
    boards = batch.boards(fens)
    boards.turn[:] = 5
    boards.fens()[:] = ""
    assert boards.fens().tolist() == fens
    with pytest.raises(TypeError):
        boards[0] = boards[1]
    with pytest.raises(TypeError, match=r"batch\.boards"):
        batch.Boards(fens)


@pytest.mark.parametrize("again", [lambda x: pickle.loads(pickle.dumps(x)), copy.deepcopy])
def test_pickling_keeps_bad_rows_too(again):
    boards = again(
        batch.boards([START, None, "8/8 w", chess.STARTING_BOARD_FEN], errors="coerce")[::-1]
    )
    assert boards.turn.tolist() == [-1, -1, -1, 1]
    assert boards[0] == kf.Position(chess.STARTING_BOARD_FEN)
    with pytest.raises(ValueError, match=r"^row 1: bad FEN: the board has 2 of its 8 ranks$"):
        boards[1]


@pytest.mark.parametrize(
    ("fen", "moves", "cause"),
    [
        ("8/8/8/8/8/8/8/7 w", None, r"rank 1 \('7'\) has fewer than 8 squares"),
        ("p" * 40, None, r"rank 8 \('p{28}\.\.\.'\) has more than 8 squares"),
        (None, None, "fens must not be null"),
        (1.5, None, "its value in fens could not be read"),
        (START, "e2e4 Ke3", r"move \d \('Ke3'\) is illegal"),
        (START, 5, "its value in moves could not be read"),
    ],
)
def test_a_bad_row_stays(fen, moves, cause):
    with pytest.raises((ValueError, TypeError), match=r"^row 1: "):
        batch.boards([START, fen], moves=["", moves])
    boards = batch.boards([START, fen], moves=["", moves], errors="coerce")
    assert (boards.fens()[1], boards.pieces("PNBRQKpnbrqk")[1], boards.turn[1]) == ("", 0, -1)
    for ask in (*QUESTIONS.values(), batch.boards, lambda boards: boards[1]):
        with pytest.raises(ValueError, match=f"^row 1: .*{cause}"):
            ask(boards)
    for ask in QUESTIONS.values():
        assert np.array_equal(ask(boards, errors="coerce"), ask([START, "x"], errors="coerce"))
    with pytest.raises(ValueError, match=cause):
        batch.boards(boards, moves="e2e4", errors="coerce")[1]


@pytest.mark.parametrize(
    "hold",
    [list, lambda x: np.array(x, np.uint64).view(np.int64), lambda x: pa.array(x, pa.uint64())],
)
def test_from_bitboards(hold, games, fens):
    columns = {name: hold(masks) for name, masks in bitboards_of(games).items()}
    boards = batch.Boards.from_bitboards(**columns, turn=[board.turn for board in games])
    assert boards.fens().tolist() == fens


@pytest.mark.parametrize(
    ("turn", "right"),
    [
        (None, [-1] * 3),
        ("black", [0] * 3),
        (True, [1] * 3),
        (np.array([1, 0, -1], np.int8), [1, 0, -1]),
        (np.array([True, False, True]), [1, 0, 1]),
        (["w", "Black", None], [1, 0, -1]),
        (pa.array([True, None, False]), [1, -1, 0]),
    ],
)
def test_the_turn_of_boards_that_are_built(turn, right):
    masks = bitboards_of([chess.Board()] * 3)
    assert batch.Boards.from_bitboards(**masks, turn=turn).turn.tolist() == right
    assert batch.Boards.from_squares(np.zeros((3, 64), int), turn=turn).turn.tolist() == right


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"queens": [0, 1 << 9], "pawns": 1 << 9}, "b2 holds two kinds of piece"),
        ({"white": [0, 1 << 28]}, "white has e4, which is empty"),
        ({"pawns": [0, None]}, "pawns must not be null"),
        ({"turn": [1, 2]}, "turn must be 'white', 'black', True or False, got 2"),
        ({"turn": np.array([1, 255], np.uint8)}, "got 255"),
    ],
)
def test_bad_bitboards(change, cause):
    columns = bitboards_of([chess.Board(None)] * 2) | change
    with pytest.raises(ValueError, match=f"^row 1: .*{cause}"):
        batch.Boards.from_bitboards(**columns)
    fens = batch.Boards.from_bitboards(**columns, errors="coerce").fens()
    assert [bool(fen) for fen in fens] == [True, False]


@pytest.mark.parametrize("black", [lambda kind: kind + 6, lambda kind: -kind])
def test_from_squares(black, games, fens):
    codes = np.zeros((len(games), 64), np.int8)
    for row, board in enumerate(games):
        for square, piece in board.piece_map().items():
            codes[row, square] = piece.piece_type if piece.color else black(piece.piece_type)
    turn = [board.turn for board in games]
    for layout in (
        codes,
        codes.reshape(-1, 8, 8).astype(">i4"),
        np.asfortranarray(codes),
        codes.tolist(),
    ):
        assert batch.Boards.from_squares(layout, turn=turn).fens().tolist() == fens
    found = batch.boards(["junk", *fens], errors="coerce")[::-1].to_squares()[::-1]
    assert (found.dtype, found[0].any()) == (np.int8, False)
    assert np.array_equal(found[1:], np.where(codes < 0, 6 - codes, codes))


@pytest.mark.parametrize(
    ("code", "dtype"), [(13, "i1"), (-7, "i1"), (255, "u1"), (257, "i8"), (2**64 - 1, "u8")]
)
def test_a_code_that_is_no_piece(code, dtype):
    codes = np.zeros((2, 64), dtype)
    codes[1, 28] = code
    with pytest.raises(ValueError, match=r"^row 1: .*the code of e4 is not from -6 to 12"):
        batch.Boards.from_squares(codes)
    assert batch.Boards.from_squares(codes, errors="coerce").fens().tolist() == ["8/" * 7 + "8", ""]


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: batch.Boards.from_squares(np.zeros(64, int)), ValueError, r"of shape \(n, 64\)"),
        (lambda: batch.Boards.from_squares(np.zeros((1, 64))), TypeError, "must be integers"),
        (lambda: batch.Boards.from_squares([[0] * 64], turn=[1, 0]), ValueError, "broadcast"),
        (lambda: batch.boards([[START]]), ValueError, "one dimension"),
        (lambda: batch.boards("junk", errors="coerce"), ValueError, "^bad FEN"),
        (lambda: batch.boards([START]).pieces("NxQ"), ValueError, "letters must be some of"),
        (lambda: batch.boards([START]).pieces(chess.KNIGHT), TypeError, "letters must be"),
    ],
)
def test_bad_calls(call, error, message):
    with pytest.raises(error, match=message):
        call()


def test_a_masked_code_is_a_bad_row():
    rows = [np.ma.array([0] * 64), np.ma.array([0] * 64, mask=np.arange(64) == 9)]
    for codes in (rows, np.ma.array(rows)):
        with pytest.raises(ValueError, match=r"^row 1: .*the code of b2"):
            batch.Boards.from_squares(codes)


@pytest.mark.parametrize("side", [None, "white", "black"])
def test_targets(side, games, fens):
    for target in ("check", "outpost", "fork", "e5 a1"):
        right = [kf.mask(kf.Position(fen).targets(target, side=side)) for fen in fens]
        assert batch.position_targets(fens, target, side=side).tolist() == right
    for board, checks in zip(games, batch.position_targets(fens, "check", side=side), strict=True):
        king = board.king(not board.turn if side is None else side == "black")
        assert checks == (0 if king is None else chess.BB_KNIGHT_ATTACKS[king])


def test_only_a_word_needs_a_side_to_have_targets():
    fen = chess.STARTING_BOARD_FEN
    assert batch.position_targets(fen, "e4") == 1 << 28
    assert batch.position_targets(fen, ["e4", "check"], errors="coerce").tolist() == [1 << 28, 0]
    with pytest.raises(batch.RowError, match=r"^row 1: the FEN has no side to move"):
        batch.position_targets([START, fen], "check")
    with pytest.raises(ValueError, match=r"^the FEN has no side to move"):
        batch.position_targets(fen, "check", errors="coerce")
    found = batch.position_targets(START, "check", moves=["e4 e5 Ke2"], plies=1)
    assert kf.squares(found[0]) == ["c2", "g2", "d3", "f3"]


@pytest.mark.parametrize("avoid", ["occupied", "pawns", "attacked", "losing"])
@pytest.mark.parametrize("target", ["check", "fork", "e5"])
@pytest.mark.parametrize("rules", [{}, {"capture": False, "safe_end": False, "side": "black"}])
def test_next_squares(avoid, target, rules, games, fens):
    found = batch.position_next_squares(fens, target, avoid=avoid, **rules)
    assert (found.dtype, found.any()) == (np.uint64, True)
    for fen, board, mask in zip(fens, games, found.tolist(), strict=True):
        moves = kf.Position(fen).next_moves(target, avoid=avoid, **rules)
        assert mask == kf.mask({move[2:] for move in moves})
        if not rules and board.is_valid():
            legal = {move.to_square for move in board.generate_legal_moves(board.knights)}
            assert set(chess.SquareSet(mask)) <= legal

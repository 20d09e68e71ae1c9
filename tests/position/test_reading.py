"""FEN, EPD and UCI moves."""

import re

import chess
import pytest
from hypothesis import given
from hypothesis import strategies as st

import knightfast as kf
from knightfast import batch

import position_oracle

BOARD = chess.STARTING_BOARD_FEN


@pytest.mark.parametrize(
    "tail",
    [
        *(" w", " W", " w;", "  w\r\n", " w\0", "\tw\tKQkq", " w KQkq - 0 1", " w HAha - 0 1;"),
        *(' w - - bm e4; id "Réti";', " w - - 0 1; D1 20; D2 400\0", " w - - [0.5]", " w - 3+3"),
        *("[] w", "[-] w", "[QKnp] w", "/ w", "/Qnp w"),
    ],
)
def test_what_follows_the_board(tail):
    position = kf.Position(" " + BOARD + tail)
    assert (position.board_fen(), position.turn) == (BOARD, "white")


def test_promotion_marks_are_skipped():
    assert kf.Position("Q~6n~/8/8/8/8/8/8/8 b").board_fen() == "Q6n/8/8/8/8/8/8/8"


@pytest.mark.parametrize(
    ("fen", "cause"),
    [
        ("", "there is no board"),
        ("8/8/8/8/8/8/8 w", "the board has 7 of its 8 ranks"),
        ("8/8/8/8/8/8/8/ w", "rank 1 ('') has fewer than 8 squares"),
        ("8/8/8/8/8/8/8/8/8 w", "more than 8 ranks"),
        ("8/8/8/8/8/8/8/8/K w", "more than 8 ranks"),
        ("8/8/8/8/8/8/8/8/n/n w", "more than 8 ranks"),
        ("8/8/7/8/8/8/8/8 w", "rank 6 ('7') has fewer than 8 squares"),
        ("8/8/8/8/8/8/8N/8 w", "rank 2 ('8N') has more than 8 squares"),
        ("44/8/8/8/8/8/8/8 w", "rank 8 ('44') has two digits in a row"),
        ("8/3X4/8/8/8/8/8/8 w", "rank 7 has the unknown letter 'X'"),
        ("8/3♞4/8/8/8/8/8/8 w", "rank 7 has the unknown letter '♞'"),
        ("08/8/8/8/8/8/8/8 w", "rank 8 has the unknown letter '0'"),
        ("~8/8/8/8/8/8/8/8 w", "unknown letter '~'"),
        ("8/8/8/8/8/8/8/8[Q w", "the pocket '[Q'"),
        ("8/8/8/8/8/8/8/8 white", "the side to move is 'white', not 'w' or 'b'"),
        ("8/8/8/8/8/8/8/8 KQkq", "the side to move is 'KQkq'"),
        pytest.param(BOARD + " w " + "x" * 65536, "longer than 65536 bytes", id="too long"),
    ],
)
def test_bad_boards(fen, cause):
    with pytest.raises(ValueError, match=re.escape(cause)) as single:
        kf.Position(fen)
    with pytest.raises(ValueError, match="row 1") as batched:
        batch.position_distance([BOARD + " w", fen], "e5")
    assert str(batched.value) == f"row 1: {single.value}"
    assert len(str(single.value)) < 300


def test_each_move_gives_python_chess_board():
    seen = set()
    for first, moves in position_oracle.games(45):
        board, text = first.copy(), " ".join(move.uci() for move in moves)
        for plies, move in enumerate(moves, 1):
            kinds = board.is_castling(move), board.is_en_passant(move), bool(move.promotion)
            seen.add((board.chess960, kinds))
            board.push(move)
            position = kf.Position(first, moves=text, plies=plies)
            assert position.board_fen() == board.board_fen()
            assert position.turn == chess.COLOR_NAMES[board.turn]
    assert len(seen) == 8  # plain moves and each special kind, in both games


@pytest.mark.parametrize(
    ("before", "move", "after"),
    [
        ("R3K2R", "e1g1", "R4RK1"),
        ("R3K2R", "e1h1", "R4RK1"),
        ("R3K2R", "E1C1", "2KR3R"),
        ("4K1R1", "e1g1", "5RK1"),
        ("5KR1", "f1g1", "5RK1"),
        ("RK6", "b1a1", "2KR4"),
        ("R3Q2R", "e1g1", "R5QR"),
    ],
)
def test_castling(before, move, after):
    assert kf.Position(f"{'8/' * 7}{before} w", moves=move).board_fen() == "8/" * 7 + after


@pytest.mark.parametrize(
    ("fen", "moves", "cause"),
    [
        (BOARD, "e2e4", "move 1 ('e2e4') needs a side to move"),
        (BOARD + " w", "e2e4 Nf9", "Black's move 1 ('Nf9') is not a UCI move"),
        (BOARD + " w", "e2e9", "is not a UCI move"),
        (BOARD + " w", "e2e4k", "is not a UCI move"),
        (BOARD + " w", "00000", "is not a UCI move"),
        (BOARD + " w", "e2e4=K", "is not a UCI move"),
        ("8/P7/8/8/8/8/8/1N6 w", "a7a8", "must name what it becomes"),
        ("8/8/8/8/8/8/p7/1N6 b", "a2b1", "must name what it becomes"),
        ("4K2R/8/8/8/8/8/8/8 w", "e8g8", "is illegal"),
        ("8/8/8/8/8/8/8/r3k3 b", "e1a1", "is illegal"),
        *[(BOARD + " w", move, "is illegal") for move in ("e7e5", "g1e2", "e2e2", "e2e5", "e1h1")],
        (BOARD + " w", "g1f3q", "is not a UCI move"),
        ("8/8/8/8/8/8/8/1N5R w", "h1h8q", "promotes, but brings no pawn to its last rank"),
        ("8/8/8/8/8/8/8/4K3 w", "e1g1", "is illegal"),
        pytest.param(BOARD + " w", "g1f3 " * 20000, "longer than 65536", id="too long"),
    ],
)
def test_bad_moves(fen, moves, cause):
    with pytest.raises(ValueError, match=re.escape(cause)):
        kf.Position(fen, moves=moves)
    with pytest.raises(ValueError, match="row 0: .*" + re.escape(cause)):
        batch.position_distance([fen], "e5", moves=[moves], side="white")


def test_plies_limits_the_moves():
    assert kf.Position(BOARD + " w", moves="e2e4", plies=0).board_fen() == BOARD
    assert kf.Position(BOARD + " w", moves="e2e4 junk", plies=1).turn == "black"
    assert kf.Position(BOARD + " w", moves="e2e4", plies=10**30).turn == "black"


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        ({"fen": None}, TypeError, "fen must be text, or an object with a fen"),
        ({"fen": BOARD, "moves": 5}, TypeError, "moves must be UCI moves in one text"),
        ({"fen": BOARD, "moves": [5]}, TypeError, "each item of moves must be text"),
        ({"fen": BOARD, "plies": -1}, ValueError, "plies must be an integer from 0 up"),
    ],
)
def test_bad_arguments(arguments, error, message):
    with pytest.raises(error, match=message):
        kf.Position(**arguments)


@st.composite
def damaged(draw, texts, letters):
    text = draw(texts)
    for _ in range(draw(st.integers(0, 2))):
        at = draw(st.integers(0, len(text)))
        text = text[:at] + draw(st.text(letters, max_size=2)) + text[at + draw(st.integers(0, 2)) :]
    return text


board_fens = st.integers(0, 1999).map(lambda row: position_oracle.boards()[row].board_fen())


@given(damaged(board_fens, "pnKQx0123456789/~"))
def test_a_damaged_board_is_judged_as_python_chess_judges_it(text):
    try:
        expected = chess.BaseBoard(text).board_fen(promoted=False)
    except ValueError:
        expected = None
    try:
        found = kf.Position(text).board_fen()
    except ValueError:
        found = None
    has_pocket = re.fullmatch(r"([^/]+/){8}[pnbrqPNBRQ]*", text)
    assert found == expected or has_pocket


@given(
    damaged(board_fens.map("{} w - -".format), st.characters()),
    damaged(st.sampled_from(["", "e2e4", "g1f3 g8f6"]), st.characters()),
)
def test_any_text_gets_the_same_verdict_singly_and_in_a_batch(fen, moves):
    try:
        paths = kf.Position(fen, moves=moves).count_paths("check")
    except ValueError:
        paths = batch.Code.INVALID
    assert batch.position_count_paths([fen], "check", moves=[moves], errors="coerce") == [paths]

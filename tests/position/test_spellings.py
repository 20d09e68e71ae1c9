"""The other ways to write a position, board objects, and equality."""

from unittest.mock import MagicMock

import chess
import chess.variant
import pytest

import knightfast as kf
from knightfast import batch

START = chess.STARTING_FEN
BOARD = chess.STARTING_BOARD_FEN


def after(*moves):
    board = chess.Board()
    for move in moves:
        board.push_uci(move)
    return f"{board.board_fen()} {'w' if board.turn else 'b'}"


@pytest.fixture(params=batch.kernels())
def read(request, monkeypatch):
    """Reads a FEN by itself and in a column, on each kernel."""
    monkeypatch.setenv("KNIGHTFAST_KERNEL", request.param)

    def read(fen, **moves):
        text = batch.boards([fen], **moves).fens()[0]
        assert repr(kf.Position(fen, **moves)) == f"Position({text!r})"
        return text

    return read


@pytest.mark.parametrize(
    ("fen", "moves"),
    [
        ("startpos", []),
        (" position  StartPos\n", []),
        ("startpos moves", []),
        ("position startpos moves e2e4 e7e5", ["e2e4", "e7e5"]),
        (f"position fen {START}", []),
        (f"position fen {START} moves g1f3", ["g1f3"]),
        (f"fen {START} moves g1f3", ["g1f3"]),
        (f"{START} moves g1f3 g8f6", ["g1f3", "g8f6"]),
        (f"{BOARD} w moves g1f3", ["g1f3"]),
        (f"{BOARD} w - - MOVES g1f3", ["g1f3"]),
        (f"{BOARD} w HAha e6 3+3 0 1 moves 0000", ["0000"]),
        (f'{BOARD} w - - c0 "the moves e2e4";', []),
        (f"{BOARD} w - - c0 moves e2e4;", []),
        (f"{BOARD} w - - bm e4; moves e2e4", []),
        (f"{BOARD} w; moves e2e4", []),
        (f'{BOARD} w;id "1"', []),
        (START.replace(" ", "_"), []),
    ],
)
def test_spellings(read, fen, moves):
    assert read(fen) == after(*moves)


def test_a_commands_moves_come_first_and_are_no_plies(read):
    assert read("startpos moves e2e4", moves="e7e5 g1f3", plies=1) == after("e2e4", "e7e5")
    assert read("startpos moves e2e4", plies=0) == after("e2e4")


def test_passing_and_promoting(read):
    assert read(START, moves="0000 e7e5") == after("0000", "e7e5")
    assert read("8/8/8/8/8/8/p7/8 b", moves="a2a1=N") == "8/8/8/8/8/8/8/n7 w"


@pytest.mark.parametrize(
    ("fen", "cause"),
    [
        ("position", "there is no board"),
        ("startpos e2e4", "only 'moves' may follow 'startpos', not 'e2e4'"),
        (f"{START} moves e7e5", r"White's move 1 \('e7e5'\) is illegal"),
        (f"{BOARD} moves e2e4", "the side to move is 'moves'"),
        ("position fen 8/8 w", "the board has 2 of its 8 ranks"),
    ],
)
def test_bad_spellings(read, fen, cause):
    with pytest.raises(ValueError, match=f"^row 0: .*{cause}"):
        read(fen)
    with pytest.raises(ValueError, match=cause):
        kf.Position(fen)


def test_a_list_of_moves():
    right = kf.Position(START, moves="e2e4 e7e5")
    assert kf.Position(START, moves=["e2e4", "e7e5", "g1f3"], plies=2) == right
    assert kf.Position(START, moves=(chess.Move.from_uci("e2e4"), "e5")) == right
    assert kf.Position(START, moves=[]) == kf.Position(START)


@pytest.mark.parametrize(("side", "knights"), [("w", ["b1", "g1"]), (" B", ["b8", "g8"])])
def test_a_side_by_its_letter(side, knights):
    assert kf.Position(BOARD).knights(side) == knights
    for sides in (side, [side]):
        found = batch.position_distance([BOARD], "c3 c6", side=sides)
        assert batch.square_name(found.knight).tolist() == knights[:1]


def test_a_python_chess_board_is_read_without_its_fen(monkeypatch):
    board = chess.Board()
    board.push_san("Nf3")
    monkeypatch.delattr(chess.Board, "fen")
    assert kf.Position(board) == kf.Position(after("g1f3"))
    assert kf.Position(chess.BaseBoard()) == kf.Position(BOARD)
    assert kf.Position(chess.variant.CrazyhouseBoard()) == kf.Position(START)
    board.pawns |= chess.BB_A1
    with pytest.raises(ValueError, match="a1 holds two kinds of piece"):
        kf.Position(board)


def test_any_other_board_is_asked_for_its_fen():
    class Other:
        occupied_co = "something else"

        def fen(self):
            return START

    mock = MagicMock(**{"fen.return_value": START})
    assert kf.Position(mock) == kf.Position(Other()) == kf.Position(kf.Position(START))
    assert batch.boards([Other()])[0] == kf.Position(START)


def test_equality_is_of_the_pieces_and_the_turn():
    same = [START, f"{BOARD} w - - 9 40", f"{START} moves g1f3 g8f6 f3g1 f6g8"]
    other = [BOARD, f"{BOARD} b", START.replace("N", "n", 1)]
    assert len({kf.Position(fen) for fen in same}) == 1
    assert len({kf.Position(fen) for fen in same + other}) == 4
    assert kf.Position(START) != START

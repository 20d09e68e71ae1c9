"""Positions, moves, FENs, evaluations and clocks, against python-chess; and SAN in `moves`."""

import os
import random
import re
from pathlib import Path

import chess
import pytest

import knightfast as kf
from knightfast import batch, games

import position_oracle
from game_oracle import expected_rows, outcome, read, rows_of, seeded_pgn

TRICKY = [
    "r3k2r/1P6/8/2pP4/8/8/6p1/R3K2R w KQkq c6 3 9",
    "8/8/8/K1pP3r/8/8/8/7k w - c6 0 2",  # en passant would uncover the king
    "8/8/8/1PpP4/3K4/8/8/7k w - c6 0 2",  # it takes the pawn that checks, from either side
    "k3r3/8/8/1N3N2/8/4N3/2N5/4K3 w - - 0 1",  # a pinned knight makes no move ambiguous
    "7k/8/8/8/2Q1Q3/8/2Q1Q3/K7 w - - 0 1",
    "4k3/8/8/8/8/8/8/qRK3R1 w GB - 0 1",  # the rook that would castle shields its king
    "4k3/8/8/8/8/8/8/RR2KR1R w BF - 0 1",
    "r3k2r/8/8/8/8/8/8/R2RK2R b KQkq - 99 120",
]


def test_seeded_games_equal_the_oracle():
    assert rows_of(read(seeded_pgn())) == expected_rows(seeded_pgn())


def test_real_games_equal_the_oracle():
    folder = os.environ.get("KNIGHTFAST_TEST_DATA")
    if not folder:
        pytest.skip("KNIGHTFAST_TEST_DATA names no folder of PGN files")
    paths = sorted(Path(folder).glob("*.pgn"))
    assert paths
    for path in paths:
        assert rows_of(games.read(path)) == expected_rows(path.read_text(encoding="utf-8"))


def spellings(board):
    """SAN for every move to every square, legal or not, and with every hint of its origin."""
    yield from ("O-O", "O-O-O")
    for square in chess.SquareSet(board.occupied_co[board.turn]):
        name, letter = chess.square_name(square), board.piece_at(square).symbol().upper()
        for to in chess.SQUARE_NAMES:
            if letter != "P":
                yield from (letter + hint + to for hint in ("", *name, name))
            elif abs(ord(to[0]) - ord(name[0])) < 2:
                move = to if to[0] == name[0] else f"{name[0]}x{to}"
                yield move + "=N" * (to[1] in "18")


def test_exactly_the_legal_moves_are_accepted():
    boards = random.Random(3).sample(position_oracle.boards(), 6)
    boards += [chess.Board(fen, chess960=True) for fen in TRICKY]
    boards += [board.mirror() for board in boards[6:]]
    for board in boards:
        texts, expected = sorted(set(spellings(board))), {}
        for text in texts:
            try:
                after = board.copy(stack=False)
                after.push_san(text)
                expected[text] = after.fen()
            except chess.AmbiguousMoveError:
                expected[text] = "ambiguous"
            except ValueError:
                expected[text] = "illegal"
        chunk = games.replay(texts, fens=board, at="last", errors="coerce")
        found = {texts[game - 1]: fen for game, fen in zip(chunk.game, chunk.fens(), strict=True)}
        found |= {texts[game - 1]: reason.split()[-1] for game, _, reason in chunk.invalid}
        # Here a king's move can also spell castling, which test_pgn.py covers.
        castling = re.compile(r"K[a-h]?[18]?[a-h][18]")
        differ = [text for text in texts if found[text] != expected[text]]
        assert not [text for text in differ if not castling.match(text)], board.fen()


@pytest.mark.parametrize(
    ("fen", "written"),
    [
        (TRICKY[0], TRICKY[0]),
        (TRICKY[1], "8/8/8/K1pP3r/8/8/8/7k w - - 0 2"),
        (TRICKY[2], TRICKY[2]),
        (TRICKY[6], "4k3/8/8/8/8/8/8/RR2KR1R w FB - 0 1"),
        ("4k3/8/8/8/8/8/8/4K2R b KQkq - 0 0", "4k3/8/8/8/8/8/8/4K2R b K - 0 1"),
        ("4k3/8/8/8/8/8/8/4K2R w K - bm Rh8;", "4k3/8/8/8/8/8/8/4K2R w K - 0 1"),
        ("4k3/8/8/8/8/8/8/4K2R w", "4k3/8/8/8/8/8/8/4K2R w - - 0 1"),
        ("4k3/8/8/8/8/8/8/4K2R w K - 3+3 4 9", "4k3/8/8/8/8/8/8/4K2R w K - 4 9"),
        ("startpos", chess.STARTING_FEN),
    ],
)
def test_a_first_position_keeps_only_the_rights_that_it_can_use(fen, written):
    assert games.replay([""], fens=fen).fens().tolist() == [written]


def test_castling_is_king_onto_rook_only_in_chess960():
    moves = "1. Nf3 Nf6 2. e3 e6 3. Be2 Be7 4. O-O *"
    for tags, move in [("", "e1g1"), ('[Variant "Chess960"]', "e1h1")]:
        (chunk,) = read(tags + moves, at="last")
        assert chunk.moves().tolist() == [move]
        assert chess.Move(chunk.from_square[0], chunk.to_square[0]).uci() == move


@pytest.mark.parametrize(
    ("moves", "reason"),
    [
        (
            "1. Nf3 Nf6 2. e3 e6 3. Be2 Be7 4. Rg1 Rg8 5. Rh1 Rh8 6. O-O",
            "White's move 6 ('O-O') is",
        ),
        ("1. e4 a6 2. e5 d5 3. a3 h6 4. exd6", "White's move 4 ('exd6') is illegal"),
        ("1. e4 f5 2. Qh5+ --", "Black's move 2 ('--') is illegal"),
        ("1. e4 e5 2. e5", "White's move 2 ('e5') is illegal"),
        ("1. e4 d5 2. d5", "White's move 2 ('d5') is illegal"),
        ("1. e4 d5 2. exe5", "White's move 2 ('exe5') is illegal"),
        ("1. e2e5", "White's move 1 ('e2e5') is illegal"),
        ("1. e3e4", "White's move 1 ('e3e4') is illegal"),
    ],
)
def test_a_game_is_held_to_every_rule(moves, reason):
    rows, [invalid] = outcome(moves)
    assert not rows
    assert invalid.reason.startswith(reason)


def test_san_in_moves_equals_the_oracle():
    played = position_oracle.games(30)
    texts = [first.variation_san(moves) + " *" for first, moves in played]
    for plies in (7, 60, None):
        found = batch.boards([first.fen() for first, _ in played], moves=texts, plies=plies)
        for (first, moves), fen in zip(played, found.fens(), strict=True):
            board = first.copy()
            for move in moves[:plies]:
                board.push(move)
            assert board.fen().startswith(fen)


@pytest.mark.parametrize(
    "moves",
    [
        "e4 e5 Nf3",
        "1.e4 e7e5{a b}2.♘f3! $1 1-0",
        "1. e2e4 (1. d4 (1. c4)) 1... e5 ; c5\n2. Ng1-f3",
        "1 e4 1 ... e5 2 Nf3 ; develops",
        ["e4", "e5", "Nf3"],
        '[Event "x"]\n[Result "1-0"]\n\n1. e4 e5 2. Nf3 1-0\n',
        *["['e4', 'e5', 'Nf3']", "[e4, e5, Nf3]", "['e4' 'e5'\n 'Nf3']", '["e2e4","e7e5","g1f3"]'],
        *["('e2e4', 'e7e5', 'g1f3')", "{e2e4,e7e5,g1f3}", "E2E4 E7E5 G1F3"],
    ],
)
def test_moves_may_mix_san_uci_and_notes(moves):
    if isinstance(moves, str):
        assert games.replay([moves]).moves().tolist() == ["", "e2e4", "e7e5", "g1f3"]
    assert kf.Position("startpos", moves=moves) == kf.Position("startpos moves e2e4 e7e5 g1f3")
    assert kf.Position("startpos", moves=moves, plies=2) == kf.Position("startpos moves e4 e5")


@pytest.mark.parametrize("moves", ["*", "[]", "{ White left. } 0-1 {really}"])
def test_a_game_may_end_before_its_first_move(moves):
    assert kf.Position("startpos", moves=moves) == kf.Position("startpos")


@pytest.mark.parametrize(
    ("board", "rights", "spellings", "after"),
    [
        ("4k3/8/8/8/8/8/8/R3K2R", "K -", "O-O e1g1 e1h1", "4k3/8/8/8/8/8/8/R4RK1"),
        ("4k3/8/8/8/8/8/8/RR2K3", "B -", "O-O-O e1b1", "4k3/8/8/8/8/8/8/R1KR4"),
        ("4k3/8/8/2pP4/8/8/8/4K3", "- c6", "dxc6 d5c6", "4k3/8/2P5/8/8/8/8/4K3"),
    ],
)
def test_rights_are_the_fens_and_a_board_without_them_has_all(board, rights, spellings, after):
    for move in spellings.split():
        for fen in (f"{board} w {rights}", f"{board} w", kf.Position(f"{board} w - -")):
            assert kf.Position(fen, moves=move).board_fen() == after
            assert batch.boards([fen], moves=[move]).fens().tolist() == [f"{after} b"]
            assert batch.boards(fen, moves=[move]).fens().tolist() == [f"{after} b"]
            assert games.replay([move], fens=[fen]).boards.fens()[1] == f"{after} b"
        barred = f"{board} w - - 0 9"
        for fens, moves in [([barred], [move]), (barred, [move]), ([barred], move)]:
            with pytest.raises(ValueError, match=rf"White's move 9 \('{move}'\) is illegal"):
                batch.boards(fens, moves=moves)
        for fen in (barred, chess.Board(barred)):
            with pytest.raises(ValueError, match="is illegal"):
                kf.Position(fen, moves=move)


def test_rights_that_a_commands_moves_lose_stay_lost():
    fen = "4k3/8/8/8/8/8/8/4K2R w K - moves h1h2 e8e7 h2h1 e7e8"
    with pytest.raises(ValueError, match=r"White's move 3 \('O-O'\) is illegal"):
        kf.Position(fen, moves="O-O")
    assert games.replay([""], fens=fen).fens().tolist() == ["4k3/8/8/8/8/8/8/4K2R w - - 4 3"]


def test_moves_may_say_where_they_begin():
    fen = "4k3/8/8/8/8/8/4P3/1N2K3 w - - 0 1"
    game = f'[FEN "{fen}"]\n\n1. e4 Kd7 *'
    for first in ("startpos", fen):
        assert kf.Position(first, moves=game) == kf.Position(fen, moves="e4 Kd7")
        assert kf.Position(first, moves=game, plies=0) == kf.Position(fen)
    with pytest.raises(ValueError, match="a FEN tag of another position"):
        kf.Position(fen.replace("1N2", "4"), moves=game)


@pytest.mark.parametrize(
    ("moves", "message"),
    [
        ("1. e4 e5 2. Ke3", "White's move 2 ('Ke3') is illegal"),
        ("d1e8", "White's move 1 ('d1e8') is illegal"),
        ("e2e4 f7f5 d1h5 a7a6", "Black's move 2 ('a7a6') is illegal"),
        ("d4 d5 Nf3 Nf6 Nd2", "White's move 3 ('Nd2') is ambiguous"),
        ("e4 e5 Sf3", "White's move 2 ('Sf3') is not a UCI move"),
        ("1. e4 e5 3. d4", "the number '3.' stands where White's move 2 is due"),
        ("e4 {open e5", "the comment '{open e5' is not closed"),
        ("e4 (d4 e5", "a variation is not closed"),
        ("e2e4 1742 1-0", "the number '1742' stands where Black's move 1 is due"),
        ("?", "'?' is neither"),
        ("['e4', 'e5', ..., 'd4']", "'...' is neither"),
        ("['e4', None]", "Black's move 1 ('None') is not"),
        ("['e4', '1-0', 'e5']", "'e5' follows its end"),
        ("['e4', 'e5'] Nf3", "White's move 1 ("),
        ('[Event "x"] [e4 e5]', "'[e4' is neither"),
        ("['e4', 'e5", "White's move 1 ("),
        ("[Move.from_uci('e2e4')]", "White's move 1 ('Move.from"),
        ("e2e4;e7e5;g1f3\n", "Black's move 1 (';e7e5;g1f3') is not"),
        ("e2e4 1-0 d7d5", "'d7d5' follows its end"),
        ('[FEN "x"] e4', "bad FEN: rank 8 has the unknown letter 'x'"),
    ],
)
def test_bad_moves_have_the_same_words_everywhere(moves, message):
    with pytest.raises(ValueError, match=re.escape(message)):
        kf.Position("startpos", moves=moves)
    with pytest.raises(ValueError, match=re.escape(message)):
        batch.boards(["startpos"], moves=[moves])
    with pytest.raises(ValueError, match=re.escape(message)):
        games.replay([moves])

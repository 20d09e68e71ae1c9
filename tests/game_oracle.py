"""The rows of games by python-chess and by knightfast, and seeded PGN to try them on."""

import io
import random
from functools import cache

import chess.engine
import chess.pgn
import numpy as np

from knightfast import games

import position_oracle
from support import ROOT

CASES = ROOT / "tests/cases/pgn"


@cache
def seeded_pgn(count=30):
    """Random games, some of them Chess960, with clocks, evaluations, marks and variations."""
    generator = random.Random(12)
    texts = []
    for number, (first, moves) in enumerate(position_oracle.games(count)):
        node = game = chess.pgn.Game.from_board(first)
        game.headers["Round"] = str(number + 1)
        board = first.copy()
        for move in moves:
            parent, node = node, node.add_main_variation(move)
            if number % 2 and generator.random() < 0.1:
                other = parent.add_variation(generator.choice(list(board.legal_moves)))
                other.set_clock(1)
                node.nags.add(generator.randrange(1, 20))
            if number % 4:
                node.set_clock(generator.randrange(40000) / (1 if number % 4 == 1 else 10))
            if number % 5 == 0:
                size = generator.randrange(-900, 900)
                score = chess.engine.Cp(size) if size % 9 else chess.engine.Mate(size // 9 or 1)
                node.set_eval(
                    chess.engine.PovScore(score, chess.WHITE), generator.choice([None, 9])
                )
            board.push(move)
        texts.append(game.accept(chess.pgn.StringExporter(columns=80 if number % 3 else None)))
    return "\n\n".join(texts) + "\n"


def expected_rows(text):
    """(game, ply, move, FEN, eval, mate, clock) for each position of each main line."""
    rows, file, number = [], io.StringIO(text), 0
    while (game := chess.pgn.read_game(file)) is not None:
        assert not game.errors
        board, number = game.board(), number + 1
        rows.append((number, 0, "", board.fen(), None, 0, None))
        for ply, node in enumerate(game.mainline(), 1):
            move = board.uci(node.move)
            board.push(node.move)
            score = node.eval() and node.eval().white()
            pawns = None if score is None or score.is_mate() else score.score() / 100
            mate = (score and score.mate()) or 0
            rows.append((number, ply, move, board.fen(), single(pawns), mate, single(node.clock())))
    return rows


def single(number):
    return None if number is None or number != number else float(np.float32(number))


def rows_of(chunks):
    return [
        row
        for c in chunks
        for row in zip(
            *(c.game.tolist(), c.ply.tolist(), c.moves(), c.fens()),
            *(map(single, c.eval), c.mate.tolist(), map(single, c.clock)),
            strict=True,
        )
    ]


def read(text, **options):
    """The chunks of a text or of bytes."""
    file = io.StringIO(text, newline="") if isinstance(text, str) else io.BytesIO(text)
    return list(games.read(file, **options))


def outcome(text, **options):
    """The rows, and the invalid games."""
    chunks = read(text, errors="coerce", **options)
    return rows_of(chunks), [each for chunk in chunks for each in chunk.invalid]

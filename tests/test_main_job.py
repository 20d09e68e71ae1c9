"""The main job, end to end: a safe fork from every position, and a plain mean of the answers."""

import csv
import io
import os
from pathlib import Path
from statistics import fmean

import chess.pgn
import pandas as pd
import pytest

from knightfast import batch, games

import position_oracle
from game_oracle import seeded_pgn

RULES = {"avoid": "losing", "capture": True, "safe_end": True, "legal": True}


def real_text(name):
    if not (folder := os.environ.get("KNIGHTFAST_TEST_DATA")):
        pytest.skip(f"KNIGHTFAST_TEST_DATA names no folder that holds {name}")
    return Path(folder, name).read_text("utf-8")


def check(distances, boards):
    codes = [position_oracle.Answer(board, board.turn, "fork", **RULES).code for board in boards]
    found = [code for code in codes if code >= 0]
    assert distances.fillna(-1).tolist() == [max(code, -1) for code in codes]
    assert distances.mean() == pytest.approx(fmean(found))
    assert (distances <= 3).sum() == sum(code <= 3 for code in found) > 0
    print(f"{batch.kernel()}: {len(found)} of {len(codes)} have a route, of {distances.mean():.3f}")


@pytest.mark.parametrize("source", ["seeded", "lichess-games.pgn"])
def test_every_position_of_games(source):
    text = seeded_pgn(4) if source == "seeded" else real_text(source)
    chunks = games.read(io.StringIO(text))
    found = [batch.position_distance(c.boards, "fork", avoid="losing").distance for c in chunks]
    file, boards = io.StringIO(text), []
    while (game := chess.pgn.read_game(file)) is not None:
        boards.append(game.board())
        for move in game.mainline_moves():
            boards.append(boards[-1].copy(stack=False))
            boards[-1].push(move)
    check(pd.concat(map(pd.Series, found)), boards)


def test_every_puzzle():
    text = real_text("lichess-puzzles.csv")
    table, boards = pd.read_csv(io.StringIO(text)), []
    found = batch.position_distance(table.FEN, "fork", moves=table.Moves, plies=1, avoid="losing")
    for row in csv.DictReader(text.splitlines()):
        boards.append(chess.Board(row["FEN"]))
        boards[-1].push_uci(row["Moves"].split()[0])
    check(pd.Series(found.distance), boards)

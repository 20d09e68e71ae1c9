"""The example for games past one machine, on a local cluster of two worker processes."""

import csv
import gzip
import io
import sys
from collections import Counter

import chess.pgn
import pyarrow as pa
import pyarrow.parquet as pq

import knightfast as kf
from knightfast import games

from support import ROOT, run


def write_pgn(played, path):
    text = "\n\n".join([*map(str, played), "1. e5 *"])
    path.with_suffix(".pgn.gz").write_bytes(gzip.compress(text.encode()))


def write_parquet(played, path):
    rows = [{"movetext": None, "Result": "1-0"}]
    rows += [{"movetext": str(g.mainline()), "Result": g.headers["Result"]} for g in played]
    pq.write_table(pa.Table.from_pylist(rows), path.with_suffix(".parquet"))


def write_packed(played, path):
    games.pack(io.StringIO("\n\n".join(map(str, played))), path.with_suffix(".parquet"))


def test_a_folder_of_games_in_every_format(tmp_path):
    file = io.StringIO((ROOT / "examples/games.pgn").read_text("utf-8"))
    played = list(iter(lambda: chess.pgn.read_game(file), None))
    for part, write in enumerate([write_pgn, write_parquet, write_packed]):
        write(played[part::3], tmp_path / str(part))

    positions, points = Counter(), Counter()
    for game in played:
        for node in list(game.mainline())[19:60:2]:
            distance = kf.Position(node.board()).distance("outpost", avoid="pawns")
            positions[distance] += 1
            points[distance] += {"1-0": 1, "0-1": 0}.get(game.headers["Result"], 0.5)
    del positions[None]

    printed = run(sys.executable, ROOT / "examples/dask_games.py", tmp_path)
    found = {
        int(row["distance"]): (int(row["positions"]), float(row["points"]))
        for row in csv.DictReader(printed.splitlines())
    }
    assert len(found) > 2
    assert found == {distance: (positions[distance], points[distance]) for distance in positions}

"""White's score against the distance to an outpost, over many files of games, on a Dask cluster.

    python examples/dask_games.py games/ [SCHEDULER]

The folder holds PGN files, compressed or not, or Parquet files with the columns `movetext` and
`Result`. Without a scheduler's address, it starts a cluster on this machine.
"""

import sys
from pathlib import Path

import dask.dataframe as dd
import pandas as pd
from dask.distributed import Client, LocalCluster

from knightfast import batch, games

PLIES = range(20, 61, 2)  # White is to move
POINTS = {"1-0": 1.0, "1/2-1/2": 0.5, "0-1": 0.0}
TALLY = pd.DataFrame({"distance": [0], "points": [0.0], "positions": [0]}).iloc[:0]


def tally(chunk: games.Chunk, results) -> pd.DataFrame:
    """Count a chunk's positions and points at each distance. Only this leaves the worker."""
    found = batch.position_distance(chunk.boards, "outpost", avoid="pawns")
    points = pd.Series(results, dtype=object).map(POINTS).astype(float)
    rows = pd.DataFrame({"distance": found.distance.astype("int64"), "points": points})
    groups = rows[rows["distance"] >= 0].groupby("distance", as_index=False)["points"]
    return groups.agg(points="sum", positions="count")


def tally_pgn(path: Path) -> pd.DataFrame:
    """One task for each file, which is streamed."""
    total = TALLY
    for chunk in games.read(path, at=PLIES, errors="coerce"):
        both = pd.concat([total, tally(chunk, chunk.tag("Result"))])
        total = both.groupby("distance", as_index=False).sum()
    return total


def tally_rows(rows: pd.DataFrame) -> pd.DataFrame:
    """One task for each partition. A game's number is its row's index plus 1."""
    chunk = games.replay(rows["movetext"], at=PLIES, errors="coerce")
    return tally(chunk, rows["Result"].to_numpy(object)[chunk.game - 1])


def study(folder: Path) -> pd.DataFrame:
    """Run the job on the current cluster."""
    if paths := sorted(folder.glob("*.pgn*")):
        tallies = dd.from_map(tally_pgn, paths, meta=TALLY)
    else:
        rows = dd.read_parquet(folder, columns=["movetext", "Result"])
        tallies = rows.map_partitions(tally_rows, meta=TALLY)
    total = tallies.groupby("distance").sum().compute().sort_index()
    return total.assign(score=total["points"] / total["positions"])


if __name__ == "__main__":
    folder, *scheduler = sys.argv[1:]
    if scheduler:
        with Client(*scheduler):
            print(study(Path(folder)).to_csv(), end="")
    else:
        with LocalCluster(2, host="127.0.0.1", dashboard_address=None) as cluster, Client(cluster):
            print(study(Path(folder)).to_csv(), end="")

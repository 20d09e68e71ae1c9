"""White's score against the distance to an outpost, over many files of games, on a Dask cluster.

    python examples/dask_games.py games/ [SCHEDULER]

The folder holds PGN files, packed games or Lichess's Parquet. Without a scheduler's address, it
starts a cluster on this machine.
"""

import sys
from pathlib import Path

import dask.dataframe as dd
import pandas as pd
from dask.distributed import Client, LocalCluster

from knightfast import batch, games

PLIES = range(20, 61, 2)  # White is to move
TALLY = pd.DataFrame({"distance": [0], "points": [0.0], "positions": [0]}).iloc[:0]


def tally(path: Path) -> pd.DataFrame:
    """Count one file's positions and points at each distance. Only this leaves the worker."""
    total = TALLY
    for chunk in games.read(path, at=PLIES, errors="coerce"):
        found = batch.position_distance(chunk.boards, "outpost", avoid="pawns")
        rows = pd.DataFrame({"distance": found.distance, "points": chunk.number("score")})
        rows = rows.dropna().assign(positions=1).astype(TALLY.dtypes)
        total = pd.concat([total, rows]).groupby("distance", as_index=False).sum()
    return total


def study(folder: Path) -> pd.DataFrame:
    """Run the job on the current cluster, with one task for each file."""
    paths = sorted([*folder.glob("*.pgn*"), *folder.glob("*.parquet")])
    tallies = dd.from_map(tally, paths, meta=TALLY)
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

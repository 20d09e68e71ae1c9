"""Answer a folder of Parquet files of Lichess puzzles on a Dask cluster.

    python examples/dask_parquet.py puzzles/ answers/ [SCHEDULER]

Without a scheduler's address, it starts a cluster on this machine.
"""

import sys

import dask.dataframe as dd
import pandas as pd
from dask.distributed import Client, LocalCluster

from knightfast import batch


def answer(puzzles: pd.DataFrame) -> pd.DataFrame:
    """Add to one partition how many safe moves the best knight needs to give check."""
    found = batch.position_distance(
        puzzles["FEN"], "check", moves=puzzles["Moves"], plies=1, avoid="attacked", errors="coerce"
    )
    return puzzles.assign(distance=found.distance, best_knight=batch.square_name(found.knight))


def answer_folder(source: str, destination: str) -> None:
    """Run the job on the current cluster, a partition at a time."""
    puzzles = dd.read_parquet(source)
    columns = {**puzzles.dtypes, "distance": "float32", "best_knight": "string"}
    puzzles.map_partitions(answer, meta=columns).to_parquet(destination, write_index=False)


if __name__ == "__main__":
    source, destination, *scheduler = sys.argv[1:]
    if scheduler:
        with Client(*scheduler):
            answer_folder(source, destination)
    else:
        with LocalCluster(2, host="127.0.0.1", dashboard_address=None) as cluster, Client(cluster):
            answer_folder(source, destination)

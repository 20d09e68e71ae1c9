"""Positions in a Dask data frame: each partition is one call of batch.position_distance."""

import dask.dataframe as dd
import pandas as pd
from dask.distributed import Client, LocalCluster

from knightfast import batch


def answer_partition(frame: pd.DataFrame) -> pd.DataFrame:
    answer = batch.position_distance(frame["fen"], frame["target"], avoid="attacked")
    return frame.assign(distance=answer.distance)


def with_distances(frame: dd.DataFrame) -> dd.DataFrame:
    # The `meta` spares Dask a trial run on made-up text, which would be no FEN.
    return frame.map_partitions(answer_partition, meta={**frame.dtypes, "distance": "float32"})


if __name__ == "__main__":
    # For a real cluster, give Client the scheduler's address instead.
    with LocalCluster(n_workers=2, dashboard_address=None) as cluster, Client(cluster):
        questions = pd.DataFrame(
            {"fen": "7N/8/8/3q4/8/8/8/8 w", "target": ["f8", "e8", "a1", "d4"] * 1000}
        )
        answers = with_distances(dd.from_pandas(questions, npartitions=4))
        print(answers.groupby("target")["distance"].max().compute().sort_index().to_dict())

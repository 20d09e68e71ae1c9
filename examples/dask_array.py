"""Questions in Dask arrays: each block is one call of batch.distance."""

import dask.array as da
import numpy as np
from dask.distributed import Client, LocalCluster
from numpy.typing import NDArray

from knightfast import batch


def answer_block(
    start: NDArray[np.uint8], end: NDArray[np.uint8], blocked: NDArray[np.uint64]
) -> NDArray[np.float32]:
    return batch.distance(start, end, blocked=blocked)


def distances(start: da.Array, end: da.Array, blocked: da.Array) -> da.Array:
    return da.map_blocks(answer_block, start, end, blocked, dtype=np.float32)


if __name__ == "__main__":
    # For a real cluster, give Client the scheduler's address instead.
    with LocalCluster(n_workers=2, dashboard_address=None) as cluster, Client(cluster):
        # Every start, every end, and every way to block the twelve squares c3 to f5.
        rows = da.arange(64 * 64 * 4096, chunks=1 << 21, dtype=np.uint64)
        start, end, pattern = rows % 64, rows // 64 % 64, rows // 4096
        blocked = (pattern & 15) << 18 | (pattern >> 4 & 15) << 26 | (pattern >> 8) << 34
        moves = distances(start, end, blocked)
        longest, unreachable = da.compute(da.nanmax(moves), da.isnan(moves).sum())
        print(f"longest {longest:.0f}, unreachable {unreachable}")

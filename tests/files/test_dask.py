"""The example for data past one machine, on a local cluster of two worker processes."""

import sys

import pyarrow as pa
import pyarrow.parquet as pq

import knightfast as kf

from support import ROOT, run

OPENING = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1"
PUZZLES = [
    (OPENING, "e2e4 e7e5"),
    ("4k3/8/8/8/8/8/8/1N2K3 b - - 0 1", "e8d8 b1c3"),
    ("4k3/8/8/8/8/8/8/1N2K3 b - - 0 1", "e8f7"),
    ("4k1n1/8/8/8/8/8/8/4K2R w K - 0 1", "e1g1"),
]


def test_a_folder_of_parquet_files(tmp_path):
    (tmp_path / "in").mkdir()
    for part in range(3):
        rows = [
            {"Id": 10 * part + n, "FEN": fen, "Moves": moves}
            for n, (fen, moves) in enumerate([*PUZZLES, ("nonsense", "e2e4")])
        ]
        pq.write_table(pa.Table.from_pylist(rows), tmp_path / f"in/{part}.parquet")

    run(sys.executable, ROOT / "examples/dask_parquet.py", "in", "out", cwd=tmp_path)

    paths = [kf.Position(f, moves=m, plies=1).path("check", avoid="attacked") for f, m in PUZZLES]
    assert any(paths)
    expected = [(len(path) - 1, path[0]) if path else (None, "") for path in paths] + [(None, "")]
    written = pq.ParquetDataset(tmp_path / "out").read().sort_by("Id").to_pylist()
    assert [(row["distance"], row["best_knight"]) for row in written] == expected * 3

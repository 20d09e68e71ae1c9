"""The C library, called from C: the loops of header.c, each beside its rival."""

import ctypes
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import chess
import numpy as np
from numpy.typing import NDArray

import knightfast as kf

import workloads
from timing import Call, check, figure, race, table

ROOT = Path(__file__).parent.parent
COLUMNS = ("start", "end", "blocked", "targets", "positions")


class Columns(ctypes.Structure):
    """header.c's `columns`."""

    _fields_ = (("rows", ctypes.c_size_t), *((name, ctypes.c_void_p) for name in COLUMNS))


def build(folder: Path) -> ctypes.CDLL:
    """Return header.c as a shared library, with the batch library as CMake builds it."""
    cmake = shutil.which("cmake", path=Path(sys.executable).parent) or "cmake"
    library = folder / "loops.so"
    # Where a tiny loop happens to lie moves its time by a tenth, so all are aligned alike.
    flags = ["-O2", "-falign-loops=64", "-shared", "-fPIC", "-I", kf.get_include()]
    for command in (
        [cmake, "-S", ROOT, "-B", folder],
        [cmake, "--build", folder],
        ["cc", *flags, ROOT / "bench/header.c", folder / "libknightfast_batch.a", "-o", library],
    ):
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    return ctypes.CDLL(str(library))


def loop(function: Any, **arrays: NDArray[Any]) -> Call:
    """Return a call of one of header.c's loops on these columns."""
    out = np.empty(len(arrays["start"]), np.int8)

    def call() -> NDArray[np.int8]:
        addresses = {name: array.ctypes.data for name, array in arrays.items()}
        function(Columns(len(out), **addresses), out.ctypes)
        return out

    return call


def knights(fens: list[str]) -> tuple[dict[str, NDArray[Any]], list[int | None]]:
    """Return columns with a row for each knight that is to give check, and the right answers."""
    rows, right = [], []
    for fen in fens:
        board, position = chess.BaseBoard(fen.split()[0]), kf.Position(fen)
        masks = [board.pawns, board.knights, board.bishops, board.rooks, board.queens, board.kings]
        for knight in chess.scan_forward(board.knights):
            side = board.color_at(knight)
            checks = chess.BB_KNIGHT_ATTACKS[board.king(not side)]
            rows.append((knight, checks, [*masks, board.occupied_co[chess.WHITE]]))
            name = chess.COLOR_NAMES[side]
            right.append(position.distance("check", knight=knight, side=name, avoid="pawns"))
    start, targets, positions = zip(*rows, strict=True)
    columns = {
        "start": np.array(start, np.uint8),
        "targets": np.array(targets, np.uint64),
        "positions": np.array(positions, np.uint64),
    }
    return columns, right


def races(library: ctypes.CDLL, fens: list[str]) -> Iterator[tuple[str, Call, str, Call]]:
    """Yield each piece of work and its rival, once their answers are checked."""
    questions = workloads.blocked()
    header, textbook, near, vector = (
        loop(library[name], **questions._asdict())
        for name in ("by_header", "by_textbook", "within_three", "by_batch")
    )
    right = textbook()
    for call in (header, vector):
        check(call(), right)
    check(near(), np.where(right > 3, -1, right))
    yield "`kf_distance`", header, "a look-up for each frontier square", textbook
    yield "`kf_distance_within(..., 3)`", near, "`kf_distance`", header
    yield "`kf_batch_distance`", vector, "`kf_distance` in a loop", header

    columns, answers = knights(fens)
    in_position = loop(library.in_position, **columns)
    check(in_position(), answers)
    work = "`kf_position_distance` to a check, `KF_AVOID_PAWNS`"
    yield work, in_position, "`kf_distance`, which knows no rules", header


def report(data: Path | None) -> str:
    """Measure everything, and return the table."""
    fens = workloads.fens_of_file(data / "lichess-puzzles.csv") if data else workloads.fens(10_000)
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        for work, call, rival, rival_call in races(build(Path(folder)), fens):
            calls = [call, rival_call]
            ours, theirs = (
                1e9 * time / len(each()) for time, each in zip(race(calls), calls, strict=True)
            )
            rows.append([work, rival, figure(ours), figure(theirs), f"**{theirs / ours:.2f}x**"])
    return table(["Work, in C", "Beside", "Ours, ns", "Theirs, ns", "Ratio"], rows, 2)


if __name__ == "__main__":
    print(report(Path(sys.argv[1]) if sys.argv[1:] else None))

"""Time this checkout beside another release, which is installed in an environment of its own.

    python bench/release.py OTHER/.venv/bin/python --data FOLDER [--only WORD]

The folder holds lichess-games.pgn and lichess-puzzles.csv. Each side runs in its own process. They
take turns, their answers are compared first, and each one's best time counts. Work that the other
release cannot do, such as reading packed games, is set beside the way in which it would do the job.
"""

import argparse
import csv
import hashlib
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from knightfast import batch, games

ROUNDS, GAME_COPIES, PUZZLE_COPIES = 15, 300, 100
EIGHTH = 2090  # an eighth of the games have a White of this rating or more
IS_OLD = not hasattr(batch, "Code")
CODES: dict[str, Any] = {} if IS_OLD else {"dtype": np.int8}


def write_inputs(data: Path, folder: Path) -> None:
    (folder / "games.pgn").write_bytes((data / "lichess-games.pgn").read_bytes() * GAME_COPIES)
    games.pack(folder / "games.pgn", folder / "games.parquet")
    header, *rows = csv.reader((data / "lichess-puzzles.csv").read_text("utf-8").splitlines())
    for name, quoting in [("plain", csv.QUOTE_MINIMAL), ("quoted", csv.QUOTE_ALL)]:
        with (folder / f"{name}.csv").open("w", newline="", encoding="utf-8") as file:
            csv.writer(file, quoting=quoting, lineterminator="\n").writerows(
                [header, *rows * PUZZLE_COPIES]
            )


def study(folder: Path, is_packed: bool, is_filtered: bool, workers: int = 1) -> list[Any]:
    """Ask every position for an outpost. The old release reads all the PGN, whatever is asked."""
    source = folder / ("games.parquet" if is_packed and not IS_OLD else "games.pgn")
    choice = {"filters": [("WhiteElo", ">=", EIGHTH)]} if is_filtered and not IS_OLD else {}
    first = []
    for chunk in games.read(source, workers=workers, **choice):
        found = batch.position_distance(chunk.boards, "outpost", avoid="pawns", workers=workers)
        first = first or [chunk, found.distance]
    return first


def strong_answers(first: list[Any]) -> Any:
    chunk, distances = first
    is_strong = chunk.tag("WhiteElo").astype(int) >= EIGHTH
    return distances[is_strong & (chunk.game < 300)]


def command(folder: Path, name: str, *flags: str) -> Path:
    question = "--target check --moves-column Moves --plies 1 --path --count"
    words = ["batch", folder / f"{name}.csv", "-o", output := folder / "out.csv", *flags]
    call = [sys.executable, "-m", "knightfast", *words, *question.split()]
    subprocess.run(call, check=True, capture_output=True)
    return output


def workloads(folder: Path) -> dict[str, tuple[Callable[[], Any], Callable[[Any], Any]]]:
    """Return each piece of work, and what to compare of its result."""
    generator = np.random.default_rng(281)
    start, end = generator.integers(0, 64, (2, 2_000_000), np.uint8)
    blocked = np.bitwise_and(*generator.integers(0, 2**64, (2, len(start)), np.uint64))
    one, other, names = start[:1], end[:1], batch.square_name(start[:200_000]).tolist()
    chunk = next(games.read(folder / "games.pgn"))
    chunk_rows = chunk.game <= 400  # the releases end their chunks at different games
    boards, fens = chunk.boards[chunk_rows], chunk.fens()[chunk_rows].tolist()

    def ask(call: Callable[..., Any], *values: Any, times: int = 1, **options: Any) -> Any:
        def work() -> Any:
            for _ in range(times):
                found = call(*values, **options)
            return getattr(found, "distance", found)

        return work, lambda found: found

    def games_of(*choice: Any) -> Any:
        return partial(study, folder, *choice), strong_answers

    def read() -> int:
        chunks = games.read(folder / "games.pgn")
        return sum(len(chunk.boards[:]) for chunk in chunks)  # or no board would be made

    def pack() -> int:
        return read() if IS_OLD else sum(games.pack(folder / "games.pgn", folder / "again"))

    position = partial(ask, batch.position_distance, times=20)
    fork, _ = position(boards, "fork", avoid="losing")
    return {
        "blocked batch": ask(batch.distance, start, end, blocked=blocked),
        "blocked batch, int8": ask(batch.distance, start, end, blocked=blocked, **CODES),
        "empty board, int8": ask(batch.distance, start, end, times=10, **CODES),
        "broadcast, int8": ask(batch.distance, start[:2000, None], end[:2000], times=5, **CODES),
        "list of names, int8": ask(batch.distance, names, "e4", times=5, **CODES),
        "maps, int8": ask(batch.distance_map, start[:99_999], blocked=blocked[:99_999], **CODES),
        "paths": ask(batch.path, start[:200_000], end[:200_000], blocked=blocked[:200_000]),
        "one row": ask(batch.distance, one, other, times=10_000),
        "FENs, check, int8": position(fens, "check", avoid="attacked", **CODES),
        "Boards, outpost": position(boards, "outpost", avoid="pawns"),
        "Boards, fork": (fork, lambda found: found[:0]),  # 0.3 changed what a safe fork is
        "Boards, report": ask(batch.position_report, boards, "check", avoid="losing", times=5),
        "PGN, reading": (read, np.array),
        "PGN, packing beside reading": (pack, lambda _: np.zeros(0)),
        "PGN, outposts": games_of(False, False),
        "PGN, outposts, an eighth": games_of(False, True),
        "PGN, outposts, 2 workers": games_of(False, False, 2),
        "packed, outposts": games_of(True, False),
        "packed, outposts, an eighth": games_of(True, True),
        "packed, outposts, 2 workers": games_of(True, False, 2),
        "puzzles": (partial(command, folder, "plain"), Path.read_bytes),
        "puzzles, 1 worker": (partial(command, folder, "plain", "--workers", "1"), Path.read_bytes),
        "puzzles, quoted": (partial(command, folder, "quoted"), Path.read_bytes),
    }


def serve(folder: Path) -> None:
    """For each name that comes in, do that work, and print its seconds and a digest."""
    table = workloads(folder)
    print(*table, sep="|", flush=True)
    for name in map(str.strip, sys.stdin):
        work, answers_in = table[name]
        began = time.perf_counter()
        result = work()
        seconds, answers = time.perf_counter() - began, answers_in(result)
        if not isinstance(answers, bytes):  # no route is NaN in one release, and a code in another
            answers = np.nan_to_num(answers, nan=-1).clip(min=-1).astype(np.int32).tobytes()
        print(seconds, hashlib.md5(answers).hexdigest(), flush=True)


def compare(python: Path, data: Path, only: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        write_inputs(data, Path(folder))
        plain = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
        pipes: dict[str, Any] = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        with (
            subprocess.Popen([sys.executable, __file__, "--serve", folder], **pipes) as ours,
            subprocess.Popen([python, __file__, "--serve", folder], env=plain, **pipes) as theirs,
        ):

            def turn(side: Any, name: str) -> tuple[float, str]:
                print(name, file=side.stdin, flush=True)
                seconds, digest = side.stdout.readline().split()
                return float(seconds), digest

            names, _ = (side.stdout.readline().strip().split("|") for side in (ours, theirs))
            for name in (name for name in names if only in name):
                rounds = [(turn(ours, name), turn(theirs, name)) for _ in range(ROUNDS)]
                if len({digest for pair in rounds for _, digest in pair}) > 1:
                    raise SystemExit(f"{name}: the answers differ")
                (new, _), (old, _) = map(min, zip(*rounds, strict=True))
                print(
                    f"{name:30}{new * 1e3:9.1f} ms{old * 1e3:9.1f} ms{old / new:7.2f}x", flush=True
                )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("python", type=Path, nargs="?", help="the other release's interpreter")
    parser.add_argument("--data", type=Path, help="a folder of real games and puzzles")
    parser.add_argument("--only", default="", metavar="WORD", help="the work with this in its name")
    parser.add_argument("--serve", type=Path, help=argparse.SUPPRESS)
    args = parser.parse_args()
    if args.serve:
        serve(args.serve)
    elif args.python and args.data:
        compare(args.python, args.data, args.only)
    else:
        parser.error("give the other interpreter, and --data")

"""Time games: `games.read` and a question about every position, against a reader in Rust.

    python bench/pgn_speed.py [--data FOLDER]   # the table; the folder holds lichess-games.pgn
    python bench/pgn_speed.py --stream 5        # packs so many GB, and asks the packed file

The rival, rust-pgn-reader-python-binding, only reads, on one thread, from games that are already
split and in memory. We also read the file, find the games, and answer.
"""

import argparse
import io
import random
import re
import subprocess
import sys
import tempfile
from functools import partial
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np

from knightfast import batch, games

from timing import check, figure, race, ratio, table

MONTH = 200e9  # bytes of Lichess's PGN
STRONG = [("WhiteElo", ">=", 2090)]  # an eighth of Lichess's games
QUESTION = ["--target", "outpost", "--avoid", "pawns"]


def seeded_games(count: int = 400) -> bytes:
    """Random games in the form of the Lichess database: as many tags, plies, clocks and evals."""
    import chess

    generator, texts = random.Random(2025), []
    for number in range(count):
        white, black = (generator.randrange(600, 2600) for _ in range(2))
        result = generator.choice(["1-0", "0-1"] * 9 + ["1/2-1/2"])
        tags = {"Event": "Rated Blitz game", "Site": f"https://example.org/{number:08x}"}
        tags |= {"Date": "2025.05.01", "Round": "-", "White": f"player{white}"}
        tags |= {"Black": f"player{black}", "Result": result, "UTCDate": "2025.05.01"}
        tags |= {"UTCTime": "00:00:06", "WhiteElo": white, "BlackElo": black}
        tags |= {"WhiteRatingDiff": "+5", "BlackRatingDiff": "-5", "ECO": "A00"}
        tags |= {"Opening": "Irregular Opening: Seeded Variation", "TimeControl": "300+0"}
        tags |= {"Termination": "Normal"}
        board, words, plies = chess.Board(), [], generator.randrange(10, 120)
        while board.ply() < plies and (moves := list(board.legal_moves)):
            words.append(f"{board.fullmove_number}{'.' if board.turn else '...'}")
            words.append(board.san_and_push(generator.choice(moves)))
            score = f"[%eval {generator.gauss(0, 2):.2f}] " if number % 12 == 0 else ""
            minutes, seconds = divmod(300 - 2 * board.ply(), 60)
            words.append(f"{{ {score}[%clk 0:{minutes:02}:{seconds:02}] }}")
        header = "".join(f'[{name} "{value}"]\n' for name, value in tags.items())
        texts.append(f"{header}\n{' '.join(words)} {result}\n\n")
    return "".join(texts).encode()


def sample(data: Path | None) -> tuple[str, bytes]:
    """Return a name for about a megabyte of games, and their text."""
    if data and (path := data / "lichess-games.pgn").exists():
        return "Lichess's", path.read_bytes().rstrip() + b"\n\n"
    return "seeded", seeded_games()


class Repeated:
    """An open file that holds one text many times."""

    def __init__(self, text: bytes, times: int) -> None:
        self._text, self._times = text, times

    def read(self, size: int) -> bytes:
        self._times -= 1
        return self._text if self._times >= 0 else b""


def answer(source: Any, workers: int = 1, filters: Any = None) -> tuple[int, int]:
    """Return the number of positions, and of those from which a knight can reach an outpost."""
    positions = routes = 0
    for chunk in games.read(source, workers=workers, filters=filters):
        found = batch.position_distance(chunk.boards, "outpost", avoid="pawns", workers=workers)
        positions += len(chunk)
        routes += int(np.count_nonzero(found.distance >= 0))
    return positions, routes


def check_moves(text: bytes, theirs: Any) -> None:
    chunks = list(games.read(io.BytesIO(text)))
    for ours, name in (("from_square", "from_squares"), ("clock", "clocks")):
        found = np.concatenate([getattr(chunk, ours)[chunk.ply > 0] for chunk in chunks])
        check(found, np.concatenate([getattr(chunk, name) for chunk in theirs.chunks]))


def measured(*arguments: Any) -> tuple[float, int]:
    """Return the seconds that a Python process takes, and its peak memory in bytes."""
    from files import MEASURE

    command = [sys.executable, "-c", MEASURE, sys.executable, *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, text=True)
    if done.returncode:
        sys.exit(done.stderr)
    seconds, peak = done.stdout.split()[-2:]
    return float(seconds), int(peak)


def run_command(text: bytes, times: int, positions: int, folder: Path) -> tuple[float, int]:
    """Return the best seconds, and the peak memory, from .pgn.zst to Parquet."""
    import pyarrow as pa
    import pyarrow.parquet as pq

    source, output = folder / "games.pgn.zst", folder / "answers.parquet"
    source.write_bytes(
        pa.Codec("zstd", 9).compress(text, asbytes=True) * times
    )  # no frame can borrow from another
    runs = [
        measured("-m", "knightfast", "batch", source, "-o", output, *QUESTION) for _ in range(3)
    ]
    check(pq.read_metadata(output).num_rows, positions * times)
    return min(runs)[0], max(peak for _, peak in runs)


def report(data: Path | None, times: int = 300, command_times: int = 1000) -> str:
    """Measure on the sample repeated so many times, and return the table."""
    import pyarrow as pa
    from rust_pgn_reader_python_binding import parse_games

    name, text = sample(data)
    split = re.split(r"\n\n(?=\[Event )", text.decode())
    check_moves(text, parse_games(pa.chunked_array([split]), num_threads=1))
    positions, routes = answer(io.BytesIO(text))
    # The rival is fastest on a little at a time, since its arrays then stay in the cache.
    part = pa.chunked_array([split])

    def rival() -> None:
        for _ in range(times):
            parse_games(part, num_threads=1)

    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        (path := folder / "games.pgn").write_bytes(text * times)
        games.pack(path, packed := folder / "games.parquet")
        single = games.pack(io.BytesIO(text), folder / "single")  # copies would pack too well
        bytes_a_ply = (folder / "single").stat().st_size / single.plies
        for source, workers in product((path, packed), (1, 2)):
            check(answer(source, workers), (positions * times, routes * times))
            check(answer(source, workers, STRONG), answer(path, filters=STRONG))
        ways = [(1, None), (2, None), (1, STRONG)]
        calls = [partial(answer, source, *way) for source in (path, packed) for way in ways]
        pack = partial(games.pack, path, folder / "again")
        best = race([rival, pack, *calls], rounds=25)  # two cores are seldom quiet together
        theirs, packing, *seconds = (each / times for each in best)
        whole, peak = run_command(text, command_times, positions, folder)
        _, tenth_peak = run_command(text, command_times // 10, positions, folder)

    def row(work: str, seconds: float, note: str = "") -> list[str]:
        speeds = [figure(seconds / positions * 1e9), figure(len(text) / seconds / 1e6)]
        return [work, note, *speeds, ratio(theirs / seconds)]

    memory = f"peak {peak / 1e6:.0f} MB; {peak / tenth_peak:.2f}x that for a tenth of the games"
    rows = [row("rust-pgn-reader-python-binding, which answers nothing", theirs)]
    for source, (one, two, eighth) in {"PGN": seconds[:3], "Packed": seconds[3:]}.items():
        rows += [
            row(f"{source}, read and asked", one),
            row(f"{source}, `workers=2`", two, f"{one / two:.2f}x one worker"),
            row(f"{source}, a filter that keeps an eighth", eighth),
        ]
    rows += [
        row("Packing", packing, f"{bytes_a_ply:.1f} bytes a ply"),
        row(
            f"The command, {len(text) * command_times / 1e9:.1f} GB as `.pgn.zst` to Parquet",
            whole / command_times,
            memory,
        ),
    ]
    header = [
        f"Every position of {name} games",
        "",
        "ns a position",
        "MB of PGN a second",
        "Against the rival",
    ]
    return table(header, rows, 2)


def stream(data: Path | None, gigabytes: float) -> str:
    """Pack a long stream once, ask the packed file, and say what both rates make of a month."""
    name, text = sample(data)
    times = int(gigabytes * 1e9 // len(text)) + 1
    positions, routes = answer(io.BytesIO(text))

    def run(work: str, copies: int, expected: Any) -> tuple[float, int]:
        script = f"import sys; sys.path.insert(0, {str(Path(__file__).parent)!r}); "
        script += f"from pgn_speed import *; text = Path({str(source)!r}).read_bytes(); "
        script += f"copies, packed = {copies}, {str(packed)!r}; check({work}, {expected})"
        return measured("-c", script)

    with tempfile.TemporaryDirectory() as folder:
        (source := Path(folder, "sample.pgn")).write_bytes(text)
        packed, figures = Path(folder, "packed.parquet"), []
        for copies in (times // 10, times):
            pack = "sum(games.pack(Repeated(text, copies), packed, workers=-1))"
            figures.append(run(pack, copies, positions * copies))
            figures.append(run("answer(packed, -1)", copies, (positions * copies, routes * copies)))

    size = times * len(text)
    rows = [
        [
            work,
            f"{seconds:.1f} s",
            f"{peak / 1e6:.0f} MB",
            f"{tenth_peak / 1e6:.0f} MB",
            f"{MONTH / size * seconds / 60:.1f} minutes",
        ]
        for work, (_, tenth_peak), (seconds, peak) in zip(
            ("Packing, not counting decompression", "Asking the packed file"),
            figures[:2],
            figures[2:],
            strict=True,
        )
    ]
    what = f"{size / 1e9:.1f} GB of {name} games, {positions * times:,} positions, on every core"
    month = f"A month of {MONTH / 1e9:.0f} GB, at that rate"
    return table([what, "Time", "Peak memory", "At a tenth of the games", month], rows, 1)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--data", type=Path, help="a folder that holds lichess-games.pgn")
    parser.add_argument("--stream", type=float, metavar="GB", help="stream so much, once")
    args = parser.parse_args()
    print(stream(args.data, args.stream) if args.stream else report(args.data))

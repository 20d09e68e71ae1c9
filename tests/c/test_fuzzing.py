"""The readers of FENs, PGN and packed moves, without Python, under libFuzzer and the sanitizers."""

import os
import re
import struct
import subprocess

import pytest

import position_oracle
from game_oracle import CASES
from support import ROOT, SANITIZERS, cases, require, require_sanitizers, run

PACKAGE = ROOT / "src/knightfast"
FLAGS = ["-O0", *SANITIZERS, "-fsanitize=fuzzer", f"-I{PACKAGE}/_c", f"-I{PACKAGE}/include"]


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    """Compiled once, as an archive, from which each target takes what it calls."""
    require_sanitizers("clang")
    folder = tmp_path_factory.mktemp("library")
    sources = [x for stage in ("read", "rules", "search") for x in PACKAGE.glob(f"_c/{stage}/*.c")]
    run(require("clang"), *FLAGS, "-c", *sources, cwd=folder)
    run(require("ar"), "rcs", "library.a", *sorted(folder.glob("*.o")), cwd=folder)
    return folder / "library.a"


@pytest.fixture
def fuzz(library, tmp_path):
    def fuzz(target, seeds, runs):
        """A short, seeded run from some bytes; KNIGHTFAST_FUZZ_SECONDS makes it a long one."""
        program, corpus = tmp_path / "program", tmp_path / "corpus"
        run(require("clang"), *FLAGS, ROOT / "tests/c" / target, library, "-o", program)
        corpus.mkdir()
        for number, seed in enumerate(seeds):
            (corpus / str(number)).write_bytes(seed)

        seconds = os.environ.get("KNIGHTFAST_FUZZ_SECONDS")
        length = f"-max_total_time={seconds}" if seconds else f"-runs={runs}"
        command = [program, "-seed=1", length, corpus]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, errors="replace")
        print(*done.stderr.splitlines()[-40 if done.returncode else -2 :], sep="\n")
        assert done.returncode == 0
        assert re.search(r"Done \d+ runs", done.stderr)

    return fuzz


def test_cells_and_positions(fuzz):
    seeds = [case["fen"] for case in cases("positions.tsv")] + ["Q~7/8/8/8/8/8/8/N7[qn] b;"]
    seeds += ["position startpos moves e2e4 0000", "8/8/8/8/8/8/p7/1N6_b - - moves a2a1=N"]
    seeds += ["-0x10000000000000000", "18446744073709551615", "d4,\N{NO-BREAK SPACE}e5", "fork"]
    for board, moves in position_oracle.games(45):
        seeds.append(board.fen() + "\n" + " ".join(move.uci() for move in moves))
    fuzz("fuzz_position.c", map(str.encode, seeds), 10_000)


def test_pgn_and_san(fuzz):
    seeds = [path.read_bytes() for path in sorted(CASES.glob("*.pgn"))]
    seeds.append((ROOT / "examples/games.pgn").read_bytes()[:1000])
    seeds.append(b"1. Nf3 { [%clk 0:05:00] } 1... Nf6 2. Ng1 { [%eval #3] } Ng8 " * 6)
    fuzz("fuzz_pgn.c", seeds, 1500)


def test_packed_moves(fuzz):
    castles, passes, promotes = 4 + 64 * 6 + (6 << 12), 0, 49 + 64 * 56 + (2 << 12)
    moves = struct.pack("<4H", castles, passes, promotes, 60 + 64 * 63 + (7 << 12))
    seeds = [b"\n\x0c\x07\x34\x09", b"r3k2r/1P6/8/2pP4/8/8/6p1/R3K2R w KQkq c6 3 9\n" + moves]
    fuzz("fuzz_packed.c", seeds, 20_000)

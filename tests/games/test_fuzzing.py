"""The readers of PGN, of SAN and of packed moves, without Python."""

import struct

from fuzzing import PACKAGE, fuzz
from game_oracle import CASES
from support import ROOT

STAGE = "between comments fen legal line moves pgn play reader san setup tags tokens write"
SOURCES = [PACKAGE / f"_c/read/{name}.c" for name in STAGE.split()]


def test_fuzzing_pgn_and_san_finds_nothing(tmp_path):
    seeds = [path.read_bytes() for path in sorted(CASES.glob("*.pgn"))]
    seeds.append((ROOT / "examples/games.pgn").read_bytes()[:1000])
    seeds.append(b"1. Nf3 { [%clk 0:05:00] } 1... Nf6 2. Ng1 { [%eval #3] } Ng8 " * 6)
    fuzz([ROOT / "tests/c/fuzz_pgn.c", *SOURCES], seeds, 1500, tmp_path)


def test_fuzzing_packed_moves_finds_nothing(tmp_path):
    castles, passes, promotes = 4 + 64 * 6 + (6 << 12), 0, 49 + 64 * 56 + (2 << 12)
    moves = struct.pack("<4H", castles, passes, promotes, 60 + 64 * 63 + (7 << 12))
    seeds = [b"\n\x0c\x07\x34\x09", b"r3k2r/1P6/8/2pP4/8/8/6p1/R3K2R w KQkq c6 3 9\n" + moves]
    fuzz([ROOT / "tests/c/fuzz_packed.c", *SOURCES], seeds, 20000, tmp_path)

"""The readers of PGN and SAN, without Python."""

from fuzzing import PACKAGE, fuzz
from game_oracle import CASES
from support import ROOT

STAGE = "between comments fen legal line moves pgn reader san setup tags tokens"


def test_fuzzing_pgn_and_san_finds_nothing(tmp_path):
    sources = [PACKAGE / f"_c/read/{name}.c" for name in STAGE.split()]
    seeds = [path.read_bytes() for path in sorted(CASES.glob("*.pgn"))]
    seeds.append((ROOT / "examples/games.pgn").read_bytes()[:1000])
    seeds.append(b"1. Nf3 { [%clk 0:05:00] } 1... Nf6 2. Ng1 { [%eval #3] } Ng8 " * 6)
    fuzz([ROOT / "tests/c/fuzz_pgn.c", *sources], seeds, 1500, tmp_path)

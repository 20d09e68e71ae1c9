"""The new columns hold the right answers."""

import random

import pytest

import knightfast as kf

import oracle
from support import ROOT, cases

OPENING = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1"
PINNED = "4r1k1/8/8/8/8/8/4N3/4K3 w - - 0 1"


def test_the_example(batch):
    done = batch((ROOT / "examples/questions.csv").read_bytes(), "--path", "--count")
    assert done.status == 0
    assert done.out.splitlines()[:2] == [
        "id,start,end,blocked,note,distance,path,count,status",
        "001,g2,a8,,an empty board,4,g2 e3 c4 b6 a8,6,ok",
    ]
    assert "004,a1,b2,b3 c2,walled in,,,0,unreachable\n" in done.out
    assert done.err == "knightfast: 5 rows: 4 ok, 1 unreachable\n"


@pytest.mark.parametrize("workers", [1, 3])
@pytest.mark.parametrize("open_end", [False, True])
@pytest.mark.parametrize("target", [None, "e5", "h8 a8 d4"])
def test_squares_against_the_oracle(batch, workers, open_end, target):
    rng = random.Random(5)
    spellings = [str, hex, lambda m: " ".join(kf.squares(m)), lambda m: str(m - 2**64)]
    rows = [
        (rng.randrange(64), rng.randrange(64), rng.getrandbits(64) & rng.getrandbits(64))
        for _ in range(200)
    ]
    text = "start,end,blocked\n" + "".join(
        f"{oracle.NAMES[start]},{rng.choice([end, oracle.NAMES[end]])},{rng.choice(spellings)(m)}\n"
        for start, end, m in rows
    )
    flags = ["--open-end"] * open_end + ["--target", target] * bool(target)
    done = batch(text, "--path", "--count", "--blocked", "c3", "--workers", workers, *flags)

    expected = []
    for start, end, mask in rows:
        ends = [oracle.NAMES.index(name) for name in target.split()] if target else [end]
        search = oracle.search(start, mask | 1 << 18, open_end)
        path = " ".join(oracle.names(search.path(ends)))
        distance, status = (search.distance(ends), "ok") if path else ("", "unreachable")
        expected.append([str(distance), path, str(len(search.paths(ends))), status])
    assert [row[3:] for row in done.rows()[1:]] == expected


@pytest.mark.parametrize(
    ("flags", "rules"),
    [
        ([], {}),
        (["--avoid", "attacked", "--unsafe-end"], {"avoid": "attacked", "safe_end": False}),
        (["--avoid", "pawns", "--no-capture"], {"avoid": "pawns", "capture": False}),
        (["--side", "black", "--ignore-pins"], {"side": "black", "legal": False}),
    ],
)
@pytest.mark.parametrize("target", ["e5", "check", "outpost"])
def test_positions_agree_with_position(batch, target, flags, rules):
    fens = sorted({case["fen"] for case in cases("positions.tsv")})[:120]
    done = batch("\n".join(fens), "--target", target, "--path", "--count", *flags, name="in.epd")
    expected = []
    for fen in fens:
        position = kf.Position(fen)
        path = position.path(target, **rules)
        route = [str(len(path) - 1), path[0], " ".join(path)] if path else ["", "", ""]
        expected.append([fen, *route, str(position.count_paths(target, **rules))])
    assert [row[:-1] for row in done.rows()[1:]] == expected
    assert done.status == 0


def test_every_status_of_a_position(batch):
    done = batch(
        "fen,knight,target\n"
        f"{OPENING},,e5\n{OPENING},b1,e5\n{OPENING},, a4 h4\n{PINNED},,d4\n"
        f"4k3/8/8/8/8/8/8/4K3 w,,e5\n{OPENING},,Outpost\n{OPENING},e2,e5\n{OPENING},,\n,,e5\n"
        f"8/8 w,,e5\n{OPENING},,mate\n"
    )
    assert done.column("distance")[:6] == ["2", "3", "2", "", "", ""]
    assert done.column("best_knight")[:4] == ["g1", "b1", "b1", ""]
    statuses = done.column("status")
    assert statuses[:6] == ["ok", "ok", "ok", "unreachable", "no knight", "no target"]
    reasons = ["e2", "end is empty", "fen is empty", "8/8", "'mate'"]
    for status, reason in zip(statuses[6:], reasons, strict=True):
        assert status.startswith("invalid: ")
        assert reason in status
    assert done.status == 1


@pytest.mark.parametrize(("plies", "knight"), [(0, "g1"), (1, "b8"), (2, "f3"), (None, "f3")])
def test_moves_are_played_first(batch, plies, knight):
    flags = [] if plies is None else ["--plies", plies]
    done = batch(f"fen,m\n{OPENING},g1f3 a7a6\n", "--target", "e5", "--moves-column", "m", *flags)
    assert done.column("best_knight") == [knight]


def test_a_bad_move_is_named(batch):
    done = batch(f"fen,m\n{OPENING},e5e6\n{OPENING},\n", "--target", "e5", "--moves-column", "m")
    assert "e5e6" in done.column("status")[0]
    assert done.column("status")[1] == "ok"


@pytest.mark.parametrize(
    ("row", "reason"),
    [
        ("i9,a8,", "got 'i9'"),
        ("g2,64,", "got '64'"),
        ("b1 g1,a8,", "start must be a square"),
        (",a8,", "start is empty"),
        ("g2, ,", "end is empty"),
        ("g2", "end is empty"),
        ("g2,a8,d4 z9", "got 'z9'"),
        ("g2,a8,1.84467E+19", "a float keeps only 53"),
        ('g2,a8,"1,8E+19"', "a float keeps only 53"),
        ("g2,a8,255.0", "a float keeps only 53"),
        ("g2,a8,18446744073709551616", "a mask from -2**64"),
        ("g2,a8,b3,c2", "4 cells for 3 columns"),
    ],
)
def test_a_bad_row_is_marked_and_the_run_goes_on(batch, row, reason):
    done = batch(f"start,end,blocked\ng2,a8,\n{row}\na1,h8,\n", "--path", "--count")
    assert done.status == 1
    assert done.column("distance") == ["4", "", "6"]
    assert done.rows()[2][3:6] == ["", "", ""]
    assert done.column("status")[1].startswith("invalid: ")
    assert reason in done.column("status")[1]
    assert "3 rows: 2 ok, 1 invalid (line 3)" in done.err


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_line_numbers_count_titles_empty_lines_and_breaks_in_cells(batch, newline):
    stretch = ["g2,a8,x"] * 40 + ["", ",,", 'g2,a8,"two', 'lines"', "g2,a8", "g2,oops,x"]
    lines = ["Title", "", "start,end,note", *stretch * 7]
    bad = [number for number, line in enumerate(lines, 1) if "oops" in line]
    done = batch(newline.join(lines))
    assert f"7 invalid (lines {', '.join(map(str, bad[:5]))} and 2 more)" in done.err


def test_strict_stops_at_the_first_bad_row(batch):
    text = "start,end\n" + "g2,a8\n" * 300 + "g2,z9\n" * 300
    assert "line 302: end must be a square" in batch(text, "--strict", "--workers", 4).refusal()


def test_blockers_as_pandas_saves_a_list(batch):
    cells = ["['b3', 'c2']", "[17, 10]", "[]", "[17, 99]"]
    done = batch("start,end,blocked\n" + "".join(f'a1,b2,"{cell}"\n' for cell in cells))
    statuses = [status.split(":")[0] for status in done.column("status")]
    assert statuses == ["unreachable", "unreachable", "ok", "invalid"]

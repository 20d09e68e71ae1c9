"""--each-knight, --within, and positions that are given by their moves."""

import json

import pyarrow as pa
import pyarrow.csv
import pyarrow.json
import pyarrow.parquet as pq
import pytest

import knightfast as kf

from support import cases

OPENING = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1"
PINNED = "4r1k1/8/8/8/8/8/4N3/4K3 w"
NO_KNIGHTS = "4k3/8/8/8/8/8/8/4K3 w"


def test_a_row_for_every_knight(batch):
    text = f"id,fen\n1,{PINNED}\n2,{NO_KNIGHTS}\n3,8/8 w\n4,n7/8/8/8/8/8/8/N7 b\n"
    done = batch(text, "--each-knight", "--target", "b3", "--path", "--count")
    header, *rows = done.rows()
    assert ",".join(header[2:]) == "distance,square,side,state,mobility,reach,path,count,status"
    assert [",".join([row[0], *row[2:]]).split(":")[0] for row in rows] == [
        "1,,e2,white,pinned,0,0,,0,unreachable",
        "2,,,,,,,,0,no knight",
        "3,,,,,,,,,invalid",
        "4,1,a1,white,free,2,63,a1 b3,1,ok",
        "4,4,a8,black,free,2,63,a8 b6 c4 d2 b3,8,ok",
    ]
    assert "5 rows: 2 ok, 1 unreachable, 1 no knight, 1 invalid (line 4)" in done.err
    assert done.status == 1


@pytest.mark.parametrize(
    ("target", "avoid", "side"),
    [("fork", "losing", None), ("outpost", "pawns", "black"), ("e5 d4", "attacked", "white")],
)
def test_each_knight_agrees_with_position(batch, target, avoid, side):
    fens = sorted({case["fen"] for case in cases("positions.tsv")})[:80]
    flags = ["--each-knight", "--path", "--count", "--avoid", avoid, *["--side", side] * bool(side)]
    done = batch("fen,to\n" + "".join(f"{fen},{target}\n" for fen in fens), *flags, "--workers", 3)
    expected = []
    for fen in fens:
        position = kf.Position(fen)
        knights = [k for k in position.report(target, avoid=avoid) if side in (None, k.side)]
        for knight in knights:
            how = {"knight": knight.square, "avoid": avoid}
            path = " ".join(position.path(target, **how) or ())
            cells = [knight.distance, *knight[:5], path, position.count_paths(target, **how)]
            expected.append([fen, target, *("" if x is None else str(x) for x in cells)])
        expected += [[fen, target, *[""] * 7, "0"]] * (not knights)
    assert [row[:-1] for row in done.rows()[1:]] == expected


def test_each_knight_needs_no_target(batch):
    done = batch(f"{OPENING}\n", "--each-knight", "--side", "black", name="in.epd")
    assert (done.status, done.column("square")) == (0, ["b8", "g8"])
    assert (done.column("mobility"), done.column("distance")) == (["2", "2"], ["", ""])


def test_a_bad_row_stays_one_row(batch):
    done = batch(
        f"fen,to\n{OPENING},z9\n{OPENING},\n{PINNED},d4\n{OPENING},d4,x\n", "--each-knight"
    )
    assert done.column("square") == ["", "", "e2", ""]
    assert "'z9'" in done.column("status")[0]
    assert done.column("status")[1] == "invalid: end is empty"


@pytest.mark.parametrize(
    ("text", "flags", "message"),
    [
        ("start,end\ng2,a8\n", "--each-knight", "needs positions"),
        (f"fen\n{OPENING}\n", "--each-knight --path", "give --target"),
        (f"fen\n{OPENING}\n", "--each-knight --within 0", "give --target"),
        (f"fen,x\n{OPENING},b1\n", "--each-knight --start-column x", "leave out --start-column"),
        ("start,end\ng2,a8\n", "--within -1", "--within must be an integer from 0 up"),
    ],
)
def test_flags_that_do_not_go_together(batch, text, flags, message):
    assert message in batch(text, *flags.split()).refusal()


ROUTES = {"start": ["g2", "a1", "z9", "a1", "c3"], "end": ["a8", "b3", "a1", "b2", "c3"]}
ROUTES["blocked"] = ["", "", "", "b3 c2", ""]


@pytest.mark.parametrize("output", ["csv", "jsonl", "parquet"])
@pytest.mark.parametrize("given", ["csv", "jsonl", "parquet"])
def test_within_keeps_short_routes_and_bad_rows(batch, given, output, tmp_path):
    table = pa.table(ROUTES)
    pq.write_table(table, tmp_path / "routes")
    content = {
        "csv": "\n".join(map(",".join, [ROUTES, *zip(*ROUTES.values(), strict=True)])),
        "jsonl": "\n".join(map(json.dumps, table.to_pylist())),
        "parquet": (tmp_path / "routes").read_bytes(),
    }[given]
    done = batch(content, "--within", 1, "-o", f"out.{output}", name="-")
    assert "5 rows: 3 ok, 1 unreachable, 1 invalid" in done.err
    read = {"csv": pa.csv.read_csv, "jsonl": pa.json.read_json, "parquet": pq.read_table}[output]
    kept = read(f"out.{output}").select(["start", "distance"]).to_pydict()
    assert kept == {"start": ["a1", "z9", "c3"], "distance": [1, None, 0]}


def test_within_keeps_the_type_of_string_views(batch, tmp_path):
    pytest.importorskip("pyarrow", "21", reason="older ones write no string views to Parquet")
    table = pa.table(ROUTES).cast(pa.schema(dict.fromkeys(ROUTES, pa.string_view())))
    pq.write_table(table, tmp_path / "routes")
    batch((tmp_path / "routes").read_bytes(), "--within", 0, "-o", "out.parquet")
    starts = pq.read_table("out.parquet")["start"]
    assert (starts.type, starts.to_pylist()) == (pa.string_view(), ["z9", "c3"])


def test_within_may_keep_nothing(batch):
    done = batch("g2 a8\n", "--within", 3)
    assert (done.status, done.out) == (0, "start,end,distance,status\n")
    assert batch("g2 a8\n", "--within", 10**30).column("distance") == ["4"]


def test_within_judges_each_knight(batch):
    done = batch(f"fen\n{OPENING}\n{NO_KNIGHTS}\n", "--each-knight", "--target=e5", "--within=2")
    assert done.column("square") == ["g1", "b8"]


@pytest.mark.parametrize("output", ["csv", "jsonl"])
def test_a_board_full_of_knights(batch, output):
    done = batch("/".join(["N" * 8] * 8) + " w\n" + PINNED, "--each-knight", "--format", output)
    rows = done.out.splitlines()[-65:]
    assert all(name in row for name, row in zip([*kf.squares(-1), "e2"], rows, strict=True))

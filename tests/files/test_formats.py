"""What is written, and what JSON Lines and Parquet keep."""

import bz2
import datetime
import gzip
import json
from decimal import Decimal
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

WALL = 2**63 + 2**17 + 2**10  # h8, b3 and c2: as a float, it would lose c2


def parquet(columns, **options):
    sink = pa.BufferOutputStream()
    pq.write_table(pa.table(columns), sink, **options)
    return sink.getvalue().to_pybytes()


def objects(text):
    return [json.loads(line) for line in text.split("\n")[:-1]]


@pytest.mark.parametrize(
    ("name", "separator", "flags", "beginning"),
    [
        ("in.csv", ";", "-o out.csv", "start;end;distance"),
        ("in.csv", ";", "-o out.csv --format csv", "start,end,distance"),
        ("in.csv", ";", "-o out.TSV", "start\tend\tdistance"),
        ("in.tsv", "\t", "-o out.csv", "start,end,distance"),
        ("in.csv", "\t", "-o out.csv", "start\tend\tdistance"),
        ("in.tsv", "\t", "-o out.txt", "start\tend\tdistance"),
        ("in.txt", " ", "-o out.txt", "start,end,distance"),
        ("in.csv", ",", "-o out.jsonl", '{"start": "g2", "end": "a8", "distance": 4, "status"'),
        ("in.csv", ",", "-o out.parquet", "PAR1"),
        ("in.csv", ",", "-o out.parquet --format tsv", "start\tend"),
    ],
)
def test_the_choice_of_format(batch, name, separator, flags, beginning):
    done = batch("start,end\ng2,a8\n".replace(",", separator), *flags.split(), name=name)
    assert (done.status, done.out) == (0, "")
    assert Path(flags.split()[1]).read_bytes().startswith(beginning.encode())


@pytest.mark.parametrize(
    ("extension", "decompress"),
    [
        ("gz", gzip.decompress),
        ("bz2", bz2.decompress),
        ("zst", lambda data: pa.input_stream(pa.py_buffer(data), "zstd").read()),
    ],
)
def test_output_is_compressed_if_its_name_says_so(batch, extension, decompress):
    batch("g2 a8", "-o", f"out.tsv.{extension}")
    written = decompress(Path(f"out.tsv.{extension}").read_bytes())
    assert written == b"start\tend\tdistance\tstatus\ng2\ta8\t4\tok\n"


def test_a_workbook_is_not_faked(batch):
    assert ".xlsx files are not written" in batch("g2 a8", "-o", "out.xlsx").refusal()


def test_a_header_alone(batch):
    assert batch("start,end\n") == (0, "start,end,distance,status\n", "knightfast: 0 rows\n")
    batch("fen\n", "--target", "e5", "-o", "out.parquet")
    assert pq.read_table("out.parquet").column_names == ["fen", "distance", "best_knight", "status"]


def test_taken_names_get_a_prefix(batch):
    twice = batch(batch("start,end,Distance\ng2,a8,far\n").out)
    assert twice.rows()[0][2:] == [
        "Distance",
        "knightfast_distance",
        "status",
        "knightfast_knightfast_distance",
        "knightfast_status",
    ]


def test_repeated_and_empty_names_lose_no_column(batch):
    text = ",start,end,x,x\n1,g2,a8,2,3\n"
    expected = {"column_1": "1", "start": "g2", "end": "a8", "x": "2", "column_5": "3"}
    expected |= {"distance": 4, "status": "ok"}
    assert batch(text).out.startswith(",start,end,x,x,distance")
    assert objects(batch(text, "--format", "jsonl").out) == [expected]
    batch(text, "-o", "out.parquet")
    assert pq.read_table("out.parquet").to_pylist() == [expected]


def test_formulas_get_an_apostrophe(batch):
    formulas = ["=A1", "+cmd|x", "-2+3", "@SUM(1)", "=5", "--5", "-é"]
    harmless = ["+56", "-1,5", "-1.5e-3", "-.5", "-", "+-", "=", "a=b", "", "-12%"]
    text = "start;end;=x\n" + "".join(f"g2;a8;{cell}\n" for cell in formulas + harmless)
    done = batch(text)
    assert done.column("'=x", ";") == ["'" + cell for cell in formulas] + harmless
    assert "8 cells that a spreadsheet would run" in done.err
    assert batch(text, "--verbatim").column("=x", ";") == formulas + harmless
    assert objects(batch(text, "--format", "jsonl").out)[0]["=x"] == "=A1"


def test_text_is_escaped_in_json(batch):
    done = batch('start,end,"a""b"\ng2,a8,"\\ ""é""\n\0"\ng2,a8,x\n', "--format", "jsonl")
    assert [row['a"b'] for row in objects(done.out)] == ['\\ "é"\n\0', "x"]


def test_json_lines_keep_their_own_text(batch):
    lines = [
        '{"start":"g2", "end":56, "x":1.10, "big":123456789012345678901234567890, "s":"\\u00e9"}',
        f'{{"end": "b2", "start": "a1", "blocked": {WALL}, "x": {{"y": [1, "two", null]}} }}',
        '{"start": "a1", "end": "b2", "blocked": ["b3", "c2"]}',
        '{"start": "a1", "end": "b2", "blocked": null}',
    ]
    done = batch("\n".join(lines), name="in.jsonl")
    answers = ['4, "status": "ok"', *['null, "status": "unreachable"'] * 2, '4, "status": "ok"']
    assert done.out.splitlines() == [
        f'{line[:-1].rstrip()}, "distance": {answer}}}'
        for line, answer in zip(lines, answers, strict=True)
    ]
    as_csv = batch("\n".join(lines), "--format", "csv", name="in.jsonl")
    assert as_csv.column("x") == ["1.10", '{"y": [1, "two", null]}', "", ""]
    assert as_csv.column("s")[0] == "é"


@pytest.mark.parametrize("name", ["in.jsonl", "-"])
def test_keys_that_first_appear_late(batch, name):
    last = '{"start": "a1", "end": "b2", "blocked": "b3 c2", "status": "mine"}'
    done = batch('{"start": "a1", "end": "b2"}\n' * 100 + last, "--format", "csv", name=name)
    assert done.column("status") == [""] * 100 + ["mine"]
    assert done.column("knightfast_status") == ["ok"] * 100 + ["unreachable"]


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ('{"start": "g2", "end": "a8",}', "not a JSON object"),
        ('["g2", "a8"]', "not a JSON object"),
        ('{"start": "g2", "end": "a8", "end": "a7"}', "a key appears twice"),
        ('{"x": ' + "[" * 100 + "]" * 100 + "}", "nested more than 64 deep"),
        pytest.param("[" * 5000 + "]" * 5000, "nested more than 64 deep", id="very deep"),
    ],
    ids=lambda value: value[:20],
)
def test_a_line_that_is_no_object_is_kept(batch, line, reason):
    good = '{"start": "g2", "end": "a8"}'
    first, bad, last = objects(batch(f"{good}\n{line}\n{good}\n", name="-").out)
    assert first == last == {"start": "g2", "end": "a8", "distance": 4, "status": "ok"}
    assert bad["unreadable"] == line
    assert bad["status"].startswith(f"invalid: {reason}")


def test_json_values_of_the_wrong_type_are_invalid(batch):
    changes = [{}, {"start": True}, {"start": 1.5}, {"start": [1, 2]}, {"blocked": 1.8e19}]
    text = "".join(json.dumps({"start": 1, "end": 2} | change) + "\n" for change in changes) + "{}"
    statuses = [row["status"][:7] for row in objects(batch(text, name="-").out)]
    assert statuses == ["ok", *["invalid"] * 5]


@pytest.mark.parametrize(
    ("values", "kind", "kept"),
    [
        ([1, None, -2], pa.int64(), None),
        ([1, WALL], pa.uint64(), None),
        ([-1, WALL], pa.decimal128(38), None),
        ([1, 1.5], pa.float64(), None),
        ([True, False], pa.bool_(), None),
        ([None], pa.null(), None),
        (["2024-01-01"], pa.string(), None),
        ([[], [1, 2]], pa.list_(pa.int64()), None),
        ([{"a": [1.5]}, {"a": None}], pa.struct({"a": pa.list_(pa.float64())}), None),
        ([1, "a", [2], {}], pa.string(), ["1", "a", "[2]", "{}"]),
        ([WALL, 1.5], pa.string(), [str(WALL), "1.5"]),
        ([10**50], pa.string(), [str(10**50)]),
    ],
    ids=str,
)
def test_json_becomes_parquet_without_loss(batch, values, kind, kept):
    text = "".join(json.dumps({"start": "g2", "end": "a8", "x": x}) + "\n" for x in values)
    assert batch(text, "-o", "out.parquet", name="-").status == 0
    column = pq.read_table("out.parquet")["x"]
    assert (column.type, column.to_pylist()) == (kind, kept or values)


TYPED = {
    "start": pa.array(["g2", "a1"]).dictionary_encode(),
    "end": pa.array([56, 9], pa.uint8()),
    "blocked": pa.array([None, WALL], pa.uint64()),
    "real": pa.array([1.0, float("inf")], pa.float32()),
    "money": pa.array([Decimal("1.10"), None]),
    "flag": [True, False],
    "day": [datetime.date(2024, 2, 1), None],
    "bytes": [b"ab", b"\xff"],
    "nested": [{"a": [1, 2]}, None],
    "large": pa.array(["a,b", None], pa.large_string()),
}


@pytest.mark.parametrize("name", ["in.parquet", "-"])
def test_parquet_keeps_types_values_and_metadata(batch, name):
    table = pa.table(TYPED, metadata={"made by": "a test"})
    assert batch(parquet(table), "-o", "out", "--path", "--count", name=name).status == 0
    written = pq.read_table("out")
    assert written.select(list(TYPED)).equals(table)
    assert written.schema.metadata[b"made by"] == b"a test"
    assert written.drop_columns(list(TYPED)).to_pydict() == {
        "distance": [4, None],
        "path": ["g2 e3 c4 b6 a8", None],
        "count": [6, 0],
        "status": ["ok", "unreachable"],
    }


def test_parquet_as_text(batch):
    assert batch(parquet(TYPED)).out.splitlines()[1:] == [
        'g2,56,,1,1.10,true,2024-02-01,ab,"{""a"": [1, 2]}","a,b",4,ok',
        f"a1,9,{WALL},inf,,false,,0xff,,,,unreachable",
    ]
    first, second = batch(parquet(TYPED), "--format", "jsonl").out.splitlines()
    assert first == (
        '{"start": "g2", "end": 56, "blocked": null, "real": 1.0, "money": 1.10, "flag": true, '
        '"day": "2024-02-01", "bytes": "ab", "nested": {"a": [1, 2]}, "large": "a,b", '
        '"distance": 4, "status": "ok"}'
    )
    assert f'"blocked": {WALL}, "real": "Infinity"' in second


@pytest.mark.parametrize(
    "blocked",
    [
        pa.array([None, WALL - 2**64], pa.int64()),
        pa.array([None, WALL], pa.decimal128(20)),
        pa.array([None, "b3 c2"], pa.string_view()),
        pa.array([None, hex(WALL)], pa.large_string()),
        pa.array([None, b"b3 c2"]),
        pa.array([None, "b3 c2"]).dictionary_encode(),
        pa.array([[], ["b3", "c2"]]),
        pa.array([None, [17, 10]]),
    ],
    ids=lambda column: str(column.type),
)
def test_masks_in_parquet(batch, blocked):
    try:
        content = parquet({"start": ["a1"] * 2, "end": ["b2"] * 2, "blocked": blocked})
    except pa.ArrowNotImplementedError:
        pytest.skip(f"this pyarrow cannot write {blocked.type} to Parquet")
    assert batch(content).column("status") == ["ok", "unreachable"]


def test_float_masks_are_refused_unless_there_are_none(batch):
    def table(mask):
        return parquet({"start": [14.0], "end": ["a8"], "blocked": [mask]})

    assert "a float keeps only 53" in batch(table(float(WALL))).refusal()
    assert batch(table(float("nan"))).column("distance") == ["4"]


def test_bad_rows_in_parquet_are_counted_across_row_groups(batch):
    starts = [14] * 70_000
    starts[2], starts[69_000] = None, 256
    data = parquet({"start": starts, "end": ["a8"] * len(starts)}, row_group_size=9000)
    done = batch(data, "-o", "out.parquet")
    assert "70,000 rows: 69,998 ok, 2 invalid (rows 3, 69001)" in done.err
    assert pq.read_table("out.parquet")["start"].to_pylist() == starts


def test_truncated_parquet(batch):
    assert "cannot be read as Parquet" in batch(parquet(TYPED)[:-20]).refusal()


@pytest.mark.parametrize("is_nested", [False, True])
def test_sparks_timestamps_do_not_wrap_round(batch, is_nested):
    times = [datetime.datetime(9999, 12, 31, 1, 2, 3, 4), datetime.datetime(1, 1, 1)]
    values = [{"at": [time]} for time in times] if is_nested else times
    columns = {"start": ["g2"] * 2, "end": ["a8"] * 2, "until": values}
    data = parquet(columns, use_deprecated_int96_timestamps=True, store_schema=False)
    assert batch(data, "-o", "out.parquet").status == 0
    assert pq.read_table("out.parquet")["until"].to_pylist() == values


def test_int96_timestamps_keep_their_nanoseconds(batch):
    columns = {"start": ["g2"], "end": ["a8"], "at": pa.array([1], pa.timestamp("ns"))}
    done = batch(parquet(columns, use_deprecated_int96_timestamps=True))
    assert done.column("at") == ["1970-01-01 00:00:00.000000001"]


def test_decimal_masks_with_a_scale(batch):
    masks = pa.array([Decimal(0), Decimal(WALL), None, Decimal("0.5")], pa.decimal128(38, 18))
    done = batch(parquet({"start": ["a1"] * 4, "end": ["b2"] * 4, "blocked": masks}))
    assert [status[:7] for status in done.column("status")] == ["ok", "unreach", "ok", "invalid"]


def test_a_list_of_targets(batch):
    columns = {"fen": ["8/8/8/8/8/8/8/N7 w"] * 2, "target": [["h8", "b3"], ["h8"]]}
    assert batch(parquet(columns)).column("distance") == ["1", "6"]


def test_rs_missing_value_is_no_mask(batch):
    status = batch("start,end,blocked\ng2,a8,NA\n").column("status")[0]
    assert status.startswith("invalid: ")
    assert "got 'NA'" in status


def test_a_folder_of_parts_is_explained(command, tmp_path):
    status, _, err = command("batch", str(tmp_path))
    assert status == 2
    assert "holds no .pgn" in err


def test_an_unsupported_type_is_not_called_damage(batch):
    pl = pytest.importorskip("polars")
    masks = pl.Series([WALL], dtype=pl.Int128)
    pl.DataFrame({"start": ["a1"], "end": ["b2"], "blocked": masks}).write_parquet("wide.parquet")
    assert "save that column as text" in batch(Path("wide.parquet").read_bytes()).refusal()


def test_a_json_column_of_parquet_is_text_like_any_other(batch):
    notes = pa.json_().wrap_array(pa.array(['"a"', '{\n"b": 1}']))
    data = parquet({"start": ["g2"] * 2, "end": ["a8"] * 2, "x": notes})
    assert [row["x"] for row in objects(batch(data, "--format", "jsonl").out)] == notes.to_pylist()


@pytest.mark.parametrize(
    ("early", "late", "kind"),
    [(1, 1.5, "double"), (1, WALL, "uint64"), (2**60 + 1, 1.5, "string"), (1.5, True, "string")],
)
def test_a_late_json_value_widens_the_type_of_those_before_it(batch, early, late, kind):
    lines = [json.dumps({"start": 1, "end": 2, "x": x}) + "\n" for x in (early, late)]
    batch(lines[0] * 33_000 + lines[1], "-o", "out.parquet")
    column = pq.read_table("out.parquet")["x"]
    spell = json.dumps if kind == "string" else lambda value: value
    assert column.type == kind
    assert (column[0].as_py(), column[-1].as_py()) == (spell(early), spell(late))

"""Cells are read as people's tools write them, and written so that they stay what they were."""

import datetime
import json
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

LONE_KNIGHT = "8/8/8/8/8/8/8/N7 w"


def parquet(**columns):
    sink = pa.BufferOutputStream()
    pq.write_table(pa.table(columns), sink)
    return sink.getvalue().to_pybytes()


def blocked_by(*cells):
    """Routes from a1 to b2, which b3 and c2 wall in."""
    return "start,end,blocked\n" + "".join(
        'a1,b2,"{}"\n'.format(cell.replace('"', '""')) for cell in cells
    )


def verdicts(done):
    return [status.split(":")[0] for status in done.column("status")]


def test_lists_of_blockers_as_they_are_saved(batch):
    walls = [
        *("[b3, c2]", "['b3' 'c2']", "{'b3', 'c2'}", "('b3', 'c2')", '["b3","c2"]', "{b3,c2}"),
        *("[17 10]", "[17. 10.]", "[17.0, 10.0]", "{17, 10}", "(17, 10, 63)", " [B3\n C2] "),
        *(str([np.int64(17), np.int64(10)]), str([np.str_("b3"), np.str_("c2")])),
    ]
    open_ways = ["[]", "()", "{}", "set()", "[ ]", "('b3',)", "[17]"]
    expected = ["unreachable"] * len(walls) + ["ok"] * len(open_ways)
    assert verdicts(batch(blocked_by(*walls, *open_ways))) == expected


def test_lists_that_are_not_of_squares_are_invalid(batch):
    cells = [
        *("[99]", "[0x400]", "[17.5]", "[None]", "[nan]", "[True]", "[-1]", "[b3", "[b3, c2)"),
        *("[[1, 2], [2, 1]]", "[(1, 2)]", "(1, 2)", '{"b3": 1}', str([0, 1] * 32)),
    ]
    assert verdicts(batch(blocked_by(*cells))) == ["invalid"] * len(cells)


@pytest.mark.parametrize("layout", [pa.list_, pa.large_list])
@pytest.mark.parametrize("item", [pa.int8(), pa.float64()])
def test_lists_of_blockers_in_parquet(batch, layout, item):
    lists = [[17, 10], None, [], [17], [99], [17, None], [0, 1] * 32]
    blocked = pa.array(lists, layout(item))
    done = batch(parquet(start=["a1"] * 7, end=["b2"] * 7, blocked=blocked))
    assert verdicts(done) == ["unreachable", "ok", "ok", "ok", "invalid", "invalid", "invalid"]


def test_lists_of_targets_and_moves(batch):
    text = "fen,to,m\nk7/8/8/8/8/8/8/N7 w,['h8' 'c1'],['a1b3' 'a8a7']\n"
    assert batch(text, "--moves-column", "m", "--path").column("path") == ["b3 c1"]


def test_squares_with_a_zero_fraction(batch):
    done = batch("start,end,blocked\n14.0,56.00,\n14.,56,\n14.5,56,\n64.0,56,\n14,56,0.0\n")
    assert done.column("distance") == ["4", "4", "", "", ""]
    assert done.column("start")[0] == "14.0"
    assert json.loads(batch('{"start": 14.0, "end": 56.0}', name="-").out)["distance"] == 4
    decimals = pa.array([0, 14], pa.decimal128(38, 18))
    assert batch(parquet(start=decimals, end=["a8"] * 2)).column("distance") == ["5", "4"]


@pytest.mark.parametrize("text", ["start\nb3\nf3\n", f"fen\n{LONE_KNIGHT}\n"])
def test_a_repeated_target_adds_to_the_first(batch, text):
    flags = ("--path", "--count")
    both = batch(text, "--target", "e5 d4", *flags)
    assert batch(text, "--target", "e5", "--target", "d4", *flags) == both
    assert batch(text, "--target", "d4", "--target", "e5", *flags) == both
    assert both.status == 0


def test_a_named_target_does_not_mix_with_squares(batch):
    done = batch(f"fen\n{LONE_KNIGHT}\n", "--target", "check", "--target", "e5")
    assert "got 'check e5'" in done.refusal()


@pytest.mark.parametrize("separator", [",", "\t"])
def test_formulas_behind_white_space_or_in_full_width(batch, separator):
    formulas = ["\t=A1", "\r=A1", "\n=A1", "\r\n @x", "\t-1+A1", " =A1", "=\nA1"]
    formulas += [sign + "A1" for sign in "\uff1d\uff0b\uff0d\uff20"]
    harmless = ["\tA1", "\n-5", " - a remark", "\uff21", "\uff1d", "\t"]
    lines = [["start", "end", "x"], *(["g2", "a8", f'"{c}"'] for c in formulas + harmless)]
    done = batch("".join(separator.join(line) + "\n" for line in lines))
    assert done.column("x", separator) == ["'" + cell for cell in formulas] + harmless


@pytest.mark.parametrize("cell", ["=A1", "\t=A1", "\uff1dA1"])
@pytest.mark.parametrize("row", ["{},g2,a8,x", "x,g2,a8,{}"])
def test_a_formula_in_a_file_without_quotes(batch, row, cell):
    done = batch(f"a,start,end,b\nx,g2,a8,-5\n{row.format(cell)}\n")
    assert done.out.split("\n")[1:3] == ["x,g2,a8,-5,4,ok", row.format("'" + cell) + ",4,ok"]


def test_a_formula_that_needs_quotes_has_its_apostrophe_inside_them(batch):
    done = batch('start,end,x\ng2,a8,"=F(""a"", 1)"\ng2,a8,"-1,5"\n')
    assert done.out.split("\n")[1:3] == ['g2,a8,"\'=F(""a"", 1)",4,ok', 'g2,a8,"-1,5",4,ok']


def test_times_beyond_the_calendar_are_written_as_duckdb_reads_them(batch):
    duckdb = pytest.importorskip("duckdb")
    cells = ["infinity", "-infinity", "99999-01-02", "9999-12-31", "2024-02-29"]
    for kind in ("date", "timestamp", "timestamp_ms", "timestamptz"):
        values = ", ".join(f"('{cell}'::{kind})" for cell in cells)
        duckdb.sql(
            f"select 'g2' as start, 'a8' as target, x, [{{'at': x}}] as nested "
            f"from (values {values}) as given(x)"
        ).write_parquet("times.parquet")
        done = batch(Path("times.parquet").read_bytes(), "--verbatim")
        inner = [json.loads(cell)[0]["at"] for cell in done.column("nested")]
        for cell, *written in zip(cells, done.column("x"), inner, strict=True):
            for text in written:
                assert duckdb.sql(f"select '{text}'::{kind} = '{cell}'::{kind}").fetchall()[0][0]


@pytest.mark.parametrize(
    ("values", "kind", "text"),
    [
        ([b"a\0b"], None, "0x610062"),
        ([[1.5, None, float("nan")]], None, '[1.5, null, "NaN"]'),
        ([[[], None, ['a"b']]], None, '[[], null, ["a\\"b"]]'),
        ([[1, 2]], pa.large_list(pa.int8()), "[1, 2]"),
        ([[("a", 1)]], pa.map_(pa.string(), pa.int8()), '[["a", 1]]'),
        ([{"at": datetime.datetime(2024, 2, 1)}], None, '{"at": "2024-02-01 00:00:00.000000"}'),
        ([-800_000], pa.date32(), "-0221-09-04"),
        ([[datetime.datetime(9999, 12, 31, 23)]], None, '["9999-12-31 23:00:00.000000"]'),
        ([datetime.timedelta(days=1)], None, "1 day, 0:00:00"),
    ],
)
def test_values_as_text(batch, values, kind, text):
    column = pa.array([None, *values], kind)
    data = parquet(start=["g2"] * 2, end=["a8"] * 2, x=column)
    assert batch(data, "--verbatim").column("x") == ["", text]
    in_json = text if pa.types.is_nested(column.type) else json.dumps(text)
    first, second = batch(data, "--format", "jsonl").out.splitlines()
    assert '"x": null,' in first
    assert f'"x": {in_json},' in second


def test_a_value_that_cannot_be_written_is_no_traceback(batch):
    spans = pa.array([2**62], pa.duration("s"))
    assert "leave it out" in batch(parquet(start=["g2"], end=["a8"], span=spans)).refusal()


def test_a_wide_table_in_every_format(batch):
    rows = [
        {"start": "g2", "end": "a8"} | {f"c{i}": f"{n}.{i}" for i in range(99)} for n in range(60)
    ]
    text = "".join(",".join(cells) + "\n" for cells in [rows[0], *map(dict.values, rows)])
    expected = [row | {"distance": 4, "status": "ok"} for row in rows]
    assert list(map(json.loads, batch(text, "--format", "jsonl").out.splitlines())) == expected
    assert batch(text, "--format", "tsv").rows("\t")[1:] == [[*r.values(), "4", "ok"] for r in rows]
    batch(text, "-o", "out.parquet")
    assert pq.read_table("out.parquet").to_pylist() == expected


def test_thousands_of_columns_without_a_name(batch):
    done = batch("start,end,column_5" + "," * 5000 + "\ng2,a8\n", "--format", "jsonl")
    keys = list(json.loads(done.out))
    assert keys[3:6] == ["column_4", "knightfast_column_5", "column_6"]
    assert len(keys) == 5005


def test_lists_of_a_fixed_size_as_text(batch):
    pairs = pa.array([[1, 2]], pa.list_(pa.int8(), 2))
    assert batch(parquet(start=["g2"], end=["a8"], x=pairs)).column("x") == ["[1, 2]"]

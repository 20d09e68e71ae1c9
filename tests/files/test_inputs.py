"""JSON in other shapes, and inputs that are damaged or far larger unpacked."""

import json
import sys
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from support import run

START = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1"
RECORDS = [{"start": "g2", "end": "a8", "x": [{"y": "}\n{"}]}, {"start": "a1", "end": "h8"}]


def parquet(columns, **options):
    sink = pa.BufferOutputStream()
    pq.write_table(pa.table(columns), sink, **options)
    return sink.getvalue().to_pybytes()


@pytest.mark.parametrize("indent", [None, 2])
@pytest.mark.parametrize("whole", [RECORDS * 9, {"source": "me", "n": {}, "rows": RECORDS * 9}])
def test_an_array_of_records(batch, whole, indent):
    done = batch(json.dumps(whole, indent=indent).encode("utf-16"), name="-")
    assert done.out == batch("\n".join(map(json.dumps, RECORDS * 9))).out
    assert ("reading the array 'rows'" in done.err) == isinstance(whole, dict)


def test_an_array_with_old_line_ends_or_in_a_fence(batch):
    text = json.dumps(RECORDS, indent=1)
    assert "2 rows: 2 ok" in batch(text.replace("\n", "\r")).err
    assert "cannot be read" in batch(f"```json\n{text}\n```").refusal()


def test_an_array_keeps_its_numbers_and_counts_its_rows(batch):
    done = batch('[\n{"start": 14,\n "end": 56, "x": [1.10, 1E400, 99999999999999999999]},\n7]')
    assert '"x": [1.10, 1E400, 99999999999999999999], "distance": 4' in done.out
    assert "row 2: not a JSON object" in done.err


@pytest.mark.parametrize(
    "text",
    [
        '{"start":{"0":"g2"},"end":{"0":"a8"}}',
        '{"start":["g2"],"end":["a8"]}',
        '[["g2","a8"]]',
        '["g2","a8"]',
        '[{"start":"g2","end":"a8"},',
        '{"rows": [\n{"start":"g2","end":"a8"},\n',
        '{\n "start":"g2"\n}\n{\n "start":"a1"\n}\n',
    ],
)
def test_any_other_document_gets_one_message(batch, text):
    assert "write one object on each line" in batch(text, name="in.json").refusal()


@pytest.mark.parametrize(
    "text",
    [
        '{"0":{"start":"g2","end":"a8"}}',
        '{"columns":["start","end"],"index":[0],"data":[["g2","a8"]]}',
        '{"old":[{"start":"g2","end":"a8"}],"new":[{"start":"g2","end":"a8"}]}',
    ],
)
def test_a_document_on_one_line_that_could_be_a_row_has_no_start(batch, text):
    assert "no start or fen column" in batch(text, name="in.json").refusal()


@pytest.mark.parametrize("rows", [1, 2])
def test_a_nested_key(batch, rows):
    text = (json.dumps({"puzzle": {"id": 1, "FEN": START}}) + "\n") * rows
    assert "--fen-column puzzle.FEN" in batch(text, "--target", "e5").refusal()
    done = batch(text, "--target", "e5", "--fen-column", "puzzle.FEN", "--format", "csv")
    assert done.rows()[0] == ["puzzle", "distance", "best_knight", "status"]
    assert done.column("distance") == ["2"] * rows


def test_a_line_of_many_keys_with_the_last_one_twice(batch):
    line = "{" + "".join(f'"{n}":0,' for n in range(80_000)) + '"79999":0}'
    assert "line 1: a key appears twice" in batch(line).refusal()


@pytest.mark.parametrize("kind", ["csv", "jsonl", "parquet"])
def test_a_json_line_reads_alike_wherever_it_stands(batch, kind):
    tails = [
        *('"x": 1.10', '"x": -0', '"x": NaN', '"x": "null"', '"x": ""', '"x": null', '"x": {}'),
        *(r'"x": "\"é\n\u00e9\\"', r'"x": "\ud83d\ude00"', r'"x": ["\"", 1e5]', r'"\u0078": true'),
        *(r'"a\"b": 1', '"x": 1, "x": 1', '"x": 01', '"x": "\t"', '"x": [1,]', '"x": 1} {"x": 2'),
        r'"x": "\ud800"',
    ]
    lines = "".join(f'{{"start": "g2", "end": 56, {tail}}} \r\n\n' for tail in tails)
    batch(lines * 3, "--format", kind, "-o", "out")
    rows = pq.read_table("out").to_pylist() if kind == "parquet" else None
    if kind == "csv":
        rows = batch(lines * 3, "--format", kind).column("x")
        assert rows[:9] == ["1.10", "-0", "NaN", "null", "", "", "{}", '"é\né\\', "😀"]
    rows = rows or Path("out").read_bytes().splitlines()
    assert rows == rows[: len(tails)] * 3
    assert "54 rows: 36 ok, 18 invalid" in batch(lines * 3).err


def test_records_with_ever_new_keys_become_text_in_parquet(batch):
    values = [{str(n): n} for n in range(5000)]
    text = "".join(json.dumps({"start": 1, "end": 2, "x": x}) + "\n" for x in values)
    batch(text, "-o", "out.parquet")
    assert pq.read_table("out.parquet")["x"].to_pylist() == list(map(json.dumps, values))


def test_synonyms_in_parquet(batch):
    done = batch(parquet({"source": [0], "Goal": ["b2"], "walls": [["b3", "c2"]]}))
    assert done.column("status") == ["unreachable"]


def test_a_parquet_page_with_a_wrong_checksum(batch):
    options = {"compression": "none", "write_statistics": False, "write_page_checksum": True}
    data = parquet({"start": ["g2"], "end": ["a8"]}, **options)
    assert batch(data).status == 0
    assert "checksum" in batch(data.replace(b"g2", b"g3", 1)).refusal()


def test_the_limit_on_a_parquet_row(batch):
    notes = pa.DictionaryArray.from_arrays([0] * 1000, ["y" * 100_000])
    columns = {"start": ["g2"], "end": ["a8"], "notes": pa.ListArray.from_arrays([0, 1000], notes)}
    assert "over 16 MiB, the limit" in batch(parquet(columns, store_schema=False)).refusal()


def test_parquet_intervals_keep_their_bytes(batch):
    duckdb = pytest.importorskip("duckdb")
    duckdb.sql("copy (select 'g2' as start, 'a8' as \"end\", interval 3 day as x) to 'x.parquet'")
    assert batch(Path("x.parquet").read_bytes()).column("x") == ["0x000000000300000000000000"]


@pytest.mark.parametrize("filling", ['"' + "x" * (32 << 20) + '"', "0," * 2_000_000 + "0"], ids=len)
def test_the_limits_on_a_document(batch, filling):
    assert "is past the limit" in batch(f'[{{"start": 1, "x": [{filling}]}}]').refusal()


@pytest.mark.parametrize("shape", ["dictionary", "text", "list", "record"])
def test_long_values_in_a_parquet_dictionary_take_little_memory(batch, shape):
    """Decoded all at once, they would take 200 MB."""
    notes = pa.DictionaryArray.from_arrays([0] * 300 + [1] * 2000, ["x", "y" * 100_000])
    if shape == "list":
        notes = pa.ListArray.from_arrays([0, 0, *range(2, 2301)], notes)
    elif shape == "record":
        notes = pa.StructArray.from_arrays([pa.array(range(2300)), notes], ["n", "note"])
    columns = {"start": ["g2"] * 2300, "end": ["a8"] * 2300, "note": notes}
    Path("in").write_bytes(parquet(columns, store_schema=shape == "dictionary"))
    script = """if True:
        import pyarrow, knightfast._cli.main as cli
        assert cli.main(["batch", "in", "--within", "0", "--workers", "1", "-o", "out"]) == 0
        print(pyarrow.default_memory_pool().max_memory())
    """
    assert int(run(sys.executable, "-c", script)) < 100e6

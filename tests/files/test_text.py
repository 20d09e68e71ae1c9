"""Text as people save it gives the answers of a clean file, or a message that says why not."""

import bz2
import codecs
import csv
import gzip
import io
import re
import zipfile

import pyarrow as pa
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from knightfast._files.answering.answers import Answerer
from knightfast._files.reading import quoting, source
from knightfast._files.reading import text as text_module

CLEAN = "start,end,blocked,note\ng2,a8,,café\na1,b2,b3 c2,1.10\na1,h8,,00008\n"
DISTANCES = ["4", "", "6"]
FEN = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq -"


def zstd(data):
    return pa.compress(data, "zstd", asbytes=True)


def pzstd(data):
    """A frame behind a skippable one that gives its size, as in the Lichess dump."""
    frame = zstd(data)
    return b"\x50\x2a\x4d\x18\x04\0\0\0" + len(frame).to_bytes(4, "little") + frame


SAME_OUTPUT = {
    "bom": codecs.BOM_UTF8 + CLEAN.encode(),
    "utf-16": CLEAN.encode("utf-16"),
    "utf-16 big-endian": codecs.BOM_UTF16_BE + CLEAN.encode("utf-16-be"),
    "utf-16 unmarked": CLEAN.encode("utf-16-le"),
    "utf-32": CLEAN.encode("utf-32"),
    "windows-1252": CLEAN.encode("cp1252"),
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "mixed ends": CLEAN.replace("\n", "\r\n", 2),
    "no final end": CLEAN.rstrip(),
    "ctrl-z": CLEAN + "\x1a",
    "empty rows": "\n" + CLEAN.replace("\n", "\n\n  \n,,,\n,\n,,,,,,\n"),
    "semicolons": CLEAN.replace(",", ";"),
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "sep line": "sep=:\r\n" + CLEAN.replace(",", ":"),
    "title": "Knight routes from here to there\n\n" + CLEAN,
    "padded title": "Routes,,,\n,,,\n" + CLEAN,
    "metadata": "From,2024-01-01\nTo,2024-02-01\nTarget,e5\n" + CLEAN,
    "title with commas": "One, two, three\n" + CLEAN.replace(",", ";"),
    "all quoted": '"' + CLEAN.replace(",", '","').replace("\n", '"\n"')[:-1],
    "spaces round quotes": CLEAN.replace("b3 c2", ' "b3 c2" '),
    "rows end in a separator": CLEAN.replace("\n", ",\n").replace(",\n", "\n", 1),
    "gzip": gzip.compress(CLEAN.encode()),
    "bz2": bz2.compress(CLEAN.encode("utf-16")),
    "zstd": zstd(CLEAN.encode()),
}


@pytest.mark.parametrize("name", ["in.csv", "-"])
@pytest.mark.parametrize("variant", SAME_OUTPUT)
def test_the_same_output_as_a_clean_file(batch, variant, name):
    done = batch(SAME_OUTPUT[variant], "--format", "csv", name=name)
    assert done.status == 0
    assert done.out == (
        "start,end,blocked,note,distance,status\n"
        "g2,a8,,café,4,ok\na1,b2,b3 c2,1.10,,unreachable\na1,h8,,00008,6,ok\n"
    )


@pytest.mark.parametrize(
    "text",
    [
        CLEAN.upper(),
        CLEAN.replace(",", " , "),
        CLEAN.replace("start,end", "From,To"),
        "start,end,blocked\ng2,a8\na1,b2,b3 c2\na1,h8\n",
        "start;end;blocked\ng2;a8;\na1;b2;b3,c2,d4,e4,f4\na1;h8;\n",
        "g2;a8;\na1;b2;b3,c2,d4,e4,f4\na1;h8;\n",
        "knight,g2,a8\nknight,a1,b2,0x20400\nknight,a1,h8\n",
        "start end blocked\ng2 a8\na1\tb2  b3,c2\n A1 H8 \n",
    ],
)
def test_the_same_answers_as_a_clean_file(batch, text):
    done = batch(text, "--format", "csv")
    assert (done.status, done.column("distance")) == (0, DISTANCES)


def test_titles_are_dropped_with_a_note(batch):
    assert "dropped 1 title row above the header: 'Routes'" in batch("Routes,,,\n" + CLEAN).err


def test_pair_lines(batch):
    done = batch("z9 a1\ng2 a8\n\n  a1\th8\r\na1\nb1 c3 d4\n", name="pairs.txt")
    assert [row[:3] for row in done.rows()] == [
        ["start", "end", "distance"],
        ["z9", "a1", ""],
        ["g2", "a8", "4"],
        ["a1", "h8", "6"],
        ["a1", "", ""],
        ["b1", "c3 d4", ""],
    ]
    assert "3 invalid (lines 1, 5, 6)" in done.err


@pytest.mark.parametrize("name", ["in.epd", "-"])
@pytest.mark.parametrize(
    "tail", ["", " 0 1", ' bm e4; id "a, b";', " 0 1; D1 20; D2 400", " ; bm e4 ; id x", ' c0 "']
)
def test_an_epd_line_is_one_cell(batch, tail, name):
    done = batch(f"{FEN}{tail}\0\r\n" * 3 + "\0\n", "--target", "e5", name=name)
    assert done.rows() == [
        ["fen", "distance", "best_knight", "status"],
        *[[FEN + tail, "2", "g1", "ok"]] * 3,
    ]


def test_a_broken_first_line_is_not_taken_for_a_header(batch):
    done = batch(f"nonsense\n{FEN}\n", "--target", "e5", name="-")
    assert (done.status, done.column("fen")) == (1, ["nonsense", FEN])


@pytest.mark.parametrize("separator", ",;\t|")
def test_a_table_that_begins_with_a_fen_is_not_epd(batch, separator):
    done = batch(f"{FEN}{separator}e5\n{FEN}{separator}c3\n", name="-")
    assert done.column("distance", separator) == ["2", "1"]


@pytest.mark.usefixtures("small_pieces")
def test_windows_1252_that_first_appears_late(batch):
    data = b"start,end,note\n" + "g2,a8,é\n".encode() + b"g2,a8,x\n" * 200 + b"g2,a8,\x80\xe9\x81\n"
    done = batch(data, name="-")
    assert done.column("note") == ["é", *["x"] * 200, "€é\x81"]
    assert "line 203: text that is not UTF-8 was read as Windows-1252" in done.err


@pytest.mark.usefixtures("small_pieces")
@pytest.mark.parametrize("later", ["x", '"quoted, properly"', '""'])
def test_a_stray_quote_swallows_no_rows(batch, later):
    done = batch('start,end,note\ng2,a8,"stray\n' + "a1,h8,x\n" * 100 + f"b1,c3,{later}\n")
    assert done.column("distance") == ["4", *["6"] * 100, "1"]
    assert done.column("note")[0] == '"stray'
    assert "line 2: a quote that is never closed" in done.err


def test_quotes_that_do_not_enclose_a_cell_stay(batch):
    done = batch('start,end,note\ng2,a8,"Best" move\ng2,a8,5" tall\n')
    assert done.column("note") == ['"Best" move', '5" tall']
    assert "warning" not in done.err


def test_two_stray_quotes_that_pair_up_are_reported(batch):
    done = batch('start,end,note\ng2,a8,"stray\na1,h8,x\nb1,c3,5"\nb1,c3,"a, b,\nand c"\n')
    assert "line 2: a quoted cell holds lines that look like rows" in done.err


@pytest.mark.usefixtures("small_pieces")
@pytest.mark.parametrize("note", ["x", '"x"'])
def test_ragged_rows_keep_their_order_and_their_cells(batch, note):
    tails = ["", f",{note}", f",{note},y,"]
    done = batch("id,start,end,note\n" + "".join(f"{n},g2,a8{tails[n % 3]}\n" for n in range(300)))
    assert done.column("id") == [str(n) for n in range(300)]
    assert done.column("note") == ["", "x", "x,y,"] * 100
    assert done.column("status") == ["ok", "ok", "invalid: 6 cells for 4 columns"] * 100


@settings(suppress_health_check=list(HealthCheck))
@given(
    notes=st.lists(st.text('",;\r\n\t\0 é=x', max_size=12), max_size=30),
    separator=st.sampled_from(",;\t"),
    style=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    piece=st.integers(64, 300),
)
def test_cells_come_out_as_they_went_in(batch, monkeypatch, notes, separator, style, piece):
    monkeypatch.setattr(source, "PIECE", piece)
    rows = [["a", "start", "end", "b"], *([note, "g2", "a8", note[::-1]] for note in notes)]
    text = io.StringIO()
    csv.writer(text, delimiter=separator, quoting=style).writerows(rows)
    done = batch(text.getvalue(), "--verbatim")
    assert [row[:4] for row in done.rows(separator)] == rows
    assert done.status == 0


@settings(suppress_health_check=list(HealthCheck))
@given(body=st.lists(st.sampled_from([*'"",,\n\r x', "g2,a8,"]), max_size=90).map("".join))
def test_any_text_reads_alike_in_small_blocks(batch, monkeypatch, body):
    text = "start,end,note\ng2,a8,x\n" + body
    whole = batch(text)
    with monkeypatch.context() as patch:
        patch.setattr(source, "PIECE", 25)
        assert batch(text) == whole


@given(st.text('"""",,\n\r x').map("{}\n".format))
def test_cells_are_cut_as_a_pattern_of_the_rule_cuts_them(text):
    cell = re.compile(r'(?: *"((?:[^"]|"")*+)" *|([^,\r\n]*))(,|\r\n|\r|\n)')
    rows, ends = [[]], []
    for found in cell.finditer(text):
        rows[-1].append(found[2] if found[1] is None else found[1].replace('""', '"'))
        if found[3] != ",":
            rows, ends = [*rows, []], [*ends, found.end()]
    split = quoting.split_rows(text.encode(), ",")
    assert (split.cells.to_pylist(), split.ends.tolist()) == (rows[:-1], ends)


@pytest.mark.parametrize("compress", [gzip.compress, bz2.compress, zstd, pzstd])
def test_every_frame_of_a_compressed_file_is_read(batch, compress):
    data = b"id,start,end\n" + b"".join(b"%d,g2,a8\n" % n for n in range(3000))
    frames = b"".join(compress(data[at : at + 1000]) for at in range(0, len(data), 1000))
    assert batch(frames).column("id") == [str(n) for n in range(3000)]


def archive(member):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as file:
        file.writestr(member, CLEAN)
    return data.getvalue()


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('[Event "Casual"]\n\n1. e4 e5 *\n', "is PGN, which holds games; export its positions"),
        ("1. e4 e5 2. Nf3 Nc6\n", "is PGN"),
        (archive("xl/workbook.xml"), "is a workbook; save the sheet as CSV"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", "is a workbook"),
        (archive("a.csv"), "is a zip archive; unpack it"),
        (b"\xfd7zXZ\0\0", "cannot be decompressed as xz"),
        ('{\n  "start": "g2"\n}', "one JSON document, not JSON Lines"),
        ("<html><table>", "is HTML or XML"),
        (bytes(range(256)) * 4, "neither text nor Parquet"),
        (CLEAN.encode("utf-16")[:-1], "begins as UTF-16 but is damaged"),
        ("", "is empty"),
        ("\n \n", "holds no rows"),
        ("g2,a8\nstart,end\na1,h8\n", "line 2 looks like the header"),
    ],
    ids=lambda value: repr(value)[:24],
)
def test_other_things_are_named(batch, content, message):
    assert message in batch(content).refusal()


@pytest.mark.parametrize(
    "text",
    [
        '"start" "end" "blocked"\n"1" "g2" "a8" ""\n"2" "a1" "b2" "b3 c2"\n',
        '"start" "end" "blocked"\n"g2" "a8" ""\n"a1" "b2" "b3 c2"\n',
        "start\tend\tblocked\tnote\n1\tg2\ta8\t\t\n2\ta1\tb2\tb3 c2\t\n",
        '"start","end","blocked"\n"x","g2","a8",""\n"y","a1","b2","b3 c2"\n',
        ",0,1,2\n0,g2,a8,\n1,a1,b2,b3 c2\n",
        '"","V1","V2","V3"\n"1","g2","a8",""\n"2","a1","b2","b3 c2"\n',
        "_c0,_c1,_c2\ng2,a8,\na1,b2,b3 c2\n",
        "start,end,blocked,f1,f2,f3,f4\ng2,a8,,0,0,0,0\na1,b2,b3 c2,0,0,0,0\n",
    ],
)
def test_headers_as_r_pandas_and_spark_write_them(batch, text):
    done = batch(text, "--format", "csv")
    assert (done.status, done.column("distance")) == (0, ["4", ""])


def test_row_names_are_kept_and_announced(batch):
    done = batch('"fen" "note"\n"1" "' + FEN + '" "a ""b"" c"\n', "--target", "e5")
    assert done.rows()[0][:3] == ["", "fen", "note"]
    assert done.rows()[1] == ["1", FEN, 'a "b" c', "2", "g1", "ok"]
    assert "reading column 1 as row names" in done.err


def test_lists_are_blockers_and_not_an_end_that_the_target_replaces(batch):
    done = batch("a1,b3 c2\na1,b3\na1,c2\n", "--target", "b3")
    assert done.column("distance") == ["", "", "1"]


@pytest.mark.parametrize(("name", "cell"), [("side", "black"), ("moves", "e2e4")])
def test_a_column_that_looks_like_a_rule_is_reported_as_unread(batch, name, cell):
    assert f"the column '{name}' is not read" in batch(f"fen,to,{name}\n{FEN},e5,{cell}\n").err


@pytest.mark.parametrize("note", ["x", "two\r\nlines"])
def test_short_rows_under_a_wide_header_come_in_small_blocks(batch, monkeypatch, note):
    monkeypatch.setattr(text_module, "MAX_CELLS", 700)
    sizes, answer = [], Answerer.__call__
    monkeypatch.setattr(
        Answerer,
        "__call__",
        lambda self, block: sizes.append(len(block.lines)) or answer(self, block),
    )
    cell = note if note == "x" else f'"{note}"'
    done = batch("start,end,note" + "," * 97 + "\n" + f"g2,a8,{cell}\r\n" * 30 + "z9,a8\n")
    assert sorted(sizes) == [3, 7, 7, 7, 7]
    assert done.column("note") == [note] * 30 + [""]
    assert f"line {2 + 30 * len(note.splitlines())}: start must be" in done.err

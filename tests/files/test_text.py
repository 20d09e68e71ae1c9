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
    assert "dropped 1 line at the top: 'Routes,,,'" in batch("Routes,,,\n" + CLEAN).err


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
)
def test_cells_come_out_as_they_went_in(batch, notes, separator, style):
    rows = [["a", "start", "end", "b"], *([note, "g2", "a8", note[::-1]] for note in notes)]
    text = io.StringIO()
    csv.writer(text, delimiter=separator, quoting=style).writerows(rows)
    done = batch(text.getvalue(), "--verbatim")
    assert [row[:4] for row in done.rows(separator)] == rows
    assert done.status == 0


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
        (
            archive("xl/workbook.xml"),
            "is a workbook; unpack an archive, and save anything else as CSV",
        ),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", "is a workbook"),
        (archive("a.csv"), "is zip; unpack"),
        (b"\xfd7zXZ\0\0", "cannot be decompressed as xz"),
        ('{\n  "start": "g2"\n}', "one JSON document, not JSON Lines"),
        ("<html><table>", "is HTML"),
        (bytes(range(256)) * 4, "is binary"),
        (CLEAN.encode("utf-16")[:-1], "is not valid utf-16"),
        ("", "holds no rows"),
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


@settings(suppress_health_check=list(HealthCheck))
@given(body=st.text('"""",,\n\r x').map("{}\n".format))
def test_cells_are_cut_as_a_pattern_of_the_rule_cuts_them(batch, body):
    cell = re.compile(r'(?: *"((?:[^"]|"")*+)" *|([^,\r\n]*))(,|\r\n|\r|\n)')
    rows = [[]]
    for found in cell.finditer(body):
        rows[-1].append(found[2] if found[1] is None else found[1].replace('""', '"'))
        rows += [[]] * (found[3] != ",")
    width = 2 + body.count(",")
    expected = [row + [""] * (width - len(row)) for row in rows if "".join(row).strip()]
    header = "sep=,\nstart,end" + "," * (width - 2)
    done = batch(f"{header}\ng2,a8\n{body}", "--verbatim")
    assert [row[:width] for row in done.rows()[2:]] == expected


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_rows_are_whole_wherever_a_block_ends(batch, newline):
    """Each row is 37 bytes or so, and nearly all of it lies inside quotes."""
    note = f'a{newline}"b",{newline}' + "c" * 20
    row = 'g2,a8,"' + note.replace('"', '""') + f'"{newline}'
    done = batch(f"start,end,note{newline}" + row * 90_000 + f'z9,a8,"open{newline}a1,h8,x')
    assert done.column("note") == [note] * 90_000 + ['"open', "x"]
    assert "line 270002: start must be" in done.err


def test_short_rows_under_a_wide_header(batch):
    done = batch("start,end" + "," * 998 + "\n" + "g2,a8\n" * 3000 + "z9,a8\n")
    assert done.out.count("g2,a8" + "," * 998 + ",4,ok\n") == 3000
    assert "line 3002: start must be" in done.err


@pytest.mark.parametrize("lines_before", [0, 3000])
@pytest.mark.parametrize(("encoding", "name"), [("cp1251", "Карпов"), ("cp1252", "Hübner café")])
def test_an_encoding_is_told_however_late_it_shows(batch, encoding, name, lines_before):
    text = "start,end,note\n" + f"g2,a8,{'x' * 1000}\n" * lines_before + f"g2,a8,{name}\n"
    done = batch(text.encode(encoding), name="-")
    assert (done.status, done.column("note")[-1]) == (0, name)
    assert f"read standard input as {encoding}" in done.err


def test_an_encoding_can_be_named(batch):
    data = "start,end,note\ng2,a8,Łódź\n".encode("cp1250")
    assert batch(data, "--encoding", "cp1250").column("note") == ["Łódź"]
    assert "line 2 of in.csv is not valid utf-8" in batch(data, "--encoding", "utf-8").refusal()
    assert "encoding must be" in batch(data, "--encoding", "klingon").refusal()


@pytest.mark.parametrize("between", ["a1,h8,x\n", ""])
def test_rows_that_two_stray_quotes_have_joined_are_invalid(batch, between):
    done = batch(f'start,end,note\ng2,a8,"stray\n{between}b1,c3,5"\nb1,c3,"a, b,\nand c"\n')
    assert (done.status, done.column("distance")) == (1, ["", "1"])
    assert "line 2: two stray quotes have joined several rows" in done.err

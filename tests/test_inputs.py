"""Compression and encodings: the content comes whole and in bounded blocks, or not at all."""

import bz2
import gzip
import io
import lzma
import os
import random
import sys
import tarfile
import zipfile
import zlib

import pytest

from knightfast._inputs import BLOCK, format_of, inputs

if sys.version_info >= (3, 14):
    from compression import zstd as zstandard
else:
    from backports import zstd as zstandard

TEXT = b"".join(b"%d. e4 e5\n" % n for n in range(300))
SKIPPABLE = b"\x50\x2a\x4d\x18\x03\0\0\0abc"


def zstd(data):
    return zstandard.compress(data, options={zstandard.CompressionParameter.checksum_flag: 1})


def zstd_long(data):
    """As `zstd --long=31` packs a pipe."""
    packer = zstandard.ZstdCompressor(options={zstandard.CompressionParameter.window_log: 31})
    return packer.compress(data) + packer.flush()


PACKERS = [gzip.compress, bz2.compress, lzma.compress, zstd]


def opened(source, **options):
    source = io.BytesIO(source) if isinstance(source, bytes) else source
    return inputs(source, suffixes=(".pgn",), **options)


def blocks(data):
    for each in opened(data):
        yield from each.blocks()


def text_of(data, encoding=None):
    each = next(opened(data))
    return b"".join(each.text(encoding)).decode(), each.encoding.name


def content(data):
    return b"".join(blocks(data))


def archive(**members):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as file:
        for name, member in members.items():
            file.writestr(name, member)
    return data.getvalue()


def members(data):
    return [b"".join(each.blocks()) for each in opened(data)]


@pytest.mark.parametrize("pack", [bytes, *PACKERS])
def test_streams_follow_one_another(pack):
    assert content(pack(TEXT) + pack(b"") + pack(b"end")) == TEXT + b"end"
    assert content(pack(b"")) == b""


@pytest.mark.parametrize(
    "data",
    [
        gzip.compress(TEXT) + bytes(5000),
        lzma.compress(TEXT) + bytes(8),
        SKIPPABLE + zstd(TEXT) + SKIPPABLE,
        zstd_long(TEXT),
    ],
    ids=["padded gzip", "padded xz", "skippable frames", "long window"],
)
def test_unusual_but_valid_streams_are_read(data):
    assert content(data) == TEXT


@pytest.mark.parametrize("pack", [gzip.compress, zstd])
def test_blocks_are_bounded_however_well_the_content_packs(pack):
    data = random.Random(1).randbytes(1_200_000) + bytes(9_000_000)
    found = list(blocks(pack(data)))
    assert b"".join(found) == data
    assert max(map(len, found)) <= 2 * BLOCK


@pytest.mark.parametrize("pack", PACKERS)
def test_a_stream_cut_anywhere_raises(pack):
    first = pack(TEXT)
    data = first + pack(TEXT[:50])
    for length in set(range(10, len(data))) - {len(first)}:
        with pytest.raises(ValueError, match="cut short or damaged"):
            content(data[:length])


@pytest.mark.parametrize("pack", PACKERS)
def test_damage_never_changes_the_content_silently(pack):
    data = pack(TEXT[:200]) * 2
    for at in range(10, len(data)):
        try:
            found = content(data[:at] + bytes([data[at] ^ 4]) + data[at + 1 :])
        except ValueError:
            continue
        assert found == TEXT[:200] * 2


def test_zip_members_come_in_order():
    names = {"b.PGN": b"1", "readme.txt": b"2", "__MACOSX/._a.pgn": b"3", "x/a.pgn": b"4"}
    names |= {"x/._a.pgn": b"5", "c.pgn.gz": gzip.compress(b"6")}
    assert members(archive(**names)) == [b"1", b"4", b"6"]
    assert members(other := archive(readme=b"1")) == [other]


def test_a_damaged_zip_never_loses_a_member_silently():
    data = archive(**{"a.pgn": TEXT[:90], "b.pgn": TEXT[:40]})
    for at in range(4, len(data)):
        with pytest.raises(ValueError, match="cut short or damaged"):
            members(data[:at])
        for bit in (1, 4, 64):
            try:
                found = members(data[:at] + bytes([data[at] ^ bit]) + data[at + 1 :])
            except ValueError:
                continue
            assert found == [TEXT[:90], TEXT[:40]], at


@pytest.mark.parametrize("pack", PACKERS)
@pytest.mark.parametrize("tail", [lambda packed: packed[:9], lambda packed: b"x" + packed[1:]])
def test_all_before_the_damage_comes_first(pack, tail):
    found = []
    with pytest.raises(ValueError, match="cut short or damaged"):
        found.extend(blocks(pack(TEXT) + tail(pack(TEXT))))
    assert b"".join(found) == TEXT


def test_a_cut_stream_gives_all_that_it_holds():
    cut, found = gzip.compress(TEXT + TEXT)[:-20], []
    with pytest.raises(ValueError, match="cut short or damaged"):
        found.extend(next(opened(cut)).text())
    assert b"".join(found) == zlib.decompressobj(31).decompress(cut)


def test_folders_patterns_and_lists(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    os.makedirs("all/b.pgn")
    files = {"c.PGN.gz": gzip.compress(b"3"), "a[1].pgn": b"1", "b.pgn/a.pgn": b"2", "._a.pgn": b""}
    for name, data in {**files, "d.zip": archive(**{"a.pgn": b"4"}), "e.txt": b"5"}.items():
        (tmp_path / "all" / name).write_bytes(data)
    assert members("all") == [b"1", b"2", b"3", b"4"]
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(b"6")))
    assert members(["all/*.txt", "-", "all/a[1].pgn", io.StringIO("7")]) == [b"5", b"6", b"1", b"7"]
    assert [each.name for each in opened("all/d*")] == [
        f"'a.pgn' in {os.path.join('all', 'd.zip')}"
    ]
    os.mkdir("none")
    for source, message in ("none", "holds no .pgn file"), ("none/*", "no file matches"):
        with pytest.raises(FileNotFoundError, match=message):
            members(source)


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_any_input_can_be_made_seekable(pack, tmp_path):
    (path := tmp_path / "a").write_bytes(pack(TEXT))
    for each in opened([path, io.BytesIO(pack(TEXT))]):
        assert each.seekable().read() == TEXT


def test_a_file_that_changes_raises(tmp_path):
    (path := tmp_path / "a").write_bytes(TEXT)
    each = opened(path)
    next(each)
    path.write_bytes(b"less")
    with pytest.raises(ValueError, match="changed while it was read"):
        next(each)


def test_short_reads_and_an_empty_pipe_give_whole_blocks():
    class Trickle:
        parts = iter([None, "Wei", None, None, "ß wins", ""])

        def read(self, size):
            return next(self.parts)

    assert list(blocks(Trickle())) == ["Weiß wins".encode()]


@pytest.mark.parametrize("mark", ["", "\ufeff"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"])
def test_unicode_becomes_utf8(encoding, mark):
    text = '[White "Weiß"]\n' + "Карпов\n" * 9
    assert text_of((mark + text).encode(encoding))[0] == text
    assert text_of((mark + text).encode(encoding), encoding)[0] == text
    assert format_of((mark + text).encode(encoding)) is None


@pytest.mark.parametrize("line_end", ["\n", " "])
@pytest.mark.parametrize("before", [0, BLOCK - 1, BLOCK + 300_000])
@pytest.mark.parametrize(
    ("word", "encoding"), [("Ólafsson", "cp1252"), ("Карпов", "cp1251"), ("Карпов", "utf-8")]
)
def test_the_first_accent_tells_the_encoding_however_late(word, encoding, before, line_end):
    text = (f"g2,a8,x{line_end}" * (before // 8)).ljust(before) + word
    assert text_of(text.encode(encoding)) == (text, encoding)


@pytest.mark.parametrize("line", ["{}", "g2,a8,,{}\r\n", '[White "{}"]\n'])
@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("cp1252", "café|José|Weiß|Größe|Þórður|Jääskeläinen|AÇÃO|à Paris|é|½-½|20°|“best”|€5"),
        ("cp1251", "Таль|Ян|Уфа|ФИДЕ|Пётр|Київ|да|Петров И.|ход Кf3|Кубок FIDE|Тур 3"),  # noqa: RUF001
    ],
)
def test_one_short_name_tells_the_encoding(encoding, names, line):
    for text in map(line.format, names.split("|")):
        assert text_of(text.encode(encoding)) == (text, encoding)
        assert text_of(text.encode()) == (text, "utf-8")


@pytest.mark.parametrize("line_end", [b"\n", b"\r\n", b"\r"])
def test_a_byte_that_does_not_decode_raises_with_its_line(line_end):
    lines = ["Müller".encode(), b"x" * (BLOCK - 8 - len(line_end)), b"", b"M\xfcller"]
    with pytest.raises(ValueError, match=r"line 4 of the input is not valid utf-8.*--encoding"):
        text_of(line_end.join(lines))


def test_cut_utf16_raises():
    with pytest.raises(ValueError, match="line 2 of the input is not valid utf-16"):
        text_of("g2 a8\ng2 a8".encode("utf-16")[:-1])


def test_the_encoding_can_be_given():
    assert text_of("Łódź".encode("cp1250"), "Windows-1250") == ("Łódź", "cp1250")
    for name in ("klingon", "hex"):
        with pytest.raises(ValueError, match="encoding must be"):
            text_of(b"", name)


@pytest.mark.parametrize(
    ("head", "name"),
    [
        (b"PAR1\x15", "Parquet"),
        (b'{"games": [{"pgn": "1. e4"}]}', "JSON"),
        ('[\n {"a": 1}]'.encode("utf-16"), "JSON"),
        (b'\xef\xbb\xbf{"a": 1}\r\n{"a": 2}', "NDJSON"),
        (tarfile.TarInfo("a.pgn").tobuf(), "tar"),
        (tarfile.TarInfo("a.pgn").tobuf(tarfile.GNU_FORMAT), "tar"),
        (archive(**{"xl/workbook.xml": b""}), "a workbook"),
        (archive(a=b""), "zip"),
        (bytes(range(256)), "binary"),
        (b'{"A quote" opens it} 1. e4', None),
        (b'[Event "?"]', None),
        (b"", None),
    ],
    ids=lambda value: repr(value)[:20],
)
def test_formats_are_named(head, name):
    assert format_of(head) == name

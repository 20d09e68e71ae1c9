"""Compression and encodings: the content comes whole and in bounded blocks, or not at all."""

import bz2
import gzip
import io
import lzma
import random
import zipfile

import pytest
import zstandard

from knightfast import _streams

TEXT = b"".join(b"%d. e4 e5\n" % n for n in range(300))
SKIPPABLE = b"\x50\x2a\x4d\x18\x03\0\0\0abc"


def zstd(data):
    return zstandard.ZstdCompressor(write_checksum=True).compress(data)


def zstd_long(data):
    """As `zstd --long=31` packs a pipe."""
    parameters = zstandard.ZstdCompressionParameters(window_log=31, hash_log=10, chain_log=10)
    packer = zstandard.ZstdCompressor(compression_params=parameters).compressobj()
    return packer.compress(data) + packer.flush()


PACKERS = [gzip.compress, bz2.compress, lzma.compress, zstd]


def blocks(data):
    return _streams.decompressed(_streams.read_blocks(io.BytesIO(data)), "it")


def content(data):
    return b"".join(blocks(data))


def archive(**members):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as file:
        for name, member in members.items():
            file.writestr(name, member)
    return data.getvalue()


def members(data):
    return [b"".join(m.blocks) for m in _streams.zip_members(io.BytesIO(data), "it", ".pgn")]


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
    assert max(map(len, found)) <= 2 * _streams.BLOCK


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
    assert members(archive(**names)) == [b"1", b"4"]


def test_a_damaged_zip_never_loses_a_member_silently():
    data = archive(**{"a.pgn": TEXT[:90], "b.pgn": TEXT[:40]})
    for at in range(len(data)):
        with pytest.raises(ValueError, match="cut short or damaged"):
            members(data[:at])
        for bit in (1, 4, 64):
            try:
                found = members(data[:at] + bytes([data[at] ^ bit]) + data[at + 1 :])
            except ValueError:
                continue
            assert found == [TEXT[:90], TEXT[:40]], at


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32"])
def test_text_becomes_utf8(encoding):
    text = '[White "Weiß"]'
    found = _streams.narrowed(_streams.read_blocks(io.BytesIO(text.encode(encoding))))
    assert b"".join(found) == text.encode()


def test_text_files_and_short_reads_give_whole_blocks():
    class Trickle(io.StringIO):
        def read(self, size):
            return super().read(3)

    sizes = []
    assert list(_streams.read_blocks(Trickle("Weiß wins"), sizes.append)) == ["Weiß wins".encode()]
    assert sum(sizes) == 10


def test_what_is_not_utf8_is_windows_1252():
    assert [_streams.decoded("é€".encode(e)) for e in ("utf-8", "cp1252")] == ["é€", "é€"]

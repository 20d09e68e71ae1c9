"""Several files, Lichess's Parquet, `limit`, and packed games."""

import datetime
import gzip
import io
import os
import pickle
import random
import re
import sys
import zipfile

import duckdb
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from knightfast import batch, games

from game_oracle import CASES, seeded_pgn
from support import ROOT, run

ODD = """[Event "A \\"B\\""]\n[WhiteElo "0900"]\n[blackelo "1500"]\n[White ""]\n[My Tag "Карпов"]
{[%clk 0:05:00]} 1. e4 {[%eval #-3]} e5 {[%eval 0.17] [%clk 0:04:58.3]} 2. -- *

[Event "Bad"]\n[WhiteElo "?"]\n1. e4 e5\n2. Ke3 *

[FEN "4k3/8/8/3pP3/8/8/8/4K2R w"]\n1. exd6 Kd7 2. O-O *\n\n"""
NAMES = [
    "fen",
    "san",
    "next_san",
    "eval",
    "mate",
    "clock",
    "time_left",
    "move_number",
    "score",
    "speed",
    "WhiteElo",
]
TAGS = ["Event", "Site", "White", "WhiteElo", "BlackElo", "my tag", "FEN", "Round", "Variant", "No"]


def everything(source, **options):
    rows, tags, invalid = [], [], []
    for chunk in games.read(source, errors="coerce", **options):
        rows += chunk.to_arrow(*NAMES, *TAGS[4:]).to_pylist()
        tags += zip(*map(chunk.tag, TAGS), strict=True)
        invalid += chunk.invalid
    return rows, tags, invalid


def numbers(source, **options):
    return [game for chunk in games.read(source, at=0, **options) for game in chunk.game.tolist()]


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "a.pgn").write_text("1. a3 *\n1. a4 *")
    (tmp_path / "b").mkdir()
    (tmp_path / "b/b.pgn.gz").write_bytes(gzip.compress(b"1. b3 *"))
    games.pack(io.StringIO("1. c3 *\n1. c4 *"), tmp_path / "c.parquet")
    (tmp_path / "notes.txt").write_text("1. h3 *")
    return tmp_path


def test_files_are_read_in_order_and_numbered_on(folder):
    files = [folder / "a.pgn", str(folder / "b/*.gz"), folder / "c.parquet"]
    for source in (folder, files):
        table = pa.concat_tables(c.to_arrow("file") for c in games.read(source, at=1))
        assert table["game"].to_pylist() == [1, 2, 3, 4, 5]
        assert table["move"].to_pylist() == ["a2a3", "a2a4", "b2b3", "c2c3", "c2c4"]
        assert [name[-5:] for name in table["file"].to_pylist()[1:4]] == ["a.pgn", "gn.gz", "rquet"]
    for limit in range(7):
        assert numbers(folder, limit=limit) == [1, 2, 3, 4, 5][:limit]


def test_an_archive_inside_an_archive_is_not_skipped(tmp_path):
    with zipfile.ZipFile(inner := io.BytesIO(), "w") as archive:
        archive.writestr("b.pgn", "1. d4 *")
    with zipfile.ZipFile(path := tmp_path / "outer.zip", "w") as archive:
        archive.writestr("a.pgn", "1. e4 *")
        archive.writestr("inner.zip", inner.getvalue())
    with pytest.raises(ValueError, match=r"'inner\.zip' in .* is zip"):
        numbers(path)


def test_a_limit_counts_skipped_games_and_hides_later_faults():
    text = '[A "1"] 1. e4 *\n[A "2"] 1. e4 *\n[A "2"] 1. Ke2 *'
    assert numbers(io.StringIO(text), limit=2, filters=[("A", "==", 2)]) == [2]


def test_a_cancelled_download_says_how_many_games_it_has():
    cut = gzip.compress(seeded_pgn().encode())[:9000]
    with pytest.raises(ValueError, match="ends early") as error:
        numbers(io.BytesIO(cut))
    whole = int(re.search(r"the (\d+) games before that are whole", str(error.value))[1])
    assert numbers(io.BytesIO(cut), limit=whole) == list(range(1, whole + 1))
    assert whole > 2

    stored = gzip.compress(seeded_pgn().encode(), 0).replace(b'Round "1"', b'Round "9"')
    with pytest.raises(ValueError, match=r"fetch it again$"):  # any game may be the damaged one
        numbers(io.BytesIO(stored))


def test_parquet_as_lichess_publishes_it(tmp_path):
    ending = "4k3/8/8/8/8/8/4P3/4K3 b - - 0 9"
    columns = {
        "WhiteElo": pa.array([900, 2100, None, 2200], pa.int16()),
        "UTCDate": [datetime.date(2025, 5, 1)] * 4,
        "UTCTime": pa.array([datetime.time(0, 0, 7)] * 4, pa.time32("ms")),
        "Result": pa.array(["1-0", "0-1", "*", "*"]).dictionary_encode(),
        "FEN": [None, ending, None, None],
        "movetext": ["1. e4 { [%clk 0:03:00] } 1-0", "9... Kd7 0-1", '[A "b"] 1. d4 *', None],
    }
    pq.write_table(pa.table(columns), path := tmp_path / "month.parquet")
    (chunk,) = games.read(path, at=1, errors="coerce")
    assert chunk.san().tolist() == ["e4", "Kd7", "d4"]
    assert chunk.to_arrow("WhiteElo", "score", "UTCDate", "UTCTime", "clock").to_pylist()[0] == {
        **{"game": 1, "ply": 1, "move": "e2e4", "WhiteElo": 900, "score": 1, "clock": 180},
        **{"UTCDate": "2025.05.01", "UTCTime": "00:00:07"},
    }
    assert chunk.tag("A").tolist() == ["", "", "b"]
    assert chunk.invalid == [(4, 1, "movetexts must not be null")]
    assert numbers(path, filters=[("WhiteElo", ">", 2000)], limit=3) == [2]
    with pytest.raises(ValueError, match=r"game 4, line 1 of .*month\.parquet: movetexts must"):
        numbers(path)
    games.pack(path, tmp_path / "packed", errors="coerce")
    assert everything(tmp_path / "packed") == everything(path)

    pq.write_table(pa.table({"moves": ["e4"]}), path)
    with pytest.raises(ValueError, match="is not packed games and has no column 'movetext'"):
        numbers(path)


def test_parquet_of_other_types(tmp_path):
    columns = {
        "White": [b"Tal", b"Keres", None],
        "WhiteElo": [1500.0, float("nan"), 1e-5],
        "Date": [datetime.datetime(2025, 6, 1)] * 3,
        "speed": ["blitz", None, None],
        "Variant": ["Standard", None, "Atomic"],
        "movetext": ["['e4', 'e5']", '[Event "x"] 1. d4 *', "1. e4 *"],
    }
    pq.write_table(pa.table(columns), path := tmp_path / "odd.parquet")
    (chunk,) = games.read(path, at=1, errors="coerce")
    tags = [chunk.tag(name).tolist() for name in list(columns)[:4]]
    assert tags == [["Tal", "Keres"], ["1500", ""], ["2025.06.01"] * 2, ["blitz", ""]]
    assert chunk.invalid == [(3, 1, "the variant 'Atomic' has other moves than chess")]
    pq.write_table(pa.table({"movetext": [{"a": 1}]}), path)
    with pytest.raises(ValueError, match=r"the movetext of .*odd\.parquet must be text"):
        numbers(path)


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_forked_processes_read_their_own_columns(varied):
    script = f"""if True:
        import multiprocessing
        from knightfast import games
        chunks = list(games.read([{str(varied[1])!r}] * 20, at=0, errors="coerce"))
        def tags(_):
            return [[c.tag(n).tolist() for n in ("White", "Event", "Round")] for c in chunks]
        with multiprocessing.get_context("fork").Pool(4) as pool:
            print(pool.map(tags, range(4), 1) == [tags(0)] * 4)
    """
    assert run(sys.executable, "-c", script).strip() == "True"


def test_too_many_different_tags_are_refused(tmp_path):
    text = "".join(f'[T{number} "x"] *\n' for number in range(1001))
    with pytest.raises(ValueError, match="over 1,000 different tags, the limit"):
        games.pack(io.StringIO(text), tmp_path / "packed")


def test_replay_takes_a_column_of_lists():
    lists = [["e4", "e5"], [], ["g1f3"]]
    for column in (lists, pa.array(lists), pl.Series(lists), pl.Series(lists).to_pandas()):
        assert games.replay(column).moves().tolist() == ["", "e2e4", "e7e5", "", "", "g1f3"]


@pytest.fixture(scope="module")
def varied(tmp_path_factory):
    """A folder with every case, and the same packed."""
    folder = tmp_path_factory.mktemp("varied")
    (folder / "odd.pgn").write_text(ODD + seeded_pgn(), encoding="utf-8")
    source = [folder / "odd.pgn", CASES]
    games.pack(source, folder / "packed.parquet", errors="coerce")
    return source, folder / "packed.parquet"


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"at": "last", "workers": 3},
        {"limit": 40, "at": 3},
        {"filters": [("Event", "!=", "Case")]},
    ],
    ids=str,
)
def test_a_packed_file_reads_as_its_source_does(varied, options):
    source, packed = varied
    assert everything(packed, **options) == everything(source, **options)


def test_packed_games_are_input_like_any_other(varied, tmp_path):
    _, packed = varied
    expected = everything(packed, at=2)
    assert games.pack(packed, tmp_path / "again", errors="coerce").invalid == len(expected[2])
    with zipfile.ZipFile(tmp_path / "in.zip", "w") as archive:
        archive.write(packed, "games.parquet")
    streams = [io.BytesIO(packed.read_bytes()), io.BytesIO(gzip.compress(packed.read_bytes()))]
    for each in (tmp_path / "again", tmp_path / "in.zip", *streams):
        assert everything(each, at=2) == expected
    with pytest.raises(ValueError, match=r"game 2, line 11 of .*: White's move 2 \('Ke3'\)"):
        numbers(packed)


def test_a_filtered_pack_keeps_the_numbers_of_its_source(tmp_path):
    text = "".join(f'[Round "{n}"] 1. e4 *\n' for n in range(1, 10))
    done = games.pack(io.StringIO(text), path := tmp_path / "p", filters=[("Round", "in", [2, 5])])
    assert done == (2, 0, 2)
    assert numbers([path, path]) == [2, 5, 11, 14]
    assert numbers(path, limit=4) == [2]
    assert games.pack(io.StringIO(text), path, filters=[("Round", "==", 0)]) == (0, 0, 0)
    assert numbers(path, filters=[("Round", "==", 2)]) == []


def test_many_row_groups_on_any_number_of_workers(tmp_path):
    game = '[Round "{}"]\n[Site "{}"]\n1. Nf3 {{ [%clk 0:00:{:02}] }} Nf6 *\n'
    text = "".join(game.format(n, "x" * 9000, n % 60) for n in range(3000))
    for workers in (1, 3):
        games.pack(io.StringIO(text), path := tmp_path / str(workers), workers=workers)
        assert pq.read_metadata(path).num_row_groups > 1
        chunks = list(games.read(path, at=1, workers=workers))
        path.unlink()  # a chunk reads its clocks and tags only now
        found = [
            row for c in chunks for row in zip(c.game, c.number("Round"), c.clock, strict=True)
        ]
        assert found == [(n + 1, n, n % 60) for n in range(3000)]
        assert pickle.loads(pickle.dumps(chunks[-1])).tag("Round")[-1] == "2999"


def test_others_can_query_and_decode_it(tmp_path):
    games.pack(ROOT / "examples/games.pgn", path := tmp_path / "games.parquet")
    query = f"select count(*), max(WhiteElo), sum(plies) from '{path}'"
    frame = pl.read_parquet(path)
    assert duckdb.sql(query).fetchall() == [(12, frame["WhiteElo"].max(), frame["plies"].sum())]
    (chunk,) = games.read(path, at=1)
    first = int.from_bytes(frame["moves"][0][2:4], "little")
    assert (first % 64, first // 64) == (chunk.from_square[0], chunk.to_square[0])


def test_a_file_of_version_1_opens_whole():
    rows, tags, invalid = everything(ROOT / "tests/cases/stored/packed-1.parquet")
    assert (rows, tags, invalid) == everything(io.StringIO(ODD))
    assert rows[-1]["fen"] == "8/3k4/3P4/8/8/8/8/5RK1 b - - 2 2"


def test_a_later_version_is_refused_by_name(tmp_path):
    table = pa.table({"anything": [1]}).replace_schema_metadata({"knightfast.version": "2"})
    pq.write_table(table, tmp_path / "later")
    with pytest.raises(ValueError, match=r"format version 2, and this knightfast reads up to"):
        numbers(tmp_path / "later")


def test_damage_raises_or_changes_nothing():
    data = (ROOT / "tests/cases/stored/packed-1.parquet").read_bytes()
    expected, generator, raised = everything(io.BytesIO(data)), random.Random(20), 0
    for at in generator.sample(range(4, len(data)), 150):
        flipped = data[:at] + bytes([data[at] ^ 1 << generator.randrange(8)]) + data[at + 1 :]
        try:
            assert everything(io.BytesIO(flipped)) == expected, at
        except ValueError:
            raised += 1
        with pytest.raises(ValueError, match="damaged or cut short"):
            numbers(io.BytesIO(data[:at]))
    assert raised > 40


@pytest.mark.parametrize(
    ("column", "value"),
    [
        ("moves", b"\0\0\x1c\x09"),  # from an empty square
        ("moves", b"\0\0\x0c\xf7"),  # of no known sort
        ("moves", b"\0\0\x0c"),
        ("moves", None),
        ("plies", 2),
        ("start", "junk"),
        ("game", 2),
        ("clock", [1.0, 2.0, 3.0]),
    ],
)
def test_a_file_with_good_checksums_and_bad_content_raises(tmp_path, column, value):
    games.pack(io.StringIO("1. e4 *"), path := tmp_path / "packed")
    table, metadata = pq.read_table(path), pq.read_metadata(path).metadata
    place, field = table.column_names.index(column), table.field(column)
    pq.write_table(table.replace_schema_metadata(metadata), path)
    assert numbers(path) == [1]
    table = table.set_column(place, field, pa.array([value], field.type))
    pq.write_table(table.replace_schema_metadata(metadata), path)
    with pytest.raises(ValueError, match="damaged or cut short"):
        everything(path)
    if column != "clock":
        with pytest.raises(ValueError, match="packed is damaged or cut short"):
            [batch.position_distance(chunk.boards, "e4") for chunk in games.read(path)]


def test_packing_is_atomic_and_never_writes_over_a_source(folder, capsys):
    packed, before = folder / "c.parquet", sorted(folder.iterdir())
    old = packed.read_bytes()
    with pytest.raises(ValueError, match="game 2, line 2"):
        games.pack(io.StringIO("1. e4 *\n1. Ke2 *"), packed)
    with packed.open("rb") as file:
        for source in (packed, folder, str(folder / "*.parquet"), [folder / "a.pgn", file]):
            with pytest.raises(ValueError, match="is one of the sources"):
                games.pack(source, packed)
    with pytest.raises(ValueError, match="named as Parquet"):
        games.pack(packed, folder / "a.pgn")
    assert (packed.read_bytes(), sorted(folder.iterdir())) == (old, before)
    assert games.pack(folder, folder / "all.parquet", progress=True).games == 5
    assert capsys.readouterr().err.count("100%") >= 3

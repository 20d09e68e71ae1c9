"""`read`, `replay` and `Chunk`: sources, arguments, columns, and the cutting of a stream."""

import bz2
import gzip
import io
import lzma
import pickle
import signal
import sys
import tarfile
import threading
import tracemalloc
import zipfile

import chess
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import knightfast as kf
from knightfast import batch, games
from knightfast._inputs import Input

from game_oracle import CASES, outcome, read, rows_of, seeded_pgn
from support import ROOT, run

TWO = (
    '[White "A"]\n[Note ""]\n\n1. e4 { [%eval 0.5] [%clk 0:01:00] } -- { [%eval #-3] } 2. Nf3 *\n\n'
    '[White "B"]\n\n1. d4 *\n'
)


def zipped(**members):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as file:
        for name, text in members.items():
            file.writestr(f"{name}.pgn", text)
    return data.getvalue()


def zstd(data):
    return pa.compress(data, "zstd", asbytes=True)


PACKERS = [gzip.compress, bz2.compress, lzma.compress, zstd, lambda x: zipped(a=x)]


class Pipe:
    def __init__(self, data):
        self.read = io.BytesIO(data).read


def test_the_columns_of_a_chunk():
    (chunk,) = read(TWO)
    assert repr(chunk) == "<Chunk of 6 positions, from games 1 to 2>"
    for name, dtype, values in [
        ("game", np.int64, [1, 1, 1, 1, 2, 2]),
        ("ply", np.int32, [0, 1, 2, 3, 0, 1]),
        ("from_square", np.int8, [-1, 12, -1, 6, -1, 11]),
        ("to_square", np.int8, [-1, 28, -1, 21, -1, 27]),
        ("eval", np.float32, [np.nan, 0.5, *[np.nan] * 4]),
        ("mate", np.int16, [0, 0, -3, 0, 0, 0]),
        ("clock", np.float32, [np.nan, 60, *[np.nan] * 4]),
    ]:
        np.testing.assert_array_equal(getattr(chunk, name), np.array(values, dtype), strict=True)
    assert chunk.moves().tolist() == ["", "e2e4", "0000", "g1f3", "", "d2d4"]
    assert chunk.tag("white").tolist() == [*"AAAABB"]
    assert chunk.boards[5] == kf.Position("startpos moves d2d4")
    assert chunk.moves().dtype == chunk.fens().dtype == chunk.tag("Black").dtype == object
    assert rows_of([pickle.loads(pickle.dumps(chunk))]) == rows_of([chunk])


def test_to_arrow():
    (chunk,) = read(TWO, at=range(3))
    found = batch.position_distance(chunk.boards, "e5").distance
    table = chunk.to_arrow("Note", "fen", "eval", "mate", "clock", "FEN", distance=found)
    table.validate(full=True)
    assert table.to_pydict() == {
        "game": [1, 1, 1, 2, 2],
        "ply": [0, 1, 2, 0, 1],
        "move": [None, "e2e4", "0000", None, "d2d4"],
        "Note": ["", "", "", None, None],
        "fen": chunk.fens().tolist(),
        "eval": [None, 0.5, None, None, None],
        "mate": [None, None, -3, None, None],
        "clock": [None, 60, None, None, None],
        "FEN": [None] * 5,
        "distance": found.tolist(),
    }
    types = "int64 int32 string string string float int16 float string float"
    assert [str(each) for each in table.schema.types] == types.split()
    (empty,) = read(TWO, at=9)
    assert empty.to_arrow(*table.column_names[3:9], distance=found[:0]).schema == table.schema
    unreached = batch.position_distance(chunk.boards, "e2").distance
    assert chunk.to_arrow(d=unreached)["d"].to_pylist() == [None, 3, 1, None, 4]
    with pytest.raises(ValueError, match="two columns named 'ply'"):
        chunk.to_arrow(ply=found)
    with pytest.raises(ValueError, match="x must be a column of 5 rows"):
        chunk.to_arrow(x=found[:2])


@pytest.mark.parametrize(
    "at",
    [0, np.int8(7), 10**30, range(20, 61), range(3, 10**30, 7), range(90, 5, -4), range(0)],
    ids=str,
)
def test_at_keeps_some_plies(at):
    rows = rows_of(read(seeded_pgn()))
    wanted = at if isinstance(at, range) else [at]
    assert rows_of(read(seeded_pgn(), at=at)) == [row for row in rows if row[1] in wanted]


def test_at_last_keeps_one_row_of_each_game():
    last = {row[0]: row for row in rows_of(read(seeded_pgn()))}
    assert rows_of(read(seeded_pgn(), at="last")) == list(last.values())
    assert outcome("1. e4 e5 2. Ke3 *", at=0)[0] == []


@pytest.mark.parametrize(
    ("options", "error"),
    [
        ({"at": -1}, ValueError),
        ({"at": range(-1, 5)}, ValueError),
        ({"at": "first"}, ValueError),
        ({"at": 1.0}, TypeError),
        ({"at": True}, TypeError),
        ({"errors": "ignore"}, ValueError),
        ({"workers": 0}, ValueError),
        ({"encoding": "klingon"}, ValueError),
        ({"encoding": 1252}, TypeError),
        ({"progress": "no"}, TypeError),
        ({"source": b"1. e4"}, TypeError),
        ({"source": "1. e4 e5"}, ValueError),
    ],
    ids=str,
)
def test_a_bad_argument_is_refused_at_once(options, error):
    with pytest.raises(error, match=f"^{next(iter(options))} must be"):
        games.read(**{"source": "games.pgn"} | options)


@pytest.mark.parametrize("pack", [bytes, *PACKERS])
def test_every_kind_of_source(pack, tmp_path):
    data, expected = pack(TWO.encode("utf-16")), rows_of(read(TWO))
    (path := tmp_path / "games").write_bytes(data)
    with open(path, "rb") as file:
        for source in (path, str(path), file, Pipe(data)):
            assert rows_of(games.read(source)) == expected
        assert not file.closed


@pytest.mark.parametrize("pack", PACKERS)
@pytest.mark.parametrize("workers", [1, 2])
def test_a_cut_archive_raises_whatever_errors_says(pack, workers):
    with pytest.raises(ValueError, match="cut short or damaged"):
        read(pack(TWO.encode())[:-3], errors="coerce", workers=workers)


def test_zip_members_are_numbered_on_but_are_not_joined():
    data = zipped(b="1. e4 e5", empty="", a="\n1. d4 *\n1. d5 *".encode("utf-16"))
    rows, invalid = outcome(data, at="last")
    assert [row[:3] for row in rows] == [(1, 2, "e7e5"), (2, 1, "d2d4")]
    assert [each[:2] for each in invalid] == [(3, 3)]
    with pytest.raises(ValueError, match=r"game 3, line 3 of 'a\.pgn' in the input"):
        read(data)


@pytest.mark.parametrize("workers", [1, 2])
def test_the_whole_games_of_a_cut_archive_come_before_its_error(workers):
    data, seen = gzip.compress(b"1. e4 *\n1. d4 *\n\n1. c4 c5 2. N")[:-8], []
    with pytest.raises(ValueError, match="cut short or damaged"):
        seen.extend(games.read(io.BytesIO(data), at="last", workers=workers))
    assert [row[2] for row in rows_of(seen)] == ["e2e4", "d2d4"]


def whites(data, **options):
    chunks = pickle.loads(pickle.dumps(read(data, at=0, **options)))
    return [name for chunk in chunks for name in chunk.tag("White")]


def played_by(*names):
    return "".join(f'[White "{name}"]\n\n1. e4 {{ {"x" * 999} }} *\n\n' for name in names)


@pytest.mark.parametrize("before", [0, 1500])
@pytest.mark.parametrize(
    ("name", "encoding"),
    [("Карпов", "cp1251"), ("Hübner", "cp1252"), ("Łódź", "utf-8"), ("Łódź", "utf-32-be")],
)
def test_tags_are_read_in_their_encoding(name, encoding, before):
    names = ["Tal"] * before + [name]
    assert whites(played_by(*names).encode(encoding)) == names


def test_each_member_of_an_archive_has_its_own_encoding():
    data = zipped(a=played_by("Карпов").encode("cp1251"), b=played_by("Réti").encode("cp1252"))
    assert whites(data) == ["Карпов", "Réti"]


def test_an_old_pickle_may_mix_utf8_and_windows_1252():
    pytest.importorskip("numpy._core", reason="NumPy 1.26.0 cannot read NumPy 2's pickles")
    chunk = pickle.loads((ROOT / "tests/cases/stored/ee7cd6d-mixed-tags.pickle").read_bytes())
    assert chunk.tag("White")[::2].tolist() == ["Réti €", "Карпов", "Tal"]


def test_the_encoding_can_be_given():
    assert whites(played_by("Łódź").encode("cp1250"), encoding="cp1250") == ["Łódź"]
    with pytest.raises(ValueError, match="open it as binary"):
        read("1. e4 *", encoding="cp1250")


def test_a_byte_that_does_not_decode_spoils_only_its_tag():
    data = played_by("a#b", "Réti", "Hübner").encode().replace(b"#", b"\xff").replace(b"x", b"\xe9")
    assert whites(data) == ["a\ufffdb", "Réti", "Hübner"]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"PAR1 1. e4 *", "is damaged or cut short"),
        (bytes(range(256)), "is not text"),
        (rb'{"games":[{"pgn":"[Event \"?\"]\n\n1. e4 e5 *"}]}', "is JSON, not PGN"),
        (b'{"moves":"e4 e5"}\n{"moves":"d4"}\n', "is NDJSON, not PGN"),
        (gzip.compress(tarfile.TarInfo("a.pgn").tobuf() + b"1. e4 *"), "is tar, not PGN"),
        (zipped(), "only .pgn and .parquet files"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_other_files_are_refused(data, message):
    with pytest.raises(ValueError, match=message):
        read(data)


@pytest.mark.parametrize(("block", "workers"), [(1, 1), (37, 1), (211, 3), (5000, 2)])
def test_the_answers_are_the_same_wherever_the_stream_is_cut(block, workers, monkeypatch):
    paths = [path for path in sorted(CASES.glob("*.pgn")) if "utf-16" not in path.name]
    texts = [path.read_bytes() for path in paths]
    texts = texts[:: 4 if block == 1 else 1] + [b"\n".join(texts), seeded_pgn().encode()] * (
        block > 99
    )
    texts.append(b"\r\n" * 40 + b"1. e5 *\r\n" * 9)
    expected = [outcome(text) for text in texts]

    def cut(*arguments):
        blocks, encoding = narrow_text(*arguments)
        text = b"".join(blocks)
        return (text[at : at + block] for at in range(0, len(text), block)), encoding

    narrow_text = Input.narrow_text
    monkeypatch.setattr(Input, "narrow_text", cut)
    assert [outcome(text, workers=workers) for text in texts] == expected


@pytest.mark.parametrize("workers", [1, 2])
def test_a_long_stream_comes_in_bounded_chunks_up_to_its_first_bad_game(workers):
    count = 150_000
    text = "1. e4 e5 *\n" * count + "1. e5 *\n" + "1. e4 e5 *\n" * 9
    threads, seen = set(threading.enumerate()), []
    with pytest.raises(ValueError, match=f"game {count + 1}, line {count + 1} "):
        seen.extend(chunk.game for chunk in games.read(io.StringIO(text), workers=workers))
    assert np.array_equal(np.concatenate(seen), np.arange(3 * count) // 3 + 1)
    assert max(map(len, seen)) < 70_000
    for thread in set(threading.enumerate()) - threads:
        thread.join(60)
        assert not thread.is_alive()


@pytest.mark.parametrize("workers", [1, 2])
def test_ctrl_c_stops_a_stream_that_never_yields(workers, request):
    # A test run in the background is handed an ignored SIGINT, and this would never end.
    handler = signal.signal(signal.SIGINT, signal.default_int_handler)
    request.addfinalizer(lambda: signal.signal(signal.SIGINT, handler))

    class Endless:
        reads = 0

        def read(self, size):
            self.reads += 1
            if self.reads == 4:
                signal.raise_signal(signal.SIGINT)
            return b"; no game".ljust(size - 1) + b"\n"

    threads = threading.active_count()
    with pytest.raises(KeyboardInterrupt):
        next(games.read(Endless(), workers=workers))
    assert threading.active_count() == threads


def test_the_progress_bar_reaches_the_end(capsys):
    assert list(games.read(CASES / "bom.pgn", progress=True))
    assert "100%" in capsys.readouterr().err


def test_reading_needs_no_extra():
    code = (
        "import sys; sys.modules.update(pyarrow=None, chardet=None, tqdm=None)\n"
        "import gzip, io; from knightfast import games\n"
        "(chunk,) = games.read(io.BytesIO(gzip.compress(b'1. e4 *')))\n"
        "print(*chunk.moves(), len(chunk.fens()), *chunk.tag('Event'))\n"
        "try: chunk.to_arrow()\n"
        "except ImportError as error: print(error)"
    )
    assert run(sys.executable, "-c", code).split()[:6] == [
        *("e2e4", "2", "to_arrow", "needs", "the", "'files'")
    ]


COLUMNS = [
    list,
    np.array,
    pd.Series,
    pl.Series,
    lambda texts: pa.chunked_array([texts[:3], texts[3:]]),
]


@pytest.mark.parametrize("column", COLUMNS)
def test_replay_equals_read(column):
    texts = ["[Event" + text for text in seeded_pgn().split("[Event")[1:]]
    chunk = games.replay(column(texts))
    assert rows_of([chunk]) == rows_of(read(seeded_pgn()))
    assert chunk.tag("Round").tolist() == [str(game) for game in chunk.game]


@pytest.mark.parametrize("workers", [1, 3])
def test_replay_joins_many_rows(workers):
    texts = [
        f'[Round "{n + 1}"] ' + "Nf3 Nf6 Ng1 Ng8 " * 15 + "e5" * (n % 999 == 998)
        for n in range(2500)
    ]
    chunk = games.replay(texts, errors="coerce", workers=workers)
    assert [each[:2] for each in chunk.invalid] == [(999, 1), (1998, 1)]
    assert np.array_equal(chunk.ply, np.tile(np.arange(61), 2498))
    table = chunk.to_arrow("Round", "fen")
    assert table["Round"].cast(pa.int64()).equals(table["game"])
    assert table["fen"].to_pylist() == chunk.fens()[:61].tolist() * 2498
    with pytest.raises(ValueError, match=r"^game 999, line 1: White's move 31 \('e5'\) is illegal"):
        games.replay(texts, workers=workers)


def test_each_row_of_replay_is_exactly_one_game():
    texts = ["", None, "e4 e5", "1. e4 * 1. d4 *", "1. e4 1-0 {won}", 7, "words", "e4 * e5", "1742"]
    chunk = games.replay(texts, at="last", errors="coerce")
    assert (chunk.game.tolist(), chunk.ply.tolist()) == ([1, 3, 5], [0, 2, 1])
    assert [(game, reason) for game, _, reason in chunk.invalid] == [
        (2, "movetexts must not be null"),
        (4, "'1.' follows its end, and a row must be one game"),
        (6, "movetexts must be text"),
        (
            7,
            "White's move 1 ('words') is not a UCI move such as e2e4 or a7a8q, nor SAN such as Nf3",
        ),
        (8, "'e5' follows its end, and a row must be one game"),
        (9, "the number '1742' stands where White's move 1 is due, so a move may be missing"),
    ]
    assert len(games.replay([])) == len(games.replay([]).to_arrow("fen", "Event")) == 0


def test_replay_gives_a_bad_row_of_boards_its_own_fault():
    boards = batch.boards(["startpos", "8/8 w", None], errors="coerce")
    chunk = games.replay(["e4"], fens=boards, errors="coerce")
    assert chunk.game.tolist() == [1, 1]
    assert chunk.invalid == [
        (2, 1, "bad FEN: the board has 2 of its 8 ranks"),
        (3, 1, "fens must not be null, got None"),
    ]


def test_replay_takes_little_memory():
    texts = ["Nf3 Nf6 Ng1 Ng8 " * 25] * 8000
    tracemalloc.start()
    try:
        chunk = games.replay(texts)
        kept, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert len(chunk) == 808_000
    assert kept < 20 * len(chunk)
    assert peak < 40 * len(chunk)


def test_replay_begins_where_fens_says():
    fen = "4k3/8/8/8/8/8/8/4K2R w K - 5 9"
    fens = [fen, chess.Board(fen), None, "", "junk", kf.Position(fen)]
    chunk = games.replay(
        ["O-O", "O-O", "e4", f'[FEN "{fen}"] Rh2', "", "Rh2"], fens=fens, at=0, errors="coerce"
    )
    assert chunk.fens().tolist() == [fen, fen, chess.STARTING_FEN, fen, fen[:-7] + "- - 0 1"]
    assert chunk.invalid == [(5, 1, "bad FEN: rank 8 has the unknown letter 'j'")]
    assert len(games.replay("e4", fens=batch.boards(["startpos"] * 3))) == 6
    with pytest.raises(ValueError, match="of one length"):
        games.replay(["", ""], fens=[fen] * 3)


@pytest.mark.parametrize("valid", [[], [""], ["1. e4 e5 2. Nf3", "1. Nc3"]])
def test_boards_broadcast_among_invalid_games(valid):
    chunk = games.replay(["1. Ke2", *valid, *["1. Ke2"] * 5000], errors="coerce")
    targets = np.arange(2000)[:, None] % 64
    found = batch.position_distance(chunk.boards, targets, dtype=np.int8)
    expected = batch.position_distance(list(chunk.fens()), targets, dtype=np.int8)
    assert found.distance.shape == (2000, len(chunk))
    assert np.array_equal(found, expected)

"""Games in, a row for every position out."""

import bz2
import gzip
import io
import json
import lzma
import zipfile
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import knightfast as kf
from knightfast import games

FIRST = """\
[Event "=HYPERLINK(1)"]
[WhiteElo "0900"]
[Result "1-0"]

1. Nf3 { [%eval 0.17] [%clk 0:01:30] } 1... e6 { [%eval #-3] } 1-0

"""
BAD = '[Event "bad"]\n\n1. e4 Ke3 0-1\n\n'
LAST = '[Event "Café, last"]\n\n1. Nc3 *\n\n'
GAMES = FIRST + BAD + LAST
TO_E5 = ("--target", "e5")


def answer(batch, content, *flags):
    return batch(content, *TO_E5, *flags, name="games")


def test_every_position_gets_a_row(batch):
    done = answer(batch, FIRST + LAST, "--path")
    assert done.out.splitlines() == [
        "game,ply,move,distance,best_knight,path,status",
        "1,0,,2,g1,g1 f3 e5,ok",
        "1,1,g1f3,2,b8,b8 c6 e5,ok",
        "1,2,e7e6,1,f3,f3 e5,ok",
        "2,0,,2,g1,g1 f3 e5,ok",
        "2,1,b1c3,2,b8,b8 c6 e5,ok",
    ]
    assert (done.status, done.err) == (0, "knightfast: 5 rows: 5 ok\n")


def test_an_invalid_game_is_one_row_in_its_place(batch):
    done = answer(batch, GAMES, "--keep", "Result")
    assert done.column("game") == ["1", "1", "1", "2", "3", "3"]
    *cells, status = done.rows()[4]
    assert cells == ["2", "", "", "", "", ""]
    assert status.startswith("invalid: ")
    assert "Ke3" in status
    assert done.status == 1
    assert "1 invalid (line 9)" in done.err
    assert "line 9" in answer(batch, GAMES, "--strict").refusal()


@pytest.mark.parametrize("flags", [["--at", "50"], ["--each-knight", "--at", "50"], ["--within=0"]])
def test_invalid_games_stay_when_nothing_else_does(batch, flags):
    done = answer(batch, BAD + FIRST + BAD + BAD, *flags)
    assert done.column("game") == ["1", "3", "4"]


def test_kept_columns(batch):
    flags = [
        "--keep",
        "event, WhiteElo,fen",
        "--keep",
        "eval,mate,clock,ply,WhiteElo",
        "--at",
        "1-2",
    ]
    header, *rows = answer(batch, GAMES, *flags).rows()
    assert header[3:-3] == ["event", "WhiteElo", "fen", "eval", "mate", "clock"]
    fen = "rnbqkbnr/pppppppp/8/8/8/5N2/PPPPPPPP/RNBQKB1R b KQkq - 1 1"
    assert rows[0][3:-3] == ["'=HYPERLINK(1)", "900", fen, "0.17", "", "90"]
    assert rows[1][6:9] == ["", "-3", ""]
    assert rows[3][3:5] == ["Café, last", ""]


@pytest.mark.parametrize(
    ("at", "plies"),
    [("0", "00"), ("2", "2"), ("1-2", "121"), ("0-99999", "01201"), ("Last", "21"), ("9", "")],
)
def test_at_chooses_positions(batch, at, plies):
    assert answer(batch, FIRST + LAST, "--at", at).column("ply") == list(plies)


def test_the_other_formats(batch):
    flags = ["--keep", "Event,WhiteElo", "--at", "last"]
    answer(batch, GAMES, *flags, "-o", "out.parquet")
    table = pq.read_table("out.parquet")
    assert table.to_pylist()[0] == {
        **{"game": 1, "ply": 2, "move": "e7e6", "Event": "=HYPERLINK(1)", "WhiteElo": 900},
        **{"distance": 1, "best_knight": "f3", "status": "ok"},
    }
    lines = answer(batch, GAMES, *flags, "--format", "jsonl").out.splitlines()
    assert list(map(json.loads, lines)) == table.to_pylist()
    assert answer(batch, GAMES, *flags, "--format", "tsv").column("game", "\t") == ["1", "2", "3"]


def zipped(data):
    with zipfile.ZipFile(out := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("readme.txt", "1. e4 *")
        archive.writestr("games.PGN", data)
    return out.getvalue()


PACKINGS = {
    "gzip": gzip.compress,
    "bzip2": bz2.compress,
    "xz": lzma.compress,
    "zstd": lambda data: pa.compress(data, "zstd", asbytes=True),
    "zip": zipped,
}
SAVINGS = PACKINGS | {
    "utf-16": lambda data: data.decode().encode("utf-16"),
    "windows": lambda data: data.decode().replace("\n", "\r\n").encode("cp1252"),
    "with a mark": lambda data: b"\xef\xbb\xbf" + data,
}


@pytest.mark.parametrize("name", ["in.csv", "-"])
@pytest.mark.parametrize("saving", SAVINGS)
def test_games_are_told_by_their_content(batch, saving, name):
    flags = ["--keep", "Event", *TO_E5]
    done = batch(SAVINGS[saving](GAMES.encode()), *flags, name=name)
    assert done.out == batch(GAMES, *flags, name="plain.pgn").out
    assert len(done.rows()) == 7


@pytest.mark.parametrize(
    "text",
    [
        *("1. Nf3 d5", "1.Nf3 d5 *", "1. Nf3 {a, b} d5", '[Event "x"] 1. Nf3 d5'),
        *(
            above + '[Event "x"]\n\n1. Nf3 d5'
            for above in ("% x\n", "; x\n", "{x}\n", "My games\n\n")
        ),
    ],
)
def test_the_ways_in_which_games_begin(batch, text):
    assert answer(batch, text).column("move") == ["", "g1f3", "d7d5"]


@pytest.mark.parametrize(
    "text",
    [
        "name,start\n1. e4 e5,g1\n",
        "1. e4 e5,g1\n",
        'start,game\ng1,"[Event ""x""]\n[Site ""y""]\n\n1. e4 e5"\n',
        'start,game\ng1,"\n1. e4 e5"\n',
    ],
)
def test_a_table_that_holds_games_is_still_a_table(batch, text):
    done = answer(batch, text)
    assert (done.status, "start" in done.rows()[0]) == (0, True)


@pytest.mark.parametrize("packing", PACKINGS)
def test_a_cut_archive_keeps_the_old_output(batch, packing):
    Path("out.csv").write_text("precious", encoding="utf-8")
    cut = PACKINGS[packing](GAMES.encode() * 50)[:-9]
    assert "cut short or damaged" in answer(batch, cut, "-o", "out.csv").refusal()
    assert Path("out.csv").read_text(encoding="utf-8") == "precious"


def test_any_number_of_workers_gives_the_same_rows(batch):
    text = GAMES.replace("1. Nc3", "{" + "x" * 3000 + "} 1. Nc3") * 1200
    one, three = (answer(batch, text, "--workers", n, "--keep", "Event") for n in (1, 3))
    assert one == three
    assert one.column("game")[-3:] == ["3599", "3600", "3600"]
    assert "7,200 rows: 6,000 ok, 1,200 invalid" in one.err


def test_the_rules_apply(batch):
    game = "1. e4 e5 2. Nf3 Nc6 3. Bc4 Nf6 4. Ng5 d5 5. exd5 Nxd5 *"
    done = batch(game, "--target=fork", "--avoid=losing", "--keep=fen", "--side=white", name="-")
    expected = [
        kf.Position(fen).distance("fork", avoid="losing", side="white")
        for fen in done.column("fen")
    ]
    assert done.column("distance") == ["" if d is None else str(d) for d in expected]
    assert any(expected)


@pytest.mark.parametrize(
    ("text", "flags", "message"),
    [
        (GAMES, "", "with --target or --each-knight"),
        (GAMES, "--target e5 --at 5-2", "--at must be"),
        (GAMES, "--target e5 --at first", "--at must be"),
        (GAMES, "--target e5 --blocked d4", "--blocked does not go with games"),
        (GAMES, "--target e5 --plies 0", "--plies does not go with games"),
        (GAMES, "--target e5 --fen-column FEN", "--fen-column does not go with games"),
        (GAMES, "--target e5 -o out.pgn", ".pgn files are not written"),
        ("g2 a8", "--at 0", "--at and --keep are for games"),
        ("g2 a8", "--keep Result", "--at and --keep are for games"),
    ],
    ids=lambda value: value[:25],
)
def test_flags_that_do_not_fit(batch, text, flags, message):
    assert message in batch(text, *flags.split()).refusal()


def test_moves_without_a_fen_begin_at_the_initial_position(batch):
    text = "name,pgn\nReti,1. Nf3 d5\nnone,\nUCI,b1c3 a7a6\nbad,1. Nf6\n"
    done = batch(text, "--moves-column", "pgn", "--target", "e5")
    assert done.column("best_knight") == ["f3", "g1", "g1", ""]
    assert "Nf6" in done.column("status")[3]


def test_san_after_a_fen(batch):
    text = "fen,m\nstartpos,1. e4 {a comment} Nc6 2. Nf3\n"
    done = batch(text, "--moves-column", "m", "--target", "e5", "--plies", 2, "--side", "black")
    assert done.column("best_knight") == ["c6"]


def test_a_kept_name_that_no_game_has(batch):
    done = answer(batch, GAMES, "--keep", "Result,WhiteRating")
    assert answer(batch, FIRST, "--keep", "Result", "--at", "99").status == 0
    assert "no game has 'WhiteRating'; the tags are Event, WhiteElo, Result" in done.err
    assert answer(batch, FIRST, "--keep", "WhiteRating").status == 1
    assert answer(batch, LAST + FIRST, "--keep", "whiteelo").status == 0


def test_own_names_match_in_any_case_but_for_the_fen_tag(batch):
    fen = "4k3/8/8/8/8/8/8/1N2K3 w - - 0 1"
    game = f'[FEN "{fen}"]\n\n1. Nc3 {{[%eval 0.5]}} *'
    done = answer(batch, game, "--keep", "Fen,FEN,EVAL,Ply", "--at", 1)
    assert done.rows()[0][3:-3] == ["fen", "FEN", "eval"]
    assert done.rows()[1][3:-3] == ["4k3/8/8/8/8/2N5/8/4K3 b - - 1 1", fen, "0.5"]


def test_long_tags_are_kept_up_to_a_limit(batch):
    def game(length):
        return f'[Event "{"x" * length}"]\n\n{"Nf3 Nf6 Ng1 Ng8 " * 6}*\n\n'

    text = game(800) * 2000 + game(65_537) + game(65_536)
    done = answer(batch, text, "--keep", "Event", "-o", "out.parquet")
    table = pq.read_table("out.parquet")
    assert [len(tag or "") for tag in table["Event"].to_pylist()] == (
        [800] * 50_000 + [0] + [65_536] * 25
    )
    assert "knightfast: the kept tags of game 2001 are over 64 KiB" in done.err
    assert done.status == 1


def test_several_sources_with_a_choice_of_games(command, tmp_path):
    (folder := tmp_path / "games").mkdir()
    (folder / "a.pgn").write_text(GAMES, encoding="utf-8")
    games.pack(folder / "a.pgn", folder / "b.parquet", errors="coerce")
    pq.write_table(pa.table({"WhiteElo": [2100], "movetext": ["1. d4 *"]}), tmp_path / "c.parquet")
    question = (*TO_E5, "--at", "1", "--keep", "SAN,next_san,WhiteElo,score,turn")
    done = command("batch", folder, tmp_path / "c.parquet", *question, "--where", "WhiteElo>=900")
    assert done.status == 0
    assert [line.split(",")[:8] for line in done.out.splitlines()[1:]] == [
        ["1", "1", "g1f3", "Nf3", "e6", "900", "1", "black"],
        ["4", "1", "g1f3", "Nf3", "e6", "900", "1", "black"],
        ["7", "1", "d2d4", "d4", "", "2100", "", "black"],
    ]
    first_two = command("batch", folder, *question, "--limit", "2").out.splitlines()[1:]
    assert [line[0] for line in first_two] == ["1", "2"]
    assert "is the input" in command("batch", folder, *TO_E5, "-o", folder / "b.parquet").err

    table = command("batch", tmp_path / "c.parquet", *TO_E5, "--moves-column", "movetext")
    assert table.status == 0
    assert "ply" not in table.out

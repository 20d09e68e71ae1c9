"""The commands that read games, and the worksheet."""

import json
import re
import runpy
import signal
import subprocess
import sys
from collections import defaultdict
from html import escape
from itertools import pairwise
from statistics import mean

import chess
import chess.pgn
import numpy as np
import pytest

import knightfast as kf
from knightfast import games

from support import ROOT

GAMES = ROOT / "examples/games.pgn"
WORKSHEET = runpy.run_path(str(ROOT / "examples/worksheet.py"))
ONE_BAD = "1. Nf3 d5 2. Ne5 1-0\n\n1. e4 e5 2. Ke3 0-1\n\n1. Nf3 d5 2. Ne5 *\n"


@pytest.fixture
def pgn(tmp_path):
    def write(text):
        (tmp_path / "games").write_text(text, encoding="utf-8")
        return tmp_path / "games"

    return write


def board_at(game, ply):
    with GAMES.open() as file:
        found = [chess.pgn.read_game(file) for _ in range(game)][-1]
    return [found, *found.mainline()][ply].board()


def in_san(board, path):
    for here, there in pairwise(path):
        move = chess.Move.from_uci(here + there)
        yield board.san(move)
        board.push(move)
        board.turn = not board.turn


@pytest.mark.parametrize(
    ("game", "move", "ply"), [(1, "1", 0), (1, "12B", 23), (4, "13", 24), (12, "9b", 17)]
)
def test_a_move_of_a_game_is_its_fen(command, game, move, ply):
    board, where = board_at(game, ply), ["--pgn", GAMES, "--game", game, "--move", move]
    knight = kf.Position(board).knights()[0]
    for words in (
        ["check", "--json"],
        ["map"],
        ["report", "fork"],
        ["visit", knight, "a3", "--json"],
    ):
        assert command(*words, *where) == command(*words, "--fen", board.fen())
    for line in command("check", "--all", *where).out.splitlines()[1:]:
        path, san = line.split("  ")
        assert san.split() == list(in_san(board.copy(), path.split("-")))


@pytest.mark.parametrize(
    ("fen", "line", "san"),
    [
        ("r3k3/8/8/3N4/8/8/8/4K3 w - - 0 40", "--move 40 a8", ["Nb6 Nxa8"]),
        ("r3k3/8/8/3N4/8/8/8/4K3 w - - 0 40", "visit --move 40 d5 c7 e6", ["Nc7+ Ne6"]),
        ("4k3/8/8/8/8/5n2/8/1n5K b - - 0 9", "--move 9b b1 d2", ["Nbd2"]),
        ("4k3/8/8/8/8/5n2/8/1n5K b - - 0 9", "--move 9b b1 d2 --moves Ke7 --side black", ["Nbd2"]),
        ("6rk/6pp/8/6N1/8/8/8/4K3 w - - 0 1", "--move 1 check", ["Nf7#"]),
        ("4k3/8/8/8/8/5n2/8/1n5K b - - 0 9", "--move 9b f3", []),
        ("k3r3/8/8/8/8/8/4N3/4K3 w - - 0 1", "--move 1 c3 --ignore-pins", []),
    ],
)
def test_a_route_in_san(command, pgn, fen, line, san):
    status, out, err = command(*line.split(), "--pgn", pgn(f'[FEN "{fen}"]\n\n*'))
    assert (status, out.splitlines()[1:], err) == (0, san, "")


def test_only_the_chosen_game_must_be_valid(command, pgn):
    words = ["--pgn", pgn(ONE_BAD), "--move", "2", "e5", "--game"]
    assert command(*words, 1) == command(*words, 3) == (0, "1 (f3 → e5)\nNe5\n", "")
    assert re.search("game 2, line 3 of .*'Ke3'", command(*words, 2).err)


def test_flipped(command, tmp_path):
    picture = kf.draw(kf.path("g2", "a8"), flipped=True)
    assert command("g2", "a8", "--board", "--flipped").out.endswith(f"\n{picture}\n")
    command("report", "--pgn", GAMES, "--move", 3, "--flipped", "--svg", tmp_path / "a.svg")
    assert (tmp_path / "a.svg").read_text() == kf.draw(position=board_at(1, 4), flipped=True).svg


@pytest.mark.parametrize(("pause", "least"), [(2, 2), (0, 1), (9, 3)])
def test_journeys_are_the_librarys(command, tmp_path, pause, least):
    chunk, scores = next(games.read(GAMES)), defaultdict(list)
    found = chunk.journeys(pause)
    for white, path, result in zip(
        found.white, found.path, chunk.tag("Result")[found.row], strict=True
    ):
        if path.count(" ") >= least:
            score = {"1-0": 1, "0-1": 0, "1/2-1/2": 0.5}[result]
            scores["white" if white else "black", path].append(score if white else 1 - score)
    flags = ["--pause", pause, "--min-moves", least, "--top", 10**30, "--svg", tmp_path / "a.svg"]
    answer = json.loads(command("journeys", GAMES, GAMES, "--json", *flags).out)
    assert answer["games"] == 24
    counts = [each["count"] for each in answer["journeys"]]
    assert counts == sorted(counts, reverse=True)
    for side, path, count, moves, shortest, score in map(dict.values, answer["journeys"]):
        results = scores.pop((side, " ".join(path)))
        assert (count, score) == (2 * len(results), pytest.approx(mean(results)))
        assert (moves, shortest) == (len(path) - 1, kf.distance(path[0], path[-1]))
    assert not scores
    ends = 2 * np.bincount(found.end[found.moves >= least], minlength=64)
    assert (tmp_path / "a.svg").read_text() == kf.draw(heat=ends).svg


def test_journeys_go_past_an_invalid_game_and_score_only_results(command, pgn):
    status, out, err = command("journeys", pgn(f'[Result "1-0"]\n{ONE_BAD}1. e4 Nf6 2. e5 Ng8 *'))
    assert [line.split() for line in out.splitlines()[1:]] == [
        ["white", "g1", "f3", "e5", "2", "2", "2", "1.00"],
        ["black", "g8", "f6", "g8", "1", "2", "0", "-"],
    ]
    assert (status, "1 invalid game" in err) == (1, True)
    status, out, err = command("journeys", pgn(ONE_BAD), "--strict")
    assert (status, out, "'Ke3'" in err) == (2, "", True)


@pytest.mark.parametrize(
    ("conditions", "kept"),
    [
        (["WhiteElo>=2170"], [3, 4, 5, 8]),
        (["WhiteElo > 900", "BlackElo<1200"], [6, 10]),
        (["Round=2", "round==3", "Round=4.0", "Result!=1-0"], [2, 3]),
        (["Round<'2'"], [1, 10, 11, 12]),
        (["speed=rapid", "score=.5"], [9]),
        (["TimeControl=600+5", 'White="Outpost"', "WhiteTitle="], [1]),
        (["White=Nobody at all"], []),
    ],
)
def test_where(command, tmp_path, conditions, kept):
    flags, packed = [f"--where={each}" for each in conditions], tmp_path / "a.parquet"
    assert command("pack", GAMES, "-o", packed, *flags).status == 0
    assert [game for chunk in games.read(packed, at=0) for game in chunk.game] == kept
    assert json.loads(command("journeys", GAMES, "--json", *flags).out)["games"] == len(kept)


def test_pack_stores_invalid_games_unless_strict(command, pgn, tmp_path):
    source, packed = pgn(ONE_BAD), tmp_path / "a.parquet"
    assert (command("pack", source, "-o", packed, "--strict").status, packed.exists()) == (2, False)
    status, out, err = command("pack", source, "-o", packed)
    assert (status, out, re.findall(r"\d+", err)) == (1, "", ["3", "6", "1"])
    assert command("journeys", packed) == command("journeys", source)
    assert command("pack", source, "-o", packed, "--limit", 1, "--workers", 1).status == 0


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
def test_kill_removes_the_draft(tmp_path):
    (tmp_path / "a.parquet").write_text("kept")
    words = [sys.executable, "-m", "knightfast", "pack", "-", "-o", tmp_path / "a.parquet"]
    with subprocess.Popen(words, stdin=subprocess.PIPE) as process:
        process.stdin.write(GAMES.read_bytes() * 200)  # more than a pipe holds, so it is at work
        process.stdin.flush()
        assert len(list(tmp_path.iterdir())) == 2
        process.terminate()
    assert process.returncode == 128 + signal.SIGTERM
    assert [each.read_text() for each in tmp_path.iterdir()] == ["kept"]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("check --pgn FILE", "--pgn needs a move"),
        ("check --pgn FILE --move 1 --game 0", "--game counts from 1"),
        ("check --pgn FILE --move 1 --game 4", "has only 3 games"),
        ("check --pgn FILE --move 3", "--move must be from 1 to 2b in game 1, got '3'"),
        ("check --pgn FILE --move e4", "--move must be"),
        ("check --pgn FILE --move 1 --fen startpos", "one of --fen and --pgn"),
        ("check --fen startpos --move e4", "need --pgn"),
        ("--pgn FILE --move 1", "then [KNIGHT] TARGET"),
        ("check --pgn FILE --move 1 --svg FILE", "would write over the games"),
        ("journeys FILE --svg FILE", "would write over the games"),
        ("journeys FILE --svg a.png", "--svg must be an SVG file"),
        ("journeys FILE --where WhiteElo", "--where must be one condition"),
        ("journeys FILE --where WhiteElo=>2000", "--where must be one condition"),
        ("journeys FILE --where WhiteElo>1,BlackElo>1", "--where must be one condition"),
        ("journeys FILE --where Elo>1", "no game has 'Elo'"),
        ("journeys FILE --top -1", "--top must be"),
        ("journeys FILE --encoding runes", "runes"),
        ("journeys no.pgn", "no.pgn"),
        ("pack FILE", "required: -o"),
        ("pack FILE -o -", "-o must name a file"),
        ("pack FILE -o FILE", "is one of the sources"),
    ],
)
def test_bad_input_is_one_line_and_status_2(command, pgn, line, cause):
    file = pgn(ONE_BAD)
    status, out, err = command(*(file if word == "FILE" else word for word in line.split()))
    assert (status, out, err.count("\n"), file.read_text()) == (2, "", 1, ONE_BAD)
    assert cause in err


@pytest.mark.parametrize(("moves", "answer"), [(1, "Nc7+"), (2, "Nb5 Nc7+</b> or <b>Nd5 Nc7+")])
def test_a_worksheet(pgn, capsys, monkeypatch, moves, answer):
    name, fen = "<script>&amp; Réti", "r3k3/8/8/8/8/2N5/8/4K3 w - - 0 7"
    source = pgn(f'[White "{name}"]\n[FEN "{fen}"]\n\n7. Nd5 Rb8 8. Kd2 Ra8 9. Kd3 *\n\n{ONE_BAD}')
    monkeypatch.setattr(sys, "argv", ["worksheet.py", str(source), f"--moves={moves}", "--count=1"])
    WORKSHEET["main"]()
    out, err = capsys.readouterr()
    questions, answers = out.split("<section>")
    assert escape(name).replace("é", "&#233;") in questions
    assert "<script" not in out
    assert (questions.count("<svg"), "Nc7" in questions) == (1, False)
    assert f"<li><b>{answer}</b>. The game went on" in answers
    assert "'Ke3'" in err

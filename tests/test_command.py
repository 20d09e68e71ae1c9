import errno
import json
import os
import shlex
import subprocess
import sys
import sysconfig
from pathlib import Path
from unittest.mock import Mock
from xml.etree import ElementTree

import pytest

import knightfast as kf
from knightfast import batch
from knightfast._cli import small

from support import run

KNIGHTFAST = [sys.executable, "-m", "knightfast"]
PINNED = "k3r3/8/8/8/8/8/4N3/4K3 w"
ROOK = "k3r3/8/8/8/4N3/8/8/K7 w"
START = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1"


@pytest.mark.parametrize(
    ("words", "answer"),
    [
        (["g2", "a8"], "4 (g2 → e3 → c4 → b6 → a8)"),
        (["route", "G2", "A8"], "4 (g2 → e3 → c4 → b6 → a8)"),
        (["e4", "e4"], "0 (e4)"),
        (["b1 g1", "h3"], "1 (g1 → h3)"),
        (["a1", "--blocked", "b3", "d4"], "2 (a1 → c2 → d4)"),
        (["--blocked", "-131078", "a1", "c1"], "2 (a1 → b3 → c1)"),
        (["a1", "b3", "--blocked", "0x20000", "--open-end"], "1 (a1 → b3)"),
        (["b3", "e2", "--blocked", "0x1c"], "2 (b3 → d4 → e2)"),
        (["a1", "d4", "--all"], "2\na1-b3-d4\na1-c2-d4"),
        (["a1", "d4", "--verbose"], "2\na1-b3-d4\na1-c2-d4"),
        (["colour", "d3"], "light"),
        (["color", "g5"], "dark"),
        (["attacks", "a1"], "c2 b3"),
        (["attacks", "a1", "--blocked", "c2"], "b3"),
        (["visit", "a1", "d4", "b3"], "3 (a1 → c2 → d4 → b3)"),
        (["visit", "a1", "d4", "b3", "--any-order"], "2 (a1 → b3 → d4)"),
        (["--fen", START, "e5"], "2 (g1 → f3 → e5)"),
        (["--fen", START, "b1", "e4"], "2 (b1 → c3 → e4)"),
        (["--fen", START, "f6", "--side", "black"], "1 (g8 → f6)"),
        (["--fen", START, "f6", "--moves", "e2e4 e7e5", "--plies", "1"], "1 (g8 → f6)"),
        (["--fen", START, "d4", "--moves", "g1f3", "--moves", "a7a6"], "1 (f3 → d4)"),
        (["e5", "--fen", START], "2 (g1 → f3 → e5)"),
        (["--fen", PINNED, "c3", "--ignore-pins"], "1 (e2 → c3)"),
        (["--fen", ROOK, "e2", "--avoid", "attacked", "--unsafe-end"], "2 (e4 → c3 → e2)"),
    ],
)
def test_answers(command, words, answer):
    assert command(*words) == (0, answer + "\n", "")


@pytest.mark.parametrize(
    ("words", "reason"),
    [
        (["a1", "b2", "--blocked", "b3 c2"], ""),
        (["a1", "b2", "--blocked", "b3", "--blocked", "c2", "--all"], ""),
        (["visit", "a1", "b3", "h8", "--blocked", "f7 g6"], "no route from b3 to h8"),
        (["visit", "a1", "b3", "h8", "--blocked", "h8", "--any-order"], "no route from a1 to h8"),
        (["--fen", PINNED, "c3"], "pinned"),
        (["--fen", "k3r3/8/8/8/8/2N5/8/4K3 w", "g3"], "in check"),
        (["--fen", PINNED, "c3", "--side", "black"], "no knight"),
        (["--fen", PINNED, "outpost"], "no target"),
        (["--fen", ROOK, "e8", "--no-capture"], "the target is occupied\n"),
        (["--fen", START, "e1"], "the target is occupied by a piece that cannot be taken"),
        (
            ["--fen", START, "e7", "--avoid", "attacked"],
            "e7 is attacked by the queen on d8, the king",
        ),
        (["--fen", START, "e7", "--avoid", "losing"], "the exchange loses the knight"),
        (["--fen", "8/8/8/8/8/1P6/2P5/N7 w", "h8"], "every way there is occupied"),
    ],
)
def test_no_route_is_status_1_with_its_reason(command, words, reason):
    status, out, err = command(*words)
    assert (status, out) == (1, "unreachable\n")
    assert reason in err
    assert err.count("\n") == bool(reason)


@pytest.mark.parametrize(
    ("words", "fields"),
    [
        (
            ["g2", "a8"],
            {"start": "g2", "end": "a8", "distance": 4, "path": kf.path("g2", "a8"), "count": 6},
        ),
        (
            ["A1", "b2", "--blocked", "b3 c2", "--all"],
            {"start": "a1", "end": "b2", "distance": None, "path": None, "count": 0, "paths": []},
        ),
        (
            ["--fen", "8/8/8/8/3k4/8/8/N7 w", "check"],
            {"start": "a1", "end": "check", "distance": 1, "path": ["a1", "c2"], "count": 2},
        ),
        (["colour", "D3"], {"square": "d3", "colour": "light"}),
        (["attacks", "a1"], {"square": "a1", "attacks": ["c2", "b3"]}),
        (
            ["map", "a1", "--blocked", "b3 c2", "--open-end"],
            {"start": "a1", "distances": {"a1": 0, "c2": 1, "b3": 1}},
        ),
        (
            ["visit", "a1", "b3"],
            {"start": "a1", "stops": ["b3"], "distance": 1, "path": ["a1", "b3"]},
        ),
        (
            ["info"],
            {"version": kf.__version__, "kernel": batch.kernel(), "include": kf.get_include()},
        ),
    ],
)
def test_json(command, words, fields):
    assert json.loads(command(*words, "--json").out) == fields


def test_boards_are_the_librarys(command, tmp_path):
    picture = kf.draw(kf.path("g2", "a8", blocked="e3"), blocked="e3")
    out = command("g2", "a8", "--blocked", "e3", "--board", "--svg", tmp_path / "a.svg").out
    assert out.split("\n", 1)[1] == f"{picture}\n"
    assert (tmp_path / "a.svg").read_text(encoding="utf-8") == picture.svg
    assert command("map", "g2").out == f"{kf.draw(distances=kf.distance_map('g2'))}\n"


@pytest.mark.parametrize("words", [["map", "a1"], ["visit", "a1", "h8"], ["--fen", PINNED, "c3"]])
def test_other_commands_write_pictures_too(command, tmp_path, words):
    command(*words, "--svg", tmp_path / "a.svg")
    assert ElementTree.parse(tmp_path / "a.svg").getroot().tag.endswith("svg")


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ([], "give a start and an end"),
        (["g2"], "give the squares START END; got 'g2'"),
        (["i9", "a1"], "start must be a square from 'a1' to 'h8', got 'i9'"),
        (["a1", "g22"], "end must be a square"),
        (["a1", "64"], "got '64'"),
        (["a1", "b\n2x"], "end must be"),
        (["a1", "h8", "--blocked", "1.5"], "--blocked must be a square"),
        (["a1", "h8", "--blocked", str(2**64)], "--blocked must be a mask from"),
        (["a1", "h8", "--blocked", "01" * 32], "zeros and ones"),
        (["a1", "h8", "--blocked", "28"], "write 'e4' for that square, or '0x1c'"),
        (["a1", "h8", "--wings"], "unrecognized arguments: --wings"),
        (["a1", "h8", "--json", "--board"], "not allowed with"),
        (["a1", "h8", "--avoid", "pawns"], "--avoid needs a position"),
        (["a1", "h8", "--plies", "0"], "--plies needs a position"),
        (["a1", "h8", "--svg", "no/such/folder.svg"], "no/such/folder.svg: No such file"),
        (["--fen", START, "e5", "--blocked", "d4"], "leave out --blocked and --open-end"),
        (["--fen", START, "e5", "--plies", "1"], "--plies needs --moves"),
        (["--fen", START, "e5", "--moves", "['e4']", "--moves", "Nf3"], "the only --moves"),
        (["--fen", *START.split(), "e5"], "give --fen in quotes"),
        (["--fen", "8/8/9 w", "e5"], "rank 6 has the unknown letter '9'"),
        (["--fen", START, "a1", "e5"], "holds a knight, got 'a1'"),
        (["--fen", START, "chek"], "'check' or 'outpost', got 'chek'"),
        (["--fen", *PINNED.split(), "e5"], "give --fen in quotes"),
        (["--fen", START, "e5", "--avoid", "x" * 5000], "--avoid"),
        (["colur", "d3"], "'colur' is neither a square nor a command"),
        (["visit", "a1", ""], "at least one stop"),
        (["a1", "h8", "--svg", "-"], "--svg must be an SVG file"),
        (["colour"], "required"),
        (["colour", "z0"], "got 'z0'"),
        (["visit", "a1", *kf.squares(2**22 - 2), "--any-order"], "at most 20"),
    ],
)
def test_bad_input_is_one_line_and_status_2(command, words, cause):
    status, out, err = command(*words)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert cause in err
    assert len(err) < 300


@pytest.mark.parametrize("name", ["a.png", "a.PDF", "a.svg.jpeg", "a.svgz", "a.parquet"])
def test_no_svg_is_written_under_another_formats_name(command, tmp_path, name):
    (tmp_path / name).write_text("kept")
    status, out, err = command("g2", "a8", "--svg", tmp_path / name)
    assert (status, out, (tmp_path / name).read_text()) == (2, "", "kept")
    assert "--svg must be an SVG file" in err


@pytest.mark.parametrize("name", ["a.SVG", "picture", "move.13", "tmp.Xq3vB7kLp0"])
def test_names_that_a_picture_may_have(command, tmp_path, name):
    assert command("g2", "a8", "--svg", tmp_path / name).status == 0
    assert (tmp_path / name).read_text(encoding="utf-8") == kf.draw(kf.path("g2", "a8")).svg


@pytest.mark.parametrize(
    "moves",
    [
        ["['e4', 'e5', 'Nf3']"],
        ['[Event "A"]\n[Result "*"]\n\n1. e4 {best} e5 (1... c5) 2. Nf3 *'],
        ["e2e4 ; the king's pawn", "e7e5 g1f3"],
    ],
)
def test_moves_are_the_librarys(command, moves):
    words = ["--fen", "startpos", "f3", "e5", *(f"--moves={each}" for each in moves)]
    assert command(*words) == command(*words, "--plies", 3) == (0, "1 (f3 → e5)\n", "")
    for plies in (4, 10**30):
        status, _, err = command(*words, "--plies", plies)
        assert (status, err.partition(", but ")[2]) == (2, "--moves has only 3 half-moves\n")


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
@pytest.mark.parametrize("when", ["main.note = press", "atexit.register(press)"])
def test_a_second_ctrl_c_gives_no_traceback(when):
    code = (
        "import atexit, signal, sys; from knightfast._cli import main, small\n"
        "def press(*_): signal.raise_signal(signal.SIGINT)\n"
        "signal.signal(signal.SIGINT, signal.default_int_handler)\n"
        f"small.colour = press; {when}; sys.exit(main.main())"
    )
    done = subprocess.run([sys.executable, "-c", code, "colour", "a1"], capture_output=True)
    assert done.returncode == 130
    assert done.stderr in (b"", b"knightfast: interrupted\n")


def test_only_all_lists_every_path(command, monkeypatch):
    monkeypatch.setattr(kf._facade, "all_paths", Mock(side_effect=AssertionError))
    monkeypatch.setattr(kf.Position, "all_paths", Mock(side_effect=AssertionError))
    assert json.loads(command("g2", "a8", "--json").out)["count"] == 6
    assert json.loads(command("--fen", START, "e5", "--json").out)["count"] == 1


@pytest.mark.parametrize(
    ("platform", "error", "status", "message"),
    [
        ("linux", MemoryError(), 2, "there is not enough memory for this"),
        ("linux", OSError(errno.EINVAL, "Invalid argument"), 2, "Invalid argument"),
        ("win32", OSError(errno.EINVAL, "Invalid argument"), 141, None),
        ("win32", OSError(errno.EINVAL, "Invalid argument", "standard output"), 141, None),
        ("win32", OSError(errno.EINVAL, "Invalid argument", "a?b"), 2, "a?b: Invalid argument"),
    ],
)
def test_faults_of_the_system(command, monkeypatch, platform, error, status, message):
    monkeypatch.setattr(small, "colour", Mock(side_effect=error))
    monkeypatch.setattr(sys, "platform", platform)
    assert command("colour", "a1") == (
        status,
        "",
        f"knightfast: error: {message}\n" * bool(message),
    )


def test_an_unknown_kernel_is_bad_input(command, monkeypatch):
    monkeypatch.setenv("KNIGHTFAST_KERNEL", "mmx")
    status, _, err = command("info")
    assert status == 2
    assert "KNIGHTFAST_KERNEL" in err


def test_the_installed_script_and_ascii_arrows():
    script = Path(sysconfig.get_path("scripts"), "knightfast")
    out = run(script, "g2", "a8", env={**os.environ, "PYTHONIOENCODING": "ascii"})
    assert out == "4 (g2 -> e3 -> c4 -> b6 -> a8)\n"


@pytest.mark.parametrize("words", [["a1", "h8", "--all"], ["--help"]])
def test_a_closed_pipe_is_silent(words):
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([*KNIGHTFAST, *words], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert done.stderr == b""


@pytest.mark.skipif(sys.platform == "win32", reason="needs a POSIX shell")
@pytest.mark.parametrize(
    ("words", "status"),
    [("g2 a8 >&-", 0), ("g2 a8 >/dev/full", 2), ("z9 a8 2>&-", 2), ("z9 a8 2>/dev/full", 2)],
)
def test_the_status_holds_when_a_stream_is_unusable(words, status):
    if "/dev/full" in words and not Path("/dev/full").exists():
        pytest.skip("this system has no /dev/full")
    done = subprocess.run(f"{shlex.join(KNIGHTFAST)} {words}", shell=True, capture_output=True)
    assert (done.returncode, done.stdout) == (status, b"")
    assert b"Traceback" not in done.stderr


def test_a_single_route_loads_no_numpy():
    code = (
        "import sys, knightfast; from knightfast._cli.main import main;"
        f"main(['g2', 'a8', '--board']); main(['--fen', {START!r}, 'e5']);"
        "print('numpy' in sys.modules)"
    )
    assert run(sys.executable, "-c", code).endswith("False\n")


def test_a_broken_extension_is_an_import_error():
    code = "import sys; sys.modules['knightfast.core'] = None; import knightfast"
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert "ModuleNotFoundError: import of knightfast.core" in done.stderr

import json

import pytest

import knightfast as kf

START = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1"
SICILIAN = "r1bq1rk1/pp2bppp/3p1n2/4p3/4P3/1N6/PPP1BPPP/R1BQ1RK1 w"
PINNED = "k3r3/8/8/8/8/8/4N3/4K3 w"
IN_CHECK = "k3r3/8/8/8/8/2N5/8/4K3 w"
PAWN = "8/8/8/8/p7/8/8/N7 w"


def test_losing_and_fork(command):
    assert command("--fen", SICILIAN, "d5", "--avoid", "attacked").status == 1
    walk = kf.Position(SICILIAN).path("d5", avoid="losing")
    assert (
        json.loads(command("--fen", SICILIAN, "d5", "--avoid", "losing", "--json").out)["path"]
        == walk
    )
    assert walk[-1] == "d5"
    assert command("fork", "--fen", "r3k3/8/8/3N4/8/8/8/7K w") == (0, "1 (d5 → c7)\n", "")
    status, out, err = command("fork", "--fen", "r3k3/8/n7/3N4/8/8/8/2R1K3 w", "--avoid", "losing")
    assert (status, out) == (1, "unreachable\n")
    assert "the fork wins nothing" in err


@pytest.mark.parametrize(
    ("fen", "line", "options"),
    [
        (START, "", {}),
        (START, "g1", {"knight": "g1"}),
        (START, "--side black --no-capture", {"side": "black", "capture": False}),
        (SICILIAN, "--avoid attacked --unsafe-end", {"avoid": "attacked", "safe_end": False}),
        (PINNED, "", {}),
        (PINNED, "--ignore-pins", {"legal": False}),
    ],
)
def test_maps_are_the_librarys(command, fen, line, options):
    answer = json.loads(command("map", "--fen", fen, *line.split(), "--json").out)
    assert answer["distances"] == kf.Position(fen).distance_map(**options)


def test_a_map_shows_the_pieces_and_what_is_avoided(command, tmp_path):
    position = kf.Position(PAWN, moves="a1c2 a4a3")
    blocked, distances = position.blocked("c2", avoid="pawns"), position.distance_map(avoid="pawns")
    picture = kf.draw(position=position, blocked=blocked, distances=distances)
    words = ["--moves", "a1c2 a4a3", "--avoid", "pawns", "--svg", tmp_path / "a.svg"]
    assert command("map", "--fen", PAWN, *words) == (0, f"{picture}\n", "")
    assert (tmp_path / "a.svg").read_text(encoding="utf-8") == picture.svg


def test_a_map_without_a_knight(command):
    status, out, err = command("map", "--fen", PAWN, "--side", "black", "--json")
    assert (status, json.loads(out)) == (1, {"start": None, "distances": {}})
    assert "no knight" in err


@pytest.mark.parametrize(
    ("fen", "line", "answer"),
    [
        (START, "g1 f3 e5 f3 g1", "4 (g1 → f3 → e5 → f3 → g1)"),
        (START, "g1 e5 f3 --any-order --no-capture --side white", "2 (g1 → f3 → e5)"),
        (START, "f3 e5 --moves g1f3", "1 (f3 → e5)"),
        (START, "f3 e5 --moves 1.Nf3 --moves d5", "1 (f3 → e5)"),
        (PAWN, "a1 d4", "2 (a1 → c2 → d4)"),
        (PAWN, "a1 b3", "1 (a1 → b3)"),
        (PINNED, "e2 c3 e4 --ignore-pins", "2 (e2 → c3 → e4)"),
        (PINNED, "e2 e2", "0 (e2)"),
        (IN_CHECK, "c3 e4", "1 (c3 → e4)"),
    ],
)
def test_visits(command, fen, line, answer):
    assert command("visit", "--fen", fen, *line.split()) == (0, answer + "\n", "")


@pytest.mark.parametrize(
    ("fen", "line", "reason"),
    [
        (PAWN, "a1 b3 --avoid pawns", "no route from a1 to b3"),
        (PAWN, "a1 b3 a4", "no route from b3 to a4"),
        (PINNED, "e2 c3", "pinned"),
        (IN_CHECK, "c3 d5", "in check"),
        (IN_CHECK, "c3 e4 g5", "in check"),
    ],
)
def test_impossible_visits(command, fen, line, reason):
    status, out, err = command("visit", "--fen", fen, *line.split())
    assert (status, out, err.count("\n")) == (1, "unreachable\n", 1)
    assert reason in err


def test_a_visits_board_shows_the_pieces(command):
    out = command("visit", "--fen", PAWN, "a1", "b3", "--board").out
    assert out.split("\n", 1)[1] == f"{kf.draw('a1 b3', position=PAWN)}\n"


def test_a_report_as_text(command):
    assert command("report", "--fen", "k3r2n/8/8/8/8/8/4N3/4K3 w", "g6").out.splitlines() == [
        "square  side   state   mobility  reach  distance",
        "e2      white  pinned         0      0         -",
        "h8      black  free           2     60         1",
    ]
    assert command("report", "--fen", PINNED, "--side", "black") == (
        0,
        "square  side  state  mobility  reach\n",
        "",
    )


@pytest.mark.parametrize(
    ("line", "target", "options"),
    [
        ("", None, {}),
        ("d5 --avoid losing", "d5", {"avoid": "losing"}),
        ("check --avoid attacked --unsafe-end", "check", {"avoid": "attacked", "safe_end": False}),
        ("--no-capture", None, {"capture": False}),
    ],
)
def test_reports_are_the_librarys(command, line, target, options):
    answer = json.loads(command("report", "--fen", SICILIAN, *line.split(), "--json").out)
    knights = kf.Position(SICILIAN).report(target, **options)
    assert answer == {"knights": [each._asdict() for each in knights]}


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["report"], "needs a position: add --fen or --pgn"),
        (["report", "--fen", START, "e5", "d4"], "give --fen in quotes, then [TARGET]"),
        (["report", "--fen", *PINNED.split()], "give --fen in quotes"),
        (["report", "--fen", START, "chek"], "got 'chek'"),
        (["map"], "give the squares START"),
        (["map", "a1", "b1"], "give the squares START"),
        (["map", "a1", "--avoid", "pawns"], "--avoid needs a position"),
        (["map", "--fen", START, "a1"], "holds a knight"),
        (["map", "--fen", START, "b1", "g1"], "then [KNIGHT]"),
        (["map", "--fen", START, "--open-end"], "leave out --blocked and --open-end"),
        (["visit", "a1", "b3", "--moves", "e2e4"], "--moves needs a position"),
        (["visit", "--fen", START, "a1", "b3"], "holds a knight"),
        (["visit", "--fen", START, "z9", "b3"], "knight must be a square"),
        (["visit", "--fen", START, "g1", "f3", "--side", "black"], "got 'g1'"),
        (
            ["visit", "--fen", START, "g1", "f3", "--blocked", "e4"],
            "leave out --blocked and --open-end",
        ),
        (["visit", "--fen", START, "g1", "f3", "--unsafe-end"], "--unsafe-end does not go with"),
        (["visit", "--fen", *PINNED.split(), "e2", "c3"], "give --fen in quotes"),
    ],
)
def test_bad_input_is_one_line_and_status_2(command, words, cause):
    status, out, err = command(*words)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert cause in err

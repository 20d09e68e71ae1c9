import pickle
import re
import runpy
import sys
from itertools import pairwise
from textwrap import dedent
from xml.etree import ElementTree

import chess
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import knightfast as kf
from knightfast import batch

import oracle
from support import ROOT, cases, run

IMAGES = ROOT / "docs/images"
PICTURES = runpy.run_path(str(IMAGES / "redraw.py"))["PICTURES"]
SICILIAN = "r1bq1rk1/pp2bppp/2np1n2/4p3/4P3/1NN1B3/PPP1BPPP/R2Q1RK1 w"
QUEEN = 0x492A1CFF1C2A4988
DRILL = kf.visit("h8", kf.squares(~QUEEN)[::-1], blocked=QUEEN)


def board(text):
    return dedent(text).strip("\n")


def cells(diagram):
    """The text board's cells by square, read by its own coordinates."""
    *ranks, files = (line.split() for line in str(diagram).splitlines()[:9])
    return {
        file + rank: cell for rank, *row in ranks for file, cell in zip(files, row, strict=True)
    }


class Picture:
    """An SVG, read by its own coordinates."""

    def __init__(self, diagram):
        self.root = ElementTree.fromstring(diagram.svg)
        texts = [(text.text, *self.middle(text)) for text in self.all("text")]
        self.files = {text: x for text, x, _ in texts[:8]}
        self.ranks = {text: y for text, _, y in texts[8:16]}
        edge = texts[0][2]
        self.below = [text for text, _, y in texts[16:] if y > edge]
        self.numbers = {}
        for text, x, y in texts[16:]:
            if y < edge:
                self.numbers.setdefault(self.square_at(x, y), []).append(text)

    @staticmethod
    def middle(text):
        x, baseline, size = (float(text.get(name)) for name in ("x", "y", "font-size"))
        return x, baseline - size / 3

    def all(self, tag):
        return self.root.findall("{*}" + tag)

    def square_at(self, x, y):
        file = min(self.files, key=lambda name: abs(self.files[name] - x))
        return file + min(self.ranks, key=lambda name: abs(self.ranks[name] - y))

    def under(self, path):
        return [self.square_at(*map(float, xy)) for xy in re.findall(r"([\d.]+),([\d.]+)", path)]

    def fills(self):
        """The colour of the topmost rectangle on each square that has one."""
        fills = {}
        for rect in self.all("rect")[2:]:
            x, y, side = (float(rect.get(name)) for name in ("x", "y", "width"))
            if side > 20:  # not a part of the scale
                fills[self.square_at(x + side / 2, y + side / 2)] = rect.get("fill")
        return fills

    def hatched(self):
        paths = [path.get("d") for path in self.all("path") if not path.get("fill")]
        corners = [re.findall(r"([\d.]+),([\d.]+)", path) for path in paths]
        return {self.square_at(*np.array(points, float).mean(axis=0)) for points in corners}

    def arrows(self):
        """Each pointed end of an arrow, as a move."""
        moves = set()
        for path in self.all("path"):
            if path.get("fill"):
                outline = self.under(path.get("d"))
                tip, tail = outline[2], outline[7 if len(outline) == 10 else 5]
                moves |= {(tail, tip), (tip, tail)} if len(outline) == 10 else {(tail, tip)}
        return moves


def luminance(colour):
    """As WCAG defines it."""
    channels = np.array(list(bytes.fromhex(colour[1:]))) / 255
    linear = np.where(channels < 0.04045, channels / 12.92, ((channels + 0.055) / 1.055) ** 2.4)
    return linear @ [0.2126, 0.7152, 0.0722]


def test_text_of_a_route():
    assert str(kf.draw(["g2", "f4", "e6", "c7", "a8"], blocked="e3 d5")) == board("""
        8 [4]  .   .   .   .   .   .   .
        7  .   .  (3)  .   .   .   .   .
        6  .   .   .   .  (2)  .   .   .
        5  .   .   .   #   .   .   .   .
        4  .   .   .   .   .  (1)  .   .
        3  .   .   .   .   #   .   .   .
        2  .   .   .   .   .   .  [0]  .
        1  .   .   .   .   .   .   .   .
           a   b   c   d   e   f   g   h
    """)


def test_text_of_a_capture_from_blacks_side():
    assert str(kf.draw("c3 d5 e7", position=SICILIAN, flipped=True)) == board("""
        1   .     K     R     .     Q     .     .     R
        2   P     P     P     B     .     P     P     P
        3   .     .     .     B     .    [N]    N     .
        4   .     .     .     P     .     .     .     .
        5   .     .     .     p    (1)    .     .     .
        6   .     .     n     .     p     n     .     .
        7   p     p     p   [2xb]   .     .     p     p
        8   .     k     r     .     q     b     .     r
            h     g     f     e     d     c     b     a
    """)


@pytest.mark.parametrize("flipped", [False, True])
@pytest.mark.parametrize("case", cases("blocked.tsv"), ids=lambda case: case["shows"])
def test_a_route_is_drawn_where_it_goes(case, flipped):
    blocked = int(case["blocked"], 16)
    path = kf.path(case["start"], case["end"], blocked=blocked)
    diagram = kf.draw(path, blocked=blocked, flipped=flipped)
    walk = path or []
    shaded = set(oracle.names(oracle.squares_of(blocked))) - set(walk[:1])

    picture = Picture(diagram)
    assert "".join(picture.files) == ("hgfedcba" if flipped else "abcdefgh")
    assert picture.numbers == {name: [str(step)] for step, name in enumerate(walk) if step}
    assert picture.arrows() == set(pairwise(walk))
    assert picture.hatched() == shaded
    assert picture.below == []

    expected = dict.fromkeys(oracle.NAMES, ".") | dict.fromkeys(shaded, "#")
    expected |= {name: f"({step})" for step, name in enumerate(walk)}
    expected |= {name: f"[{walk.index(name)}]" for name in walk[:1] + walk[-1:]}
    assert cells(diagram) == expected


@pytest.mark.parametrize("flipped", [False, True])
def test_the_dark_squares_are_dark(flipped):
    dark = Picture(kf.draw(flipped=flipped)).fills()
    assert set(dark) == set(map(chess.square_name, chess.SquareSet(chess.BB_DARK_SQUARES)))


def test_every_move_of_the_drill_can_be_read():
    diagram = kf.draw(DRILL, blocked=QUEEN)
    landings = {name: [n for n, each in enumerate(DRILL) if each == name] for name in DRILL}

    picture = Picture(diagram)
    assert picture.below[::2] == [str(move) for move in range(1, 159)]
    assert picture.below[1::2] == DRILL[1:]
    assert picture.arrows() == set(pairwise(DRILL))
    assert [picture.numbers[name] for name in ("b8", "b6", "g6")] == [["20"], ["12", "70"], ["1+"]]

    _, legend = str(diagram).split("\n\n")
    listed = {
        name: list(map(int, steps.split())) for name, steps in re.findall("(..):(.*)", legend)
    }
    assert listed == {name: steps for name, steps in landings.items() if len(steps) > 1}
    assert (cells(diagram)["g6"], cells(diagram)["a1"]) == ("(1+)", "[158]")


def test_a_round_trip_shows_its_return():
    diagram = kf.draw("a1 b3 a1")
    assert Picture(diagram).numbers == {"b3": ["1"], "a1": ["2"]}
    assert str(diagram).endswith("\na1: 0 2")


def test_a_very_long_walk_keeps_to_a_terminals_width():
    assert max(map(len, str(kf.draw(["a1", "b3"] * 2000)).splitlines())) < 80


@given(st.integers(0, 63), st.integers(0, 2**64 - 1), st.integers(0, 2**64 - 1), st.booleans())
def test_a_map_shows_each_distance(start, one, other, open_end):
    blocked = kf.Mask(one & other)
    expected = oracle.search(start, blocked, open_end).distances
    expected = {oracle.NAMES[square]: str(moves) for square, moves in expected.items()}
    distances = kf.distance_map(start, blocked=blocked, open_end=open_end)
    diagram = kf.draw(distances=distances, blocked=blocked)
    assert Picture(diagram).numbers == {name: [moves] for name, moves in expected.items()}
    shown = {name: cell.rstrip("#") for name, cell in cells(diagram).items() if cell[0].isdigit()}
    assert shown == expected
    assert cells(diagram)[oracle.NAMES[start]] == "0"


def test_the_heat_map_reads_in_grey():
    distances = kf.distance_map("b1", blocked=0x915C1CFCDC9C1C41)
    picture = Picture(kf.draw(distances=distances))
    fills = picture.fills()
    greys = [luminance(fills[name]) for name in sorted(distances, key=distances.get)]
    assert all(near > far for near, far in pairwise(greys))
    for number in picture.all("text")[16:]:
        darker, lighter = sorted([luminance(number.get("fill")), greys[int(number.text)]])
        assert (lighter + 0.05) / (darker + 0.05) > 3.5


@pytest.mark.parametrize("flipped", [False, True])
def test_heat_shows_each_number_and_its_scale(flipped):
    values = {"a1": -2.5, "b1": 0, "a2": 1 / 3, "c7": 700, "h8": 1234.4}
    texts = {"a1": "-2.5", "b1": "0", "a2": "0.333", "c7": "700", "h8": "1234"}
    diagram = kf.draw(heat=[values.get(name, np.nan) for name in oracle.NAMES], flipped=flipped)
    assert cells(diagram) == dict.fromkeys(oracle.NAMES, ".") | texts
    picture = Picture(diagram)
    assert picture.numbers == {name: [text] for name, text in texts.items()}
    assert picture.below == ["-2.5", "1,234.4"]
    fills, scale = picture.fills(), [rect.get("fill") for rect in picture.all("rect")[-16:]]
    assert (fills["a1"], fills["h8"]) == (scale[0], scale[-1])
    assert luminance(fills["a1"]) > luminance(fills["c7"]) > luminance(fills["h8"])


def test_ways_to_give_heat():
    row = np.where(np.arange(64) == 5, np.nan, np.arange(64))
    by_name = pd.Series(row, oracle.NAMES).sort_values(ascending=False)
    square = row.reshape(8, 8)
    masked = np.ma.masked_equal(np.arange(64), 5)
    for heat in (row.tolist(), square, pd.DataFrame(square), by_name, dict(by_name), masked):
        assert kf.draw(heat=heat) == kf.draw(heat=row)
    assert kf.draw(heat=[None] * 64) == kf.draw()


@pytest.mark.parametrize("heat", [[7] * 64, [0] * 64, [-1.7e308, 1.7e308] * 32, [-3, -1] * 32])
def test_heat_of_any_range(heat):
    fills = Picture(kf.draw(heat=heat)).fills()
    assert (fills["a4"], fills["b4"]) == ("#fff7c8", "#602a5c" if heat[1] > heat[0] else "#fff7c8")


def test_a_question_shows_no_answer():
    diagram = kf.draw(start="g2", targets={"a8", 0})
    marked = {name: cell for name, cell in cells(diagram).items() if cell != "."}
    assert marked == {"g2": "[N]", "a8": "[.]", "a1": "[.]"}
    picture = Picture(diagram)
    assert (picture.numbers, picture.arrows()) == ({}, set())
    fills = picture.fills()
    assert fills["a1"] == fills["a8"] != fills["g2"]
    assert diagram == kf.draw(start=14, targets=kf.mask("a1 a8"))


def test_a_pickle_keeps_a_question_and_its_heat():
    diagram = kf.draw(position=SICILIAN, start="c3", targets="a1 b1", heat=np.arange(64) / 7)
    again = pickle.loads(pickle.dumps(diagram))
    assert (again, str(again)) == (diagram, str(diagram))


def test_a_distance_stays_beside_a_step_that_differs_from_it():
    diagram = kf.draw("a1 b3 d4 c2", distances=kf.distance_map("a1"))
    numbers = Picture(diagram).numbers
    assert (numbers["b3"], numbers["c2"], numbers["h8"]) == (["1"], ["1", "3"], ["6"])


@pytest.mark.parametrize("kind", [str, kf.Position, chess.Board])
def test_a_position_shows_its_pieces(kind):
    pieces = chess.Board(SICILIAN).piece_map()
    expected = {chess.square_name(square): piece.symbol() for square, piece in pieces.items()}
    diagram = kf.draw(position=kind(SICILIAN), blocked=chess.Board(SICILIAN).occupied)
    assert cells(diagram) == dict.fromkeys(oracle.NAMES, ".") | expected

    picture, looks = Picture(diagram), {}
    for figure in picture.all("g"):
        x, y, scale = map(float, re.findall(r"[\d.]+", figure.get("transform")))
        letter = expected.pop(picture.square_at(x + 50 * scale, y + 50 * scale))
        looks[figure[0].get("d"), figure[0].get("fill")] = letter
    assert (expected, sorted(looks.values())) == ({}, sorted("KQRBNPkqrbnp"))
    assert picture.hatched() == set()


@pytest.mark.parametrize(
    "path",
    [
        "a1, B3 c1",
        ("a1", "b3", "c1"),
        [0, 17, 2],
        [0, "b3", 2, -1],
        np.array([0, 17, 2] + [-1] * 31, np.int8),
        np.array(["a1", "b3", "c1", "", ""]),
    ],
    ids=repr,
)
def test_ways_to_give_a_path(path):
    assert kf.draw(path).svg == kf.draw(["a1", "b3", "c1"]).svg


@pytest.mark.parametrize("code", [-1, -2, -3, -4])
def test_a_row_without_a_route_is_an_empty_board(code):
    assert kf.draw(np.array([code] + [-1] * 33, np.int8)).svg == kf.draw(None).svg


def test_a_row_of_distances():
    row = np.array([0, -1, 2] + [-1] * 61, np.int8)
    assert kf.draw(distances=row).svg == kf.draw(distances={"a1": 0, "c1": 2}).svg


def test_rows_of_a_batch():
    blocked = kf.mask("b3 e5")
    paths = batch.path(["a1", "a1"], ["h8", "e5"], blocked=blocked)
    assert kf.draw(paths[0]).svg == kf.draw(kf.path("a1", "h8", blocked=blocked)).svg
    assert kf.draw(paths[1]).svg == kf.draw().svg
    expected = kf.draw(distances=kf.distance_map("a1", blocked=blocked))
    for dtype in (None, np.int8):
        row = batch.distance_map(["a1"], blocked=blocked, dtype=dtype)[0]
        assert kf.draw(distances=row) == kf.draw(distances=row.tolist()) == expected


@pytest.mark.parametrize("name", PICTURES)
def test_a_pickle_holds_only_the_arguments_of_draw(name):
    diagram = PICTURES[name]()
    stored = pickle.dumps(diagram)
    assert (pickle.loads(stored), str(pickle.loads(stored))) == (diagram, str(diagram))
    assert b"scene" not in stored.lower()


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        ({"path": "a1 b3 b4"}, ValueError, "knight moves, got 'b3-b4'; that is move 2"),
        ({"path": ["a1", "i9"]}, ValueError, "each item of path .* got 'i9'"),
        ({"path": [0, -1, 17]}, ValueError, "each item of path .* got -1"),
        ({"path": [0, -2]}, ValueError, "each item of path .* got -2"),
        ({"path": {"a1", "b3"}}, TypeError, "path must be one sequence of squares, in order"),
        ({"path": chess.SquareSet(5)}, TypeError, "path must be one sequence"),
        ({"path": kf.distance_map("a1")}, TypeError, "path must be one sequence"),
        ({"path": np.zeros((2, 34), np.int8)}, TypeError, "path must be one sequence"),
        ({"path": kf.all_paths("a1", "c1")}, TypeError, "each item of path"),
        ({"path": 4}, TypeError, "path must be .* got 4"),
        ({"blocked": 1.5}, TypeError, "blocked must be"),
        ({"position": 7}, TypeError, "position must be .* got 7"),
        ({"position": "8/8"}, ValueError, "FEN"),
        ({"distances": "a1"}, TypeError, "distances must be a mapping"),
        ({"distances": [1, 2]}, ValueError, "one row of 64"),
        ({"distances": np.zeros((64, 64), np.int8)}, TypeError, "one row of 64"),
        ({"distances": {"i9": 1}}, ValueError, "each key of distances"),
        ({"distances": {"a1": "<b>"}}, TypeError, "distance of a1 must be an integer"),
        ({"distances": {"a1": 1.5}}, TypeError, "distance of a1 must be an integer"),
        ({"distances": {"a1": 64}}, ValueError, "distance of a1 must be less than 64"),
        ({"start": "i9"}, ValueError, "start must be a square"),
        ({"targets": "fork"}, ValueError, "targets must be a square"),
        ({"heat": [1] * 63}, ValueError, "heat must be 64 numbers"),
        ({"heat": np.ones((4, 16))}, ValueError, "heat must be 64 numbers"),
        ({"heat": [np.inf] * 64}, ValueError, "none infinite"),
        ({"heat": ["<b>"] * 64}, TypeError, "heat must be 64 numbers"),
        ({"heat": {"i9": 1}}, ValueError, "each key of heat"),
        ({"heat": [1] * 64, "distances": {}}, ValueError, "one of distances and heat"),
        ({"flipped": "False"}, TypeError, "flipped must be True or False"),
    ],
)
def test_bad_arguments_are_named(arguments, error, message):
    with pytest.raises(error, match=message):
        kf.draw(**arguments)


def test_a_diagram_keeps_nothing_of_its_arguments():
    path, distances = ["a1", "b3"], {"h8": 6}
    diagram = kf.draw(path, distances=distances)
    before = diagram.svg
    path.clear()
    distances.clear()
    assert diagram.svg == before


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ({}, {"path": [-1]}),
        ({"path": "a1 b3", "blocked": "d4"}, {"path": [0, 17, -1], "blocked": 1 << 27}),
        ({"distances": {"a1": 0, "b3": 1}}, {"distances": {"b3": 1, "h8": None, "a1": 0}}),
        ({"path": "a1 b3"}, {"path": "a1 b3", "blocked": "a1"}),
        ({"position": SICILIAN}, {"position": SICILIAN[:-1] + "b", "blocked": "e4"}),
    ],
)
def test_diagrams_of_one_picture_are_equal(one, other):
    assert kf.draw(**one) == kf.draw(**other)
    assert hash(kf.draw(**one)) == hash(kf.draw(**other))


def test_diagrams_of_different_pictures_are_not():
    diagrams = [
        kf.draw(),
        kf.draw("a1 b3"),
        kf.draw("b3 a1"),
        kf.draw(blocked="a1"),
        kf.draw(position=SICILIAN),
        kf.draw(distances={"a1": 1}),
        kf.draw(flipped=True),
    ]
    assert [diagrams.count(each) for each in diagrams] == [1] * 7
    assert kf.draw() != kf.draw().svg


def test_notebooks_and_prompts_show_it():
    diagram = kf.draw("a1 b3")
    assert isinstance(diagram, kf.Diagram)
    assert (diagram._repr_svg_(), repr(diagram)) == (diagram.svg, str(diagram))
    assert [name for name in dir(diagram) if not name.startswith("_")] == ["svg"]


@pytest.mark.parametrize("name", PICTURES)
def test_a_picture_is_ascii_and_shares_nothing_with_its_page(name):
    diagram = PICTURES[name]()
    assert (str(diagram) + diagram.svg).isascii()
    for element in ElementTree.fromstring(diagram.svg).iter():
        assert element.tag.split("}")[1] in ("svg", "title", "g", "rect", "path", "text")
        assert not {"id", "class", "style", "href"} & set(element.attrib)


def test_the_manuals_pictures_are_current():
    committed = {file.name: file.read_text() for file in IMAGES.glob("*.svg")}
    stale = [name for name, draw in PICTURES.items() if committed.pop(name, "") != draw().svg]
    assert not stale, "run python docs/images/redraw.py"
    assert set(committed) == {"benchmark.svg", "outposts.svg"}, "redraw.py draws all but the charts"


def test_drawing_loads_no_numpy():
    script = f"""
import sys, knightfast as kf
kf.draw("c3 d5", position={SICILIAN!r}, distances=[1] * 64).svg
print("numpy" in sys.modules)
"""
    assert run(sys.executable, "-c", script) == "False\n"

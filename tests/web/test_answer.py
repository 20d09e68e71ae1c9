import pytest
from hypothesis import given
from hypothesis import strategies as st

import knightfast as kf
from knightfast._web.answer import answer

from support import cases

RUY_LOPEZ = "r1b2rk1/2q1bppp/p2p1n2/npp1p3/3PP3/2P2N1P/PPB2PP1/RNBQR1K1 w"


def ask(**boxes):
    return answer(boxes)


def marked(reply, word):
    squares = reply["board"]["squares"]
    return {each["name"] for each in squares if word in each["description"].split(", ")}


@pytest.mark.parametrize("case", cases("blocked.tsv"), ids=lambda case: case["shows"])
def test_known_cases(case):
    reply = ask(start=case["start"], end=case["end"], blocked=case["blocked"])
    assert reply["headline"].split()[0] == case["distance"].replace("-1", "Unreachable")
    assert reply["count"] == int(case["count"])
    assert (marked(reply, "start"), marked(reply, "end")) == ({case["start"]}, {case["end"]})


def test_the_picture_is_the_librarys():
    reply = ask(start="g2", end="a8", blocked="e3", heat="1", flip="1")
    path, distances = kf.path("g2", "a8", blocked="e3"), kf.distance_map("g2", blocked="e3")
    assert (
        reply["board"]["svg"] == kf.draw(path, blocked="e3", distances=distances, flipped=True).svg
    )


def test_a_position_and_what_to_avoid():
    position = kf.Position(RUY_LOPEZ)
    reply = ask(fen=RUY_LOPEZ, start="b1", end="f5", avoid="pawns")
    path, blocked = (
        position.path("f5", knight="b1", avoid="pawns"),
        position.blocked("b1", avoid="pawns"),
    )
    assert reply["board"]["svg"] == kf.draw(path, position=position, blocked=blocked).svg
    assert marked(reply, "white knight") == {"b1", "f3"}


def test_the_routes_are_all_there_and_led_by_the_usual_one():
    replies = [ask(start="g2", end="a8", route=str(number)) for number in range(1, 7)]
    routes = [reply["detail"].split(" → ") for reply in replies]
    assert routes[0] == kf.path("g2", "a8")
    assert sorted(routes) == kf.all_paths("g2", "a8")


@pytest.mark.parametrize("route", ["0", "7", "-1", "two", "9" * 4000], ids=lambda text: text[:3])
def test_a_route_that_is_not_there_gives_the_first(route):
    assert ask(start="g2", end="a8", route=route)["place"] == "Route 1 of 6"


def test_colours_are_those_of_the_routes_own_ends():
    assert ask(start="a1 h1", end="b3 e8")["colours"] == "a1 is dark, b3 is light"
    assert ask(start="a1", end="b3", blocked="b3")["colours"] == "a1 is dark, b3 is light"


@pytest.mark.parametrize(
    ("boxes", "headline"),
    [
        ({}, "Choose a start"),
        ({"start": " ", "end": "a1"}, "Choose a start"),
        ({"start": "a1"}, "Choose an end"),
        ({"fen": RUY_LOPEZ}, "Choose an end"),
    ],
)
def test_half_a_question_is_no_mistake(boxes, headline):
    reply = answer(boxes)
    assert (reply["headline"], reply["errors"]) == (headline, {})


@pytest.mark.parametrize(
    ("fen", "end", "reason"),
    [
        ("k3r3/8/8/8/8/8/4N3/4K3 w", "c3", "Pinned"),
        ("k7/8/8/8/8/8/8/4K3 w", "c3", "No knight"),
        ("8/8/8/8/8/8/8/N7 w", "check", "No target"),
    ],
)
def test_a_position_says_why_there_is_no_route(fen, end, reason):
    reply = ask(fen=fen, end=end)
    assert reply["headline"] == "Unreachable"
    assert reply["detail"].startswith(reason)


@pytest.mark.parametrize(
    ("start", "end", "targets"),
    [
        ("", "fork", "Target square: c7"),
        ("h6", "fork", "Target square: f2"),
        ("", "check", "Target squares: d6, f6, c7, g7"),
        ("", "c7", ""),
    ],
)
def test_a_words_squares_are_listed_for_the_side_that_moves(start, end, targets):
    reply = ask(fen="r3k3/8/7n/8/8/2N5/8/3K3R w", start=start, end=end)
    assert reply["targets"] == targets


def test_an_unreachable_end_shows_what_is_in_the_way():
    reply = ask(fen=RUY_LOPEZ, end="f5", avoid="attacked")
    assert reply["headline"] == "Unreachable"
    assert "f5" in marked(reply, "blocked")


@pytest.mark.parametrize(
    ("boxes", "bad"),
    [
        ({"start": "i9", "end": "a1"}, {"start"}),
        ({"start": "i9", "end": "x", "blocked": "y"}, {"start", "end", "blocked"}),
        ({"fen": "8/8", "end": "x"}, {"fen", "end"}),
        ({"fen": RUY_LOPEZ, "start": "a1", "end": "f5"}, {"start"}),
        ({"fen": RUY_LOPEZ, "start": "b1 f3", "end": "f5"}, {"start"}),
        ({"fen": RUY_LOPEZ[:-2], "end": "f5"}, {"fen"}),
        ({"fen": RUY_LOPEZ, "end": "f5", "avoid": "x"}, {"fen"}),
    ],
)
def test_a_mistake_is_laid_at_its_own_box(boxes, bad):
    reply = answer(boxes)
    assert (reply["headline"], set(reply["errors"])) == ("No answer", bad)


_TEXT = st.text(max_size=8) | st.sampled_from(
    ["b1", "a1 f3", ",", "check", "-1", "pawns", "0", "fork", "losing", RUY_LOPEZ, "1. Nf3 e5", "*"]
)
_BOXES = ["start", "end", "blocked", "fen", "avoid", "route", "heat", "flip"]
_BOXES += ["capture", "safe_end", "legal", "practice", "walk", "hint", "ply"]


@given(st.fixed_dictionaries({}, optional=dict.fromkeys(_BOXES, _TEXT)))
def test_any_text_gets_a_board_and_a_route_or_a_reason(boxes):
    reply = answer(boxes)
    assert len(reply["board"]["squares"]) == 64
    assert reply["detail"]
    assert not (reply["errors"] and reply["count"])

"""What the server makes of the user's own moves."""

import chess
import pytest
from hypothesis import given
from hypothesis import strategies as st

import knightfast as kf
from knightfast._web.answer import answer

import oracle

SICILIAN = "r1bq1rk1/pp2bppp/3p1n2/4p3/4P3/1N6/PPP1BPPP/R1BQ1RK1 w"
TWO_KNIGHTS = "4k3/8/8/8/8/8/8/N3K2N w"
IN_CHECK = "k3r3/8/8/8/8/2N5/8/4K3 w"


def practise(walk="", **boxes):
    return answer({"practice": "1", "walk": walk, **boxes})


def described(reply):
    return {each["name"]: each["description"] for each in reply["board"]["squares"]}


def test_nothing_of_the_answer_is_sent():
    reply = practise(start="g2", end="a8", heat="1", route="2")
    assert reply["headline"] == "Your move"
    assert not {"count", "place", "colours", "targets"} & set(reply)
    assert {text for text in described(reply).values() if "," in text} == {
        "g2, white knight, start",
        "a8, end",
    }


def test_the_squares_of_a_word_are_for_the_user_to_find():
    reply = practise(fen=SICILIAN, end="Outpost")
    assert "b3 to any outpost square" in reply["detail"]
    assert described(reply)["d5"] == "d5"
    assert practise("d2 b1 c3 d5", fen=SICILIAN, end="Outpost")["headline"] == "A shortest route"


def test_a_fork_that_only_trades_is_no_arrival():
    question = {"fen": "r3k3/8/n7/3N4/8/8/7r/K1R1r3 w", "end": "fork", "avoid": "losing"}
    assert practise("c7", **question, legal="0")["headline"] == "1 move so far"
    question["fen"] = "r3k3/2b5/n7/3N4/8/8/7r/K3r3 w"
    objection = practise("c7", **question, legal="0")["objection"]
    assert (
        objection == "c7 is attacked by the knight on a6, and the exchange only trades the knight."
    )


def test_unsafe_squares_are_hidden_until_asked_for_but_blockers_are_the_question():
    question = {"fen": SICILIAN, "end": "d5", "avoid": "losing"}
    assert described(practise(**question))["d4"] == "d4"
    assert described(practise(**question, hint="1"))["d4"] == "d4, blocked"
    assert described(practise(start="a1", end="h8", blocked="d4"))["d4"] == "d4, blocked"


def test_the_knight_stands_where_it_was_moved():
    reply = practise("d2 c4", fen=SICILIAN, end="d5")
    assert (reply["headline"], reply["detail"]) == ("2 moves so far", "b3 → d2 → c4")
    assert [described(reply)[name] for name in ("b3", "c4")] == [
        "b3, start",
        "c4, white knight, step 2",
    ]
    assert reply["board"]["movable"] == ["c4"]


def test_a_longer_route_is_told_the_fewest_moves_and_stops_at_the_end():
    reply = practise("c2 d4 b3 c5", start="a1", end="b3")
    assert reply["headline"] == "Not the shortest"
    assert reply["detail"] == "a1 → c2 → d4 → b3 takes 3 moves. It can get there in 1."
    assert reply["board"]["movable"] == []


def test_the_choice_of_knight_is_part_of_the_exercise():
    question = {"fen": TWO_KNIGHTS, "end": "g3"}
    assert practise("g3", **question)["objection"] == "Choose a knight first."
    assert practise("a1 h1 g3", **question)["headline"] == "A shortest route"
    slower = practise("a1 b3 d2 e4 g3", **question)
    assert slower["detail"].endswith("Another knight can get there in 1.")


@pytest.mark.parametrize(
    ("boxes", "walk", "objection"),
    [
        ({"start": "a1", "end": "h8"}, "b3 b5", "b3 to b5 is not a knight's move."),
        ({"start": "a1", "end": "h8", "blocked": "b3"}, "b3", "b3 is blocked."),
        ({"start": "a1", "end": "h8"}, "<b>", "'<b>' is not a square."),
        ({"fen": SICILIAN, "end": "d5"}, "d2 e4", "e4 is occupied."),
        ({"fen": SICILIAN, "end": "d5"}, "a5 b7", "b7 is occupied."),
        (
            {"fen": SICILIAN, "end": "d5", "avoid": "pawns"},
            "d4",
            "d4 is attacked by the pawn on e5.",
        ),
        (
            {"fen": IN_CHECK, "end": "e2"},
            "d5",
            "d5 is ruled out by a pin or a check from the rook on e8.",
        ),
        (
            {"fen": IN_CHECK, "end": "e2"},
            "e4",
            "e4 is ruled out by a pin or a check from the rook on e8.",
        ),
    ],
)
def test_a_refused_move_is_explained_and_ends_the_reading(boxes, walk, objection):
    reply = practise(walk + " c2", **boxes)
    assert (reply["objection"], reply["walk"]) == (objection, walk.split()[:-1])


@pytest.mark.parametrize(
    ("boxes", "headline"),
    [
        ({"start": "a1", "end": "h8", "blocked": "b3 c2"}, "Unreachable"),
        ({"start": "a1", "end": "a1"}, "0 moves"),
        ({"start": "a1"}, "Choose an end"),
    ],
)
def test_some_questions_leave_nothing_to_practise(boxes, headline):
    reply = practise("b3", **boxes)
    assert (reply["headline"], "walk" in reply) == (headline, False)


@given(
    st.sampled_from([SICILIAN, TWO_KNIGHTS, IN_CHECK]),
    st.fixed_dictionaries(
        {
            "avoid": st.sampled_from(["occupied", "pawns", "losing", "attacked"]),
            **dict.fromkeys(["capture", "safe_end", "legal"], st.booleans()),
        }
    ),
    st.lists(st.integers(0, 7), min_size=1, max_size=4),
)
def test_a_walk_is_praised_exactly_if_the_library_lists_it(fen, rules, turns):
    walk = [chess.Board(fen).pieces(chess.KNIGHT, chess.WHITE).pop()]
    for turn in turns:
        neighbours = oracle.NEIGHBOURS[walk[-1]]
        walk.append(neighbours[turn % len(neighbours)])
    walk = oracle.names(walk)
    walk = walk[: walk.index(walk[-1]) + 1]
    boxes = {name: value if name == "avoid" else str(int(value)) for name, value in rules.items()}
    reply = practise(" ".join(walk), fen=fen, end=walk[-1], **boxes)
    is_shortest = len(walk) > 1 and walk in kf.Position(fen).all_paths(walk[-1], **rules)
    assert (reply["headline"] == "A shortest route") == is_shortest

"""What the server makes of a pasted game."""

import pytest

from knightfast._web.answer import answer

MOVES = "1. e4 e5 2. Nc3 Qf6 3. Nd5 Qg6 4. d3 a6 5. Nxc7+ Kd8"
AFTER_E4 = "rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq - 0 1"


def marks(**boxes):
    return {move["label"]: move["mark"] for move in answer(boxes)["game"]["moves"] if move["mark"]}


@pytest.mark.parametrize(
    "text",
    [
        "e4",
        "e2e4",
        '[Event "a/b"]\n\n1.e4 {so/so} (1. d4) 1/2-1/2',
        "startpos moves e2e4",
        "startpos\n1. e4",
        "https://lichess.org/analysis/" + AFTER_E4.replace(" ", "_") + "?color=black",
        "lichess.org/analysis/standard/" + AFTER_E4.replace(" ", "%20"),
        "https://lichess.org/analysis/pgn/e4_e5_Nf3#1",
        "https://lichess.org/analysis/pgn/1.e4+e5?color=black#1",
    ],
)
def test_each_way_to_give_a_position(text):
    reply = answer({"fen": text, "end": "d4"})
    assert reply["board"] == answer({"fen": AFTER_E4, "end": "d4"})["board"]
    assert (reply["turn"], reply["detail"]) == ("Black to move", "b8 → c6 → d4")


def test_chances_are_marked_as_played_or_missed():
    assert marks(fen=MOVES, end="fork") == {"4. d3": "missed", "5. Nxc7+": "played"}
    assert marks(fen="1. Nc3 e5 2. Nf3", end="f3") == {"1. Nc3": "missed", "2. Nf3": "played"}


def test_an_unsafe_move_is_no_chance_whatever_the_question_avoids():
    assert marks(fen="1. Nf3 e5 2. Nd4", end="d4") == {}
    assert marks(fen="1. Nc3 Nf6 2. e4 a6 3. Nd5", end="d5")["3. Nd5"] == "played"
    assert "3. Nd5" not in marks(fen="1. Nc3 Nf6 2. e4 a6 3. Nd5", end="d5", avoid="attacked")


def test_a_practice_gives_no_chance_away():
    assert marks(fen=MOVES, end="fork", practice="1") == {}


@pytest.mark.parametrize(
    "text",
    [
        MOVES,
        '[White "A \\"B\\" C\\\\"]\n[Black "Müller ]"]\n\n1. e4 -- 2. d4 *',
        f'[FEN "{AFTER_E4[:-1]}20"]\n\n20... e5 21. Nf3 *',
        '[Variant "Chess960"]\n[FEN "1k6/8/8/8/8/8/8/N4KR1 w K - 0 1"]\n\n1. O-O Ka8 *',
    ],
)
def test_the_addresss_short_form_is_the_same_game(text):
    reply = answer({"fen": text, "end": "check"})
    assert answer({"fen": reply["game"]["pgn"], "end": "check"}) == reply


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("1. e4 e5\n2. Ke3", "line 2 of the game: White's move 2 ('Ke3') is illegal"),
        ("Nf3 Nf6 Ng1 Ng8 " * 250 + "e4", "over 500 moves"),
        ('[White "A"]\n\n1. e4 *\n\n[White "B"]\n\n1. d4 *', "more than one game"),
        ("https://lichess.org/abcdefgh", "paste the game's PGN"),
        ("8/8/8 w", "rank"),
    ],
    ids=["illegal", "long", "two games", "no analysis", "fen"],
)
def test_what_cannot_be_read_whole_is_refused(text, message):
    reply = answer({"fen": text, "end": "fork"})
    assert message in reply["errors"]["fen"]
    assert "game" not in reply

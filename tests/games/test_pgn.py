"""The forms in which people and programs write games, and the ways in which they go wrong."""

import re

import pytest

from knightfast import games

from game_oracle import CASES, outcome, read, rows_of
from support import cases

GOOD = '[Event "Good"]\n[Result "1-0"]\n\n1. d4 { [%clk 0:01:00] } d5 1-0\n\n'
TAGS = '[Event "x"]\n'
ENDING = '[FEN "4k3/8/8/8/8/8/4P3/1N2K3 w - - 0 1"]\n'


def main_lines(text):
    """Each game's moves as UCI, or its fault as (line, reason)."""
    rows, invalid = outcome(text)
    found = {game: (line, reason) for game, line, reason in invalid}
    for game, _, move, *_ in rows:
        found[game] = f"{found.get(game, '')} {move}".strip()
    return [found[game] for game in range(1, len(found) + 1)]


def case(name, **options):
    (chunk,) = games.read(CASES / name, **options)
    return chunk


@pytest.mark.parametrize("path", sorted(CASES.glob("*.pgn")), ids=lambda path: path.stem)
def test_the_cases(path):
    """The verdicts are model-labelled. Even the games that could fairly be refused are read."""
    expected = {
        int(row["game"]): row["verdict"] != "invalid" and (int(row["plies"]), row["final"])
        for row in cases("pgn/expected.tsv")
        if row["file"] == path.name
    }
    found = {}
    for chunk in games.read(path, at="last", errors="coerce"):
        found |= zip(chunk.game, zip(chunk.ply, chunk.boards.fens(), strict=True), strict=True)
        found |= {game: False for game, _, _ in chunk.invalid}
    assert found == expected


@pytest.mark.parametrize(
    ("name", "tag", "values"),
    [
        ("bom.pgn", "Event", ["Case"]),
        ("windows-1252.pgn", "EVENT", ["Café – Open"]),  # noqa: RUF001
        ("utf-16-le.pgn", "white", ["Weiß"]),
        ("tag-escapes.pgn", "White", ['The "White" side']),
        ("tag-escapes.pgn", "Black", ["one\\two"]),
        ("tag-unescaped.pgn", "Event", ['The "Winter" Cup', "Cup \\", "Case"]),
        ("tags-only.pgn", "SetUp", ["", "1", ""]),
    ],
)
def test_tags_of_the_cases(name, tag, values):
    assert case(name, at=0).tag(tag).tolist()[: len(values)] == values


@pytest.mark.parametrize(
    ("text", "name", "value"),
    [
        ('[ A  "x" ][B "y"]', "a", "x"),
        ('[A "x"]\n[A "y"]', "A", "y"),
        ('[A "a \\"b\\"] c"]', "A", 'a "b"] c'),
        ('[A "C:\\games\\\\"]', "A", "C:\\games\\"),
        ('[A "two\nlines"]', "A", "two\nlines"),
        ('[A "no bracket"\n[B "y"]', "A", "no bracket"),
        ('[A "nor quote\n[B "y"]', "A", "nor quote"),
        ('[A "x"]\n[Round 12]', "Round", "12"),
        ('[A "x"]\n[White Elo "1500"]', "White Elo", "1500"),
        ('[White "x"]\n[White Elo "1500"]', "White", "x"),
        ("[Event “Curly”]", "Event", "Curly"),
        ('[A "x"] {[A "y"]} [B "z"]', "A", "x"),
        ('[A "=1+1\0"]', "A", "=1+1\0"),
    ],
)
def test_a_tag_is_read_as_it_was_meant(text, name, value):
    (chunk,) = read(text + "\n\n1. e4 *\n")
    assert chunk.tag(name).tolist() == [value, value]


def test_evaluations_and_clocks_of_the_cases():
    rows = rows_of([case("eval.pgn")])
    assert [(row[4] and round(row[4], 2), row[5]) for row in rows[:13]] == [
        *[(None, 0), (-0.61, 0), (0.17, 0), (-2, 0), (1.5, 0), (None, -2), (None, 3), (None, 4)],
        *[(None, 0), (0.3, 0), (None, 0), (0.25, 0), (None, 0)],
    ]
    clocks = [row[6] for row in rows_of([case("clk.pgn")])[:7]]
    assert clocks == [None, pytest.approx(179.9), 180, 5405, None, 7.25, 259200]


@pytest.mark.parametrize(
    ("comment", "notes"),
    [
        ("[%eval 25,18] [%emt 0:00:07]", (0.25, 0, None)),  # ChessBase
        ("[%eval 32765,1]", (None, 0, None)),
        ("[%clk 0:01:02,5]", (None, 0, 62.5)),
        ("[%clkc 6000]", (None, 0, 60)),
        ("[%evp 0,2,10,20]", (None, 0, None)),
        ("[%clk 0:02:59.5][%timestamp 5]", (None, 0, 179.5)),  # chess.com
        (" Best. } { [%csl Gd4][%cal Ge2e4] [%eval .5] ", (0.5, 0, None)),  # a Lichess study
        (" [%clk 0:00:01] } { [%clk 0:00:02] ", (None, 0, 1)),
        ("[%eval #99999] [%clk 5:00] [%eval 1e5] [%clk 1:2:3", (None, 0, None)),
    ],
)
def test_notes_as_programs_write_them(comment, notes):
    rows, _ = outcome(f"1. e4 {{{comment}}} *")
    assert [row[4:] for row in rows] == [(None, 0, None), notes]


@pytest.mark.parametrize("tags", ["", '[Event "x"]\n\n'])
def test_a_comment_before_the_first_move_is_about_ply_0(tags):
    rows, _ = outcome(f"1. d4 * {{[%eval 9]}}\n\n{tags}{{[%clk 0:05:00][%eval 0.25]}} 1. c4 *")
    assert [row[4:] for row in rows[2:]] == [(0.25, 0, 300), (None, 0, None)]


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        ("1. e4 a6 2. e5 d5 3. exd6 e.p. cxd6 *", ["e2e4 a7a6 e4e5 d7d5 e5d6 c7d6"]),
        ("1. e4 a6 2. e5 d5 3. exd6ep *", ["e2e4 a7a6 e4e5 d7d5 e5d6"]),
        ("1. Pe4, nf6N 2. e5† *", ["e2e4 g8f6 e4e5"]),
        ("1. e4 N e5 D 1/2-0", ["e2e4 e7e5"]),
        ("1. e4\xa01\x85e5 2. Nf3 \xbd\x96\xbd".encode("latin-1"), ["e2e4 e7e5 g1f3"]),
        ("1. e4\r% e6\re5 *\r\x1a", ["e2e4 e7e5"]),
        ('[Result "0-0"]\n\n0-0\n\n[Result "0-0"]\n\n1. e4 0-0\n', ["", "e2e4"]),
        ('[Result "+/-"]\n\n+/-\n\n' + GOOD, ["", "d2d4 d7d5"]),
        ("1. e4 1-0 {White won by 23. Qh7}\n" + GOOD, ["e2e4", "d2d4 d7d5"]),
        ("1. e4\n\ufeff" + GOOD, ["e2e4", "d2d4 d7d5"]),
        ("1. Carlsen 7.5\n2. Caruana 7\nIn 1997. See [1] :-{\n" + GOOD, ["d2d4 d7d5"]),
        ("a stray { brace\n1. e4 *", ["e2e4"]),
        ("1 e4 e5 2 Nf3 *", ["e2e4 e7e5 g1f3"]),
        ('[Event "a"]\n\n[Site "b"]\n[Event "b"]\n1. e4 *', ["", "e2e4"]),
        ('[Variant "Three-check"]\n[FEN ""]\n1. e4 *', ["e2e4"]),
        (TAGS + "0. e4 e5 1. Nf3 *", ["e2e4 e7e5 g1f3"]),
        (TAGS + "0. {start} 1. e4 1. e5 *", ["e2e4 e7e5"]),
        (ENDING + "57. e4 Kd7 58. e5 *", ["e2e4 e8d7 e4e5"]),
        ("1. c4 Nf6 2. Nc3 e6 N 3. e4 d5 *", ["c2c4 g8f6 b1c3 e7e6 e2e4 d7d5"]),
        ("1. c4 Nf6 2. Nc3 N {new} d5 *", ["c2c4 g8f6 b1c3 d7d5"]),
        *[
            (f"1. f3 e5 2. g4 {end}\n1. c4 *", ["f2f3 e7e5 g2g4 d8h4", "c2c4"])
            for end in ("Qh40-1", "Qh4#0-1", "Qh4½-½", "Qh4 0F-1F")
        ],
        *[
            (
                f'{GOOD}[Result "1-0"]\n1. e4 e5 {end}\n\n{GOOD}',
                ["d2d4 d7d5", "e2e4 e7e5", "d2d4 d7d5"],
            )
            for end in ("+--", "--+", "+ --", "-- +", "+ -- 1-0", "1F-0F")
        ],
        (f'{GOOD}[Result "1-0"]\n\n+/-', ["d2d4 d7d5", ""]),
        ("1. e4 +-- e5 2. -- + d5 *", ["e2e4 e7e5 0000 d7d5"]),
        ('1. e4 {see [White "Tal"] and { also} e5 *', ["e2e4 e7e5"]),
        ("1. e4 {or d4 {which is slower} e5 2. Nf3 ; Nc6 is next\n*", ["e2e4 e7e5 g1f3"]),
        *[(f'[Variant "{name}"]\n1. e4 *', ["e2e4"]) for name in ("KOTH", "wild/0", "wild/2")],
        *[
            (ENDING.replace("FEN ", start).replace('"]', end) + "1. Kd2 *", ["e1d2"])
            for start, end in [("FEN\n", '"]'), ("\r\nFEN ", '"\r\n]')]
        ],
    ],
)
def test_other_forms_are_read(text, lines):
    assert main_lines(text) == lines


@pytest.mark.parametrize(
    ("text", "line", "reason"),
    [
        ("1. e4 e5\n2. Ke3 *", 2, "White's move 2 ('Ke3') is illegal"),
        ("1. e4 e5\r\n\r\n2. Sf3 *", 3, "White's move 2 ('Sf3') is not a UCI move"),
        ("1. Sf3 Sf6 *", 1, "White's move 1 ('Sf3') is not"),
        ("1. e4 e5\r2. \u041af3 *", 2, "White's move 2 ('\u041af3') is not"),
        ("1. e4 ⌓f6 *", 1, "Black's move 1 ('⌓f6') is not"),
        ("1. e4 ♘ f6 *", 1, "Black's move 1 ('f6') is ambiguous"),
        ("1. junk e5 *", 1, "White's move 1 ('junk') is not"),
        ("23. Nf3 d5 *", 1, "the number '23.' stands where White's move 1 is due"),
        (TAGS + "1. e4 e5 7. d4 d5 *", 2, "the number '7.' stands where White's move 2 is due"),
        (TAGS + "2. b4 h6 3. Nc3 *", 2, "the number '2.' stands where White's move 1 is due"),
        (TAGS + "1. e4 b6 2. b4 3. e5 1-0", 2, "the number '3.' stands where Black's move 2"),
        (TAGS + "0. e4 e5 2. d4 *", 2, "the number '2.' stands where White's move 1 is due"),
        (ENDING + "57. e4 Kd7 59. e5 *", 2, "the number '59.' stands where White's move 58"),
        ("1. e4 e5 2... d4 *", 1, "the number '2...' stands where White's move 2 is due"),
        ("1. e4 e5 2. ... d4 *", 1, "the number '2. ...' stands where White's move 2 is due"),
        ("1. e4 {a 1... e5 2. Nf3 Nc6 3. Bb5 {b} 3... a6 4. d4 1-0", 1, "the number '3...'"),
        ("1. e4 {a 1... e5 {b} 1-0", 1, "the comment '{a 1... e5 {b}' is not closed"),
        ('[Event "x"]\n[Result "0-1"]\n\n1. e4 e5', 4, "the text ends in the middle"),
        ('[Event "x"]\n[Result "0-1"]', 2, "the text ends in the middle"),
        ('[Event "x"]\n[Result "*"]\n\n1. e4 e5', 4, "the text ends in the middle"),
        ('[SetUp "1"]\n1. e4 *', 1, "its SetUp tag asks for a FEN tag"),
        ("e4 e5 Nf3 Nc6 1-0", 1, "the moves from 'e4' on belong to no game"),
        ("Kf8 { [%clk 0:00:01] } 1-0", 1, "the moves from 'Kf8' on belong to no game"),
        (
            '[Variant "wild/0"][FEN "r2k3r/8/8/8/8/8/8/R3K2R w KQkq - 0 1"]\n1. O-O O-O *',
            2,
            "Black's move 1 ('O-O') is illegal",
        ),
        ("1. e4 e5\n1. d4 d5", 2, "its moves begin again at 1"),
        ("1. e4\n(1. d4 (1. c4) e5 *", 2, "a variation is not closed"),
        ("1. e4 e5) *", 1, "a ')' closes no variation"),
        ("1. e4\n{ [%clk 0:0", 2, "the comment '{ [%clk 0:0"),
        ('[A "x"]\njunk\n[B "y"]\n1. e4 *', 2, "'junk' is neither a tag nor a move"),
        ('[A "x"]\n[Variant "Horde"]\n1. e4 *', 2, "the variant 'Horde' has other moves"),
        ('[A "x"]\n[FEN "8/8 w"]\n1. e4 *', 2, "bad FEN: the board has 2 of its 8 ranks"),
        ('[FEN "8/8/8/8/8/8/4P3/8"]\n1. e4 *', 1, "bad FEN: there is no side to move"),
        ('[FEN "8/8/8/8/8/8/4P3/8 w xyz -"]\n1. e4 *', 1, "bad FEN: 'xyz' is no castling"),
        ('[FEN "8/8/8/8/8/8/4P3/8 w - e9 0 7"]\n1. e4 *', 1, "bad FEN: 'e9' is no castling"),
        ("[FEN '8/8/8/8/8/8/8/8 w']\n1. e4 *", 2, "White's move 1 ('e4') is illegal"),
    ],
)
def test_a_bad_game_is_named_and_costs_no_other(text, line, reason):
    whole = GOOD + text + "\n\n" + GOOD
    before, fault, after = main_lines(whole)
    assert before == after == "d2d4 d7d5"
    assert (fault[0], fault[1][: len(reason)]) == (line + 5, reason)
    with pytest.raises(
        ValueError, match=re.escape(f"game 2, line {line + 5} of the input: {reason}")
    ):
        read(whole)


def test_a_fault_among_the_next_games_tags_is_that_games_alone():
    text = TAGS + '\n[Site "?"]\n[Da[Event "y"]\n\n1. e4 *\n\n' + GOOD
    assert main_lines(text) == ["", (4, "'[Da' is neither a tag nor a move"), "d2d4 d7d5"]


def test_an_open_comment_does_not_end_in_the_next_game():
    text = '1. e4 { [%clk 0:0[Event "Next"] 1. e4 { [%clk 0:01:00] } 1... e5 *'
    assert main_lines(text) == [(1, "the comment '{ [%clk 0:0' is not closed"), "e2e4 e7e5"]


@pytest.mark.parametrize("stump", ['[TimeControl "60+0.', '[TimeControl "60"', "[Time", "", "["])
def test_the_tags_of_a_cut_game_do_not_pass_to_the_next(stump):
    cut, after = main_lines(f'[Event "A"]\n{ENDING}{stump}{GOOD}')
    assert isinstance(cut, tuple)
    assert after == "d2d4 d7d5"


@pytest.mark.parametrize("place", range(4))
def test_a_game_without_its_result_is_invalid_wherever_it_stands(place):
    texts = [GOOD] * 3
    texts[place:place] = ['[Event "Cut"]\n[Result "0-1"]\n\n1. e4 e5\n'] * 3
    found = main_lines("".join(texts))
    assert [isinstance(each, tuple) for each in found] == [text != GOOD for text in texts]


def test_a_file_that_is_cut_short_loses_its_last_game_aloud():
    for length in range(len('[Event "'), len(GOOD.rstrip()) - len("1-0") + 1):
        cut = GOOD[:length]
        assert isinstance(main_lines(GOOD + cut)[1], tuple), cut
    assert main_lines('[Result "1-0"]\n1. d4\n[Result "1-0"]\n1. e4') == ["d2d4", "e2e4"]


SHUFFLE = "Nf3 Nf6 Ng1 Ng8 " * 5000


@pytest.mark.parametrize(
    ("within", "past", "reason"),
    [
        (f"1. {SHUFFLE}*", f"1. {SHUFFLE}e4 *", "more than 20,000 plies"),
        (f"1. e4 {'(' * 1000}{')' * 1000} *", f"1. e4 {'(' * 1001}{')' * 1001} *", "1,000 deep"),
    ],
    ids=["plies", "depth"],
)
def test_limits_are_exact(within, past, reason):
    rows, [invalid] = outcome(f"{within}\n{past}\n{GOOD}", at="last")
    assert [row[0] for row in rows] == [1, 3]
    assert invalid.game == 2
    assert reason in invalid.reason


@pytest.mark.parametrize(
    ("head", "filler", "tail", "size"),
    [
        ("1. e4 {", "x", "} *", 2**24 + 1),
        ("1. e4 (1. d4 {", "x\n", "1-0 } 1-0 ) e5 1-0", 2**25 + 2**20),
        ('[A "', "x", '"]\n[B "y"]\n1. e4 *', 2**24 + 2**20),
        ("1. e4 ", "{" + "x" * 999 + "}", " e5 *", 2**24 + 2**20),
    ],
    ids=["one byte over", "comment", "tag", "many comments"],
)
def test_too_long_a_game_is_skipped_to_its_end(head, filler, tail, size):
    text = head + filler * ((size - len(head + tail)) // len(filler)) + tail
    first, fault, after, last = main_lines(f"{GOOD}{text}\n1. c4 *\n1. e5 *")
    assert (first, after) == ("d2d4 d7d5", "c2c4")
    assert fault == (6, "it is longer than 16 MiB, the limit")
    assert last[0] == text.count("\n") + 8


def test_a_game_of_exactly_16_mib_is_read():
    assert main_lines("1. e4 {".ljust(2**24 - 3) + "} *\n" + GOOD) == ["e2e4", "d2d4 d7d5"]


@pytest.mark.parametrize("text", ["", " \n", "e4 is best", "start,end\ng2,a8\n", "{" * 99_999])
def test_text_without_a_game_raises(text):
    with pytest.raises(ValueError, match="holds no game"):
        read(text, errors="coerce")

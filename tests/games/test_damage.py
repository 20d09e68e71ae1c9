"""A damaged game is invalid, unless its text gives no way to know."""

import random
import re
from functools import cache

import pytest

import position_oracle
from game_oracle import outcome

WHOLE = '[Event "Whole"]\n[Result "1-0"]\n\n1. d4 d5 1-0\n\n'
STYLES = ["lichess", "plain", "annotated"]


@cache
def written(style):
    """Games as (tags, the words of each ply), laid out as a site or an annotator would."""
    generator, found = random.Random(style), []
    for first, moves in position_oracle.games(30):
        board, plies, has_comment = first.copy(), [], True
        tags = '[Event "Damaged"]\n[Site "?"]\n[Result "0-1"]\n'
        if first.chess960:
            tags += f'[SetUp "1"]\n[FEN "{first.fen()}"]\n[Variant "Chess960"]\n'
        for move in moves[: generator.randrange(10, 50)]:
            number = f"{board.fullmove_number}{'.' if board.turn else '...'}"
            words = [number] if board.turn or has_comment else []
            has_comment = style == "lichess" or (style == "annotated" and generator.random() < 0.3)
            words += [board.san(move), *["{ [%clk 0:03:00] }"] * has_comment]
            plies.append(words)
            board.push(move)
        found.append((tags, plies))
    return found


def text_of(tags, plies):
    lines = [
        " ".join(" ".join(words) for words in plies[at : at + 6]) for at in range(0, len(plies), 6)
    ]
    return tags + "\n" + "\n".join(lines) + " 0-1\n\n"


def damaged(tags, plies, generator):
    """Yield damaged texts, each with the plies at its end that may be lost without a trace."""
    text = text_of(tags, plies)
    for _ in range(6):
        at, count = generator.randrange(1, len(plies)), generator.choice([1, 2])
        is_numbered_after = any(words[0][0].isdigit() for words in plies[at + count :])
        yield text_of(tags, plies[:at] + plies[at + count :]), 0 if is_numbered_after else count + 1
        yield text[: generator.randrange(len('[Event "'), len(text) - len(" 0-1\n\n"))], 0
    for brace in (
        generator.sample(braces := list(re.finditer("[{}]", text)), min(len(braces), 6))
        + braces[-4:]
    ):
        yield text[: brace.start()] + text[brace.end() :], 0
    lines = text.splitlines(keepends=True)
    for at in range(len(lines)):
        yield "".join(lines[:at] + lines[at + 1 :]), 0
        yield "".join(lines[: at + 1]), 0


def positions(rows, game):
    return [fen.split()[:2] for number, _, _, fen, *_ in rows if number == game]


@pytest.mark.parametrize("style", STYLES)
def test_whatever_is_accepted_is_the_original(style):
    generator, refused = random.Random(18), 0
    neighbour = positions(outcome(WHOLE)[0], 1)
    for tags, plies in written(style):
        original = positions(outcome(text_of(tags, plies))[0], 1)
        assert len(original) == len(plies) + 1
        for text, untraceable in damaged(tags, plies, generator):
            if '[FEN "' in tags and text.count("\n") > 6 and "\n1." not in text:
                continue  # from a given position, moves may begin at any number
            before, after = generator.choice([(WHOLE, ""), ("", WHOLE), (WHOLE, WHOLE)])
            rows, invalid = outcome(before + text + after)
            refused += len(invalid)
            found = [positions(rows, game) for game in sorted({row[0] for row in rows})]
            assert found.count(neighbour) >= bool(before)
            for game in found:
                sure = len(original) - untraceable
                assert game in (neighbour, original) or (
                    untraceable and game[:sure] == original[:sure]
                ), text
    assert refused > 500


@pytest.mark.parametrize("workers", [1, 3])
def test_cut_games_are_found_in_every_part_of_a_long_file(workers):
    cut = '[Event "Cut"]\n[Result "0-1"]\n\n1. e4 {' + "x" * 50_000 + "} e5\n\n"
    assert len(outcome(cut * 80, workers=workers)[1]) == 0  # none has a result, so none is missed
    rows, invalid = outcome(cut * 2 + WHOLE + cut * 80, workers=workers)
    assert {row[0] for row in rows} == {3}
    assert len(invalid) == 82

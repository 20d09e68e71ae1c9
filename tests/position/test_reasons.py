"""The command's reasons for no route, which the page shares."""

import re

import chess
import pytest

import knightfast as kf
from knightfast._position.reasons import why_no_route, why_unsafe

import position_oracle

OUTPOST = "2rqkb1r/1b3ppp/p2p1n2/1pp1p1B1/4P3/1PNP1N2/1PPQ1PPP/R4RK1 w"


@pytest.mark.parametrize(
    ("fen", "words", "reason"),
    [
        (
            OUTPOST,
            "c3 outpost --avoid losing",
            "attacked by the bishop on b7 and the knight on f6, and the exchange loses a pawn",
        ),
        (
            "1r6/8/8/8/8/8/8/N7 w",
            "b3 --avoid losing",
            "rook on b8, and the exchange loses the knight",
        ),
        ("1r6/8/8/8/p7/8/8/N7 w", "b3 --avoid pawns", "b3 is attacked by the pawn on a4;"),
        (
            "8/8/8/8/p7/8/2P5/N7 w",
            "h8 --avoid pawns",
            "for example, b3 is attacked by the pawn on a4",
        ),
        (
            "r3k3/8/n7/3N4/8/8/8/2R1K3 w",
            "fork --avoid losing",
            "c7 is attacked by the knight on a6",
        ),
        ("k3r3/8/8/8/8/8/4N3/4K3 w", "c3", "is legal, because of the rook on e8"),
        ("k3r3/8/8/8/8/2N5/8/4K3 w", "g3", "blocks or takes the rook on e8"),
    ],
)
def test_a_reason_names_the_piece_and_the_cost(command, fen, words, reason):
    status, _, err = command("--fen", fen, *words.split())
    assert status == 1
    assert reason in err


def test_attackers_and_costs_are_those_of_the_oracle():
    costs = set()
    for board in position_oracle.boards()[::60]:
        position, side = kf.Position(board), board.turn
        for knight in position.knights()[:1]:
            lifted = position_oracle.without(board, chess.parse_square(knight))
            for square in chess.SquareSet(
                position.blocked(knight, avoid="losing") & ~board.occupied
            ):
                reason = why_unsafe(position, knight, chess.square_name(square), "losing")
                attackers = map(chess.square_name, lifted.attackers(not side, square))
                assert re.findall(r"on (\w\d)", reason) == sorted(attackers)
                loss = position_oracle.winnings(lifted, not side, square, 3, lifted.occupied)
                assert reason.endswith("a pawn" if loss == 1 else "the knight")
                costs.add(loss)
    assert costs == {1, 2, 3}


@pytest.mark.parametrize("avoid", ["occupied", "pawns", "losing", "attacked"])
@pytest.mark.parametrize("safe_end", [True, False])
def test_there_is_a_reason_exactly_if_there_is_no_route(avoid, safe_end):
    for board in position_oracle.boards()[::20]:
        position = kf.Position(board)
        for target in ("fork", "outpost", "e5"):
            reason = why_no_route(position, target, avoid=avoid, safe_end=safe_end)
            distance = position.distance(target, avoid=avoid, safe_end=safe_end)
            assert (reason is None) == (distance is not None)
            assert not re.search(r"(by|of|takes) ([,;]|$)", reason or "")

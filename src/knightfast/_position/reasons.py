"""Why a question about a position has no route, for the command and the page to say."""

from knightfast._position.compiled import NO_KNIGHT, NO_TARGET
from knightfast._position.options import parse_knight, parse_rules, parse_side, parse_target
from knightfast._position.position import Position
from knightfast._squares import NAMES, members


def why_no_route(
    position: Position,
    target: object,
    *,
    knight: object = None,
    side: object = None,
    avoid: object = "occupied",
    capture: object = True,
    safe_end: object = True,
    legal: object = True,
) -> str | None:
    """Return the reason in a few words, or None if there is a route."""
    moves, _ = position._best(target, knight, side, parse_rules(avoid, capture, safe_end, legal))
    if moves >= 0:
        return None
    if moves == NO_KNIGHT:
        return "no knight: that side has none"
    if moves == NO_TARGET:
        return "no target: no square in this position fits it"

    board = position._board
    origins = list(members(board.knights(parse_knight(knight), parse_side(side))))
    if legal and board.king_attackers(origins[0], lifted=False):
        return "in check: a route is then one move that blocks or takes the attacker"
    pinned = [NAMES[each] for each in origins if legal and board.king_attackers(each, lifted=True)]
    if len(pinned) == len(origins):
        return f"pinned: no knight move from {' or '.join(pinned)} is legal"

    def may_land(*, safely: object) -> bool:
        rules = parse_rules(avoid, capture, safely, legal=False)
        squares = board.targets(parse_target(target), origins[0])
        return any(squares & board.terrain(origin, rules)[1] for origin in origins)

    if not may_land(safely=False):
        return "the target is occupied" + (" by a piece that cannot be taken" if capture else "")
    if not may_land(safely=safe_end):
        return "the target is attacked, and the route must end on a safe square"
    cause = "every way there is occupied" + ("" if avoid == "occupied" else " or attacked")
    return cause + (f", and the knight on {' and '.join(pinned)} is pinned" if pinned else "")

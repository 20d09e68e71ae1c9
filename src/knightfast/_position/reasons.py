"""Why a question about a position has no route, for the command and the page to say."""

from knightfast._native import IN_CHECK, NO_KNIGHT, NO_TARGET, PINNED
from knightfast._position.position import Position
from knightfast._squares import NAMES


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
    board, rules = position._board, (avoid, capture, safe_end, legal)
    moves = board.distance(target, knight, side, rules)
    if moves >= 0:
        return None
    if moves == NO_KNIGHT:
        return "no knight: that side has none"
    if moves == NO_TARGET:
        return "no target: no square in this position fits it"

    tried = board.knights(knight, side)
    entries = [entry for entry in board.report(None, rules) if tried >> entry[0] & 1]
    states = {NAMES[square]: state for square, _, state, *_ in entries}
    if legal and IN_CHECK in states.values():
        return "in check: a route is then one move that blocks or takes the attacker"
    pinned = [name for name, state in states.items() if legal and state == PINNED]
    if len(pinned) == len(states):
        return f"pinned: no knight move from {' or '.join(pinned)} is legal"

    def may_land(*, safely: object) -> bool:
        squares = board.targets(target, bool(entries[0][1]))
        unpinned = avoid, capture, safely, False
        return any(squares & board.terrain(name, unpinned)[1] for name in states)

    if not may_land(safely=False):
        return "the target is occupied" + (" by a piece that cannot be taken" if capture else "")
    if not may_land(safely=safe_end):
        danger = "loses the knight" if avoid == "losing" else "is attacked"
        return f"the target {danger}, and the route must end on a safe square"
    unsafe = (
        ""
        if avoid == "occupied"
        else " or loses the knight"
        if avoid == "losing"
        else " or attacked"
    )
    cause = f"every way there is occupied{unsafe}"
    return cause + (f", and the knight on {' and '.join(pinned)} is pinned" if pinned else "")

"""Why a question about a position has no route, for the command and the page to say."""

from knightfast._native import IN_CHECK, NO_KNIGHT, NO_TARGET, PINNED
from knightfast._position.position import Position
from knightfast._squares import NAMES, Mask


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

    squares = board.targets(target, bool(entries[0][1]))
    if board.distance(Mask(squares), knight, side, rules) >= 0:
        return "the fork wins nothing: the other side can take the knight and come out level"

    def may_land(*, safely: object) -> bool:
        unpinned = avoid, capture, safely, False
        return any(squares & board.terrain(name, unpinned)[1] for name in states)

    unsafe = "loses material" if avoid == "losing" else "is attacked"
    if not may_land(safely=False):
        return "the target is occupied" + (" by a piece that cannot be taken" if capture else "")
    if not may_land(safely=safe_end):
        return f"the target {unsafe}, and the route must end on a safe square"
    cause = "every way there is occupied" + (
        "" if avoid == "occupied" else f" or {unsafe.removeprefix('is ')}"
    )
    return cause + (f", and the knight on {' and '.join(pinned)} is pinned" if pinned else "")

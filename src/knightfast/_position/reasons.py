"""Why a square is closed or a question has no route, for the command and the page to say.

No rule of chess is written here. Each fact comes from asking the rules again, with one of them
waived or with the board altered.
"""

from typing import Any

from knightfast._native import IN_CHECK, NO_KNIGHT, NO_TARGET, PINNED
from knightfast._position.position import Position, board_fen, pieces_of
from knightfast._squares import NAMES, NUMBERS, Mask

PIECES = {"p": "pawn", "n": "knight", "b": "bishop", "r": "rook", "q": "queen", "k": "king"}


def why_no_route(position: Position, target: Any, **options: Any) -> str | None:
    """Return the reason in a few words, or None. The options are those of `Position.distance`."""
    knight, side = options.get("knight"), options.get("side")
    avoid, legal = options.get("avoid", "occupied"), options.get("legal", True)
    board, rules = position._board, (avoid, options.get("capture", True), True, legal)
    if position.distance(target, **options) is not None:
        return None
    code = board.distance(target, knight, side, rules)
    if code == NO_KNIGHT:
        return "no knight: that side has none"
    if code == NO_TARGET:
        return "no target: this position has no such square"

    tried = board.knights(knight, side)
    entries = [entry for entry in board.report(None, rules) if tried >> entry[0] & 1]
    states = {NAMES[square]: state for square, _, state, *_ in entries}
    if legal and IN_CHECK in states.values():
        attackers = threats_to_king(position, next(iter(states)))
        return f"in check: a route is then one move that blocks or takes {attackers}"
    pinned = [name for name, state in states.items() if legal and state == PINNED]
    if len(pinned) == len(states):
        pinners = " and ".join(threats_to_king(position, name) for name in pinned)
        return f"pinned: no knight move from {' or '.join(pinned)} is legal, because of {pinners}"

    squares = Mask(board.targets(target, bool(entries[0][1])))

    def route_if(**waived: Any) -> list[str] | None:
        return position.path(squares, **options | waived)

    if route := route_if():
        return f"the fork wins nothing: {why_level(position, route[0], route[-1])}"
    if route := route_if(safe_end=False):
        danger = why_unsafe(position, route[0], route[-1], avoid)
        return f"{danger}; the route must end on a safe square"
    loose = "occupied", rules[1], False, False
    if not any(squares & board.terrain(name, loose)[1] for name in states):
        return "the target is occupied" + (" by a piece that cannot be taken" if rules[1] else "")
    cause = "every way there is occupied"
    if route := route_if(avoid="occupied"):
        closed = position.blocked(route[0], avoid=avoid)
        square = next(name for name in route if closed >> NUMBERS[name] & 1)
        cause += f" or unsafe; for example, {why_unsafe(position, route[0], square, avoid)}"
    return cause + (f", and the knight on {' and '.join(pinned)} is pinned" if pinned else "")


def why_unsafe(position: Position, knight: str, square: str, avoid: Any) -> str:
    """Return who attacks a square that `avoid` closes to a knight, and what landing there costs."""
    by_whom = _attackers(position, knight, square, "pawns" if avoid == "pawns" else "attacked")
    if avoid != "losing":
        return f"{square} is attacked by {by_whom}"
    # If a pawn to take on that square would make up for the loss, then the loss is a pawn.
    pieces = pieces_of(position)
    pieces[NUMBERS[square]] = "p" if pieces[NUMBERS[knight]] == "N" else "P"
    cost = "a pawn" if _may_land(pieces, knight, square, avoid) else "the knight"
    return f"{square} is attacked by {by_whom}, and the exchange loses {cost}"


def why_level(position: Position, knight: str, square: str) -> str:
    """Return why a fork on a safe square wins nothing."""
    by_whom = _attackers(position, knight, square)
    return f"{square} is attacked by {by_whom}, and the exchange only trades the knight"


def threats_to_king(position: Position, knight: str) -> str:
    """Name the pieces that attack a knight's king once the knight has left."""
    pieces = pieces_of(position)
    king = "K" if pieces[NUMBERS[knight]] == "N" else "k"
    return _attackers(position, knight, next(NAMES[at] for at in pieces if pieces[at] == king))


def _attackers(position: Position, knight: str, square: str, avoid: str = "attacked") -> str:
    """Name each enemy piece that closes a square by itself, when the others have changed sides."""
    pieces = pieces_of(position)
    pieces.pop(NUMBERS[square], None)
    own = pieces[NUMBERS[knight]]
    enemies = {at: letter for at, letter in pieces.items() if letter.isupper() != own.isupper()}
    harmless = pieces | dict.fromkeys(enemies, own)
    listed = ", ".join(
        f"the {PIECES[enemies[at].lower()]} on {NAMES[at]}"
        for at in sorted(enemies, key=NAMES.__getitem__)
        if not _may_land(harmless | {at: enemies[at]}, knight, square, avoid)
    )
    return " and ".join(listed.rsplit(", ", 1))


def _may_land(pieces: dict[int, str], knight: str, square: str, avoid: str) -> bool:
    _, landings = Position(board_fen(pieces))._board.terrain(knight, (avoid, True, True, False))
    return bool(landings >> NUMBERS[square] & 1)

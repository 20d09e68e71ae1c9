"""The page's boxes, put to the library. A box that is refused spoils only what depends on it."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import reduce
from operator import and_
from typing import Any

import knightfast._facade as facade
from knightfast._native import parse_rules, parse_target
from knightfast._position.position import Position
from knightfast._position.reasons import threats_to_king, why_level, why_no_route, why_unsafe
from knightfast._squares import NUMBERS, Mask, mask, names_of, parse_ends, parse_mask, parse_square
from knightfast._web.game import Game, read

_SWITCHES = ("capture", "safe_end", "legal")  # each is on unless the address says 0


class Question:
    """What the boxes say, what the library makes of it, and the message for each bad box."""

    def __init__(self, boxes: Mapping[str, str]) -> None:
        self.errors: dict[str, str] = {}
        self.position: Position | None = None
        self.game: Game | None = None
        self.starts = self.ends = self.blocked = 0  # as they were typed
        self.knights: list[str] = []  # the squares from which a route may start
        self.targets = 0  # the ends, or the squares that a word such as "fork" comes to
        self.distances: dict[str, int] = {}
        self.routes: list[list[str]] = []
        self.reason = "every way there is blocked"

        start, end, blocked, fen, avoid = (
            boxes.get(name, "").strip() for name in ("start", "end", "blocked", "fen", "avoid")
        )
        self.end = end
        self.rules: dict[str, Any] = {"avoid": avoid or "occupied"}
        self.rules |= {name: boxes.get(name) != "0" for name in _SWITCHES}
        if fen:
            self._in_position(fen, boxes.get("ply", ""), start or None, end)
        else:
            self._among_blockers(start, end, blocked)
        self.complete = bool(end and (fen or start) and not self.errors)

    def obstacles(self, route: list[str]) -> int:
        """Return the squares to shade: in a position, those closed to each knight in question."""
        knights, avoid = route[:1] or self.knights, self.rules["avoid"]
        if self.position is None or not knights:
            return self.blocked
        return reduce(and_, (self.position.blocked(each, avoid=avoid) for each in knights))

    def arrives(self, walk: list[str]) -> bool:
        """Return whether a walk has come to an end of the question."""
        ends = self.targets
        if walk and self.position:  # a fork that only trades is a target, but no end
            best = self.position._board.best(self.end, walk[0], None, parse_rules(**self.rules))
            ends = best[0][1] if best else 0
        return bool(ends & mask(walk[-1:]))

    def why_closed(self, knight: str, square: str) -> str:
        """Return why a route from `knight` may not land on `square`, or "" if it may."""
        bit = 1 << NUMBERS[square]
        if self.position is None:
            return f"{square} is blocked." if self.blocked & bit else ""
        terrain = self.position._board.terrain

        def is_open(**waived: object) -> bool:
            blocked, landings = terrain(knight, parse_rules(**self.rules | waived))
            return bool(bit & (~blocked | landings & self.targets))

        # The rule to blame is the one without which the library would allow the move.
        if is_open():
            takes = bit & self.position.occupied and square != knight
            is_futile = takes and not self.arrives([knight, square])
            return why_level(self.position, knight, square) + "." if is_futile else ""
        if is_open(legal=False):
            threats = threats_to_king(self.position, knight)
            return f"{square} is ruled out by a pin or a check from {threats}."
        if is_open(legal=False, avoid="occupied"):
            return why_unsafe(self.position, knight, square, self.rules["avoid"]) + "."
        return f"{square} is occupied."

    def _among_blockers(self, start: str, end: str, blocked: str) -> None:
        with self._reading("start"):
            self.starts = parse_ends(start, "start") if start else 0
            self.knights = names_of(self.starts)
        with self._reading("end"):
            self.targets = self.ends = parse_ends(end, "end") if end else 0
        with self._reading("blocked"):
            self.blocked = Mask(parse_mask(blocked, "blocked"))  # the board shows what it means
            if self.starts:
                self.distances = facade.distance_map(start, blocked=self.blocked)
        if start and end and not self.errors:
            self._find_routes(facade, start, end, blocked=self.blocked)

    def _in_position(self, text: str, ply: str, knight: str | None, target: str) -> None:
        with self._reading("end"):
            self.ends = parse_target(target, "end")[0] if target else 0
        with self._reading("fen"):
            parse_rules(**self.rules)
            self.position, self.game = read(text, ply)
        if self.position is None:
            return
        rules: dict[str, Any] = {"knight": knight, **self.rules}
        with self._reading("start" if knight else "fen"):
            start = 1 << parse_square(knight, "start") if knight else 0
            self.distances = self.position.distance_map(**rules)
            self.starts, self.knights = start, names_of(start) or self.position.knights()
        if target and not self.errors:
            side = self.knights[0] in self.position.knights("white") if knight else None
            self.targets = mask(self.position.targets(target, side=side))
            self._find_routes(self.position, target, **rules)
            self.reason = why_no_route(self.position, target, **rules) or ""

    def _find_routes(self, source: Any, *ends: str, **options: Any) -> None:
        """Keep the routes, led by the one that the library and the command give."""
        first = source.path(*ends, **options)
        self.routes = sorted(source.all_paths(*ends, **options), key=lambda route: route != first)

    @contextmanager
    def _reading(self, box: str) -> Iterator[None]:
        try:
            yield
        except ValueError as error:
            self.errors[box] = str(error)

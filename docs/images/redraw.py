"""Draws the manual's pictures again: python docs/images/redraw.py"""

from pathlib import Path

import knightfast as kf


def route() -> kf.Diagram:
    position = kf.Position("r1b2rk1/2q1bppp/p2p1n2/npp1p3/3PP3/2P2N1P/PPB2PP1/RNBQR1K1 w")
    path = position.path("f5", knight="b1", avoid="pawns")
    return kf.draw(path, position=position, blocked=position.blocked("b1", avoid="pawns"))


def heat() -> kf.Diagram:
    blocked = "c3 d4 e5 f6"
    return kf.draw(distances=kf.distance_map("b1", blocked=blocked), blocked=blocked)


def longest() -> kf.Diagram:
    blocked = 0x915C1CFCDC9C1C41
    return kf.draw(kf.path("b1", "b8", blocked=blocked), blocked=blocked)


def drill() -> kf.Diagram:
    position = kf.Position("7N/8/8/3q4/8/8/8/8 w")
    blocked = position.blocked("h8", avoid="attacked")
    walk = position.visit("h8", kf.squares(~blocked)[::-1], avoid="attacked")
    return kf.draw(walk, position=position, blocked=blocked)


PICTURES = {f"{picture.__name__}.svg": picture for picture in (route, heat, longest, drill)}

if __name__ == "__main__":
    for name, picture in PICTURES.items():
        Path(__file__).with_name(name).write_text(picture().svg, encoding="ascii", newline="\n")

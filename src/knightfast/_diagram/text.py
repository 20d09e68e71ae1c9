"""A scene as ASCII text."""

import textwrap

from knightfast._diagram.scene import Scene
from knightfast._squares import NAMES

_LINE_LENGTH = 79


def to_text(scene: Scene) -> str:
    """Return the board and, below it, the steps of each square that has more than one."""
    cells = _cells(scene)
    width = max(3, *map(len, cells))

    def line(margin: str, texts: list[str]) -> str:
        return " ".join([margin, *(f"{text:^{width}}" for text in texts)]).rstrip()

    rows = scene.rows()
    lines = [line(NAMES[row[0]][1], [cells[square] for square in row]) for row in rows]
    lines.append(line(" ", [NAMES[square][0] for square in rows[0]]))
    if revisits := _revisits(scene):
        lines += ["", *revisits]
    return "\n".join(lines)


def _cells(scene: Scene) -> list[str]:
    steps, shaded = scene.steps(), scene.shaded()
    ends = scene.starts() | scene.ends()
    cells = []
    for square in range(64):
        landings = steps.get(square, [])
        number = landings[0] if landings else scene.distances.get(square)
        content = scene.pieces.get(square, "#" if square in shaded else "")
        cell = _label(number, content) + ("+" if len(landings) > 1 else "")
        cells.append(f"[{cell}]" if square in ends else f"({cell})" if landings else cell)
    return cells


def _label(number: int | None, content: str) -> str:
    if number is None:
        return content or "."
    if content.isalpha():
        return f"{number}x{content}" if number else content
    return f"{number}{content}"


def _revisits(scene: Scene) -> list[str]:
    return [
        textwrap.fill(
            " ".join([NAMES[square] + ":", *map(str, steps)]),
            _LINE_LENGTH,
            subsequent_indent="    ",
        )
        for square, steps in scene.steps().items()
        if len(steps) > 1
    ]

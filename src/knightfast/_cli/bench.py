"""`knightfast bench`: the same questions, timed in pure Python and in each compiled form."""

import argparse
import sys

from knightfast._cli import common
from knightfast._cli.common import Commands

_ANSWERS_DIFFER = 1
_CONTENDERS = {
    "pure": "knightfast.pure: the search in Python",
    "facade": "knightfast.distance and the like: one call a question, with names for squares",
    "core": "knightfast.core: one call a question, with integers; its map is `levels`",
    "batch": "knightfast.batch: one call for all the questions, on one thread",
}


def register(commands: Commands) -> None:
    """Declare the subcommand."""
    parser = commands.add_parser(
        "bench",
        help="time pure Python against the compiled code",
        description="Check that pure Python and the compiled code give the same answers, "
        "then time them. It takes about ten seconds.",
    )
    common.add_json(parser)
    parser.set_defaults(run=_run)


def _run(args: argparse.Namespace) -> int:
    from knightfast._cli import contest
    from knightfast.batch import kernel

    if sys.stderr and sys.stderr.isatty():
        common.note("checking and timing, for about ten seconds")
    name, questions = kernel(), contest.questions()
    for question, contenders in questions.items():
        if wrong := contest.who_differs(contenders):
            common.note(f"error: {wrong} and pure give different answers to '{question}'")
            return _ANSWERS_DIFFER
    times = {question: contest.nanoseconds(each) for question, each in questions.items()}
    results = [
        {"question": question, "contender": contender, "ns": round(ns, 2)}
        for question, row in times.items()
        for contender, ns in row.items()
    ]
    text = _as_text(times, name, contest.ROWS)
    return common.answer(args, text, {"kernel": name, "results": results})


def _as_text(times: dict[str, dict[str, float]], kernel: str, rows: int) -> str:
    def part(title: str, figures: dict[str, dict[str, float]]) -> list[list[str]]:
        lines = [
            [name, *(_figure(row.get(c)) for c in _CONTENDERS)] for name, row in figures.items()
        ]
        return [[title, *_CONTENDERS], *lines, [""] * (1 + len(_CONTENDERS))]

    ratios = {name: {c: row["pure"] / ns for c, ns in row.items()} for name, row in times.items()}
    lines = part("Nanoseconds a question", times) + part("Times faster than pure", ratios)
    return "\n".join(
        [
            common.table(lines, text_columns=1),
            *(f"{name:8}{meaning}" for name, meaning in _CONTENDERS.items()),
            f"\nAll agree on {rows:,} random questions, with a quarter of the squares blocked.",
            f"Kernel: {kernel}",
        ]
    )


def _figure(number: float | None) -> str:
    return "-" if number is None else f"{number:,.{int(number < 20)}f}"

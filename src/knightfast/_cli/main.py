"""The entry point: picks the subcommand, and turns every user's mistake into one line."""

import argparse
import errno
import os
import signal
import sys
import textwrap
from collections.abc import Sequence
from typing import NoReturn

from knightfast._cli import batch, bench, questions, small, studies
from knightfast._cli.common import BAD_INPUT, INTERRUPTED, PIPE_CLOSED, note
from knightfast._errors import shown
from knightfast._facade import __version__
from knightfast._native import TARGETS

COMMAND_MODULES = (questions, batch, studies, small, bench)

_LONGEST_MESSAGE = 200
_EXAMPLES = """\
examples:
  knightfast g2 a8
  knightfast a1 h8 --blocked "b3 e5" --board
  knightfast --fen "4k3/8/8/8/8/8/8/1N2K3 w" check --avoid attacked
  knightfast --pgn game.pgn --move 13b fork --avoid losing
  knightfast journeys games.pgn --where "WhiteElo>=2000"
  knightfast grid 0,0 42,1337
  knightfast batch questions.csv -o answers.csv --path

exit status: 0 answered; 1 no route, or some invalid rows or games; 2 bad input
"""


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        message = textwrap.shorten(message, _LONGEST_MESSAGE, placeholder=" ...")
        raise ValueError(f"{message} (see {self.prog} --help)")


def _parse(words: list[str]) -> argparse.Namespace:
    parser = _Parser(
        prog="knightfast",
        usage="%(prog)s START END [options]\n       %(prog)s COMMAND ...",
        description="Shortest knight routes on a chess board.",
        epilog=_EXAMPLES,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action="version", version=f"%(prog)s {__version__}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", prog=parser.prog)
    for module in COMMAND_MODULES:
        module.register(commands)

    if not words:
        parser.error("give a start and an end, as in: knightfast g2 a8")
    if words[0] in ("-h", "--help", "--version"):
        return parser.parse_args(words[:1])
    if words[0].isalpha() and words[0].lower() not in TARGETS and words[0] not in commands.choices:
        parser.error(f"{shown(words[0])} is neither a square nor a command")
    name = words.pop(0) if words[0] in commands.choices else "route"
    command = commands.choices[name]
    command.allow_abbrev = False  # or each new flag could break a script's abbreviation
    return command.parse_intermixed_args(words)


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command and return its exit status."""
    is_at_work = True

    def on_ctrl_c(*_: object) -> None:
        if is_at_work:
            raise KeyboardInterrupt
        os._exit(INTERRUPTED)  # on the way out, nothing is left to catch an exception

    if argv is None and signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, on_ctrl_c)
    try:
        args = _parse(list(sys.argv[1:] if argv is None else argv))
        status: int = args.run(args)
        if sys.stdout is not None:
            sys.stdout.flush()
    except KeyboardInterrupt:
        is_at_work = False
        note("interrupted")
        return INTERRUPTED
    except (OSError, ValueError, MemoryError, ModuleNotFoundError) as error:
        if isinstance(error, OSError) and _is_closed_pipe(error):
            return PIPE_CLOSED
        note("error: " + " ".join(_cause(error).splitlines()))
        return BAD_INPUT
    finally:
        is_at_work = False
        _abandon_broken_streams()
    return status


def _is_closed_pipe(error: OSError) -> bool:
    if sys.platform == "win32" and error.errno == errno.EINVAL:  # which a bad file name gives too
        return error.filename in (None, "standard output")
    return isinstance(error, BrokenPipeError)


def _cause(error: Exception) -> str:
    if isinstance(error, OSError):
        return (f"{error.filename}: " if error.filename else "") + str(error.strerror or error)
    return "there is not enough memory for this" if isinstance(error, MemoryError) else str(error)


def _abandon_broken_streams() -> None:
    """Keep Python from failing again, with a traceback, when it flushes on its way out."""
    for stream in filter(None, (sys.stdout, sys.stderr)):
        try:
            stream.flush()
        except OSError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())

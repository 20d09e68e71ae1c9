"""`knightfast serve`: the try-it page."""

import argparse

from knightfast._cli.common import ANSWERED, Commands, note
from knightfast._errors import needs_extra, refusal


def register(commands: Commands) -> None:
    """Declare the subcommand."""
    parser = commands.add_parser(
        "serve",
        help="try it on a page in the browser",
        description="Serve the try-it page, to this machine only, until Ctrl-C.",
    )
    parser.add_argument(
        "--port",
        type=int,
        default=8000,
        metavar="N",
        help="the port to listen on (default: %(default)s); 0 takes any that is free",
    )
    parser.set_defaults(run=_run)


def _run(args: argparse.Namespace) -> int:
    if not 0 <= args.port <= 65535:
        raise ValueError(refusal("--port", "from 0 to 65535", args.port))
    with needs_extra("web", "the try-it page"):
        from knightfast._web.server import listen, serve

    with listen(args.port) as listener:
        host, port = listener.getsockname()
        note(f"the page is at http://{host}:{port}/ (Ctrl-C stops it)")
        serve(listener)
    return ANSWERED

"""The server. Its routes are private: the page's files, and one that answers its questions."""

import errno
import mimetypes
import os
import re
import socket
from collections.abc import Callable

import uvicorn
from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.middleware.base import BaseHTTPMiddleware, RequestResponseEndpoint
from starlette.requests import Request
from starlette.responses import JSONResponse, PlainTextResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from knightfast._web.answer import answer

MAX_ADDRESS = 1_000_000
"""The most bytes in a request's path and query. The page sends at most 65,536 characters, and one
may take nine bytes."""
MAX_QUESTION = 4096
"""The most characters in all the boxes but that of the position or game."""

# A site elsewhere can point its own name at this machine, but its requests then bear that name.
# Any port will do, since a tunnel may change it.
_OWN_HOST = re.compile(r"(localhost\.?|127\.0\.0\.1|\[::1\])(:\d*)?", re.IGNORECASE)

# `mimetypes` believes the system's registry, and browsers refuse a wrong type.
_TYPES = {"html": "text/html", "css": "text/css", "js": "text/javascript", "svg": "image/svg+xml"}
_FILES = StaticFiles(packages=[("knightfast._web", "static")], html=True)

_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; form-action 'self'",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",  # or an upgrade would meet the script of the version before
}


def serve(port: int, say: Callable[[str], None]) -> None:
    """Answer requests on a port of this machine, until a signal ends the process."""
    try:  # left to bind by itself, uvicorn would log a failure and exit
        listener = socket.create_server(("127.0.0.1", port))
    except OSError as error:
        reason = os.strerror(error.errno) if error.errno else str(error)
        reason = "it is in use" if error.errno == errno.EADDRINUSE else reason.lower()
        advice = "choose another with --port"
        raise OSError(f"cannot listen on port {port}: {reason}; {advice}") from None
    for suffix, kind in _TYPES.items():
        mimetypes.add_type(kind, f".{suffix}")
    guard = Middleware(BaseHTTPMiddleware, dispatch=_guard)
    config = uvicorn.Config(
        Starlette(routes=[Route("/answer", _answer), Mount("/", _FILES)], middleware=[guard]),
        log_level="error",
        lifespan="off",
        ws="none",
        http="h11",  # httptools reads no address of over 64 KiB
        h11_max_incomplete_event_size=3 * MAX_ADDRESS,  # so that the refusal is ours, in words
    )
    with listener:
        say(f"the page is at http://127.0.0.1:{listener.getsockname()[1]}/ (Ctrl-C stops it)")
        uvicorn.Server(config).run(sockets=[listener])


async def _answer(request: Request) -> Response:
    return JSONResponse(answer(request.query_params))


async def _guard(request: Request, proceed: RequestResponseEndpoint) -> Response:
    response = _refusal(request) or await proceed(request)
    response.headers.update(_HEADERS)
    return response


def _refusal(request: Request) -> Response | None:
    if not all(map(_OWN_HOST.fullmatch, request.headers.getlist("host"))):
        return PlainTextResponse("The Host must be 127.0.0.1 or localhost.", 400)
    if len(request.scope["raw_path"]) + len(request.scope["query_string"]) > MAX_ADDRESS:
        return PlainTextResponse(f"The address is too long: over {MAX_ADDRESS:,} bytes.", 414)
    if sum(len(text) for box, text in request.query_params.items() if box != "fen") > MAX_QUESTION:
        return PlainTextResponse(
            f"The question is too long: over {MAX_QUESTION:,} characters.", 414
        )
    if request.headers.get("content-length", "0") != "0" or "transfer-encoding" in request.headers:
        return PlainTextResponse("A request may have no body.", 413, {"Connection": "close"})
    return None

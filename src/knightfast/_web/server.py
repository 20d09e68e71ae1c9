"""Listening on a port of this machine."""

import errno
import os
import socket

import uvicorn

from knightfast._web.app import MAX_ADDRESS, create_app

HOST = "127.0.0.1"


def listen(port: int) -> socket.socket:
    """Return a listening socket. Left to bind by itself, uvicorn would log a failure and exit."""
    try:
        return socket.create_server((HOST, port))
    except OSError as error:
        reason = os.strerror(error.errno) if error.errno else str(error)
        reason = "it is in use" if error.errno == errno.EADDRINUSE else reason.lower()
        advice = "choose another with --port"
        raise OSError(f"cannot listen on port {port}: {reason}; {advice}") from None


def serve(listener: socket.socket) -> None:
    """Answer requests until a signal ends the process."""
    config = uvicorn.Config(
        create_app(),
        log_level="error",
        lifespan="off",
        ws="none",
        http="h11",  # httptools reads no address of over 64 KiB
        h11_max_incomplete_event_size=3 * MAX_ADDRESS,  # so that the refusal is ours, in words
    )
    uvicorn.Server(config).run(sockets=[listener])

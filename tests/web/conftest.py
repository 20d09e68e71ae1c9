import re
import signal
import subprocess
import sys
from contextlib import contextmanager
from functools import partial

import pytest


@contextmanager
def _serving(port=0, launch=("-m", "knightfast")):
    words = [sys.executable, *launch, "serve", "--port", str(port)]
    pipe = subprocess.PIPE
    # A test run in the background hands down an ignored SIGINT.
    heed = (
        None if sys.platform == "win32" else partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    )
    with subprocess.Popen(words, stdout=pipe, stderr=pipe, text=True, preexec_fn=heed) as process:
        try:
            line = process.stderr.readline()
            address = re.search(r"http://127\.0\.0\.1:\d+/", line)
            assert address, line
            yield process, address[0]
        finally:
            process.terminate()


@pytest.fixture
def serving():
    """Starts the command, and gives its process and the page's address."""
    return _serving


@pytest.fixture(scope="session")
def address():
    """The address of a server that the tests share."""
    with _serving() as (_, url):
        yield url

"""A half-read iterator that is dropped, or carried into a forked child."""

import os
import sys

import pytest

from support import run


def test_the_garbage_collector_may_close_an_iterator_in_a_thread_that_is_starting():
    # A starting thread holds this lock, and one that is ending waits for it.
    code = """if True:
        import faulthandler, io, threading
        from knightfast import games
        faulthandler.dump_traceback_later(60, exit=True)
        chunks = games.read(io.BytesIO(b"1. e4 e5 *".ljust(999) * 9000), workers=2)
        next(chunks)
        with threading._active_limbo_lock:
            del chunks
        print("closed")
    """
    assert run(sys.executable, "-c", code) == "closed\n"


@pytest.mark.skipif(not hasattr(os, "fork"), reason="this system has no fork")
@pytest.mark.parametrize("workers", [1, 2])
def test_a_forked_child_cannot_read_on_nor_spoil_its_parent(workers, tmp_path):
    (path := tmp_path / "games.pgn").write_bytes((b"1. e4 e5 *".ljust(999) + b"\n") * 9000)
    code = f"""if True:
        import os, signal
        from knightfast import games
        chunks = games.read({str(path)!r}, workers={workers})
        rows = len(next(chunks))
        if os.fork() == 0:
            signal.alarm(60)
            try:
                list(chunks)
            except RuntimeError as error:
                print("after a fork" in str(error), flush=True)
            os._exit(0)
        os.wait()
        print(rows + sum(map(len, chunks)))
    """
    assert run(sys.executable, "-c", code).split() == ["True", "27000"]

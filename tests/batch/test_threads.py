"""Threads, forks and Ctrl-C."""

import os
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import chess
import numpy as np
import pytest

import knightfast as kf
from knightfast import batch

from support import run

ROWS = 3_000_000
GENERATOR = np.random.default_rng(8)
START, END = GENERATOR.integers(0, 64, (2, ROWS), np.uint8)
BLOCKED = np.bitwise_and(*GENERATOR.integers(0, 2**64, (2, ROWS), np.uint64))


@pytest.mark.parametrize("workers", [2, 5, -1])
def test_any_number_of_workers_gives_the_same(workers):
    threads = threading.active_count()
    fens = [chess.STARTING_FEN] * 50_000
    for call in (
        lambda **k: batch.distance(START, END, blocked=BLOCKED, **k),
        lambda **k: batch.path(START[:300_000], "e5", blocked=BLOCKED[:300_000], **k),
        lambda **k: batch.position_distance(fens, END[:50_000], **k),
    ):
        assert np.array_equal(call(workers=workers), call(), equal_nan=True)
    assert threading.active_count() == threads


def test_a_small_call_starts_no_threads(monkeypatch):
    monkeypatch.delattr(threading.Thread, "start")
    assert batch.position_distance([chess.STARTING_FEN] * 99, "e5", workers=2).distance[-1] == 2


def test_many_threads_may_call_at_once():
    position = kf.Position(chess.STARTING_FEN)
    names = batch.square_name(START[:20_000]).tolist()

    def work(end):
        return (
            batch.distance(names, end, blocked=BLOCKED[:20_000], dtype=int, workers=2).tolist(),
            batch.path(names[:100], end).tolist(),
            [kf.distance(name, end, blocked=-(2**40)) for name in names[:2000]],
            position.all_paths(end, avoid="attacked"),
            kf.visit(end, names[:8], any_order=True),
        )

    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(work, range(64))) == list(map(work, range(64)))


@pytest.mark.skipif(not hasattr(os, "fork"), reason="this system has no fork")
def test_a_forked_child_can_use_workers():
    code = """if True:
        import os, numpy as np
        from knightfast import batch
        call = lambda: batch.distance(np.zeros(10**6, int), 63, blocked="c1", workers=2).sum()
        before = call()
        if os.fork() == 0:
            os._exit(0 if call() == before == 6 * 10**6 else 1)
        print(os.wait()[1])
    """
    assert run(sys.executable, "-c", code, timeout=120) == "0\n"


@pytest.mark.skipif(sys.platform == "win32", reason="sends a POSIX signal")
@pytest.mark.parametrize("workers", [1, 2])
def test_ctrl_c_stops_a_call_part_way(workers):
    # A trillion rows, all written to one byte: the call ends only if it is interrupted.
    code = f"""if True:
        import signal, threading, numpy as np
        from knightfast import batch
        signal.signal(signal.SIGINT, signal.default_int_handler)
        cell = np.zeros(1, np.int8)
        out = np.lib.stride_tricks.as_strided(cell, (10**12,), (0,))
        def announce():
            while not cell[0]: pass
            print("under way", flush=True)
        threading.Thread(target=announce).start()
        try:
            batch.distance(np.broadcast_to(0, 10**12), 63, blocked=64, out=out, workers={workers})
        except KeyboardInterrupt:
            print("threads:", threading.active_count())
    """
    with subprocess.Popen([sys.executable, "-c", code], stdout=subprocess.PIPE, text=True) as child:
        try:
            assert child.stdout.readline() == "under way\n"
            child.send_signal(signal.SIGINT)
            assert child.communicate(timeout=120)[0].startswith("threads:")
        finally:
            child.kill()

"""Shares a call's slabs among threads.

The threads are started for each call and are gone when it returns. A pool that outlived the call
would hang in a forked child.
"""

import os
import threading
from collections.abc import Callable

from knightfast._errors import as_integer, refusal


def parse_workers(value: object) -> int:
    """Return a number of threads; -1 stands for every core that the process may use."""
    workers = as_integer(value)
    if workers == -1:
        if hasattr(os, "sched_getaffinity"):
            return len(os.sched_getaffinity(0))
        return os.cpu_count() or 1
    if workers is None or workers < 1:
        error = TypeError if workers is None else ValueError
        raise error(refusal("workers", "a positive integer, or -1 for every core", value))
    return workers


def share(work: Callable[[int], None], tasks: int, workers: int) -> None:
    """Call `work` with each task's number, and raise the error of the first task that fails."""
    if workers == 1 or tasks <= 1:
        for task in range(tasks):
            work(task)
        return

    waiting = iter(range(tasks))
    lock = threading.Lock()
    stop = threading.Event()
    failures: dict[int, Exception] = {}

    def take_tasks() -> None:
        # Tasks are taken in order and finished once taken, so none before a failure is missed.
        while not stop.is_set():
            with lock:
                task = next(waiting, None)
            if task is None:
                return
            try:
                work(task)
            except Exception as error:
                failures[task] = error
                stop.set()

    helpers = [threading.Thread(target=take_tasks) for _ in range(min(workers, tasks) - 1)]
    try:
        for helper in helpers:
            helper.start()
        take_tasks()  # this thread works too, and so sees Ctrl-C between two tasks
    finally:
        stop.set()
        for helper in helpers:
            if helper.ident is not None:
                helper.join()
    if failures:
        raise failures[min(failures)]

"""Work in portions, on several cores. Each call has its own threads: a pool hangs after a fork."""

import os
from collections.abc import Callable, Generator, Iterable, Iterator
from itertools import islice
from typing import Any, TypeVar

from knightfast._errors import as_integer, refusal

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")

MAX_WORKERS = 8
"""One thread that reads the items of `in_order` cannot feed more, and each worker costs memory."""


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


def in_groups(
    items: Iterable[_Item], size_of: Callable[[_Item], int], least: int
) -> Iterator[list[_Item]]:
    """Gather items up to a size. Those before bad input are given before its error is raised."""
    held, size = [], 0
    try:
        for item in items:
            held.append(item)
            size += size_of(item)
            if size >= least:
                yield held
                held, size = [], 0
    except ValueError:
        yield from filter(None, [held])
        raise
    yield from filter(None, [held])


def in_order(
    work: Callable[[_Item], _Result], items: Iterable[_Item], workers: int, are_small: bool = False
) -> Generator[_Result, None, None]:
    """Like `map`, errors included, but a few items ahead. Closing it never waits for a thread.

    If items and results `are_small`, there may be any number of workers, and they run far ahead.
    """
    process, workers = os.getpid(), workers if are_small else min(workers, MAX_WORKERS)
    lead = 8 * workers if are_small else workers + 1
    for result in map(work, items) if workers == 1 else _ahead(work, items, workers, lead):
        yield result
        if os.getpid() != process:  # a child lacks the threads, and shares the place in a file
            raise RuntimeError("an iterator cannot be read on after a fork; make a new one here")


def _ahead(
    work: Callable[[_Item], _Result], items: Iterable[_Item], workers: int, lead: int
) -> Iterator[_Result]:
    from concurrent.futures import Future, ThreadPoolExecutor  # it would slow every import

    pool, may_wait = ThreadPoolExecutor(workers - 1), True  # the caller is the other

    def submitted() -> Iterator[tuple[Future[_Result], Any]]:
        try:
            yield from ((pool.submit(work, item), item) for item in items)
        except Exception as error:  # it takes its turn behind the work on the items before it
            failure: Future[_Result] = Future()
            failure.set_exception(error)
            yield failure, None

    def done_here(item: _Item) -> Future[_Result]:
        future: Future[_Result] = Future()
        try:
            future.set_result(work(item))
        except Exception as error:
            future.set_exception(error)
        return future

    tasks = submitted()
    try:
        pending = list(islice(tasks, lead))
        while pending:
            pending.extend(islice(tasks, 1))
            for at, (future, item) in enumerate(pending):
                if not pending[0][0].done() and future.cancel():  # no thread has begun it
                    pending[at] = done_here(item), None
            yield pending.pop(0)[0].result()
    except GeneratorExit:
        may_wait = False  # the garbage collector may be running inside a thread that is starting
        raise
    finally:
        pool.shutdown(wait=may_wait, cancel_futures=may_wait)

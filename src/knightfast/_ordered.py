"""Work on several cores, with results in order and in bounded memory."""

from collections import deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")

MAX_WORKERS = 8
"""One thread reads and writes. It cannot feed more than this, and each worker costs memory."""


def in_order(
    work: Callable[[_Item], _Result], items: Iterable[_Item], workers: int
) -> Generator[_Result, None, None]:
    """Like `map`. Unlike `Executor.map`, it takes only a few items ahead."""
    if workers == 1:
        yield from map(work, items)
        return
    workers = min(workers, MAX_WORKERS)
    pool = ThreadPoolExecutor(workers)
    pending: deque[Future[_Result]] = deque()
    try:
        for item in _until_error(items, pending):
            pending.append(pool.submit(work, item))
            if len(pending) > workers + 1:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)


def _until_error(
    items: Iterable[_Item], pending: deque[Future[_Result]]
) -> Generator[_Item, None, None]:
    """Queue an error in reading behind the work before it, where one worker would meet it."""
    try:
        yield from items
    except Exception as error:
        pending.append(Future())
        pending[-1].set_exception(error)

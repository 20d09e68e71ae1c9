"""Every kernel that this CPU runs, against the oracle."""

import platform
import re
from functools import cache
from pathlib import Path

import numpy as np
import pytest

from knightfast import batch

import oracle
from support import cases

WIDEST = 64  # lanes
ROWS = 1200  # past two blocks of paths, and past the short cut for small calls
HARD = [
    (oracle.NAMES.index(case["start"]), oracle.NAMES.index(case["end"]), int(case["blocked"], 16))
    for case in cases("blocked.tsv")
]


@pytest.fixture(params=batch.kernels(), autouse=True)
def kernel(request, monkeypatch):
    monkeypatch.setenv("KNIGHTFAST_KERNEL", request.param)
    assert batch.kernel() == request.param


@cache
def right_answers(start, end, blocked, open_end):
    search = oracle.search(start, blocked, open_end)
    return (
        search.distance([end]),
        len(search.paths([end])),
        [*search.path([end]), *[-1] * 34][:34],
        [search.distance([square]) for square in range(64)],
    )


def check(start, end, blocked, open_end=False):
    rows = zip(start.tolist(), end.tolist(), blocked.tolist(), strict=True)
    right = [right_answers(*row, open_end) for row in rows]
    rules = {"blocked": blocked, "open_end": open_end}
    bits = [np.uint64(1) << column.astype(np.uint64) for column in (start, end)]
    assert batch.distance(start, end, dtype=np.int8, **rules).tolist() == [row[0] for row in right]
    assert batch.mask_distance(*bits, dtype=np.int8, **rules).tolist() == [row[0] for row in right]
    assert batch.count_paths(start, end, **rules).tolist() == [row[1] for row in right]
    assert batch.path(start, end, **rules).tolist() == [row[2] for row in right]
    assert batch.distance_map(start, dtype=np.int8, **rules).tolist() == [row[3] for row in right]


def random_masks(generator, rows, *halvings):
    layers = generator.integers(0, 2**64, (max(halvings), rows), np.uint64)
    return np.bitwise_and.accumulate(layers)[generator.choice(halvings, rows) - 1, range(rows)]


def questions(rows):
    generator = np.random.default_rng(3)
    start, end = generator.integers(0, 64, (2, ROWS), np.uint8)
    return start[:rows], end[:rows], random_masks(generator, ROWS, 1, 2, 3)[:rows]


@pytest.mark.parametrize("open_end", [False, True])
def test_every_length(open_end):
    for rows in [*range(2 * WIDEST + 4), 511, 512, 513, 1023, 1024, 1025, ROWS]:
        check(*questions(rows), open_end)


def test_the_hard_cases_in_every_lane():
    easy = (0, 17, 0)
    for lane in range(WIDEST):
        rows = np.roll(np.array(HARD + [easy] * (WIDEST - len(HARD)), np.uint64), lane, axis=0)
        check(*rows.T)


def unaligned(array):
    view = np.zeros(array.nbytes + 1, np.uint8)[1:].view(array.dtype)
    view[:] = array
    return view


@pytest.mark.parametrize("rows", [200, ROWS])
@pytest.mark.parametrize(
    "view",
    [unaligned, lambda a: a[3:], lambda a: a[::2], lambda a: a[::-1], lambda a: a.repeat(2)[::2]],
)
def test_unaligned_and_strided_views(view, rows):
    check(*map(view, questions(rows)))


def test_the_empty_board():
    right = np.array([right_answers(start, 0, 0, False)[3] for start in range(64)])
    start, end = np.divmod(np.arange(4096), 64)
    assert np.array_equal(batch.distance(start, end), right.ravel())
    assert np.array_equal(batch.distance(start, end, blocked=np.zeros(4096, int)), right.ravel())
    for rows in range(2 * WIDEST + 4):
        out = np.empty(rows, np.int8)  # `out` keeps the call off the short cut
        assert np.array_equal(batch.distance(start[:rows], end[:rows], out=out), right.flat[:rows])


@pytest.mark.parametrize("open_end", [False, True])
def test_several_starts_and_ends(open_end):
    generator = np.random.default_rng(4)
    starts, ends = (random_masks(generator, ROWS, 4, 5, 6) for _ in range(2))
    blocked = random_masks(generator, ROWS, 1, 2)
    right = []
    for row in zip(starts.tolist(), ends.tolist(), blocked.tolist(), strict=True):
        sources, targets, closed = map(oracle.squares_of, row)
        right.append(oracle.Search(sources, closed, closed if open_end else ()).distance(targets))
    found = batch.mask_distance(starts, ends, blocked=blocked, open_end=open_end, dtype=np.int8)
    assert found.tolist() == right


def test_every_kernel_that_the_cpu_supports_is_run_here():
    if not Path("/proc/cpuinfo").exists():
        pytest.skip("the CPU's own account is read from Linux's /proc/cpuinfo")
    flags = set(re.split(r"\s", Path("/proc/cpuinfo").read_text()))
    supported = {
        "avx512": {"avx512f", "avx512bw"} <= flags,
        "avx2": "avx2" in flags,
        "neon": platform.machine() == "aarch64",
        "scalar": True,
    }
    assert batch.kernels() == [name for name in supported if supported[name]]


def test_the_best_is_the_default_and_an_unknown_one_is_refused(monkeypatch):
    monkeypatch.delenv("KNIGHTFAST_KERNEL")
    assert batch.kernel() == batch.kernels()[0]
    for name in {"mmx", "avx2", "avx512", "neon"} - set(batch.kernels()):
        monkeypatch.setenv("KNIGHTFAST_KERNEL", name)
        with pytest.raises(ValueError, match=f"a kernel that this CPU runs .*got '{name}'"):
            batch.distance([0], [1])

"""The four ways to ask, on the same questions of the blocked workload. Run with `make bench`."""

import numpy as np
import pytest

import knightfast as kf
from knightfast import batch, core, pure

import rivals
import workloads
from timing import as_array

QUESTIONS = workloads.blocked(20_000)
NUMBERS, NAMES = QUESTIONS.numbers(), QUESTIONS.names()

WAYS = {
    "pure": lambda: [pure.distance(a, b, blocked=mask) for a, b, mask in NAMES],
    "facade": lambda: [kf.distance(a, b, blocked=mask) for a, b, mask in NAMES],
    "core": lambda: [core.distance(a, b, mask) for a, b, mask in NUMBERS],
    "batch": lambda: batch.distance(
        QUESTIONS.start, QUESTIONS.end, blocked=QUESTIONS.blocked, dtype=np.int8
    ),
}


@pytest.fixture(scope="module")
def right():
    return [rivals.networkx_distance(*row) for row in NUMBERS]


@pytest.mark.benchmark(group="20,000 questions")
@pytest.mark.parametrize("way", WAYS)
def test_distance(benchmark, way, right):
    assert np.array_equal(as_array(WAYS[way]()), right)
    benchmark(WAYS[way])

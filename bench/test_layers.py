"""The ways to ask, on the same questions of the blocked workload. Run with `make bench`.

Each contender's name says in what form it gets them.
"""

import numpy as np
import pytest

import knightfast as kf
from knightfast import batch, core, pure

import rivals
import workloads
from timing import as_array

QUESTIONS = workloads.blocked(20_000)
NUMBERS, NAMES = QUESTIONS.numbers(), QUESTIONS.names()
STARTS, ENDS, MASKS = map(list, zip(*NAMES, strict=True))

WAYS = {
    "pure, names": lambda: [pure.distance(a, b, blocked=mask) for a, b, mask in NAMES],
    "facade, names": lambda: [kf.distance(a, b, blocked=mask) for a, b, mask in NAMES],
    "core, numbers": lambda: [core.distance(a, b, mask) for a, b, mask in NUMBERS],
    "batch, lists of names": lambda: batch.distance(STARTS, ENDS, blocked=MASKS),
    "batch, arrays": lambda: batch.distance(
        QUESTIONS.start, QUESTIONS.end, blocked=QUESTIONS.blocked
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

"""The best order of many stops, which is meant to take well under a second."""

import pytest

import knightfast as kf

# Each is one move from the last, so the best walk lands on nothing else.
CHAIN = "b3 c1 a2 b4 a6 b8 d7 f8 h7 g5 h3 g1 e2 c3 a4 b6 a8 c7 e8 g7"


@pytest.mark.benchmark(group="visit in any order")
@pytest.mark.parametrize("count", [16, 20])
def test_stops(benchmark, count):
    stops = sorted(CHAIN.split()[:count])
    assert sorted(benchmark(kf.visit, "a1", stops, any_order=True)[1:]) == stops

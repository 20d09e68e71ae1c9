from typing import NamedTuple

import pytest
from hypothesis import HealthCheck, settings

from knightfast._cli.main import main

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=150,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")


class Outcome(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture
def command(capsys):
    """Runs the command in this process."""

    def run(*words):
        return Outcome(main([*map(str, words)]), *capsys.readouterr())

    return run

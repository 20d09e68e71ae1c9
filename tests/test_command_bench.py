import json

import pytest

from knightfast import batch, core
from knightfast._cli import bench


@pytest.fixture(autouse=True)
def briefly(monkeypatch):
    monkeypatch.setattr(bench, "ROWS", 300)
    monkeypatch.setattr(bench, "SECONDS_A_QUESTION", 0.02)


def test_json(command):
    status, out, err = command("bench", "--json")
    answer = json.loads(out)
    assert (status, err, [*answer]) == (0, "", ["kernel", "results"])
    assert answer["kernel"] == batch.kernel()
    assert {(*each,) for each in answer["results"]} == {("question", "contender", "ns")}
    assert all(each["ns"] > 0 for each in answer["results"])
    contenders = [each["contender"] for each in answer["results"] if each["question"] == "distance"]
    assert contenders == ["pure", "facade", "core", "batch"]


def test_the_table_has_times_and_ratios(command, monkeypatch):
    times = {"pure": 3000, "facade": 200, "core": 100, "batch": 2.5}
    monkeypatch.setattr(bench, "_nanoseconds", lambda names: {name: times[name] for name in names})
    lines = command("bench").out.splitlines()
    assert [line for line in lines if line.startswith(("Nano", "Times", "path"))] == [
        "Nanoseconds a question   pure  facade  core  batch",
        "path                    3,000     200     -    2.5",
        "Times faster than pure   pure  facade  core  batch",
        "path                      1.0    15.0     -  1,200",
    ]


def test_wrong_answers_are_not_timed(command, monkeypatch):
    monkeypatch.setattr(core, "count_paths", lambda *_: 1)
    status, out, err = command("bench")
    assert (status, out) == (1, "")
    assert "core and pure give different answers to 'count_paths'" in err

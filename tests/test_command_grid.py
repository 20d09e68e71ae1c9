import json

import pytest


@pytest.mark.parametrize(
    ("line", "status", "answer"),
    [
        ("0,0 3,3", 0, "2 (0,0 → 2,1 → 3,3)"),
        ("0,0 3,3 --size 5x5 --blocked 2,1", 0, "2 (0,0 → 1,2 → 3,3)"),
        ("-3,4 -1,3", 0, "1 (-3,4 → -1,3)"),
        ("--leap 2,1 -1,-1 -1,-1", 0, "0 (-1,-1)"),
        ("0,0 --size 7X3 6,0 --leap 1,3", 0, "2 (0,0 → 3,1 → 6,0)"),
        ("0,0 1,1 --size 3x3", 1, "unreachable"),
        ("0,0 3,3 --size 5x5 --blocked 2,1 --blocked 1,2", 1, "unreachable"),
    ],
)
def test_answers(command, line, status, answer):
    assert command("grid", *line.split()) == (status, answer + "\n", "")


def test_a_path_that_is_too_long_is_left_out(command):
    status, out, err = command("grid", "0,0", "-4000000,0")
    assert (status, out) == (0, "2000000\n")
    assert "more than 1,000,000 moves" in err


@pytest.mark.parametrize(
    ("words", "end", "distance", "path"),
    [
        (["-1,2"], [-1, 2], 1, [[0, 0], [-1, 2]]),
        (["3,3", "--size", "4x4", "--blocked", "1,2 2,1"], [3, 3], None, None),
        (["4000000,0"], [4_000_000, 0], 2_000_000, None),
    ],
)
def test_json(command, words, end, distance, path):
    answer = json.loads(command("grid", "--json", "0,0", *words).out)
    assert answer == {"start": [0, 0], "end": end, "distance": distance, "path": path}


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("0,0", "required: END"),
        ("a1 b3", "start must be two integers, as in 3,4, got 'a1'"),
        ("0,0 -1.5,2", "end must be two integers"),
        (f"0,0 {'9' * 5000},1", "end must be two integers"),
        ("0,0 0,2147483649", "from -2**31 to 2**31"),
        ("0,0 5,5 --size 5x5", "end must be on the board, from (0, 0) to (4, 4)"),
        ("0,0 1,2 --size 5", "--size must be two integers, as in 300x200"),
        ("0,0 1,2 --size -5x5", "width must be an integer from 1"),
        ("0,0 1,2 --size 5x5 --leap 0,0", "not both 0"),
        ("0,0 1,2 --size 5x5 --blocked 1,2,2,1", "each square of --blocked must be"),
        ("0,0 1,2 --size 99999x99999 --blocked 2,2", "at most 2**28"),
        ("0,0 1,2 --leap 1,3", "--leap needs a finite board: add --size"),
        ("0,0 1,2 --blocked -1,3", "--blocked needs a finite board: add --size"),
    ],
    ids=lambda text: text[:40],
)
def test_bad_input_is_one_line_and_status_2(command, line, cause):
    status, out, err = command("grid", *line.split())
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert cause in err

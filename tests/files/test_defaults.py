"""Where a file may mean two things, it is read rightly, or the run stops and says why."""

import json

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

START = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1"
HEADER = "PuzzleId,FEN,Moves,Rating,GameUrl"
PUZZLE = f"00008,{START},g1f3 a7a6,1500,https://lichess.org/x#1\n"
FIELDS = {"PuzzleId": "00008", "FEN": START, "Moves": "g1f3 a7a6"}


@pytest.mark.parametrize(
    "text", [f"{HEADER}\n{PUZZLE}", f"Puzzle Id{HEADER[8:]}\n{PUZZLE}", PUZZLE, json.dumps(FIELDS)]
)
@pytest.mark.parametrize(
    ("flags", "knight", "is_noted"),
    [
        ("", "b8", True),
        ("--moves-column 3", "b8", True),
        ("--moves-column 3 --plies 1", "b8", False),
        ("--plies 0", "g1", False),
        ("--plies 2", "f3", False),
        ("--ignore-column 3", "g1", False),
    ],
)
def test_a_lichess_puzzle_begins_after_its_first_move(batch, text, flags, knight, is_noted):
    done = batch(text, "--target", "e5", "--format", "csv", *flags.split())
    assert (done.status, done.column("best_knight")) == (0, [knight])
    assert ("playing the first move" in done.err) == is_noted


def test_puzzles_inside_records(batch):
    text = json.dumps({"puzzle": FIELDS, "game": {"moves": "e4 e5"}})
    done = batch(text, "--fen-column", "puzzle.FEN", "--target", "e5", "--format", "csv")
    assert done.column("best_knight") == ["b8"]


def test_another_fen_beside_a_puzzle_is_not_played_on(batch):
    text = f"PuzzleId,FEN,Moves,after\n1,{START},g1f3 a7a6,{START}\n"
    assert "--ignore-column Moves" in batch(text, "--fen-column=after", "--target=e5").refusal()


@pytest.mark.parametrize(("name", "flags"), [("Side", []), ("who", ["--side-column", "who"])])
def test_a_column_of_sides(batch, name, flags):
    text = f"fen,{name}\n" + "".join(f"{START},{side}\n" for side in ("Black", "w", "", "1", "b"))
    done = batch(text, "--target", "e5", *flags)
    assert done.column("best_knight") == ["b8", "g1", "g1", "", "b8"]
    assert done.column("status")[3].startswith("invalid: side must be")
    each = batch(text, "--each-knight", *flags).column("square")
    assert each == ["b8", "g8", "b1", "g1", "b1", "g1", "b8", "g8", "", "b8", "g8"]


def test_the_flag_for_a_side_holds_for_every_row(batch):
    text = f"fen,side\n{START},black\n"
    assert batch(text, "--target=e5", "--side=white").column("best_knight") == ["g1"]
    assert "one of --side and" in batch(text, "--side=white", "--side-column=2").refusal()


def test_a_side_in_parquet_is_never_a_number(batch, tmp_path):
    pq.write_table(pa.table({"fen": [START], "side": [1]}), "sides")
    assert batch((tmp_path / "sides").read_bytes(), "--target", "e5").status == 1


def test_a_blank_cell_is_not_given(batch):
    text = f"fen,knight,side,m\n{START},,,\n{START}, , , \n"
    assert batch(text, "--target=e5", "--moves-column=m").column("best_knight") == ["g1", "g1"]


@pytest.mark.parametrize(
    ("text", "flag"),
    [
        (f"start,end,setup\ng1,e2,{START}\n", "--fen-column setup"),
        (f"start,end,blocked,position\ng1,e2,,{START}\n", "--fen-column position"),
        ("start,end,lava\na1,b2,b3 c2\na1,b2,\na1,b2,d4\n", "--blocked-column lava"),
        ('start,end,hot lava\na1,b2,"[b3, c2]"\n', "--blocked-column 3"),
        ("start,end,obstacles\na1,b2,none today\n", "--blocked-column obstacles"),
        ('{"start": "a1", "end": "b2", "lava": ["b3", "c2"]}\n', "--blocked-column lava"),
        (f"fen,to,moves\n{START},e5,e2e4 e7e5\n{START},e5,e2e4\n", "--moves-column moves"),
        (f"fen,to,moves\n{START},e5,e4 e5\n", "--moves-column moves"),
        (f"fen,to,x\n{START},e5,1. e4 {{best}} 1... c5\n", "--moves-column x"),
        (f"fen,to,x\n{START},e5,['e4' 'Nf6']\n", "--moves-column x"),
    ],
)
def test_an_unread_column_that_could_be_part_of_the_question_stops_the_run(batch, text, flag):
    column = flag.split()[1]
    assert f"give {flag}, and if not, --ignore-column {column}" in batch(text).refusal()
    assert batch(text, "--ignore-column", column).status == 0


@pytest.mark.parametrize(
    ("text", "distance"),
    [
        *(
            (f"start,end,{name}\na1,b2,b3 c2\n", "4")
            for name in ("path", "Route", "knightfast_path")
        ),
        *(
            (f"fen,to,{name}\n{START},e5,g1f3 a7a6\n", "2")
            for name in ("pv", "BestMove", "solution")
        ),
        (f"fen,to,moves\n{START},e5,g1f3\n", "2"),
        (f"fen,to,moves\n{START},e5,31\n", "2"),
        (f"fen,to,after it\n{START},e5,{START}\n", "2"),
        ("start,end,blocked,more\na1,b2,,b3;c2\n", "4"),
    ],
)
def test_answers_single_moves_and_second_columns_are_only_copied(batch, text, distance):
    done = batch(text)
    assert (done.status, done.column("distance")) == (0, [distance])


def test_plies_need_moves(batch):
    assert "--plies needs moves" in batch(START, "--target=e5", "--plies=1").refusal()


def masks(*cells):
    return "start,end,blocked\n" + "".join(f"a1,b3,{cell}\n" for cell in cells)


def test_masks_that_a_spreadsheet_has_rounded(batch):
    rounded = ["18446462598732800000", "-9223372036854770000", "100000000000000", ""]
    assert "a spreadsheet has rounded the masks" in batch(masks(*rounded)).refusal()
    assert batch(masks(*rounded, "18446462598732840960")).status == 0
    assert batch(masks(*rounded[1:])).status == 0


def test_blockers_that_are_small_numbers(batch, tmp_path):
    assert "may be squares or masks" in batch(masks(17, "", 0, 63)).refusal()
    assert batch(masks(0, 0)).status == 0
    # Among masks, 17 is a1 and e1, and not b3. Among names it may be either.
    assert batch(masks(17, 132096)).column("status") == ["ok", "unreachable"]
    assert batch(masks("d4", 17)).column("distance") == ["1", ""]
    for kind, status in (("int8", 2), ("int64", 2), ("uint64", 0)):
        pq.write_table(pa.table({"start": [0], "end": [17], "blocked": pa.array([17], kind)}), "t")
        assert batch((tmp_path / "t").read_bytes()).status == status

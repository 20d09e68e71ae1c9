"""Names, headers, comments and labels, as people write them."""

import random

import pytest

START = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1"
BLACK = START.replace(" w ", " b ")


@pytest.mark.parametrize(
    "header",
    [
        "Start Square,End Square",
        "from_square,to_square",
        "source,destination",
        "Position,Target",
        "startPos,endPos",
        "square-from,square-to",
        "Initial position,Final position",
        "origin,Goal (square)",
        "from_sq,to_sq",
        "# start,end",
        "p1,p2",
        "square1,square2",
        "x1,y1",
    ],
)
@pytest.mark.parametrize("separator", ",;\t")
def test_other_names_are_found_and_announced(batch, header, separator):
    done = batch(f"{header}\ng2,a8\na1,h8\n".replace(",", separator), "--format", "csv")
    assert (done.status, done.rows()[0][:2]) == (0, header.split(","))
    assert done.column("distance") == ["4", "6"]
    assert f"reading the column {header.split(',')[0]!r} as start" in done.err


@pytest.mark.parametrize(
    ("text", "flags", "distance", "announced"),
    [
        (f"Position,From,To\n{START},g1,e2\n", "", "", "'Position' as fen"),
        (f"epd\n{START}\n", "--target e5", "2", "'epd' as fen"),
        (f"Start FEN,Knight Square,to\n{START},b1,e5\n", "", "3", "'Knight Square' as start"),
        (f"start,goal\n{START},check\n", "", "3", "'start' as fen, the column 'goal' as end"),
        ("start,end,Obstacle Squares\na1,b2,b3 c2\n", "", "", "'Obstacle Squares' as blocked"),
        ("start,end,blocked_mask\na1,b2,132096\n", "", "", "'blocked_mask' as blocked"),
        ("start,end,Walls\na1,b2,['b3' 'c2']\n", "", "", "'Walls' as blocked"),
        ("knight,source,dest\nwhite,14,56\n", "", "4", "'source' as start"),
        ("id,p1,p2,blocked\n7,a1,b2,b3 c2\n", "", "", "'p1' as start, the column 'p2' as end"),
        ("p1 p2\ng2 a8\n", "", "4", "'p1' as start"),
        ('{"from_square": "g2", "Goal": "a8"}\n', "", "4", "'Goal' as end"),
    ],
)
def test_a_synonym_counts_if_the_cells_agree(batch, text, flags, distance, announced):
    done = batch(text, "--format", "csv", *flags.split())
    assert (done.status, done.column("distance")) == (0, [distance])
    assert announced in done.err


@pytest.mark.parametrize(
    ("text", "flags", "distance"),
    [
        ("start,end,source,position,goal,board\ng2,a8,a1,b1,c1,3\n", "", "4"),
        (f"fen,source,position\n{START},1,12\n", "--target e5", "2"),
        ("start,end,blocked,f1,f2,f3\n14,56,,0,0,0\n", "", "4"),
        ("start,end,blocked\na1,b2,b3 c2\n", "--ignore-column Blocked", "4"),
        ("start,end,x,mask\na1,b2,b3 c2,0x20400\n", "--ignore-column 3 --ignore-column mask", "4"),
        (f"Position,From,To\n{START},g1,e2\n", "--ignore-column position", "1"),
        ("start,from,end\nh1,g2,a8\n", "--ignore-column start", "4"),
    ],
)
def test_nothing_is_said_where_nothing_is_guessed(batch, text, flags, distance):
    done = batch(text, *flags.split())
    assert (done.column("distance"), done.err) == ([distance], "knightfast: 1 row: 1 ok\n")


@pytest.mark.parametrize(
    ("text", "flags", "message"),
    [
        ("source,origin,end\ng2,g2,a8\n", "", "choose one with --start-column"),
        ("start,end,walls,mask\ng2,a8,d4,0x1\n", "", "choose one with --blocked-column"),
        ("eco\tline\nC20\t1. e4 e5\n", "--target e5", "with --moves-column"),
        ("source,destination\nParis,Rome\n", "", "no start or fen column"),
        (f"id,setup\n1,{START}\n", "--target e5", "--fen-column setup"),
        ("start,end\ng2,a8\n", "--ignore-column x", "--ignore-column must be a column's name"),
        ("a,end\ng2,a8\n", "--start-column a --ignore-column 1", "name the same column"),
    ],
)
def test_what_is_not_settled_names_its_flag(batch, text, flags, message):
    assert message in batch(text, *flags.split()).refusal()


@pytest.mark.parametrize(
    "text", ["id,line\n1,e4 e5 Nf3\n", "Open,e4 e5 Nf3\n", "1,e2e4 e7e5 g1f3\n"]
)
def test_moves_alone_begin_at_the_initial_position(batch, text):
    done = batch(text, "--moves-column", 2, "--target", "d4")
    assert (done.column("distance"), done.column("best_knight")) == (["2"], ["b8"])


def test_each_knight_needs_neither_a_start_nor_an_end(batch):
    done = batch(f"fen,knight\n{START},b1\n", "--each-knight")
    assert done.column("square") == ["b1", "g1", "b8", "g8"]
    assert "needs positions" in batch("start,end\ng2,a8\n", "--each-knight").refusal()


def test_a_column_without_a_name_can_be_ignored(batch):
    assert batch("e5,g2,a8\n", "--ignore-column", 1).column("distance") == ["4"]


@pytest.mark.parametrize("joint", ["-", "", " -> ", "->", " - ", " → ", "=>", " \N{EN DASH} "])
def test_routes_with_a_dash_an_arrow_or_nothing_between(batch, joint):
    done = batch(f"g2{joint}a8\n A1{joint}H8 \r\nb1 c3\n", name="-")
    assert done.out == "start,end,distance,status\ng2,a8,4,ok\nA1,H8,6,ok\nb1,c3,1,ok\n"


def test_a_move_beside_a_route_is_not_cut(batch):
    assert batch("e2-e4 g2 a8\nd2d4 a1 h8\n").column("column_1") == ["e2-e4", "d2d4"]


@pytest.mark.parametrize(
    ("rows", "distances"),
    [("g2 e5\na1 b2", "34"), ("g2,e5\na1,b2", "34"), (f"{START}\n{START}", "22")],
)
def test_a_judges_count_is_dropped(batch, rows, distances):
    done = batch(f"2\n{rows}\n", *["--target", "e5"] * ("/" in rows), name="-")
    assert (done.status, len(done.column("distance"))) == (0, len(distances))
    assert "dropped 1 line at the top: '2'" in done.err


def test_a_number_above_single_squares_is_a_square(batch):
    assert batch("14\ng2\n", "--target", "a8").column("distance") == ["4", "4"]


@pytest.mark.parametrize(
    "comment", ["# routes ", "% ", "#\t\troutes\t\t", "  # g2 a8", "#", "#todo", "# from, to; x"]
)
@pytest.mark.parametrize("row", ["g2 a8", "7 g2 a8", "g2,a8", START, f"name: {START}"])
def test_comments_are_dropped_with_one_note(batch, comment, row):
    flags = ["--target", "e5"] * ("/" in row)
    text = f"{comment}\n" * 300 + f"\n{row}\n{comment}\n{row}\n"
    done = batch(text, *flags, name="-")
    assert (done.status, done.out) == (0, batch(f"{row}\n{row}\n", *flags, name="-").out)
    assert done.err.count("comment") == 1
    assert "lines 1, 2, 3, 4, 5 and 296 more" in done.err


@pytest.mark.parametrize(
    "text",
    [
        "#1,g2,a8\n",
        "#a g2 a8\n",
        "#3 x g2 a8\n",
        "#,start,end\n# 1,g2,a8\n",
        "% done,start,end\n%5,g2,a8\n",
    ],
)
def test_a_label_is_no_comment(batch, text):
    done = batch(text)
    assert (done.column("distance"), "comment" in done.err) == (["4"], False)


@pytest.mark.parametrize("label", ["start: ", "start:", "1. ", "FEN ", "After e4, or not: ", "7 "])
@pytest.mark.parametrize("tail", ["", ' bm e5; id "x";'])
def test_a_label_before_a_fen(batch, label, tail):
    done = batch(f"{label}{BLACK}{tail}\n{START}\n", "--target", "e5", name="-")
    assert done.rows()[1:] == [
        [label.strip(), BLACK + tail, "2", "b8", "ok"],
        ["", START, "2", "g1", "ok"],
    ]


@pytest.mark.parametrize("note", ["x", '"x,y"'])
def test_as_many_columns_as_a_spreadsheet_has(batch, note):
    def table(width):
        names = ",".join(f"c{n}" for n in range(width - 2))
        return f"{names},start,end\n" + (f"{note}," * (width - 2) + "g2,a8\n") * 2

    assert batch(table(16_384)).column("distance") == ["4", "4"]
    assert "over 16,384 columns, the limit" in batch(table(16_385)).refusal()


@pytest.mark.parametrize("seed", range(12))
def test_no_prefix_of_odd_lines_makes_the_reader_slow(batch, seed):
    """Each text takes a fraction of a second. A pattern that backtracks would take hours."""
    rng = random.Random(seed)
    atoms = [*"#%/`{}[]\"' \t,;|=:-1pN\\\0", '""', "{}", "p/", "g2", "1.", "sep=", "[a ", '{"a":']
    for lines, repeats in ((40, 3), (3000, 2), (2, 30_000)):
        padded = "".join(atom * rng.choice([1, repeats]) for atom in rng.choices(atoms, k=3))
        line = rng.choice(atoms) + padded + rng.choice(["", " ", "\t"]) + rng.choice("\n\r")
        assert batch(line * lines + "g2 a8\n", name="-").status in (0, 1, 2)


@pytest.mark.parametrize("title", ["My routes", "Report, 2024, 12"])
def test_a_title_above_pair_lines_costs_only_its_own_row(batch, title):
    assert batch(f"{title}\ng2 a8\na1 h8\n").column("distance") == ["", "4", "6"]

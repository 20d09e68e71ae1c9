"""Finding the columns, and refusing to guess."""

import pytest

FEN = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1"


@pytest.mark.parametrize(
    ("text", "flags", "header", "distance"),
    [
        ("To,FROM\na8,g2\n", "", "To,FROM", "4"),
        ("start,target\n14,56\n", "", "start,target", "4"),
        ("knight,end\ng2,a8\n", "", "knight,end", "4"),
        ("knight,start,end\nwhite,g2,a8\n", "", "knight,start,end", "4"),
        ("start\ng2\n", "--target a8", "start", "4"),
        ("start,end,to\ng2,x,y\n", "--target a8", "start,end,to", "4"),
        ("start,end,to\ng2,x,a8\n", "--end-column to", "start,end,to", "4"),
        ("start,end\na8,g2\n", "--start-column end --end-column 1", "start,end", "4"),
        ("Src,Dst\ng2,a8\n", "--start-column src --end-column DST", "Src,Dst", "4"),
        ("src,dst\ng2,a8\n", "--start-column 1 --end-column 2", "src,dst", "4"),
        ("src,dst\n14,56\n", "--start-column 1 --end-column 2", "src,dst", "4"),
        ("0,1\ng2,a8\n", "--start-column 1 --end-column 2", "0,1", "4"),
        ("14;56\n", "--start-column 1 --end-column 2", "start,end", "4"),
        ("7,g2,a8,0x1,x\n", "", "column_1,start,end,blocked,column_5", "4"),
        ("b3 c2,a1,b2\n", "", "blocked,start,end", ""),
        ("a1 b2 b3,c2\n", "", "start,end,blocked", ""),
        ("a1,b2,132096\n", "", "start,end,column_3", "4"),
        ("a1,b2,132096\n", "--blocked-column 3", "start,end,blocked", ""),
        ("g2\n", "--target a8", "start", "4"),
        (f"{FEN},b1,e5\n", "", "fen,start,end", "3"),
        (f"x,{FEN},check\n", "", "column_1,fen,end", "3"),
        (f"{FEN},b1\n", "--target e5", "fen,start", "3"),
        (f"fen,start,f1\n{FEN},b1,0.9\n", "--target e5", "fen,start,f1", "3"),
        (f"FEN\n{FEN} c0 a, b;\n", "--target e5", "FEN", "2"),
    ],
)
def test_columns_are_found(batch, text, flags, header, distance):
    done = batch(text, "--format", "csv", *flags.split(), name="-")
    assert done.out.startswith(header + ",distance,")
    assert (done.status, done.column("distance")) == (0, [distance])


@pytest.mark.parametrize(
    ("text", "distances"),
    [
        ("14,56\n0,63\ng2,a8\n", ["4", "6", "4"]),
        ("src,dst\n14,56\n0,63\ng2,a8\n", ["4", "6", "4"]),
        ("src,dst\nfoo,bar\nfoo,bar\ng2,a8\n", ["", "", "4"]),
        ("14,56,knight\n0,63,x\n0,63,start\n", ["4", "6", "6"]),
        ("z9,q0\ng2,a8\n", ["", "4"]),
        ("Report,,\ng2,a8,x\n", ["", "4"]),
    ],
)
def test_no_row_of_data_is_taken_for_a_header_or_a_title(batch, text, distances):
    assert batch(text, "--start-column", 1, "--end-column", 2).column("distance") == distances


def test_a_choice_by_content_is_announced(batch):
    assert "no header: reading column 2 as start, column 3 as end\n" in batch("7,g2,a8,99\n").err


@pytest.mark.parametrize(
    ("text", "flags", "message"),
    [
        ("src,dst\ng2,a8\n", "", "the columns are 'src', 'dst'; choose one with --start-column"),
        ("start,x\ng2,a8\n", "", "no end or target column"),
        ("14,56\n", "", "bare numbers are never taken for squares"),
        ("g2,a8,e5\n", "", "columns 1, 2, 3 all hold squares"),
        ("start,From,end\ng2,g2,a8\n", "", "columns 'start', 'From' could each be"),
        ("start,end,END\ng2,a8,a8\n", "", "choose one with --end-column"),
        (f"fen,start,knight\n{FEN},b1,b1\n", "--target e5", "could each be the start column"),
        (f"{FEN},{FEN}\n", "--target e5", "could each be the fen column"),
        ("start,end\ng2,a8\n", "--blocked-column 3", "a number from 1 to 2, got '3'"),
        ("start,end\ng2,a8\n", "--end-column 0", "a number from 1 to 2, got '0'"),
        ("start,end\ng2,a8\n", "--end-column x", "the columns are 'start', 'end'"),
        ("start,end\ng2,a8\n", "--start-column 1 --end-column start", "name the same column"),
        ("start,end\ng2,a8\n", "--avoid pawns", "--avoid needs positions"),
        ("start,end\ng2,a8\n", "--target check", "--target 'check' needs positions"),
        ("start,end\n", "--target z9", "--target must be"),
        ("start,end\ng2,a8\n", "--workers 0", "workers must be"),
        (f"fen\n{FEN}\n", "", "no end or target column"),
        (f"fen\n{FEN}\n", "--target e5 --blocked d4", "and no --blocked"),
        (f"fen\n{FEN}\n", "--target e5 --open-end", "or --open-end"),
        (f"fen\n{FEN}\n", "--target e5 --plies -1", "plies must be"),
        (f"fen,blocked\n{FEN},d4\n", "--target e5", "a FEN has its own blockers"),
    ],
)
def test_refusals_come_before_any_output(batch, text, flags, message):
    done = batch(text, *flags.split())
    assert message in done.refusal()
    assert done.out == ""


def test_without_a_header_the_squares_with_gaps_are_blockers(batch):
    done = batch("a1,b3,\na1,b3,b3\na1,,c2\n", "--format", "csv", name="-")
    assert done.out.startswith("start,end,blocked,")
    assert done.column("distance") == ["1", "", ""]

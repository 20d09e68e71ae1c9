"""A chunk's columns in a player's terms, filters and journeys, against plain python-chess code."""

import datetime
import io
import math
import operator
import os
import pickle
import random
from functools import cache
from pathlib import Path

import chess.pgn
import numpy as np
import pytest

from knightfast import batch, games

from game_oracle import CASES, outcome, read, rows_of, seeded_pgn, single

NAMES = ["turn", "move_number", "piece", "san", "next_move", "next_piece", "next_san", "time_left"]


@cache
def knightly_pgn():
    """Random games that are fond of knights, of passing, and of promoting to a knight."""
    generator, texts = random.Random(20), []
    starts = [chess.STARTING_FEN, "1n2k1n1/2P1p1P1/8/8/8/8/1p2P2p/1NN1K1N1 b - - 3 17"]
    starts += ["N1N3k1/8/N1N5/8/8/2q1q3/8/K1q1q3 w - - 0 1", chess.Board.from_chess960_pos(7).fen()]
    for number in range(24):
        board = chess.Board(starts[number % 4], chess960=number % 4 == 3)
        while len(board.move_stack) < 60 and (moves := list(board.legal_moves)):
            jumps = [m for m in moves if board.knights >> m.from_square & 1 or m.promotion == 2]
            moves = jumps if jumps and generator.random() < 0.5 else moves
            passes = generator.random() < 0.04 and not board.is_check()
            board.push(chess.Move.null() if passes else generator.choice(moves))
        texts.append(str(chess.pgn.Game.from_board(board)))
    return "\n\n".join(texts)


def real_texts():
    folder = os.environ.get("KNIGHTFAST_TEST_DATA")
    return [path.read_text("utf-8") for path in Path(folder).glob("*.pgn")] if folder else []


@cache
def parsed(text):
    file = io.StringIO(text)
    return list(iter(lambda: chess.pgn.read_game(file), None))


@pytest.fixture(params=range(2 + len(real_texts())))
def text(request):
    """Seeded games, and those of the folder that KNIGHTFAST_TEST_DATA names."""
    return [seeded_pgn(), knightly_pgn(), *real_texts()][request.param]


def expected_columns(game):
    board, nodes, led = game.board(), [game, *game.mainline()], (None, None)
    for ply, node in enumerate(nodes):
        move = node.next() and node.next().move
        played = (None, None, None)
        if move is not None:
            piece = board.piece_at(move.from_square).symbol().upper() if move else None
            played = (board.uci(move), piece, board.san(move))
        clock = single(nodes[ply - 1].clock()) if ply else None
        yield (chess.COLOR_NAMES[board.turn], board.fullmove_number, *led, *played, clock)
        led = played[1:]
        if move is not None:
            board.push(move)


def columns(chunk):
    return [tuple(row[name] for name in NAMES) for row in chunk.to_arrow(*NAMES).to_pylist()]


def test_the_columns_equal_the_oracle(text):
    expected = [row for game in parsed(text) for row in expected_columns(game)]
    chunks = read(text)
    assert [row for chunk in chunks for row in columns(chunk)] == expected
    for chunk in chunks:
        table = chunk.to_arrow(*NAMES).to_pydict()
        for name in ("piece", "next_piece", "san", "next_san"):
            column = getattr(chunk, name)
            column = column() if callable(column) else column
            assert column.tolist() == [value or "" for value in table[name]]
        squares = zip(chunk.next_from_square, chunk.next_to_square, strict=True)
        moves = [chess.Move.from_uci(move or "0000") for move in table["next_move"]]
        assert list(squares) == [(m.from_square, m.to_square) if m else (-1, -1) for m in moves]
    kinds = [chunk.turn, chunk.move_number, chunk.piece, chunk.time_left, chunk.next_to_square]
    assert [column.dtype for column in kinds] == ["i1", "i4", "U1", "f4", "i1"]


@pytest.mark.parametrize(
    "at", [0, 7, range(3, 40, 4), [30, 2, 2, 11], np.array([5, 6]), "last", []]
)
def test_at_keeps_rows_whole(at):
    (whole,), (chunk,) = read(knightly_pgn()), read(knightly_pgn(), at=at)
    is_last = np.append(np.diff(whole.game) > 0, True)
    same = whole[is_last if isinstance(at, str) else np.isin(whole.ply, at)]
    assert (rows_of([chunk]), columns(chunk)) == (rows_of([same]), columns(same))
    assert chunk.boards.fens().tolist() == same.boards.fens().tolist()


def test_some_rows_of_a_chunk():
    (chunk,) = read(seeded_pgn())
    rows, more = rows_of([chunk]), columns(chunk)
    order = random.Random(1).choices(range(-len(chunk), len(chunk)), k=300)
    for chosen in (order, slice(None, None, -7), chunk.next_piece == "N", [], slice(0)):
        places = np.arange(len(chunk))[chosen]
        for some in (chunk[chosen], pickle.loads(pickle.dumps(chunk[chosen]))):
            assert rows_of([some]) == [rows[place] for place in places]
            assert columns(some[::2]) == [more[place] for place in places[::2]]
            assert some.tag("Round").tolist() == chunk.tag("Round")[places].tolist()
            assert some.boards.fens().tolist() == chunk.boards.fens()[places].tolist()
    assert len(pickle.dumps(chunk[:1])) < len(pickle.dumps(chunk)) / 5
    for bad in (3, "fen", [0.5], [[0]]):
        with pytest.raises(TypeError, match="flags or of integers"):
            chunk[bad]
    with pytest.raises(IndexError):
        chunk[[True]]


def test_a_pickled_chunk_holds_only_plain_values():
    (chunk,) = read('[White "Réti"]\n1. Nf3 *\n1. Ke2 *', errors="coerce")
    chunk.fens(), chunk.game, chunk.tag("White")
    names = set()

    class Noting(pickle.Unpickler):
        def find_class(self, module, name):
            names.add(f"{module}.{name}")
            return super().find_class(module, name)

    again = Noting(io.BytesIO(pickle.dumps(chunk))).load()
    assert {name for name in names if "numpy" not in name} == {"knightfast.games._chunk.Chunk"}
    assert (again.tag("white").tolist(), again.invalid) == (["Réti"] * 2, chunk.invalid)


@pytest.mark.parametrize(
    ("tags", "values"),
    [
        ('[Result "1-0"][TimeControl "15+0"][WhiteElo "900"]', (1, "ultrabullet", 900)),
        ('[Result "0-1"][TimeControl "0+1"][WhiteElo "0900"]', (0, "bullet", 900)),
        ('[Result "½-½"][TimeControl "120+1"][WhiteElo "?"]', (0.5, "bullet", None)),
        ('[Result "*"][TimeControl "180"][WhiteElo ""]', (None, "blitz", None)),
        ('[Result "1/2-1/2"][TimeControl "300+5"][WhiteElo "nan"]', (0.5, "rapid", None)),
        ('[Result "1\u22120"][speed "Blitz"]', (1, "Blitz", None)),
        ('[Result "--+"]', (0, None, None)),
        ('[TimeControl "1500+0"][WhiteElo "1e3"]', (None, "classical", None)),
        ('[TimeControl "40/7200:3600"]', (None, "classical", None)),
        ('[TimeControl "-"]', (None, "correspondence", None)),
        ('[TimeControl "1/86400"]', (None, "correspondence", None)),
        ('[TimeControl "?"]', (None, None, None)),
    ],
)
def test_score_speed_and_ratings(tags, values):
    (chunk,) = read(f"{tags} *")
    (row,) = chunk.to_arrow("score", "speed", "WhiteElo").to_pylist()
    assert (row["score"], row["speed"], row["WhiteElo"]) == values
    assert (single(chunk.number("score")[0]), single(chunk.number("whiteelo")[0])) == values[::2]
    assert chunk.tag("speed")[0] == (values[1] or "")
    assert len(read(f"{tags} *", filters=[("speed", "==", (values[1] or "").title())])) == 1


def test_an_engine_match_scores_for_the_mover():
    text = "1. e4 {+0.31/12 0.5s} e5 {+0.25/9 1s} 2. f3 {-M4/9 0.1s} d5 {+M5/9}"
    text += " 3. a3 {1/2} a6 {book} *"
    rows, _ = outcome(f"{text}\n" * 3)  # known moves take another path
    notes = [(None, 0), (single(0.31), 0), (-0.25, 0), (None, -2), (None, -3), (None, 0), (None, 0)]
    assert [row[4:6] for row in rows] == notes * 3


def expected_journeys(game, pause):
    """Follow each knight from square to square: (ply, is White's, path)."""
    board, found, walking = game.board(), [], {}
    for ply, move in enumerate(game.mainline_moves()):
        if move:
            walking.pop(move.to_square, None)
        if move and board.piece_type_at(move.from_square) == chess.KNIGHT:
            path, last = walking.pop(move.from_square, (None, -math.inf))
            if (ply - last) / 2 - 1 > pause:
                found.append((ply, board.turn, path := [move.from_square]))
            path.append(move.to_square)
            if not board.is_capture(move):
                walking[move.to_square] = path, ply
        board.push(move)
    return found


@pytest.mark.parametrize("pause", [0, 2, 10**30])
def test_journeys_equal_the_oracle(text, pause):
    expected = [
        (
            number,
            ply,
            white,
            path[0],
            path[-1],
            len(path) - 1,
            " ".join(map(chess.square_name, path)),
        )
        for number, game in enumerate(parsed(text), 1)
        for ply, white, path in expected_journeys(game, pause)
    ]
    found = []
    for chunk in read(text):
        row, *rest = journeys = chunk.journeys(pause=pause)
        found += zip(chunk.game[row], chunk.ply[row], *rest, strict=True)
        boards = chunk[row].boards
        batch.position_distance(boards, journeys.end, knight=journeys.start)  # each is a knight
    assert found == expected
    assert [column.dtype for column in journeys] == ["i8", "?", "i1", "i1", "i2", "O"]


def test_a_promoted_knight_does_not_finish_anothers_journey():
    text = '[FEN "r3k3/1P6/1N6/8/8/8/8/4K3 w - - 0 1"] 1. Nc8 Rxc8 2. bxc8=N Kf8 3. Nd6 *'
    assert read(text)[0].journeys().path.tolist() == ["b6 c8", "c8 d6"]
    assert read("1. e4 *")[0].journeys().path.tolist() == []
    for part in (read(text, at=range(99))[0], read(text)[0][1:]):
        with pytest.raises(ValueError, match="journeys need every position"):
            part.journeys()


@cache
def tagged_pgn():
    generator = random.Random(3)
    choices = {
        "WhiteElo": ["900", "2000", "2100", "?", "-5", None],
        "WhiteTitle": ["GM", "BOT", "", None],
        "White": ["Réti", "Tal"],
    }
    texts = []
    for _ in range(80):
        tags = {name: generator.choice(values) for name, values in choices.items()}
        lines = [f'[{name} "{value}"]\n' for name, value in tags.items() if value is not None]
        texts.append("".join(['[Event "x"]\n', *lines, "\n1. e4 e5 *\n\n"]))
    return "".join(texts)


def holds(headers, name, sign, value):
    text = headers.get(name, "")
    if not isinstance(value if isinstance(value, str | int) else next(iter(value)), str):
        if not text.lstrip("-").isdigit():
            return False
        text = int(text)
    if sign.endswith("in"):
        return (text in value) == (sign == "in")
    signs = {"==": "eq", "!=": "ne", "<": "lt", "<=": "le", ">": "gt", ">=": "ge"}
    return getattr(operator, signs[sign])(text, value)


@pytest.mark.parametrize(
    "filters",
    [
        *[[("WhiteElo", sign, 2000)] for sign in ("==", "!=", "<", "<=", ">", ">=")],
        [("WhiteElo", ">=", "2000")],
        [("WhiteElo", "in", {900, 2100})],
        [("WhiteElo", "not in", [900])],
        [("WhiteTitle", "!=", "BOT"), ("White", "==", "Réti")],
        [("WhiteTitle", "not in", ("GM", ""))],
        [[("WhiteTitle", "==", "")], [("WhiteElo", ">", 2000), ("White", "in", ["Tal"])]],
        [("WhiteElo", ">", 9000)],
    ],
    ids=str,
)
def test_filters_equal_plain_code(filters, tmp_path):
    groups = filters if isinstance(filters[0], list) else [filters]
    expected = [
        number
        for number, game in enumerate(parsed(tagged_pgn()), 1)
        if any(all(holds(game.headers, *condition) for condition in group) for group in groups)
    ]
    games.pack(io.StringIO(tagged_pgn()), packed := tmp_path / "packed")
    for source in (io.StringIO(tagged_pgn()), io.BytesIO(tagged_pgn().encode("cp1252")), packed):
        chunks = games.read(source, filters=filters, at=0)
        assert [game for chunk in chunks for game in chunk.game] == expected


def test_filters_on_real_tags(text):
    filters = [[("score", "==", 1), ("Round", "!=", "3")], [("Result", "==", "*")]]
    tags = enumerate((game.headers for game in parsed(text)), 1)
    kept = {
        n for n, t in tags if (t["Result"] == "1-0" and t["Round"] != "3") or t["Result"] == "*"
    }
    assert rows_of(read(text, filters=filters)) == [r for r in rows_of(read(text)) if r[0] in kept]


@pytest.mark.parametrize("workers", [1, 2])
def test_a_skipped_game_ends_where_it_would_if_it_were_read(workers):
    cases = b"\n\n".join(p.read_bytes() for p in sorted(CASES.glob("*.pgn")) if "utf" not in p.name)
    text = (cases + b"\n\n" + seeded_pgn().encode()) * 12
    rows, invalid = outcome(text, at="last")
    assert outcome(text, at="last", filters=[("Site", "!=", "none")], workers=workers) == (
        rows,
        invalid,
    )
    drawn = {g for c in read(text, errors="coerce") for g in c.game[c.number("score") == 0.5]}
    some, _ = outcome(text, at="last", filters=[("score", "==", 0.5)], workers=workers)
    assert some == [row for row in rows if row[0] in drawn]


@pytest.mark.parametrize("day", ["2025.05.15", "2025-05-15", datetime.date(2025, 5, 15)])
def test_a_date_is_compared_however_it_is_written(day):
    text = '[Date "2025.05.01"] * [Date "2025.06.01"] * [Date "2025-05-20"] *'
    assert read(text, filters=[("Date", ">=", day)])[0].game.tolist() == [2, 3]


def test_a_skipped_game_is_not_checked():
    text = '[White "a"] 1. Ke2 *\n[White "b"] 1. e4 *\n[White "c"] 1. Ke2 *'
    assert read(text, filters=[("white", "==", "b")])[0].game.tolist() == [2, 2]
    with pytest.raises(ValueError, match="game 3, line 3"):
        read(text, filters=[("white", ">=", "b")])


def test_a_filter_on_a_tag_that_no_game_has_lists_the_tags():
    with pytest.raises(ValueError, match=r"no game has 'Elo'; the tags are Event, White"):
        read(tagged_pgn(), filters=[("Elo", ">", 0)])
    with pytest.raises(ValueError, match="no game has 'speed'"):
        read(tagged_pgn(), filters=[("speed", "==", "blitz")])
    assert len(read(tagged_pgn(), filters=[("Elo", "!=", "1")], at=0)[0]) == 80


@pytest.mark.parametrize(
    ("filters", "error", "message"),
    [
        ("WhiteElo>2000", TypeError, "filters must be a list such as"),
        ([[]], TypeError, "filters must be a list such as"),
        ([("a", "==")], TypeError, "each filter must be"),
        ([("a", "~", 1)], ValueError, "a filter's operator must be"),
        ([("a", "in", "GM")], TypeError, "a list or a set"),
        *[([("a", "==", bad)], TypeError, "text or a number") for bad in (None, True, math.nan)],
    ],
)
def test_bad_filters_are_refused_at_once(filters, error, message):
    with pytest.raises(error, match=message):
        games.read("unopened.pgn", filters=filters)


def test_a_filter_may_name_many_tags_and_odd_ones():
    many = "".join(f'[Tag{n} "{n}"]\n' for n in range(9))
    text = f'{many}[Année "1"]\n1. e4 *\n{many}[ tag8 "x" ]\n[Année "2"]\n1. d4 *\n1. c4 *'
    conditions = [(f"TAG{n}", "==", n) for n in range(9)]
    for filters, expected in [
        (conditions[:8], [1, 2]),
        (conditions, [1]),
        (conditions[::-1], [1]),
        ([("année", "==", 2)], [2]),
        ([("Tag0", "==", "")], [3]),
    ]:
        assert [game for c in read(text, filters=filters, at=0) for game in c.game] == expected


@pytest.mark.parametrize("workers", [1, 2])
def test_rare_matches_are_gathered_with_their_numbers_and_lines(workers):
    game = '[Round "{}"]\n1. e4 {{ ' + "x" * 5000 + " }} {} *\n"
    text = "".join(game.format(n % 100, "e4" if n % 500 == 0 else "e5") for n in range(1, 1201))
    (chunk,) = read(text, filters=[("Round", "==", 0)], at=2, errors="coerce", workers=workers)
    assert chunk.game.tolist() == [n for n in range(100, 1201, 100) if n % 500]
    assert [each[:2] for each in chunk.invalid] == [(500, 1000), (1000, 2000)]


@pytest.mark.parametrize("workers", [1, 2])
def test_a_question_plays_the_games_as_their_boards_show_them(workers):
    texts = ["Nf3 Nf6 Ng1 Ng8 " * 2500, "Ke2", "", "e4 e5 Nc3 Nc6 Nd5 Nd4", "Ke2"] * 8
    fens = games.replay(texts, errors="coerce").fens()
    for target in ("outpost", [["e5"], ["d4"]]):
        boards = games.replay(texts, errors="coerce").boards
        found = batch.position_distance(boards, target, workers=workers)
        np.testing.assert_equal(found, batch.position_distance(fens, target))
    assert type(restored := pickle.loads(pickle.dumps(boards))) is batch.Boards
    assert restored.fens().tolist() == [" ".join(fen.split()[:2]) for fen in fens]


@pytest.mark.parametrize("kernel", batch.kernels())
def test_every_kernel_skips_games_alike(kernel, monkeypatch):
    monkeypatch.setenv("KNIGHTFAST_KERNEL", kernel)
    text = seeded_pgn().replace("\n", "\r\n") + "\r\n1. Ke2 *"
    assert outcome(text, filters=[("Site", "!=", "none")]) == outcome(text)
    assert outcome(text)[1][0].line == text.count("\n") + 1

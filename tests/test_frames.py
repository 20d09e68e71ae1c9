"""knightfast.polars and knightfast.duckdb, on the real libraries."""

import random
import re
import sys

import chess
import duckdb
import polars as pl
import pytest

import knightfast as kf
import knightfast.duckdb
import knightfast.polars

import oracle
from support import run

START = chess.STARTING_FEN
NO_KNIGHT = "4k3/8/8/8/8/8/8/4K3 w"
PINNED = "4r1k1/8/8/8/8/8/4N3/4K3 w"
NO_KING = "8/8/8/8/8/8/8/N7 w"


def random_routes(rows):
    """Starts, ends and masks, with a null here and there, and the right paths."""
    generator = random.Random(13)
    found = []
    for _ in range(rows):
        start, end = generator.choices(range(64), k=2)
        blocked = generator.getrandbits(64)
        row = [oracle.NAMES[start], end, blocked]
        row.append(oracle.names(oracle.search(start, blocked).path([end])) or None)
        if generator.random() < 0.1:
            row[generator.randrange(2)] = row[3] = None
        found.append(row)
    schema = {"start": pl.String, "end": pl.UInt8, "blocked": pl.UInt64, "path": pl.List(pl.String)}
    frame = pl.DataFrame(found, schema, orient="row")
    return frame.with_columns(moves=(pl.col("path").list.len() - 1).cast(pl.Int8))


ROUTES = pl.concat([random_routes(300)] * 20, rechunk=False)


@pytest.fixture(params=["eager", "in-memory", "streaming"])
def ask(request):
    """Evaluates an expression on a frame, or on the columns of one."""

    def evaluate(expression, frame=None, **columns):
        frame = pl.DataFrame(columns) if frame is None else frame
        if request.param == "eager":
            return frame.with_columns(answer=expression)["answer"]
        query = frame.lazy().with_columns(answer=expression)
        answers = query.collect(engine=request.param)["answer"]
        assert answers.dtype == query.collect_schema()["answer"]
        return answers

    return evaluate


def test_polars_routes_agree_with_the_oracle(ask):
    knight, options = pl.col("start").knight, {"end": pl.col("end"), "blocked": pl.col("blocked")}
    for rows in (ROUTES, ROUTES.drop_nulls(), ROUTES.filter(pl.col("path").is_null()), ROUTES[:0]):
        assert ask(knight.distance(**options), rows).equals(rows["moves"], check_dtypes=True)
        assert ask(knight.path(**options), rows).equals(rows["path"], check_dtypes=True)


@pytest.mark.parametrize(
    "blocked",
    ["b3 c2", 0x20400, ["b3", "c2"], {17, 10}, chess.SquareSet(0x20400), pl.lit("b3 c2")],
    ids=lambda value: type(value).__name__,
)
def test_polars_takes_anything_but_an_expression_for_one_value(ask, blocked):
    moves = pl.col("start").knight.distance("b2", blocked=blocked)
    assert ask(moves, start=["a1", "d1"]).to_list() == [None, 1]
    assert ask(moves, start=["a1", None, "d1"]).to_list() == [None, None, 1]


def test_polars_literals_and_other_types_of_column(ask):
    ends = pl.col("end")
    assert ask(pl.lit("a1").knight.distance(ends), end=["b3", None]).to_list() == [1, None]
    assert ask(ends.knight.distance(pl.lit(None)), end=["b3", "c2"]).to_list() == [None, None]
    for dtype in (pl.Categorical, pl.Enum(oracle.NAMES)):
        assert ask(ends.cast(dtype).knight.distance(0), end=["h8", None]).to_list() == [6, None]
    moves = pl.lit("a1").knight.distance("b3", blocked=pl.col("names"))
    assert ask(moves, names=[["b3", "c2"], [], None]).to_list() == [None, 1, 1]
    assert ask(moves, names=[[]]).to_list() == [1]
    opened = ends.knight.path("b3", blocked="b3", open_end=True)
    assert ask(opened, end=["a1"]).to_list() == [["a1", "b3"]]


def test_polars_positions_have_null_for_every_code(ask):
    knight, fens = pl.col("fen").knight, [START, PINNED, NO_KNIGHT, NO_KING, None]
    assert ask(knight.position_distance("check"), fen=fens).to_list() == [3, *[None] * 4]
    paths = [kf.Position(START).path("check"), *[None] * 4]
    assert ask(knight.position_path("check"), fen=fens).to_list() == paths
    statuses = ["ok", "unreachable", "no knight", "no target", None]
    assert ask(knight.position_status("check"), fen=fens).to_list() == statuses
    assert ask(knight.position_distance("check", legal=False), fen=fens).mean() == 3


def test_polars_targets(ask):
    knight = pl.lit(START).knight
    moves = knight.position_distance(pl.col("to"))
    assert ask(moves, to=["f3", "check", "e5 h3", None]).to_list() == [1, 3, 1, None]
    moves = knight.position_distance(target_mask=pl.col("to"))
    assert ask(moves, to=[1 << 21, 0, None]).to_list() == [1, None, None]
    moves = pl.col("fen").knight.position_distance(["e5", "h3"])
    assert ask(moves, fen=[START, START]).to_list() == [1, 1]


def test_polars_null_is_not_given_in_moves_knight_and_side(ask):
    options = {name: pl.col(name) for name in ("moves", "knight", "side")}
    paths = ask(
        pl.col("fen").knight.position_path("f3 f6 c3", plies=1, **options),
        fen=[START, START, START, START, None],
        moves=[None, "e2e4 e7e5", None, None, None],
        knight=[None, None, "g1", None, None],
        side=[None, None, None, "black", None],
    )
    assert paths.to_list() == [["b1", "c3"], ["g8", "f6"], ["g1", "f3"], ["g8", "f6"], None]


@pytest.mark.parametrize("nothing", [None, ""])
def test_polars_null_or_blank_options_are_not_given(ask, nothing):
    for option in (nothing, pl.lit(nothing), pl.col("nothing")):
        moves = pl.col("from").knight.distance("b3", blocked=option)
        assert ask(moves, **{"from": ["a1"], "nothing": [nothing]}).to_list() == [1]
        options = dict.fromkeys(("moves", "knight", "side"), option)
        moves = pl.col("fen").knight.position_distance("f3", **options)
        assert ask(moves, fen=[START], nothing=[nothing]).to_list() == [1]


@pytest.mark.parametrize(
    "blocked",
    [28, "28", pl.lit(28), pl.lit("28"), pl.lit(["28"]), pl.col("e4").cast(pl.Int16)],
    ids=str,
)
def test_polars_refuses_a_number_that_may_be_a_square(ask, blocked):
    with pytest.raises(ValueError, match=r"'e4'.*'0x1c'"):
        ask(pl.col("start").knight.distance("b3", blocked=blocked), start=["a1"], e4=[28])


@pytest.mark.parametrize(
    "blocked", [kf.Mask(2), "0x2", ["b1"], [1], pl.col("mask"), pl.lit(2, pl.UInt64)], ids=str
)
def test_polars_takes_what_is_plainly_a_small_mask(ask, blocked):
    moves = pl.col("start").knight.distance("b1", blocked=blocked)
    assert ask(moves, start=["a3"], mask=[2]).to_list() == [None]


@pytest.mark.parametrize(
    "dtype", [pl.List(pl.String), pl.List(pl.Categorical), pl.Array(pl.String, 3)], ids=str
)
def test_polars_a_null_in_a_list_is_a_bad_row(ask, dtype):
    knight = pl.lit(START).knight
    moves = pl.Series([["g1f3", "e7e5", None], ["g1f3", "e7e5", "e2e4"], None]).cast(dtype)
    found = knight.position_path("f6 c3", moves=pl.col("moves"), errors="coerce")
    assert ask(found, moves=moves).to_list() == [None, ["g8", "f6"], ["b1", "c3"]]
    with pytest.raises(ValueError, match="'null'"):
        ask(knight.position_distance("f3", moves=pl.col("moves")), moves=moves)
    with pytest.raises(ValueError, match="'null'"):
        ask(pl.lit("a1").knight.distance("b3", blocked=pl.col("names")), names=[["b3", None]])


@pytest.mark.parametrize("engine", ["in-memory", "streaming"])
def test_polars_asks_nothing_of_rows_that_a_lazy_query_has_removed(engine):
    rows = pl.LazyFrame({"s": ["a1", "zz", "b1"], "fen": [START, "zz", NO_KNIGHT]})
    good = pl.LazyFrame({"s": ["a1", "b1"]})
    for is_wanted in (
        pl.col("s").knight.distance("c2") < 2,
        pl.col("s").knight.path("c2").list.len() < 3,
        pl.col("fen").knight.position_status("f3") == "ok",
    ):
        for kept in (rows.filter(pl.col("s") != "zz"), rows.join(good, on="s")):
            assert kept.filter(is_wanted).collect(engine=engine)["s"].to_list() == ["a1"]
            named = kept.with_columns(wanted=is_wanted).filter("wanted")
            assert named.collect(engine=engine)["s"].to_list() == ["a1"]


def test_polars_filters_and_groups():
    moves = pl.col("start").knight.distance(pl.col("end"), blocked=pl.col("blocked"))
    assert ROUTES.filter(moves <= 3).equals(ROUTES.filter(pl.col("moves") <= 3))
    means = ROUTES.group_by("end").agg(ours=moves.mean(), right=pl.col("moves").mean())
    assert means["ours"].equals(means["right"])
    assert ROUTES.select(moves).columns == ["start"]


def test_polars_quotes_a_bad_value_without_a_row_number(ask):
    with pytest.raises(ValueError, match=r"^start must be a square from 'a1' to 'h8', got 'i9'"):
        ask(pl.col("start").knight.distance("a1"), start=["a1", None, "i9"])
    with pytest.raises(ValueError, match=r"^(?!row).*'8/8 w'"):
        ask(pl.col("fen").knight.position_status("e5"), fen=[START, "8/8 w"])
    with pytest.raises(TypeError, match="blocked must be a column of integers or text, got float"):
        ask(pl.lit("a1").knight.distance("h8", blocked=pl.col("mask")), mask=[1.0, 2.0])


def test_polars_coerces_on_request(ask):
    knight, fens = pl.col("fen").knight, [START, "8/8 w", None]
    for method, expected in [
        (knight.position_distance, [1, None, None]),
        (knight.position_path, [["g1", "f3"], None, None]),
        (knight.position_status, ["ok", "invalid", None]),
    ]:
        assert ask(method("f3", errors="coerce"), fen=fens).to_list() == expected


@pytest.mark.parametrize(
    ("method", "options", "error", "message"),
    [
        ("distance", {"end": "end"}, ValueError, "end must be a square from 'a1' to 'h8', got"),
        ("distance", {"end": ["a1", "a2"]}, TypeError, "end must be an expression or one value"),
        ("path", {"end": 0, "blocked": pl.Series([1])}, TypeError, "blocked must be an expression"),
        ("path", {"end": 0, "block": 1}, TypeError, "block"),
        ("position_path", {"target": "e5", "avoid": "all"}, ValueError, "avoid must be one of"),
        ("position_path", {"target": "e5", "avoid": pl.col("a")}, TypeError, "avoid must be one"),
        ("position_status", {}, TypeError, "give exactly one of target and target_mask"),
    ],
)
def test_polars_refuses_a_bad_option_before_any_row(method, options, error, message):
    with pytest.raises(error, match=message):
        getattr(pl.col("any").knight, method)(**options)


@pytest.fixture(scope="module")
def connection():
    with duckdb.connect() as connection:
        knightfast.duckdb.register(connection)
        yield connection


def column(connection, query, *parameters):
    return [row[0] for row in connection.execute(query, parameters).fetchall()]


def test_duckdb_routes_agree_with_the_oracle(connection):
    connection.register("routes", ROUTES.to_arrow())
    query = 'SELECT knight_distance(start, "end", blocked := blocked) FROM routes'
    assert column(connection, query) == ROUTES["moves"].to_list()
    assert column(connection, query + " WHERE false") == []


@pytest.mark.parametrize(
    ("arguments", "moves"),
    [
        ("'g2', 'a8'", 4),
        ("14, 56", 4),
        ("'g2'::ENUM('a1', 'g2'), 56::UTINYINT", 4),
        ("'a1', 'b2', blocked := 'b3 c2'", None),
        ("'a1', 'b2', blocked := ['b3', 'c2']", None),
        ("'a1', 'b2', blocked := []", 4),
        ("'a1', 'b3', blocked := 18446744073709420543", 1),
        ("'a1', 'b3', blocked := -131073", 1),
        ("'a1', 'c2', blocked := -131073", None),
        ("NULL, 'a8'", None),
        ("'g2', 'a8', blocked := NULL", 4),
        ("'g2', 'a8', blocked := NULL::UBIGINT", 4),
        ("'g2', 'a8', blocked := ''", 4),
        ("'g2', 'a8', blocked := 0", 4),
        ("'a3', 'b1', blocked := 2::BIGINT", None),
        ("'a3', 'b1', blocked := '0x2'", None),
        ("'a1', 'b2', blocked := 132096", None),
        ("'a1', 'b2', blocked := ['b3', 'c2']::VARCHAR[2]", None),
        ("'a1', 'b2', blocked := ['b3', 'c2']::ENUM('b3', 'c2')[]", None),
    ],
)
def test_duckdb_spellings(connection, arguments, moves):
    assert column(connection, f"SELECT knight_distance({arguments})") == [moves]


def test_duckdb_positions_have_null_for_every_code(connection):
    fens = [START, PINNED, NO_KNIGHT, NO_KING, None]
    query = "SELECT knight_position_distance(fen, 'check') FROM (SELECT unnest(?) AS fen)"
    assert column(connection, query, fens) == [3, *[None] * 4]


@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"produce_arrow_string_view": True},
        {"arrow_large_buffer_size": True},
        {"arrow_output_list_view": True},
        {"arrow_output_list_view": True, "arrow_large_buffer_size": True},
    ],
    ids=str,
)
def test_duckdb_answers_the_same_in_each_of_arrows_layouts(settings):
    with duckdb.connect(config={"arrow_output_version": "1.5", **settings}) as connection:
        knightfast.duckdb.register(connection)
        query = """SELECT knight_distance(s, 'b2', blocked := b) FROM (VALUES
            ('a1', ['b3', 'c2']), (NULL, ['b3']), ('a1', NULL), ('d1', []), ('d1', ['b2'])
        ) AS t(s, b)"""
        assert column(connection, query) == [None, None, 4, 1, None]
        query = "SELECT knight_position_distance(fen, ['f3', 'e5']) FROM (SELECT unnest(?) AS fen)"
        assert column(connection, query, [START, None, NO_KNIGHT]) == [1, None, None]


def test_duckdb_takes_a_column_of_rules(connection):
    fen = "8/8/8/8/p7/8/8/N1b5 w"
    query = (
        "SELECT knight_position_distance(?, 'b1', avoid := rule) FROM (SELECT unnest(?) AS rule)"
    )
    rules = ["attacked", None, "pawns", "attacked"]
    assert column(connection, query, fen, rules) == [5, None, 3, 5]
    assert column(connection, query, fen, [None]) == [None]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        ("distance('a1', 'i9')", "RowError: end must be a square from 'a1' to 'h8', got 'i9'"),
        ("distance(0, 1, blocked := 1e3)", "TypeError: blocked must be a column of integers"),
        ("distance(0, 1, blocked := 28)", "write 'e4' for that square, or '0x1c'"),
        ("distance(0, 1, blocked := '28')", "write 'e4' for that square, or '0x1c'"),
        ("distance(0, 1, blocked := 28::TINYINT)", "blocked must"),
        ("distance(0, 1, blocked := ['b3', NULL])", "'NULL'"),
        ("position_distance('8/8 w', 'e5')", "'8/8 w'"),
        (f"position_distance('{START}', 'e5', avoid := 'all')", "ValueError: avoid must be one of"),
    ],
)
def test_duckdb_quotes_a_bad_value_without_a_row_number(connection, call, message):
    with pytest.raises(duckdb.Error, match=re.escape(message)) as caught:
        connection.execute(f"SELECT knight_{call}").fetchall()
    assert not re.search(r"row \d", str(caught.value))


def test_duckdb_registers_twice_on_any_connection_and_stores_nothing(tmp_path):
    path, query = tmp_path / "games.duckdb", "SELECT knight_distance('g2', 'a8')"
    first, second = duckdb.connect(path), duckdb.connect(path)
    cursor = second.cursor()
    for each in (first, first, second, cursor):
        knightfast.duckdb.register(each)
    first.close()
    assert column(second, query) == column(cursor, query) == [4]
    second.close()

    with duckdb.connect(path, read_only=True) as reopened:
        assert not column(reopened, "FROM duckdb_functions() WHERE function_name LIKE 'knight%'")
        knightfast.duckdb.register(reopened)
        assert column(reopened, query) == [4]


def test_duckdb_leaves_a_transaction_open():
    with duckdb.connect() as connection:
        connection.execute("BEGIN; CREATE TABLE routes AS SELECT 'g2' AS start")
        knightfast.duckdb.register(connection)
        assert column(connection, "SELECT knight_distance(start, 'a8') FROM routes") == [4]
        connection.execute("ROLLBACK")
        assert not column(connection, "SHOW TABLES")
        knightfast.duckdb.register(connection)
        assert column(connection, "SELECT knight_distance(0, 17)") == [1]


def test_duckdb_wants_a_connection():
    with pytest.raises(TypeError, match="connection must be a DuckDB connection, got 'games'"):
        knightfast.duckdb.register("games")


def test_each_names_its_extra_and_polars_needs_no_pyarrow():
    script = """if True:
        import sys
        sys.modules.update(polars=None, duckdb=None, pyarrow=None)
        for name in ("polars", "duckdb"):
            try:
                __import__(f"knightfast.{name}")
            except ImportError as error:
                print(error)
        del sys.modules["polars"], sys.modules["pyarrow"]
        import knightfast.polars, polars as pl
        path = pl.select(pl.lit("a1").knight.path("b3")).item().to_list()
        print(path, "pyarrow" in sys.modules)
    """
    for_polars, for_duckdb, path = run(sys.executable, "-c", script).splitlines()
    assert 'pip install ".[polars]"' in for_polars
    assert 'pip install ".[duckdb]"' in for_duckdb
    assert path == "['a1', 'b3'] False"

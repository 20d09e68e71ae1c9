"""Knight distances in DuckDB's SQL. They are NULL without a route, or for a NULL argument.

knight_distance(start, end, blocked := 0)
knight_position_distance(fen, target, avoid := 'occupied')
"""

import threading

import numpy as np

import knightfast.batch as batch
from knightfast._errors import needs_extra, refusal
from knightfast._frames import NULL, Codes, answer, position_moves

with needs_extra("duckdb", "knightfast.duckdb"):
    import duckdb
    import pyarrow as pa
    import pyarrow.compute as pc

__all__ = ["register"]

# A Python function cannot have named or default arguments in SQL, but a macro can.
_MACROS = """
CREATE OR REPLACE TEMP MACRO knight_distance("start", "end", blocked := 0) AS
    knightfast_distance("start", "end", blocked);
CREATE OR REPLACE TEMP MACRO knight_position_distance(fen, target, avoid := 'occupied') AS
    knightfast_position_distance(fen, target, avoid);
"""
_PRESENT = "SELECT function_name FROM duckdb_functions() WHERE function_name LIKE 'knightfast%'"
_REGISTERING = threading.Lock()


def register(connection: duckdb.DuckDBPyConnection) -> None:
    """Give a connection the two functions. Nothing is stored in its database."""
    if not hasattr(connection, "create_function"):
        raise TypeError(refusal("connection", "a DuckDB connection", connection))
    # Macros are a connection's own, but functions are shared by all that have the database open.
    # A cursor adds them outside the caller's transaction. DuckDB calls them after it has let go of
    # them, so they must be this module's own functions, and no closures.
    with _REGISTERING, connection.cursor() as cursor:
        present = cursor.execute(_PRESENT).fetchall()
        for function in (_distance, _position_distance):
            name = f"knightfast{function.__name__}"
            if (name,) not in present:
                cursor.create_function(  # type: ignore[call-overload]
                    name, function, None, "TINYINT", type="arrow", null_handling="special"
                )
    connection.execute(_MACROS)


# These take *columns so that DuckDB passes each in its own type, and casts no float to a mask.


def _distance(*columns: pa.ChunkedArray) -> pa.Array:
    start, end, blocked = map(_column, columns)
    return _distances(answer(batch.distance, {"start": start, "end": end, "blocked": blocked}, {}))


def _position_distance(*columns: pa.ChunkedArray) -> pa.Array:
    fens, target, avoid = map(_column, columns)
    codes = np.full(len(fens), NULL, np.int8)
    # In SQL any argument may be a column, but `batch` takes one rule at a time.
    for rule in avoid.unique().drop_null().to_pylist():
        rows = pc.equal(avoid, rule).fill_null(False)
        asked = {"fens": fens.filter(rows), "target": target.filter(rows)}
        codes[np.asarray(rows)] = answer(position_moves, asked, {"avoid": rule})
    return _distances(codes)


def _column(column: pa.ChunkedArray) -> pa.ChunkedArray:
    """Return a column as `batch` reads it: a list of names as one text."""
    if column.type in (pa.list_(pa.string()), pa.list_(pa.null())):
        return pc.binary_join(column.cast(pa.list_(pa.string())), " ")
    return column


def _distances(codes: Codes) -> pa.Array:
    return pa.array(codes, mask=codes < 0)

"""Knight distances in DuckDB's SQL. A missing answer is NULL.

knight_distance(start, end, blocked := 0)
knight_position_distance(fen, target, avoid := 'occupied')
"""

import threading

import numpy as np

from knightfast._errors import needs_extra, refusal
from knightfast._frames import NULL, answer, moves, position_moves
from knightfast._squares import refuse_square_number

with needs_extra("duckdb", "knightfast.duckdb"):
    import duckdb
    import pyarrow as pa
    import pyarrow.compute as pc

__all__ = ["register"]

# A Python function cannot have named or default arguments in SQL, but a macro can.
_MACROS = """
CREATE OR REPLACE TEMP MACRO knight_distance("start", "end", blocked := 0::UBIGINT) AS
    knightfast_distance("start", "end", blocked);
CREATE OR REPLACE TEMP MACRO knight_position_distance(fen, target, avoid := 'occupied') AS
    knightfast_position_distance(fen, target, avoid);
"""
_PRESENT = "SELECT function_name FROM duckdb_functions() WHERE function_name LIKE 'knightfast%'"
_REGISTERING = threading.Lock()
_TEXTS = (pa.string(), pa.large_string(), pa.string_view())
_BARE_NUMBERS = (pa.string(), pa.int16(), pa.uint16(), pa.int32(), pa.uint32())
_SQUARE_NUMBERS = pa.array(range(1, 64))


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
    if blocked.type in _BARE_NUMBERS:
        in_doubt = blocked.filter(pc.is_in(blocked, _SQUARE_NUMBERS.cast(blocked.type)))
        refuse_square_number(int(in_doubt[0].as_py()) if len(in_doubt) else 0, "blocked")
    codes = answer(moves, {"start": start, "end": end, "blocked": blocked}, {})
    return pa.array(codes, mask=codes < 0)


def _position_distance(*columns: pa.ChunkedArray) -> pa.Array:
    fens, target, avoid = map(_column, columns)
    codes = np.full(len(fens), NULL, np.int8)
    # In SQL any argument may be a column, but `batch` takes one rule at a time.
    for rule in avoid.unique().drop_null().to_pylist():
        rows = pc.equal(avoid, rule).fill_null(False)
        asked = {"fens": fens.filter(rows), "target": target.filter(rows)}
        codes[np.asarray(rows)] = answer(position_moves, asked, {"avoid": rule})
    return pa.array(codes, mask=codes < 0)


def _column(column: pa.ChunkedArray) -> pa.Array:
    """Return a column as `batch` reads it, whichever of Arrow's layouts DuckDB is set to give."""
    array = column.chunk(0) if column.num_chunks == 1 else column.combine_chunks()
    items = array.type.field(0).type if array.type.num_fields == 1 else None
    if items is None or not (items in (*_TEXTS, pa.null()) or pa.types.is_dictionary(items)):
        return array.cast(pa.string()) if array.type in _TEXTS else array
    ends = np.cumsum(np.append(0, pc.list_value_length(array).fill_null(0)), dtype=np.int32)
    words = array.flatten().cast(pa.string()).fill_null("NULL")
    return pc.binary_join(pa.ListArray.from_arrays(ends, words, mask=array.is_null()), " ")

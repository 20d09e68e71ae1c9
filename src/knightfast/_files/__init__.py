"""The file command. A row goes one way, in a `pyarrow.RecordBatch`:

read (delimited, records, parquet, pgn) -> roles -> cells -> knightfast._tables -> write

`run` is the loop, and the place to begin reading.
"""

"""The file command: read, then roles, `_tables` and write. Begin at `run`."""

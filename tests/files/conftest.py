import csv
import io
import sys
from typing import NamedTuple

import pytest


class Answered(NamedTuple):
    status: int
    out: str
    err: str

    def rows(self, separator=","):
        return list(csv.reader(io.StringIO(self.out, newline=""), delimiter=separator))

    def column(self, name, separator=","):
        header, *rows = self.rows(separator)
        return [row[header.index(name)] for row in rows]

    def refusal(self):
        """The one line of a run that was refused."""
        errors = [line for line in self.err.splitlines() if line.startswith("knightfast: error: ")]
        assert (self.status, len(errors)) == (2, 1), self
        return errors[0]


@pytest.fixture
def batch(command, tmp_path, monkeypatch):
    """Runs `knightfast batch` in a scratch folder, on a file that is given by its content."""
    monkeypatch.chdir(tmp_path)

    def run(content, *flags, name="in.csv"):
        data = content.encode() if isinstance(content, str) else content
        if name == "-":
            monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data)))
        else:
            (tmp_path / name).write_bytes(data)
        return Answered(*command("batch", name, *flags))

    return run

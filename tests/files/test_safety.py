"""Nothing is lost, whatever goes wrong."""

import bz2
import errno
import gzip
import os
import signal
import stat
import subprocess
import sys
import threading
from contextlib import suppress
from pathlib import Path

import pyarrow as pa
import pytest

from support import run

COMMAND = [sys.executable, "-m", "knightfast", "batch"]
MANY = b"id,start,end\n" + b"".join(b"%d,g2,a8\n" % n for n in range(250_000))
ANSWER = "start,end,distance,status\ng2,a8,4,ok\n"
PIPES = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX")


@pytest.fixture
def old(tmp_path):
    """An earlier output. It must come through the test untouched, with no litter beside it."""
    path = tmp_path / "outputs/old"
    path.parent.mkdir()
    path.write_text("precious")
    yield path
    assert path.read_text() == "precious"
    assert list(path.parent.iterdir()) == [path]


@pytest.mark.parametrize("kind", ["csv", "jsonl", "parquet"])
def test_a_strict_failure(batch, old, kind):
    assert (
        "line 250002" in batch(MANY + b"x,g2,z9", "--strict", "-o", old, "--format", kind).refusal()
    )


@pytest.mark.parametrize("lost", [1, 5000])
@pytest.mark.parametrize(
    "compress", [gzip.compress, bz2.compress, lambda data: pa.compress(data, "zstd", asbytes=True)]
)
def test_a_truncated_compressed_file(batch, old, compress, lost):
    assert "cut short or damaged" in batch(compress(MANY[:400_000])[:-lost], "-o", old).refusal()


def test_a_failed_run_does_not_finish_its_parquet_on_standard_output():
    command = [*COMMAND, "-", "--strict", "--format", "parquet"]
    done = subprocess.run(command, input=b"g2 a8\ng2 z9\n", capture_output=True)
    assert (done.returncode, done.stdout, done.stderr.count(b"error")) == (2, b"PAR1", 1)


@pytest.mark.parametrize("kind", ["csv", "parquet"])
def test_a_full_disk(old, kind):
    resource = pytest.importorskip("resource")
    done = subprocess.run(
        [*COMMAND, "-", "-o", old, "--format", kind],
        input=MANY,
        capture_output=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000)),
    )
    assert done.returncode == 2
    assert done.stderr.decode() == f"knightfast: error: {old}: {os.strerror(errno.EFBIG)}\n"


def test_a_disk_that_reports_being_full_only_at_the_end(batch, old, monkeypatch):
    def fail(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", fail)
    assert f"{old}: No space left" in batch("g2 a8", "-o", old).refusal()


@pytest.mark.parametrize(
    ("number", "said", "compress"),
    [
        (signal.SIGINT, b"knightfast: interrupted\n", bytes),
        (signal.SIGINT, b"knightfast: interrupted\n", lambda data: gzip.compress(data, 0)),
        (signal.SIGTERM, b"", bytes),
    ],
)
@posix_only
def test_an_interrupted_run(old, number, said, compress):
    with subprocess.Popen(
        [*COMMAND, "-", "-o", old, "--format", "parquet"],
        preexec_fn=lambda: signal.signal(number, signal.SIG_DFL),
        **PIPES,
    ) as process:
        process.stdin.write(compress(MANY))  # returns only when most of it has been read
        process.stdin.flush()
        process.send_signal(number)
        _, err = process.communicate(timeout=60)
    assert (process.returncode, err) == (128 + number, said)


def test_a_closed_pipe(tmp_path):
    (tmp_path / "in.csv").write_bytes(MANY)
    with subprocess.Popen([*COMMAND, tmp_path / "in.csv"], **PIPES) as process:
        assert process.stdout.readline() == b"id,start,end,distance,status\n"
        process.stdout.close()
        assert process.stderr.read() == b""
    assert process.returncode == 141


def test_appending_to_the_input_is_refused(old):
    with old.open("ab") as file:
        done = subprocess.run([*COMMAND, old], stdout=file, stderr=subprocess.PIPE)
    assert done.returncode == 2
    assert b"standard output is the input file" in done.stderr


@posix_only
def test_a_link_stays_a_link_and_a_file_keeps_its_mode(batch):
    real, link = Path("real.csv"), Path("link.csv")
    real.touch()
    real.chmod(0o640)
    link.symlink_to(real)
    batch("g2 a8", "-o", link)
    assert link.is_symlink()
    assert (real.read_text(), stat.S_IMODE(real.stat().st_mode)) == (ANSWER, 0o640)


def test_a_new_file_has_the_usual_mode(batch):
    batch("g2 a8", "-o", "new.csv")
    assert Path("new.csv").stat().st_mode == Path("in.csv").stat().st_mode


@posix_only
def test_a_named_pipe_is_written_to_and_not_replaced(batch):
    os.mkfifo("pipe")
    received = []
    reader = threading.Thread(target=lambda: received.append(Path("pipe").read_text()), daemon=True)
    reader.start()
    batch("g2 a8", "-o", "pipe")
    reader.join(60)
    assert received == [ANSWER]
    assert Path("pipe").is_fifo()


@pytest.mark.parametrize(
    ("output", "message"),
    [("no/out.csv", "no/out.csv: No such file"), (".", "Is a directory"), ("new/", "name a file")],
)
def test_an_output_that_cannot_be(batch, output, message):
    assert message in batch("g2 a8", "-o", output).refusal()
    assert os.listdir() == ["in.csv"]


def test_the_null_device_is_not_standard_output():
    done = subprocess.run([*COMMAND, "-", "-o", os.devnull], input=b"g2 a8", capture_output=True)
    assert (done.returncode, done.stdout) == (0, b"")


@pytest.mark.parametrize("error", [MemoryError(), RuntimeError("can't start new thread")])
def test_too_little_memory(batch, old, monkeypatch, error):
    def fail(*_):
        raise error

    monkeypatch.setattr(threading.Thread, "start", fail)
    assert "not enough memory" in batch("g2 a8", "-o", old, "--workers", 2).refusal()


def test_a_missing_input(command, old):
    done = command("batch", old.with_name("missing.csv"), "-o", old)
    assert done.status == 2
    assert "missing.csv: No such file" in done.err


@pytest.mark.parametrize("compress", [bytes, gzip.compress])
def test_the_limit_on_a_line(batch, old, compress):
    def text(length):
        return compress(b"start,end,note\n" + b"g2,a8,".ljust(length, b"x") + b"\r\ng2,a8,x\n")

    assert "2 rows: 2 ok" in batch(text(2**20)).err
    assert "line 2 is longer than 1 MiB" in batch(text(2**20 + 1), "-o", old).refusal()


def test_the_limit_on_a_quoted_cell(batch, old):
    done = batch(b'id,start,end\n"' + MANY, "-o", old)
    assert "line 2 is longer than 1 MiB, the limit, or leaves a quote open" in done.refusal()


@pytest.mark.parametrize("compress", [bytes, lambda data: gzip.compress(data, 0)])
def test_an_endless_line_is_refused_without_being_read(compress):
    piece, sent = compress(b"x" * 2**20), 0
    with subprocess.Popen([*COMMAND, "-"], bufsize=0, **PIPES) as process:
        with suppress(BrokenPipeError):
            while sent < 100:
                process.stdin.write(piece)
                sent += 1
        _, err = process.communicate(timeout=60)
    assert b"line 1 is longer than 1 MiB" in err
    assert sent < 5


def test_the_progress_bar_shows_on_a_terminal(tmp_path):
    termios = pytest.importorskip("termios")
    (tmp_path / "in.csv").write_text("start,end\ng2,a8\n")
    screen, terminal = os.openpty()
    termios.tcsetwinsize(terminal, (24, 80))
    subprocess.run([*COMMAND, "in.csv", "-o", "out.csv"], cwd=tmp_path, stderr=terminal, check=True)
    shown = os.read(screen, 4096)
    os.close(screen)
    os.close(terminal)
    assert b"0%|" in shown


def test_the_files_extra_is_all_that_is_needed(tmp_path):
    (tmp_path / "in.txt").write_text("g2 a8")
    script = """if True:
        import sys
        from knightfast._cli.main import main

        class Without:
            def find_spec(name, *_):
                if name == sys.argv[1]:
                    raise ModuleNotFoundError(name=name)

        assert "numpy" not in sys.modules
        sys.meta_path.insert(0, Without)
        sys.stderr = sys.stdout
        main(["batch", "in.txt"])
    """
    assert ANSWER in run(sys.executable, "-c", script, "pandas", cwd=tmp_path)
    assert 'pip install ".[files]"' in run(sys.executable, "-c", script, "pyarrow", cwd=tmp_path)


@pytest.mark.parametrize("output", ["in.csv", "./in.csv", "link.csv"])
def test_the_output_may_not_be_the_input(batch, command, output):
    Path("in.csv").write_text("g2 a8")
    os.link("in.csv", "link.csv")
    for name in ("in.csv", "i?.csv"):
        done = command("batch", name, "-o", output)
        assert (done.status, "is the input file" in done.err) == (2, True)
    assert Path("in.csv").read_text() == Path("link.csv").read_text() == "g2 a8"


def test_a_pattern_of_several_tables_is_refused(batch, command, old):
    Path("a.csv").write_text("g2 a8")
    Path("b.csv").write_text("g2 a8")
    assert "a.csv and b.csv both match" in command("batch", "*.csv", "-o", old).err


@pytest.mark.parametrize("kind", ["csv", "parquet"])
def test_an_input_that_changes_during_the_run(batch, tmp_path, kind):
    batch(MANY, "-o", "whole", "--format", kind)
    command = [*COMMAND, tmp_path / "whole", "--format", "tsv", "--workers", "1"]
    with subprocess.Popen(command, **PIPES) as process:
        process.stdout.readline()  # it cannot finish while nobody reads on
        with open("whole", "ab") as file:
            file.write(b"x,g2,a8\n")
        _, err = process.communicate(timeout=60)
    assert (process.returncode, b"whole changed while it was read" in err) == (2, True)

"""The message for a missing extra names the command that works where knightfast is installed."""

import sys

import pytest

from knightfast._errors import needs_extra

VENV = {"pyvenv.cfg": "home = /usr/bin\nversion = 3.11.7\n"}
UV_VENV = {"pyvenv.cfg": "home = /usr/bin\nimplementation = CPython\nuv = 0.9.0\n"}
PIPX = {**UV_VENV, "pipx_metadata.json": "{}"}


def uv_tool(requirement):
    return {**UV_VENV, "uv-receipt.toml": f"[tool]\nrequirements = [{requirement}]\n"}


@pytest.mark.parametrize(
    ("folder", "files", "command"),
    [
        ("usr", {}, 'pip install ".[files]"'),
        ("project/.venv", VENV, 'pip install ".[files]"'),
        ("project/.venv", UV_VENV, 'uv pip install ".[files]"'),
        ("pipx/venvs/knightfast", PIPX, 'pipx install --force ".[files]"'),
        ("pipx/.cache/178ea553045b4db", PIPX, 'pipx run --spec ".[files]" knightfast'),
        ("uv/archive-v0/3Xlvp7zV", UV_VENV, 'uvx --from ".[files]" knightfast'),
        (
            "uv/tools/knightfast",
            uv_tool('{ name = "knightfast", directory = "/src" }'),
            'uv tool install --force ".[files]"',
        ),
        (
            "uv/tools/knightfast",
            uv_tool('{ name = "knightfast", extras = ["web"] }, { name = "a", extras = ["b"] }'),
            'uv tool install --force ".[files,web]"',
        ),
    ],
)
def test_the_command_suits_the_environment(tmp_path, monkeypatch, folder, files, command):
    (home := tmp_path / folder).mkdir(parents=True)
    for name, text in files.items():
        (home / name).write_text(text)
    monkeypatch.setattr(sys, "prefix", str(home))
    with pytest.raises(ModuleNotFoundError) as caught, needs_extra("files", "reading"):
        raise ModuleNotFoundError(name="pyarrow")
    assert caught.value.name == "pyarrow"
    assert str(caught.value) == (
        "reading needs the 'files' extra (pyarrow is not installed): "
        f"run {command} in the knightfast source folder"
    )

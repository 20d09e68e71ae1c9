"""The wording of errors, and the checks of arguments that are neither squares nor masks."""

import operator
import reprlib
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

_BOOLS = ("bool", "bool_")
_LONGEST_VALUE = 100

_SHORT = reprlib.Repr()
_SHORT.maxstring = _SHORT.maxother = _LONGEST_VALUE


def shown(value: object) -> str:
    """Return a value as it stands in a message: on one line, and cut to a sane length."""
    if isinstance(value, int) and value.bit_length() > 128:
        return f"an integer of {value.bit_length()} bits"
    try:
        text = _SHORT.repr(value).replace("\n", " ")
    except ValueError:  # a huge integer inside a collection
        return f"a {type(value).__name__}"
    return text if len(text) <= _LONGEST_VALUE else text[: _LONGEST_VALUE - 3] + "..."


def refusal(argument: str, rule: str, value: object, advice: str = "") -> str:
    """Return the message that names the argument, the rule and the value received."""
    return f"{argument} must be {rule}, got {shown(value)}" + (f"; {advice}" if advice else "")


def counted(count: int, noun: str) -> str:
    """Return `1 row` or `2,000 rows`."""
    return f"{count:,} {noun}{'s' * (count != 1)}"


def as_integer(value: Any) -> int | None:
    """Return the int that a value stands for, or None; a bool stands for none."""
    if type(value) is int:
        return value
    if is_array(value):
        # PyTorch would index with any tensor of one element, and xarray with none.
        value = None if value.shape else element_of(value)
    if type(value).__name__ in _BOOLS:
        return None
    try:
        return operator.index(value)
    except TypeError:
        return None


def is_bool(value: object) -> bool:
    """Tell Python's and NumPy's bools without importing NumPy."""
    return type(element_of(value)).__name__ in _BOOLS


def is_array(value: object) -> bool:
    """Tell an array of any library, such as a tensor; a NumPy scalar is none."""
    return hasattr(value, "__iter__") and hasattr(value, "shape") and not isinstance(value, str)


def element_of(value: Any) -> Any:
    """Return what an array without axes holds, and any other value as it is."""
    return value.item() if is_array(value) and not value.shape and hasattr(value, "item") else value


def parse_flag(value: object, argument: str) -> bool:
    """Return a switch. Text is refused because "False" is true."""
    if type(value) is bool or is_bool(value) or as_integer(value) in (0, 1):
        return bool(value)
    raise TypeError(refusal(argument, "True or False", value))


def parse_count(value: object, argument: str) -> int:
    """Return an integer that is not negative."""
    number = as_integer(value)
    if number is None or number < 0:
        error = TypeError if number is None else ValueError
        raise error(refusal(argument, "an integer from 0 up", value))
    return number


def parse_choice(value: object, argument: str, choices: tuple[str, ...]) -> str:
    """Return one of a few words."""
    if isinstance(value, str) and value in choices:
        return value
    error = ValueError if isinstance(value, str) else TypeError
    raise error(refusal(argument, "one of " + ", ".join(map(repr, choices)), value))


class _AboutRow(Exception):
    def __init__(self, reason: str, row: Any = None, argument: str = "") -> None:
        super().__init__(reason if row is None else f"row {row}: {reason}")
        self.reason, self.row, self.argument = reason, row, argument


class RowError(_AboutRow, ValueError):
    """A row holds a bad value.

    `row` is its index, a tuple if the result has several axes. `argument` names the column at
    fault, and `reason` is the message without the row.
    """


class RowTypeError(_AboutRow, TypeError):
    """A row holds a value of the wrong type. It has the attributes of a `RowError`."""


class BadRows(list[RowError | RowTypeError]):
    """As `errors=`, this marks bad rows as "coerce" does, and collects their errors in order."""


@contextmanager
def needs_extra(extra: str, purpose: str) -> Iterator[None]:
    """Wrap the imports of an extra, so that a missing one names the command that installs it."""
    try:
        yield
    except ModuleNotFoundError as error:
        if (error.name or "").startswith("knightfast"):
            raise
        fault = f"{purpose} needs the '{extra}' extra ({error.name} is not installed)"
        advice = f"run {_command_that_adds(extra)} in the knightfast source folder"
        raise ModuleNotFoundError(f"{fault}: {advice}", name=error.name) from None


def _command_that_adds(extra: str) -> str:
    """Return the command for the tool that made this environment, where pip may lead elsewhere."""
    import tomllib  # these two would slow every import of knightfast
    from pathlib import Path

    home = Path(sys.prefix)
    if (home / "pipx_metadata.json").is_file():
        if home.parent.name == "venvs":
            return f'pipx install --force ".[{extra}]"'
        return f'pipx run --spec ".[{extra}]" knightfast'
    if (receipt := home / "uv-receipt.toml").is_file():
        # uv would remove the extras that are not named again.
        tool, *_ = tomllib.loads(receipt.read_text("utf-8"))["tool"]["requirements"]
        kept = tool.get("extras", [])
        return f'uv tool install --force ".[{",".join(sorted({extra, *kept}))}]"'
    if home.parent.name.startswith("archive-v"):  # a folder of uv's cache
        return f'uvx --from ".[{extra}]" knightfast'
    settings = home / "pyvenv.cfg"
    is_uv = settings.is_file() and b"\nuv = " in settings.read_bytes()
    return f'{"uv " * is_uv}pip install ".[{extra}]"'

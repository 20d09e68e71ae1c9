"""The wording of errors, and the checks of arguments that are neither squares nor masks."""

import operator
import reprlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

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
    if is_bool(value):
        return None
    try:
        return operator.index(value)
    except TypeError:
        return None


def is_bool(value: object) -> bool:
    """Tell Python's and NumPy's bools without importing NumPy."""
    return type(value).__name__ in ("bool", "bool_")


def parse_flag(value: object, argument: str) -> bool:
    """Return a switch. Text is refused because "False" is true."""
    if is_bool(value) or as_integer(value) in (0, 1):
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


class MissingExtraError(ModuleNotFoundError):
    """An optional dependency is not installed."""


@contextmanager
def needs_extra(extra: str, purpose: str) -> Iterator[None]:
    """Wrap the imports of an extra, so that a missing one names the command that installs it."""
    try:
        yield
    except ModuleNotFoundError as error:
        if (error.name or "").startswith("knightfast"):
            raise
        raise MissingExtraError(
            f"{purpose} needs the '{extra}' extra ({error.name} is not installed): "
            f'run pip install ".[{extra}]" in the knightfast source folder',
            name=error.name,
        ) from None

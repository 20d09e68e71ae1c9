"""Which column plays which role, judged once, by the first rows of any format.

A flag decides; else a proper name; else a synonym that the cells confirm; else, where columns
have no names or only numbers, the cells alone. The last two are announced.
"""

import json
import re
from argparse import Namespace
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import islice
from typing import Any

import pyarrow as pa

from knightfast._errors import shown
from knightfast._files import clues, values
from knightfast._files.clues import PROPER_NAMES, SAMPLE_ROWS, Choices, Kind, plain
from knightfast._files.source import Source

_FITS = {
    "fen": Kind.FEN,
    "start": Kind.SQUARE,
    "end": Kind.SQUARE | Kind.TARGET | Kind.MASK,
    "blocked": Kind.SQUARE | Kind.MASK | Kind.NUMBER,
}
_ANSWER = re.compile(
    r"path|route|solution|answer|best|expected|variation|unreadable|continuation|(?<![a-z])(pv|bm)s?(?![a-z])"
)
_DECIMAL = re.compile(r"\s*+([+-]?[0-9]{1,20})(?:\.0{2,}+)?\s*+")
_SPREADSHEET_DIGITS = 15
_NOTHING, _NAMES_SHOWN, _SAMPLE_CELLS = Kind(0), 12, 1 << 17


class Column:
    """A column, or a key inside its records; and its first cells."""

    def __init__(self, index: int, name: str | None, first: pa.Array, keys: tuple[str, ...] = ()):
        self.index, self.name, self._keys = index, name, keys
        self.cells = [cell or "" for cell in values.as_text(self._dug(first)).to_pylist()]
        self.plain, self.kinds = plain(name or ""), Counter(map(clues.kind_of, self.cells))
        self.suggests = clues.suggested_roles(self.plain)
        self.label = f"column {index + 1}" if name is None else f"the column {shown(name)}"
        self.choice = name if re.fullmatch(r"[^\W\d][\w.]{0,40}", name or "") else index + 1
        self.numbers = [int(found[1]) for found in map(_DECIMAL.fullmatch, self.cells) if found]
        self.has_large_numbers = any(number not in range(64) for number in self.numbers)
        self.type = first.type

    def of(self, batch: pa.RecordBatch) -> pa.Array:
        return self._dug(batch[self.index])

    def _dug(self, column: pa.Array) -> pa.Array:
        def dig(text: str) -> str | None:
            value = json.loads(text)
            for key in self._keys:
                value = value.get(key) if isinstance(value, dict) else None
            return value if value is None or isinstance(value, str) else values.quote(value)

        return values.each(dig)(column.storage) if self._keys else column

    def holds(self, kinds: Kind, beside: Kind = _NOTHING) -> bool:
        """Whether some cells are of these kinds, and with those beside, half of the filled ones."""
        fitting = sum(count for kind, count in self.kinds.items() if kind in kinds | beside)
        is_half = 2 * fitting >= len(self.cells) - self.kinds[Kind.BLANK]
        return is_half and any(kind in kinds for kind in self.kinds)


def find_roles(
    source: Source, first: pa.RecordBatch, flags: Namespace, say: Callable[[str], None]
) -> tuple[dict[str, Column], int | None]:
    """Return the column of each role, and the plies to play. Raise where they are not settled."""
    first = first.slice(0, min(SAMPLE_ROWS, _SAMPLE_CELLS // max(len(source.schema), 1) + 1))
    names = source.schema.names if source.has_header else [None] * len(source.schema)
    columns = [Column(index, name, first[index]) for index, name in enumerate(names)]
    for index in range(len(names) if source.format == "jsonl" else 0):
        paths = (path for value in values.parsed(first[index]) for path in _paths(value) if path)
        for path in islice(dict.fromkeys(paths), SAMPLE_ROWS):
            columns.append(
                Column(index, ".".join([source.schema.names[index], *path]), first[index], path)
            )

    search = _Search(columns, source.has_header, flags)
    search.by_name()
    if not source.has_header or not search.roles.keys() & {"fen", "start", "moves"}:
        search.by_content()
    is_puzzles = search.as_puzzles()
    search.check()
    if "blocked" in search.roles:
        _check_masks(search.roles["blocked"])
    for message in search.notes():
        say(message)
    if is_puzzles and flags.plies is None:
        say("playing the first move of each Lichess puzzle; --plies 0 takes the FEN as it stands")
        return search.roles, 1
    return search.roles, flags.plies


def _paths(value: Any, *above: str) -> list[tuple[str, ...]]:
    if not isinstance(value, dict):
        return [above]
    return [path for key, item in value.items() for path in _paths(item, *above, key)]


class _Search:
    """The roles given so far, and the columns that are still free."""

    def __init__(self, columns: list[Column], has_header: bool, flags: Namespace) -> None:
        self._columns, self._has_header, self._flags = columns, has_header, flags
        choices: Choices = flags.choices
        self.roles = {r: _only(self._chosen(r, choice), r) for r, choice in choices.roles.items()}
        taken = {c: "ignore" for choice in choices.ignored for c in self._chosen("ignore", choice)}
        for role, column in self.roles.items():
            if (other := taken.setdefault(column, role)) != role:
                raise ValueError(f"--{other}-column and --{role}-column name the same column")
        self._free = [column for column in columns if column not in taken]

    @property
    def _has_positions(self) -> bool:
        return bool(self.roles.keys() & {"fen", "moves"})

    def _chosen(self, role: str, choice: str) -> list[Column]:
        width = len(self._columns)
        if choice.isdecimal() and 1 <= int(choice) <= width:
            return [self._columns[int(choice) - 1]]
        alike = [c for c in self._columns if self._has_header and c.plain == plain(choice)]
        if not alike:
            known = f"the names are {_listed(self._columns)}"
            raise ValueError(
                f"--{role}-column must be a column's name or a number from 1 to {width}, "
                f"got {shown(choice)}; {known if self._has_header else 'there is no header'}"
            )
        return [column for column in alike if column.name == choice] or alike

    def _give(self, role: str, found: list[Column]) -> None:
        if found and self._is_open(role):
            self.roles[role] = _only(found, role)
            self._free.remove(found[0])

    def _is_open(self, role: str) -> bool:
        return role not in self.roles and not (role == "start" and self._flags.each_knight)

    def by_name(self) -> None:
        """Give each role to the column with its proper name, or else with a confirmed synonym."""
        for role, names in PROPER_NAMES.items():
            proper = [column for column in self._free if column.plain in names]
            likely = [c for c in self._free if role in c.suggests and self._confirms(c, role)]
            # Without a position, "knight" may be a label of any kind.
            sure = [c for c in proper if c.plain != "knight" or self._has_positions]
            if role != "end" or self._flags.target is None:
                self._give(role, sure or likely or proper)
        if self._has_positions and self._flags.side is None:
            self._give("side", [column for column in self._free if column.plain == "side"])

    def _confirms(self, column: Column, role: str) -> bool:
        """Positions and blockers rule each other out, and a guess never makes them meet."""
        if role == "blocked":
            is_blank = column.kinds.keys() <= {Kind.BLANK}
            return not self._has_positions and (is_blank or column.holds(_FITS[role], Kind.INDEX))
        has_column = "blocked" in self.roles or any(c.plain == "blocked" for c in self._free)
        if role == "fen" and (has_column or self._flags.blocked or self._flags.open_end):
            return False
        if not column.cells:
            return role != "fen" or column.suggests == {"fen"}
        # Beside a position, small numbers are likelier to be anything else.
        takes_numbers = role == "end" or (role == "start" and not self._has_positions)
        return column.holds(_FITS[role] | Kind.INDEX if takes_numbers else _FITS[role])

    def by_content(self) -> None:
        """Give the roles that are left to the columns whose names, if any, are only numbered."""

        def holding(kinds: Kind, beside: Kind = _NOTHING) -> list[Column]:
            unnamed = (c for c in self._free if c.name is None or c.plain[-1:].isdigit())
            return [column for column in unnamed if column.holds(kinds, beside)]

        self._give("fen", holding(Kind.FEN))
        wanted, target = list(filter(self._is_open, ("start", "end"))), self._flags.target
        squares = holding(_FITS["end" if self._has_positions else "start"])
        if not self._has_positions:
            gaps = [c for c in squares if c.kinds[Kind.BLANK] or c.kinds[Kind.MASK]]
            while len(squares) > len(wanted) and gaps:
                squares.remove(gaps.pop())  # it is the blockers that come in none, one or several
            if target is not None:  # no column need be the end, and one with lists is not
                squares[1:] = [column for column in squares[1:] if not column.kinds[Kind.MASK]]
        elif len(squares) == 1 and target is None and "end" in wanted:
            wanted = ["end"]
        if wanted and len(squares) > len(wanted):
            raise ValueError(
                f"columns {_numbers(squares)} all hold squares, and no name tells them apart; "
                "choose with --start-column, --end-column, --blocked-column or --ignore-column"
            )
        for role, column in zip(wanted, squares, strict=False):
            self._give(role, [column])
        if not self._has_positions:
            self._give("blocked", holding(Kind.MASK | Kind.SQUARE, Kind.INDEX | Kind.NUMBER))

    def as_puzzles(self) -> bool:
        """Tell Lichess's puzzles, which begin PuzzleId, FEN, Moves, and take their moves."""
        if self._has_header:
            named = {column.plain.rpartition(".")[2]: column for column in self._columns}
            found = [named.get(name) for name in ("puzzleid", "fen", "moves")]
        else:
            has_links = any("lichess.org/" in cell for c in self._columns[3:] for cell in c.cells)
            is_alike = has_links and self._columns[2].holds(Kind.MOVES)
            found = [*self._columns[:3]] if is_alike else [None]
        if not all(found) or found[1] is not self.roles.get("fen"):
            return False
        self._give("moves", [column for column in self._free if column is found[2]])
        return self.roles.get("moves") is found[2]

    def check(self) -> None:
        """Raise unless the columns and the flags make up one kind of question, and no other."""
        roles, flags = self.roles, self._flags
        for column in self._free:
            if (role := self._could_give(column)) and role not in roles:
                content = {"fen": "positions", "blocked": "blockers", "moves": "moves to play"}
                raise ValueError(
                    f"{column.label} is not read; if it holds the {content[role]}, give "
                    f"--{role}-column {column.choice}, and if not, --ignore-column {column.choice}"
                )
        found = "there is no header, and bare numbers are never taken for squares"
        found = f"the columns are {_listed(self._columns)}" if self._has_header else found
        if not self._has_positions:
            if "start" not in roles and not flags.each_knight:
                raise ValueError(
                    f"no start or fen column: {found}; choose one with --start-column or "
                    "--fen-column, or for games with --moves-column"
                )
            if flags.for_positions:
                advice = "choose a column with --fen-column"
                raise ValueError(f"{flags.for_positions[0]} needs positions; {advice}")
        elif "blocked" in roles:
            raise ValueError(
                f"a FEN has its own blockers, but {roles['blocked'].label} gives more; "
                "leave out one of the two with --ignore-column"
            )
        elif flags.blocked or flags.open_end:
            flag = "--blocked" if flags.blocked else "--open-end"
            raise ValueError(f"{flag} does not go with a FEN column, whose pieces are the blockers")
        elif flags.plies and "moves" not in roles:
            raise ValueError("--plies needs moves to play; choose a column with --moves-column")
        if flags.needs_target and "end" not in roles and flags.target is None:
            raise ValueError(
                f"no end or target column: {found}; choose one with --end-column, or give --target"
            )

    def _could_give(self, column: Column) -> str | None:
        """Return the role that an unread column plainly could play."""
        is_named = "blocked" in column.suggests or re.search(r"blocke[dr]|obstacle", column.plain)
        if (_ANSWER.search(column.plain) or "binary" in str(column.type)) and not is_named:
            return None
        if column.holds(Kind.FEN):
            return "fen"
        if not self._has_positions:
            holds_masks = column.holds(Kind.MASK, Kind.SQUARE | Kind.INDEX | Kind.NUMBER)
            return "blocked" if is_named or holds_masks else None
        # Without a name that says so, "e4 e5" is two squares.
        moves = (
            Kind.MOVES | Kind.MASK if re.search("move|pgn|san|line", column.plain) else Kind.MOVES
        )
        return "moves" if column.holds(moves, Kind.MOVE | Kind.SQUARE | Kind.MASK) else None

    def notes(self) -> Iterator[str]:
        """Say what was guessed."""
        guessed = ", ".join(
            f"{column.label} as {role}"
            for role, column in sorted(self.roles.items(), key=lambda item: item[1].index)
            if not self._has_header
            or not (role in self._flags.choices.roles or column.plain in PROPER_NAMES.get(role, ()))
        )
        if not self._has_header:
            is_unread = self._free and not self._has_positions and "blocked" not in self.roles
            advice = "; no blockers without --blocked-column" if is_unread else ""
            yield f"no header: reading {guessed}{advice}"
        elif guessed:
            yield f"reading {guessed}"
        if copied := [column for column in self._free if self._could_give(column)]:
            yield f"only copying {', '.join(column.label for column in copied[:_NAMES_SHOWN])}"


def _check_masks(column: Column) -> None:
    """Refuse decimal numbers that are probably not the masks that they spell."""
    digits = [str(abs(number)) for number in column.numbers]
    tails = [each[_SPREADSHEET_DIGITS:] for each in digits if len(each) > _SPREADSHEET_DIGITS]
    if len(tails) > 1 and not any(map(int, tails)):
        raise ValueError(
            f"a spreadsheet has rounded the masks in {column.label}, which have only zeros after "
            "their 15th digit; export them again from their source, as 0x hex"
        )
    is_bare = len(digits) + column.kinds[Kind.BLANK] == len(column.cells)
    may_be_squares = any(column.numbers) and not column.has_large_numbers
    if is_bare and may_be_squares and column.type != pa.uint64():
        raise ValueError(
            f"the blockers in {column.label} are numbers below 64, which may be squares or masks; "
            "write a square as e4 or [28], and a mask as 0x1c"
        )


def _only(found: list[Column], role: str) -> Column:
    if len(found) > 1:
        labels = "" if found[0].name is None else f" ({_listed(found)})"
        raise ValueError(
            f"columns {_numbers(found)}{labels} could each be the {role} column; "
            f"choose one with --{role}-column"
        )
    return found[0]


def _listed(columns: list[Column]) -> str:
    names = [shown(column.name) for column in columns[:_NAMES_SHOWN]]
    return ", ".join([*names, "..."] if len(columns) > _NAMES_SHOWN else names)


def _numbers(columns: list[Column]) -> str:
    *others, last = (str(column.index + 1) for column in columns)
    return f"{', '.join(others[:_NAMES_SHOWN])} and {last}"

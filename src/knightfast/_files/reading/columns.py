"""Which column plays which role.

A flag decides; else a proper name; else a synonym that the cells confirm; else, where columns
have no names or only numbers, the cells alone. The last two are announced.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import chain, islice

from knightfast._errors import shown
from knightfast._files.reading.content import Kind, kind_of
from knightfast._files.request import Note, Request
from knightfast._files.strings import BLANKS

_PROPER = {
    "fen": ("fen",),
    "start": ("start", "from", "knight"),
    "end": ("end", "to", "target"),
    "blocked": ("blocked",),
}
_SYNONYMS = {
    "fen": "fen epd position board start starting initial",
    "start": "start from knight source origin starting initial position square",
    "end": "end to target destination dest goal finish ending final",
    "blocked": "blocked blocker block obstacle wall forbidden occupied occupancy mask",
}
_FILLER = re.compile(r"squares?(?=.)|(?<=..)(?:square|sq|position|pos|cell|fen|mask|list)?s?$")
_FITS = {
    "fen": Kind.FEN,
    "start": Kind.SQUARE,
    "end": Kind.SQUARE | Kind.TARGET | Kind.MASK,
    "blocked": Kind.SQUARE | Kind.MASK | Kind.NUMBER,
}
_NOTHING, _NAMES_SHOWN = Kind(0), 12


def plain(name: str) -> str:
    """Return a name without its case and the blanks round it."""
    return name.strip(BLANKS + "\ufeff").casefold()


@lru_cache(1024)
def suggested_roles(name: str) -> set[str]:
    """Look a plain name up without its punctuation, a plural, and words such as "square"."""
    tidy = _FILLER.sub("", re.sub(r"[\W_]+", "", name))
    return {role for role, synonyms in _SYNONYMS.items() if tidy in synonyms.split()}


def is_number(choice: str) -> bool:
    """Return whether the value of a column flag is a position, not a name."""
    return choice.isascii() and choice.isdigit()


def expected_names(request: Request) -> set[str]:
    """Return the names that need no confirming: the proper ones, and those that flags give."""
    choices = chain(request.columns.values(), request.ignored, *_PROPER.values())
    return {plain(choice) for choice in choices if not is_number(choice)}


class _Column:
    """A name, if there is a header, and the first cells."""

    def __init__(self, index: int, name: str | None, cells: Sequence[str]) -> None:
        self.index, self.name, self.cells = index, name, cells
        self.plain, self.kinds = plain(name or ""), Counter(map(kind_of, cells))
        self.suggests = suggested_roles(self.plain)
        self.label = f"column {index + 1}" if name is None else f"the column {shown(name)}"
        self.choice = name if re.fullmatch(r"[^\W\d][\w.]{0,40}", name or "") else index + 1

    def holds(self, kinds: Kind, beside: Kind = _NOTHING) -> bool:
        """Whether some cells are of these kinds, and with those beside, half of the filled ones."""
        fitting = sum(count for kind, count in self.kinds.items() if kind in kinds | beside)
        is_half = 2 * fitting >= len(self.cells) - self.kinds[Kind.BLANK]
        return is_half and any(kind in kinds for kind in self.kinds)


def find_roles(
    names: Sequence[str], sample: Sequence[Sequence[str]], request: Request, note: Note
) -> dict[str, int]:
    """Return the column of each role, given any header and the first cells of each column."""
    columns = [_Column(i, names[i] if names else None, cells) for i, cells in enumerate(sample)]
    search = _Search(columns, bool(names), request)
    search.by_name()
    if not names or not search.roles.keys() & {"fen", "start", "moves"}:
        search.by_content()
    search.check()
    for message in search.notes():
        note(message)
    return {role: column.index for role, column in search.roles.items()}


class _Search:
    """The roles given so far, and the columns that are still free."""

    def __init__(self, columns: list[_Column], has_header: bool, request: Request) -> None:
        self._columns, self._has_header, self._request = columns, has_header, request
        self.roles = {
            role: _only(self._chosen(role, choice), role)
            for role, choice in request.columns.items()
        }
        ignored = {
            column for choice in request.ignored for column in self._chosen("ignore", choice)
        }
        flags = dict.fromkeys(ignored, "ignore")
        for role, column in self.roles.items():
            if (other := flags.setdefault(column, role)) != role:
                raise ValueError(f"--{other}-column and --{role}-column name the same column")
        self._free = [column for column in columns if column not in flags]

    @property
    def _has_positions(self) -> bool:
        return bool(self.roles.keys() & {"fen", "moves"})

    def _chosen(self, role: str, choice: str) -> list[_Column]:
        width = len(self._columns)
        if is_number(choice) and 1 <= int(choice) <= width:
            return [self._columns[int(choice) - 1]]
        alike = [c for c in self._columns if self._has_header and c.plain == plain(choice)]
        if not alike:
            known = f"the names are {_listed(self._columns)}"
            raise ValueError(
                f"--{role}-column must be a column's name or a number from 1 to {width}, "
                f"got {shown(choice)}; {known if self._has_header else 'there is no header'}"
            )
        return [column for column in alike if column.name == choice] or alike

    def _give(self, role: str, found: list[_Column]) -> None:
        if found:
            self.roles[role] = _only(found, role)
            self._free.remove(found[0])

    def _is_open(self, role: str) -> bool:
        return role not in self.roles and not (role == "start" and self._request.each_knight)

    def by_name(self) -> None:
        """Give each role to the column with its proper name, or else with a confirmed synonym."""
        for role in filter(self._is_open, _PROPER):
            if role == "end" and self._request.target is not None:
                continue
            proper = [column for column in self._free if column.plain in _PROPER[role]]
            likely = [c for c in self._free if role in c.suggests and self._confirms(c, role)]
            # Without a position, "knight" may be a label of any kind.
            sure = [c for c in proper if c.plain != "knight" or self._has_positions]
            self._give(role, sure or likely or proper)

    def _confirms(self, column: _Column, role: str) -> bool:
        """Positions and blockers rule each other out, and a guess never makes them meet."""
        request = self._request
        if role == "fen":
            has_column = "blocked" in self.roles or any(c.plain == "blocked" for c in self._free)
            if has_column or request.blocked is not None or request.open_end:
                return False
        elif role == "blocked":
            is_blank = column.kinds.keys() <= {Kind.BLANK}
            return not self._has_positions and (is_blank or column.holds(_FITS[role], Kind.INDEX))
        if not column.cells:
            return role != "fen" or column.suggests == {"fen"}
        # Beside a position, small numbers are likelier to be anything else.
        takes_numbers = role == "end" or (role == "start" and not self._has_positions)
        return column.holds(_FITS[role] | Kind.INDEX if takes_numbers else _FITS[role])

    def by_content(self) -> None:
        """Give the roles that are left to the columns whose names, if any, are only numbered."""

        def holding(kinds: Kind, beside: Kind = _NOTHING) -> list[_Column]:
            unnamed = (c for c in self._free if c.name is None or c.plain[-1:].isdigit())
            return [column for column in unnamed if column.holds(kinds, beside)]

        if self._is_open("fen"):
            self._give("fen", holding(Kind.FEN))
        wanted, target = list(filter(self._is_open, ("start", "end"))), self._request.target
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
        if self._is_open("blocked") and not self._has_positions:
            self._give("blocked", holding(Kind.MASK | Kind.SQUARE, Kind.INDEX | Kind.NUMBER))

    def check(self) -> None:
        """Raise unless the columns and the flags make up one kind of question."""
        roles, request = self.roles, self._request
        found = "there is no header, and bare numbers are never taken for squares"
        found = f"the columns are {_listed(self._columns)}" if self._has_header else found
        fens = (f" {column.choice}" for column in self._free if column.holds(Kind.FEN))
        fen_flag = "--fen-column" + next(fens, "")
        if not self._has_positions:
            if "start" not in roles and not request.each_knight:
                raise ValueError(
                    f"no start or fen column: {found}; choose one with --start-column or "
                    f"{fen_flag}, or for games with --moves-column"
                )
            if flags := [*request.rule_flags, *["--each-knight"] * request.each_knight]:
                raise ValueError(f"{flags[0]} needs positions; choose a column with {fen_flag}")
        elif "blocked" in roles:
            raise ValueError(
                f"a FEN has its own blockers, but {roles['blocked'].label} gives more; "
                "leave out one of the two with --ignore-column"
            )
        elif request.blocked is not None or request.open_end:
            flag = "--open-end" if request.blocked is None else "--blocked"
            raise ValueError(f"{flag} does not go with a FEN column, whose pieces are the blockers")
        if "end" not in roles and request.target is None and not request.each_knight:
            raise ValueError(
                f"no end or target column: {found}; choose one with --end-column, or give --target"
            )

    def notes(self) -> Iterator[str]:
        """Yield what was guessed, and what is left unread though it may be part of the question."""
        roles, request = self.roles, self._request
        guessed = [
            f"{column.label} as {role}"
            for role, column in sorted(roles.items(), key=lambda item: item[1].index)
            if not self._has_header
            or not (role in request.columns or column.plain in _PROPER[role])
        ]
        if not self._has_header:
            is_unread = self._free and not self._has_positions and "blocked" not in roles
            advice = "; no blockers without --blocked-column" if is_unread else ""
            yield f"no header: reading {', '.join(guessed)}{advice}"
        elif guessed:
            yield f"reading {', '.join(guessed)}"
        yield from islice(filter(None, map(self._why_unread, self._free)), _NAMES_SHOWN)

        if (moves := self._puzzle_moves()) and ("moves" not in roles or request.plies is None):
            yield (
                "warning: a Lichess puzzle begins one move after its FEN; "
                f"to ask about that position, give --moves-column {moves.choice} --plies 1"
            )
        elif request.plies is not None and "moves" not in roles:
            yield "warning: --plies does nothing without --moves-column"

    def _why_unread(self, column: _Column) -> str | None:
        unread, roles = f"{column.label} is not read", self.roles
        if column.plain == "moves" and "fen" in roles:
            if "moves" in roles or self._puzzle_moves():
                return None
            return f"{unread}; to play them first, give --moves-column {column.choice}"
        if column.plain == "side" and self._has_positions and "start" not in roles:
            is_settled = self._request.each_knight or "--side" in self._request.rule_flags
            return None if is_settled else f"{unread}; the side to move answers, or give --side"
        is_named = "blocked" in column.suggests or column.plain.startswith("blocked")
        if column.holds(Kind.FEN):
            role, content = "fen", "positions"
        elif column.holds(Kind.MASK, Kind.SQUARE | Kind.INDEX | Kind.NUMBER):
            role, content = ("end", "targets") if self._has_positions else ("blocked", "blockers")
        elif is_named and not self._has_positions and "blocked" not in roles:
            role, content = "blocked", "blockers"
        else:
            return None
        return (
            f"warning: {unread}; if it holds the {content}, give --{role}-column {column.choice}, "
            f"and if not, --ignore-column {column.choice}"
        )

    def _puzzle_moves(self) -> _Column | None:
        """Return the moves of Lichess's puzzles, whose columns begin PuzzleId, FEN, Moves."""
        fen, columns = self.roles.get("fen"), self._columns
        if fen and any(column.plain.endswith("puzzleid") for column in columns):
            return next((c for c in columns if c.plain.rpartition(".")[2] == "moves"), None)
        has_link = any("lichess.org/" in cell for c in columns[2:] for cell in c.cells[:1])
        return columns[2] if fen and fen.index == 1 and has_link and not self._has_header else None


def _only(found: list[_Column], role: str) -> _Column:
    if len(found) > 1:
        labels = "" if found[0].name is None else f" ({_listed(found)})"
        raise ValueError(
            f"columns {_numbers(found)}{labels} could each be the {role} column; "
            f"choose one with --{role}-column"
        )
    return found[0]


def _listed(columns: list[_Column]) -> str:
    names = (shown(column.name) for column in columns[:_NAMES_SHOWN])
    return ", ".join(names) + ", ..." * (len(columns) > _NAMES_SHOWN)


def _numbers(columns: list[_Column]) -> str:
    *others, last = (str(column.index + 1) for column in columns)
    return f"{', '.join(others[:_NAMES_SHOWN])} and {last}"

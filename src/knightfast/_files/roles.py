"""Which column plays which role, judged once by the first rows; and how its cells are read.

A flag decides; else a proper name; else a synonym that the cells confirm; else, where columns
have no names or only numbers, the cells alone. The last two are announced.
"""

import json
import re
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import replace
from enum import Enum
from itertools import chain
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from knightfast._errors import RowError, RowTypeError, refusal, shown
from knightfast._files import batches
from knightfast._files.batches import Reading, Say, Source, as_text, beginning, replaced
from knightfast._native import TARGETS
from knightfast._tables import SQUARE_NAMES, Question

SAMPLE_ROWS = 200
_MOST_INNER_KEYS = 4096
BLANKS = " \t\r\n\0\x1a\xa0\ufeff"  # old programs end lines with NUL, and files with Ctrl-Z

PROPER_NAMES = {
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
_FILLER = r"squares?(?=.)|(?<=..)(?:square|sq|position|pos|cell|fen|mask|list)?s?$"
_ANSWER = r"^(?!.*(block|obst)).*(path|route|solution|answer|best|expect|variation|pv|unreadable)"

# These patterns only find the way in a file. A repeat is possessive wherever it could backtrack.
SQUARE = "[a-hA-H][1-8]"
BOARD = r"(?:[1-8pnbrqkPNBRQK~]{1,16}/){7}[1-8pnbrqkPNBRQK~]{1,16}"
POSITION = rf"(?:position fen )?{BOARD}|(?:position )?startpos(?: moves|$)"
_MOVE = r"(?:\d++\.++ *+)?(?:[NBRQK]?[a-h]?[1-8]?[-x]?[a-h][1-8]=?\w?|[O0](?:-[O0])++)[+#!?]*+"

# A list as JSON, Python, NumPy or SQL writes it; but not a file and a rank, or a board of flags.
_LIST = r"^\s*(\[[^][{}]*\]|\{[^][{}]*\}|(set)?\([^][{}]*\))\s*$"
_NO_LIST = r"^\s*\(\s*[0-9]+\s*,\s*[0-9]+\s*\)|^\W*([01]\.?0?\W+){64}$"
_LIST_MARKS = r"""^\s*(set)?.|.\s*$|np\.\w+\(|[,)'"]"""
_ZERO_FRACTION = r"^(0)E-[0-9]+$|\.0*$"  # Arrow spells a decimal zero in the first way
_DECIMAL = r"^\s*+([+-]?[0-9]{1,20})(?:\.00++)?\s*+$"
_FLOAT = r"[+-]?\d++(\.\d*+|([.,]\d*+)?e[+-]?\d++)"
_NUMBERS = pa.array(map(str, range(64)))
_FLOAT_ADVICE = "a float keeps only 53 of a mask's 64 bits, so export masks as 0x hex or integers"
_NO_NAMES = "there is no header, and bare numbers are never taken for squares"


class Kind(Enum):
    """What a cell seems to hold: the first of these that it matches."""

    BLANK = r"(?:\[\])?"
    FEN = rf"(?:{POSITION}).*"
    SQUARE = SQUARE
    TARGET = f"(?i:{'|'.join(TARGETS)})"
    MASK = rf"""0[xX][0-9a-fA-F]{{1,16}}|[\[({{'"]*+(?:{SQUARE}(?:[ ,;|'"]++|\b))++[\])}}]?"""
    INDEX = r"(?:[1-5]?[0-9]|6[0-3])(?:\.0)?"
    NUMBER = r"[+-]?[0-9]++|\[[0-9, ]++\]"
    MOVE = _MOVE
    MOVES = rf"""(?:\[\w++ ".*?\]\s*+)*+[\['"]*+{_MOVE}(?:[\s,'"]|\{{[^}}]*+\}})++{_MOVE}.*"""
    OTHER = ".*"


_KINDS = re.compile("|".join(f"(?P<{kind.name}>{kind.value})" for kind in Kind), re.DOTALL)
_MASKS = (Kind.MASK, Kind.SQUARE, Kind.NUMBER, Kind.INDEX)
_ENDS = (Kind.SQUARE, Kind.TARGET, Kind.MASK)


def kind_of(cell: str) -> Kind:
    return Kind[_KINDS.fullmatch(cell.strip(BLANKS)).lastgroup]  # type: ignore[misc, union-attr]


def plain(name: str) -> str:
    return name.strip(BLANKS).casefold()


def suggested_roles(name: str) -> set[str]:
    """Look a plain name up without its punctuation, a plural, and words such as "square"."""
    tidy = re.sub(_FILLER, "", re.sub(r"[\W_]+", "", name))
    return {role for role, synonyms in _SYNONYMS.items() if tidy in synonyms.split()}


def sure_names(reading: Reading) -> set[str]:
    """Return the names that need no confirming: the proper ones, and those that flags give."""
    given = map(plain, (*reading.columns.values(), *reading.ignored))
    return {name for name in given if not name.isdecimal()}.union(*PROPER_NAMES.values())


class Column:
    """A column, or a key inside its JSON values; and its first cells."""

    def __init__(self, first: pa.Array, index: int, name: str | None, *keys: str) -> None:
        self.index, self.keys, self.type = index, keys, first.type
        self.name = name and ".".join([name, *keys])
        self.cells = [cell or "" for cell in as_text(first).to_pylist()]
        self.plain = plain(self.name or "")
        self.kinds = Counter(map(kind_of, self.cells))
        self.label = f"column {index + 1}" if name is None else f"the column {shown(self.name)}"
        self.numbers = [int(n) for cell in self.cells for n in re.findall(_DECIMAL, cell)]
        self.has_large_numbers = any(number not in range(64) for number in self.numbers)

    def holds(self, *kinds: Kind, beside: Iterable[Kind] = ()) -> bool:
        """Whether some cells are of these kinds, and with those beside, half of the filled ones."""
        fitting = sum(self.kinds[kind] for kind in {*kinds, *beside})
        is_half = 2 * fitting >= len(self.cells) - self.kinds[Kind.BLANK]
        return is_half and any(self.kinds[kind] for kind in kinds)


def _flattened(value: Any, *above: str) -> dict[tuple[str, ...], Any]:
    """Return the values inside nested records, by the keys that lead to them."""
    if not isinstance(value, dict):
        return {above: value} if above else {}
    return {k: v for key, item in value.items() for k, v in _flattened(item, *above, key).items()}


def _inner(rows: Iterable[dict[tuple[str, ...], Any]], keys: tuple[str, ...]) -> pa.Array:
    return batches.JSON.wrap_array(pa.array([json.dumps(row.get(keys)) for row in rows], "str"))


def _columns(source: Source, first: pa.RecordBatch) -> list[Column]:
    """Return the columns of a table, and after them the keys inside its JSON values."""
    first = first[: min(SAMPLE_ROWS, batches.most_rows(8 * first.num_columns))]
    names = source.schema.names if source.has_header else [None] * len(source.schema)
    columns = [Column(first[index], index, name) for index, name in enumerate(names)]
    if source.format == "jsonl":
        for index, name in enumerate(names):
            rows = list(map(_flattened, batches.parsed(first[index])))
            found = list(dict.fromkeys(chain(*rows)))[: _MOST_INNER_KEYS // len(names)]
            columns += [Column(_inner(rows, keys), index, name, *keys) for keys in found]
    return columns


class Roles(dict[str, Column]):
    """The column of each role. Making it raises unless the table asks one clear question."""

    def __init__(self, source: Source, first: Any, reading: Reading, asked: Question, say: Say):
        self.question = asked
        self._all = _columns(source, first)
        self._names = f"the columns are {_listed(self._all)}" if source.has_header else _NO_NAMES
        ignored = {c for choice in reading.ignored for c in self._chosen("ignore", choice)}
        self._free = [column for column in self._all if column not in ignored]
        for role, choice in reading.columns.items():
            self._give(role, self._chosen(role, choice))
        self._by_name()
        if not source.has_header or not self.keys() & {"fen", "start", "moves"}:
            self._by_content()
        is_puzzles = self._as_puzzles()
        self._check(reading)
        guesses = [
            f"{column.label} as {role}"
            for role, column in sorted(self.items(), key=lambda item: item[1].index)
            if role not in reading.columns and column.plain not in PROPER_NAMES.get(role, [role])
        ]
        if guesses:
            say(f"{'' if source.has_header else 'no header: '}reading {', '.join(guesses)}")
        if is_puzzles and asked.plies is None:
            say("playing the first move of each Lichess puzzle; --plies 0 takes the FEN as it is")
            self.question = replace(asked, plies=1)

    @property
    def _has_positions(self) -> bool:
        return "fen" in self or "moves" in self

    def _chosen(self, role: str, choice: str) -> list[Column]:
        """Return the columns that a flag names. The very name goes before one in another case."""
        if choice.isdecimal() and 1 <= int(choice) <= len(self._all):
            return [self._all[int(choice) - 1]]
        if alike := [c for c in self._all if c.name is not None and c.plain == plain(choice)]:
            return [column for column in alike if column.name == choice] or alike
        rule = f"a column's name or a number from 1 to {len(self._all)}"
        raise ValueError(refusal(f"--{role}-column", rule, choice, self._names))

    def _is_open(self, role: str) -> bool:
        return role not in self and not (role == "start" and self.question.each_knight)

    def _give(self, role: str, found: list[Column]) -> None:
        if not found or not self._is_open(role):
            return
        if len(found) > 1:
            advice = f"choose one with --{role}-column"
            raise ValueError(f"columns {_listed(found)} could each be the {role} column; {advice}")
        if found[0] not in self._free:
            raise ValueError(f"--{role}-column and another flag name the same column")
        self[role] = self._free.pop(self._free.index(found[0]))

    def _by_name(self) -> None:
        """Give each role to its proper name, or else to a synonym."""
        for role, names in PROPER_NAMES.items():
            proper = [column for column in self._free if column.plain in names]
            likely = [c for c in self._free if self._is_synonym(c, role)]
            # Without a position, "knight" may be a label of any kind.
            sure = [c for c in proper if c.plain != "knight" or self._has_positions]
            if role != "end" or self.question.target is None:
                self._give(role, sure or likely or proper)
        if self._has_positions and self.question.rules["side"] is None:
            self._give("side", [column for column in self._free if column.plain == "side"])

    def _is_synonym(self, column: Column, role: str) -> bool:
        if role not in (suggested := suggested_roles(column.plain)):
            return False
        if role == "fen":  # positions and blockers rule each other out
            is_likely = column.holds(Kind.FEN) if column.cells else suggested == {"fen"}
            return is_likely and not any(other.plain == "blocked" for other in self._free)
        if role == "blocked":
            is_blank = column.kinds.keys() <= {Kind.BLANK}
            return not self._has_positions and (is_blank or column.holds(*_MASKS))
        # Beside a position, small numbers are likelier to be anything else than its knight.
        starts = [Kind.SQUARE] if self._has_positions else [Kind.SQUARE, Kind.INDEX]
        fitting = starts if role == "start" else [*_ENDS, Kind.INDEX]
        return not column.cells or column.holds(*fitting)

    def _by_content(self) -> None:
        """Give the open roles, from left to right, to columns whose names say nothing."""

        def holding(*kinds: Kind, beside: Iterable[Kind] = ()) -> list[Column]:
            unnamed = (c for c in self._free if c.name is None or c.plain[-1:].isdigit())
            return [column for column in unnamed if column.holds(*kinds, beside=beside)]

        self._give("fen", holding(Kind.FEN))
        wanted = list(filter(self._is_open, ("start", "end")))
        squares = holding(*_ENDS) if self._has_positions else holding(Kind.SQUARE)
        if self._has_positions and len(squares) == 1 and not self.question.target:
            wanted = wanted[-1:]  # the end, unless a flag has given that
        elif not self._has_positions and (self.question.target or len(squares) > len(wanted)):
            squares[1:] = [c for c in squares[1:] if not c.kinds[Kind.MASK]]  # lists are blockers
        with_gaps = [column for column in squares if column.kinds[Kind.BLANK]]
        if with_gaps and len(squares) > len(wanted) and not self._has_positions:
            squares.remove(with_gaps[-1])  # a row may well have no blockers
        if wanted and len(squares) > len(wanted):
            advice = "choose with --start-column, --end-column, --blocked-column or --ignore-column"
            raise ValueError(f"columns {_listed(squares)} all hold squares; {advice}")
        for role, column in zip(wanted, squares, strict=False):
            self._give(role, [column])
        if not self._has_positions:
            self._give("blocked", holding(Kind.MASK, Kind.SQUARE, beside=_MASKS))

    def _as_puzzles(self) -> bool:
        """Tell Lichess's puzzles, which begin PuzzleId, FEN, Moves, and take their moves."""
        above = self["fen"].plain.removesuffix("fen") if "fen" in self else ""  # as in puzzle.FEN
        named = {re.sub(r"[\W_]", "", c.plain.removeprefix(above)): c for c in self._all}
        found = [named.get(name) for name in ("puzzleid", "fen", "moves")]
        has_links = any("lichess.org/" in cell for c in self._all[3:] for cell in c.cells)
        if has_links and self._all[2].name is None and self._all[2].holds(Kind.MOVES):
            found[:] = self._all[:3]
        if not all(found) or found[1] is not self.get("fen"):
            return False
        self._give("moves", [column for column in self._free if column is found[2]])
        return self.get("moves") is found[2]

    def _check(self, reading: Reading) -> None:
        has_positions = self._has_positions
        for column in self._free:
            role = _could_give(column, has_positions)
            if role and role not in self:
                is_word = re.fullmatch(r"[^\W\d][\w.]*", column.name or "")
                choice = column.name if is_word else column.index + 1
                ways = f"give --{role}-column {choice}, and if not, --ignore-column {choice}"
                raise ValueError(f"{column.label} is not read; if the question needs it, {ways}")
        if not has_positions and reading.for_positions:
            raise ValueError(f"{reading.for_positions[0]} needs positions; give --fen-column")
        if not has_positions and "start" not in self:
            advice = "choose one with --start-column or --fen-column, or with --moves-column"
            raise ValueError(f"no start or fen column: {self._names}; {advice}")
        if has_positions and ("blocked" in self or self.question.blocked or self.question.open_end):
            advice = "give --ignore-column for a column of others, and no --blocked or --open-end"
            raise ValueError(f"a FEN has its own blockers; {advice}")
        if self.question.plies and "moves" not in self:
            raise ValueError("--plies needs moves to play; choose a column with --moves-column")
        if reading.lacks_target and "end" not in self:
            advice = "choose one with --end-column, or give --target"
            raise ValueError(f"no end or target column: {self._names}; {advice}")
        if "blocked" in self:
            _check_masks(self["blocked"])

    def columns_of(self, batch: pa.RecordBatch) -> dict[str, pa.Array]:
        """Return each role's cells, spelt as `knightfast.batch` takes them."""
        columns = {}
        for role, found in self.items():
            column = batch[found.index]
            if found.keys:
                column = _inner(map(_flattened, batches.parsed(column)), found.keys)
            if pa.types.is_floating(column.type):  # pandas' way to save a column with gaps
                column = pc.if_else(pc.is_nan(column), None, column)
            if role == "blocked":
                columns[role] = _masks(column, found.has_large_numbers)
            elif role == "end" and self._has_positions:
                columns[role] = _square_names(_unlisted(as_text(column)))
            elif role in ("start", "end"):
                columns[role] = _square_names(as_text(column))
            else:
                columns[role] = as_text(column)
        return columns


def _listed(columns: list[Column]) -> str:
    names = [shown(column.name or column.index + 1) for column in columns[:12]]
    return ", ".join(names if len(names) == len(columns) else [*names, "..."])


def _could_give(column: Column, has_positions: bool) -> str | None:
    """Return the role that an unread column plainly could play."""
    if re.search(_ANSWER, column.plain) or "binary" in str(column.type):
        return None
    if column.holds(Kind.FEN):
        return "fen"
    if not has_positions:
        is_named = "blocked" in suggested_roles(column.plain) or column.plain.startswith("blocked")
        return "blocked" if is_named or column.holds(Kind.MASK, beside=_MASKS) else None
    # Without a name that says otherwise, "e4 e5" is two squares.
    also = Kind.MASK if re.search("move|pgn|san|line", column.plain) else Kind.MOVES
    return "moves" if column.holds(Kind.MOVES, also, beside=(Kind.MOVE, *_ENDS)) else None


def _check_masks(column: Column) -> None:
    """Refuse decimal numbers that are probably not the masks that they spell."""
    tails = [int(str(abs(number))[15:]) for number in column.numbers if abs(number) >= 10**15]
    if len(tails) > 1 and not any(tails):
        advice = "only 15 digits are left, so export them again from their source, as 0x hex"
        raise ValueError(f"a spreadsheet has rounded the masks in {column.label}; {advice}")
    is_bare = len(column.numbers) + column.kinds[Kind.BLANK] == len(column.cells)
    are_small = any(column.numbers) and not column.has_large_numbers
    if is_bare and are_small and column.type != pa.uint64():
        advice = "write a square as e4 or [28], and a mask as 0x1c"
        raise ValueError(f"the small numbers in {column.label} may be squares or masks; {advice}")


def _square_names(text: pa.Array) -> pa.Array:
    """Text has no integers, so there "6" is g1, and so is "6.0"."""
    rows = beginning(text, b" 0123456789")
    cells = text.take(rows)
    whole = pc.replace_substring_regex(pc.ascii_trim_whitespace(cells), _ZERO_FRACTION, r"\1")
    return replaced(text, rows, pc.coalesce(SQUARE_NAMES.take(pc.index_in(whole, _NUMBERS)), cells))


def _unlisted(text: pa.Array) -> pa.Array:
    """Turn lists of squares, such as `[17, 'c2']`, into names with spaces between."""
    rows = beginning(text, b" [{(s", _LIST, unless=_NO_LIST)
    bare = pc.replace_substring_regex(text.take(rows), _LIST_MARKS, " ")
    items = pc.ascii_split_whitespace(pc.ascii_trim_whitespace(bare))
    lists = pa.ListArray.from_arrays(items.offsets, _square_names(items.values))
    # With a comma after it, the 99 of [99] is a bad square, and not a mask.
    names = pc.replace_substring_regex(pc.binary_join(lists, " "), r"^([-+\d]\S*)$", r"\1,")
    return replaced(text, rows, names)


def _masks(column: pa.Array, has_large_numbers: bool) -> pa.Array:
    if pa.types.is_floating(column.type) and column.null_count < len(column):
        raise ValueError(f"the blocked column holds floats; {_FLOAT_ADVICE}")
    if column.type in (pa.int64(), pa.uint64()):
        return column
    text = _unlisted(as_text(column))
    if pa.types.is_decimal(column.type):  # Spark's default scale is 18
        text = pc.replace_substring_regex(text, _ZERO_FRACTION, r"\1")
    # Only among larger numbers is 28 surely a mask.
    small = r"^\s*([1-9]|[1-5][0-9]|6[0-3])\s*$"
    return text if has_large_numbers else pc.replace_substring_regex(text, small, r"\1,")


def reason_for(error: RowError | RowTypeError, columns: Mapping[str, Any]) -> str:
    """Return the reason, or a better one for a cell that is bad in a way peculiar to files."""
    role = {"fens": "fen", "target": "end"}.get(error.argument, error.argument)
    if not isinstance(columns.get(role), pa.Array):
        return error.reason
    cell = str(columns[role][error.row].as_py() or "").strip()
    if role == "blocked" and re.fullmatch(_FLOAT, cell, re.IGNORECASE):
        return refusal(role, "a mask", cell, _FLOAT_ADVICE)
    return error.reason if cell else f"{role} is empty"

"""Which column plays which role: by flag, else by name, else by content."""

from collections import Counter
from collections.abc import Sequence

from knightfast._errors import shown
from knightfast._files.reading.content import Kind, kind_of
from knightfast._files.request import Note, Request
from knightfast._files.strings import BLANKS

_NAMES = {
    "fen": ("fen",),
    "start": ("start", "from", "knight"),
    "end": ("end", "to", "target"),
    "blocked": ("blocked",),
}
_KNOWN = {name for names in _NAMES.values() for name in names}
_NEARLY_BLOCKED = ("mask", "blockers", "blocker", "blocks", "obstacles", "occupied", "occupancy")
_NAMES_SHOWN = 12


def _key(name: str) -> str:
    return name.strip(BLANKS + "\ufeff").casefold()


def is_number(choice: str) -> bool:
    """Return whether the value of a column flag is a position, not a name."""
    return choice.isascii() and choice.isdigit()


def count_names(cells: Sequence[str], request: Request) -> int:
    """Count the cells of a row that would name a role if it were the header."""
    chosen = {_key(choice) for choice in request.columns.values() if not is_number(choice)}
    return len({_key(cell) for cell in cells} & (_KNOWN | chosen))


def names_question(name: str, request: Request) -> bool:
    """Return whether a name is that of a role other than the blockers."""
    is_blocked = _key(name) == _key(request.columns.get("blocked", "blocked"))
    return bool(count_names([name], request)) and not is_blocked


def roles_by_name(names: Sequence[str], request: Request, note: Note) -> dict[str, int]:
    """Return the column of each role in a table that has a header."""
    keys = [_key(name) for name in names]
    roles = _chosen(names, len(names), request)
    for role, synonyms in _NAMES.items():
        if role in roles or (role == "end" and request.target is not None):
            continue
        found = [i for i, key in enumerate(keys) if key in synonyms and i not in roles.values()]
        if role == "start" and "fen" not in roles:  # "knight" may then be a label of any kind
            found = [i for i in found if keys[i] != "knight"] or found
        if found:
            roles[role] = _only(found, role, names)

    _check(roles, request, f"the columns are {_listed(names)}")
    is_puzzles = "puzzleid" in keys and "moves" in keys
    _note_puzzles(is_puzzles, roles, request, note, "Moves")
    if "fen" in roles:
        if "moves" in keys and "moves" not in roles and not is_puzzles:
            note("the column 'moves' is not read; to play them first, give --moves-column moves")
        if "side" in keys and "start" not in roles and "--side" not in request.rule_flags:
            note("the column 'side' is not read; the side to move answers, unless --side is given")
    if not roles.keys() & {"fen", "blocked"}:
        for index, key in enumerate(keys):
            if key in _NEARLY_BLOCKED or key.startswith("blocked"):
                note(
                    f"the column {shown(names[index])} is not read; "
                    f"if it holds the blockers, give --blocked-column {index + 1}"
                )
    return roles


def roles_by_content(
    sample: list[list[str]], width: int, request: Request, note: Note, why: str = "no header"
) -> dict[str, int]:
    """Return the column of each role in a table that has no header, and announce the choice."""
    roles = _chosen(None, width, request)
    tallies = {
        index: Counter(kind_of(row[index]) if index < len(row) else Kind.BLANK for row in sample)
        for index in range(width)
    }

    def free_columns(*kinds: Kind, beside: tuple[Kind, ...] = ()) -> list[int]:
        """The columns without a role in which half of what is filled in is of some kinds."""
        return [
            index
            for index, tally in tallies.items()
            if index not in roles.values()
            and any(tally[kind] for kind in kinds)
            and 2 * sum(tally[kind] for kind in kinds + beside) >= len(sample) - tally[Kind.BLANK]
        ]

    if "fen" not in roles and (fens := free_columns(Kind.FEN)):
        roles["fen"] = _only(fens, "fen")

    wanted = [role for role in ("start", "end") if role not in roles]
    if "fen" in roles:
        squares = free_columns(Kind.SQUARE, Kind.TARGET, Kind.MASK)
        if len(squares) == 1 and request.target is None and "end" in wanted:
            wanted = ["end"]
    else:
        squares = free_columns(Kind.SQUARE)
        while len(squares) > len(wanted) and (
            gaps := [i for i in squares if tallies[i][Kind.BLANK] or tallies[i][Kind.MASK]]
        ):
            squares.remove(gaps[-1])  # it is the blockers that come in none, one or several
        if request.target is not None:  # no column need be the end, and one with lists is not
            squares[1:] = [index for index in squares[1:] if not tallies[index][Kind.MASK]]
    if wanted and len(squares) > len(wanted):
        raise ValueError(
            f"there is no header, and columns {_numbers(squares)} all hold squares; "
            "choose with --start-column, --end-column and --blocked-column"
        )
    roles.update(zip(wanted, squares, strict=False))

    if not roles.keys() & {"fen", "blocked"}:
        masks = free_columns(Kind.MASK, Kind.SQUARE, beside=(Kind.NUMBER,))
        if masks := [index for index in masks if index not in squares]:
            roles["blocked"] = _only(masks, "blocked")

    _check(roles, request, "there is no header, and bare numbers are never taken for squares")
    choice = ", ".join(
        f"column {roles[role] + 1} as {role}" for role in sorted(roles, key=roles.__getitem__)
    )
    is_unread = width > len(roles) and not roles.keys() & {"fen", "blocked"}
    note(f"{why}: reading {choice}" + "; no blockers without --blocked-column" * is_unread)
    is_puzzles = roles.get("fen") == 1 and any("lichess.org/" in cell for cell in sample[0])
    _note_puzzles(is_puzzles, roles, request, note, "3")
    return roles


def _chosen(names: Sequence[str] | None, width: int, request: Request) -> dict[str, int]:
    """Return the columns that flags name."""
    roles: dict[str, int] = {}
    for role, choice in request.columns.items():
        if is_number(choice) and 1 <= int(choice) <= width:
            found = [int(choice) - 1]
        else:
            found = [i for i, name in enumerate(names or ()) if name == choice]
            found = found or [i for i, name in enumerate(names or ()) if _key(name) == _key(choice)]
        if not found:
            known = f"the names are {_listed(names)}" if names else "there is no header"
            raise ValueError(
                f"--{role}-column must be a column's name or a number from 1 to {width}, "
                f"got {shown(choice)}; {known}"
            )
        index = _only(found, role, names)
        for other in roles:
            if roles[other] == index:
                raise ValueError(f"--{other}-column and --{role}-column name the same column")
        roles[role] = index
    return roles


def _only(found: list[int], role: str, names: Sequence[str] | None = None) -> int:
    if len(found) > 1:
        labels = f" ({_listed([names[index] for index in found])})" if names else ""
        raise ValueError(
            f"columns {_numbers(found)}{labels} could each be the {role} column; "
            f"choose one with --{role}-column"
        )
    return found[0]


def _check(roles: dict[str, int], request: Request, found: str) -> None:
    """Raise unless the columns and the flags make up one kind of question."""
    if not roles.keys() & {"fen", "start"}:
        raise ValueError(
            f"no start or fen column: {found}; choose one with --start-column or --fen-column"
        )
    if "end" not in roles and request.target is None:
        raise ValueError(
            f"no end or target column: {found}; choose one with --end-column, or give --target"
        )
    if "fen" not in roles:
        if flags := [*request.rule_flags, *["--moves-column"] * ("moves" in roles)]:
            raise ValueError(f"{flags[0]} needs positions; choose a column with --fen-column")
    elif "blocked" in roles:
        raise ValueError(
            f"a FEN has its own blockers, but column {roles['blocked'] + 1} gives more; "
            "rename or leave out one of the two columns"
        )
    elif request.blocked is not None or request.open_end:
        flag = "--open-end" if request.blocked is None else "--blocked"
        raise ValueError(f"{flag} does not go with a FEN column, whose pieces are the blockers")


def _note_puzzles(
    is_puzzles: bool, roles: dict[str, int], request: Request, note: Note, moves: str
) -> None:
    if is_puzzles and "fen" in roles and ("moves" not in roles or request.plies is None):
        note(
            "warning: a Lichess puzzle begins one move after its FEN; "
            f"to ask about that position, give --moves-column {moves} --plies 1"
        )
    elif request.plies is not None and "moves" not in roles:
        note("warning: --plies does nothing without --moves-column")


def _listed(names: Sequence[str]) -> str:
    return ", ".join(map(shown, names[:_NAMES_SHOWN])) + ", ..." * (len(names) > _NAMES_SHOWN)


def _numbers(indices: list[int]) -> str:
    *others, last = (str(index + 1) for index in indices)
    return f"{', '.join(others)} and {last}"

"""What a pickled chunk holds: plain arrays and lists, with moves as a packed file has them."""

import re
from itertools import accumulate, pairwise
from typing import Any

import numpy as np

from knightfast._inputs import Encoding
from knightfast._squares import NAMES
from knightfast.batch._boards import Boards
from knightfast.games._games import NOTES, Games, Invalid, Rows, objects
from knightfast.games._tags import Column, PairedTags, Tags

_Parts = tuple[Games, Rows | None, list[Invalid]]


def state_of(games: Games, rows: Rows | None, invalid: list[Invalid]) -> dict[str, Any]:
    """Return the games, and which of their positions are rows."""
    if rows is not None and games.lone_plies is None:
        used, owners = np.unique(rows.owners, return_inverse=True)
        games, rows = games[used], Rows(owners.astype(np.int32), rows.plies)
    places, (names, tags) = games.places(), games.tags.written(len(games))
    return {
        "game": games.numbers,
        "positions": games.sizes,
        "start": games.starts.tolist(),
        "fault": games.faults.tolist(),
        "tags": dict(zip(names, tags.mapped(lambda text: text, object).tolist(), strict=True)),
        "moves": games.moves[places],
        **{name: games.notes[name][places] for name in NOTES.names or ()},
        "file": games.file,
        "ply": games.lone_plies,
        "rows": rows and tuple(rows),
        "invalid": [tuple(game) for game in invalid],
    }


def restored(state: dict[str, Any]) -> _Parts:
    """Return what `state_of` was given."""
    if "_boards" in state:
        return _of_version_0_2(state)
    sizes, tags = state["positions"], {name.lower(): tag for name, tag in state["tags"].items()}

    def load(name: str) -> Column:
        texts = tags.get(name, [None] * len(sizes))
        codes = [0 if text is None else place for place, text in enumerate(texts, 1)]
        return Column(np.array(codes, np.intp), [None, *texts])

    games = Games(
        numbers=state["game"],
        firsts=np.cumsum(sizes) - sizes,
        sizes=sizes,
        starts=objects(state["start"]),
        faults=objects(state["fault"]),
        tags=Tags(lambda: list(state["tags"]), load),
        moves=state["moves"],
        notes=state,
        file=state["file"],
        lone_plies=state["ply"],
    )
    return games, state["rows"] and Rows(*state["rows"]), [*map(Invalid._make, state["invalid"])]


def _of_version_0_2(state: dict[str, Any]) -> _Parts:
    """It held each row with its rights and counters, and tags in UTF-8 or else Windows-1252."""
    rows, (counts, tag_sizes) = state["_rows"], state["_sizes"].astype(np.int64).T
    owners = np.repeat(np.arange(len(counts)), counts)
    spans = pairwise(accumulate(tag_sizes.tolist(), initial=0))
    texts = [re.sub(rb'[^"\r\n]+', _as_utf8, state["_tags"][start:stop]) for start, stop in spans]
    sizes = np.array([len(text) for text in texts], np.int64)
    fields = rows[["rights", "halfmoves", "fullmove"]].tolist()
    boards = Boards._of(state["_boards"]).fens()
    games = Games(
        numbers=owners + state["_first_game"],
        firsts=np.arange(len(rows), dtype=np.int64),
        sizes=np.ones(len(rows), np.int64),
        starts=objects([_fen(board, *rest) for board, rest in zip(boards, fields, strict=True)]),
        faults=np.full(len(rows), None),
        tags=PairedTags.of_pgn(b"".join(texts), sizes, Encoding("utf-8")).of_some(owners),
        moves=rows["move"].copy(),
        notes=rows,
        lone_plies=rows["ply"].astype(np.int32),
    )
    return games, games.rows(None), state["invalid"]


def _fen(board: str, rights: int, halfmoves: int, fullmove: int) -> str:
    """`rights` is a mask of the rooks that may castle, and of the en passant square."""
    squares = [name for square, name in enumerate(NAMES) if rights >> square & 1]
    castling = [
        name[0].upper() if name[1] == "1" else name[0] for name in squares if name[1] in "18"
    ]
    passed = [name for name in squares if name[1] not in "18"]
    return f"{board} {''.join(castling) or '-'} {''.join(passed) or '-'} {halfmoves} {fullmove}"


def _as_utf8(text: re.Match[bytes]) -> bytes:
    try:
        return text[0].decode().encode()
    except UnicodeDecodeError:
        return text[0].decode("cp1252", "replace").encode()

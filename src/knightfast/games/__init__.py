"""Games in, a row for every position out.

    for chunk in games.read("games.pgn.zst", at=range(20, 61)):
        found = batch.position_distance(chunk.boards, "outpost", avoid="pawns")
        table = chunk.to_arrow("Result", "eval", distance=found.distance)

Every move is checked. A game with a bad one raises, or is listed in `chunk.invalid`.
"""

from knightfast.games._chunk import Chunk
from knightfast.games._games import Invalid
from knightfast.games._journeys import Journeys
from knightfast.games._pack import Packed, pack
from knightfast.games._reading import read
from knightfast.games._replay import replay

__all__ = ["Chunk", "Invalid", "Journeys", "Packed", "pack", "read", "replay"]

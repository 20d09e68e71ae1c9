"""The types of the arguments of a question about a position. The extension checks them."""

from typing import Literal, Protocol, TypeAlias


class HasFen(Protocol):
    """A chess library's board."""

    def fen(self) -> str: ...


class HasUci(Protocol):
    """A chess library's move."""

    def uci(self) -> str: ...


Avoid: TypeAlias = Literal["occupied", "pawns", "attacked", "losing"]
Side: TypeAlias = Literal["white", "black", "w", "b"] | bool

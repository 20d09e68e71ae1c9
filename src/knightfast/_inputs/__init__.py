"""From what a user names to named streams of bytes or text, for games and tables alike."""

from knightfast._inputs.encoding import Encoding
from knightfast._inputs.formats import format_of
from knightfast._inputs.opening import Input, files_of, inputs
from knightfast._inputs.unpacking import BLOCK

__all__ = ["BLOCK", "Encoding", "Input", "files_of", "format_of", "inputs"]

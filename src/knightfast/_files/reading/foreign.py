"""Files that are something other than a table, and what to do about each."""

import re

from knightfast._streams import is_text

_SAVE_AS_CSV = "save the sheet as CSV"
_UNPACK = "unpack it first, or pipe its content to `knightfast batch -`"

_BINARY = (
    (rb"PK\x03\x04.*(\[Content_Types\]|xl/|opendocument)", "a workbook", _SAVE_AS_CSV),
    (rb"\xd0\xcf\x11\xe0", "a workbook", _SAVE_AS_CSV),
    (rb"PK\x03\x04", "a zip archive", _UNPACK),
    (rb"\x04\x22\x4d\x18", "compressed with lz4", _UNPACK),
    (rb"7z\xbc\xaf|Rar!\x1a|.{257}ustar[\x00 ]", "an archive", _UNPACK),
    (rb"\x1f\x8b|\x28\xb5\x2f\xfd|\xfd7zXZ", "compressed twice", _UNPACK),
    (rb"ARROW1\x00", "an Arrow (Feather) file", "save the table as Parquet"),
    (rb"SQLite format 3\x00", "an SQLite database", "export the table as CSV"),
    (rb"%PDF-", "a PDF document", "export the table as CSV"),
)
_TEXT = (
    (rb"(?i)<(\?xml|!doctype|html|table)", "HTML or XML", "export the table as CSV"),
    (rb"([/`][^\r\n]*+\s++)++\[\s*+\{", "JSON below a comment or a fence", "remove those lines"),
    (rb"\{\\rtf", "rich text", "save it as plain text"),
)
_LOOKED_AT = 4096


def refuse_binary(name: str, head: bytes) -> None:
    """Raise if the first bytes of a file are those of a known format that is not read."""
    _refuse(name, head, _BINARY)


def refuse_text(name: str, head: bytes) -> None:
    """Raise if the first lines of a file, in UTF-8, are not those of a table."""
    head = head.lstrip()[:_LOOKED_AT]
    _refuse(name, head, _TEXT)
    if not is_text(head):
        raise ValueError(f"{name} is neither text nor Parquet; export the table as CSV")


def _refuse(name: str, head: bytes, kinds: tuple[tuple[bytes, str, str], ...]) -> None:
    for pattern, kind, way_out in kinds:
        if re.match(pattern, head[:_LOOKED_AT], re.DOTALL):
            raise ValueError(f"{name} is {kind}; {way_out}")

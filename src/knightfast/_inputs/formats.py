"""What a file is, by its first bytes: its name may be wrong, and a pipe has none."""

import re
from codecs import BOM_UTF8

from knightfast._inputs.encoding import Encoding

_LOOKED_AT = 4096
_CONTROL = re.compile(rb"[\x01-\x08\x0e-\x19]")
_SIGNATURES = {
    "gzip": rb"\x1f\x8b",
    "bzip2": rb"BZh[1-9](1AY&SY|\x17rE8P\x90)",
    "xz": rb"\xfd7zXZ\x00",
    "zstd": rb"\x28\xb5\x2f\xfd|[\x50-\x5f]\x2a\x4d\x18",  # pzstd opens with a skippable frame
    "lz4": rb"\x04\x22\x4d\x18",
    "xlsx": rb"PK\x03\x04.{0,4096}(\[Content_Types\]\.xml|xl/work)",
    "ods": rb"PK\x03\x04.{26}mimetypeapplication/vnd\.oasis\.opendocument",
    "xls": rb"\xd0\xcf\x11\xe0",
    "zip": rb"PK\x03\x04|PK\x05\x06",
    "7z": rb"7z\xbc\xaf",
    "rar": rb"Rar!\x1a",
    "tar": rb".{257}ustar(\x0000|  \x00)",
    "Parquet": rb"PAR1",
    "Arrow": rb"ARROW1\x00",
    "SQLite": rb"SQLite format 3\x00",
    "PDF": rb"%PDF-",
    "RTF": rb"\{\\rtf",
    "HTML": rb"(?i)\s*+<(!doctype|html|table)",
    "XML": rb"\s*+<\?xml",
    "NDJSON": rb'\s*+\{[ \t]*+"[^\r\n]*\}[ \t]*+[\r\n]\s*+\{[ \t]*+"',
    "JSON": rb'\s*+(\[\s*+)*+\{\s*+"[^"]*+"\s*+:|\s*+\[\s*+["\[]',
}


def format_of(head: bytes) -> str | None:
    """Return a key of `_SIGNATURES`, "binary" for any other data, or None for any other text."""
    if name := signature_of(head):
        return name
    encoding = Encoding(head=head)
    if encoding.is_wide:
        head = head.decode(encoding.name, "replace").encode()
    head = head.removeprefix(BOM_UTF8)
    if len(_CONTROL.findall(head, 0, _LOOKED_AT)) > 2 + len(head[:_LOOKED_AT]) // 32:
        return "binary"
    return signature_of(head)


def signature_of(head: bytes) -> str | None:
    """Return the format whose signature stands in these very bytes."""
    found = (name for name, form in _SIGNATURES.items() if re.match(form, head, re.DOTALL))
    return next(found, None)

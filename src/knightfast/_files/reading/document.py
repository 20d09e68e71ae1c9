"""A JSON document that holds an array of records becomes JSON Lines."""

import re
from collections.abc import Iterator
from itertools import chain, islice

import msgspec

from knightfast._errors import shown
from knightfast._files.json_values import MAX_KEYS
from knightfast._files.reading.columns import expected_names, plain
from knightfast._files.reading.source import PIECE, Source
from knightfast._files.request import Request

MAX_BYTES, MAX_VALUES = 32 << 20, 2_000_000

OPENING = re.compile(rb'\s*+(?:\[\s*+[\[{]|\{\s*+"|\[[^\]]*+\]\s*+\Z)')
_OPENS_A_LINE = re.compile(rb'\s*+\{[ \t]*+"')
_SECOND_VALUE = re.compile(rb"\}[ \t]*+[\r\n]\s*+[^,\]}]")
_RECORDS = re.compile(rb"\s*+\[\s*+[{\]]")
_decode = msgspec.json.Decoder(list[msgspec.Raw] | dict[str, msgspec.Raw]).decode


def as_lines(
    source: Source, pieces: Iterator[bytes], request: Request
) -> tuple[Iterator[bytes], str]:
    """Return text that begins as JSON with a record on each line, and what a row is called."""

    def refusal(why: str) -> ValueError:
        return ValueError(
            f"{source.name} is one JSON document, not JSON Lines, and {why}; write one object on "
            "each line, as `jq -c '.[]'` and pandas' to_json(orient='records', lines=True) do"
        )

    data = bytearray()
    for piece in pieces:
        data += piece
        if _OPENS_A_LINE.match(data) and _SECOND_VALUE.search(data, len(data) - len(piece) - 64):
            return chain(_pieces(data), pieces), "line"
        if len(data) > MAX_BYTES or data.count(b",") > MAX_VALUES:
            raise refusal(f"is past the limit of {MAX_BYTES >> 20} MiB or {MAX_VALUES:,} values")
    is_one_line = not re.search(rb"[\r\n]", data.strip())
    try:
        whole = _decode(data)
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        if _OPENS_A_LINE.match(data) and (is_one_line or source.extension != ".json"):
            return _pieces(data), "line"  # whose reader names the line, and takes NaN
        raise refusal(f"cannot be read ({error})") from None
    if isinstance(whole, dict):
        if is_one_line and _is_one_row(dict(islice(whole.items(), MAX_KEYS)), request):
            return _pieces(data), "line"
        keys = [key for key, text in whole.items() if bytes(text)[:1] == b"["]
        data = bytearray(whole[keys[0]] if len(keys) == 1 else b"")
        whole = msgspec.json.decode(data or b"[]", type=list[msgspec.Raw])
        if _RECORDS.match(data):
            source.progress.note(f"reading the array {shown(keys[0])}, and nothing beside it")
    if not _RECORDS.match(data):
        raise refusal("holds no single array of records")
    lines = bytearray(b"" if whole else b"\n")
    for record in whole:
        lines += record if is_one_line else msgspec.json.format(bytes(record), indent=0)
        lines += b"\n"
    return _pieces(lines), "row"


def _pieces(data: bytearray) -> Iterator[bytes]:
    return (bytes(data[start : start + PIECE]) for start in range(0, len(data), PIECE))


def _is_one_row(texts: dict[str, msgspec.Raw], request: Request) -> bool:
    """Tell a lone line of JSON Lines from a wrapper round the rows, or a table kept by column."""
    openings = {plain(key): bytes(text)[:1] for key, text in texts.items()}
    simple = {key for key in openings if openings[key] not in b"[{"}
    if any(_RECORDS.match(text) and len(text) > 2 for text in texts.values()):
        return bool(simple & expected_names(request))
    is_indexed = openings.keys() & {"0", *expected_names(request)}
    return bool(simple) or not (is_indexed or b"[" in openings.values())

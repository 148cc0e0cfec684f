"""Let plain text stand in for JSONL."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from polcli.errors import InputError
from polcli.records.fields import DEFAULT_TEXT_FIELDS
from polcli.records.jsonl import Lines, encode


def as_jsonl(pieces: Iterable[Lines], always_text: bool) -> Iterator[Lines]:
    """Each line becomes a record, unless its input starts with a brace."""
    first = b""
    for lines in pieces:
        if lines.first == 1 or not first:
            first = lines.data.removeprefix(b"\xef\xbb\xbf").lstrip()[:1]
        yield lines if first == b"{" and not always_text else replace(lines, data=_records(lines))


def _records(lines: Lines) -> bytes:
    try:
        text = lines.data.decode().removesuffix("\n")
    except UnicodeDecodeError as error:
        number = lines.first + lines.data.count(b"\n", 0, error.start)
        raise InputError(f"{lines.source}:{number}: not UTF-8 text. pol-import reads other encodings.") from None
    return encode([{DEFAULT_TEXT_FIELDS[0]: line} for line in text.split("\n")])

"""Bytes of any encoding to text."""

import codecs
import re
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

from polcli.errors import InputError, UsageError
from polcli.records.block import Say
from polcli.records.sources import opened

UTF8 = "utf-8"
# What editors and spreadsheets save, the likeliest first. Among all code pages, a detector misreads short files.
_LIKELY = ["utf_8", "utf_16", "utf_32", "cp1252"]
# The first bytes that can tell: a byte-order mark, or else the first line's worth beyond ASCII.
_CLUE = re.compile(rb"\A(?:\xff\xfe|\xfe\xff)..|[\x80-\xff][^\r\n]*")


def encoding_named(name: str) -> str:
    try:
        "a".encode(name)
    except LookupError, ValueError:
        raise UsageError(f"no encoding {name!r}. Give --encoding a name such as utf-8 or cp1252.") from None
    return codecs.lookup(name).name


def _encoding_of(data: bytes) -> str:
    from charset_normalizer import from_bytes

    clue = next(_CLUE.finditer(data))[0]
    fits = from_bytes(clue, cp_isolation=_LIKELY, threshold=100, preemptive_behaviour=False)
    return encoding_named(min((fit.encoding for fit in fits), key=_LIKELY.index, default=UTF8))


def undecodable(place: str, encoding: str = UTF8) -> InputError:
    return InputError(f"{place}: not {encoding} text. Save the file as UTF-8, or give pol-import its --encoding.")


def as_utf8(
    blocks: Iterator[bytes], source: str, encoding: str | None, say: Say = lambda note: None
) -> Iterator[bytes]:
    """Blocks of whole lines. UTF-8 passes unchecked, so that the reader of the format can blame a line."""
    lines, block = 1, next(blocks, b"")
    while block and not encoding and block.isascii():
        yield block
        lines, block = lines + block.count(b"\n"), next(blocks, b"")
    chosen = encoding_named(encoding) if encoding else _encoding_of(block) if block else UTF8
    if chosen == UTF8:
        yield from chain([block.removeprefix(codecs.BOM_UTF8)], blocks)
        return
    if not encoding:
        say(f"read as {chosen}")
    try:
        for text in codecs.iterdecode(chain([block], blocks), chosen):
            yield text.removeprefix("\ufeff").encode()
            lines += text.count("\n")
    except UnicodeError as error:
        lines += getattr(error, "object", b"")[: getattr(error, "start", 0)].count(b"\n")
        raise undecodable(f"{source}:{lines}", chosen) from None


def decode(data: bytes, source: str, encoding: str | None = None) -> str:
    data = b"".join(as_utf8(iter([data]), source, encoding))
    try:
        return data.decode()
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise undecodable(f"{source}:{line}") from None


def read_text(path: Path, encoding: str | None = None) -> str:
    with opened(path) as file:
        return decode(file.read(), str(path), encoding)

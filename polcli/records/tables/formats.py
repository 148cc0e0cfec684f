"""Tell an input's format by its content and its name, and read it."""

import re
from codecs import BOM_UTF8
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from io import BufferedIOBase
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from polcli.errors import InputError
from polcli.records.block import Record, Say, is_nested
from polcli.records.encoding import UTF8, as_utf8
from polcli.records.fields import DEFAULT_TEXT_FIELDS, PREFIX
from polcli.records.jsonl import Lines, parse
from polcli.records.sources import MOST_RECORD_BYTES, cut_lines, is_quiet, read_blocks, uncompressed_name

Placed = tuple[int, Record]  # with its line in the file

_HEAD_BYTES = 1 << 20
_SNIFFED_BYTES = 256 << 10
_JSONL_SUFFIXES = (".jsonl", ".ndjson")
_TABLE_SUFFIXES = (".csv", ".tsv", ".tab")
_CONTAINER_SUFFIXES = (".xlsx", ".xls", ".ods", ".zip", ".parquet")
_CONTAINER = re.compile(rb"PK\x03\x04|PK\x05\x06|\xd0\xcf\x11\xe0|PAR1\x15")
_FOREIGN = {
    rb"\x1f\x8b|BZh\d1AY|\xfd7zXZ": "compressed. Give the file a name that ends in .gz, .bz2 or .xz, or unpack it",
    rb"(?s).{257}ustar(?:\x00|  \x00)": "a tar archive. Unpack it, and name its files",
    rb"7z\xbc\xaf|Rar!\x1a|\x28\xb5\x2f\xfd": "an archive of a kind that is not read. Unpack it, and name its files",
    rb"%PDF": "a PDF. Export the reviews as CSV or xlsx",
    rb"```": "starts with a Markdown code fence. Delete the ``` lines",
}
_OBJECT = rb"""\s*\{\s*(?:["'}]|[^}\n]*(?:\n|$))"""
_ARRAY = rb"""\s*\[\s*(?:[{\[]|"[^\n]*"\s*[,\]]|\]\s*$|$)"""
_INDENTED_OBJECT = rb'\s*\{[ \t]*[\r\n]\s*"|\s*\{[^\n]*[\[{,]\s*?\n[ \t]+["{]'
_JSON_REMAINS = rb'(?m)^[ \t]*(?:\{ ?)?"[^"\n]{1,100}" ?: ?["\d\[{]|(?<!")": ?[^\n]{1,200}\}[ \t\r,]*$'
_MARKUP = rb"(?i)\s*<(?:\?xml|!doctype|html)"
_CONTROL = rb"[\x00-\x08\x0e-\x1a]"


@dataclass(frozen=True)
class Hints:
    """What the call says of an input."""

    wanted: tuple[str, ...] = ()  # columns that its header has
    encoding: str | None = None
    delimiter: str | None = None
    say: Say = lambda note: None
    jsonl_is_utf8: bool = False  # so that a line in another encoding is a bad line


class Table(NamedTuple):
    """A file, a sheet, or a member of an archive. JSONL stays lines, for the parser that every command has."""

    source: str
    records: Iterator[Placed] | None = None
    lines: Iterator[Lines] | None = None
    is_optional: bool = False  # it stands beside others, and may hold no reviews


def read_tables(file: BufferedIOBase, source: str, hints: Hints) -> Iterator[Table]:
    """Each must be read to its end before the next."""
    blocks, suffix = read_blocks(file), Path(uncompressed_name(source)).suffix.lower()
    start = _start(blocks, lambda data: b"\n" in data.lstrip(), _HEAD_BYTES)
    if _CONTAINER.match(start):
        from polcli.records.tables.containers import container_tables

        yield from container_tables(chain([start], blocks), source, hints)
        return
    is_json = start.startswith((b"{", BOM_UTF8 + b"{")) and b"\0" not in start[:8]
    for mark, problem in _FOREIGN.items() if not is_json else ():
        if re.match(mark, start):
            raise InputError(f"{source}: {problem}.")
    if suffix in _CONTAINER_SUFFIXES and not start.strip():
        raise InputError(f"{source}: empty, so not a {suffix[1:]} file. Get it again.")
    encoding = hints.encoding or (UTF8 if is_json and hints.jsonl_is_utf8 else None)
    text = as_utf8(chain([start], blocks), source, encoding, hints.say)
    yield _text_table(text, source, suffix, hints, partial(is_quiet, file), start.startswith(BOM_UTF8))


def _start(blocks: Iterator[bytes], is_enough: Callable[[bytes], bool], most: int) -> bytes:
    data = next(blocks, b"")
    while len(data) < most and not is_enough(data) and (more := next(blocks, b"")):
        data += more
    return data


def _text_table(
    blocks: Iterator[bytes], source: str, suffix: str, hints: Hints, quiet: Callable[[], bool], has_mark: bool
) -> Table:
    start = _start(blocks, lambda data: b"\n" in data.lstrip(), MOST_RECORD_BYTES)
    first = start.lstrip().partition(b"\n")[0]
    is_record, is_wrapper = _first_object(first, hints.wanted)
    if (is_record and not is_wrapper) or (first.startswith(b'{"') and len(first) >= MOST_RECORD_BYTES):
        return Table(source, lines=cut_lines(chain([start], blocks), source, quiet))
    from polcli.records.tables.delimited import delimited_records, find_dialect, line_records, text_lines
    from polcli.records.tables.json_document import document_records

    start = _start(chain([start], blocks), lambda data: False, _HEAD_BYTES)
    head, whole = start[:_SNIFFED_BYTES], chain([start], blocks)
    _check_is_text(head, source)
    are_arrays_lines = suffix in _JSONL_SUFFIXES and b"\n{" in head and first.rstrip()[-1:] == b"]"
    is_document = (suffix == ".json" and b"\n{" not in head) or re.match(_INDENTED_OBJECT, head)
    if is_wrapper or is_document or (re.match(_ARRAY, head) and not are_arrays_lines):
        return Table(source, document_records(whole, source, hints))
    if suffix in (*_JSONL_SUFFIXES, ".json") or re.match(_OBJECT, head):
        return Table(source, lines=cut_lines(whole, source, quiet))
    is_table = suffix in _TABLE_SUFFIXES
    dialect = find_dialect(start.decode(errors="replace"), hints, is_table, has_mark)
    if not (is_table or hints.delimiter or (dialect and dialect.names_the_text)) and re.search(_JSON_REMAINS, head):
        return Table(source, lines=cut_lines(whole, source, quiet))
    lines = text_lines(whole, source)
    if dialect:
        return Table(source, delimited_records(lines, dialect, source, hints))
    hints.say("read as one text a line")
    return Table(source, line_records(lines))


def holds_text(record: Record, wanted: tuple[str, ...]) -> bool:
    """Whether it is plainly a record, and wraps none."""
    is_one_field = len(record) == 1 and DEFAULT_TEXT_FIELDS[0] in record
    named = (record[name] for name in (*DEFAULT_TEXT_FIELDS, *wanted) if name in record)
    return is_one_field or not all(map(is_nested, named)) or any(name.startswith(PREFIX) for name in record)


def _first_object(line: bytes, wanted: tuple[str, ...]) -> tuple[bool, bool]:
    """Whether the line is a JSON object, and whether that only wraps the reviews."""
    with suppress(InputError):
        for record in parse(Lines(line, "")).records if line.startswith(b"{") else ():
            if holds_text(record, wanted):
                return True, False
            from polcli.records.tables.wrappers import unwrapped

            return True, unwrapped(record, wanted) is not None
    return b'"pol_error"' in line[:20], False


def _check_is_text(head: bytes, source: str) -> None:
    if re.match(_MARKUP, head):
        raise InputError(f"{source}: a web page or XML. Export the reviews as CSV, xlsx or JSON.")
    if len(re.findall(_CONTROL, head.replace(b"\0\0", b""))) > len(head) // 20 + 2:
        raise InputError(f"{source}: not text. If it is UTF-16 with no byte-order mark, give --encoding utf-16-le.")

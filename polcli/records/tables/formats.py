"""Tell an input's format by its content and its name, and read it."""

import re
import shutil
from collections.abc import Iterator, Sequence
from contextlib import suppress
from io import BufferedIOBase, TextIOWrapper
from pathlib import Path
from tempfile import TemporaryFile
from typing import BinaryIO, TextIO, cast

from polcli.errors import InputError
from polcli.records.block import Say
from polcli.records.encoding import Utf8Stream, undecodable
from polcli.records.fields import DEFAULT_TEXT_FIELDS
from polcli.records.jsonl import Lines, parse
from polcli.records.sources import MOST_RECORD_BYTES, source_name
from polcli.records.tables.delimited import delimited_rows, find_dialect
from polcli.records.tables.grid import Placed, grid_records
from polcli.records.tables.json_document import document_records, wrapped_field

_HEAD_BYTES = 256 << 10
_JSONL_SUFFIXES = (".jsonl", ".ndjson")
_TABLE_SUFFIXES = (".csv", ".tsv", ".tab")
_ZIP = b"PK\x03\x04"
_FOREIGN = {
    b"\xd0\xcf\x11\xe0": "an old or password-protected Excel file. Save it as plain xlsx, or as CSV",
    b"\x1f\x8b": "gzip data. Give the file a name that ends in .gz, or pipe it through zcat",
    b"%PDF": "a PDF. Export the reviews as CSV or xlsx",
    b"```": "starts with a Markdown code fence. Delete the ``` lines",
    b"PAR1": "a Parquet file. Export the reviews as CSV or JSONL",
}
_OBJECT = re.compile(rb"""\s*\{\s*(?:["'}]|$)""")
_ARRAY = re.compile(rb"""\s*\[\s*(?:[{\[]|"[^\n]*"\s*[,\]]|\]\s*$|$)""")
_INDENTED_OBJECT = re.compile(rb'\s*\{[ \t]*[\r\n]\s*"|\s*\{[^\n]*[\[{,]\s*?\n[ \t]+["{]')
_JSON_REMAINS = re.compile(rb'^[ \t]*(?:\{ ?)?"[^"\n]{1,100}" ?: ?["\d\[{]|(?<!")": ?[^\n]{1,200}\}[ \t\r,]*$', re.M)
_MARKUP = re.compile(rb"\s*<(?:\?xml|!doctype|html)", re.IGNORECASE)
_CONTROL = re.compile(rb"[\x00-\x08\x0e-\x1a]")
_BAD_BYTE = re.compile("[\udc80-\udcff]")


def read_input(
    file: BufferedIOBase, path: Path, wanted: Sequence[str], encoding: str | None, delimiter: str | None, say: Say
) -> Utf8Stream | Iterator[Placed]:
    """The records with their lines; but JSONL stays a stream of bytes, for the parser that every command has."""
    source, suffix = source_name(path), Path(path.name.lower().removesuffix(".gz")).suffix
    start = file.read(len(_ZIP))
    if start == _ZIP:
        return _workbook(file, source, wanted, say)
    for mark, problem in _FOREIGN.items():
        if start.startswith(mark):
            raise InputError(f"{source}: {problem}.")
    stream = Utf8Stream(file, start, source, encoding, say)
    first = stream.first_line(_HEAD_BYTES)
    if not first and not stream.head(_HEAD_BYTES).strip() and suffix == ".xlsx":
        raise InputError(f"{source}: empty, so not an xlsx workbook. Get the file again.")
    is_record, is_wrapper = _first_object(first)
    if is_record and not is_wrapper:
        return stream
    head = stream.head(_HEAD_BYTES)
    _check_is_text(head, source)
    is_one_line = b"\n" not in head.strip()
    is_array = _ARRAY.match(head) and not (suffix in _JSONL_SUFFIXES and b"\n{" in head and first.rstrip()[-1:] == b"]")
    is_named_document = suffix == ".json" and b"\n{" not in head
    if is_array or is_named_document or _INDENTED_OBJECT.match(head) or (is_wrapper and is_one_line):
        return document_records(_text(stream), source, say)
    if suffix in (*_JSONL_SUFFIXES, ".json") or _OBJECT.match(head):
        return stream
    is_table = suffix in _TABLE_SUFFIXES
    dialect = find_dialect(head.decode(errors="replace"), delimiter, wanted, is_table)
    if not (is_table or delimiter or (dialect and dialect.names_the_text)) and _JSON_REMAINS.search(head):
        return stream
    lines = _lines(_text(stream), source)
    if dialect:
        return grid_records(delimited_rows(lines, dialect, source, say), wanted, say)
    say("read as one text a line")
    return ((n, {DEFAULT_TEXT_FIELDS[0]: line.rstrip("\r\n")}) for n, line in enumerate(lines, 1) if line.strip())


def _first_object(line: bytes) -> tuple[bool, bool]:
    """Whether the line is a JSON object, and whether that wraps an array of records."""
    with suppress(InputError):
        for record in parse(Lines(line, "")).records:
            return True, wrapped_field(record) is not None
    return False, False


def _check_is_text(head: bytes, source: str) -> None:
    if _MARKUP.match(head):
        raise InputError(f"{source}: a web page or XML. Export the reviews as CSV, xlsx or JSON.")
    if len(_CONTROL.findall(head.replace(b"\0\0", b""))) > len(head) // 20 + 2:
        raise InputError(f"{source}: not text. If it is UTF-16 with no byte-order mark, give --encoding utf-16-le.")


def _workbook(file: BufferedIOBase, source: str, wanted: Sequence[str], say: Say) -> Iterator[Placed]:
    from polcli.records.tables.workbook import workbook_records  # openpyxl is slow to import

    with TemporaryFile() as copy:  # a zip is read from its end, which a pipe does not allow
        copy.write(_ZIP)
        shutil.copyfileobj(file, copy)
        yield from workbook_records(copy, source, wanted, say)


def _text(stream: Utf8Stream) -> TextIO:
    return TextIOWrapper(cast(BinaryIO, stream), "utf-8", "surrogateescape", newline="")


def _lines(text: TextIO, source: str) -> Iterator[str]:
    for number, line in enumerate(iter(lambda: text.readline(MOST_RECORD_BYTES + 1), ""), 1):
        if len(line) > MOST_RECORD_BYTES:
            raise InputError(f"{source}:{number}: a line of more than {MOST_RECORD_BYTES >> 20} MB. Shorten it.")
        if not line.isascii() and _BAD_BYTE.search(line):
            raise undecodable(f"{source}:{number}")
        yield line

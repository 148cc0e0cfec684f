"""Read JSON that is not a record a line: an array, indented objects, or an object around an array."""

import json
import re
from collections.abc import Iterator
from io import StringIO
from itertools import chain, islice
from typing import TextIO

from polcli.errors import InputError
from polcli.records.block import Record, Say, is_nested, value_of
from polcli.records.fields import DEFAULT_TEXT_FIELDS, TEXT_FIELD
from polcli.records.jsonl import MOST_NESTING, Lines, parse
from polcli.records.sources import BLOCK_BYTES, MOST_RECORD_BYTES
from polcli.records.tables.columns import names_a_review
from polcli.records.tables.grid import Placed

_SPACE = re.compile(r"[ \t\r\n]*")
_DECODER = json.JSONDecoder(parse_int=str)  # only finds where a value ends
_NOT_ONE_LINE = re.compile(r"[\r\n][ \t\r\n]*")


class _Scanner:
    """Holds a block of the text at a time, since an array may have millions of items."""

    def __init__(self, file: TextIO, source: str) -> None:
        self._file, self._source = file, source
        self._text, self._place, self._line = "", 0, 1

    def _read_more(self) -> bool:
        more = self._file.read(BLOCK_BYTES)
        if more:
            self._text, self._place = self._text[self._place :] + more, 0
        return bool(more)

    def _move(self, place: int) -> None:
        self._line += self._text.count("\n", self._place, place)
        self._place = place

    def error(self, cause: str) -> InputError:
        return InputError(f"{self._source}:{self._line}: {cause}. Mend the file, or get it again.")

    def next_mark(self) -> str:
        """Empty at the end."""
        while True:
            self._move(match.end() if (match := _SPACE.match(self._text, self._place)) else self._place)
            if self._place < len(self._text) or not self._read_more():
                return self._text[self._place : self._place + 1]

    def skip(self, mark: str) -> bool:
        is_next = self.next_mark() == mark
        self._place += is_next
        return is_next

    def record(self) -> Placed:
        if (mark := self.next_mark()) not in ("{", '"'):
            raise self.error(f'"{mark}" where a JSON object or text should start' if mark else "the JSON is cut off")
        line, end = self._line, self._end_of_value()
        text = _NOT_ONE_LINE.sub("", self._text[self._place : end])
        self._move(end)
        text = text if mark == "{" else f'{{"{DEFAULT_TEXT_FIELDS[0]}":{text}}}'
        return line, parse(Lines(text.encode(errors="surrogateescape"), self._source, line)).records[0]

    def _end_of_value(self) -> int:
        while True:
            try:
                return _DECODER.raw_decode(self._text, self._place)[1]
            except RecursionError:
                raise self.error(f"JSON nested more than {MOST_NESTING} deep") from None
            except json.JSONDecodeError as error:
                if len(self._text) - self._place > MOST_RECORD_BYTES:
                    raise self.error(f"broken JSON, or an object of more than {MOST_RECORD_BYTES >> 20} MB") from None
                if not self._read_more():
                    self._move(error.pos)
                    raise self.error(f"broken or cut-off JSON: {error.msg.removesuffix(' at')}") from None


def _items(scanner: _Scanner) -> Iterator[Placed]:
    while scanner.next_mark():
        if not scanner.skip("["):
            yield scanner.record()
            continue
        while not scanner.skip("]"):
            yield scanner.record()
            if not scanner.skip(",") and (mark := scanner.next_mark()) != "]":
                raise scanner.error("broken JSON: no comma after an item" if mark else "the JSON is cut off")


def wrapped_field(record: Record) -> str | None:
    """The field that holds the records, in an answer such as {"total": 2, "reviews": [{...}, {...}]}."""
    if not record.keys().isdisjoint([*DEFAULT_TEXT_FIELDS, TEXT_FIELD]):
        return None
    lists = [name for name, value in record.items() if is_nested(value) and re.match(rb"\[\s*\{", value)]
    texts = {name: text for name in record if name not in lists and isinstance(text := value_of(record, name), str)}
    is_review = any(names_a_review(name) or text.count(" ") > 3 for name, text in texts.items())
    return lists[0] if len(lists) == 1 and not is_review else None


def document_records(file: TextIO, source: str, say: Say) -> Iterator[Placed]:
    scanner = _Scanner(file, source)
    is_object = scanner.next_mark() == "{"
    items = _items(scanner)
    first = list(islice(items, 2))
    if is_object and len(first) == 1 and (field := wrapped_field(first[0][1])):
        say(f'records from "{field}", without the fields around it')
        yield from _items(_Scanner(StringIO(bytes(first[0][1][field]).decode()), source))
    else:
        yield from chain(first, items)

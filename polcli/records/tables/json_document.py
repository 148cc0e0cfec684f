"""Read JSON that is not a record a line: an array, indented objects, or an object around an array."""

import codecs
import json
import re
from collections.abc import Iterator
from itertools import chain, islice

from polcli.errors import InputError, warn
from polcli.records.fields import DEFAULT_TEXT_FIELDS
from polcli.records.jsonl import MOST_NESTING, Lines, parse
from polcli.records.sources import MOST_RECORD_BYTES
from polcli.records.tables.columns import quoted
from polcli.records.tables.formats import Hints, Placed, holds_text
from polcli.records.tables.wrappers import reviews_under, unwrapped

_JUDGED_ITEMS = 20
_SPACE = re.compile(r"[ \t\r\n]*")
_DECODER = json.JSONDecoder(parse_int=str)  # only finds where a value ends
_NOT_ONE_LINE = re.compile(r"[\r\n][ \t\r\n]*")


class _Scanner:
    """Holds a block of the text at a time, since an array may have millions of items."""

    def __init__(self, blocks: Iterator[bytes], source: str) -> None:
        self._blocks, self._source = codecs.iterdecode(blocks, "utf-8", "surrogateescape"), source
        self._text, self._place, self._line = "", 0, 1

    def _read_more(self) -> bool:
        more = next(self._blocks, "")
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


def document_records(blocks: Iterator[bytes], source: str, hints: Hints) -> Iterator[Placed]:
    """The first few items show whether they are reviews, or wrap them."""
    items = _items(_Scanner(blocks, source))
    first = list(islice(items, _JUDGED_ITEMS))
    are_plain = any(holds_text(record, hints.wanted) for _, record in first)
    found = [] if are_plain else [unwrapped(record, hints.wanted) for _, record in first]
    wrappers = [each for each in found if each and (each.plainness or len(first) == 1)]
    if not wrappers or 2 * sum(each is not None for each in found) < len(first):
        yield from chain(first, items)
        return
    hints.say(f'records from "{wrappers[0].name}"')
    if others := wrappers[0].left_out:
        warn(f'{source}: left out {quoted(others[:5])}, and read "{wrappers[0].name}".')
    if not first[1:]:
        yield from ((first[0][0], record) for record in wrappers[0].records)
        return
    for line, parent in chain(first, items):
        yield from ((line, record) for record in reviews_under(parent, hints.wanted))

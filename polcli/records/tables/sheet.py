"""Records as the rows and columns of a spreadsheet."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import msgspec

from polcli.errors import InputError
from polcli.records.block import Block, Record, value_of
from polcli.records.fields import ASPECTS, PREFIX, TAGS, TEXT_FIELD, TOKENS
from polcli.records.nested import has_field
from polcli.records.spool import Spool
from polcli.records.tables.columns import SAMPLE_ROWS, text_columns
from polcli.records.tables.topic_columns import add_topic_columns
from polcli.records.texts import TextSource, text_of

# Excel's limits.
MOST_ROWS = 1_048_576
MOST_COLUMNS = 16_384
MOST_CELL_UNITS = 32_767  # of UTF-16
MOST_DIGITS = 15

_WORKING_FIELDS = frozenset({TOKENS, TAGS})


class Literal(str):
    """A number, true or false, as the JSON spelled it."""


def cell_text(record: Record, field: str, null: Any) -> str:
    """A list or an object is its JSON."""
    raw: Any = record.get(field)
    if raw is None:
        return null
    data = bytes(raw) if type(raw) is msgspec.Raw else msgspec.json.encode(raw)
    if data[0] == ord("n"):
        return null
    if data[0] == ord('"'):
        text: str = str(value_of(record, field))
        return text if text.isascii() else text.encode(errors="backslashreplace").decode()  # half an emoji
    return data.decode() if data[0] in b"[{" else Literal(data.decode())


def _with_text_columns(block: Block) -> set[tuple[str, ...]]:
    """Give nested text a column of its own. Returns the records' text fields."""
    each = TextSource().fields_by_record(block)
    for record, fields in zip(block.records, each, strict=True) if block.has(TEXT_FIELD) else ():
        for field in fields:
            if field not in record and has_field(record, field):
                record[field] = text_of(record, field)
    return set(each)


def _found_again(sample: list[Record]) -> tuple[str, ...]:
    """The text fields that pol-import would choose in the table. If they are the right ones, no note is needed."""
    try:
        return text_columns([{name: cell_text(record, name, "") for name in record} for record in sample], "")
    except InputError:
        return ()


@dataclass
class Sheet:
    """The whole input is read before a row is written: it may fail, and its last record may bring a column."""

    columns: list[str]
    spool: Spool

    @classmethod
    def of(cls, blocks: Iterable[Block], spool: Spool) -> Sheet:
        fields: Record = {}
        topic_columns, texts, sample = set[str](), set[tuple[str, ...]](), list[Record]()
        for block in blocks:
            block.drop(_WORKING_FIELDS)
            texts |= _with_text_columns(block)
            sample += block.records[: SAMPLE_ROWS - len(sample)]
            if block.has(ASPECTS):
                add_topic_columns(block, topic_columns)
            for record in block.records:
                fields.update(record)
            fields = dict.fromkeys(fields)  # a value would keep its block in memory
            spool.append(block)
        if TEXT_FIELD in fields and texts == {_found_again(sample)}:
            del fields[TEXT_FIELD]
        return cls(sorted(fields, key=lambda name: (name.startswith(PREFIX), name * (name in topic_columns))), spool)

    def header(self) -> list[str]:
        return [name.encode(errors="backslashreplace").decode() for name in self.columns]

    def batches(self, null: str | None = "") -> Iterator[list[list[str]]]:
        for _, block in self.spool:
            yield [[cell_text(record, name, null) for name in self.columns] for record in block.records]

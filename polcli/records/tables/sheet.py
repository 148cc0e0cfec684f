"""Records as the rows and columns of a spreadsheet."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import msgspec

from polcli.records.block import Block, Record, value_of
from polcli.records.fields import ASPECTS, PREFIX, TAGS, TEXT_FIELD, TOKENS
from polcli.records.spool import Spool
from polcli.records.tables.topic_columns import add_topic_columns

# Excel's limits.
MOST_ROWS = 1_048_576
MOST_COLUMNS = 16_384
MOST_CELL_UNITS = 32_767  # of UTF-16
MOST_DIGITS = 15

NUMBER = re.compile(r"-?[0-9]+(?:\.[0-9]+)?(?:[eE][-+]?[0-9]+)?")
_WORKING_FIELDS = frozenset({TEXT_FIELD, TOKENS, TAGS})


class Literal(str):
    """A number, true or false, as the JSON spelled it."""


def cell_text(record: Record, field: str) -> str:
    """Null is empty, and a list or an object is its JSON."""
    raw: Any = record.get(field)
    if raw is None:
        return ""
    data = bytes(raw) if type(raw) is msgspec.Raw else msgspec.json.encode(raw)
    if data[0] in b'"n':
        text: str = value_of(record, field) or ""
        return text if text.isascii() else text.encode(errors="backslashreplace").decode()  # half an emoji
    return data.decode() if data[0] in b"[{" else Literal(data.decode())


@dataclass
class Sheet:
    """The whole input is read before a row is written: it may fail, and its last record may bring a column."""

    columns: list[str]
    spool: Spool

    @classmethod
    def of(cls, blocks: Iterable[Block], spool: Spool) -> "Sheet":
        fields: Record = {}
        topic_columns = set[str]()
        for block in blocks:
            block.drop(_WORKING_FIELDS)
            if block.has(ASPECTS):
                add_topic_columns(block, topic_columns)
            for record in block.records:
                fields.update(record)
            fields = dict.fromkeys(fields)  # a value would keep its block in memory
            spool.append(block)
        return cls(sorted(fields, key=lambda name: (name.startswith(PREFIX), name * (name in topic_columns))), spool)

    def header(self) -> list[str]:
        return [name.encode(errors="backslashreplace").decode() for name in self.columns]

    def batches(self) -> Iterator[list[list[str]]]:
        for _, block in self.spool:
            yield [[cell_text(record, name) for name in self.columns] for record in block.records]

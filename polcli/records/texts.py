# cython: language_level=3
"""Where a record keeps its text."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import cython

from polcli.records.block import Block, Record, RecordError, decoded, is_missing, is_nested, value_of
from polcli.records.fields import ASPECTS, DEFAULT_LANGUAGE, DEFAULT_TEXT_FIELDS, LANG, TAGS, TEXT_FIELD, TOKENS
from polcli.records.headers import side_of
from polcli.records.nested import ABSENT, has_field, look_up

_BETWEEN_FIELDS = "\n\n"  # a blank line ends a sentence, so a title stands apart from its body
# In a review with pros and cons, each field ends in one of these instead, by its side. They read as spaces.
SIDE_MARKS = {0: "\n\x1c", 1: "\n\x1d", -1: "\n\x1e"}


@lru_cache(256)
def _endings(fields: tuple[str, ...]) -> list[str]:
    sides = list(map(side_of, fields)) if len(fields) > 1 else []
    if {1, -1} <= set(sides):
        return [SIDE_MARKS[side] for side in sides]
    return [_BETWEEN_FIELDS] * (len(fields) - 1) + [""]


@dataclass(frozen=True)
class TextSource:
    """`fields` and `lang` are what the user named. Failing those, a record's own notes count, then the defaults."""

    fields: tuple[str, ...] = ()
    lang: str | None = None
    default_fields: tuple[str, ...] = DEFAULT_TEXT_FIELDS
    learned: tuple[tuple[str, int], ...] = ()  # a model's languages, and how many records each had

    def fields_of(self, record: Record) -> tuple[str, ...]:
        if self.fields:
            return self.fields
        if TEXT_FIELD in record:
            return _noted_fields(record)
        # A model's fields may be those of another kind of file. The last is the body, and a title alone won't do.
        if has_field(record, self.default_fields[-1]) or DEFAULT_TEXT_FIELDS[0] not in record:
            return self.default_fields
        return (*filter(record.__contains__, self.default_fields[:-1]), *DEFAULT_TEXT_FIELDS)

    def note(self, block: Block) -> None:
        """Write the fields and language into the records, so that later commands need no flag."""
        if not (self.fields or self.lang):
            return
        for record in block.records:
            if self.fields and self.fields != _noted_fields(record):
                note_fields(record, self.fields)
            if self.lang:
                if self.lang != (value_of(record, LANG) or DEFAULT_LANGUAGE):
                    _forget_readings(record)
                record[LANG] = self.lang

    def fields_by_record(self, block: Block) -> list[tuple[str, ...]]:
        if self.fields or (self.default_fields == DEFAULT_TEXT_FIELDS and not block.has(TEXT_FIELD)):
            return [self.fields_of({})] * len(block)
        return list(map(self.fields_of, block.records))

    def read(self, block: Block) -> list[RecordError]:
        """Keep each record's text in the block. Returns an error for each field that holds something else."""
        faults, texts = [], []
        fields: list[tuple[str, ...]] = self.fields_by_record(block)
        records: list[Record] = block.records
        for index in range(len(records)):
            text = ""
            own: tuple[str, ...] = fields[index]
            for place in range(len(own)):
                value = _value_at(records[index], own[place])
                if type(value) is not str and is_nested(value):
                    cause = f'"{own[place]}" is a list or an object, not text. Name a text field with --text-field.'
                    faults.append(block.error(index, cause))
                text = text + _as_text(value) + _endings(own)[place] if len(own) > 1 else _as_text(value)
            texts.append(text)
        block.texts = texts
        return faults

    def texts(self, block: Block) -> list[str]:
        if block.texts is None:
            self.read(block)
        return block.texts or []

    def offset_of(self, record: Record, field: str) -> int:
        """Where one of the record's fields starts in its joined text."""
        fields = self.fields_of(record)
        return sum(len(text_of(record, name)) + len(_BETWEEN_FIELDS) for name in fields[: fields.index(field)])

    def place(self, record: Record, items: list[dict[str, Any]]) -> None:
        """Change each item's start and end from the record's joined text to its own field; to null if it has none."""
        fields = self.fields_of(record)
        lengths = [len(text_of(record, field)) for field in fields] if len(fields) > 1 else []
        for item in items:
            if item["start"] is None or item["start"] < 0:
                item["start"] = item["end"] = None
            if lengths:
                item["field"] = None
            if lengths and item["start"] is not None:
                for field, length in zip(fields, lengths, strict=True):
                    if item["start"] < length:
                        item["field"], item["end"] = field, min(item["end"], length)
                        break
                    item["start"] -= length + len(_BETWEEN_FIELDS)
                    item["end"] -= length + len(_BETWEEN_FIELDS)


def _noted_fields(record: Record) -> tuple[str, ...]:
    noted = decoded(record.get(TEXT_FIELD)) or list(DEFAULT_TEXT_FIELDS)
    return tuple(map(str, noted)) if isinstance(noted, list) else (str(noted),)


def note_fields(record: Record, fields: tuple[str, ...]) -> None:
    record[TEXT_FIELD] = fields[0] if len(fields) == 1 else list(fields)
    _forget_readings(record)


def _forget_readings(record: Record) -> None:
    for field in (TOKENS, TAGS, ASPECTS):
        record.pop(field, None)


def text_of(record: Record, field: str) -> str:
    return _as_text(_value_at(record, field))


@cython.cfunc
def _value_at(record: dict[str, Any], field: str) -> Any:
    value = record.get(field)
    if value is None and "." in field and (value := look_up(record, field)) is ABSENT:
        return None
    return decoded(value)


@cython.cfunc
def _as_text(value: Any) -> str:
    return value if type(value) is str else "" if is_missing(value) else str(value)

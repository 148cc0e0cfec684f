# cython: language_level=3
"""Write into each record where its text is, so that later commands need no flag."""

from typing import Any

from polcli.records.block import Block, Record, value_of
from polcli.records.fields import DEFAULT_TEXT_FIELDS, TEXT_FIELD, TOKENS
from polcli.records.headers import plainly_names_a_review, spelled_as_in
from polcli.records.nested import has_field
from polcli.records.texts import TextSource, note_fields


def note_text(block: Block, fields: tuple[str, ...], are_named: bool, source: TextSource) -> None:
    """Fields that the call names overrule a record's own note, and fields that were found do not."""
    body = fields[-1]
    is_default = fields == DEFAULT_TEXT_FIELDS and (fields == source.default_fields or not are_named)
    note = fields[0] if len(fields) == 1 else list(fields)
    record: dict[str, Any]
    for record in block.records:
        if TEXT_FIELD in record or TOKENS in record:
            if are_named and fields != source.fields_of(record):
                note_fields(record, fields)
        elif not (are_named or body in record or any(has_field(record, name) for name in fields)):
            if renamed := _renamed(record, body):
                record[TEXT_FIELD] = renamed
        elif not is_default:
            record[TEXT_FIELD] = note


def _renamed(record: Record, body: str) -> str | None:
    """An export may change its name for the text part of the way through."""
    names = [name for name in record if isinstance(value_of(record, name), str)]
    return spelled_as_in(names, body) or next(filter(plainly_names_a_review, names), None)

# cython: language_level=3
"""Mentions as the user gets them: a list in each record, or a row each."""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import cython
import numpy as np

from polcli.arrays import Bools, Floats, Ints, view
from polcli.records import fields as f
from polcli.records.block import Block, Record, size_of, value_of
from polcli.records.sources import BLOCK_BYTES
from polcli.records.texts import TextSource

_LABELS = (f.NEUTRAL, f.POSITIVE, f.NEGATIVE)  # by sign
ROW_FIELDS = (f.RECORD, f.TERM, f.START, f.END, f.TOPIC, f.LABEL, f.SCORE, f.IMPLICIT)
_NOT_IN_ROWS = f.DERIVED_FROM_TEXT - {f.LABEL}


class Found(NamedTuple):
    """A block's mentions, by record. Offsets are in the joined text, and below 0 for one that has no place."""

    documents: Ints
    starts: Ints
    ends: Ints
    topics: Ints
    scores: Floats
    is_implicit: Bools


def write_aspects(block: Block, source: TextSource, found: Found, topic_names: list[str]) -> None:
    documents: cython.int[::1] = view(found.documents, np.int32)
    starts: cython.int[::1] = view(found.starts, np.int32)
    ends: cython.int[::1] = view(found.ends, np.int32)
    topics: cython.int[::1] = view(found.topics, np.int32)
    scores: cython.double[::1] = view(found.scores, np.float64)
    is_implicit: cython.uchar[::1] = view(found.is_implicit, np.bool_)
    texts: list[str] = source.texts(block)
    lists: list[list[dict[str, Any]]] = [[] for _ in texts]
    for index in range(len(documents)):
        start, end, score = starts[index], ends[index], scores[index]
        text: str = texts[documents[index]]
        item = {
            "term": text[start:end] if start >= 0 else None,
            "start": start if start >= 0 else None,
            "end": end if start >= 0 else None,
            "topic": topic_names[topics[index]],
            "label": _LABELS[1 if score > 0 else 2 if score < 0 else 0],
            "score": score,
        }
        if is_implicit[index]:
            item["implicit"] = True
        lists[documents[index]].append(item)
    for record, fields, items in zip(block.records, source.fields_by_record(block), lists, strict=True):
        if len(fields) > 1:
            source.place(record, items)
        record[f.ASPECTS] = items


def as_rows(blocks: Iterable[Block]) -> Iterator[Block]:
    """Every row repeats its record's fields, so one record can fill many blocks."""
    number = 0
    for block in blocks:
        rows: list[Record] = []
        size = 0
        for record in block.records:
            number += 1
            shared = {name: value for name, value in record.items() if name not in _NOT_IN_ROWS}
            if f.LABEL in shared:
                shared[f.REVIEW_LABEL] = shared.pop(f.LABEL)
            shared[f.RECORD], repeated = number, size_of(shared)
            for item in value_of(record, f.ASPECTS):
                rows.append(shared | _columns(item))
                size += repeated
                if size >= BLOCK_BYTES:
                    yield Block(rows, block.source, [row[f.RECORD] for row in rows])
                    rows, size = [], 0
        if rows:
            yield Block(rows, block.source, [row[f.RECORD] for row in rows])


def _columns(item: dict[str, Any]) -> Record:
    values = item["term"], item["start"], item["end"], item["topic"], item["label"], item["score"], "implicit" in item
    columns = dict(zip(ROW_FIELDS[1:], values, strict=True))
    return columns | {f.FIELD: item["field"]} if "field" in item else columns

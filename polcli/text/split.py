# cython: language_level=3
"""Turn each record into one for each of its sentences."""

from collections.abc import Iterator

from polcli.records.block import Block, Record, size_of
from polcli.records.fields import DERIVED_FROM_TEXT, END, FIELD, RECORD, START
from polcli.records.nested import has_field, with_value
from polcli.records.sources import BLOCK_BYTES
from polcli.records.texts import TextSource, text_of
from polcli.text.intake import Intake
from polcli.text.reader import by_language
from polcli.text.tokenizer import Tokenizers

Sentence = tuple[str, int, int]  # its field, start and end


def split(intake: Intake) -> Iterator[Block]:
    source, tokenizers, number = intake.source, Tokenizers(), 0
    for block, found in intake.with_results(lambda block: _sentences(block, source, tokenizers)):
        block.drop(DERIVED_FROM_TEXT)
        rows: list[Record] = []
        size = 0
        for record, sentences in zip(block.records, found, strict=True):
            number += 1
            fields = source.fields_of(record)
            # Every sentence repeats the other fields, so one record can fill many blocks.
            repeated = size_of(record | dict.fromkeys(fields, ""))
            for row in _rows(record, fields, sentences, number):
                rows.append(row)
                size += repeated + row[END] - row[START]
                if size >= BLOCK_BYTES:
                    yield Block(rows, block.source, [row[RECORD] for row in rows])
                    rows, size = [], 0
        if rows:
            yield Block(rows, block.source, [row[RECORD] for row in rows])


def _sentences(block: Block, source: TextSource, tokenizers: Tokenizers) -> list[list[Sentence]]:
    """Each field is read by itself, since positions are within one."""
    found: list[list[Sentence]] = [[] for _ in block.records]
    for code, places, _ in by_language(block, source):
        cells = [(place, field) for place in places.tolist() for field in source.fields_of(block.records[place])]
        batch = tokenizers[code].from_texts([text_of(block.records[place], field) for place, field in cells])
        for (place, field), spans in zip(cells, batch.sentence_spans(), strict=True):
            found[place] += [(field, start, end) for start, end in spans]
    return found


def _rows(record: Record, fields: tuple[str, ...], sentences: list[Sentence], number: int) -> Iterator[Record]:
    """A record with no sentence is kept as it is."""
    texts = {field: text_of(record, field) for field in fields}
    emptied = record
    for field in fields if len(fields) > 1 else ():
        emptied = with_value(emptied, field, "") if has_field(record, field) else emptied
    for field, start, end in sentences or [(fields[-1], 0, len(texts[fields[-1]]))]:
        row = with_value(emptied, field, texts[field][start:end]) if sentences else dict(record)
        row[RECORD], row[START], row[END] = number, start, end
        if len(fields) > 1:
            row[FIELD] = field
        yield row

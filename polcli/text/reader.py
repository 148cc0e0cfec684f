"""From a block of records to its batch."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache

from polcli.errors import UsageError
from polcli.records.block import Block, Record, value_of
from polcli.records.fields import DEFAULT_TEXT_FIELDS, LANG, TAGS, TEXT_FIELD, TOKENS
from polcli.text.batch import Batch
from polcli.text.language import DEFAULT_LANGUAGE, language
from polcli.text.tokenizer import Sentences, Tokenizer


@cache
def tokenizer(language_code: str) -> Tokenizer:
    return Tokenizer(language(language_code))


@dataclass(frozen=True)
class TextSource:
    """Which fields hold the text, and its language. What is not given here is read from each record."""

    fields: tuple[str, ...] = ()
    lang: str | None = None
    default_fields: tuple[str, ...] = DEFAULT_TEXT_FIELDS
    default_lang: str = DEFAULT_LANGUAGE

    def fields_of(self, record: Record) -> tuple[str, ...]:
        if self.fields:
            return self.fields
        if TEXT_FIELD in record:
            return _noted_fields(record)
        # A model's fields may be those of another file.
        if DEFAULT_TEXT_FIELDS[0] in record and not any(field in record for field in self.default_fields):
            return DEFAULT_TEXT_FIELDS
        return self.default_fields

    def lang_of(self, record: Record) -> str:
        noted = value_of(record, LANG) if LANG in record else None
        return str(noted) if noted else self.lang or self.default_lang

    def has_text(self, record: Record) -> bool:
        return TOKENS in record or any(field in record for field in self.fields_of(record))

    def note(self, block: Block) -> None:
        """Write the fields and language into the records, so that later commands need no flag."""
        if not (self.fields or self.lang):
            return
        for record in block.records:
            if self.fields and self.fields != _noted_fields(record):
                record[TEXT_FIELD] = self.fields[0] if len(self.fields) == 1 else list(self.fields)
                _forget_tokens(record)
            if self.lang not in (None, DEFAULT_LANGUAGE) and not value_of(record, LANG):
                record[LANG] = self.lang
                _forget_tokens(record)

    def texts(self, block: Block) -> list[str]:
        texts = []
        for index, record in enumerate(block.records):
            parts = [_text(block, index, field) for field in self.fields_of(record)]
            texts.append(parts[0] if len(parts) == 1 else "\n\n\n".join(parts))
        return texts

    def by_language(self, block: Block) -> Iterator[tuple[str, Sequence[int], Block]]:
        """Each language of the block, with the places of its records and a block of those."""
        places = defaultdict(list)
        for index, record in enumerate(block.records):
            places[self.lang_of(record)].append(index)
        for code, indices in places.items():
            try:
                language(code)
            except UsageError as error:
                raise block.error(indices[0], f"{LANG}: {error}") from None
            yield code, indices, block if len(places) == 1 else block.subset(indices)

    def batch(self, block: Block, lang: str) -> Batch:
        """Tokens and tags that the records carry are used as they stand."""
        reader = tokenizer(lang)
        if not any(TOKENS in record for record in block.records):
            return reader.from_texts(self.texts(block))
        tokens = [_sentences(block, index, TOKENS) for index in range(len(block))]
        tags = [_sentences(block, index, TAGS) for index in range(len(block))]
        if untokenised := [index for index, sentences in enumerate(tokens) if sentences is None]:
            made = reader.from_texts(self.texts(block.subset(untokenised))).token_lines()
            for index, sentences in zip(untokenised, made, strict=True):
                tokens[index], tags[index] = sentences, None
        return reader.from_tokens([sentences or () for sentences in tokens], tags)


def _noted_fields(record: Record) -> tuple[str, ...]:
    noted = value_of(record, TEXT_FIELD) or list(DEFAULT_TEXT_FIELDS)
    return tuple(map(str, noted)) if isinstance(noted, list) else (str(noted),)


def _forget_tokens(record: Record) -> None:
    record.pop(TOKENS, None)
    record.pop(TAGS, None)


def _text(block: Block, index: int, field: str) -> str:
    text = value_of(block.records[index], field)
    if isinstance(text, str):
        return text
    if isinstance(text, list | dict):
        kind = "a list" if isinstance(text, list) else "an object"
        raise block.error(index, f'"{field}" is {kind}, not text. Name a field of text with --text-field.')
    return "" if text is None or text != text else str(text)  # NaN is how pandas spells null


def _sentences(block: Block, index: int, field: str) -> Sentences | None:
    sentences = value_of(block.records[index], field)
    if sentences is None or (isinstance(sentences, list) and set(map(type, sentences)) <= {str}):
        return sentences
    raise block.error(index, f'"{field}" is not a list of strings. Run pol-tag again.')

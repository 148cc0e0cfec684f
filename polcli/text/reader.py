"""From a block of records to its batch."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from threading import RLock

from polcli.errors import UsageError
from polcli.records.block import Block
from polcli.records.fields import LANG, TAGS, TOKENS
from polcli.records.texts import TextSource
from polcli.text.batch import Batch
from polcli.text.language import language
from polcli.text.tokenizer import Sentences, Tokenizer

# Tokenisers, lexicons and models grow their tables as they are used, so threads must take turns.
TABLES_LOCK = RLock()


@cache
def tokenizer(language_code: str) -> Tokenizer:
    return Tokenizer(language(language_code))


def by_language(block: Block, source: TextSource) -> Iterator[tuple[str, list[int], Block]]:
    """Each language of the block, with the places of its records and a block of those."""
    places = defaultdict(list)
    for index, record in enumerate(block.records):
        places[source.lang_of(record)].append(index)
    for code, indices in places.items():
        try:
            language(code)
        except UsageError as error:
            raise block.error(indices[0], f"{LANG}: {error}") from None
        yield code, indices, block if len(places) == 1 else block.subset(indices)


def read_batch(block: Block, source: TextSource, lang: str) -> Batch:
    """Tokens and tags that the records carry are used as they stand."""
    reader = tokenizer(lang)
    if not any(TOKENS in record for record in block.records):
        return reader.from_texts(source.texts(block))
    tokens, tags = _sentences(block, TOKENS), _sentences(block, TAGS)
    if untokenised := [index for index, sentences in enumerate(tokens) if sentences is None]:
        made = reader.from_texts(source.texts(block.subset(untokenised))).token_lines()
        for index, sentences in zip(untokenised, made, strict=True):
            tokens[index], tags[index] = sentences, None
    return reader.from_tokens([sentences or () for sentences in tokens], tags)


def _sentences(block: Block, field: str) -> list[Sentences | None]:
    values = block.values(field)
    for index, value in enumerate(values):
        if value is not None and not (isinstance(value, list) and set(map(type, value)) <= {str}):
            raise block.error(index, f'"{field}" is not a list of strings. Run pol-tag again.')
    return values


def tag_block(block: Block, source: TextSource) -> None:
    for code, _, part in by_language(block, source):
        batch = tokenizer(code).from_texts(source.texts(part))
        part.write(TOKENS, batch.token_lines())
        part.write(TAGS, batch.tag_lines())

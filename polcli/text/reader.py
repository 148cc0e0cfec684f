# cython: language_level=3
"""From a block of records to its batch."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from polcli.errors import UsageError
from polcli.records.block import Block
from polcli.records.fields import LANG, TAGS, TOKENS
from polcli.records.texts import TextSource
from polcli.settings import as_several
from polcli.text.batch import Batch
from polcli.text.language import language
from polcli.text.tokenizer import Sentences, Tokenizer, Tokenizers


def text_source(fields: str | Sequence[str] | None, lang: str | None) -> TextSource:
    """From what the user named."""
    names = as_several(fields)
    if not all(isinstance(name, str) for name in names):
        raise UsageError(f"--text-field {fields!r}: give the name of a field, or a list of names.")
    return TextSource(tuple(map(str, names)), language(str(lang).lower()).code if lang else None)


def by_language(block: Block, source: TextSource) -> Iterator[tuple[str, list[int], Block]]:
    """Each language of the block, with the places of its records and a block of those."""
    places = defaultdict(list)
    for index, code in enumerate(source.languages(block)):
        places[code].append(index)
    for code, indices in places.items():
        try:
            language(code)
        except UsageError as error:
            raise block.error(indices[0], f"{LANG}: {error}") from None
        yield code, indices, block if len(places) == 1 else block.subset(indices)


def read_batch(block: Block, source: TextSource, tokenizer: Tokenizer) -> Batch:
    """Tokens and tags that the records carry are used as they stand."""
    if not block.has(TOKENS):
        return tokenizer.from_texts(source.texts(block))
    tokens, tags = _sentences(block, TOKENS), _sentences(block, TAGS)
    if untokenised := [index for index, sentences in enumerate(tokens) if sentences is None]:
        made = tokenizer.from_texts(source.texts(block.subset(untokenised))).token_lines()
        for index, sentences in zip(untokenised, made, strict=True):
            tokens[index], tags[index] = sentences, None
    return tokenizer.from_tokens([sentences or () for sentences in tokens], tags, lambda: source.texts(block))


def _sentences(block: Block, field: str) -> list[Sentences | None]:
    values = block.values(field)
    for index, value in enumerate(values):
        if value is not None and (not isinstance(value, list) or [item for item in value if type(item) is not str]):
            raise block.error(index, f'"{field}" is not a list of strings. Run pol-tag again.')
    return values


def tag_block(block: Block, source: TextSource, tokenizers: Tokenizers) -> None:
    for code, _, part in by_language(block, source):
        batch = tokenizers[code].from_texts(source.texts(part))
        part.write(TOKENS, batch.token_lines())
        part.write(TAGS, batch.tag_lines())

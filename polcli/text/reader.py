# cython: language_level=3
"""From a block of records to a batch for each of its languages."""

from collections.abc import Iterator, Sequence

import numpy as np

from polcli.arrays import Ints
from polcli.errors import UsageError
from polcli.records.block import Block, is_missing, shown
from polcli.records.fields import LANG, TAGS, TOKENS, UNKNOWN_LANGUAGE
from polcli.records.texts import TextSource
from polcli.settings import as_several
from polcli.text.batch import Batch
from polcli.text.identifier import Identifier
from polcli.text.language import language, language_codes
from polcli.text.other_languages import names
from polcli.text.tokenizer import Sentences, Tokenizer, Tokenizers

AUTO = "auto"


def text_source(fields: str | Sequence[str] | None, lang: str | None) -> TextSource:
    """From what the user named."""
    given = as_several(fields)
    if not all(isinstance(name, str) for name in given):
        raise UsageError(f"--text-field {fields!r}: give the name of a field, or a list of names.")
    code = str(lang or AUTO).lower()
    return TextSource(tuple(map(str, given)), None if code == AUTO else language(code).code)


def languages_of(block: Block, source: TextSource, identifier: Identifier | None = None) -> list[str]:
    """Each record's: the one that the call names, or its own note, or else one that is told now, and noted."""
    if block.languages is None:
        codes: list[str] = [source.lang or ""] * len(block) if source.lang or not block.has(LANG) else _noted(block)
        if not all(codes):
            found: list[str] = (identifier or Identifier(source.learned)).languages(source.texts(block))
            codes = [code or told for code, told in zip(codes, found, strict=True)] if any(codes) else found
            block.write(LANG, codes)
        block.languages = codes
    return block.languages


def _noted(block: Block) -> list[str]:
    """Empty where there is none. "de-AT" and "DE" become "de"."""
    values = [value if type(value) is str else "" if is_missing(value) else str(value) for value in block.values(LANG)]
    codes = {}
    for value in set(values):
        code = value.strip().lower()
        code = codes[value] = code if code in language_codes() else code.replace("_", "-").partition("-")[0]
        if code and code not in language_codes() and code not in names():
            remedy = f"Make it one such as {', '.join(language_codes())}, or leave it empty."
            raise block.error(
                values.index(value), f'"{LANG}" is {shown(value)}, which is no code of a language. {remedy}'
            )
    noted = [codes[value] for value in values]
    if any(code != value for value, code in codes.items()):
        block.write(LANG, noted)
    return noted


def by_language(block: Block, source: TextSource) -> Iterator[tuple[str, Ints, Block]]:
    """Each language of the block, with the places of its records and a block of those.

    The languages that we don't offer come together, as UNKNOWN_LANGUAGE.
    """
    codes: list[str] = languages_of(block, source)
    read_as = {code: code if code in language_codes() else UNKNOWN_LANGUAGE for code in sorted(set(codes))}
    groups = list(dict.fromkeys(read_as.values()))
    if len(groups) == 1:
        return iter([(groups[0], np.arange(len(block)), block)])
    numbers: dict[str, int] = {code: groups.index(group) for code, group in read_as.items()}
    group_of = np.frombuffer(bytes([numbers[code] for code in codes]), dtype=np.uint8)
    places = [np.flatnonzero(group_of == number) for number in range(len(groups))]
    return zip(groups, places, map(block.subset, places), strict=True)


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

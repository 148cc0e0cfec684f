"""Make a batch from raw texts, or from the tokens and tags that pol-tag wrote."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import pairwise
from threading import local

import numpy as np

from polcli.arrays import Ints, spans
from polcli.hashing import MISSING, HashTable
from polcli.text.batch import Batch
from polcli.text.language import Language, language
from polcli.text.markup import BREAK_MARK, as_written, plain_text
from polcli.text.scanner import Scanner
from polcli.text.sentences import SentenceSplitter, Tokens
from polcli.text.tagger import TAGS, Tag
from polcli.text.vocabulary import Vocabulary

Sentences = Sequence[str]
MOST_TYPES = 300_000
_MOST_CHARACTERS = 16 << 20


class Tokenizer:
    """Its vocabulary grows as it reads, so it is for one thread."""

    def __init__(self, spoken: Language) -> None:
        self.language = spoken
        self._forget()

    def _forget(self) -> None:
        """Start with an empty vocabulary, to bound memory. Batches already made keep the old one."""
        self._vocabulary = Vocabulary(self.language)
        self._splitter = SentenceSplitter(self._vocabulary)

    def _with_room(self) -> Vocabulary:
        if len(self._vocabulary) > MOST_TYPES or self._vocabulary.characters > _MOST_CHARACTERS:
            self._forget()
        return self._vocabulary

    def from_texts(self, texts: Sequence[str]) -> Batch:
        vocabulary, plain = self._with_room(), list(map(plain_text, texts))
        pieces = vocabulary.scanner.cut(plain)
        tokens = self._splitter.split(vocabulary.number(plain, pieces), pieces)
        return Batch(vocabulary, tokens.types, tokens.document_starts, partial(_locate, texts, plain, tokens))

    def from_tokens(
        self,
        tokens: Sequence[Sentences],
        tags: Sequence[Sentences | None],
        read_texts: Callable[[], Sequence[str]] | None = None,
    ) -> Batch:
        """`read_texts` gives the texts that the tokens came from, should anyone ask where they stand."""
        vocabulary, lines = self._with_room(), _between_breaks(tokens)
        pieces = vocabulary.scanner.cut(lines, at_spaces_only=True)
        types, starts = vocabulary.number(lines, pieces), pieces.bounds[:-1]

        def locate() -> tuple[Ints, Ints]:
            offsets = np.full((2, len(types)), MISSING)
            if read_texts:
                own = self.from_texts(read_texts())
                same = [n for n, sentences in enumerate(own.token_lines()) if sentences == list(tokens[n])]
                counts = np.diff(starts)[same]
                offsets[:, spans(starts[same], counts)] = np.take(
                    own.offsets, spans(own.document_starts[same], counts), 1
                )
            return offsets[0], offsets[1]

        return Batch(vocabulary, types, starts, locate, partial(_read_tags, vocabulary.scanner, tags, starts))


class Tokenizers(local):
    """A tokenizer for each language and thread. They are freed with their owner."""

    def __init__(self) -> None:
        self._by_code: dict[str, Tokenizer] = {}

    def __getitem__(self, code: str) -> Tokenizer:
        if code not in self._by_code:
            self._by_code[code] = Tokenizer(language(code))
        return self._by_code[code]


def _locate(texts: Sequence[str], plain: Sequence[str], tokens: Tokens) -> tuple[Ints, Ints]:
    starts, ends = tokens.starts.copy(), tokens.ends.copy()
    for text, rewritten, (first, last) in zip(texts, plain, pairwise(tokens.document_starts.tolist()), strict=True):
        if text != rewritten:
            starts[first:last], ends[first:last] = as_written(text, starts[first:last], ends[first:last])
    return starts, ends


def _between_breaks(documents: Sequence[Sentences | None]) -> list[str]:
    """A line for each document, with a break before each sentence; and one more for the closing break."""
    return [f"{BREAK_MARK} " + f" {BREAK_MARK} ".join(sentences or ()) for sentences in [*documents, None]]


def _read_tags(scanner: Scanner, tags: Sequence[Sentences | None], document_starts: Ints) -> Ints:
    """A tag for each position; MISSING in documents that have none, or not one for each token."""
    pieces = scanner.cut(_between_breaks(tags), at_spaces_only=True)
    numbers = HashTable(scanner.cut([*TAGS, BREAK_MARK], at_spaces_only=True).hashes).find(pieces.hashes)
    numbers[numbers == len(TAGS)] = Tag.PUNCT
    counts, wanted = np.diff(pieces.bounds)[:-1], np.diff(document_starts)
    fits = counts == wanted
    given = np.full(document_starts[-1] + 1, MISSING, dtype=np.int8)
    given[:-1][np.repeat(fits, wanted)] = numbers[:-1][np.repeat(fits, counts)]
    return given

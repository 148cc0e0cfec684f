"""The one form in which every stage sees text."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from polcli.arrays import Ints, owners
from polcli.hashing import MISSING
from polcli.text.tagger import TAGS, Tag, window
from polcli.text.vocabulary import BREAK, Kind, Vocabulary

_TAGGED_AT_ONCE = 50_000  # tagging takes 200 bytes a token while it lasts


@dataclass(frozen=True)
class Batch:
    """Many documents as one flat array of token types.

    A BREAK stands before each sentence and after the last, so no window or phrase runs on into the next.
    An empty document is a lone BREAK.
    """

    vocabulary: Vocabulary
    tokens: Ints
    document_starts: Ints  # the position of each document's first BREAK, then that of the closing one
    read_given_tags: Callable[[], Ints] | None = None

    def __len__(self) -> int:
        return len(self.document_starts) - 1

    @cached_property
    def kinds(self) -> Ints:
        return self.vocabulary.kinds.take(self.tokens)

    @cached_property
    def sentence_starts(self) -> Ints:
        return np.flatnonzero(self.tokens == BREAK)

    @cached_property
    def first_sentences(self) -> Ints:
        return np.searchsorted(self.sentence_starts, self.document_starts)

    @cached_property
    def sentence_of(self) -> Ints:
        """For each position, its sentence."""
        return owners(np.diff(self.sentence_starts, append=len(self.tokens)))

    @cached_property
    def document_of(self) -> Ints:
        """For each position but the last, its document."""
        return owners(np.diff(self.document_starts))

    @property
    def sentence_counts(self) -> Ints:
        return np.diff(self.first_sentences)

    @property
    def token_counts(self) -> Ints:
        return np.diff(self.document_starts) - self.sentence_counts

    @cached_property
    def word_counts(self) -> Ints:
        others = np.searchsorted(np.flatnonzero(self.kinds != Kind.WORD), self.document_starts)
        return np.diff(self.document_starts) - np.diff(others)

    @cached_property
    def _given_tags(self) -> Ints | None:
        return self.read_given_tags() if self.read_given_tags else None

    @property
    def is_tagged(self) -> bool:
        return self.vocabulary.tagger is not None

    def tags(self, positions: Ints) -> Ints:
        """Parts of speech. No tag depends on another, so only those asked for are worked out."""
        if self._given_tags is None:
            return self._guess_tags(positions)
        tags: Ints = self._given_tags[positions]
        missing = np.flatnonzero(tags == MISSING)
        if len(missing):
            tags[missing] = self._guess_tags(positions[missing])
        return tags

    def _guess_tags(self, positions: Ints) -> Ints:
        tagger = self.vocabulary.tagger
        if tagger is None:
            return np.where(self.kinds[positions] == Kind.WORD, Tag.X, Tag.PUNCT)
        return tagger.choose(*self.vocabulary.votes(window(self.tokens, positions)))

    def quote(self, start: int, end: int) -> str:
        """The tokens from `start` up to `end`, as the writer spelled them."""
        spellings = self.vocabulary.spellings
        return " ".join(spellings[token] for token in self.tokens[start:end].tolist() if token != BREAK)

    def token_lines(self) -> list[list[str]]:
        """For each document, a string of tokens for each sentence."""
        vocabulary = self.vocabulary
        spellings = vocabulary.table("spellings", lambda new: np.array(vocabulary.spellings[new], dtype=object))
        return self._lines(spellings.take(self.tokens).tolist())

    def tag_lines(self) -> list[list[str]]:
        parts = np.array_split(np.arange(len(self.tokens)), 1 + len(self.tokens) // _TAGGED_AT_ONCE)
        tags = np.concatenate(list(map(self.tags, parts)))
        return self._lines(np.array(TAGS, dtype=object).take(tags).tolist())

    def _lines(self, items: list[str]) -> list[list[str]]:
        starts = self.sentence_starts.tolist()
        sentences = [" ".join(items[start + 1 : end]) for start, end in pairwise(starts)]
        bounds = pairwise(self.first_sentences.tolist())
        return [sentences[first:last] if sentences[first] else [] for first, last in bounds]

# cython: boundscheck=False, wraparound=False
"""The one form in which every stage sees text."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import cython
import numpy as np

from polcli.arrays import Bools, Hashes, Ints, end_to_end, owners, view
from polcli.hashing import MISSING, hash_neighbours, mix
from polcli.text.cut import Cut
from polcli.text.sides import Sides, sides_of
from polcli.text.spelling import Kind
from polcli.text.tagger import TAGS, Tag
from polcli.text.vocabulary import BREAK, Vocabulary

_TAGGED_AT_ONCE = 500_000
_BREAK = cython.declare(cython.int, BREAK)


@dataclass(frozen=True)
class Batch:
    """Many documents as one flat array of token types.

    A BREAK stands before each sentence and after the last, so no window or phrase runs on into the next.
    An empty document is a lone BREAK.
    """

    vocabulary: Vocabulary
    tokens: Ints
    document_starts: Ints  # the position of each document's first BREAK, then that of the closing one
    locate: Callable[[], tuple[Ints, Ints]]
    read_given_tags: Callable[[], Ints] | None = None
    read_texts: Callable[[], Sequence[str]] = tuple

    def __len__(self) -> int:
        return len(self.document_starts) - 1

    @cached_property
    def offsets(self) -> tuple[Ints, Ints]:
        """Each token's start and end in its text as written; MISSING for given tokens that are not the text's."""
        return self.locate()

    def written(self, starts: Ints, ends: Ints) -> tuple[Ints, Ints]:
        """Where these ranges of tokens start and end in their texts as written, less a last hyphen."""
        return self.offsets[0][starts], self.offsets[1][ends - 1] - self.vocabulary.is_hyphenated[self.tokens[ends - 1]]

    def without(self, cut: Cut) -> Batch:
        """The other tokens, which still know where they stand."""
        kept = cut.kept
        return Batch(
            self.vocabulary,
            self.tokens[kept],
            cut.moved(self.document_starts).astype(np.intp),
            lambda: (self.offsets[0][kept], self.offsets[1][kept]),
            self.read_given_tags and (lambda: np.asarray(self._given_tags)[kept]),
            self.read_texts,
        )

    @cached_property
    def sides(self) -> Sides:
        """The ranges of tokens that are pros or cons."""
        found = sides_of(self.read_texts())
        if not len(found.sign):
            return found
        words, width = np.flatnonzero(self.tokens != BREAK), int(found.end.max()) + 2
        places = self.document_of[words] * width + self.offsets[0][words].clip(0, width - 1)
        first, last = (np.searchsorted(places, found.document * width + edge) for edge in (found.start, found.end))
        words = end_to_end(words, 0)
        starts, ends = (np.where(first < last, edge, 0) for edge in (words[first], words[last - 1] + 1))
        return found._replace(start=starts, end=ends)

    def cut(self, starts: Ints, ends: Ints) -> Cut:
        return Cut(self.tokens, self.document_starts, starts, ends)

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
        is_word: cython.uchar[::1] = view(self.vocabulary.kinds == Kind.WORD, np.bool_)
        tokens: cython.int[::1] = view(self.tokens, np.int32)
        starts: cython.int[::1] = view(self.document_starts, np.int32)
        result = np.zeros(len(self), dtype=np.int32)
        counts: cython.int[::1] = result.data
        for document in range(len(counts)):
            count: cython.int = 0
            for position in range(starts[document], starts[document + 1]):
                count += is_word[tokens[position]]
            counts[document] = count
        return result

    def text_hashes(self) -> Hashes:
        """For each document, one that its copies share, whatever their case, spacing and numbers."""
        words, hashes = self.vocabulary.words, self.vocabulary.word_hashes
        but_numbers = self.vocabulary.table("numbers", lambda new: hashes[new] * _are_words(words[new]))
        pairs = mix(hash_neighbours(but_numbers, self.tokens))
        return np.add.reduceat(pairs, self.document_starts[: len(self)])

    @property
    def is_tagged(self) -> bool:
        return self.vocabulary.tagger is not None

    @cached_property
    def _given_tags(self) -> Ints | None:
        return self.read_given_tags() if self.read_given_tags else None

    def tags(self, positions: Ints) -> Ints:
        """Parts of speech. No tag depends on another, so only those asked for are worked out."""
        if self._given_tags is None:
            return self._guess_tags(positions)
        tags: Ints = self._given_tags[positions]
        missing = np.flatnonzero(tags == MISSING)
        tags[missing] = self._guess_tags(positions[missing])
        return tags

    def all_tags(self) -> Ints:
        firsts = range(0, len(self.tokens), _TAGGED_AT_ONCE)
        return np.concatenate([self.tags(np.arange(at, min(at + _TAGGED_AT_ONCE, len(self.tokens)))) for at in firsts])

    def _guess_tags(self, positions: Ints) -> Ints:
        if self.vocabulary.votes and len(positions):
            return self.vocabulary.votes.tags(self.tokens, positions)
        return np.where(self.vocabulary.kinds[self.tokens[positions]] == Kind.WORD, Tag.X, Tag.PUNCT).astype(np.int8)

    def quote(self, start: int, end: int) -> str:
        """The tokens from `start` up to `end`, as the writer spelled them."""
        spellings = self.vocabulary.spellings
        return " ".join([spellings[token] for token in self.tokens[start:end].tolist() if token != BREAK])

    def sentence_spans(self) -> list[list[tuple[int, int]]]:
        """For each document, where each sentence starts and ends in the text as written."""
        (starts, ends), breaks = self.offsets, self.sentence_starts
        filled = np.flatnonzero(np.diff(breaks) > 1)
        found = list(zip(starts[breaks[filled] + 1].tolist(), ends[breaks[filled + 1] - 1].tolist(), strict=True))
        bounds = np.searchsorted(filled, self.first_sentences).tolist()
        return [found[bounds[document] : bounds[document + 1]] for document in range(len(self))]

    def token_lines(self) -> list[list[str]]:
        """For each document, a string of tokens for each sentence."""
        return self._lines(self.vocabulary.spellings, self.tokens)

    def tag_lines(self) -> list[list[str]]:
        return self._lines(TAGS, self.all_tags())

    def _lines(self, names: list[str], numbers: Ints) -> list[list[str]]:
        number_at: cython.int[::1] = view(numbers, np.int32)
        tokens: cython.int[::1] = view(self.tokens, np.int32)
        starts: cython.int[::1] = view(self.document_starts, np.int32)
        documents = []
        sentence: list[str] = []
        for document in range(len(starts) - 1):
            lines = []
            for position in range(starts[document] + 1, starts[document + 1] + 1):
                if tokens[position] != _BREAK:
                    sentence.append(names[number_at[position]])
                elif sentence:
                    lines.append(" ".join(sentence))
                    sentence = []
            documents.append(lines)
        return documents


def _are_words(words: list[str]) -> Bools:
    return np.array([not word.isdigit() for word in words], dtype=np.bool_)

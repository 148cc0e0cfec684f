"""Token types: each distinct spelling gets a number, and is examined once."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from enum import IntEnum
from itertools import count, islice
from typing import Any

import numpy as np
from numpy.typing import NDArray

from polcli.arrays import Bools, Growing, Hashes, Ints
from polcli.hashing import MISSING, hash_strings
from polcli.text.language import Language
from polcli.text.spelling import BREAK_MARK, CLOSERS, SENTENCE_ENDS, words_of
from polcli.text.tagger import TAGS, WINDOW, load_tagger

BREAK = 0
_PAUSES = frozenset(",;:()[]{}-–—|•")


class Kind(IntEnum):
    WORD = 0
    SYMBOL = 1
    CLOSER = 2
    PAUSE = 3  # this and those after it end a clause
    END = 4
    BREAK = 5


def _kind(word: str) -> Kind:
    if word in _PAUSES:
        return Kind.PAUSE
    if word == BREAK_MARK:
        return Kind.BREAK
    if word[:1] in SENTENCE_ENDS:
        return Kind.END
    if word in CLOSERS:
        return Kind.CLOSER
    return Kind.WORD if word[0].isalnum() or (word[1:2].isalpha() and word[0] in "'<") else Kind.SYMBOL


def kinds_of(words: Sequence[str]) -> Ints:
    kinds = np.full(len(words), Kind.WORD, dtype=np.uint8)
    others = np.flatnonzero(~np.fromiter(map(str.isalnum, words), bool)).tolist()
    kinds[others] = [_kind(words[index]) for index in others]
    return kinds


def _are_capitalised(spellings: list[str]) -> Bools:
    return np.fromiter(map(str.istitle, spellings), bool) & (np.fromiter(map(len, spellings), int) > 1)


class Vocabulary:
    def __init__(self, language: Language) -> None:
        self.language = language
        self.tagger = load_tagger(language.tagger_file) if language.tagger_file else None
        self.spellings: list[str] = []
        self.words: list[str] = []
        self._numbers: dict[str, int] = defaultdict(count().__next__)
        self._tables: dict[object, Growing] = {}
        self._votes = Growing(np.zeros((0, len(WINDOW), len(TAGS)), dtype=np.int16))
        self.number([BREAK_MARK])

    def __len__(self) -> int:
        return len(self.spellings)

    def number(self, tokens: Sequence[str]) -> Ints:
        """The type of each token."""
        types = np.fromiter(map(self._numbers.__getitem__, tokens), dtype=np.intp, count=len(tokens))
        if new := list(islice(reversed(self._numbers), len(self._numbers) - len(self)))[::-1]:
            self.spellings += new
            self.words += words_of(new, self.language, self.tagger.known if self.tagger else lambda words: set())
        return types

    def table(self, owner: object, describe: Callable[[slice], NDArray[Any]]) -> NDArray[Any]:
        """`owner`'s array with a row for each type. `describe` makes the rows of types that it has not seen."""
        table = self._tables.get(owner)
        if table is None:
            table = self._tables[owner] = Growing(describe(slice(0, len(self))))
        elif len(table.values) < len(self):
            table.extend(describe(slice(len(table.values), len(self))))
        return table.values

    def votes(self, types: Ints) -> tuple[Ints, Ints]:
        """The tagger's votes, and each type's row of them. Rules ask for few tags, so a row is made on first use."""
        row_of = self.table("votes", lambda new: np.full(new.stop - new.start, MISSING))
        rows = row_of.take(types)
        if self.tagger and len(new := np.unique(types[rows == MISSING]).tolist()):
            row_of[new] = len(self._votes.values) + np.arange(len(new))
            self._votes.extend(self.tagger.votes([self.spellings[n] for n in new], [self.words[n] for n in new]))
            rows = row_of.take(types)
        return self._votes.values, rows

    @property
    def kinds(self) -> Ints:
        return self.table("kinds", lambda new: kinds_of(self.words[new]))

    @property
    def word_hashes(self) -> Hashes:
        return self.table("words", lambda new: hash_strings(self.words[new]))

    @property
    def is_capitalised(self) -> Bools:
        return self.table("capitalised", lambda new: _are_capitalised(self.spellings[new]))

    def is_word(self, word: str) -> Bools:
        return self.table(("is", word), lambda new: self.word_hashes[new] == hash_strings([word]))

    @property
    def stem_hashes(self) -> Hashes:
        return self.table("stems", lambda new: hash_strings(self.stems(new)))

    def stems(self, types: slice) -> list[str]:
        return list(map(self.language.stem, self.words[types]))

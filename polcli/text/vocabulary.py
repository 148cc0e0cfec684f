# cython: boundscheck=False, wraparound=False
"""Token types: each distinct spelling gets a number, and is examined once."""

from collections.abc import Callable, Iterable
from typing import Any

import cython
import numpy as np
from numpy.typing import NDArray

from polcli.arrays import Bools, Growing, Hashes, Ints, offsets, view
from polcli.hashing import HashTable, hash_strings
from polcli.text.language import Language
from polcli.text.markup import BREAK_MARK
from polcli.text.spelling import are_capitalised, are_hyphenated, kinds_of, words_of
from polcli.text.tagger import Votes, load_tagger

BREAK = 0
_ALL_BITS = cython.declare(cython.ulonglong, 0xFFFFFFFFFFFFFFFF)
_ODD = cython.declare(cython.ulonglong, 0x9E3779B97F4A7C15)


class Vocabulary:
    def __init__(self, language: Language) -> None:
        self.language = language
        self.tagger = load_tagger(language.tagger_name) if language.tagger_name else None
        self.spellings: list[str] = []
        self.words: list[str] = []
        self.votes = Votes(self.tagger, self.spellings, self.words) if self.tagger else None
        self.characters = 0  # in all the spellings
        self._types = HashTable()
        self._tables: dict[object, Growing] = {}
        self.number([BREAK_MARK])

    def __len__(self) -> int:
        return len(self.spellings)

    def number(self, spellings: list[str]) -> Ints:
        """The type of each."""
        bounds = offsets(np.fromiter(map(len, spellings), dtype=np.intp, count=len(spellings)))
        return self.number_spans("".join(spellings), bounds[: len(spellings)], bounds[1:])

    def number_spans(self, text: str, span_starts: Ints, span_ends: Ints) -> Ints:
        """The type of each span of the text. Only a new one is made into a string."""
        starts: cython.int[::1] = view(span_starts, np.int32)
        ends: cython.int[::1] = view(span_ends, np.int32)
        hashes: cython.ulonglong[::1] = np.zeros(len(starts), dtype=np.uint64).data
        for index in range(len(starts)):
            value: cython.ulonglong = 0
            for position in range(starts[index], ends[index]):
                value = (value ^ value >> 32 ^ ord(text[position]) + 1) * _ODD & _ALL_BITS
            hashes[index] = value
        types, firsts = self._types.intern(np.asarray(hashes))
        new: cython.int[::1] = firsts.data
        spellings = [text[starts[new[number]] : ends[new[number]]] for number in range(len(new))]
        self.characters += sum(map(len, spellings))
        self.spellings += spellings
        self.words += words_of(spellings, self.language, self.tagger.known if self.tagger else lambda words: set())
        return types

    def table(self, owner: object, describe: Callable[[slice], NDArray[Any]]) -> NDArray[Any]:
        """`owner`'s array with a row for each type. `describe` makes the rows of types that it has not seen."""
        table = self._tables.get(owner)
        if table is None:
            table = self._tables[owner] = Growing(describe(slice(0, len(self))))
        elif len(table.values) < len(self):
            table.extend(describe(slice(len(table.values), len(self))))
        return table.values

    @property
    def kinds(self) -> Ints:
        return self.table("kinds", lambda new: kinds_of(self.words[new]))

    @property
    def word_hashes(self) -> Hashes:
        return self.table("words", lambda new: hash_strings(self.words[new]))

    @property
    def is_capitalised(self) -> Bools:
        return self.table("capitalised", lambda new: are_capitalised(self.spellings[new]))

    @property
    def is_hyphenated(self) -> Bools:
        """To the next word, as the "well-" of "well-made" is."""
        return self.table("hyphenated", lambda new: are_hyphenated(self.spellings[new]))

    @property
    def is_clitic(self) -> Bools:
        clitics = self.language.clitics
        return self.table("clitics", lambda new: np.array([each.lower() in clitics for each in self.spellings[new]]))

    def is_among(self, words: Iterable[str]) -> Bools:
        key = frozenset(words)  # NumPy 2.0's look-up table overflows on hashes, so they are sorted
        return self.table(key, lambda new: np.isin(self.word_hashes[new], hash_strings(list(key)), kind="sort"))

    def is_listed(self, name: str) -> Bools:
        """In that list of the language's parts.tsv."""
        return self.is_among(self.language.parts.get(name, ()))

    def is_word(self, word: str) -> Bools:
        return self.table(("is", word), lambda new: self.word_hashes[new] == hash_strings([word]))

    @property
    def stems(self) -> NDArray[np.object_]:
        return self.table("stems", lambda new: np.array(self._stemmed(self.words[new]), dtype=object))

    @property
    def stem_hashes(self) -> Hashes:
        return self.table("stem hashes", lambda new: hash_strings(self.stems[new].tolist()))

    def _stemmed(self, words: list[str]) -> list[str]:
        stems = {word: self.language.stem(word) for word in set(words)}
        return [stems[word] for word in words]

"""The nodes that are not documents: words, pairs of words and lexicon phrases, each plain or negated."""

from collections import defaultdict

import numpy as np

from polcli.arrays import Bools, Growing, Hashes, Ints
from polcli.hashing import HashTable, combine, hash_strings
from polcli.text.batch import Batch

_NEGATION = hash_strings(["<negated>"])


def word_keys(batch: Batch) -> Hashes:
    """For each position. Words that two languages spell alike are different nodes."""
    vocabulary, language = batch.vocabulary, batch.vocabulary.language
    hashes = vocabulary.stem_hashes if language.matches_stems else vocabulary.word_hashes
    return in_language(hashes.take(batch.tokens), language.code)


def in_language(hashes: Hashes, code: str) -> Hashes:
    return combine(hashes, hash_strings([code]))


class Terms:
    """Numbers the terms. With `keeps_names`, it remembers a spelling for each plain word.

    Pairs far outnumber the rest, and are never seeds, so they are numbered apart: -1, -2 and so on.
    """

    def __init__(self, keeps_names: bool) -> None:
        self._table = HashTable()
        self._pairs = HashTable()
        self._is_negated = Growing(np.zeros(0, dtype=bool))
        self._keeps_names = keeps_names
        self.names: defaultdict[str, dict[int, str]] = defaultdict(dict)  # by language, then by term

    def __len__(self) -> int:
        """Without the pairs."""
        return len(self._table)

    @property
    def is_negated(self) -> Bools:
        return self._is_negated.values

    def number(self, keys: Hashes, negated: Bools | bool = False) -> Ints:
        terms, new = self._table.intern(keys + _NEGATION * negated)
        self._is_negated.extend(np.broadcast_to(negated, len(keys))[new])
        return terms

    def number_pairs(self, keys: Hashes, negated: Bools) -> Ints:
        return -1 - self._pairs.intern(keys + _NEGATION * negated)[0]

    def forget_pairs(self) -> int:
        """Returns how many there were."""
        count, self._pairs = len(self._pairs), HashTable()
        return count

    def name(self, batch: Batch, positions: Ints) -> None:
        """Of the words that share a stem, the first in the alphabet names the term."""
        if not self._keeps_names:
            return
        types, firsts = np.unique(batch.tokens[positions], return_index=True)
        names, words = self.names[batch.vocabulary.language.code], batch.vocabulary.words
        terms = self.number(word_keys(batch)[positions[firsts]])
        for term, word in zip(terms.tolist(), map(words.__getitem__, types.tolist()), strict=True):
            if word.isalpha():
                names[term] = min(word, names.get(term, word))

"""A linear part-of-speech tagger that looks only at the words around a token."""

from collections.abc import Sequence
from enum import IntEnum
from functools import cache, cached_property
from importlib.resources import files
from itertools import compress

import numpy as np

from polcli.arrays import Hashes, Ints
from polcli.hashing import MISSING, HashTable, combine, hash_spans, hash_strings, pack


class Tag(IntEnum):
    """The Universal Dependencies parts of speech."""

    ADJ, ADP, ADV, AUX, CCONJ, DET, INTJ, NOUN, NUM, PART, PRON, PROPN, PUNCT, SCONJ, SYM, VERB, X = range(17)


TAGS = [tag.name for tag in Tag]
WINDOW = (-2, -1, 0, 1, 2)
_SUFFIX_BYTES = (1, 2, 3, 4, 5)
_PREFIX_BYTES = (1, 2, 3, 4)


def tag_set(*tags: Tag) -> int:
    """The tags as bits."""
    return sum(1 << tag for tag in set(tags))


def window(tokens: Ints, positions: Ints) -> Ints:
    """A row of types for each offset of WINDOW. Type 0 is the sentence break, and hides what lies behind it."""
    far_left, left, middle, right, far_right = (tokens.take(positions + step, mode="clip") for step in WINDOW)
    return np.array([far_left * (left != 0), left, middle, right, far_right * (right != 0)])


def _shape(spelling: str) -> int:
    if not spelling.isalpha():
        return 4 + spelling[0].isdigit() + 2 * spelling[0].isalpha() + 4 * spelling.endswith("-")
    return 1 if spelling.islower() else 2 if spelling.istitle() else 3


def features(spellings: Sequence[str], words: Sequence[str]) -> Hashes:
    """A row for each type: its word, shape, suffixes and prefixes."""
    data, starts, lengths = pack(words)
    columns = [
        hash_spans(data, starts, lengths),
        np.array(list(map(_shape, spellings)), dtype=np.uint64) << np.uint64(56),
    ]
    for size in _SUFFIX_BYTES:
        kept = np.minimum(lengths, size)
        columns.append(hash_spans(data, starts + lengths - kept, kept))
    columns += [hash_spans(data, starts, np.minimum(lengths, size)) for size in _PREFIX_BYTES]
    columns.append(combine(columns[0], columns[1]))
    return np.column_stack([column * np.uint64(2 * number + 1) for number, column in enumerate(columns)])


class Tagger:
    def __init__(self, file_name: str) -> None:
        self._file = files("polcli.text") / file_name

    def _load(self, name: str) -> np.ndarray:
        with self._file.open("rb") as file:
            array: np.ndarray = np.load(file)[name]
        return array

    @cached_property
    def _features(self) -> HashTable:
        return HashTable(self._load("features"))

    @cached_property
    def _weights(self) -> Ints:
        """By feature, place in the window and tag. The last row is zeros, for unknown features."""
        return self._load("weights")

    def known(self, words: list[str]) -> set[str]:
        """Those that the treebank has."""
        return set(compress(words, self._features.find(hash_strings(words)) != MISSING))

    def votes(self, spellings: Sequence[str], words: Sequence[str]) -> Ints:
        """For each type, what it adds to each tag's score from each place in the window."""
        rows = self._features.find(features(spellings, words).T.ravel()).reshape(-1, len(words))
        votes = np.zeros((len(words), len(WINDOW), len(TAGS)), dtype=np.int16)
        for feature in rows:
            votes += self._weights.take(feature, axis=0)
        return votes

    @staticmethod
    def choose(votes: Ints, types: Ints) -> Ints:
        rows = votes.reshape(-1, len(TAGS))
        scores = rows.take(types[0] * len(WINDOW), axis=0)
        for place in range(1, len(WINDOW)):
            scores += rows.take(types[place] * len(WINDOW) + place, axis=0)
        best: Ints = scores.argmax(axis=1)
        return best


@cache
def load_tagger(file_name: str) -> Tagger:
    return Tagger(file_name)

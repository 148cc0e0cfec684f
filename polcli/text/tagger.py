# cython: boundscheck=False, wraparound=False
"""A linear part-of-speech tagger that looks only at the words around a token."""

from collections.abc import Sequence
from enum import IntEnum
from functools import cache
from importlib import import_module
from itertools import compress
from pathlib import Path

import cython
import numpy as np

from polcli.arrays import Growing, Hashes, Ints, preload, view
from polcli.hashing import MISSING, HashTable, combine, hash_spans, hash_strings, pack


class Tag(IntEnum):
    """The Universal Dependencies parts of speech."""

    ADJ, ADP, ADV, AUX, CCONJ, DET, INTJ, NOUN, NUM, PART, PRON, PROPN, PUNCT, SCONJ, SYM, VERB, X = range(17)


TAGS = [tag.name for tag in Tag]
WINDOW = (-2, -1, 0, 1, 2)
_LONGEST_SUFFIX = cython.declare(cython.Py_ssize_t, 5)  # in bytes
_LONGEST_PREFIX = cython.declare(cython.Py_ssize_t, 4)
_FEATURES = 3 + _LONGEST_SUFFIX + _LONGEST_PREFIX


def tag_set(*tags: Tag) -> int:
    """The tags as bits."""
    return sum(1 << tag for tag in set(tags))


@cython.cfunc
def _shape(spelling: str) -> cython.int:
    if not spelling.isalpha():
        return 4 + spelling[0].isdigit() + 2 * spelling[0].isalpha() + 4 * spelling.endswith("-")
    return 1 if spelling.islower() else 2 if spelling.istitle() else 3


def features(spellings: Sequence[str], words: Sequence[str]) -> Hashes:
    """A row for each type: its word, shape, suffixes, prefixes, and word with shape."""
    data, word_starts, word_ends = pack(words)
    starts: cython.int[::1] = view(word_starts, np.int32)
    ends: cython.int[::1] = view(word_ends, np.int32)
    spans: cython.int[:, :, ::1] = np.zeros((2, len(words), _FEATURES), dtype=np.int32).data
    for word in range(len(starts)):
        start, end = starts[word], ends[word]
        spans[0, word, 0], spans[1, word, 0] = start, end
        for size in range(1, _LONGEST_SUFFIX + 1):
            spans[0, word, 1 + size], spans[1, word, 1 + size] = max(end - size, start), end
        for size in range(1, _LONGEST_PREFIX + 1):
            column: cython.Py_ssize_t = 1 + _LONGEST_SUFFIX + size
            spans[0, word, column], spans[1, word, column] = start, min(start + size, end)
    rows = hash_spans(data, *np.asarray(spans).reshape(2, -1)).reshape(-1, _FEATURES)
    rows[:, 1] = np.array([_shape(spelling) for spelling in spellings], dtype=np.uint64) << np.uint64(56)
    rows[:, _FEATURES - 1] = combine(rows[:, 0], rows[:, 1])
    rows *= 2 * np.arange(_FEATURES, dtype=np.uint64) + 1
    return rows


class Tagger:
    def __init__(self, name: str) -> None:
        folder = Path(import_module("polcli.text").__path__[0]) / name
        self._features = HashTable(np.load(folder / "features.npy"))
        # By feature, place in the window and tag. Mapped, since a small job reads few of them.
        self._weights = np.asarray(np.load(folder / "weights.npy", mmap_mode="c"))

    def known(self, words: list[str]) -> set[str]:
        """Those that the treebank has."""
        return set(compress(words, self._features.find(hash_strings(words)) != MISSING))

    def votes(self, spellings: Sequence[str], words: Sequence[str]) -> Ints:
        """For each type, the sum of its features' weights."""
        found: cython.int[:, ::1] = self._features.find(features(spellings, words).ravel()).reshape(len(words), -1).data
        weights: cython.schar[:, ::1] = self._weights.reshape(len(self._weights), -1).data
        result = np.zeros((len(words), weights.shape[1]), dtype=np.int16)
        sums: cython.short[:, ::1] = result.data
        for word in range(len(found)):
            for column in range(found.shape[1]):
                feature = found[word, column]
                if feature >= 0:
                    for vote in range(sums.shape[1]):
                        sums[word, vote] += weights[feature, vote]
        return result.reshape(len(words), len(WINDOW), len(TAGS))


@cache
def load_tagger(name: str) -> Tagger:
    return Tagger(name)


class Votes:
    """What each type of a vocabulary adds to each tag's score, from each place in the window.

    Rules ask for few tags, so a type's votes are summed on first use.
    """

    def __init__(self, tagger: Tagger, spellings: list[str], words: list[str]) -> None:
        """The lists are the vocabulary's own, and grow with it."""
        self._tagger, self._spellings, self._words = tagger, spellings, words
        self._rows = Growing(np.zeros(0, dtype=np.int32))  # for each type; MISSING until its votes are summed
        self._votes = Growing(np.zeros((0, len(WINDOW), len(TAGS)), dtype=np.int16))

    def tags(self, tokens: Ints, positions: Ints) -> Ints:
        """At these positions of a row of types: the tag with most votes, and of equals the first."""
        rows: cython.int[:, ::1] = self._rows_of(windows(tokens, positions)).data
        votes: cython.short[:, :, ::1] = self._votes.values.data
        result = np.empty(len(rows), dtype=np.int8)
        tags: cython.schar[::1] = result.data
        preload(votes, look_ups=len(rows))
        for index in range(len(rows)):
            a, b, c, d, e = rows[index, 0], rows[index, 1], rows[index, 2], rows[index, 3], rows[index, 4]
            best: cython.int = -(1 << 30)
            for tag in range(votes.shape[2]):
                score: cython.short = votes[a, 0, tag] + votes[b, 1, tag] + votes[c, 2, tag]
                score += votes[d, 3, tag] + votes[e, 4, tag]
                ranked: cython.int = 32 * score + 31 - tag  # the tag rides in the low bits, so there is no branch
                best = max(best, ranked)
            tags[index] = 31 - (best & 31)
        return result

    def _rows_of(self, types: Ints) -> Ints:
        self._rows.extend(np.full(len(self._words) - len(self._rows.values), MISSING, dtype=np.int32))
        row_of: cython.int[::1] = self._rows.values.data
        rows: cython.int[::1] = types.ravel().data
        known: cython.int = len(self._votes.values)
        new: list[int] = []
        for index in range(len(rows)):
            if row_of[rows[index]] < 0:
                row_of[rows[index]] = known + len(new)
                new.append(rows[index])
            rows[index] = row_of[rows[index]]
        if new:
            self._votes.extend(self._tagger.votes([self._spellings[n] for n in new], [self._words[n] for n in new]))
        return types


def windows(types: Ints, places: Ints) -> Ints:
    """For each place, the types of WINDOW around it. Type 0 is the sentence break, and hides what lies behind it."""
    tokens: cython.int[::1] = view(types, np.int32)
    positions: cython.int[::1] = view(places, np.int32)
    result = np.empty((len(positions), len(WINDOW)), dtype=np.int32)
    rows: cython.int[:, ::1] = result.data
    for index in range(len(positions)):
        at = positions[index]
        left = tokens[at - 1] if at > 0 else 0
        right = tokens[at + 1] if at + 1 < len(tokens) else 0
        rows[index, 0], rows[index, 1], rows[index, 2] = tokens[at - 2] if left else 0, left, tokens[at]
        rows[index, 3], rows[index, 4] = right, tokens[at + 2] if right else 0
    return result

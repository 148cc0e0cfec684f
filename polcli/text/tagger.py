# cython: boundscheck=False, wraparound=False
"""A linear part-of-speech tagger that looks only at the words around a token."""

from collections.abc import Sequence
from enum import IntEnum
from functools import cache
from importlib import import_module
from itertools import compress
from pathlib import Path
from typing import Any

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
_TAG_COUNT = cython.declare(cython.Py_ssize_t, len(TAGS))
_ROW = cython.declare(cython.Py_ssize_t, len(WINDOW) * len(TAGS))  # a type's votes, by place and then by tag
_FIRST_VOTE_ROWS = 256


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
    data, starts, lengths = pack(words)
    word_starts: cython.Py_ssize_t[::1] = view(starts, np.intp)
    word_lengths: cython.Py_ssize_t[::1] = view(lengths, np.intp)
    spans: cython.Py_ssize_t[:, :, ::1] = np.zeros((2, len(words), _FEATURES), dtype=np.intp).data
    for word in range(len(word_starts)):
        start, length = word_starts[word], word_lengths[word]
        spans[0, word, 0], spans[1, word, 0] = start, length
        for size in range(1, _LONGEST_SUFFIX + 1):
            spans[0, word, 1 + size], spans[1, word, 1 + size] = start + max(length - size, 0), min(length, size)
        for size in range(1, _LONGEST_PREFIX + 1):
            column: cython.Py_ssize_t = 1 + _LONGEST_SUFFIX + size
            spans[0, word, column], spans[1, word, column] = start, min(length, size)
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
        self.weights = np.asarray(np.load(folder / "weights.npy", mmap_mode="c"))

    def known(self, words: list[str]) -> set[str]:
        """Those that the treebank has."""
        return set(compress(words, self._features.find(hash_strings(words)) != MISSING))

    def feature_rows(self, spellings: Sequence[str], words: Sequence[str]) -> Ints:
        """For each type, the row of `weights` of each of its features; MISSING for one that it never saw."""
        return self._features.find(features(spellings, words).ravel()).reshape(len(words), -1)


@cache
def load_tagger(name: str) -> Tagger:
    return Tagger(name)


@cython.final
@cython.cclass
class Votes:
    """What each type of a vocabulary adds to each tag's score, from each place in the window.

    Rules ask for few tags, so a type's votes are summed on first use.
    """

    _tagger: Tagger
    _spellings: list[str]
    _words: list[str]
    _type_features: Growing
    _type_rows: Growing
    _features: cython.int[:, ::1]
    _row_of: cython.int[::1]  # where its votes start; 0 until they are summed
    _weights: cython.schar[::1]
    _votes: cython.short[::1]
    _used: cython.Py_ssize_t

    def __init__(self, tagger: Tagger, spellings: list[str], words: list[str]) -> None:
        """The lists are the vocabulary's own, and grow with it."""
        self._tagger, self._spellings, self._words = tagger, spellings, words
        self._type_features = Growing(np.zeros((0, _FEATURES), dtype=np.int32))
        self._type_rows = Growing(np.zeros(0, dtype=np.int32))
        self._row_of = self._type_rows.values.data
        self._votes, self._used = np.zeros(_FIRST_VOTE_ROWS * _ROW, dtype=np.int16).data, _ROW

    @cython.cfunc
    def _catch_up(self) -> cython.void:
        known = len(self._row_of)
        self._type_features.extend(self._tagger.feature_rows(self._spellings[known:], self._words[known:]))
        self._type_rows.extend(np.zeros(len(self._words) - known, dtype=np.int32))
        self._features, self._row_of = self._type_features.values.data, self._type_rows.values.data
        self._weights = self._tagger.weights.ravel().data

    @cython.cfunc
    def _sum(self, token: cython.int) -> cython.void:
        row = self._used
        if row == len(self._votes):
            self._votes = np.pad(self._votes, (0, row)).data
        for column in range(self._features.shape[1]):
            feature: cython.Py_ssize_t = self._features[token, column]
            if feature >= 0:
                for vote in range(_ROW):
                    self._votes[row + vote] += self._weights[feature * _ROW + vote]
        self._row_of[token] = row
        self._used += _ROW

    @cython.cfunc
    @cython.exceptval(-1)
    def _row(self, token: cython.int) -> cython.int:
        if token >= len(self._row_of):
            self._catch_up()
        if not self._row_of[token]:
            self._sum(token)
        return self._row_of[token]

    @cython.cfunc
    @cython.exceptval(-1)
    def _winner(self, a: cython.int, b: cython.int, c: cython.int, d: cython.int, e: cython.int) -> cython.int:
        """The tag with most votes for the middle one of five types; of equals, the first."""
        first: cython.Py_ssize_t = self._row(a)
        second: cython.Py_ssize_t = self._row(b) + _TAG_COUNT
        third: cython.Py_ssize_t = self._row(c) + 2 * _TAG_COUNT
        fourth: cython.Py_ssize_t = self._row(d) + 3 * _TAG_COUNT
        fifth: cython.Py_ssize_t = self._row(e) + 4 * _TAG_COUNT
        best: cython.int = -(1 << 30)
        for tag in range(_TAG_COUNT):
            score: cython.short = self._votes[first + tag] + self._votes[second + tag] + self._votes[third + tag]
            score += self._votes[fourth + tag] + self._votes[fifth + tag]
            ranked: cython.int = 32 * score + 31 - tag  # the tag rides in the low bits, so the loop has no branch
            best = max(best, ranked)
        return 31 - (best & 31)


@cython.final
@cython.cclass
class Tags:
    """The parts of speech of a row of types. No tag depends on another, so only those asked for are worked out."""

    _votes: Votes
    _tokens: cython.int[::1]
    _tags: cython.schar[::1]

    def __init__(self, votes: Any, tokens: Ints, given: Ints) -> None:
        """`given` has MISSING where `votes` is to decide. If it has none, `votes` may be None."""
        self._votes, self._tokens, self._tags = votes, view(tokens, np.int32), view(given, np.int8)
        if votes is not None:
            preload(np.asarray(self._votes._votes)[: self._votes._used], self._votes._row_of, look_ups=len(tokens) // 5)

    @cython.ccall
    @cython.exceptval(-1)
    def at(self, position: cython.Py_ssize_t) -> cython.int:
        if self._tags[position] < 0:
            # Type 0 is the sentence break, which hides what lies behind it.
            left = self._tokens[position - 1] if position > 0 else 0
            right = self._tokens[position + 1] if position + 1 < len(self._tokens) else 0
            far_left = self._tokens[position - 2] if left else 0
            far_right = self._tokens[position + 2] if right else 0
            self._tags[position] = self._votes._winner(far_left, left, self._tokens[position], right, far_right)
        return self._tags[position]

    def all(self) -> Ints:
        for position in range(len(self._tokens)):
            self.at(position)
        return np.asarray(self._tags)

# cython: boundscheck=False, wraparound=False
"""An index of the places where a pattern is worth trying.

A pattern's anchor is a pair of its adjacent slots or, if it has none, one slot: the rarest. A word counts as rare if
few patterns use it. So "not worth the money" is tried only where "not worth" stands.
"""

from typing import NamedTuple

import cython
import numpy as np

from polcli.arrays import Bools, Floats, Ints, grouped, owners, preload, totals, view
from polcli.hashing import HashTable
from polcli.lexicon.patterns import FIRST_WORD_SLOT, NO_SLOT, Patterns

_ALL_BITS = cython.declare(cython.ulonglong, 0xFFFFFFFFFFFFFFFF)
_ODD = cython.declare(cython.ulonglong, 0x9E3779B97F4A7C15)
_SIEVE_BITS = cython.declare(cython.int, 19)


class Anchored(NamedTuple):
    words: Ints  # the word number of each token
    positions: Ints  # of each anchor
    anchors: Ints


@cython.cfunc
@cython.inline
def _pair_key(first: cython.ulonglong, second: cython.ulonglong) -> cython.ulonglong:
    return (first << 32 | second) * _ODD & _ALL_BITS


@cython.final
@cython.cclass
class Anchors:
    """The anchors are numbered: first the words, and after them the pairs."""

    places = cython.declare(object, visibility="readonly")  # for each variant, where its anchor starts
    widths = cython.declare(object, visibility="readonly")  # its slots: 1 or 2
    next_places = cython.declare(object, visibility="readonly")  # and its rarest slot besides
    variants = cython.declare(object, visibility="readonly")  # a run for each anchor
    bounds = cython.declare(object, visibility="readonly")  # of those runs
    _word_count: cython.int
    _pairs: HashTable
    _sieve: cython.uchar[::1]  # a bit for the top of each pair's key. It is small enough to stay in the cache

    def __init__(self, patterns: Patterns, word_count: int) -> None:
        self._word_count = word_count
        costs = _commonness(patterns, word_count)[patterns.slots]
        pair_costs = costs[:, : costs.shape[1] - 1] * costs[:, 1:]
        has_pair = pair_costs.min(axis=1) < np.inf
        self.places = np.where(has_pair, pair_costs.argmin(axis=1), costs.argmin(axis=1))
        costs = np.where(patterns.slots == NO_SLOT, np.inf, np.minimum(costs, 1e300))
        costs[np.arange(len(costs)), self.places] = costs[np.arange(len(costs)), self.places + has_pair] = 1e301
        self.next_places = costs.argmin(axis=1)
        self.widths = 1 + has_pair
        self._index(patterns, has_pair)

    def _index(self, patterns: Patterns, has_pair: Bools) -> None:
        """List every way to fill each anchor."""
        rows = np.arange(len(has_pair))
        first_slots: cython.int[::1] = view(patterns.slots[rows, self.places], np.int32)
        second_slots: cython.int[::1] = view(patterns.slots[rows, self.places + has_pair] * has_pair, np.int32)
        bounds: cython.int[::1] = view(patterns.slot_bounds, np.int32)
        words: cython.int[::1] = view(patterns.slot_words, np.int32)
        sizes = np.diff(patterns.slot_bounds)
        variants = owners(sizes[first_slots] * np.where(has_pair, sizes[second_slots], 1))
        result = np.zeros(len(variants), dtype=np.uint64)
        keys: cython.ulonglong[::1] = result.data  # of a pair; or a word's number
        self._sieve = np.zeros(1 << (_SIEVE_BITS - 3), dtype=np.uint8).data
        count: cython.Py_ssize_t = 0
        for variant in range(len(first_slots)):
            for first in range(bounds[first_slots[variant]], bounds[first_slots[variant] + 1]):
                if not second_slots[variant]:
                    keys[count] = words[first]
                    count += 1
                    continue
                for second in range(bounds[second_slots[variant]], bounds[second_slots[variant] + 1]):
                    keys[count] = _pair_key(words[first], words[second])
                    bit: cython.Py_ssize_t = keys[count] >> (64 - _SIEVE_BITS)
                    self._sieve[bit >> 3] |= 1 << (bit & 7)
                    count += 1
        anchors, is_pair, self._pairs = result.astype(np.int64), has_pair[variants], HashTable()
        anchors[is_pair] = self._word_count + self._pairs.intern(result[is_pair])[0]
        order, bounds_found = grouped(anchors, self._word_count + len(self._pairs))
        self.variants, self.bounds = variants[order].astype(np.int32), bounds_found.astype(np.int32)

    def find(self, type_words: Ints, types: Ints) -> Anchored:
        """In a row of types, given each type's word number."""
        word_of: cython.int[::1] = view(type_words, np.int32)
        tokens: cython.int[::1] = view(types, np.int32)
        bounds: cython.int[::1] = self.bounds.data
        sieve: cython.uchar[::1] = self._sieve
        words: cython.int[::1] = np.empty(len(tokens), dtype=np.int32).data
        positions: cython.int[::1] = np.empty(2 * len(tokens), dtype=np.int32).data
        anchors: cython.int[::1] = np.empty(2 * len(tokens), dtype=np.int32).data
        keys: cython.ulonglong[::1] = np.empty(len(tokens), dtype=np.uint64).data
        # Each position is written down, but kept only if it passes. A test would be guessed wrong too often.
        singles: cython.Py_ssize_t = 0
        preload(word_of, look_ups=len(tokens))
        for position in range(len(tokens)):
            words[position] = word_of[tokens[position]]
        for position in range(len(words)):
            positions[singles], anchors[singles] = position, words[position]
            singles += bounds[words[position]] < bounds[words[position] + 1]
        pairs: cython.Py_ssize_t = 0
        for position in range(len(words) - 1):
            key: cython.ulonglong = _pair_key(words[position], words[position + 1])
            positions[singles + pairs], keys[pairs] = position, key
            bit: cython.Py_ssize_t = key >> (64 - _SIEVE_BITS)
            pairs += sieve[bit >> 3] >> (bit & 7) & 1
        numbers: cython.int[::1] = self._pairs.find(np.asarray(keys)[:pairs]).data
        used: cython.Py_ssize_t = singles
        pair: cython.Py_ssize_t
        for pair in range(pairs):
            positions[used], anchors[used] = positions[singles + pair], self._word_count + numbers[pair]
            used += numbers[pair] >= 0
        preload(self.variants, self.bounds, look_ups=used)
        return Anchored(np.asarray(words), np.asarray(positions)[:used], np.asarray(anchors)[:used])


def _commonness(patterns: Patterns, word_count: int) -> Floats:
    """A guess at how often each slot is filled; infinite for a wildcard."""
    slot_count, slot_of = len(patterns.slot_bounds) - 1, owners(np.diff(patterns.slot_bounds))
    slot_uses = np.bincount(patterns.slots.ravel(), minlength=slot_count)
    word_uses = totals(patterns.slot_words, slot_uses[slot_of], word_count)
    commonness = 1 + totals(slot_of, word_uses[patterns.slot_words] ** 2, slot_count)
    commonness[:FIRST_WORD_SLOT] = np.inf
    return commonness

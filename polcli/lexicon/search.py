# cython: boundscheck=False, wraparound=False
"""Find every occurrence of every pattern in a row of words.

A pattern is tried only where its anchor stands: a pair of its adjacent slots or, if it has none, one slot. The anchor
is made of the words that the fewest other patterns use. In "not worth the money", that is "not worth".
"""

from collections.abc import Callable
from typing import NamedTuple

import cython
import numpy as np

from polcli.arrays import Bools, Ints, offsets, owners, sort_order, totals, view
from polcli.hashing import MISSING, HashTable, combine, hash_neighbours, hash_strings, mix
from polcli.lexicon.entries import NEGATORS, Role
from polcli.lexicon.patterns import ANY_WORD, EDGE, FIRST_TAG_SLOT, FIRST_WORD_SLOT, NO_SLOT, STEM_MARK, Patterns
from polcli.text.batch import Batch
from polcli.text.spelling import Kind
from polcli.text.vocabulary import Vocabulary

_FIRST_TAG_SLOT = cython.declare(cython.int, FIRST_TAG_SLOT)
_FIRST_WORD_SLOT = cython.declare(cython.int, FIRST_WORD_SLOT)


class Found(NamedTuple):
    words: Ints  # the word number of each token
    variants: Ints
    starts: Ints  # the position of the first word, which a wildcard may precede


@cython.final
@cython.cclass
class PatternSearch:
    """It never changes once it is made, so threads may share it."""

    _patterns: Patterns
    _listed: HashTable
    _word_count: cython.int
    _slots: cython.int[:, ::1]
    _slot_bounds: cython.int[::1]
    _slot_words: cython.int[::1]
    _lengths: cython.int[::1]
    _first_words: cython.int[::1]
    _entry_tags: cython.int[::1]
    _members: cython.uchar[:, ::1]  # a bit for each word
    _member_rows: cython.int[::1]  # for each slot
    _anchor_places: cython.int[::1]
    _word_hashes: np.ndarray
    _pairs: HashTable
    # The variants of each anchor, as runs of one array. The anchors are the words, and after them the pairs.
    _bounds: cython.int[::1]
    _variants: cython.int[::1]

    def __init__(self, patterns: Patterns, first_words: Ints, entry_tags: Ints) -> None:
        """For each variant: the place of its first word, and the tags that this may have, or 0 for any."""
        self._patterns, self._listed = patterns, HashTable(patterns.words)
        self._word_count = len(patterns.words) + len(Kind)  # an unlisted token is known by its kind
        self._slots, self._lengths = view(patterns.slots, np.int32), view((patterns.slots != NO_SLOT).sum(1), np.int32)
        self._slot_bounds, self._slot_words = view(patterns.slot_bounds, np.int32), view(patterns.slot_words, np.int32)
        self._first_words, self._entry_tags = view(first_words, np.int32), view(entry_tags, np.int32)
        self._word_hashes = mix(np.arange(1, self._word_count + 1, dtype=np.uint64))
        self._list_members()
        self._choose_anchors()

    def has_role(self, *roles: Role) -> Bools:
        """For each word number, whether the word has any of these roles on its own."""
        return np.append(self._patterns.word_roles & sum([1 << role for role in roles]) != 0, [False] * len(Kind))

    def _list_members(self) -> None:
        """A lone word is its own anchor, so only the slots of longer patterns need a row."""
        patterns = self._patterns
        needs_row = np.arange(len(self._slot_bounds) - 1) < FIRST_WORD_SLOT
        needs_row[patterns.slots[np.asarray(self._lengths) > 1]] = True
        members = np.zeros((needs_row.sum(), (self._word_count + 7) // 8), dtype=np.uint8)
        kinds = np.append(patterns.kinds, np.arange(len(Kind)))
        is_edge = (kinds >= Kind.PAUSE) | self.has_role(Role.AND, Role.CONTRAST)
        is_plain = (kinds == Kind.WORD) & ~self.has_role(*NEGATORS, Role.CONTRAST)
        members[EDGE] = np.packbits(is_edge, bitorder="little")
        members[[ANY_WORD, *range(FIRST_TAG_SLOT, FIRST_WORD_SLOT)]] = np.packbits(is_plain, bitorder="little")
        self._members, self._member_rows = members.data, view(np.cumsum(needs_row) * needs_row - 1, np.int32)
        for slot in range(len(self._member_rows)):
            if self._member_rows[slot] >= 0:
                for index in range(self._slot_bounds[slot], self._slot_bounds[slot + 1]):
                    word = self._slot_words[index]
                    self._members[self._member_rows[slot], word >> 3] |= 1 << (word & 7)

    def _choose_anchors(self) -> None:
        patterns = self._patterns
        slot_count, slot_of = len(self._member_rows), owners(np.diff(patterns.slot_bounds))
        slot_uses = np.bincount(patterns.slots.ravel(), minlength=slot_count)
        word_uses = totals(patterns.slot_words, slot_uses[slot_of], self._word_count)
        costs = totals(slot_of, word_uses[patterns.slot_words], slot_count)
        costs[:FIRST_WORD_SLOT] = np.inf
        costs = costs[patterns.slots]
        pair_costs = costs[:, : costs.shape[1] - 1] * costs[:, 1:]
        has_pair = pair_costs.min(axis=1) < np.inf
        self._anchor_places = view(np.where(has_pair, pair_costs.argmin(axis=1), costs.argmin(axis=1)), np.int32)
        variants, anchors, seconds = self._anchor_words(has_pair)
        paired = seconds != MISSING
        self._pairs = HashTable()
        pairs, _ = self._pairs.intern(combine(self._word_hashes[anchors[paired]], self._word_hashes[seconds[paired]]))
        anchors[paired] = self._word_count + pairs
        self._bounds = view(offsets(np.bincount(anchors, minlength=self._word_count + len(self._pairs))), np.int32)
        self._variants = view(variants[sort_order(anchors)], np.int32)

    def _anchor_words(self, has_pair: Bools) -> Ints:
        """Every way to fill an anchor, as rows of variants, first words, and second words or MISSING."""
        rows: list[int] = []
        for variant in range(len(self._lengths)):
            place = self._anchor_places[variant]
            seconds = self._words_of(self._slots[variant, place + 1]) if has_pair[variant] else [MISSING]
            for first in self._words_of(self._slots[variant, place]):
                for second in seconds:
                    rows += (variant, first, second)
        return np.array(rows, dtype=np.int32).reshape(-1, 3).T

    @cython.cfunc
    def _words_of(self, slot: cython.int) -> list[int]:
        return [self._slot_words[index] for index in range(self._slot_bounds[slot], self._slot_bounds[slot + 1])]

    def _number_types(self, vocabulary: Vocabulary, new: slice) -> Ints:
        numbers = self._listed.find(vocabulary.word_hashes[new])
        if self._patterns.uses_stems:
            stems = self._listed.find(hash_strings([STEM_MARK + stem for stem in vocabulary.stems[new]]))
            numbers = np.where(numbers == MISSING, stems, numbers)
        return np.where(numbers == MISSING, vocabulary.kinds[new].astype(np.int32) + len(self._listed), numbers)

    def find(self, batch: Batch, senses: cython.bint) -> Found:
        """With `senses`, a word counts only under the tags that its entry lists."""
        vocabulary = batch.vocabulary
        numbers = vocabulary.table(self, lambda new: self._number_types(vocabulary, new)).take(batch.tokens)
        words: cython.int[::1] = view(numbers, np.int32)
        pairs: cython.int[::1] = self._pairs.find(hash_neighbours(self._word_hashes, numbers)).data
        tag_at = batch.tags.at if batch.is_tagged else None

        # Most positions have no anchor. Counting, instead of testing, spares the processor its wrong guesses.
        anchors: cython.int[:, ::1] = np.empty((2 * len(words), 2), dtype=np.int32).data
        count: cython.Py_ssize_t = 0
        for position in range(len(pairs)):
            word = words[position]
            anchors[count, 0], anchors[count, 1] = position, word
            count += self._bounds[word] < self._bounds[word + 1]
            anchors[count, 0], anchors[count, 1] = position, self._word_count + pairs[position]
            count += pairs[position] >= 0

        found: cython.int[:, ::1] = np.empty((count + 1, 2), dtype=np.int32).data
        used: cython.Py_ssize_t = 0
        for number in range(count):
            position, anchor = anchors[number, 0], anchors[number, 1]
            for index in range(self._bounds[anchor], self._bounds[anchor + 1]):
                variant = self._variants[index]
                start = position - self._anchor_places[variant]
                if not self._words_fit(variant, start, words):
                    continue
                if tag_at is not None and not self._tags_fit(variant, start, tag_at, senses):
                    continue
                if used == len(found):
                    found = np.pad(found, ((0, used), (0, 0))).data
                found[used, 0], found[used, 1] = variant, start + self._first_words[variant]
                used += 1
        return Found(numbers, *np.asarray(found)[:used].T)

    @cython.cfunc
    @cython.inline
    def _words_fit(self, variant: cython.int, start: cython.Py_ssize_t, words: cython.int[::1]) -> cython.bint:
        length = self._lengths[variant]
        if length == 1:
            return True
        if start < 0 or start + length > len(words):
            return False
        for place in range(length):
            word = words[start + place]
            if not self._members[self._member_rows[self._slots[variant, place]], word >> 3] >> (word & 7) & 1:
                return False
        return True

    @cython.cfunc
    @cython.inline
    def _tags_fit(
        self, variant: cython.int, start: cython.Py_ssize_t, tag_at: Callable[[int], int], senses: cython.bint
    ) -> cython.bint:
        tag: cython.int
        if senses and self._entry_tags[variant]:
            tag = tag_at(start + self._first_words[variant])
            if not self._entry_tags[variant] >> tag & 1:
                return False
        for place in range(self._lengths[variant]):
            slot = self._slots[variant, place]
            if _FIRST_TAG_SLOT <= slot < _FIRST_WORD_SLOT:
                tag = tag_at(start + place)
                if tag != slot - _FIRST_TAG_SLOT:
                    return False
        return True

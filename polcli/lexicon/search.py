"""Find every occurrence of every pattern in a batch.

Each variant is looked for only where its anchor stands: its rarest pair of adjacent words or, failing that, its rarest
word. Its other slots are then checked from rare to common.
"""

from collections.abc import Iterator
from itertools import count
from typing import NamedTuple, Self

import numpy as np

from polcli.arrays import Bools, Hashes, Ints, offsets, owners, spans, totals
from polcli.hashing import MISSING, HashTable, hash_strings, mix
from polcli.lexicon.entries import NEGATORS, Role
from polcli.lexicon.patterns import ANY_WORD, EDGE, FIRST_TAG_SLOT, FIRST_WORD_SLOT, NO_SLOT, STEM_MARK, Patterns
from polcli.text.batch import Batch
from polcli.text.vocabulary import Kind, Vocabulary

_REPLAN_GROWTH = 50
_NOT_A_WORD = 1e30  # as a frequency, so that such a slot is never the anchor


class _Index(NamedTuple):
    """The variants that each anchor starts, as runs of one array."""

    firsts: Ints
    counts: Ints
    variants: Ints

    @classmethod
    def of(cls, anchors: Ints, variants: Ints, anchor_count: int) -> Self:
        counts = np.bincount(anchors, minlength=anchor_count)
        return cls(offsets(counts), counts, variants[np.argsort(anchors)])

    def candidates(self, anchors: Ints, positions: Ints) -> tuple[Ints, Ints]:
        counts = self.counts.take(anchors)
        return self.variants.take(spans(self.firsts.take(anchors), counts)), np.repeat(positions, counts)


class _Plan(NamedTuple):
    """The order of the checks. It follows one batch's word counts, and affects only speed."""

    tokens_seen: int
    by_word: _Index
    by_pair: _Index
    pairs: HashTable
    sides: Ints  # for each word, bits: it is an anchor alone (1), first of a pair (2), second of a pair (4)
    anchor_places: Ints
    steps: Ints  # for each check and variant, how far the slot is from the anchor
    rows: Ints  # and where its row of the membership table starts


class PatternSearch:
    def __init__(self, patterns: Patterns) -> None:
        self.patterns = patterns
        self._words = HashTable(patterns.words)
        self._word_count = len(patterns.words) + len(Kind)  # an unlisted token is known by its kind
        self._lengths = (patterns.slots != NO_SLOT).sum(axis=1).astype(np.uint8)
        self._slot_of_word = owners(np.diff(patterns.slot_bounds))
        self._plan: _Plan | None = None
        self._build_membership()

    def _build_membership(self) -> None:
        """A bit for each word, in a row for each slot that is ever checked."""
        patterns, listed = self.patterns, len(self.patterns.words)
        is_checked = np.arange(len(patterns.slot_bounds) - 1) < FIRST_WORD_SLOT
        is_checked[patterns.slots[self._lengths > 1]] = True
        row_bytes = (self._word_count + 7) // 8
        self._row_starts = (np.cumsum(is_checked) - 1) * row_bytes
        self._members = np.zeros(is_checked.sum() * row_bytes, dtype=np.uint8)
        wanted = is_checked[self._slot_of_word]
        self._allow(self._slot_of_word[wanted], patterns.slot_words[wanted])
        self._allow(EDGE, listed + np.arange(Kind.PAUSE, len(Kind)))
        self._allow(EDGE, np.flatnonzero(self.has_role(Role.AND, Role.CONTRAST)))
        self._allow(EDGE, np.flatnonzero(patterns.kinds >= Kind.PAUSE))
        is_plain = np.append(patterns.kinds == Kind.WORD, np.arange(len(Kind)) == Kind.WORD)
        is_plain &= ~self.has_role(*NEGATORS, Role.CONTRAST)
        rows = self._members.reshape(-1, row_bytes)
        rows[[ANY_WORD, *range(FIRST_TAG_SLOT, FIRST_WORD_SLOT)]] = np.packbits(is_plain, bitorder="little")

    def has_role(self, *roles: Role) -> Bools:
        """For each word number, whether the word has any of these roles on its own."""
        return np.append(self.patterns.word_roles & sum(1 << role for role in roles) != 0, [False] * len(Kind))

    def _allow(self, slots: Ints | int, words: Ints) -> None:
        np.bitwise_or.at(self._members, self._row_starts[slots] + (words >> 3), (1 << (words & 7)).astype(np.uint8))

    def _number_types(self, vocabulary: Vocabulary, new: slice) -> Ints:
        numbers = self._words.find(vocabulary.word_hashes[new])
        if self.patterns.uses_stems:
            stems = self._words.find(hash_strings([STEM_MARK + stem for stem in vocabulary.stems(new)]))
            numbers = np.where(numbers == MISSING, stems, numbers)
        return np.where(numbers == MISSING, vocabulary.kinds[new].astype(np.intp) + len(self._words), numbers)

    def words(self, batch: Batch) -> Ints:
        """The word number of each token."""
        vocabulary = batch.vocabulary
        return vocabulary.table(self, lambda new: self._number_types(vocabulary, new)).take(batch.tokens)

    def _slot_words(self, slots: Ints) -> tuple[Ints, Ints]:
        """Each word of these slots, after the index of its slot."""
        sizes = np.diff(self.patterns.slot_bounds)[slots]
        return owners(sizes), self.patterns.slot_words[spans(self.patterns.slot_bounds[slots], sizes)]

    def _pair_hashes(self, firsts: Ints, seconds: Ints) -> Hashes:
        return mix((firsts.astype(np.int64, copy=False) * self._word_count + seconds + 1).view(np.uint64))

    def _make_plan(self, words: Ints) -> _Plan:
        patterns = self.patterns
        counts = np.bincount(words, minlength=self._word_count) + 0.5
        frequency = totals(self._slot_of_word, counts[patterns.slot_words], len(patterns.slot_bounds) - 1)
        frequency[:FIRST_WORD_SLOT] = _NOT_A_WORD
        frequency[NO_SLOT] = np.inf
        rarity = frequency[patterns.slots]
        pair_rarity = rarity[:, :-1] * rarity[:, 1:]
        has_pair = pair_rarity.min(axis=1) < _NOT_A_WORD / 2
        paired, single = np.flatnonzero(has_pair), np.flatnonzero(~has_pair)
        rarity[paired[:, None], pair_rarity[paired].argmin(axis=1)[:, None] + [0, 1]] = -2, -1
        order = np.argsort(rarity, axis=1)
        slots = np.take_along_axis(patterns.slots, order, axis=1)

        which, anchors = self._slot_words(slots[single, 0])
        left_owners, lefts = self._slot_words(slots[paired, 0])
        right_owners, rights = self._slot_words(slots[paired[left_owners], 1])
        pairs = HashTable()
        pair_numbers, _ = pairs.intern(self._pair_hashes(lefts[right_owners], rights))
        sides = np.zeros(self._word_count, dtype=np.uint8)
        for bit, members in [(1, anchors), (2, lefts), (4, rights)]:
            sides[members] |= bit
        return _Plan(
            tokens_seen=len(words),
            by_word=_Index.of(anchors, single[which], self._word_count),
            by_pair=_Index.of(pair_numbers, paired[left_owners[right_owners]], len(pairs)),
            pairs=pairs,
            sides=sides,
            anchor_places=order[:, 0].copy(),
            steps=(order - order[:, :1]).T.copy(),
            rows=self._row_starts[slots].T.copy(),
        )

    def find(self, words: Ints) -> tuple[Ints, Ints]:
        """The variant and first position of each occurrence. Tags are not checked."""
        if self._plan is None or len(words) > _REPLAN_GROWTH * self._plan.tokens_seen:
            self._plan = self._make_plan(words)
        plan = self._plan
        sides = plan.sides.take(words)
        singles = np.flatnonzero((sides & 1).view(bool))
        paired = np.flatnonzero((sides[:-1] & 2 != 0) & (sides[1:] & 4 != 0))
        pairs = plan.pairs.find(self._pair_hashes(words.take(paired), words.take(paired + 1)))
        listed = np.flatnonzero(pairs != MISSING)
        found = [
            *self._check(plan, words, *plan.by_word.candidates(words.take(singles), singles), first_check=1),
            *self._check(plan, words, *plan.by_pair.candidates(pairs[listed], paired[listed]), first_check=2),
        ]
        variants, anchors = map(np.concatenate, zip(*found, strict=True))
        return variants, anchors - plan.anchor_places[variants]

    def _check(
        self, plan: _Plan, words: Ints, variants: Ints, anchors: Ints, first_check: int
    ) -> Iterator[tuple[Ints, Ints]]:
        """The candidates whose every slot fits, shortest first. Padding fits nothing, so they then drop out."""
        for check in count(first_check):
            done = np.flatnonzero(self._lengths.take(variants) == check)
            yield variants[done], anchors[done]
            if len(done) == len(variants):
                return
            there = words.take(anchors + plan.steps[check].take(variants), mode="clip")
            bits = self._members.take(plan.rows[check].take(variants) + (there >> 3))
            going = np.flatnonzero((bits >> (there & 7).astype(np.uint8) & 1).view(bool))
            variants, anchors = variants[going], anchors[going]

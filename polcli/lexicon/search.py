"""Find every occurrence of every pattern in a batch.

Each variant is looked for only where its rarest word stands, and its other slots are checked from rare to common.
"""

from typing import NamedTuple

import numpy as np

from polcli.arrays import Ints, offsets, owners, spans, totals
from polcli.hashing import MISSING, HashTable, hash_strings
from polcli.lexicon.patterns import ANY_WORD, EDGE, FIRST_TAG_SLOT, FIRST_WORD_SLOT, NO_SLOT, STEM_MARK, Patterns
from polcli.text.batch import Batch
from polcli.text.vocabulary import Kind, Vocabulary

_REPLAN_GROWTH = 8


class _Plan(NamedTuple):
    """The order of the checks. It follows one batch's word counts, and affects only speed."""

    tokens_seen: int
    bounds: Ints  # for each word, its run of `anchored`
    anchored: Ints  # variants
    anchor_places: Ints
    steps: Ints  # for each check and variant, how far the slot is from the anchor
    rows: Ints  # and where its row of the membership table starts


class PatternSearch:
    def __init__(self, patterns: Patterns) -> None:
        self.patterns = patterns
        self._words = HashTable(patterns.words)
        self._word_count = len(patterns.words) + len(Kind)  # an unlisted token is known by its kind
        self._lengths = (patterns.slots != NO_SLOT).sum(axis=1)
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
        self._allow(EDGE, np.append(patterns.joiners, listed + np.arange(Kind.PAUSE, len(Kind))))
        self._allow(EDGE, np.flatnonzero(patterns.kinds >= Kind.PAUSE))
        is_plain = np.append(patterns.kinds == Kind.WORD, np.arange(len(Kind)) == Kind.WORD)
        is_plain[patterns.barriers] = False
        rows = self._members.reshape(-1, row_bytes)
        rows[[ANY_WORD, *range(FIRST_TAG_SLOT, FIRST_WORD_SLOT)]] = np.packbits(is_plain, bitorder="little")

    def _allow(self, slots: Ints | int, words: Ints) -> None:
        np.bitwise_or.at(self._members, self._row_starts[slots] + (words >> 3), (1 << (words & 7)).astype(np.uint8))

    def _number_types(self, vocabulary: Vocabulary, new: slice) -> Ints:
        numbers = self._words.find(vocabulary.word_hashes[new])
        if self.patterns.uses_stems:
            stems = self._words.find(hash_strings([STEM_MARK + stem for stem in vocabulary.stems(new)]))
            numbers = np.where(numbers == MISSING, stems, numbers)
        return np.where(numbers == MISSING, vocabulary.kinds[new].astype(np.intp) + len(self._words), numbers)

    def _make_plan(self, words: Ints) -> _Plan:
        patterns = self.patterns
        counts = np.bincount(words, minlength=self._word_count) + 0.5
        frequency = totals(self._slot_of_word, counts[patterns.slot_words], len(patterns.slot_bounds) - 1)
        frequency[:FIRST_WORD_SLOT] = 1e15
        frequency[[EDGE, NO_SLOT]] = 1e14, np.inf
        order = np.argsort(frequency[patterns.slots], axis=1)
        slots = np.take_along_axis(patterns.slots, order, axis=1)
        sizes = np.diff(patterns.slot_bounds)[slots[:, 0]]
        anchor_words = patterns.slot_words[spans(patterns.slot_bounds[slots[:, 0]], sizes)]
        return _Plan(
            tokens_seen=len(words),
            bounds=offsets(np.bincount(anchor_words, minlength=self._word_count)),
            anchored=owners(sizes)[np.argsort(anchor_words)],
            anchor_places=order[:, 0].copy(),
            steps=(order - order[:, :1]).T.copy(),
            rows=self._row_starts[slots].T.copy(),
        )

    def find(self, batch: Batch) -> tuple[Ints, Ints]:
        """The variant and first position of each occurrence. Tags are not checked."""
        vocabulary = batch.vocabulary
        words = vocabulary.table(self, lambda new: self._number_types(vocabulary, new)).take(batch.tokens)
        if self._plan is None or len(words) > _REPLAN_GROWTH * self._plan.tokens_seen:
            self._plan = self._make_plan(words)
        plan = self._plan
        counts = np.diff(plan.bounds).take(words)
        anchors = np.flatnonzero(counts)
        counts = counts[anchors]
        variants = plan.anchored.take(spans(plan.bounds.take(words[anchors]), counts))
        anchors = np.repeat(anchors, counts)
        found_variants, found_anchors = [], []
        for check in range(1, len(plan.steps) + 1):
            is_done = self._lengths.take(variants) == check
            done = np.flatnonzero(is_done)
            found_variants.append(variants[done])
            found_anchors.append(anchors[done])
            if len(done) == len(variants):
                break
            there = words.take(anchors + plan.steps[check].take(variants), mode="clip")
            bits = self._members.take(plan.rows[check].take(variants) + (there >> 3))
            going = np.flatnonzero((bits >> (there & 7).astype(np.uint8) & 1).view(bool))
            variants, anchors = variants[going], anchors[going]
        variants = np.concatenate(found_variants)
        return variants, np.concatenate(found_anchors) - plan.anchor_places[variants]

"""Runs of words that many texts share, such as a footer, and how to take them out of a batch."""

from typing import NamedTuple

import numpy as np

from polcli.arrays import Hashes, Ints, end_to_end, owners
from polcli.hashing import combine, mix
from polcli.text.batch import Batch
from polcli.text.spelling import Kind

# A shorter run must be a whole sentence, or open or close the text.
SHORTEST_ANYWHERE = 4


class Runs:
    """A batch's words and symbols without its punctuation. A run is known by its first word's number and its length."""

    def __init__(self, batch: Batch) -> None:
        self._batch = batch
        self._positions = np.flatnonzero(batch.kinds <= Kind.SYMBOL)
        self._words = batch.vocabulary.word_hashes[batch.tokens[self._positions]]
        self._sums = end_to_end(0, np.cumsum(mix(combine(self._words[:-1], self._words[1:]))))
        self._texts = np.searchsorted(self._positions, batch.document_starts)
        self.documents = owners(np.diff(self._texts))
        self.sentences = np.unique(np.searchsorted(self._positions, batch.sentence_starts))  # their bounds

    def hashes(self, firsts: Ints, lengths: Ints | int) -> Hashes:
        return self._words[firsts] + self._sums[firsts + lengths - 1] - self._sums[firsts]

    def edges(self, length: int) -> Ints:
        """The bounds at which a run of this length may start or end."""
        return self.sentences if length >= SHORTEST_ANYWHERE else np.unique(self._texts)

    def fit(self, firsts: Ints, length: int) -> Ints:
        """The places of those runs that lie within one text."""
        inside = np.flatnonzero((firsts >= 0) & (firsts + length <= len(self._words)))
        return inside[self.documents[firsts[inside]] == self.documents[firsts[inside] + length - 1]]

    def ranges(self, firsts: Ints, lengths: Ints) -> tuple[Ints, Ints]:
        """Their positions in the batch. A run that ends its sentence takes the full stop with it."""
        starts, lasts = self._positions[firsts], self._positions[firsts + lengths - 1]
        breaks = self._batch.sentence_starts
        starts = np.where(np.isin(firsts, self.sentences), breaks[np.searchsorted(breaks, starts) - 1], starts)
        ends = np.where(np.isin(firsts + lengths, self.sentences), breaks[np.searchsorted(breaks, lasts)], lasts + 1)
        return starts, ends


class SharedText(NamedTuple):
    """A row for each run."""

    hashes: Hashes = np.zeros(0, dtype=np.uint64)
    lengths: Ints = np.zeros(0, dtype=np.int32)

    def removed_from(self, batch: Batch) -> Batch:
        if not len(self.hashes):
            return batch
        runs = Runs(batch)
        firsts, lengths = [runs.sentences[:-1]], [np.diff(runs.sentences)]
        for length in np.unique(self.lengths).tolist():
            anchored = end_to_end(runs.edges(length), runs.edges(length) - length)
            firsts.append(anchored[runs.fit(anchored, length)])
            lengths.append(np.full(len(firsts[-1]), length))
        all_firsts, all_lengths = np.concatenate(firsts), np.concatenate(lengths)
        is_shared = np.isin(runs.hashes(all_firsts, all_lengths), self.hashes, kind="sort")
        return batch.without(batch.cut(*runs.ranges(all_firsts[is_shared], all_lengths[is_shared])))

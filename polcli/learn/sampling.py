"""Which records a model is fitted on, when a collection has copies or is too large."""

from dataclasses import replace

import numpy as np

from polcli.arrays import Bools, Floats, Ints, end_to_end, totals
from polcli.hashing import HashTable, mix
from polcli.learn.signals import Signals
from polcli.learn.survey import with_values

MOST_POOL_RECORDS = 100_000
MOST_POOL_TOKENS = 9_000_000
# Labels and a teacher's readings are dear, so they go into the sample first. Many more would make it unfair.
MOST_FAVOURED = 5000


def within_limits(order: Ints, sizes: Ints, most_records: int, most_tokens: int) -> Ints:
    """The first of these places that fit, sorted. One huge record must leave room for others."""
    order = order[:most_records]
    return np.sort(order[np.cumsum(np.minimum(sizes[order], most_tokens // 2)) <= most_tokens])


def pool_places(order: Ints, sizes: Ints, is_favoured: Bools, most_favoured: int = MOST_FAVOURED) -> Ints:
    is_first = is_favoured[order] & (np.cumsum(is_favoured[order]) <= most_favoured)
    return within_limits(end_to_end(order[is_first], order[~is_first]), sizes, MOST_POOL_RECORDS, MOST_POOL_TOKENS)


class Texts:
    """A collection's distinct texts, each known by the place of its first record."""

    def __init__(self, signals: Signals, seed: int) -> None:
        # A scorer may read more than the text, so records that it tells apart are no copies.
        keys = signals.text_hashes if signals.scores is None else with_values(signals.text_hashes, signals.scores)
        self._numbers, self._firsts = HashTable().intern(keys)
        # By hash, so that the samples don't depend on how the file was sorted.
        self.shuffled = self._firsts[np.argsort(mix(signals.text_hashes[self._firsts] + np.uint64(seed % 2**64)))]

    @property
    def first_copies(self) -> Ints:
        """For each record, the place of the first with its text."""
        return self._firsts[self._numbers]

    def copies_at(self, places: Ints) -> Ints:
        return np.bincount(self._numbers)[self._numbers[places]]

    def pooled(self, signals: Signals) -> Signals:
        """Each record with the mean of its copies' readings, and their commonest label."""

        def mean(values: Floats) -> Floats:
            if len(self._firsts) == len(values):
                return values
            counts = totals(self._numbers, ~np.isnan(values), len(self._firsts))
            sums = totals(self._numbers, np.nan_to_num(values), len(self._firsts))
            return (sums / np.where(counts > 0, counts, np.nan))[self._numbers]

        labels = None if signals.labels is None else np.sign(mean(signals.labels))
        drawn = None if signals.drawn is None else mean(signals.drawn)
        return replace(signals, teacher=mean(signals.teacher), labels=labels, drawn=drawn)

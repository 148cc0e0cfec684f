"""Documents as unit-length tf-idf vectors of n-grams, each known by its hash."""

from typing import NamedTuple

import numpy as np

from polcli.arrays import Floats, Hashes, Ints, run_starts, totals
from polcli.hashing import combine
from polcli.text.batch import Batch

_DAMPED_COUNTS = 1 + np.log(np.arange(256, dtype=np.float32).clip(1))


class Grams(NamedTuple):
    """Which n-grams a model reads."""

    stems: bool
    bigrams: bool
    damped: bool  # counts are replaced by 1 + their logarithm

    def type_hashes(self, batch: Batch) -> Hashes:
        return batch.vocabulary.stem_hashes if self.stems else batch.vocabulary.word_hashes

    def bigram_hashes(self, batch: Batch) -> Hashes:
        """Of the bigram that starts at each position but the last. A sentence break counts as a token."""
        hashes = self.type_hashes(batch).take(batch.tokens)
        return combine(hashes[:-1], hashes[1:]) if self.bigrams else hashes[:0]


class Counts(NamedTuple):
    """A sparse matrix, by document and then by feature."""

    bounds: Ints
    features: Ints
    counts: Ints

    def sums(self, values: Floats) -> Floats:
        """The sum for each document of values that stand beside `features`."""
        sizes = np.diff(self.bounds)
        filled = np.flatnonzero(sizes)
        return totals(filled, np.add.reduceat(values, self.bounds[filled], dtype=np.float64), len(sizes))


def count_features(batch: Batch, feature_count: int, *columns: Ints) -> Counts:
    """Each column holds a feature, or -1, for every position but the last, or is empty."""
    bits = feature_count.bit_length()
    kind = np.uint32 if (len(batch) + 1) << bits < 1 << 32 else np.uint64  # narrow keys sort twice as fast
    firsts = (np.arange(len(batch) + 1) << bits).astype(kind)
    documents = np.repeat(firsts[:-1], np.diff(batch.document_starts))
    # -1 becomes the largest key, and sorts to the end.
    keys = np.concatenate([documents[: len(column)] | column.astype(kind) for column in columns])
    keys.sort()
    keys = keys[: np.searchsorted(keys, firsts[-1])]
    starts = run_starts(keys)
    counts = np.diff(starts, append=len(keys))
    keys = keys.take(starts)
    return Counts(np.searchsorted(keys, firsts), (keys & ((1 << bits) - 1)).astype(np.intp), counts)


def inverse_frequencies(document_counts: Ints, documents: int) -> Floats:
    return (1 + np.log((1 + documents) / (1 + document_counts))).astype(np.float32)


def tf_idf(counts: Counts, idf: Floats, grams: Grams) -> tuple[Floats, Floats]:
    """The value beside each of `counts.features`, and what each document's values must be divided by."""
    values = idf.take(counts.features)
    values *= _DAMPED_COUNTS.take(counts.counts, mode="clip") if grams.damped else counts.counts
    return values, np.sqrt(counts.sums(values * values) + 1e-12)

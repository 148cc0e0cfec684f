# cython: boundscheck=False, wraparound=False
"""Documents as unit-length tf-idf vectors of n-grams, each known by its hash."""

from math import sqrt
from typing import NamedTuple

import cython
import numpy as np

from polcli.arrays import Bools, Floats, Hashes, Ints, preload, view
from polcli.hashing import HashTable, hash_neighbours
from polcli.text.batch import Batch

_DAMPED_COUNTS = 1 + np.log(np.arange(256, dtype=np.float32).clip(1))


class Words(NamedTuple):
    """What n-grams are made of. As in a batch, type 0 is the break between sentences."""

    tokens: Ints
    document_starts: Ints
    hashes: Hashes  # of each type's word or stem


class Grams(NamedTuple):
    """Which n-grams a model reads."""

    stems: bool
    bigrams: bool
    damped: bool  # counts are replaced by 1 + their logarithm

    def words(self, batch: Batch) -> Words:
        hashes = batch.vocabulary.stem_hashes if self.stems else batch.vocabulary.word_hashes
        return Words(batch.tokens, batch.document_starts, hashes)

    def bigram_hashes(self, words: Words) -> Hashes:
        """Of the bigram that starts at each position but the last. A sentence break counts as a token."""
        return hash_neighbours(words.hashes, words.tokens) if self.bigrams else words.hashes[:0]

    def counts(self, words: Words, features: HashTable, type_features: Ints) -> Counts:
        """`type_features` is what `features` finds for each type."""
        return count_features(words, type_features, features.find(self.bigram_hashes(words)), len(features))


class Counts(NamedTuple):
    """A sparse matrix with a row for each document. A row's features are in the order of their first use."""

    bounds: Ints
    features: Ints
    counts: Ints


def count_features(words: Words, type_features: Ints, bigram_features: Ints, feature_count: int) -> Counts:
    """A feature is MISSING for an unknown n-gram. A break is no unigram."""
    tokens: cython.int[::1] = view(words.tokens, np.int32)
    starts: cython.int[::1] = view(words.document_starts, np.int32)
    unigram_of: cython.int[::1] = view(type_features, np.int32)
    bigram_at: cython.int[::1] = view(bigram_features, np.int32)
    result = Counts(np.zeros(len(starts), np.int32), *np.empty((2, len(tokens) + len(bigram_at) + 1), np.int32))
    bounds: cython.int[::1] = result.bounds.data
    features: cython.int[::1] = result.features.data
    counts: cython.int[::1] = result.counts.data
    # Uses in this document, by feature + 1. MISSING starts as seen, so that it is never listed.
    seen: cython.int[::1] = np.zeros(feature_count + 1, dtype=np.int32).data
    used: cython.int = 0
    preload(unigram_of, look_ups=len(tokens))
    for document in range(len(starts) - 1):
        seen[0] = 1
        # Each feature is written down, but kept only if it is new. A test would be guessed wrong half the time.
        for position in range(starts[document] + 1, starts[document + 1]):
            feature: cython.int = unigram_of[tokens[position]] if tokens[position] else -1
            features[used] = feature
            used += seen[feature + 1] == 0
            seen[feature + 1] += 1
        for position in range(starts[document], min(starts[document + 1], len(bigram_at))):
            feature = bigram_at[position]
            features[used] = feature
            used += seen[feature + 1] == 0
            seen[feature + 1] += 1
        for index in range(bounds[document], used):
            counts[index] = seen[features[index] + 1]
            seen[features[index] + 1] = 0
        bounds[document + 1] = used
    return Counts(result.bounds, result.features[:used], result.counts[:used])


def inverse_frequencies(document_counts: Ints, documents: int) -> Floats:
    return (1 + np.log((1 + documents) / (1 + document_counts))).astype(np.float32)


def tf_idf(rows: Counts, feature_idf: Floats, grams: Grams) -> Floats:
    """The value beside each of `rows.features`."""
    bounds: cython.int[::1] = view(rows.bounds, np.int32)
    features: cython.int[::1] = view(rows.features, np.int32)
    counts: cython.int[::1] = view(rows.counts, np.int32)
    idf: cython.float[::1] = view(feature_idf, np.float32)
    damped_counts: cython.float[::1] = _DAMPED_COUNTS.data
    is_damped: cython.bint = grams.damped
    result = np.empty(len(features), dtype=np.float32)
    values: cython.float[::1] = result.data
    value: cython.double
    preload(idf, look_ups=len(features))
    for document in range(len(bounds) - 1):
        squares: cython.double = 1e-12
        for index in range(bounds[document], bounds[document + 1]):
            value = damped_counts[min(counts[index], len(damped_counts) - 1)] if is_damped else counts[index]
            value *= idf[features[index]]
            values[index] = value
            squares += value * value
        scale: cython.double = 1 / sqrt(squares)
        for index in range(bounds[document], bounds[document + 1]):
            values[index] = values[index] * scale
    return result


def weighted_sums(rows: Counts, row_values: Floats, feature_weights: Floats) -> Floats:
    """For each document, the sum of its values times their features' weights."""
    bounds: cython.int[::1] = view(rows.bounds, np.int32)
    features: cython.int[::1] = view(rows.features, np.int32)
    values: cython.float[::1] = view(row_values, np.float32)
    weights: cython.float[::1] = view(feature_weights, np.float32)
    result = np.empty(len(bounds) - 1)
    sums: cython.double[::1] = result.data
    preload(weights, look_ups=len(features))
    for document in range(len(sums)):
        total: cython.double = 0
        for index in range(bounds[document], bounds[document + 1]):
            value: cython.double = values[index]
            total += value * weights[features[index]]
        sums[document] = total
    return result


def holds_any(rows: Counts, is_wanted: Bools) -> Bools:
    """For each document, whether it has one of these features."""
    bounds: cython.int[::1] = view(rows.bounds, np.int32)
    features: cython.int[::1] = view(rows.features, np.int32)
    wanted: cython.uchar[::1] = view(is_wanted, np.bool_)
    result = np.zeros(len(bounds) - 1, dtype=np.bool_)
    holds: cython.uchar[::1] = result.data
    for document in range(len(holds)):
        for index in range(bounds[document], bounds[document + 1]):
            if wanted[features[index]]:
                holds[document] = True
                break
    return result


def only_features(rows: Counts, new_numbers: Ints) -> Counts:
    """Renumber the features, and drop those that become MISSING."""
    result = Counts(*[np.array(column, dtype=np.int32) for column in rows])
    bounds: cython.int[::1] = result.bounds.data
    features: cython.int[::1] = result.features.data
    counts: cython.int[::1] = result.counts.data
    numbers: cython.int[::1] = view(new_numbers, np.int32)
    start: cython.int = 0
    used: cython.int = 0
    for document in range(len(bounds) - 1):
        for index in range(start, bounds[document + 1]):
            features[used], counts[used] = numbers[features[index]], counts[index]
            used += features[used] >= 0
        start, bounds[document + 1] = bounds[document + 1], used
    return Counts(result.bounds, result.features[:used], result.counts[:used])

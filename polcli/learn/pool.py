"""The records that a model is fitted on, as a matrix."""

from collections.abc import Iterable
from dataclasses import dataclass
from unicodedata import category

import numpy as np
from scipy import sparse

from polcli.arrays import Bools, Floats, Growing, Hashes, Ints, offsets
from polcli.hashing import MISSING, HashTable
from polcli.learn.digest import Digest
from polcli.learn.features import Counts, Grams, count_features, inverse_frequencies, only_features, tf_idf
from polcli.settings import FeatureSet
from polcli.text.batch import Batch
from polcli.text.language import Language
from polcli.text.vocabulary import BREAK

MOST_FEATURES = 130_000
_MOST_BY_SET: dict[str, int] = {FeatureSet.TOP2000: 2000, FeatureSet.ADJ600: 600}
_FEWEST_DOCUMENTS_TO_PRUNE = 50


@dataclass
class Pool:
    grams: Grams
    matrix: sparse.csr_array  # unit-length tf-idf
    keys: Hashes
    names: list[str]
    idf: Floats
    is_word: Bools  # or emoji

    def rows_for(self, batch: Batch) -> sparse.csr_array:
        """Other documents, with the same features."""
        words, features = self.grams.words(batch), HashTable(self.keys)
        return _matrix(self.grams.counts(words, features, features.find(words.hashes)), self.idf, self.grams)

    def holding(self, features: Bools) -> Bools:
        """Which documents hold any of these features."""
        return np.asarray(self.matrix @ features.astype(np.float32) > 0)

    def words_of(self, documents: Bools) -> Bools:
        """Which word features any of these documents holds."""
        return np.asarray(self.matrix.T @ documents.astype(np.float32) > 0) & self.is_word


class _Collector:
    """Numbers and counts the n-grams of digest after digest."""

    def __init__(self, grams: Grams) -> None:
        self._grams = grams
        self.table = HashTable()
        self.words: dict[int, str] = {}  # by feature
        self._halves = Growing(np.zeros((0, 2), dtype=np.int32))  # a bigram's unigrams; MISSING for a unigram
        self._parts: list[Counts] = []
        self.documents = 0
        self.eligible: list[Ints] = []  # a unigram for each eligible token

    def add(self, digest: Digest) -> None:
        words, first = digest.words, len(self.table)
        unigrams, new = self.table.intern(words.hashes)
        self.words.update(enumerate(map(digest.names.__getitem__, new.tolist()), first))
        self._halves.extend(np.full((len(new), 2), MISSING))
        bigrams, new = self.table.intern(self._grams.bigram_hashes(words))
        self._halves.extend(unigrams[np.column_stack([words.tokens[new], words.tokens[new + 1]])])
        self._parts.append(
            Counts(*(column.copy() for column in count_features(words, unigrams, bigrams, len(self.table))))
        )
        self.documents += len(words.document_starts) - 1
        if len(digest.eligible):
            self.eligible.append(unigrams[words.tokens[digest.eligible & (words.tokens != BREAK)]])

    def frequencies(self, counts_repeats: bool = False) -> Ints:
        """For each feature, how many documents hold it, or else how often."""
        sums = np.zeros(len(self.table), dtype=np.int32)
        for part in self._parts:
            np.add.at(sums, part.features, part.counts if counts_repeats else np.int32(1))
        return sums

    def take_counts(self, kept: Ints) -> Counts:
        """Of these features only, numbered in this order."""
        numbers = np.full(len(self.table), MISSING, dtype=np.int32)
        numbers[kept] = np.arange(len(kept))
        bounds, features, counts = zip(
            *(only_features(self._parts.pop(0), numbers) for _ in range(len(self._parts))), strict=True
        )
        sizes = np.concatenate(list(map(np.diff, bounds)))
        return Counts(offsets(sizes).astype(np.int32), np.concatenate(features), np.concatenate(counts))

    def names(self, features: Ints) -> list[str]:
        words, (firsts, seconds) = self.words, self._halves.values[features].T.tolist()
        grams = zip(features.tolist(), firsts, seconds, strict=True)
        return [words[feature] if a == MISSING else f"{words[a]} {words[b]}" for feature, a, b in grams]


def build_pool(digests: Iterable[Digest], language: Language, features: str, grams: Grams) -> Pool:
    collector = _Collector(grams)
    for digest in digests:
        collector.add(digest)
    documents, document_counts = collector.documents, collector.frequencies()
    frequency: Ints
    if collector.eligible:
        frequency = np.bincount(np.concatenate(collector.eligible), minlength=len(document_counts))
    elif features == FeatureSet.TOP2000:
        frequency = collector.frequencies(counts_repeats=True)
        stopwords = {language.stem(word) if grams.stems else word for word in language.stopwords}
        frequency[[feature for feature, word in collector.words.items() if word in stopwords or not word.isalnum()]] = 0
    else:
        # An n-gram of one document says nothing about any other.
        frequency = document_counts * (document_counts > (documents >= _FEWEST_DOCUMENTS_TO_PRUNE))
    kept = _commonest(frequency, collector.table.keys, _MOST_BY_SET.get(features, MOST_FEATURES))
    counts, names = collector.take_counts(kept), collector.names(kept)
    idf = inverse_frequencies(document_counts[kept], documents)
    is_word = np.array([name.isalpha() or (len(name) == 1 and category(name) == "So") for name in names], dtype=bool)
    return Pool(grams, _matrix(counts, idf, grams), collector.table.keys[kept], names, idf, is_word)


def _matrix(counts: Counts, idf: Floats, grams: Grams) -> sparse.csr_array:
    shape = len(counts.bounds) - 1, len(idf)
    return sparse.csr_array((tf_idf(counts, idf, grams), counts.features, counts.bounds), shape)


def _commonest(frequency: Ints, keys: Hashes, most: int) -> Ints:
    """Ties go by hash, so that the choice doesn't depend on the order of the input."""
    least = np.partition(frequency, -most)[-most] if len(frequency) > most else 0
    candidates = np.flatnonzero(frequency >= max(least, 1))
    candidates = candidates[np.argsort(keys[candidates])]
    return candidates[np.argsort(-frequency[candidates], kind="stable")][:most]

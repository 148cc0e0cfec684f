"""The records that a model is fitted on, as a matrix."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from polcli.arrays import Bools, Floats, Growing, Hashes, Ints, offsets
from polcli.hashing import MISSING, HashTable, combine, mix
from polcli.learn.features import Counts, Grams, count_features, inverse_frequencies, tf_idf
from polcli.lexicon.matcher import Matcher
from polcli.scorers.compose import compose
from polcli.scorers.prior import Tally
from polcli.settings import FeatureSet
from polcli.text.batch import Batch
from polcli.text.language import Language
from polcli.text.tagger import Tag
from polcli.text.vocabulary import BREAK

MOST_FEATURES = 130_000
_MOST_BY_SET = {FeatureSet.TOP2000: 2000, FeatureSet.ADJ600: 600}
_FEWEST_DOCUMENTS_TO_PRUNE = 50


@dataclass
class Pool:
    grams: Grams
    matrix: sparse.csr_array  # unit-length tf-idf
    keys: Hashes
    names: list[str]
    idf: Floats
    is_word: Bools
    text_hashes: Hashes
    tally: Tally

    def __len__(self) -> int:
        return len(self.text_hashes)

    def folds(self, count: int, seed: int) -> Ints:
        """Equal texts share a fold, or a copy would give its twin's label away."""
        _, distinct = np.unique(mix(self.text_hashes + np.uint64(seed % 2**64)), return_inverse=True)
        return distinct % count

    def holding(self, features: Bools) -> Bools:
        """Which documents hold any of these features."""
        return np.asarray(self.matrix @ features.astype(np.float32) > 0)

    def words_of(self, documents: Bools) -> Bools:
        """Which word features any of these documents holds."""
        return np.asarray(self.matrix.T @ documents.astype(np.float32) > 0) & self.is_word


class _Collector:
    """Numbers the n-grams of batch after batch."""

    def __init__(self, grams: Grams) -> None:
        self._grams = grams
        self.table = HashTable()
        self.words: dict[int, str] = {}  # by feature
        self.halves = Growing(np.zeros((0, 2), dtype=np.int32))  # a bigram's unigrams; MISSING for a unigram
        self.parts: list[Counts] = []
        self.text_hashes: list[Hashes] = []

    def add(self, batch: Batch) -> Ints:
        """Returns the unigram at each position."""
        vocabulary, hashes = batch.vocabulary, self._grams.type_hashes(batch)

        def number_types(types: slice) -> Ints:
            first = len(self.table)
            features, new = self.table.intern(hashes[types])
            words = vocabulary.stems(types) if self._grams.stems else vocabulary.words[types]
            self.words.update(enumerate(map(words.__getitem__, new.tolist()), first))
            self.halves.extend(np.full((len(new), 2), MISSING))
            return features

        unigrams: Ints = vocabulary.table(self, number_types).take(batch.tokens)
        bigrams, new = self.table.intern(self._grams.bigram_hashes(batch))
        self.halves.extend(np.column_stack([unigrams[new], unigrams[new + 1]]))
        unigrams[batch.tokens == BREAK] = MISSING
        bounds, features, counts = count_features(batch, len(self.table), unigrams[:-1], bigrams)
        self.parts.append(Counts(bounds, features.astype(np.int32), counts.astype(np.int32)))
        words = hashes.take(batch.tokens)
        self.text_hashes.append(np.add.reduceat(mix(combine(words[:-1], words[1:])), batch.document_starts[:-1]))
        return unigrams

    def matrix(self) -> sparse.csr_array:
        bounds = offsets(np.concatenate([np.diff(part.bounds) for part in self.parts])).astype(np.int32)
        _, features, counts = zip(*self.parts, strict=True)
        self.parts.clear()
        return sparse.csr_array(
            (np.concatenate(counts), np.concatenate(features), bounds), shape=(len(bounds) - 1, len(self.table))
        )

    def names(self, features: Ints) -> list[str]:
        words, halves = self.words, self.halves.values[features].tolist()
        pairs = zip(features.tolist(), halves, strict=True)
        return [words[feature] if a == MISSING else f"{words[a]} {words[b]}" for feature, (a, b) in pairs]


def build_pool(
    batches: Iterable[Batch], language: Language, features: FeatureSet, grams: Grams, matcher: Matcher | None
) -> Pool:
    """`matcher` is needed for the rules' tally, and for the feature set of the lexicon's words."""
    collector = _Collector(grams)
    tallies, eligible = [], []
    for batch in batches:
        unigrams = collector.add(batch)
        hits = None if matcher is None else compose(batch, matcher)
        tallies.append(Tally.empty(len(batch)) if hits is None else Tally.of(hits))
        if features == FeatureSet.ADJ600:
            eligible.append(unigrams[np.isin(batch.tags(np.arange(len(unigrams))), (Tag.ADJ, Tag.ADV))])
        elif features == FeatureSet.LEXICON and hits is not None:
            eligible.append(unigrams[hits.spans.start[(hits.spans.end - hits.spans.start == 1) & (hits.grades != 0)]])
    counts = collector.matrix()
    document_counts = np.bincount(counts.indices, minlength=counts.shape[1])
    if eligible:
        frequency = np.bincount(np.concatenate(eligible) + 1, minlength=counts.shape[1] + 1)[1:]
    elif features == FeatureSet.TOP2000:
        frequency = counts.sum(axis=0)
        stopwords = {language.stem(word) if grams.stems else word for word in language.stopwords}
        frequency[[feature for feature, word in collector.words.items() if word in stopwords or not word.isalnum()]] = 0
    else:
        # An n-gram of one document says nothing about any other.
        frequency = document_counts * (document_counts > (counts.shape[0] >= _FEWEST_DOCUMENTS_TO_PRUNE))
    kept = np.flatnonzero(frequency)
    kept = kept[np.lexsort((collector.table.keys[kept], -frequency[kept]))][: _MOST_BY_SET.get(features, MOST_FEATURES)]
    counts = _columns(counts, kept)
    idf = inverse_frequencies(document_counts[kept], counts.shape[0])
    values, lengths = tf_idf(Counts(counts.indptr, counts.indices, counts.data), idf, grams)
    values /= np.repeat(lengths.astype(np.float32), np.diff(counts.indptr))
    names = collector.names(kept)
    return Pool(
        grams,
        sparse.csr_array((values, counts.indices, counts.indptr), shape=counts.shape),
        collector.table.keys[kept],
        names,
        idf,
        np.array([name.isalpha() for name in names], dtype=bool),
        np.concatenate(collector.text_hashes),
        Tally.join(tallies),
    )


def _columns(matrix: sparse.csr_array, columns: Ints) -> sparse.csr_array:
    """In sorted order, so that sums don't depend on how the input was cut into blocks."""
    return matrix.tocsc()[:, columns].tocsr()

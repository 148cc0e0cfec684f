"""One linear model: n-gram weights, with the lexicon's rules as its prior."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np

from polcli.arrays import Bools, Floats, Hashes
from polcli.hashing import MISSING, HashTable
from polcli.learn.features import Counts, Grams, count_features, tf_idf
from polcli.lexicon.matcher import Matcher
from polcli.records.fields import DEFAULT_TEXT_FIELDS
from polcli.scorers.compose import RULES, Rule, compose
from polcli.scorers.hits import Hits
from polcli.scorers.prior import Tally
from polcli.text.batch import Batch
from polcli.text.vocabulary import BREAK


class Prior(NamedTuple):
    """The rules, and what a unit of their praise and of their blame adds to the log odds."""

    matcher: Matcher
    praise: float
    blame: float
    rules: list[Rule] = RULES


class Reading(NamedTuple):
    """A model's view of a batch."""

    scores: Floats  # log odds; 0 where it knows no word
    counts: Counts
    terms: Floats  # beside counts.features: weight times value, before the division by `lengths`
    lengths: Floats
    hits: Hits | None


@dataclass(eq=False)
class Model:
    lang: str
    grams: Grams
    keys: Hashes  # commonest first
    names: bytes  # of the features, a line each
    idf: Floats
    weights: Floats
    is_word: Bools  # the features that make a text known: not punctuation, numbers or bigrams
    bias: float
    prior: Prior | None = None
    mixed_band: tuple[float, float] | None = None  # three-way: the scores that mean mixed
    text_fields: tuple[str, ...] = DEFAULT_TEXT_FIELDS
    trained_on: dict[str, str | int | float] = field(default_factory=dict)

    @cached_property
    def _features(self) -> HashTable:
        return HashTable(self.keys)

    def read(self, batch: Batch) -> Reading:
        vocabulary, hashes = batch.vocabulary, self.grams.type_hashes(batch)
        type_features = vocabulary.table(self, lambda new: self._features.find(hashes[new]))
        type_features[BREAK] = MISSING
        unigrams = type_features.take(batch.tokens[:-1])
        bigrams = self._features.find(self.grams.bigram_hashes(batch))
        counts = count_features(batch, len(self.keys), unigrams, bigrams)
        terms, lengths = tf_idf(counts, self.idf, self.grams)
        terms *= self.weights.take(counts.features)
        scores = counts.sums(terms) / lengths + self.bias
        is_known = np.logical_or.reduceat(self._is_word.take(unigrams), batch.document_starts[:-1])
        hits = None
        if self.prior is not None:
            hits = compose(batch, self.prior.matcher, self.prior.rules)
            tally = Tally.of(hits)
            scores += (self.prior.praise * tally.praise + self.prior.blame * tally.blame) / tally.spread
            is_known |= tally.has_hits
        return Reading(scores * is_known, counts, terms, lengths, hits)

    @cached_property
    def _is_word(self) -> Bools:
        return np.append(self.is_word, False)  # for MISSING

    @cached_property
    def feature_names(self) -> list[str]:
        return self.names.decode().split("\n")

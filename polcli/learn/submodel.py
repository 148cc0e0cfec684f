"""One language's linear model: n-gram weights, with the lexicon's rules as its prior."""

from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np

from polcli.arrays import Bools, Floats, Hashes, Ints
from polcli.hashing import HashTable
from polcli.learn.features import Counts, Grams, Words, holds_any, tf_idf, weighted_sums
from polcli.lexicon.matcher import Matcher
from polcli.mining.topics import LazyTopics
from polcli.scorers.compose import RULES, Rule, compose
from polcli.scorers.hits import Hits
from polcli.scorers.prior import Tally
from polcli.text.batch import Batch
from polcli.text.shared import SharedText
from polcli.text.tokenizer import Tokenizers
from polcli.weighing.constants import constants_for

# In log odds. With no word of the lexicon, a short text's probability stays between 0.2 and 0.8.
MOST_WITHOUT_RULES = 1.35
SHORT_TOKENS = 25
WELL_SEEN_SHARE = 0.25
LEAST_KEPT = 0.08
_LEAST_USUAL_WEIGHT = 0.02


class Prior(NamedTuple):
    """The rules, and what a unit of their praise and of their blame adds to the log odds."""

    matcher: Matcher
    praise: float
    blame: float
    rules: list[Rule] = RULES


class Restraint(NamedTuple):
    """A limit on what the n-grams and the bias add to the log odds. Past `tokens` it grows with the text's length."""

    most: float
    tokens: float

    def damping(self, scores: Floats, lengths: Ints) -> Floats:
        """What to multiply each by."""
        relative = np.abs(scores) / (self.most * np.maximum(lengths / self.tokens, 1)) + 1e-9
        return np.tanh(relative) / relative


class Reading(NamedTuple):
    """A model's view of some documents."""

    scores: Floats  # log odds; 0 where it knows no word
    counts: Counts
    values: Floats  # beside counts.features
    damping: Floats  # what the restraint left of the n-grams and the bias
    hits: Hits | None = None


@dataclass(eq=False)
class Submodel:
    lang: str
    grams: Grams
    keys: Hashes  # commonest first
    names: bytes  # of the features, a line each
    idf: Floats
    weights: Floats
    is_word: Bools  # the features that make a text known: not punctuation, numbers or bigrams
    bias: float
    prior: Prior | None = None
    trained_on: dict[str, str | int | float] = field(default_factory=dict)
    shared: SharedText = field(default_factory=SharedText)
    restraint: Restraint | None = None
    topics: LazyTopics | None = None
    stems_with_nltk: bool = False

    @classmethod
    def of_rules(cls, lang: str, matcher: Matcher) -> Self:
        """With no n-grams."""
        weight, none = constants_for(lang).rules_alone, np.zeros(0, dtype=np.float32)
        grams, prior = Grams(stems=False, bigrams=False, damped=True), Prior(matcher, weight, -weight)
        return cls(lang, grams, none.astype(np.uint64), b"", none, none, none.astype(bool), 0.0, prior)

    @property
    def has_learned(self) -> bool:
        return bool(self.is_word.any())

    def __getstate__(self) -> dict[str, Any]:
        """Without what is made on demand."""
        return {each.name: getattr(self, each.name) for each in fields(self)}

    @cached_property
    def features(self) -> HashTable:
        return HashTable(self.keys)

    @cached_property
    def tokenizers(self) -> Tokenizers:
        return Tokenizers(self.stems_with_nltk)

    def restrained(self, share: float) -> Self:
        """For other collections, given its own share of positives. It knows little of a class that it hardly saw."""
        kept = float(np.clip(min(share, 1 - share) / WELL_SEEN_SHARE, LEAST_KEPT, 1))
        restraint = Restraint(MOST_WITHOUT_RULES, SHORT_TOKENS)
        return replace(self, weights=kept * self.weights, bias=kept * self.bias, restraint=restraint)

    def words(self, batch: Batch) -> tuple[Words, Ints]:
        """And the feature of each type."""
        words = self.grams.words(batch)
        return words, batch.vocabulary.table(self.features, lambda new: self.features.find(words.hashes[new]))

    def read(self, batch: Batch) -> Reading:
        batch = self.shared.removed_from(batch)
        hits = None if self.prior is None else compose(batch, self.prior.matcher, self.prior.rules)
        words, type_features = self.words(batch if hits is None else hits.batch)
        return self._read(words, type_features, None if hits is None else Tally.of(hits))._replace(hits=hits)

    def score(self, words: Words, tally: Tally) -> Floats:
        """For documents that its rules have already read."""
        return self._read(words, self.features.find(words.hashes), tally).scores

    def _read(self, words: Words, type_features: Ints, tally: Tally | None) -> Reading:
        counts = self.grams.counts(words, self.features, type_features)
        values = tf_idf(counts, self.idf, self.grams)
        scores = weighted_sums(counts, values, self.weights) + self.bias
        damping: Floats = np.ones(len(scores))
        if self.restraint is not None:
            damping = self.restraint.damping(scores, np.diff(words.document_starts))
        scores *= damping
        is_known = holds_any(counts, self.is_word)
        if self.prior is not None and tally is not None:
            scores += (self.prior.praise * tally.praise + self.prior.blame * tally.blame) / tally.spread
            is_known |= tally.has_hits
        return Reading(scores * is_known, counts, values, damping)

    @cached_property
    def relative_weights(self) -> Floats:
        """In units of the usual weight in a text. The more the rules explain, the smaller the weights themselves."""
        usual = np.sqrt(np.average(self.weights**2, weights=np.exp(-self.idf) * self.idf**2))
        return np.asarray(self.weights / (usual + _LEAST_USUAL_WEIGHT), dtype=np.float32)

    @cached_property
    def feature_names(self) -> list[str]:
        return self.names.decode().split("\n")

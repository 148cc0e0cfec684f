"""The mentions of a batch: each target with its topic and polarity."""

from typing import NamedTuple

import numpy as np

from polcli.arrays import Bools, Floats, Ints, end_to_end, overlapping
from polcli.mining.nearby import NGrams
from polcli.mining.polarity import signs_of_targets
from polcli.mining.reading import Reading
from polcli.mining.targets import Targets, implicit_targets, noun_targets
from polcli.scorers.markers import documents_at
from polcli.scorers.sides import answers
from polcli.text.batch import Batch

DECIMALS = 3
_PLAINLY = 2.5


class Mentions(NamedTuple):
    """In the order of the text. Positions are those of tokens."""

    targets: Targets
    documents: Ints
    scores: Floats

    def at(self, which: Ints | Bools) -> Mentions:
        return Mentions(self.targets.at(which), self.documents[which], self.scores[which])


def mentions_of(reading: Reading, ngrams: NGrams | None) -> Mentions:
    nouns = noun_targets(reading)
    targets = Targets._make(map(np.concatenate, zip(nouns, implicit_targets(reading, nouns), strict=True)))
    targets = targets.at(np.argsort(targets.start, kind="stable"))
    scores = signs_of_targets(reading, targets, ngrams).scores()
    scores = _by_side(reading.batch, targets.start, scores).round(DECIMALS) + 0.0
    mentions = Mentions(targets, documents_at(reading.batch, targets.start), scores)
    return mentions.at(~targets.is_implicit | (scores != 0))


def _by_side(batch: Batch, starts: Ints, scores: Floats) -> Floats:
    """To be named among the pros is praise, and among the cons blame, unless the opposite is plainly said."""
    if not len((sides := batch.sides).sign):
        return scores
    filled = np.flatnonzero((sides.start < sides.end) & ~answers(batch).is_nothing)
    signs = end_to_end(sides.sign[filled], 0)[overlapping(sides.start[filled], sides.end[filled], starts, starts + 1)]
    return np.where((signs != 0) & (signs * scores > -_PLAINLY) & (signs * scores < 1), signs, scores)

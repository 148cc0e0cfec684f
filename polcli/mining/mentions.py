"""The mentions of a batch: each target with its topic and polarity."""

from typing import NamedTuple

import numpy as np

from polcli.arrays import Bools, Floats, Ints
from polcli.mining.nearby import NGrams
from polcli.mining.polarity import signs_of_targets
from polcli.mining.reading import Reading
from polcli.mining.targets import Targets, implicit_targets, noun_targets
from polcli.scorers.markers import documents_at

DECIMALS = 3


class Mentions(NamedTuple):
    """In the order of the text. Positions are those of tokens."""

    targets: Targets
    documents: Ints
    scores: Floats

    def at(self, which: Ints | Bools) -> "Mentions":
        return Mentions(self.targets.at(which), self.documents[which], self.scores[which])


def mentions_of(reading: Reading, ngrams: NGrams | None) -> Mentions:
    nouns = noun_targets(reading)
    targets = Targets._make(map(np.concatenate, zip(nouns, implicit_targets(reading, nouns), strict=True)))
    targets = targets.at(np.argsort(targets.start, kind="stable"))
    scores = signs_of_targets(reading, targets, ngrams).scores().round(DECIMALS) + 0.0
    mentions = Mentions(targets, documents_at(reading.batch, targets.start), scores)
    return mentions.at(~targets.is_implicit | (scores != 0))

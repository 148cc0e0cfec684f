"""Reviews that hold an outright verdict, such as "waste of money": a sample that comes with noisy labels."""

from typing import NamedTuple, Self

import numpy as np

from polcli.arrays import Floats, Ints, totals
from polcli.lexicon.matcher import Matcher
from polcli.scorers.compose import compose
from polcli.scorers.discourse import verdicts
from polcli.scorers.hits import Hits
from polcli.scorers.prior import Tally
from polcli.text.batch import Batch

_LEAST_LEFT = 0.6  # of its grade, after the rules: a verdict that is only wished for or conceded is none


class Verdicts(NamedTuple):
    """`rest` has every document of the sample without its verdicts; `documents` are those that had one."""

    documents: Ints
    signs: Floats
    rest: Batch
    tally: Tally  # of the rest of those documents

    @classmethod
    def of(cls, hits: Hits, matcher: Matcher) -> Self:
        """`matcher` reads the rest."""
        batch, found = hits.batch, verdicts(hits)
        found = found[np.abs(hits.weights[found]) >= _LEAST_LEFT * np.abs(hits.grades[found])]
        signs = np.sign(totals(hits.documents[found], hits.weights[found], len(batch)).round(6))
        documents, spans = np.flatnonzero(signs), hits.spans[found]
        rest = compose(batch.without(batch.cut(spans.start, spans.end)), matcher)
        return cls(documents, signs[documents], rest.batch, Tally.of(rest).at(documents))

"""Fit the weights that judge a term of which nothing is plainly said."""

import json

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax

import polcli
from benchmarks.aspects import TERM_SETS, judged_terms
from benchmarks.corpora import corpus, signs_of, unlabelled
from benchmarks.tables import table
from polcli.arrays import Floats
from polcli.learn.aspects import AspectFinder
from polcli.mining.given import Given
from polcli.mining.polarity import DECISIVE, PATH, Signs, signs_of_targets
from polcli.mining.reading import Reading
from polcli.mining.targets import noun_targets

_SHARES = (1, 1, 0.6)  # MAMS has only sentences whose terms disagree, and so more neutral ones than real reviews
_PENALTY = 1e-3


def _case(name: str) -> tuple[Signs, Floats]:
    """The signs of every target, and its true polarity; NaN where the weights have no say."""
    records = corpus(f"aspects/tune/{name}")
    finder = AspectFinder.of_model(polcli.label(unlabelled(records), lang="en").model["en"])
    terms = [(number, term) for number, record in enumerate(records) for term in judged_terms(record)]
    hits = finder.hits([record["text"] for record in records])
    starts, ends = Given(*np.array([(n, term["start"], term["end"]) for n, term in terms]).T).tokens(hits.batch)
    reading = Reading(hits, finder.topics, (starts[starts < ends], ends[starts < ends]))
    targets = noun_targets(reading)
    signs, truth = signs_of_targets(reading, targets, finder.ngrams(reading)), np.full(len(targets.start), np.nan)
    truth[np.searchsorted(targets.start, starts[starts < ends])] = signs_of([term for _, term in terms])[starts < ends]
    return signs, np.where((signs.may_be_praise | signs.may_be_blame) & (np.abs(signs.own) < DECISIVE), truth, np.nan)


def aspects() -> None:
    """Logistic regression on three classes."""
    cases = list(map(_case, TERM_SETS))
    names = [*cases[0][0].leaning, *cases[0][0].judged]

    def loss(values: Floats) -> float:
        total = _PENALTY * float(values @ values)
        for (signs, truth), share in zip(cases, _SHARES, strict=True):
            leaning, judged = (each[~np.isnan(truth)] for each in signs.sums(dict(zip(names, values, strict=True))))
            chances = log_softmax([judged - leaning, 0 * judged, judged + leaning], axis=0)
            total -= share * np.choose(truth[~np.isnan(truth)].astype(int) + 1, chances).mean()
        return total

    weights = dict(zip(names, minimize(loss, np.zeros(len(names))).x.round(2).tolist(), strict=True))
    PATH.write_text(json.dumps(weights, indent=2) + "\n")
    table("Weights of aspects", ["", "weight"], map(list, weights.items()))

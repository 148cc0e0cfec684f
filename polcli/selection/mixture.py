"""Estimate the share of positive documents, with no labels.

Each document is some praise and some blame. In each class the fraction of praise follows a beta distribution, and the
collection is a mixture of the two. Both distributions are fitted along with the share, under loose priors. So where a
domain's ordinary words sound negative, the positive class moves down, instead of the share.
"""

from typing import NamedTuple

import numpy as np
from scipy.optimize import OptimizeResult, minimize
from scipy.special import betaln, expit

from polcli.arrays import Floats, Ints
from polcli.scorers.prior import Tally

# The weight of hits that counts as one observation.
UNIT = 2.5
# Prior means, deviations and bounds of: the log odds of praise in positive and in negative documents, and the logs of
# the two classes' concentrations. Content reviewers may complain at length; discontent ones don't praise at length.
PRIOR_MEANS = np.array([1.4, -1.5, 2.6, 3.4])
PRIOR_DEVIATIONS = np.array([0.6, 0.28, 0.2, 0.2])
PRIOR_BOUNDS = np.array([(-0.3, 5), (-5, -0.95), (0, 7), (0, 7)])
# Those log odds hold for documents with this many observations. Longer ones are less one-sided.
TYPICAL_OBSERVATIONS = 4.0
LENGTH_EXPONENT = 0.2
SHORT_OBSERVATIONS = 3.0
SHORT_EXPONENT = 0.65
MOST_SHORT_GAIN = 1.7
# The model is only roughly true: so many documents count at most, and the shares that fit less well keep some weight.
MOST_TRUSTED_DOCUMENTS = 1500
TEMPERATURE = 2.0
_SHARES = np.array([0.005, 0.025, 0.06, *np.linspace(0.1, 0.9, 17), 0.94, 0.975, 0.995])
_BINS = 5  # for each unit of the square root of a count
# Below this correlation, the scorer knows something that the rules don't, and the rules are set aside.
LEAST_AGREEMENT = 0.35


class Estimate(NamedTuple):
    share: float
    evidence: Floats  # each document's log likelihood ratio of positive to negative; 0 for none
    uses_rules: bool


class Mixture:
    """Fitted to the rules' tally and the scorer's signed confidence. A given `share` is kept."""

    def __init__(self, tally: Tally, scores: Floats, share: float | None = None) -> None:
        scored = np.flatnonzero(scores)
        self._uses_rules = _agree(tally.log_odds[scored], scores[scored])
        self.share, self._parameters = _fit(*self._praise_and_blame(tally, scores), share)

    def _praise_and_blame(self, tally: Tally, scores: Floats) -> tuple[Floats, Floats]:
        if self._uses_rules:
            return tally.praise / UNIT, tally.blame / UNIT
        scored, sizes = np.flatnonzero(scores), np.zeros(len(scores))
        sizes[scored] = 3 * (_middle_ranks(np.abs(scores[scored])) + 1) / max(len(scored), 1)
        return sizes * (scores > 0), sizes * (scores < 0)

    def estimate(self, tally: Tally, scores: Floats, counts_scorer: bool) -> Estimate:
        """For any fair sample of the collection."""
        positive, negative = _likelihoods(self._parameters, *self._praise_and_blame(tally, scores))
        evidence = positive - negative
        if self._uses_rules:
            evidence = (evidence + tally.log_odds) / 2  # the first fits the domain, the second is steadier
            evidence *= _short_text_gain(tally)
            if counts_scorer:
                # It has an equal say in the order. Its scale and its zero are unknown, so it borrows the rules'.
                scored = np.flatnonzero(scores)
                borrowed = np.sort(evidence[scored])[_middle_ranks(scores[scored])]
                evidence[scored] = (evidence[scored] + borrowed) / 2
        return Estimate(self.share, evidence, self._uses_rules)


def _short_text_gain(tally: Tally) -> float:
    """Where people write a line or two, the few words that they choose are their verdict."""
    observations = (tally.praise + tally.blame).sum() / UNIT / max(tally.has_hits.sum(), 1)
    return float(np.clip((SHORT_OBSERVATIONS / max(observations, 1e-9)) ** SHORT_EXPONENT, 1, MOST_SHORT_GAIN))


def _middle_ranks(values: Floats) -> Ints:
    ordered = np.sort(values)
    return (np.searchsorted(ordered, values) + np.searchsorted(ordered, values, side="right") - 1) // 2


def _agree(rules: Floats, scores: Floats) -> bool:
    if len(rules) < 2 or not np.ptp(rules) or not np.ptp(scores):
        return bool(len(rules)) and bool((rules * scores > 0).all())
    return bool(np.corrcoef(_middle_ranks(rules), _middle_ranks(scores))[0, 1] >= LEAST_AGREEMENT)


def _likelihoods(parameters: Floats, praise: Floats, blame: Floats) -> Floats:
    """Beta-binomial log likelihoods: a row for the positive class, and one for the negative."""
    concentrations = np.exp(parameters[2:, None])
    a = expit(parameters[:2, None]) * concentrations
    return betaln(praise + a, blame + concentrations - a) - betaln(a, concentrations - a)


def _fit(praise: Floats, blame: Floats, share: float | None) -> tuple[float, Floats]:
    """The share's posterior mean, unless it is given; and the best parameters at that share."""
    observed = np.column_stack([praise, blame])[praise + blame > 0]
    if not len(observed):
        return 0.5 if share is None else share, PRIOR_MEANS
    bins, counts = np.unique(np.round(np.sqrt(observed) * _BINS), axis=0, return_counts=True)
    binned = ((bins / _BINS) ** 2).T
    weights = counts * min(1.0, MOST_TRUSTED_DOCUMENTS / len(observed))
    scale = np.ones(len(PRIOR_MEANS))
    scale[:2] = (TYPICAL_OBSERVATIONS / observed.sum(axis=1).mean()) ** LENGTH_EXPONENT
    means = PRIOR_MEANS * scale

    def cost(parameters: Floats, share: float) -> float:
        positive, negative = _likelihoods(parameters, *binned)
        fit = (weights * np.logaddexp(positive + np.log(share), negative + np.log1p(-share))).sum()
        return float((((parameters - means) / PRIOR_DEVIATIONS) ** 2).sum() / 2 - fit)

    def best_at(share: float) -> OptimizeResult:
        return minimize(cost, means, (share,), "L-BFGS-B", bounds=PRIOR_BOUNDS * scale[:, None], tol=1e-6)

    if share is None:
        costs = np.array([best_at(share).fun for share in _SHARES])
        posterior = np.exp((costs.min() - costs) / TEMPERATURE) * np.gradient(_SHARES)
        share = float(np.average(_SHARES, weights=posterior))
    return share, best_at(np.clip(share, _SHARES[0], _SHARES[-1])).x

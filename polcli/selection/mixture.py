"""Estimate the share of positive documents, with no labels.

Each document is some praise and some blame. In each class the fraction of praise follows a beta distribution, and the
collection is a mixture of the two. Both distributions are fitted along with the share, under loose priors. So where a
domain's ordinary words sound negative, the positive class moves down, instead of the share.
"""

from typing import NamedTuple

import numpy as np

from polcli.arrays import Floats
from polcli.scorers.prior import Tally

# The weight of hits that counts as one observation.
UNIT = 2.5
# Prior means and deviations of: the share's log odds; the log odds of praise in positive and in negative documents;
# and the logs of the two classes' concentrations. Content reviewers vary more than discontent ones.
PRIOR_MEANS = np.array([0.0, 1.4, -1.4, 2.2, 3.5])
PRIOR_DEVIATIONS = np.array([5.0, 0.7, 0.3, 0.12, 0.12])
# The model is only roughly true, so beyond this many documents the priors keep their weight.
MOST_TRUSTED_DOCUMENTS = 600
_STARTS = ((0.0, 1.4), (1.0, 0.2))
_MOST_FITTED = 10_000
# Below this correlation, the scorer knows something that the rules don't, and the rules are set aside.
LEAST_AGREEMENT = 0.35


class Estimate(NamedTuple):
    share: float
    evidence: Floats  # each document's log likelihood ratio of positive to negative; 0 for none
    uses_rules: bool


def estimate(tally: Tally, scores: Floats, share: float | None = None) -> Estimate:
    """From the rules' tally and the scorer's signed confidence. A given `share` is kept."""
    rules = (tally.praise - tally.blame) / tally.spread
    scored = np.flatnonzero(scores)
    if _agree(rules[scored], scores[scored]):
        share, evidence = _fit(tally.praise / UNIT, tally.blame / UNIT, share)
        # The scorer has an equal say in the order. Its scale and its zero are unknown, so it borrows the rules'.
        borrowed = np.sort(evidence[scored])[_middle_ranks(scores[scored])]
        evidence[scored] = (evidence[scored] + borrowed) / 2
        return Estimate(share, evidence, uses_rules=True)
    sizes = np.zeros(len(scores))
    sizes[scored] = 3 * (_middle_ranks(np.abs(scores[scored])) + 1) / max(len(scored), 1)
    return Estimate(*_fit(sizes * (scores > 0), sizes * (scores < 0), share), uses_rules=False)


def _middle_ranks(values: Floats) -> np.ndarray:
    ordered = np.sort(values)
    return (np.searchsorted(ordered, values) + np.searchsorted(ordered, values, side="right") - 1) // 2


def _agree(rules: Floats, scores: Floats) -> bool:
    if len(rules) < 2 or not np.ptp(rules) or not np.ptp(scores):
        return bool(len(rules)) and bool((rules * scores > 0).all())
    return bool(np.corrcoef(_middle_ranks(rules), _middle_ranks(scores))[0, 1] >= LEAST_AGREEMENT)


def _fit(praise: Floats, blame: Floats, share: float | None) -> tuple[float, Floats]:
    from scipy.optimize import minimize  # slow to import
    from scipy.special import betaln, expit, log_expit, logit

    def likelihoods(parameters: Floats, praise: Floats, blame: Floats) -> Floats:
        concentrations = np.exp(parameters[3:5, None])
        a = expit(parameters[1:3, None]) * concentrations
        both: Floats = betaln(praise + a, blame + concentrations - a) - betaln(a, concentrations - a)
        return both

    informative = np.flatnonzero(praise + blame)
    fitted = np.random.default_rng(0).permutation(informative)[:_MOST_FITTED]
    sample = praise[fitted], blame[fitted]
    weight = min(1.0, MOST_TRUSTED_DOCUMENTS / max(len(fitted), 1))

    def cost(parameters: Floats) -> float:
        positive, negative = likelihoods(parameters, *sample)
        fit = np.logaddexp(positive + log_expit(parameters[0]), negative + log_expit(-parameters[0])).sum()
        return float((((parameters - PRIOR_MEANS) / PRIOR_DEVIATIONS) ** 2).sum() / 2 - weight * fit)

    odds = (-8.0, 8.0) if share is None else (logit(np.clip(share, 0.001, 0.999)),) * 2
    bounds = [odds, (-0.5, 5), (-5, -0.6), (0, 6), (0, 6)]
    fits = [minimize(cost, [*start, *PRIOR_MEANS[2:]], bounds=bounds, method="L-BFGS-B") for start in _STARTS]
    best = min(fits, key=lambda fit: fit.fun).x
    positive, negative = likelihoods(best, praise, blame)
    return float(expit(best[0])) if share is None else share, positive - negative

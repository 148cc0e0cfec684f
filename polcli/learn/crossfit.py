"""Cross-fitted self-training: each document is judged by a model that never saw it, and so can't copy its errors."""

import numpy as np
from scipy.optimize import brentq
from scipy.special import expit

from polcli.arrays import Bools, Floats, Ints
from polcli.learn.fit import Fit, logistic_weights
from polcli.learn.pool import Pool
from polcli.learn.ridge import Ridge, cross_ridge
from polcli.scorers.prior import LOG_ODDS_PER_UNIT
from polcli.selection.mixture import Estimate

POOL_ROUNDS = 2
# The scorer and the learner read the same words, so neither's evidence counts in full.
SCORER_WEIGHT = 0.85
LEARNER_WEIGHT = 0.75
# A round whose agreement with the scorer falls by more than this has begun to split by topic.
MOST_DRIFT = 0.02
# Even a model of one class must let a clear review of the other through.
LEAST_SHARE = 0.03


def self_train(pool: Pool, estimate: Estimate, selected: Floats, known: Bools, folds: Ints, keep_share: bool) -> Fit:
    share = float(np.clip(estimate.share, LEAST_SHARE, 1 - LEAST_SHARE))
    evidence = estimate.evidence[known]
    first_belief = expit(_with_share(evidence, share))
    ridge = cross_ridge(pool.matrix, selected, selected != 0, folds)
    scores = np.zeros(len(pool))
    for rounds_left in range(POOL_ROUNDS, -1, -1):
        learned = _as_evidence(ridge.held_out[known], first_belief, share)
        scores[known] = _with_share(SCORER_WEIGHT * evidence + LEARNER_WEIGHT * learned, share)
        if not rounds_left:
            break
        newer = cross_ridge(pool.matrix, np.tanh(scores / 2), known, folds)
        if (
            _agreement(newer.held_out[known], first_belief)
            < _agreement(ridge.held_out[known], first_belief) - MOST_DRIFT
        ):
            break
        ridge = newer
    if keep_share:
        scores[known] -= _threshold(scores[known], estimate.share)
    return _stack(pool, ridge, expit(scores), known, estimate.uses_rules)._replace(scores=scores)


def train_on_labels(pool: Pool, signs: Floats, folds: Ints) -> Fit:
    ridge = cross_ridge(pool.matrix, signs, signs != 0, folds)
    return _stack(pool, ridge, (signs + 1) / 2, signs != 0, uses_rules=True)


def rules_alone(pool: Pool, scores: Floats) -> Fit:
    """For a collection too small to learn from: the scorer's signs, as sure as the rules are where they agree."""
    odds = pool.tally.log_odds
    sizes = np.where(odds * scores > 0, np.maximum(np.abs(odds), 0.01), 0.5)
    return Fit(np.sign(scores) * sizes, np.zeros(len(pool.keys)), 0.0, LOG_ODDS_PER_UNIT, -LOG_ODDS_PER_UNIT)


def _with_share(evidence: Floats, share: float) -> Floats:
    """Log odds whose probabilities average `share`."""
    reach = np.abs(evidence).max() + 10
    return np.asarray(evidence + brentq(lambda offset: expit(evidence + offset).mean() - share, -reach, reach))


def _threshold(scores: Floats, share: float) -> float:
    """A score that this share of the scores exceed, and none equals."""
    ordered = np.concatenate([[scores.min() - 1], np.sort(scores), [scores.max() + 1]])
    below = round((1 - share) * len(scores))
    return float(ordered[below : below + 2].mean()) - 1e-5


def _covariance(left: Floats, right: Floats) -> float:
    return float(((left - left.mean()) * (right - right.mean())).mean())


def _agreement(predictions: Floats, belief: Floats) -> float:
    return _covariance(predictions, belief) / float(predictions.std() * belief.std() + 1e-12)


def _as_evidence(predictions: Floats, belief: Floats, share: float) -> Floats:
    """Scale by how well the predictions part the scorer's classes, so that noise or a topic counts for little."""
    variance = share * (1 - share)
    gap = max(_covariance(predictions, belief) / variance, 0)
    within = max(predictions.var() - gap**2 * variance, 0.1 * predictions.var()) + 1e-12
    return np.asarray(gap / within * predictions)


def _stack(pool: Pool, ridge: Ridge, targets: Floats, usable: Bools, uses_rules: bool) -> Fit:
    """The one linear model, over the n-grams' prediction and the rules' tally, that best gives the targets."""
    tally = pool.tally
    rules = np.array([tally.praise, tally.blame]) / tally.spread * uses_rules
    columns = np.column_stack([ridge.held_out, np.ones(len(pool)), *rules])
    weights = logistic_weights(columns[usable], targets[usable])
    slope, bias, praise, blame = weights.tolist()
    return Fit((columns * weights).sum(axis=1), slope * ridge.weights, slope * ridge.bias + bias, praise, blame)

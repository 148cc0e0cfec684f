"""Cross-fitted self-training: each document is judged by a model that never saw it, and so can't copy its errors."""

import numpy as np
from scipy.optimize import brentq
from scipy.special import expit, logit

from polcli.arrays import Bools, Floats, Ints
from polcli.learn.fit import Fit, Teaching, logistic_weights
from polcli.learn.pool import Pool
from polcli.learn.ridge import Ridge, cross_ridge
from polcli.learn.signals import Signals
from polcli.scorers.prior import LOG_ODDS_PER_UNIT
from polcli.selection.mixture import Estimate

POOL_ROUNDS = 2
# The scorer and the learner read the same words, so neither's evidence counts in full.
SCORER_WEIGHT = 0.85
LEARNER_WEIGHT = 0.75
# The log odds that a typical verdict of the teacher adds, and how many it takes to find its bias.
TEACHER_WEIGHT = 2.0
FEWEST_TAUGHT = 10
# A round whose agreement with the scorer falls by more than this has begun to split by topic.
MOST_DRIFT = 0.02
# Even a model of one class must let a clear review of the other through.
LEAST_SHARE = 0.03


def self_train(pool: Pool, estimate: Estimate, signals: Signals, known: Bools, folds: Ints) -> Fit:
    share = float(np.clip(estimate.share, LEAST_SHARE, 1 - LEAST_SHARE))
    first_belief = expit(_with_share(estimate.evidence[known], share))

    def combined(ridge: Ridge) -> Floats:
        learned = _as_evidence(ridge.held_out[known], first_belief, share)
        return _with_share(SCORER_WEIGHT * estimate.evidence[known] + LEARNER_WEIGHT * learned, share)

    ridge = cross_ridge(pool.matrix, signals.target_signs, signals.target_signs != 0, folds)
    teaching = _calibrate_teacher(signals.teacher[known], expit(combined(ridge)))
    taught = teaching.evidence(signals.teacher[known])
    scores = np.zeros(len(pool))
    scores[known] = _with_share(combined(ridge) + taught, share)
    for _ in range(POOL_ROUNDS):
        newer = cross_ridge(pool.matrix, np.tanh(scores / 2), known, folds)
        before, after = (_agreement(fitted.held_out[known], first_belief) for fitted in (ridge, newer))
        if after < before - MOST_DRIFT:
            break
        ridge = newer
        scores[known] = _with_share(combined(ridge) + taught, share)
    if signals.share is not None:
        scores[known] -= _threshold(scores[known], signals.share)
    return _stack(pool, ridge, expit(scores), known, estimate.uses_rules)._replace(scores=scores, teaching=teaching)


def _calibrate_teacher(log_odds: Floats, belief: Floats) -> Teaching:
    """A teacher is too sure, and biased on a new domain. So it may reorder the records it read, but not tilt them."""
    read = ~np.isnan(log_odds)
    if read.sum() < FEWEST_TAUGHT:
        return Teaching()
    scale = TEACHER_WEIGHT / float(log_odds[read].std() + 0.1)
    share = float(np.clip(belief[read].mean(), LEAST_SHARE, 1 - LEAST_SHARE))
    evidence = _with_share(scale * log_odds[read], share) - logit(share)
    return Teaching(scale, float(evidence[0] - scale * log_odds[read][0]))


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

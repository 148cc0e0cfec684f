"""Cross-fitted self-training: each document is judged by a model that never saw it, and so can't copy its errors."""

import numpy as np
from scipy.special import expit

from polcli.arrays import Bools, Floats, Ints
from polcli.learn.belief import Combiner, calibrate_teacher, threshold, with_share
from polcli.learn.fit import Fit, logistic_weights
from polcli.learn.pool import Pool
from polcli.learn.ridge import Design, Ridge, cross_ridge
from polcli.learn.signals import Signals
from polcli.scorers.prior import LOG_ODDS_PER_UNIT, Tally
from polcli.selection.mixture import Estimate

POOL_ROUNDS = 2
# A round whose agreement with the scorer falls by more than this has begun to split by topic.
MOST_DRIFT = 0.02
# With fewer, the share and the learned words are partly chance, and the scorer keeps some of its own say.
FULLY_TRUSTED_RECORDS = 170


def self_train(pool: Pool, estimate: Estimate, signals: Signals, known: Bools, folds: Ints) -> tuple[Fit, float]:
    """The fit, and the share of positives."""
    combiner = Combiner(estimate.evidence[known], estimate.share, keeps_share=signals.share is not None)
    design = Design(pool.matrix)
    ridge = cross_ridge(design, signals.target_signs, signals.target_signs != 0, folds)
    belief = combiner.combine(ridge.held_out[known], estimate.share)
    teaching = calibrate_teacher(signals.teacher[known], belief.scores)
    taught = teaching.evidence(signals.teacher[known])
    scores = np.zeros(len(pool))
    for _ in range(POOL_ROUNDS):
        scores[known] = with_share(belief.scores + taught, belief.share)
        newer = cross_ridge(design, np.tanh(scores / 2), known, folds)
        if combiner.agreement(newer.held_out[known]) < combiner.agreement(ridge.held_out[known]) - MOST_DRIFT:
            break
        ridge, belief = newer, combiner.combine(newer.held_out[known], belief.share)
    share = combiner.towards_valley(belief)
    scores[known] = with_share(belief.scores + taught, share)
    if signals.share is not None:
        scores[known] -= threshold(scores[known], signals.share)
    elif (trust := known.sum() / FULLY_TRUSTED_RECORDS) < 1:
        scores = trust * scores + (1 - trust) * estimate.evidence
    fit = _stack(signals.tally, ridge, expit(scores), known, estimate.uses_rules)
    return fit._replace(scores=scores, teaching=teaching), share


def train_on_labels(pool: Pool, signals: Signals, folds: Ints) -> Fit:
    signs = signals.target_signs
    ridge = cross_ridge(Design(pool.matrix), signs, signs != 0, folds)
    return _stack(signals.tally, ridge, (signs + 1) / 2, signs != 0, uses_rules=True)


def rules_alone(pool: Pool, signals: Signals) -> Fit:
    """For a collection too small to learn from: the scorer's signs, as sure as the rules are where they agree."""
    odds, scores = signals.tally.log_odds, signals.scores
    sizes = np.where(odds * scores > 0, np.maximum(np.abs(odds), 0.01), 0.5)
    return Fit(np.sign(scores) * sizes, np.zeros(len(pool.keys)), 0.0, LOG_ODDS_PER_UNIT, -LOG_ODDS_PER_UNIT)


def _stack(tally: Tally, ridge: Ridge, targets: Floats, usable: Bools, uses_rules: bool) -> Fit:
    """The one linear model, over the n-grams' prediction and the rules' tally, that best gives the targets."""
    rules = np.array([tally.praise, tally.blame]) / tally.spread * uses_rules
    columns = np.column_stack([ridge.held_out, np.ones(len(targets)), *rules])
    weights = logistic_weights(columns[usable], targets[usable])
    slope, bias, praise, blame = weights.tolist()
    return Fit((columns * weights).sum(axis=1), slope * ridge.weights, slope * ridge.bias + bias, praise, blame)

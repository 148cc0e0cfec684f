"""Combine the scorer's, the learner's and a teacher's evidence into calibrated log odds, with no labels."""

from typing import NamedTuple

import numpy as np
from scipy.optimize import brentq
from scipy.special import expit, logit

from polcli.arrays import Floats
from polcli.learn.fit import TeacherScale

# The scorer and the learner read the same words, so neither's evidence counts in full.
SCORER_WEIGHT = 0.85
LEARNER_WEIGHT = 0.6
# How far the learner may move the share from the first estimate.
SHARE_FREEDOM = 0.6
# The log odds that a typical verdict of the teacher adds, and how many verdicts it takes to find its bias.
TEACHER_WEIGHT = 2.0
FEWEST_TAUGHT = 10
# Even a model of one class must let a clear review of the other through.
LEAST_SHARE = 0.03
_REFINEMENTS = 2
_VALLEY_STEPS = 30
_VALLEY_NARROWNESS = 20  # half the pull is gone at a share of 41% or 59%


class Belief(NamedTuple):
    scores: Floats
    share: float


def _bounded(share: float) -> float:
    return float(np.clip(share, LEAST_SHARE, 1 - LEAST_SHARE))


def with_share(evidence: Floats, share: float) -> Floats:
    """Log odds whose probabilities average `share`."""
    reach = np.abs(evidence).max() + 10
    return evidence + brentq(lambda offset: expit(evidence + offset).mean() - _bounded(share), -reach, reach)


def threshold(scores: Floats, share: float) -> float:
    """A score that this share of the scores exceed, and none equals."""
    ordered = np.concatenate([[scores.min() - 1], np.sort(scores), [scores.max() + 1]])
    below = round((1 - share) * len(scores))
    return float(ordered[below : below + 2].mean()) - 1e-5


def _two_normals(values: Floats, positive: Floats) -> Floats:
    """Each value's log likelihood ratio, if the classes are normal and each value is this probably positive."""
    high, low = np.average(values, weights=positive + 1e-12), np.average(values, weights=1 - positive + 1e-12)
    variance = (positive * (values - high) ** 2 + (1 - positive) * (values - low) ** 2).mean()
    return max(high - low, 0) / max(variance, 0.02 * values.var() + 1e-12) * (values - (high + low) / 2)


class Combiner:
    def __init__(self, evidence: Floats, share: float, keeps_share: bool) -> None:
        self._evidence = evidence
        self._first_share = share
        self._freedom = 0.0 if keeps_share else SHARE_FREEDOM
        self._first = expit(with_share(evidence, share))

    def agreement(self, predictions: Floats) -> float:
        """Their correlation with the scorer."""
        covariance = ((predictions - predictions.mean()) * (self._first - self._first.mean())).mean()
        return float(covariance / (predictions.std() * self._first.std() + 1e-12))

    def combine(self, predictions: Floats, share: float) -> Belief:
        """Predictions count as much as they part the classes, so noise or a topic counts for little."""
        positive = self._first
        for step in range(_REFINEMENTS + 1):
            evidence = SCORER_WEIGHT * self._evidence + LEARNER_WEIGHT * _two_normals(predictions, positive)
            if step:
                implied = float(expit(evidence + logit(_bounded(share))).mean())
                share = self._freedom * implied + (1 - self._freedom) * self._first_share
            scores = with_share(evidence, share)
            positive = expit(scores)
        return Belief(scores, share)

    def towards_valley(self, belief: Belief) -> float:
        """Near an even split the scores form two humps, and their sizes are a better guide than the lexicon's zero."""
        positive = expit(belief.scores)
        for _ in range(_VALLEY_STEPS):
            positive = expit(_two_normals(belief.scores, positive) + logit(_bounded(positive.mean())))
        evenness = (4 * belief.share * (1 - belief.share)) ** _VALLEY_NARROWNESS
        return belief.share + self._freedom * evenness * (float(positive.mean()) - belief.share)


def calibrate_teacher(log_odds: Floats, scores: Floats) -> TeacherScale:
    """A teacher is too sure, and biased on a new domain. So it may reorder the records it read, but not tilt them."""
    read = ~np.isnan(log_odds)
    if read.sum() < FEWEST_TAUGHT:
        return TeacherScale()
    scale = TEACHER_WEIGHT / float(log_odds[read].std() + 0.1)
    share = _bounded(expit(scores[read]).mean())
    offset = with_share(scale * log_odds[read], share) - logit(share) - scale * log_odds[read]
    return TeacherScale(scale, float(offset[0]))

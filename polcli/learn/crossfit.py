"""The learner: weigh the evidence, teach n-grams with the result, and weigh again with theirs.

No document is judged by n-grams that saw it, since they would repeat the first weighing's error, or its label.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import sparse

from polcli.arrays import Bools, Floats, Ints
from polcli.learn.fit import Fit
from polcli.learn.ngrams import Design, Linear, cross_bayes, cross_ridge
from polcli.learn.signals import Signals
from polcli.scorers.prior import Tally
from polcli.weighing.constants import Constants
from polcli.weighing.labels import weigh_by_labels
from polcli.weighing.logistic import probability, regress_freely
from polcli.weighing.teacher import Teaching
from polcli.weighing.weighing import Weighing, at_share

ROUNDS = (3, 8)  # for each, the steps of ridge regression. A rough fit is enough to improve the guesses
_LEAST_SPREAD = 0.1  # so that n-grams which say nothing are not made to shout


class VerdictRows(NamedTuple):
    """Documents of the pool without their verdicts."""

    signs: Floats
    tally: Tally
    matrix: sparse.csr_array
    folds: Ints


@dataclass
class Sources:
    """All that is known of the distinct texts that are learned from."""

    signals: Signals
    design: Design
    known: Bools  # the others have no evidence, and get no label
    copies: Ints  # how many records have each text
    verdicts: VerdictRows

    def at_given_share(self, scores: Floats) -> Floats:
        share = self.signals.share
        return scores if share is None else at_share(scores, self.copies * self.known, share)


class _Round(NamedTuple):
    learners: list[Linear]
    evidence: Floats  # a column for each learner
    scores: Floats
    teaching: Teaching


def crossfit(sources: Sources, constants: Constants) -> Fit:
    signals, known, verdicts = sources.signals, sources.known, sources.verdicts
    weighing = Weighing(signals.tally, signals.scores, verdicts.tally, verdicts.signs, signals.sizes, known, constants)
    guesses = _settled(weighing.first(), sources, constants)[0]
    for steps in ROUNDS[:-1]:
        guesses = _round(probability(guesses), known, steps, weighing, sources, constants).scores
    # Labels enter only now, or they would come back to their own records through the others' guesses.
    labels = np.full(len(known), np.nan) if signals.labels is None else signals.labels
    chances = np.where(np.isnan(labels), probability(guesses), (labels + 1) / 2)
    usable = known & (labels != 0)
    learners, evidence, scores, teaching = _round(chances, usable, ROUNDS[-1], weighing, sources, constants)
    rules = np.array([signals.tally.praise, signals.tally.blame]) / signals.tally.spread
    if signals.labels is not None:
        columns = np.column_stack([scores, evidence, *rules, np.ones(len(scores))])[known]
        is_drawn = np.zeros(len(known), dtype=bool) if signals.drawn is None else signals.drawn == 1
        folds = sources.design.folds[known]
        scores[known] = weigh_by_labels(columns, guesses[known], labels[known], is_drawn[known], folds)
    scores = sources.at_given_share(scores) * known
    return _closest_model(scores, known, learners, rules * weighing.uses_rules)._replace(teaching=teaching)


def _settled(scores: Floats, sources: Sources, constants: Constants) -> tuple[Floats, Teaching]:
    """At the share that the user gave, and with the teacher's evidence."""
    scores = sources.at_given_share(scores)
    teaching = Teaching.of(scores, sources.signals.teacher, sources.known, constants)
    return teaching.added(scores, sources.signals.teacher), teaching


def _round(
    chances: Floats, usable: Bools, steps: int, weighing: Weighing, sources: Sources, constants: Constants
) -> _Round:
    design, verdicts = sources.design, sources.verdicts
    learners = [cross_bayes(design, chances, usable, constants.smoothing), cross_ridge(design, chances, usable, steps)]
    parts = np.array([1, constants.ridge])
    held_out = np.column_stack([learner.held_out for learner in learners]) * parts
    rest = parts @ [learner.predict(verdicts.matrix, verdicts.folds) for learner in learners]
    evidence = held_out.sum(axis=1)
    weight = constants.ngrams / (evidence[sources.known].std() + _LEAST_SPREAD) ** constants.evenness
    weight *= _maturity(chances[usable], constants)
    scores = weighing.with_ngrams(weight * evidence, weight * rest)
    return _Round(learners, weight * held_out, *_settled(scores, sources, constants))


def _maturity(chances: Floats, constants: Constants) -> float:
    """From 0 to 1. The n-grams are partly chance where they learn from few texts, or from few of one class."""
    even_size = 4 * chances.sum() * (1 - chances).sum() / max(len(chances), 1) + 1e-9
    return float(even_size / (even_size + constants.experience))


def _closest_model(scores: Floats, known: Bools, learners: list[Linear], rules: Floats) -> Fit:
    """The scorer and the teacher won't be there tomorrow, so the model is whatever comes closest without them."""
    columns = np.column_stack([*(learner.held_out for learner in learners), *rules, np.ones(len(scores))])
    slopes, (praise, blame, bias) = np.split(
        regress_freely(columns[known], probability(scores[known])), [len(learners)]
    )
    weights = slopes @ [learner.weights.mean(axis=1) for learner in learners]
    bias += slopes @ [learner.biases.mean() for learner in learners]
    return Fit(scores, weights, float(bias), float(praise), float(blame))


def scorer_alone(signals: Signals, features: int, constants: Constants) -> Fit:
    """For a collection too small to learn from: the scorer's signs, as sure as the rules are where they agree."""
    weight = constants.rules_alone
    odds = weight * (signals.tally.praise - signals.tally.blame).round(6) / signals.tally.spread
    scores = odds if signals.scores is None else signals.scores
    scores = np.where(np.isnan(signals.teacher), scores, signals.teacher)
    sizes = np.where(odds * scores > 0, np.maximum(np.abs(odds), 0.01), 0.5)
    return Fit(np.sign(scores) * sizes * (signals.sizes > 0), np.zeros(features), 0.0, weight, -weight)

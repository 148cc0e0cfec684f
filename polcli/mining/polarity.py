"""Give each target its polarity, from what is said of it and around it.

Some signs say which way it leans, and others how likely it is to be judged at all. It is neutral unless the size of
the first sum, plus the second, is above 0. `make tune` fits their weights.
"""

import json
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

from polcli.arrays import Bools, Floats, Ints, end_to_end, totals
from polcli.mining.clauses import Place
from polcli.mining.links import Relation
from polcli.mining.nearby import NGrams, leans
from polcli.mining.opinions import has
from polcli.mining.parts import Part
from polcli.mining.phrases import Sort
from polcli.mining.reading import Reading
from polcli.mining.targets import CLEAR, Targets
from polcli.scorers.markers import documents_at

PATH = Path(__file__).with_name("weights.json")
Weights = dict[str, float]
FITTED: Weights = json.loads(PATH.read_text())
DECISIVE = 1.5  # an opinion this strong, said of a target, is its polarity whatever stands around it
_LEAST_LEAN = 1.0  # of the n-grams, in standard deviations, to stand in for an opinion
_FEWEST_SENTENCES_OF_A_STORY = 3


class Signs(NamedTuple):
    leaning: dict[str, Floats]
    judged: dict[str, Floats]
    own: Floats
    may_be_praise: Bools
    may_be_blame: Bools

    def sums(self, weights: Weights) -> tuple[Floats, Floats]:
        leaning, judged = (sum(weights[name] * sign for name, sign in each.items()) for each in self[:2])
        return np.asarray(leaning), np.asarray(judged)

    def scores(self, weights: Weights = FITTED) -> Floats:
        """On the lexicon's scale where an opinion is said of the target, and else at most 1. 0 for neutral."""
        leaning, judged = self.sums(weights)
        is_polar = np.where(leaning > 0, self.may_be_praise, self.may_be_blame) & (np.abs(leaning) + judged > 0)
        size = np.maximum(np.abs(self.own) * (self.own * leaning > 0), np.abs(_squashed(leaning)))
        return np.where(np.abs(self.own) >= DECISIVE, self.own, size * np.sign(leaning) * is_polar)


def _squashed(weights: Floats) -> Floats:
    return np.tanh(weights / 2)


def _sums_around(level: Ints, segments: Ints, places: Ints, values: Floats | Bools) -> Floats:
    """For each of these segments, the sum of the values in its clause, stretch or sentence, as `level` numbers them."""
    return totals(level.take(places), values, int(level.max()) + 1).take(level.take(segments))


def _ngram_leans(reading: Reading, targets: Targets, undecided: Ints, ngrams: NGrams | None) -> Floats:
    """Of each undecided target's stretch."""
    result = np.zeros(len(targets.own))
    if ngrams is not None:
        starts, ends, stretches = targets.start[undecided], targets.end[undecided], reading.segments.stretch
        own = stretches[reading.segment_at[starts]]
        first, last = (reading.segments.start[np.searchsorted(stretches, own + step)] for step in (0, 1))
        result[undecided] = leans(ngrams, starts, ends, first, last)
    return result


def signs_of_targets(reading: Reading, targets: Targets, ngrams: NGrams | None) -> Signs:
    segments, opinions, links = reading.segments, reading.opinions, reading.links
    at, is_term = reading.segment_at[targets.start], reading.phrases.sort == Sort.TERM
    in_clause, in_stretch, in_sentence = (
        partial(_sums_around, level, at) for level in (segments.clause, segments.stretch, segments.sentence)
    )
    # An opinion of another term counts only within the clause.
    taken = np.zeros(len(opinions.start))
    of_terms = links.opinion[is_term[links.phrase] & (links.relation < Relation.NEARBY)]
    taken[of_terms] = opinions.weight[of_terms]
    context = in_stretch(opinions.segment, opinions.weight - taken) + in_clause(opinions.segment, taken)
    context[targets.place == Place.AFTER_THAN] = 0  # what it is compared with is no witness
    contrasted = in_sentence(opinions.segment, opinions.weight) - in_stretch(opinions.segment, opinions.weight)
    negators = reading.segment_at[np.flatnonzero(has(reading.parts, Part.NEGATOR))]
    # A longer review names many things in passing, and its mood must not rub off on them. They need words of their own.
    is_story = reading.batch.sentence_counts[documents_at(reading.batch, targets.start)] >= _FEWEST_SENTENCES_OF_A_STORY
    beside = totals(opinions.segment, opinions.weight, len(segments.verb))[at]
    is_subject = targets.place == Place.SUBJECT
    may_be_polar = ~is_story | is_subject | (np.abs(targets.own) >= CLEAR) | (np.abs(beside) >= 1)
    lean = _ngram_leans(reading, targets, np.flatnonzero(may_be_polar & (np.abs(targets.own) < DECISIVE)), ngrams)
    noun_judged, topic_judged = reading.topics.how_often_judged(reading.words_at(targets.end - 1), targets.topic)
    subjects = end_to_end(reading.phrases.sort, Sort.NOTHING)[segments.subject[at]]
    leaning = {
        "own": _squashed(targets.own),
        "context": _squashed(context),
        "contrast": _squashed(contrasted),
        "negation": in_clause(negators, np.ones(len(negators))) > in_clause(opinions.segment, opinions.is_turned),
        "ngrams": lean,
        "mood": np.full(len(at), reading.topics.mood),
    }
    judged = {
        "at all": np.ones(len(at)),
        "said of": np.abs(targets.own) >= CLEAR,
        "noun often judged": noun_judged,
        "topic often judged": topic_judged,
        "subject": is_subject,
        "after a preposition": targets.place == Place.AFTER_PREPOSITION,
        "writer's deed": subjects == Sort.PERSON,
        "other terms": np.log(in_sentence(reading.bonds.segment, is_term).clip(1)),
        "middling": targets.is_middling,
    }
    has_evidence = (np.abs(context) + np.abs(targets.own) > 1e-6) | (np.abs(lean) >= _LEAST_LEAN)
    has_evidence |= (targets.is_described | leaning["negation"]) & (ngrams is not None)
    close = np.array([targets.own / CLEAR, beside, lean * is_subject / _LEAST_LEAN])
    may_be = (np.where(is_story, (sign * close >= 1).any(axis=0), has_evidence) for sign in (1, -1))
    return Signs(leaning, judged, targets.own, *may_be)

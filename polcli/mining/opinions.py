"""The words that may be said of a thing: the lexicon's hits, and the adjectives that it lacks."""

from typing import NamedTuple, Self

import numpy as np

from polcli.arrays import Bools, Floats, Ints, end_to_end
from polcli.lexicon.entries import Role
from polcli.lexicon.matcher import WEAK_GRADE
from polcli.mining.parts import Part
from polcli.scorers.hits import Hits

VERDICT = 1.4  # an opinion this weighty makes a target of any noun that it is said of
_NEGATION_REACH = 3
_NEGATED, _WISHED_FOR = -0.7, -0.7
_BETWEEN_NEGATOR_AND_WORD = Part.ADVERB | Part.DETERMINER | Part.COPULA | Part.PRONOUN
_LEAST_FAULT = 1.5


def has(parts: Ints, wanted: Part) -> Bools:
    return parts & wanted.value != 0


def are_negated(parts: Ints, positions: Ints) -> Bools:
    is_negated, is_open = np.zeros(len(positions), dtype=bool), np.ones(len(positions), dtype=bool)
    for distance in range(1, _NEGATION_REACH + 1):
        before = parts.take(positions - distance, mode="clip")
        is_negated |= is_open & has(before, Part.NEGATOR)
        is_open &= has(before, _BETWEEN_NEGATOR_AND_WORD)
    return is_negated


def _follow_negated_compound(parts: Ints, positions: Ints) -> Bools:
    """As in "not stamped-out cheap plastic". The rules take the compound for a verb, and end the negation there."""
    negator, first, second = (parts.take(positions - distance, mode="clip") for distance in (3, 2, 1))
    is_said = has(parts.take(positions - 4, mode="clip"), Part.COMMA | Part.COPULA | Part.AND)
    return is_said & has(negator, Part.NEGATOR) & has(first, Part.HYPHENATED) & ~has(first | second, Part.OPINION)


def mere_names(hits: Hits, entries: Ints) -> Bools:
    """To speak of a manager or a refund bodes ill for a review, but is no opinion of them. A glitch is one."""
    first, last = entries[hits.spans.start], entries[hits.spans.end - 1]
    return (first >= 0) & (first == last) & ((np.abs(hits.grades) < _LEAST_FAULT) | hits.fixed)


class Opinions(NamedTuple):
    """In the order of the text."""

    start: Ints
    end: Ints
    segment: Ints
    weight: Floats  # by the lexicon
    factor: Floats  # what becomes of a grade that depends on the thing described; 0 if the lexicon's always stands
    is_middling: Bools
    is_turned: Bools  # by a negator or a wish

    @classmethod
    def of(cls, hits: Hits, is_ignored: Bools, parts: Ints, segment_at: Ints) -> Self:
        found, grades, hit_weights = hits.spans[~is_ignored], hits.grades[~is_ignored], hits.weights[~is_ignored]
        hit_weights[_follow_negated_compound(parts, found.start) & (hit_weights * grades > 0)] *= _NEGATED
        is_start = has(parts, Part.ADJECTIVE | Part.SCALAR) & ~has(parts, Part.OPINION | Part.NOUN)
        is_start[found.start] = True
        starts = np.flatnonzero(is_start)
        ends, weights, of_hits = starts + 1, np.zeros(len(starts)), np.searchsorted(starts, found.start)
        ends[of_hits], weights[of_hits] = found.end, hit_weights

        factors = np.where(are_negated(parts, starts), _NEGATED, ~has(parts[starts - 1], Part.EXCESS))
        factors[are_wished_for(hits, starts, segment_at)] = _WISHED_FOR
        is_one_word = found.end - found.start == 1 + has(parts[found.end - 1], Part.THAN)  # or "better than"
        is_open = is_one_word & ((np.abs(grades) <= WEAK_GRADE) | has(parts[found.start], Part.SCALAR))
        factors[of_hits] = is_open * np.divide(hit_weights, grades, out=factors[of_hits], where=grades != 0)

        is_middling = has(parts[ends - 1], Part.MIDDLING) & (ends - starts <= 2) & (factors >= 0)
        is_middling &= ~has(parts[starts], Part.PREPOSITION | Part.NEGATOR)  # but "below average"
        is_turned = factors < 0
        is_turned[of_hits] |= hit_weights * grades < 0
        weights[is_middling] = factors[is_middling] = 0
        return cls(starts, ends, segment_at[starts], weights, factors, is_middling, is_turned)


def follow(marks: Ints, positions: Ints, segment_at: Ints) -> Bools:
    """Whether each position comes after one of these sorted marks, in the same segment."""
    last = end_to_end(marks, 0).take(np.searchsorted(marks, positions) - 1)
    return (last > 0) & (segment_at.take(last) == segment_at.take(positions))


def are_wished_for(hits: Hits, positions: Ints, segment_at: Ints) -> Bools:
    """After "I wish" or "could have been"."""
    return follow(np.sort(hits.matches.of(Role.COUNTERFACTUAL).start), positions, segment_at)

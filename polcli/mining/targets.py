"""The targets of a reading, and the opinion that is plainly said of each."""

from typing import NamedTuple

import numpy as np

from polcli.arrays import Bools, Floats, Ints, end_to_end, overlapping, totals
from polcli.lexicon.topics import Use
from polcli.mining.clauses import Place
from polcli.mining.links import Relation
from polcli.mining.opinions import VERDICT, are_wished_for, follow, has
from polcli.mining.parts import Part
from polcli.mining.phrases import Sort
from polcli.mining.reading import Reading

CLEAR = 0.7  # a weaker weight, as that of "tried" or "maybe", is a hint about the review, and no opinion
FAULT, _LACK = -1.5, -1.0
# How much each relation counts where a phrase has no opinion of its own, and where it has.
_SHARES = {Relation.PRONOUN: (1, 0.5), Relation.NEARBY: (0.6, 0), Relation.COMPARED: (-1, 0)}
_ALONE, _BESIDE = np.array([_SHARES.get(relation, (1, 1)) for relation in Relation]).T


class Targets(NamedTuple):
    start: Ints
    end: Ints
    topic: Ints
    place: Ints
    own: Floats  # the sum of the opinions that are said of it
    said: Ints  # the weightiest of those, or -1
    is_middling: Bools
    is_described: Bools  # by a word of unknown meaning
    is_implicit: Bools

    def at(self, which: Ints | Bools) -> Targets:
        return Targets._make(column[which] for column in self)


def said_of_phrases(reading: Reading) -> Floats:
    """For each phrase, the sum of its opinions."""
    (_, phrases, relations), weights, count = reading.links, reading.link_weights, len(reading.phrases.sort)
    shares = relations < Relation.PRONOUN, _ALONE[relations], _BESIDE[relations]
    direct, alone, beside = (totals(phrases, weights * each, count) for each in shares)
    return np.where(np.abs(direct) < CLEAR, alone, beside)


def noun_targets(reading: Reading) -> Targets:
    """Every term, and any other noun that is plainly judged: "the pavlova was divine"."""
    phrases, links, weights, own = reading.phrases, reading.links, reading.link_weights, said_of_phrases(reading)

    def having(flags: Bools) -> Bools:
        """The phrases that have one of these links."""
        return np.bincount(links.phrase[flags], minlength=len(own)) > 0

    is_verdict = (links.relation == Relation.PREDICATE) | (links.relation == Relation.OBJECT)
    is_new = having(is_verdict & (np.abs(weights) >= VERDICT)) & has(reading.parts[phrases.start], Part.DEFINITE)
    chosen = np.flatnonzero((phrases.sort == Sort.TERM) | ((phrases.sort == Sort.UNKNOWN) & is_new))
    agreeing = np.flatnonzero(weights * own[links.phrase] > 0)
    agreeing = agreeing[np.argsort(np.abs(weights[agreeing]), kind="stable")]
    said = np.full(len(own), -1)
    said[links.phrase[agreeing]] = links.opinion[agreeing]  # the last to be written stays
    return Targets(
        start=phrases.term_start[chosen],
        end=phrases.end[chosen],
        topic=_topics(reading)[chosen],
        place=reading.bonds.place[chosen],
        own=_with_presence(reading, chosen, own[chosen]),
        said=said[chosen],
        is_middling=having(reading.opinions.is_middling[links.opinion])[chosen],
        is_described=having((weights == 0) & (links.relation <= Relation.PREDICATE))[chosen],
        is_implicit=np.zeros(len(chosen), dtype=bool),
    )


def _with_presence(reading: Reading, chosen: Ints, own: Floats) -> Floats:
    """Where nothing else is said, a fault is blame by being there, and any other thing by being absent."""
    starts, parts = reading.phrases.start[chosen], reading.parts
    is_fault = end_to_end(reading.topics.uses == Use.FAULT, False)[reading.phrases.entry[chosen]]
    is_absent = has(parts[starts], Part.NEGATOR) | has(parts[starts - 1], Part.NEGATOR)
    is_denied = is_absent | follow(np.flatnonzero(has(parts, Part.NEGATOR)), starts, reading.segment_at)
    hits = reading.hits
    undone = hits.spans[(hits.grades < 0) & (hits.weights > 0)]  # "fixed the bug"
    is_denied |= overlapping(undone.start, undone.end, starts, reading.phrases.end[chosen]) >= 0
    is_lacking = is_absent | are_wished_for(hits, starts, reading.segment_at)
    unsaid = np.where(is_fault, np.where(is_denied, -FAULT, FAULT), _LACK * is_lacking)
    return np.where(np.abs(own) < CLEAR, own + unsaid, own)


def _topics(reading: Reading) -> Ints:
    """For each phrase. One that is not listed takes the topic that its opinion implies: what is delicious is food."""
    topics, (links, implied) = reading.phrase_topics.copy(), reading.implying_links
    phrases, entries = reading.links.phrase[links], reading.implied.entry[implied]
    takes = (topics[phrases] == 0) & (reading.topics.uses[entries] == Use.IMPLIED)
    topics[phrases[takes]] = reading.topics.term_topics[entries[takes]]
    return topics


def implicit_targets(reading: Reading, nouns: Targets) -> Targets:
    """The words that name their own topic, unless they are said of a term that speaks for them."""
    implied, opinions = reading.implied, reading.opinions
    topics, (links, found) = reading.topics.term_topics[implied.entry], reading.implying_links
    phrases = reading.links.phrase[links]
    is_spoken_for = np.isin(reading.phrases.term_start[phrases], nouns.start, kind="table")
    is_telling = reading.topics.uses[implied.entry[found]] == Use.TELLING
    is_spoken_for &= ~is_telling | (topics[found] == reading.phrase_topics[phrases])
    is_free = overlapping(nouns.start, nouns.end, implied.start, implied.end) < 0
    is_free[found[is_spoken_for]] = False
    implied, topics = implied[is_free], topics[is_free]

    said, own = overlapping(opinions.start, opinions.end, implied.start, implied.end), np.zeros(len(implied))
    own[said >= 0] = reading.weights_of(said[said >= 0], implied.start[said >= 0], topics[said >= 0])
    no, places = np.zeros(len(implied), dtype=bool), np.full(len(implied), Place.OBJECT)
    return Targets(implied.start, implied.end, topics, places, own, np.where(own, said, -1), no, no, ~no)

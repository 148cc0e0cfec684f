"""Learn how a collection speaks of its terms: which it judges, and what its adjectives mean of each."""

from dataclasses import replace

import numpy as np

from polcli.arrays import Bools, Floats, Ints, totals
from polcli.mining.links import Relation
from polcli.mining.nouns import Nouns
from polcli.mining.opinions import has
from polcli.mining.parts import Part
from polcli.mining.phrases import Sort
from polcli.mining.reading import Reading
from polcli.mining.targets import CLEAR, said_of_phrases
from polcli.mining.topics import Leanings, Topics
from polcli.mining.trades import LISTED_LEANING
from polcli.scorers.markers import documents_at

_USUAL_USES = 4  # a noun's share of judged uses starts from so many at the collection's share
_FEWEST_PAIRS = 5
# In standard errors: for a word that is likely to lean one way or the other, and for any other adjective.
_LEAST_SCALAR_LEAN, _LEAST_OTHER_LEAN = 2.3, 3.0
_LEAST_LEAN = 0.25  # in standard deviations, however many pairs there are
_LEAST_PREDICATED = 0.15  # a "soft drink" is a kind of drink, and nobody says that the drink was soft


def with_habits(topics: Topics, reading: Reading, nouns: Nouns, new_topics: dict[int, str]) -> Topics:
    """`new_topics` are those of the nouns that the reading did not yet know."""
    sorts = reading.phrases.sort
    is_term = (sorts == Sort.TERM) | ((sorts == Sort.UNKNOWN) & np.isin(nouns.of_phrase, list(new_topics)))
    names = [new_topics.get(noun, "") for noun in range(len(nouns))] + reading.topics.own_names
    topic_names, numbers = np.unique(names, return_inverse=True)
    phrase_topics = numbers[np.where(sorts == Sort.TERM, len(nouns) + reading.phrase_topics, nouns.of_phrase)]

    own = said_of_phrases(reading)[is_term]
    is_judged = np.abs(own) >= CLEAR
    pairs = _Pairs(reading, is_term)
    by_topic: Leanings = {topic: dict(grades) for topic, grades in topics.topic_leanings.items()}
    for topic, word, grade in pairs.leanings(phrase_topics):
        by_topic.setdefault(str(topic_names[topic]), {})[word] = grade
    by_noun: Leanings = {}
    for noun, word, grade in pairs.leanings(nouns.of_phrase):
        for form in nouns.forms(noun):
            by_noun.setdefault(form, {})[word] = grade
    return replace(
        topics,
        topic_leanings=by_topic,
        noun_leanings=by_noun,
        judged={
            form: share for noun, share in _shares(nouns.of_phrase[is_term], is_judged) for form in nouns.forms(noun)
        },
        topics_judged={str(topic_names[topic]): share for topic, share in _shares(phrase_topics[is_term], is_judged)},
        mood=round(float(np.sign(own[is_judged]).sum() / (is_judged.sum() + 2)), 2),
    )


def _shares(things: Ints, is_judged: Bools) -> list[tuple[int, float]]:
    """Each thing that is used more than once, with the share of its uses that are judged."""
    uses, usual = np.bincount(things), (is_judged.sum() + 1) / (len(things) + 2)
    shares = (totals(things, is_judged, len(uses)) + _USUAL_USES * usual) / (uses + _USUAL_USES)
    return [(thing, round(float(shares[thing]), 2)) for thing in np.flatnonzero(uses > 1).tolist()]


class _Pairs:
    """Each use of an adjective of open meaning with a term, and which way the words around it lean."""

    def __init__(self, reading: Reading, is_term: Bools) -> None:
        opinions, (which, phrases, relations) = reading.opinions, reading.links
        parts = reading.parts[opinions.start[which]]
        is_scalar = has(parts, Part.SCALAR) & has(parts, Part.ADJECTIVE)
        is_predicate = relations == Relation.PREDICATE
        is_other = is_predicate & has(parts, Part.ADJECTIVE) & ~has(parts, Part.PLAIN | Part.CLASSING)
        is_open = (opinions.factor[which] != 0) & is_term[phrases] & (relations <= Relation.PREDICATE)
        chosen = is_open & (is_scalar | is_other)
        self._phrases, which = phrases[chosen], which[chosen]
        self._is_scalar, self._is_predicate = is_scalar[chosen], is_predicate[chosen]
        self._leans = _witnesses(reading)[which] * np.sign(opinions.factor[which])
        words = [
            reading.batch.vocabulary.words[token] for token in reading.batch.tokens[opinions.start[which]].tolist()
        ]
        self._words, self._word_numbers = np.unique(words, return_inverse=True)

    def leanings(self, things: Ints) -> list[tuple[int, str, float]]:
        """`things` has a number for each phrase. Gives the pairs of a thing and a word that clearly lean one way."""
        keys, pairs = np.unique(things[self._phrases] * len(self._words) + self._word_numbers, return_inverse=True)
        counts = np.bincount(pairs, minlength=len(keys))
        means = totals(pairs, self._leans, len(keys)) / counts
        least = np.where(totals(pairs, self._is_scalar, len(keys)) > 0, _LEAST_SCALAR_LEAN, _LEAST_OTHER_LEAN)
        is_clear = (counts >= _FEWEST_PAIRS) & (np.abs(means) >= np.maximum(least / np.sqrt(counts), _LEAST_LEAN))
        is_clear &= totals(pairs, self._is_predicate, len(keys)) >= _LEAST_PREDICATED * counts
        return [
            (key // len(self._words), str(self._words[key % len(self._words)]), float(np.sign(mean) * LISTED_LEANING))
            for key, mean in zip(keys[is_clear].tolist(), means[is_clear].tolist(), strict=True)
        ]


def _witnesses(reading: Reading) -> Floats:
    """For each opinion, how the others lean, in standard deviations: those of its review, and more so its neighbours.

    People join like to like with "and", and the opposite with "but".
    """
    opinions, segments = reading.opinions, reading.segments

    def others(groups: Ints) -> Floats:
        return np.bincount(groups, opinions.weight)[groups] - opinions.weight

    if not len(opinions.start):
        return opinions.weight
    stretch, sentence = others(segments.stretch[opinions.segment]), others(segments.sentence[opinions.segment])
    review = np.tanh((others(documents_at(reading.batch, opinions.start)) - sentence) / 3)
    leans = review - review.mean() + np.tanh(stretch / 2) - np.tanh((sentence - stretch) / 2) / 2
    return np.asarray(leans / (leans.std() + 1e-9))

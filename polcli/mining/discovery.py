"""Find a collection's topics: the listed ones that it speaks of, and the nouns that it keeps giving opinions on."""

from collections import Counter, defaultdict
from dataclasses import replace
from difflib import get_close_matches

import numpy as np

from polcli.arrays import Bools, Floats, Ints, end_to_end, totals
from polcli.lexicon.topics import Term, Use
from polcli.mining.habits import with_habits
from polcli.mining.links import Relation
from polcli.mining.nouns import Nouns
from polcli.mining.opinions import has
from polcli.mining.parts import Part
from polcli.mining.phrases import Sort
from polcli.mining.reading import Reading
from polcli.mining.targets import CLEAR
from polcli.mining.topics import Topics
from polcli.mining.trades import listed_topics
from polcli.scorers.hits import Hits

FEWEST_TEXTS = 50  # in fewer, nothing is learned, and every trade's terms count
# A noun is a term if so many texts plainly judge it, and this share of all texts, and this share of its uses.
_FEWEST_JUDGING, _LEAST_JUDGING, _LEAST_JUDGED = 4, 0.001, 0.15
_FEWEST_JUDGING_A_NAME = 3  # for one that names a topic of another trade
_MOST_DEMONSTRATIVE = 0.12  # "the lid" is a part of the thing reviewed, and "this kettle" is the thing itself
_MOST_CAPITALISED = 0.5
_MOST_NEW_TERMS = 150
# A noun joins a topic that it is paired with this often, and in this share of its uses.
_FEWEST_TIES, _LEAST_TIED = 3, 0.12
_LEAST_LIKENESS, _SHORTEST_MISSPELT = 0.85, 6


def discover(hits: Hits) -> Topics:
    """From a sample of the collection's distinct texts."""
    listed, own_count = listed_topics(hits.batch)
    if len(hits.batch) < FEWEST_TEXTS:
        return listed
    own, elsewhere = listed.terms[:own_count], _words_of(listed.terms[own_count:], Use.NAME, Use.FAULT)
    reading = Reading(hits, replace(listed, terms=own), every_noun=True)
    nouns = Nouns(reading)
    named = {noun: elsewhere[form] for noun in range(len(nouns)) for form in nouns.forms(noun) if form in elsewhere}
    terms, subjects = _judged_nouns(reading, nouns, list(named))
    topics = _grouped(reading, nouns, terms, named)
    new = [Term(nouns.pattern(n), topic, named[n].use if n in named else Use.THING) for n, topic in topics.items()]
    new += [Term(nouns.pattern(noun), "", Use.SUBJECT) for noun in subjects.tolist()]
    return with_habits(replace(listed, terms=own + new), reading, nouns, topics)


def _words_of(terms: list[Term], *uses: Use) -> dict[str, Term]:
    """Those that are terms alone, whatever their tags."""
    terms = [term for term in terms if term.use in uses and " " not in term.pattern and not term.tags]
    return {word: term for term in reversed(terms) for word in term.pattern.split("|")}


def _judged_nouns(reading: Reading, nouns: Nouns, named: list[int]) -> tuple[Ints, Ints]:
    """The new terms, the most judged first; and the names of the things reviewed."""
    phrases, parts, links = reading.phrases, reading.parts, reading.links
    is_unknown = phrases.sort == Sort.UNKNOWN
    uses = nouns.count(is_unknown)

    def share(flags: Bools) -> Floats:
        return nouns.count(is_unknown & flags) / np.maximum(uses, 1)

    # "The lid leaks" and "I love the lid". "A nice gift" and "a bad idea" say nothing of gifts and ideas.
    is_definite = has(parts[phrases.start], Part.DEFINITE) | has(parts[phrases.start - 1], Part.BREAK | Part.NEGATOR)
    is_said = (links.relation < Relation.NEARBY) & (np.abs(reading.link_weights) >= 2 * CLEAR)
    is_judged = is_unknown & is_definite & (totals(links.phrase, is_said, len(is_unknown)) > 0)
    texts, fewest = nouns.texts(is_judged), np.full(len(nouns), _FEWEST_JUDGING)
    fewest[named] = _FEWEST_JUDGING_A_NAME
    is_common = nouns.is_word & (texts >= np.maximum(fewest, _LEAST_JUDGING * len(reading.batch)))
    is_subject = share(has(parts[phrases.start], Part.DEMONSTRATIVE)) > _MOST_DEMONSTRATIVE
    is_capitalised = reading.batch.vocabulary.is_capitalised[reading.batch.tokens[phrases.end - 1]]
    is_name = share(is_capitalised & ~has(parts[phrases.end - 2], Part.BREAK)) >= _MOST_CAPITALISED
    terms = np.flatnonzero(is_common & ~is_subject & ~is_name & (share(is_judged) >= _LEAST_JUDGED))
    return terms[np.argsort(-texts[terms], kind="stable")][:_MOST_NEW_TERMS], np.flatnonzero(is_common & is_subject)


def _ties(reading: Reading, nouns: Nouns) -> dict[int, Counter[str | int]]:
    """How often each unlisted noun is paired with a topic, or with another such noun: in a list, or by an opinion."""
    phrases, names, ties = reading.phrases, reading.topics.own_names, defaultdict[int, Counter[str | int]](Counter)
    firsts = np.flatnonzero(reading.bonds.partner >= 0)
    seconds = reading.bonds.partner[firsts]
    for own, other in zip(end_to_end(firsts, seconds).tolist(), end_to_end(seconds, firsts).tolist(), strict=True):
        if phrases.sort[own] == Sort.UNKNOWN and phrases.sort[other] >= Sort.UNKNOWN:
            topic = reading.phrase_topics[other]
            ties[int(nouns.of_phrase[own])][names[topic] if topic else int(nouns.of_phrase[other])] += 1
    links, implied = reading.implying_links
    described, entries = reading.links.phrase[links].tolist(), reading.implied.entry[implied].tolist()
    for phrase, entry in zip(described, entries, strict=True):
        term = reading.topics.terms[entry]
        if term.use == Use.IMPLIED and term.topic in reading.topics.kinds_of_thing:
            ties[int(nouns.of_phrase[phrase])][term.topic] += 1
    return ties


def _grouped(reading: Reading, nouns: Nouns, terms: Ints, named: dict[int, Term]) -> dict[int, str]:
    """Each term's topic: that of a word spelled much like it, or that which it is paired with, or else its own."""
    ties, uses, topics = _ties(reading, nouns), nouns.count(reading.phrases.sort == Sort.UNKNOWN), dict[int, str]()
    by_initial = defaultdict[str, dict[str, str]](dict)
    for word, term in _words_of(reading.topics.terms, Use.THING, Use.NAME, Use.FAULT).items():
        by_initial[word[0]][word] = term.topic
    for noun in terms.tolist():
        name, votes = nouns.name(noun), Counter[str]()
        for other, count in ties[noun].items():
            if topic := other if isinstance(other, str) else topics.get(other):
                votes[topic] += count
        tied = [topic for topic, count in votes.most_common(1) if count >= max(_FEWEST_TIES, _LEAST_TIED * uses[noun])]
        known = by_initial[name[0]] if len(name) >= _SHORTEST_MISSPELT else {}
        alike = [known[word] for word in get_close_matches(name, known, 1, _LEAST_LIKENESS)]
        topics[noun] = by_initial[name[0]][name] = [*alike, *tied, named[noun].topic if noun in named else name][0]
    return topics

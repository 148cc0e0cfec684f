"""The topics of one collection: their terms, and what the words that describe them mean."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple, Self

import msgspec
import numpy as np

from polcli.arrays import Floats, Hashes, Ints
from polcli.errors import InputError
from polcli.hashing import HashTable, combine, hash_strings
from polcli.lexicon.entries import Entry, Lexicon
from polcli.lexicon.matcher import Matcher, Meanings
from polcli.lexicon.patterns import compile_patterns
from polcli.lexicon.topics import Term, Use
from polcli.text.language import Language, language
from polcli.text.tagger import TAGS, Tag, tag_set

OTHER = "other"  # the topic of a target that fits none
ANY = "*"  # in place of a topic, for a word that means the same of all
MANY_THINGS = 30
USUALLY_JUDGED = 0.5
NOUNS = (Use.THING, Use.NAME, Use.FAULT, Use.ATTRIBUTE, Use.SUBJECT)

Leanings = dict[str, dict[str, float]]  # for each thing, the grade of each word that describes it


class Trades(NamedTuple):
    """The names of the shipped lists, the likeliest first."""

    own: tuple[str, ...] = ()  # of the collection
    others: tuple[str, ...] = ()


class LeaningTable:
    def __init__(self, leanings: Leanings) -> None:
        pairs = [(thing, word, grade) for thing, grades in leanings.items() for word, grade in grades.items()]
        things, words, grades = zip(*pairs, strict=True) if pairs else ((), (), ())
        self._table = HashTable(combine(hash_strings(things), hash_strings(words)))
        self._grades = np.array([*grades, np.nan], dtype=np.float64)

    def grades(self, things: Hashes, words: Hashes) -> Floats:
        """NaN for an unknown pair."""
        return self._grades[self._table.find(combine(things, words))]


@dataclass(frozen=True)
class Topics:
    lang: str
    terms: list[Term]  # of two that match the same words, the first wins
    within: dict[str, str] = field(default_factory=dict)  # the wider topic of some
    topic_leanings: Leanings = field(default_factory=dict)
    noun_leanings: Leanings = field(default_factory=dict)
    renamed: dict[str, str] = field(default_factory=dict)  # the user's names for some
    judged: dict[str, float] = field(default_factory=dict)  # for common nouns, the share of their uses with an opinion
    topics_judged: dict[str, float] = field(default_factory=dict)
    mood: float = 0.0  # from -1, if every opinion is blame, to 1
    trades: Trades = Trades()  # noqa: RUF009 (a tuple)

    @cached_property
    def own_names(self) -> list[str]:
        """Topic 0 is OTHER."""
        return list(dict.fromkeys([OTHER, *(term.topic for term in self.terms if term.topic)]))

    @cached_property
    def names(self) -> list[str]:
        """As they are shown, so several may be the same."""
        return [self.renamed.get(name, name) for name in self.own_names]

    @cached_property
    def term_topics(self) -> Ints:
        numbers = {name: number for number, name in enumerate(self.own_names)}
        return np.array([numbers.get(term.topic, 0) for term in self.terms], dtype=np.int32)

    @cached_property
    def uses(self) -> Ints:
        return np.array([term.use for term in self.terms], dtype=np.uint8)

    @cached_property
    def kinds_of_thing(self) -> set[str]:
        """The topics that have members, as food has, and design has not."""
        sizes = Counter[str]()
        for term in self.terms:
            sizes[term.topic] += (term.pattern.count("|") + 1) * (term.use == Use.THING)
        return {topic for topic, size in sizes.items() if size >= MANY_THINGS}

    @cached_property
    def matcher(self) -> Matcher:
        """Its entries are numbered as the terms are."""
        spoken = language(self.lang)
        entries = [_entry(term, spoken) for term in self.terms]
        layers = list(range(len(entries), 0, -1))  # a layer each, so that only their order gives precedence
        return Matcher(compile_patterns(Lexicon(), spoken, entries), Meanings.of(entries, layers))

    @cached_property
    def _leanings(self) -> tuple[LeaningTable, LeaningTable, Hashes]:
        return LeaningTable(self.noun_leanings), LeaningTable(self.topic_leanings), hash_strings([*self.own_names, ANY])

    def grades(self, words: Hashes, nouns: Hashes, topics: Ints) -> Floats:
        """What each word means of its noun, or else of its topic, or else of anything; NaN if that is not known."""
        by_noun, by_topic, names = self._leanings
        grades = by_noun.grades(nouns, words)
        for things in (names[topics], names[-1:].repeat(len(words))):
            grades = np.where(np.isnan(grades), by_topic.grades(things, words), grades)
        return grades

    @cached_property
    def _judged(self) -> tuple[HashTable, Floats, Floats]:
        by_topic = np.array([self.topics_judged.get(name, USUALLY_JUDGED) for name in self.own_names])
        return HashTable(hash_strings(list(self.judged))), np.array([*self.judged.values(), np.nan]), by_topic

    def how_often_judged(self, nouns: Hashes, topics: Ints) -> tuple[Floats, Floats]:
        """Each noun, and its topic. A rare noun is judged as often as its topic."""
        table, by_noun, by_topic = self._judged
        own = by_noun[table.find(nouns)]
        return np.where(np.isnan(own), by_topic[topics], own), by_topic[topics]

    def as_json(self) -> bytes:
        return msgspec.json.encode(vars(replace(self, terms=[term._replace(place="a topic") for term in self.terms])))


class LazyTopics:
    """Most uses of a model need no topics, so they are found or parsed on first use."""

    def __init__(self, make: Callable[[], Topics]) -> None:
        self._make = make
        self._topics: Topics | None = None

    def __reduce__(self) -> tuple[Any, ...]:
        """The texts that they are found in stay behind."""
        return self.of_json, (self.get().as_json(), "the model")

    @classmethod
    def of_json(cls, data: bytes, name: str) -> Self:
        def parse() -> Topics:
            try:
                return msgspec.json.decode(data, type=Topics)
            except msgspec.DecodeError:
                raise InputError(f"{name}: its topics are damaged. Make a model with --save-model.") from None

        return cls(parse)

    def get(self) -> Topics:
        if self._topics is None:
            topics = self._topics = self._make()
            self._make = lambda: topics  # which frees the texts
        return self._topics


def _entry(term: Term, spoken: Language) -> Entry:
    """A noun matches its plural too. Its stem would also be that of verbs: "comida" and "como"."""
    pattern = term.pattern
    if term.use in NOUNS and not pattern.endswith("?"):
        nouns = filter(str.isalpha, pattern.rpartition(" ")[2].split("|"))
        pattern = "|".join([pattern, *(spoken.plural(noun.lower()) for noun in nouns)])
    is_stemmed = spoken.matches_stems and term.use not in NOUNS
    tags = tag_set(*(Tag[name] for name in term.tags.split("|") if name in TAGS))
    return Entry(pattern, grade=1.0, tags=tags, stemmed=is_stemmed, place=term.place)

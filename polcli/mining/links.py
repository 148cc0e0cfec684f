# cython: boundscheck=False, wraparound=False
"""Link each opinion to the phrases that it is said of."""

from enum import IntEnum
from typing import NamedTuple

import cython
import numpy as np

from polcli.arrays import Ints, view
from polcli.mining.clauses import Bonds, Place, Segments
from polcli.mining.parts import MAIN, Part
from polcli.mining.phrases import Phrases, Sort


class Relation(IntEnum):
    MODIFIER = 0  # "great food"
    PREDICATE = 1  # "the food was great"
    OBJECT = 2  # "loved the food"
    PRONOUN = 3  # "we had the soup. It was great"
    NEARBY = 4  # "a great place for sushi"
    COMPARED = 5  # "better than the pizza", "unlike the pizza", "but the pizza was not"


class Links(NamedTuple):
    opinion: Ints
    phrase: Ints
    relation: Ints


_MODIFIER = cython.declare(cython.int, Relation.MODIFIER)
_PREDICATE = cython.declare(cython.int, Relation.PREDICATE)
_OBJECT = cython.declare(cython.int, Relation.OBJECT)
_PRONOUN = cython.declare(cython.int, Relation.PRONOUN)
_NEARBY = cython.declare(cython.int, Relation.NEARBY)
_COMPARED = cython.declare(cython.int, Relation.COMPARED)
_IS_OBJECT = cython.declare(cython.int, Place.OBJECT)
_AFTER_OF = cython.declare(cython.int, Place.AFTER_OF)
_AFTER_THAN = cython.declare(cython.int, Place.AFTER_THAN)
_REVIEWED = cython.declare(cython.int, Sort.SUBJECT)
_PERSON = cython.declare(cython.int, Sort.PERSON)
_THING = cython.declare(cython.int, Sort.ATTRIBUTE)  # and each sort after it
_TERM = cython.declare(cython.int, Sort.TERM)
_COPULA = cython.declare(cython.int, Part.COPULA)
_DETERMINER = cython.declare(cython.int, Part.DETERMINER)
_MAIN = cython.declare(cython.int, MAIN)
_NEGATOR = cython.declare(cython.int, Part.NEGATOR)
_THAN = cython.declare(cython.int, Part.THAN)
_BREAK = cython.declare(cython.int, Part.BREAK)
_BETWEEN_CLAUSES = cython.declare(cython.int, Part.COMMA | Part.BREAK)
_ABOUT = cython.declare(cython.int, Part.ABOUT | Part.OF)
_DESCRIBES = cython.declare(cython.int, Part.OPINION | Part.SCALAR)
_LONGEST_LIST = cython.declare(cython.int, 10)
_MOST_LINKS = cython.declare(cython.int, 100)  # of one opinion: four lists, whose members may each have an "of"
_REACH = cython.declare(cython.int, 2)  # the tokens between an opinion and its object


@cython.final
@cython.cclass
class Linker:
    _parts: cython.int[::1]
    _starts: cython.int[::1]
    _ends: cython.int[::1]
    _sorts: cython.int[::1]
    _places: cython.int[::1]
    _partners: cython.int[::1]
    _heads: cython.int[::1]
    _antecedents: cython.int[::1]
    _firsts: cython.int[::1]
    _segment_starts: cython.int[::1]
    _opens_text: cython.int[::1]
    _verbs: cython.int[::1]
    _subjects: cython.int[::1]
    _links: cython.int[:, ::1]
    _count: cython.Py_ssize_t
    _opinion: cython.int

    def __init__(self, parts: Ints, phrases: Phrases, segments: Segments, bonds: Bonds) -> None:
        self._parts, self._starts, self._ends = parts.data, phrases.start.data, phrases.end.data
        self._sorts, self._places, self._partners = phrases.sort.data, bonds.place.data, bonds.partner.data
        self._heads, self._antecedents = bonds.head.data, bonds.antecedent.data
        self._firsts, self._segment_starts = segments.first_phrase.data, segments.start.data
        self._verbs, self._subjects = segments.verb.data, segments.subject.data
        self._opens_text = segments.opens_text.data

    def link(self, opinion_starts: Ints, opinion_ends: Ints, opinion_segments: Ints) -> Links:
        """The opinions are in the order of the text."""
        starts: cython.int[::1] = view(opinion_starts, np.int32)
        ends: cython.int[::1] = view(opinion_ends, np.int32)
        segments: cython.int[::1] = view(opinion_segments, np.int32)
        self._links, self._count = np.empty((len(starts) + _MOST_LINKS, 3), dtype=np.int32).data, 0
        phrase: cython.int = 0  # the first that ends after the opinion starts
        for opinion in range(len(starts)):
            if self._count + _MOST_LINKS > len(self._links):
                self._links = np.pad(self._links, ((0, self._count + _MOST_LINKS), (0, 0))).data
            while phrase < len(self._ends) and self._ends[phrase] <= starts[opinion]:
                phrase += 1
            self._opinion = opinion
            self._link_one(starts[opinion], ends[opinion], segments[opinion], phrase)
        return Links(*np.asarray(self._links)[: self._count].T)

    @cython.cfunc
    @cython.exceptval(check=False)
    def _link_one(self, start: cython.int, end: cython.int, segment: cython.int, phrase: cython.int) -> cython.void:
        last = self._firsts[segment + 1]
        while phrase < last and self._ends[phrase] <= end and self._sorts[phrase] < _TERM:
            if self._starts[phrase] <= start and self._ends[phrase] == end:
                break
            phrase += 1  # the nouns of "I would recommend" and "waste of time" are part of the opinion
        if (
            phrase < last
            and self._starts[phrase] < end
            and (self._starts[phrase] <= start or self._ends[phrase] <= end)
        ):
            self._link_within(phrase, segment)
        else:
            self._link_outside(start, end, segment, phrase)

    @cython.cfunc
    @cython.exceptval(check=False)
    def _link_within(self, phrase: cython.int, segment: cython.int) -> cython.void:
        """The opinion is part of this phrase."""
        self._to_list(phrase, _MODIFIER)
        subject, verb, place = self._subjects[segment], self._verbs[segment], self._places[phrase]
        equates: cython.bint = verb >= 0 and self._parts[verb] & _COPULA
        if subject >= 0 and subject != phrase:
            if place == _IS_OBJECT and equates:  # "the soup was a delight". But "it is a great place" points nowhere
                if self._antecedents[subject] < 0 or not (
                    self._sorts[phrase] == _TERM or self._sorts[phrase] == _REVIEWED
                ):
                    self._to_list(subject, _PREDICATE)
            elif place == _IS_OBJECT:  # "the screen has a nasty glow", "the staff gave good service"
                self._to_list(subject, _PREDICATE if self._sorts[phrase] < _TERM else _NEARBY)
            elif self._sorts[phrase] < _TERM:
                self._to_list(subject, _NEARBY)
        elif equates and self._sorts[phrase] < _TERM:  # "the best part was the soup"
            for other in range(phrase + 1, min(self._firsts[segment + 1], phrase + _LONGEST_LIST)):
                if self._places[other] == _IS_OBJECT:
                    self._to_list(other, _OBJECT)
                    break

    @cython.cfunc
    @cython.exceptval(check=False)
    def _link_outside(self, start: cython.int, end: cython.int, segment: cython.int, after: cython.int) -> cython.void:
        """`after` is the next phrase."""
        subject, before = self._subjects[segment], after - 1
        is_near: cython.bint = after < self._firsts[segment + 1] and self._starts[after] - end <= _REACH
        if is_near and self._places[after] == _AFTER_THAN:
            self._to_list(after, _COMPARED)
            is_near = False
        if subject >= 0 and self._sorts[self._meant(subject)] >= _THING and self._starts[subject] < start:
            self._to_list(subject, _PREDICATE)
        elif is_near:  # "loved the soup", "happy with the soup"; but "great for lunch"
            is_object: cython.bint = self._places[after] <= _IS_OBJECT or self._parts[self._starts[after] - 1] & _ABOUT
            self._to_list(after, _OBJECT if is_object else _NEARBY)
        elif before >= self._firsts[segment] and before != subject:  # "found the staff rude"
            self._to_list(before, _PREDICATE if start - self._ends[before] <= _REACH else _NEARBY)
        if self._verbs[segment] >= 0 and subject >= 0:
            self._link_opposite(segment)

    @cython.cfunc
    @cython.exceptval(check=False)
    def _link_opposite(self, segment: cython.int) -> cython.void:
        """A neighbouring segment may name a thing of which the reverse is true."""
        following = segment + 1
        if not self._parts[self._segment_starts[segment]] & _BREAK and self._is_exception(segment - 1):
            self._to_list(self._firsts[segment - 1], _COMPARED)
        elif following < len(self._verbs) and not self._opens_text[following]:
            if self._is_exception(following) and not self._parts[self._segment_starts[following]] & _BREAK:
                self._to_list(self._firsts[following], _COMPARED)
            elif self._is_denial(following):
                self._to_list(self._subjects[following], _COMPARED)

    @cython.cfunc
    @cython.exceptval(check=False)
    def _is_exception(self, segment: cython.int) -> cython.bint:
        """ "Unlike the soup", "except for the soup"."""
        start, first = self._segment_starts[segment], self._firsts[segment]
        if self._verbs[segment] >= 0 or first == self._firsts[segment + 1]:
            return False
        return self._parts[start] & _BETWEEN_CLAUSES != 0 and self._parts[start + 1] & _THAN != 0

    @cython.cfunc
    @cython.exceptval(check=False)
    def _is_denial(self, segment: cython.int) -> cython.bint:
        """ "The soup was not", and no more."""
        verb, subject = self._verbs[segment], self._subjects[segment]
        if verb < 0 or subject < self._firsts[segment] or not self._parts[verb + 1] & _NEGATOR:
            return False
        end = self._segment_starts[segment + 1]
        return end == verb + 2 or (end == verb + 3 and self._parts[verb + 2] & _MAIN == 0)  # a full stop

    @cython.cfunc
    @cython.exceptval(check=False)
    def _meant(self, phrase: cython.int) -> cython.int:
        return phrase if self._antecedents[phrase] < 0 else self._antecedents[phrase]

    @cython.cfunc
    @cython.exceptval(check=False)
    def _to_list(self, phrase: cython.int, relation: cython.int) -> cython.void:
        """To a phrase, and the rest of its list."""
        if self._antecedents[phrase] >= 0:
            phrase, relation = self._antecedents[phrase], max(relation, _PRONOUN)
        for _ in range(_LONGEST_LIST):
            self._add(phrase, relation)
            follower = phrase + 1
            if follower < len(self._heads) and self._heads[follower] == phrase:
                if self._places[follower] == _AFTER_OF:  # "a great choice of wines"
                    self._add(follower, relation)
                    phrase = follower if self._partners[phrase] < 0 else phrase
                elif self._sorts[phrase] < _TERM:  # "problems with the screen"; but "a great place for sushi"
                    is_about: cython.bint = self._parts[self._starts[follower] - 1] & _ABOUT
                    self._add(follower, relation if is_about and self._sorts[phrase] != _REVIEWED else _NEARBY)
            phrase = self._partners[phrase]
            if phrase < 0 or self._is_described(phrase, relation):
                break

    @cython.cfunc
    @cython.exceptval(check=False)
    def _is_described(self, phrase: cython.int, relation: cython.int) -> cython.bint:
        """Both get the praise in "great food and service", but not in "great food, slow service"."""
        if relation == _MODIFIER and self._parts[self._starts[phrase]] & _DETERMINER:
            return True
        for position in range(self._starts[phrase], self._ends[phrase]):  # noqa: SIM110
            if self._parts[position] & _DESCRIBES:
                return True
        return False

    @cython.cfunc
    @cython.exceptval(check=False)
    def _add(self, phrase: cython.int, relation: cython.int) -> cython.void:
        links, at = self._links, self._count
        links[at, 0], links[at, 1], links[at, 2] = self._opinion, phrase, relation
        self._count += self._sorts[phrase] >= _THING

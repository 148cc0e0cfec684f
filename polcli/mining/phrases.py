# cython: boundscheck=False, wraparound=False
"""Find the noun phrases and pronouns of a batch, and the term in each."""

from enum import IntEnum
from typing import NamedTuple

import cython
import numpy as np

from polcli.arrays import Ints, view
from polcli.lexicon.topics import Use
from polcli.mining.parts import Part


class Sort(IntEnum):
    """What a phrase stands for."""

    NOTHING = 0  # "a lot", "this"
    SUBJECT = 1  # the thing reviewed
    PERSON = 2  # "we"
    REFERRING = 3  # "it", "they"
    ATTRIBUTE = 4  # "the quality" of a term
    UNKNOWN = 5  # a noun that might be a term
    TERM = 6


class Phrases(NamedTuple):
    """In the order of the text. In "the great Thai food", the term is "Thai food"."""

    start: Ints
    term_start: Ints
    end: Ints
    sort: Ints
    entry: Ints  # the listed term that gives it a topic, or -1


_NOUN = cython.declare(cython.int, Part.NOUN)
_ADJECTIVE = cython.declare(cython.int, Part.ADJECTIVE)
_ADVERB = cython.declare(cython.int, Part.ADVERB)
_VERB = cython.declare(cython.int, Part.VERB)
_COPULA = cython.declare(cython.int, Part.COPULA)
_DETERMINER = cython.declare(cython.int, Part.DETERMINER)
_PRONOUN = cython.declare(cython.int, Part.PRONOUN)
_PERSON = cython.declare(cython.int, Part.PERSON)
_REFERRING = cython.declare(cython.int, Part.IT | Part.THEY)
_JOINT = cython.declare(cython.int, Part.AND | Part.COMMA)
_OPINION = cython.declare(cython.int, Part.OPINION)
_PLAIN = cython.declare(cython.int, Part.PLAIN)
_SCALAR = cython.declare(cython.int, Part.SCALAR)
_CLASSING = cython.declare(cython.int, Part.CLASSING)
_PLURAL = cython.declare(cython.int, Part.PLURAL)
_BEFORE_PARTICIPLE = cython.declare(cython.int, Part.DETERMINER | Part.ADJECTIVE | Part.OF)
_ATTRIBUTE = cython.declare(cython.int, Use.ATTRIBUTE)
_SUBJECT_USE = cython.declare(cython.int, Use.SUBJECT)
_NOTHING = cython.declare(cython.int, Sort.NOTHING)
_SUBJECT = cython.declare(cython.int, Sort.SUBJECT)
_UNKNOWN = cython.declare(cython.int, Sort.UNKNOWN)
_TERM = cython.declare(cython.int, Sort.TERM)
_PERSON_SORT = cython.declare(cython.int, Sort.PERSON)
_REFERRING_SORT = cython.declare(cython.int, Sort.REFERRING)
_MOST_NOUNS = cython.declare(cython.int, 5)


@cython.final
@cython.cclass
class PhraseFinder:
    _parts: cython.int[::1]
    _entries: cython.int[::1]  # for each position, the listed noun that stands there, or -1
    _given_ends: cython.int[::1]  # at the start of a term that the user gave, its end; else 0
    _uses: cython.uchar[::1]
    _found: cython.int[:, ::1]
    _count: cython.Py_ssize_t
    _taken: cython.Py_ssize_t  # the end of the last phrase

    def __init__(self, parts: Ints, entries: Ints, given_ends: Ints, uses: Ints) -> None:
        self._parts, self._entries, self._given_ends = parts.data, entries.data, given_ends.data
        self._uses = view(uses, np.uint8)
        most = np.count_nonzero(parts & (_NOUN | _PRONOUN | _PERSON | _REFERRING) != 0)
        self._found = np.empty((len(Phrases._fields), most + 1), dtype=np.int32).data
        self._count = self._taken = 0

    def find(self) -> Phrases:
        position: cython.Py_ssize_t = 0
        while position < len(self._parts):
            part, end = self._parts[position], position + 1
            if part & _NOUN:
                end = self._given_ends[position] or self._end_of_nouns(position)
                self._add_nouns(position, end)
            elif part & (_PRONOUN | _PERSON | _REFERRING):
                sort = _PERSON_SORT if part & _PERSON else _REFERRING_SORT if part & _REFERRING else _NOTHING
                self._add(position, position, end, sort, -1)
            position = end
        return Phrases(*np.asarray(self._found)[:, : self._count])

    @cython.cfunc
    @cython.exceptval(check=False)
    def _add(
        self, start: cython.int, term: cython.int, end: cython.int, sort: cython.int, entry: cython.int
    ) -> cython.void:
        found, at = self._found, self._count
        found[0, at], found[1, at], found[2, at], found[3, at], found[4, at] = start, term, end, sort, entry
        self._count, self._taken = at + 1, end

    @cython.cfunc
    @cython.exceptval(check=False)
    def _end_of_nouns(self, start: cython.Py_ssize_t) -> cython.Py_ssize_t:
        """An opinion or a plain word after a term is no part of it: "service sucks", "the food today"."""
        end = start + 1
        while self._parts[end] & _NOUN and end - start < _MOST_NOUNS and not self._given_ends[end]:
            leaves_term: cython.bint = self._entries[end - 1] >= 0 and self._entries[end] < 0
            if leaves_term and (self._parts[end] & (_OPINION | _PLAIN) or self._parts[end - 1] & _PLURAL):
                break
            end += 1
        return end

    @cython.cfunc
    @cython.exceptval(check=False)
    def _add_nouns(self, first: cython.Py_ssize_t, end: cython.Py_ssize_t) -> cython.void:
        entry, last = self._topic_giver(first, end), self._entries[end - 1]
        if self._given_ends[first]:
            self._add(self._phrase_start(first), first, end, _TERM, entry)
            return
        if last >= 0 and self._uses[last] == _SUBJECT_USE:
            sort = _SUBJECT
        elif entry >= 0:
            sort = _TERM
        else:
            sort = _NOTHING if self._parts[end - 1] & (_PLAIN | _OPINION) else _UNKNOWN
        term = self._term_start(first, end)
        self._add(min(self._phrase_start(first), term), term, end, sort, entry if sort == _TERM else -1)

    @cython.cfunc
    @cython.exceptval(check=False)
    def _topic_giver(self, first: cython.Py_ssize_t, end: cython.Py_ssize_t) -> cython.int:
        """The last listed noun: "wine prices" are prices. But "food quality" is food."""
        best: cython.int = -1
        for position in range(first, end):
            entry = self._entries[position]
            if entry >= 0 and self._uses[entry] != _SUBJECT_USE and (best < 0 or self._uses[entry] != _ATTRIBUTE):
                best = entry
        return best

    @cython.cfunc
    @cython.exceptval(check=False)
    def _term_start(self, first: cython.Py_ssize_t, end: cython.Py_ssize_t) -> cython.Py_ssize_t:
        """Back over the words that say which kind it is, and not what it is like: "fried rice", but not "cold rice"."""
        start = end - 1
        while start > self._taken:
            part, entry = self._parts[start - 1], self._entries[start - 1]
            if entry >= 0 and entry == self._entries[start]:
                pass
            elif entry >= 0:
                if self._uses[entry] == _SUBJECT_USE or self._uses[entry] == _ATTRIBUTE:
                    break
            elif not part & _CLASSING and (start <= first or part & (_OPINION | _PLAIN | _SCALAR)):
                break
            start -= 1
        return start

    @cython.cfunc
    @cython.exceptval(check=False)
    def _is_participle(self, position: cython.Py_ssize_t) -> cython.bint:
        return self._parts[position] & _VERB != 0 and self._parts[position - 1] & _BEFORE_PARTICIPLE != 0

    @cython.cfunc
    @cython.exceptval(check=False)
    def _phrase_start(self, first: cython.Py_ssize_t) -> cython.Py_ssize_t:
        """In "it was tasty, friendly staff too", the list of adjectives is two lists."""
        start = nearest = self._over_modifiers(first)
        while start < first and start - 2 >= self._taken and self._parts[start - 1] & _JOINT:
            if not self._parts[start - 2] & _ADJECTIVE:
                break
            start = self._over_modifiers(start - 1)
        if self._parts[start - 1] & _COPULA or (start == self._taken and self._parts[start - 1] & _NOUN):
            start = nearest
        while start > self._taken and self._parts[start - 1] & _DETERMINER:
            start -= 1
        return start

    @cython.cfunc
    @cython.exceptval(check=False)
    def _over_modifiers(self, start: cython.Py_ssize_t) -> cython.Py_ssize_t:
        while start > self._taken:
            part = self._parts[start - 1]
            is_degree: cython.bint = part & _ADVERB and self._parts[start] & (_ADJECTIVE | _ADVERB | _VERB)
            if not (part & _ADJECTIVE or is_degree or self._is_participle(start - 1)):
                break
            start -= 1
        return start

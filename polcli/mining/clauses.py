# cython: boundscheck=False, wraparound=False
"""Cut sentences into segments at commas and conjunctions, and find the subject of each.

"The pasta | and the wine were good | but came late" has three segments. The first is joined to the second's subject,
and the third inherits that subject.
"""

from enum import IntEnum
from typing import NamedTuple

import cython
import numpy as np

from polcli.arrays import Ints
from polcli.mining.parts import Part
from polcli.mining.phrases import Phrases, Sort


class Place(IntEnum):
    """Where a phrase stands in its clause."""

    ALONE = 0  # there is no verb
    SUBJECT = 1
    OBJECT = 2
    AFTER_OF = 3
    AFTER_PREPOSITION = 4
    AFTER_THAN = 5


class Segments(NamedTuple):
    start: Ints  # and last of all, the end of the batch
    first_phrase: Ints  # likewise
    verb: Ints  # the position of the first, or -1
    subject: Ints  # a phrase, or -1
    clause: Ints  # a segment with no verb of its own shares the clause of its neighbour
    stretch: Ints  # the run of clauses between one "but" and the next
    sentence: Ints
    opens_text: Ints  # 1 or 0


class Bonds(NamedTuple):
    """For each phrase. Other phrases are given by number, or as -1."""

    segment: Ints
    place: Ints
    partner: Ints  # the next in its list
    head: Ints  # the phrase that its preposition follows
    antecedent: Ints  # of "it" or "they"


_VERBS = cython.declare(cython.int, Part.VERB | Part.COPULA)
_COPULA = cython.declare(cython.int, Part.COPULA)
_DEFINITE = cython.declare(cython.int, Part.DEFINITE)
_JOINT = cython.declare(cython.int, Part.AND | Part.COMMA)
_AND = cython.declare(cython.int, Part.AND)
_BOUNDARY = cython.declare(cython.int, Part.AND | Part.COMMA | Part.CONTRAST | Part.STOP | Part.BREAK)
_BREAK = cython.declare(cython.int, Part.BREAK)
_CONTRAST = cython.declare(cython.int, Part.CONTRAST)
_RELATIVE = cython.declare(cython.int, Part.RELATIVE | Part.PRONOUN)
_OF = cython.declare(cython.int, Part.OF)
_THAN = cython.declare(cython.int, Part.THAN)
_PREPOSITION = cython.declare(cython.int, Part.PREPOSITION)
_OPINION = cython.declare(cython.int, Part.OPINION)
_ADJECTIVE = cython.declare(cython.int, Part.ADJECTIVE)
_NOUN = cython.declare(cython.int, Part.NOUN)
_PLURAL = cython.declare(cython.int, Part.PLURAL)
_THEY = cython.declare(cython.int, Part.THEY)
_ALONE = cython.declare(cython.int, Place.ALONE)
_SUBJECT = cython.declare(cython.int, Place.SUBJECT)
_OBJECT = cython.declare(cython.int, Place.OBJECT)
_AFTER_OF = cython.declare(cython.int, Place.AFTER_OF)
_AFTER_PREPOSITION = cython.declare(cython.int, Place.AFTER_PREPOSITION)
_AFTER_THAN = cython.declare(cython.int, Place.AFTER_THAN)
_PERSON = cython.declare(cython.int, Sort.PERSON)
_REFERRING = cython.declare(cython.int, Sort.REFERRING)
_UNKNOWN = cython.declare(cython.int, Sort.UNKNOWN)
_REVIEWED = cython.declare(cython.int, Sort.SUBJECT)


@cython.final
@cython.cclass
class Parser:
    _parts: cython.int[::1]
    _document_starts: cython.int[::1]
    # Of phrases.
    _starts: cython.int[::1]
    _ends: cython.int[::1]
    _sorts: cython.int[::1]
    _segment_of: cython.int[::1]
    _places: cython.int[::1]
    _partners: cython.int[::1]
    _heads: cython.int[::1]
    _antecedents: cython.int[::1]
    # Of segments.
    _segment_starts: cython.int[::1]
    _firsts: cython.int[::1]
    _verbs: cython.int[::1]
    _subjects: cython.int[::1]
    _clauses: cython.int[::1]
    _stretches: cython.int[::1]
    _sentences: cython.int[::1]
    _opens_text: cython.int[::1]
    # Of the text so far.
    _list_start: cython.int  # the first segment of a list of bare phrases that may yet turn out to be a subject
    _focus: cython.int  # the phrase that a pronoun would point to

    def parse(self, parts: Ints, document_starts: Ints, phrases: Phrases) -> tuple[Segments, Bonds]:
        self._parts, self._document_starts = parts.data, document_starts.astype(np.int32).data
        self._starts, self._ends, self._sorts = phrases.start.data, phrases.end.data, phrases.sort.data
        bonds = Bonds(*np.full((len(Bonds._fields), len(phrases.start)), -1, dtype=np.int32))
        self._segment_of, self._places, self._partners, self._heads, self._antecedents = [each.data for each in bonds]
        most = np.count_nonzero(parts & (_BOUNDARY | _RELATIVE) != 0)
        room = np.empty((len(Segments._fields), most + 1), dtype=np.int32)
        self._segment_starts, self._firsts, self._verbs, self._subjects = [row.data for row in room[:4]]
        self._clauses, self._stretches, self._sentences, self._opens_text = [row.data for row in room[4:]]
        count, self._list_start = self._cut(), -1
        document: cython.Py_ssize_t = 0
        for segment in range(count):
            self._opens_text[segment] = self._segment_starts[segment] == self._document_starts[document]
            if self._opens_text[segment]:
                self._focus, document = -1, min(document + 1, len(self._document_starts) - 1)
            self._place_phrases(segment)
            self._join(segment)
            self._follow_pronouns(segment)
        return Segments(*room[:2, : count + 1], *room[2:, :count]), bonds

    @cython.cfunc
    @cython.exceptval(check=False)
    def _cut(self) -> cython.int:
        """Each segment starts with its boundaries, such as ", and". Gives the number of segments."""
        count: cython.int = 0
        phrase: cython.int = 0
        position: cython.int = 0
        stretch: cython.int = -1
        sentence: cython.int = -1
        has_words: cython.bint = True
        while position < len(self._parts):
            part = self._parts[position]
            opens_phrase: cython.bint = phrase < len(self._starts) and self._starts[phrase] == position
            is_relative: cython.bint = part & _RELATIVE == _RELATIVE and self._parts[position - 1] & _NOUN
            if part & _BREAK or (has_words and (is_relative or (part & _BOUNDARY and not opens_phrase))):
                self._segment_starts[count], self._firsts[count], self._verbs[count] = position, phrase, -1
                count, has_words = count + 1, False
            stretch += part & (_BREAK | _CONTRAST) != 0
            sentence += part & _BREAK != 0
            if not has_words:
                self._stretches[count - 1], self._sentences[count - 1] = stretch, sentence
            has_words |= not part & _BOUNDARY
            if opens_phrase:
                self._segment_of[phrase], position, phrase = count - 1, self._ends[phrase], phrase + 1
                continue
            if part & _VERBS and self._verbs[count - 1] < 0:
                self._verbs[count - 1] = position
            position += 1
        self._segment_starts[count], self._firsts[count] = position, phrase
        return count

    @cython.cfunc
    @cython.exceptval(check=False)
    def _place_phrases(self, segment: cython.int) -> cython.void:
        verb, subject = self._verbs[segment], -1
        for phrase in range(self._firsts[segment], self._firsts[segment + 1]):
            start = self._starts[phrase]
            before = self._parts[start - 1]
            if before & (_OF | _THAN | _PREPOSITION):
                self._places[phrase] = (
                    _AFTER_OF if before & _OF else _AFTER_THAN if before & _THAN else _AFTER_PREPOSITION
                )
                if phrase > 0 and self._ends[phrase - 1] == start - 1:
                    self._heads[phrase] = phrase - 1
            else:
                self._places[phrase] = _ALONE if verb < 0 else _SUBJECT if start < verb else _OBJECT
                # In "the pasta we had was cold" the first is the subject, and in "today the pasta was cold" it is not.
                if self._places[phrase] != _OBJECT and (subject < 0 or self._sorts[subject] < _REVIEWED):
                    subject = phrase
        self._subjects[segment], self._clauses[segment] = subject, segment

    @cython.cfunc
    @cython.exceptval(check=False)
    def _join(self, segment: cython.int) -> cython.void:
        first, subject, start = self._firsts[segment], self._subjects[segment], self._segment_starts[segment]
        opener, is_bare = self._parts[start], self._is_bare(segment)
        list_start, self._list_start = self._list_start, -1
        if opener & _BREAK:
            self._list_start = segment if is_bare and not self._has_opinion(segment) else -1
            return
        follows_phrase: cython.bint = first > 0 and self._ends[first - 1] == start
        if subject >= 0 and self._parts[self._starts[first]] & _RELATIVE == _RELATIVE and follows_phrase:
            self._subjects[segment] = self._outermost(first - 1)
        elif is_bare and opener & _JOINT and follows_phrase:
            self._partners[first - 1], self._places[first] = first, self._places[first - 1]
            self._subjects[segment], self._list_start = self._subjects[segment - 1], list_start
            if not self._has_opinion(segment):  # "poor management, decent pay" is two clauses
                self._clauses[segment] = self._clauses[segment - 1]
        elif is_bare:
            self._list_start = -1 if self._has_opinion(segment) else segment
        elif subject < 0 and opener & _JOINT and self._is_echo(segment):
            self._partners[self._subjects[segment - 1]], self._places[first] = first, _SUBJECT
        elif subject < 0:
            self._inherit(segment)
        elif list_start >= 0 and (opener | self._parts[start + 1]) & _AND and self._sorts[subject] >= _UNKNOWN:
            self._close_list(list_start, segment)

    @cython.cfunc
    @cython.exceptval(check=False)
    def _close_list(self, list_start: cython.int, segment: cython.int) -> cython.void:
        """In "the soup, the bread and the fish were cold", the last segment speaks for those before it."""
        first, subject = self._firsts[segment], self._subjects[segment]
        self._partners[self._outermost(first - 1)], self._subjects[segment] = subject, self._subjects[list_start]
        for earlier in range(list_start, segment):
            self._clauses[earlier] = segment
            if self._places[self._firsts[earlier]] == _ALONE:
                self._places[self._firsts[earlier]] = self._places[subject]

    @cython.cfunc
    @cython.exceptval(check=False)
    def _inherit(self, segment: cython.int) -> cython.void:
        """ "The soup was hot and tasty". But in "I had the soup, very tasty" the writer is not what is tasty."""
        subject, last = self._subjects[segment - 1], self._firsts[segment] - 1
        if self._verbs[segment] < 0:
            self._clauses[segment] = self._clauses[segment - 1]
            is_writer: cython.bint = subject < 0 or self._sorts[subject] == _PERSON
            if is_writer and last >= self._firsts[segment - 1]:
                subject = self._outermost(last)
        self._subjects[segment] = subject

    @cython.cfunc
    @cython.exceptval(check=False)
    def _follow_pronouns(self, segment: cython.int) -> cython.void:
        """A pronoun points to the last subject or object, in its sentence or the one before, if their numbers agree."""
        focus = self._focus
        if focus >= 0 and self._sentences[self._segment_of[focus]] < self._sentences[segment] - 1:
            focus = -1
        earlier = focus
        for phrase in range(self._firsts[segment], self._firsts[segment + 1]):
            sort = self._sorts[phrase]
            if sort == _REFERRING and earlier >= 0:
                is_plural: cython.bint = self._parts[self._ends[earlier] - 1] & _PLURAL or self._partners[earlier] >= 0
                if is_plural == (self._parts[self._starts[phrase]] & _THEY != 0):
                    self._antecedents[phrase] = earlier
            elif focus == earlier and (sort >= _UNKNOWN or sort == _REVIEWED) and self._is_prominent(phrase):
                focus = focus if phrase > 0 and self._partners[phrase - 1] == phrase else phrase
        self._focus = focus

    @cython.cfunc
    @cython.exceptval(check=False)
    def _is_prominent(self, phrase: cython.int) -> cython.bint:
        """A subject or an object; or what the writer's own deed is about: "we asked for towels"."""
        subject = self._subjects[self._segment_of[phrase]]
        return self._places[phrase] <= _OBJECT or (subject >= 0 and self._sorts[subject] == _PERSON)

    @cython.cfunc
    @cython.exceptval(check=False)
    def _outermost(self, phrase: cython.int) -> cython.int:
        """ "The pasta", of "the pasta with pesto"."""
        for _ in range(4):
            if self._heads[phrase] >= 0 and self._sorts[self._heads[phrase]] >= _UNKNOWN:
                phrase = self._heads[phrase]
        return phrase

    @cython.cfunc
    @cython.exceptval(check=False)
    def _is_bare(self, segment: cython.int) -> cython.bint:
        """Whether it is only a phrase, and what hangs on that."""
        first, last = self._firsts[segment], self._firsts[segment + 1] - 1
        if self._verbs[segment] >= 0 or self._subjects[segment] != first:
            return False
        for position in range(self._ends[last], self._segment_starts[segment + 1]):
            if self._parts[position] & (_OPINION | _ADJECTIVE):
                return False
        return True

    @cython.cfunc
    @cython.exceptval(check=False)
    def _is_echo(self, segment: cython.int) -> cython.bint:
        """As in "the food was good, and so was the service"."""
        verb, phrase, earlier = self._verbs[segment], self._firsts[segment], self._subjects[segment - 1]
        if verb < 0 or earlier < 0 or self._partners[earlier] >= 0 or self._firsts[segment + 1] != phrase + 1:
            return False
        is_inverted: cython.bint = self._parts[verb] & _COPULA and self._parts[verb + 1] & _DEFINITE
        return is_inverted and self._sorts[phrase] >= _UNKNOWN and not self._has_opinion(segment)

    @cython.cfunc
    @cython.exceptval(check=False)
    def _has_opinion(self, segment: cython.int) -> cython.bint:
        for position in range(self._segment_starts[segment], self._segment_starts[segment + 1]):
            if self._parts[position] & _OPINION:
                return True
        return False

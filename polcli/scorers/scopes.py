# cython: boundscheck=False, wraparound=False
"""Which hits an operator, such as "not" or "although", acts on."""

import cython
import numpy as np

from polcli.arrays import Ints, view
from polcli.lexicon.entries import NEGATORS, Role
from polcli.lexicon.matcher import Spans
from polcli.scorers.chunker import Chunker
from polcli.scorers.hits import Hits
from polcli.text.batch import Batch
from polcli.text.spelling import Kind

# In tokens.
_LONGEST_SCOPE = cython.declare(cython.int, 25)
_NEGATION_REACH = cython.declare(cython.int, 12)
_UNTAGGED_NEGATION_REACH = cython.declare(cython.int, 5)
_BACKWARD_REACH = cython.declare(cython.int, 4)

# What a position can be, as bits.
_STOPS_NEGATION = cython.declare(cython.uchar, 1)
_ENDS_CLAUSE = cython.declare(cython.uchar, 2)
_ENDS_SENTENCE = cython.declare(cython.uchar, 4)
_OPENS_DOCUMENT = cython.declare(cython.uchar, 8)
_JOINS = cython.declare(cython.uchar, 16)  # a comma or "and"
_NEGATED = cython.declare(cython.uchar, 32)


@cython.final
@cython.cclass
class Scopes:
    """Each public method gives some hits, once each."""

    hits = cython.declare(object, visibility="readonly")
    _chunker: Chunker
    _is_tagged: cython.bint
    _flags: cython.uchar[::1]  # for each position
    _before: cython.int[::1]
    _is_chosen: cython.uchar[::1]  # for each hit
    _chosen: cython.Py_ssize_t[::1]
    _count: cython.Py_ssize_t
    _negated: Ints

    def __init__(self, hits: Hits) -> None:
        self.hits, self._chunker, self._is_tagged = hits, Chunker(hits), hits.batch.is_tagged
        self._before, self._is_chosen = hits.before.data, np.zeros(len(hits), dtype=np.bool_).data
        self._chosen, self._count = np.empty(len(hits) + 1, dtype=np.intp).data, 0
        self._mark_boundaries()
        self._mark_list_joints()
        self._negated = self._mark_negation()

    def _mark_boundaries(self) -> None:
        batch, of = self.hits.batch, self.hits.matches.of
        type_flags: cython.uchar[::1] = batch.vocabulary.table("boundaries", lambda new: _boundaries(batch, new)).data
        tokens: cython.int[::1] = view(batch.tokens, np.int32)
        flags = np.empty(len(tokens), dtype=np.uint8)
        own_flags: cython.uchar[::1] = flags.data
        for position in range(len(tokens)):
            own_flags[position] = type_flags[tokens[position]]
        flags[of(Role.CONTRAST, Role.CONCESSION, Role.CLAUSE, Role.CONDITION).start] |= _STOPS_NEGATION | _ENDS_CLAUSE
        flags[of(Role.AND).start] |= _STOPS_NEGATION | _ENDS_CLAUSE | _JOINS
        flags[of(Role.THAN, *NEGATORS).start] |= _STOPS_NEGATION
        flags[batch.document_starts] |= _OPENS_DOCUMENT
        self._flags = flags.data

    def _mark_list_joints(self) -> None:
        """A comma or "and" between two hits of one sign ends no clause: "a relaxing, luxurious weekend"."""
        starts: cython.int[::1] = self.hits.spans.start.data
        ends: cython.int[::1] = self.hits.spans.end.data
        grades: cython.double[::1] = self.hits.grades.data
        for hit in range(len(starts) - 1):
            between = ends[hit]
            if starts[hit + 1] == between + 1 and self._flags[between] & _JOINS and grades[hit] * grades[hit + 1] > 0:
                self._flags[between] &= ~_ENDS_CLAUSE

    def _mark_negation(self) -> Ints:
        for role in NEGATORS:
            looks_back: cython.bint = role == Role.NEGATOR_AROUND
            negators = self._operators(role)
            starts: cython.int[::1] = negators.start.data
            ends: cython.int[::1] = negators.end.data
            scope_ends: cython.int[::1] = self._scope_ends(negators, is_wide=role == Role.NEGATOR_WIDE).data
            for index in range(len(starts)):
                start, end, scope_end = starts[index], ends[index], scope_ends[index]
                for position in range(end, scope_end):
                    self._flags[position] |= _NEGATED
                self._choose(end, scope_end)
                if looks_back and self._before[scope_end] == self._before[end]:
                    self._choose_last_before(start)
        return self._take()

    def _scope_ends(self, operators: Spans, is_wide: bool = False) -> Ints:
        """Of negators or shifters."""
        starts: cython.int[::1] = operators.end.data
        result = np.empty(len(starts), dtype=np.int32)
        stops: cython.int[::1] = result.data
        longest = _NEGATION_REACH if self._is_tagged else _UNTAGGED_NEGATION_REACH
        for index in range(len(starts)):
            stops[index] = self._next(_STOPS_NEGATION, starts[index], longest)
        if self._is_tagged and len(starts):
            return self._chunker.scope_ends(operators.end, result, longest, is_wide)
        return result

    @cython.cfunc
    @cython.exceptval(check=False)
    def _next(self, flag: cython.uchar, start: cython.Py_ssize_t, most: cython.int) -> cython.Py_ssize_t:
        """The first position with this flag from `start` on, but at most `most` away. A BREAK ends the batch."""
        position = start
        while position < start + most and not self._flags[position] & flag:
            position += 1
        return position

    @cython.cfunc
    @cython.exceptval(check=False)
    def _previous(self, flag: cython.uchar, start: cython.Py_ssize_t, most: cython.int) -> cython.Py_ssize_t:
        position = start
        while position > start - most and not self._flags[position] & flag:
            position -= 1
        return position

    @cython.cfunc
    @cython.exceptval(check=False)
    def _choose(self, start: cython.Py_ssize_t, end: cython.Py_ssize_t) -> cython.void:
        """The hits that start in this range of positions."""
        for hit in range(self._before[start], self._before[end]):
            self._add(hit)

    @cython.cfunc
    @cython.exceptval(check=False)
    def _add(self, hit: cython.Py_ssize_t) -> cython.void:
        self._chosen[self._count] = hit
        self._count += not self._is_chosen[hit]
        self._is_chosen[hit] = True

    @cython.cfunc
    @cython.exceptval(check=False)
    def _choose_last_before(self, position: cython.Py_ssize_t) -> cython.void:
        start = self._previous(_ENDS_CLAUSE, position - 1, _BACKWARD_REACH - 1)
        if self._before[position] > self._before[start]:
            self._add(self._before[position] - 1)

    def _take(self) -> Ints:
        for index in range(self._count):
            self._is_chosen[self._chosen[index]] = False
        chosen, self._count = np.array(self._chosen[: self._count]), 0
        return chosen

    def _operators(self, role: Role, *, unless_negated: bool = False) -> Spans:
        """An operator that is itself negated may do nothing: "never fails to delight"."""
        operators = self.hits.matches.of(role)
        return operators[np.asarray(self._flags)[operators.start] & _NEGATED == 0] if unless_negated else operators

    def negated(self) -> Ints:
        return self._negated

    def shifted(self, role: Role) -> Ints:
        shifters = self._operators(role, unless_negated=True)
        ends: cython.int[::1] = shifters.end.data
        scope_ends: cython.int[::1] = self._scope_ends(shifters).data
        for index in range(len(ends)):
            self._choose(ends[index], scope_ends[index])
        return self._take()

    def just_before(self, role: Role) -> Ints:
        """The last hit within a few words before each such operator, in its clause."""
        starts: cython.int[::1] = self._operators(role, unless_negated=role == Role.SHIFTER_BACK).start.data
        for index in range(len(starts)):
            self._choose_last_before(starts[index])
        return self._take()

    def next_words(self, role: Role, count: cython.int) -> Ints:
        """The first hit within a few words after each such operator."""
        ends: cython.int[::1] = self._operators(role).end.data
        for index in range(len(ends)):
            first = self._before[ends[index]]
            if first < self._before[self._next(_STOPS_NEGATION, ends[index], count)]:
                self._add(first)
        return self._take()

    def rest_of_clause(self, role: Role) -> Ints:
        return self._up_to(_ENDS_CLAUSE, self._operators(role, unless_negated=role == Role.COUNTERFACTUAL))

    def rest_of_sentence(self, role: Role) -> Ints:
        return self._up_to(_ENDS_SENTENCE, self._operators(role))

    def _up_to(self, flag: cython.uchar, operators: Spans) -> Ints:
        ends: cython.int[::1] = operators.end.data
        for index in range(len(ends)):
            self._choose(ends[index], self._next(flag, ends[index], _LONGEST_SCOPE))
        return self._take()

    def sentence_so_far(self, role: Role) -> Ints:
        """The hits before each such operator; in the sentence before, if it opens its own."""
        starts: cython.int[::1] = self._operators(role).start.data
        for index in range(len(starts)):
            end = starts[index]
            if not self._flags[end - 1] & _OPENS_DOCUMENT:
                self._choose(self._previous(_ENDS_SENTENCE, end - 2, _LONGEST_SCOPE - 2), end)
        return self._take()

    def sentences_ending_in(self, word: str) -> Ints:
        batch = self.hits.batch
        is_it: cython.uchar[::1] = batch.vocabulary.is_word(word).data
        tokens: cython.int[::1] = view(batch.tokens, np.int32)
        breaks: cython.Py_ssize_t[::1] = batch.sentence_starts.data
        for sentence in range(len(breaks) - 1):
            start, end = breaks[sentence], breaks[sentence + 1]
            if is_it[tokens[end - 1]] or (end - start > 2 and is_it[tokens[end - 2]]):  # before a closing quote
                self._choose(start, end)
        return self._take()


def _boundaries(batch: Batch, new: slice) -> Ints:
    """The flags that these types have wherever they stand."""
    kinds, is_comma = batch.vocabulary.kinds[new], batch.vocabulary.is_word(",")[new]
    ends_clause = (kinds >= Kind.PAUSE) * (_STOPS_NEGATION | _ENDS_CLAUSE)
    return (ends_clause | (kinds == Kind.BREAK) * _ENDS_SENTENCE | is_comma * _JOINS).astype(np.uint8)

"""Which hits an operator, such as "not" or "although", acts on."""

from functools import cached_property, partial

import numpy as np

from polcli.arrays import Bools, Ints, spans
from polcli.lexicon.entries import NEGATORS, SHIFTERS, Role
from polcli.lexicon.matcher import WEAK_GRADE, Spans
from polcli.scorers.chunker import reach_of_next_chunk
from polcli.scorers.hits import Hits
from polcli.text.vocabulary import Kind

LONGEST_SCOPE = 25
NEGATION_REACH = 12
UNTAGGED_NEGATION_REACH = 5
BACKWARD_REACH = 4


class _Boundaries:
    """Sorted positions, and the nearest on either side of any other."""

    def __init__(self, positions: Ints) -> None:
        self._positions = positions

    def next(self, positions: Ints) -> Ints:
        return self._positions.take(np.searchsorted(self._positions, positions), mode="clip")

    def previous(self, positions: Ints) -> Ints:
        return self._positions.take(np.searchsorted(self._positions, positions) - 1, mode="clip")


class Scopes:
    def __init__(self, hits: Hits) -> None:
        self.hits = hits
        self.batch = hits.batch
        self.of = hits.matches.of
        self._sentences = _Boundaries(self.batch.sentence_starts)
        is_boundary = self.batch.kinds >= Kind.PAUSE
        is_boundary[self.of(Role.CONTRAST, Role.CONCESSION, Role.CLAUSE, Role.CONDITION).start] = True
        is_boundary[self.of(Role.AND).start] = True
        self._clauses = _Boundaries(np.flatnonzero(is_boundary & ~self._marks(self._list_joints())))
        is_boundary[self.of(Role.THAN, *NEGATORS).start] = True
        self._negation_stops = _Boundaries(np.flatnonzero(is_boundary))

    def _list_joints(self) -> Ints:
        """A comma or "and" between two hits of one sign, as in "a relaxing, luxurious weekend"."""
        found, grades = self.hits.spans, self.hits.grades
        between = found.end[:-1][(found.end[:-1] + 1 == found.start[1:]) & (grades[:-1] * grades[1:] > 0)]
        is_comma = self.batch.vocabulary.is_word(",")[self.batch.tokens[between]]
        return between[is_comma | self._marks(self.of(Role.AND).start)[between]]

    def _marks(self, positions: Ints) -> Bools:
        marks = np.zeros(len(self.batch.tokens), dtype=bool)
        marks[positions] = True
        return marks

    def next_words(self, role: Role, count: int) -> Ints:
        """The first hit within a few words of each such operator."""
        starts = self.of(role).end
        ends = np.minimum(starts + count, self._negation_stops.next(starts))
        first = self.hits.before[starts]
        return first[first < self.hits.before[ends]]

    def rest_of_clause(self, role: Role) -> Ints:
        starts = (self._unnegated(role) if role == Role.COUNTERFACTUAL else self.of(role)).end
        return self.hits.within(starts, np.minimum(starts + LONGEST_SCOPE, self._clauses.next(starts)))

    def rest_of_sentence(self, role: Role) -> Ints:
        starts = self.of(role).end
        return self.hits.within(starts, np.minimum(starts + LONGEST_SCOPE, self._sentences.next(starts)))

    def sentence_so_far(self, role: Role) -> Ints:
        """The hits before each such operator; in the sentence before, if it opens its own."""
        ends = self.of(role).start
        opens_document = self._marks(self.batch.document_starts)[ends - 1]
        starts = np.where(opens_document, ends, self._sentences.previous(ends - 1))
        return self.hits.within(np.maximum(starts, ends - LONGEST_SCOPE), ends)

    def sentences_with(self, marks: Bools) -> Bools:
        """For each hit, whether its sentence has a marked position."""
        starts = self.batch.sentence_starts
        return np.repeat(np.logical_or.reduceat(marks, starts)[:-1], np.diff(self.hits.before[starts]))

    def sentences_ending_in(self, word: str) -> Ints:
        starts = self.batch.sentence_starts
        is_it = self.batch.vocabulary.is_word(word)
        last, last_but_one = (self.batch.tokens.take(starts[1:] - back, mode="clip") for back in (1, 2))
        chosen = np.flatnonzero(is_it[last] | (is_it[last_but_one] & (np.diff(starts) > 2)))  # before a closing quote
        return self.hits.within(starts[chosen], starts[chosen + 1])

    @cached_property
    def neighbours(self) -> Ints:
        """Each hit that the next one follows directly."""
        return np.flatnonzero(self.hits.spans.end[:-1] == self.hits.spans.start[1:])

    def starting_at(self, positions: Ints) -> Ints:
        return self.hits.within(positions, positions + 1)

    @cached_property
    def _targets(self) -> tuple[Bools, _Boundaries]:
        """What a negator or shifter can act on."""
        marks = self._marks(np.concatenate([self.hits.spans.start, self.of(*SHIFTERS).start, [-1]]))
        return marks, _Boundaries(np.flatnonzero(marks))

    @cached_property
    def _opinions(self) -> Bools:
        return self._marks(self.hits.spans.start[np.abs(self.hits.grades) >= WEAK_GRADE])

    def _reach(self, operators: Spans) -> Ints:
        """Where the scope of each negator or shifter ends."""
        starts = operators.end
        stops = self._negation_stops.next(starts)
        if not self.batch.is_tagged:
            return np.minimum(starts + UNTAGGED_NEGATION_REACH, stops)
        ends: Ints = np.minimum(starts + NEGATION_REACH, stops)
        # Only a scope with more than one word, and something to act on, needs chunking.
        is_target, target_places = self._targets
        open_ = np.flatnonzero(target_places.next(starts + 1) < ends)
        grid = np.minimum(starts[open_, None] + np.arange(NEGATION_REACH), ends[open_, None])
        targets = is_target[grid] & (grid < ends[open_, None])
        is_in_class = partial(self.hits.matches.is_in_class, at=grid)
        tags = self.batch.tags(grid.ravel()).reshape(grid.shape)
        reach = reach_of_next_chunk(tags, targets, is_in_class(Role.LIGHT, Role.BRIDGE), is_in_class(Role.DEFINITE))
        first_target = targets.argmax(axis=1)
        is_wide = self.hits.meanings.role[operators.entry[open_]] == Role.NEGATOR_WIDE
        is_wide |= (
            is_in_class(Role.BRIDGE) & (np.arange(NEGATION_REACH) < np.minimum(reach, first_target)[:, None])
        ).any(axis=1)
        # A wide scope goes on past a word that only names the subject: "I don't find the noise annoying".
        first_opinion = self._opinions[grid].argmax(axis=1)
        reach = np.where(is_wide, np.maximum(reach, np.maximum(first_target, first_opinion) + 1), reach)
        ends[open_] = np.minimum(ends[open_], starts[open_] + reach)
        return ends

    @cached_property
    def _negations(self) -> tuple[Spans, Ints]:
        negators = self.of(*NEGATORS)
        return negators, self._reach(negators)

    def negated(self) -> Ints:
        negators, ends = self._negations
        hits = self.hits
        looks_back = (hits.meanings.role[negators.entry] == Role.NEGATOR_AROUND) & (
            hits.before[ends] == hits.before[negators.end]
        )
        return np.concatenate([hits.within(negators.end, ends), self._last_before(negators.start[looks_back])])

    def just_before(self, role: Role) -> Ints:
        return self._last_before((self._unnegated(role) if role == Role.SHIFTER_BACK else self.of(role)).start)

    def _last_before(self, positions: Ints) -> Ints:
        starts = np.maximum(positions - BACKWARD_REACH, self._clauses.previous(positions))
        last = self.hits.before[positions] - 1
        return last[last >= self.hits.before[starts]]

    @cached_property
    def _is_negated(self) -> Bools:
        negators, ends = self._negations
        return self._marks(spans(negators.end, ends - negators.end))

    def _unnegated(self, role: Role) -> Spans:
        """An operator that is itself negated does nothing: "never fails to delight"."""
        operators = self.of(role)
        return operators[~self._is_negated[operators.start]]

    def shifted(self, role: Role) -> Ints:
        shifters = self._unnegated(role)
        return self.hits.within(shifters.end, self._reach(shifters))

"""A compiled lexicon, and which of its overlapping matches count."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from polcli.arrays import Bools, Floats, Ints, offsets, owners, run_starts, sort_order, spans
from polcli.lexicon.entries import Entry, Lexicon, Role
from polcli.lexicon.patterns import FIRST_TAG_SLOT, FIRST_WORD_SLOT, NO_SLOT, Patterns, compile_patterns
from polcli.lexicon.search import PatternSearch
from polcli.text.batch import Batch
from polcli.text.language import Language

WEAK_GRADE = 1.0


class Meanings(NamedTuple):
    """A row for each entry."""

    role: Ints
    grade: Floats
    negated: Floats  # NaN: the scorer's default
    fixed: Bools
    tags: Ints
    strength: Ints
    precedence: Ints  # among matches with as many words

    @classmethod
    def of(cls, entries: list[Entry], layers: list[int]) -> Self:
        terms, role, grade, negated, fixed, tags, strength, stemmed, _ = list(zip(*entries, strict=True)) or [()] * 9
        is_exact = [not stems or term.startswith("=") for term, stems in zip(terms, stemmed, strict=True)]
        order = np.lexsort(np.array([-np.arange(len(entries)), np.array(tags) != 0, is_exact, layers]))
        return cls(
            np.array(role, dtype=np.uint8),
            np.array(grade, dtype=np.float64),
            np.array(negated, dtype=np.float64),
            np.array(fixed, dtype=bool),
            np.array(tags, dtype=np.int32),
            np.array(strength, dtype=np.uint8),
            np.argsort(order).astype(np.int32),
        )


@dataclass(frozen=True)
class Spans:
    """Matches, in the order of the text."""

    start: Ints
    end: Ints
    entry: Ints

    def __len__(self) -> int:
        return len(self.start)

    def __getitem__(self, which: Ints | Bools | slice) -> "Spans":
        return Spans(self.start[which], self.end[which], self.entry[which])


@dataclass(frozen=True)
class Matches:
    graded: Spans
    _operators: Spans  # by role
    _role_bounds: Ints
    _words: Ints
    _search: PatternSearch

    def is_in_class(self, *roles: Role, at: Ints | slice = slice(None)) -> Bools:
        """For each position, whether its word is in any of these WORD_CLASSES."""
        return self._search.has_role(*roles).take(self._words[at])

    def of(self, *roles: Role) -> Spans:
        """The matches of entries with any of these roles."""
        bounds = self._role_bounds
        if len(roles) == 1:
            return self._operators[bounds[roles[0]] : bounds[roles[0] + 1]]
        chosen = spans(bounds[list(roles)], np.diff(bounds)[list(roles)])
        return self._operators[chosen[sort_order(self._operators.start[chosen])]]


class _TagTests(NamedTuple):
    """For each variant, a run of places and the tags allowed there."""

    firsts: Ints
    counts: Ints
    places: Ints
    allowed: Ints

    @classmethod
    def of(cls, allowed: Ints) -> Self:
        variants, places = np.nonzero(allowed)
        counts = np.bincount(variants, minlength=len(allowed))
        return cls(offsets(counts), counts, places, allowed[variants, places])

    def passed(self, batch: Batch, variants: Ints, starts: Ints) -> Bools:
        fussy = np.flatnonzero(self.counts.take(variants) > 0)
        counts = self.counts[variants[fussy]]
        tests, matches = spans(self.firsts[variants[fussy]], counts), np.repeat(fussy, counts)
        passed = np.ones(len(variants), dtype=bool)
        passed[matches[self.allowed[tests] >> batch.tags(starts[matches] + self.places[tests]) & 1 == 0]] = False
        return passed


class Matcher:
    def __init__(self, patterns: Patterns, meanings: Meanings) -> None:
        self.patterns = patterns
        self.meanings = meanings
        self._search = PatternSearch(patterns)
        # Wildcards and edges at either end of a pattern are context: they are not used up.
        is_word = patterns.slots >= FIRST_WORD_SLOT
        self._first = is_word.argmax(axis=1)
        self._width = is_word.shape[1] - is_word[:, ::-1].argmax(axis=1) - self._first
        self._size = (2 * is_word.sum(axis=1) + ((patterns.slots != NO_SLOT) & ~is_word).any(axis=1)).astype(np.int32)
        self._word_count = is_word.sum(axis=1).astype(np.int32)
        self._role = meanings.role[patterns.entries]
        self._rank = self._size.astype(np.int64) * len(meanings.role) + meanings.precedence[patterns.entries]
        grades = np.abs(meanings.grade[patterns.entries])
        self._uses_up_operators = (grades == 0) | (grades > WEAK_GRADE)
        is_tag = (patterns.slots >= FIRST_TAG_SLOT) & ~is_word
        slot_tags = is_tag << (patterns.slots - FIRST_TAG_SLOT) * is_tag
        all_tags = slot_tags.copy()
        all_tags[np.arange(len(is_word)), self._first] = meanings.tags[patterns.entries]
        self._tag_tests = {False: _TagTests.of(slot_tags), True: _TagTests.of(all_tags)}

    @classmethod
    def compile(cls, lexicon: Lexicon, language: Language, roles: Collection[Role] = frozenset(Role)) -> Self:
        layers = [[entry for entry in layer if entry.role in roles] for layer in lexicon.layers]
        entries = [entry for layer in layers for entry in layer]
        layer_numbers = [number for number, layer in enumerate(layers) for _ in layer]
        return cls(compile_patterns(lexicon, language, entries), Meanings.of(entries, layer_numbers))

    def match(self, batch: Batch, *, senses: bool = True) -> Matches:
        """With `senses`, a word counts only under the tags that its entry lists."""
        words = self._search.words(batch)
        variants, starts = self._search.find(words)
        if batch.is_tagged:
            fits = np.flatnonzero(self._tag_tests[senses].passed(batch, variants, starts))
            variants, starts = variants[fits], starts[fits]
        starts = starts + self._first[variants]
        is_graded = self._role[variants] == Role.GRADED
        graded, operators = np.flatnonzero(is_graded), np.flatnonzero(~is_graded)
        return self._resolve(words, variants[graded], starts[graded], variants[operators], starts[operators])

    def _resolve(self, words: Ints, graded: Ints, starts: Ints, operators: Ints, operator_starts: Ints) -> Matches:
        """A match loses to any longer one that it overlaps. Each token keeps one grade, but may have several roles."""
        length = len(words)
        longest = np.zeros(length, dtype=np.int32)
        self._paint(longest, operators, operator_starts, self._word_count[operators])
        kept = np.flatnonzero(self._holds(longest, graded, starts, self._word_count[graded]))
        graded, starts = graded[kept], starts[kept]
        best = np.zeros(length, dtype=np.int64)
        ranks = self._rank[graded] * length - starts + length  # of equals, the leftmost
        self._paint(best, graded, starts, ranks)
        kept = np.flatnonzero(self._holds(best, graded, starts, ranks))
        kept = kept[sort_order(starts[kept])]
        kept = kept[run_starts(starts[kept])]
        graded, starts = graded[kept], starts[kept]
        self._paint(longest, graded, starts, self._word_count[graded] * self._uses_up_operators[graded])
        holds = self._holds(longest, operators, operator_starts, self._word_count[operators])
        kept = np.flatnonzero(holds)
        roles = self._role[operators[kept]]
        kept = kept[sort_order(roles.astype(np.int64) * length + operator_starts[kept])]
        role_bounds = offsets(np.bincount(roles, minlength=len(Role)))
        operator_spans = self._spans(operators[kept], operator_starts[kept])
        return Matches(self._spans(graded, starts), operator_spans, role_bounds, words, self._search)

    def _spans(self, variants: Ints, starts: Ints) -> Spans:
        return Spans(starts, starts + self._width[variants], self.patterns.entries[variants].astype(np.intp))

    def _rest(self, variants: Ints, starts: Ints) -> tuple[Ints, Ints]:
        """Each token after the first of a match: which match, and its position."""
        long = np.flatnonzero(self._width[variants] > 1)
        counts = self._width[variants[long]] - 1
        return long[owners(counts)], spans(starts[long] + 1, counts)

    def _paint(self, canvas: Ints, variants: Ints, starts: Ints, values: Ints) -> None:
        which, positions = self._rest(variants, starts)
        np.maximum.at(canvas, starts, values)
        np.maximum.at(canvas, positions, values[which])

    def _holds(self, canvas: Ints, variants: Ints, starts: Ints, values: Ints) -> Bools:
        which, positions = self._rest(variants, starts)
        holds = canvas[starts] <= values
        holds[which[canvas[positions] > values[which]]] = False
        return holds

"""A compiled lexicon, and its matches in a batch."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from polcli.arrays import Bools, Floats, Ints, counts_before, grouped, sort_order
from polcli.lexicon.entries import Entry, Lexicon, Role
from polcli.lexicon.overlaps import Overlaps
from polcli.lexicon.patterns import FIRST_WORD_SLOT, NO_SLOT, Patterns, compile_patterns
from polcli.lexicon.search import PatternSearch
from polcli.text.batch import Batch
from polcli.text.cut import Cut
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
    """Where some matches stand, and their entries."""

    start: Ints
    end: Ints
    entry: Ints

    def __len__(self) -> int:
        return len(self.start)

    def __getitem__(self, which: Ints | Bools | slice) -> Spans:
        if isinstance(which, np.ndarray) and which.dtype == np.bool_:
            which = np.flatnonzero(which)  # once, and several times as fast as a mask
        return Spans(self.start[which], self.end[which], self.entry[which])

    def after(self, cut: Cut) -> Spans:
        """A match that lost its first word is gone."""
        stay = np.flatnonzero(cut.kept.take(self.start))
        return Spans(cut.moved(self.start.take(stay)), cut.moved(self.end.take(stay)), self.entry.take(stay))


@dataclass(frozen=True)
class Matches:
    graded: Spans  # in the order of the text
    _operators: Spans  # by role
    _role_bounds: list[int]
    words: Ints  # the word number of each token
    word_roles: Ints  # for each word number, a bit for each role that the word has on its own

    def is_in_class(self, *roles: Role) -> Bools:
        """For each position, whether its word is in any of these WORD_CLASSES."""
        return (self.word_roles & sum(1 << role for role in roles) != 0).take(self.words)

    def of(self, *roles: Role) -> Spans:
        """The matches of entries with these roles, one role after another."""
        runs = [(self._role_bounds[role], self._role_bounds[role + 1]) for role in roles]
        return self._operators[slice(*runs[0]) if len(runs) == 1 else np.concatenate([np.arange(*run) for run in runs])]

    def after(self, cut: Cut) -> Matches:
        role_bounds = counts_before(cut.kept.take(self._operators.start))[self._role_bounds].tolist()
        graded, operators = self.graded.after(cut), self._operators.after(cut)
        return Matches(graded, operators, role_bounds, self.words[cut.kept], self.word_roles)


class Matcher:
    """It never changes once it is made, so threads may share it."""

    def __init__(self, patterns: Patterns, meanings: Meanings) -> None:
        self.patterns = patterns
        self.meanings = meanings
        entries = patterns.entries
        # Wildcards and edges at either end of a pattern are context: they are not used up.
        is_word = patterns.slots >= FIRST_WORD_SLOT
        first_words, word_counts = is_word.argmax(axis=1), is_word.sum(axis=1)
        self._widths = (is_word.shape[1] - is_word[:, ::-1].argmax(axis=1) - first_words).astype(np.int32)
        self._roles = meanings.role[entries]
        # More words win; then a pattern that also has wildcards; then the entry with precedence.
        has_wildcards = ((patterns.slots != NO_SLOT) & ~is_word).any(axis=1)
        ranks = (2 * word_counts + has_wildcards) * len(meanings.role) + meanings.precedence[entries]
        grades = np.abs(meanings.grade[entries])
        uses_up_operators = (grades == 0) | (grades > WEAK_GRADE)
        self._search = PatternSearch(patterns, first_words, meanings.tags[entries])
        self._overlaps = Overlaps(self._widths, word_counts, ranks, self._roles, uses_up_operators)
        # A phrase that only cancels has done its work once it has won.
        self.matters = (meanings.grade != 0) | (np.nan_to_num(meanings.negated) != 0)

    def __reduce__(self) -> tuple[type[Self], tuple[Patterns, Meanings]]:
        return type(self), (self.patterns, self.meanings)

    @classmethod
    def compile(cls, lexicon: Lexicon, language: Language, roles: Collection[Role] = frozenset(Role)) -> Self:
        layers = [[entry for entry in layer if entry.role in roles] for layer in lexicon.layers]
        entries = [entry for layer in layers for entry in layer]
        layer_numbers = [number for number, layer in enumerate(layers) for _ in layer]
        return cls(compile_patterns(lexicon, language, entries), Meanings.of(entries, layer_numbers))

    def match(self, batch: Batch, *, senses: bool = True) -> Matches:
        """With `senses`, a word counts only under the tags that its entry lists."""
        words, variants, starts = self._search.find(batch, senses)
        graded, operators = self._overlaps.winners(variants, starts, len(words))
        by_role, role_bounds = grouped(self._roles.take(variants.take(operators)), len(Role))
        graded = graded.take(sort_order(starts.take(graded)))

        def spans(matches: Ints) -> Spans:
            own_starts, own = starts[matches], variants[matches].astype(np.intp)
            return Spans(own_starts, own_starts + self._widths[own], self.patterns.entries[own])

        return Matches(spans(graded), spans(operators[by_role]), role_bounds.tolist(), words, self._search.word_roles)

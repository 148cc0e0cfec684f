"""The graded matches of a batch, as rules change their weights."""

from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np

from polcli.arrays import Floats, Ints, spans, totals
from polcli.lexicon.matcher import Matcher, Spans
from polcli.text.batch import Batch

Evidence = list[dict[str, Any]]


class Hits:
    def __init__(self, batch: Batch, matcher: Matcher, *, senses: bool = True) -> None:
        self.batch = batch
        self.meanings = matcher.meanings
        self.matches = matcher.match(batch, senses=senses)
        graded = self.matches.graded
        # A phrase that only cancels has done its work by now.
        matters = (self.meanings.grade != 0) | (np.nan_to_num(self.meanings.negated) != 0)
        self.spans: Spans = graded[np.flatnonzero(matters[graded.entry])]
        self.grades = self.meanings.grade[self.spans.entry]
        self.fixed = self.meanings.fixed[self.spans.entry]
        self.weights = self.grades.copy()
        self._fired: list[tuple[str, Ints]] = []

    def __len__(self) -> int:
        return len(self.spans)

    @cached_property
    def before(self) -> Ints:
        """For each position, how many hits start before it."""
        return np.repeat(np.arange(len(self) + 1), np.diff(self.spans.start, prepend=-1, append=len(self.batch.tokens)))

    @cached_property
    def documents(self) -> Ints:
        return np.repeat(np.arange(len(self.batch)), np.diff(self.before[self.batch.document_starts]))

    def within(self, starts: Ints, ends: Ints) -> Ints:
        """The hits that start in each range of positions; twice if in two."""
        firsts = self.before[starts]
        return spans(firsts, np.maximum(self.before[ends] - firsts, 0))

    def reweigh(self, rule: str, which: Ints, weights: Floats) -> None:
        self._fired.append((rule, which[weights != self.weights[which]]))
        self.weights[which] = weights

    def scale(self, rule: str, which: Ints, praise: float, blame: float) -> None:
        weights = self.weights[which]
        self.reweigh(rule, which, weights * np.where(weights > 0, praise, blame))

    def scores(self) -> Floats:
        return totals(self.documents, self.weights, len(self.batch))

    def counts(self) -> Ints:
        return np.bincount(self.documents[(self.grades != 0) | (self.weights != 0)], minlength=len(self.batch))

    def evidence(self) -> list[Evidence]:
        """For each document, the phrases that counted, their weights, and the rules that changed those."""
        rules: list[dict[str, None]] = [{} for _ in range(len(self))]
        for rule, which in self._fired:
            for hit in which.tolist():
                rules[hit][rule] = None
        columns = (self.spans.start, self.spans.end, self.grades, self.weights.round(4) + 0.0)
        items = [
            {"phrase": self.batch.quote(start, end), "grade": grade, "weight": weight, "rules": list(names)}
            for start, end, grade, weight, names in zip(*(column.tolist() for column in columns), rules, strict=True)
        ]
        bounds = pairwise(self.before[self.batch.document_starts].tolist())
        return [[item for item in items[first:last] if item["grade"] or item["weight"]] for first, last in bounds]

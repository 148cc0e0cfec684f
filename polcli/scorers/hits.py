# cython: boundscheck=False, wraparound=False
"""The graded matches of a batch, as rules change their weights."""

from itertools import pairwise
from typing import Any, NamedTuple

import cython
import numpy as np

from polcli.arrays import Floats, Ints, counts_before, totals, view
from polcli.lexicon.matcher import Matcher, Spans
from polcli.scorers.site_text import without_site_text
from polcli.text.batch import Batch

Evidence = list[dict[str, Any]]
_RULE_BITS = (np.uint64(1) << np.arange(64, dtype=np.uint64)).tolist()


class Frames(NamedTuple):
    """Weights of whole ranges of tokens, beside those of the hits."""

    rule: str
    documents: Ints
    starts: Ints
    ends: Ints
    weights: Floats


class Hits:
    """The arrays have a value for each hit, in the order of the text. A rule names its hits once each."""

    def __init__(self, batch: Batch, matcher: Matcher, *, senses: bool = True) -> None:
        """The hits' own `batch` has only the reviewers' words, and their positions are in that."""
        batch, self.matches = without_site_text(batch, matcher.match(batch, senses=senses))
        self.batch = batch
        self.meanings = matcher.meanings
        graded = self.matches.graded
        self.spans: Spans = graded[np.flatnonzero(matcher.matters.take(graded.entry))]
        self.grades = self.meanings.grade.take(self.spans.entry)
        self.fixed = self.meanings.fixed.take(self.spans.entry)
        self.weights = self.grades.copy()
        is_start = np.zeros(len(batch.tokens), dtype=np.bool_)
        is_start[self.spans.start] = True
        self.before = counts_before(is_start)  # for each position, the hits before it
        self.bounds = self.before.take(batch.document_starts)  # each document's first hit, and last of all the count
        self.documents = np.repeat(np.arange(len(batch)), np.diff(self.bounds))
        self.frames: Frames | None = None
        self._rules: dict[str, int] = {}
        self._changes = np.zeros(len(self), dtype=np.uint64)  # a bit for each of those that changed the weight

    def __len__(self) -> int:
        return len(self.spans)

    def _bit_of(self, rule: str) -> int:
        return self._rules.setdefault(rule, _RULE_BITS[len(self._rules)])

    def scale(
        self, rule: str, which: Ints, praise: cython.double, blame: cython.double, spares_fixed: cython.bint = False
    ) -> None:
        chosen: cython.Py_ssize_t[::1] = view(which[~self.fixed[which]] if spares_fixed else which, np.intp)
        weights: cython.double[::1] = self.weights.data
        changes: cython.ulonglong[::1] = self._changes.data
        bit: cython.ulonglong = self._bit_of(rule)
        for index in range(len(chosen)):
            hit = chosen[index]
            weight = max(weights[hit], 0.0) * praise + min(weights[hit], 0.0) * blame
            changes[hit] |= bit * (weight != weights[hit])
            weights[hit] = weight

    def negate(self, rule: str, which: Ints, praise: float | None, blame: float | None) -> None:
        """Give hits their listed negated grade, or else their grade times a factor. None leaves that sign alone."""
        if not len(which):
            return
        which = which[~self.fixed[which]]
        grades, listed = self.grades[which], self.meanings.negated[self.spans.entry[which]]
        negated = np.where(np.isnan(listed), grades * np.where(grades > 0, praise or 0, blame or 0), listed)
        if praise is None and blame is not None:  # "not awful" is faint, but "fixed the awful lag" is praise
            negated = np.maximum(negated, blame * grades)
        is_blame = np.where(grades == 0, listed > 0, grades < 0)
        chosen = np.where(is_blame, blame is not None, praise is not None)
        self.reweigh(rule, which[chosen], negated[chosen])

    def reweigh(self, rule: str, which: Ints, weights: Floats) -> None:
        self._changes[which[weights != self.weights[which]]] |= np.uint64(self._bit_of(rule))
        self.weights[which] = weights

    def scores(self) -> Floats:
        scores, frames = totals(self.documents, self.weights, len(self.batch)), self.frames
        return scores + totals(frames.documents, frames.weights, len(scores)) if frames else scores

    def sums(self) -> Floats:
        """Rows of each document's praise, its blame as a positive number, and its squared weights."""
        weights: cython.double[::1] = self.weights.data
        bounds: cython.int[::1] = self.bounds.data
        sums: cython.double[:, ::1] = np.empty((3, len(self.batch))).data
        for document in range(len(bounds) - 1):
            praise, blame, squares = 0.0, 0.0, 0.0
            for hit in range(bounds[document], bounds[document + 1]):
                praise += max(weights[hit], 0.0)
                blame -= min(weights[hit], 0.0)
                squares += weights[hit] * weights[hit]
            sums[0, document], sums[1, document], sums[2, document] = praise, blame, squares
        if frames := self.frames:
            parts = frames.weights.clip(0), -frames.weights.clip(max=0), frames.weights**2
            return np.asarray(sums) + [totals(frames.documents, part, len(self.batch)) for part in parts]
        return np.asarray(sums)

    def counts(self) -> Ints:
        return np.bincount(self.documents[(self.grades != 0) | (self.weights != 0)], minlength=len(self.batch))

    def evidence(self) -> list[Evidence]:
        """For each document, the phrases that counted, where they stand, their weights, and the rules that acted."""
        batch, spans, rules = self.batch, self.spans, self._rules.items()
        offsets = batch.offsets[0][spans.start], batch.offsets[1][spans.end - 1]
        columns = (spans.start, spans.end, *offsets, self.grades, self.weights.round(4) + 0.0, self._changes)
        items = [
            {
                "phrase": batch.quote(first, last),
                "start": start,
                "end": end,
                "grade": grade,
                "weight": weight,
                "rules": [name for name, bit in rules if changes & bit],
            }
            for first, last, start, end, grade, weight, changes in zip(*[c.tolist() for c in columns], strict=True)
        ]
        bounds = pairwise(self.bounds.tolist())
        found = [[item for item in items[first:last] if item["grade"] or item["weight"]] for first, last in bounds]
        if frames := self.frames:
            edges = batch.written(frames.starts, frames.ends)
            for document, start, end, weight in zip(
                *[c.tolist() for c in (frames.documents, *edges, frames.weights)], strict=True
            ):
                item = {"phrase": "(as a whole)", "start": start, "end": end, "grade": weight, "weight": weight}
                found[document].append(item | {"rules": [frames.rule]})
        return found

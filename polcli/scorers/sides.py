"""Read pros and cons as such: "the location" under pros is praise, and so is "Nothing" under cons."""

from typing import NamedTuple

import numpy as np

from polcli.arrays import Bools, Ints, counts_before, end_to_end, spans
from polcli.scorers.hits import Frames, Hits
from polcli.text.batch import Batch
from polcli.text.spelling import Kind

_OUTRIGHT = 3.0  # "Nothing" or "Everything"
_PER_DOUBLING = 1.5  # of a side's words: people write more about what weighs more
_FEW_WORDS = 3.0


class Answers(NamedTuple):
    """For each side, by its first clause."""

    is_nothing: Bools
    is_everything: Bools


def answers(batch: Batch) -> Answers:
    """ "None that I can think of" is nothing, and "Nothing works" is not."""
    _, starts, ends, _ = batch.sides
    is_word = batch.kinds == Kind.WORD
    nothing, everything, padding, exception = (
        batch.vocabulary.is_listed(name).take(batch.tokens)
        for name in ("nothing", "everything", "padding", "exception")
    )
    stops = np.flatnonzero((batch.kinds >= Kind.PAUSE) | batch.vocabulary.is_word(",").take(batch.tokens))
    first_words = end_to_end(np.flatnonzero(is_word), len(is_word) - 1)
    opening = np.minimum(first_words[np.searchsorted(first_words, starts)], ends)
    closing = np.minimum(stops[np.searchsorted(stops, opening)], ends)

    def has(flags: Bools, until: Ints) -> Bools:
        before = counts_before(flags)
        return before[until] > before[opening]

    says_more = has(is_word & ~(nothing | everything | padding), closing)
    is_plain = ~says_more & ~has(exception, ends)
    return Answers(is_plain & has(nothing, closing), is_plain & has(everything, closing) & ~has(nothing, closing))


def contrary(hits: Hits) -> Ints:
    """Praise among the cons, and blame among the pros: "friendlier staff", "low stress"."""
    if not len((sides := hits.batch.sides).sign):
        return sides.sign
    firsts, counts = hits.before[sides.start], hits.before[sides.end] - hits.before[sides.start]
    counts[answers(hits.batch).is_nothing] = 0  # "Nothing, it was all lovely"
    found = spans(firsts, counts)
    return found[hits.weights[found] * np.repeat(sides.sign, counts) < 0]


def frame(hits: Hits, rule: str) -> None:
    if len((sides := hits.batch.sides).sign):
        is_nothing, is_everything = answers(hits.batch)
        words = counts_before(hits.batch.kinds == Kind.WORD)
        sizes = _PER_DOUBLING * np.log2(1 + (words[sides.end] - words[sides.start]) / _FEW_WORDS)
        weights = sides.sign * np.where(is_nothing, -_OUTRIGHT, np.where(is_everything, _OUTRIGHT, sizes.round(4)))
        kept = weights != 0
        hits.frames = Frames(rule, sides.document[kept], sides.start[kept], sides.end[kept], weights[kept])

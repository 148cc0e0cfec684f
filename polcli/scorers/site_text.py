"""Find the tokens that are not the reviewer's words: replies, unticked options, originals, and non-answers."""

import numpy as np

from polcli.arrays import Bools, Ints, owners, spans, totals
from polcli.lexicon.entries import Role
from polcli.lexicon.matcher import Matches
from polcli.scorers.markers import documents_at, headings, sentence_around
from polcli.text.batch import Batch
from polcli.text.spelling import Kind

_LONGEST_NON_ANSWER = 30  # in tokens

Ranges = tuple[Ints, Ints]


def without_site_text(batch: Batch, matches: Matches) -> tuple[Batch, Matches]:
    """Non-answers go last, since a reply may follow one."""
    for finders in ((_replies, _originals, _unticked), (_non_answers,)):
        starts, ends = map(np.concatenate, zip(*(find(batch, matches) for find in finders), strict=True))
        if len(starts):
            kept = batch.outside(starts, ends)
            batch, matches = batch.keeping(kept), matches.keeping(kept)
    return batch, matches


def _replies(batch: Batch, matches: Matches) -> Ranges:
    starts = headings(batch, matches, Role.REPLY).start
    return starts, batch.document_starts[documents_at(batch, starts) + 1]


def _originals(batch: Batch, matches: Matches) -> Ranges:
    """What stands before a translation."""
    ends = matches.of(Role.TRANSLATION).end
    return batch.document_starts[documents_at(batch, ends - 1)], ends


def _unticked(batch: Batch, matches: Matches) -> Ranges:
    """Each empty box with its option. The ticks go too, or they would count as praise."""
    empty, ticks = matches.of(Role.UNTICKED), matches.of(Role.TICKED)
    if not len(empty):
        return empty.start, empty.end
    ticks = ticks[np.isin(documents_at(batch, ticks.start), documents_at(batch, empty.start))]
    boxes = np.sort(np.concatenate([empty.start, ticks.start, [len(batch.tokens)]]))
    ends = np.minimum(boxes[np.searchsorted(boxes, empty.end)], sentence_around(batch, empty.start)[1])
    return np.append(empty.start, ticks.start), np.append(ends, ticks.end)


def _non_answers(batch: Batch, matches: Matches) -> Ranges:
    """The texts that hold nothing but such markers and punctuation."""
    markers = matches.of(Role.NON_ANSWER, Role.DENIAL)
    documents = np.unique(documents_at(batch, markers.start))
    starts, ends = batch.document_starts[documents], batch.document_starts[documents + 1]
    is_short = ends - starts <= _LONGEST_NON_ANSWER
    starts, ends = starts[is_short], ends[is_short]
    if not len(starts):
        return starts, ends
    positions = spans(starts, ends - starts)
    says_more: Bools = batch.vocabulary.kinds[batch.tokens[positions]] <= Kind.SYMBOL
    says_more &= ~np.isin(positions, spans(markers.start, markers.end - markers.start))
    is_empty = totals(owners(ends - starts), says_more, len(starts)) == 0
    return starts[is_empty], ends[is_empty]

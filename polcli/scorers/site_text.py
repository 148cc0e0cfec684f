# cython: boundscheck=False, wraparound=False
"""Find the tokens that are not the reviewer's words: replies, footers, unticked options, originals, and non-answers."""

import cython
import numpy as np

from polcli.arrays import Ints, end_to_end, view
from polcli.lexicon.entries import Role
from polcli.lexicon.matcher import Matches
from polcli.scorers.markers import documents_at, headings, sentence_around
from polcli.text.batch import Batch
from polcli.text.cut import mark_ranges
from polcli.text.spelling import Kind

_LONGEST_BUTTONS = 10  # in tokens

Ranges = tuple[Ints, Ints]


def without_site_text(batch: Batch, matches: Matches) -> tuple[Batch, Matches]:
    found = [find(batch, matches) for find in (_replies, _footers, _originals, _unticked)]
    starts, ends = map(np.concatenate, zip(*found, strict=True))
    empty = _non_answers(batch, matches, (starts, ends))
    if len(empty) and len((sides := batch.sides).sign):  # "Nothing" is an answer, if only one side has it
        filled = np.bincount(sides.document, sides.start < sides.end, len(batch))
        empty = empty[filled[empty] != 1]
    if not len(starts) and not len(empty):
        return batch, matches
    bounds = batch.document_starts
    cut = batch.cut(end_to_end(starts, bounds[empty]), end_to_end(ends, bounds[empty + 1]))
    return batch.without(cut), matches.after(cut)


def _replies(batch: Batch, matches: Matches) -> Ranges:
    starts = headings(batch, matches, Role.REPLY).start
    return starts, batch.document_starts[documents_at(batch, starts) + 1]


def _footers(batch: Batch, matches: Matches) -> Ranges:
    """With the names of the buttons that follow them. Some sites put the same words above the review."""
    starts = matches.of(Role.FOOTER).start
    if not len(starts):
        return starts, starts
    documents = documents_at(batch, starts)
    ends = batch.document_starts[documents + 1]
    sentence_starts, sentence_ends = sentence_around(batch, starts)
    is_last = (sentence_starts > batch.document_starts[documents]) & (ends - sentence_ends <= _LONGEST_BUTTONS)
    return starts[is_last], ends[is_last]


def _originals(batch: Batch, matches: Matches) -> Ranges:
    """What stands before a translation."""
    ends = matches.of(Role.TRANSLATION).end
    return batch.document_starts[documents_at(batch, ends - 1)], ends


def _unticked(batch: Batch, matches: Matches) -> Ranges:
    """Each empty box with its option. The ticks go too, or they would count as praise."""
    empty, ticks = matches.of(Role.UNTICKED), matches.of(Role.TICKED)
    if not len(empty):
        return empty.start, empty.end
    # With no tick, a box or two may only stand for a letter that the font lacks.
    documents = documents_at(batch, empty.start)
    empty = empty[np.isin(documents, documents_at(batch, ticks.start)) | (np.bincount(documents)[documents] > 2)]
    ticks = ticks[np.isin(documents_at(batch, ticks.start), documents_at(batch, empty.start))]
    boxes = np.sort(np.concatenate([empty.start, ticks.start, [len(batch.tokens)]]))
    ends = np.minimum(boxes[np.searchsorted(boxes, empty.end)], sentence_around(batch, empty.start)[1])
    return end_to_end(empty.start, ticks.start), end_to_end(ends, ticks.end)


def _non_answers(batch: Batch, matches: Matches, others: Ranges) -> Ints:
    """The documents in which the reviewer wrote nothing but such markers and punctuation."""
    markers = matches.of(Role.NON_ANSWER, Role.DENIAL)
    if not len(markers):
        return markers.start
    is_excused = np.zeros(len(batch.tokens), dtype=np.bool_)
    mark_ranges(is_excused, end_to_end(markers.start, others[0]), end_to_end(markers.end, others[1]), True)
    excused: cython.uchar[::1] = is_excused.data
    says_something: cython.uchar[::1] = (batch.vocabulary.kinds <= Kind.SYMBOL).data
    tokens: cython.int[::1] = view(batch.tokens, np.int32)
    starts: cython.Py_ssize_t[::1] = view(batch.document_starts, np.intp)
    document: cython.Py_ssize_t
    empty = []
    for document in set(documents_at(batch, markers.start).tolist()):
        position = starts[document]
        while position < starts[document + 1] and (excused[position] or not says_something[tokens[position]]):
            position += 1
        if position == starts[document + 1]:
            empty.append(document)
    return np.array(empty, dtype=np.intp)

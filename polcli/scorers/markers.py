"""Where the markers of review sites, such as "Response from the owner" or "Update:", stand."""

import numpy as np

from polcli.arrays import Ints
from polcli.lexicon.entries import Role
from polcli.lexicon.matcher import Matches, Spans
from polcli.text.batch import Batch
from polcli.text.spelling import Kind

_LONGEST_DATE = 8  # in tokens


def documents_at(batch: Batch, positions: Ints) -> Ints:
    return np.searchsorted(batch.document_starts, positions, side="right") - 1


def sentence_around(batch: Batch, positions: Ints) -> tuple[Ints, Ints]:
    """The break before each position, and the break after it."""
    sentences = np.searchsorted(batch.sentence_starts, positions)
    return batch.sentence_starts[sentences - 1], batch.sentence_starts[sentences]


def headings(batch: Batch, matches: Matches, role: Role) -> Spans:
    """The markers that are set apart, in the order of the text: "Update:", but not "I waited, and update."."""
    markers = matches.of(role)
    if not len(markers):
        return markers
    kinds, is_comma = batch.vocabulary.kinds, batch.vocabulary.is_word(",")
    before = batch.tokens[markers.start - 1]
    after = batch.tokens.take(markers.end[:, None] + np.arange(_LONGEST_DATE), mode="clip")
    closers = after[np.arange(len(after)), ((kinds[after] >= Kind.PAUSE) & ~is_comma[after]).argmax(axis=1)]
    is_closed = np.isin(kinds[closers], (Kind.PAUSE, Kind.BREAK)) & ~is_comma[closers]
    markers = markers[(kinds[before] != Kind.WORD) & is_closed]
    return markers[np.argsort(markers.start, kind="stable")]

# cython: boundscheck=False, wraparound=False
"""Where the markers of review sites, such as "Response from the owner" or "Update:", stand."""

import cython
import numpy as np

from polcli.arrays import Ints, view
from polcli.lexicon.entries import Role
from polcli.lexicon.matcher import Matches, Spans
from polcli.text.batch import Batch
from polcli.text.spelling import Kind

_LONGEST_DATE = cython.declare(cython.int, 7)  # in tokens
_UNMISTAKABLE = cython.declare(cython.int, 6)  # tokens: "Response from the owner 3 days ago" needs no colon
_WORD = cython.declare(cython.int, Kind.WORD)
_PAUSE = cython.declare(cython.int, Kind.PAUSE)
_END = cython.declare(cython.int, Kind.END)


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
    kinds: cython.uchar[::1] = batch.vocabulary.kinds.data
    is_comma: cython.uchar[::1] = batch.vocabulary.is_word(",").data
    tokens: cython.int[::1] = view(batch.tokens, np.int32)
    starts: cython.int[::1] = view(markers.start, np.int32)
    ends: cython.int[::1] = view(markers.end, np.int32)
    found = []
    for index in range(len(starts)):
        position = ends[index]  # a BREAK ends the batch
        while position < ends[index] + _LONGEST_DATE and (
            kinds[tokens[position]] < _PAUSE or is_comma[tokens[position]]
        ):
            position += 1
        closer = kinds[tokens[position]]
        is_closed: cython.bint = closer >= _PAUSE and closer != _END and not is_comma[tokens[position]]
        is_closed |= ends[index] - starts[index] >= _UNMISTAKABLE
        if is_closed and kinds[tokens[starts[index] - 1]] != _WORD:
            found.append((starts[index], index))
    return markers[np.array([index for _, index in sorted(found)], dtype=np.intp)]

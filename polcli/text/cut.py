# cython: boundscheck=False, wraparound=False
"""Which tokens of a batch stay when some ranges of them go, and where they then stand."""

import cython
import numpy as np

from polcli.arrays import Bools, Ints, counts_before, view
from polcli.text.vocabulary import BREAK

_BREAK = cython.declare(cython.int, BREAK)


class Cut:
    """No range leaves its document. Each document keeps its first BREAK, and no sentence is left empty."""

    def __init__(self, tokens: Ints, document_starts: Ints, starts: Ints, ends: Ints) -> None:
        self.kept: Bools = np.ones(len(tokens), dtype=np.bool_)
        mark_ranges(self.kept, starts, ends, False)
        _mend_breaks(self.kept, tokens, document_starts, np.searchsorted(document_starts, np.sort(starts), "right") - 1)
        self._positions = counts_before(self.kept)

    def moved(self, positions: Ints) -> Ints:
        """One that is gone moves to the next that stays."""
        return self._positions.take(positions)


def mark_ranges(flags: Bools, range_starts: Ints, range_ends: Ints, value: cython.bint) -> None:
    order = np.argsort(range_starts)
    marks: cython.uchar[::1] = flags.data
    starts: cython.int[::1] = view(range_starts[order], np.int32)
    ends: cython.int[::1] = view(range_ends[order], np.int32)
    done: cython.int = 0  # so that overlaps cost nothing
    for index in range(len(starts)):
        for position in range(max(starts[index], done), ends[index]):
            marks[position] = value
        done = max(done, ends[index])


def _mend_breaks(is_kept: Bools, batch_tokens: Ints, document_starts: Ints, sorted_documents: Ints) -> None:
    kept: cython.uchar[::1] = is_kept.data
    tokens: cython.int[::1] = view(batch_tokens, np.int32)
    starts: cython.int[::1] = view(document_starts, np.int32)
    documents: cython.int[::1] = view(sorted_documents, np.int32)
    for index in range(len(documents)):
        if index and documents[index] == documents[index - 1]:
            continue
        last_break: cython.int = starts[documents[index]]
        kept[last_break] = True
        has_words: cython.bint = False
        for position in range(last_break + 1, starts[documents[index] + 1]):
            if tokens[position] == _BREAK:
                kept[position] = False
                if has_words:
                    last_break = position
            elif kept[position]:
                kept[last_break] = has_words = True

# cython: boundscheck=False, wraparound=False
"""Decide which of several overlapping matches count.

In "not worth the money", the phrase beats the grade of "worth", and uses up the negator "not".
"""

import cython
import numpy as np

from polcli.arrays import Bools, Ints, view


@cython.final
@cython.cclass
class Overlaps:
    """Each argument has a value for each variant."""

    _widths: cython.int[::1]  # in tokens, with any wildcards between its words
    _word_counts: cython.uchar[::1]
    _ranks: cython.longlong[::1]
    _is_graded: cython.uchar[::1]
    _uses_up_operators: cython.uchar[::1]

    def __init__(self, widths: Ints, word_counts: Ints, ranks: Ints, is_graded: Bools, uses_up: Bools) -> None:
        self._widths, self._word_counts = view(widths, np.int32), view(word_counts, np.uint8)
        self._ranks, self._is_graded = view(ranks, np.int64), view(is_graded, np.bool_)
        self._uses_up_operators = view(uses_up, np.bool_)

    def winners(self, found_variants: Ints, found_starts: Ints, length: cython.Py_ssize_t) -> tuple[Ints, Ints]:
        """The graded matches that count, and the operators. Each token keeps one grade, but may have several roles."""
        variants: cython.int[::1] = view(found_variants, np.int32)
        starts: cython.int[::1] = view(found_starts, np.int32)
        is_graded = np.asarray(self._is_graded).take(found_variants)
        graded: cython.int[::1] = view(np.flatnonzero(is_graded), np.int32)
        operators: cython.int[::1] = view(np.flatnonzero(~is_graded), np.int32)
        counts = np.zeros(len(variants), dtype=np.bool_)
        wins: cython.uchar[::1] = counts.data
        longest: cython.uchar[::1] = np.zeros(length, dtype=np.uint8).data  # the most words of a match at each token
        best: cython.int[::1] = np.full(length, -1, dtype=np.int32).data  # the best graded match there

        for index in range(len(operators)):
            self._claim(longest, variants[operators[index]], starts[operators[index]])
        for index in range(len(graded)):
            match = graded[index]
            variant, start = variants[match], starts[match]
            if self._is_longest(longest, variant, start):
                for position in range(start, start + self._widths[variant]):
                    rival = best[position]
                    if rival < 0 or self._beats(variant, start, variants[rival], starts[rival]):
                        best[position] = match
        for index in range(len(graded)):
            match = graded[index]
            variant, start = variants[match], starts[match]
            end = start + self._widths[variant]
            while start < end and best[start] == match:
                start += 1
            wins[match] = start == end
            if wins[match] and self._uses_up_operators[variant]:
                self._claim(longest, variant, starts[match])
        for index in range(len(operators)):
            match = operators[index]
            wins[match] = self._is_longest(longest, variants[match], starts[match])
        return np.flatnonzero(counts & is_graded), np.flatnonzero(counts & ~is_graded)

    @cython.cfunc
    @cython.inline
    def _claim(self, longest: cython.uchar[::1], variant: cython.int, start: cython.int) -> cython.void:
        for position in range(start, start + self._widths[variant]):
            longest[position] = max(longest[position], self._word_counts[variant])

    @cython.cfunc
    @cython.inline
    def _is_longest(self, longest: cython.uchar[::1], variant: cython.int, start: cython.int) -> cython.bint:
        most = longest[start]
        for position in range(start + 1, start + self._widths[variant]):
            most = max(most, longest[position])
        return most <= self._word_counts[variant]

    @cython.cfunc
    @cython.inline
    def _beats(self, variant: cython.int, start: cython.int, rival: cython.int, rival_start: cython.int) -> cython.bint:
        """Of equals, the leftmost wins, and then the narrowest."""
        if self._ranks[variant] != self._ranks[rival]:
            return self._ranks[variant] > self._ranks[rival]
        return start < rival_start or (start == rival_start and self._widths[variant] < self._widths[rival])

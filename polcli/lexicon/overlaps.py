# cython: boundscheck=False, wraparound=False
"""Decide which of several overlapping matches count.

In "not worth the money", the phrase beats the grade of "worth", and uses up the negator "not".
"""

import cython
import numpy as np

from polcli.arrays import Bools, Ints, view
from polcli.lexicon.entries import MARKERS, Role


@cython.final
@cython.cclass
class Overlaps:
    """Each argument has a value for each variant."""

    _widths: cython.int[::1]  # in tokens, with any wildcards between its words
    _word_counts: cython.uchar[::1]
    _ranks: cython.longlong[::1]
    _is_graded: cython.uchar[::1]
    _claims: cython.uchar[::1]  # it uses up the operators that have fewer words than this

    def __init__(self, widths: Ints, word_counts: Ints, ranks: Ints, roles: Ints, uses_up: Bools) -> None:
        self._widths = view(widths, np.int32)
        self._ranks, self._is_graded = view(ranks, np.int64), view(roles == Role.GRADED, np.bool_)
        is_marker = np.isin(roles, MARKERS)
        self._claims = view(word_counts * np.where(roles == Role.GRADED, uses_up, ~is_marker), np.uint8)
        self._word_counts = view(np.where(is_marker, 255, word_counts), np.uint8)  # no match is longer than a marker

    def winners(self, found_variants: Ints, found_starts: Ints, length: cython.Py_ssize_t) -> tuple[Ints, Ints]:
        """The graded matches that count, and the operators. Each token keeps one grade, but may have several roles."""
        variants: cython.int[::1] = view(found_variants, np.int32)
        starts: cython.int[::1] = view(found_starts, np.int32)
        columns = np.empty((2, len(variants) + 1), dtype=np.intp)
        graded: cython.Py_ssize_t[::1] = columns[0].data
        operators: cython.Py_ssize_t[::1] = columns[1].data
        graded_count: cython.Py_ssize_t = 0
        for match in range(len(variants)):
            graded[graded_count] = operators[match - graded_count] = match
            graded_count += self._is_graded[variants[match]]
        operator_count = len(variants) - graded_count
        longest: cython.uchar[::1] = np.zeros(length, dtype=np.uint8).data  # the most words of a match at each token
        best: cython.int[::1] = np.full(length, -1, dtype=np.int32).data  # the best graded match there

        for index in range(operator_count):
            variant = variants[operators[index]]
            self._claim(longest, variant, starts[operators[index]])
        for index in range(graded_count):
            match = graded[index]
            variant, start = variants[match], starts[match]
            if self._is_longest(longest, variant, start):
                for position in range(start, start + self._widths[variant]):
                    rival = best[position]
                    if rival < 0 or self._beats(variant, start, variants[rival], starts[rival]):
                        best[position] = match
        won: cython.Py_ssize_t = 0
        for index in range(graded_count):
            match = graded[index]
            variant, start = variants[match], starts[match]
            if self._holds(best, match, variant, start):
                graded[won] = match
                won += 1
                self._claim(longest, variant, start)
        left: cython.Py_ssize_t = 0
        for index in range(operator_count):
            match = operators[left] = operators[index]
            left += self._is_longest(longest, variants[match], starts[match])
        return columns[0, :won], columns[1, :left]

    @cython.cfunc
    @cython.exceptval(check=False)
    def _claim(self, longest: cython.uchar[::1], variant: cython.int, start: cython.int) -> cython.void:
        for position in range(start, start + self._widths[variant]):
            longest[position] = max(longest[position], self._claims[variant])

    @cython.cfunc
    @cython.exceptval(check=False)
    def _holds(self, best: cython.int[::1], match: cython.int, variant: cython.int, start: cython.int) -> cython.bint:
        """Whether the match is the best at each of its tokens."""
        end = start + self._widths[variant]
        while start < end and best[start] == match:
            start += 1
        return start == end

    @cython.cfunc
    @cython.exceptval(check=False)
    def _is_longest(self, longest: cython.uchar[::1], variant: cython.int, start: cython.int) -> cython.bint:
        most = longest[start]
        for position in range(start + 1, start + self._widths[variant]):
            most = max(most, longest[position])
        return most <= self._word_counts[variant]

    @cython.cfunc
    @cython.exceptval(check=False)
    def _beats(self, variant: cython.int, start: cython.int, rival: cython.int, rival_start: cython.int) -> cython.bint:
        """Of equals, the leftmost wins, and then the narrowest."""
        if self._ranks[variant] != self._ranks[rival]:
            return self._ranks[variant] > self._ranks[rival]
        return start < rival_start or (start == rival_start and self._widths[variant] < self._widths[rival])

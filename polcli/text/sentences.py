# cython: boundscheck=False, wraparound=False
"""The sentence splitter: put a BREAK between sentences, and mend the contractions that were typed loosely."""

from typing import NamedTuple

import cython
import numpy as np

from polcli.arrays import Ints, view
from polcli.text.scanner import Pieces
from polcli.text.spelling import Kind, is_closer
from polcli.text.vocabulary import BREAK, Vocabulary

_BREAK = cython.declare(cython.int, BREAK)
_END = cython.declare(cython.int, Kind.END)
_CASES = (str.lower, str.capitalize, str.upper)


class Tokens(NamedTuple):
    types: Ints
    starts: Ints  # within the token's own text; a BREAK has none to speak of
    ends: Ints
    document_starts: Ints


@cython.final
@cython.cclass
class SentenceSplitter:
    _vocabulary: Vocabulary
    _halves: dict[int, tuple[int, int, int]]  # for "dont": the types of "do" and "n't", and the letters of "nt"
    _hosts: dict[str, tuple[int, int]]  # for the "don" of "don t": the types of "do" and "n't"
    _tails: frozenset[int]
    _last_loose: cython.int
    _types: cython.int[::1]
    _starts: cython.int[::1]
    _ends: cython.int[::1]
    _count: cython.Py_ssize_t

    def __init__(self, vocabulary: Vocabulary) -> None:
        """The vocabulary must be new. The loose spellings then get the lowest types, which one comparison finds."""
        self._vocabulary, language = vocabulary, vocabulary.language
        splits = {case(whole): case(parts).split() for whole, parts in language.splits.items() for case in _CASES}
        tails = [case(tail) for tail in language.tails for case in _CASES]
        loose = vocabulary.types_of([*splits, *tails]).tolist()
        self._tails, self._last_loose = frozenset(loose[len(splits) :]), len(vocabulary) - 1
        halves = vocabulary.types_of([half for pair in splits.values() for half in pair]).reshape(-1, 2).tolist()
        self._halves, self._hosts = {}, {}
        for number, (whole, (_, ending)), (first, second) in zip(loose, splits.items(), halves, strict=False):
            self._halves[number] = first, second, len(ending.replace("'", ""))
            if ending.lower() == "n't":
                self._hosts[whole[: len(whole) - 1]] = first, second

    def split(self, types: Ints, pieces: Pieces) -> Tokens:
        """A BREAK stands before each sentence and after the last. A text with no token is a lone BREAK."""
        kinds: cython.uchar[::1] = view(self._vocabulary.kinds, np.uint8)
        type_of: cython.int[::1] = view(types, np.int32)
        starts: cython.int[::1] = view(pieces.starts, np.int32)
        ends: cython.int[::1] = view(pieces.ends, np.int32)
        bounds: cython.int[::1] = view(pieces.bounds, np.int32)
        columns = np.empty((3, 3 * len(type_of) + len(bounds)), dtype=np.int32)
        self._types, self._starts, self._ends, self._count = columns[0].data, columns[1].data, columns[2].data, 0
        document_starts = []
        for text in range(len(bounds) - 1):
            document_starts.append(self._count)
            self._add(_BREAK, 0, 0)
            breaks: cython.int = 0  # that wait for the next token
            for piece in range(bounds[text], bounds[text + 1]):
                token = type_of[piece]
                if token == _BREAK:
                    breaks += 1
                    continue
                if breaks and self._types[self._count - 1] != _BREAK:
                    follows_end = kinds[type_of[piece - 1]] == _END and starts[piece] == ends[piece - 1]
                    if follows_end and is_closer(self._vocabulary.spellings[token]):
                        self._add(token, starts[piece], ends[piece])  # the quote of '"Bad."' ends that sentence too
                        continue
                    if breaks > 1 or kinds[token] != _END:  # "! ! !" is one end
                        self._add(_BREAK, 0, 0)
                breaks = kinds[token] == _END
                if token <= self._last_loose:
                    self._add_loose(token, starts[piece], ends[piece])
                else:
                    self._add(token, starts[piece], ends[piece])
        document_starts.append(self._count)
        self._add(_BREAK, 0, 0)
        used = columns[:, : self._count]
        return Tokens(used[0], used[1], used[2], np.array(document_starts))

    @cython.cfunc
    @cython.inline
    def _add(self, token: cython.int, start: cython.int, end: cython.int) -> cython.void:
        self._types[self._count], self._starts[self._count], self._ends[self._count] = token, start, end
        self._count += 1

    @cython.cfunc
    def _add_loose(self, token: cython.int, start: cython.int, end: cython.int) -> cython.void:
        """Read "didnt", "didn 't", "didn t" and "didn ' t" all as "did n't"."""
        if token in self._halves:
            first, second, letters = self._halves[token]
            self._add(first, start, end - letters)
            self._add(second, end - letters, end)
            return
        spellings: list[str] = self._vocabulary.spellings
        host = self._count - 1
        if spellings[self._types[host]] == "'":
            host -= 1
        if token in self._tails and (halves := self._hosts.get(spellings[self._types[host]])):
            self._count = host + 1
            self._types[host], token = halves
            self._ends[host] -= 1
            start = self._ends[host]
        self._add(token, start, end)

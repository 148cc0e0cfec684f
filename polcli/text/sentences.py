# cython: boundscheck=False, wraparound=False
"""The sentence splitter: put a BREAK between sentences, and mend the contractions that were typed loosely."""

from typing import NamedTuple

import cython
import numpy as np

from polcli.arrays import Ints, view
from polcli.text.chunks import Pieces
from polcli.text.spelling import CLOSERS, Kind
from polcli.text.vocabulary import BREAK, Vocabulary

_BREAK = cython.declare(cython.int, BREAK)
_END = cython.declare(cython.int, Kind.END)
_CASES = (str.lower, str.capitalize, str.upper)


class Tokens(NamedTuple):
    types: Ints
    starts: Ints  # within the token's own text; empty unless the pieces' were given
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
    _last_closer: cython.int
    _types: cython.int[::1]
    _spans: cython.int[:, ::1]
    _piece_spans: cython.int[:, ::1]
    _count: cython.Py_ssize_t
    _locates: cython.bint

    def __init__(self, vocabulary: Vocabulary) -> None:
        """The vocabulary must be new. The loose spellings and then the closers get the lowest types."""
        self._vocabulary, language = vocabulary, vocabulary.language
        splits = {case(whole): case(parts).split() for whole, parts in language.splits.items() for case in _CASES}
        tails = [case(tail) for tail in language.tails for case in _CASES]
        loose = vocabulary.number([*splits, *tails]).tolist()
        self._tails, self._last_loose = frozenset(loose[len(splits) :]), len(vocabulary) - 1
        self._last_closer = int(vocabulary.number(list(CLOSERS)).max())
        halves = vocabulary.number([half for pair in splits.values() for half in pair]).reshape(-1, 2).tolist()
        self._halves, self._hosts = {}, {}
        for number, (whole, (_, ending)), (first, second) in zip(loose, splits.items(), halves, strict=False):
            self._halves[number] = first, second, len(ending.replace("'", ""))
            if ending.lower() == "n't":
                self._hosts[whole[: len(whole) - 1]] = first, second

    def split(self, pieces: Pieces, spans: Ints | None = None) -> Tokens:
        """A BREAK stands before each sentence and after the last. A text with no token is a lone BREAK.

        `spans` are rows of the pieces' starts and ends, if the tokens' are wanted.
        """
        kinds: cython.uchar[::1] = self._vocabulary.kinds.data
        codes: cython.int[::1] = pieces.codes.data
        bounds: cython.int[::1] = view(pieces.bounds, np.int32)
        most = 2 * len(codes) + len(bounds)  # a piece may be two tokens, or bring a break
        self._locates, self._count = spans is not None, 0
        self._types = np.empty(most, dtype=np.int32).data
        self._spans = np.zeros((2, most if self._locates else 0), dtype=np.int32).data
        self._piece_spans = view(np.zeros((2, 0)) if spans is None else spans, np.int32)
        document_starts: cython.Py_ssize_t[::1] = np.empty(len(bounds), dtype=np.intp).data
        for text in range(len(bounds) - 1):
            document_starts[text] = self._count
            self._add_break()
            breaks: cython.int = 0  # that wait for the next token
            for piece in range(bounds[text], bounds[text + 1]):
                token: cython.int = codes[piece] >> 1
                if token == _BREAK:
                    breaks += 1
                    continue
                if breaks and self._types[self._count - 1] != _BREAK:
                    if (
                        self._last_loose < token <= self._last_closer
                        and codes[piece] & 1
                        and kinds[codes[piece - 1] >> 1] == _END
                    ):
                        self._add(token, piece)  # the quote of '"Bad."' ends that sentence too
                        continue
                    if breaks > 1 or kinds[token] != _END:  # "! ! !" is one end
                        self._add_break()
                breaks = kinds[token] == _END
                if token <= self._last_loose:
                    self._add_loose(token, piece)
                else:
                    self._add(token, piece)
        document_starts[len(bounds) - 1] = self._count
        self._add_break()
        starts, ends = np.asarray(self._spans)[:, : self._count]
        return Tokens(np.asarray(self._types)[: self._count], starts, ends, np.asarray(document_starts))

    @cython.cfunc
    @cython.exceptval(check=False)
    def _add_break(self) -> cython.void:
        self._types[self._count] = _BREAK
        self._count += 1

    @cython.cfunc
    @cython.exceptval(check=False)
    def _add(self, token: cython.int, piece: cython.Py_ssize_t) -> cython.void:
        self._types[self._count] = token
        if self._locates:
            self._spans[0, self._count] = self._piece_spans[0, piece]
            self._spans[1, self._count] = self._piece_spans[1, piece]
        self._count += 1

    @cython.cfunc
    def _add_loose(self, token: cython.int, piece: cython.Py_ssize_t) -> cython.void:
        """Read "didnt", "didn 't", "didn t" and "didn ' t" all as "did n't"."""
        spellings: list[str] = self._vocabulary.spellings
        host: cython.Py_ssize_t = self._count - 1 - (spellings[self._types[self._count - 1]] == "'")
        if token in self._halves:
            first, second, letters = self._halves[token]
            self._add(first, piece)
        elif token in self._tails and spellings[self._types[host]] in self._hosts:
            self._count, letters = host + 1, 1
            self._types[host], second = self._hosts[spellings[self._types[host]]]
        else:
            self._add(token, piece)
            return
        self._add(second, piece)
        if self._locates:  # the second half takes its letters from the first
            self._spans[1, self._count - 2] -= letters
            self._spans[0, self._count - 1] = self._spans[1, self._count - 2]

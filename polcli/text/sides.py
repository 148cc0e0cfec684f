# cython: boundscheck=False, wraparound=False
"""Where the pros and the cons of a review stand in its joined text."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import cython
import numpy as np

from polcli.arrays import Ints
from polcli.records.texts import SIDE_MARKS

_SIDES = {mark: side for side, mark in SIDE_MARKS.items()}
_MARK = re.compile("|".join(_SIDES))


class Sides(NamedTuple):
    """A row for each such field."""

    document: Ints
    start: Ints
    end: Ints
    sign: Ints  # 1 for pros, -1 for cons


def sides_of(texts: Sequence[str]) -> Sides:
    """In characters."""
    rows = []
    text: str
    for document, text in enumerate(texts):
        size: cython.Py_ssize_t = len(text)
        if size > 1 and text[size - 2] == "\n" and text[size - 2 :] in _SIDES:
            start = 0
            for mark in _MARK.finditer(text):
                rows += [(document, start, mark.start(), _SIDES[mark[0]])] * (_SIDES[mark[0]] != 0)
                start = mark.end()
    return Sides(*np.array(rows, dtype=np.intp).reshape(-1, 4).T)

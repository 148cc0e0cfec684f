# cython: boundscheck=False, wraparound=False
"""What the collection's n-grams make of the words around a target."""

from collections.abc import Callable
from math import sqrt
from typing import NamedTuple

import cython
import numpy as np

from polcli.arrays import Floats, Ints, offsets, spans, view

_REACH = 16
_FADING = np.exp(-np.arange(_REACH + 1) / 8)  # by distance, in tokens
_DOUBT = cython.declare(cython.double, 30)  # about one rare word's squared idf, so that a lone word says less


class NGrams(NamedTuple):
    """A model, as it reads one batch."""

    features_at: Callable[[Ints], tuple[Ints, Ints]]  # the word and the pair that start at each position, or -1
    idf: Floats
    weights: Floats


def leans(ngrams: NGrams, starts: Ints, ends: Ints, range_starts: Ints, range_ends: Ints) -> Floats:
    """For each target, the model's score of its range, in which a word counts less the further off it stands."""
    firsts = np.maximum(range_starts, starts - _REACH)
    lengths = np.minimum(range_ends, ends + _REACH) - firsts
    features: cython.int[:, ::1] = view(np.array(ngrams.features_at(spans(firsts, lengths))), np.int32)
    bounds: cython.int[::1] = view(offsets(lengths), np.int32)
    term_starts: cython.int[::1] = view(starts - firsts, np.int32)
    term_ends: cython.int[::1] = view(ends - firsts, np.int32)
    idf: cython.float[::1] = view(ngrams.idf, np.float32)
    weights: cython.float[::1] = view(ngrams.weights, np.float32)
    fading: cython.double[::1] = _FADING.data
    result = np.zeros(len(firsts))
    scores: cython.double[::1] = result.data
    place: cython.int
    kind: cython.int
    for target in range(len(scores)):
        total: cython.double = 0
        squares: cython.double = _DOUBT
        for place in range(bounds[target + 1] - bounds[target]):
            distance: cython.int = max(term_starts[target] - place, place - term_ends[target])
            for kind in range(2):
                feature = features[kind, bounds[target] + place]
                if feature >= 0:
                    value: cython.double = fading[max(distance, 0)] * idf[feature]
                    total += value * weights[feature]
                    squares += value * value
        scores[target] = total / sqrt(squares)
    return result

# cython: boundscheck=False, wraparound=False
"""The links between documents and terms, in four bytes each.

A run is some terms that one document links to with the same weight. Links with the same ends add up.
"""

from typing import NamedTuple

import cython
import numpy as np

from polcli.arrays import Floats, Ints, view


class Runs(NamedTuple):
    """Of one batch of documents."""

    document_count: int
    documents: Ints  # for each run
    weights: Floats
    bounds: Ints  # where each run's terms start, and last of all their count
    terms: Ints


def gather(runs: Runs, term_values: Floats) -> Floats:
    """For each document, the sum over its links of the weight times the term's two values."""
    documents: cython.int[::1] = runs.documents.data
    weights: cython.float[::1] = runs.weights.data
    bounds: cython.int[::1] = runs.bounds.data
    terms: cython.int[::1] = runs.terms.data
    values: cython.double[:, ::1] = term_values.data
    result = np.zeros((runs.document_count, 2))
    sums: cython.double[:, ::1] = result.data
    for run in range(len(documents)):
        positive: cython.double = 0
        negative: cython.double = 0
        for link in range(bounds[run], bounds[run + 1]):
            positive += values[terms[link], 0]
            negative += values[terms[link], 1]
        sums[documents[run], 0] += weights[run] * positive
        sums[documents[run], 1] += weights[run] * negative
    return result


def scatter(runs: Runs, document_values: Floats, term_sums: Floats) -> None:
    """Over each link, add the weight times the document's two values to the term's."""
    documents: cython.int[::1] = runs.documents.data
    weights: cython.float[::1] = runs.weights.data
    bounds: cython.int[::1] = runs.bounds.data
    terms: cython.int[::1] = runs.terms.data
    values: cython.double[:, ::1] = view(document_values, np.float64)
    sums: cython.double[:, ::1] = term_sums.data
    for run in range(len(documents)):
        positive, negative = weights[run] * values[documents[run], 0], weights[run] * values[documents[run], 1]
        for link in range(bounds[run], bounds[run + 1]):
            sums[terms[link], 0] += positive
            sums[terms[link], 1] += negative


def term_weights(batches: list[Runs], term_count: int) -> Floats:
    """For each term from 0 on, the weight of its links."""
    result = np.zeros(term_count)
    sums: cython.double[::1] = result.data
    for runs in batches:
        weights: cython.float[::1] = runs.weights.data
        bounds: cython.int[::1] = runs.bounds.data
        terms: cython.int[::1] = runs.terms.data
        for run in range(len(weights)):
            for link in range(bounds[run], bounds[run + 1]):
                if terms[link] >= 0:
                    sums[terms[link]] += weights[run]
    return result


def count_pair_runs(batches: list[Runs], pair_count: int) -> Ints:
    """For each pair, the number of runs that hold it. Pair n is the term -1 - n."""
    state: cython.int[:, ::1] = np.zeros((pair_count, 2), dtype=np.int32).data  # the count, and the last such run
    number: cython.int = 0
    for runs in batches:
        bounds: cython.int[::1] = runs.bounds.data
        terms: cython.int[::1] = runs.terms.data
        for run in range(len(bounds) - 1):
            number += 1
            for link in range(bounds[run], bounds[run + 1]):
                pair: cython.int = -1 - terms[link]
                if pair >= 0:
                    state[pair, 0] += state[pair, 1] != number
                    state[pair, 1] = number
    return np.asarray(state)[:, 0]


def renumber_pairs(runs: Runs, new_numbers: Ints) -> Runs:
    """In place. A pair whose new number is MISSING is dropped."""
    bounds: cython.int[::1] = runs.bounds.data
    terms: cython.int[::1] = runs.terms.data
    numbers: cython.int[::1] = view(new_numbers, np.int32)
    start: cython.int = 0
    used: cython.int = 0
    for run in range(len(bounds) - 1):
        for link in range(start, bounds[run + 1]):
            terms[used] = terms[link] if terms[link] >= 0 else numbers[-1 - terms[link]]
            used += terms[used] >= 0
        start, bounds[run + 1] = bounds[run + 1], used
    return runs._replace(terms=runs.terms[:used])

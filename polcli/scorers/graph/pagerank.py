"""Personalised PageRank on an undirected graph of terms and documents."""

import numpy as np
from scipy import sparse

from polcli.arrays import Floats, totals
from polcli.errors import InputError
from polcli.scorers.graph.runs import Runs, gather, scatter, term_weights

MOST_STEPS = 1000
# Each rank must settle in proportion to its own size, since a document's score is a ratio of two tiny ones.
TOLERANCE = 1e-7
NEGLIGIBLE = 1e-40
_CHECKED_AT_ONCE = 10_000


def pagerank(
    term_links: sparse.csr_array, batches: list[Runs], teleport: Floats, damping: float
) -> tuple[Floats, Floats]:
    """The ranks of the terms and of the documents, with a column for each of `teleport`'s two.

    `term_links` is symmetric. It and `teleport` may stop short of the last terms, which then link only to documents.
    A walker stays on a term with no links.
    """
    linked = len(teleport)
    term_count = max([linked, *(int(runs.terms.max(initial=-1)) + 1 for runs in batches)])
    degrees = term_weights(batches, term_count)
    degrees[:linked] += term_links.sum(axis=1)
    term_shares = damping * _inverse(degrees)
    document_shares = [damping * _inverse(_document_weights(runs)) for runs in batches]
    restarts = np.where(degrees[:linked, None] > 0, 1 - damping, 1) * teleport
    terms, before, leaving = np.zeros((3, term_count, 2))
    terms[:linked] = restarts
    for _ in range(MOST_STEPS):
        np.multiply(term_shares, terms, out=leaving)
        terms, before = before, terms
        terms[:linked], terms[linked:] = restarts + term_links @ leaving[:linked], 0
        documents: list[Floats] = [np.zeros((0, 2))]
        for runs, shares in zip(batches, document_shares, strict=True):
            # Documents link only to terms, so their new ranks can be passed on within the same step.
            documents.append(gather(runs, leaving))
            scatter(runs, shares * documents[-1], terms)
        if _has_settled(terms, before):
            return terms, np.concatenate(documents)
    raise InputError(f"PageRank did not converge in {MOST_STEPS} steps. Give a lower --damping than {damping:g}.")


def _document_weights(runs: Runs) -> Floats:
    return totals(runs.documents, runs.weights.astype(np.float64) * np.diff(runs.bounds), runs.document_count)


def _has_settled(terms: Floats, before: Floats) -> bool:
    parts = (slice(first, first + _CHECKED_AT_ONCE) for first in range(0, len(terms), _CHECKED_AT_ONCE))
    return all((terms[part] - before[part] <= TOLERANCE * terms[part] + NEGLIGIBLE).all() for part in parts)


def _inverse(degrees: Floats) -> Floats:
    return np.divide(1, degrees, out=np.zeros(len(degrees)), where=degrees > 0)[:, None]

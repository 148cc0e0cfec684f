"""Personalised PageRank on an undirected graph of terms and documents."""

import numpy as np
from scipy import sparse

from polcli.arrays import Floats
from polcli.errors import InputError

MOST_STEPS = 1000
# Each rank must settle in proportion to its own size, since a document's score is a ratio of two tiny ones.
TOLERANCE = 1e-7
NEGLIGIBLE = 1e-40


def pagerank(
    term_links: sparse.csr_array, document_links: sparse.csr_array, teleport: Floats, damping: float
) -> tuple[Floats, Floats]:
    """The ranks of the terms and of the documents, with a column for each of `teleport`'s.

    `term_links` is symmetric, and `document_links` has a row for each document. A walker stays on a term with no links.
    """
    degrees = term_links.sum(axis=1) + document_links.sum(axis=0)
    term_shares, document_shares = _inverse(degrees), _inverse(document_links.sum(axis=1))
    restarts = np.where(degrees[:, None] > 0, 1 - damping, 1) * teleport
    terms = restarts
    for _ in range(MOST_STEPS):
        leaving = damping * term_shares * terms
        documents = document_links @ leaving
        # Documents link only to terms, so their new ranks can be passed on within the same step.
        before, terms = (
            terms,
            restarts + term_links @ leaving + document_links.T @ (damping * document_shares * documents),
        )
        if (terms - before <= TOLERANCE * terms + NEGLIGIBLE).all():
            return terms, documents
    raise InputError(f"PageRank did not converge in {MOST_STEPS} steps. Give a lower --damping than {damping:g}.")


def _inverse(degrees: Floats) -> Floats:
    return np.divide(1, degrees, out=np.zeros(len(degrees)), where=degrees > 0)[:, None]

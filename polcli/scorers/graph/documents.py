"""Link each document of a batch to its terms."""

from typing import NamedTuple

import numpy as np

from polcli.arrays import Bools, Floats, Ints, offsets, spans
from polcli.hashing import combine, mix
from polcli.lexicon.entries import NEGATORS
from polcli.scorers.graph.links import is_content_word
from polcli.scorers.graph.runs import Runs
from polcli.scorers.graph.terms import Terms, in_language, word_keys
from polcli.scorers.hits import Hits
from polcli.text.batch import Batch
from polcli.text.spelling import Kind

# A word's link weighs 1, before the division by the document's length.
PAIR_WEIGHT = 0.5
HIT_WEIGHT = 3.0  # for each point of the hit's weight
NEGATION_REACH = 3


class Seeds(NamedTuple):
    """The terms of lexicon hits."""

    terms: Ints
    signed_weights: Floats


def _runs(batch: Batch, parts: list[tuple[Ints, Floats, Ints, Ints]]) -> Runs:
    """Each part has its runs' documents, weights and sizes, and then their terms."""
    documents, weights, sizes, terms = map(np.concatenate, zip(*parts, strict=True))
    weights = (weights / np.maximum(batch.word_counts, 1)[documents]).astype(np.float32)
    return Runs(len(batch), documents.astype(np.int32), weights, offsets(sizes).astype(np.int32), terms)


def _run_a_document(batch: Batch, positions: Ints, terms: Ints, weight: float) -> tuple[Ints, Floats, Ints, Ints]:
    sizes = np.diff(np.searchsorted(positions, batch.document_starts))
    return np.arange(len(batch)), np.full(len(batch), weight), sizes, terms


def published_links(batch: Batch, terms: Terms) -> Runs:
    words = np.flatnonzero(is_content_word(batch)[batch.tokens])
    terms.name(batch, words)
    return _runs(batch, [_run_a_document(batch, words, terms.number(word_keys(batch)[words]), 1.0)])


def extended_links(hits: Hits, terms: Terms) -> tuple[Runs, Seeds]:
    """To lexicon hits as the rules weigh them, to the other content words, and to pairs with a content word."""
    batch, keys, negated = hits.batch, word_keys(hits.batch), _negated(hits)
    is_word, is_content = batch.kinds == Kind.WORD, is_content_word(batch).take(batch.tokens)
    terms.name(batch, np.flatnonzero(is_content))
    pairs = np.flatnonzero(is_word[:-1] & is_word[1:] & (is_content[:-1] | is_content[1:]))
    pair_terms = terms.number_pairs(combine(keys[pairs], keys[pairs + 1]), negated[pairs])

    found, weights = hits.spans, hits.weights
    lengths = found.end - found.start
    is_content[spans(found.start, lengths)] = False
    words = np.flatnonzero(is_content)
    phrase_keys = in_language(mix(found.entry.astype(np.uint64)), batch.vocabulary.language.code)
    hit_terms = terms.number(np.where(lengths == 1, keys[found.start], phrase_keys), weights * hits.grades <= 0)
    weighty = np.flatnonzero(weights)
    documents, weights, hit_terms = hits.documents[weighty], HIT_WEIGHT * weights[weighty], hit_terms[weighty]
    parts = [
        _run_a_document(batch, words, terms.number(keys[words], negated[words]), 1.0),
        _run_a_document(batch, pairs, pair_terms, PAIR_WEIGHT),
        (documents, np.abs(weights), np.ones(len(documents), dtype=np.intp), hit_terms),
    ]
    return _runs(batch, parts), Seeds(hit_terms, weights / np.maximum(batch.word_counts, 1)[documents])


def _negated(hits: Hits) -> Bools:
    """For each position, whether it closely follows a negator in its clause."""
    starts = hits.matches.of(*NEGATORS).end
    pauses = np.flatnonzero(hits.batch.kinds >= Kind.PAUSE)
    negated = np.zeros(len(hits.batch.tokens), dtype=bool)
    negated[spans(starts, np.minimum(NEGATION_REACH, pauses[np.searchsorted(pauses, starts)] - starts))] = True
    return negated

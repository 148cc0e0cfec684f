"""Link each document of a batch to its terms."""

from typing import NamedTuple

import numpy as np

from polcli.arrays import Bools, Floats, Ints, spans
from polcli.hashing import combine, mix
from polcli.lexicon.entries import NEGATORS
from polcli.scorers.graph.links import is_content_word
from polcli.scorers.graph.terms import Terms, in_language, word_keys
from polcli.scorers.hits import Hits
from polcli.text.batch import Batch
from polcli.text.vocabulary import Kind

# A word's link weighs 1, before the division by the document's length.
PAIR_WEIGHT = 0.5
HIT_WEIGHT = 3.0  # for each point of the hit's weight
NEGATION_REACH = 3


class Edges(NamedTuple):
    """From documents to terms. Edges with the same ends add up."""

    documents: Ints
    terms: Ints
    weights: Floats
    signs: Floats  # of the seed that a lexicon hit makes of its term; 0 for other edges


def _edges(batch: Batch, positions: Ints, terms: Ints, weights: Floats | float, signs: Floats | float = 0.0) -> Edges:
    documents = batch.document_of[positions]
    lengths = np.maximum(batch.word_counts, 1)[documents]
    return Edges(documents, terms, weights / lengths, np.broadcast_to(signs, len(terms)))


def published_edges(batch: Batch, terms: Terms) -> Edges:
    words = np.flatnonzero(is_content_word(batch)[batch.tokens])
    terms.name(batch, words)
    return _edges(batch, words, terms.number(word_keys(batch)[words]), 1.0)


def extended_edges(hits: Hits, terms: Terms) -> Edges:
    """To lexicon hits as the rules weigh them, to the other content words, and to pairs with a content word."""
    batch, keys, negated = hits.batch, word_keys(hits.batch), _negated(hits)
    is_word, is_content = batch.kinds == Kind.WORD, is_content_word(batch)[batch.tokens]
    terms.name(batch, np.flatnonzero(is_content))
    pairs = np.flatnonzero(is_word[:-1] & is_word[1:] & (is_content[:-1] | is_content[1:]))
    pair_terms = terms.number(combine(keys[pairs], keys[pairs + 1]), negated[pairs], pairs=True)

    found, weights = hits.spans, hits.weights
    lengths = found.end - found.start
    is_content[spans(found.start, lengths)] = False
    words = np.flatnonzero(is_content)
    phrase_keys = in_language(mix(found.entry.astype(np.uint64)), batch.vocabulary.language.code)
    hit_terms = terms.number(np.where(lengths == 1, keys[found.start], phrase_keys), weights * hits.grades <= 0)
    parts = [
        _edges(batch, words, terms.number(keys[words], negated[words]), 1.0),
        _edges(batch, pairs, pair_terms, PAIR_WEIGHT),
        _edges(batch, found.start, hit_terms, HIT_WEIGHT * np.abs(weights), np.sign(weights)),
    ]
    return Edges(*map(np.concatenate, zip(*parts, strict=True)))


def _negated(hits: Hits) -> Bools:
    """For each position, whether it closely follows a negator in its clause."""
    starts = hits.matches.of(*NEGATORS).end
    pauses = np.flatnonzero(hits.batch.kinds >= Kind.PAUSE)
    negated = np.zeros(len(hits.batch.tokens), dtype=bool)
    negated[spans(starts, np.minimum(NEGATION_REACH, pauses[np.searchsorted(pauses, starts)] - starts))] = True
    return negated

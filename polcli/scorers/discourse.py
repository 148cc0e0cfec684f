"""Choose hits by what the rest of the text says about them. Each function gives the numbers of some hits."""

import numpy as np

from polcli.arrays import Ints, end_to_end
from polcli.lexicon.entries import Role
from polcli.scorers.contexts import CLEAR_GRADE
from polcli.scorers.hits import Hits
from polcli.scorers.markers import documents_at, headings, sentence_around
from polcli.text.vocabulary import BREAK

_LEAST_REVERSAL = 1.5  # the weight of an update that overturns a review
_SHORT_REVIEW = 100  # in tokens
_NONE = np.zeros(0, dtype=np.intp)


def _between(hits: Hits, starts: Ints, ends: Ints) -> Ints:
    """The hits that start in any of these ranges of positions."""
    ranges = set(zip(hits.before[starts].tolist(), hits.before[ends].tolist(), strict=True))
    return np.array(sorted({hit for first, last in ranges for hit in range(first, last)}), dtype=np.intp)


def answered(hits: Hits, *roles: Role) -> Ints:
    """In a question that such a word answers: "Worth the money? No." """
    batch, answers = hits.batch, hits.matches.of(*roles).start
    if not len(answers):
        return _NONE
    answers = answers[(batch.tokens[answers - 1] == BREAK) & batch.vocabulary.is_word("?")[batch.tokens[answers - 2]]]
    answers = answers[documents_at(batch, answers - 2) == documents_at(batch, answers)]
    return _between(hits, *sentence_around(batch, answers - 2))


def denied(hits: Hits) -> Ints:
    """In a question that is answered with no; or right before a colon or in a heading, as in "Problems: none"."""
    batch, denials = hits.batch, hits.matches.of(Role.DENIAL).start
    if not len(denials) or not len(hits):
        return _NONE
    last = np.maximum(hits.before[denials] - 1, 0)
    ends = hits.spans.end[last]
    is_near = (ends < denials) & (denials <= ends + 2) & (hits.documents[last] == documents_at(batch, denials))
    found = set(answered(hits, Role.DENIAL).tolist())
    if is_near.any():
        is_colon, heading_ends = batch.vocabulary.is_word(":"), set(headings(batch, hits.matches, Role.HEADING).end)
        near = zip(last[is_near].tolist(), ends[is_near], strict=True)
        found.update(hit for hit, end in near if is_colon[batch.tokens[end]] or end in heading_ends)
    return np.array(sorted(found), dtype=np.intp)


def opening(hits: Hits) -> Ints:
    """The first of several. A short review leads with its conclusion, and a long one with its story."""
    return hits.bounds[:-1][(np.diff(hits.bounds) > 1) & (np.diff(hits.batch.document_starts) < _SHORT_REVIEW)]


def verdicts(hits: Hits) -> Ints:
    """Clear phrases, such as "waste of money". A single word, such as "great", is as often said of a detail."""
    return np.flatnonzero((hits.spans.end - hits.spans.start > 1) & (np.abs(hits.grades) >= CLEAR_GRADE))


def verdicts_among_others(hits: Hits) -> Ints:
    found = verdicts(hits)
    return found[np.diff(hits.bounds)[hits.documents[found]] > 1]


def ironic(hits: Hits) -> Ints:
    """In a frame such as "oh great", where the text has clear blame, no other praise, and no "but"."""
    frames = hits.matches.of(Role.IRONY)
    if not len(frames):
        return _NONE
    framed = _between(hits, frames.start, frames.end)
    others = end_to_end(hits.weights, 0)
    others[framed] = 0
    documents = np.unique(hits.documents[framed])
    # Every second range between these edges is one of those documents.
    edges = np.column_stack([hits.bounds[documents], hits.bounds[documents + 1]]).ravel()
    is_bitter = np.zeros(len(hits.batch), dtype=bool)
    sums, most = np.add.reduceat(others, edges)[::2], np.maximum.reduceat(others, edges)[::2]
    is_bitter[documents] = (sums <= -CLEAR_GRADE) & (most < 1)
    if is_bitter.any():
        is_bitter[documents_at(hits.batch, hits.matches.of(Role.CONTRAST, Role.CONCESSION).start)] = False
    return framed[is_bitter[hits.documents[framed]]]


def superseded(hits: Hits) -> Ints:
    """Outside a text's last update, if that clearly says the opposite. It ends where the original review starts."""
    batch = hits.batch
    updates = headings(batch, hits.matches, Role.UPDATE).start
    if not len(updates):
        return _NONE
    documents = documents_at(batch, updates)
    is_last = np.diff(documents, append=len(batch)) > 0
    updates, documents = updates[is_last], documents[is_last]
    starts, ends = batch.document_starts[documents], batch.document_starts[documents + 1]
    originals = end_to_end(headings(batch, hits.matches, Role.ORIGINAL).start, len(batch.tokens))
    update_ends = np.minimum(originals[np.searchsorted(originals, updates)], ends)
    sums = end_to_end(0, np.cumsum(hits.weights))
    new = (sums[hits.before[update_ends]] - sums[hits.before[updates]]).round(6)
    old = (sums[hits.before[ends]] - sums[hits.before[starts]] - new).round(6)
    turns = (np.abs(new) >= _LEAST_REVERSAL) & (new * old < 0)
    return _between(hits, end_to_end(starts[turns], update_ends[turns]), end_to_end(updates[turns], ends[turns]))

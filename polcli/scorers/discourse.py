"""Choose hits by what the rest of the text says about them. Each function gives the numbers of some hits."""

import numpy as np

from polcli.arrays import Floats, Ints, spans, totals
from polcli.lexicon.entries import Role
from polcli.scorers.contexts import CLEAR_GRADE
from polcli.scorers.hits import Hits
from polcli.scorers.markers import documents_at, headings, sentence_around
from polcli.text.vocabulary import BREAK

_LEAST_REVERSAL = 1.5  # the weight of an update that overturns a review
_NONE = np.zeros(0, dtype=np.intp)


def _between(hits: Hits, starts: Ints, ends: Ints) -> Ints:
    """The hits that start in any of these ranges of positions."""
    firsts = hits.before[starts]
    return np.unique(spans(firsts, hits.before[ends] - firsts))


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
    is_label = batch.vocabulary.is_word(":")[batch.tokens[ends]]
    is_label |= np.isin(ends, headings(batch, hits.matches, Role.HEADING).end)
    return np.union1d(last[is_near & is_label], answered(hits, Role.DENIAL))


def ironic(hits: Hits) -> Ints:
    """In a frame such as "oh great", where the text has clear blame, no other praise, and no "but"."""
    frames = hits.matches.of(Role.IRONY)
    if not len(frames):
        return _NONE
    framed, count = _between(hits, frames.start, frames.end), len(hits.batch)
    others: Floats = hits.weights.copy()
    others[framed] = 0
    is_bitter = totals(hits.documents, others, count) <= -CLEAR_GRADE
    is_bitter[hits.documents[others >= 1]] = False
    is_bitter[documents_at(hits.batch, hits.matches.of(Role.CONTRAST, Role.CONCESSION).start)] = False
    return np.asarray(framed[is_bitter[hits.documents[framed]]])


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
    originals = np.append(headings(batch, hits.matches, Role.ORIGINAL).start, len(batch.tokens))
    update_ends = np.minimum(originals[np.searchsorted(originals, updates)], ends)
    sums = np.append(0, np.cumsum(hits.weights))
    new = (sums[hits.before[update_ends]] - sums[hits.before[updates]]).round(6)
    old = (sums[hits.before[ends]] - sums[hits.before[starts]] - new).round(6)
    turns = (np.abs(new) >= _LEAST_REVERSAL) & (new * old < 0)
    return _between(hits, np.append(starts[turns], update_ends[turns]), np.append(updates[turns], ends[turns]))

# cython: boundscheck=False, wraparound=False
"""Choose hits by their neighbours, and by where they stand. Each function gives the numbers of some hits."""

import cython
import numpy as np

from polcli.arrays import Ints, view
from polcli.lexicon.entries import Role
from polcli.scorers.hits import Hits
from polcli.text.spelling import Kind
from polcli.text.tagger import Tag, tag_set
from polcli.text.vocabulary import BREAK

CLEAR_GRADE = 2.0
_OPENING_TOKENS = cython.declare(cython.int, 20)
_CLOSING_TOKENS = cython.declare(cython.int, 40)
_BREAK = cython.declare(cython.int, BREAK)


def _starting_at(hits: Hits, positions: Ints, before_another: cython.bint = False) -> Ints:
    """The hits that start at these positions; if asked, only those that the next hit follows directly."""
    places: cython.int[::1] = view(positions, np.int32)
    before: cython.int[::1] = hits.before.data
    ends: cython.int[::1] = hits.spans.end.data
    found = set()
    for index in range(len(places)):
        hit = before[places[index]]
        if before[places[index] + 1] > hit and (not before_another or before[ends[hit] + 1] > before[ends[hit]]):
            found.add(hit)
    return np.array(sorted(found), dtype=np.intp)


def degree_words(hits: Hits) -> Ints:
    """Graded words that only say how much of the next one. An emoji is no such word: "super 👍"."""
    words = _starting_at(hits, hits.matches.of(Role.INTENSIFIER, Role.DETENSIFIER).start, before_another=True)
    return words[hits.batch.vocabulary.kinds[hits.batch.tokens[hits.spans.start[words + 1]]] == Kind.WORD]


def excessive(hits: Hits) -> Ints:
    """Mild praise after "too"."""
    words = _starting_at(hits, hits.matches.of(Role.EXCESS).end)
    return words[hits.grades[words] < CLEAR_GRADE]


def admiring_excess(hits: Hits) -> Ints:
    """A "too" before clear praise."""
    words = _starting_at(hits, hits.matches.of(Role.EXCESS).start, before_another=True)
    return words[hits.grades[words + 1] >= CLEAR_GRADE]


def modifiers(hits: Hits, sign: cython.int) -> Ints:
    """Adjectives and adverbs of this sign, right before a hit of the other."""
    starts: cython.int[::1] = hits.spans.start.data
    ends: cython.int[::1] = hits.spans.end.data
    weights: cython.double[::1] = hits.weights.data
    fixed: cython.uchar[::1] = hits.fixed.data
    found = []
    for hit in range(len(starts) - 1):
        clashes: cython.bint = ends[hit] == starts[hit + 1] and sign * weights[hit] > 0 > sign * weights[hit + 1]
        if clashes and not fixed[hit + 1]:
            found.append(hit)
    return _tagged(hits, found, tag_set(Tag.ADJ, Tag.ADV))


def _tagged(hits: Hits, found: list[int], tags: int) -> Ints:
    """Those that start with one of these tags."""
    which = np.array(found, dtype=np.intp)
    return which[tags >> hits.batch.tags(hits.spans.start[which]).astype(np.int32) & 1 == 1] if found else which


def quoted(hits: Hits) -> Ints:
    is_quote: cython.uchar[::1] = hits.batch.vocabulary.is_word('"').data
    tokens: cython.int[::1] = view(hits.batch.tokens, np.int32)
    starts: cython.int[::1] = hits.spans.start.data
    ends: cython.int[::1] = hits.spans.end.data
    found = [hit for hit in range(len(starts)) if is_quote[tokens[starts[hit] - 1]] and is_quote[tokens[ends[hit]]]]
    return np.array(found, dtype=np.intp)


def names(hits: Hits) -> Ints:
    """Capitalised beside another such word, within a sentence that is not all capitalised."""
    is_title: cython.uchar[::1] = hits.batch.vocabulary.is_capitalised.data
    tokens: cython.int[::1] = view(hits.batch.tokens, np.int32)
    starts: cython.int[::1] = hits.spans.start.data
    ends: cython.int[::1] = hits.spans.end.data
    found = []
    for hit in range(len(starts)):
        at = starts[hit]
        if not is_title[tokens[at]] or tokens[at - 1] == _BREAK or ends[hit] > at + 1:
            continue
        left, right = is_title[tokens[at - 1]], is_title[tokens[at + 1]]
        if tokens[at - 2] == _BREAK or not (left or right):  # a sentence's first word has its capital anyway
            continue
        is_headline: cython.bint = is_title[tokens[at - 2]] and tokens[at + 1] != _BREAK and is_title[tokens[at + 2]]
        if not is_headline:
            found.append(hit)
    return _tagged(hits, found, tag_set(Tag.PROPN))


def narration(hits: Hits) -> Ints:
    """In a sentence with a word such as "he", and none such as "I"."""
    words: cython.int[::1] = view(hits.matches.words, np.int32)
    word_roles: cython.longlong[::1] = view(hits.matches.word_roles, np.int64)
    before: cython.int[::1] = hits.before.data
    breaks: cython.Py_ssize_t[::1] = hits.batch.sentence_starts.data
    tells: cython.longlong = 1 << Role.NARRATION
    comments: cython.longlong = 1 << Role.COMMENT
    chosen: cython.Py_ssize_t[::1] = np.empty(len(hits), dtype=np.intp).data
    count: cython.Py_ssize_t = 0
    for sentence in range(len(breaks) - 1):
        first, last = before[breaks[sentence]], before[breaks[sentence + 1]]
        if first == last:
            continue
        roles: cython.longlong = 0
        for position in range(breaks[sentence], breaks[sentence + 1]):
            roles |= word_roles[words[position]]
        if roles & (tells | comments) == tells:
            for hit in range(first, last):
                chosen[count] = hit
                count += 1
    return np.asarray(chosen)[:count]


def repeats(hits: Hits) -> Ints:
    """Every use of a term, with one sign, after its first in the document."""
    entries: cython.int[::1] = view(hits.spans.entry, np.int32)
    documents: cython.Py_ssize_t[::1] = hits.documents.data
    weights: cython.double[::1] = hits.weights.data
    last_document: cython.int[::1] = np.full(2 * len(hits.meanings.role), -1, dtype=np.int32).data
    chosen: cython.Py_ssize_t[::1] = np.empty(len(hits), dtype=np.intp).data
    count: cython.Py_ssize_t = 0
    for hit in range(len(entries)):
        use: cython.int = 2 * entries[hit] + (weights[hit] > 0)
        chosen[count] = hit
        count += last_document[use] == documents[hit]
        last_document[use] = documents[hit]
    return np.asarray(chosen)[:count]


def middle(hits: Hits) -> Ints:
    starts: cython.int[::1] = view(hits.batch.document_starts, np.int32)
    before: cython.int[::1] = hits.before.data
    chosen: cython.Py_ssize_t[::1] = np.empty(len(hits), dtype=np.intp).data
    count: cython.Py_ssize_t = 0
    for document in range(len(starts) - 1):
        first, last = starts[document] + _OPENING_TOKENS, starts[document + 1] - _CLOSING_TOKENS
        if first < last:
            for hit in range(before[first], before[last]):
                chosen[count] = hit
                count += 1
    return np.asarray(chosen)[:count]


def blame(hits: Hits) -> Ints:
    return np.flatnonzero(hits.weights < 0)

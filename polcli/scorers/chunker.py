# cython: boundscheck=False, wraparound=False
"""Cut a clause into noun, verb, adjective and prepositional chunks, to find how far negation reaches."""

import cython
import numpy as np

from polcli.arrays import Ints, spans, view
from polcli.lexicon.entries import SHIFTERS, Role
from polcli.lexicon.matcher import WEAK_GRADE
from polcli.scorers.hits import Hits
from polcli.text.batch import Batch
from polcli.text.tagger import Tag, tag_set

_NOUNS = (Tag.NOUN, Tag.PROPN, Tag.X)
_MODIFIERS = (Tag.ADJ, Tag.ADV, Tag.NUM)
_NOUN_PHRASE = (Tag.DET, *_MODIFIERS, *_NOUNS)

# The tags that go on with a chunk after each tag. Any other pair has a boundary between.
_CONTINUATIONS: dict[Tag, tuple[Tag, ...]] = {
    Tag.ADP: (*_NOUN_PHRASE, Tag.PRON),  # with | these morons
    Tag.DET: (*_NOUN_PHRASE, Tag.VERB),
    Tag.NUM: _NOUN_PHRASE,
    Tag.ADJ: (Tag.ADJ, Tag.ADV, Tag.CCONJ, *_NOUNS),  # easy task; warm enough; funny or
    Tag.NOUN: (*_NOUNS, Tag.CCONJ),
    Tag.PROPN: (*_NOUNS, Tag.CCONJ),
    Tag.X: _NOUNS,
    Tag.CCONJ: (*_NOUN_PHRASE, Tag.VERB),  # or clever: "and" has ended the clause before this
    Tag.AUX: (Tag.AUX, Tag.ADV, Tag.PART, Tag.VERB),
    Tag.PART: (Tag.AUX, Tag.ADV, Tag.PART, Tag.VERB),
    Tag.VERB: (Tag.ADV, Tag.ADJ, Tag.CCONJ),  # work well; taste good
    Tag.ADV: (Tag.ADV, Tag.ADJ, Tag.VERB, Tag.CCONJ),
}
# Sets of tags and of roles, as bits.
_CONTINUING_TAGS = np.array([tag_set(*_CONTINUATIONS.get(tag, ())) for tag in Tag], dtype=np.int32)
_OPENS_NOUN_PHRASE = cython.declare(cython.int, tag_set(*_NOUN_PHRASE))
_CONTENT = cython.declare(cython.int, tag_set(Tag.ADJ, Tag.VERB, *_NOUNS))
_VERB = cython.declare(cython.int, tag_set(Tag.VERB))
_BRIDGE = cython.declare(cython.longlong, 1 << Role.BRIDGE)
_LIGHT = cython.declare(cython.longlong, 1 << Role.LIGHT | 1 << Role.BRIDGE)
_DEFINITE = cython.declare(cython.longlong, 1 << Role.DEFINITE)

# What a negator can act on: any hit or shifter; and, among those, a hit that is an opinion by itself.
_TARGET = cython.declare(cython.uchar, 1)
_OPINION = cython.declare(cython.uchar, 2)


@cython.final
@cython.cclass
class Chunker:
    _batch: Batch
    _tags: cython.schar[::1]  # filled in within scopes only
    _continuing_tags: cython.int[::1]
    _words: cython.int[::1]
    _word_roles: cython.longlong[::1]
    _marks: cython.uchar[::1]

    def __init__(self, hits: Hits) -> None:
        self._batch, self._continuing_tags = hits.batch, _CONTINUING_TAGS.data
        self._tags = np.empty(len(hits.batch.tokens), dtype=np.int8).data
        self._words, self._word_roles = view(hits.matches.words, np.int32), view(hits.matches.word_roles, np.int64)
        marks = np.zeros(len(self._words), dtype=np.uint8)
        marks[hits.matches.of(*SHIFTERS).start] = _TARGET
        marks[hits.spans.start] = np.where(np.abs(hits.grades) >= WEAK_GRADE, _OPINION, _TARGET)
        self._marks = marks.data

    def scope_ends(self, scope_starts: Ints, scope_stops: Ints, longest: cython.int, is_wide: cython.bint) -> Ints:
        """Where each scope ends: at its stop at the latest, which is the end of its clause or `longest` tokens on."""
        starts: cython.int[::1] = scope_starts.data
        result = scope_stops.copy()
        ends: cython.int[::1] = result.data
        # Only a scope with something to act on beyond its first word needs tags.
        open_scopes = np.array(
            [n for n in range(len(ends)) if self._next(_TARGET, starts[n] + 1, ends[n]) < ends[n]], dtype=np.intp
        )
        if len(open_scopes):
            positions = spans(scope_starts[open_scopes], (scope_stops - scope_starts)[open_scopes])
            np.asarray(self._tags)[positions] = self._batch.tags(positions)
        scopes: cython.Py_ssize_t[::1] = open_scopes.data
        for index in range(len(scopes)):
            start, stop = starts[scopes[index]], ends[scopes[index]]
            ends[scopes[index]] = self._scope_end(start, stop, stop - start == longest, is_wide)
        return result

    @cython.cfunc
    @cython.exceptval(check=False)
    def _scope_end(
        self, start: cython.Py_ssize_t, stop: cython.Py_ssize_t, is_cut: cython.bint, is_wide: cython.bint
    ) -> cython.Py_ssize_t:
        """A scope takes in the first chunk with a content word: "not | such an easy task | to finish"."""
        target = self._next(_TARGET, start, stop)
        head = start
        while head < target and (not self._has_tag(head, _CONTENT) or self._has_role(head, _LIGHT)):
            head += 1
        end = self._chunk_end(head, stop)
        # A verb without a grade hands on to its object, unless that is definite: "did not provide good service" is
        # blame, and so is "do not watch this awful film".
        hands_on: cython.bint = end <= target and self._has_tag(head, _VERB)
        if hands_on and self._has_tag(end, _OPENS_NOUN_PHRASE) and not self._has_role(end, _DEFINITE):
            end = self._chunk_end(end, stop)
        for position in range(start, min(end, target)):
            is_wide = is_wide or self._has_role(position, _BRIDGE)
        if is_wide:  # it goes on past a word that only names the subject: "I don't find the noise annoying"
            limit = stop if is_cut else stop + 1
            opinion = self._next(_OPINION, start, limit)
            end = max(end, (opinion if opinion < limit else target) + 1)
        return min(end, stop)

    @cython.cfunc
    @cython.exceptval(check=False)
    def _next(self, mark: cython.uchar, position: cython.Py_ssize_t, stop: cython.Py_ssize_t) -> cython.Py_ssize_t:
        while position < stop and self._marks[position] < mark:
            position += 1
        return min(position, stop)

    @cython.cfunc
    @cython.exceptval(check=False)
    def _chunk_end(self, position: cython.Py_ssize_t, stop: cython.Py_ssize_t) -> cython.Py_ssize_t:
        position += 1
        while position < stop and self._has_tag(position, self._continuing_tags[self._tags[position - 1]]):
            position += 1
        return position

    @cython.cfunc
    @cython.exceptval(check=False)
    def _has_tag(self, position: cython.Py_ssize_t, tags: cython.int) -> cython.bint:
        return tags >> self._tags[position] & 1

    @cython.cfunc
    @cython.exceptval(check=False)
    def _has_role(self, position: cython.Py_ssize_t, roles: cython.longlong) -> cython.bint:
        return self._word_roles[self._words[position]] & roles != 0

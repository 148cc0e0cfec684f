# cython: boundscheck=False, wraparound=False
"""Cut a clause into noun, verb, adjective and prepositional chunks, to find how far negation reaches."""

from collections.abc import Callable

import cython
import numpy as np

from polcli.arrays import view
from polcli.lexicon.entries import SHIFTERS, Role
from polcli.lexicon.matcher import WEAK_GRADE
from polcli.scorers.hits import Hits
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
    _tag_at: Callable[[int], int]
    _continuing_tags: cython.int[::1]
    _words: cython.int[::1]
    _word_roles: cython.longlong[::1]
    _marks: cython.uchar[::1]

    def __init__(self, hits: Hits) -> None:
        self._tag_at, self._continuing_tags = hits.batch.tags.at, _CONTINUING_TAGS.data
        self._words, self._word_roles = view(hits.matches.words, np.int32), view(hits.matches.word_roles, np.int64)
        marks = np.zeros(len(self._words), dtype=np.uint8)
        marks[hits.matches.of(*SHIFTERS).start] = _TARGET
        marks[hits.spans.start] = np.where(np.abs(hits.grades) >= WEAK_GRADE, _OPINION, _TARGET)
        self._marks = marks.data

    def scope_end(
        self, start: cython.Py_ssize_t, stop: cython.Py_ssize_t, is_cut: cython.bint, is_wide: cython.bint
    ) -> cython.Py_ssize_t:
        """Where the scope of a negator ends that ends at `start`; at `stop` at the latest.

        It takes in the first chunk with a content word: "not | such an easy task | to finish". `is_cut` says that
        `stop` is no end of a clause, but only the greatest length.
        """
        if self._next(_TARGET, start + 1, stop) == stop:
            return stop  # there is nothing beyond the first word to act on, so no tags are needed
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
    def _chunk_end(self, position: cython.Py_ssize_t, stop: cython.Py_ssize_t) -> cython.Py_ssize_t:
        tag: cython.int = self._tag_at(position)
        for following in range(position + 1, stop):
            allowed = self._continuing_tags[tag]
            tag = self._tag_at(following)
            if not allowed >> tag & 1:
                return following
        return stop

    @cython.cfunc
    def _has_tag(self, position: cython.Py_ssize_t, tags: cython.int) -> cython.bint:
        tag: cython.int = self._tag_at(position)
        return tags >> tag & 1

    @cython.cfunc
    @cython.exceptval(check=False)
    def _has_role(self, position: cython.Py_ssize_t, roles: cython.longlong) -> cython.bint:
        return self._word_roles[self._words[position]] & roles != 0

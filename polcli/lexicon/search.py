# cython: boundscheck=False, wraparound=False
"""Find every occurrence of every pattern in a batch."""

from typing import NamedTuple

import cython
import numpy as np

from polcli.arrays import Ints, end_to_end, owners, view
from polcli.hashing import MISSING, HashTable, hash_strings
from polcli.lexicon.anchors import Anchored, Anchors
from polcli.lexicon.entries import NEGATORS, Role
from polcli.lexicon.patterns import EDGE, FIRST_TAG_SLOT, FIRST_WORD_SLOT, NO_SLOT, STEM_MARK, Patterns
from polcli.text.batch import Batch
from polcli.text.spelling import Kind
from polcli.text.vocabulary import Vocabulary

_FAILED = cython.declare(cython.int, -1)  # in place of a candidate's position
_EDGE = cython.declare(cython.int, EDGE)
_FIRST_TAG_SLOT = cython.declare(cython.int, FIRST_TAG_SLOT)
_FIRST_WORD_SLOT = cython.declare(cython.int, FIRST_WORD_SLOT)


class Found(NamedTuple):
    words: Ints  # the word number of each token
    variants: Ints
    starts: Ints  # the position of the first word, which a wildcard may precede


@cython.final
@cython.cclass
class PatternSearch:
    """It never changes once it is made, so threads may share it."""

    word_roles = cython.declare(object, visibility="readonly")  # a bit for each role that the word has on its own
    _uses_stems: cython.bint
    _listed: HashTable
    _anchors: Anchors
    # For each word. A token that the lexicon does not list is known by its kind, and those come last.
    _is_edge: cython.uchar[::1]
    _fits_wildcards: cython.uchar[::1]
    # For each slot.
    _slot_bounds: cython.int[::1]
    _slot_words: cython.int[::1]
    # For each variant.
    _slots: cython.int[:, ::1]
    _lengths: cython.uchar[::1]
    _first_words: cython.uchar[::1]
    _entry_tags: cython.int[::1]
    _has_tags: cython.uchar[::1]
    _anchor_places: cython.uchar[::1]
    _anchor_widths: cython.uchar[::1]
    _has_more_slots: cython.uchar[::1]  # than its anchor
    _steps: cython.schar[::1]  # from the anchor to the slot that is tested first
    _sketches: cython.ulonglong[::1]  # of that slot: a bit for each of its words, by the word's number modulo 64

    def __init__(self, patterns: Patterns, first_words: Ints, entry_tags: Ints) -> None:
        """For each variant: the place of its first word, and the tags that this may have, or 0 for any."""
        self._uses_stems, self._listed = bool(patterns.uses_stems), HashTable(patterns.words)
        self.word_roles = end_to_end(patterns.word_roles, [0] * len(Kind)).astype(np.int64)
        kinds = end_to_end(patterns.kinds, np.arange(len(Kind)))
        joins, negates = (self.word_roles & sum([1 << role for role in roles]) != 0 for roles in ([Role.AND], NEGATORS))
        contrasts = self.word_roles & 1 << Role.CONTRAST != 0
        self._is_edge = ((kinds >= Kind.PAUSE) | joins | contrasts).data
        self._fits_wildcards = ((kinds == Kind.WORD) & ~negates & ~contrasts).data
        self._slot_bounds, self._slot_words = view(patterns.slot_bounds, np.int32), view(patterns.slot_words, np.int32)
        lengths = (patterns.slots != NO_SLOT).sum(axis=1)
        self._slots, self._lengths = view(patterns.slots, np.int32), view(lengths, np.uint8)
        self._first_words, self._entry_tags = view(first_words, np.uint8), view(entry_tags, np.int32)
        anchors = self._anchors = Anchors(patterns, len(kinds))
        self._anchor_places = view(anchors.places, np.uint8)
        self._anchor_widths, self._has_more_slots = view(anchors.widths, np.uint8), (lengths > anchors.widths).data
        is_tag_slot = (patterns.slots >= FIRST_TAG_SLOT) & (patterns.slots < FIRST_WORD_SLOT)
        self._has_tags = (is_tag_slot.any(axis=1) | (entry_tags != 0)).data
        self._steps = view(anchors.next_places - anchors.places, np.int8)
        self._sketches = _sketches(patterns)[patterns.slots[np.arange(len(lengths)), anchors.next_places]].data

    def _number_types(self, vocabulary: Vocabulary, new: slice) -> Ints:
        numbers = self._listed.find(vocabulary.word_hashes[new])
        if self._uses_stems:
            stems = self._listed.find(hash_strings([STEM_MARK + stem for stem in vocabulary.stems[new]]))
            numbers = np.where(numbers == MISSING, stems, numbers)
        return np.where(numbers == MISSING, vocabulary.kinds[new].astype(np.int32) + len(self._listed), numbers)

    def find(self, batch: Batch, senses: cython.bint) -> Found:
        """With `senses`, a word counts only under the tags that its entry lists."""
        vocabulary = batch.vocabulary
        type_words = vocabulary.table(self, lambda new: self._number_types(vocabulary, new))
        anchored = self._anchors.find(type_words, batch.tokens)
        candidates = self._candidates(anchored)
        self._test_words(anchored.words, candidates)
        if batch.is_tagged:
            self._test_tags(batch, candidates, senses)
        return Found(anchored.words, *self._passed(candidates))

    def _candidates(self, anchored: Anchored) -> Ints:
        """Rows of a variant and the position of its anchor, without those that the sketch rules out."""
        words: cython.int[::1] = anchored.words.data
        positions: cython.int[::1] = anchored.positions.data
        anchors: cython.int[::1] = anchored.anchors.data
        bounds: cython.int[::1] = self._anchors.bounds.data
        variants: cython.int[::1] = self._anchors.variants.data
        rows: cython.int[:, ::1] = np.empty((2 * len(anchors), 2), dtype=np.int32).data
        used: cython.Py_ssize_t = 0
        for number in range(len(anchors)):
            position, first, last = positions[number], bounds[anchors[number]], bounds[anchors[number] + 1]
            if used + last - first > len(rows):
                rows = np.pad(rows, ((0, used + last - first), (0, 0))).data
            for index in range(first, last):
                variant = variants[index]
                rows[used, 0], rows[used, 1] = variant, position
                tested: cython.Py_ssize_t = min(max(position + self._steps[variant], 0), len(words) - 1)
                used += self._sketches[variant] >> (words[tested] & 63) & 1
        return np.asarray(rows)[:used]

    def _those_with(self, flags: cython.uchar[::1], candidates: Ints) -> Ints:
        """The candidates that have not failed, and whose variant has this flag."""
        found: cython.int[:, ::1] = candidates.data
        result = np.empty(len(found) + 1, dtype=np.int32)
        chosen: cython.int[::1] = result.data
        count: cython.Py_ssize_t = 0
        for index in range(len(found)):
            chosen[count] = index
            count += flags[found[index, 0]] & (found[index, 1] != _FAILED)
        return result[:count]

    def _test_words(self, word_numbers: Ints, candidates: Ints) -> None:
        words: cython.int[::1] = word_numbers.data
        found: cython.int[:, ::1] = candidates.data
        chosen: cython.int[::1] = self._those_with(self._has_more_slots, candidates).data
        for number in range(len(chosen)):
            index = chosen[number]
            variant = found[index, 0]
            anchor, length = self._anchor_places[variant], self._lengths[variant]
            start: cython.Py_ssize_t = found[index, 1] - anchor
            place: cython.Py_ssize_t = 0
            if start >= 0 and start + length <= len(words):
                while place < length and (
                    0 <= place - anchor < self._anchor_widths[variant]
                    or self._fits(self._slots[variant, place], words[start + place])
                ):
                    place += 1
            found[index, 1] = found[index, 1] if place == length else _FAILED

    def _passed(self, candidates: Ints) -> tuple[Ints, Ints]:
        """Their variants, and the positions of their first words."""
        found: cython.int[:, ::1] = candidates.data
        result = np.empty((2, len(found) + 1), dtype=np.int32)
        columns: cython.int[:, ::1] = result.data
        count: cython.Py_ssize_t = 0
        for index in range(len(found)):
            variant = columns[0, count] = found[index, 0]
            columns[1, count] = found[index, 1] - self._anchor_places[variant] + self._first_words[variant]
            count += found[index, 1] != _FAILED
        return result[0, :count], result[1, :count]

    @cython.cfunc
    @cython.exceptval(check=False)
    def _fits(self, slot: cython.int, word: cython.int) -> cython.bint:
        if slot < _FIRST_WORD_SLOT:
            return self._is_edge[word] if slot == _EDGE else self._fits_wildcards[word]
        matches: cython.int = 0
        for index in range(self._slot_bounds[slot], self._slot_bounds[slot + 1]):
            matches += self._slot_words[index] == word
        return matches > 0

    def _test_tags(self, batch: Batch, candidates: Ints, senses: cython.bint) -> None:
        found: cython.int[:, ::1] = candidates.data
        chosen: cython.int[::1] = self._those_with(self._has_tags, candidates).data
        tests: cython.int[:, ::1] = np.empty((len(chosen) + 1, 3), dtype=np.int32).data  # candidate, position, tags
        count: cython.Py_ssize_t = 0
        for number in range(len(chosen)):
            index = chosen[number]
            variant = found[index, 0]
            if count + self._lengths[variant] > len(tests):
                tests = np.pad(tests, ((0, count + self._lengths[variant]), (0, 0))).data
            for place in range(self._lengths[variant]):
                slot = self._slots[variant, place]
                allowed: cython.int = self._entry_tags[variant] if senses and place == self._first_words[variant] else 0
                if _FIRST_TAG_SLOT <= slot < _FIRST_WORD_SLOT:
                    allowed = 1 << (slot - _FIRST_TAG_SLOT)
                tests[count, 0], tests[count, 1] = index, found[index, 1] - self._anchor_places[variant] + place
                tests[count, 2] = allowed
                count += allowed != 0
        tags: cython.schar[::1] = batch.tags(np.asarray(tests)[:count, 1]).data
        for test in range(count):
            if not tests[test, 2] >> tags[test] & 1:
                found[tests[test, 0], 1] = _FAILED


def _sketches(patterns: Patterns) -> Ints:
    """A word whose bit a slot lacks is surely not in it. A wildcard has every bit."""
    sketches = np.zeros(len(patterns.slot_bounds) - 1, dtype=np.uint64)
    sketches[:FIRST_WORD_SLOT] = np.iinfo(np.uint64).max
    bits = np.uint64(1) << (patterns.slot_words % 64).astype(np.uint64)
    np.bitwise_or.at(sketches, owners(np.diff(patterns.slot_bounds)), bits)
    return sketches

"""The words in which each mention is judged, and how good a quote its sentence would make."""

from typing import NamedTuple, Self

import numpy as np

from polcli.arrays import Bools, Floats, Hashes, Ints, end_to_end, offsets, spans, totals
from polcli.hashing import hash_strings, mix
from polcli.mining.mentions import Mentions
from polcli.mining.opinions import has
from polcli.mining.parts import Part
from polcli.mining.polarity import DECISIVE
from polcli.mining.reading import Reading
from polcli.mining.targets import CLEAR, FAULT, Targets
from polcli.scorers.markers import sentence_around
from polcli.text.batch import Batch

_BEST_LENGTH = 14  # of a quote, in tokens
_TURNING_REACH = 4
_SAYS_NOTHING = Part.COPULA | Part.DETERMINER | Part.ADVERB | Part.PREPOSITION


def in_any_number(batch: Batch, positions: Ints) -> Hashes:
    """Hashes of these words that are the same for "salary" and "salaries"."""
    vocabulary, spoken = batch.vocabulary, batch.vocabulary.language
    types, places = np.unique(batch.tokens[positions], return_inverse=True)
    words = map(vocabulary.words.__getitem__, types.tolist())
    return hash_strings([word if word.endswith(spoken.plural_endings) else spoken.plural(word) for word in words])[
        places
    ]


class Wordings(NamedTuple):
    """For each mention, where its opinion stands, with any "not" or "too"; or its term, if it has no opinion."""

    start: Ints
    end: Ints
    is_plain: Bools  # these words and the term are enough to show the polarity

    @classmethod
    def of(cls, reading: Reading, mentions: Mentions) -> Self:
        targets, parts, opinions = mentions.targets, reading.parts, reading.opinions
        has_opinion = targets.said >= 0
        firsts = np.where(has_opinion, end_to_end(opinions.start, 0)[targets.said], targets.start)
        ends = np.where(has_opinion, end_to_end(opinions.end, 0)[targets.said], targets.end)
        is_turned = end_to_end(opinions.is_turned, False)[targets.said]
        # A term with no opinion is judged by being there, if it is a fault, or else by being absent.
        is_turned |= ~has_opinion & (targets.own != FAULT)
        starts = firsts - has(parts[firsts - 1], Part.EXCESS)
        is_doubtful = (targets.own * mentions.scores <= 0) | (np.abs(targets.own) < CLEAR)
        for distance in range(_TURNING_REACH, 0, -1):
            before = np.maximum(firsts - distance, 0)
            turns = has(parts[before], Part.NEGATOR) & (reading.segment_at[before] == reading.segment_at[firsts])
            starts = np.where(turns & is_turned, before, starts)
            is_doubtful |= turns & ~is_turned
        is_plain = ~is_doubtful & (~is_turned | (starts < firsts))
        starts -= (starts > 0) & reading.batch.vocabulary.is_clitic[reading.batch.tokens[starts]]  # the "is" of "isn't"
        ends += has(parts[ends - 1], Part.EXCESS) & has(parts[ends], Part.ADJECTIVE | Part.ADVERB)
        return cls(np.maximum(starts, 0), ends, is_plain)

    def keys(self, reading: Reading, targets: Targets) -> Hashes:
        """The same for "rude staff" and "the staff were very rude"."""
        lengths = self.end - self.start
        positions, bounds = spans(self.start, lengths), offsets(lengths)
        parts = reading.parts[positions]
        counts = ~has(parts, _SAYS_NOTHING) | has(parts, Part.NEGATOR | Part.EXCESS) | np.repeat(lengths == 1, lengths)
        sums = end_to_end(0, np.cumsum(in_any_number(reading.batch, positions) * counts))
        is_apart = (targets.end <= self.start) | (targets.end > self.end)
        return mix(sums[bounds[1:]] - sums[bounds[:-1]] + in_any_number(reading.batch, targets.end - 1) * is_apart)


def merits(reading: Reading, mentions: Mentions) -> Floats:
    """High where a strong opinion is said of the term, in a short sentence with none to the contrary."""
    (targets, _, scores), opinions, sentence_of = mentions, reading.opinions, reading.segments.sentence
    sentences, signs = sentence_of[reading.segment_at[targets.start]], np.sign(scores)
    praise, blame = (
        totals(sentence_of[opinions.segment], sign * opinions.weight >= CLEAR, sentence_of[-1] + 1)[sentences]
        for sign in (1, -1)
    )
    starts, ends = sentence_around(reading.batch, np.maximum(targets.start, 1))
    is_question = reading.batch.vocabulary.is_word("?")[reading.batch.tokens[ends - 1]]
    strength = np.clip(targets.own * signs, -2 * DECISIVE, 2 * DECISIVE)
    others = np.bincount(sentences)[sentences] - 1
    doubts = 3 * np.where(signs > 0, blame, praise).clip(max=2) + 3 * is_question + others / 2 + targets.is_implicit
    return np.asarray(strength - doubts - np.abs(ends - starts - _BEST_LENGTH).clip(max=40) / 6)

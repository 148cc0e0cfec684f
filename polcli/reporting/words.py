"""Which words can carry a phrase, and which only hold one together."""

from typing import NamedTuple

import numpy as np

from polcli.arrays import Bools, spans
from polcli.lexicon.entries import NEGATORS, SHIFTERS, WORD_CLASSES, Role
from polcli.lexicon.matcher import Matches
from polcli.scorers.rules import Lexicons
from polcli.text.batch import Batch

_GRAMMAR = [role for role in Role if role not in (Role.GRADED, Role.NOTSHIFTER, *SHIFTERS, *WORD_CLASSES)]


class WordClasses(NamedTuple):
    """A flag for each position of a batch."""

    stop: Bools
    content: Bools  # neither a stop word nor grammar, such as "really" or "however"
    negator: Bools
    turning: Bools  # "not" or "too", which change what the next word says


def _has_role(batch: Batch, matches: Matches, *roles: Role) -> Bools:
    found = matches.of(*roles)
    flags = np.zeros(len(batch.tokens), dtype=bool)
    flags[spans(found.start, found.end - found.start)] = True
    return flags


def classify(batch: Batch, lexicons: Lexicons) -> WordClasses:
    vocabulary, lang = batch.vocabulary, batch.vocabulary.language.code
    letters = np.array([len(word) * word.isalpha() for word in vocabulary.words]).take(batch.tokens)
    stop = vocabulary.is_among(vocabulary.language.stopwords).take(batch.tokens)
    # Without the graded phrases, which would use up the "not" of "not worth".
    matches = lexicons.matcher(lang, frozenset(Role) - {Role.GRADED}).match(batch)
    grammar = _has_role(batch, matches, *_GRAMMAR) | matches.is_in_class(Role.LIGHT, Role.BRIDGE)
    vague = vocabulary.is_among(vocabulary.language.vague_words).take(batch.tokens)
    content = (letters > 1) & ~(stop | grammar | vague)
    return WordClasses(
        stop=stop,
        content=content,
        negator=_has_role(batch, matches, *NEGATORS),
        turning=_has_role(batch, matches, *NEGATORS, Role.EXCESS),
    )

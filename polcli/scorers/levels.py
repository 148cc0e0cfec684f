# cython: boundscheck=False, wraparound=False
"""The four rule levels of Wiegand, Klenner and Klakow (2013), which act on fixed windows of words."""

import cython
import numpy as np

from polcli.arrays import Ints, end_to_end, view
from polcli.lexicon.entries import NEGATORS, Role, Strength
from polcli.lexicon.matcher import Matcher
from polcli.scorers.hits import Hits
from polcli.settings import Level, Switches
from polcli.text.batch import Batch
from polcli.text.spelling import Kind
from polcli.text.tagger import Tag

WEIGHT_WINDOW = 5
_WORD = cython.declare(cython.int, Kind.WORD)
_BREAK = cython.declare(cython.int, Kind.BREAK)


def roles_of(level: Level, switches: Switches) -> frozenset[Role]:
    """The kinds of entry that take part."""
    negates = level in (Level.NEGATION, Level.WEIGHT)
    weighs = level == Level.WEIGHT
    wanted = {
        (Role.GRADED,): True,
        NEGATORS: negates,
        (Role.SHIFTER, Role.SHIFTNEG, Role.SHIFTPOS): negates and switches.shifters,
        (Role.NOTSHIFTER,): negates and switches.notshifters,
        (Role.INTENSIFIER,): weighs and switches.intensifiers,
        (Role.DETENSIFIER,): weighs and switches.detensifiers,
        (Role.MODAL,): weighs and switches.modals,
    }
    return frozenset(role for roles, is_wanted in wanted.items() if is_wanted for role in roles)


def _after(hits: Hits, size: int, *roles: Role) -> Ints:
    """The hits that start within `size` words after any such operator, in its sentence."""
    batch = hits.batch
    starts: cython.int[::1] = view(end_to_end(np.sort(hits.matches.of(*roles).end), len(batch.tokens)), np.int32)
    kinds: cython.uchar[::1] = batch.kinds.data
    before: cython.int[::1] = hits.before.data
    most: cython.Py_ssize_t = min(size, len(kinds))
    chosen: cython.uchar[::1] = np.zeros(len(hits), dtype=np.bool_).data
    for index in range(len(starts) - 1):
        end = starts[index]
        words: cython.Py_ssize_t = 0
        # Each window stops where the next starts, so that wide ones cost no more than the text is long.
        while end < starts[index + 1] and kinds[end] != _BREAK and (kinds[end] != _WORD or words < most):
            words += kinds[end] == _WORD
            end += 1
        for hit in range(before[starts[index]], before[end]):
            chosen[hit] = True
    return np.flatnonzero(np.asarray(chosen) & ~hits.fixed)


def score_level(batch: Batch, matcher: Matcher, level: Level, switches: Switches) -> Hits:
    hits = Hits(batch, matcher, senses=level != Level.PLAIN)
    if level in (Level.NEGATION, Level.WEIGHT):
        _negate(hits, switches.window)
    if level == Level.WEIGHT:
        _weigh(hits, switches)
    return hits


def _negate(hits: Hits, size: int) -> None:
    praise = _after(hits, size, Role.SHIFTNEG)
    blame = _after(hits, size, Role.SHIFTPOS)
    negated = hits.meanings.negated[hits.spans.entry]
    negated = np.where(np.isnan(negated), -hits.grades, negated)
    for rule, which in [
        ("negation", _after(hits, size, *NEGATORS)),
        ("shifter", _after(hits, size, Role.SHIFTER)),
        ("shifter", praise[negated[praise] < 0]),
        ("shifter", blame[negated[blame] > 0]),
    ]:
        hits.reweigh(rule, which, negated[which])


def _weigh(hits: Hits, switches: Switches) -> None:
    batch = hits.batch
    strength = hits.meanings.strength[hits.spans.entry]
    if switches.adjectives:
        ungraded = np.flatnonzero(strength != Strength.GRADED)
        hits.scale("adjective", ungraded[batch.tags(hits.spans.start[ungraded]) == Tag.ADJ], 2, 2)
    if switches.strength:
        hits.scale("strong", np.flatnonzero(strength == Strength.STRONG), 2, 2)
    hits.scale("intensifier", _after(hits, WEIGHT_WINDOW, Role.INTENSIFIER), 2, 2)
    hits.scale("detensifier", _after(hits, WEIGHT_WINDOW, Role.DETENSIFIER), 0.5, 0.5)
    hits.scale("modal", _after(hits, WEIGHT_WINDOW, Role.MODAL), 0, 0)
    if switches.last_sentence:
        last_sentences = batch.sentence_starts[batch.first_sentences[1:] - 1]
        hits.scale("last-sentence", np.flatnonzero(hits.spans.start > last_sentences[hits.documents]), 2, 2)

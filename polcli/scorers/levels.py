"""The four rule levels of Wiegand, Klenner and Klakow (2013), which act on fixed windows of words."""

import numpy as np

from polcli.arrays import Ints
from polcli.lexicon.entries import NEGATORS, Role, Strength
from polcli.lexicon.matcher import Matcher
from polcli.scorers.hits import Hits
from polcli.settings import Level, Switches
from polcli.text.batch import Batch
from polcli.text.tagger import Tag
from polcli.text.vocabulary import Kind

WEIGHT_WINDOW = 5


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


class _Windows:
    def __init__(self, hits: Hits) -> None:
        self._hits = hits
        self._words = np.append(np.flatnonzero(hits.batch.kinds == Kind.WORD), len(hits.batch.tokens))

    def after(self, size: int, *roles: Role) -> Ints:
        """The hits that start within `size` words after any such operator, in its sentence."""
        hits, sentence_starts = self._hits, self._hits.batch.sentence_starts
        starts = hits.matches.of(*roles).end
        ends = np.minimum(
            self._words.take(np.searchsorted(self._words, starts) + min(size, len(self._words)), mode="clip"),
            sentence_starts[np.searchsorted(sentence_starts, starts)],
        )
        # Each window stops where the next starts, so that wide ones cost no more than the text is long.
        ends[:-1] = np.minimum(ends[:-1], starts[1:])
        found = hits.within(starts, ends)
        return found[~hits.fixed[found]]


def score_level(batch: Batch, matcher: Matcher, level: Level, switches: Switches) -> Hits:
    hits = Hits(batch, matcher, senses=level != Level.PLAIN)
    windows = _Windows(hits)
    if level in (Level.NEGATION, Level.WEIGHT):
        _negate(hits, windows, switches.window)
    if level == Level.WEIGHT:
        _weigh(hits, windows, switches)
    return hits


def _negate(hits: Hits, windows: _Windows, size: int) -> None:
    praise = windows.after(size, Role.SHIFTNEG)
    blame = windows.after(size, Role.SHIFTPOS)
    negated = hits.meanings.negated[hits.spans.entry]
    negated = np.where(np.isnan(negated), -hits.grades, negated)
    for rule, which in [
        ("negation", windows.after(size, *NEGATORS)),
        ("shifter", windows.after(size, Role.SHIFTER)),
        ("shifter", praise[negated[praise] < 0]),
        ("shifter", blame[negated[blame] > 0]),
    ]:
        hits.reweigh(rule, which, negated[which])


def _weigh(hits: Hits, windows: _Windows, switches: Switches) -> None:
    batch = hits.batch
    strength = hits.meanings.strength[hits.spans.entry]
    if switches.adjectives:
        ungraded = np.flatnonzero(strength != Strength.GRADED)
        hits.scale("adjective", ungraded[batch.tags(hits.spans.start[ungraded]) == Tag.ADJ], 2, 2)
    if switches.strength:
        hits.scale("strong", np.flatnonzero(strength == Strength.STRONG), 2, 2)
    hits.scale("intensifier", windows.after(WEIGHT_WINDOW, Role.INTENSIFIER), 2, 2)
    hits.scale("detensifier", windows.after(WEIGHT_WINDOW, Role.DETENSIFIER), 0.5, 0.5)
    hits.scale("modal", windows.after(WEIGHT_WINDOW, Role.MODAL), 0, 0)
    if switches.last_sentence:
        last = hits.within(batch.sentence_starts[batch.first_sentences[1:] - 1], batch.document_starts[1:])
        hits.scale("last-sentence", last, 2, 2)

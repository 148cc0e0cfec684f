"""The compositional scorer: a cascade of rules that passes polarity from words to phrases, clauses and the document."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from polcli.arrays import Ints
from polcli.lexicon.entries import Role
from polcli.lexicon.matcher import Matcher
from polcli.scorers import contexts, discourse, sides
from polcli.scorers.hits import Hits
from polcli.scorers.scopes import Scopes
from polcli.text.batch import Batch

NEGATED_PRAISE = -1.0
NEGATED_BLAME = -0.5


class Scale(NamedTuple):
    """Multiply praise and blame."""

    praise: float
    blame: float
    spares_fixed: bool = False

    def __call__(self, hits: Hits, rule: str, which: Ints) -> None:
        hits.scale(rule, which, self.praise, self.blame, self.spares_fixed)


class Negate(NamedTuple):
    """Give praise, blame or both their negated grades."""

    praise: bool = True
    blame: bool = True

    def __call__(self, hits: Hits, rule: str, which: Ints) -> None:
        hits.negate(rule, which, NEGATED_PRAISE if self.praise else None, NEGATED_BLAME if self.blame else None)


class Frame(NamedTuple):
    """Let the pros and the cons each count as a whole."""

    def __call__(self, hits: Hits, rule: str, which: Ints) -> None:
        sides.frame(hits, rule)


class Rule(NamedTuple):
    name: str
    example: str
    select: Callable[[Scopes], Ints]
    effect: Scale | Negate | Frame

    def __reduce__(self) -> tuple[Callable[..., Rule], tuple[str, list[float] | None]]:
        return rule_named, (self.name, self.factors)

    @property
    def factors(self) -> list[float] | None:
        return [self.effect.praise, self.effect.blame] if isinstance(self.effect, Scale) else None


def _open_questions(scopes: Scopes) -> Ints:
    answered = discourse.answered(scopes.hits, Role.DENIAL, Role.ASSENT)
    return np.setdiff1d(scopes.sentences_ending_in("?"), answered, assume_unique=True)


# fmt: off
RULES = [
    # Words to phrases
    Rule("negation", "not such an *easy* task", lambda s: s.negated(), Negate()),
    Rule("shifter", "far from *perfect*", lambda s: s.shifted(Role.SHIFTER), Negate()),
    Rule("praise-undone", "lacks any *charm*", lambda s: s.shifted(Role.SHIFTNEG), Negate(blame=False)),
    Rule("blame-undone", "solved every *problem*", lambda s: s.shifted(Role.SHIFTPOS), Negate(praise=False)),
    Rule("gone", "the *charm* has vanished", lambda s: s.just_before(Role.SHIFTER_BACK), Negate()),
    Rule("denial", "any *problems*? None", lambda s: discourse.denied(s.hits), Negate()),
    Rule("degree-word", "*ridiculously* good", lambda s: contexts.degree_words(s.hits), Scale(0, 0)),
    Rule("admiring-too", "*too* wonderful for us", lambda s: contexts.admiring_excess(s.hits), Scale(0, 0)),
    Rule("too", "too *easy*", lambda s: contexts.excessive(s.hits), Scale(0, 1)),
    Rule("blame-modifier", "a fake *smile*", lambda s: contexts.modifiers(s.hits, -1) + 1, Scale(0, 1)),
    Rule("blame-head", "a *perfect* mess", lambda s: contexts.modifiers(s.hits, +1), Scale(0, 1)),
    Rule("intensifier", "very *good*", lambda s: s.next_words(Role.INTENSIFIER, 2), Scale(1.8, 1.6)),
    Rule("detensifier", "a bit *slow*", lambda s: s.next_words(Role.DETENSIFIER, 2), Scale(0.6, 0.5)),
    Rule("name", "we met at Lake *Superior* on foot", lambda s: contexts.names(s.hits), Scale(0, 0)),
    Rule("scare-quotes", 'a "*luxury*" room', lambda s: contexts.quoted(s.hits), Scale(0, 0.5)),
    # Phrases to clauses
    Rule("comparison", "duller than the *great* original", lambda s: s.next_words(Role.THAN, 4), Scale(0.3, 0.3, True)),
    Rule("rival", "ours is more *reliable* than this", lambda s: s.just_before(Role.THAN_THIS), Scale(-1, -1, True)),
    Rule("rival-praised", "theirs is *excellent*", lambda s: s.rest_of_sentence(Role.RIVAL), Scale(-0.5, 0.5)),
    Rule("wish", "would have been *great*", lambda s: s.rest_of_clause(Role.COUNTERFACTUAL), Scale(-0.2, 0.6, True)),
    Rule("condition", "if it is *good*", lambda s: s.rest_of_clause(Role.CONDITION), Scale(0.4, 0.5, True)),
    Rule("modal", "you might *enjoy* it", lambda s: s.next_words(Role.MODAL, 3), Scale(0.6, 0.9, True)),
    Rule("elsewhere", "my old one was *great*", lambda s: s.rest_of_clause(Role.ELSEWHERE), Scale(0.4, 0.6, True)),
    # Clauses to sentences
    Rule("concession", "despite the *ugly* lid", lambda s: s.rest_of_clause(Role.CONCESSION), Scale(0.3, 0.3)),
    Rule("before-contrast", "*nice*, but useless", lambda s: s.sentence_so_far(Role.CONTRAST), Scale(0.25, 0.35)),
    Rule("after-contrast", "nice, but *useless*", lambda s: s.rest_of_sentence(Role.CONTRAST), Scale(1.2, 1.2)),
    Rule("question", "is it any *good*?", _open_questions, Scale(0.3, 0.8)),
    Rule("exclamation", "*great*!", lambda s: s.sentences_ending_in("!"), Scale(1.3, 1.1)),
    # Sentences to the document
    Rule("sarcasm", "oh *brilliant*, it is useless", lambda s: discourse.ironic(s.hits), Scale(-0.5, 1)),
    Rule("conclusion", "overall, *good*", lambda s: s.rest_of_sentence(Role.CONCLUSION), Scale(2, 1.5)),
    Rule("opening", "*sturdy*, and cheap", lambda s: discourse.opening(s.hits), Scale(1.3, 1.3)),
    Rule("verdict", "ugly, a *waste of money*", lambda s: discourse.verdicts_among_others(s.hits), Scale(1.3, 1.3)),
    Rule("narration", "he is a *brilliant* thief", lambda s: contexts.narration(s.hits), Scale(0.7, 0.4)),
    Rule("middle", "a hit far from the start and the end", lambda s: contexts.middle(s.hits), Scale(0.65, 0.65)),
    Rule("repeat", "sturdy lid, *sturdy* base", lambda s: contexts.repeats(s.hits), Scale(0.45, 0.4)),
    Rule("superseded", "*Great* pan. Update: it broke", lambda s: discourse.superseded(s.hits), Scale(0.12, 0.12)),
    Rule("wrong-side", "praise among the cons", lambda s: sides.contrary(s.hits), Scale(0.3, 0.3)),
    Rule("pros-and-cons", "a column of pros or cons as a whole", lambda s: s.hits.before[:0], Frame()),
    Rule("blame", "people blame less readily than they praise", lambda s: contexts.blame(s.hits), Scale(1, 1.1)),
]
# fmt: on


def rule_named(name: str, factors: list[float] | None) -> Rule:
    """A model keeps the rules and factors that it was trained with, whatever today's are."""
    rule = {rule.name: rule for rule in RULES}[name]
    if factors is None or not isinstance(rule.effect, Scale):
        return rule
    return rule._replace(effect=rule.effect._replace(praise=float(factors[0]), blame=float(factors[1])))


def compose(batch: Batch, matcher: Matcher, rules: list[Rule] = RULES) -> Hits:
    hits = Hits(batch, matcher)
    scopes = Scopes(hits)
    for rule in rules:
        rule.effect(hits, rule.name, rule.select(scopes))
    return hits

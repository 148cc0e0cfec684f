"""The compositional scorer: a cascade of rules that passes polarity from words to phrases, clauses and the document."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from polcli.arrays import Floats, Ints, run_starts, sort_order
from polcli.lexicon.entries import Role
from polcli.lexicon.matcher import Matcher
from polcli.scorers.hits import Hits
from polcli.scorers.scopes import Scopes
from polcli.text.batch import Batch
from polcli.text.tagger import Tag, window
from polcli.text.vocabulary import BREAK

CLEAR_GRADE = 2.0
NEGATED_PRAISE = -1.0
NEGATED_BLAME = -0.5
OPENING_TOKENS = 20
CLOSING_TOKENS = 40


class Scale(NamedTuple):
    """Multiply praise and blame."""

    praise: float
    blame: float
    spares_fixed: bool = False

    def __call__(self, hits: Hits, rule: str, which: Ints) -> None:
        hits.scale(rule, which[~hits.fixed[which]] if self.spares_fixed else which, self.praise, self.blame)


class Negate(NamedTuple):
    """Give praise, blame or both their negated grades."""

    praise: bool = True
    blame: bool = True

    def __call__(self, hits: Hits, rule: str, which: Ints) -> None:
        negated = _negated_grades(hits, which)
        is_blame = np.where(hits.grades[which] == 0, negated > 0, hits.grades[which] < 0)
        if not self.praise:  # "not awful" is faint, but "fixed the awful lag" is praise
            negated = np.maximum(negated, NEGATED_BLAME * hits.grades[which])
        chosen = np.where(is_blame, self.blame, self.praise) & ~hits.fixed[which]
        hits.reweigh(rule, which[chosen], negated[chosen])


def _negated_grades(hits: Hits, which: Ints) -> Floats:
    grades, listed = hits.grades[which], hits.meanings.negated[hits.spans.entry[which]]
    return np.where(np.isnan(listed), grades * np.where(grades > 0, NEGATED_PRAISE, NEGATED_BLAME), listed)


def _degree_words(s: Scopes) -> Ints:
    """Graded words that only say how much of the next one."""
    words = s.starting_at(s.of(Role.INTENSIFIER, Role.DETENSIFIER).start)
    return words[np.isin(words, s.neighbours)]


def _modifiers(s: Scopes, sign: int) -> Ints:
    """Adjectives and adverbs of this sign, right before a hit of the other."""
    weights, pairs = s.hits.weights, s.neighbours
    pairs = pairs[(sign * weights[pairs] > 0) & (sign * weights[pairs + 1] < 0) & ~s.hits.fixed[pairs + 1]]
    return pairs[np.isin(s.batch.tags(s.hits.spans.start[pairs]), (Tag.ADJ, Tag.ADV))]


def _excessive(s: Scopes) -> Ints:
    """Mild praise after "too"."""
    words = s.starting_at(s.of(Role.EXCESS).end)
    return words[s.hits.grades[words] < CLEAR_GRADE]


def _admiring_excess(s: Scopes) -> Ints:
    """A "too" before clear praise."""
    words = s.starting_at(s.of(Role.EXCESS).start)
    words = words[np.isin(words, s.neighbours)]
    return words[s.hits.grades[words + 1] >= CLEAR_GRADE]


def _quoted(s: Scopes) -> Ints:
    is_quote, spans = s.batch.vocabulary.is_word('"'), s.hits.spans
    return np.flatnonzero(is_quote[s.batch.tokens[spans.start - 1]] & is_quote[s.batch.tokens[spans.end]])


def _names(s: Scopes) -> Ints:
    """Capitalised beside another such word, within a sentence that is not all capitalised."""
    batch, starts = s.batch, s.hits.spans.start
    is_title = batch.vocabulary.is_capitalised
    words = np.flatnonzero(is_title.take(batch.tokens.take(starts)))
    words = words[(batch.tokens[starts[words] - 1] != BREAK) & (s.hits.spans.end[words] == starts[words] + 1)]
    far_left, left, _, right, far_right = (is_title[types] for types in window(batch.tokens, starts[words]))
    is_opening = batch.tokens[starts[words] - 2] == BREAK
    words = words[((left & ~is_opening) | right) & ~(far_left & far_right) & ~(is_opening & right)]
    return words[np.flatnonzero(batch.tags(starts[words]) == Tag.PROPN)]


def _narration(s: Scopes) -> Ints:
    tells, comments = (s.sentences_with(s.hits.matches.is_in_class(role)) for role in (Role.NARRATION, Role.COMMENT))
    return np.flatnonzero(tells & ~comments)


def _repeats(s: Scopes) -> Ints:
    """Every use of a term, with one sign, after its first in the document."""
    hits = s.hits
    keys = (hits.documents * len(hits.meanings.role) + hits.spans.entry) * 2 + (hits.weights > 0)
    order = sort_order(keys)
    return np.delete(order, run_starts(keys[order]))


def _middle(s: Scopes) -> Ints:
    starts = s.batch.document_starts
    long = np.flatnonzero(np.diff(starts) > OPENING_TOKENS + CLOSING_TOKENS)
    return s.hits.within(starts[long] + OPENING_TOKENS, starts[long + 1] - CLOSING_TOKENS)


def _blame(s: Scopes) -> Ints:
    return np.flatnonzero(s.hits.weights < 0)


class Rule(NamedTuple):
    name: str
    example: str
    select: Callable[[Scopes], Ints]
    effect: Scale | Negate


# fmt: off
RULES = [
    # Words to phrases
    Rule("negation", "not such an *easy* task", Scopes.negated, Negate()),
    Rule("shifter", "far from *perfect*", lambda s: s.shifted(Role.SHIFTER), Negate()),
    Rule("praise-undone", "lacks any *charm*", lambda s: s.shifted(Role.SHIFTNEG), Negate(blame=False)),
    Rule("blame-undone", "solved every *problem*", lambda s: s.shifted(Role.SHIFTPOS), Negate(praise=False)),
    Rule("gone", "the *charm* has vanished", lambda s: s.just_before(Role.SHIFTER_BACK), Negate()),
    Rule("degree-word", "*ridiculously* good", _degree_words, Scale(0, 0)),
    Rule("admiring-too", "*too* wonderful for us", _admiring_excess, Scale(0, 0)),
    Rule("too", "too *easy*", _excessive, Scale(0, 1)),
    Rule("blame-modifier", "a fake *smile*", lambda s: _modifiers(s, -1) + 1, Scale(0, 1)),
    Rule("blame-head", "a *perfect* mess", lambda s: _modifiers(s, +1), Scale(0, 1)),
    Rule("intensifier", "very *good*", lambda s: s.next_words(Role.INTENSIFIER, 2), Scale(1.8, 1.6)),
    Rule("detensifier", "a bit *slow*", lambda s: s.next_words(Role.DETENSIFIER, 2), Scale(0.6, 0.5)),
    Rule("name", "we met at Lake *Superior* on foot", _names, Scale(0, 0)),
    Rule("scare-quotes", 'a "*luxury*" room', _quoted, Scale(0, 0.5)),
    # Phrases to clauses
    Rule("comparison", "duller than the *great* original", lambda s: s.next_words(Role.THAN, 4), Scale(0.3, 0.3, True)),
    Rule("rival", "ours is more *reliable* than this", lambda s: s.just_before(Role.THAN_THIS), Scale(-1, -1, True)),
    Rule("wish", "would have been *great*", lambda s: s.rest_of_clause(Role.COUNTERFACTUAL), Scale(-0.2, 0.6, True)),
    Rule("condition", "if it is *good*", lambda s: s.rest_of_clause(Role.CONDITION), Scale(0.4, 0.5, True)),
    Rule("modal", "you might *enjoy* it", lambda s: s.next_words(Role.MODAL, 3), Scale(0.6, 0.9, True)),
    Rule("elsewhere", "my old one was *great*", lambda s: s.rest_of_clause(Role.ELSEWHERE), Scale(0.4, 0.6, True)),
    # Clauses to sentences
    Rule("concession", "despite the *ugly* lid", lambda s: s.rest_of_clause(Role.CONCESSION), Scale(0.3, 0.3)),
    Rule("before-contrast", "*nice*, but useless", lambda s: s.sentence_so_far(Role.CONTRAST), Scale(0.25, 0.35)),
    Rule("after-contrast", "nice, but *useless*", lambda s: s.rest_of_sentence(Role.CONTRAST), Scale(1.2, 1.2)),
    Rule("question", "is it any *good*?", lambda s: s.sentences_ending_in("?"), Scale(0.3, 0.8)),
    Rule("exclamation", "*great*!", lambda s: s.sentences_ending_in("!"), Scale(1.3, 1.1)),
    # Sentences to the document
    Rule("conclusion", "overall, *good*", lambda s: s.rest_of_sentence(Role.CONCLUSION), Scale(2, 1.5)),
    Rule("narration", "he is a *brilliant* thief", _narration, Scale(0.7, 0.4)),
    Rule("middle", "a hit far from the start and the end", _middle, Scale(0.65, 0.65)),
    Rule("repeat", "sturdy lid, *sturdy* base", _repeats, Scale(0.45, 0.4)),
    Rule("blame", "people blame less readily than they praise", _blame, Scale(1, 1.1)),
]
# fmt: on


def compose(batch: Batch, matcher: Matcher, rules: list[Rule] = RULES) -> Hits:
    hits = Hits(batch, matcher)
    scopes = Scopes(hits)
    for rule in rules:
        rule.effect(hits, rule.name, rule.select(scopes))
    return hits

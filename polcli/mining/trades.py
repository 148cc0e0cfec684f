"""Put the shipped lists together for a collection. A word's topic depends on the trade: "screen", "support", "tips"."""

import numpy as np

from polcli.arrays import distinct_counts
from polcli.hashing import HashTable, hash_strings
from polcli.lexicon.topics import Term, Use, trades
from polcli.mining.topics import NOUNS, Leanings, Topics, Trades
from polcli.scorers.markers import documents_at
from polcli.text.batch import Batch

LISTED_LEANING = 1.5
# A trade is the collection's own if it has this share of the first trade's cues, and of the texts.
_LEAST_BESIDE_FIRST, _LEAST_OF_TEXTS = 0.3, 0.05


def _counts(batch: Batch, words: dict[str, list[str]]) -> dict[str, int]:
    """For each list, the sum over its words of the texts that hold each."""
    table = HashTable(np.unique(hash_strings([word for own in words.values() for word in own])))
    found = table.find(batch.vocabulary.word_hashes).take(batch.tokens)
    positions = np.flatnonzero(found >= 0)
    texts = distinct_counts(found[positions], documents_at(batch, positions), len(table))
    return {name: int(texts[table.find(hash_strings(own))].sum()) for name, own in words.items()}


def _words(terms: list[Term], *uses: Use) -> list[str]:
    return [word for term in terms if term.use in uses and " " not in term.pattern for word in term.pattern.split("|")]


def _ranked_trades(batch: Batch) -> Trades:
    """Their cues decide, then how many of their terms it has, names twice."""
    lists = {name: terms for name, terms in trades(batch.vocabulary.language).items() if _words(terms, Use.CUE)}
    cues = _counts(batch, {name: _words(terms, Use.CUE) for name, terms in lists.items()})
    spoken = batch.vocabulary.language
    words = {name: _words(terms, *NOUNS, Use.IMPLIED) + _words(terms, Use.NAME) for name, terms in lists.items()}
    terms = _counts(batch, {name: [*own, *map(spoken.plural, own)] for name, own in words.items()})
    ranked = sorted(lists, key=lambda name: (-cues[name], -terms[name], -len(words[name])))
    least = max(_LEAST_BESIDE_FIRST * max(cues.values(), default=0), _LEAST_OF_TEXTS * len(batch), 1)
    count = sum(cues[name] >= least for name in ranked)
    return Trades(tuple(ranked[:count]), tuple(ranked[count:]))


def listed_topics(batch: Batch, like: Trades | None = None) -> tuple[Topics, int]:
    """And how many of the terms, from the first on, are of its own trades or of every trade.

    A language with few texts is given the trades that the rest of its collection is `like`.
    """
    spoken, ranked = batch.vocabulary.language, _ranked_trades(batch)
    lists = trades(spoken)
    if like:
        known = ranked.own + ranked.others
        first = tuple(name for name in like.own if name in known)
        ranked = Trades(
            first, tuple(name for name in dict.fromkeys(like.others + known) if name in known and name not in first)
        )
    own, others = ranked
    lines = [term for name in [*own, *(name for name in lists if name not in own + others)] for term in lists[name]]
    terms = [term for term in lines if term.use < Use.CUE]
    # "Hours" and "people" are topics of an employer's reviews, and of no others.
    plain = set(spoken.parts.get("plain", ()))
    # A term that needs a tag has other senses, so only the likeliest of the other trades may bring such terms.
    foreign = [term for name in others for term in lists[name] if name == others[0] or not term.tags]
    foreign = [_without(term, plain) for term in foreign if term.use < Use.CUE]
    within = {term.pattern: term.topic for term in reversed(lines) if term.use == Use.WITHIN}
    every_term = terms + [term for term in foreign if term.pattern]
    return Topics(spoken.code, every_term, within, _leanings(lines), trades=ranked), len(terms)


def _without(term: Term, words: set[str]) -> Term:
    if " " in term.pattern:
        return term
    return term._replace(pattern="|".join(word for word in term.pattern.split("|") if word not in words))


def _leanings(lines: list[Term]) -> Leanings:
    leanings: Leanings = {}
    for term in lines:
        if term.use in (Use.PRAISE, Use.BLAME):
            grade = LISTED_LEANING if term.use == Use.PRAISE else -LISTED_LEANING
            leanings.setdefault(term.topic, {}).update(dict.fromkeys(term.pattern.split("|"), grade))
    return leanings

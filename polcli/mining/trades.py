"""Put the shipped lists together for a collection. A word's topic depends on the trade: "screen", "support", "tips"."""

import numpy as np

from polcli.hashing import HashTable, hash_strings
from polcli.lexicon.topics import Term, Use, trades
from polcli.mining.topics import Leanings, Topics
from polcli.scorers.markers import documents_at
from polcli.text.batch import Batch

LISTED_LEANING = 1.5
# A trade is the collection's own if it has this share of the first trade's cues, and of the texts.
_LEAST_BESIDE_FIRST, _LEAST_OF_TEXTS = 0.3, 0.05


def _cue_counts(batch: Batch) -> dict[str, int]:
    """For each trade that has cues, how many texts hold one; each of a text's distinct cues counts."""
    lists = trades(batch.vocabulary.language)
    cues = {
        name: [word for t in terms if t.use == Use.CUE for word in t.pattern.split("|")]
        for name, terms in lists.items()
    }
    table = HashTable(np.unique(hash_strings([word for words in cues.values() for word in words])))
    found = table.find(batch.vocabulary.word_hashes).take(batch.tokens)
    positions = np.flatnonzero(found >= 0)
    pairs = np.unique(documents_at(batch, positions) * len(table) + found[positions])
    texts = np.bincount(pairs % max(len(table), 1), minlength=len(table))
    return {name: int(texts[table.find(hash_strings(words))].sum()) for name, words in cues.items() if words}


def listed_topics(batch: Batch) -> tuple[Topics, int]:
    """And how many of the terms, from the first on, are of its own trades or of every trade."""
    spoken, counts = batch.vocabulary.language, _cue_counts(batch)
    lists, ranked = trades(spoken), sorted(counts, key=lambda name: -counts[name])
    least = max(_LEAST_BESIDE_FIRST * max(counts.values(), default=0), _LEAST_OF_TEXTS * len(batch))
    own = [name for name in ranked if counts[name] >= least] + [name for name in lists if name not in counts]
    lines = [term for name in own for term in lists[name]]
    terms = [term for term in lines if term.use < Use.CUE]
    others = [term for name in ranked if name not in own for term in lists[name] if term.use < Use.SUBJECT]
    within = {term.pattern: term.topic for term in reversed(lines) if term.use == Use.WITHIN}
    return Topics(spoken.code, terms + others, within, _leanings(lines)), len(terms)


def _leanings(lines: list[Term]) -> Leanings:
    leanings: Leanings = {}
    for term in lines:
        if term.use in (Use.PRAISE, Use.BLAME):
            grade = LISTED_LEANING if term.use == Use.PRAISE else -LISTED_LEANING
            leanings.setdefault(term.topic, {}).update(dict.fromkeys(term.pattern.split("|"), grade))
    return leanings

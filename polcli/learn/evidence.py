"""Split a model's score for each document among its phrases."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from polcli.arrays import Ints, owners
from polcli.hashing import MISSING, HashTable, combine, mix
from polcli.learn.submodel import Reading, Submodel
from polcli.records.scores import DECIMALS
from polcli.scorers.hits import Evidence
from polcli.scorers.prior import Tally
from polcli.text.batch import Batch
from polcli.text.markup import BREAK_MARK
from polcli.text.vocabulary import BREAK

MOST_PHRASES = 12


def readable(name: str) -> str:
    """A feature's name, with the start and the end of a sentence as a lexicon writes them."""
    return name.replace(f"{BREAK_MARK} ", "^ ").replace(f" {BREAK_MARK}", " $")


@dataclass(slots=True)
class _Phrase:
    """All its uses in a document, and where the first stands."""

    phrase: str
    start: int = MISSING
    end: int = MISSING
    weight: float = 0.0
    rules: list[str] = field(default_factory=list)

    def item(self) -> dict[str, Any]:
        weight = round(self.weight, DECIMALS)
        return {"phrase": self.phrase, "start": self.start, "end": self.end, "weight": weight, "rules": self.rules}


def explain_reading(model: Submodel, batch: Batch, reading: Reading) -> list[Evidence]:
    """The weightiest phrases, then the rest as one item, then the model's bias. The weights add up to the score."""
    phrases: list[dict[str, _Phrase]] = [{} for _ in range(len(batch))]
    if model.prior is not None and reading.hits is not None:
        spreads = Tally.of(reading.hits).spread.tolist()
        for own, spread, items in zip(phrases, spreads, reading.hits.evidence(), strict=True):
            for item in items:
                name, factor = item["phrase"].lower(), model.prior.praise if item["weight"] > 0 else -model.prior.blame
                phrase = own.setdefault(name, _Phrase(name, item["start"], item["end"], rules=item["rules"]))
                phrase.weight += factor * item["weight"] / spread
    documents, features = owners(np.diff(reading.counts.bounds)), reading.counts.features
    first_uses = _first_uses(model, batch, documents, features)
    columns = (documents, features, reading.values * model.weights[features] * reading.damping[documents], *first_uses)
    for document, feature, weight, start, end in zip(*(column.tolist() for column in columns), strict=True):
        name = readable(model.feature_names[feature])
        phrases[document].setdefault(name, _Phrase(name, start, end)).weight += weight
    scores = np.round(reading.scores, DECIMALS).tolist()
    biases = (model.bias * reading.damping).tolist()
    return [_items(*each) if each[1] else [] for each in zip(phrases, scores, biases, strict=True)]


def _first_uses(model: Submodel, batch: Batch, documents: Ints, features: Ints) -> tuple[Ints, Ints]:
    """Where each feature first starts and ends in its document's text."""
    words, (starts, ends) = model.grams.words(batch), batch.offsets
    hashes = np.concatenate([words.hashes[batch.tokens[:-1]], model.grams.bigram_hashes(words)])
    uses = HashTable()
    _, first_uses = uses.intern(mix(combine(hashes, np.resize(batch.document_of.astype(np.uint64), len(hashes)))))
    found = first_uses[uses.find(mix(combine(model.keys[features], documents.astype(np.uint64))))]
    is_bigram, firsts = np.divmod(found, len(batch.document_of))
    lasts = firsts + is_bigram
    # A break stands nowhere, so "^ great" is where "great" is.
    return starts[firsts + (batch.tokens[firsts] == BREAK)], ends[lasts - (batch.tokens[lasts] == BREAK)]


def _items(phrases: dict[str, _Phrase], score: float, bias: float) -> Evidence:
    top = sorted(phrases.values(), key=lambda phrase: (-abs(phrase.weight), phrase.phrase))[:MOST_PHRASES]
    items = [item for item in map(_Phrase.item, top) if item["weight"]]
    rest = score - round(bias, DECIMALS) - sum(item["weight"] for item in items)
    return [*items, _Phrase("(other words)", weight=rest).item(), _Phrase("(bias)", weight=bias).item()]

"""Split a model's score for each document among its phrases."""

from collections import defaultdict

import numpy as np

from polcli.arrays import owners
from polcli.learn.model import Model, Reading
from polcli.records.scores import DECIMALS
from polcli.scorers.hits import Evidence
from polcli.scorers.prior import Tally
from polcli.text.batch import Batch
from polcli.text.spelling import BREAK_MARK

MOST_PHRASES = 12


def readable(name: str) -> str:
    """A feature's name, with the start and the end of a sentence as a lexicon writes them."""
    return name.replace(f"{BREAK_MARK} ", "^ ").replace(f" {BREAK_MARK}", " $")


def explain_reading(model: Model, batch: Batch, reading: Reading) -> list[Evidence]:
    """The weightiest phrases, then the rest as one item, then the model's bias. The weights add up to the score."""
    weights: list[dict[str, float]] = [defaultdict(float) for _ in range(len(batch))]
    rules: dict[tuple[int, str], list[str]] = {}
    if model.prior is not None and reading.hits is not None:
        spreads = Tally.of(reading.hits).spread.tolist()
        for document, items in enumerate(reading.hits.evidence()):
            for item in items:
                factor = model.prior.praise if item["weight"] > 0 else -model.prior.blame
                phrase = item["phrase"].lower()
                weights[document][phrase] += factor * item["weight"] / spreads[document]
                rules.setdefault((document, phrase), item["rules"])
    documents = owners(np.diff(reading.counts.bounds))
    terms = (reading.terms / reading.lengths[documents]).tolist()
    for document, feature, term in zip(documents.tolist(), reading.counts.features.tolist(), terms, strict=True):
        weights[document][readable(model.feature_names[feature])] += term
    explained = []
    for document, score in enumerate(np.round(reading.scores, DECIMALS).tolist()):
        top = sorted(weights[document].items(), key=lambda item: (-abs(item[1]), item[0]))[:MOST_PHRASES]
        items = [
            {"phrase": phrase, "weight": round(weight, DECIMALS), "rules": rules.get((document, phrase), [])}
            for phrase, weight in top
            if round(weight, DECIMALS)
        ]
        bias = round(model.bias, DECIMALS)
        rest = round(score - bias - sum(round(weight, DECIMALS) for _, weight in top), DECIMALS)
        items += [
            {"phrase": name, "weight": weight, "rules": []}
            for name, weight in [("(other words)", rest), ("(bias)", bias)]
        ]
        explained.append(items if score else [])
    return explained

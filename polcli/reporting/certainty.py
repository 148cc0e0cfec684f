"""How sure the labels are, and which are least sure."""

from typing import Any

import numpy as np

from polcli.arrays import Floats, Ints
from polcli.evaluation.metrics import CLASSES
from polcli.records.block import Block, Record, value_of
from polcli.records.fields import LABEL, PROB
from polcli.records.identity import id_of
from polcli.records.scores import read_sureness
from polcli.records.texts import TextSource
from polcli.records.verdicts import are_overruled
from polcli.text.markup import one_line

BINS = 10
LONGEST_QUOTE = 600


def shown_id(record: Record) -> str | None:
    return (found := id_of(record)) and _quote(found)


def quoted_review(record: Record, text: str, place: int) -> dict[str, Any]:
    """`place` is the record's in the input, from 0."""
    return {"record": place + 1, "id": shown_id(record), "label": value_of(record, LABEL), "text": _quote(text)}


class Certainty:
    def __init__(self, source: TextSource, top: int) -> None:
        self.least: list[dict[str, Any]] = []
        self._source, self._top = source, top
        self._parts: list[Floats] = []

    def see(self, block: Block, labels: Ints, numbers: Ints) -> None:
        """`numbers` are the records' places in the input."""
        confidence = read_sureness(block)
        places = np.flatnonzero((labels != CLASSES.index(None)) & ~np.isnan(confidence) & ~are_overruled(block))
        self._parts.append(np.column_stack([confidence, block.numbers(PROB)])[places])
        places = places[np.argsort(confidence[places], kind="stable")[: self._top]].tolist()
        for place, text in zip(places, self._source.texts(block.subset(places)), strict=True):
            review = quoted_review(block.records[place], text, int(numbers[place]))
            self.least.append(review | {"confidence": float(confidence[place])})
        self.least = sorted(self.least, key=lambda row: (row["confidence"], row["record"]))[: self._top]

    def spread(self) -> dict[str, Any] | None:
        """Of the likelier class's probability, where a model gave one; otherwise on the scorer's own scale."""
        values, probabilities = np.concatenate(self._parts).T
        if not len(values):
            return None
        if is_probability := not np.isnan(probabilities).any():
            values, ends = np.maximum(probabilities, 1 - probabilities), (0.5, 1.0)
        else:
            ends = 0.0, float(f"{np.quantile(values, 0.99):.1g}") or 1.0
        edges = np.linspace(*ends, BINS + 1).round(9)
        counts, _ = np.histogram(values.clip(*ends), edges)
        return {
            "scale": "probability" if is_probability else "confidence",
            "median": round(float(np.median(values)), 6),
            "edges": edges.tolist(),
            "counts": counts.tolist(),
        }


def _quote(text: str) -> str:
    plain = one_line(text[: 10 * LONGEST_QUOTE])
    return plain if len(plain) <= LONGEST_QUOTE else plain[: LONGEST_QUOTE - 1] + "…"

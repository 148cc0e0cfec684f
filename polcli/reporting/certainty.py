"""How sure the labels are, and which are least sure."""

import re
from typing import Any

import numpy as np

from polcli.arrays import Floats, Ints
from polcli.evaluation.metrics import CLASSES
from polcli.records.block import Block, Record, is_missing, value_of
from polcli.records.fields import CONFIDENCE, PROB, SCORE
from polcli.records.texts import TextSource
from polcli.text.markup import one_line

BINS = 10
LONGEST_QUOTE = 600
_ID = re.compile(r"(?i)(?:(?:review|ticket|response|comment|tweet)[ _.-]?)?id")


def confidence_of(block: Block) -> Floats:
    """NaN for a label that came with neither confidence nor score."""
    confidence = block.numbers(CONFIDENCE)
    return np.abs(np.where(np.isnan(confidence), block.numbers(SCORE), confidence))


def id_of(record: Record) -> str | None:
    """Its value in a column such as "id" or "Review ID"."""
    values = (value_of(record, name) for name in record if _ID.fullmatch(name))
    return next((_quote(str(value)) for value in values if not is_missing(value)), None)


class Certainty:
    def __init__(self, source: TextSource, top: int) -> None:
        self.least: list[dict[str, Any]] = []
        self._source, self._top = source, top
        self._parts: list[Floats] = []

    def see(self, block: Block, labels: Ints, numbers: Ints) -> None:
        """`numbers` are the records' places in the input."""
        confidence = confidence_of(block)
        places = np.flatnonzero((labels != CLASSES.index(None)) & ~np.isnan(confidence))
        self._parts.append(np.column_stack([confidence, block.numbers(PROB)])[places])
        places = places[np.argsort(confidence[places], kind="stable")[: self._top]].tolist()
        for place, text in zip(places, self._source.texts(block.subset(places)), strict=True):
            self.least.append(
                {"record": int(numbers[place]) + 1, "id": id_of(block.records[place])}
                | {"label": CLASSES[labels[place]], "confidence": float(confidence[place]), "text": _quote(text)}
            )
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

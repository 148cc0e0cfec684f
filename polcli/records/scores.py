# cython: language_level=3
"""Write and read the fields that every scorer shares."""

from typing import Any

import numpy as np

from polcli.arrays import Floats
from polcli.records.block import Block, shown
from polcli.records.fields import (
    ASPECTS,
    CONFIDENCE,
    DERIVED_FROM_SCORE,
    EVIDENCE,
    LABEL,
    NEGATIVE,
    NEUTRAL,
    POSITIVE,
    SCORE,
)
from polcli.records.texts import TextSource

DECIMALS = 6
_SIGNS = {POSITIVE: 1.0, NEGATIVE: -1.0, NEUTRAL: 0.0}
_MOST_SCORE = 1e9
_LABELS = np.array([None, POSITIVE, NEGATIVE])  # by sign


def rounded(values: Floats) -> Floats:
    """Sums that cancel become exactly 0, and never -0."""
    return np.round(values.astype(np.float64), DECIMALS) + 0.0


def labels_of(signs: Floats) -> list[str | None]:
    return _LABELS.take(np.sign(signs).astype(int)).tolist()


def or_null(values: Floats) -> list[float | None]:
    listed: list[float | None] = rounded(values).tolist()
    for index in np.flatnonzero(np.isnan(values)).tolist():
        listed[index] = None
    return listed


def write_scores(
    block: Block,
    scores: Floats,
    confidence: Floats,
    labels: list[str | None] | None = None,
    stale: frozenset[str] = DERIVED_FROM_SCORE,
    more: dict[str, list[Any]] | None = None,
) -> None:
    scores = rounded(scores)
    labels = labels_of(scores) if labels is None else labels
    columns = {SCORE: scores.tolist(), LABEL: labels, CONFIDENCE: rounded(confidence).tolist()}
    block.update(columns | (more or {}), stale)


def write_evidence(block: Block, evidence: list[list[dict[str, Any]]], source: TextSource) -> None:
    for record, items in zip(block.records, evidence, strict=True):
        source.place(record, items)
        record[EVIDENCE] = items


def read_aspects(block: Block) -> list[list[tuple[str, float]]]:
    """The topic and score of each record's mentions. The label decides the sign, since that is what a user corrects."""
    found = []
    for index, items in enumerate(block.values(ASPECTS)):
        own = []
        for item in items if isinstance(items, list | tuple) else [items] * (items is not None):
            topic, label, score = map(item.get, ("topic", "label", "score")) if isinstance(item, dict) else [None] * 3
            if not isinstance(topic, str) or str(label).lower() not in _SIGNS:
                remedy = "Each needs a topic, and the label positive, negative or neutral, as pol-aspects writes them."
                raise block.error(index, f'"{ASPECTS}" holds {shown(item)}. {remedy}')
            size = abs(score) if isinstance(score, int | float) and 0 < abs(score) < _MOST_SCORE else 1
            own.append((topic, _SIGNS[str(label).lower()] * size))
        found.append(own)
    return found


def read_scores(block: Block) -> Floats:
    block.require(SCORE, "Run pol-score on this input first.")
    return np.nan_to_num(block.numbers(SCORE))


def read_confidence(block: Block, scores: Floats) -> Floats:
    """A scorer that gave no confidence is as sure as its score is large."""
    confidence = block.numbers(CONFIDENCE)
    return np.where(scores == 0, 0.0, np.abs(np.where(np.isnan(confidence), scores, confidence)))


def read_sureness(block: Block) -> Floats:
    """NaN for a label that came with neither confidence nor score."""
    confidence = block.numbers(CONFIDENCE)
    return np.abs(np.where(np.isnan(confidence), block.numbers(SCORE), confidence))


def read_signed_confidence(block: Block) -> Floats:
    """Never 0 unless the score is."""
    scores = read_scores(block)
    return np.sign(scores) * np.maximum(read_confidence(block, scores), 1e-300)

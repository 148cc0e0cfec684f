"""Label records with a model."""

from dataclasses import replace

import numpy as np

from polcli.arrays import Floats
from polcli.learn.evidence import explain_reading
from polcli.learn.model import Model
from polcli.records.block import Block
from polcli.records.fields import EVIDENCE, MIXED, PROB, TAGS, TOKENS
from polcli.records.scores import labels_of, or_null, rounded, write_scores
from polcli.records.texts import TextSource
from polcli.text.reader import read_batch


def source_for(model: Model, source: TextSource) -> TextSource:
    """Where neither the call nor a record says otherwise, the text is where it was in training."""
    return replace(source, default_fields=model.text_fields, default_lang=model.lang)


def predict_block(
    block: Block, model: Model, source: TextSource, explain: bool = False, keep_tokens: bool = False
) -> None:
    batch = read_batch(block, source, model.lang)
    reading = model.read(batch)
    _write_predictions(block, reading.scores, model, keep_tokens)
    if explain:
        block.write(EVIDENCE, explain_reading(model, batch, reading))


def label_block(
    block: Block,
    scores: Floats,
    model: Model,
    source: TextSource,
    keep_tokens: bool = False,
    taught: Floats | None = None,
) -> None:
    """Write the scores that training gave; and where those are NaN the model's own, plus what a teacher adds."""
    if len(unseen := np.flatnonzero(np.isnan(scores))):
        scores = scores.copy()
        scores[unseen] = model.read(read_batch(block.subset(unseen.tolist()), source, model.lang)).scores
        if taught is not None:
            scores[unseen] += taught[unseen]
    _write_predictions(block, scores, model, keep_tokens)


def _write_predictions(block: Block, scores: Floats, model: Model, keep_tokens: bool) -> None:
    scores = rounded(scores)
    labels = labels_of(scores)
    if model.mixed_band is not None:
        low, high = model.mixed_band
        for index in np.flatnonzero((low < scores) & (scores < high) & (scores != 0)).tolist():
            labels[index] = MIXED
    write_scores(block, scores, np.abs(scores), labels)
    block.write(PROB, or_null(np.where(scores == 0, np.nan, (1 + np.tanh(scores / 2)) / 2)))
    if not keep_tokens:
        block.drop(frozenset({TOKENS, TAGS}))

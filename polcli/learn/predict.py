"""Label records with a model."""

from dataclasses import replace

import numpy as np

from polcli.arrays import Floats
from polcli.learn.drift import Usage
from polcli.learn.evidence import explain_reading
from polcli.learn.model import Model
from polcli.records.block import Block
from polcli.records.fields import DERIVED_FROM_SCORE, MIXED, PROB, TAGS, TOKENS
from polcli.records.scores import labels_of, or_null, rounded, write_evidence, write_scores
from polcli.records.texts import TextSource
from polcli.records.verdicts import keep_verdicts
from polcli.text.reader import read_batch
from polcli.weighing.logistic import probability


def source_for(model: Model, source: TextSource) -> TextSource:
    """Where neither the call nor a record says otherwise, the text is where it was in training."""
    return replace(source, default_fields=model.text_fields, default_lang=model.lang)


def predict_block(
    block: Block, model: Model, source: TextSource, explain: bool = False, keep_tokens: bool = False
) -> Usage:
    batch = read_batch(block, source, model.tokenizers[model.lang])
    reading = model.read(batch)
    write_predictions(block, reading.scores, model, keep_tokens)
    if explain:
        write_evidence(block, explain_reading(model, reading.hits.batch if reading.hits else batch, reading), source)
    return Usage.of(reading)


def write_predictions(block: Block, scores: Floats, model: Model, keep_tokens: bool = False) -> None:
    scores = rounded(scores)
    labels = labels_of(scores)
    if model.mixed_band is not None:
        low, high = model.mixed_band
        for index in np.flatnonzero((low < scores) & (scores < high) & (scores != 0)).tolist():
            labels[index] = MIXED
    write_scores(block, scores, np.abs(scores), labels, DERIVED_FROM_SCORE | (set() if keep_tokens else {TOKENS, TAGS}))
    block.write(PROB, or_null(np.where(scores == 0, np.nan, probability(scores))))
    keep_verdicts(block)

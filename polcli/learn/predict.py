"""Label records with a model."""

from dataclasses import replace
from typing import Any

import numpy as np

from polcli.arrays import Floats
from polcli.learn.drift import Usage
from polcli.learn.evidence import explain_reading
from polcli.learn.model import Model
from polcli.records.block import Block
from polcli.records.fields import DERIVED_FROM_SCORE, MIXED, PROB, TAGS, TOKENS, UNKNOWN_LANGUAGE
from polcli.records.scores import labels_of, or_null, rounded, write_evidence, write_scores
from polcli.records.texts import TextSource
from polcli.records.verdicts import keep_verdicts
from polcli.text.reader import by_language, read_batch
from polcli.weighing.logistic import probability


def source_for(model: Model, source: TextSource) -> TextSource:
    """Where neither the call nor a record says otherwise, the text is where it was in training.

    A very short text leans on the languages of training, and so never on the batch around it.
    """
    return replace(source, default_fields=model.text_fields, learned=tuple(model.languages.items()))


def predict_block(
    block: Block, model: Model, source: TextSource, explain: bool = False, keep_tokens: bool = False
) -> list[Usage]:
    scores, usages, evidence = np.zeros(len(block)), [], []
    for lang, places, part in by_language(block, source):
        if lang == UNKNOWN_LANGUAGE:
            evidence.append((part, [list[dict[str, Any]]() for _ in range(len(part))]))
            continue
        batch = read_batch(part, source, model[lang].tokenizers[lang])
        reading = model[lang].read(batch)
        scores[places] = reading.scores
        usages.append(Usage.of(lang, reading))
        if explain:
            evidence.append(
                (part, explain_reading(model[lang], reading.hits.batch if reading.hits else batch, reading))
            )
    write_predictions(block, scores, model, keep_tokens)
    for part, items in evidence * explain:
        write_evidence(part, items, source)
    return usages


def write_predictions(block: Block, scores: Floats, model: Model, keep_tokens: bool = False) -> None:
    scores = rounded(scores)
    labels = labels_of(scores)
    if model.mixed_band is not None:
        low, high = model.mixed_band
        for index in np.flatnonzero((low < scores) & (scores < high) & (scores != 0)).tolist():
            labels[index] = MIXED
    stale = DERIVED_FROM_SCORE | (set() if keep_tokens else {TOKENS, TAGS})
    chances = or_null(np.where(scores == 0, np.nan, probability(scores)))
    write_scores(block, scores, np.abs(scores), labels, stale, {PROB: chances})
    keep_verdicts(block)

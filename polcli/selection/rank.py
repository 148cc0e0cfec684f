"""Normalise scores into confidences, and sort by them."""

from collections.abc import Iterator

import numpy as np

from polcli.arrays import Floats, Ints
from polcli.records.block import Block
from polcli.records.fields import CONFIDENCE, HITS, RANK
from polcli.records.scores import read_confidence, read_scores, rounded
from polcli.records.spool import Spool
from polcli.records.texts import TextSource
from polcli.settings import Norm, one_of
from polcli.text.intake import Intake
from polcli.text.reader import by_language, read_batch
from polcli.text.tokenizer import Tokenizers


def surest_first(confidence: Floats) -> Ints:
    """Ties keep their order."""
    return np.argsort(-confidence, kind="stable")


def rank(intake: Intake, norm: str | None = None) -> Iterator[Block]:
    """Without `norm`, each record keeps the confidence that its scorer gave."""
    norm, tokenizers = None if norm is None else one_of(Norm, norm, "--norm"), Tokenizers()
    intake.reads_text = norm in (Norm.WORDS, Norm.SQRT, Norm.SENTENCES)
    with Spool() as spool:
        parts = []
        for block in intake.blocks():
            scores = read_scores(block)
            if norm is None:
                parts.append(read_confidence(block, scores))
            else:
                parts.append(rounded(np.abs(scores) / np.maximum(_sizes(block, intake.source, tokenizers, norm), 1)))
            block.write(CONFIDENCE, parts[-1].tolist())
            spool.append(block)
        if len(spool):
            for block in spool.in_order(surest_first(np.concatenate(parts))):
                block.write(RANK, block.lines)
                yield block


def _sizes(block: Block, source: TextSource, tokenizers: Tokenizers, norm: str) -> Floats:
    sizes = np.ones(len(block))
    if norm == Norm.HITS:
        block.require(HITS, "Only pol-score counts hits: choose another --norm.")
        return np.nan_to_num(block.numbers(HITS))
    if norm != Norm.NONE:
        for code, places, part in by_language(block, source):
            batch = read_batch(part, source, tokenizers[code])
            sizes[places] = batch.sentence_counts if norm == Norm.SENTENCES else batch.word_counts
    return np.sqrt(sizes) if norm == Norm.SQRT else sizes

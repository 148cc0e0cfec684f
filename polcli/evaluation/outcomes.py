"""Collect each record's true and predicted label, and evaluate them."""

import json
from collections.abc import Iterable
from typing import Any

import numpy as np

from polcli import __version__
from polcli.arrays import Hashes, Ints
from polcli.errors import InputError
from polcli.evaluation.metrics import CLASSES, comparison, figures
from polcli.hashing import hash_strings
from polcli.records.block import Block, shown, value_of
from polcli.records.fields import LABEL, MIXED, PREFIX
from polcli.records.gold import GoldReader
from polcli.records.groups import Groups


def read_labels(block: Block) -> Ints:
    """Each record's place in CLASSES."""
    block.require(LABEL, "Run pol-label, pol-score or pol-predict on this input first.")
    labels = block.values(LABEL)
    for index, label in enumerate(labels):
        if label not in CLASSES:
            raise block.error(index, f'"{LABEL}" is {shown(label)}. Make it positive, negative, mixed or null.')
    return np.array(list(map(CLASSES.index, labels)), dtype=np.int8)


def gold_classes(gold: GoldReader) -> Ints:
    signs = gold.signs()
    return np.select([signs > 0, signs < 0, signs == 0], [0, 1, 2], 3)


def _identities(block: Block) -> Hashes:
    """A record is known by its id, or else by all of the user's fields."""
    names = [
        str(value_of(record, "id"))
        if "id" in record
        else {field: value_of(record, field) for field in record if not field.startswith(PREFIX)}
        for record in block.records
    ]
    return hash_strings([json.dumps(name, sort_keys=True, default=str) for name in names])


def evaluate(
    blocks: Iterable[Block],
    gold_field: str = "gold",
    gold_range: str | None = None,
    by: str | None = None,
    against: Iterable[Block] | None = None,
    three_way: bool | None = None,
) -> dict[str, Any]:
    """Without `three_way`, neutral gold is scored if any record is labelled mixed."""
    reader, groups = GoldReader(gold_field, gold_range), Groups(by) if by else None
    label_parts: list[Ints] = [np.zeros(0, dtype=np.int8)]
    identities = []
    for block in blocks:
        label_parts.append(read_labels(block))
        reader.see(block)
        if groups:
            groups.see(block)
        if against is not None:
            identities.append(_identities(block))
    gold, predicted = gold_classes(reader), np.concatenate(label_parts)
    class_count = 3 if (three_way if three_way is not None else (predicted == CLASSES.index(MIXED)).any()) else 2
    result = figures(gold, predicted, class_count)
    if not result["n"]:
        raise InputError(f'every "{gold_field}" is neutral, so there is nothing to score. Give --three-way.')
    result |= {"neutral": int((gold == 2).sum()), "no_gold": int((gold == 3).sum()), "three_way": class_count == 3}
    if groups:
        result["by"] = {name: figures(gold[rows], predicted[rows], class_count) for name, rows in groups.members()}
    if against is not None:
        theirs = _aligned(against, np.concatenate(identities))
        result["against"] = comparison(*((labels == gold)[gold < class_count] for labels in (predicted, theirs)))
    return result | {
        "signature": f"gold:{gold_field}|scale:{reader.scale}|classes:{class_count}|null:wrong|version:{__version__}"
    }


def _aligned(blocks: Iterable[Block], identities: Hashes) -> Ints:
    """The other system's labels in the order of our records, which pol-rank may have changed."""
    parts = [(read_labels(block), _identities(block)) for block in blocks]
    labels, theirs = map(np.concatenate, zip(*parts, strict=True)) if parts else (np.zeros(0), identities[:0])
    our_order, their_order = np.argsort(identities, kind="stable"), np.argsort(theirs, kind="stable")
    if not np.array_equal(identities[our_order], theirs[their_order]):
        raise InputError(
            f"--against has other records ({len(theirs):,}) than the input ({len(identities):,}). "
            "Label the same records with both systems."
        )
    aligned = np.empty(len(labels), dtype=np.int8)
    aligned[our_order] = labels[their_order]
    return aligned

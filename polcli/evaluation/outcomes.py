"""Collect each record's true and predicted label, and evaluate them."""

from collections.abc import Iterable, Iterator
from hashlib import sha256
from typing import Any

import numpy as np

from polcli import __version__
from polcli.arrays import Floats, Hashes, Ints
from polcli.errors import InputError
from polcli.evaluation.metrics import CLASSES, comparison, figures
from polcli.hashing import combine, hash_strings
from polcli.records.block import Block, shown, value_of
from polcli.records.fields import LABEL, MIXED, PREFIX
from polcli.records.gold import GoldReader
from polcli.records.groups import Groups
from polcli.records.scores import read_sureness
from polcli.records.spool import Spool
from polcli.records.verdicts import are_overruled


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
        else sorted((field, value_of(record, field)) for field in record if not field.startswith(PREFIX))
        for record in block.records
    ]
    return hash_strings(list(map(repr, names)))


class Outcomes:
    """Each record's label, and its true one."""

    def __init__(self, gold_field: str, gold_range: str | None) -> None:
        self._field, self._reader = gold_field, GoldReader(gold_field, gold_range)
        self._parts: list[tuple[Ints, Floats, Hashes]] = [
            (np.zeros(0, dtype=np.int8), np.zeros(0), np.zeros(0, dtype=np.uint64))
        ]
        self._has_mixed = False

    def see(self, block: Block) -> None:
        labels = read_labels(block)
        self._reader.see(block)
        self._parts.append((labels, np.nan_to_num(read_sureness(block)), _identities(block)))
        # A person's "mixed" does not make the run three-way.
        self._has_mixed |= bool(((labels == CLASSES.index(MIXED)) & ~are_overruled(block)).any())

    def disagreements(self) -> Ints:
        """The places of the records whose label is the opposite of their true one, the surest first."""
        predicted, sureness, _ = map(np.concatenate, zip(*self._parts, strict=True))
        places = np.flatnonzero(predicted + gold_classes(self._reader) == 1)
        return places[np.argsort(-sureness[places], kind="stable")]

    def figures(
        self, three_way: bool | None = None, groups: Groups | None = None, against: Iterable[Block] | None = None
    ) -> dict[str, Any]:
        """Without `three_way`, neutral gold is scored if any record is labelled mixed."""
        gold, (predicted, _, identities) = (
            gold_classes(self._reader),
            map(np.concatenate, zip(*self._parts, strict=True)),
        )
        class_count = 3 if (self._has_mixed if three_way is None else three_way) else 2
        result = figures(gold, predicted, class_count)
        if not result["n"]:
            raise InputError(f'every "{self._field}" is neutral, so there is nothing to score. Give --three-way.')
        result |= {"neutral": int((gold == 2).sum()), "no_gold": int((gold == 3).sum()), "three_way": class_count == 3}
        if groups:
            result["by"] = {name: figures(gold[rows], predicted[rows], class_count) for name, rows in groups.members()}
        if against is not None:
            theirs = _aligned(against, identities)
            result["against"] = comparison(*((labels == gold)[gold < class_count] for labels in (predicted, theirs)))
        digest = sha256(np.sort(combine(identities, gold.astype(np.uint64))).astype("<u8").tobytes()).hexdigest()[:8]
        settings = f"scale:{self._reader.scale}|classes:{class_count}|null:wrong|version:{__version__}"
        return result | {"signature": f"gold:{self._field}|labels:{digest}|{settings}"}


def evaluate(
    blocks: Iterable[Block],
    gold_field: str = "gold",
    gold_range: str | None = None,
    by: str | None = None,
    against: Iterable[Block] | None = None,
    three_way: bool | None = None,
) -> dict[str, Any]:
    outcomes, groups = Outcomes(gold_field, gold_range), Groups(by) if by else None
    for block in blocks:
        outcomes.see(block)
        if groups:
            groups.see(block)
    return outcomes.figures(three_way, groups, against)


def disagreements(blocks: Iterable[Block], gold_field: str, gold_range: str | None) -> Iterator[Block]:
    outcomes = Outcomes(gold_field, gold_range)
    with Spool() as spool:
        for block in blocks:
            outcomes.see(block)
            spool.append(block)
        yield from spool.in_order(outcomes.disagreements())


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

"""What labelled records say of the true share and the accuracy, with any verdicts that they carry."""

from typing import Any

import numpy as np

from polcli.arrays import Floats, Ints
from polcli.evaluation.metrics import CLASSES
from polcli.evaluation.outcomes import read_labels
from polcli.records import fields as f
from polcli.records.block import Block
from polcli.records.scores import read_confidence
from polcli.records.texts import TextSource
from polcli.records.verdicts import CheckReader, are_overruled
from polcli.weighing.constants import FITTED
from polcli.weighing.estimates import Audit, Estimate, as_log_odds, unchecked_share

_SIGNS = np.array([1, -1, 0, 0])  # by CLASSES


class Guesses:
    """Each record's log odds before any verdict overruled them."""

    def __init__(self, source: TextSource) -> None:
        self._source, self.checks = source, CheckReader(source)
        self._parts: list[Floats] = []
        self._are_log_odds = True

    def see(self, block: Block) -> None:
        self.checks.see(block)
        labels, scores = read_labels(block), np.nan_to_num(block.numbers(f.SCORE))
        is_guess = are_overruled(block)
        has_label = labels != CLASSES.index(None)
        self._are_log_odds &= not np.isnan(block.numbers(f.PROB)[has_label]).any()
        sizes = read_confidence(block, scores)
        # The label decides the sign, since that is what a user corrects.
        odds = np.where(labels == CLASSES.index(f.MIXED), scores, _SIGNS[labels] * np.where(sizes > 0, sizes, 1))
        if is_guess.any():
            odds[is_guess] = np.nan_to_num(block.numbers(f.GUESS))[is_guess]
        if not has_label.all():
            texts = self._source.texts(block)
            odds[[place for place in np.flatnonzero(~has_label).tolist() if not texts[place].strip()]] = np.nan
        self._parts.append(odds)

    def log_odds(self) -> Floats:
        """0 where there is no label, and NaN where there is no text."""
        return as_log_odds(np.concatenate(self._parts), self._are_log_odds)

    def figures(self, labels: Ints, places: Ints) -> dict[str, Any]:
        """For the report, of the records at these places, which have these labels."""
        odds, checks = self.log_odds()[places], self.checks.checks().within(places)
        audit = Audit.of(odds, checks)
        share = audit.share(-1) if audit else self._unchecked_share(odds, labels)
        return (_rounded("negative_share", share) if share else {}) | {
            "estimated_accuracy": audit and _rounded("accuracy", audit.accuracy()),
            "verdicts": {
                "checked": int((~np.isnan(checks.signs)).sum()),
                "drawn": int(np.count_nonzero(checks.weights)),
                "more_to_halve": audit and audit.more_to_halve(),
            },
        }

    def _unchecked_share(self, odds: Floats, labels: Ints) -> Estimate | None:
        has_label, is_mixed = labels != CLASSES.index(None), labels == CLASSES.index(f.MIXED)
        if not has_label.any():
            return None
        threshold = float(np.nan_to_num(odds[is_mixed]).min(initial=0).clip(-FITTED.mixed_below))
        doubt = FITTED.doubt if self._are_log_odds else FITTED.scorer_doubt
        is_negative = labels[has_label] == CLASSES.index(f.NEGATIVE)
        return unchecked_share(threshold - np.nan_to_num(odds[has_label]), is_negative, doubt)


def _rounded(name: str, estimate: Estimate) -> dict[str, Any]:
    return {name: round(estimate.value, 6), "interval": [round(estimate.low, 6), round(estimate.high, 6)]}

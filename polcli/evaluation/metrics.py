"""Figures from a confusion matrix, and tests between two systems."""

from typing import Any

import numpy as np

from polcli.arrays import Bools, Ints
from polcli.records.fields import MIXED, NEGATIVE, POSITIVE
from polcli.weighing.intervals import wilson_interval

# Gold and predicted labels are numbered by this list; gold that is neutral counts as mixed.
CLASSES = [POSITIVE, NEGATIVE, MIXED, None]


def _ratio(part: float | np.integer[Any], whole: float | np.integer[Any]) -> float:
    return float(part / whole) if whole else 0.0


def figures(gold: Ints, predicted: Ints, class_count: int) -> dict[str, Any]:
    """For the records whose gold is among the first `class_count` classes."""
    size = len(CLASSES)
    confusion = np.bincount(gold * size + predicted, minlength=size * size).reshape(size, size)[:class_count]
    count, right = int(confusion.sum()), int(confusion.trace())
    classes = {}
    for number, name in enumerate(CLASSES[:class_count]):
        hits, true, called = confusion[number, number], confusion[number].sum(), confusion[:, number].sum()
        classes[name] = {
            "precision": _ratio(hits, called),
            "recall": _ratio(hits, true),
            "f1": _ratio(2 * hits, true + called),
            "support": int(true),
        }
    present = [row["f1"] for number, row in enumerate(classes.values()) if row["support"] or confusion[:, number].any()]
    columns = [
        number for number in range(size) if CLASSES[number] != MIXED or class_count > 2 or confusion[:, number].any()
    ]
    return {
        "n": count,
        "accuracy": _ratio(right, count),
        "interval": wilson_interval(right, count),
        "macro_f1": _ratio(sum(present), len(present)),
        "coverage": _ratio(count - confusion[:, -1].sum(), count),
        "majority": _ratio(confusion.sum(axis=1).max(), count),
        "classes": classes,
        "confusion": {
            name: {CLASSES[column] or "null": int(row[column]) for column in columns}
            for name, row in zip(CLASSES, confusion, strict=False)
        },
    }


def comparison(ours: Bools, theirs: Bools) -> dict[str, Any]:
    """From which records each system got right: Pearson's chi-square on the counts, and McNemar's exact test."""
    from scipy.stats import binomtest, chi2_contingency  # slow to import

    table = np.array([[right.sum(), (~right).sum()] for right in (ours, theirs)])
    statistic, chi_p = chi2_contingency(table, correction=False)[:2] if table.sum(axis=0).all() else (0.0, 1.0)
    only_ours, only_theirs = int((ours & ~theirs).sum()), int((theirs & ~ours).sum())
    return {
        "accuracy": float(theirs.mean()),
        "difference": float(ours.mean() - theirs.mean()),
        "only_this_right": only_ours,
        "only_other_right": only_theirs,
        "chi_square": float(statistic),
        "chi_square_p": float(chi_p),
        "mcnemar_p": float(binomtest(only_ours, only_ours + only_theirs).pvalue) if only_ours + only_theirs else 1.0,
    }

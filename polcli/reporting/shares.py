"""The labels' counts and the negative share: overall, for each group and for each period."""

from datetime import date
from typing import Any, NamedTuple

import numpy as np

from polcli.arrays import Ints
from polcli.evaluation.metrics import CLASSES
from polcli.records.fields import NEGATIVE
from polcli.reporting.dates import MISSING, UNREADABLE
from polcli.reporting.periods import Periods
from polcli.weighing.intervals import wilson_interval

NO_LABEL = "no_label"
FEWEST_TO_RANK = 5


class Grouping(NamedTuple):
    field: str
    names: list[str]
    numbers: Ints  # each record's group


def label_counts(labels: Ints, groups: Ints, count: int) -> Ints:
    """A row for each group, and a column for each of CLASSES. A record of group -1 is left out."""
    cells = np.bincount((groups + 1) * len(CLASSES) + labels, minlength=(count + 1) * len(CLASSES))
    return cells.reshape(-1, len(CLASSES))[1:]


def shares(numbers: Ints) -> dict[str, Any]:
    """From a row of label_counts. The negative share is of the records that have a label."""
    counts = dict(zip((name or NO_LABEL for name in CLASSES), numbers.tolist(), strict=True))
    records = sum(counts.values())
    labelled = records - counts[NO_LABEL]
    return {
        "records": records,
        **counts,
        "negative_share": round(counts[NEGATIVE] / labelled, 6) if labelled else None,
        "interval": [round(end, 6) for end in wilson_interval(counts[NEGATIVE], labelled)],
    }


def ranking(names: list[str], groups: Ints, labels: Ints) -> list[dict[str, Any]]:
    """Worst first, by the interval's low end. Those with too few labels to rank come last, the largest first."""
    counts = zip(names, label_counts(labels, groups, len(names)), strict=True)
    rows = [{"name": name, **shares(row)} for name, row in counts if row.any()]
    for row in rows:
        row["ranked"] = row["records"] - row[NO_LABEL] >= FEWEST_TO_RANK

    def order(row: dict[str, Any]) -> tuple[Any, ...]:
        if row["ranked"]:
            return 0, -row["interval"][0], -row["interval"][1], row["name"]
        return 1, -row["records"], -row[NEGATIVE], row["name"]

    return sorted(rows, key=order)


def trend(field: str, ordinals: Ints, periods: Periods, labels: Ints) -> dict[str, Any]:
    days, counts = ordinals[ordinals > 0], label_counts(labels, periods.numbers, len(periods.names))
    recent = periods.first_recent
    return {
        "field": field,
        "first": date.fromordinal(int(days.min())).isoformat(),
        "last": date.fromordinal(int(days.max())).isoformat(),
        "missing": int((ordinals == MISSING).sum()),
        "unreadable": int((ordinals == UNREADABLE).sum()),
        "unit": periods.unit,
        "periods": [{"name": name, **shares(row)} for name, row in zip(periods.names, counts, strict=True)],
        "recent": {"from": periods.names[recent], **shares(counts[recent:].sum(axis=0))},
        "earlier": shares(counts[:recent].sum(axis=0)),
    }

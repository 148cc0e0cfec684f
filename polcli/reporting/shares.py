"""The labels' counts and the negative share: overall, for each group and for each period."""

from datetime import date
from typing import Any

import numpy as np

from polcli.arrays import Ints
from polcli.evaluation.metrics import CLASSES, wilson_interval
from polcli.records.fields import NEGATIVE
from polcli.records.groups import Groups
from polcli.reporting.dates import MISSING, UNREADABLE, Dates

NO_LABEL = "no_label"
MOST_PERIODS = 36
_EPOCH = date(1970, 1, 1).toordinal()


def shares(labels: Ints) -> dict[str, Any]:
    """The negative share is of the records that have a label."""
    numbers = np.bincount(labels, minlength=len(CLASSES)).tolist()
    counts = dict(zip((name or NO_LABEL for name in CLASSES), numbers, strict=True))
    labelled = len(labels) - counts[NO_LABEL]
    return {
        "records": len(labels),
        **counts,
        "negative_share": round(counts[NEGATIVE] / labelled, 6) if labelled else None,
        "interval": [round(end, 6) for end in wilson_interval(counts[NEGATIVE], labelled)],
    }


def ranking(groups: Groups, labels: Ints) -> list[dict[str, Any]]:
    """Worst first, by the interval's low end, so that one bad review doesn't put a product on top."""
    rows = [{"name": name, **shares(labels[places])} for name, places in groups.members()]
    return sorted(rows, key=lambda row: (-row["interval"][0], row["negative_share"] is None, -row["interval"][1]))


def _periods(ordinals: Ints) -> tuple[str, Ints, list[str]]:
    """The finest unit that a chart has room for, each date's period, and the periods' names."""
    days = (ordinals - _EPOCH).astype("datetime64[D]")
    months = days.astype("datetime64[M]")
    units = {
        "day": (days, 1),
        "week": (days - ((ordinals - 1) % 7).astype("timedelta64[D]"), 7),  # from Monday
        "month": (months, 1),
        "quarter": (months - (months.astype(int) % 3).astype("timedelta64[M]"), 3),
        "year": (days.astype("datetime64[Y]"), 1),
    }
    if (days == months).all():  # the export names months only
        del units["day"], units["week"]
    unit = next(
        (unit for unit, (starts, step) in units.items() if np.ptp(starts.astype(int)) < MOST_PERIODS * step), "year"
    )
    starts, step = units[unit]
    numbers = (starts - starts.min()).astype(int) // step
    names = list(map(str, np.arange(starts.min(), starts.max() + 1, step)))
    if unit == "quarter":
        names = [f"{name[:4]}-Q{int(name[5:]) // 3 + 1}" for name in names]
    return unit, numbers, names


def trend(dates: Dates, labels: Ints) -> dict[str, Any]:
    ordinals = dates.ordinals()
    days, labels = ordinals[ordinals > 0], labels[ordinals > 0]
    unit, numbers, names = _periods(days)
    return {
        "field": dates.field,
        "first": date.fromordinal(days.min()).isoformat(),
        "last": date.fromordinal(days.max()).isoformat(),
        "missing": int((ordinals == MISSING).sum()),
        "unreadable": int((ordinals == UNREADABLE).sum()),
        "unit": unit,
        "periods": [{"name": name, **shares(labels[numbers == number])} for number, name in enumerate(names)],
    }

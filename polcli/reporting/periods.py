"""Divide the reviews into days, weeks, months, quarters or years."""

from datetime import date
from typing import NamedTuple, Self

import numpy as np

from polcli.arrays import Bools, Ints

MOST_PERIODS = 36
# A last period with fewer reviews than both of these has hardly begun, or holds a stray date.
_FEWEST_RECENT, _LEAST_OF_USUAL = 30, 0.25
_EPOCH = date(1970, 1, 1).toordinal()


class Periods(NamedTuple):
    unit: str
    names: list[str]
    numbers: Ints  # each record's period; -1 if it has no date

    @classmethod
    def of(cls, ordinals: Ints, unit: str | None) -> Self:
        """With no `unit`, the finest that a chart has room for."""
        dated = ordinals[ordinals > 0]
        days = (dated - _EPOCH).astype("datetime64[D]")
        months = days.astype("datetime64[M]")
        units = {
            "day": (days, 1),
            "week": (days - ((dated - 1) % 7).astype("timedelta64[D]"), 7),  # from Monday
            "month": (months, 1),
            "quarter": (months - (months.astype(int) % 3).astype("timedelta64[M]"), 3),
            "year": (days.astype("datetime64[Y]"), 1),
        }
        fitting = [name for name, (starts, step) in units.items() if np.ptp(starts.astype(int)) < MOST_PERIODS * step]
        if (days == months).all():  # the export names months only
            fitting = [name for name in fitting if name not in ("day", "week")]
        unit = str(unit or [*fitting, "year"][0])
        starts, step = units[unit]
        numbers = np.full(len(ordinals), -1, dtype=np.int32)
        numbers[ordinals > 0] = (starts - starts.min()).astype(int) // step
        every = np.arange(starts.astype(int).min(), starts.astype(int).max() + 1, step)
        names = list(map(str, every.astype(starts.dtype)))
        if unit == "quarter":
            names = [f"{name[:4]}-Q{int(name[5:]) // 3 + 1}" for name in names]
        return cls(unit, names, numbers)

    def sizes(self, records: Ints | slice = slice(None)) -> Ints:
        """How many of these records each period has."""
        return np.bincount(self.numbers[records] + 1, minlength=len(self.names) + 1)[1:]

    @property
    def first_recent(self) -> int:
        """The period from which on the reviews are compared with all before: the last, if it has enough."""
        counts = self.sizes()
        enough = min(_FEWEST_RECENT, _LEAST_OF_USUAL * np.median(counts[counts > 0]))
        return len(counts) - 1 - int((np.cumsum(counts[::-1]) < enough).sum())

    def sides(self) -> tuple[Bools, Bools]:
        """Which records are recent, and which are earlier."""
        is_recent = self.numbers >= self.first_recent
        return is_recent, ~is_recent & (self.numbers >= 0)

"""Read a column of dates, however an export spells them."""

import re
from datetime import UTC, date, datetime
from functools import lru_cache

import numpy as np
from dateutil import parser

from polcli.arrays import Ints
from polcli.errors import InputError
from polcli.records.block import Block, field_names, shown

# In place of a day's ordinal.
MISSING, UNREADABLE = 0, -1

_YEARS = range(1900, 2101)
_LONGEST = 100
_TYPO_SHARE = 0.05  # of the dates that show their order, so many may show the other
_NO_YEAR = datetime(4, 1, 1)
_EPOCH = re.compile(r"(\d{9,10})(\d{3})?(?:\.\d*)?")
_ISO = re.compile(r"\d{4}-\d\d-\d\d(?=$|[T ])")
_MONTH_AND_YEAR = re.compile(r"[A-Za-z]{3}-\d\d")  # as Excel writes it
_EITHER_ORDER = re.compile(r"\D*(\d\d?)[-/., ]+(\d\d?)[-/., ]+(?:\d{4}|\d\d)(?![\d:])")


def _parse(text: str, date_format: str | None, day_first: bool) -> date:
    if date_format:
        return datetime.strptime(text, date_format)
    if epoch := _EPOCH.fullmatch(text):
        return datetime.fromtimestamp(int(epoch[1]), UTC)
    if iso := _ISO.match(text):
        return date.fromisoformat(iso[0])
    if _MONTH_AND_YEAR.fullmatch(text):
        return datetime.strptime(text, "%b-%y")
    if len(text) < 8 and text.replace(".", "", 1).isdigit():
        raise ValueError("a bare number")
    numbers = _EITHER_ORDER.match(text)
    day = parser.parse(text, default=_NO_YEAR, ignoretz=True, dayfirst=day_first and bool(numbers))
    if numbers and day.day != int(numbers[1 if day_first else 2]):
        raise ValueError("dateutil took the other order")
    return day


def _ordinal(text: str, date_format: str | None, day_first: bool) -> int:
    try:
        day = _parse(text, date_format, day_first)
    except ValueError, ArithmeticError, re.error:
        return UNREADABLE
    return day.toordinal() if day.year in _YEARS else UNREADABLE


@lru_cache(1 << 16)
def _readings(text: str, date_format: str | None) -> tuple[int, int]:
    """With the day first, and with the month first."""
    if not text:
        return MISSING, MISSING
    first = _ordinal(text, date_format, True)
    return first, _ordinal(text, date_format, False) if _EITHER_ORDER.match(text) else first


class Dates:
    """Collects a field's values, since the order of day and month in one depends on all the others."""

    def __init__(self, field: str, date_format: str | None = None) -> None:
        self.field = field
        self._format = date_format
        self._parts: list[Ints] = []
        self._is_present = False
        self._found = self._first = self._swappable = ""

    def see(self, block: Block) -> None:
        self._is_present = self._is_present or any(self.field in record for record in block.records)
        self._found = self._found or field_names(block.records[0])
        texts = ["" if value is None else str(value).strip()[:_LONGEST] for value in block.values(self.field)]
        readings = np.array([_readings(text, self._format) for text in texts], dtype=np.int32)
        self._parts.append(readings)

        def example(places: Ints) -> str:
            return "".join(str(block.error(at, f'"{self.field}" is {shown(texts[at])}')) for at in places[:1])

        self._first = self._first or example(np.flatnonzero(readings[:, 0] != MISSING))
        self._swappable = self._swappable or example(np.flatnonzero(readings[:, 0] != readings[:, 1]))

    def ordinals(self) -> Ints:
        if not self._is_present:
            raise InputError(f'no record has the field "{self.field}" (found: {self._found}). Check --date.')
        readings = np.concatenate(self._parts)
        proofs = ((readings > 0) & (readings[:, ::-1] == UNREADABLE)).sum(axis=0)
        if self._swappable and proofs.min() >= _TYPO_SHARE * proofs.max():
            raise InputError(
                f"{self._swappable}, and the column doesn't settle the order of day and month. "
                "Give --date-format, such as '%d/%m/%Y' or '%m/%d/%Y'."
            )
        days: Ints = readings[:, proofs.argmax()]
        if not self._first:
            raise InputError(f'"{self.field}" is empty in every record. Check --date.')
        if days.max() <= 0:
            raise InputError(
                f"{self._first}, and no value reads as a date. Check --date, or give the right --date-format."
            )
        return days

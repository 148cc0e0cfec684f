"""Read true labels, however they are spelled."""

import re
from typing import Any, Self

import numpy as np

from polcli.arrays import Floats
from polcli.errors import InputError, UsageError
from polcli.records.block import Block, field_names, shown

_WORDS = {
    **dict.fromkeys(["positive", "pos", "true", "yes", "good", "+"], 1),
    **dict.fromkeys(["negative", "neg", "false", "no", "bad", "-"], -1),
    **dict.fromkeys(["neutral", "neu", "mixed"], 0),
}
_ABSENT = ("", "null", "none", "nan", "n/a", "na")
_NUMBER = re.compile(r"(?:rated )?([-+]?\d{1,9}(?:[.,]\d+)?)(?:\s*(?:/|out of)\s*(\d{1,3}))?(?:\s*stars?)?")
_RANGE = re.compile(r"(-?\d+(?:\.\d+)?)\.\.\+?(-?\d+(?:\.\d+)?)")


def parse_range(text: str) -> tuple[float, float]:
    match = _RANGE.fullmatch(text.strip())
    if match is None or float(match[1]) == float(match[2]):
        raise UsageError(f"--gold-range {text}: give the worst and best values, such as 1..5, 0..1 or -1..1.")
    return float(match[1]), float(match[2])


class GoldReader:
    """Collects a field's values, since what a number means depends on all the others."""

    def __init__(self, field: str, value_range: str | None = None, flag: str = "--gold") -> None:
        self._field = field
        self._flag = flag
        self._range = parse_range(value_range) if value_range else None
        self._parts = [np.zeros((0, 2))]
        self._read: dict[str, tuple[float, float]] = {}
        self.scale = "words"
        self._tops: set[float] = set()
        self._source = self._found = ""
        self._has_field = False

    def see(self, block: Block) -> None:
        if block.records and not self._source:
            self._source, self._found = block.source, field_names(block.records[0])
        self._has_field = self._has_field or block.has(self._field)
        rows = [self._parse(block, index, value) for index, value in enumerate(block.values(self._field))]
        self._parts.append(np.array(rows).reshape(-1, 2))

    def _parse(self, block: Block, index: int, value: Any) -> tuple[float, float]:
        """A word's sign, or a number; NaN for the one that it is not."""
        text = str(value)
        if text not in self._read:
            plain = text.strip().lower().replace("−", "-")
            if plain in _ABSENT or plain in _WORDS:
                self._read[text] = _WORDS.get(plain, np.nan), np.nan
            elif match := _NUMBER.fullmatch(plain):
                self._read[text] = np.nan, float(match[1].replace(",", "."))
                self._tops.update([float(match[2])] if match[2] else [5.0] if "star" in plain else [])
            else:
                raise block.error(
                    index,
                    f'"{self._field}" is {shown(value)}, which is no label. '
                    f"Use positive, negative, neutral or a number, or name another field with {self._flag}.",
                )
        return self._read[text]

    def merge(self, later: Self) -> None:
        """Take in what another process read."""
        self._parts += later._parts
        self._tops |= later._tops
        self._has_field |= later._has_field
        self._source, self._found = self._source or later._source, self._found or later._found

    def signs(self, may_be_empty: bool = False) -> Floats:
        """1, -1, 0 for neutral, or NaN for none. Even a field that `may_be_empty` must be there."""
        words, numbers = np.concatenate(self._parts).T
        values = np.unique(numbers[~np.isnan(numbers)]).tolist()
        if not values:
            if np.isnan(words).all() and not (may_be_empty and self._has_field):
                where = (
                    f"{self._source}: no record has a label in" if self._source else "the input is empty, so it has no"
                )
                raise InputError(
                    f'{where} "{self._field}" (found: {self._found or "none"}). Name the field with {self._flag}.'
                )
            return np.array(words)
        worst, best = self._range or self._guess_range(values)
        self.scale = f"{worst:g}..{best:g}"
        if values[0] < min(worst, best) or values[-1] > max(worst, best):
            raise InputError(
                f'{self._source}: "{self._field}" runs from {values[0]:g} to {values[-1]:g}, '
                f"outside {worst:g}..{best:g}. Give the right --gold-range."
            )
        return np.where(np.isnan(numbers), words, np.sign((numbers - (worst + best) / 2) * (best - worst)))

    def _guess_range(self, values: list[float]) -> tuple[float, float]:
        low, high = values[0], values[-1]
        if len(self._tops) == 1:
            return min(low, 1.0), max(self._tops)
        if low == -1 and set(values) <= {-1, 0, 1}:
            return -1, 1
        if low == 0 and set(values) <= {0, 1}:
            return 0, 1
        if low >= 1 and 4 <= high <= 5:
            return 1, 5
        listed = ", ".join(f"{value:g}" for value in values[:11])
        raise InputError(
            f'{self._source}: "{self._field}" holds {listed}, which is ambiguous. '
            "Give the worst and best values with --gold-range, such as 1..5 or 0..1."
        )

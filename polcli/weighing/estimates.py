"""The true share of a class, and the accuracy of the labels, each with its 95% interval.

The functions take each record's log odds of positive before any verdict overruled them: 0 where there is no label, and
NaN where there is no text. docs/trust.md gives the formulas.
"""

from math import ceil
from typing import NamedTuple, Self

import numpy as np

from polcli.arrays import Bools, Floats
from polcli.records.verdicts import Checks
from polcli.weighing.intervals import Z_95, wilson_interval
from polcli.weighing.logistic import probability

FEWEST_VERDICTS = 10  # fewer say less than the method's known error does
_MEDIAN_OF_A_SCORER, _MOST_MEDIAN = 4.0, 6.0
_CAUTION = 2.0  # a correction counts by half when its square is this many times its variance
_LEAST_SURPRISE = 0.012  # even the surest label is wrong this often


class Estimate(NamedTuple):
    value: float
    low: float
    high: float

    def __str__(self) -> str:
        return f"{self.value:.1%} (95% interval {100 * self.low:.1f} to {100 * self.high:.1f})"


def as_log_odds(scores: Floats, are_log_odds: bool) -> Floats:
    """A scorer's own scale becomes a usual one. So does that of a model which is surer than any has been right."""
    sizes = np.abs(scores[np.nan_to_num(scores) != 0])
    median = float(np.median(sizes)) if len(sizes) else 1.0
    return scores * (min(_MOST_MEDIAN / median, 1) if are_log_odds else _MEDIAN_OF_A_SCORER / median)


def unchecked_share(towards: Floats, is_member: Bools, doubt: float) -> Estimate:
    """The share of the labels in a class, given each one's log odds `towards` it.

    The threshold may be off by `doubt`, as a standard deviation. That moves the share most where most are unsure.
    """
    share, chances = float(is_member.mean()), probability(towards)
    luck = 1 / ((chances * (1 - chances)).sum() + 1e-9)  # the variance of the right threshold among so few reviews
    reach = Z_95 * np.sqrt(doubt**2 + luck)
    low, high = (float(probability(towards + side * reach).mean()) for side in (-1, 1))
    return Estimate(share, min(low, share), max(high, share))


class Audit(NamedTuple):
    """Prediction-powered inference: what the model expects of all records, plus its mean error on the drawn ones."""

    odds: Floats
    chances: Floats  # of positive
    checked: Checks
    drawn: Checks

    @classmethod
    def of(cls, odds: Floats, checks: Checks) -> Self | None:
        """None if too few verdicts were drawn."""
        checks, odds = checks.within(np.flatnonzero(~np.isnan(odds))), odds[~np.isnan(odds)]
        drawn = Checks._make(column[checks.weights > 0] for column in checks)
        if (np.abs(drawn.signs) == 1).sum() < FEWEST_VERDICTS:
            return None
        return cls(odds, probability(odds), checks, drawn)

    def share(self, sign: int) -> Estimate:
        """Of the reviews that are positive, negative or mixed."""
        signs = self.checked.signs
        expected = self.chances if sign > 0 else 1 - self.chances
        return self._mean(expected, signs == sign, ~np.isnan(signs), is_mended=False)

    def accuracy(self) -> Estimate:
        """On the reviews that are positive or negative. No label is wrong, and a checked label is right."""
        signs = self.checked.signs
        expected = np.where(self.odds > 0, self.chances, np.where(self.odds < 0, 1 - self.chances, 0))
        return self._mean(expected, self.odds[self.checked.places] * signs > 0, np.abs(signs) == 1, is_mended=True)

    def _mean(self, expected: Floats, is_hit: Bools, counts: Bools, is_mended: bool) -> Estimate:
        """The share of hits among the records that count. `is_hit` and `counts` are known for the checked ones.

        With `is_mended`, each checked record that counts has since become a hit.
        """
        is_drawn, places, total = self.checked.weights > 0, self.drawn.places, len(expected)
        weights = self.drawn.weights / self.drawn.weights.sum()
        # A record with no label may be no review at all.
        of_unlabelled = counts[is_drawn][self.odds[places] == 0]
        presence = np.where(self.odds == 0, (of_unlabelled.sum() + 1) / (len(of_unlabelled) + 1), 1)
        hit_errors = is_hit[is_drawn] - (expected * presence)[places]
        count_errors: Floats = counts[is_drawn] - presence[places]
        size = max(presence.mean() + weights @ count_errors, counts.sum() / total)
        mended = (counts & ~is_hit).sum() * is_mended
        value = ((expected * presence).mean() + weights @ hit_errors + mended / total) / size
        foreseen = ((expected * presence).mean() + mended / total) / presence.mean()

        # A few verdicts may hold no surprise, so the variance is at least what the model expects.
        errors, unsure = hit_errors - value * count_errors, self._unsureness()
        variance = max(weights**2 @ (errors - weights @ errors) ** 2, weights**2 @ (unsure * presence)[places])
        variance *= self._unchecked_part() / size**2 + 1e-12
        # Whatever the sample says, the verdicts themselves are certain.
        hits, unchecked = is_hit.sum() + mended, total - len(counts)
        least, most = np.array([hits, hits + unchecked]) / (counts.sum() + unchecked)
        low, high = np.clip(_interval(float(np.clip(value, least, most)), variance), least, most).tolist()
        # The interval rests on the sample alone. Within it, a correction that may be chance is taken only in part.
        correction = value - foreseen
        best = foreseen + correction**3 / (correction**2 + _CAUTION * variance)
        return Estimate(float(np.clip(best, low, high)), low, high)

    def _unsureness(self) -> Floats:
        chances = _LEAST_SURPRISE + (1 - 2 * _LEAST_SURPRISE) * self.chances
        return chances * (1 - chances)

    def _unchecked_part(self) -> float:
        """Of all that was unsure."""
        unsure = self._unsureness()
        return max(float(1 - unsure[self.drawn.places].sum() / unsure.sum()), 0.0)

    def more_to_halve(self) -> int:
        """How many more verdicts would halve the intervals. With k times as many, the variance goes as 1/k - done."""
        done, count = 1 - self._unchecked_part(), len(self.drawn.places)
        return min(ceil(count * 4 / (1 + 3 * done)) - count, len(self.odds) - len(self.checked.places))


def _interval(value: float, variance: float) -> list[float]:
    """The normal interval, and Wilson's for the same variance, which reaches further towards the middle."""
    inner = min(max(value, 0.01), 0.99)
    count, reach = inner * (1 - inner) / variance, Z_95 * np.sqrt(variance)
    low, high = wilson_interval(value * count, count)
    return [min(low, value - reach), max(high, value + reach)]

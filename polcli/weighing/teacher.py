"""A teacher's evidence. It is too sure and biased on a new domain, so both are measured against our own."""

from typing import NamedTuple, Self

import numpy as np

from polcli.arrays import Bools, Floats
from polcli.weighing.constants import Constants
from polcli.weighing.logistic import probability

FEWEST_READINGS = 10
# A teacher with this correlation with us, and log odds of this size, has a trust of 1.
_USUAL_AGREEMENT, _USUAL_SIZE = 0.8, 4.0
# Our unsure probabilities say little about a teacher, so it starts as a fair one, on the strength of so many sure ones.
_USUAL_QUALITY, _USUAL_READINGS = 0.85, 30


def _leans(chances: Floats) -> tuple[float, Floats]:
    """The share of positives, and each chance's distance from it, in standard deviations of a true label."""
    share = float((chances.sum() + 1) / (len(chances) + 2))
    return share, (chances - share) / np.sqrt(share * (1 - share))


class Teaching(NamedTuple):
    """The log odds of a record that was read become own * ours + scale * the teacher's + offset."""

    own: float = 1.0
    scale: float = 0.0
    offset: float = 0.0

    @classmethod
    def of(cls, ours: Floats, readings: Floats, known: Bools, constants: Constants) -> Self:
        """`readings` is NaN where the teacher did not read."""
        is_read = known & ~np.isnan(readings)
        if is_read.sum() < FEWEST_READINGS or not np.ptp(readings[is_read]):
            return cls()
        (share, leans), readings = _leans(probability(ours[is_read])), readings[is_read]
        mean, deviation = readings.mean(), readings.std()
        # Its correlation with the true label. Where our chances are calibrated, its regression on them has the same
        # slope as that on the label, even if it read only the records that we are unsure of.
        fit = leans @ (readings - mean) / deviation
        quality = max((fit + _USUAL_QUALITY * _USUAL_READINGS) / (leans @ leans + _USUAL_READINGS), 0.01)
        # Midway between its mean readings of the two classes.
        middle = mean + min(quality, 1) * deviation * (0.5 - share) / np.sqrt(share * (1 - share))
        size = np.sqrt(((readings - middle) ** 2).mean())
        agreement = min(quality * _leans(probability(ours[known]))[1].std(), 1)
        boldness = np.clip(size / _USUAL_SIZE, 1, 2)  # no bolder teacher was among those that the constants are from
        trust = (agreement / _USUAL_AGREEMENT) ** constants.agreement / boldness**constants.boldness
        scale = float(constants.teacher * trust / size)
        return cls(float(1 / (1 + constants.deference * trust)), scale, float(-scale * middle))

    def added(self, ours: Floats, readings: Floats) -> Floats:
        return np.where(np.isnan(readings), ours, self.own * ours + self.scale * readings + self.offset)

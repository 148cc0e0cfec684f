"""The 95% interval of a proportion."""

from math import sqrt
from statistics import NormalDist

Z_95 = NormalDist().inv_cdf(0.975)


def wilson_interval(successes: float, count: float) -> list[float]:
    if not count:
        return [0.0, 1.0]
    centre = successes + Z_95**2 / 2
    reach = Z_95 * sqrt(successes * (count - successes) / count + Z_95**2 / 4)
    return [min(1.0, max(0.0, (centre + side * reach) / (count + Z_95**2))) for side in (-1, 1)]

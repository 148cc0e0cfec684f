"""Which differences between two shares are more than chance: exact tests, with false discoveries controlled."""

from typing import NamedTuple

import numpy as np

from polcli.arrays import Bools, Floats, Ints

FALSE_DISCOVERIES = 0.03
WORSE = 0.8  # the part of that which is spent on what got worse


class Counts(NamedTuple):
    """For each thing that is tested: how many reviews are bad, and of how many, recently and before."""

    recent_bad: Ints
    recent: Ints
    earlier_bad: Ints
    earlier: Ints

    @property
    def excess(self) -> Floats:
        """The recent bad reviews, less those that the earlier share would give."""
        return self.recent_bad - self.recent * self.earlier_bad / np.maximum(self.earlier, 1)


def p_values(counts: Counts) -> tuple[Floats, Floats]:
    """Fisher's, with each side weighted; and the least that each could have been, given its totals."""
    from scipy.special import gammaln  # SciPy's own test takes half a second to import

    def log_choose(size: Ints | int, chosen: Ints) -> Floats:
        return np.asarray(gammaln(size + 1) - gammaln(chosen + 1) - gammaln(size - chosen + 1))

    result = np.ones((2, len(counts.recent)))
    for test, (seen, recent, earlier_bad, earlier) in enumerate(zip(*(each.tolist() for each in counts), strict=True)):
        bad = seen + earlier_bad
        possible = np.arange(max(0, bad - earlier), min(bad, recent) + 1)
        logs = log_choose(recent, possible) + log_choose(earlier, bad - possible)
        chances = np.exp(logs - logs.max())
        chances /= chances.sum()
        result[0, test] = min(chances[possible >= seen].sum() / WORSE, chances[possible <= seen].sum() / (1 - WORSE), 1)
        result[1, test] = min(chances[-1] / WORSE, chances[0] / (1 - WORSE), 1)
    return result[0], result[1]


def discoveries(values: Floats, least: Floats) -> Bools:
    """Benjamini and Hochberg's. As Tarone showed, a test with too few reviews ever to pass need not be counted."""
    sizes = np.arange(1, len(values) + 2)
    size = sizes[np.searchsorted(np.sort(least), FALSE_DISCOVERIES / sizes, side="right") <= sizes][0]
    counted = np.where(least <= FALSE_DISCOVERIES / size, values, 1)
    ordered = np.sort(counted)
    passing = ordered[ordered <= FALSE_DISCOVERIES * np.minimum(sizes[:-1], size) / size]
    return counted <= passing.max(initial=-1)

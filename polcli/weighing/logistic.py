"""Log odds, and logistic regression on a few columns. SciPy has both, but takes longer to import than they to run."""

import numpy as np

from polcli.arrays import Floats

_MOST_STEPS = 50
_LONGEST_STEP = 2.0


def probability(log_odds: Floats) -> Floats:
    return (1 + np.tanh(log_odds / 2)) / 2


def log_odds_of(share: float) -> float:
    return float(np.log(share / (1 - share)))


def regress(columns: Floats, targets: Floats, means: Floats, precisions: Floats, counts: Floats | float = 1) -> Floats:
    """The likeliest weights under a normal prior. Targets run from 0 to 1, and each row stands for `counts` rows."""
    weights = means.astype(np.float64)
    for _ in range(_MOST_STEPS):
        chances = probability(columns @ weights)
        slopes = (counts * (targets - chances)) @ columns - precisions * (weights - means)
        curvature = columns.T * (counts * chances * (1 - chances)) @ columns + np.diag(precisions)
        step = np.linalg.solve(curvature, slopes)
        # Newton's method overshoots from afar, so no step moves the typical row by much.
        reach = float(np.sqrt(((columns @ step) ** 2).sum() / max(len(columns), 1)))
        weights += step / max(1, reach / _LONGEST_STEP)
        if reach < 1e-6:
            break
    return weights


def regress_freely(columns: Floats, targets: Floats) -> Floats:
    """With no prior. Platt's smoothing keeps the weights finite when the classes are cleanly apart."""
    width = columns.shape[1]
    return regress(columns, (targets * len(targets) + 1) / (len(targets) + 2), np.zeros(width), np.full(width, 1e-6))

"""What every training method returns, and the calibration that they share."""

from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from polcli.arrays import Floats


class TeacherScale(NamedTuple):
    """How a teacher's log odds become evidence."""

    scale: float = 0.0
    offset: float = 0.0

    def evidence(self, log_odds: Floats) -> Floats:
        return np.nan_to_num(self.scale * log_odds + self.offset)


class Fit(NamedTuple):
    scores: Floats  # log odds for each record of the pool
    weights: Floats
    bias: float
    praise: float = 0.0  # the weights of the rules' tally
    blame: float = 0.0
    teaching: TeacherScale = TeacherScale()


def logistic_weights(columns: Floats, targets: Floats) -> Floats:
    """Logistic regression on a few columns, for targets from 0 to 1."""
    # Platt's smoothing keeps the weights finite when the classes are cleanly apart.
    targets = (targets * len(targets) + 1) / (len(targets) + 2)
    scales = np.sqrt((columns**2).mean(axis=0)) + 1e-9
    columns = columns / scales

    def cost(weights: Floats) -> tuple[float, Floats]:
        odds = (columns * weights).sum(axis=1)
        slopes = (columns * (expit(odds) - targets)[:, None]).mean(axis=0)
        return float((np.logaddexp(0, odds) - targets * odds).mean()), slopes

    return np.asarray(minimize(cost, np.zeros(columns.shape[1]), jac=True, method="L-BFGS-B").x / scales)

"""Let the user's labels correct the weights of the evidence, however they were chosen."""

import numpy as np

from polcli.arrays import Bools, Floats, Ints
from polcli.weighing.logistic import probability, regress

_PRECISION = 10.0  # of each weight before any label is seen: give or take 0.3
_FEWEST_TO_TEST = 100
_MOST_STANDARD_ERRORS = 3.0
_LEAST_AGREEMENT = 2 / 3


def has_both_classes(labels: Floats | None) -> bool:
    return labels is not None and bool((labels > 0).any() and (labels < 0).any())


def is_fair_sample(guesses: Floats, labels: Floats) -> bool:
    """Whether the labelled records look like a random draw. Corrections and the least certain records don't."""
    is_labelled = ~np.isnan(labels)
    leans, count = np.tanh(guesses / 2), is_labelled.sum()
    is_typical = abs(leans[is_labelled].mean() - leans.mean()) <= _MOST_STANDARD_ERRORS * leans.std() / np.sqrt(count)
    agrees = (guesses * labels > 0).sum() >= _LEAST_AGREEMENT * (np.abs(labels) > 0).sum()
    return bool(count >= _FEWEST_TO_TEST and is_typical and agrees)


def weigh_by_labels(columns: Floats, guesses: Floats, labels: Floats, is_drawn: Bools, folds: Ints) -> Floats:
    """Log odds, each corrected by the labels but its own fold's. A label is 1, -1, 0 for neutral, or NaN for none.

    The first column is the log odds so far, and the others may correct it. `guesses` are log odds that saw no label.
    """
    scores, unchanged = columns[:, 0].copy(), np.eye(columns.shape[1])[0]
    precisions = np.full(len(unchanged), _PRECISION)
    if has_both_classes(labels) and is_fair_sample(guesses, labels):
        counted = np.abs(labels) > 0
    elif is_drawn.any():  # by their log odds alone, which misleads no regression on those
        counted = is_drawn & (labels != 0)
    elif has_both_classes(labels):
        counted = labels != 0  # every other record counts with its own probability, and so resists the change
    else:
        return scores  # one class alone says nothing of where the other begins
    targets = np.where(np.isnan(labels), probability(scores), (labels + 1) / 2)
    folds = np.where(np.isnan(labels), -1, folds)
    for fold in np.unique(folds):
        rows = counted & ((folds != fold) | np.isnan(labels))
        scores[folds == fold] = columns[folds == fold] @ regress(columns[rows], targets[rows], unchanged, precisions)
    return scores

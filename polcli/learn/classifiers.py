"""The papers' learners: a linear SVM, and a maximum entropy bootstrap."""

import warnings
from collections.abc import Callable

import numpy as np
from scipy import sparse
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from sklearn.svm import LinearSVC

from polcli.arrays import Floats, Ints
from polcli.learn.fit import Fit, logistic_weights

Learner = Callable[[sparse.csr_array, Floats, int], tuple[Floats, float]]

MAXENT_C = 10.0
MAXENT_STEP = 0.01
_MAXENT_ITERATIONS = 15  # each round starts from the last one's weights


def svm(matrix: sparse.csr_array, signs: Floats, seed: int) -> tuple[Floats, float]:
    rows = np.flatnonzero(signs)
    model = LinearSVC(loss="hinge", C=1.0, random_state=seed % 2**32).fit(matrix[rows], signs[rows])
    return model.coef_[0], float(model.intercept_[0])


def maxent(matrix: sparse.csr_array, signs: Floats, seed: int) -> tuple[Floats, float]:
    """Add the surest 1% each round until none is left, in the proportions of the first training set."""
    signs = signs.copy()
    share = (signs > 0).sum() / np.count_nonzero(signs)
    model = LogisticRegression(C=MAXENT_C, warm_start=True, max_iter=_MAXENT_ITERATIONS)
    while True:
        rows, rest = np.flatnonzero(signs), np.flatnonzero(signs == 0)
        model.fit(matrix[rows], signs[rows])
        if not len(rest):
            return model.coef_[0], float(model.intercept_[0])
        rest = rest[np.argsort(-model.decision_function(matrix[rest]), kind="stable")]
        added = min(len(rest), max(1, round(MAXENT_STEP * len(signs))))
        positives = int(np.clip(round(share * (len(rows) + added)) - (signs > 0).sum(), 0, added))
        signs[rest[:positives]] = 1
        signs[rest[len(rest) - added + positives :]] = -1


def fit_classifier(
    learner: Learner, matrix: sparse.csr_array, signs: Floats, folds: Ints, out_of_fold: bool, seed: int
) -> Fit:
    """Margins become log odds by a slope that is fitted on held-out records: every fold, or else just one."""

    def learn(rows: Ints) -> tuple[Floats, float]:
        classes = np.unique(signs[rows][signs[rows] != 0])
        if len(classes) < 2:
            return np.zeros(matrix.shape[1]), float(classes.sum())
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            return learner(matrix[rows], signs[rows], seed)

    weights, bias = learn(np.arange(len(signs)))
    margins = matrix @ weights + bias
    held_out = np.full(len(signs), np.nan)
    for fold in np.unique(folds) if out_of_fold else [0]:
        fold_weights, fold_bias = learn(np.flatnonzero(folds != fold))
        held_out[folds == fold] = matrix[folds == fold] @ fold_weights + fold_bias
    judged = (signs != 0) & ~np.isnan(held_out)
    slope = max(logistic_weights(held_out[judged, None], (signs[judged] + 1) / 2)[0], 0.1) if judged.any() else 1.0
    return Fit(slope * (held_out if out_of_fold else margins), slope * weights, slope * bias)

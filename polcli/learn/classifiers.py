"""The papers' learners: a linear SVM, and a maximum entropy bootstrap."""

import warnings
from collections.abc import Callable

import numpy as np
from scipy import sparse
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from sklearn.svm import LinearSVC

from polcli.arrays import Floats, Ints
from polcli.learn.fit import Fit
from polcli.weighing.logistic import regress_freely

Learner = Callable[[sparse.csr_array, Floats, int], tuple[Floats, float]]

MAXENT_STEP = 0.01
MAXENT_REACH = 0.5  # the share of the unselected records that is added in the end; the rest are mostly guesses
_MAXENT_ITERATIONS = 15  # each round starts from the last one's weights
_MAXENT_LAST_ITERATIONS = 100
_CONTRAST_SMOOTHING = 2.0
_LEAST_CONTRAST = 0.15


def svm(matrix: sparse.csr_array, signs: Floats, seed: int) -> tuple[Floats, float]:
    rows = np.flatnonzero(signs)
    model = LinearSVC(loss="hinge", random_state=seed % 2**32).fit(matrix[rows], signs[rows])
    return model.coef_[0], float(model.intercept_[0])


def maxent(matrix: sparse.csr_array, signs: Floats, seed: int) -> tuple[Floats, float]:
    """Each round, add the surest 1% of the records, in the proportions of the first training set."""
    scales = _class_contrast(matrix, signs)
    matrix = (matrix @ sparse.diags_array(scales)).tocsr()
    signs = signs.copy()
    positives, size = int((signs > 0).sum()), int(np.count_nonzero(signs))
    share, last_size = positives / size, size + int(MAXENT_REACH * (len(signs) - size))
    model = LogisticRegression(class_weight="balanced", warm_start=True, max_iter=_MAXENT_ITERATIONS)
    while size < last_size:
        rows, rest = np.flatnonzero(signs), np.flatnonzero(signs == 0)
        model.fit(matrix[rows], signs[rows])
        rest = rest[np.argsort(-model.decision_function(matrix)[rest], kind="stable")]
        added = min(last_size - size, max(1, round(MAXENT_STEP * len(signs))))
        new_positives = round(share * (size + added)) - positives
        signs[rest[:new_positives]] = 1
        signs[rest[len(rest) - added + new_positives :]] = -1
        positives, size = positives + new_positives, size + added
    rows = np.flatnonzero(signs)
    model.set_params(max_iter=_MAXENT_LAST_ITERATIONS).fit(matrix[rows], signs[rows])
    return model.coef_[0] * scales, float(model.intercept_[0])


def _class_contrast(matrix: sparse.csr_array, signs: Floats) -> Floats:
    """How well each feature parts the first training set. Scaling by it keeps later rounds from drifting to a topic."""
    counts = np.array([np.bincount(matrix[signs == sign].indices, minlength=matrix.shape[1]) for sign in (1, -1)])
    sizes = np.maximum(counts.sum(axis=1, keepdims=True), 1)
    positive, negative = counts * (sizes.mean() / sizes) + _CONTRAST_SMOOTHING
    return np.asarray(_LEAST_CONTRAST + np.abs(np.log(positive / negative)))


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
    slope = max(regress_freely(held_out[judged, None], (signs[judged] + 1) / 2)[0], 0.1) if judged.any() else 1.0
    return Fit(slope * (held_out if out_of_fold else margins), slope * weights, slope * bias)

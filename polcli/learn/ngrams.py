"""Two linear learners over n-grams, each fitted for every fold at once."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from polcli.arrays import Bools, Floats, Ints

PENALTY = 0.5


class Linear(NamedTuple):
    """A model for each fold, which never saw that fold."""

    weights: Floats  # a column for each fold
    biases: Floats
    held_out: Floats  # each document's prediction by its fold's model

    def predict(self, matrix: sparse.csr_array, folds: Ints) -> Floats:
        return _own_column(matrix @ self.weights + self.biases, folds)


def _own_column(columns: Floats, folds: Ints) -> Floats:
    return columns[np.arange(len(folds)), folds].astype(np.float64)


class Design:
    """A matrix stored both by row and by column, since SciPy multiplies twice as fast by column."""

    def __init__(self, matrix: sparse.csr_array, folds: Ints) -> None:
        self.matrix, self.transposed, self.folds = matrix.tocsc(), matrix.T, folds

    def trains(self, usable: Bools) -> Floats:
        """For each document and fold, 1 if that fold's model learns from it."""
        return ((self.folds[:, None] != np.arange(self.folds.max() + 1)) & usable[:, None]).astype(np.float32)


def cross_bayes(design: Design, chances: Floats, usable: Bools, smoothing: float) -> Linear:
    """Naive Bayes: an n-gram weighs the log of how much more the positive documents use it than the negative."""
    trains = design.trains(usable)
    positives = trains * chances.astype(np.float32)[:, None]
    praise, blame = np.hsplit(design.transposed @ np.hstack([positives, trains - positives]), 2)
    totals = praise.sum(axis=0, dtype=np.float64) + 1, blame.sum(axis=0, dtype=np.float64) + 1
    # As if each n-gram had also been used in `smoothing` documents that say nothing.
    unit = smoothing * float(design.matrix.data.mean(dtype=np.float64)) / sum(totals)
    weights = np.log(praise / np.float32(totals[0]) + np.float32(unit))
    weights -= np.log(blame / np.float32(totals[1]) + np.float32(unit))
    return Linear(weights, np.zeros(trains.shape[1]), _own_column(design.matrix @ weights, design.folds))


def cross_ridge(design: Design, chances: Floats, usable: Bools, steps: int) -> Linear:
    """Ridge regression on 2 * chance - 1, shifted so that 0 is midway between the classes, whatever their sizes."""
    trains = design.trains(usable)
    sizes = np.maximum(trains.sum(axis=0), 1)

    def centred(columns: Floats) -> Floats:
        """Centring on each fold's training documents takes the place of an intercept."""
        return np.asarray((columns - (columns * trains).sum(axis=0) / sizes) * trains)

    def dot(left: Floats, right: Floats) -> Floats:
        return np.asarray(np.einsum("ij,ij->j", left, right)) + np.float32(1e-30)

    # Conjugate gradients on the weights, which are tracked as mixtures of documents: those arrays are far smaller.
    residual = centred((2 * chances - 1).astype(np.float32)[:, None])
    image = design.matrix @ (design.transposed @ residual)
    direction, direction_image = residual.copy(), image.copy()
    mixture, predictions = np.zeros_like(residual), np.zeros_like(residual)
    size = dot(residual, image)
    for step in range(steps):
        change = centred(direction_image) + PENALTY * direction
        rate = size / dot(change, direction_image)
        mixture += rate * direction
        predictions += rate * direction_image
        if step == steps - 1:
            break
        residual -= rate * change
        image = design.matrix @ (design.transposed @ residual)
        size, last_size = dot(residual, image), size
        direction = residual + size / last_size * direction
        direction_image = image + size / last_size * direction_image
    classes = (trains * (part[:, None] + 1e-9) + 1e-30 for part in (chances, 1 - chances))
    biases = -np.mean([np.average(predictions, axis=0, weights=members) for members in classes], axis=0)
    return Linear(design.transposed @ mixture, biases, _own_column(predictions + biases, design.folds))

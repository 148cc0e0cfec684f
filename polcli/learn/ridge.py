"""Ridge regression for every fold at once, by conjugate gradients."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from polcli.arrays import Bools, Floats, Ints

PENALTY = 0.5
STEPS = 8


class Ridge(NamedTuple):
    held_out: Floats  # each document's prediction by the model that never saw its fold, less the mean target
    weights: Floats  # the mean of the folds' models
    bias: float


class Design:
    """A matrix stored both by row and by column, since SciPy multiplies twice as fast by column."""

    def __init__(self, matrix: sparse.csr_array) -> None:
        self.matrix, self.transposed = matrix.tocsc(), matrix.T


def cross_ridge(design: Design, targets: Floats, usable: Bools, folds: Ints, steps: int = STEPS) -> Ridge:
    trains = ((folds[:, None] != np.arange(folds.max() + 1)) & usable[:, None]).astype(np.float32)
    sizes = np.maximum(trains.sum(axis=0), 1)

    def centred(columns: Floats) -> Floats:
        """Centring on each fold's training documents takes the place of an intercept."""
        return np.asarray((columns - (columns * trains).sum(axis=0) / sizes) * trains)

    def dot(left: Floats, right: Floats) -> Floats:
        return np.asarray(np.einsum("ij,ij->j", left, right)) + np.float32(1e-30)

    # Conjugate gradients on the weights, which are tracked as mixtures of documents: those arrays are far smaller.
    residual = centred(targets.astype(np.float32)[:, None])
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
    # Measured from each fold's mean, since a fold's mean target leans against the documents that it lacks.
    means = (predictions * trains).sum(axis=0) / sizes
    held_out = (predictions - means)[np.arange(len(folds)), folds]
    return Ridge(held_out.astype(np.float64), design.transposed @ mixture.mean(axis=1), -float(means.mean()))

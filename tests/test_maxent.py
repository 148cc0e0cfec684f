"""The maximum entropy bootstrap."""

import numpy as np
from scipy import sparse
from shell import REVIEWS, run
from sklearn.linear_model import LogisticRegression

from polcli.learn import classifiers


def collection():
    """Features 0 and 1 mark the first training set; 2 and 3 stand beside them only in unselected records."""
    kinds = [([0], 1, 20), ([1], -1, 10), ([0, 2], 0, 60), ([1, 3], 0, 30), ([2], 0, 50), ([3], 0, 30)]
    rows = [np.isin(range(4), features) for features, _, count in kinds for _ in range(count)]
    return sparse.csr_array(np.array(rows, dtype=float)), np.repeat(*np.array([kind[1:] for kind in kinds]).T) * 1.0


def test_learns_features_that_the_selection_never_saw():
    matrix, signs = collection()
    before = signs.copy()
    weights, _ = classifiers.maxent(matrix, signs, 0)
    assert np.sign(weights).tolist() == [1, -1, 1, -1]
    assert (signs == before).all()


def test_adds_one_percent_a_round_at_the_first_ratio_with_warm_starts(monkeypatch):
    rounds = []

    class Watched(LogisticRegression):
        def fit(self, matrix, signs):
            rounds.append((len(signs), (signs > 0).sum(), self.warm_start and hasattr(self, "coef_")))
            return super().fit(matrix, signs)

    monkeypatch.setattr(classifiers, "LogisticRegression", Watched)
    classifiers.maxent(*collection(), 0)
    assert rounds == [(size, round(size * 2 / 3), size > 30) for size in [*range(30, 115, 2), 115]]


def test_the_saved_model_gives_the_labels_of_the_pipe(tmp_path):
    pipe = f"pol-ppr '{REVIEWS}' | pol-select --fraction 0.3 | pol-train --method maxent --save-model m"
    records = run(pipe, cwd=tmp_path).records
    assert np.mean([r["pol_label"] == r["gold"] for r in records if r["gold"] != "neutral"]) > 0.65
    predicted = run(f"pol-predict --model m '{REVIEWS}'", cwd=tmp_path).column("pol_label")
    assert predicted == [record["pol_label"] for record in records]

"""Make the English tagger's weights. Usage: python -m tools.train_tagger TRAIN.conllu.gz FOLDER"""

import sys
from pathlib import Path

import numpy as np
from scipy import sparse
from sklearn.linear_model import SGDClassifier

from polcli.text.language import language
from polcli.text.markup import BREAK_MARK
from polcli.text.spelling import words_of
from polcli.text.tagger import TAGS, WINDOW, features, windows
from tools.treebank import Sentence, read_treebank

PENALTY = 1e-6
EPOCHS = 8
LOWER_CASE_WEIGHT = 0.3  # many reviews have no capitals
# The columns of `features` that a neighbour contributes: word, shape, and the suffixes of two and three bytes.
NEIGHBOUR_COLUMNS = [0, 1, 3, 4]


def join_hyphens(sentence: Sentence) -> Sentence:
    """The treebank has "well - made" where the tokeniser gives "well- made"."""
    tokens: list[str] = []
    tags = []
    for token, tag in zip(*sentence, strict=True):
        if token == "-" and tokens and tokens[-1].isalnum():
            tokens[-1] += token
        else:
            tokens.append(token)
            tags.append(tag)
    return tokens, tags


def main(treebank: Path, output: Path) -> None:
    sentences = read_treebank(treebank)
    copies = [(sentence, 1.0) for sentence in sentences]
    copies += [
        (([t.lower() for t in tokens], tags), LOWER_CASE_WEIGHT) for tokens, tags in map(join_hyphens, sentences)
    ]
    numbers = {BREAK_MARK: 0}
    types, row_weights = [0], []
    gold: list[int] = []
    for (tokens, tags), weight in copies:
        types += [numbers.setdefault(token, len(numbers)) for token in tokens] + [0]
        gold += map(TAGS.index, tags)
        row_weights += [weight] * len(tags)
    spellings = list(numbers)
    hashes = features(spellings, words_of(spellings, language("en"), lambda words: set()))
    keys, rows = np.unique(hashes, return_inverse=True)
    around = windows(np.array(types), np.flatnonzero(types)).T
    columns = np.hstack(
        [
            (rows if step == 0 else rows[:, NEIGHBOUR_COLUMNS])[around[place]] * len(WINDOW) + place
            for place, step in enumerate(WINDOW)
        ]
    ).astype(np.int32)
    matrix = sparse.csr_matrix(
        (np.ones(columns.size), columns.ravel(), np.arange(0, columns.size + 1, columns.shape[1], dtype=np.int32)),
        shape=(len(gold), len(keys) * len(WINDOW)),
    )
    svm = SGDClassifier(
        alpha=PENALTY,
        learning_rate="constant",
        eta0=0.02,
        average=True,
        fit_intercept=False,
        max_iter=EPOCHS,
        tol=None,
        random_state=0,
    )
    weights = svm.fit(matrix, gold, sample_weight=row_weights).coef_.T.reshape(len(keys), len(WINDOW), len(TAGS))
    weights = np.round(weights * 63 / np.abs(weights).max()).astype(np.int8)
    # Every word stays, since the list also tells "good" from "god" in "goooood".
    kept = np.union1d(np.flatnonzero(weights.any(axis=(1, 2))), rows[:, 0])
    np.save(output / "features.npy", keys[kept])
    np.save(output / "weights.npy", weights[kept])
    print(f"{output}: {len(kept)} features")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))

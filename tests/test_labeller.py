import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer
from sklearn.utils import estimator_checks

import polcli

NEW = ["Useless rubbish, avoid.", "Superb kettle, I love it.", "It is okay, not great.", ""]


@pytest.fixture(scope="module")
def texts(reviews):
    return [record["text"] for record in reviews]


@pytest.fixture(scope="module")
def fitted(texts):
    return polcli.Labeller().fit(texts)


@pytest.mark.parametrize(
    "check",
    [
        "check_estimator_cloneable",
        "check_estimator_repr",
        "check_estimator_tags_renamed",
        "check_valid_tag_types",
        "check_mixin_order",
        "check_no_attributes_set_in_init",
        "check_parameters_default_constructible",
        "check_do_not_raise_errors_in_init_or_set_params",
        "check_get_params_invariance",
        "check_set_params",
        "check_estimators_unfitted",
    ],
)
def test_the_estimator_checks_that_need_no_matrix(check):
    getattr(estimator_checks, check)("Labeller", polcli.Labeller())


@pytest.mark.parametrize(
    "check",
    [
        "check_fit_score_takes_y",
        "check_estimators_fit_returns_self",
        "check_estimators_overwrite_params",
        "check_estimators_pickle",
        "check_pipeline_consistency",
        "check_fit_idempotent",
        "check_fit_check_is_fitted",
        "check_dict_unchanged",
        "check_dont_overwrite_parameters",
        "check_methods_subset_invariance",
        "check_methods_sample_order_invariance",
    ],
)
def test_the_estimator_checks_that_fit_with_texts_for_their_matrix(monkeypatch, texts, check):
    class Text(str):
        def __int__(self):
            return 0  # some checks make a y of X, which `alternating` replaces

    def as_texts(estimator, matrix, *others, **named):
        return np.array(list(map(Text, texts[: len(matrix)])), dtype=object)[:, None]

    def alternating(estimator, y):
        return np.arange(len(y)) % 2

    monkeypatch.setattr(estimator_checks, "_enforce_estimator_tags_X", as_texts)
    monkeypatch.setattr(estimator_checks, "_enforce_estimator_tags_y", alternating)
    getattr(estimator_checks, check)("Labeller", polcli.Labeller())


def test_it_gives_the_commands_labels(fitted, trained):
    assert fitted.labels_.tolist() == [record["pol_label"] for record in trained[0]]
    expected = polcli.predict(polcli.load_model(trained[1]), NEW[:3])
    assert fitted.classes_.tolist() == ["negative", "positive"]
    assert fitted.predict(NEW[:3]).tolist() == [record["pol_label"] for record in expected]
    assert fitted.predict_proba(NEW[:3])[:, 1] == pytest.approx([record["pol_prob"] for record in expected], abs=1e-5)


def test_a_text_with_no_evidence_gets_the_share_of_training(fitted):
    assert fitted.predict([""]).tolist() == ["positive"]
    assert fitted.predict_proba([""])[0] == pytest.approx([0.39, 0.61], abs=0.03)


def test_it_pickles_after_use(fitted):
    before = fitted.predict_proba(NEW)
    assert (pickle.loads(pickle.dumps(fitted)).predict_proba(NEW) == before).all()


def test_three_way(texts):
    labeller = polcli.Labeller(three_way=True).fit(texts)
    assert labeller.classes_.tolist() == ["mixed", "negative", "positive"]
    assert labeller.predict(NEW[:3]).tolist() == ["negative", "positive", "mixed"]
    assert labeller.predict_proba(NEW).sum(axis=1) == pytest.approx(1)
    assert labeller.predict_proba(NEW[:3]).argmax(axis=1).tolist() == [1, 2, 0]


def test_in_a_pipeline_with_the_users_own_classes(reviews):
    frame = pd.DataFrame(reviews).rename(columns={"text": "review"})
    y = (frame["gold"] == "positive").astype(int)
    pipeline = make_pipeline(FunctionTransformer(lambda table: table[["review"]]), polcli.Labeller())
    assert cross_val_score(pipeline, frame, y, cv=2, scoring="roc_auc").min() > 0.95
    search = GridSearchCV(polcli.Labeller(text_field="review"), {"seed": [0, 1]}, cv=2).fit(frame, y)
    assert search.best_score_ > 0.9
    assert search.predict(pd.DataFrame({"review": NEW[:2]})).tolist() == [0, 1]


def test_none_is_an_unlabelled_text(fitted, texts, reviews):
    assert clone(fitted).fit(texts, [None] * 400).labels_.tolist() == fitted.labels_.tolist()
    gold = [record["gold"] for record in reviews]
    assert np.mean(clone(fitted).fit_predict(texts, gold[:200] + [None] * 200)[200:] == gold[200:]) > 0.9


def test_bad_calls(texts):
    for arguments, word in [(("one text",), "list of texts"), ((texts, [1, 0]), "2 labels for 400")]:
        with pytest.raises(polcli.UsageError, match=word):
            polcli.Labeller().fit(*arguments)
    with pytest.raises(polcli.InputError, match="no label"):
        polcli.Labeller().fit(texts[:2], ["spam", "ham"])


def test_the_other_settings_hold_beside_labels(texts, reviews):
    labels = polcli.Labeller(ratio=0.3).fit(texts, [record["gold"] for record in reviews[:20]] + [None] * 380).labels_
    assert np.mean(labels == "positive") == pytest.approx(0.3, abs=0.01)

import random

import numpy as np
import pytest
from shell import DATA, REVIEWS, run
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.svm import LinearSVC
from synthetic import accuracy, synthetic_reviews

import polcli
from polcli.learn import sampling
from polcli.text.language import language

PIPE = "pol-tag | pol-score --weight | pol-select --per-class 100 | pol-train"


def positive_share(records):
    return np.mean([record["pol_label"] == "positive" for record in records])


def test_learning_finds_the_words_that_the_lexicon_lacks():
    reviews = synthetic_reviews(600)
    assert accuracy(run("pol-score", reviews).records) < 0.8
    assert accuracy(run(PIPE, reviews).records) > 0.95


def test_pol_label_is_the_pipe_of_defaults_and_the_api(trained, reviews):
    assert run("pol-tag | pol-score | pol-select | pol-train", reviews).records == trained[0]
    assert polcli.label(reviews).records == trained[0]


def test_no_label_reaches_a_label_free_run(trained, reviews):
    records = polcli.label([record | {"gold": "negative", "stars": 1} for record in reviews]).records
    assert [r["pol_score"] for r in records] == [r["pol_score"] for r in trained[0]]


@pytest.mark.parametrize("share", [0, 0.1, 0.3, 0.9, 1])
def test_the_share_is_found_with_no_labels(share):
    reviews = synthetic_reviews(800, share)
    records = polcli.train(polcli.select(polcli.score(reviews), per_class=100)).records
    assert positive_share(records) == pytest.approx(np.mean([r["gold"] == "positive" for r in reviews]), abs=0.05)


def test_a_known_share_mends_a_domain_that_the_lexicon_misreads():
    """These patients tell mostly of their illness, whatever they think of the cure. 76% are content."""
    assert accuracy(run(f"pol-label --ratio 0.76 '{DATA}/medicines.jsonl'").records) > 0.76


def test_a_given_ratio_is_kept(reviews):
    assert positive_share(polcli.label(reviews, ratio=0.25).records) == pytest.approx(0.25, abs=0.01)


def test_a_scorer_that_contradicts_the_lexicon_is_believed():
    scored = [r | {"pol_score": -r["pol_score"]} for r in polcli.score(synthetic_reviews(400))]
    learned = polcli.train(scored)
    assert accuracy(learned.records) < 0.05
    assert polcli.predict(learned.model, "The lid is excellent.")[0]["pol_label"] == "negative"


def test_a_topic_does_not_take_over():
    chance = random.Random(0)
    topics = [[f"{letter}word{number}" for number in range(30)] for letter in "ab"]
    reviews = synthetic_reviews(600)
    for review in reviews:  # the topic leans with the class, so a learner is tempted
        topic = topics[(review["gold"] == "positive") == (chance.random() < 0.6)]
        review["text"] += " It is the " + " of the ".join(chance.choices(topic, k=12))
    assert accuracy(polcli.label(reviews).records) > 0.85


def test_text_with_no_known_word_has_no_label(reviews):
    strangers = ["これは素晴らしい。", "Очень плохой товар!", "Очень плохой чайник!", "", None, "123 ..."]
    learned = polcli.label([*reviews, *strangers])
    for records in (learned.records[len(reviews) :], polcli.predict(learned.model, strangers)):
        assert [(r["pol_label"], r["pol_prob"], r["pol_score"]) for r in records] == [(None, None, 0)] * len(strangers)


def test_three_way(reviews):
    learned = polcli.label(reviews, three_way=True)
    texts = ["Superb kettle, I love it.", "Useless rubbish, avoid.", "It is okay, not great."]
    assert [r["pol_label"] for r in polcli.predict(learned.model, texts)] == ["positive", "negative", "mixed"]


def test_too_few_reviews_keep_the_scorers_labels_and_the_old_model(tmp_path, reviews):
    (tmp_path / "old.model").write_text("old")
    result = run("pol-label --force --save-model old.model", reviews[:20], tmp_path)
    assert result.column("pol_label") == run("pol-score", reviews[:20]).column("pol_label")
    assert "too few" in result.err
    assert (tmp_path / "old.model").read_text() == "old"


def test_the_svm_is_scikit_learns_on_tf_idf_of_stems(reviews):
    few = polcli.select(polcli.score(polcli.tag(reviews[:45])), per_class=12)
    words = [" ".join(r["pol_tokens"]).lower().split() for r in few]
    plain = [r | {"pol_tokens": [" ".join(filter(str.isalpha, w))]} for r, w in zip(few, words, strict=True)]
    stem = language("en").stem
    matrix = TfidfVectorizer(analyzer=lambda r: map(stem, r["pol_tokens"][0].split())).fit_transform(plain)
    chosen = [index for index, r in enumerate(plain) if r["pol_selected"]]
    svm = LinearSVC(loss="hinge").fit(matrix[chosen], [plain[index]["pol_selected"] for index in chosen])
    ours = [r["pol_score"] for r in polcli.train(plain, method="svm", features="unigrams").records]
    assert np.corrcoef(ours, svm.decision_function(matrix))[0, 1] > 0.999


@pytest.mark.parametrize(
    ("features", "has", "lacks"),
    [
        ("top2000", {"lid", "zorpi"}, {"the", ".", "is zorpi"}),
        ("adj600", {"terribl"}, {"lid", "the"}),
        ("lexicon", {"terribl"}, {"zorpi", "lid"}),
        ("unigrams", {"the", ".", "zorpi"}, {"is zorpi"}),
        ("bigrams", {"zorpi", "is zorpi", "zorpi ."}, set()),
    ],
)
def test_feature_sets(features, has, lacks):
    model = polcli.train(polcli.score(synthetic_reviews(200)), method="svm", features=features).model
    assert has <= set(model["en"].feature_names)
    assert not lacks & set(model["en"].feature_names)


def test_records_beyond_the_sample_are_labelled_by_the_model(monkeypatch):
    monkeypatch.setattr(sampling, "MOST_POOL_RECORDS", 300)
    learned = polcli.label(synthetic_reviews(900))
    assert learned.model["en"].trained_on["records"] == 300
    assert accuracy(learned.records) > 0.95


def test_one_class_is_an_error_for_the_svm_and_writes_no_model(tmp_path):
    result = run("pol-score -q | pol-train --method svm --save-model m", ["good pan", "good pot"], tmp_path)
    result.assert_fails(1, "0 negative")
    assert list(tmp_path.iterdir()) == []


def test_the_same_input_gives_the_same_model(tmp_path, trained):
    run(f"split -l 7 '{REVIEWS}' part && pol-label part* --jobs 2 --save-model again", cwd=tmp_path)
    assert (tmp_path / "again").read_bytes() == trained[1].read_bytes()

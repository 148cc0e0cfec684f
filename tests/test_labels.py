"""The user's labels add to the label-free run, however they were chosen."""

import random

import numpy as np
import pytest
from shell import DATA, read_jsonl, run
from synthetic import accuracy, synthetic_reviews

import polcli
from polcli.weighing.labels import is_fair_sample

CHOICES = {
    "none": lambda records: [],
    "ten": lambda records: records[:10],
    "corrections": lambda records: [r for r in records if r["pol_label"] != r["gold"]][:40],
    "the least certain": lambda records: sorted(records, key=lambda r: r["pol_confidence"])[:60],
    "one class": lambda records: [r for r in records if r["gold"] == "negative"][:100],
}


@pytest.fixture(scope="module")
def free(reviews):
    return polcli.label(reviews + read_jsonl((DATA / "medicines.jsonl").read_bytes())).records


def with_labels(records, chosen):
    texts = {record["text"] for record in chosen}
    return [{"text": r["text"], "gold": r["gold"], "fix": r["gold"] if r["text"] in texts else None} for r in records]


@pytest.mark.parametrize("choose", CHOICES.values(), ids=CHOICES)
def test_a_few_labels_do_no_harm(free, choose):
    assert accuracy(polcli.label(with_labels(free, choose(free)), labels="fix").records) >= accuracy(free) - 0.005


def test_only_a_random_draw_is_a_fair_sample(free):
    guesses = np.array([record["pol_score"] for record in free])

    def is_fair(chosen):
        signs = {"positive": 1, "negative": -1, None: np.nan}
        return is_fair_sample(guesses, np.array([signs[record["fix"]] for record in with_labels(free, chosen)]))

    wrong = [r for r in free if r["pol_label"] != r["gold"]]
    assert is_fair(free[::5])
    assert not is_fair(free[::50])
    assert not is_fair(wrong + free[::9])
    assert not is_fair([r for r in free if r["gold"] == "negative"] + free[::20])


def test_a_fair_sample_moves_the_threshold():
    """These writers mean faint praise as a complaint, which nothing but their labels shows."""
    reviews = synthetic_reviews(1500)
    scores = [record["pol_score"] for record in polcli.label(reviews).records]
    line = np.quantile(scores, 0.7)
    stern = [r | {"gold": "positive" if score > line else "negative"} for r, score in zip(reviews, scores, strict=True)]
    assert accuracy(polcli.label(with_labels(stern, stern[:400]), labels="fix").records[400:]) > 0.86


def test_labels_teach_words_that_nothing_else_could():
    chance, reviews = random.Random(0), synthetic_reviews(300)
    for _ in range(200):
        gold = chance.choice(["positive", "negative"])
        words = chance.sample([f"{gold[:2]}{letter}x" for letter in "abcdefghij"], 3)
        reviews.append({"text": " ".join(words), "gold": gold})
    assert accuracy(polcli.label(with_labels(reviews, reviews[300:400]), labels="fix").records[400:]) > 0.9


@pytest.mark.parametrize("step", [1, 20])
def test_no_record_is_judged_by_its_own_label(reviews, step):
    given = with_labels(reviews, reviews[::step])
    positive, negative = (
        polcli.label([given[0] | {"fix": label}, *given[1:]], labels="fix").records
        for label in ("positive", "negative")
    )
    assert positive[0]["pol_score"] == pytest.approx(negative[0]["pol_score"], abs=0.1)


@pytest.mark.parametrize("method", ["svm", "crossfit"])
def test_true_labels_give_out_of_fold_accuracy_even_with_copies(reviews, method):
    chance = random.Random(0)
    noise = [record | {"coin": chance.random() < 0.5} for record in reviews] * 2
    records = polcli.train(noise, method=method, labels="coin").records
    assert polcli.evaluate(records, gold="coin")["accuracy"] < 0.6
    assert accuracy(polcli.train(synthetic_reviews(300), method=method, labels="gold").records) > 0.97


@pytest.mark.parametrize("count", [2, 3, 30])
def test_labels_teach_a_collection_too_small_to_learn_from_otherwise(count):
    records = [{"text": f"{'zorp' if n % 2 else 'blarg'} w{n}x", "fix": bool(n % 2)} for n in range(count)]
    model = polcli.label(records, labels="fix").model
    assert np.isfinite(model["en"].weights).all()
    zorp, blarg = (record["pol_score"] for record in polcli.predict(model, ["zorp", "blarg"]))
    assert zorp > 0 > blarg or count < 30


def test_the_commands_take_corrections(free):
    given = with_labels(free, CHOICES["corrections"](free))
    labelled = run("pol-label --labels fix", given).records
    assert labelled == run("pol-train --labels fix", given).records == polcli.label(given, labels="fix").records
    assert accuracy(run("pol-train --labels fix --method svm", given).records) > 0.7
    run("pol-label --labels fixed", given).assert_fails(1, '"fixed"', "--labels")

"""The learner is the model of docs/method.md, and each of its parts does its job."""

import random

import numpy as np
import pytest
from scipy import sparse
from scipy.optimize import minimize
from scipy.special import expit, logit
from shell import DATA, read_jsonl
from sklearn.linear_model import LogisticRegression, Ridge
from synthetic import KNOWN_WORDS, THINGS, accuracy, synthetic_reviews

import polcli
from polcli.learn import crossfit, lesson, ngrams
from polcli.weighing.constants import FITTED
from polcli.weighing.logistic import regress
from polcli.weighing.teacher import Teaching
from polcli.weighing.weighing import prior_log_odds


def positive_share(records):
    return np.mean([record["pol_label"] == "positive" for record in records])


def plain_ngrams(matrix, rests, chances, known):
    """Naive Bayes's and ridge's evidence for the rows of `rests`, learned from the known rows of `matrix`."""
    unit = FITTED.smoothing * matrix[matrix > 0].mean()
    matrix, chances = matrix[known], chances[known]
    praise, blame = chances @ matrix, (1 - chances) @ matrix
    unit /= praise.sum() + blame.sum() + 2
    bayes = np.log(praise / (praise.sum() + 1) + unit) - np.log(blame / (blame.sum() + 1) + unit)
    ridge = Ridge(0.5).fit(matrix, 2 * chances - 1)
    middle = np.mean([np.average(ridge.predict(matrix), weights=part) for part in (chances, 1 - chances)])
    return rests @ bayes + FITTED.ridge * (ridge.predict(rests) - middle)


def plain_learner(sources):
    """The formulas of the manual, one fold at a time, with SciPy's optimiser and scikit-learn's ridge."""
    known, verdicts, signals = sources.known, sources.verdicts, sources.signals
    matrix, count = sources.design.matrix.toarray().astype(float), len(known)
    rows, folds = np.vstack([matrix, verdicts.matrix.toarray()]), np.append(sources.design.folds, verdicts.folds)
    praise, blame, spread = np.hstack([signals.tally, verdicts.tally])
    rules = (FITTED.praise * praise - FITTED.blame * blame) / spread

    def weigh(evidence):
        evidence = evidence * (40 / signals.sizes[known].mean()) ** FITTED.brevity
        own, rest, prior = evidence[:count], evidence[count:], 0
        for _ in range(10):
            prior = logit((expit(own[known] + prior).sum() + 1) / (known.sum() + 2))

        def cost(line):
            misfit = np.logaddexp(0, -verdicts.signs * (line[0] * (rest + prior) + line[1])).sum()
            return misfit / (1 + len(rest) / FITTED.verdicts) + 10 * (line[0] - 1) ** 2 + 2.5 * line[1] ** 2

        slope, shift = minimize(cost, [1, 0]).x
        return own + np.clip(prior + shift / slope, -3, 3)

    scores = weigh(rules)
    for _ in range(2):
        grams = np.zeros(len(rows))
        for fold in range(5):
            grams[folds == fold] = plain_ngrams(
                matrix, rows[folds == fold], expit(scores), known & (folds[:count] != fold)
            )
        share = expit(scores[known]).mean()
        size = 4 * share * (1 - share) * known.sum()
        weight = FITTED.ngrams * size / (size + FITTED.experience)
        scores = weigh(rules + weight * grams / (grams[:count][known].std() + 0.1) ** FITTED.evenness)
    return scores * known


def test_the_learner_is_the_model_of_the_manual(reviews, monkeypatch):
    seen = []
    monkeypatch.setattr(lesson, "crossfit", lambda *given: seen.append(given[0]) or crossfit.crossfit(*given))
    monkeypatch.setattr(crossfit, "ROUNDS", [20] * len(crossfit.ROUNDS))
    happier = [r for number, r in enumerate(reviews) if r["gold"] == "positive" or number % 2]
    scores = [record["pol_score"] for record in polcli.label(happier).records]
    assert len(seen[0].verdicts.signs) > 50
    assert scores == pytest.approx(plain_learner(seen[0]), abs=0.005)


def grumbling_reviews(count):
    """Everyone names a fault or two, as patients do, so the rules' zero is too low. A third also give a verdict."""
    chance, reviews = random.Random(0), []
    verdicts = {
        "positive": ["Highly recommend", "Worth every penny", "I would recommend it", "Cannot go wrong"],
        "negative": ["A waste of money", "Do not buy", "Never again", "Save your money"],
    }
    for number in range(count):
        gold = "positive" if chance.random() < 0.6 else "negative"
        praise = np.random.default_rng(number).binomial(6, 0.5 if gold == "positive" else 0.15)
        words = chance.sample(KNOWN_WORDS["positive"], praise) + chance.sample(KNOWN_WORDS["negative"], 6 - praise)
        sentences = [f"The {chance.choice(THINGS)} is {word}." for word in chance.sample(words, 6)]
        sentences += [chance.choice(verdicts[gold]) + "."] * (number % 3 == 0)
        reviews.append({"text": " ".join(sentences), "gold": gold})
    return reviews


def test_verdicts_place_the_threshold(monkeypatch):
    reviews = grumbling_reviews(900)
    placed = polcli.label(reviews).records
    monkeypatch.setattr(lesson, "constants_for", lambda lang: FITTED._replace(verdicts=0))
    assert accuracy(placed) > accuracy(polcli.label(reviews).records) + 0.08


@pytest.mark.parametrize("share", [0.05, 0.3, 0.8])
def test_the_share_is_recovered_from_likelihood_ratios(share):
    chance = np.random.default_rng(0)
    signs = np.where(chance.random(20_000) < share, 1, -1)
    assert expit(prior_log_odds(3 * chance.normal(1.5 * signs))) == pytest.approx(share, abs=0.01)


def test_regress_is_scikit_learns_logistic_regression():
    chance = np.random.default_rng(0)
    columns, counts = chance.normal(size=(200, 3)) * [1, 30, 0.1], chance.random(200)
    targets = chance.random(200) < expit(columns @ [2, 0.1, 0])
    expected = LogisticRegression(alpha=2.0, fit_intercept=False, tol=1e-10).fit(columns, targets, counts).coef_[0]
    assert regress(columns, targets * 1.0, np.zeros(3), np.full(3, 2.0), counts) == pytest.approx(expected, abs=1e-4)


def test_no_fold_learns_from_itself():
    chance = np.random.default_rng(0)
    matrix, folds = sparse.random_array((60, 25), density=0.3, rng=chance, dtype=np.float32).tocsr(), np.arange(60) % 3
    design, chances, usable = ngrams.Design(matrix, folds), chance.random(60), np.ones(60, dtype=bool)
    changed = np.where(folds == 0, 1 - chances, chances)
    for learn in (ngrams.cross_ridge, ngrams.cross_bayes):
        before, after = (learn(design, each, usable, 4).held_out for each in (chances, changed))
        assert after[folds == 0] == pytest.approx(before[folds == 0], abs=1e-6)
        assert np.abs(after - before)[folds != 0].max() > 0.01


def test_a_language_is_weighed_with_its_own_constants(monkeypatch):
    reviews = read_jsonl((DATA / "reviews-fr.jsonl").read_bytes())
    own = polcli.label(reviews, lang="fr").records
    monkeypatch.setattr(lesson, "constants_for", lambda lang: FITTED)
    as_english = polcli.label(reviews, lang="fr").records
    assert np.mean([r["pol_prob"] for r in own]) < np.mean([r["pol_prob"] for r in as_english]) - 0.01


def test_a_scorer_that_knows_more_than_the_rules_helps(reviews):
    chance = random.Random(0)
    scored = [r | {"pol_score": 10 + 5 * (r["gold"] == "positive") + chance.random()} for r in reviews]
    assert accuracy(polcli.train(scored).records) > accuracy(polcli.label(reviews).records) + 0.01


def test_marks_that_the_user_set_overrule_the_scores():
    turned = {"positive": "negative", "negative": "positive", None: None}
    marked = [r | {"pol_selected": turned[r["pol_label"]]} for r in polcli.score(synthetic_reviews(400))]
    assert accuracy(polcli.train(marked).records) < 0.1


def teacher_and_ours(skill):
    """A biased, far too sure teacher, and our calibrated log odds, on the same true signs."""
    chance = np.random.default_rng(0)
    signs = np.where(chance.random(4000) < 0.7, 1, -1)
    return signs, 10 * chance.normal(skill * signs) - 8, 2.4 * chance.normal(1.2 * signs) + logit(0.7)


@pytest.mark.parametrize("skill", [0, 0.6, 1.2])
def test_with_a_teacher_we_are_as_right_as_the_better_of_the_two(skill):
    signs, readings, ours = teacher_and_ours(skill)
    both = Teaching.of(ours, readings, signs != 0, FITTED).added(ours, readings)
    assert np.mean(both * signs > 0) >= max(np.mean(each * signs > 0) for each in (ours, readings + 8)) - 0.003
    assert np.mean(both > 0) == pytest.approx(0.7, abs=0.03)


def test_a_biased_teacher_helps_and_leaves_the_share_alone(reviews):
    chance = random.Random(0)
    scored = polcli.score(reviews)
    # It knows the truth well, but calls nearly everything negative.
    taught = [r | {"pol_teacher": (r["gold"] == "positive") * 4 - 5 + chance.gauss(0, 0.5)} for r in scored]
    before, after = polcli.train(scored).records, polcli.train(taught).records
    assert accuracy(after) > accuracy(before) + 0.01
    assert positive_share(after) == pytest.approx(0.62, abs=0.03)


def test_a_teacher_is_believed_where_the_rules_are_lost(reviews):
    chance = random.Random(0)
    readings = [chance.choice([-3, 3]) + chance.random() for _ in reviews]
    taught = [r | {"pol_score": each, "pol_teacher": each} for r, each in zip(reviews, readings, strict=True)]
    assert np.mean([r["pol_score"] * r["pol_teacher"] > 0 for r in polcli.train(taught).records]) > 0.8


def test_a_lexicon_of_six_words_is_no_worse_than_its_rules(tmp_path, reviews):
    (tmp_path / "six.tsv").write_text("good\t1\ngreat\t1\nwell\t1\nlove\t1\nperfect\t1\nbad\t-1\n")
    unhappy = [r for number, r in enumerate(reviews) if r["gold"] == "negative" or number % 2]
    rules, learned = (each(unhappy, lexicon=tmp_path / "six.tsv") for each in (polcli.score, polcli.label))
    assert accuracy(learned.records) > accuracy(rules)
    assert positive_share(learned.records) < 0.7

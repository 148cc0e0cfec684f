"""Print the tables of docs/accuracy.md. Usage: python -m benchmarks.accuracy [TABLE...]

No label-free run sees any field but id and text.
"""

import warnings
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

import polcli
from benchmarks.aspects import aspect_polarity, aspect_ratings, aspect_terms, changes
from benchmarks.corpora import BLITZER, Record, corpus, data_path, resample, unlabelled, with_gold
from benchmarks.field import disturbances, field_sets, pros_and_cons, read_cases, saved_models, six_words
from benchmarks.languages import english_with_detection, identification, languages
from benchmarks.pagerank_tables import german, induced_lexicon, pagerank_defaults
from benchmarks.tables import make_named, table
from benchmarks.trust import drift, independent, unchecked, verdicts
from polcli.text.tokenizer import Tokenizers
from tools.treebank import read_treebank

System = Callable[[list[Record]], list[Record]]
SETS = [*BLITZER, "imdb", "panglee_movies", "huliu_sentences", "airline", "restaurants"]
HEADER = [
    "books",
    "dvd",
    "electronics",
    "kitchen",
    "Blitzer mean",
    "imdb",
    "movies",
    "Hu & Liu",
    "airline",
    "restaurants",
]
SKEWED = ("airline", "restaurants")


def measure(system: System, records: list[Record], figure: str = "accuracy") -> float:
    return float(100 * polcli.evaluate(with_gold(system(unlabelled(records)), records))[figure])


def label(records: list[Record], **options: Any) -> list[Record]:
    return polcli.label(records, **options).records


def pipe(records: list[Record]) -> list[Record]:
    return polcli.train(polcli.select(polcli.score(polcli.tag(records), level="weight"), per_class=500)).records


def by_sign(polarity: Callable[[str], float]) -> System:
    return lambda records: [{"pol_label": "positive" if polarity(r["text"]) > 0 else "negative"} for r in records]


def with_mean(figures: list[float]) -> list[float]:
    return [*figures[:4], float(np.mean(figures[:4])), *figures[4:]]


def headline() -> None:
    from textblob import TextBlob
    from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

    vader = SentimentIntensityAnalyzer()

    def supervised(name: str, method: str) -> float:
        return float(
            100 * polcli.evaluate(polcli.train(corpus(name), method=method, labels="gold").records)["accuracy"]
        )

    def each(system: System) -> list[float]:
        return with_mean([measure(system, corpus(name)) for name in SETS])

    def rows() -> Iterable[list[Any]]:
        yield ["VADER", *each(by_sign(lambda text: vader.polarity_scores(text)["compound"]))]
        yield ["TextBlob", *each(by_sign(lambda text: TextBlob(text).sentiment.polarity))]
        yield ["SVM on the true labels, 5 folds", *with_mean([supervised(name, "svm") for name in SETS])]
        yield ["crossfit on the true labels", *with_mean([supervised(name, "crossfit") for name in SETS])]

    table("Other systems: accuracy", ["", *HEADER], rows())


def parts() -> None:
    mpqa = data_path("resources/lexicons/mpqa")
    systems: dict[str, System] = {
        "MPQA, `--weight`": lambda records: polcli.score(records, level="weight", lexicon=mpqa),
        "our lexicon, `--plain`": lambda records: polcli.score(records, level="plain"),
        "our lexicon, `--weight`": lambda records: polcli.score(records, level="weight"),
        "our lexicon, `--compose`": polcli.score,
        "`pol-label`": label,
        "the four-command pipe": pipe,
    }
    rows = ([name, *with_mean([measure(system, corpus(s)) for s in SETS])] for name, system in systems.items())
    table("What each part adds: accuracy", ["", *HEADER], rows)


def calibration_error(records: list[Record]) -> float:
    """Over ten equal bins of the probability of positive."""
    pairs = [
        (r["pol_prob"], r["gold"] == "positive")
        for r in records
        if r["pol_prob"] is not None and r["gold"] != "neutral"
    ]
    probability, truth = np.array(pairs).T
    return float(np.abs(np.bincount((probability * 10).astype(int).clip(0, 9), probability - truth)).sum() / len(truth))


def skewed() -> None:
    errors = [calibration_error(with_gold(label(unlabelled(corpus(name))), corpus(name))) for name in SETS]
    table(
        "Expected calibration error", ["", *HEADER], [["`pol-label`", *(f"{error:.3f}" for error in with_mean(errors))]]
    )
    rows = [
        [
            name,
            *(measure(partial(label, three_way=three), corpus(s), "macro_f1") for s in SKEWED),
        ]
        for name, three in [("two classes", False), ("`--three-way`", True)]
    ]
    table("Macro F1, with the three-star reviews in the pool", ["", *SKEWED], rows)


def ratios() -> None:
    def row(share: float) -> list[Any]:
        samples = [resample(name, share, 2000) for name in BLITZER]
        results = [with_gold(label(unlabelled(records)), records) for records in samples]
        shares = np.array([np.mean([r["pol_label"] == "positive" for r in records]) for records in results])
        accuracies = [100 * polcli.evaluate(records)["accuracy"] for records in results]
        return [f"{share:.0%}", float(100 * np.abs(shares - share).mean()), float(np.mean(accuracies)), min(accuracies)]

    header = ["positive", "error of the share labelled positive", "mean accuracy", "worst accuracy"]
    table("Blitzer sets, resampled", header, map(row, (0, 0.1, 0.3, 0.7, 0.9, 1)))


def small() -> None:
    def row(size: int) -> list[Any]:
        random = np.random.default_rng(0)
        samples = [[corpus(name)[i] for i in random.permutation(2000)[:size]] for name in BLITZER for _ in range(10)]
        return [size, *(float(np.mean([measure(system, s) for s in samples])) for system in (polcli.score, label))]

    table(
        "Random samples, ten of each Blitzer set", ["reviews", "rules alone", "`pol-label`"], map(row, (20, 100, 300))
    )


def transfer() -> None:
    def row(name: str) -> list[Any]:
        records = resample(name, 0.5, 100_000)
        first, second = records[::2], records[1::2]
        learned = polcli.label(unlabelled(first))
        own = 100 * polcli.evaluate(with_gold(learned.records, first))["accuracy"]
        return [name, own, measure(label, second), measure(lambda new: polcli.predict(learned.model, new), second)]

    header = ["", "`pol-label` on the first half", "on the second", "the first's model on the second"]
    table("A saved model on new records", header, map(row, ["imdb", *BLITZER]))


def model_written() -> None:
    def row(name: str, lang: str) -> list[Any]:
        records = read_cases(Path(__file__).parents[1] / "tests" / "data" / name)
        return [name, len(records), *(measure(partial(system, lang=lang), records) for system in (polcli.score, label))]

    files = [
        ("medicines.jsonl", "en"),
        ("reviews-es.jsonl", "es"),
        ("reviews-fr.jsonl", "fr"),
        ("reviews-it.jsonl", "it"),
    ]
    table("Model-written reviews", ["", "reviews", "rules alone", "`pol-label`"], (row(*file) for file in files))


def tagger() -> None:
    sentences = read_treebank(data_path("resources/ud/en_ewt/en_ewt-ud-test.conllu.gz"))
    batch = Tokenizers()["en"].from_tokens([[" ".join(tokens)] for tokens, _ in sentences], [None] * len(sentences))
    guessed = np.array([tag for lines in batch.tag_lines() for tag in lines[0].split()])
    gold = np.array([tag for _, tags in sentences for tag in tags])
    f1 = 2 * ((guessed == gold) & (gold == "ADJ")).sum() / ((guessed == "ADJ").sum() + (gold == "ADJ").sum())
    table(
        "Tagger",
        ["", "accuracy", "adjective F1"],
        [["EWT test, gold tokens", 100 * (guessed == gold).mean(), f"{f1:.3f}"]],
    )


def sentences() -> None:
    def row(path: Path) -> list[Any]:
        scored = polcli.score(read_cases(path))
        polar = [case["pol_label"] == case["expect"] for case in scored if case["expect"] != "none"]
        silent = [case["pol_label"] is None for case in scored if case["expect"] == "none"]
        return [path.name, len(polar), 100 * float(np.mean(polar)), f"{sum(silent)} of {len(silent)}"]

    root = Path(__file__).parents[1]
    names = ["sentences.jsonl", "site-text.jsonl"]
    files = [path for name in names for path in (root / "tests" / "data" / name, root / "benchmarks" / f"fresh-{name}")]
    table("Hard sentences, rules alone", ["", "polar cases", "right", "no label, where none is right"], map(row, files))


if __name__ == "__main__":
    warnings.simplefilter("ignore", polcli.PolcliWarning)  # several tables give a model unlike reviews on purpose
    own = [headline, parts, skewed, ratios, small, transfer, sentences, model_written, tagger]
    make_named(
        [
            field_sets,
            pros_and_cons,
            disturbances,
            six_words,
            saved_models,
            *own,
            pagerank_defaults,
            induced_lexicon,
            *(languages, english_with_detection, identification),
            german,
            *(unchecked, verdicts, independent, drift),
            *(aspect_polarity, aspect_terms, aspect_ratings, changes),
        ]
    )

"""The tables of docs/accuracy.md that are measured on the English tune sets."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any
from unittest.mock import patch

import numpy as np

import polcli
from benchmarks.cases import Figures, held_out_constants
from benchmarks.corpora import ENGLISH_TUNE_SETS, FIELD_SETS, Record, corpus, resample, shuffled, signs_of, unlabelled
from benchmarks.tables import table
from benchmarks.timing import scratch
from polcli.arrays import Floats, Ints
from polcli.weighing.constants import constants_for

ROOT = Path(__file__).parents[1]
NON_ANSWERS = ["N/A", "n/a", "none", "No comment", "-", ".", "nothing", "nil", "Nothing to add.", "NA", "no", "test"]
SIX_WORDS = "good\t1\ngreat\t1\nlove\t1\nbad\t-1\nterrible\t-1\nworst\t-1\n"

Disturbance = Callable[[list[Record], Floats], Floats]


def scores_of(records: list[Record]) -> Floats:
    return np.array([record["pol_score"] for record in records])


def labelled(records: list[Record], **options: Any) -> Floats:
    return scores_of(polcli.label(unlabelled(records), **options).records)


def field_sets() -> None:
    constants = held_out_constants()

    def row(name: str) -> list[float]:
        records = corpus(f"tune/{name}")
        signs = signs_of(records)
        positive = 100 * float((signs > 0).sum() / np.count_nonzero(signs))
        rules = Figures.of(scores_of(polcli.score(unlabelled(records))), signs)
        supervised = Figures.of(scores_of(polcli.label(records, labels="gold").records), signs)
        with patch(
            "polcli.learn.lesson.constants_for", lambda lang: constants[name] if lang == "en" else constants_for(lang)
        ):
            own = Figures.of(labelled(records), signs)
        return [positive, rules.accuracy, own.accuracy, supervised.accuracy, own.share_error, own.overconfidence]

    rows = np.array(list(map(row, FIELD_SETS)))
    header = ["", "positive", "rules alone", "`pol-label`", "with the true labels", "error of the share", "of sureness"]
    cells = [[name, *figures] for name, figures in zip(FIELD_SETS, rows.tolist(), strict=True)]
    table("Field sets", header, [*cells, ["mean, without signs", *np.abs(rows).mean(axis=0).tolist()]])


def pros_and_cons() -> None:
    records = corpus("tune/employers")
    signs = signs_of(records)

    def row(name: str, fields: list[str]) -> list[Any]:
        own = [{field: record[field] for field in fields} for record in records]
        runs = polcli.score(own, text_field=fields), polcli.label(own, text_field=fields).records
        recalls = ([(scores_of(run)[signs == sign] * sign > 0).mean() for sign in (1, -1)] for run in runs)
        return [name, *(100 * float(np.mean(each)) for each in recalls)]

    rows = [row("joined as one text", ["text"]), row("as pros and cons", ["pros", "cons"])]
    table("Employers, balanced accuracy", ["read", "rules alone", "`pol-label`"], rows)


def _with_footer(footer: str, every: int = 1) -> Disturbance:
    return lambda records, _: labelled(
        [r | {"text": f"{r['text']} {footer}"} if n % every == 0 else r for n, r in enumerate(records)]
    )


def _with_more(texts: list[str], for_each: float) -> Disturbance:
    def disturbed(records: list[Record], _: Floats) -> Floats:
        more = [{"id": n, "text": texts[n % len(texts)]} for n in range(round(for_each * len(records)))]
        return labelled(records + more)[: len(records)]

    return disturbed


def _with_labels(order: Callable[[Floats, Floats], Ints], count: int) -> Disturbance:
    """`order` gives the places to label, best first, from the label-free scores and the true signs."""

    def disturbed(records: list[Record], scores: Floats) -> Floats:
        signs = signs_of(records)
        chosen = set([place for place in order(scores, signs).tolist() if signs[place]][:count])
        given = [{"text": r["text"], "fix": r["gold"] if n in chosen else None} for n, r in enumerate(records)]
        return scores_of(polcli.label(given, labels="fix").records)

    return disturbed


DISTURBANCES: dict[str, Disturbance] = {
    "a kind footer on every review": _with_footer("Thanks for your great feedback!"),
    "an unkind one": _with_footer("Sorry for any problems or inconvenience."),
    "a kind footer on one review in three": _with_footer("We love our wonderful customers. Have a great day!", 3),
    "4 copies of one text for each review": _with_more(["Great product!"], 4),
    "60% non-answers": _with_more(NON_ANSWERS, 1.5),
    "10 random labels": _with_labels(lambda scores, signs: np.arange(len(signs)), 10),
    "40 corrections": _with_labels(lambda scores, signs: np.flatnonzero(scores * signs < 0), 40),
    "labels for the 60 least certain": _with_labels(
        lambda scores, signs: np.argsort(np.abs(scores) + (scores == 0)), 60
    ),
    "100 labels, all negative": _with_labels(lambda scores, signs: np.flatnonzero(signs < 0), 100),
    "300 random labels": _with_labels(lambda scores, signs: np.arange(len(signs)), 300),
}


def disturbances() -> None:
    def changes(name: str) -> list[float]:
        records = shuffled(corpus(f"tune/{name}"))
        signs, scores = signs_of(records), labelled(records)
        before = Figures.of(scores, signs).accuracy
        return [Figures.of(each(records, scores), signs).accuracy - before for each in DISTURBANCES.values()]

    columns = np.array(list(map(changes, ENGLISH_TUNE_SETS))).T
    rows = (
        [name, float(column.mean()), float(column.min())] for name, column in zip(DISTURBANCES, columns, strict=True)
    )
    table("Change of accuracy", ["", "mean", "worst set"], rows)


def six_words() -> None:
    def figures(name: str, lexicon: Path) -> list[float]:
        records = corpus(f"tune/{name}")
        signs, learned = signs_of(records), labelled(records, lexicon=lexicon)
        rules = scores_of(polcli.score(unlabelled(records), lexicon=lexicon))
        return [
            Figures.of(scores, own).accuracy for own in (signs, signs * (rules != 0)) for scores in (rules, learned)
        ]

    with scratch() as folder:
        (folder / "six.tsv").write_text(SIX_WORDS)
        columns = np.array([figures(name, folder / "six.tsv") for name in ENGLISH_TUNE_SETS]).T
    rows = [
        [name, float(rules.mean()), float(learned.mean()), float((learned - rules).min())]
        for name, (rules, learned) in [("all", columns[:2]), ("those that the rules label", columns[2:])]
    ]
    table("A lexicon of six words", ["reviews", "rules alone", "`pol-label`", "least gain"], rows)


def read_cases(path: Path) -> list[Record]:
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def saved_models() -> None:
    facts = read_cases(ROOT / "benchmarks/plain-facts.jsonl")

    def loss(model: polcli.Model, records: list[Record]) -> float:
        signs, texts = signs_of(records), unlabelled(records)
        by_rules, by_model = (scores_of(each) for each in (polcli.score(texts), polcli.predict(model, texts)))
        return Figures.of(by_model, signs).accuracy - Figures.of(by_rules, signs).accuracy

    def other_class(name: str, share: float) -> float:
        one_sided = resample(f"tune/{name}", share, 3000)
        seen, other = {record["id"] for record in one_sided}, "negative" if share > 0.5 else "positive"
        new = [r for r in corpus(f"tune/{name}") if r["gold"] == other and r["id"] not in seen]
        return loss(polcli.label(unlabelled(one_sided)).model, new)

    def figures(name: str) -> list[float]:
        records = shuffled(corpus(f"tune/{name}"))
        model = polcli.label(unlabelled(records[::2])).model
        own, saved = labelled(records[1::2]), scores_of(polcli.predict(model, unlabelled(records[1::2])))
        signs = signs_of(records[1::2])
        hard = (
            loss(model, [case | {"gold": case["expect"]} for case in read_cases(ROOT / path)])
            for path in ("tests/data/sentences.jsonl", "benchmarks/fresh-sentences.jsonl")
        )
        unsure = [0.2 <= (r["pol_prob"] or 0.5) <= 0.8 for r in polcli.predict(model, facts)]
        transfer = Figures.of(saved, signs).accuracy - Figures.of(own, signs).accuracy
        return [transfer, other_class(name, 0.98), other_class(name, 0.02), *hard, 100 * float(np.mean(unsure))]

    names = [
        "accuracy on the other half, less that of `pol-label` there",
        "complaints found by a model of 98% praise, less those that the rules find",
        "praise found by a model of 98% complaints, likewise",
        "accuracy on sentences.jsonl, less that of the rules",
        "on fresh-sentences.jsonl, likewise",
        "plain facts with no label, or a probability from 0.2 to 0.8",
    ]
    columns = np.array(list(map(figures, ENGLISH_TUNE_SETS))).T
    rows = ([name, float(column.mean()), float(column.min())] for name, column in zip(names, columns, strict=True))
    table("Saved models", ["", "mean", "worst set"], rows)

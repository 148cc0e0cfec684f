"""The API does what the commands do, checks its arguments, and keeps nothing."""

import gc
import json
import sys
import weakref
from concurrent.futures import ThreadPoolExecutor
from enum import Enum

import numpy as np
import pandas as pd
import pytest
from shell import REVIEWS, run

import polcli
from polcli.scorers.hits import Hits
from polcli.text import tokenizer
from polcli.text.tokenizer import Tokenizer

CSV = REVIEWS.with_suffix(".csv")


def test_import_and_export(tmp_path):
    records = polcli.import_reviews(CSV)
    assert records == run(f"pol-import '{CSV}'").records
    assert records.notes == ['text from "review"']
    polcli.export(polcli.score(records), tmp_path / "out.csv")
    assert (tmp_path / "out.csv").read_bytes() == run("pol-score | pol-export", records).out


def test_pagerank_and_its_graph(tmp_path, reviews):
    links = polcli.graph(reviews, output=tmp_path / "g")
    assert (tmp_path / "g").read_bytes() == run("pol-graph", reviews).out
    assert len(links) == len((tmp_path / "g").read_text().splitlines()) - 1 > 10
    ours = polcli.ppr(reviews, graph=tmp_path / "g", words=tmp_path / "ours")
    assert ours == run("pol-ppr --graph g --words theirs", reviews, tmp_path).records
    assert (tmp_path / "ours").read_bytes() == (tmp_path / "theirs").read_bytes()


def test_explanations(trained):
    records, model = trained
    assert polcli.explain(records, top=5) == run("pol-explain --top 5", records).records
    assert polcli.explain(polcli.load_model(model), top=5) == run(f"pol-explain --top 5 --model {model}").records


def test_the_report(tmp_path, trained):
    figures = polcli.report(trained[0], by="product", date="date", output=tmp_path / "page.html")
    assert [figures] == run("pol-report --json --by product --date date", trained[0]).records
    assert (tmp_path / "page.html").read_bytes() == run("pol-report --by product --date date", trained[0]).out


@pytest.mark.parametrize(
    ("function", "arguments", "word"),
    [
        ("select", {"per_class": -1}, "--per-class"),
        ("select", {"per_class": 2.5}, "--per-class"),
        ("select", {"per_class": 5, "fraction": 0.5}, "Give one"),
        ("select", {"fraction": "half"}, "--fraction"),
        ("select", {"ratio": None}, "--ratio"),
        ("score", {"level": "x"}, "plain, wsd"),
        ("score", {"tie": "maybe"}, "--tie"),
        ("score", {"switches": polcli.Switches(window=3)}, "--compose"),
        ("score", {"lexicon": 3}, "--lexicon"),
        ("score", {"text_field": [0]}, "--text-field"),
        ("tag", {"lang": "xx"}, "--lang"),
        ("tag", {"lang": 3}, "--lang"),
        ("label", {"labels": True}, "--labels"),
        ("evaluate", {"by": ["product"]}, "--by"),
        ("rank", {"norm": "x"}, "--norm"),
        ("train", {"method": "x"}, "--method"),
        ("train", {"features": None}, "--features"),
        ("train", {"folds": 1}, "--folds"),
        ("label", {"seed": "x"}, "--seed"),
        ("label", {"ratio": 2}, "--ratio"),
        ("label", {"budget": 5}, "--teacher"),
        ("teach", {"budget": 0}, "--budget"),
        ("ppr", {"damping": 1}, "--damping"),
        ("explain", {"top": 0}, "--top"),
        ("report", {"top": 101}, "--top"),
        ("report", {"date_format": "%Y"}, "--date"),
        ("export", {"output": "out.ods"}, ".ods"),
    ],
    ids=str,
)
def test_a_bad_argument_is_refused_even_with_no_reviews(function, arguments, word):
    with pytest.raises(polcli.UsageError, match=word):
        getattr(polcli, function)([], **arguments)


@pytest.mark.parametrize("dress", [np.str_, lambda name: Enum("Name", {"ONLY": name}, type=str).ONLY])
def test_any_kind_of_string_serves_as_an_option_or_a_name(dress, reviews):
    options = {"text_field": "text", "lang": "en", "labels": "gold"}
    dressed = [{dress(name): value for name, value in record.items()} for record in reviews[:80]]
    found = polcli.label(dressed, **{name: dress(value) for name, value in options.items()}).records
    assert found == polcli.label(reviews[:80], **options).records
    assert polcli.evaluate(found, by=dress("product")) == polcli.evaluate(found, by="product")
    assert polcli.score(pd.DataFrame(dressed), text_field=[dress("text")])["pol_score"].tolist() == [
        record["pol_score"] for record in polcli.score(reviews[:80])
    ]


def test_what_is_no_review_is_refused():
    for reviews in (None, CSV, b"good"):
        with pytest.raises(polcli.UsageError, match="not reviews"):
            polcli.score(reviews)
    for reviews in ([b"good"], [("good", "bad")], np.array([["good", "bad"]])):
        with pytest.raises(polcli.InputError, match="not text"):
            polcli.score(reviews)
    with pytest.raises(polcli.UsageError, match="no model"):
        polcli.predict("shop.model", ["good"])


def test_importing_the_package_loads_nothing_heavy():
    code = "import polcli, sys, json; print(json.dumps([name.split('.')[0] for name in sys.modules]))"
    assert not {"numpy", "typer", "sklearn", "scipy", "narwhals"} & set(
        json.loads(run(f"'{sys.executable}' -", code.encode()).out)
    )
    assert all(getattr(polcli, name) for name in polcli.__all__)


def test_a_model_and_its_tables_are_freed_at_once(trained):
    gc.disable()
    try:
        model = polcli.load_model(trained[1])
        polcli.predict(model, ["The lid leaks."], explain=True)
        parts = [model, model["en"].prior.matcher, model["en"].tokenizers["en"].from_texts([]).vocabulary]
        watched = list(map(weakref.ref, parts))
        del model, parts
        assert [each() for each in watched] == [None] * 3
    finally:
        gc.enable()


def test_threads_share_a_model(trained, reviews, monkeypatch):
    monkeypatch.setattr(tokenizer, "MOST_TYPES", 400)
    model, parts = polcli.load_model(trained[1]), [reviews[first::40] for first in range(40)]
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-6)
    try:
        with ThreadPoolExecutor(8) as pool:
            together = list(pool.map(lambda part: polcli.predict(model, part), parts))
    finally:
        sys.setswitchinterval(interval)
    assert together == [polcli.predict(model, part) for part in parts]


def test_labelling_reads_each_text_once_but_for_the_few_that_it_studies(reviews, monkeypatch):
    monkeypatch.setattr("polcli.learn.sampling.MOST_POOL_RECORDS", 250)
    monkeypatch.setattr("polcli.learn.gather.MOST_STUDIED_TEXTS", 30)
    polcli.score("The lexicon's own terms are read here, beforehand.")
    counts = dict.fromkeys([Tokenizer, Hits], 0)

    def count(owner, name, size):
        original = getattr(owner, name)

        def counted(self, first, *rest, **named):
            counts[owner] += size(first)
            return original(self, first, *rest, **named)

        monkeypatch.setattr(owner, name, counted)

    count(Tokenizer, "from_texts", len)
    count(Hits, "__init__", len)
    polcli.label(reviews)
    assert list(counts.values()) == [400 + 30, 400 + 2 * 30]  # with their verdicts, and without

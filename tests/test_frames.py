"""pandas and Polars, in and out."""

from datetime import date

import pandas as pd
import polars as pl
import pytest

import polcli

TEXTS = ["The lid leaks. Awful.", None, "Superb!"]


@pytest.fixture(params=[pd, pl], ids=["pandas", "polars"])
def library(request):
    return request.param


def values(column):
    return [None if value is None or value != value else value for value in column.to_list()]


@pytest.fixture(scope="module")
def model(trained):
    return polcli.load_model(trained[1])


def test_a_frame_comes_back_with_our_columns(library, model):
    frame = library.DataFrame({"day": [date(2026, 1, 1)] * 3, "text": TEXTS})
    result = polcli.predict(model, frame, explain=True)
    assert isinstance(result, library.DataFrame)
    assert list(frame.columns) == ["day", "text"]
    assert result[["day", "text"]].equals(frame)
    expected = polcli.predict(model, TEXTS, explain=True)
    for name in ("pol_score", "pol_label", "pol_prob", "pol_evidence"):
        assert values(result[name]) == [record[name] for record in expected]


def test_a_series_is_the_texts(library, model):
    result = polcli.predict(model, library.Series(TEXTS))
    assert isinstance(result, library.DataFrame)
    assert (values(result["text"]), values(result["pol_label"])) == (TEXTS, ["negative", None, "positive"])


def test_the_steps_compose_as_they_do_on_records(library, reviews):
    def steps(data):
        tagged = polcli.tag(data, text_field="body")
        return polcli.train(polcli.select(polcli.rank(polcli.score(tagged)), per_class=100)).records

    records = [{"id": record["id"], "body": record["text"], "gold": record["gold"]} for record in reviews]
    result, expected = steps(library.DataFrame(records)), steps(records)
    assert list(result.columns) == list(expected[0])
    assert [values(result[name]) for name in expected[0]] == [[r[name] for r in expected] for name in expected[0]]
    assert polcli.evaluate(result) == polcli.evaluate(expected)
    assert polcli.report(result) == polcli.report(expected)
    assert values(polcli.explain(result)["phrase"]) == [row["phrase"] for row in polcli.explain(expected)]


def test_split_repeats_the_rows(library):
    result = polcli.split(library.DataFrame({"n": [5, 6, 7], "text": TEXTS}))
    assert values(result["n"]) == [5, 5, 6, 7]
    assert values(result["text"]) == ["The lid leaks.", "Awful.", None, "Superb!"]


def test_an_empty_frame(library, model):
    result = polcli.predict(model, library.DataFrame({"text": TEXTS})[:0])
    assert (type(result), len(result)) == (library.DataFrame, 0)


def test_a_frame_without_the_text_column_is_refused(library, model):
    with pytest.raises(polcli.InputError, match=r"found: review, stars.*--text-field"):
        polcli.predict(model, library.DataFrame({"review": ["good"], "stars": [5]}))


def test_pandas_keeps_its_index_and_types(tmp_path):
    columns = {
        "text": pd.array(["fine", pd.NA, "awful junk"], dtype="string"),
        "stars": pd.array([4, None, 1], dtype="Int8"),
    }
    frame = pd.DataFrame(columns, index=["b", "a", "b"])
    result = polcli.rank(polcli.score(frame))
    assert result[["text", "stars"]].equals(frame.iloc[[2, 0, 1]])
    assert values(result["pol_label"]) == ["negative", "positive", None]
    polcli.export(frame, tmp_path / "out.csv")
    assert (tmp_path / "out.csv").read_text("utf-8-sig").split() == ["text,stars", "fine,4", ",", "awful", "junk,1"]


def test_frames_that_cannot_be_read():
    with pytest.raises(polcli.UsageError, match="collect"):
        polcli.score(pl.LazyFrame({"text": TEXTS}))
    for columns, cause in [([0, "text"], "not a string"), (["text", "text"], "same name")]:
        with pytest.raises(polcli.InputError, match=cause):
            polcli.score(pd.DataFrame([["a", "b"]], columns=columns))


def test_a_note_that_only_some_records_have(library):
    records = [{"text": "good", "pol_lang": None}] * 200 + [{"text": "malo", "pol_lang": "es"}]
    frame = library.DataFrame({name: [record[name] for record in records] for name in records[0]})
    assert values(polcli.score(frame)["pol_label"])[-2:] == ["positive", "negative"]

import re
from math import log2

import pytest
from shell import run

from polcli.learn.model_file import read_model


def labelled(label, template, count):
    """Numbered, since copies of a text count once."""
    return [{"text": f"{template} #{number}", "pol_label": label} for number in range(count)]


SHOP = [
    *labelled("positive", "The zorbing is glorpy!", 30),
    *labelled("positive", "Wicked sick, the lid.", 20),
    *labelled("positive", "Excellent, the lid.", 10),
    *labelled("negative", "It is not good, the lid.", 15),
    *labelled("negative", "Not glorpy, however.", 10),
    *labelled("negative", "It skreeks, of course.", 15),
    *labelled("negative", "A hapax.", 1),
    *labelled(None, "It skreeks.", 5),
    *labelled("mixed", "It skreeks.", 5),
]


@pytest.fixture(scope="module")
def rows():
    return {row["phrase"]: row for row in run("pol-explain", SHOP + SHOP[-20:]).records}


def test_pmi_matches_a_worked_example(rows):
    base = 41 / 101
    assert rows["skreeks"] == {
        "phrase": "skreeks",
        "class": "negative",
        "pmi": pytest.approx(log2((15 + 20 * base) / (15 + 20) / base), abs=1e-4),
        "reviews": 15,
        "in_class": 15,
        "lang": "en",
        "lexicon": "missing",
        "lexicon_score": 0,
    }


def test_the_lexicon_is_compared_with_each_phrase(tmp_path):
    (tmp_path / "own.tsv").write_text("sick\t-2\nskreeks\t-1\n")
    found = run("pol-explain --add-lexicon own.tsv", SHOP, tmp_path).records
    marks = {row["phrase"]: row["lexicon"] for row in found}
    assert [marks[word] for word in ("excellent", "skreeks", "sick", "zorbing")] == [
        "agrees",
        "agrees",
        "opposite",
        "missing",
    ]


def test_noise_is_not_listed(rows):
    assert {"hapax", "the", "is", "it", "not", "however", "!", ",", "the zorbing", "zorbing is", "lid"}.isdisjoint(rows)


def test_top_takes_the_strongest_of_each_class(rows):
    best = [max(row["pmi"] for row in rows.values() if row["class"] == name) for name in ("positive", "negative")]
    assert run("pol-explain --top 1", SHOP).column("pmi") == best


def test_words_come_back_through_add_lexicon_and_are_negated_once(tmp_path):
    (tmp_path / "tiny.tsv").write_text("sturdy\t2\n")
    found = run("pol-explain --lexicon tiny.tsv --words new.tsv", SHOP, tmp_path).records
    assert {row["lexicon"] for row in found} == {"missing"}
    both = "--lexicon tiny.tsv --add-lexicon new.tsv"
    assert set(run(f"pol-explain {both}", SHOP, tmp_path).column("lexicon")) == {"agrees"}
    cases = {
        "It skreeks.": "negative",
        "It never skreeks.": "positive",
        "So glorpy.": "positive",
        "It isn't glorpy.": "negative",
        "Never not glorpy.": "negative",
    }
    scored = run(f"pol-score --explain {both}", [*cases, "Not glorpy sturdy stuff."], tmp_path).records
    assert [record["pol_label"] for record in scored[:-1]] == list(cases.values())
    assert [(item["phrase"], item["weight"] > 0) for item in scored[-1]["pol_evidence"]] == [
        ("Not glorpy", False),
        ("sturdy", True),
    ]


def test_words_leave_our_own_entries_alone(tmp_path):
    assert "excellent" in run("pol-explain --words new.tsv", SHOP, tmp_path).column("phrase")
    assert "excellent" not in (tmp_path / "new.tsv").read_text()


def test_a_model_is_listed_by_its_weights(trained, reviews):
    found = run(f"pol-explain --model '{trained[1]}' --top 5").records
    model = read_model(trained[1])
    weights = dict(zip(model["en"].feature_names, model["en"].weights.tolist(), strict=True))
    assert [row["weight"] for row in found] == [round(weights[row["phrase"]], 4) for row in found]
    assert [(row["class"], row["weight"] > 0) for row in found] == [("positive", True)] * 5 + [("negative", False)] * 5
    great = next(row for row in found if row["phrase"] == "great")
    assert great["reviews"] == sum("great" in re.findall(r"\w+", record["text"].lower()) for record in reviews)


def test_a_model_of_stems_is_spelled_out_but_writes_no_lexicon(tmp_path):
    records = labelled("positive", "Fabulous.", 10) + labelled("negative", "Terrible.", 10)
    records = [{"text": record["text"], "gold": record["pol_label"]} for record in records]
    found = run(
        "pol-train --method svm --labels gold --save-model m >/dev/null && pol-explain --model m", records, tmp_path
    )
    assert found.column("lexicon") == ["agrees", "agrees"]
    run("pol-explain --model m --words new.tsv", cwd=tmp_path).assert_fails(2, "stems")


@pytest.mark.parametrize(
    ("flags", "records", "status", "word"),
    [
        pytest.param("", [], 1, "0 positive", id="empty"),
        pytest.param("", SHOP[:30], 1, "0 negative", id="one class"),
        pytest.param("", ["Good."], 1, "pol-label", id="not labelled"),
        pytest.param("", [*SHOP, {"pol_error": "disk full"}], 1, "disk full", id="failure upstream"),
        pytest.param("", [SHOP[0], SHOP[70]], 1, "nothing to write", id="nothing new"),
        pytest.param("--add-lexicon old.tsv", SHOP, 2, "would be lost", id="its own lexicon"),
        pytest.param("--model m in.jsonl", [], 2, "either", id="model and files"),
    ],
)
def test_a_fault_is_one_line_and_keeps_the_old_file(tmp_path, flags, records, status, word):
    (tmp_path / "old.tsv").write_text("sturdy\t2\n")
    result = run(f"pol-explain --force --words old.tsv {flags}", records, tmp_path)
    result.assert_fails(status, word)
    assert result.out.startswith(b'{"pol_error"')
    assert [path.read_text() for path in tmp_path.iterdir()] == ["sturdy\t2\n"]

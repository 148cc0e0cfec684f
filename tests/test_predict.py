import json
import select
import subprocess

import numpy as np
import pytest
from shell import BIN, DATA, jsonl, read_jsonl, run
from synthetic import accuracy, synthetic_reviews

import polcli


def test_a_model_repeats_the_labels_of_its_training(tmp_path, reviews):
    first = run("pol-score | pol-select | pol-train --method svm --save-model m", reviews, tmp_path)
    again = run("pol-predict --model m", reviews, tmp_path)
    assert again.column("pol_label") == first.column("pol_label")
    assert again.column("pol_score") == pytest.approx(first.column("pol_score"), abs=1e-4)


def test_a_model_holds_on_a_batch_of_another_ratio():
    model = polcli.label(synthetic_reviews(600, 0.7)).model
    new = synthetic_reviews(200, 0.05, seed=1)
    together = polcli.predict(model, new)
    assert accuracy(together) > 0.93
    assert together[:20] == [polcli.predict(model, record)[0] for record in new[:20]]


def test_the_evidence_adds_up_to_the_score(trained, reviews):
    records = run(f"pol-predict --explain --model {trained[1]}", [*reviews, "A waste of money."]).records
    for record in records:
        assert sum(item["weight"] for item in record["pol_evidence"]) == pytest.approx(record["pol_score"], abs=1e-5)
    weights = {item["phrase"]: item["weight"] for item in records[-1]["pol_evidence"]}
    assert min(weights, key=weights.get) == "waste of money"
    assert abs(weights["(other words)"]) < 0.1


def test_a_model_holds_its_lexicon_and_its_text_field(tmp_path, reviews):
    (tmp_path / "mine.tsv").write_text("blargtastic\t-4\n")
    renamed = [{"body": record["text"]} for record in reviews]
    run("pol-label --text-field body --add-lexicon mine.tsv --save-model m && rm mine.tsv", renamed, tmp_path)
    new = [{"body": "Blargtastic."}, {"text": "Blargtastic."}, {"body": "Zorptastic."}]
    assert run("pol-predict --model m", new, tmp_path).column("pol_label") == ["negative", "negative", None]


def test_a_file_that_is_no_model(tmp_path, trained):
    whole = trained[1].read_bytes()
    (tmp_path / "cut").write_bytes(whole[: len(whole) // 2])
    (tmp_path / "damaged").write_bytes(whole[:5000] + b"????" + whole[5004:])
    (tmp_path / "text").write_text("hello")
    (tmp_path / "empty").touch()
    np.savez(tmp_path / "foreign.npz", header=np.array([print], dtype=object))
    np.savez(tmp_path / "newer.npz", header=np.frombuffer(b'{"format": "polcli-model", "version": 99}', np.uint8))
    causes = dict.fromkeys(["cut", "damaged", "text", "empty", "foreign.npz"], "not a polcli model")
    for name, cause in (causes | {"newer.npz": "Upgrade", "absent": "no such"}).items():
        run(f"pol-predict --model {name}", ["good"], tmp_path).assert_fails(1, name, cause)


@pytest.mark.parametrize("jobs", ["1", "2"])
def test_a_record_on_an_open_pipe_is_answered(trained, jobs):
    command = [BIN / "pol-predict", "-q", "--jobs", jobs, "--model", trained[1]]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0) as process:
        for text, label in [("Superb!", "positive"), ("Useless junk.", "negative"), ("Perfect.", "positive")]:
            process.stdin.write(jsonl([text]))
            assert select.select([process.stdout], [], [], 60)[0]
            assert json.loads(process.stdout.readline())["pol_label"] == label


def test_a_model_never_reads_a_title_in_place_of_the_body(reviews):
    titled = [{"Title": "My order", "Body": record["text"]} for record in reviews]
    model = polcli.label(titled, text_field=["Title", "Body"]).model
    body = "Terrible, broke at once."
    named, renamed = polcli.predict(model, [{"Title": "Pan", "Body": body}, {"Title": "Pan", "text": body}])
    assert named["pol_score"] == renamed["pol_score"] < 0
    with pytest.raises(polcli.InputError, match='"Body"'):
        polcli.predict(model, [{"Title": "Pan", "review": body}])


@pytest.mark.parametrize(("usual", "rare"), [("positive", "negative"), ("negative", "positive")])
def test_a_one_sided_model_finds_the_other_class(reviews, usual, rare):
    others = [record for record in reviews if record["gold"] == rare]
    model = polcli.label([record for record in reviews if record["gold"] == usual] + others[:4]).model
    assert accuracy(polcli.predict(model, others[4:])) >= accuracy(polcli.score(others[4:])) - 0.05


def test_a_model_is_unsure_of_a_short_text_with_no_opinion():
    model = polcli.label(synthetic_reviews(2000)).model
    short, long = polcli.predict(model, ["The lid is zorpy.", "The lid is zorpy. The box is flimble. " * 10])
    assert 0.5 < short["pol_prob"] < 0.8 < long["pol_prob"]


def test_a_model_keeps_up_with_the_rules_on_hard_sentences(trained):
    cases = [case | {"gold": case["expect"]} for case in read_jsonl((DATA / "sentences.jsonl").read_bytes())]
    polar = [case for case in cases if case["gold"] != "none"] + [
        {"text": "It wasn't disappointing.", "gold": "positive"}
    ]
    assert accuracy(polcli.predict(polcli.load_model(trained[1]), polar)) >= 0.96


@pytest.mark.parametrize(
    ("member", "value"), [("en.shared.lengths", np.zeros(1, np.int32)), ("en.shared.hashes", np.ones(1))]
)
def test_damaged_shared_text_is_refused(tmp_path, trained, member, value):
    np.savez(tmp_path / "bad.npz", **dict(np.load(trained[1])) | {member: value})
    with pytest.raises(polcli.InputError, match="damaged"):
        polcli.load_model(tmp_path / "bad.npz")


def test_a_batch_of_another_kind_gets_a_warning_and_the_same_labels(trained, reviews):
    medicines = read_jsonl((DATA / "medicines.jsonl").read_bytes())
    for flags in ("", "--jobs 2"):
        result = run(f"pol-predict --quiet {flags} --model '{trained[1]}'", medicines)
        result.assert_fails(0, "unlike those that the model learned from")
    model = polcli.load_model(trained[1])
    with pytest.warns(polcli.PolcliWarning, match="unlike"):
        polcli.predict(model, medicines[:100])
    assert polcli.predict(model, medicines[:3]) == result.records[:3]


def test_a_models_own_kind_gets_none_even_if_all_complain(reviews, tmp_path):
    run("pol-label --save-model m", reviews[::2], tmp_path)
    for batch in (reviews[1::2], [r for r in reviews[1::2] if r["gold"] == "negative"], reviews[1:2] * 200):
        assert run("pol-predict --quiet --model m", batch, tmp_path).err == ""

"""With the extra `teacher` installed, these tests download SMALL (270 MB) from the Hugging Face hub."""

import math
from importlib.util import find_spec

import numpy as np
import pytest
from shell import ENVIRONMENT, jsonl, read_jsonl, run

import polcli
from polcli.errors import UsageError
from polcli.records.jsonl import Lines, encode, parse
from polcli.records.texts import TextSource
from polcli.scorers.teacher.budget import least_sure
from polcli.scorers.teacher.classes import class_signs, log_odds_of
from polcli.scorers.teacher.teach import teach

SMALL = "distilbert/distilbert-base-uncased-finetuned-sst-2-english"
GOOD, BAD = "A wonderful kettle, I love it.", "Awful. It broke in a day."
needs_extra = pytest.mark.skipif(
    not all(map(find_spec, ["torch", "transformers", "onnx", "onnxruntime"])), reason="needs the extra 'teacher'"
)


@pytest.fixture(scope="module")
def load():
    from polcli.scorers.teacher.model import Teacher

    return Teacher


@pytest.fixture(scope="module")
def teacher(load):
    return load(SMALL, "cpu")


def taught(records, teacher, budget, size=100):
    blocks = [parse(Lines(jsonl(records[first : first + size]), "in")) for first in range(0, len(records), size)]
    done = teach(blocks, TextSource(), teacher, budget, lambda note: None)
    return read_jsonl(b"".join(encode(block.records) for block in done))


@pytest.mark.parametrize(
    ("names", "given", "expected"),
    [
        (["NEGATIVE", "POSITIVE"], None, [-1, 1]),
        (["pos", "neg"], None, [1, -1]),
        (["Very Negative", "neutral", "positive"], None, [-1, 0, 1]),
        (["1 star", "2 stars", "3 stars", "4 stars", "5 stars"], None, [-1, -1, 0, 1, 1]),
        (["LABEL_0", "LABEL_1"], ["positive", " negative"], [1, -1]),
    ],
)
def test_meanings_of_classes(names, given, expected):
    assert class_signs("model", names, given).tolist() == expected


@pytest.mark.parametrize(
    ("names", "given"),
    [(["LABEL_0", "LABEL_1"], None), (["positive", "negative", "joy"], None), (["a", "b", "c"], ["neg", "pos"])],
)
def test_unclear_classes_ask_for_the_flag(names, given):
    with pytest.raises(UsageError, match="--teacher-labels"):
        class_signs("model", names, given)


def test_log_odds_pool_the_stars():
    logits = np.log([[0.05, 0.15, 0.2, 0.25, 0.35]]) + 1000
    assert log_odds_of(logits, np.array([-1, -1, 0, 1, 1])) == pytest.approx([math.log(3)])


def test_a_teacher_reads_only_the_reviewers_words():
    class Listener:
        def log_odds(self, texts):
            heard.extend(texts)
            return np.ones(len(texts))

    heard = []
    taught(["It isn't  hot.", "Cold soup.\nResponse from the owner: We are proud of it!", "N/A"], Listener(), None)
    assert heard == ["It isn't hot.", "Cold soup .", ""]


@pytest.mark.parametrize(("budget", "expected"), [(1, [3]), (2, [1, 3]), (3, [1, 3, 5]), (9, [0, 1, 3, 5])])
def test_budget_takes_distinct_texts_least_sure_first(budget, expected):
    confidence, texts = np.array([-3, 0.5, np.nan, 0, 0, -1]), np.array([1, 2, 3, 4, 4, 5], dtype=np.uint64)
    assert least_sure(confidence, texts, budget).tolist() == expected


@needs_extra
def test_a_wrapped_fault_is_named_by_its_first_cause():
    from polcli.scorers.teacher.loading import or_usage_error

    with pytest.raises(UsageError, match=r"^failed \(timed out\)"), or_usage_error("failed", "Try again."):
        raise OSError("Can't load the model") from TimeoutError("timed out")


def test_without_the_extra(tmp_path):
    (tmp_path / "torch.py").write_text("raise ModuleNotFoundError(\"No module named 'torch'\")")
    result = run("pol-teach", [GOOD], env=ENVIRONMENT | {"PYTHONPATH": str(tmp_path)})
    result.assert_fails(2, 'pip install ".[teacher]"')
    assert list(read_jsonl(result.out)[0]) == ["pol_error"]


@needs_extra
def test_stands_in_for_a_scorer_and_marks_a_failed_run(tmp_path, teacher):
    (tmp_path / "bad.jsonl").write_text("{broken\n")
    records = [{"id": 10**20, "text": GOOD, "pol_hits": 1}, BAD + "\ud83d", " ", {"text": None}, "<br />", GOOD]
    result = run(f"pol-teach --teacher {SMALL} - bad.jsonl", records, cwd=tmp_path)
    result.assert_fails(1, "bad.jsonl:1")
    *done, last = read_jsonl(result.out)
    assert list(last) == ["pol_error"]
    assert [record["pol_label"] for record in done] == ["positive", "negative", None, None, None, "positive"]
    assert [record["pol_teacher"] for record in done] == [record["pol_score"] or None for record in done]
    assert done[1]["pol_confidence"] == -done[1]["pol_score"]
    assert done[0]["id"] == 10**20
    assert "pol_hits" not in done[0]
    assert done[0]["pol_score"] == pytest.approx(teacher.log_odds([GOOD])[0], abs=1e-3)


@needs_extra
def test_a_budget_leaves_the_scores():
    records = [{"text": text, "pol_score": score} for text, score in [(GOOD, -1), (BAD, 9), ("", 0), (GOOD, 5)]]
    result = run(f"pol-teach --teacher {SMALL} --budget 1", records)
    first = result.column("pol_teacher")[0]
    assert first > 0
    expected = zip(records, [first, None, None, first], strict=True)
    assert result.records == [record | {"pol_lang": "en", "pol_teacher": value} for record, value in expected]
    assert result.err.count("\n") == 1


@needs_extra
def test_a_budget_scores_with_the_rules_first(teacher):
    texts = [GOOD, "It is a kettle.", BAD]
    done = taught(texts, teacher, 1)
    assert [record["pol_teacher"] is not None for record in done] == [False, True, False]
    assert [record["pol_label"] for record in done] == ["positive", None, "negative"]
    assert taught(texts, teacher, 1, size=1) == done
    assert taught(texts, teacher, 3) == taught(texts, teacher, None)
    assert taught([" ", ""], teacher, 1)[0]["pol_teacher"] is None
    assert taught([], teacher, 1) == []


@needs_extra
def test_agrees_with_the_pipeline_in_any_batch(teacher, reviews):
    from transformers import pipeline

    texts = [review["text"] for review in reviews[:24]]
    answers = pipeline("text-classification", SMALL, device="cpu")(texts, top_k=None, function_to_apply="none")
    expected = [sum(c["score"] * (1 if c["label"] == "POSITIVE" else -1) for c in answer) for answer in answers]
    together = teacher.log_odds(texts)
    assert np.abs(together - expected).mean() < 0.3
    assert together == pytest.approx([teacher.log_odds([text])[0] for text in texts], abs=1e-3)


@needs_extra
def test_a_long_review_is_the_mean_of_its_windows(teacher):
    parts = ["I love it. " * 100, "I hate it. " * 100]  # 400 tokens each
    whole, good, bad = teacher.log_odds(["".join(parts), *parts])
    assert bad < 0 < good
    assert whole == pytest.approx((good + bad) / 2, abs=1e-3)


@needs_extra
def test_models_that_cannot_serve(load, tmp_path):
    import torch
    from transformers import AutoConfig, AutoModel, AutoTokenizer

    def refused(words, device=None):
        with pytest.raises(UsageError, match=words) as error:
            load(str(tmp_path), device)
        assert "\n" not in str(error.value)

    refused("--device cpu", device="abacus")
    refused("can't get this model")
    config = AutoConfig.from_pretrained(SMALL, dim=12, hidden_dim=12, n_layers=1)
    config.save_pretrained(tmp_path)
    refused("tokeniser")
    AutoTokenizer.from_pretrained(SMALL).save_pretrained(tmp_path)
    headless = AutoModel.from_config(config)
    torch.save(headless.state_dict(), tmp_path / "pytorch_model.bin")
    refused("safetensors")
    headless.save_pretrained(tmp_path)
    refused("no trained classifier")


@needs_extra
def test_the_api_teaches(reviews, teacher):
    records = [{"text": GOOD}, {"text": BAD}]
    taught = polcli.teach(records, teacher=SMALL, device="cpu")
    assert [record["pol_label"] for record in taught] == ["positive", "negative"]
    assert [record["pol_score"] for record in taught] == pytest.approx(teacher.log_odds([GOOD, BAD]), abs=1e-3)
    assert "the teacher read 12 texts" in polcli.label(reviews, teacher=SMALL, budget=12).notes

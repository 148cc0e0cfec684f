import pytest
from shell import jsonl, run

RANKED = [
    {"id": "a", "text": "one two three four five six seven eight nine", "pol_score": 6, "pol_hits": 6},
    {"id": "b", "text": "One. Two. Three. Four.", "pol_score": -4, "pol_hits": 2},
    {"id": "c", "text": "", "pol_score": 0, "pol_hits": 0},
    {"id": "d", "text": "one", "pol_score": 1.5, "pol_hits": 1},
]
SCORED = [{"id": score, "pol_score": score} for score in (3, -1, 6, 0, 1, -3, 5, 2, -2, 4)]


@pytest.mark.parametrize(
    ("flags", "ids", "confidences"),
    [
        ("", "abdc", [6, 4, 1.5, 0]),
        ("--norm none", "abdc", [6, 4, 1.5, 0]),
        ("--norm hits", "bdac", [2, 1.5, 1, 0]),
        ("--norm words", "dbac", [1.5, 1, 0.666667, 0]),
        ("--norm sqrt", "abdc", [2, 2, 1.5, 0]),
        ("--norm sentences", "adbc", [6, 1.5, 1, 0]),
    ],
)
def test_rank(flags, ids, confidences):
    result = run(f"pol-rank {flags}", RANKED)
    assert (result.column("id"), result.column("pol_confidence")) == (list(ids), confidences)
    assert result.column("pol_rank") == [1, 2, 3, 4]


@pytest.mark.parametrize(
    ("flags", "chosen", "ratio"),
    [
        ("--per-class 2", {6, 5, -3, -2}, None),
        ("--per-class 2 --ratio balanced", {6, 5, -3, -2}, 0.5),
        ("--per-class 3 --ratio 0.75", {6, 5, 4, -3}, 0.75),
        ("--fraction 0.6 --ratio scorer", {6, 5, 4, 3, -3, -2}, 0.666667),
        ("--fraction 0.4 --ratio few.jsonl", {6, -3, -2, -1}, 0.25),
        ("--per-class 50", {6, 5, 4, 3, 2, 1, -1, -2, -3}, None),
    ],
)
def test_select(tmp_path, flags, chosen, ratio):
    (tmp_path / "few.jsonl").write_bytes(jsonl({"gold": gold} for gold in ["pos", "neg", "neg", "neg", "neutral"]))
    records = run(f"pol-select {flags}", SCORED, tmp_path).records
    assert [r["id"] for r in records] == [r["id"] for r in SCORED]
    assert {r["id"]: r["pol_selected"] for r in records if r["pol_selected"]} == {
        score: "positive" if score > 0 else "negative" for score in chosen
    }
    assert {r.get("pol_ratio") for r in records} == {ratio}


def test_a_short_class_is_reported_and_only_drops_the_rest():
    result = run("pol-select --per-class 4 --only", SCORED)
    assert result.column("id") == [3, -1, 6, -3, 5, -2, 4]
    assert "3 negative (fewer than the 4 asked for)" in result.err


@pytest.mark.parametrize("flags", ["--ratio 70", "--ratio nonsense", "--fraction 0", "--fraction 0.5 --per-class 2"])
def test_a_bad_call(flags):
    run(f"pol-select {flags}", SCORED).assert_fails(2)


def test_a_missing_or_wrong_score_is_named():
    run("pol-select", ["good"]).assert_fails(1, "<stdin>:1", "pol-score")
    run("pol-rank", [{"pol_score": 1}, {"pol_score": "high"}]).assert_fails(1, "<stdin>:2", "must be a number")

import os
import pty
import random
import subprocess

import pytest
from scipy import stats
from shell import BIN, jsonl, run
from sklearn import metrics

import polcli

POSITIVE, NEGATIVE = "positive", "negative"


def pairs(gold, labels):
    return [{"id": n, "gold": g, "pol_label": label} for n, (g, label) in enumerate(zip(gold, labels, strict=True))]


@pytest.mark.parametrize("classes", [[POSITIVE, NEGATIVE], [POSITIVE, NEGATIVE, "mixed"]])
def test_the_figures_are_scikit_learns(classes):
    chance = random.Random(0)
    gold, labels = chance.choices(classes, k=200), chance.choices([*classes, None], k=200)
    (result,) = run("pol-eval", pairs([g.replace("mixed", "neutral") for g in gold], labels)).records
    named = list(map(str, labels))
    precision, recall, f1, _ = metrics.precision_recall_fscore_support(gold, named, labels=classes, average=None)
    for key, expected in [("precision", precision), ("recall", recall), ("f1", f1)]:
        assert [result["classes"][name][key] for name in classes] == pytest.approx(expected)
    right = int(metrics.accuracy_score(gold, named, normalize=False))
    assert (result["n"], result["accuracy"], result["macro_f1"]) == pytest.approx((200, right / 200, f1.mean()))
    assert result["interval"] == pytest.approx(stats.binomtest(right, 200).proportion_ci(method="wilson"))
    assert (result["coverage"], result["majority"]) == (
        1 - labels.count(None) / 200,
        max(map(gold.count, classes)) / 200,
    )
    matrix = metrics.confusion_matrix(gold, named, labels=[*classes, "None"])[:-1]
    assert [list(row.values()) for row in result["confusion"].values()] == matrix.tolist()


@pytest.mark.parametrize(
    "gold",
    [
        ["Positive", " NEGATIVE"],
        ["pos", "neg"],
        [1, 0],
        ["+1", "-1"],
        [True, False],
        [5, 1],
        ["4.0", "2 stars"],
        ["Rated 9 out of 10 stars", "2/10"],
    ],
    ids=str,
)
def test_spellings_of_gold(gold):
    assert polcli.evaluate(pairs(gold, [POSITIVE, NEGATIVE]))["accuracy"] == 1


def test_neutral_and_missing_gold_are_left_out_and_counted():
    result = polcli.evaluate(pairs([5, 3, 1, None], [POSITIVE] * 4))
    assert (result["n"], result["accuracy"], result["neutral"], result["no_gold"]) == (2, 0.5, 1, 1)


@pytest.mark.parametrize(("gold", "scale"), [([2, 1], "1..2"), ([4, 0], "0..4"), ([9, 3], "1..10"), ([1, 2], "2..1")])
def test_ambiguous_gold_names_the_flag_that_settles_it(gold, scale):
    records = pairs(gold, [POSITIVE, NEGATIVE])
    run("pol-eval", records).assert_fails(1, "ambiguous", "--gold-range")
    assert run(f"pol-eval --gold-range {scale}", records).column("accuracy") == [1]


def test_gold_that_is_missing_or_no_label():
    run("pol-eval --gold stars", pairs([1], [None])).assert_fails(1, '"stars"', "found: id, gold")
    run("pol-eval", pairs(["pos", "splendid"], [None, None])).assert_fails(1, "<stdin>:2", "splendid")


def test_against_another_system_in_another_order(tmp_path):
    ours = pairs([POSITIVE] * 20, [POSITIVE] * 16 + [NEGATIVE] * 4)
    theirs = pairs([POSITIVE] * 20, [NEGATIVE] * 9 + [POSITIVE] * 8 + [NEGATIVE] * 3)
    (tmp_path / "other").write_bytes(jsonl(reversed(theirs)))
    (result,) = run("pol-eval --against other", ours, tmp_path).column("against")
    # The table 16, 4 / 8, 12 expects 12, 8 in each row.
    # Of ten disagreements, at most one goes their way 11 times in 1024.
    assert (result["only_this_right"], result["only_other_right"]) == (9, 1)
    assert (result["chi_square"], result["mcnemar_p"]) == pytest.approx((2 * 16 / 12 + 2 * 16 / 8, 22 / 1024))
    run("pol-eval --against other", ours[1:], tmp_path).assert_fails(1, "other records")


def test_by_a_field_in_json_and_on_a_terminal():
    hostile = "[red]\x1b[2J"
    records = [r | {"shop": s} for r, s in zip(pairs([1, 0, 1], [POSITIVE] * 3), [hostile, hostile, "b"], strict=True)]
    (groups,) = run("pol-eval --by shop", records).column("by")
    assert {name: group["accuracy"] for name, group in groups.items()} == {hostile: 0.5, "b": 1}
    terminal, end = pty.openpty()
    subprocess.run([BIN / "pol-eval", "--by", "shop", "-q"], input=jsonl(records), stdout=end, check=True)
    os.close(end)
    shown = os.read(terminal, 1 << 16).decode()
    assert "66.67%" in shown and "[red]" in shown and "\x1b[2J" not in shown

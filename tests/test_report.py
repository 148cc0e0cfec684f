from collections import Counter
from datetime import date, timedelta

import numpy as np
import pytest
from scipy.stats import binomtest
from shell import run

from polcli.errors import InputError
from polcli.evaluation.outcomes import read_labels
from polcli.records.block import Block
from polcli.records.texts import TextSource
from polcli.reporting import sample
from polcli.reporting.dates import Dates
from polcli.reporting.periods import Periods
from polcli.reporting.shares import trend

ONE = {"text": "Good.", "pol_label": "positive", "day": "01/02/2024"}


def figures(records, flags=""):
    return run(f"pol-report --json {flags}", records).records[0]


def column(values, date_format=None):
    dates = Dates("day", date_format)
    for line, value in enumerate(values, 1):
        dates.see(Block([{"day": value}], "in", [line]))
    return dates


def days(values, date_format=None):
    return [str(date.fromordinal(day)) if day > 0 else None for day in column(values, date_format).ordinals()]


def test_figures_match_a_plain_count(trained):
    records = [*trained[0], {"text": "", "pol_label": None, "product": "kettle", "date": "soon"}]
    records += [{"text": "So so.", "pol_label": "mixed", "pol_prob": 0.5, "pol_confidence": 0}]
    report = figures(records, "--by product --date date --gold gold")
    counts = Counter(record["pol_label"] or "no_label" for record in records)
    assert {name: report[name] for name in counts} == counts
    assert report["negative_share"] == pytest.approx(counts["negative"] / (len(records) - 1), abs=1e-6)
    for group in report["by"]["groups"]:
        labels = [r["pol_label"] for r in records if r.get("product", "(none)") == group["name"]]
        test = binomtest(labels.count("negative"), len(labels) - labels.count(None))
        assert group["records"] == len(labels)
        assert group["interval"] == pytest.approx(list(test.proportion_ci(method="wilson")), abs=1e-6)
    months = Counter(record["date"][:7] for record in records if record["pol_label"] == "negative")
    assert {row["name"]: row["negative"] for row in report["trend"]["periods"] if row["negative"]} == months
    assert (report["trend"]["missing"], report["trend"]["unreadable"]) == (1, 1)
    sureness = [max(r["pol_prob"], 1 - r["pol_prob"]) for r in records if r["pol_label"]]
    assert report["confidence"]["counts"][-1] == sum(value >= 0.95 for value in sureness)
    assert sum(report["confidence"]["counts"]) == len(sureness)
    least = sorted((r["pol_confidence"], number) for number, r in enumerate(records, 1) if r["pol_label"])
    assert [(row["confidence"], row["record"]) for row in report["least_certain"]] == least[:8]
    assert report["accuracy"] == run("pol-eval", records).records[0] | {"field": "gold"}


def test_a_group_of_two_is_never_ranked_among_the_worst():
    rows = [("two", "negative")] * 2 + [("good", "positive")] * 9 + [("bad", "negative"), ("bad", "positive")] * 3
    report = figures([{"text": "x", "shop": shop, "pol_label": label} for shop, label in rows], "--by shop")
    shares = [(group["name"], group["negative_share"], group["ranked"]) for group in report["by"]["groups"]]
    assert shares == [("bad", 0.5, True), ("good", 0, True), ("two", 1, False)]
    assert report["accuracy"] is report["trend"] is report["confidence"] is None


def test_since_and_until_choose_the_reviews(trained):
    report = figures(trained[0], "--date date --since 2025-03 --until 2025-06 --period quarter --gold gold")
    chosen = [number for number, r in enumerate(trained[0], 1) if "2025-03" <= r["date"] < "2025-07"]
    assert (report["records"], report["accuracy"]["n"]) == (len(chosen), len(chosen))
    assert report["left_out"] == len(trained[0]) - len(chosen) > 0
    assert [row["name"] for row in report["trend"]["periods"]] == ["2025-Q1", "2025-Q2"]
    quoted = [*report["least_certain"], *(quote for topic in report["topics"] for quote in topic["quotes"])]
    assert all(row["record"] in chosen and trained[0][row["record"] - 1]["id"] == row["id"] for row in quoted)


def test_the_sample_is_bounded_whatever_the_order_and_blocks(monkeypatch):
    monkeypatch.setattr(sample, "MOST_CHARACTERS", 300)
    records = [{"text": "x" * (number % 17) + str(number), "pol_label": "positive"} for number in range(500)]

    def texts(parts):
        sampler = sample.Sampler(TextSource())
        for part in parts:
            block = Block(part, "in", range(len(part)))
            sampler.see(block, read_labels(block))
        return sampler.samples()[0].texts

    assert texts([records]) == texts([record] for record in reversed(records))
    assert 280 < len("".join(texts([records]))) <= 300


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        ("31-Jul-18", "2018-07-31"),
        ("05-Jul-18", "2018-07-05"),
        ("19th November 2023", "2023-11-19"),
        ("Nov 3, 23 10:15", "2023-11-03"),
        ("Jul-23", "2023-07-01"),
        (1389312000, "2014-01-10"),
        (1389312000.5, "2014-01-10"),
        ("1389312000", "2014-01-10"),
        ("1389312000000", "2014-01-10"),
        (20240102, "2024-01-02"),
        ("2024/01/02", "2024-01-02"),
        ("2024-01-02T23:30:00-08:00", "2024-01-02"),
        ("Tue, 02 Jan 2024 10:00:00 EST", "2024-01-02"),
        ("03/03/2024", "2024-03-03"),
        *[(junk, None) for junk in ("", None, "soon", "March 3", "2024", 0, 4.5, True, [1], "2024-02-30", "9" * 999)],
    ],
)
def test_spellings_of_a_date(value, expected):
    assert days([value, "2020-01-01"])[0] == expected


@pytest.mark.parametrize(
    ("values", "date_format", "expected"),
    [
        pytest.param(["01 10, 2014", "02 25, 2014"], None, "2014-01-10", id="a later row has the month first"),
        pytest.param(["01.10.14 09:30", "25.02.14 09:30"], None, "2014-10-01", id="a later row has the day first"),
        pytest.param(["1/10/2014", "2/25/2014", *["25/2/2014"] * 30], None, "2014-10-01", id="one slip"),
        pytest.param(["01/10/2014"], "%m/%d/%Y", "2014-01-10", id="format"),
    ],
)
def test_the_column_settles_the_order(values, date_format, expected):
    assert days(values, date_format)[0] == expected


@pytest.mark.parametrize("values", [["01/10/2014", "2014-02-25"], ["25/02/2014", "02/25/2014"]])
def test_an_open_order_is_not_guessed(values):
    with pytest.raises(InputError, match=r"in:1: .*--date-format"):
        days(values)


@pytest.mark.parametrize(
    ("span", "unit", "first", "count"),
    [(3, "day", "2024-05-15", 4), (70, "week", "2024-05-13", 11), (365, "month", "2024-05", 13),
     (1461, "quarter", "2024-Q2", 17), (4000, "year", "2024", 12)],
)  # fmt: skip
def test_periods_fit_the_span_and_keep_their_gaps(span, unit, first, count):
    ordinals = column([str(date(2024, 5, 15) + timedelta(gap)) for gap in (0, span)]).ordinals()
    result = trend("day", ordinals, Periods.of(ordinals, None), np.array([0, 1]))
    assert (result["unit"], result["periods"][0]["name"]) == (unit, first)
    assert [row["negative_share"] for row in result["periods"]] == [0, *[None] * (count - 2), 1]


@pytest.mark.parametrize(
    ("flags", "records", "status", "word"),
    [
        pytest.param("", [], 1, "empty", id="empty"),
        pytest.param("", ["Good."], 1, "pol-label", id="not labelled"),
        pytest.param("", [ONE, {"pol_error": "disk full"}], 1, "disk full", id="failure upstream"),
        pytest.param("--by shop", [ONE], 1, "--by", id="no such group"),
        pytest.param("--date when", [ONE], 1, "--date.", id="no such date"),
        pytest.param("--gold stars", [ONE], 1, "--gold", id="no such gold"),
        pytest.param("--date day", [ONE], 1, "--date-format", id="ambiguous"),
        pytest.param("--date day --date-format %d%d", [ONE], 1, "no value reads", id="bad format"),
        pytest.param("--since 2024", [ONE], 2, "needs --date", id="since alone"),
        pytest.param("--date day --until 1/2/24", [ONE], 2, "2024-03-31", id="until in another form"),
        pytest.param("--date day --period decade", [ONE], 2, "quarter", id="no such period"),
        pytest.param("--date day --date-format %d/%m/%Y --since 2025", [ONE], 1, "2024-02-01", id="none since"),
        pytest.param(
            "", [ONE | {"pol_aspects": [{"start": 0, "end": 4}]}], 1, "pol-aspects", id="aspect with no topic"
        ),
        pytest.param("--date-format %Y", [ONE], 2, "needs --date", id="format alone"),
    ],
)
def test_a_fault_is_one_line_and_no_page(flags, records, status, word):
    result = run(f"pol-report {flags}", records)
    result.assert_fails(status, word)
    assert result.out == b""


def test_output_is_replaced_only_on_success(tmp_path):
    assert run("pol-report -o page.html", [ONE], tmp_path).out == b""
    page = (tmp_path / "page.html").read_bytes()
    assert page.startswith(b"<!doctype html>")
    run("pol-report -o page.html --by shop", [ONE], tmp_path).assert_fails(1)
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [page]


@pytest.mark.parametrize(("label", "text"), [(None, ""), ("negative", ""), ("positive", "!"), ("mixed", "<b>\ud83d")])
def test_a_lone_record_still_makes_a_page(label, text):
    record = {"text": text, "pol_label": label, "pol_score": 0, "day": "2024-01-02"}
    result = run("pol-report --by text --date day", [record])
    assert result.status == 0, result.err
    assert b"100.0%" in result.out
    assert b"<b>?" not in result.out


def test_no_control_character_reaches_the_page():
    odd = "Awful \x00\x1b[2J\x85\u202e lid"
    page = run(
        "pol-score | pol-report --by shop --title $'a\\x07'", [{"text": odd, "shop": odd, "id": odd}]
    ).out.decode()
    assert "lid" in page and not set(page) & set("\x00\x07\x1b\x85\u202e")

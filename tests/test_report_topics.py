"""The report's topics, their quotes and costs, and what changed."""

import random
from collections import Counter

import numpy as np
import pytest
from scipy.stats import false_discovery_control, fisher_exact
from shell import run

import polcli
from polcli.reporting.significance import FALSE_DISCOVERIES, WORSE, Counts, discoveries, p_values

BLAME = {"delivery": "The delivery was awful.", "battery": "The battery is useless.", "screen": "The screen is ugly."}


def shop(count, seed=0):
    """A bad battery ruins a review. The screen is blamed as often, but only because it goes with a bad battery."""
    chance, records = random.Random(seed), []
    for number in range(count):
        blamed = {"battery": chance.random() < 0.3, "delivery": chance.random() < 0.2}
        blamed["screen"] = chance.random() < (0.8 if blamed["battery"] else 0.15)
        is_negative = chance.random() < (0.9 if blamed["battery"] else 0.5 if blamed["delivery"] else 0.05)
        text = " ".join([f"Laptop {number}.", *(BLAME[topic] for topic in BLAME if blamed[topic])])
        day = f"2024-{1 + 12 * number // count:02}-{1 + number % 28:02}"
        record = {"id": f"r{number}", "text": text, "day": day, "shop": chance.choice("AB"), "size": number % 2}
        records.append(record | {"pol_label": "negative" if is_negative else "positive"})
    return records


@pytest.fixture(scope="module")
def records():
    return shop(2400)


@pytest.fixture(scope="module")
def report(records):
    return run("pol-report --json --date day --by shop --by size", records).records[0]


def test_impact_allows_for_the_other_topics(report):
    impacts = {topic["topic"]: topic["impact"] for topic in report["topics"]}
    assert list(impacts) == ["battery", "delivery", "screen"]
    # Without a bad battery, 14% of its 30% would be negative, and not 90%.
    assert impacts["battery"] == pytest.approx(0.3 * (0.9 - 0.14), abs=0.03)
    assert impacts["screen"] < 0.02


def test_counts_trends_and_the_heat_map_match_a_plain_count(records, report):
    assert [by["field"] for by in [report["by"], *report["also_by"]]] == ["shop", "size"]
    for topic in report["topics"]:
        own = [record for record in records if BLAME[topic["topic"]] in record["text"]]
        assert (topic["reviews"], topic["blame"], topic["praise"], topic["negative_share"]) == (
            len(own),
            len(own),
            0,
            1,
        )
        assert topic["trend"] == [count for _, count in sorted(Counter(r["day"][:7] for r in own).items())]
        assert topic["blame_phrases"] == [{"phrase": BLAME[topic["topic"]][4:-1], "reviews": len(own)}]
        shops = {group["name"]: group["complaints"][topic["topic"]] for group in report["by"]["groups"]}
        assert shops == Counter(record["shop"] for record in own)


def test_the_records_own_aspects_give_the_same_report(records, report):
    assert run("pol-aspects | pol-report --json --date day --by shop --by size", records).records[0] == report


def test_corrected_aspects_are_believed():
    item = {"term": "lid", "start": 4, "end": 7, "topic": "=mine", "label": "negative", "score": 0}
    (topic,) = polcli.report([{"text": "The lid is red.", "pol_label": "negative", "pol_aspects": [item]}])["topics"]
    assert (topic["topic"], topic["blame"], topic["quotes"][0]["marks"]) == ("=mine", 1, [[4, 7]])


def test_a_quote_is_a_complaint_about_its_topic_as_written():
    texts = [
        "Bad laptop. The keyboard is rubber, not stamped-out cheap plastic.",
        "Bad laptop! Sadly the Keyboard isn’t  sturdy (at all). Goodbye.",
        "The screen is superb, though the delivery was awful.",
    ]
    records = [{"Review ID": n, "body": text, "shop": "A", "day": "2024-05-06"} for n, text in enumerate(texts)]
    labelled = [record | {"pol_label": "negative"} for record in records]
    topics = {t["topic"]: t for t in polcli.report(labelled, text_field="body", by="shop", date="day")["topics"]}
    (quote,) = topics["keyboard"]["quotes"]
    assert (topics["keyboard"]["blame"], topics["keyboard"]["praise"]) == (1, 1)
    assert quote["text"] == "Sadly the Keyboard isn’t  sturdy (at all)." == texts[1][quote["start"] : quote["end"]]
    assert [quote["text"][start:end] for start, end in quote["marks"]] == ["Keyboard isn’t  sturdy"]
    assert (quote["id"], quote["record"], quote["date"], quote["groups"]) == ("1", 2, "2024-05-06", {"shop": "A"})
    assert [quote["label"] for quote in topics["screen"]["quotes"] + topics["delivery"]["quotes"]] == [
        "positive",
        "negative",
    ]


def planted(records, complaint, every=10):
    last = [record["id"] for record in records if record["day"] >= "2024-12"][::every]
    return [r | {"text": f"{r['text']} {complaint}"} if r["id"] in last else r for r in records]


@pytest.mark.parametrize(
    ("complaint", "topic"),
    [
        pytest.param("The refund never came.", "refunds and returns", id="a new complaint"),
        pytest.param("The gimbal is awful.", "gimbal", id="of a thing that no list has"),
        pytest.param("The courier was rude.", "delivery", id="among a topic's usual complaints"),
    ],
)
def test_a_complaint_planted_in_the_last_period_is_the_first_change(records, report, complaint, topic):
    assert report["changes"] == []
    first = polcli.report(planted(records, complaint), date="day")["changes"][0]
    assert (first["topic"], first["direction"], first["of"]) == (topic, "worse", 200)
    assert first["share"] > first["before"]
    assert all(quote["date"] >= "2024-12" for quote in first["quotes"])


def test_a_noun_that_the_model_never_saw_is_a_change_by_its_own_name(records):
    model = polcli.label(records).model
    analysed = polcli.aspects(planted(records, "The gimbal is useless."), model=model)
    assert polcli.report(analysed, date="day")["changes"][0]["topic"] == "gimbal"


def test_a_group_that_got_worse_is_a_change_and_a_stray_date_hides_nothing(records):
    worse = [r | {"pol_label": "negative"} if r["shop"] == "B" and r["day"] >= "2024-12" else r for r in records]
    report = polcli.report([*worse, records[0] | {"day": "2025-06-01"}], date="day", by="shop")
    assert [(row["topic"], row["field"], row["group"]) for row in report["changes"]] == [(None, "shop", "B")]
    assert report["trend"]["recent"]["from"] == "2024-12"


def test_p_values_are_fishers():
    tables = np.array([[30, 100, 150, 1000], [2, 200, 60, 900], [0, 5, 0, 9], [7, 7, 1, 3]])
    for (bad, recent, earlier_bad, earlier), value in zip(tables, p_values(Counts(*tables.T))[0], strict=True):
        cells = [[bad, recent - bad], [earlier_bad, earlier - earlier_bad]]
        more, fewer = (fisher_exact(cells, side).pvalue for side in ("greater", "less"))
        assert value == pytest.approx(min(more / WORSE, fewer / (1 - WORSE), 1))


def test_discoveries_are_benjamini_and_hochbergs():
    values = np.random.default_rng(0).random(60) ** 6
    expected = false_discovery_control(values) <= FALSE_DISCOVERIES
    assert 5 < expected.sum() < 55
    assert discoveries(values, np.zeros(60)).tolist() == expected.tolist()
    # A thousand groups too small ever to show a change take nothing from the others.
    padded = discoveries(np.append(values, [0.5] * 1000), np.append(np.zeros(60), [0.1] * 1000))
    assert padded[:60].tolist() == expected.tolist()


def test_chance_alone_is_seldom_a_change():
    chance, shares = np.random.default_rng(0), np.linspace(0.005, 0.4, 30)
    draws = (
        Counts(chance.binomial(200, shares), np.full(30, 200), chance.binomial(2000, shares), np.full(30, 2000))
        for _ in range(200)
    )
    assert sum(discoveries(*p_values(counts)).any() for counts in draws) <= 10

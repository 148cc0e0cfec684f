"""pol-aspects: what each opinion is about."""

import csv
import io
import random

import pandas as pd
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from shell import REVIEWS, run

import polcli
from polcli.mining.discovery import FEWEST_TEXTS

SIGNS = {"positive": "+", "negative": "-", "neutral": "0"}


def summary(record):
    return ", ".join(f"{item['term']}{SIGNS[item['label']]}" for item in record["pol_aspects"])


def topics_of(record):
    return {item["term"]: item["topic"] for item in record["pol_aspects"]}


SENTENCES = {
    "The pasta was delicious but the waiter was rude.": "pasta+, waiter-",
    "We ordered the pasta and the waiter was rude.": "pasta0, waiter-",
    "The pasta arrived at eight.": "pasta0",
    "The soup and the bread were excellent.": "soup+, bread+",
    "While the decor and music were great, the food and service were awful.": "decor+, music+, food-, service-",
    "I love the screen but hate the keyboard and the trackpad.": "screen+, keyboard-, trackpad-",
    "Great food and service, terrible parking.": "food+, service+, parking-",
    "The bed was comfortable, the shower filthy and the staff friendly.": "bed+, shower-, filthy-, staff+",
    "Neither the food nor the service was good.": "food-, service-",
    "The pizza was much better than the pasta.": "pizza+, pasta-",
    "The camera is better than the battery.": "camera+, battery-",
    "The food was great and so was the service.": "food+, service+",
    "The food wasn't great, and neither was the service.": "food-, service-",
    "Everything was good except the wine.": "wine-",
    "We asked for towels. They were awful.": "towels-",
    "There were no delays and no noise.": "delays+, noise+",
    "The refund was quick.": "refund+",
    "They lost my bag http://x.co/abc": "bag-",
    "The coffee was good. The cake was not.": "coffee+, cake-",
    "The food was great but the service wasn't.": "food+, service-",
    "Unlike the food, the service was great.": "food-, service+",
    "The pizza was not as good as the pasta.": "pizza-, pasta+",
    "They fixed the login bug.": "login bug+",
    "I was hoping for good service.": "service-",
    "The screen is worse than the keyboard.": "screen-, keyboard+",
    "I ordered the steak. It was tough and cold.": "steak-",
    "We tried the dumplings and loved them.": "dumplings+",
    "We had the soup. It is a great place.": "soup0",
    "The staff, who were lovely, brought us a cold soup.": "staff+, soup-",
    "The battery life is superb.": "battery life+",
    "The quality of the fried rice was poor.": "fried rice-",
    "A great selection of wines.": "wines+",
    "The only drawback is the keyboard.": "keyboard-",
    "The portions were small.": "portions-",
    "The portions were not small.": "portions+",
    "I wish the screen were bigger.": "screen-",
    "The food was okay.": "food0",
    "I spoke to the manager about the warranty.": "manager0, warranty0",
    "There was no wifi.": "wifi-",
    "I had nausea.": "nausea-",
    "I did not experience any nausea.": "nausea+",
    "The pavlova was divine.": "pavlova+",
    "The keyboard is rubber, not stamped-out cheap plastic.": "keyboard+",
    "This laptop is great.": "",
    "Setting it up was a piece of cake.": "",
    "It is overpriced.": "overpriced-",
    "Lovely crew. Response from the owner: sorry about the awful food.": "crew+",
}


@pytest.fixture(scope="module")
def found():
    assert len(SENTENCES) < FEWEST_TEXTS  # so that nothing is learned
    return {record["text"]: record for record in run("pol-aspects", list(SENTENCES)).records}


@pytest.mark.parametrize("text", SENTENCES)
def test_each_opinion_goes_to_its_own_target(found, text):
    assert summary(found[text]) == SENTENCES[text]


def test_an_item_has_its_place_topic_and_score(found):
    pasta, waiter = found["The pasta was delicious but the waiter was rude."]["pol_aspects"]
    assert pasta == {"term": "pasta", "start": 4, "end": 9, "topic": "food", "label": "positive", "score": 3}
    assert (waiter["topic"], waiter["score"] < 0) == ("service", True)
    assert found["The pasta arrived at eight."]["pol_aspects"][0]["score"] == 0
    (price,) = found["It is overpriced."]["pol_aspects"]
    assert (price["topic"], price["implicit"]) == ("price", True)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("This laptop's screen was awful.", {"screen": "screen"}),
        ("The screen on this flight was awful.", {"screen": "entertainment"}),
        ("The hotel room was awful.", {"room": "room"}),
        ("The bed and the pillows were awful.", {"bed": "bed", "pillows": "bed"}),
        ("The flight was delayed by three hours.", {"delayed": "delays"}),
    ],
)
def test_a_word_has_the_topic_of_the_collections_trade(text, expected):
    assert topics_of(polcli.aspects(text)[0]) == expected


def tent_reviews():
    """Nothing here is listed. "Small" goes with praise of the stove and blame of the porch."""
    chance, texts = random.Random(0), []
    words = {True: ["excellent", "superb", "sturdy", "wonderful"], False: ["terrible", "useless", "awful", "flimsy"]}
    for number in range(400):
        is_happy = number % 2 == 0
        parts = chance.sample(["rainfly is", "guylines are", "guyline is", "groundsheet is", "groundsheat is"], 2)
        sentences = [f"The {part} {chance.choice(words[is_happy])}." for part in parts]
        sentences += [
            f"This tent is {chance.choice(words[is_happy])}.",
            f"The tent is {chance.choice(words[is_happy])}.",
        ]
        sentences += [f"The {chance.choice(['stove', 'porch'])} is {chance.choice(words[is_happy])}."]
        sentences += [f"The {'stove' if is_happy else 'porch'} is small."] * (number % 5 == 0)
        sentences += [f"The rainfly {'zorped' if is_happy else 'blarged'} overnight."] * (number % 3 == 0)
        texts.append(" ".join(chance.sample(sentences, len(sentences))))
    return texts


@pytest.fixture(scope="module")
def tent_model(tmp_path_factory):
    path = tmp_path_factory.mktemp("tents") / "model"
    assert run(f"pol-label --save-model '{path}'", tent_reviews()).status == 0
    return path


def test_the_collection_teaches_its_topics_and_words_and_the_model_keeps_them(tent_model):
    texts = ["The stove is small.", "The porch is small.", "The porch is not small.", "The rainfly blarged overnight."]
    texts += [
        "The rainfly zorped overnight.",
        "We packed the guylines, a guyline, the groundsheet and the groundsheat.",
    ]
    *judged, listed, whole = run(f"pol-aspects --model '{tent_model}'", [*texts, "The tent is awful."]).records
    assert list(map(summary, judged)) == ["stove+", "porch-", "porch+", "rainfly-", "rainfly+"]
    topics = topics_of(listed)
    assert topics["guylines"] == topics["guyline"] != topics["groundsheet"] == topics["groundsheat"]
    assert topics["guyline"] in ("guyline", "guylines")
    assert summary(whole) == ""


def test_a_saved_model_gives_the_same_whatever_the_batch(trained, reviews):
    whole = run(f"pol-aspects '{REVIEWS}'").records
    assert run(f"pol-aspects --jobs 2 --model '{trained[1]}' '{REVIEWS}'").records == whole
    model = polcli.load_model(trained[1])
    assert [polcli.aspects(review, model=model)[0] for review in reviews[:25]] == whole[:25]


def test_labels_and_other_fields_pass_through(trained):
    records = run("pol-aspects", trained[0][:60]).records
    assert [{name: r[name] for name in r if name != "pol_aspects"} for r in records] == trained[0][:60]


def test_a_users_topics_grow_from_their_seeds(tmp_path):
    lines = ["Our topics", "Topic,Checked,Keywords", "Kitchen,yes,food|drink(s)", "People,,waiter(s)|staff"]
    lines += ["Pizza,no,pizza(s)", "Fun,,jukebox"]
    (tmp_path / "topics.csv").write_text("\r\n".join(lines), encoding="utf-8-sig")
    texts = ["The lasagne, wine, portions and pizza were good at this restaurant.", "Rude.", "The hostess was kind."]
    texts += ["The jukeboxes are loud and the parking is awful."]
    records = run("pol-aspects --topics topics.csv", texts, tmp_path).records
    assert list(map(topics_of, records)) == [
        {"lasagne": "Kitchen", "wine": "Kitchen", "portions": "Kitchen", "pizza": "Pizza"},
        {"Rude": "People"},
        {"hostess": "People"},
        {"jukeboxes": "Fun", "loud": "noise", "parking": "parking"},
    ]


@pytest.mark.parametrize(
    ("content", "word"),
    [("", "no topics"), ("seat\n", "t.tsv:1"), ("a\tb\nseat\t\n", "t.tsv:2"), ("seat,chair,comfort\n", "join terms"),
     ("seat(s\tseat\n", "no pattern"), ("seat\tseat|chair\n", "term first"), ("a|seat\tb\nSeat\tc\n", "already"),
     ("@nothing seat\tseat\n", "not defined")],
)  # fmt: skip
def test_a_bad_topic_file_gets_one_line(tmp_path, content, word):
    (tmp_path / "t.tsv").write_text(content)
    with pytest.raises(polcli.InputError, match=word):
        polcli.aspects("Good seat.", topics=tmp_path / "t.tsv")


def test_given_terms_get_one_item_each_in_their_order():
    text = "😀 The <b>flux capacitor</b> is superb, but the gizmo is useless."
    spans = [(text.index(word), text.index(word) + len(word)) for word in ("gizmo", "flux capacitor", "gizmo", "<b>")]
    terms = [{"start": start, "end": end} for start, end in [*spans, (None, None)]]
    first, empty = run("pol-aspects --terms t", [{"text": text, "t": terms}, {"text": "Bad food.", "t": None}]).records
    assert summary(first).split(", ")[:4] == ["gizmo-", "flux capacitor+", "gizmo-", "<b>0"]
    assert [(item["start"], item["end"]) for item in first["pol_aspects"]] == [*spans, (None, None)]
    assert empty["pol_aspects"] == []


@pytest.mark.parametrize(
    ("record", "word"),
    [({}, "Check --terms"), ({"t": "food"}, "Give a list"), ({"t": [{"start": 1}]}, "Give a list"),
     ({"t": [{"start": 2, "end": 99}]}, "9 characters"), ({"t": [{"start": 5, "end": 1}]}, "before the end"),
     ({"t": [{"start": 0, "end": 1, "field": "x"}]}, "no text field")],
)  # fmt: skip
def test_bad_terms_get_one_line(record, word):
    run("pol-aspects --terms t", [{"text": "Bad food."} | record]).assert_fails(1, ":1:", word)


def test_positions_are_in_the_field_as_written():
    record = {"title": "Caf&eacute; 😀 awful coffee", "body": "We didnt like<br />the wait. Nice well-made pizza-"}
    (result,) = run("pol-aspects --text-field title --text-field body", [record]).records
    found = [(item["field"], record[item["field"]][item["start"] : item["end"]]) for item in result["pol_aspects"]]
    assert found == [(item["field"], item["term"]) for item in result["pol_aspects"]]
    assert {("title", "coffee"), ("body", "wait"), ("body", "pizza")} <= set(found)


WORDS = "the pasta staff it they which and , but of than not too small great awful was is . ! overpriced well- no <br>"


@given(st.lists(st.lists(st.sampled_from(WORDS.split()), max_size=14).map(" ".join), min_size=1, max_size=6))
def test_any_text_gives_ordered_spans_whatever_its_neighbours(tent_model, texts):
    model = polcli.load_model(tent_model)
    together = polcli.aspects(texts, model=model)
    assert together[-1] == polcli.aspects(texts[-1], model=model)[0]
    for record in together:
        edges = [edge for item in record["pol_aspects"] for edge in (item["start"], item["end"])]
        assert edges == sorted(edges)
        assert all(record["text"][item["start"] : item["end"]] == item["term"] for item in record["pol_aspects"])


TWO = [{"id": 7, "text": "The pasta was delicious but overpriced."}, {"id": 8, "text": "Great."}]


def test_rows_are_flat_and_a_spreadsheet_gets_a_column_for_each_topic():
    rows = run("pol-score | pol-aspects --rows", TWO).records
    assert [(r["id"], r["pol_record"], r["pol_term"], r["pol_topic"], r["pol_implicit"]) for r in rows] == [
        (7, 1, "pasta", "food", False),
        (7, 1, "overpriced", "price", True),
    ]
    assert (rows[1]["pol_label"], rows[1]["pol_review_label"], rows[1]["pol_start"]) == ("negative", "negative", 28)
    sheet = list(csv.DictReader(io.StringIO(run("pol-aspects | pol-export", TWO).out.decode("utf-8-sig"))))
    assert [row["pol_about_price"] for row in sheet] == ["negative", ""]
    corrected = {"pol_aspects": [{"topic": "food", "label": "Negative", "score": 3}]}
    assert run("pol-export", [corrected]).out.rstrip().endswith(b",negative")
    run("pol-aspects -q --rows | pol-report", TWO).assert_fails(1, "--rows")


@pytest.mark.parametrize("kind", [pd.DataFrame, pl.DataFrame])
def test_a_frame_gives_a_frame(kind):
    rows, nested = polcli.aspects(kind(TWO), rows=True), polcli.aspects(kind(TWO))
    assert (type(rows), list(rows["pol_topic"]), list(rows["id"])) == (kind, ["food", "price"], [7, 7])
    assert [item.get("implicit") for item in nested["pol_aspects"][0]] == [None, True]
    assert "pol_topic" in polcli.aspects(kind(TWO[1:]), rows=True).columns
    labelled = polcli.score(nested)
    assert [topic["topic"] for topic in polcli.report(labelled)["topics"]][:1] == ["price"]


def test_another_language_has_the_same_topics():
    (record,) = run(
        "pol-aspects --lang es", ["La comida estaba deliciosa pero los camareros eran antipáticos."]
    ).records
    assert (summary(record), topics_of(record)) == ("comida+, camareros-", {"comida": "food", "camareros": "staff"})


def test_no_records_give_none():
    assert run("pol-aspects").records == []

"""Tokens, evidence and sentences point at the text as it was written."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from shell import run

import polcli
from polcli.text.markup import respell, strip_markup
from polcli.text.tokenizer import Tokenizers

WRITTEN = {
    "html": ("<p>Good <b>pan</b><br />Yes</p>", ["Good", "pan", "Yes"]),
    "entities": (
        "Tom &amp;amp; I don&#39;t&nbsp;go &amp;co;",
        ["Tom", "&amp;amp;", "I", "do", "n&#39;t", "go", "&amp;", "co", ";"],
    ),
    "escaped html": ("a&lt;br /&gt;b", ["a", "b"]),
    "contractions": ("can’t dont cannot im", ["ca", "n’t", "do", "nt", "can", "not", "i", "m"]),
    "split contractions": ("didn ' t, don t", ["did", "n ' t", ",", "do", "n t"]),
    "elongations": ("sooooo goooood!!!", ["sooooo", "goooood", "!!!"]),
    "invisible characters": ("\ufeffex\u00adcellent\u200b too", ["ex\u00adcellent", "too"]),
    "decomposed accents": ("cafe\u0301 bon", ["cafe\u0301", "bon"]),
    "mojibake": ("itâ€™s bad", ["it", "â€™s", "bad"]),
    "beyond the first plane": ("😡👍🏽 𝐠𝐨𝐨𝐝 ok", ["😡", "👍🏽", "𝐠𝐨𝐨𝐝", "ok"]),
    "half an emoji": ("a \ud83d b", ["a", "b"]),
    "hashtags": ("#NeverFly_Again iPad", ["#Never", "Fly", "Again", "iPad"]),
    "line ends": ("Title\r\n\r\nBody", ["Title", "Body"]),
}


def token_spans(text):
    batch = Tokenizers()["en"].from_texts(["<i>Another</i> text.", text])
    own = [at for at in range(batch.document_starts[1], len(batch.tokens)) if batch.tokens[at]]
    return [(batch.quote(at, at + 1), batch.offsets[0][at], batch.offsets[1][at]) for at in own]


@pytest.mark.parametrize(("text", "quotes"), WRITTEN.values(), ids=WRITTEN)
def test_each_token_knows_where_it_stands(text, quotes):
    assert [text[start:end] for _, start, end in token_spans(text)] == quotes


PIECES = ["good", "isn", "'t", "<br />", "<b>", "&amp;", "&#39;", "&eacute;", ":)", "Mr.", "\u00ad", *'!.’😡"- \n']


@settings(max_examples=200)
@given(st.lists(st.sampled_from(PIECES), max_size=14).map("".join))
def test_a_tokens_span_reads_as_that_token(text):
    spans = token_spans(text)
    edges = [edge for _, *span in spans for edge in span]
    assert edges == sorted(edges)
    for token, start, end in spans:
        assert respell(strip_markup(text[start:end])).replace(" ", "") == token or token == "n't"


TEXT = "<p>Caf&eacute;: it ISN’T <b>sturdy</b>.<br />A waste&nbsp;of money, sooo slooooow</p>"


@pytest.mark.parametrize("before", ["", "pol-tag |"])
def test_the_rules_evidence_quotes_the_text(before):
    (evidence,) = run(f"{before} pol-score --explain", [TEXT]).column("pol_evidence")
    assert [TEXT[item["start"] : item["end"]] for item in evidence] == ["sturdy", "waste&nbsp;of money", "slooooow"]


def test_a_models_evidence_quotes_the_text(trained, reviews):
    texts = [f"<p>&quot;{record['text'].upper()}</p>" for record in reviews[:40]]
    phrases = 0
    for record in run(f"pol-predict --explain --model {trained[1]}", texts).records:
        *items, rest, bias = record["pol_evidence"]
        assert (rest["start"], bias["end"]) == (None, None)
        for item in items:
            words = item["phrase"].removeprefix("^ ").removesuffix(" $")
            quote = record["text"][item["start"] : item["end"]]
            if words.replace(" ", "").isalpha() and quote.replace(" ", "").isalpha():
                phrases += 1
                assert quote.lower() == words
    assert phrases > 300


def test_evidence_says_which_of_several_fields():
    record = {"title": "Superb <b>pan</b>", "body": "But a flimsy lid"}
    (evidence,) = run("pol-score --explain --text-field title --text-field body", [record]).column("pol_evidence")
    assert [(i["field"], record[i["field"]][i["start"] : i["end"]]) for i in evidence] == [
        ("title", "Superb"),
        ("body", "flimsy"),
    ]


def test_tokens_that_are_not_the_texts_stand_nowhere():
    records = [{"text": "so <b>good", "pol_tokens": [tokens]} for tokens in ("very good", "so good")]
    found = [(r["pol_evidence"][0]["start"], r["pol_evidence"][0]["end"]) for r in polcli.score(records, explain=True)]
    assert found == [(None, None), (6, 10)]


def test_split():
    text = 'Dr. Lee said "Go." Fine!! ! <br />Tom &amp; I\nleft'
    records = [{"id": 7, "text": text, "pol_score": 1}, {"id": 8, "text": None}, {"text": " "}, {"text": "Last"}]
    rows = run("pol-split", records).records
    assert {row.pop("pol_lang") for row in rows} == {"en"}
    assert rows == [
        {"id": 7, "text": 'Dr. Lee said "Go."', "pol_record": 1, "pol_start": 0, "pol_end": 18},
        {"id": 7, "text": "Fine!! !", "pol_record": 1, "pol_start": 19, "pol_end": 27},
        {"id": 7, "text": "Tom &amp; I\nleft", "pol_record": 1, "pol_start": 34, "pol_end": 50},
        {"id": 8, "text": None, "pol_record": 2, "pol_start": 0, "pol_end": 0},
        {"text": " ", "pol_record": 3, "pol_start": 0, "pol_end": 1},
        {"text": "Last", "pol_record": 4, "pol_start": 0, "pol_end": 4},
    ]


def test_split_keeps_fields_apart_and_the_next_command_reads_only_the_sentence():
    result = run("pol-split --text-field a --text-field b | pol-score", [{"a": "Superb", "b": "Awful. Blue."}])
    assert [(r["a"], r["b"], r["pol_field"], r["pol_start"], r["pol_label"]) for r in result.records] == [
        ("Superb", "", "a", 0, "positive"),
        ("", "Awful.", "b", 0, "negative"),
        ("", "Blue.", "b", 7, None),
    ]


def test_split_gives_the_sentences_of_pol_tag_whatever_the_blocks(tmp_path, reviews):
    rows = run("split -l 30 - part && pol-split --jobs 2 part*", reviews, tmp_path).records
    assert rows == polcli.split(reviews)
    assert all(reviews[r["pol_record"] - 1]["text"][r["pol_start"] : r["pol_end"]] == r["text"] for r in rows)
    assert [r["pol_tokens"] for r in polcli.tag(rows)] == [[s] for r in polcli.tag(reviews) for s in r["pol_tokens"]]

"""Text that many records share counts once, and votes in none."""

import pytest
from shell import run
from synthetic import accuracy

import polcli

FOOTER = "Thanks for your great feedback!"
SIGN_OFFS = [FOOTER, "We appreciate you, have a wonderful day.", "Best regards, the happy team"]
# Each gives the nth review's text as a site would export it.
EXPORTS = {
    "a kind footer": lambda text, n: f"{text} {FOOTER}",
    "an unkind footer": lambda text, n: f"{text}\n\nSorry for any problems or inconvenience.",
    "a header": lambda text, n: f"Our wonderful customers love us\n{text}",
    "one word": lambda text, n: f"{text} Bravo",
    "an emoji": lambda text, n: f"{text} 😊",
    "on a tenth": lambda text, n: f"{text} {FOOTER * (n % 10 == 0)}",
    "three footers in turn": lambda text, n: f"{text} {SIGN_OFFS[n % 3]}",
    "a form's questions": lambda text, n: f"What did you love about this great product? {text} What was bad or poor?",
}


def scores(records):
    return [record["pol_score"] for record in records]


def exported(reviews, export):
    return [record | {"text": export(record["text"], number)} for number, record in enumerate(reviews)]


@pytest.mark.parametrize("export", EXPORTS.values(), ids=EXPORTS)
def test_the_scores_are_those_of_the_clean_reviews(reviews, trained, export):
    learned = polcli.label(exported(reviews, export))
    assert scores(learned.records) == pytest.approx(scores(trained[0]), abs=1e-3)
    assert "many reviews share" in learned.notes[0]


@pytest.mark.parametrize(
    "export",
    [
        pytest.param(lambda text, n: f"{text.rstrip('.!')} thanks for your great feedback", id="with no full stop"),
        pytest.param(
            lambda text, n: f"{text} Thanks for your great feedback, Guest{n}! We love our customers.", id="a name"
        ),
    ],
)
def test_a_footer_need_not_be_a_sentence(reviews, export):
    records = polcli.label(exported(reviews, export)).records
    assert sum(record["pol_label"] == "positive" for record in records) == pytest.approx(248, abs=10)
    assert accuracy(records) > 0.94


def test_the_pipe_and_its_model_leave_the_footer_out(tmp_path, reviews):
    pipe = "pol-tag | pol-score --weight | pol-select --per-class 500 | pol-train --save-model m"
    result = run(pipe, exported(reviews, EXPORTS["a kind footer"]), tmp_path)
    assert accuracy(result.records) > 0.94
    assert "Thanks for your great feedback" in result.err
    new = ["The strap is flimsy.", f"The strap is flimsy. {FOOTER}", FOOTER, f"N/A {FOOTER}"]
    plain, with_footer, *empty = run("pol-predict --explain --model m", new, tmp_path).records
    assert (with_footer["pol_score"], with_footer["pol_evidence"]) == (plain["pol_score"], plain["pol_evidence"])
    assert [record["pol_label"] for record in (plain, *empty)] == ["negative", None, None]


def test_a_stock_answer_that_its_reviews_agree_with_is_an_opinion(reviews):
    answers = {"positive": " The driver was very polite.", "negative": " The driver was very rude."}
    ticked = [r | {"text": r["text"] + answers[r["gold"]] * (n % 2)} for n, r in enumerate(reviews)]
    learned = polcli.label([*ticked, {"text": answers["negative"]}])
    assert "share," not in learned.notes[0]
    assert learned.records[-1]["pol_label"] == "negative"


@pytest.mark.parametrize("copy", ["Great product!", "Great product! Order {}", "USELESS junk, ticket {}"])
def test_copies_count_once_and_keep_their_label(reviews, copy):
    once = polcli.label([*reviews, {"text": copy.format(0)}]).records
    often = polcli.label([*reviews, *({"text": copy.format(number)} for number in range(4000))]).records
    assert scores(often) == scores(once) + scores(once[-1:]) * 3999
    assert often[-1]["pol_label"] == polcli.score(copy)[0]["pol_label"]


def test_texts_whose_numbers_are_their_opinion_are_no_copies(reviews):
    records = polcli.label([*reviews, {"text": "1 star"}, {"text": "5 star"}]).records
    assert [record["pol_label"] for record in records[-2:]] == ["negative", "positive"]


def test_a_given_ratio_counts_every_copy(reviews):
    records = polcli.label([*reviews, *reviews[:100], *[{"text": "Useless junk."}] * 500], ratio=0.2).records
    assert sum(record["pol_label"] == "positive" for record in records) == pytest.approx(200, abs=2)


def test_non_answers_get_no_label_and_change_no_other(reviews, trained):
    texts = ["N/A", "n/a.", "None", "No comment", "nothing to add", "-", "nil", "No, thank you.", "Not applicable"]
    learned = polcli.label([*reviews, *({"text": text} for text in texts * 70)])
    assert {r["pol_label"] for r in learned.records[400:] + polcli.predict(learned.model, texts)} == {None}
    assert scores(learned.records[:400]) == pytest.approx(scores(trained[0]), abs=0.1)

"""What review sites put in the text. The cases are model-labelled."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from shell import DATA, read_jsonl, run

import polcli

FILES = ["site-text.jsonl", "more-site-text.jsonl"]
REVIEW = "The strap is flimsy, and the clasp broke."


@pytest.mark.parametrize("before", ["", "pol-tag |"])
@pytest.mark.parametrize("name", FILES)
def test_the_rules_read_site_text(name, before):
    records = run(f"{before} pol-score", (DATA / name).read_bytes()).records
    assert len(records) > 30
    assert [r["text"] for r in records if (r["pol_label"] or "none") != r["expect"]] == []


def test_a_model_reads_it_too(trained):
    records = polcli.predict(polcli.load_model(trained[1]), read_jsonl((DATA / FILES[0]).read_bytes()))
    assert sum((r["pol_label"] or "none") == r["expect"] for r in records) >= 0.95 * len(records)


@pytest.mark.parametrize(
    "text",
    [
        f"{REVIEW}\n\nResponse from the owner a week ago\nThank you! We are proud of our excellent straps.",
        f"{REVIEW} 14 people found this helpful. Helpful. Report abuse",
        f"Das Band ist toll.\n\n(Translated by Google)\n{REVIEW}",
        f"☐ Superb\n☐ Good\n☑ {REVIEW}",
        f"[quote]The best strap ever[/quote][b]{REVIEW}[/b]",
    ],
)
def test_other_peoples_words_move_neither_the_rules_nor_the_ngrams(trained, text):
    model = polcli.load_model(trained[1])
    for plain, record in (
        polcli.score([REVIEW, text], explain=True),
        polcli.predict(model, [REVIEW, text], explain=True),
    ):
        assert record["pol_score"] == plain["pol_score"] < 0
        (item,) = [item for item in record["pol_evidence"] if item["phrase"] == "flimsy"]
        assert text[item["start"] : item["end"]] == "flimsy"


def test_a_box_in_place_of_a_letter_hides_nothing():
    assert polcli.score("It□s superb.")[0]["pol_label"] == "positive"


def test_a_vote_count_above_the_review_hides_nothing():
    assert polcli.score("3 people found this review helpful\nSuperb.")[0]["pol_label"] == "positive"


PIECES = ["Good", "awful", "Owner response:", "☐", "☑", "N/A", "No", "?", ".", "\n", "Update:", "Cons:", "(Original)"]
PIECES += ["(Translated by Google)", "2 people found this helpful", "oh great,", "theirs", ":rage:", "[b]", "[/b]"]


@settings(max_examples=150)
@given(st.lists(st.lists(st.sampled_from(PIECES), max_size=8).map(" ".join), min_size=1, max_size=4))
def test_no_marker_reaches_into_another_record(texts):
    alone = [polcli.score([text], explain=True, lang="en")[0] for text in texts]
    assert polcli.score(texts, explain=True, lang="en") == alone

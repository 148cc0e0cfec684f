import json
import random
import re

import pytest
from shell import DATA, read_jsonl, run

import polcli
from polcli.scorers.compose import RULES

CLUES = """\
type=strongsubj len=1 word1=great pos1=adj stemmed1=n priorpolarity=positive
type=weaksubj len=1 len=1 word1=patient pos1=adj stemmed1=n m priorpolarity=positive
type=weaksubj len=1 word1=enjoy pos1=verb stemmed1=y priorpolarity=positive
type=weaksubj len=1 word1=trouble pos1=anypos stemmed1=n priorpolarity=weakneg
type=strongsubj len=1 word1=feel pos1=verb stemmed1=y priorpolarity=neutral
"""
OPERATORS = """\
# A comment
type=negation len=1 word1=not pos1=anypos stemmed1=n
type=negation len=1 word1=n't pos1=anypos stemmed1=n
type=notshifter len=2 word1=not pos1=anypos stemmed1=n word2=only pos2=anypos stemmed2=n
type=genshifter len=1 word1=little pos1=anypos stemmed1=n
type=shiftneg len=1 word1=lacks pos1=anypos stemmed1=n
type=shiftpos len=1 word1=abates pos1=anypos stemmed1=n
type=intensifier len=1 word1=truly pos1=adverb stemmed1=n
"""


@pytest.fixture(scope="module")
def mpqa(tmp_path_factory):
    folder = tmp_path_factory.mktemp("mpqa")
    (folder / "clues.tff").write_text(CLUES)
    (folder / "operators.tff").write_text(OPERATORS)
    return folder


@pytest.mark.parametrize(
    ("flags", "expected"),
    [
        ("--plain", {"I saw a patient": 1, "We enjoyed it, I feel": 1, "not great": 1, "great troubles": 0}),
        ("--wsd", {"I saw a patient": 0, "She is very patient": 1, "They trouble me": -1}),
        (
            "--negation",
            {
                "It isn't great": -1,
                "not one , two three four great": -1,
                "not one two three four five great": 1,
                "It is not. It is great": 1,
                "little trouble": 1,
                "It lacks great trouble": -2,
                "It abates great trouble": 2,
                "not only great": -1,
            },
        ),
        ("--negation --window 1 --no-shifters", {"not great": -1, "not so great": 1, "little trouble": -1}),
        ("--negation --notshifters", {"not only great": 1, "not great": -1}),
        (
            "--weight",
            {
                "It is great": 4,
                "She is very patient": 2,
                "It is truly great": 8,
                "It could be great": 0,
                "It is not truly great": -8,
                "It is slightly great. We enjoy it": 5,
            },
        ),
        ("--weight --detensifiers --last-sentence", {"It is slightly great. We enjoy it": 4}),
        ("--weight --no-adjectives --no-intensifiers --no-modals", {"It could be truly great": 2}),
        ("--weight --no-strength", {"It is great": 2}),
    ],
)
def test_the_papers_levels_worked_by_hand(mpqa, flags, expected):
    scores = run(f"pol-score {flags} --lexicon {mpqa}", list(expected)).column("pol_score")
    assert dict(zip(expected, scores, strict=True)) == expected


@pytest.mark.parametrize("name", ["sentences.jsonl", "more-sentences.jsonl"])
def test_hard_sentences(name):
    records = run(f"pol-score '{DATA / name}'").records
    assert len(records) > 100
    assert [r["text"] for r in records if (r["pol_label"] or "none") != r["expect"]] == []


def test_negation_reaches_only_the_next_chunk():
    expected = {
        "It is not such an easy task": "negative",
        "They cannot tell me what is wrong": "negative",
        "Do not deal with these morons": "negative",
        "No, this is a great movie": "positive",
        "They did not provide good service": "negative",
    }
    assert run("pol-score", list(expected)).column("pol_label") == list(expected.values())


@pytest.mark.parametrize("rule", [rule for rule in RULES if "*" in rule.example], ids=lambda rule: rule.name)
def test_each_rule_fires_on_its_example(rule):
    phrase = re.search(r"\*(.+)\*", rule.example)[1]
    evidence = polcli.score(rule.example.replace("*", ""), explain=True)[0]["pol_evidence"]
    assert [item for item in evidence if item["phrase"] == phrase and rule.name in item["rules"]], evidence


def test_evidence_adds_up_to_the_score(reviews):
    for record in run("pol-score --explain", reviews).records:
        assert sum(item["weight"] for item in record["pol_evidence"]) == pytest.approx(record["pol_score"], abs=1e-3)
        assert len(record["pol_evidence"]) == record["pol_hits"]


def test_a_tie_gets_a_class_unless_the_text_is_blank():
    records = ["I ordered one.", " ", {"text": None}, {"id": 4}]
    assert run("pol-score", records).column("pol_label") == [None] * 4
    assert run("pol-score --tie negative", records).column("pol_label") == ["negative", None, None, None]


def test_a_new_score_removes_what_the_old_one_led_to():
    stale = {"text": "good", "pol_rank": 3, "pol_selected": "negative", "pol_ratio": 0.5, "pol_prob": 0.1}
    assert list(run("pol-score", [stale]).records[0]) == [
        "text",
        "pol_lang",
        "pol_score",
        "pol_label",
        "pol_confidence",
        "pol_hits",
    ]


def test_given_tags_are_used(mpqa):
    records = [{"pol_tokens": ["a patient"], "pol_tags": [tags]} for tags in ("DET ADJ", "DET NOUN")]
    assert run(f"pol-score --wsd --lexicon {mpqa}", records).column("pol_score") == [1, 0]


def test_two_text_fields_are_joined_and_remembered():
    record = {"title": "Not", "body": "great"}
    result = run("pol-tag --text-field title --text-field body | pol-score", [record]).records[0]
    assert (result["pol_tokens"], result["pol_label"]) == (["Not", "great"], "positive")


@pytest.mark.parametrize(
    "files",
    [
        {"ours.tsv": "# mine\nzorp(s)\t+2\nblarg up\t-3\n"},
        {"afinn.txt": "zorps\t2\nblarg up\t-3\n"},
        {"vader.txt": "zorps\t2.0\t0.5\t[2, 2]\r\nblarg up\t-3.0\t0.4\t[-3, -3]\r\n"},
        {"positive-words.txt": ";;;\n; a note\nzorps\n", "negative-words.txt": "blarg-up\n", "README.txt": "Read me."},
    ],
    ids=["ours", "AFINN", "VADER", "Hu and Liu"],
)
def test_a_lexicon_replaces_only_the_kinds_that_it_has(tmp_path, files):
    for name, content in files.items():
        (tmp_path / name).write_text(content)
    texts = ["It zorps", "not zorps", "Blarg up", "superb"]
    assert run(f"pol-score --lexicon {tmp_path}", texts).column("pol_label") == [
        "positive",
        "negative",
        "negative",
        None,
    ]
    assert run(f"pol-score --add-lexicon {tmp_path}", texts).column("pol_label")[2:] == ["negative", "positive"]


def test_an_added_entry_overrules_ours(tmp_path):
    (tmp_path / "mine.tsv").write_text("superb\t-1\nDon't Panic\t2\n")
    scores = run("pol-score --plain --add-lexicon mine.tsv", ["superb", "do not panic"], tmp_path).column("pol_score")
    assert scores == [-1, 2]


@pytest.mark.parametrize(
    ("line", "cause"),
    [("bad\tterrible", "neither a grade nor a role"), ("bad\t-1\tJJ", "no tag"), ("@nothing bad\t-1", "not defined")],
)
def test_a_bad_lexicon_line_is_named(tmp_path, line, cause):
    (tmp_path / "mine.tsv").write_text(f"good\t1\n{line}\n")
    run("pol-score --lexicon mine.tsv", ["good"], tmp_path).assert_fails(1, "mine.tsv:2", cause)


PATTERNS = {
    "aa bb": "aa bb",
    "aa|bb cc? dd": "(aa|bb) (cc )?dd",
    "cc * aa": r"cc \w+ aa",
    "dd ... cc": r"dd (\w+ ){0,3}cc",
}


@pytest.mark.parametrize(("term", "expression"), PATTERNS.items())
def test_patterns_match_what_a_regular_expression_does(tmp_path, term, expression):
    (tmp_path / "one.tsv").write_text(f"{term}\t1\n")

    chance = random.Random(0)
    texts = [" ".join(chance.choices(["aa", "bb", "cc", "dd", "ee", ","], k=chance.randrange(10))) for _ in range(3000)]
    found = [r["pol_score"] > 0 for r in polcli.score(texts, level="plain", lexicon=tmp_path / "one.tsv", lang="en")]
    assert found == [bool(re.search(expression, text)) for text in texts]
    assert 0 < sum(found) < len(texts)


@pytest.mark.parametrize("flags", ["--plain --weight", "--window 3", "--lang xx", "--tie maybe", "--nonsense"])
def test_a_bad_call(flags):
    result = run(f"pol-score {flags}", ["good"])
    result.assert_fails(2)
    assert list(json.loads(result.out)) == ["pol_error"]


def test_the_api_and_the_command_agree(reviews):
    assert polcli.score(reviews, explain=True) == read_jsonl(run("pol-score --explain", reviews).out)

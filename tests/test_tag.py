import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from shell import run

import polcli
from polcli.hashing import MISSING, HashTable, hash_strings
from polcli.text import tokenizer as tokenizing
from polcli.text.language import language
from polcli.text.tokenizer import Tokenizer

TOKENS = {
    "contractions": ("I can't, it's not. Don’t!", ["I ca n't , it 's not .", "Do n't !"]),
    "no apostrophe": ("dont buy, CANNOT work", ["do n't buy , CAN NOT work"]),
    "split contractions": ("didn 't go, won ' t go, don t go", ["did n't go , wo n't go , do n't go"]),
    "already tokenised": ("i ca n't go . it 's bad ! ! !", ["i ca n't go .", "it 's bad ! ! !"]),
    "emoji on a word": ("today😡👍🏽", ["today 😡 👍🏽"]),
    "emoticons": ("great:) sad >:-( PURCHASED: 4 at 1:30", ["great :) sad >:-( PURCHASED : 4 at 1:30"]),
    "a ruled heading is no face": ("===[ Sound ]===", ["= = = [ Sound ] = = ="]),
    "colour codes": ("\x1b[1;31mBad\x1b[0m lid", ["Bad lid"]),
    "addresses": ("See http://a.com/x?y=1. Or a@b.com", ["See http://a.com/x?y=1 .", "Or a@b.com"]),
    "hashtags": ("#NeverAgain #fail", ["#Never Again #fail"]),
    "html": ("<p>Good&nbsp;<b>pan</b><br />Tom &amp; I</p>", ["Good pan", "Tom & I"]),
    "angle brackets that are text": ("<not worth it> 3 < 4", ["< not worth it > 3 < 4"]),
    "missing spaces": ("Monday.Excellent,cheap", ["Monday .", "Excellent , cheap"]),
    "abbreviations and numbers": ("Dr. Who paid $3.50 in the U.S. today", ["Dr. Who paid $ 3.50 in the U.S. today"]),
    "closing quote": ('"Bad." He left', ['" Bad . "', "He left"]),
    "hyphens": ("well-made - yes", ["well- made - yes"]),
    "line ends": ("Title\r\nIt is not\ngood", ["Title", "It is not good"]),
    "blank": (" \n ", []),
}


def test_tokens_as_people_type_them():
    records = run("pol-tag", [text for text, _ in TOKENS.values()]).records
    got = {name: record["pol_tokens"] for name, record in zip(TOKENS, records, strict=True)}
    assert got == {name: tokens for name, (_, tokens) in TOKENS.items()}


def test_tags():
    assert run("pol-tag", ["The patient was very patient. I like it!"]).column("pol_tags") == [
        ["DET NOUN AUX ADV ADJ PUNCT", "PRON VERB PRON PUNCT"]
    ]


@pytest.mark.parametrize(
    ("typed", "word"),
    [("goooood", "good"), ("horrrrrible", "horrible"), ("LOOOOVE", "love"), ("#Fail", "fail"), ("𝐠𝐨𝐨𝐝", "good")],
)
def test_the_word_that_a_token_stands_for(typed, word):
    batch = Tokenizer(language("en")).from_texts([typed])
    assert batch.vocabulary.words[batch.tokens[1]] == word


PIECES = ["not", "good", "n't", "'t", "didn", "<br>", ":)", "Mr.", "&amp;", "but", *"!.😡\"-' \n\u2029"]
TEXTS = st.lists(
    st.lists(
        st.sampled_from(PIECES) | st.text(max_size=4),
        max_size=12,
    ).map("".join),
    min_size=1,
    max_size=6,
)


@given(TEXTS)
def test_a_text_is_read_alike_alone_in_company_and_from_its_own_tokens(texts):
    tagged = polcli.tag(texts, lang="en")
    assert tagged == [polcli.tag([text], lang="en")[0] for text in texts]
    for record in tagged:
        assert [len(s.split(" ")) for s in record["pol_tokens"]] == [len(s.split(" ")) for s in record["pol_tags"]]
    assert [r["pol_score"] for r in polcli.score(tagged)] == [r["pol_score"] for r in polcli.score(texts, lang="en")]


def test_a_full_cache_changes_nothing(monkeypatch, reviews):
    texts = [record["text"] for record in reviews[:60]]
    expected = Tokenizer(language("en")).from_texts(texts).token_lines()
    monkeypatch.setattr(tokenizing, "MOST_TYPES", 250)
    tokenizer = Tokenizer(language("en"))
    batches = [tokenizer.from_texts([text]) for text in texts]
    assert len({id(batch.vocabulary) for batch in batches}) > 10
    assert [batch.token_lines()[0] for batch in batches] == expected


def test_the_hash_table_agrees_with_a_dict():
    random, table, numbers = np.random.default_rng(0), HashTable(), {}
    for _ in range(4):
        words = [f"{number}-a-long-common-ending" for number in random.integers(0, 60_000, 20_000)]
        known = table.find(hash_strings(words))
        assert known.tolist() == [numbers.get(word, MISSING) for word in words]
        numbers |= dict(zip(words, table.intern(hash_strings(words))[0].tolist(), strict=True))
    assert sorted(numbers.values()) == list(range(len(numbers)))

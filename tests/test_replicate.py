import gzip
import re
import shutil

import pytest
from shell import jsonl, run
from synthetic import KNOWN_WORDS, accuracy, synthetic_reviews

pytestmark = pytest.mark.skipif(not shutil.which("jq"), reason="pol-replicate needs jq")


@pytest.fixture
def data(tmp_path):
    mpqa = tmp_path / "my data" / "resources" / "lexicons" / "mpqa"
    mpqa.mkdir(parents=True)
    clues = [(word, sign) for sign, words in KNOWN_WORDS.items() for word in words]
    (mpqa / "clues.tff").write_text("".join(f"type=weaksubj word1={w} priorpolarity={sign}\n" for w, sign in clues))
    (tmp_path / "my data" / "corpora" / "test").mkdir(parents=True)
    return tmp_path / "my data"


def test_a_table_puts_our_figure_beside_the_published_one(data):
    reviews = synthetic_reviews(100)
    (data / "corpora" / "test" / "panglee_movies.jsonl.gz").write_bytes(gzip.compress(jsonl(reviews)))
    result = run(f"pol-replicate '{data}' windows")
    direct = run(f"pol-score --negation --tie negative --lexicon '{data}/resources/lexicons/mpqa'", reviews).records
    assert f"| window 5 | {100 * accuracy(direct):.2f} (67.85) |" in result.out.decode()
    assert len(re.findall(r"^\| window", result.out.decode(), re.MULTILINE)) == 13


def test_a_missing_corpus_or_table_prints_no_figures(data):
    result = run(f"pol-replicate '{data}' windows")
    assert (result.status, result.out) == (1, b"")
    assert "panglee_movies.jsonl.gz is missing" in result.err
    run(f"pol-replicate '{data}' nonsense").assert_fails(2, "levels")

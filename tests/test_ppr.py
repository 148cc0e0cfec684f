"""pol-ppr, against a dense eigenvector and networkx."""

import networkx as nx
import numpy as np
import pytest
from scipy import sparse
from shell import REVIEWS, read_jsonl, run

from polcli.records.block import Block
from polcli.records.texts import TextSource
from polcli.scorers.graph.pagerank import pagerank
from polcli.scorers.graph.ppr import ppr
from polcli.scorers.graph.runs import Runs
from polcli.scorers.rules import Lexicons
from polcli.settings import PageRank

LINKS = [("good", "tasty", 3), ("fresh", "tasty", 1), ("bad", "stale", 2), ("fresh", "stale", 1), ("nice", "good", 1)]
TEXTS = ["tasty tasty fresh bread", "the stale bread", "nice but stale stale", "fresh"]
SMALL = "pol-ppr --lexicon seeds.tsv --graph small.graph"


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "seeds.tsv").write_text("good\t3\nnice\t1\nbad\t-2\n")
    lines = "".join(f"{first}\t{second}\t{count}\n" for first, second, count in LINKS)
    (tmp_path / "small.graph").write_text("# pol-graph version 1 language en\n" + lines)
    (tmp_path / "en-de.tsv").write_text("good\tgrün\nbad\tlila\ntasty\tgelb\nto be good\tgut sein\n")
    return tmp_path


def one_run_a_link(weights):
    documents, terms = np.indices(weights.shape, dtype=np.int32).reshape(2, -1)
    bounds = np.arange(weights.size + 1, dtype=np.int32)
    return Runs(len(weights), documents, weights.ravel().astype(np.float32), bounds, terms)


@pytest.mark.parametrize("damping", [0.3, 0.85])
def test_ranks_are_the_dense_eigenvector(damping):
    random = np.random.default_rng(0)
    terms = np.triu(random.random((9, 9)) * (random.random((9, 9)) < 0.4), 1)
    terms, documents = terms + terms.T, random.random((5, 9))
    teleport = random.dirichlet(np.ones(9), 2).T
    ranks = np.vstack(pagerank(sparse.csr_array(terms), [one_run_a_link(documents)], teleport, damping))
    weights = np.block([[terms, documents.T], [documents, np.zeros((5, 5))]])
    for run_ranks, restart in zip(ranks.T, teleport.T, strict=True):
        walk = damping * weights / weights.sum(axis=0) + (1 - damping) * np.pad(restart, (0, 5))[:, None]
        values, vectors = np.linalg.eig(walk)
        vector = vectors[:, values.real.argmax()].real
        assert run_ranks == pytest.approx(vector / vector.sum(), rel=1e-5)


@pytest.mark.parametrize("flag", ["", "--two-stage"])
def test_the_published_setting_agrees_with_networkx(folder, flag):
    words = nx.Graph()
    words.add_weighted_edges_from(LINKS)
    joint = words.copy()
    for number, tokens in enumerate(map(str.split, TEXTS)):
        joint.add_weighted_edges_from(
            (number, w, tokens.count(w) / len(tokens)) for w in tokens if w not in ("the", "but")
        )

    def ranks(*seeds):
        teleport = dict.fromkeys(seeds, 1)
        for graph in [words, joint] if flag else [joint]:
            teleport = nx.pagerank(graph, 0.3, teleport, max_iter=1000, tol=1e-13)
        return teleport

    positive, negative = ranks("good", "nice"), ranks("bad")
    expected = {node: np.log(positive[node] / negative[node]) for node in joint}
    result = run(f"{SMALL} --paper --words out.tsv {flag}", TEXTS, folder)
    assert result.column("pol_score") == pytest.approx([expected[n] for n in range(len(TEXTS))], abs=1e-5)
    assert result.column("pol_confidence") == list(map(abs, result.column("pol_score")))
    induced = dict(line.split("\t") for line in (folder / "out.tsv").read_text().splitlines()[1:])
    assert {word: float(grade) for word, grade in induced.items()} == pytest.approx(
        {word: expected[word] for word in [*words, "bread"]}, abs=1e-5
    )


def test_negation_and_unreached_records(folder):
    cases = {
        "tasty": "positive",
        "not tasty": "negative",
        "not good": "negative",
        "zebra": None,
        "": None,
    }
    assert dict(zip(cases, run(SMALL, list(cases), folder).column("pol_label"), strict=True)) == cases


@pytest.mark.parametrize(
    "texts",
    [
        pytest.param(["good, bad", "nice, bad"], id="grades"),
        pytest.param(["holds in", "holds on", "good. it holds in", "bad. it holds on"], id="pairs with a stop word"),
    ],
)
def test_the_first_text_outscores_the_second(folder, texts):
    first, second, *_ = run(SMALL, texts, folder).column("pol_score")
    assert first > second


def test_the_inputs_links_count_unless_a_graph_is_given(folder):
    def grade(flags):
        run(f"pol-ppr --lexicon seeds.tsv --words out.tsv {flags}", ["It was good and glorpful."], folder)
        return dict(line.split("\t") for line in (folder / "out.tsv").read_text().splitlines()[1:])["glorpful"]

    (folder / "shipped.graph").write_bytes((REVIEWS.parents[1] / "polcli/scorers/graph/en.graph").read_bytes())
    assert float(grade("")) > float(grade("--graph shipped.graph"))


def test_a_lexicon_induced_from_three_seeds_feeds_pol_score(folder):
    script = "pol-ppr --lexicon seeds.tsv --words out.tsv /dev/null && pol-score --lexicon out.tsv"
    assert run(script, ["pleasant", "wicked"], folder).column("pol_label") == ["positive", "negative"]


def test_english_seeds_cross_a_dictionary_in_a_mixed_run(folder):
    records = [{"text": text, "pol_lang": "de"} for text in ("grünes", "lila", "gelb", "nicht grün", "hervorragend")]
    records.insert(2, {"text": "stale"})
    labels = run(f"{SMALL} --dictionary en-de.tsv", records, folder).column("pol_label")
    assert labels == ["positive", "negative", "negative", "positive", "negative", None]


def test_our_german_seeds_join_in_without_a_lexicon(folder):
    result = run("pol-ppr --lang de --dictionary en-de.tsv", ["hervorragend", "lila"], folder)
    assert result.column("pol_label") == ["positive", "negative"]


def test_records_pass_through_and_are_labelled_well(reviews):
    records = run(f"pol-ppr '{REVIEWS}'").records
    assert [{key: record[key] for key in review} for record, review in zip(records, reviews, strict=True)] == reviews
    assert np.mean([r["pol_label"] == r["gold"] for r in records if r["gold"] != "neutral"]) > 0.8


def test_blocks_do_not_change_the_scores():
    lexicons = Lexicons()

    def scores(size):
        records = read_jsonl(REVIEWS.read_bytes())[:120]
        blocks = (Block(records[first : first + size], "", range(size)) for first in range(0, 120, size))
        scored = ppr(blocks, TextSource(), lexicons, PageRank(), lambda note: None)
        return [score for block in scored for score in block.values("pol_score")]

    assert scores(8) == scores(120)


@pytest.mark.parametrize(
    ("flags", "status", "word"),
    [
        pytest.param("--damping 0.99999", 1, "did not converge", id="no convergence"),
        pytest.param("--damping 1", 2, "--damping", id="damping out of range"),
        pytest.param("--dictionary en-de.tsv", 2, "--lang", id="dictionary with no language"),
        pytest.param("--lang de --dictionary words.txt", 1, "words.txt:1", id="dictionary with no tab"),
        pytest.param("--words seeds.tsv", 2, "also an input", id="words over the seeds"),
    ],
)
def test_errors(folder, flags, status, word):
    (folder / "words.txt").write_text("good gut\n")
    result = run(f"{SMALL} {flags}", TEXTS, folder)
    result.assert_fails(status, word)
    assert b"pol_score" not in result.out

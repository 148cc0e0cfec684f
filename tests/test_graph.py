"""pol-graph, and the files that it writes."""

import gzip

import pytest
from shell import jsonl, run

from polcli.errors import InputError
from polcli.scorers.graph.files import read_graphs, shipped_graphs

HEADER = "# pol-graph version 1 language en\n"
LINES = [
    "The room was clean and comfortable.",
    "It is Comfortable and clean, but the bed is small and hard.",
    "The food was good but expensive. We had bread and butter, and then we ate and slept.",
    "The view was nice. And quiet it was not. It got bigger and bigger.",
]
TEXT = "\n".join(LINES).encode()
GRAPH = HEADER + "clean\tcomfortable\t2\nhard\tsmall\t1\n"


@pytest.mark.parametrize(
    ("flags", "data"),
    [
        pytest.param("", TEXT, id="text"),
        pytest.param("", jsonl(LINES), id="JSONL"),
        pytest.param("--text-field body", jsonl({"body": line} for line in LINES), id="another field"),
        pytest.param("--text", b"{a brace\n" + TEXT, id="text that starts with a brace"),
    ],
)
def test_counts_only_adjectives_joined_by_and(flags, data):
    assert run(f"pol-graph {flags}", data).out.decode() == GRAPH


def test_each_file_has_its_own_format(tmp_path):
    (tmp_path / "a.txt.gz").write_bytes(gzip.compress(LINES[0].encode()))
    (tmp_path / "b.jsonl").write_bytes(jsonl(LINES[1:]))
    assert run("pol-graph a.txt.gz b.jsonl", cwd=tmp_path).out.decode() == GRAPH


def test_a_language_with_no_tagger_links_content_words():
    result = run("pol-graph --lang de", b"Es ist spannend und lustig. Er und sie.")
    assert result.out.decode() == "# pol-graph version 1 language de\nlustig\tspannend\t1\n"


def test_files_add_up_named_or_joined(tmp_path):
    for name, text in {"a": GRAPH, "b": HEADER + "comfortable\tclean\t3\n"}.items():
        (tmp_path / name).write_text(text)
    run("cat a b > both", cwd=tmp_path)
    expected = {"en": {("clean", "comfortable"): 5, ("hard", "small"): 1}}
    assert read_graphs([tmp_path / "a", tmp_path / "b"]) == read_graphs([tmp_path / "both"]) == expected


@pytest.mark.parametrize(
    ("text", "message"),
    [
        pytest.param("good\tnice\t1\n", "not a word graph", id="no header"),
        pytest.param(HEADER.replace("1", "2"), "g:1: a graph of version 2", id="another version"),
        pytest.param(HEADER + "good\tnice\t-1\n", "g:2: ", id="negative count"),
        pytest.param(GRAPH + '{"pol_error": "cut off"}\n', "g:4: ", id="a failed run"),
    ],
)
def test_a_bad_file_is_refused(tmp_path, text, message):
    (tmp_path / "g").write_text(text)
    with pytest.raises(InputError, match=message):
        read_graphs([tmp_path / "g"])


def test_bad_bytes_are_placed():
    run("pol-graph", b"caf\xc3\xa9\ncaf\xe9\n").assert_fails(1, "<stdin>:2", "utf-8")


def test_the_english_graph_ships():
    links = read_graphs(shipped_graphs())["en"]
    assert links.total() > 20_000
    assert links["beautiful", "young"] > 0

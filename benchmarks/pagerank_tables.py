"""The accuracy tables on Polarity PageRank and on other languages.

Every figure comes from the installed commands, which see no field but id and text.
"""

import json
import os
import subprocess
import sys
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from benchmarks.corpora import BLITZER, Record, corpus, data_path, unlabelled
from benchmarks.tables import table
from polcli.lexicon.formats import read_lexicon
from polcli.scorers.graph.files import read_graphs, shipped_graphs
from polcli.settings import lexicon_folder
from polcli.text.language import language
from polcli.text.tagger import Tag

DOMAINS = ["books", "dvd", "electronics", "kitchen", "mean"]
POSITIVE_SEEDS = "good great excellent wonderful beautiful happy nice pleasant perfect brilliant"
NEGATIVE_SEEDS = "bad terrible awful horrible poor ugly unpleasant stupid boring sad"
FEWEST_LINKS = 5


def run(pipe: str, records: list[Record], **files: Path) -> list[Record]:
    """`files` become variables of the shell."""
    variables = {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    variables |= {name: str(path) for name, path in files.items()}
    done = subprocess.run(
        ["bash", "-o", "pipefail", "-c", pipe],
        input="".join(json.dumps(record) + "\n" for record in unlabelled(records)).encode(),
        capture_output=True,
        env=os.environ | variables,
        check=False,
    )
    if done.returncode:
        sys.exit(done.stderr.decode())
    return list(map(json.loads, done.stdout.splitlines()))


def accuracy(pipe: str, name: str, **files: Path) -> float:
    """Records are matched by id, since pol-rank sorts them."""
    labels = {record["id"]: record["pol_label"] for record in run(pipe, corpus(name), **files)}
    return float(100 * np.mean([labels[record["id"]] == record["gold"] for record in corpus(name)]))


def on_blitzer(pipe: str) -> list[float]:
    figures = [accuracy(pipe, name, MPQA=data_path("resources/lexicons/mpqa")) for name in BLITZER]
    return [*figures, float(np.mean(figures))]


def as_cell(pipe: str) -> str:
    return "`" + pipe.replace("|", r"\|").replace('"', "").replace("$", "") + "`"


def pagerank_defaults() -> None:
    pipes = [
        "pol-ppr",
        'pol-ppr --lexicon "$MPQA"',
        "pol-ppr | pol-select | pol-train",
        "pol-ppr | pol-select | pol-train --method svm",
        "pol-ppr | pol-select | pol-train --method maxent",
    ]
    table("PageRank's defaults", ["", *DOMAINS], ([as_cell(pipe), *on_blitzer(pipe)] for pipe in pipes))


def induced_lexicon() -> None:
    links: Counter[str] = Counter()
    for link, count in read_graphs(shipped_graphs())["en"].items():
        links.update(dict.fromkeys(link, count))
    seeds = dict.fromkeys(POSITIVE_SEEDS.split(), 1) | dict.fromkeys(NEGATIVE_SEEDS.split(), -1)
    truth = {
        entry.term: entry.grade
        for entry in read_lexicon(data_path("resources/lexicons/mpqa"), language("en")).entries
        if entry.grade and (not entry.tags or entry.tags >> Tag.ADJ & 1)
        if links[entry.term] >= FEWEST_LINKS and entry.term not in seeds
    }

    def row(pipe: str) -> list[Any]:
        with TemporaryDirectory() as folder:
            given, words = Path(folder, "seeds.tsv"), Path(folder, "words.tsv")
            given.write_text("".join(f"{word}\t{grade}\n" for word, grade in seeds.items()))
            run(f'{pipe} --lexicon "$SEEDS" --words "$WORDS"', [], SEEDS=given, WORDS=words)
            induced = {entry.term: entry.grade for entry in read_lexicon(words, language("en")).entries}
        agreement = np.mean([induced.get(word, 0) * grade > 0 for word, grade in truth.items()])
        return [as_cell(pipe), len(truth), float(100 * agreement)]

    header = ["", "adjectives, the seeds left out", "agree with MPQA"]
    table("A lexicon induced from 20 seeds", header, map(row, ["pol-ppr", "pol-ppr --paper"]))


def german() -> None:
    english = 'pol-ppr --lang de --dictionary "$DICTIONARY" --lexicon "$ENGLISH"'
    both = 'pol-ppr --lang de --dictionary "$DICTIONARY"'
    # The default ratio and learner both read our German grades, so the rows on English seeds use neither.
    systems = [
        ("English", english),
        ("English", f"{english} | pol-select --ratio scorer | pol-train --method svm"),
        ("English", f"{english} | pol-select --ratio scorer | pol-train --method maxent"),
        ("German", "pol-score --lang de"),
        ("German", "pol-label --lang de"),
        ("both", both),
        ("both", f"{both} | pol-select | pol-train"),
    ]
    files = {"DICTIONARY": data_path("resources/dicts/en-de.tsv.gz"), "ENGLISH": lexicon_folder("en")}
    rows = ([as_cell(pipe), seeds, accuracy(pipe, "webis_books_de", **files)] for seeds, pipe in systems)
    table("German book reviews", ["", "graded words", "accuracy"], rows)

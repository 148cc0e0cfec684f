"""Print the tables of docs/teacher.md. Usage: python -m benchmarks.teacher [TABLE...]

TEACHER names another model than the default. The runs use every core.
"""

import json
import os
from pathlib import Path

import numpy as np

import polcli
from benchmarks.corpora import BLITZER, Record, corpus, unlabelled, with_gold
from benchmarks.tables import make_named, table
from benchmarks.timing import SCRIPT, run, scratch
from polcli.settings import DEFAULT_TEACHER

TEACHER = os.environ.get("TEACHER", DEFAULT_TEACHER)
CORES = len(os.sched_getaffinity(0))
SAMPLE = 500


def _write(path: Path, records: list[Record]) -> None:
    path.write_text("".join(json.dumps(record) + "\n" for record in unlabelled(records)))


def _sample(records: list[Record]) -> list[Record]:
    return [records[index] for index in np.random.default_rng(0).permutation(len(records))[:SAMPLE]]


def _measure(command: str, output: Path, records: list[Record]) -> tuple[float, float]:
    """Accuracy and seconds."""
    seconds = run(f"{command} > {output}", CORES).seconds
    with output.open() as lines:
        return 100 * polcli.evaluate(with_gold(list(map(json.loads, lines)), records))["accuracy"], seconds


def blitzer() -> None:
    with scratch() as folder:
        commands = {
            "`pol-label`, no teacher": f"pol-label {folder}/in",
            "the teacher alone": f"pol-teach --teacher {TEACHER} {folder}/in | tee {folder}/taught",
            "both": f"pol-select {folder}/taught | pol-train",
            "both, `--budget 500`": f"pol-label --teacher {TEACHER} --budget 500 {folder}/in",
        }

        def column(name: str) -> list[float]:
            _write(folder / "in", corpus(name))
            return [_measure(command, folder / "out", corpus(name))[0] for command in commands.values()]

        figures = np.array(list(map(column, BLITZER))).T.tolist()
    rows = ([name, *row, float(np.mean(row))] for name, row in zip(commands, figures, strict=True))
    table(f"With {TEACHER}", ["", "books", "dvd", "electronics", "kitchen", "mean"], rows)


def imdb() -> None:
    records = corpus("imdb")
    with scratch() as folder:
        for name, part in [("all", records), ("sample", _sample(records)), ("one", records[:1])]:
            _write(folder / name, part)
        teach = f"pol-teach --teacher {TEACHER} {folder}"
        start = run(f"{teach}/one", CORES).seconds
        alone, seconds = _measure(f"{teach}/sample", folder / "out", _sample(records))
        both = _measure(f"pol-label --teacher {TEACHER} --budget 2000 {folder}/all", folder / "out", records)
    whole = start + (seconds - start) * len(records) / SAMPLE
    rows = [[f"the teacher alone, from a sample of {SAMPLE}", alone, whole], ["`--budget 2000`", *both]]
    table("IMDb", ["", "accuracy", "seconds"], rows)


def speed() -> None:
    with scratch() as folder:
        _write(folder / "in", [record for name in BLITZER for record in _sample(corpus(name))[: SAMPLE // 2]])
        commands = {
            "`transformers.pipeline`": f"{SCRIPT} transformers_pipeline {folder}/in {TEACHER}",
            "`pol-teach`": f"pol-teach --teacher {TEACHER} {folder}/in",
        }
        rows = ([name, 2 * SAMPLE / run(command, CORES).seconds] for name, command in commands.items())
        table(f"{2 * SAMPLE:,} Blitzer reviews, whole process", ["", "reviews a second"], rows)


if __name__ == "__main__":
    make_named([blitzer, imdb, speed])

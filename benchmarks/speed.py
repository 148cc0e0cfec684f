"""Print the tables of docs/speed.md. Usage: python -m benchmarks.speed [TABLE...]"""

import filecmp
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from benchmarks.corpora import corpus_path, data_path
from benchmarks.tables import make_named, table
from benchmarks.timing import INPUTS, PIPE, SCRIPT, best, run, scratch

SIZES = (1, 1000, 25_000, 250_000)
API_SIZES = (1000, 50_000)
TURNS = 5
IMDB_RECORDS = 24_904


def _peer() -> str:
    return f"{sys.executable} {data_path('peers/fasttext_peer.py')}"


def _write_imdb(folder: Path) -> None:
    """As `imdb`, and repeated to 200,000 reviews as `many`."""
    run(f"gzip -dc {corpus_path('imdb')} > {folder}/imdb")
    run(f"cd {folder} && for n in $(seq 9); do cat imdb; done > nine && head -200000 nine > many")


def fasttext() -> None:
    """The two take turns, so that a busy neighbour slows both."""
    peer = _peer()

    def row(name: str, ours: str, theirs: str) -> list[Any]:
        own, other = map(min, zip(*((run(ours), run(theirs)) for _ in range(TURNS)), strict=True))
        return [name, own, other, other.seconds / own.seconds]

    with scratch() as folder:
        at = f"cd {folder} &&"
        _write_imdb(folder)
        run(f"{INPUTS} short 250000 > {folder}/short && {at} head -1 imdb > one")
        run(f"{at} head -25000 short > few && pol-label few --save-model short.model && {peer} train short.bin < few")

        def rows() -> Iterator[list[Any]]:
            yield row(
                "learning, IMDb", f"{at} pol-label imdb --save-model imdb.model", f"{at} {peer} train imdb.bin < imdb"
            )
            for name, source, model in [
                ("predicting, one review", "one", "imdb"),
                ("predicting, IMDb", "imdb", "imdb"),
                ("predicting, 200,000 IMDb reviews", "many", "imdb"),
                ("predicting, 250,000 texts under 200 characters", "short", "short"),
            ]:
                ours = f"{at} pol-predict --model {model}.model < {source}"
                yield row(name, ours, f"{at} {peer} predict {model}.bin < {source}")

        table("Beside fastText, one core", ["", "polcli", "fastText", "times as fast"], rows())


def headline() -> None:
    with scratch() as folder:
        imdb, model, theirs = folder / "imdb.jsonl", folder / "model", folder / "theirs"
        run(f"gzip -dc {corpus_path('imdb')} > {imdb} && head -1 {imdb} > {folder}/one")
        commands = {
            "vaderSentiment": f"{SCRIPT} vader {imdb}",
            "TextBlob": f"{SCRIPT} textblob {imdb}",
            "scikit-learn script, training": f"{SCRIPT} sklearn_train {imdb} {theirs}",
            "scikit-learn script, predicting": f"{SCRIPT} sklearn_predict {imdb} {theirs}",
            "`pol-label`": f"pol-label {imdb} --save-model {model}",
            "the four-command pipe": PIPE.format(imdb),
            "`pol-predict`": f"pol-predict --model {model} {imdb}",
            "`pol-score --weight`": f"pol-score --weight {imdb}",
            "`pol-score --compose`": f"pol-score {imdb}",
            "`pol-ppr`": f"pol-ppr {imdb}",
        }

        def rows() -> Iterator[list[Any]]:
            vader = 0.0
            for name, command in commands.items():
                seconds, megabytes = best(command)
                vader = vader or seconds
                yield [name, seconds, f"{IMDB_RECORDS / seconds:,.0f}", f"{vader / seconds:.1f}", megabytes]

        table("IMDb, one core", ["", "seconds", "reviews a second", "times VADER", "peak MB"], rows())
        starts = ["pol-score --help", f"pol-score {folder}/one"]
        table("Starting up", ["`--help`", "`pol-score`, one record"], [list(map(best, starts))])


def aspects() -> None:
    """Each takes turns with the command that it is set against."""

    def row(name: str, ours: str, base: str) -> list[Any]:
        own, other = map(min, zip(*((run(ours), run(base)) for _ in range(TURNS)), strict=True))
        return [name, own, other, own.seconds / other.seconds]

    with scratch() as folder:
        at = f"cd {folder} &&"
        run(f"gzip -dc {corpus_path('imdb')} > {folder}/imdb && {INPUTS} short 250000 > {folder}/short")
        run(f"{INPUTS} long 25000 > {folder}/long && {at} head -1 imdb > one")
        run(f"{at} for name in imdb short long; do pol-label $name --save-model $name.model > $name.labelled; done")
        inputs = [("one review", "one", "imdb"), ("IMDb", "imdb", "imdb"), ("25,000 long reviews", "long", "long")]
        rows = (
            row(name, *(f"{at} {command} --model {model}.model {source}" for command in ("pol-aspects", "pol-predict")))
            for name, source, model in [*inputs, ("250,000 texts under 200 characters", "short", "short")]
        )
        table("Aspects", ["", "`pol-aspects --model`", "`pol-predict`", "times as long"], rows)
        rows = (row(name, f"{at} pol-report {own}.labelled", f"{at} pol-label {own}") for name, own, _ in inputs[1:])
        table("The report, finding its own topics", ["", "`pol-report`", "`pol-label`", "times as long"], rows)


def jobs() -> None:
    with scratch() as folder:
        model = folder / "model"
        _write_imdb(folder)
        run(f"pol-label {folder}/imdb --save-model {model}")

        def row(name: str, command: str, source: str) -> list[Any]:
            seconds = [best(f"{command} --jobs {n} {folder}/{source}", cores=n).seconds for n in (1, 2)]
            run(f"for n in 1 2; do {command} --jobs $n {folder}/{source} > {folder}/$n; done", cores=2)
            return [name, *seconds, seconds[0] / seconds[1], filecmp.cmp(folder / "1", folder / "2", shallow=False)]

        rows = (
            row(f"`{command.split()[0]}`, {size}", command, source)
            for size, source in [("IMDb", "imdb"), ("200,000 IMDb reviews", "many")]
            for command in ("pol-tag", "pol-score", f"pol-predict --model {model}")
        )
        table("Two jobs", ["", "one job, seconds", "two jobs", "ratio", "same bytes"], rows)


def _by_size(kind: str) -> None:
    with scratch() as folder:
        model, theirs, peer = folder / "model", folder / "theirs", _peer()
        run(f"{INPUTS} {kind} {SIZES[-1]} > {folder}/all")
        for size in SIZES:
            run(f"head -{size} {folder}/all > {folder}/{size}")
        run(f"pol-label {folder}/25000 --save-model {model} && {peer} train {theirs} < {folder}/25000")
        # {0} is the input. Some commands leave their output beside it, for a later row.
        commands = {
            "fastText, predicting": f"{peer} predict {theirs} < {{0}}",
            "`pol-tag`": "pol-tag {0}",
            "`pol-split`": "pol-split {0}",
            "`pol-score`": "pol-score {0} > {0}.scored",
            "`pol-rank`": "pol-rank {0}.scored",
            "`pol-select`": "pol-select {0}.scored > {0}.selected",
            "`pol-train`": "pol-train {0}.selected > {0}.labelled",
            "`pol-predict`": f"pol-predict --model {model} {{0}}",
            "`pol-label`": "pol-label {0}",
            "the four-command pipe": PIPE.format("{0}"),
            "`pol-aspects`": "pol-aspects {0}",
            "`pol-aspects --model`": f"pol-aspects --model {model} {{0}}",
            "`pol-eval`": "pol-eval --three-way {0}.labelled",
            "`pol-export`": "pol-export {0}.labelled > {0}.csv",
            "`pol-import`": "pol-import --text-field text {0}.csv",
            "`pol-explain`": "pol-explain {0}.labelled || [ $(wc -l < {0}) = 1 ]",  # one review has no contrast
            "`pol-report`": "pol-report {0}.labelled",
            "`pol-audit`": "pol-audit {0}.labelled",
            "`pol-nightly`": "mkdir {0}.in && cp {0} {0}.in && pol-nightly {0}.in {0}.state",
            "`pol-graph`": "pol-graph {0}",
            "`pol-ppr`": "pol-ppr {0}",
            "`polcli.score`": f"{SCRIPT} api {{0}} score",
            "`polcli.predict`": f"{SCRIPT} api_predict {{0}} {model}",
            "`polcli.predict`, a frame": f"{SCRIPT} api_frame {{0}} {model}",
            "`polcli.label`": f"{SCRIPT} api {{0}} label",
        }
        rows = ([name, *(run(command.format(folder / str(n))) for n in SIZES)] for name, command in commands.items())
        table(f"{kind.capitalize()} reviews, one core", ["records", *(f"{size:,}" for size in SIZES)], rows)


def api() -> None:
    """Each function beside its command, on reviews of every length in many languages."""
    with scratch() as folder:
        at = f"cd {folder} &&"
        run(f"{INPUTS} feed {API_SIZES[-1]} > {folder}/all")
        for size in API_SIZES:
            run(f"{at} head -{size} all > {size} && pol-label {size} > {size}.labelled")
        # Each function's command, and what follows the name of the input.
        calls = {name: (f"pol-{name}", "") for name in ("tag", "split", "score", "ppr", "graph", "label", "aspects")}
        calls |= {
            name: (f"pol-{name}", ".labelled") for name in ("rank", "select", "train", "explain", "audit", "report")
        }
        calls |= {"evaluate": ("pol-eval", ".labelled"), "export": ("pol-export", ".labelled")}

        def row(name: str, command: str, suffix: str) -> list[Any]:
            output = f"{folder}/out.csv" * (name == "export")
            scripts = (f"{command} {folder}/{{}}{suffix}", f"{SCRIPT} api {folder}/{{}}{suffix} {name} {output}")
            return [f"`{name}`", *(run(script.format(size)) for size in API_SIZES for script in scripts)]

        rows = [row(name, *call) for name, call in calls.items()]
        costs = (cost for size in API_SIZES for cost in ("", run(f"{SCRIPT} api_estimator {folder}/{size}")))
        rows.append(["`Labeller`, to fit and predict", *costs])
        header = ["", *(f"{way}, {size:,}" for size in API_SIZES for way in ("command", "function"))]
        table("A feed in many languages, one core", header, rows)


def short() -> None:
    _by_size("short")


def long() -> None:
    _by_size("long")


if __name__ == "__main__":
    make_named([fasttext, headline, aspects, jobs, api, short, long])

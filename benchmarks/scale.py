"""Print the tables on scale of docs/speed.md. Usage: python -m benchmarks.scale [TABLE...]"""

import json
from collections.abc import Callable
from typing import Any

from benchmarks.corpora import corpus_path
from benchmarks.tables import make_named, table
from benchmarks.timing import INPUTS, PIPE, run, scratch


def million() -> None:
    with scratch() as folder:
        run(f"{INPUTS} mixed 1000000 > {folder}/large && head -100000 {folder}/large > {folder}/small")

        def row(name: str, command: str) -> list[Any]:
            small, large = (run(command.format(folder / size)) for size in ("small", "large"))
            return [name, small, large, large.seconds / small.seconds]

        rows = (row(*pair) for pair in [("`pol-label`", "pol-label {}"), ("the four-command pipe", PIPE)])
        table("Reviews of every length, one core", ["", "100,000", "1,000,000", "ratio of times"], rows)


def ten_million() -> None:
    with scratch() as folder:
        reviews, model = folder / "reviews", folder / "model"
        run(f"{INPUTS} mixed 10000000 > {reviews} && head -100000 {reviews} | pol-label --save-model {model}")
        cost = run(f"pol-predict --model {model} {reviews}")
        row = ["`pol-predict`", f"{reviews.stat().st_size / 1e9:.1f} GB", cost, f"{1e7 / cost.seconds:,.0f}"]
        table("Ten million reviews, one core", ["", "input", "cost", "reviews a second"], [row])


def maxent() -> None:
    with scratch() as folder:
        run(f"pol-ppr --paper {corpus_path('blitzer_dvd')} | pol-select --fraction 0.15 > {folder}/selected")
        cost = run(f"pol-train --method maxent {folder}/selected")
        table("MaxEnt, one core", ["", "cost"], [["a bootstrap of 2,000 reviews", cost]])


def extremes() -> None:
    texts: dict[str, Callable[[int], str]] = {
        "one review of 1 MB": lambda size: "It is not very good, but I like the lid. " * 25_000 * size,
        "100,000 distinct words": lambda size: " ".join(f"w{number:x}z" for number in range(100_000 * size)),
        "50,000 emoji": lambda size: "😡👍" * 25_000 * size,
        "1 MB with no space": lambda size: "abcdefghij" * 100_000 * size,
        "1 MB of `<`": lambda size: "<" * 1_000_000 * size,
        "1 MB of `!`": lambda size: "!" * 1_000_000 * size,
    }
    with scratch() as folder:

        def cost(text: str) -> Any:
            (folder / "one").write_text(json.dumps({"text": text}) + "\n")
            return run(f"pol-label {folder}/one")

        rows = ([name, cost(make(1)), cost(make(5))] for name, make in texts.items())
        table("Extreme records through `pol-label`", ["", "as named", "five times that"], rows)


if __name__ == "__main__":
    make_named([extremes, million, maxent, ten_million])

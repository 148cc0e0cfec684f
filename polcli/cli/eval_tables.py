"""pol-eval's figures as tables for a terminal."""

from collections.abc import Iterable
from typing import Any

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from polcli.cli.command import printable


def _table(headers: list[str], rows: Iterable[list[str]]) -> Table:
    table = Table(box=box.SIMPLE_HEAD)
    for number, header in enumerate(headers):
        table.add_column(header, justify="right" if number else "left")
    for row in rows:
        table.add_row(*(Text(printable(cell)) for cell in row))  # Text, so that brackets are not markup
    return table


def _overview(name: str, figures: dict[str, Any]) -> list[str]:
    low, high = figures["interval"]
    shares = [f"{figures[key]:.2%}" for key in ("accuracy", "macro_f1", "coverage", "majority")]
    return [name, f"{figures['n']:,}", shares[0], f"{100 * low:.1f}–{high:.1%}", *shares[1:]]


def render(result: dict[str, Any]) -> str:
    console = Console(highlight=False, markup=False)
    with console.capture() as capture:
        groups = [("all", result), *result.get("by", {}).items()]
        headers = ["", "n", "accuracy", "95% interval", "macro F1", "coverage", "majority"]
        console.print(_table(headers, (_overview(*group) for group in groups)))
        called = list(next(iter(result["confusion"].values())))
        rows = [
            [name, *(f"{row[key]:.2%}" for key in ("precision", "recall", "f1"))]
            + [f"{count:,}" for count in result["confusion"][name].values()]
            for name, row in result["classes"].items()
        ]
        console.print(_table(["gold", "precision", "recall", "F1", *(f"as {name}" for name in called)], rows))
        if other := result.get("against"):
            console.print(
                f"The other system: {other['accuracy']:.2%}. Chi-square {other['chi_square']:.2f}, "
                f"p = {other['chi_square_p']:.3g}; McNemar p = {other['mcnemar_p']:.3g}."
            )
        left_out = {"neutral gold": result["neutral"] * (not result["three_way"]), "no gold": result["no_gold"]}
        for reason, count in left_out.items():
            if count:
                console.print(f"Left out: {count:,} with {reason}.")
        console.print(printable(result["signature"]), style="dim")
    return capture.get()

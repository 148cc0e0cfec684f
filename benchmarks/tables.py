"""Print Markdown tables."""

import sys
from collections.abc import Callable, Iterable
from typing import Any


def table(title: str, header: list[str], rows: Iterable[list[Any]]) -> None:
    print(f"\n## {title}\n\n| {' | '.join(header)} |\n|---|{'--:|' * (len(header) - 1)}")
    for row in rows:
        print(f"| {' | '.join(f'{cell:.2f}' if isinstance(cell, float) else str(cell) for cell in row)} |", flush=True)


def make_named(makers: list[Callable[[], None]]) -> None:
    """Those that the command line names, or all."""
    by_name = {maker.__name__: maker for maker in makers}
    if unknown := set(sys.argv[1:]) - set(by_name):
        sys.exit(f"no table {', '.join(unknown)}. Choose from: {', '.join(by_name)}.")
    for name in sys.argv[1:] or by_name:
        by_name[name]()

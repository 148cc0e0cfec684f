"""Every figure of the report, from one pass over the records."""

from collections import deque
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np

from polcli import __version__
from polcli.arrays import Ints
from polcli.errors import InputError
from polcli.evaluation.outcomes import evaluate, read_labels
from polcli.records.block import Block
from polcli.records.fields import NEGATIVE, POSITIVE
from polcli.records.groups import Groups
from polcli.records.texts import TextSource
from polcli.report.certainty import Certainty
from polcli.report.dates import Dates
from polcli.report.sample import Sampler
from polcli.report.shares import ranking, shares, trend
from polcli.report.themes import find_themes
from polcli.scorers.rules import Lexicons


def report_figures(
    blocks: Iterable[Block],
    source: TextSource,
    lexicons: Lexicons,
    *,
    by: str | None = None,
    date: str | None = None,
    date_format: str | None = None,
    gold: str | None = None,
    gold_range: str | None = None,
    top: int = 8,
) -> dict[str, Any]:
    """A part that was not asked for is None."""
    sampler, certainty = Sampler(source), Certainty(source, top)
    groups, dates = Groups(by) if by else None, Dates(date, date_format) if date else None
    parts: list[Ints] = []

    def watched() -> Iterator[Block]:
        for block in blocks:
            parts.append(read_labels(block))
            sampler.see(block, parts[-1])
            certainty.see(block, parts[-1])
            if groups:
                groups.see(block)
            if dates:
                dates.see(block)
            yield block
        if not parts:
            raise InputError("the input is empty, so there is nothing to report. Check the file or the command before.")

    stream = watched()
    accuracy = evaluate(stream, gold, gold_range) | {"field": gold} if gold else None
    deque(stream, maxlen=0)  # reads the input, if evaluate has not
    labels = np.concatenate(parts)
    result = shares(labels) | {
        "confidence": certainty.spread(),
        "trend": dates and trend(dates, labels),
        "by": groups and {"field": by, "groups": ranking(groups, labels)},
    }
    sample = sampler.sample()
    themes = find_themes(sample, lexicons, top)
    return result | {
        "themes": {
            "lang": sample.lang,
            "texts": len(sample.texts),
            "praise": themes[POSITIVE],
            "complaints": themes[NEGATIVE],
        },
        "least_certain": certainty.least,
        "accuracy": accuracy,
        "version": __version__,
    }

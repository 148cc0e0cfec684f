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
from polcli.reporting.certainty import Certainty
from polcli.reporting.dates import Dates
from polcli.reporting.sample import Sampler
from polcli.reporting.shares import ranking, shares, trend
from polcli.reporting.themes import find_themes
from polcli.scorers.rules import Lexicons
from polcli.settings import Reporting


def report_figures(
    blocks: Iterable[Block], source: TextSource, lexicons: Lexicons, settings: Reporting
) -> dict[str, Any]:
    """A part that was not asked for is None."""
    by, gold = settings.by, settings.gold
    sampler, certainty = Sampler(source), Certainty(source, settings.top)
    groups, dates = Groups(by) if by else None, Dates(settings.date, settings.date_format) if settings.date else None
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
    accuracy = evaluate(stream, gold, settings.gold_range) | {"field": gold} if gold else None
    deque(stream, maxlen=0)  # reads the input, if evaluate has not
    labels = np.concatenate(parts)
    result = shares(labels) | {
        "confidence": certainty.spread(),
        "trend": dates and trend(dates, labels),
        "by": groups and {"field": by, "groups": ranking(groups, labels)},
    }
    sample = sampler.sample()
    themes = find_themes(sample, lexicons, settings.top)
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

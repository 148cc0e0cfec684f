"""Every figure of the report. One pass keeps the records and learns from them, and a second counts."""

from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date
from itertools import chain
from typing import Any

import numpy as np

from polcli import __version__
from polcli.arrays import Ints
from polcli.errors import InputError
from polcli.evaluation.guesses import Guesses
from polcli.evaluation.outcomes import Outcomes, read_labels
from polcli.learn.aspect_runs import studied
from polcli.learn.finders import Finders
from polcli.records.block import Block, Record, value_of
from polcli.records.fields import ASPECTS, TERM
from polcli.records.groups import Groups, group_name
from polcli.records.spool import Spool
from polcli.records.tables.verdict_file import VerdictFiles
from polcli.records.texts import TextSource
from polcli.records.verdicts import keep_verdicts
from polcli.reporting.certainty import Certainty, quoted_review, shown_id
from polcli.reporting.changes import changes
from polcli.reporting.dates import Dates
from polcli.reporting.periods import Periods
from polcli.reporting.shares import Grouping, label_counts, ranking, shares, trend
from polcli.reporting.sightings import Sighter, Sightings
from polcli.reporting.topics import TopicFigures
from polcli.scorers.rules import Lexicons
from polcli.settings import Reporting
from polcli.text.intake import Intake


class _Columns:
    """What the first pass keeps of each record."""

    def __init__(self, source: TextSource, settings: Reporting) -> None:
        self.guesses = Guesses(source)
        self.labels: list[Ints] = []
        self.groups = list(map(Groups, settings.group_fields))
        self.dates = Dates(settings.date, settings.date_format) if settings.date else None

    def see(self, block: Block) -> Block:
        if TERM in block.records[0]:
            raise block.error(0, "these are mentions, and the report counts reviews. Leave --rows off pol-aspects.")
        self.guesses.see(block)
        keep_verdicts(block)
        self.labels.append(read_labels(block))
        for each in filter(None, [*self.groups, self.dates]):
            each.see(block)
        return block


def report_figures(
    blocks: Iterator[Block], source: TextSource, lexicons: Lexicons, settings: Reporting
) -> dict[str, Any]:
    """A part that was not asked for is None."""
    columns, blocks = _Columns(source, settings), VerdictFiles(settings.verdicts).attached(blocks, source)
    with _kept(map(columns.see, blocks), source, lexicons, settings) as (sighter, spool):
        ordinals = columns.dates.ordinals() if columns.dates else np.zeros(len(spool), dtype=np.int32)
        places = _within_days(ordinals, settings)
        labels, ordinals = np.concatenate(columns.labels)[places], ordinals[places]
        periods = Periods.of(ordinals, settings.period) if settings.date else None
        groupings = [_grouping(groups, places) for groups in columns.groups]
        sightings, closing = _count(spool, places, sighter, settings)
        figures = TopicFigures(sightings, sighter.topic_names, labels, periods)
        by = [_grouped(grouping, labels, figures) for grouping in groupings]
        result = shares(label_counts(labels, np.zeros_like(places), 1)[0]) | {
            **columns.guesses.figures(labels, places),
            "left_out": len(spool) - len(places),
            "topics": figures.topics(),
            "changes": changes(figures, groupings, labels, periods) if periods else [],
            "trend": periods and trend(str(settings.date), ordinals, periods, labels),
            "by": by[0] if by else None,
            "also_by": by[1:],
        }

        def describe(record: Record, number: int) -> dict[str, Any]:
            day = date.fromordinal(int(ordinals[number])).isoformat() if ordinals[number] > 0 else None
            groups = {field: group_name(value_of(record, field)) for field in settings.group_fields}
            return {"record": int(places[number]) + 1, "id": shown_id(record), "date": day, "groups": groups}

        figures.quoter.fill(spool, places, sighter, describe)
    return result | closing | {"version": __version__}


@contextmanager
def _kept(
    blocks: Iterator[Block], source: TextSource, lexicons: Lexicons, settings: Reporting
) -> Iterator[tuple[Sighter, Spool]]:
    if (first := next(blocks, None)) is None:
        raise InputError("the input is empty, so there is nothing to report. Check the file or the command before.")
    if ASPECTS in first.records[0] and not settings.topics:
        with Spool() as spool:
            deque(map(spool.append, chain([first], blocks)), maxlen=0)
            yield Sighter(Finders.of_rules(lexicons, first, source), source, are_given=True), spool
    else:
        intake = Intake(chain([first], blocks), source, reads_text=False)  # they have been checked already
        with studied(intake, lexicons, settings.topics) as (finders, spool):
            assert finders
            yield Sighter(finders, source, are_given=False), spool


def _grouping(groups: Groups, places: Ints) -> Grouping:
    names, numbers = groups.numbered()
    return Grouping(groups.field, names, numbers[places])


def _within_days(ordinals: Ints, settings: Reporting) -> Ints:
    """The places of the records that count."""
    if not (settings.since or settings.until):
        return np.arange(len(ordinals))
    first, last = (day.toordinal() for day in settings.days)
    if not len(places := np.flatnonzero((ordinals >= first) & (ordinals <= last))):
        span = " to ".join(str(date.fromordinal(int(end(ordinals[ordinals > 0])))) for end in (np.min, np.max))
        raise InputError(f"no review is in those days; they run from {span}. Change --since or --until.")
    return places


def _count(spool: Spool, places: Ints, sighter: Sighter, settings: Reporting) -> tuple[Sightings, dict[str, Any]]:
    """The second pass: the mentions, and the figures on how far to trust the labels."""
    certainty, parts = Certainty(sighter.source, settings.top), []
    outcomes = Outcomes(settings.gold, settings.gold_range) if settings.gold else None
    for own, block in spool.sample(places):
        certainty.see(block, read_labels(block), own)
        parts.append(sighter.sight(block, int(np.searchsorted(places, own[0]))))
        if outcomes:
            outcomes.see(block)
    closing = {"confidence": certainty.spread(), "least_certain": certainty.least, "accuracy": None}
    if outcomes and settings.gold:
        closing["accuracy"] = outcomes.figures() | {"field": settings.gold}
    wrong = places[outcomes.disagreements()[: settings.top]] if outcomes else places[:0]
    closing["disagreements"] = [_disagreement(spool, place, sighter.source, str(settings.gold)) for place in wrong]
    return Sightings.join(parts), closing


def _disagreement(spool: Spool, place: int, source: TextSource, gold: str) -> dict[str, Any]:
    block = spool.block_at(np.array([place]))
    (record,), (text,) = block.records, source.texts(block)
    return quoted_review(record, text, int(place)) | {"gold": value_of(record, gold)}


def _grouped(grouping: Grouping, labels: Ints, figures: TopicFigures) -> dict[str, Any]:
    complaints = figures.heat_map(grouping)
    rows = ranking(grouping.names, grouping.numbers, labels)
    return {"field": grouping.field, "groups": [row | {"complaints": complaints.get(row["name"])} for row in rows]}

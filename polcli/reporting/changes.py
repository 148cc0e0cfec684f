"""What changed in the last period, among the complaints and the groups."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from polcli.arrays import Bools, Hashes, Ints, distinct_counts
from polcli.evaluation.metrics import CLASSES
from polcli.records.fields import NEGATIVE
from polcli.reporting.periods import Periods
from polcli.reporting.quotes import Row
from polcli.reporting.shares import FEWEST_TO_RANK, Grouping, label_counts
from polcli.reporting.significance import Counts, discoveries, p_values
from polcli.reporting.topics import TopicFigures

_QUOTES = 2
_OF_SURGES = 0.15  # the part of a topic's test that looks for a surge of one phrase
_FEWEST_OF_A_SURGE, _MOST_PHRASES = 4, 100


class _Test(NamedTuple):
    subject: Row
    counts: list[int]  # as in Counts
    complaints: Ints  # the recent mentions
    surge: float = 1.0  # the p-value of its most risen phrase


def changes(topics: TopicFigures, groupings: list[Grouping], labels: Ints, periods: Periods) -> list[Row]:
    """The one that accounts for most reviews first."""
    tests = [*_of_topics(topics, periods), *(test for each in groupings for test in _of_groups(each, labels, periods))]
    counts = Counts(*np.array([test.counts for test in tests], dtype=np.int64).reshape(-1, len(Counts._fields)).T)
    values, least = p_values(counts)
    surges = np.array([test.surge for test in tests]) + (counts.excess <= 0)
    values = np.minimum(values / (1 - _OF_SURGES), surges / _OF_SURGES).clip(max=1)
    found = np.flatnonzero(discoveries(values, least))
    found = found[np.argsort(-np.abs(counts.excess[found]), kind="stable")]
    return [_described(tests[number], float(values[number]), topics) for number in found]


def _of_topics(topics: TopicFigures, periods: Periods) -> Iterator[_Test]:
    is_recent, is_earlier = periods.sides()
    for name, mentions in topics.complaints():
        records = topics.sightings.record[mentions]
        reviews = np.unique(records)
        counts = [int(flags.sum()) for side in (is_recent, is_earlier) for flags in (side[reviews], side)]
        surge = _surge(topics.sightings.phrase[mentions], records, is_recent, is_earlier)
        yield _Test({"topic": name, "field": None, "group": None}, counts, mentions[is_recent[records]], surge)


def _surge(phrases: Hashes, records: Ints, is_recent: Bools, is_earlier: Bools) -> float:
    """A new fault, such as "wifi kept dropping", may be lost among a topic's usual complaints, but not as a phrase."""
    distinct, numbers = np.unique(phrases, return_inverse=True)
    uses = (side[records] & (phrases != 0) for side in (is_recent, is_earlier))
    recent, earlier = (distinct_counts(numbers[own], records[own], len(distinct)) for own in uses)
    common = np.argsort(-(recent + earlier), kind="stable")[:_MOST_PHRASES]
    common = common[(recent + earlier)[common] >= _FEWEST_OF_A_SURGE]
    sizes = [np.full(len(common), side.sum()) for side in (is_recent, is_earlier)]
    counts = Counts(recent[common], sizes[0], earlier[common], sizes[1])
    return float((len(common) * p_values(counts)[0][counts.excess > 0]).min(initial=1))


def _of_groups(grouping: Grouping, labels: Ints, periods: Periods) -> Iterator[_Test]:
    field, names, numbers = grouping
    columns = []
    for side in periods.sides():
        counts = label_counts(labels[side], numbers[side], len(names))
        columns += [counts[:, CLASSES.index(NEGATIVE)], counts.sum(axis=1) - counts[:, CLASSES.index(None)]]
    for group in np.flatnonzero(np.minimum(columns[1], columns[3]) >= FEWEST_TO_RANK).tolist():
        subject = {"topic": None, "field": field, "group": names[group]}
        yield _Test(subject, [int(column[group]) for column in columns], numbers[:0])


def _described(test: _Test, p_value: float, topics: TopicFigures) -> Row:
    bad, recent, earlier_bad, earlier = test.counts
    is_worse = bad / recent > earlier_bad / earlier
    row = test.subject | {
        "direction": "worse" if is_worse else "better",
        "reviews": bad,
        "of": recent,
        "share": round(bad / recent, 6),
        "before": round(earlier_bad / earlier, 6),
        "p": float(f"{p_value:.2g}"),
        "quotes": topics.quoter.quotes(test.complaints, _QUOTES) if is_worse else [],
    }
    if isinstance(row["topic"], int):
        topics.quoter.name(row["topic"], row)
    return row

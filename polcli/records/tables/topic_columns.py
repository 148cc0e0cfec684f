"""A column for each topic of pol_aspects, so that a spreadsheet can filter and count by it."""

from collections import defaultdict

from polcli.records.block import Block
from polcli.records.fields import ABOUT, NEGATIVE, NEUTRAL, POSITIVE
from polcli.records.scores import read_aspects

MOST_TOPIC_COLUMNS = 500
_LONGEST_NAME = 100


def add_topic_columns(block: Block, known: set[str]) -> None:
    """Each holds the sign of the record's scores for that topic. `known` are the columns so far, and gains the new."""
    for record, items in zip(block.records, read_aspects(block), strict=True):
        sums = defaultdict[str, float](float)
        for topic, score in items:
            sums[(ABOUT + topic)[:_LONGEST_NAME]] += score
        for name, total in sums.items():
            if name in known or len(known) < MOST_TOPIC_COLUMNS:
                known.add(name)
                record[name] = NEUTRAL if not round(total, 6) else POSITIVE if total > 0 else NEGATIVE

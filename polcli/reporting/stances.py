"""Each review's stance on each topic, and what each complaint costs."""

from typing import NamedTuple, Self

import numpy as np

from polcli.arrays import Bools, Floats, Ints, end_to_end, totals
from polcli.weighing.logistic import probability, regress

MOST_WEIGHED_TOPICS = 80
_MOST_WEIGHED_REVIEWS = 50_000
_PRECISION = 0.4  # before any review is seen, a complaint's log odds are 0 give or take 1.6


class Stances(NamedTuple):
    """A row for each review and topic that it mentions."""

    record: Ints
    topic: Ints
    sign: Ints  # of the sum of its scores

    @classmethod
    def of(cls, records: Ints, topics: Ints, scores: Floats) -> Self:
        width = int(topics.max(initial=0)) + 1
        pairs, rows = np.unique(records.astype(np.int64) * width + topics, return_inverse=True)
        signs = np.sign(totals(rows, scores, len(pairs)).round(4)).astype(np.int8)
        return cls((pairs // width).astype(np.int32), (pairs % width).astype(np.int32), signs)

    def reviews(self, topic_count: int, which: Bools | slice = slice(None)) -> Ints:
        return np.bincount(self.topic[which], minlength=topic_count)

    def holders(self, topic: int, sign: int) -> Ints:
        """The reviews that praise the topic, or with -1 blame it."""
        return self.record[(self.topic == topic) & (self.sign == sign)]


def impacts(stances: Stances, topic_count: int, is_positive: Bools, has_label: Bools) -> Floats:
    """For each topic, how much higher the share of positives would be if nobody complained of it.

    A logistic regression of the label on every topic's praise and blame gives each review's chance, with and without.
    """
    labelled = np.flatnonzero(has_label)
    reviews = np.random.default_rng(0).permutation(labelled)[:_MOST_WEIGHED_REVIEWS]
    judged = stances.reviews(topic_count, stances.sign != 0)
    topics = np.argsort(-judged, kind="stable")[: min(np.count_nonzero(judged), MOST_WEIGHED_TOPICS)]
    rows, places = np.full(len(has_label), -1), np.full(topic_count, -1)
    rows[reviews], places[topics] = np.arange(len(reviews)), np.arange(len(topics))
    is_used = (rows[stances.record] >= 0) & (places[stances.topic] >= 0) & (stances.sign != 0)
    used = Stances(*(column[is_used] for column in stances))
    columns = np.zeros((len(reviews), 2 * len(topics) + 1))
    columns[rows[used.record], places[used.topic] + len(topics) * (used.sign > 0)] = columns[:, -1] = 1
    precisions = end_to_end(np.full(2 * len(topics), _PRECISION), 0.01)
    weights = regress(columns, is_positive[reviews] * 1.0, np.zeros(len(precisions)), precisions)
    blamed = used.sign < 0
    scores, topic = (columns @ weights)[rows[used.record[blamed]]], used.topic[blamed]
    gains = totals(topic, probability(scores - weights[places[topic]]) - probability(scores), topic_count)
    return np.maximum(gains / max(len(reviews), 1), 0)

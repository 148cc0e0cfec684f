"""The report's topics: how each is judged, overall, by period and by group."""

from collections.abc import Iterator

import numpy as np

from polcli.arrays import Ints
from polcli.evaluation.metrics import CLASSES
from polcli.mining.topics import OTHER
from polcli.records.fields import NEGATIVE, POSITIVE
from polcli.reporting.periods import Periods
from polcli.reporting.quotes import Quoter, Row
from polcli.reporting.shares import Grouping
from polcli.reporting.sightings import Sightings
from polcli.reporting.stances import MOST_WEIGHED_TOPICS, Stances, impacts

FEWEST_FOR_A_GROUP = 10  # for its row of the heat map
MOST_TREND_PERIODS = 60
_REVIEWS_FOR_ONE_VOICE, _MOST_VOICES = 100, 3  # a larger collection needs more reviews to judge a topic
_LEAST_SHOWN = 0.002  # of the reviews. A rarer topic is still tested for change
_FEWEST_OF_A_NEW_NOUN = 4


class TopicFigures:
    def __init__(self, sightings: Sightings, names: list[str], labels: Ints, periods: Periods | None) -> None:
        self.sightings, self._names, self._periods = sightings, names, periods
        self._stances = Stances.of(sightings.record, sightings.topic, sightings.score)
        signs = (labels == CLASSES.index(POSITIVE)) * 1 - (labels == CLASSES.index(NEGATIVE))
        self.quoter = Quoter(sightings, signs)
        self._impacts = impacts(self._stances, len(names), signs > 0, labels != CLASSES.index(None))
        self._praise, self._blame = (self._stances.reviews(len(names), self._stances.sign == sign) for sign in (1, -1))
        judged = (self._praise + self._blame) * (np.array(names, dtype=object) != OTHER)
        common = np.argsort(-judged, kind="stable")[:MOST_WEIGHED_TOPICS]
        fewest = np.clip(len(labels) // _REVIEWS_FOR_ONE_VOICE, 1, _MOST_VOICES)
        self._watched = common[judged[common] >= fewest].tolist()
        shown = [topic for topic in self._watched if judged[topic] >= _LEAST_SHOWN * len(labels)]
        self._ranked = sorted(shown, key=lambda n: (-self._impacts[n].round(6), -self._blame[n], -judged[n], names[n]))

    def _mentions(self, topic: int, sign: int) -> Ints:
        """Those of reviews that take this stance on the topic, all told."""
        sightings = self.sightings
        own = np.flatnonzero((sightings.topic == topic) & (sightings.score * sign > 0))
        return own[np.isin(sightings.record[own], self._stances.holders(topic, sign))]

    def topics(self) -> list[Row]:
        """The most harmful first."""
        rows, reviews = [], self._stances.reviews(len(self._names))
        for topic in self._ranked:
            praise, blame = int(self._praise[topic]), int(self._blame[topic])
            kind, unkind = self._mentions(topic, 1), self._mentions(topic, -1)
            praise_quotes = self.quoter.quotes(kind)
            trend = (
                self._periods and self._periods.sizes(self._stances.holders(topic, -1))[-MOST_TREND_PERIODS:].tolist()
            )
            rows.append(
                {"topic": self._names[topic], "reviews": int(reviews[topic]), "praise": praise, "blame": blame}
                | {
                    "negative_share": round(blame / (praise + blame), 6),
                    "impact": round(float(self._impacts[topic]), 6),
                }
                | {"blame_phrases": self.quoter.phrases(unkind), "praise_phrases": self.quoter.phrases(kind)}
                | {
                    "quotes": self.quoter.quotes(unkind) or praise_quotes,
                    "praise_quotes": praise_quotes,
                    "trend": trend,
                }
            )
        return rows

    def heat_map(self, grouping: Grouping) -> dict[str, dict[str, int]]:
        """For each group that is large enough, how many of its reviews complain of each topic."""
        size = len(grouping.names)
        counts = {
            self._names[n]: np.bincount(grouping.numbers[self._stances.holders(n, -1)], minlength=size)
            for n in self._ranked
        }
        large = np.flatnonzero(np.bincount(grouping.numbers, minlength=size) >= FEWEST_FOR_A_GROUP).tolist()
        return {grouping.names[n]: {topic: int(own[n]) for topic, own in counts.items() if own[n]} for n in large}

    def complaints(self) -> Iterator[tuple[str | int, Ints]]:
        """The mentions that blame each topic, by its name. A new complaint may be about something new, so each common
        noun that has no topic follows, known by one of its mentions.
        """
        sightings = self.sightings
        yield from ((self._names[topic], self._mentions(topic, -1)) for topic in self._watched)
        if OTHER in self._names:
            others = np.flatnonzero((sightings.topic == self._names.index(OTHER)) & (sightings.score < 0))
            nouns, counts = np.unique(sightings.noun[others], return_counts=True)
            common = np.argsort(-counts, kind="stable")[:MOST_WEIGHED_TOPICS]
            for noun in nouns[common[counts[common] >= _FEWEST_OF_A_NEW_NOUN]]:
                mentions = others[sightings.noun[others] == noun]
                yield int(mentions[0]), mentions

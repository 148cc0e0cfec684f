"""The mentions that a report is made of: the records' own, or else those that it finds."""

from itertools import chain
from typing import NamedTuple, Self

import numpy as np

from polcli.arrays import Bools, Floats, Hashes, Ints
from polcli.learn.finders import Finders
from polcli.mining.given import Given
from polcli.mining.mentions import Mentions
from polcli.mining.reading import Reading
from polcli.records.block import Block
from polcli.records.fields import ASPECTS
from polcli.records.scores import read_aspects
from polcli.records.texts import TextSource
from polcli.reporting.wordings import Wordings, in_any_number, merits
from polcli.text.reader import by_language


class Sightings(NamedTuple):
    """A row for each mention."""

    record: Ints  # its place among the reported records
    ordinal: Ints  # its place among that record's mentions
    topic: Ints
    score: Floats
    noun: Hashes  # its last word
    phrase: Hashes  # that word and the opinion's, in any order; 0 unless the opinion is plainly said of it
    length: Ints  # of the phrase as worded here, to choose among wordings
    merit: Floats  # of its sentence as a quote

    def at(self, which: Ints | Bools) -> Sightings:
        return Sightings._make(column[which] for column in self)

    @classmethod
    def join(cls, parts: list[Self]) -> Self:
        return cls(*map(np.concatenate, zip(*parts, strict=True)))


class Sighter:
    """With `are_given`, the topics and scores are those of pol_aspects, and the text is read only for the quotes."""

    def __init__(self, finders: Finders, source: TextSource, are_given: bool) -> None:
        self._finders, self.source, self._are_given = finders, source, are_given
        self._numbers: dict[str, int] = {}

    @property
    def topic_names(self) -> list[str]:
        return list(self._numbers)

    def read(self, block: Block, lang: str) -> tuple[Reading, Mentions]:
        texts, finder = self.source.texts(block), self._finders[lang]
        if self._are_given:
            block.require(ASPECTS, "Run pol-aspects on all of the input, or on none of it.")
            items = list(chain.from_iterable(read_aspects(block)))
            reading, (targets, documents, _) = finder.read_given(texts, Given.of(block, self.source, ASPECTS))
            topics = self._numbered([name for name, _ in items])
            scores: Floats = np.array([score for _, score in items])
        else:
            reading, (targets, documents, scores) = finder.read(texts)
            topics = self._numbered(finder.topics.names)[targets.topic]
        return reading, Mentions(targets._replace(topic=topics), documents, scores)

    def _numbered(self, names: list[str]) -> Ints:
        return np.array([self._numbers.setdefault(name, len(self._numbers)) for name in names], dtype=np.int32)

    def sight(self, block: Block, first_record: int) -> Sightings:
        parts = by_language(block, self.source)
        found = Sightings.join([self._sight(part, lang, places + first_record) for lang, places, part in parts])
        return found.at(np.argsort(found.record, kind="stable"))

    def _sight(self, block: Block, lang: str, records: Ints) -> Sightings:
        reading, mentions = self.read(block, lang)
        targets, documents, scores = mentions
        wordings = Wordings.of(reading, mentions)
        # "Poor food" reads better than "food poor".
        width = np.maximum(targets.end, wordings.end) - np.minimum(targets.start, wordings.start)
        return Sightings(
            record=records[documents].astype(np.int32),
            ordinal=(np.arange(len(documents)) - np.searchsorted(documents, documents)).astype(np.int32),
            topic=targets.topic,
            score=scores.astype(np.float32),
            noun=in_any_number(reading.batch, targets.end - 1),
            phrase=wordings.keys(reading, targets) * wordings.is_plain,
            length=(2 * width + (wordings.end > targets.end)).clip(max=255).astype(np.uint8),
            merit=(merits(reading, mentions) - width / 4 + 4 * wordings.is_plain).astype(np.float32),
        )

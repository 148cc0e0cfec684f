"""Choose the quotes and phrases of a topic, and fetch their words from the records."""

from collections.abc import Callable
from typing import Any

import numpy as np

from polcli.arrays import Ints
from polcli.records.block import Record
from polcli.records.scores import labels_of
from polcli.records.spool import Spool
from polcli.reporting.passages import Passage
from polcli.reporting.sightings import Sighter, Sightings
from polcli.reporting.wordings import Wordings
from polcli.text.reader import by_language

Row = dict[str, Any]
MOST_QUOTES, MOST_PHRASES = 3, 6
_CANDIDATES = 200
_LEAST_MERIT = 2.5  # of any quote but a topic's first


class Quoter:
    """Gives out empty rows, and fills them all in one pass over the records."""

    def __init__(self, sightings: Sightings, signs: Ints) -> None:
        """`signs` are those of the reviews' labels."""
        self._sightings = sightings
        # A quote should come from a review that agrees with it, and say what many say.
        phrases, counts = np.unique(sightings.phrase, return_inverse=True, return_counts=True)[1:]
        self._merits = sightings.merit + 2 * signs[sightings.record] * np.sign(sightings.score)
        self._merits += np.log(counts[phrases]) / 2 * (sightings.phrase != 0)
        self._wanted: list[tuple[int, Row, Callable[[Passage], Row]]] = []

    def quotes(self, mentions: Ints, most: int = MOST_QUOTES) -> list[Row]:
        """The best of these mentions; each from another review, and in other words."""
        seen, rows, sightings = set[int](), list[Row](), self._sightings
        for mention in mentions[np.argsort(-self._merits[mentions], kind="stable")[:_CANDIDATES]].tolist():
            keys = {-1 - int(sightings.record[mention]), int(sightings.phrase[mention])}
            if len(rows) == most or (rows and self._merits[mention] < _LEAST_MERIT):
                break
            if not keys & seen:
                seen |= keys
                rows.append(self._want(mention, {}, Passage.quote))
        return rows

    def phrases(self, mentions: Ints) -> list[Row]:
        """The commonest, each in its shortest wording."""
        own = self._sightings.at(mentions)
        order = np.lexsort((own.record, own.phrase))
        order = order[own.phrase[order] != 0]
        is_new = np.diff(own.phrase[order], prepend=np.uint64(0)) != 0
        numbers = np.cumsum(is_new) - 1
        counts = np.bincount(numbers, is_new | (np.diff(own.record[order], prepend=-1) != 0)).astype(int)
        rows = []
        for number in np.argsort(-counts, kind="stable")[:MOST_PHRASES].tolist():
            uses = order[numbers == number]
            rows.append(
                self._want(mentions[uses[own.length[uses].argmin()]], {"reviews": int(counts[number])}, Passage.phrase)
            )
        return rows

    def name(self, mention: int, row: Row) -> None:
        """Give the row this mention's noun as its topic."""
        self._want(mention, row, lambda place: {"topic": place.noun})

    def _want(self, mention: int, row: Row, fill: Callable[[Passage], Row]) -> Row:
        self._wanted.append((mention, row, fill))
        return row

    def fill(self, spool: Spool, places: Ints, sighter: Sighter, describe: Callable[[Record, int], Row]) -> None:
        """`places` are those of the reported records in the spool. `describe` says whose a record is."""
        if not self._wanted:
            return
        sightings = self._sightings.at(np.array([mention for mention, _, _ in self._wanted]))
        records, documents = np.unique(sightings.record, return_inverse=True)
        block = spool.block_at(places[records])
        for lang, own, part in by_language(block, sighter.source):
            wanted = np.flatnonzero(np.isin(documents, own))
            within = np.searchsorted(own, documents[wanted])
            reading, mentions = sighter.read(part, lang)
            mentions = mentions.at(np.searchsorted(mentions.documents, within) + sightings.ordinal[wanted])
            terms, opinions = (
                np.column_stack(each[:2]).tolist() for each in (mentions.targets, Wordings.of(reading, mentions))
            )
            for number, (place, document) in enumerate(zip(wanted.tolist(), within.tolist(), strict=True)):
                _, row, fill = self._wanted[place]
                record, text = part.records[document], sighter.source.texts(part)[document]
                row |= fill(Passage(reading.batch, terms[number], opinions[number], text, record, sighter.source))
                if fill is Passage.quote:
                    row["label"] = labels_of(mentions.scores[[number]])[0]
                    row |= describe(record, int(sightings.record[place]))

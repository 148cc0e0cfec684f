"""One mention's words, as its writer wrote them."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from polcli.records.block import Record
from polcli.records.texts import TextSource, text_of
from polcli.scorers.markers import sentence_around
from polcli.text.batch import Batch

_CONTEXT = 16  # tokens on either side of the marked words
_LONGEST_PHRASE = 5  # in tokens
_MOST_PHRASE_CHARACTERS, _MOST_QUOTE_CHARACTERS = 80, 600


@dataclass
class Passage:
    batch: Batch
    term: list[int]  # its first token and the one after its last; the same, if it has no place
    opinion: list[int]
    text: str  # of all the record's text fields
    record: Record
    source: TextSource

    @property
    def noun(self) -> str:
        return self.batch.vocabulary.words[self.batch.tokens[self.term[1] - 1]]

    @property
    def _marks(self) -> list[list[int]]:
        first, second = sorted([self.term, self.opinion])
        if self.term[0] == self.term[1]:
            return []
        return [first, second] if first[1] < second[0] else [[first[0], max(first[1], second[1])]]

    def _written(self, start: int, end: int) -> tuple[int, int]:
        starts, ends = self.batch.written(np.array([start]), np.array([end]))
        return int(starts[0]), int(ends[0])

    def phrase(self) -> dict[str, Any]:
        first, last = self._marks[0][0], self._marks[-1][1]
        parts = [[first, last]] if last - first <= _LONGEST_PHRASE else self._marks
        words = (" ".join(self.text[slice(*self._written(*part))].lower().split()) for part in parts)
        return {"phrase": " … ".join(each[:_MOST_PHRASE_CHARACTERS] for each in words)}

    def quote(self) -> dict[str, Any]:
        """Its sentence, or the part around the marked words if that is long."""
        start, end, is_cut = 0, len(self.text), [False, False]
        marks = [self._written(*mark) for mark in self._marks]
        if marks:
            first, last = self._marks[0][0], self._marks[-1][1]
            (opening, _), (_, closing) = sentence_around(self.batch, np.array([first, last - 1]))
            start, end = self._written(max(opening + 1, first - _CONTEXT), min(closing, last + _CONTEXT))
            is_cut = [bool(first - _CONTEXT > opening + 1), bool(last + _CONTEXT < closing)]
        if end - start > _MOST_QUOTE_CHARACTERS:
            start = max(start, marks[0][0] - _MOST_QUOTE_CHARACTERS // 4) if marks else start
            end, is_cut = min(end, start + _MOST_QUOTE_CHARACTERS), [start > 0, True]
        place: dict[str, Any] = {"start": start, "end": end}
        self.source.place(self.record, [place])
        field = place.get("field") or self.source.fields_of(self.record)[-1]
        text = text_of(self.record, field)[place["start"] : place["end"]]
        inside = [[left - start, right - start] for left, right in marks if right - start <= len(text)]
        return {"text": text, "marks": inside, **place, "is_cut": is_cut}

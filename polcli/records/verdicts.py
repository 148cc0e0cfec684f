"""People's verdicts, as records carry them."""

import re
from typing import Any, NamedTuple, Self

import numpy as np

from polcli.arrays import Bools, Floats, Ints
from polcli.records import fields as f
from polcli.records.block import Block, is_missing, shown, value_of
from polcli.records.texts import TextSource

SKIP = "skip"  # it is no review, or the reader can't tell
SIGNS = {f.POSITIVE: 1.0, f.NEGATIVE: -1.0, f.MIXED: 0.0, SKIP: np.nan}
# In log odds. A score of 0 would mean no label.
_SCORES = {f.POSITIVE: 10.0, f.NEGATIVE: -10.0, f.MIXED: 0.001}
_SPELLINGS = {
    **dict.fromkeys([f.POSITIVE, "pos", "p", "+", "1", "+1"], f.POSITIVE),
    **dict.fromkeys([f.NEGATIVE, "neg", "n", "-", "-1"], f.NEGATIVE),
    **dict.fromkeys([f.MIXED, f.NEUTRAL, "m"], f.MIXED),
    **dict.fromkeys([SKIP, "s", "unsure", "?"], SKIP),
}
_COMPARED_CHARACTERS = 8000  # a spreadsheet may cut a longer text
_UNSEEN_IN_ASCII = bytes(range(33)) + b"\x7f'\""
_UNSEEN_BEYOND = re.compile("[\\s\x80-\x9f‘’“”]+")


def text_key(text: str) -> str:
    """What a text keeps on its way through a spreadsheet, which may change its spacing and its quotation marks."""
    data = text[: 2 * _COMPARED_CHARACTERS].encode(errors="surrogatepass")  # bytes are far quicker to delete from
    kept = data.translate(None, _UNSEEN_IN_ASCII).decode(errors="surrogatepass")
    return (kept if kept.isascii() else _UNSEEN_BEYOND.sub("", kept))[:_COMPARED_CHARACTERS]


def read_verdicts(block: Block) -> list[str | None]:
    """Each is a key of SIGNS, or None."""
    verdicts = []
    for index, value in enumerate(block.values(f.VERDICT)):
        word = "" if is_missing(value) else str(value).strip().lstrip("'").lower()
        if word and word not in _SPELLINGS:
            raise block.error(index, f'"{f.VERDICT}" is {shown(value)}. Make it {", ".join(SIGNS)}, or empty.')
        verdicts.append(_SPELLINGS.get(word))
    return verdicts


def read_chances(block: Block) -> list[float | None]:
    chances = list(map(_chance, values := block.values(f.CHANCE)))
    for index, chance in enumerate(chances):
        if chance is not None and not 1e-15 < chance <= 1:
            remedy = "Restore the number that pol-audit wrote, with all its digits."
            raise block.error(index, f'"{f.CHANCE}" is {shown(values[index])}, which is no probability. {remedy}')
    return chances


def _chance(value: Any) -> float | None:
    """A spreadsheet may have saved it with a decimal comma, or as a percentage."""
    if is_missing(value) or not (text := str(value).strip().replace(",", ".")):
        return None
    try:
        return float(text.removesuffix("%")) / (100 if text.endswith("%") else 1)
    except ValueError:
        return np.nan


def are_overruled(block: Block) -> Bools:
    """Which records have a verdict in place of their score. In a table, the others have an empty guess."""
    return ~np.isnan(block.numbers(f.GUESS)) if block.has(f.GUESS) else np.zeros(len(block), dtype=bool)


def keep_verdicts(block: Block) -> None:
    """A checked record gets its verdict as its label. The score that it had stays as the guess."""
    if not block.has(f.VERDICT):
        return
    for record, verdict in zip(block.records, read_verdicts(block), strict=True):
        if verdict in _SCORES:
            score = _SCORES[verdict]
            if value_of(record, f.GUESS) is None:
                record[f.GUESS] = value_of(record, f.SCORE) or 0.0
            record |= {f.SCORE: score, f.LABEL: verdict, f.CONFIDENCE: abs(score)}
            record[f.PROB] = round(1 / (1 + float(np.exp(-score))), 6)


class Checks(NamedTuple):
    """The checked records of a collection."""

    places: Ints
    signs: Floats  # by SIGNS
    weights: Floats  # how many records a drawn one stands for; 0 for its copies, and for a correction

    def within(self, places: Ints) -> Self:
        """Those at these sorted places, numbered anew."""
        kept = np.isin(self.places, places)
        return type(self)(np.searchsorted(places, self.places[kept]), self.signs[kept], self.weights[kept])


class CheckReader:
    def __init__(self, source: TextSource) -> None:
        self._source, self._count = source, 0
        self._rows: list[tuple[int, str, float | None, str]] = []

    def see(self, block: Block) -> None:
        if block.has(f.VERDICT):
            columns = zip(read_verdicts(block), read_chances(block), self._source.texts(block), strict=True)
            for place, (verdict, chance, text) in enumerate(columns, self._count):
                if verdict:
                    self._rows.append((place, verdict, chance, text_key(text) if chance else ""))
        self._count += len(block)

    def merge(self, later: Self) -> None:
        """Take in what another process read."""
        self._rows += [(row[0] + self._count, *row[1:]) for row in later._rows]
        self._count += later._count

    def checks(self) -> Checks:
        """Every copy of a drawn text carries its verdict and chance, but it was drawn only once."""
        drawn: dict[tuple[str, str], tuple[int, float]] = {}
        for number, (_, verdict, chance, key) in enumerate(self._rows):
            if chance:
                drawn.setdefault((key, verdict), (number, 1 / chance))
        weights = np.zeros(len(self._rows))
        for number, weight in drawn.values():
            weights[number] = weight
        places = np.array([row[0] for row in self._rows], dtype=np.intp)
        return Checks(places, np.array([SIGNS[row[1]] for row in self._rows]), weights)

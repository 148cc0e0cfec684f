"""What training keeps in memory of each record: a few numbers."""

from collections import Counter
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from polcli.arrays import Floats, Ints
from polcli.errors import InputError
from polcli.records.block import Block, shown
from polcli.records.fields import NEGATIVE, POSITIVE, RATIO, SCORE, SELECTED, TEACHER
from polcli.records.gold import GoldReader
from polcli.records.scores import read_signed_confidence
from polcli.records.texts import TextSource
from polcli.settings import Method, Training

MOST_POOL_RECORDS = 100_000
MOST_POOL_CHARACTERS = 40_000_000
# A teacher's readings are dear, so they go into the sample first. Many more would make it unfair.
MOST_FAVOURED = 5000


@dataclass
class Signals:
    scores: Floats  # the scorer's signed confidence
    targets: Floats | None  # the selected or true label's sign, or 0; None if nothing has selected yet
    teacher: Floats  # NaN where no teacher has read the record
    sizes: Ints
    share: float | None
    lang: str
    text_fields: tuple[str, ...]

    @property
    def target_signs(self) -> Floats:
        return np.zeros(len(self.scores)) if self.targets is None else self.targets

    def at(self, places: Ints) -> Self:
        scores, targets, teacher = self.scores[places], self.target_signs[places], self.teacher[places]
        return replace(self, scores=scores, targets=targets, teacher=teacher, sizes=self.sizes[places])

    def sample(self, settings: Training) -> Ints:
        """The sorted places of the records to fit on. Only self-training needs a fair sample; the rest need targets."""
        order = np.random.default_rng(settings.seed % 2**64).permutation(len(self.sizes))
        if settings.labels or settings.method != Method.CROSSFIT:
            order = order[np.argsort(self.target_signs[order] == 0, kind="stable")]
        else:
            is_favoured = ~np.isnan(self.teacher[order])
            is_favoured &= np.cumsum(is_favoured) <= MOST_FAVOURED
            order = order[np.argsort(~is_favoured, kind="stable")]
        order = order[:MOST_POOL_RECORDS]
        return np.sort(order[np.cumsum(self.sizes[order]) <= MOST_POOL_CHARACTERS])


class SignalReader:
    def __init__(self, source: TextSource, settings: Training) -> None:
        self._source = source
        self._gold = GoldReader(settings.labels, settings.gold_range, "--labels") if settings.labels else None
        self._parts: list[tuple[Floats, Floats, Floats, Ints]] = []
        self._has_selection = False
        self._share: float | None = None
        self._languages: Counter[str] = Counter()
        self._fields: Counter[tuple[str, ...]] = Counter()

    def see(self, block: Block) -> None:
        self._languages.update(map(self._source.lang_of, block.records))
        self._fields.update(map(self._source.fields_of, block.records))
        sizes = np.array([len(text) for text in self._source.texts(block)], dtype=np.int32)
        if self._gold:
            self._gold.see(block)
            self._parts.append((np.zeros(len(block)), np.zeros(len(block)), np.zeros(len(block)), sizes))
            return
        selected = _selected_signs(block)
        has_selection = any(SELECTED in record for record in block.records)
        self._has_selection |= has_selection
        if has_selection and not any(SCORE in record for record in block.records):
            scores = selected
        else:
            block.require(SCORE, "Run pol-score and pol-select first, give --labels FIELD, or use pol-label.")
            scores = read_signed_confidence(block)
        if self._share is None and len(block) and not np.isnan(share := block.subset([0]).numbers(RATIO)[0]):
            if not 0 <= share <= 1:
                raise block.error(0, f'"{RATIO}" must be from 0 to 1. Run pol-select again.')
            self._share = float(share)
        self._parts.append((scores, selected, block.numbers(TEACHER), sizes))

    def __len__(self) -> int:
        return self._languages.total()

    def merge(self, later: Self) -> None:
        """Take in the scores that another process read."""
        self._parts += later._parts
        self._languages += later._languages
        self._fields += later._fields

    def signals(self) -> Signals:
        if not len(self):
            raise InputError(
                "the input is empty, so there is nothing to train on. Check the file or the command before."
            )
        scores, selected, teacher, sizes = map(np.concatenate, zip(*self._parts, strict=True))
        targets = np.nan_to_num(self._gold.signs()) if self._gold else selected if self._has_selection else None
        lang, text_fields = self._languages.most_common(1)[0][0], self._fields.most_common(1)[0][0]
        return Signals(scores, targets, teacher, sizes, self._share, lang, text_fields)


def _selected_signs(block: Block) -> Floats:
    labels = block.values(SELECTED)
    for index, label in enumerate(labels):
        if label not in (None, POSITIVE, NEGATIVE):
            raise block.error(index, f'"{SELECTED}" is {shown(label)}. Make it "{POSITIVE}", "{NEGATIVE}" or null.')
    return np.array([(label == POSITIVE) - (label == NEGATIVE) for label in labels], dtype=np.float64)

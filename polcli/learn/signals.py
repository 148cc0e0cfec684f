"""What training keeps in memory of each record: a few numbers."""

from collections import Counter
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from polcli.arrays import Floats, Ints
from polcli.errors import InputError
from polcli.learn.survey import Survey
from polcli.records.block import Block, shown
from polcli.records.fields import NEGATIVE, POSITIVE, RATIO, SCORE, SELECTED, TEACHER
from polcli.records.gold import GoldReader
from polcli.records.scores import read_signed_confidence
from polcli.records.texts import TextSource
from polcli.scorers.prior import Tally
from polcli.settings import Method, Training

MOST_POOL_RECORDS = 100_000
MOST_POOL_TOKENS = 9_000_000
# A teacher's readings are dear, so they go into the sample first. Many more would make it unfair.
MOST_FAVOURED = 5000


@dataclass
class Signals:
    scores: Floats  # the scorer's signed confidence
    targets: Floats | None  # the selected or true label's sign, or 0; None if nothing has selected yet
    teacher: Floats  # NaN where no teacher has read the record
    tally: Tally
    sizes: Ints  # in tokens
    share: float | None
    lang: str
    text_fields: tuple[str, ...]

    @property
    def target_signs(self) -> Floats:
        return np.zeros(len(self.scores)) if self.targets is None else self.targets

    def at(self, places: Ints) -> Self:
        scores, targets, teacher = self.scores[places], self.target_signs[places], self.teacher[places]
        tally, sizes = self.tally.at(places), self.sizes[places]
        return replace(self, scores=scores, targets=targets, teacher=teacher, tally=tally, sizes=sizes)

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
        sizes = np.minimum(self.sizes[order], MOST_POOL_TOKENS // 2)  # one huge record must leave room for others
        return np.sort(order[np.cumsum(sizes) <= MOST_POOL_TOKENS])


class SignalReader:
    def __init__(self, source: TextSource, settings: Training) -> None:
        self._source = source
        self._gold = GoldReader(settings.labels, settings.gold_range, "--labels") if settings.labels else None
        self._parts: list[tuple[Floats, Floats, Floats]] = []
        self._surveys: list[tuple[Tally, Ints]] = []
        self._has_selection = False
        self._share: float | None = None
        self._languages: Counter[str] = Counter()
        self._fields: Counter[tuple[str, ...]] = Counter()

    def see_survey(self, survey: Survey) -> None:
        self._surveys.append((survey.tally, survey.sizes))

    def see(self, block: Block) -> None:
        self._languages.update(self._source.languages(block))
        self._fields.update(self._source.fields_by_record(block))
        if self._gold:
            self._gold.see(block)
            self._parts.append((np.zeros(len(block)), np.zeros(len(block)), np.zeros(len(block))))
            return
        selected = _selected_signs(block)
        has_selection = block.has(SELECTED)
        self._has_selection |= has_selection
        if has_selection and not block.has(SCORE):
            scores = selected
        else:
            block.require(SCORE, "Run pol-score and pol-select first, give --labels FIELD, or use pol-label.")
            scores = read_signed_confidence(block)
        if self._share is None and len(block) and not np.isnan(share := block.subset([0]).numbers(RATIO)[0]):
            if not 0 <= share <= 1:
                raise block.error(0, f'"{RATIO}" must be from 0 to 1. Run pol-select again.')
            self._share = float(share)
        self._parts.append((scores, selected, block.numbers(TEACHER)))

    def __len__(self) -> int:
        return self._languages.total()

    def merge(self, later: Self) -> None:
        """Take in the scores that another process read."""
        self._parts += later._parts
        self._surveys += later._surveys
        self._languages += later._languages
        self._fields += later._fields

    def signals(self) -> Signals:
        if not len(self):
            raise InputError(
                "the input is empty, so there is nothing to train on. Check the file or the command before."
            )
        scores, selected, teacher = map(np.concatenate, zip(*self._parts, strict=True))
        tallies, sizes = zip(*self._surveys, strict=True)
        targets = np.nan_to_num(self._gold.signs()) if self._gold else selected if self._has_selection else None
        lang, text_fields = self._languages.most_common(1)[0][0], self._fields.most_common(1)[0][0]
        return Signals(
            scores, targets, teacher, Tally.join(list(tallies)), np.concatenate(sizes), self._share, lang, text_fields
        )


def _selected_signs(block: Block) -> Floats:
    labels = block.values(SELECTED)
    for index, label in enumerate(labels):
        if label not in (None, POSITIVE, NEGATIVE):
            raise block.error(index, f'"{SELECTED}" is {shown(label)}. Make it "{POSITIVE}", "{NEGATIVE}" or null.')
    return np.array([(label == POSITIVE) - (label == NEGATIVE) for label in labels], dtype=np.float64)

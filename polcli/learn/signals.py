"""What training keeps in memory of each record: a few numbers."""

from collections import Counter
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from polcli.arrays import Floats, Hashes, Ints
from polcli.errors import InputError
from polcli.hashing import mix
from polcli.learn.survey import Measures
from polcli.records.block import Block, shown
from polcli.records.fields import NEGATIVE, POSITIVE, RATIO, SCORE, SELECTED, TEACHER, UNKNOWN_LANGUAGE
from polcli.records.gold import GoldReader
from polcli.records.scores import read_signed_confidence
from polcli.records.texts import TextSource
from polcli.records.verdicts import CheckReader, Checks
from polcli.scorers.prior import Tally
from polcli.settings import Training
from polcli.weighing.opinions import agree

FOLDS = 5
_ROUNDING = 1e-4


@dataclass
class Signals:
    tally: Tally
    sizes: Ints  # in tokens
    text_hashes: Hashes
    scores: Floats | None  # the scorer's signed confidence; None if the scorer is the rules or the teacher
    ranking: Floats  # that of whichever it is
    selected: Floats | None  # the sign to train on, or 0; None if nothing has selected yet
    teacher: Floats  # NaN where no teacher has read the record
    labels: Floats | None  # 1, -1, 0 for neutral, or NaN for none
    drawn: Floats | None  # 1 where the label is a verdict that pol-audit asked for, and else NaN
    checks: Checks
    share: float | None
    languages: NDArray[np.str_]
    text_fields: tuple[str, ...]

    def at(self, places: Ints) -> Self:
        columns: dict[str, Any] = {
            name: column[places] for name, column in vars(self).items() if isinstance(column, np.ndarray)
        }
        return replace(self, tally=self.tally.at(places), **columns)

    def places_by_language(self) -> dict[str, Ints]:
        """The commonest first."""
        places, rest = {}, np.arange(len(self.sizes))
        while len(rest):
            is_own = self.languages[rest] == self.languages[rest[0]]
            places[str(self.languages[rest[0]])], rest = rest[is_own], rest[~is_own]
        return dict(sorted(places.items(), key=lambda item: (-len(item[1]), item[0])))

    def folds(self, settings: Training) -> Ints:
        """Equal texts share a fold, or a copy would give its twin's label away."""
        shuffled = mix(self.text_hashes + np.uint64(settings.seed % 2**64))
        return (shuffled >> np.uint64(32)).astype(np.intp) % (settings.folds or FOLDS)

    def with_measures(self, measures: Measures) -> Self:
        return replace(self, tally=measures.tally, sizes=measures.sizes, text_hashes=measures.text_hashes)


class SignalReader:
    def __init__(self, source: TextSource, settings: Training) -> None:
        self._source = source
        self._gold = GoldReader(settings.labels, settings.gold_range, "--labels") if settings.labels else None
        self._checks = CheckReader(source)
        self._parts: list[tuple[Floats, Floats, Floats]] = []
        self._measures: list[Measures] = []
        self._has_selection = False
        self._share: float | None = None
        self._fields: Counter[tuple[str, ...]] = Counter()

    def see_measures(self, measures: Measures) -> None:
        self._measures.append(measures)

    def _see_source(self, block: Block) -> None:
        self._fields.update(self._source.fields_by_record(block))

    def see_unscored(self, block: Block) -> None:
        self._see_source(block)
        self._parts.append((np.full(len(block), np.nan), np.zeros(len(block)), np.full(len(block), np.nan)))

    def see(self, block: Block) -> None:
        self._see_source(block)
        if self._gold:
            self._gold.see(block)
        self._checks.see(block)
        selected = _selected_signs(block)
        has_selection = block.has(SELECTED)
        self._has_selection |= has_selection
        if has_selection and not block.has(SCORE):
            scores = selected
        elif self._gold and not all(SCORE in record for record in block.records):
            scores = np.full(len(block), np.nan)  # the rules stand in
        else:
            block.require(SCORE, "Run pol-score and pol-select first, give --labels FIELD, or use pol-label.")
            scores = read_signed_confidence(block)
        if self._share is None and len(block) and not np.isnan(share := block.subset([0]).numbers(RATIO)[0]):
            if not 0 <= share <= 1:
                raise block.error(0, f'"{RATIO}" must be from 0 to 1. Run pol-select again.')
            self._share = float(share)
        self._parts.append((scores, selected, block.numbers(TEACHER)))

    def __len__(self) -> int:
        return self._fields.total()

    def merge(self, later: Self) -> None:
        """Take in what another process read."""
        self._parts += later._parts
        self._measures += later._measures
        self._fields += later._fields
        self._checks.merge(later._checks)
        if self._gold and later._gold:
            self._gold.merge(later._gold)

    def signals(self) -> Signals:
        if not len(self):
            raise InputError(
                "the input is empty, so there is nothing to train on. Check the file or the command before."
            )
        scores, selected, teacher = map(np.concatenate, zip(*self._parts, strict=True))
        tally, sizes, text_hashes, by_rules, languages = Measures.join(self._measures)
        scores = np.where(np.isnan(scores), by_rules, scores)
        # pol-select never crosses the boundary, so such a mark is the user's, and as sure as any.
        scores = np.where((selected != 0) & (selected * scores <= 0), selected * (np.abs(scores).max() or 1), scores)
        # The rules and a teacher count by themselves, unless the teacher must take the rules' place.
        has_rules = languages != UNKNOWN_LANGUAGE
        is_teachers = _are_same(scores, np.nan_to_num(teacher)) and agree(by_rules[has_rules], scores[has_rules])
        labels, drawn, checks = self._gold.signs(may_be_empty=True) if self._gold else None, None, self._checks.checks()
        if (is_said := ~np.isnan(checks.signs)).any():
            labels, drawn = np.full(len(self), np.nan) if labels is None else labels, np.full(len(self), np.nan)
            labels[checks.places[is_said]] = checks.signs[is_said]
            drawn[checks.places[is_said & (checks.weights > 0)]] = 1
        return Signals(
            tally=tally,
            sizes=sizes,
            text_hashes=text_hashes,
            scores=None if is_teachers or _are_same(scores, by_rules) else scores,
            ranking=scores,
            selected=selected if self._has_selection else None,
            teacher=teacher,
            labels=labels,
            drawn=drawn,
            checks=checks,
            share=self._share,
            languages=languages,
            text_fields=self._fields.most_common(1)[0][0],
        )


def _are_same(first: Floats, second: Floats) -> bool:
    return bool(np.abs(first - second).max() < _ROUNDING)


def _selected_signs(block: Block) -> Floats:
    labels = block.values(SELECTED)
    for index, label in enumerate(labels):
        if label not in (None, POSITIVE, NEGATIVE):
            raise block.error(index, f'"{SELECTED}" is {shown(label)}. Make it "{POSITIVE}", "{NEGATIVE}" or null.')
    return np.array([(label == POSITIVE) - (label == NEGATIVE) for label in labels], dtype=np.float64)

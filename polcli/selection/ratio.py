"""The share of positives that a selection keeps to."""

from pathlib import Path

import numpy as np

from polcli.arrays import Floats
from polcli.errors import InputError, UsageError
from polcli.records.gold import GoldReader
from polcli.records.jsonl import parse
from polcli.records.scores import DECIMALS
from polcli.records.sources import read_lines
from polcli.records.spool import Collection
from polcli.records.texts import TextSource
from polcli.scorers.compose import compose
from polcli.scorers.prior import Tally
from polcli.scorers.rules import Lexicons
from polcli.settings import Selection
from polcli.text.reader import by_language, read_batch

_MOST_READ = 4000


class Ratio:
    """Made before the input is read, so that a wrong --ratio fails at once."""

    def __init__(self, settings: Selection) -> None:
        self._kind = settings.ratio
        self.is_given = self._kind != "auto"
        self._stated = None if self._kind in ("auto", "scorer") else _stated_share(settings)

    def share(self, signed: Floats, collection: Collection, source: TextSource, lexicons: Lexicons) -> float:
        if self._stated is not None:
            return round(self._stated, DECIMALS)
        if self._kind == "scorer":
            return round(float((signed > 0).sum() / max(np.count_nonzero(signed), 1)), DECIMALS)
        return _estimated_share(signed, collection, source, lexicons)


def _stated_share(settings: Selection) -> float:
    try:
        share = 0.5 if settings.ratio == "balanced" else float(settings.ratio)
    except ValueError:
        return _share_in_file(Path(str(settings.ratio)), settings)
    if not 0 <= share <= 1:
        raise UsageError(f"--ratio {settings.ratio}: give the share of positives, from 0 to 1.")
    return share


def _share_in_file(path: Path, settings: Selection) -> float:
    if not path.exists():
        raise UsageError(f"--ratio {path}: no such file. Give auto, balanced, scorer, a number, or labelled records.")
    gold = GoldReader(settings.gold, settings.gold_range)
    for lines in read_lines([path]):
        gold.see(parse(lines))
    signs = np.nan_to_num(gold.signs())
    if not signs.any():
        raise InputError(f"{path}: no positive or negative label. Label a few more records.")
    return float((signs > 0).sum() / np.count_nonzero(signs))


def _estimated_share(signed: Floats, collection: Collection, source: TextSource, lexicons: Lexicons) -> float:
    from polcli.selection.mixture import estimate  # SciPy is slow to import, and a stated ratio needs none

    sample = np.sort(np.random.default_rng(0).permutation(len(signed))[:_MOST_READ])
    tallies, scores = [], []
    for places, block in collection.sample(sample):
        for code, indices, part in by_language(block, source):
            tallies.append(Tally.of(compose(read_batch(part, source, code), lexicons.matcher(code))))
            scores.append(signed[places[indices]])
    return estimate(Tally.join(tallies), np.concatenate(scores)).share

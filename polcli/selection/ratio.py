"""The share of positives that a selection keeps to."""

from pathlib import Path

import numpy as np

from polcli.arrays import Floats, Ints
from polcli.errors import InputError, UsageError
from polcli.records.block import Block
from polcli.records.gold import GoldReader
from polcli.records.jsonl import parse
from polcli.records.scores import DECIMALS
from polcli.records.tables.importer import Importer
from polcli.records.texts import TextSource
from polcli.scorers.compose import compose
from polcli.scorers.hits import Hits
from polcli.scorers.prior import Tally
from polcli.scorers.rules import Lexicons
from polcli.settings import Selection, path_of
from polcli.text.reader import by_language, read_batch
from polcli.weighing.constants import constants_for
from polcli.weighing.logistic import probability
from polcli.weighing.verdicts import Verdicts
from polcli.weighing.weighing import Weighing

_MOST_FITTED = 2000


def fitted_places(count: int) -> Ints:
    """The records that the share is estimated from."""
    return np.sort(np.random.default_rng(0).permutation(count)[:_MOST_FITTED])


def estimated_share(signed: Floats, block: Block, source: TextSource, lexicons: Lexicons) -> float:
    """From the scorer's signed confidence in these records, and the rules: the learner's first weighing."""
    chances = []
    for code, places, part in by_language(block, source):
        hits = compose(read_batch(part, source, lexicons.tokenizers[code]), lexicons.matcher(code))
        chances.append(_chances(signed[places], hits, lexicons))
    return float(np.concatenate(chances).mean()) if any(map(len, chances)) else 0.5


def _chances(signed: Floats, hits: Hits, lexicons: Lexicons) -> Floats:
    """Of being positive, for the records of one language that have any evidence."""
    code, tally = hits.batch.vocabulary.language.code, Tally.of(hits)
    known = tally.has_hits | (signed != 0)
    if not known.any():
        return np.zeros(0)
    verdicts, sizes = Verdicts.of(hits, lexicons.matcher(code)), hits.batch.token_counts
    return probability(
        Weighing(tally, signed, verdicts.tally, verdicts.signs, sizes, known, constants_for(code)).first()[known]
    )


class Ratio:
    """Made before the input is read, so that a wrong --ratio fails at once."""

    def __init__(self, settings: Selection) -> None:
        self._kind = settings.ratio
        self._stated = None if self._kind in ("auto", "scorer") else _stated_share(settings)

    def given_share(self, signed: Floats) -> float | None:
        """None if it is to be estimated."""
        if self._kind == "scorer":
            return round(float((signed > 0).sum() / (np.count_nonzero(signed) or 1)), DECIMALS)
        return None if self._stated is None else round(self._stated, DECIMALS)


def _stated_share(settings: Selection) -> float:
    try:
        share = 0.5 if settings.ratio == "balanced" else float(str(settings.ratio))
    except ValueError:
        return _share_in_file(path_of(settings.ratio, "--ratio"), settings)
    if not 0 <= share <= 1:
        raise UsageError(f"--ratio {settings.ratio}: give the share of positives, from 0 to 1.")
    return share


def _share_in_file(path: Path, settings: Selection) -> float:
    if not path.exists():
        raise UsageError(f"--ratio {path}: no such file. Give auto, balanced, scorer, a number, or labelled records.")
    gold = GoldReader(settings.gold, settings.gold_range)
    for lines in Importer(finds_text=False).read([path]):
        gold.see(parse(lines))
    signs = np.nan_to_num(gold.signs())
    if not signs.any():
        raise InputError(f"{path}: no positive or negative label. Label a few more records.")
    return float((signs > 0).sum() / np.count_nonzero(signs))

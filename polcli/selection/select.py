"""Mark the surest records of each class as the training set."""

from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np

from polcli.arrays import Floats
from polcli.errors import InputError, UsageError
from polcli.records.block import Block, Say
from polcli.records.fields import RANK, RATIO, SELECTED
from polcli.records.gold import GoldReader
from polcli.records.jsonl import parse
from polcli.records.scores import labels_of, read_signed_confidence
from polcli.records.sources import read_lines
from polcli.records.spool import Spool
from polcli.records.texts import TextSource
from polcli.scorers.compose import compose
from polcli.scorers.prior import Tally
from polcli.scorers.rules import Lexicons
from polcli.selection.mixture import estimate
from polcli.selection.rank import surest_first
from polcli.settings import Selection
from polcli.text.reader import by_language, read_batch

_MOST_READ_FOR_RATIO = 4000


def select(
    blocks: Iterable[Block], source: TextSource, lexicons: Lexicons, settings: Selection, say: Say
) -> Iterator[Block]:
    share = _stated_share(settings)
    with Spool() as spool:
        parts = []
        for block in blocks:
            parts.append(read_signed_confidence(block))
            spool.append(block)
        if not len(spool):
            return
        signed = np.concatenate(parts)
        if settings.ratio == "scorer":
            share = float((signed > 0).sum() / max(np.count_nonzero(signed), 1))
        elif share is None:
            share = _estimate_share(spool, signed, source, lexicons)
        chosen = choose(signed, share, settings, say)
        ranks = np.argsort(surest_first(np.abs(signed))) + 1
        for places, block in spool:
            block.drop(frozenset({RATIO}))
            block.write(RANK, ranks[places].tolist())
            block.write(SELECTED, labels_of(chosen[places]))
            if settings.ratio != "auto":
                block.write(RATIO, [round(share, 6)] * len(block))
            yield block.subset(np.flatnonzero(chosen[places]).tolist()) if settings.only else block


def _stated_share(settings: Selection) -> float | None:
    ratio = settings.ratio
    if ratio in ("auto", "scorer"):
        return None
    try:
        share = 0.5 if ratio == "balanced" else float(ratio)
    except ValueError:
        return _share_in_file(Path(str(ratio)), settings)
    if not 0 <= share <= 1:
        raise UsageError(f"--ratio {ratio}: give the share of positives, from 0 to 1.")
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


def _estimate_share(spool: Spool, signed: Floats, source: TextSource, lexicons: Lexicons) -> float:
    sample = np.sort(np.random.default_rng(0).permutation(len(spool))[:_MOST_READ_FOR_RATIO])
    tallies, scores = [], []
    for places, block in spool.sample(sample):
        for code, indices, part in by_language(block, source):
            tallies.append(Tally.of(compose(read_batch(part, source, code), lexicons.matcher(code))))
            scores.append(signed[places[indices]])
    return estimate(Tally.join(tallies), np.concatenate(scores)).share


def choose(signed: Floats, share: float, settings: Selection, say: Say) -> Floats:
    """The sign to train on, or 0."""
    if settings.per_class is None:
        total = round(settings.fraction * len(signed))
        wanted = [round(total * share), total - round(total * share)]
    elif settings.ratio == "auto":
        wanted = [settings.per_class] * 2  # crossfit finds the share by itself, and learns best from both classes
    else:
        wanted = [round(settings.per_class * part / max(share, 1 - share)) for part in (share, 1 - share)]
    chosen = np.zeros(len(signed))
    order = surest_first(np.abs(signed))
    counts = []
    for sign, name, count in zip((1, -1), ("positive", "negative"), wanted, strict=True):
        surest = order[np.sign(signed[order]) == sign][:count]
        chosen[surest] = sign
        counts.append(f"{len(surest):,} {name}" + f" (fewer than the {count:,} asked for)" * (len(surest) < count))
    source = "estimated" if settings.ratio == "auto" else "given"
    say(f"selected {' and '.join(counts)} of {len(signed):,}; {source} share of positives {share:.1%}")
    return chosen

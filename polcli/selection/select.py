"""Mark the surest records of each class as the training set."""

from collections.abc import Iterable, Iterator

import numpy as np

from polcli.arrays import Floats
from polcli.records.block import Block, Say
from polcli.records.fields import RANK, RATIO, SELECTED
from polcli.records.scores import labels_of, read_signed_confidence
from polcli.records.spool import Spool
from polcli.records.texts import TextSource
from polcli.scorers.rules import Lexicons
from polcli.selection.rank import surest_first
from polcli.selection.ratio import Ratio, estimated_share, fitted_places
from polcli.settings import DEFAULT_FRACTION, Selection


def select(
    blocks: Iterable[Block], source: TextSource, lexicons: Lexicons, settings: Selection, say: Say
) -> Iterator[Block]:
    ratio = Ratio(settings)
    with Spool() as spool:
        parts = []
        for block in blocks:
            parts.append(read_signed_confidence(block))
            spool.append(block)
        if not len(spool):
            return
        signed = np.concatenate(parts)
        given = ratio.given_share(signed)
        places = fitted_places(len(signed))
        share = estimated_share(signed[places], spool.block_at(places), source, lexicons) if given is None else given
        chosen, counts = choose(signed, share, settings)
        how = "estimated" if given is None else "given"
        say(f"selected {counts}; {how} share of positives {share:.1%}")
        ranks = np.argsort(surest_first(np.abs(signed))) + 1
        for span, block in spool:
            block.drop(frozenset({RATIO}))
            block.write(RANK, ranks[span].tolist())
            block.write(SELECTED, labels_of(chosen[span]))
            if given is not None:
                block.write(RATIO, [share] * len(block))
            yield block.subset(np.flatnonzero(chosen[span])) if settings.only else block


def choose(signed: Floats, share: float, settings: Selection) -> tuple[Floats, str]:
    """For each record the sign to train on, or 0; and their counts in words."""
    if settings.per_class is None:
        total = round((settings.fraction or DEFAULT_FRACTION) * len(signed))
        wanted = [round(total * share), total - round(total * share)]
    elif settings.ratio == "auto":
        wanted = [settings.per_class] * 2
    else:
        wanted = [round(settings.per_class * part / max(share, 1 - share)) for part in (share, 1 - share)]
    chosen = np.zeros(len(signed))
    order = surest_first(np.abs(signed))
    counts = []
    for sign, name, count in zip((1, -1), ("positive", "negative"), wanted, strict=True):
        surest = order[np.sign(signed[order]) == sign][:count]
        chosen[surest] = sign
        counts.append(f"{len(surest):,} {name}" + f" (fewer than the {count:,} asked for)" * (len(surest) < count))
    return chosen, " and ".join(counts)

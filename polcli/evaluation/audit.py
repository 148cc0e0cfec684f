"""The sample of pol-audit: draw it, or make an earlier one larger."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain

import numpy as np

from polcli.arrays import Hashes
from polcli.errors import InputError
from polcli.evaluation.guesses import Guesses
from polcli.hashing import hash_strings
from polcli.records import fields as f
from polcli.records.block import Block, Record, Say
from polcli.records.spool import Spool
from polcli.records.tables.verdict_file import Row, RowFinder
from polcli.records.texts import TextSource
from polcli.records.verdicts import read_chances, read_verdicts, text_key
from polcli.settings import Auditing
from polcli.text.intake import Intake
from polcli.weighing.drawing import draw

_KEPT_FIELDS = (f.TEXT_FIELD, f.LANG)  # any other of ours could sway the reader


def draw_sample(intake: Intake, settings: Auditing, earlier: list[Row], say: Say) -> list[Record]:
    """The `earlier` rows, or else those that the records carry; and then enough new ones to make up the size."""
    with _labelled(intake) as blocks, Spool() as spool:
        guesses, finder = Guesses(intake.source), RowFinder(earlier)
        hashes, carried, row_at = [], dict[tuple[int, str | None], Row](), dict[int, Row]()
        for block in blocks:
            guesses.see(block)
            hashes.append(hash_strings(list(map(text_key, intake.source.texts(block)))))
            found = _found(block, finder, intake.source) if earlier else _carried(block, hashes[-1], carried)
            row_at |= {len(spool) + index: row for index, row in found}
            spool.append(block)
        rows, odds = earlier or list(carried.values()), guesses.log_odds()
        if np.isnan(odds).all():
            raise InputError("no record has any text, so there is nothing to check. Check --text-field.")
        if (wanted := settings.size - (count := sum(row.chance is not None for row in rows))) <= 0:
            say(f"the sample has {count:,} already; a larger --size adds to it")
            return [_as_sampled(row, row.chance) for row in rows]
        is_free = np.isin(np.arange(len(odds)), list(row_at))
        places, chances = draw(odds, np.concatenate(hashes), settings.seed + count * 1_000_003, wanted, is_free)
        new = np.sort(places[~is_free[places]])
        for place, record in zip(new.tolist(), spool.block_at(new).records if len(new) else (), strict=True):
            row_at[place] = Row("", record, None, None)
    say(f"drawn from {len(odds):,}" + f", {len(new):,} of them new" * bool(rows))
    return _pooled(rows, count, [(row_at[place], float(chances[place])) for place in places.tolist()])


@contextmanager
def _labelled(intake: Intake) -> Iterator[Iterator[Block]]:
    """Labels the records, unless they have labels."""
    blocks = intake.blocks()
    if (first := next(blocks, None)) is None:
        raise InputError("the input is empty, so there is nothing to check. Check the file or the command before.")
    if first.has(f.LABEL):
        yield chain([first], blocks)
        return
    from polcli.learn.corpus import Corpus  # SciPy is slow to import
    from polcli.learn.train import Trainer
    from polcli.scorers.rules import Lexicons
    from polcli.settings import Training

    trainer = Trainer(intake.source, Lexicons(), Training(), lambda note: None)
    with Corpus() as corpus:
        signals = trainer.read(Intake(chain([first], blocks), intake.source, reads_text=False), corpus, scores=True)
        yield map(trainer.learn_and_score(signals, corpus).labelled, corpus.records.packed())


def _found(block: Block, finder: RowFinder, source: TextSource) -> Iterator[tuple[int, Row]]:
    return ((index, rows[0]) for index, rows in finder.rows_in(block, source))


def _carried(block: Block, hashes: Hashes, rows: dict[tuple[int, str | None], Row]) -> Iterator[tuple[int, Row]]:
    """`rows` gains one for each new pair of a text and a verdict."""
    if block.has(f.VERDICT):
        for index, (verdict, chance) in enumerate(zip(read_verdicts(block), read_chances(block), strict=True)):
            if verdict:
                row = Row("", block.records[index], verdict, chance)
                yield index, rows.setdefault((int(hashes[index]), verdict), row)


def _pooled(earlier: list[Row], count: int, drawn: list[tuple[Row, float]]) -> list[Record]:
    """Both rounds are samples of the whole, so each counts by its size. A row that is in both has both weights."""
    part = count / (count + len(drawn))
    weights = {row: part / row.chance if row.chance else 0.0 for row in earlier}
    for row, chance in drawn:
        weights[row] = weights.get(row, 0) + (1 - part) / chance
    return [_as_sampled(row, min(1 / weight, 1) if weight else None) for row, weight in weights.items()]


def _as_sampled(row: Row, chance: float | None) -> Record:
    record = {
        name: value for name, value in row.record.items() if not name.startswith(f.PREFIX) or name in _KEPT_FIELDS
    }
    return record | {f.CHANCE: chance and float(f"{chance:.6g}"), f.VERDICT: row.verdict}

"""Collections that are read once, and can then be labelled under any constants."""

import json
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np

from benchmarks.corpora import Record, signs_of
from polcli.api.call import Call
from polcli.arrays import Floats, Ints, totals
from polcli.learn.corpus import Corpus, OneLanguage
from polcli.learn.crossfit import Sources, crossfit
from polcli.learn.gather import gather
from polcli.learn.train import Trainer
from polcli.scorers.rules import Lexicons
from polcli.settings import Training
from polcli.weighing.constants import Constants
from polcli.weighing.logistic import probability

HELD_OUT_PATH = Path(__file__).with_name("held-out-constants.json")


def held_out_constants() -> dict[str, Constants]:
    """For each English tune set, the constants that were fitted without it."""
    return {name: Constants(**values) for name, values in json.loads(HELD_OUT_PATH.read_text()).items()}


class Figures(NamedTuple):
    """In points, over the reviews that are not neutral."""

    accuracy: float  # a null label is wrong
    share_error: float  # of the share of positives among those with a label
    overconfidence: float  # their mean sureness, less their accuracy

    @classmethod
    def of(cls, scores: Floats, signs: Floats) -> Self:
        scores, signs = scores[signs != 0], signs[signs != 0]
        is_right, has_label = scores * signs > 0, scores != 0
        share_error = (scores[has_label] > 0).mean() - (signs > 0).mean()
        overconfidence = probability(np.abs(scores[has_label])).mean() - is_right[has_label].mean()
        return cls(*(100 * float(figure) for figure in (is_right.mean(), share_error, overconfidence)))


@dataclass
class Case:
    domain: str
    weight: float  # in fitting
    sources: Sources
    rows: Ints  # each record's row in the sources
    signs: Floats

    @classmethod
    def of(cls, domain: str, records: list[Record], weight: float = 1.0, lang: str = "en") -> Self:
        """The learner sees the text and polcli's own fields, and no label."""
        call = Call(
            [{name: r[name] for name in r if name == "text" or name.startswith("pol_")} for r in records], lang=lang
        )
        trainer = Trainer(call.intake.source, Lexicons(), Training(), lambda note: None)
        with Corpus() as corpus:
            signals = trainer.read(call.intake, corpus, scores="pol_score" not in records[0])
            found = gather(
                signals, OneLanguage(corpus, lang, np.arange(len(records))), trainer.surveyor, lambda note: None
            )
        rows = np.searchsorted(found.sample, found.texts.first_copies)
        return cls(domain, weight, found.sources, rows, signs_of(records))

    def with_labels(self) -> Self:
        labels = np.sign(totals(self.rows, self.signs, len(self.sources.known)))
        return replace(self, sources=replace(self.sources, signals=replace(self.sources.signals, labels=labels)))

    def scores(self, constants: Constants) -> Floats:
        return crossfit(self.sources, constants).scores[self.rows]

    def figures(self, constants: Constants) -> Figures:
        return Figures.of(self.scores(constants), self.signs)

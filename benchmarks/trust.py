"""The tables of docs/trust.md. Each set is labelled with constants that were fitted without it.

Verdicts are filled in from the true labels. DRAWS sets how many samples are drawn of each set.
"""

import os
import warnings
from dataclasses import replace
from functools import cache
from typing import Any, NamedTuple

import numpy as np

import polcli
from benchmarks.cases import Case, held_out_constants
from benchmarks.corpora import ENGLISH_TUNE_SETS, FIELD_SETS, Record, corpus, resample, shuffled, unlabelled
from benchmarks.tables import table
from polcli.arrays import Bools, Floats, Ints, totals
from polcli.hashing import hash_strings
from polcli.learn.crossfit import crossfit
from polcli.records.verdicts import Checks, text_key
from polcli.weighing.drawing import draw
from polcli.weighing.estimates import Audit, Estimate, as_log_odds, unchecked_share

DRAWS = int(os.environ.get("DRAWS", "100"))


class Collection:
    def __init__(self, name: str, records: list[Record]) -> None:
        self.case, self.constants = Case.of(name, records), held_out_constants()[name]
        self.signs, self.odds = self.case.signs, self.case.scores(self.constants)
        self.texts = hash_strings([text_key(record["text"]) for record in records])
        self.share = float((self.signs < 0).mean())

    def checks(self, size: int, seed: int) -> Checks:
        """As the records would carry them: a verdict passes to its text's copies, unless another contradicts it."""
        places, chances = draw(self.odds, self.texts, seed, size, np.zeros(len(self.odds), dtype=bool))
        signs, weights = np.full(len(self.odds), np.nan), np.zeros(len(self.odds))
        for place in places.tolist():
            twins = places[self.texts[places] == self.texts[place]]
            signs[twins if np.ptp(self.signs[twins]) else self.texts == self.texts[place]] = self.signs[place]
        signs[places], weights[places] = self.signs[places], 1 / chances[places]
        checked = np.flatnonzero(~np.isnan(signs))
        return Checks(checked, signs[checked], weights[checked])

    def taught(self, checks: Checks) -> Floats:
        sources, rows = self.case.sources, self.case.rows[checks.places]
        is_checked = np.isin(np.arange(len(sources.known)), rows)
        labels = np.where(is_checked, np.sign(totals(rows, checks.signs, len(is_checked))), np.nan)
        signals = replace(sources.signals, labels=labels, drawn=np.where(is_checked, 1, np.nan))
        return crossfit(replace(sources, signals=signals), self.constants).scores[self.case.rows]


@cache
def polar(name: str) -> Collection:
    return Collection(name, [record for record in corpus(f"tune/{name}") if record["gold"] != "neutral"])


def _judged(estimate: Estimate, truth: float) -> list[float]:
    """In points: the error, whether the interval holds the truth, and its half width."""
    return [
        100 * abs(estimate.value - truth),
        100.0 * (estimate.low <= truth <= estimate.high),
        50 * (estimate.high - estimate.low),
    ]


def unchecked() -> None:
    def row(name: str) -> list[float]:
        own = polar(name)
        by_rules = as_log_odds(own.case.sources.signals.ranking[own.case.rows], are_log_odds=False)
        cells = [100 * own.share]
        for odds, doubt in [(as_log_odds(own.odds, True), own.constants.doubt), (by_rules, own.constants.scorer_doubt)]:
            cells += [100 * end for end in unchecked_share(-odds[odds != 0], odds[odds != 0] < 0, doubt)]
        return cells

    def cells(truth: Any, *estimates: Any) -> list[Any]:
        return [
            truth,
            *(f"{value:.1f} ({low:.1f} to {high:.1f})" for value, low, high in np.reshape(estimates, (2, 3))),
        ]

    truth, *columns = np.array(list(map(row, FIELD_SETS))).T
    rows = [[name, *cells(*own)] for name, *own in zip(FIELD_SETS, truth.tolist(), *columns, strict=True)]
    ends = [(columns[1], columns[2]), (columns[4], columns[5])]
    rows.append(["intervals that hold it", "", *(int(((low <= truth) & (truth <= high)).sum()) for low, high in ends)])
    rows.append(["mean half width", "", *(float((high - low).mean() / 2) for low, high in ends)])
    table("With no verdicts", ["", "truly negative", "`pol-label`", "`pol-score`"], rows)


class Trial(NamedTuple):
    error: float
    holds: float
    half_width: float
    accuracy_error: float
    accuracy_holds: float
    accuracy_half_width: float
    gain: float


def _trial(own: Collection, size: int, seed: int) -> Trial:
    checks = own.checks(size, seed)
    odds = own.taught(checks)
    audit, labels = Audit.of(as_log_odds(odds, are_log_odds=True), checks), np.sign(odds)
    assert audit
    labels[checks.places] = checks.signs
    is_unchecked: Bools = ~np.isin(np.arange(len(odds)), checks.places[checks.weights > 0])
    gain = 100 * ((labels == own.signs)[is_unchecked].mean() - (own.odds * own.signs > 0)[is_unchecked].mean())
    figures = _judged(audit.share(-1), own.share) + _judged(audit.accuracy(), (labels == own.signs).mean())
    return Trial._make([*figures, gain])


def _random_sample_needs(own: Collection, error: float) -> float:
    """The size at which counting a random sample, drawn without replacement, has this mean error."""
    unlimited = 2 / np.pi * own.share * (1 - own.share) / (error / 100) ** 2
    return float(unlimited / (1 + unlimited / len(own.signs)))


def verdicts() -> None:
    def row(own: Collection, size: int) -> list[float]:
        mean = Trial(*np.mean([_trial(own, size, seed) for seed in range(DRAWS)], axis=0).tolist())
        return [*mean, _random_sample_needs(own, mean.error) / size]

    def one_sided(share: float) -> list[Collection]:
        return [Collection(name, resample(f"tune/{name}", share, 3000)) for name in FIELD_SETS]

    header = ["error of the share", "its interval holds", "half width", "error of the accuracy", "its interval holds"]
    header += ["half width", "gain on the unchecked", "a random sample needs, times"]
    rows = [row(polar(name), 100) for name in FIELD_SETS]
    named: list[list[Any]] = [[name, *figures] for name, figures in zip(FIELD_SETS, rows, strict=True)]
    table("With 100 verdicts", ["", *header], [*named, ["mean", *np.mean(rows, axis=0).tolist()]])
    harder = [
        ("30 verdicts", list(map(polar, FIELD_SETS)), 30),
        ("100 verdicts, 97% positive", one_sided(0.97), 100),
        ("100 verdicts, 97% negative", one_sided(0.03), 100),
        ("30 verdicts, 97% positive", one_sided(0.97), 30),
    ]
    figures = ((name, np.array([row(own, size) for own in sets])) for name, sets, size in harder)
    cells = ([name, *own.mean(axis=0)[[0, 1, 4]].tolist(), *own.min(axis=0)[[1, 4]].tolist()] for name, own in figures)
    table(
        "Harder cases", ["", header[0], header[1], "that of the accuracy holds", "worst set: share", "accuracy"], cells
    )


def independent() -> None:
    """ppi_py gets the same chances and weights."""
    from ppi_py import ppi_mean_ci

    def row(name: str, seed: int) -> list[float]:
        own = polar(name)
        audit = Audit.of(own.odds, own.checks(100, seed))
        assert audit
        (places, signs, weights), expected, ours = audit.drawn, 1 - audit.chances, audit.share(-1)
        ends = ppi_mean_ci((signs < 0) * 1.0, expected[places], expected, alpha=0.05, lam=1, w=weights)
        low, high = (float(end[0]) for end in ends)
        theirs = Estimate((low + high) / 2, low, high)
        return _judged(ours, own.share) + _judged(theirs, own.share)

    rows = np.array([row(name, seed) for name in FIELD_SETS for seed in range(DRAWS)])
    ours, theirs = rows.mean(axis=0).reshape(2, 3).tolist()
    header = ["", "error of the share", "its interval holds", "half width"]
    table("Beside ppi_py", header, [["polcli", *ours], ["ppi_py", *theirs]])


def drift() -> None:
    sets = {name: unlabelled(shuffled(corpus(f"tune/{name}"))) for name in ENGLISH_TUNE_SETS}
    models = {name: polcli.label(records[::2]).model for name, records in sets.items()}

    def warns(name: str, records: list[Record]) -> bool:
        with warnings.catch_warnings(record=True, action="always", category=polcli.PolcliWarning) as caught:
            polcli.predict(models[name], records)
        return bool(caught)

    def of_one_class(name: str, gold: str) -> list[Record]:
        return unlabelled([record for record in shuffled(corpus(f"tune/{name}"))[1::2] if record["gold"] == gold])

    def row(title: str, size: int) -> list[Any]:
        starts: Ints = size * np.arange(4)
        columns = [
            [warns(name, sets[other][:size]) for name in sets for other in sets if other != name],
            [warns(name, batch) for name in sets for at in starts if (batch := sets[name][1::2][at : at + size])],
            [warns(name, of_one_class(name, gold)[:size]) for name in sets for gold in ("positive", "negative")],
        ]
        return [title, *(f"{sum(column)} of {len(column)}" for column in columns)]

    header = ["batch", "of another set", "of the model's own", "of its own, all of one class"]
    table("The warning", header, [row("50", 50), row("100", 100), row("300", 300), row("up to 5,000", 5000)])

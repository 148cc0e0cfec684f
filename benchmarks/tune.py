"""Fit the learner's constants on the English tune sets. Usage: python -m benchmarks.tune STEP...

`constants` and `teacher` rewrite the JSON files of polcli/weighing, and the constants that each set is judged with.
`teacher` needs the extra of that name, and keeps its readings in build/. `aspects` rewrites that of polcli/mining.
`ablation` prints what each part earns.
"""

import json
from collections.abc import Callable, Iterable
from functools import cache
from itertools import product
from pathlib import Path
from typing import Any
from unittest.mock import patch

import numpy as np
from scipy.optimize import brentq

import polcli
from benchmarks.aspect_weights import aspects
from benchmarks.cases import HELD_OUT_PATH, Case, held_out_constants
from benchmarks.corpora import ENGLISH_TUNE_SETS, FIELD_SETS, OTHER_LANGUAGES, Record, corpus, resample, shuffled
from benchmarks.tables import make_named, table
from polcli.arrays import Floats
from polcli.learn.ngrams import Design, Linear
from polcli.settings import DEFAULT_TEACHER
from polcli.weighing.constants import LANGUAGES_PATH, PATH, Constants
from polcli.weighing.estimates import as_log_odds
from polcli.weighing.logistic import probability, regress

TEACHERS = [DEFAULT_TEACHER, "distilbert/distilbert-base-uncased-finetuned-sst-2-english"]
OF_TEACHERS = ["teacher", "agreement", "boldness", "deference"]
OF_THREE_WAY = ["mixed_below", "mixed_above"]
OF_THE_SHARE = ["doubt", "scorer_doubt"]
OF_A_LANGUAGE = ["praise", "blame", "odds"]
_FITTED_APART = (*OF_TEACHERS, *OF_THREE_WAY, *OF_THE_SHARE, "scorer", "odds")
OF_REVIEWS = [name for name in Constants._fields if name not in _FITTED_APART]
ABLATIONS: dict[str, dict[str, float]] = {
    "nothing": {},
    "the verdicts": {"verdicts": 0.0},
    "the n-grams": {"ngrams": 0.0},
    "ridge regression": {"ridge": 0.0},
    "the gain for short texts": {"brevity": 0.0},
    "the caution in small collections": {"experience": 0.0},
    "the evening of the n-grams' spread": {"evenness": 0.0},
}
MOST_REVIEWS, SAMPLE, SMALL_SAMPLE, SMALLEST_SAMPLE = 12_000, 1200, 200, 80
SHARES = (0.03, 0.2, 0.5, 0.8, 0.97)
STEPS = 4
_NUDGE = 0.02
_DAMPING = 20.0
_REVIEWS_A_CASE = 1000

Fitted = tuple[Constants, dict[str, Constants]]


def tune_set(name: str, most: int) -> list[Record]:
    return shuffled(corpus(f"tune/{name}"))[:most]


@cache
def review_cases(names: tuple[str, ...] = tuple(ENGLISH_TUNE_SETS), lang: str = "en") -> list[Case]:
    """Each set as it is, then at other shares and as a small collection, which together count about half as much."""
    cases = [Case.of(name, tune_set(name, MOST_REVIEWS), 1, lang) for name in names]
    for name in names:
        cases += [Case.of(name, resample(f"tune/{name}", share, SAMPLE), 0.08, lang) for share in SHARES]
        cases.append(Case.of(name, tune_set(name, SMALL_SAMPLE), 0.15, lang))
    return cases


def scorer_cases() -> list[Case]:
    """Under --weight, under PageRank, and under a model that learned from the true labels of other reviews."""
    cases = []
    for name in ENGLISH_TUNE_SETS:
        records = tune_set(name, 2 * SAMPLE)
        own, others = records[::2], records[1::2]
        model = polcli.train(others, labels="gold").model
        cases += [Case.of(name, scored) for scored in (polcli.score(own, level="weight"), polcli.ppr(own))]
        cases.append(Case.of(name, polcli.predict(model, own)))
    return cases


def readings(teacher: str, name: str) -> list[Record]:
    path = Path("build/readings") / f"{Path(teacher).name}-{name}.json"
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(polcli.teach(tune_set(name, SAMPLE), teacher=teacher)))
    return list(json.loads(path.read_text()))


def teacher_cases() -> list[Case]:
    """With every review read, and with a quarter: those that the rules are least sure of."""
    cases = []
    for teacher in TEACHERS:
        for name in ENGLISH_TUNE_SETS:
            if "sst-2" in teacher and name == "panglee_sentences":
                continue  # it was trained on these very sentences
            read = readings(teacher, name)
            scored = polcli.score(read)
            least = np.quantile([record["pol_confidence"] for record in scored], 0.25)
            quarter = [r | {"pol_teacher": None} if r["pol_confidence"] > least else r for r in scored]
            cases += [Case.of(name, read), Case.of(name, quarter, 0.25)]
    return cases


def fit(cases: list[Case], start: Constants, names: list[str], steps: int = STEPS) -> Fitted:
    """Gauss-Newton steps on the log loss, in the constants' logarithms.

    Also gives, for each domain, the constants whose last step is a full one without that domain.
    """
    used = [(case.signs != 0) & case.sources.known[case.rows] for case in cases]
    targets = np.concatenate([case.signs[rows] > 0 for case, rows in zip(cases, used, strict=True)]) * 1.0
    sizes = [rows.sum() for rows in used]
    counts = np.repeat([case.weight * _REVIEWS_A_CASE for case in cases] / np.array(sizes), sizes)
    domains = np.repeat([case.domain for case in cases], sizes)

    def scores(constants: Constants) -> Floats:
        return np.concatenate([case.scores(constants)[rows] for case, rows in zip(cases, used, strict=True)])

    def moved(constants: Constants, changes: Iterable[float]) -> Constants:
        values = {name: getattr(constants, name) * np.exp(change) for name, change in zip(names, changes, strict=True)}
        return constants._replace(**{name: float(f"{value:.4g}") for name, value in values.items()})

    def stepped(constants: Constants, columns: Floats, counts: Floats, damping: float) -> Constants:
        # The first column is the present scores, and its weight is held at 1.
        precisions = np.array([1e12, *[damping] * len(names)])
        return moved(constants, regress(columns, targets, np.eye(len(precisions))[0], precisions, counts)[1:])

    constants = start
    for _ in range(steps):
        start, now = constants, scores(constants)
        slopes = [(scores(moved(start, nudge)) - now) / _NUDGE for nudge in _NUDGE * np.eye(len(names))]
        columns = np.column_stack([now, *slopes])
        constants = stepped(start, columns, counts, _DAMPING)
    return constants, {name: stepped(start, columns, counts * (domains != name), 1) for name in ENGLISH_TUNE_SETS}


def fit_mixed_band(cases: list[Case], start: Constants, names: list[str]) -> Fitted:
    """For the best mean macro F1, over the sets that have three-star reviews."""
    bands = [(low / 10, high / 10) for low, high in product(range(2, 26), repeat=2)]

    def macro_f1(scores: Floats, signs: Floats, band: tuple[float, float]) -> float:
        labels = np.where(scores == 0, np.nan, (scores > band[1]) * 1.0 - (scores < -band[0]))
        right, sizes = labels == signs, [(labels == sign).sum() + (signs == sign).sum() for sign in (-1, 0, 1)]
        return float(np.mean([2 * right[signs == sign].sum() for sign in (-1, 0, 1)] / np.array(sizes)))

    scored = {case.domain: (case.scores(start), case.signs) for case in cases if (case.signs == 0).any()}
    figures = {name: [macro_f1(*own, band) for band in bands] for name, own in scored.items()}

    def best(without: str) -> Constants:
        band = bands[np.sum([row for name, row in figures.items() if name != without], axis=0).argmax()]
        return start._replace(**dict(zip(names, map(float, band), strict=True)))

    return best(""), {name: best(name) for name in ENGLISH_TUNE_SETS}


def fit_doubt(cases: list[Case], start: Constants, names: list[str]) -> Fitted:
    """The root mean square of the shifts that would make the shares right. Each case is labelled as a new domain."""
    held_out = held_out_constants()

    def shift(odds: Floats, signs: Floats) -> float:
        known = odds[(odds != 0) & (signs != 0)]
        share = (signs > 0).sum() / np.count_nonzero(signs)
        return float(brentq(lambda shift: probability(known + shift).mean() - share, -20, 20))

    def shifts(case: Case) -> list[float]:
        by_rules = as_log_odds(case.sources.signals.ranking[case.rows], are_log_odds=False)
        return [shift(odds, case.signs) for odds in (case.scores(held_out[case.domain]), by_rules)]

    squares = np.array(list(map(shifts, cases))) ** 2

    def fitted(without: str) -> Constants:
        means = np.average(squares, axis=0, weights=[case.weight * (case.domain != without) for case in cases])
        return start._replace(**dict(zip(names, np.sqrt(means).round(3).tolist(), strict=True)))

    return fitted(""), {name: fitted(name) for name in ENGLISH_TUNE_SETS}


def refit(cases: list[Case], names: list[str], how: Callable[[list[Case], Constants, list[str]], Fitted] = fit) -> None:
    shipped, held_out = how(cases, Constants(**json.loads(PATH.read_text())), names)
    PATH.write_text(json.dumps(shipped._asdict(), indent=2) + "\n")
    before = held_out_constants() if HELD_OUT_PATH.exists() else held_out
    rows = (
        f'  "{domain}": {json.dumps(before[domain]._asdict() | {name: getattr(own, name) for name in names})}'
        for domain, own in held_out.items()
    )
    HELD_OUT_PATH.write_text("{\n" + ",\n".join(rows) + "\n}\n")
    ranges = {name: [getattr(own, name) for own in held_out.values()] for name in names}
    cells = ([name, getattr(shipped, name), min(values), max(values)] for name, values in ranges.items())
    table("Constants", ["", "on all sets", "least without one", "most without one"], cells)


def fit_languages() -> None:
    english, fitted = Constants(**json.loads(PATH.read_text())), {}
    for lang, names in OTHER_LANGUAGES.items():
        if sum(len(corpus(f"tune/{name}")) for name in names) < SAMPLE:
            continue  # it would fit that one collection's quirks
        own = fit(review_cases(tuple(names), lang), english, OF_A_LANGUAGE, 2 * STEPS)[0]
        fitted[lang] = {name: getattr(own, name) for name in OF_A_LANGUAGE}
    LANGUAGES_PATH.write_text(json.dumps(fitted, indent=2) + "\n")
    table("Other languages", ["", *OF_A_LANGUAGE], ([lang, *own.values()] for lang, own in fitted.items()))


def constants() -> None:
    refit(review_cases(), OF_REVIEWS)
    refit(review_cases()[: len(ENGLISH_TUNE_SETS)], OF_THREE_WAY, fit_mixed_band)
    refit(scorer_cases(), ["scorer"])
    fit_languages()
    doubt()


def doubt() -> None:
    refit(review_cases(), OF_THE_SHARE, fit_doubt)


def teacher() -> None:
    refit(teacher_cases(), OF_TEACHERS)


def _silent(design: Design, *_: object) -> Linear:
    (documents, features), folds = design.matrix.shape, design.folds.max() + 1
    return Linear(np.zeros((features, folds)), np.zeros(folds), np.zeros(documents))


# The parts that no constant can switch off.
REPLACEMENTS: dict[str, tuple[str, object]] = {
    "naive Bayes": ("polcli.learn.crossfit.cross_bayes", _silent),
    "the second round": ("polcli.learn.crossfit.ROUNDS", (8,)),
    "the share of positives": ("polcli.weighing.weighing.prior_log_odds", lambda evidence: 0.0),
}


def ablation() -> None:
    """Means over the field sets, with the other constants fitted again without each part."""
    cases = review_cases()
    fields = cases[: len(FIELD_SETS)]
    samples = ((name, shuffled(corpus(f"tune/{name}"), seed)) for name in ENGLISH_TUNE_SETS for seed in range(1, 9))
    smallest = [Case.of(name, records[:SMALLEST_SAMPLE]) for name, records in samples]

    def row(name: str, without: dict[str, float]) -> list[Any]:
        start = Constants(**json.loads(PATH.read_text()) | without)
        _, held_out = fit(cases, start, [each for each in OF_REVIEWS if each not in without], steps=3)

        def means(some: Iterable[Case]) -> list[float]:
            return list(np.abs([case.figures(held_out[case.domain]) for case in some]).mean(axis=0).tolist())

        resampled, labelled = means(cases[len(ENGLISH_TUNE_SETS) :]), means(case.with_labels() for case in fields)
        return [name, *means(fields), resampled[0], means(smallest)[0], labelled[0]]

    def rows() -> Iterable[list[Any]]:
        yield from (row(*each) for each in ABLATIONS.items())
        for name, (target, replacement) in REPLACEMENTS.items():
            with patch(target, replacement):
                yield row(name, {})

    others = ["resampled", f"{SMALLEST_SAMPLE} reviews", "with the true labels"]
    table("Ablation", ["without", "accuracy", "error of the share", "of sureness", *others], rows())


if __name__ == "__main__":
    make_named([constants, doubt, teacher, aspects, ablation])

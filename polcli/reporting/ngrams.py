"""The words and pairs of words that mark each class, and what the lexicon makes of them."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np

from polcli.arrays import Bools, Floats, Ints
from polcli.errors import InputError
from polcli.evaluation.outcomes import read_labels
from polcli.learn.digest import Digest
from polcli.learn.features import Grams
from polcli.learn.lesson import FEWEST_TO_LEARN_FROM
from polcli.learn.pool import build_pool
from polcli.learn.submodel import Submodel
from polcli.records.block import Block
from polcli.records.texts import TextSource
from polcli.reporting.sample import SIGNS, Sample, Sampler
from polcli.reporting.words import classify
from polcli.scorers.compose import compose
from polcli.scorers.rules import Lexicons
from polcli.settings import FeatureSet
from polcli.text.language import language

Row = dict[str, Any]

FEWEST_REVIEWS = 3
RAREST_SHARE = 0.0005
# Plain PMI is highest for every phrase that the other class happens to lack, however rare.
PRIOR_REVIEWS = 20
LEAST_DEVIATIONS = 1.645  # above chance: a one-sided test at 5%
AGREES, MISSING, OPPOSITE = "agrees", "missing", "opposite"


def by_association(blocks: Iterable[Block], source: TextSource, lexicons: Lexicons, top: int) -> list[Row]:
    """The phrases with the highest pointwise mutual information with each label, in each language that has enough."""
    sampler = Sampler(source)
    for block in blocks:
        sampler.see(block, read_labels(block))
    first, *others = sampler.samples()
    others = [each for each in others if len(each.texts) >= FEWEST_TO_LEARN_FROM and np.ptp(each.signs)]
    return [row for sample in (first, *others) for row in _associated(sample, lexicons, top)]


def _associated(sample: Sample, lexicons: Lexicons, top: int) -> list[Row]:
    texts, signs, lang = sample
    sizes = {label: int((signs == sign).sum()) for label, sign in SIGNS.items()}
    if not all(sizes.values()):
        found = " and ".join(f"{size:,} {label}" for label, size in sizes.items())
        raise InputError(f"the input has {found} texts, and both are needed. Check the file or the command before.")
    batch = lexicons.tokenizers[lang].from_texts(texts)
    grams = Grams(stems=False, bigrams=True, damped=True)
    pool = build_pool([Digest.of(batch, grams)], language(lang), FeatureSet.BIGRAMS, grams)
    counts = {label: pool.matrix[signs == sign].count_nonzero(axis=0) for label, sign in SIGNS.items()}
    reviews = np.add(*counts.values())
    is_telling = _is_telling(pool.names, reviews, len(texts), lang, lexicons)
    rows = []
    for label, own in counts.items():
        base = sizes[label] / len(texts)
        pmi = np.log2((own + PRIOR_REVIEWS * base) / (reviews + PRIOR_REVIEWS) / base)
        is_sure = own - reviews * base > LEAST_DEVIATIONS * np.sqrt(reviews * base * (1 - base))
        rows += [
            {"phrase": pool.names[feature], "class": label, "pmi": round(float(pmi[feature]), 4)}
            | {"reviews": int(reviews[feature]), "in_class": int(own[feature])}
            for feature in _best(pool.names, pmi * (is_telling & is_sure), top)
        ]
    return _with_lexicon(rows, lang, lexicons)


def by_weight(model: Submodel, lexicons: Lexicons, top: int) -> list[Row]:
    names = _respelled(model, lexicons) if model.grams.stems else model.feature_names
    names = names[: len(model.keys)]
    total = int(model.trained_on.get("records", 0))
    reviews = np.rint((1 + total) / np.exp(model.idf - 1) - 1).astype(int)  # the inverse of idf
    is_telling = _is_telling(names, reviews, total, model.lang, lexicons)
    rows = [
        {"phrase": names[feature], "class": label}
        | {"weight": round(float(model.weights[feature]), 4), "reviews": int(reviews[feature])}
        for label, sign in SIGNS.items()
        for feature in _best(names, sign * model.weights * is_telling, top)
    ]
    return _with_lexicon(rows, model.lang, lexicons)


def _respelled(model: Submodel, lexicons: Lexicons) -> list[str]:
    """A stem becomes the shortest word of the lexicon that has it, or the lexicon would seem to lack "terribl"."""
    spoken = model.tokenizers[model.lang].language
    terms = " ".join(entry.term for entry in lexicons.lexicon(model.lang).entries)
    known = spoken.stopwords.union(re.findall(r"[^\W\d_]+", terms))
    words = {spoken.stem(word): word for word in sorted(known, key=lambda word: (len(word), word), reverse=True)}
    return [" ".join(words.get(stem, stem) for stem in name.split(" ")) for name in model.feature_names]


def _is_telling(names: list[str], reviews: Ints, total: int, lang: str, lexicons: Lexicons) -> Bools:
    """Common enough, ending in a content word, and starting with no stop word but "not" or "too"."""
    flags = reviews >= max(FEWEST_REVIEWS, RAREST_SHARE * total)
    flags &= np.array([name.replace(" ", "").isalpha() for name in names], dtype=bool)
    if flags.any():
        batch = lexicons.tokenizers[lang].from_texts([names[feature] for feature in np.flatnonzero(flags)])
        words = classify(batch, lexicons)
        first, last = batch.document_starts[:-1] + 1, batch.document_starts[1:] - 1
        flags[flags.copy()] = words.content[last] & (words.turning | ~words.stop)[first]
    return flags


def _best(names: list[str], strengths: Floats, top: int) -> Iterator[int]:
    """The strongest features, without a pair that only repeats a word listed above it."""
    listed: set[str] = set()
    for feature in np.argsort(-strengths, kind="stable").tolist():
        if len(listed) == top or strengths[feature] < 1e-4:
            return
        if listed.isdisjoint([names[feature], *names[feature].split(" ")]):
            listed.add(names[feature])
            yield feature


def _with_lexicon(rows: list[Row], lang: str, lexicons: Lexicons) -> list[Row]:
    batch = lexicons.tokenizers[lang].from_texts([row["phrase"] for row in rows])
    scores = compose(batch, lexicons.matcher(lang)).scores().round(4) + 0.0
    for row, score in zip(rows, scores.tolist(), strict=True):
        lean = score * SIGNS[row["class"]]
        row |= {
            "lexicon": AGREES if lean > 0 else OPPOSITE if lean < 0 else MISSING,
            "lexicon_score": score,
            "lang": lang,
        }
    return rows

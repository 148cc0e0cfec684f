"""Notice that a batch is unlike what a model learned from, by how many of their texts hold each word."""

from collections import Counter
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from polcli.arrays import Floats, Ints, spans
from polcli.errors import warn
from polcli.learn.model import Model
from polcli.learn.submodel import Reading, Submodel
from polcli.text.language_counts import names_of

FEWEST_TEXTS = 30
_MOST_TEXTS = 500  # of a block, and of a comparison
_FACTOR = 3.0  # a word is out of place if it is this much commoner on one side,
_STANDARD_ERRORS = 2.0  # and so far beyond that
_MOST_OUT_OF_PLACE = 0.04  # of the words in use, on the two sides together
_LEAST_TELLING_WEIGHT = 2.0  # in units of the usual one
_NAMED_WORDS = 3


class Usage(NamedTuple):
    """Of some distinct texts in one language."""

    lang: str
    records: int  # that they stand for
    texts: int
    features: Ints  # once for each text that holds it

    @classmethod
    def of(cls, lang: str, reading: Reading) -> Self:
        """Training counts copies once. They are told here by their equal scores."""
        spread = np.arange(0, len(reading.scores), len(reading.scores) // (2 * _MOST_TEXTS) + 1)
        chosen = np.sort(spread[np.unique(reading.scores[spread], return_index=True)[1]])[:_MOST_TEXTS]
        bounds = reading.counts.bounds
        features = reading.counts.features[spans(bounds[chosen], bounds[chosen + 1] - bounds[chosen])]
        return cls(lang, len(reading.scores), len(chosen), features)


class Watch:
    """It warns at most once: as soon as it is plain, since a stream may never end."""

    def __init__(self, model: Model, remedy: str = "Make a model for them with pol-label.") -> None:
        self._remedy = remedy
        self._words = {lang: _WordWatch(own) for lang, own in model.submodels.items() if own.has_learned}
        self._records = Counter[str]()
        self._has_warned = False

    def see(self, usages: list[Usage]) -> None:
        for usage in usages:
            self._records[usage.lang] += usage.records
            if usage.lang in self._words and not self._has_warned:
                self._warn(self._words[usage.lang].see(usage))

    def look(self) -> None:
        """At the end."""
        unlearned = [lang for lang, _ in self._records.most_common() if lang not in self._words]
        count = sum(self._records[lang] for lang in unlearned)
        if self._words and count >= FEWEST_TEXTS and 2 * count > self._records.total():
            self._warn(f"most are in {names_of(unlearned)}, and have only the rules")
        for watch in self._words.values():
            self._warn(None if self._has_warned else watch.look())

    def _warn(self, difference: str | None) -> None:
        if difference and not self._has_warned:
            self._has_warned = True
            warn(
                f"these reviews are unlike those that the model learned from ({difference}), "
                f"so its labels may be wrong. {self._remedy}"
            )


class _WordWatch:
    """Of one language. Its methods say what is out of place, if anything is."""

    def __init__(self, model: Submodel) -> None:
        self._model = model
        self._held: list[Usage] = []
        self._next_look = 100

    def see(self, usage: Usage) -> str | None:
        self._held.append(usage)
        if (texts := sum(each.texts for each in self._held)) < self._next_look:
            return None
        difference, self._next_look = self.look(), min(2 * texts, _MOST_TEXTS)
        if texts >= _MOST_TEXTS:
            self._held.clear()
        return difference

    def look(self) -> str | None:
        """At the texts so far."""
        if sum(each.texts for each in self._held) < FEWEST_TEXTS:
            return None
        words, learned = self._learned
        features = np.concatenate([each.features for each in self._held])
        used = np.bincount(features, minlength=len(self._model.keys))[words]
        gone, new = _out_of_place(learned, used)
        if gone.sum() + new.sum() <= _MOST_OUT_OF_PLACE * (used.sum() or 1) and used.any():
            return None
        sides = [("far more of {}", new), ("far less of {}", gone)]
        named = ", and ".join(form.format(self._named(words, uses)) for form, uses in sides if uses.any())
        return f"they have {named or 'other words'}"

    @cached_property
    def _learned(self) -> tuple[Ints, Floats]:
        """Words, and how many texts held each. A bad week is no new subject, so none of them tells the label."""
        model = self._model
        words = np.flatnonzero(model.is_word & (np.abs(model.relative_weights) < _LEAST_TELLING_WEIGHT))
        texts = float(model.trained_on.get("records", 0))
        return words, np.clip((1 + texts) * np.exp(1.0 - model.idf[words]) - 1, 1, None)

    def _named(self, words: Ints, uses: Floats) -> str:
        telling = uses * self._model.idf[words]  # not "the"
        best = np.argsort(-telling, kind="stable")[: min(_NAMED_WORDS, np.count_nonzero(uses))]
        return ", ".join(f'"{self._model.feature_names[feature]}"' for feature in words[best].tolist())


def _out_of_place(learned: Floats, used: Ints) -> tuple[Floats, Floats]:
    """For each word: the uses that were expected, if it has all but gone; and its uses, if it is all but new.

    The square root of a count has a standard error of a half.
    """
    ratio = used.sum() / (learned.sum() or 1)
    expected, reach = ratio * learned, _STANDARD_ERRORS / 2
    is_gone = np.sqrt(expected / _FACTOR) - np.sqrt(used + 0.25) > reach * np.sqrt(1 + ratio / _FACTOR)
    is_new = np.sqrt(used / _FACTOR) - np.sqrt(expected + 0.25 * ratio) > reach * np.sqrt(1 / _FACTOR + ratio)
    return expected * is_gone, np.where(is_new, used, 0.0)

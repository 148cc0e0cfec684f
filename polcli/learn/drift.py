"""Notice that a batch is unlike what a model learned from, by how many of their texts hold each word."""

from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from polcli.arrays import Floats, Ints, spans
from polcli.errors import warn
from polcli.learn.model import Model, Reading

FEWEST_TEXTS = 30
_MOST_TEXTS = 500  # of a block, and of a comparison
_FACTOR = 3.0  # a word is out of place if it is this much commoner on one side,
_STANDARD_ERRORS = 2.0  # and so far beyond that
_MOST_OUT_OF_PLACE = 0.04  # of the words in use, on the two sides together
_LEAST_TELLING_WEIGHT = 2.0  # in units of the usual one
_NAMED_WORDS = 3


class Usage(NamedTuple):
    """Of some distinct texts."""

    texts: int
    features: Ints  # once for each text that holds it

    @classmethod
    def of(cls, reading: Reading) -> Self:
        """Training counts copies once. They are told here by their equal scores."""
        spread = np.arange(0, len(reading.scores), len(reading.scores) // (2 * _MOST_TEXTS) + 1)
        chosen = np.sort(spread[np.unique(reading.scores[spread], return_index=True)[1]])[:_MOST_TEXTS]
        bounds = reading.counts.bounds
        return cls(len(chosen), reading.counts.features[spans(bounds[chosen], bounds[chosen + 1] - bounds[chosen])])


class Watch:
    """It warns at most once: as soon as it is plain, since a stream may never end."""

    def __init__(self, model: Model, remedy: str = "Make a model for them with pol-label.") -> None:
        self._model, self._remedy = model, remedy
        self._held: list[Usage] = []
        self._next_look = 100
        self._has_warned = False

    def see(self, usage: Usage) -> None:
        if self._has_warned:
            return
        self._held.append(usage)
        if (texts := sum(each.texts for each in self._held)) >= self._next_look:
            self.look()
            self._next_look = min(2 * texts, _MOST_TEXTS)
            if texts >= _MOST_TEXTS:
                self._held.clear()

    def look(self) -> None:
        """At the texts so far. Call it at the end too."""
        model = self._model
        if self._has_warned or sum(each.texts for each in self._held) < FEWEST_TEXTS or not model.is_word.any():
            return
        words, learned = self._learned
        used = np.bincount(np.concatenate([each.features for each in self._held]), minlength=len(model.keys))[words]
        gone, new = _out_of_place(learned, used)
        if gone.sum() + new.sum() > _MOST_OUT_OF_PLACE * max(used.sum(), 1) or not used.any():
            sides = [("far more of {}", new), ("far less of {}", gone)]
            named = ", and ".join(form.format(self._named(words, uses)) for form, uses in sides if uses.any())
            warn(
                f"these reviews are unlike those that the model learned from (they have {named or 'other words'}), "
                f"so its labels may be wrong. {self._remedy}"
            )
            self._has_warned = True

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
    return expected * is_gone, used * is_new

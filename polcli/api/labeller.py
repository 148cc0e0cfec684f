"""polcli as a scikit-learn estimator."""

from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit, logit
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.validation import check_is_fitted

from polcli.api.call import Call, Fields, Reviews
from polcli.api.learning import label
from polcli.api.models import predict
from polcli.arrays import Floats
from polcli.errors import InputError, UsageError
from polcli.records.block import Block, Record, is_missing
from polcli.records.fields import DEFAULT_TEXT_FIELDS, LABEL, MIXED, NEGATIVE, POSITIVE, SCORE
from polcli.records.gold import GoldReader
from polcli.settings import FilePath, Paths

_Y = "y"
_GIVEN = "pol_y"


class Labeller(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """Learns to label reviews, with or without labels. The arguments are pol-label's flags.

    After `fit`, `labels_` has each text's label, or None where there is no evidence, and `model_` is the model.
    """

    def __init__(
        self,
        *,
        text_field: Fields = (),
        lang: str | None = None,
        ratio: FilePath | float = "auto",
        three_way: bool = False,
        verdicts: Paths | None = None,
        gold_range: str | None = None,
        lexicon: Paths = (),
        add_lexicon: Paths = (),
        dictionary: FilePath | None = None,
        teacher: FilePath | None = None,
        budget: int | None = None,
        seed: int = 0,
    ) -> None:
        self.text_field = text_field
        self.lang = lang
        self.ratio = ratio
        self.three_way = three_way
        self.verdicts = verdicts
        self.gold_range = gold_range
        self.lexicon = lexicon
        self.add_lexicon = add_lexicon
        self.dictionary = dictionary
        self.teacher = teacher
        self.budget = budget
        self.seed = seed

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.two_d_array, tags.input_tags.string, tags.input_tags.dict = False, True, True
        tags.target_tags.required = tags.classifier_tags.multi_class = False
        return tags

    def fit(self, X: Reviews, y: Any = None) -> Self:
        """`y` has a label, as --labels reads it, or None for each text. Values such as 0 and 1 become classes_."""
        records, settings = self._records(X), self.get_params()
        given = [None] * len(records) if y is None else _one_column(y)
        if len(given) != len(records):
            raise UsageError(
                f"y has {len(given):,} labels for {len(records):,} texts. Give None for an unlabelled text."
            )
        if any(value is not None for value in given):
            names = self._class_names(given)
            records = [record | {_GIVEN: value} for record, value in zip(records, given, strict=True)]
            result = label(records, labels=_GIVEN, **settings)
        else:
            names, result = {NEGATIVE: NEGATIVE, POSITIVE: POSITIVE}, label(records, **settings)
        self._names = names | ({MIXED: MIXED} if self.three_way else {})
        self.model_, self.notes_ = result.model, result.notes
        self.classes_ = np.array(sorted(self._names.values()))
        self.labels_ = np.array([self._names.get(record[LABEL]) for record in result.records], dtype=object)
        signs = np.sign([record[SCORE] for record in result.records])
        self._prior = float(logit(((signs > 0).sum() + 1) / (np.count_nonzero(signs) + 2)))
        return self

    def fit_predict(self, X: Reviews, y: Any = None) -> NDArray[Any]:
        """Each text's class, from a model that never saw it."""
        labels = self.fit(X, y).labels_
        return np.array([self._names[self._commoner] if name is None else name for name in labels])

    def predict(self, X: Reviews) -> NDArray[Any]:
        """Always one of classes_: a text with no known word gets the class that was commoner in training."""
        records = self._predicted(X)
        return np.array([self._names[record[LABEL] or self._commoner] for record in records], dtype=self.classes_.dtype)

    def predict_proba(self, X: Reviews) -> Floats:
        """A column for each of classes_. A text with no known word gets their shares in training."""
        records = self._predicted(X)
        scores = np.array([record[SCORE] for record in records])
        low, high = np.outer(self.model_.mixed_band or (0, 0), scores != 0)
        scores = np.where(scores == 0, self._prior, scores)
        chances = {NEGATIVE: expit(low - scores), POSITIVE: expit(scores - high)}
        chances[MIXED] = np.maximum(1 - chances[NEGATIVE] - chances[POSITIVE], 0)
        return np.column_stack([chances[name] for name in sorted(self._names, key=self._names.__getitem__)])

    @property
    def _commoner(self) -> str:
        return POSITIVE if self._prior > 0 else NEGATIVE

    def _predicted(self, X: Reviews) -> list[Record]:
        check_is_fitted(self)
        return predict(self.model_, self._records(X), lang=self.lang)

    def _records(self, X: Reviews) -> list[Record]:
        """A table's only column is the text, whatever its name."""
        if isinstance(X, str):
            raise UsageError("X is one string. Give a list of texts.")
        call = Call(X[:, 0] if isinstance(X, np.ndarray) and X.shape[1:] == (1,) else X)
        if call.frame and not self.text_field and all(len(record) == 1 for record in call.originals[:1]):
            return [{DEFAULT_TEXT_FIELDS[0]: next(iter(record.values()))} for record in call.originals]
        return list(map(dict, call.originals))

    def _class_names(self, given: list[Any]) -> dict[str, Any]:
        """The user's own two values, if each class has just one; and otherwise ours."""
        reader = GoldReader(_Y, self.gold_range, "y")
        reader.see(Block([{_Y: value} for value in given], "<y>", range(1, len(given) + 1)))
        pairs = {(sign, value) for sign, value in zip(reader.signs().tolist(), given, strict=True) if sign in (-1, 1)}
        values = dict(pairs)
        if len(pairs) == len(values) == 2 and type(values[-1]) is type(values[1]) and not self.three_way:
            return {NEGATIVE: values[-1], POSITIVE: values[1]}
        return {NEGATIVE: NEGATIVE, POSITIVE: POSITIVE}


def _one_column(y: Any) -> list[Any]:
    rows = Call(y.ravel().tolist() if isinstance(y, np.ndarray) else y).originals
    if any(len(row) != 1 for row in rows):
        raise InputError("y has several columns. Give one label for each text.")
    return [None if is_missing(value) else value for row in rows for value in row.values()]

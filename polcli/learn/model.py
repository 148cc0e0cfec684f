"""What training makes and a model file holds: a submodel for each language."""

from dataclasses import dataclass, fields
from functools import cached_property
from typing import Any

from polcli.learn.submodel import Submodel
from polcli.records.fields import DEFAULT_TEXT_FIELDS
from polcli.scorers.rules import Lexicons


@dataclass(eq=False)
class Model:
    submodels: dict[str, Submodel]  # the commonest language first
    languages: dict[str, int]  # how many records each had in training, which very short texts lean on
    mixed_band: tuple[float, float] | None = None  # three-way: the scores that mean mixed
    text_fields: tuple[str, ...] = DEFAULT_TEXT_FIELDS

    def __getstate__(self) -> dict[str, Any]:
        """Without what is made on demand."""
        return {each.name: getattr(self, each.name) for each in fields(self)}

    @cached_property
    def _unseen(self) -> dict[str, Submodel]:
        return {}

    def __getitem__(self, lang: str) -> Submodel:
        """A language that it has not seen gets today's rules."""
        if lang in self.submodels:
            return self.submodels[lang]
        if lang not in self._unseen:
            self._unseen[lang] = Submodel.of_rules(lang, Lexicons().matcher(lang))
        return self._unseen[lang]

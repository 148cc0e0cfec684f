"""What the compositional rules make of each document, in the form that estimates and models build on."""

from typing import NamedTuple, Self

import numpy as np

from polcli.arrays import Bools, Floats, Ints
from polcli.scorers.hits import Hits

# Added to the sum of squares, so that one weak hit is not as sure as one strong hit.
_DOUBT = 4.0


class Tally(NamedTuple):
    praise: Floats
    blame: Floats  # 0 or more
    spread: Floats  # how large a score these hits would make if their signs were random

    @classmethod
    def of(cls, hits: Hits) -> Self:
        praise, blame, squares = hits.sums()
        return cls(praise, blame, np.sqrt(squares + _DOUBT))

    def at(self, places: Ints) -> Self:
        return type(self)(*(column[places] for column in self))

    @property
    def has_hits(self) -> Bools:
        return self.praise + self.blame > 0

    @classmethod
    def join(cls, parts: list[Self]) -> Self:
        return cls(*(np.concatenate(columns) for columns in zip(*parts, strict=True)))

"""What a classifier's classes mean, and the log odds that follow."""

import re
from collections.abc import Sequence

import numpy as np

from polcli.arrays import Floats
from polcli.errors import UsageError
from polcli.records.block import shown

_POLARITY = re.compile(r"(?:very[ _-])?(?:(?P<positive>pos(?:itive)?)|(?P<negative>neg(?:ative)?)|neu(?:tral)?|mixed)")
_STARS = re.compile(r"(\d{1,3})[ _-]?stars?")


def class_signs(teacher: str, names: Sequence[str], given: Sequence[str] | None = None) -> Floats:
    """1, -1 or 0 for each class. `names` are the model's own; `given` are the user's, which overrule them."""
    signs = _signs([name.strip().lower() for name in given or names])
    if len(signs) == len(names) and {-1, 1} <= set(signs):
        return np.array(signs, dtype=np.float64)
    if len(names) < 2:
        raise UsageError(f"{teacher}: has one output, not a class for each polarity. Name another --teacher.")
    fault = f"--teacher-labels does not fit its {len(names)} classes" if given else "can't tell what its classes mean"
    raise UsageError(
        f"{teacher}: {fault}: {shown(list(names), 100)}. Give --teacher-labels with negative, neutral or positive "
        "for each in order, such as negative,positive."
    )


def _signs(names: list[str]) -> list[int]:
    """Too few, if some name is unclear."""
    stars = [int(match[1]) for name in names if (match := _STARS.fullmatch(name))]
    if stars:
        return [int(np.sign(2 * count - min(stars) - max(stars))) for count in stars]
    matches = filter(None, map(_POLARITY.fullmatch, names))
    return [bool(match["positive"]) - bool(match["negative"]) for match in matches]


def log_odds_of(logits: Floats, signs: Floats) -> Floats:
    """The positive classes together against the negative ones together. Neutral classes count for neither."""
    positive, negative = (np.logaddexp.reduce(logits[:, signs == sign], axis=1) for sign in (1, -1))
    return np.asarray(positive - negative)

"""The evidence of the rules, and of another scorer beside them."""

from typing import NamedTuple

import numpy as np

from polcli.arrays import Floats, Ints
from polcli.scorers.prior import Tally
from polcli.weighing.constants import Constants

# Below this rank correlation, the scorer knows something that the rules don't, and the rules are set aside.
LEAST_AGREEMENT = 0.35
_SUREST_ALONE = 4.0  # the log odds of such a scorer's surest record of each sign


class Opinions(NamedTuple):
    """Log odds for each record."""

    evidence: Floats
    uses_rules: bool


def rules_evidence(tally: Tally, constants: Constants) -> Floats:
    return (constants.praise * tally.praise - constants.blame * tally.blame) / tally.spread


def opinions(rules: Floats, scores: Floats | None, constants: Constants) -> Opinions:
    """`scores` are the signed confidences of a scorer other than the rules."""
    if scores is None or not scores.any():
        return Opinions(rules, True)
    scored = np.flatnonzero(scores)
    if not agree(rules, scores):
        alone = np.zeros(len(scores))
        for side in (scores > 0, scores < 0):
            alone[side] = _SUREST_ALONE * (_middle_ranks(np.abs(scores[side])) + 1) / (side.sum() or 1)
        return Opinions(np.sign(scores) * alone, False)
    # Its scale and its zero are unknown, so its nth record gets the log odds of the rules' nth.
    evidence = rules.copy()
    evidence[scored] += constants.scorer * (np.sort(rules[scored])[_middle_ranks(scores[scored])] - rules[scored])
    return Opinions(evidence, True)


def _middle_ranks(values: Floats) -> Ints:
    ordered = np.sort(values)
    return (np.searchsorted(ordered, values) + np.searchsorted(ordered, values, side="right") - 1) // 2


def agree(rules: Floats, scores: Floats) -> bool:
    """On the records that have a score."""
    rules, scores = rules[scores != 0], scores[scores != 0]
    if len(scores) < 2 or not np.ptp(rules) or not np.ptp(scores):
        return bool((rules * scores > 0).all())
    return bool(np.corrcoef(_middle_ranks(rules), _middle_ranks(scores))[0, 1] >= LEAST_AGREEMENT)

"""The one step: add the evidence up, and place the threshold."""

import numpy as np

from polcli.arrays import Bools, Floats, Ints
from polcli.scorers.prior import Tally
from polcli.weighing.constants import Constants
from polcli.weighing.logistic import log_odds_of, probability, regress
from polcli.weighing.opinions import opinions, rules_evidence

_USUAL_TOKENS = 40
_SHARE_STEPS = 10
_MOST_OFFSET = 3.0  # a share of 95%. Even among nothing but praise, a clear complaint must get through
# Before any verdict is seen, the slope is 1 give or take 0.22, and the shift is 0 give or take 0.45.
_PRIOR_MEANS, _PRIOR_PRECISIONS = np.array([1.0, 0.0]), np.array([20.0, 5.0])


class Weighing:
    """`rest` is the tally of the reviews with a verdict, less the verdict, and `signs` are their verdicts.

    Only the `known` records have any evidence. Each method gives every record's log odds of positive.
    """

    def __init__(
        self,
        tally: Tally,
        scores: Floats | None,
        rest: Tally,
        signs: Floats,
        sizes: Ints,
        known: Bools,
        constants: Constants,
    ) -> None:
        # Where people write a line or two, the few words that they choose say more.
        self._gain = (_USUAL_TOKENS / max(float(sizes[known].mean()), 1)) ** constants.brevity
        self._opinions, self.uses_rules = opinions(rules_evidence(tally, constants), scores, constants)
        self._rest, self._signs = rules_evidence(rest, constants), signs
        self._known, self._constants = known, constants

    def first(self) -> Floats:
        return self._placed(self._opinions, self._rest)

    def with_ngrams(self, evidence: Floats, rest_evidence: Floats) -> Floats:
        return self._placed(self._opinions + evidence, self._rest + rest_evidence)

    def _placed(self, evidence: Floats, rest: Floats) -> Floats:
        evidence, rest, constants = self._gain * evidence, self._gain * rest, self._constants
        prior = prior_log_odds(evidence[self._known])
        if not self.uses_rules:  # the verdicts are the lexicon's too
            return evidence + np.clip(prior, -_MOST_OFFSET, _MOST_OFFSET)
        # Verdicts are biased in each domain's own way, so a thousand are not worth a thousand labels.
        worth = constants.verdicts / (constants.verdicts + max(len(rest), 1))
        columns = np.column_stack([rest + prior, np.ones(len(rest))])
        slope, shift = regress(columns, (self._signs + 1) / 2, _PRIOR_MEANS, _PRIOR_PRECISIONS, worth)
        return evidence + np.clip(prior + shift / slope + np.log(constants.odds), -_MOST_OFFSET, _MOST_OFFSET)


def prior_log_odds(evidence: Floats) -> float:
    """Of the share of positives that this evidence implies, by expectation-maximisation."""
    prior = 0.0
    for _ in range(_SHARE_STEPS):
        prior = log_odds_of((float(probability(evidence + prior).sum()) + 1) / (len(evidence) + 2))
    return prior


def at_share(scores: Floats, copies: Ints, share: float) -> Floats:
    """Shifted so that this share of the records are positive, and none is 0. Each score stands for `copies` records."""
    ordered = np.concatenate([[scores.min() - 1], np.sort(np.repeat(scores, copies)), [scores.max() + 1]])
    below = round((1 - share) * copies.sum())
    return scores - ordered[below : below + 2].mean() + 1e-5

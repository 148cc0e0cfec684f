"""The model's fitted constants. `make tune` writes their values, and docs/method.md gives the formulas."""

import json
from pathlib import Path
from typing import NamedTuple

PATH = Path(__file__).with_name("constants.json")
LANGUAGES_PATH = PATH.with_name("languages.json")


class Constants(NamedTuple):
    praise: float  # the log odds for a unit of the rules' praise
    blame: float
    odds: float  # of positive, to make up for a lexicon that misses more blame than praise; 1 for English
    scorer: float  # the part of the rules' say that goes to another scorer
    ngrams: float  # the weight of the n-grams
    experience: float  # the size of an even collection at which they get half of that
    ridge: float  # that of ridge regression, beside naive Bayes's 1
    smoothing: float  # naive Bayes's, in reviews
    evenness: float  # 1 would give the n-grams the same spread in every collection
    brevity: float  # how much more all evidence counts in a collection of short texts, as an exponent
    verdicts: float  # how many labels the reviews with a verdict are worth at most
    teacher: float  # the log odds that a usual teacher's usual reading adds
    agreement: float  # how fast our trust in it grows with its agreement with us, as an exponent
    boldness: float  # and how fast that falls with the size of its log odds
    deference: float  # how much our own say shrinks for each unit of trust
    mixed_below: float  # --three-way: how far below 0 and above it the log odds mean mixed
    mixed_above: float
    doubt: float  # how far the threshold is off on a new domain, as a standard deviation of the log odds
    scorer_doubt: float  # the same for a scorer's labels, with its median confidence taken as log odds of 4

    @property
    def rules_alone(self) -> float:
        """The log odds for a unit of praise or blame where nothing is learned, and the rules' sign must stand."""
        return (self.praise + self.blame) / 2


FITTED = Constants(**json.loads(PATH.read_text()))


def constants_for(lang: str) -> Constants:
    """Each lexicon has a scale and a balance of its own. A language that has no tune set takes English's."""
    return FITTED._replace(**json.loads(LANGUAGES_PATH.read_text()).get(lang, {}))

"""The choices that commands and the Python API share. Imports nothing heavy, so that --help is quick."""

from dataclasses import dataclass
from enum import StrEnum, auto


class Level(StrEnum):
    PLAIN = auto()
    WSD = auto()
    NEGATION = auto()
    WEIGHT = auto()
    COMPOSE = auto()


@dataclass(frozen=True)
class Switches:
    """The options of the levels `negation` and `weight`. The defaults are the paper's."""

    window: int = 5
    shifters: bool = True
    notshifters: bool = False
    adjectives: bool = True
    strength: bool = True
    intensifiers: bool = True
    modals: bool = True
    detensifiers: bool = False
    last_sentence: bool = False


class Polarity(StrEnum):
    POSITIVE = auto()
    NEGATIVE = auto()


class Norm(StrEnum):
    NONE = auto()
    HITS = auto()
    WORDS = auto()
    SQRT = auto()
    SENTENCES = auto()


class Method(StrEnum):
    CROSSFIT = auto()
    SVM = auto()
    MAXENT = auto()


class FeatureSet(StrEnum):
    TOP2000 = auto()
    ADJ600 = auto()
    LEXICON = auto()
    UNIGRAMS = auto()
    BIGRAMS = auto()

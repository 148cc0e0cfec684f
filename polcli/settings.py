"""The choices that commands and the Python API share. Imports nothing heavy, so that --help is quick."""

from dataclasses import dataclass
from enum import StrEnum, auto
from importlib import import_module
from pathlib import Path

from polcli.errors import UsageError


def lexicon_folder(name: str = "") -> Path:
    return Path(import_module("polcli.lexicons").__path__[0]) / name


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


@dataclass(frozen=True)
class Selection:
    per_class: int | None = None
    fraction: float = 0.7
    ratio: str | float = "auto"
    only: bool = False
    gold: str = "gold"  # the field of a ratio file's labels
    gold_range: str | None = None

    def __post_init__(self) -> None:
        if not 0 < self.fraction <= 1:
            raise UsageError(f"--fraction {self.fraction:g}: give a share above 0, up to 1.")


@dataclass(frozen=True)
class Training:
    method: Method = Method.CROSSFIT
    features: FeatureSet = FeatureSet.BIGRAMS
    labels: str | None = None
    gold_range: str | None = None
    folds: int | None = None
    three_way: bool = False
    seed: int = 0
    keep_tokens: bool = False


DAMPING = 0.85
PAPER_DAMPING = 0.3


@dataclass(frozen=True)
class PageRank:
    paper: bool = False
    two_stage: bool = False
    graphs: tuple[Path, ...] = ()  # in place of the shipped graph and of the input's own links
    dictionary: Path | None = None
    english_seeds: bool = False  # the lexicons are English, and other languages get seeds only through the dictionary
    words: Path | None = None  # where to write the induced lexicon
    damping: float | None = None

    def __post_init__(self) -> None:
        if self.damping is not None and not 0 < self.damping < 1:
            raise UsageError(f"--damping {self.damping:g}: give a number between 0 and 1.")

    @property
    def chosen_damping(self) -> float:
        return self.damping or (PAPER_DAMPING if self.paper else DAMPING)

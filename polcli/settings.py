"""The choices that commands and the Python API share, each checked when it is made.

Imports nothing heavy, so that --help is quick.
"""

import datetime
from calendar import monthrange
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum, auto
from importlib import import_module
from numbers import Integral, Real
from os import PathLike
from pathlib import Path

from polcli.errors import UsageError

FilePath = str | PathLike[str]
Paths = FilePath | Sequence[FilePath]


def lexicon_folder(name: str = "") -> Path:
    return Path(import_module("polcli.lexicons").__path__[0]) / name


def one_of[Choice: StrEnum](kind: type[Choice], value: object, flag: str) -> Choice:
    if not isinstance(value, str) or value not in list(kind):
        raise UsageError(f"{flag} {value}: give one of {', '.join(kind)}.")
    return kind(value)


def whole_number(value: object, flag: str, least: int | None = None, most: int | None = None) -> int:
    if isinstance(value, Integral) and not isinstance(value, bool):
        number = int(value)
        if (least is None or number >= least) and (most is None or number <= most):
            return number
    limits = "" if least is None else f", {least} or more" if most is None else f" from {least} to {most}"
    raise UsageError(f"{flag} {value!r}: give a whole number{limits}.")


def path_of(value: object, flag: str) -> Path:
    if not isinstance(value, str | PathLike):
        raise UsageError(f"{flag} {value!r}: give a path.")
    return Path(value)


def optional_path(value: object, flag: str) -> Path | None:
    return None if value is None else path_of(value, flag)


def as_several(values: object) -> Sequence[object]:
    """Of an argument that takes none, one or several."""
    return values if isinstance(values, list | tuple) else [] if values is None else [values]


def paths_of(values: Paths | None, flag: str) -> tuple[Path, ...]:
    return tuple(path_of(value, flag) for value in as_several(values))


class _Checked:
    def _keep(self, **values: object) -> None:
        """Store the checked form of some fields, though the dataclass is frozen."""
        vars(self).update(values)


class Kind(StrEnum):
    """Of a file that polcli writes."""

    MODEL = "model"
    REPORT = "report"
    TABLE = "export"
    SAMPLE = "sample"
    BAD_LINES = "file of bad lines"
    PHRASES = "list of phrases"
    INDUCED = "induced lexicon"
    GRAPH = "graph"


class Level(StrEnum):
    PLAIN = auto()
    WSD = auto()
    NEGATION = auto()
    WEIGHT = auto()
    COMPOSE = auto()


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
class Switches(_Checked):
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

    def __post_init__(self) -> None:
        self._keep(window=whole_number(self.window, "--window", 0))


@dataclass(frozen=True)
class Scoring(_Checked):
    level: str = Level.COMPOSE
    switches: Switches = Switches()
    tie: str | None = None
    explain: bool = False

    def __post_init__(self) -> None:
        self._keep(level=one_of(Level, self.level, "level"))
        if self.tie is not None:
            self._keep(tie=one_of(Polarity, self.tie, "--tie").value)
        if not isinstance(self.switches, Switches):
            raise UsageError(f"switches {self.switches!r}: give a polcli.Switches.")
        if self.level == Level.COMPOSE and self.switches != Switches():
            raise UsageError("the switches don't act on --compose. Add --negation or --weight.")


DEFAULT_FRACTION = 0.7


@dataclass(frozen=True)
class Selection(_Checked):
    per_class: int | None = None
    fraction: float | None = None
    ratio: FilePath | float = "auto"
    only: bool = False
    gold: str = "gold"  # the field of a ratio file's labels
    gold_range: str | None = None

    def __post_init__(self) -> None:
        if self.per_class is not None:
            self._keep(per_class=whole_number(self.per_class, "--per-class", 1))
            if self.fraction is not None:
                raise UsageError("--per-class and --fraction both set the size. Give one.")
        if self.fraction is not None and not (isinstance(self.fraction, Real) and 0 < self.fraction <= 1):
            raise UsageError(f"--fraction {self.fraction!r}: give a share above 0, up to 1.")


@dataclass(frozen=True)
class Training(_Checked):
    method: str = Method.CROSSFIT
    features: str = FeatureSet.BIGRAMS
    labels: str | None = None
    gold_range: str | None = None
    folds: int | None = None
    three_way: bool = False
    seed: int = 0
    keep_tokens: bool = False
    verdicts: Paths | None = None

    def __post_init__(self) -> None:
        self._keep(
            method=one_of(Method, self.method, "--method"),
            features=one_of(FeatureSet, self.features, "--features"),
            folds=None if self.folds is None else whole_number(self.folds, "--folds", 2, 100),
            seed=whole_number(self.seed, "--seed"),
        )


DAMPING = 0.85
PAPER_DAMPING = 0.3


@dataclass(frozen=True)
class PageRank:
    paper: bool = False
    two_stage: bool = False
    graphs: tuple[Path, ...] = ()  # in place of the shipped graph and of the input's own links
    dictionary: Path | None = None
    words: Path | None = None  # where to write the induced lexicon
    damping: float | None = None

    def __post_init__(self) -> None:
        if self.damping is not None and not (isinstance(self.damping, Real) and 0 < self.damping < 1):
            raise UsageError(f"--damping {self.damping!r}: give a number between 0 and 1.")

    @property
    def chosen_damping(self) -> float:
        return self.damping or (PAPER_DAMPING if self.paper else DAMPING)


DEFAULT_TEACHER = "nlptown/bert-base-multilingual-uncased-sentiment"


@dataclass(frozen=True)
class Teaching(_Checked):
    teacher: FilePath = DEFAULT_TEACHER
    labels: str | Sequence[str] | None = None  # what its classes mean, in order
    budget: int | None = None
    device: str | None = None

    def __post_init__(self) -> None:
        path_of(self.teacher, "--teacher")
        if isinstance(self.labels, str):
            self._keep(labels=self.labels.split(",") if self.labels else None)
        if self.budget is not None:
            self._keep(budget=whole_number(self.budget, "--budget", 1))


@dataclass(frozen=True)
class Labelling:
    """What pol-label may use besides the rules."""

    dictionary: Path | None = None
    teacher: FilePath | None = None
    budget: int | None = None

    def __post_init__(self) -> None:
        if self.budget is not None and not self.teaching:
            raise UsageError("--budget limits a teacher. Name one with --teacher.")

    @property
    def teaching(self) -> Teaching | None:
        return Teaching(self.teacher, budget=self.budget) if self.teacher else None


@dataclass(frozen=True)
class Auditing(_Checked):
    size: int = 100
    seed: int = 0

    def __post_init__(self) -> None:
        self._keep(size=whole_number(self.size, "--size", 1), seed=whole_number(self.seed, "--seed"))


class Period(StrEnum):
    DAY = "day"
    WEEK = "week"
    MONTH = "month"
    QUARTER = "quarter"
    YEAR = "year"


@dataclass(frozen=True)
class Reporting(_Checked):
    by: str | Sequence[str] | None = None
    date: str | None = None
    date_format: str | None = None
    gold: str | None = None
    gold_range: str | None = None
    top: int = 8
    title: str = "Review report"
    since: object = None
    until: object = None
    period: str | None = None
    topics: Path | None = None
    verdicts: Paths | None = None

    def __post_init__(self) -> None:
        self._keep(top=whole_number(self.top, "--top", 1, 100))
        for name in ("date_format", "since", "until", "period"):
            if getattr(self, name) and not self.date:
                raise UsageError(f"--{name.replace('_', '-')} needs --date FIELD.")
        if self.gold_range and not self.gold:
            raise UsageError("--gold-range needs --gold FIELD.")
        if self.period:
            self._keep(period=one_of(Period, self.period, "--period"))
        if self.days[0] > self.days[1]:
            raise UsageError(f"--since {self.since} is after --until {self.until}. Swap them.")

    @property
    def group_fields(self) -> list[str]:
        return list(dict.fromkeys(map(str, as_several(self.by))))

    @property
    def days(self) -> tuple[datetime.date, datetime.date]:
        """The first and the last that count."""
        first = _days_of(self.since, "--since")[0] if self.since else datetime.date.min
        return first, _days_of(self.until, "--until")[1] if self.until else datetime.date.max


def _days_of(value: object, flag: str) -> tuple[datetime.date, datetime.date]:
    """The first and last of a year, a month or a day."""
    try:
        year, month, day = [*str(value).replace(" ", "T").partition("T")[0].split("-", 2), "", ""][:3]
        first = datetime.date.fromisoformat(f"{year}-{month or '01'}-{day or '01'}")
    except ValueError:
        raise UsageError(f"{flag} {value}: give a day, a month or a year, as 2024-03-31, 2024-03 or 2024.") from None
    last_month = int(month or 12)
    return first, datetime.date(first.year, last_month, int(day or monthrange(first.year, last_month)[1]))

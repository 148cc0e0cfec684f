"""The choices of a PageRank run. Imports nothing heavy, so that --help is quick."""

from dataclasses import dataclass
from pathlib import Path

from polcli.errors import UsageError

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

"""What a lexicon holds."""

from dataclasses import dataclass, field
from enum import IntEnum, auto
from typing import NamedTuple


class Role(IntEnum):
    """What an entry does. In a lexicon file, the name is in lower case with hyphens.

    Model files store the numbers, so a new role goes at the end.
    """

    GRADED = 0
    NEGATOR = auto()
    NEGATOR_WIDE = auto()
    NEGATOR_AROUND = auto()
    NOTSHIFTER = auto()
    SHIFTER = auto()
    SHIFTNEG = auto()
    SHIFTPOS = auto()
    SHIFTER_BACK = auto()
    INTENSIFIER = auto()
    DETENSIFIER = auto()
    MODAL = auto()
    COUNTERFACTUAL = auto()
    CONDITION = auto()
    ELSEWHERE = auto()
    EXCESS = auto()
    THAN = auto()
    BRIDGE = auto()
    LIGHT = auto()
    DEFINITE = auto()
    CONTRAST = auto()
    CONCESSION = auto()
    CONCLUSION = auto()
    CLAUSE = auto()
    AND = auto()
    NARRATION = auto()
    COMMENT = auto()
    THAN_THIS = auto()
    REPLY = auto()
    FOOTER = auto()
    TRANSLATION = auto()
    UNTICKED = auto()
    TICKED = auto()
    NON_ANSWER = auto()
    HEADING = auto()
    DENIAL = auto()
    ASSENT = auto()
    UPDATE = auto()
    ORIGINAL = auto()
    RIVAL = auto()
    IRONY = auto()


ROLE_NAMES = {role.name.lower().replace("_", "-"): role for role in Role if role != Role.GRADED}
NEGATORS = (Role.NEGATOR, Role.NEGATOR_WIDE, Role.NEGATOR_AROUND)
SHIFTERS = (Role.SHIFTER, Role.SHIFTNEG, Role.SHIFTPOS, Role.SHIFTER_BACK)
# Single words that rules only ask about. They are a fifth of any text, so they are looked up, not matched.
WORD_CLASSES = (Role.BRIDGE, Role.LIGHT, Role.DEFINITE, Role.NARRATION, Role.COMMENT)
# These say what a part of the text is. They use up no words, and no other match uses them up.
MARKERS = tuple(role for role in Role if Role.REPLY <= role <= Role.IRONY)


class Strength(IntEnum):
    """How an entry's strength is known. Only an ungraded entry takes the paper's factors for strength."""

    GRADED = 0
    WEAK = 1
    STRONG = 2


class Entry(NamedTuple):
    term: str
    role: Role = Role.GRADED
    grade: float = 0.0
    negated: float | None = None  # None: the scorer's default
    fixed: bool = False  # negation and modals leave it alone
    tags: int = 0  # a bit for each tag allowed; 0 for any
    strength: Strength = Strength.GRADED
    stemmed: bool = False
    place: str = ""


@dataclass
class Lexicon:
    """Entries in layers. Where two match the same words, the later layer wins."""

    layers: list[list[Entry]] = field(default_factory=list)
    classes: dict[str, str] = field(default_factory=dict)

    @property
    def entries(self) -> list[Entry]:
        return [entry for layer in self.layers for entry in layer]

    def plus(self, other: Lexicon) -> Lexicon:
        return Lexicon(self.layers + other.layers, self.classes | other.classes)

    def replaced_by(self, other: Lexicon) -> Lexicon:
        """`other`, and our entries of the kinds that it lacks."""
        supplied = {entry.role for entry in other.entries}
        for family in (NEGATORS, SHIFTERS):
            if supplied.intersection(family):
                supplied.update(family)
        kept = [[entry for entry in layer if entry.role not in supplied] for layer in self.layers]
        return Lexicon(kept, self.classes).plus(other)

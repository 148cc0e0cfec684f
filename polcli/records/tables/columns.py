"""Find the columns that hold the review, by their names and by what is in them."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from unicodedata import normalize

from polcli.errors import InputError
from polcli.records.block import Record, field_names, value_of
from polcli.records.fields import DEFAULT_TEXT_FIELDS, PREFIX
from polcli.settings import lexicon_folder

_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|[^\W\d_A-Za-z]+")
_ACCENT = re.compile("[\u0300-\u036f]")
_LETTER = re.compile(r"[^\W\d_]")
_LONGEST_NAME = 100
_PROSE_WORDS = 4
_LONG_PROSE_WORDS = 8
_FEWEST_TO_SHOW_REPEATS = 8


@cache
def _vocabulary() -> tuple[dict[str, str], re.Pattern[str]]:
    lines = (lexicon_folder("common") / "text" / "headers.tsv").read_text(encoding="utf-8").splitlines()
    rows = [line.split() for line in lines if not line.startswith("#")]
    roles = {word: role for role, *words in rows for word in words}
    return roles, re.compile(f"({'|'.join(sorted(roles, key=len, reverse=True))})(?:s|en)??")


@lru_cache(4096)
def _roles(name: str) -> frozenset[str]:
    """The roles of a name's words, fillers aside. They may be run together, as in "reviewtext"."""
    roles, known = _vocabulary()
    found = set()
    for word in map(str.lower, _WORD.findall(_ACCENT.sub("", normalize("NFKD", name)))):
        is_known = re.fullmatch(f"(?:{known.pattern})+", word)
        found |= {roles[part] for part in known.findall(word)} if is_known else {"unknown"}
    return frozenset(found - {"filler"})


def names_a_review(name: str) -> bool:
    return len(name) <= _LONGEST_NAME and bool(_roles(name)) and _roles(name) <= {"review", "vague"}


def spelled_as_in(names: Collection[str], wanted: str) -> str | None:
    """Exports differ in letter case from one month to the next."""
    alike = (name for name in names if name.strip().casefold() == wanted.strip().casefold())
    return wanted if wanted in names else next(alike, None)


@dataclass(frozen=True)
class _Column:
    name: str
    roles: frozenset[str]
    is_empty: bool
    is_text: bool
    repeats: bool  # as a category or a product's name does
    words: float  # in the average cell that is filled

    @classmethod
    def of(cls, name: str, sample: Sequence[Record]) -> "_Column":
        values = [value for record in sample if (value := value_of(record, name)) not in (None, "")]
        texts = [value for value in values if isinstance(value, str) and _LETTER.search(value)]
        repeats = len(texts) >= _FEWEST_TO_SHOW_REPEATS and 3 * len(set(texts)) < len(texts)
        words = sum(len(text.split(maxsplit=1000)) for text in texts) / max(len(texts), 1)
        is_text = bool(texts) and 2 * len(texts) >= len(values)
        return cls(name, _roles(name[:_LONGEST_NAME]), not values, is_text, repeats, words)

    @property
    def is_prose(self) -> bool:
        return self.words >= (_LONG_PROSE_WORDS if self.repeats else _PROSE_WORDS)

    @property
    def is_title(self) -> bool:
        return "title" in self.roles and self.roles <= {"title", "review", "vague"}


def text_columns(sample: Sequence[Record], source: str) -> tuple[str, ...]:
    """The review's column, after its title's if there is one."""
    names = dict.fromkeys(name for record in sample for name in record if not name.startswith(PREFIX))
    columns = [_Column.of(name, sample) for name in names]
    columns = [column for column in columns if (column.is_text or column.is_empty) and "reply" not in column.roles]
    reviews = _likeliest_reviews(columns)
    if not reviews and names.keys() >= set(DEFAULT_TEXT_FIELDS):  # though it has only emoji or figures so far
        return DEFAULT_TEXT_FIELDS
    if not reviews:
        raise InputError(
            f"{source}: no column plainly holds the reviews (found: {field_names(names)}). Name it with --text-field."
        )
    if len(reviews) > 1:
        raise InputError(
            f"{source}: {quoted([column.name for column in reviews], 'or')} could be the review. "
            "Name one with --text-field, or repeat it to join them."
        )
    titles = [c for c in columns if c.is_title and c not in reviews and ("review" in c.roles or not c.repeats)]
    titles.sort(key=lambda column: "review" not in column.roles)
    return tuple(column.name for column in titles[:1] + reviews)


def _likeliest_reviews(columns: list[_Column]) -> list[_Column]:
    named = [column for column in columns if names_a_review(column.name)]
    plain = [column for column in named if "review" in column.roles]
    others = [column for column in columns if column.is_text and column.roles.isdisjoint({"fact", "title"})]
    longest = max((column.words for column in others), default=0)
    prose = [c for c in others if c.is_prose and (c.words >= _LONG_PROSE_WORDS or 3 * c.words > longest)]
    tiers = [
        [column for column in plain if column.words >= 2 and (column.is_prose or not column.repeats)],
        # With no review in the first rows, other prose must not take its place unasked.
        prose and prose + [column for column in plain if column.is_empty],
        [column for column in plain if column.is_text and not column.repeats],
        plain,
        named,
        [column for column in columns if column.is_title and column.is_text],
        others if len(others) == 1 and len(columns) == 1 else [c for c in others if c.words > 1 and not c.repeats],
    ]
    return next(filter(None, tiers), [])


def quoted(names: Sequence[str], conjunction: str = "and") -> str:
    return f" {conjunction} ".join(f'"{name[:_LONGEST_NAME]}"' for name in names)

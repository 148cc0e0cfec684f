"""Find the columns that hold the review, by their names and by what is in them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any

from polcli.errors import InputError
from polcli.records.block import Record, field_names
from polcli.records.fields import DEFAULT_TEXT_FIELDS
from polcli.records.headers import LONGEST_NAME, names_a_review, roles_of, side_of, word_lists
from polcli.records.nested import flattened

SAMPLE_ROWS = 200
_LETTER = re.compile(r"[^\W\d_]")
_HOLDER = re.compile(r"\.(?:label|value|raw|rendered|text)$")
_JUDGED_CHARACTERS = 400
_PROSE_WORDS = 4
_FEWEST_TO_JUDGE = 8
# A column's merit is that of its name, plus that of its content. The best must lead by _CLEAR_LEAD.
_PLAIN_NAME, _COMPOUND_NAME, _VAGUE_NAME = 3.0, 2.5, 0.75
_FIRST_HAND, _IMPERSONAL, _TERSE, _ONE_WORD, _REPEATING, _COURTEOUS = 2.0, -0.5, -1.0, -2.5, -3.0, -5.0
_SPARSE, _MOST_SPARSE = -2.0, 0.2
_CLEAR_LEAD, _LEAST_MERIT = 1.0, -1.5
_MOST_IMPERSONAL, _LEAST_FIRST_HAND, _LEAST_COURTEOUS = 0.03, 0.2, 0.5  # shares of the cells


class AmbiguousTextError(InputError):
    """Several columns could be the review."""


@cache
def _voice(role: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{'|'.join(word_lists('voices.tsv')[role]).replace('_', ' ')})\b")


@dataclass
class _Column:
    name: str
    values: list[Any]  # that are filled
    rows: int = 0

    @cached_property
    def own_name(self) -> str:
        """Of a nested field, the last part that says something: "content", of "content.label"."""
        return self.name if " " in self.name else _HOLDER.sub("", self.name).rpartition(".")[2]

    @property
    def outer_roles(self) -> set[str]:
        return set(roles_of(self.name[: _HOLDER.sub("", self.name).rfind(".") + 1] if " " not in self.name else ""))

    @cached_property
    def roles(self) -> set[str]:
        return set(roles_of(self.own_name))

    @cached_property
    def texts(self) -> list[str]:
        return [value[:_JUDGED_CHARACTERS] for value in self.values if isinstance(value, str) and _LETTER.search(value)]

    @property
    def is_text(self) -> bool:
        return bool(self.texts) and 2 * len(self.texts) >= len(self.values)

    @cached_property
    def words(self) -> float:
        return sum(len(text.split()) for text in self.texts) / max(len(self.texts), 1)

    @cached_property
    def repeats(self) -> bool:
        """As a category, a question or a product's description does."""
        distinct = len(set(self.texts))
        is_constant = distinct == 1 < len(self.texts) and self.words >= _PROSE_WORDS
        return is_constant or (len(self.texts) >= _FEWEST_TO_JUDGE and 3 * distinct < len(self.texts))

    @property
    def is_sellers(self) -> bool:
        roles, outer = self.roles, self.outer_roles
        is_about_seller = "review" in roles and "answer" not in roles  # "Company review"
        return "reply" in roles | outer or ("seller" in roles | outer and not is_about_seller)

    @property
    def is_title(self) -> bool:
        is_of_a_product = "fact" in self.outer_roles
        return "title" in self.roles and self.roles <= {"title", "review", "word", "vague"} and not is_of_a_product

    @cached_property
    def name_merit(self) -> float | None:
        """None if the name rules it out."""
        if self.roles & {"review", "word"} and self.roles <= {"review", "word", "vague"}:
            return _VAGUE_NAME if {"fact", "answer"} & {*roles_of(self.name)} else _PLAIN_NAME
        if names_a_review(self.own_name):
            return _COMPOUND_NAME if "review" in self.roles else _VAGUE_NAME
        if "answer" in self.roles and self.roles <= {"answer", "word", "vague"}:
            return _VAGUE_NAME
        is_a_question = len(roles_of(self.own_name)) > 3  # "What do you think of the product?"
        return None if self.roles & {"fact", "title", "question"} and not is_a_question else 0.0

    def _share(self, role: str) -> float:
        return sum(bool(_voice(role).search(text.lower().replace("’", "'"))) for text in self.texts) / len(self.texts)

    @property
    def is_first_hand(self) -> bool:
        return self._share("reviewer") >= _LEAST_FIRST_HAND and not self.repeats

    @cached_property
    def merit(self) -> float:
        merit, weight = self.name_merit or 0, min(len(self.texts) / _FEWEST_TO_JUDGE, 1)
        merit += _REPEATING * self.repeats + (_ONE_WORD if self.words < 2 else _TERSE * (self.words < _PROSE_WORDS))
        merit += _SPARSE * (len(self.values) < _MOST_SPARSE * self.rows)
        if self._share("seller") >= _LEAST_COURTEOUS and (merit < _COMPOUND_NAME or "." in self.name):
            return merit + _COURTEOUS
        if self.is_first_hand:
            return merit + weight * _FIRST_HAND
        return merit + _IMPERSONAL * (weight == 1 and self._share("reviewer") < _MOST_IMPERSONAL)


def text_columns(sample: Sequence[Record], source: str, body: str | None = None) -> tuple[str, ...]:
    """The review's columns, with any title first, and pros before cons. `body` is one that is known."""
    found: dict[str, _Column] = {}
    for record in sample:
        for name, value in flattened(record):
            found.setdefault(name, _Column(name, [], len(sample))).values.extend([value] * (value not in (None, "")))
    may_fill_later = len(sample) >= SAMPLE_ROWS
    columns = [c for c in found.values() if not c.is_sellers and (c.is_text or not c.values)]
    sides = _sides(columns)
    others = [column for column in columns if column not in sides]
    if body:
        reviews = [found.get(body, _Column(body, []))]
    elif sides:
        reviews = _beside_sides(others, may_fill_later)
    else:
        reviews = _likeliest(others, source, field_names(found), DEFAULT_TEXT_FIELDS[0] in found)
    if reviews and _is_made_of(sample, reviews[0].name, sides):
        sides = []
    titles = [c for c in others if c.is_title and c not in reviews and (c.values or may_fill_later)]
    titles = sorted((c for c in titles if "review" in c.roles or not c.repeats), key=lambda c: "review" not in c.roles)
    if sides:  # a body keeps its place before or after them
        is_after = [list(found).index(c.name) > list(found).index(sides[0].name) for c in reviews if c.name in found]
        reviews = sides + reviews if any(is_after) else reviews + sides
    return tuple(column.name for column in titles[:1] + reviews)


def _sides(columns: list[_Column]) -> list[_Column]:
    """Both must be there, and not be mere ticks."""
    pros, cons = ([column for column in columns if side_of(column.name) == side] for side in (1, -1))
    has_words = any(column.words >= 1.5 or (column.is_text and not column.repeats) for column in pros + cons)
    return pros + cons if pros and cons and has_words else []


def _beside_sides(columns: list[_Column], may_fill_later: bool) -> list[_Column]:
    plain = [column for column in columns if (column.name_merit or 0) >= _COMPOUND_NAME]
    vague = [c for c in columns if c.name_merit == _VAGUE_NAME and c.is_text and c.is_first_hand]
    return [column for column in plain if column.values or may_fill_later][:1] or vague[:1]


def _is_made_of(sample: Sequence[Record], body: str, sides: list[_Column]) -> bool:
    """Some exports also have the sides joined, as the text."""
    rows = (dict(flattened(record)) for record in sample) if sides else ()
    return all(str(row.get(side.name) or "").strip() in str(row.get(body)) for row in rows for side in sides)


def _likeliest(columns: list[_Column], source: str, names: str, has_default: bool) -> list[_Column]:
    named = [column for column in columns if column.name_merit]
    texts = [column for column in columns if column.is_text and column.name_merit is not None]
    texts = [c for place, c in enumerate(texts) if all(c.values != other.values for other in texts[:place])]
    if len(texts) > 1 or (texts and texts[0].name_merit != _PLAIN_NAME):
        texts = [c for c in texts if c.merit > _LEAST_MERIT or c.name_merit == _PLAIN_NAME or len(columns) == 1]
        texts = [column for column in texts if column.merit > max(each.merit for each in texts) - _CLEAR_LEAD]
    if texts and (texts[0].name_merit or 0) < _COMPOUND_NAME:
        # With no review in the first rows, other prose must not take its place unasked.
        texts += [column for column in named if not column.values and column.name_merit == _PLAIN_NAME]
    empty = [column for column in named if not column.values]
    best = texts or empty[:1] or [column for column in columns if column.is_title and column.is_text][:1]
    if len(best) > 1:
        raise AmbiguousTextError(
            f"{source}: {quoted([column.name for column in best], 'or')} could be the review. "
            "Name one with --text-field, or repeat it to join them."
        )
    if not best and not has_default:  # which may have only emoji or figures so far
        raise InputError(f"{source}: no column plainly holds the reviews (found: {names}). Name it with --text-field.")
    return best or [_Column(DEFAULT_TEXT_FIELDS[0], [])]


def are_plainly_reviews(sample: Sequence[Record], fields: Sequence[str]) -> bool:
    """Of a table that stands among others, as products.csv does beside reviews.csv."""
    rows = [dict(flattened(record)) for record in sample]
    columns = [_Column(name, [row[name] for row in rows if row.get(name)]) for name in fields]
    return any(
        (c.name_merit or 0) >= _COMPOUND_NAME or side_of(c.name) or (c.is_text and c.is_first_hand) for c in columns
    )


def are_first_hand(texts: list[str]) -> bool:
    column = _Column("", texts)
    return column.is_text and column.is_first_hand


def quoted(names: Sequence[str], conjunction: str = "and") -> str:
    return f" {conjunction} ".join(f'"{name[:LONGEST_NAME]}"' for name in names)

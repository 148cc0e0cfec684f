"""Read topic files: ours, a file for each trade, and the user's."""

import csv
from enum import IntEnum, auto
from functools import cache
from pathlib import Path
from typing import NamedTuple

from polcli.errors import InputError
from polcli.lexicon.formats import filled_lines, read_lexicon
from polcli.lexicon.patterns import is_wildcard, spell_out
from polcli.records.block import shown
from polcli.text.language import Language
from polcli.text.tagger import TAGS

_HEADERS = ("term", "terms", "word", "words", "phrase", "keyword", "keywords", "seed", "seeds")
_TOPIC_HEADERS = ("topic", "category", "theme", "aspect")
_LONGEST_LINE = 10_000


class Use(IntEnum):
    """What a line says of its term. A file's third column has the name in lower case, or nothing for a thing.

    Model files store the numbers up to IDIOM.
    """

    THING = 0  # "lasagne" is food
    NAME = auto()  # "meal" stands for food as a whole
    FAULT = auto()  # "queue" is blame when it is there, and praise when it is not
    ATTRIBUTE = auto()  # "quality" has this topic only if it is the quality of nothing else
    IMPLIED = auto()  # "delicious" is about food, if it is said of nothing else
    TELLING = auto()  # "overpriced" is about the price, whatever it is said of
    SUBJECT = auto()  # "restaurant" is what is reviewed, and so no topic
    IDIOM = auto()  # "piece of cake" cancels its words
    # These are not looked for in the text.
    CUE = auto()  # a word that shows a collection to be of this trade
    WITHIN = auto()  # the term is a topic, and part of this wider one
    PRAISE = auto()  # "large", said of portions
    BLAME = auto()


class Term(NamedTuple):
    pattern: str
    topic: str
    use: Use = Use.THING
    tags: str = ""
    place: str = ""


_USES = {"": Use.THING} | {use.name.lower(): use for use in Use}
_WITHOUT_TOPIC = (Use.SUBJECT, Use.IDIOM, Use.CUE)


@cache
def trades(language: Language) -> dict[str, list[Term]]:
    return {path.stem: read_topics(path, language) for path in sorted((language.folder / "topics").glob("*.tsv"))}


def read_topics(path: Path, language: Language) -> list[Term]:
    if not path.is_file():
        raise InputError(f"{path}: no such topic file. Give a file with a term, a tab and a topic on each line.")
    rows = [(place, _cells(place, line)) for place, line in filled_lines(path)]
    names = [cell.lower() for cell in rows[0][1]] if rows else []
    term_at, topic_at = ([n for n, name in enumerate(names) if name in known] for known in (_HEADERS, _TOPIC_HEADERS))
    if term_at and topic_at:
        columns = [term_at[0], topic_at[0], *(names.index(name) if name in names else -1 for name in ("kind", "tags"))]
        rows = [(place, [dict(enumerate(cells)).get(at, "") for at in columns]) for place, cells in rows[1:]]
    classes = {cells[0]: cells[1] for _, cells in rows if cells[0].startswith("@") and cells[0][1:].isalpha()}
    terms = [_term(place, *cells[:4]) for place, cells in rows if cells[0] not in classes]
    if not terms:
        raise InputError(f"{path}: no topics. Give a file with a term, a tab and a topic on each line.")
    if any("@" in term.pattern for term in terms):
        classes = read_lexicon(language.folder, language).classes | classes
        terms = [term._replace(pattern=_without_classes(term, classes)) for term in terms]
    return terms


def _cells(place: str, line: str) -> list[str]:
    """A spreadsheet may have saved it with commas or semicolons."""
    separator = next((mark for mark in "\t;," if mark in line), None)
    if len(line) > _LONGEST_LINE:
        raise InputError(f"{place}: the line has over {_LONGEST_LINE:,} characters. Split its terms over several.")
    if separator is None:
        raise InputError(f"{place}: {shown(line)} has no topic. Put a tab and the topic's name after it.")
    cells = next(csv.reader([line], delimiter=separator)) if '"' in line else line.split(separator)
    return [cell.strip() for cell in [*cells, ""]]


def _term(place: str, pattern: str, topic: str, kind: str = "", tags: str = "") -> Term:
    if kind.lower() not in _USES:
        raise InputError(
            f"{place}: {shown(kind)} is no kind of term. Give one term and one topic a line, and join terms with |."
        )
    if not pattern or not (topic or _USES[kind.lower()] in _WITHOUT_TOPIC):
        raise InputError(f"{place}: a line needs a term, a tab and a topic. Mend or delete it.")
    if tags and not set(tags.split("|")) <= set(TAGS):
        raise InputError(f"{place}: {shown(tags)} is no tag. Leave it out, or choose from: {', '.join(TAGS)}.")
    return Term(pattern, topic, _USES[kind.lower()], tags, place)


def _without_classes(term: Term, classes: dict[str, str]) -> str:
    """A saved model holds its terms, and no classes."""

    def spelled(slot: str) -> str:
        forms = spell_out(slot, classes, term.place)
        return "|".join(filter(None, forms)) + "?" * ("" in forms)

    return " ".join(spelled(slot) if "@" in slot and not is_wildcard(slot) else slot for slot in term.pattern.split())

"""Read topic files: ours, a file for each trade, and the user's."""

import csv
from enum import IntEnum, auto
from functools import cache
from pathlib import Path
from typing import NamedTuple

from polcli.errors import InputError
from polcli.lexicon.formats import is_comment, numbered_lines, read_lexicon
from polcli.lexicon.patterns import is_wildcard, spell_out
from polcli.records.block import shown
from polcli.text.language import Language
from polcli.text.tagger import TAGS

# The names that each column may have: the term, its topic, its kind and its tags.
_HEADERS = [
    ("term", "word", "phrase", "keyword", "seed"),
    ("topic", "category", "theme", "aspect"),
    ("kind",),
    ("tag",),
]
_LATEST_HEADER = 10  # in lines, since a title may stand above it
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
    rows = _rows(path)
    classes = {cells[0]: cells[1] for _, cells in rows if cells[0].startswith("@") and cells[0][1:].isalpha()}
    terms = [_term(place, *cells) for place, cells in rows if cells[0] not in classes]
    if not terms:
        raise InputError(f"{path}: no topics. Give a file with a term, a tab and a topic on each line.")
    if any("@" in term.pattern for term in terms):
        classes = read_lexicon(language.folder, language).classes | classes
        terms = [term._replace(pattern=_without_classes(term, classes)) for term in terms]
    return terms


def _rows(path: Path) -> list[tuple[str, list[str]]]:
    """Each line's place, and its cells in our order. A header, which may be a comment, says where each column is."""
    lines, columns = numbered_lines(path), list(range(len(_HEADERS)))
    for number, (place, line) in enumerate(lines[:_LATEST_HEADER]):
        names = [cell.lstrip("# ").lower().removesuffix("s") for cell in _cells(place, line)]
        found = [next((at for at, name in enumerate(names) if name in known), -1) for known in _HEADERS]
        if min(found[:2]) >= 0:
            lines, columns = lines[number + 1 :], found
            break
    rows = ((place, dict(enumerate(_cells(place, line)))) for place, line in lines if not is_comment(line))
    return [(place, [cells.get(at, "") for at in columns]) for place, cells in rows]


def _cells(place: str, line: str) -> list[str]:
    """A spreadsheet may have saved it with commas or semicolons."""
    if len(line) > _LONGEST_LINE:
        raise InputError(f"{place}: the line has over {_LONGEST_LINE:,} characters. Split its terms over several.")
    separator = next((mark for mark in "\t;," if mark in line), "\t")
    cells = next(csv.reader([line], delimiter=separator)) if '"' in line else line.split(separator)
    return [cell.strip() for cell in cells]


def _term(place: str, pattern: str, topic: str, kind: str, tags: str) -> Term:
    if kind.lower() not in _USES:
        raise InputError(
            f"{place}: {shown(kind)} is no kind of term. Give one term and one topic a line, and join terms with |."
        )
    if not pattern or not (topic or _USES[kind.lower()] in _WITHOUT_TOPIC):
        raise InputError(f"{place}: a line needs a term, a tab and a topic. Mend or delete it.")
    if "|" in topic:
        raise InputError(f"{place}: the topic {shown(topic)} looks like a term. Put the term first, then its topic.")
    if tags and not set(tags.split("|")) <= set(TAGS):
        raise InputError(f"{place}: {shown(tags)} is no tag. Leave it out, or choose from: {', '.join(TAGS)}.")
    return Term(pattern, topic, _USES[kind.lower()], tags, place)


def _without_classes(term: Term, classes: dict[str, str]) -> str:
    """A saved model holds its terms, and no classes."""

    def spelled(slot: str) -> str:
        forms = spell_out(slot, classes, term.place)
        return "|".join(filter(None, forms)) + "?" * ("" in forms)

    return " ".join(spelled(slot) if "@" in slot and not is_wildcard(slot) else slot for slot in term.pattern.split())

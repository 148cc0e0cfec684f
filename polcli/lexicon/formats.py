# cython: language_level=3
"""Read lexicon files: ours, AFINN's and VADER's (all TSV), MPQA's, and Hu and Liu's two lists."""

import csv
import math
import re
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path

from polcli.errors import InputError
from polcli.lexicon.entries import ROLE_NAMES, Entry, Lexicon, Role, Strength
from polcli.records.block import shown
from polcli.records.encoding import UTF8, read_text
from polcli.records.fields import UNKNOWN_LANGUAGE
from polcli.settings import lexicon_folder
from polcli.text.language import Language
from polcli.text.tagger import TAGS, Tag, tag_set

Line = tuple[str, str]  # its place, for messages, and its text

_SUFFIXES = (".tsv", ".tff", ".txt", ".csv")
_NOT_LEXICONS = re.compile(r"readme|licen[cs]e|copying|notice|emoji_utf8|[._~]", re.IGNORECASE)
_COMMENT = re.compile(r"#(?!\w+\t[-+\d])|;(?:[; ]|$)")  # but "#fail" may be a term, and so may ";)"
_OTHER_SEPARATOR = re.compile(r"(.+?)\s*[ ,;]\s*\"?([-+−]?\d[\d.,]*|[a-z-]+)\"?[\s,;]*$")
_SIGNS = {"positive": 1.0, "negative": -1.0, "weakpos": 1.0, "weakneg": -1.0}
_MOST_GRADE = 1e6
_COLUMNS = ["term", "value", "tags", "negated"]
_MPQA_ROLES = {"negation": Role.NEGATOR, "genshifter": Role.SHIFTER} | ROLE_NAMES
_MPQA_STRENGTHS = {"weaksubj": Strength.WEAK, "strongsubj": Strength.STRONG}
_MPQA_TAGS = {
    "adj": tag_set(Tag.ADJ),
    "adverb": tag_set(Tag.ADV),
    "noun": tag_set(Tag.NOUN, Tag.PROPN),
    "verb": tag_set(Tag.VERB, Tag.AUX),
}


def load_lexicon(language: Language, replacing: Sequence[Path] = (), adding: Sequence[Path] = ()) -> Lexicon:
    if language.code == UNKNOWN_LANGUAGE:
        return Lexicon()
    lexicon = read_lexicon(lexicon_folder("common"), language).plus(read_lexicon(language.folder, language))
    if replacing:
        supplied = Lexicon()
        for path in replacing:
            supplied = supplied.plus(read_lexicon(path, language))
        lexicon = lexicon.replaced_by(supplied)
    for path in adding:
        lexicon = lexicon.plus(read_lexicon(path, language))
    return lexicon


def read_lexicon(path: Path, language: Language) -> Lexicon:
    """A file, or the lexicon files of a folder, as one layer."""
    files = [path]
    if path.is_dir():
        files = [f for f in sorted(path.iterdir()) if f.suffix.lower() in _SUFFIXES and not _NOT_LEXICONS.match(f.name)]
    classes: dict[str, str] = {}
    entries = [entry for file in files for entry in _read_file(file, classes, language.matches_stems)]
    if not entries:
        raise InputError(f"{path}: no lexicon entries. Give a file with a term, a tab and a grade on each line.")
    return Lexicon([entries], classes)


def numbered_lines(path: Path) -> list[Line]:
    """Those that are not blank."""
    encoding = UTF8 if path.is_relative_to(lexicon_folder()) else None
    name, numbered = str(path), enumerate(read_text(path, encoding).splitlines(), 1)
    return [(f"{name}:{number}", line) for number, line in numbered if line.strip("\t ,;")]


def is_comment(line: str) -> bool:
    return _COMMENT.match(line) is not None


def _read_file(path: Path, classes: dict[str, str], stemmed: bool) -> Iterator[Entry]:
    lines = [(place, line) for place, line in numbered_lines(path) if not is_comment(line)]
    if not lines:
        return
    if lines[0][1].lstrip().startswith("type="):
        yield from filter(None, map(_mpqa_entry, lines))
    elif (sign := _sign_in_name(path)) and not any("\t" in line.strip() for _, line in lines):
        for place, line in lines:
            yield Entry(_literal(line), grade=sign, strength=Strength.WEAK, stemmed=stemmed, place=place)
    else:
        yield from _table_entries(_in_our_order(_with_tabs(lines)), classes, stemmed)


def _sign_in_name(path: Path) -> float:
    words = re.findall("[a-z]+", path.stem.lower())
    return any(word in ("pos", "positive") for word in words) - any(word in ("neg", "negative") for word in words)


def _literal(term: str) -> str:
    """Other people's lists have no patterns: the star in "f**k" is a star."""
    return " ".join(word if word.isalpha() else f"\\{word}" for word in term.split())


def _mpqa_entry(line: Line) -> Entry | None:
    place, text = line
    fields = dict(part.split("=", 1) for part in text.split() if "=" in part)
    term = _literal(" ".join(value for key, value in fields.items() if key.startswith("word")))
    kind, tags = fields.get("type", ""), _MPQA_TAGS.get(fields.get("pos1", ""), 0)
    if not term or (kind not in _MPQA_ROLES and kind not in _MPQA_STRENGTHS):
        raise InputError(f"{place}: an MPQA line needs a known type= and a word1=. Mend or delete the line.")
    if kind in _MPQA_ROLES:
        return Entry(term, _MPQA_ROLES[kind], tags=tags, place=place)
    sign = _SIGNS.get(fields.get("priorpolarity", ""))
    if sign is None:
        return None
    return Entry(term, grade=sign, tags=tags, strength=_MPQA_STRENGTHS[kind], stemmed=True, place=place)


def _with_tabs(lines: list[Line]) -> list[Line]:
    """Our four columns, saved as CSV. In two columns a term may hold the separator, so those are left to each line."""
    if not any("\t" in line or len(line) > csv.field_size_limit() for _, line in lines):
        for separator in ";,":
            rows = [next(csv.reader([line], delimiter=separator)) for _, line in lines]
            if any(len(row) > 2 and (row[2].strip() in ("", *_COLUMNS, *TAGS) or "|" in row[2]) for row in rows):
                return [(place, "\t".join(row)) for (place, _), row in zip(lines, rows, strict=True)]
    return lines


def _in_our_order(lines: list[Line]) -> list[Line]:
    """A header with our names may have them in any order, among other columns."""
    names = [cell.strip('" ').lower() for cell in lines[0][1].split("\t")]
    if not set(_COLUMNS[:2]) <= set(names):
        return lines
    rows = [(place, dict(zip(names, line.split("\t"), strict=False))) for place, line in lines[1:]]
    return [(place, "\t".join(row.get(name, "") for name in _COLUMNS)) for place, row in rows]


def _table_entries(lines: list[Line], classes: dict[str, str], stemmed: bool) -> Iterator[Entry]:
    for place, line in lines:
        cells = line.rstrip().split("\t")
        if len(cells) == 1 or '"' in line or " \t" in line or "\t " in line:
            cells = _loose_cells(place, line)
        term, value, tags, negated = [*cells, "", ""][:4]
        if not term:
            raise InputError(f"{place}: the first column is empty. Put the term there, or delete the line.")
        if negated.startswith("["):  # VADER's columns: deviation, and each rater's grade
            term, tags, negated = _literal(term), "", ""
        if term.startswith("@") and term[1:].isalpha() and value not in ROLE_NAMES and _grade(value) is None:
            classes[term] = value
        elif (meaning := _meaning(value, tags, negated)) is not None:
            yield Entry(term, *meaning, stemmed=stemmed, place=place)
        elif (place, line) != lines[0] or len(lines) == 1 or not _is_header(term):
            raise InputError(f"{place}: {_fault(value, tags, negated)}")


def _is_header(cell: str) -> bool:
    return cell.lower() in ("term", "word", "phrase", "token")


def _loose_cells(place: str, line: str) -> list[str]:
    """A line as spreadsheets and editors leave it: quoted, padded, or with another separator."""
    cells = line.strip().split("\t")
    if len(cells) == 1:
        if (match := _OTHER_SEPARATOR.match(cells[0])) is None:
            raise InputError(
                f"{place}: {shown(line)} has no grade. Put a tab and a number after it, "
                "or name a bare list positive-words.txt or negative-words.txt."
            )
        cells = list(match.groups())
    return [re.sub(r'^"(.*)"$', r"\1", cell.strip()) for cell in cells]


def _grade(value: str) -> float | None:
    try:
        grade = float(value.replace(",", ".").replace("−", "-"))
    except ValueError:
        return _SIGNS.get(value.lower())
    return grade if math.fabs(grade) <= _MOST_GRADE else None


@cache
def _meaning(value: str, tags: str, negated: str) -> tuple[Role, float, float | None, bool, int] | None:
    """The role, grade, negated grade, fixedness and tags of an entry; None if a cell is wrong."""
    role = ROLE_NAMES.get(value.lower(), Role.GRADED)
    grade = _grade(value) if role == Role.GRADED else 0.0
    names = tags.upper().split("|") if tags else []
    if grade is None or not set(names) <= set(TAGS) or (negated not in ("", "=") and _grade(negated) is None):
        return None
    return role, grade, _grade(negated), negated == "=", tag_set(*(Tag[name] for name in names))


def _fault(value: str, tags: str, negated: str) -> str:
    if _meaning(value, "", "") is None:
        return f"{shown(value)} is neither a grade nor a role. Give a number, or one of: {', '.join(ROLE_NAMES)}."
    if _meaning(value, tags, "") is None:
        return f"{shown(tags)} is no tag. Leave the third column empty, or choose from: {', '.join(TAGS)}."
    return f'{shown(negated)} is no grade. Make the fourth column a number, "=" or empty.'

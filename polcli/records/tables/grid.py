"""Rows of cells to records: find the header, and name each column."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain, islice
from statistics import median_low
from typing import Any

import msgspec

from polcli.records.fields import PREFIX
from polcli.records.headers import names_a_review, roles_of, side_of, spelled_as_in
from polcli.records.tables.columns import SAMPLE_ROWS
from polcli.records.tables.formats import Hints, Placed

Cells = Sequence[Any]
Row = tuple[int, Cells]  # with its line in the file

_MOST_ROWS_ABOVE = 30
_MOST_FIGURES_IN_A_HEADER = 1 / 6
_LEAST_EVEN_ROWS = 0.7  # the share that are as wide as the header, in a table
_FIGURE = re.compile(r"[-+]?\d[\d\s.,:/TZ+-]*")
_PART = re.compile(r"(.+) \(part \d+\)", re.DOTALL)  # where pol-export goes on with a long text
_SUBHEADING = re.compile(r'\{"ImportId":|Open-Ended Response$')  # of survey tools
_SENTENCE = re.compile(r".{150}|.*\s.*[a-z]{4}[.!]+$|.*!$", re.DOTALL)


def is_blank(cell: Any) -> bool:
    return cell is None or (isinstance(cell, str) and not cell.strip())


def is_figure(cell: Any) -> bool:
    return bool(_FIGURE.fullmatch(str(cell).strip()))


def _filled(cells: Cells) -> list[str]:
    return [str(cell).strip() for cell in cells if not is_blank(cell)]


def _reach(cells: Cells) -> int:
    return max((place for place, cell in enumerate(cells, 1) if not is_blank(cell)), default=0)


def _could_be_names(cells: Cells) -> bool:
    filled = _filled(cells)
    has_few_figures = sum(map(is_figure, filled)) < _MOST_FIGURES_IN_A_HEADER * len(filled)
    return has_few_figures and not any(map(_SENTENCE.match, filled))


@dataclass(frozen=True)
class Header:
    place: int | None  # among the rows that are not blank; None if the table has no header
    cells: Cells = ()
    names_the_text: bool = False


def find_header(rows: Sequence[Cells], wanted: Sequence[str]) -> Header:
    """Above the header there may be a title, details of the export, or names for groups of columns."""
    usual = median_low(map(_reach, rows)) if rows else 0
    named = []
    for place, cells in enumerate(rows[:_MOST_ROWS_ABOVE]):
        filled = _filled(cells)
        below = {cell for row in rows[place + 1 : place + 10] if not _could_be_names(row) for cell in _filled(row)}
        names = [cell for cell in filled if cell not in below]  # "comment" may be a value too
        is_widest = all(len(_filled(row)) < len(filled) for row in rows[:place])
        if any(spelled_as_in(names, name) for name in wanted) or (
            _could_be_names(cells) and _name_text(names, is_widest)
        ):
            named.append(Header(place, cells, True))
        elif named and _reach(cells) >= usual and len(_filled(named[-1].cells)) >= usual:
            break
    wide = (Header(place, cells) for place, cells in enumerate(rows) if _reach(cells) >= min(usual, 3))
    first = next((row for row in wide if 2 * len(_filled(row.cells)) >= usual), Header(None))
    best = max(named, key=lambda header: (len(_filled(header.cells)), _reach(header.cells)), default=None)
    if best and (_reach(best.cells) > 1 or not _is_table_under_title(first, rows)):
        return best
    return first if _could_be_names(first.cells) and (first.place or 0) < _MOST_ROWS_ABOVE else Header(None)


def _name_text(names: list[str], is_widest: bool) -> bool:
    """Cells such as "good" and "bad", or "Great review", are data if a row as full stands above them."""
    reviews = [name for name in names if names_a_review(name) and (is_widest or "unknown" not in roles_of(name))]
    return bool(reviews) or (is_widest and {1, -1} <= set(map(side_of, names)))


def _is_table_under_title(header: Header, rows: Sequence[Cells]) -> bool:
    """Not one column of reviews, cut at their commas."""
    words = [str(cell) for cell in header.cells]
    is_even = sum(len(row) == len(words) for row in rows) >= _LEAST_EVEN_ROWS * len(rows)
    return len(words) > 1 and is_even and _could_be_names(words) and not any(word[:1] == " " for word in words)


def filled_rows(rows: Iterable[Row]) -> Iterator[Row]:
    return (row for row in rows if (row[1] and not is_blank(row[1][0])) or not all(map(is_blank, row[1])))


def _add_names(names: dict[str, None], cells: Iterable[Any], taken: Collection[str] = ()) -> None:
    repeats: Counter[str] = Counter()
    for cell in cells:
        name = stem = f"column_{len(names) + 1}" if is_blank(cell) else str(cell).strip()
        while name in names or (name in taken and name != str(cell).strip()):
            repeats[stem] += 1
            name = f"{stem}_{repeats[stem] + 1}"
        names[name] = None


def _header_and_body(rows: Iterator[Row], hints: Hints) -> tuple[Header, Iterator[Row]]:
    sample = list(islice(rows, SAMPLE_ROWS))
    header = find_header([cells for _, cells in sample], hints.wanted)
    if header.place is None:
        if sample:
            hints.say("no header, so the columns are numbered")
        return header, chain(sample, rows)
    if header.place:
        hints.say(f"what is above the header, on line {sample[header.place][0]}, is left out")
    body = sample[header.place + 1 :]
    if extra := [line for line, cells in body[:2] if any(_SUBHEADING.match(str(cell)) for cell in cells)]:
        hints.say(f"the header goes on to line {extra[-1]}")
        body = [row for row in body if row[0] > extra[-1]]
    return header, chain(body, rows)


def grid_records(rows: Iterable[Row], hints: Hints, spellings: Sequence[str] = ()) -> Iterator[Placed]:
    """A name that differs from one of `spellings` only in case becomes that one."""
    header, body = _header_and_body(filled_rows(rows), hints)
    names: dict[str, None] = {}
    given = header.cells[: _reach(header.cells)]
    _add_names(names, (spelled_as_in(spellings, str(cell)) or cell for cell in given), set(_filled(given)))
    width = len(names)
    # A column with no name is there only where it has a value.
    unnamed = {name for name, cell in zip(names, header.cells, strict=False) if is_blank(cell)}
    own = [name for name in names if name.startswith(PREFIX)]
    parts = [(name, match[1]) for name in names if (match := _PART.fullmatch(name)) and match[1] in names]
    for line, cells in body:
        if len(cells) > width:
            cells = cells[: max(width, _reach(cells))]
            _add_names(names, [None] * (len(cells) - len(names)))
        record = dict(zip(names, cells, strict=False))
        for name in unnamed:
            if record.get(name, 0) in (None, ""):
                del record[name]
        for name, whole in parts:
            if rest := record.pop(name, None):
                record[whole] = f"{record[whole] or ''}{rest}"
        for name in own:
            record[name] = own_value(record.get(name))
        yield line, record


def own_value(cell: Any) -> Any:
    """What pol-export wrote for one of our fields gets its type back."""
    if isinstance(cell, str):
        with suppress(msgspec.DecodeError, RecursionError):
            return msgspec.json.decode(cell or "null")
    return cell

"""Read CSV and TSV, a row at a time."""

import csv
import re
from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from io import StringIO
from itertools import islice

from polcli.errors import InputError, UsageError
from polcli.records.block import Say
from polcli.records.sources import MOST_RECORD_BYTES
from polcli.records.tables.grid import SAMPLE_ROWS, Row, filled_rows, find_header, is_figure

_DELIMITERS = "\t,;|"
_NO_DELIMITER = "\udfff"  # never in decoded text
_EXCEL_HINT = re.compile(r'"?sep=(.)"?[,;\t]*(?:[\r\n]|$)', re.IGNORECASE)


@dataclass(frozen=True)
class Dialect:
    delimiter: str = _NO_DELIMITER
    width: int = 1
    is_spaced: bool = False  # a space follows each delimiter
    lines_above: int = 0
    names_the_text: bool = False  # a header does, among other columns


def delimiter_named(name: str) -> str:
    delimiter = "\t" if name.lower() in ("tab", r"\t") else name
    if len(delimiter) != 1 or delimiter in '"\r\n':
        raise UsageError(f"--delimiter {name}: give one character, such as ';', or the word tab.")
    return delimiter


def find_dialect(head: str, delimiter: str | None, wanted: Sequence[str], is_table: bool) -> Dialect | None:
    """None for lines of prose, unless the file's name says that it `is_table`."""
    csv.field_size_limit(MOST_RECORD_BYTES)
    if hint := _EXCEL_HINT.match(head):
        delimiter = delimiter or delimiter_named(hint[1])
    trials = [_try(head, each, wanted) for each in delimiter or _DELIMITERS]
    dialect, share = max(trials, key=lambda trial: (trial[0].names_the_text, trial[1], trial[0].width))
    if delimiter or dialect.names_the_text or share >= 0.6:
        return dialect
    has_one_name = find_header([[line.strip('"')] for line in head.lstrip().splitlines()[:1]], wanted).names_the_text
    if is_table and not has_one_name and share >= 0.3:
        return dialect
    return Dialect() if is_table or has_one_name else None


def _try(head: str, delimiter: str, wanted: Sequence[str]) -> tuple[Dialect, float]:
    """The table that this delimiter gives, and the share of rows that it divides."""
    reader = csv.reader(StringIO(head, newline=""), delimiter=delimiter)
    sample = list(islice(filled_rows((reader.line_num, cells) for cells in reader), SAMPLE_ROWS))
    rows = [cells for _, cells in sample]
    header = find_header(rows, wanted)
    names = header.cells or (rows[0] if rows else [""])
    body = rows[header.place or 0 :]
    is_spaced = len(names) > 1 and delimiter != "\t" and all(name.startswith(" ") for name in names[1:])
    is_named = header.names_the_text and len(names) > 1
    if is_spaced and is_named and len(names) == 2:
        is_named = 2 * sum(len(row) > 1 for row in body) > len(body)
    # In prose a space follows a comma, and the count of commas varies.
    divided = [row for row in body if len(row) > 1 and (delimiter == "\t" or not row[1].startswith(" "))]
    share = sum(1 if len(row) == len(names) else 0.5 for row in divided) / len(body) if len(body) > 1 else 0
    above = sample[header.place - 1][0] if header.place else 0
    return Dialect(delimiter, len(names), is_spaced and is_named, above, is_named), share * (len(names) > 1)


def delimited_rows(lines: Iterator[str], dialect: Dialect, source: str, say: Say) -> Iterator[Row]:
    """Rows of the wrong length lose nothing, but their cells may be under the wrong names, so they are reported."""
    uneven = first_uneven = 0
    for line, cells, has_end in _rows(lines, dialect, source):
        if len(cells) != dialect.width and line > dialect.lines_above:
            is_short = len(cells) < dialect.width
            if "".join(cells if is_short else cells[dialect.width :]).strip():
                if is_short and not has_end and not uneven:
                    raise InputError(
                        f"{source}:{line}: the last row has {len(cells)} of {dialect.width} cells, so the file "
                        "looks cut off. Get it again, or end that row with a line break."
                    )
                uneven, first_uneven = uneven + 1, first_uneven or line
        yield line, cells
    if uneven:
        say(f"check {uneven:,} row{'s' * (uneven > 1)} without {dialect.width} cells, from {source}:{first_uneven}")


def _rows(lines: Iterator[str], dialect: Dialect, source: str) -> Iterator[tuple[int, list[str], bool]]:
    taken: list[str] = []  # the lines of the row being read
    again: deque[str] = deque()

    def feed() -> Iterator[str]:
        while line := again.popleft() if again else next(lines, ""):
            taken.append(line)
            yield line

    def start() -> Iterator[list[str]]:
        return csv.reader(feed(), delimiter=dialect.delimiter, skipinitialspace=dialect.is_spaced, strict=True)

    reader, number = start(), 1
    while True:
        try:
            cells = next(reader, None)
            if cells and len(taken) > 1 and _are_rows(taken, cells, dialect):
                raise csv.Error
        except csv.Error:
            if sum(map(len, taken)) > MOST_RECORD_BYTES:
                limit = f"a cell of more than {MOST_RECORD_BYTES >> 20} MB"
                raise InputError(f"{source}:{number}: {limit}, or an unclosed quote. Mend the row.") from None
            cells = _unquoted_cells(taken[0], dialect, f"{source}:{number}", number <= dialect.lines_above)
            again.extendleft(reversed(taken[1:]))
            del taken[1:]
            reader = start()
        if cells is None:
            return
        if number > 1 or not _EXCEL_HINT.match(taken[0]):
            yield number, cells, taken[-1].endswith(("\n", "\r"))
        number += len(taken)
        taken.clear()


def _are_rows(lines: list[str], cells: list[str], dialect: Dialect) -> bool:
    """Whether two stray quotes made one cell of several rows: each line is full, with figures in the same columns."""
    rows = [line.split(dialect.delimiter) for line in lines if line.strip()]
    if any(len(row) < dialect.width for row in rows) or len(rows) * dialect.width <= 4:
        return False
    # The columns on either side of the long cell, counted from their own end, since it may hold delimiters.
    long = next((place for place, cell in enumerate(cells) if "\n" in cell or "\r" in cell), 0)
    ends = [*range(min(long, dialect.width)), *range(max(long + 1 - len(cells), -dialect.width), 0)]
    return dialect.delimiter == "\t" or any(all(is_figure(row[place]) for row in rows) for place in ends)


def _unquoted_cells(line: str, dialect: Dialect, place: str, is_title: bool) -> list[str]:
    """A line whose quotes are part of the text, as in most TSV: "Great" is not the word."""
    cells = line.rstrip("\r\n").split(dialect.delimiter)
    is_paired = all(cell.count('"') % 2 == 0 for cell in cells)
    is_whole_tsv = dialect.delimiter == "\t" and line.endswith(("\n", "\r"))
    if is_title or (len(cells) == dialect.width and (is_paired or is_whole_tsv)):
        return cells
    raise InputError(
        f"{place}: a quote in this row is not closed where its cell ends, or the file is cut off. "
        'Close the quote, and double each " inside the cell.'
    )

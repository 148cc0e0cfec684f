"""Read CSV and TSV, a row at a time."""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from io import StringIO
from itertools import chain, islice

from polcli.errors import InputError, UsageError, warn
from polcli.records.encoding import undecodable
from polcli.records.fields import DEFAULT_TEXT_FIELDS, PREFIX
from polcli.records.sources import MOST_RECORD_BYTES, too_long
from polcli.records.tables.columns import SAMPLE_ROWS
from polcli.records.tables.formats import Hints, Placed
from polcli.records.tables.formula_guard import unguard
from polcli.records.tables.grid import Row, filled_rows, find_header, grid_records

_DELIMITERS = "\t,;|"
_JUDGED_CHARACTERS = 256 << 10
_NO_DELIMITER = "\udfff"  # never in decoded text
_EXCEL_HINT = re.compile(r'"?sep=(.)"?[,;\t]*(?:[\r\n]|$)', re.IGNORECASE)


@dataclass(frozen=True)
class Dialect:
    delimiter: str = _NO_DELIMITER
    width: int = 1
    is_spaced: bool = False  # a space follows each delimiter
    lines_above: int = 0
    names_the_text: bool = False  # a header does, among other columns
    has_quotes: bool = True
    is_guarded: bool = False  # against formulas, as by pol-export


def delimiter_named(name: str) -> str:
    delimiter = "\t" if name.lower() in ("tab", r"\t") else name
    if len(delimiter) != 1 or delimiter in '"\r\n':
        raise UsageError(f"--delimiter {name}: give one character, such as ';', or the word tab.")
    return delimiter


def find_dialect(head: str, hints: Hints, is_table: bool, has_mark: bool) -> Dialect | None:
    """None for lines of prose, unless the file's name says that it `is_table`. `has_mark` is for a byte-order mark."""
    csv.field_size_limit(MOST_RECORD_BYTES)
    delimiter = hints.delimiter and delimiter_named(hints.delimiter)
    header = head.partition("\n")[0]
    is_guarded = PREFIX in header or (has_mark and header.endswith("\r"))
    if not (dialect := _likeliest(head[:_JUDGED_CHARACTERS], delimiter, hints.wanted, is_table)):
        return None
    has_quotes = dialect.delimiter not in ("\t", _NO_DELIMITER) or is_guarded or _has_quoted_cells(head)
    above = max(dialect.lines_above, int(bool(_EXCEL_HINT.match(head))))
    return replace(dialect, lines_above=above, has_quotes=has_quotes, is_guarded=is_guarded)


def _likeliest(head: str, delimiter: str | None, wanted: Sequence[str], is_table: bool) -> Dialect | None:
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


def _has_quoted_cells(head: str) -> bool:
    """Most TSV has none, and its quotes are text: "Great" is not the word. A spreadsheet's TSV has them."""
    lines = StringIO(head[: head.rfind("\n") + 1 or None], newline="").readlines()
    if not any(line.startswith('"') or '\t"' in line for line in lines):
        return False
    are_all_rows = "\t" in lines[0] and len({line.count("\t") for line in lines}) == 1
    try:
        rows = list(csv.reader(lines, delimiter="\t", strict=True))
    except csv.Error as error:
        return "end of data" in str(error) and not are_all_rows
    return len(rows) == len(lines) or not are_all_rows


def text_lines(blocks: Iterable[bytes], source: str) -> Iterator[str]:
    """Of UTF-8, with their ends, which may be of any system."""
    rest, count = b"", 0
    for block in chain(blocks, [b""]):
        lines = (rest + block).splitlines(keepends=True)
        rest = lines.pop() if block and not lines[-1].endswith(b"\n") else b""
        if len(rest) > MOST_RECORD_BYTES:
            raise too_long(f"{source}:{count + len(lines) + 1}", "a line")
        try:
            yield from map(bytes.decode, lines)
        except UnicodeDecodeError as error:
            raise undecodable(f"{source}:{count + lines.index(error.object) + 1}") from None
        count += len(lines)


def line_records(lines: Iterator[str]) -> Iterator[Placed]:
    return ((n, {DEFAULT_TEXT_FIELDS[0]: line.rstrip("\r\n")}) for n, line in enumerate(lines, 1) if line.strip())


def delimited_records(lines: Iterator[str], dialect: Dialect, source: str, hints: Hints) -> Iterator[Placed]:
    if dialect.lines_above:
        hints.say(f"what is above the header, on line {dialect.lines_above + 1}, is left out")
    return grid_records(_rows(lines, dialect, source), hints)


def _rows(lines: Iterator[str], dialect: Dialect, source: str) -> Iterator[Row]:
    """Rows of the wrong length lose nothing, but their cells may be under the wrong names, so they are reported."""
    last = ""
    reader = csv.reader(
        (last := line for line in islice(lines, dialect.lines_above, None)),
        delimiter=dialect.delimiter,
        quoting=csv.QUOTE_MINIMAL if dialect.has_quotes else csv.QUOTE_NONE,
        skipinitialspace=dialect.is_spaced,
        strict=True,
    )
    restore, uneven, number = unguard(dialect.delimiter), list[int](), dialect.lines_above + 1
    try:
        for cells in reader:
            is_short = len(cells) < dialect.width
            if len(cells) != dialect.width and "".join(cells if is_short else cells[dialect.width :]).strip():
                if is_short and not last.endswith(("\n", "\r")) and not uneven:
                    cause = f"the last row has {len(cells)} of {dialect.width} cells, so the file looks cut off"
                    raise InputError(f"{source}:{number}: {cause}. Get it again, or end that row with a line break.")
                uneven.append(number)
            yield number, [restore(cell) if "'" in cell else cell for cell in cells] if dialect.is_guarded else cells
            number = dialect.lines_above + reader.line_num + 1
    except csv.Error as error:
        if "field limit" in str(error):
            raise too_long(f"{source}:{number}", "an unclosed quote, or a cell") from None
        cause = "a quote in this row is not closed where its cell ends, or the file is cut off"
        raise InputError(f'{source}:{number}: {cause}. Close the quote, and double each " inside the cell.') from None
    if uneven:
        rows = f"{len(uneven):,} row{'s' * (len(uneven) > 1)}"
        warn(f"{source}:{uneven[0]}: {rows} without {dialect.width} cells, from here on. Check the columns.")

"""Read the reviews of an xlsx workbook."""

import re
import warnings
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from datetime import date, datetime, time, timedelta
from itertools import islice
from typing import IO, Any

from openpyxl import load_workbook

from polcli.errors import InputError
from polcli.records.block import Say
from polcli.records.tables.columns import quoted
from polcli.records.tables.grid import SAMPLE_ROWS, Placed, Row, filled_rows, find_header, grid_records

# How xlsx spells the characters that XML forbids. openpyxl leaves them as they are.
_ESCAPE = re.compile("_x(00[01][0-9A-F]|005F|FFF[EF])_")


def workbook_records(file: IO[bytes], source: str, wanted: Sequence[str], say: Say) -> Iterator[Placed]:
    """From the sheet most like a table of reviews, and from those with the same header."""
    with _reading(source):
        book = load_workbook(file, read_only=True, data_only=True, keep_links=False)
    with closing(book):
        sheets = []
        for sheet in book.worksheets:
            if rows := [cells for _, cells in islice(filled_rows(_rows(sheet, source)), SAMPLE_ROWS)]:
                header = find_header(rows, wanted)
                is_named = header.names_the_text and len(rows) > 1
                merit = sheet.sheet_state == "visible", is_named, sum(len(str(cells)) for cells in rows)
                sheets.append((merit, (merit[0], [cell for cell in header.cells if cell]), sheet))
        best = max(sheets, key=lambda each: each[0])[1] if sheets else None
        chosen = [sheet for _, kind, sheet in sheets if kind == best]
        if len(sheets) > 1:
            others = [sheet.title for _, kind, sheet in sheets if kind != best]
            say(
                f"read sheet {quoted([sheet.title for sheet in chosen])}"
                + f", not {quoted(others, 'or')}" * any(others)
            )
        for sheet in chosen:
            yield from grid_records(_rows(sheet, source), wanted, say)


@contextmanager
def _reading(source: str) -> Iterator[None]:
    try:
        with warnings.catch_warnings(action="ignore"):  # about styles and extensions
            yield
    except MemoryError:
        raise
    except Exception as error:  # openpyxl passes on whatever zipfile, the XML parser or its own checks raise
        raise InputError(f"{source}: cut off, or not an xlsx workbook ({error}). Save it as xlsx or CSV.") from None


def _rows(sheet: Any, source: str) -> Iterator[Row]:
    sheet.reset_dimensions()  # some programs state a wrong size, which would hide rows
    rows = enumerate(sheet.iter_rows(), 1)
    while True:
        with _reading(source):
            some = [(line, [_value(cell) for cell in cells]) for line, cells in islice(rows, SAMPLE_ROWS)]
        if not some:
            return
        yield from some


def _value(cell: Any) -> Any:
    value = cell.value
    if isinstance(value, str):
        return _ESCAPE.sub(lambda match: chr(int(match[1], 16)), value)
    if isinstance(value, datetime | date | time):
        return value.isoformat().removesuffix("T00:00:00")
    if type(value) is int and value >= 0 and re.fullmatch("00+", cell.number_format):
        return str(value).zfill(len(cell.number_format))  # an id, shown as 007
    return str(value) if isinstance(value, timedelta) else value

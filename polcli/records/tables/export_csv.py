"""Write CSV that a spreadsheet shows, and does not run."""

import codecs
import csv
import re
from collections.abc import Iterator
from io import StringIO
from itertools import chain

from polcli.records.block import Say
from polcli.records.tables.columns import quoted
from polcli.records.tables.formula_guard import guard
from polcli.records.tables.sheet import MOST_CELL_UNITS, MOST_COLUMNS, MOST_DIGITS, MOST_ROWS, Sheet

_ID = re.compile(f"0[0-9]+|-?[0-9]{{{MOST_DIGITS + 1},}}")
_REMEDY = "which --output FILE.xlsx avoids"


def _excel_alters(cell: str) -> bool:
    if 2 * len(cell) > MOST_CELL_UNITS:
        return len(cell.encode("utf-16-le")) > 2 * MOST_CELL_UNITS
    return cell[-1:].isdigit() and bool(_ID.fullmatch(cell))


def csv_chunks(sheet: Sheet, delimiter: str, say: Say) -> Iterator[bytes]:
    """Ids and long cells are written exactly. CSV has no way to guard them that other programs would not misread."""
    if not sheet.columns:
        return
    yield codecs.BOM_UTF8
    as_text = guard(delimiter)
    at_risk: dict[str, None] = {}
    for rows in chain([[sheet.header()]], sheet.batches()):
        columns = list(zip(*rows, strict=True))
        for name, cells in zip(sheet.columns, columns, strict=True):
            if name not in at_risk and any(map(_excel_alters, cells)):
                at_risk[name] = None
        text = StringIO()
        csv.writer(text, delimiter=delimiter).writerows(zip(*map(as_text, columns), strict=True))
        yield text.getvalue().encode()
    if at_risk:
        say(f"Excel would alter long or zero-padded values in {quoted(list(at_risk))}, {_REMEDY}")
    if len(sheet.spool) >= MOST_ROWS:
        say(f"Excel would show only {MOST_ROWS:,} rows, {_REMEDY}")
    if len(sheet.columns) > MOST_COLUMNS:
        say(f"Excel would show only {MOST_COLUMNS:,} columns")

"""Read the sheets of an xlsx, xlsb, xls or ods workbook."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date, time, timedelta
from itertools import islice
from typing import IO, Any, NamedTuple
from zipfile import ZipFile

from python_calamine import CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from polcli.errors import InputError, warn
from polcli.records.headers import names_a_review, names_a_summary, side_of, spelled_as_in
from polcli.records.tables.columns import SAMPLE_ROWS, are_first_hand, quoted
from polcli.records.tables.formats import Hints, Table
from polcli.records.tables.grid import Cells, Header, Row, filled_rows, find_header, grid_records, is_figure
from polcli.records.tables.workbook_xml import Formulas, scan

_MOST_EXACT = 1e15
_LONGEST_SUMMARY = 50  # rows


class _Merit(NamedTuple):
    is_visible: bool
    is_no_summary: bool  # whose comments are on the figures
    names_its_text: bool
    size: int  # of its first rows


class _Sheet(NamedTuple):
    merit: _Merit
    names: list[str]
    cells: CalamineSheet


def workbook_tables(file: IO[bytes], archive: ZipFile | None, source: str, hints: Hints) -> Iterator[Table]:
    """The sheet most like a table of reviews, and every other that may be one."""
    with _reading(source):
        formulas = scan(archive, source) if archive else {}
        file.seek(0)
        book, sheets = CalamineWorkbook.from_filelike(file), []
        for about in book.sheets_metadata:
            cells = about.typ == SheetTypeEnum.WorkSheet and book.get_sheet_by_name(about.name, load_merged_cells=False)
            if cells and (rows := [row for _, row in islice(filled_rows(_rows(cells, formulas)), SAMPLE_ROWS)]):
                header, is_visible = find_header(rows, hints.wanted), about.visible == SheetVisibleEnum.Visible
                texts = _named_texts(header, rows, hints)
                is_summary = names_a_summary(about.name) and not _has_reviews(rows, texts, hints)
                merit = _Merit(is_visible, not is_summary, bool(texts), sum(len(str(row)) for row in rows))
                sheets.append(_Sheet(merit, [str(name).strip() for name in header.cells if name], cells))
    best = max(sheets, key=lambda sheet: sheet.merit, default=None)
    chosen = [sheet for sheet in sheets if best and _is_like(sheet, best)]
    if others := [sheet.cells.name for sheet in sheets if sheet not in chosen]:
        warn(f"{source}: left out sheet {quoted(others)}, as hidden or no table of reviews.")
    for sheet in chosen:
        name = f"{source}[{sheet.cells.name}]" if len(chosen) > 1 else source
        rows_of = _rows(sheet.cells, formulas)
        yield Table(name, grid_records(rows_of, hints, chosen[0].names), is_optional=len(chosen) > 1)


def _named_texts(header: Header, rows: list[Cells], hints: Hints) -> list[str]:
    """In a sheet of totals, "reviews" is a count."""
    names = [str(name) for name in header.cells] if header.names_the_text else []
    places = [
        n for n, name in enumerate(names) if names_a_review(name) or side_of(name) or spelled_as_in(hints.wanted, name)
    ]
    cells = (row[place] for row in rows[(header.place or 0) + 1 :] for place in places if place < len(row))
    return [cell for cell in cells if isinstance(cell, str) and not is_figure(cell)]


def _has_reviews(rows: list[Cells], named_texts: list[str], hints: Hints) -> bool:
    """Of a sheet that is named as a summary."""
    return len(rows) > _LONGEST_SUMMARY or (bool(named_texts) and (bool(hints.wanted) or are_first_hand(named_texts)))


def _is_like(sheet: _Sheet, best: _Sheet) -> bool:
    shared = sum(bool(spelled_as_in(best.names, name)) for name in sheet.names)
    has_its_columns = 2 * shared > len(best.names) > 0 if sheet.names else sheet.cells.width == best.cells.width
    has_own_reviews = sheet.merit.is_no_summary and sheet.merit.names_its_text
    return sheet.merit.is_visible == best.merit.is_visible and (sheet is best or has_its_columns or has_own_reviews)


@contextmanager
def _reading(source: str) -> Iterator[None]:
    try:
        yield
    except MemoryError, InputError:
        raise
    except BaseException as error:  # a panic in the library is no Exception
        if not isinstance(error, Exception) and type(error).__name__ != "PanicException":
            raise
        cause = f"cut off, protected by a password, or no workbook ({error})"
        raise InputError(f"{source}: {cause}. Save it as plain xlsx, or as CSV.") from None


def _rows(sheet: CalamineSheet, formulas: Formulas) -> Iterator[Row]:
    """Calamine leaves out the empty columns on the left, and not the rows above."""
    unsaved, margin = formulas.get(sheet.name, {}), [None] * (sheet.start or (0, 0))[1]
    rows = dict.fromkeys(line for line in unsaved if line > (sheet.end or (-1, 0))[0] + 1)
    for line, cells in enumerate(sheet.iter_rows() if sheet.start else (), 1):
        values = margin + [(cell or None) if type(cell) is str else _value(cell) for cell in cells]
        yield line, _with_formulas(values, unsaved[line]) if line in unsaved else values
    yield from ((line, _with_formulas([], unsaved[line])) for line in rows)


def _with_formulas(values: list[Any], formulas: dict[int, str]) -> list[Any]:
    values += [None] * (max(formulas) + 1 - len(values))
    return [formulas.get(column, value) for column, value in enumerate(values)]


def _value(cell: Any) -> Any:
    if type(cell) is float:
        return int(cell) if cell.is_integer() and abs(cell) < _MOST_EXACT else cell
    if isinstance(cell, date | time):
        return cell.isoformat().removesuffix("T00:00:00")
    return str(cell) if isinstance(cell, timedelta) else cell

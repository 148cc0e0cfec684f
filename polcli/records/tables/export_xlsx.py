"""Write an xlsx workbook in which text is text, and nothing is rounded or cut."""

import re
from collections.abc import Iterator
from contextlib import suppress
from decimal import Decimal
from itertools import chain, islice
from typing import Any, BinaryIO
from zipfile import ZIP_DEFLATED, ZipFile

from openpyxl import Workbook
from openpyxl.cell import WriteOnlyCell
from openpyxl.styles import Font
from openpyxl.utils import get_column_letter
from openpyxl.worksheet.datavalidation import DataValidation
from openpyxl.writer.excel import ExcelWriter

from polcli.errors import InputError
from polcli.records.block import Say
from polcli.records.fields import VERDICT
from polcli.records.tables.columns import quoted
from polcli.records.tables.sheet import MOST_CELL_UNITS, MOST_COLUMNS, MOST_DIGITS, MOST_ROWS, Literal, Sheet
from polcli.records.verdicts import SIGNS

# XML forbids or alters these, so they are spelled _x0000_. So is an underscore that looks like the start of one.
_NEEDS_ESCAPE = re.compile("[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4})")
_ESCAPE_UNITS = len("_x0000_")
# Text that a spreadsheet would show the same if it were a number.
_PLAIN_NUMBER = re.compile(r"(?!-0$)(?=.{1,11}$)-?(?:0|[1-9][0-9]*)(?:\.[0-9]*[1-9])?")
_MOST_DIGITS_SHOWN = 11
_WIDTHS = 10, 60


def _escaped(text: str) -> str:
    return _NEEDS_ESCAPE.sub(lambda match: f"_x{ord(match[0]):04X}_", text)


def _parts(text: str) -> list[str]:
    """The text, cut to fit cells."""
    parts = []
    while True:
        part = text[:MOST_CELL_UNITS]
        while (excess := len((escaped := _escaped(part)).encode("utf-16-le")) // 2 - MOST_CELL_UNITS) > 0:
            part = part[: -(excess // _ESCAPE_UNITS + 1)]
        parts.append(escaped)
        if not (text := text[len(part) :]):
            return parts


def _fits_a_number(text: str) -> bool:
    if text.lstrip("-").isdigit():
        return len(text.lstrip("-")) <= MOST_DIGITS
    with suppress(ArithmeticError):
        return Decimal(repr(float(text))) == Decimal(text)
    return False


class _Column:
    def __init__(self, name: str) -> None:
        self.name, self.longest, self.cells = name, len(name), 1
        self._holds_numbers = True  # though as text, since CSV has nothing else

    def see(self, text: str) -> None:
        self.longest = max(self.longest, len(text))
        if len(text) * _ESCAPE_UNITS > MOST_CELL_UNITS:
            self.cells = max(self.cells, len(_parts(text)))
        if self._holds_numbers and text and type(text) is not Literal:
            self._holds_numbers = bool(_PLAIN_NUMBER.fullmatch(text))

    def names(self) -> list[str]:
        return [self.name] + [f"{self.name} (part {number})" for number in range(2, self.cells + 1)]

    def cells_of(self, page: Any, text: str) -> list[Any]:
        cells: list[Any]
        if not text:
            cells = []
        elif type(text) is Literal and text in ("true", "false"):
            cells = [text == "true"]
        elif (type(text) is Literal or self._holds_numbers) and _fits_a_number(text):
            cells = [_cell(page, text, "n")]
            if len(text) > _MOST_DIGITS_SHOWN and text.isdigit():
                cells[0].number_format = "0"
        else:
            cells = [_cell(page, part, "s") for part in _parts(text)]
        return cells + [None] * (self.cells - len(cells))


def _cell(page: Any, text: str, kind: str) -> Any:
    cell = WriteOnlyCell(page, str(text))
    cell.data_type = kind  # or "=1+1" would be a formula, and "#N/A" an error
    return cell


def _verdict_choices(letter: str) -> DataValidation:
    cells = f"{letter}2:{letter}{MOST_ROWS}"
    return DataValidation("list", f'"{",".join(SIGNS)}"', showErrorMessage=True, allowBlank=True, sqref=cells)


def _new_page(book: Any, columns: list[_Column]) -> Any:
    page = book.create_sheet(f"Reviews {len(book.worksheets) + 1}" if book.worksheets else "Reviews")
    page.freeze_panes = "A2"
    header = []
    for column in columns:
        for name in column.names():
            header.append(_cell(page, _parts(name)[0], "s"))
            header[-1].font = Font(bold=True)
            width = min(max(column.longest + 2, _WIDTHS[0]), _WIDTHS[1])
            page.column_dimensions[get_column_letter(len(header))].width = width
            if name == VERDICT:
                page.data_validations.append(_verdict_choices(get_column_letter(len(header))))
    page.append(header)
    return page


def _rows(sheet: Sheet) -> Iterator[list[str]]:
    return chain.from_iterable(sheet.batches())


def write_xlsx(sheet: Sheet, file: BinaryIO, say: Say, most_rows: int = MOST_ROWS) -> None:
    columns = [_Column(name) for name in sheet.header()]
    for row in _rows(sheet):
        for column, text in zip(columns, row, strict=True):
            column.see(text)
    if (count := sum(column.cells for column in columns)) > MOST_COLUMNS:
        raise InputError(f"{count:,} columns, and xlsx holds {MOST_COLUMNS:,}. Write CSV.")
    book, rows = Workbook(write_only=True), _rows(sheet)
    book.properties.creator = "polcli"
    for _ in range(0, len(sheet.spool) or 1, most_rows - 1):
        page = _new_page(book, columns)
        try:
            for row in islice(rows, most_rows - 1):
                page.append([cell for c, text in zip(columns, row, strict=True) for cell in c.cells_of(page, text)])
        finally:
            page.close()
    with ZipFile(file, "w", ZIP_DEFLATED) as archive:  # Workbook.save leaves it open on a full disk
        ExcelWriter(book, archive).save()
    if long := [column.name for column in columns if column.cells > 1]:
        say(f"text too long for a cell goes on in further columns, after {quoted(long)}")
    if len(book.worksheets) > 1:
        say(f"the rows fill {len(book.worksheets)} sheets")

"""Look through a workbook's XML before calamine loads it whole: for what is too large, and what it would drop."""

import html
import re
from collections.abc import Iterator
from pathlib import PurePosixPath
from xml.etree import ElementTree
from zipfile import ZipFile

from polcli.errors import InputError, warn
from polcli.records.sources import BLOCK_BYTES, MOST_RECORD_BYTES, too_long

Formulas = dict[str, dict[int, dict[int, str]]]  # by sheet, row from 1 and column from 0

MOST_EMPTY_CELLS = 50_000_000  # calamine holds every cell of a sheet's rectangle
_CELL_ENDS = (b"</c>", b":c>", b"</si>", b":si>", b"</table:table-cell>", b"</row>", b"<row ")
_REFERENCE = re.compile(rb'<(?:\w+:)?c r="([A-Z]+)(\d+)"')
_FAR_RIGHT = re.compile(rb' r="([A-Z]{2,3})\d+"[^>/]*>')
_UNSAVED = re.compile(rb'<c r="([A-Z]+)(\d+)"(?![^>]*t="str")[^>]*><f[^>/]*>([^<]*)</f>(?:<v ?/>|<v></v>)?</c>')


def scan(archive: ZipFile, source: str) -> Formulas:
    """Gives the formulas that have no saved result. They are often text that starts with "=", such as "=) love it"."""
    sheets, formulas = _sheet_names(archive), Formulas()
    for part in archive.namelist():
        if name := sheets.get(PurePosixPath(part).name) if "/worksheets/" in part else None:
            formulas[name] = _scan_sheet(_whole_cells(archive, part, source), f"{source}[{name}]")
        elif archive.getinfo(part).file_size > MOST_RECORD_BYTES and part.endswith(("Strings.xml", "content.xml")):
            for _ in _whole_cells(archive, part, source):
                pass
    return formulas


def _sheet_names(archive: ZipFile) -> dict[str, str]:
    """By the name of each one's file."""
    if "xl/workbook.xml" not in archive.namelist():
        return {}
    book, links = (
        ElementTree.fromstring(archive.read(f"xl/{name}")) for name in ("workbook.xml", "_rels/workbook.xml.rels")
    )
    files = {link.get("Id"): PurePosixPath(link.get("Target", "")).name for link in links}
    sheets = book.iterfind(".//{*}sheet")
    return {files[link]: each.get("name", "") for each in sheets for key, link in each.items() if key.endswith("}id")}


def _whole_cells(archive: ZipFile, part: str, source: str) -> Iterator[bytes]:
    rest = b""
    with archive.open(part) as file:
        while block := file.read(BLOCK_BYTES):
            ends = [found + len(mark) for mark in _CELL_ENDS if (found := block.rfind(mark)) >= 0]
            if ends:
                yield rest + block[: max(ends)]
            rest = block[max(ends) :] if ends else rest + block
            if len(rest) > MOST_RECORD_BYTES:
                raise too_long(source, "a cell")


def _column(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters))) - 1


def _scan_sheet(blocks: Iterator[bytes], source: str) -> dict[int, dict[int, str]]:
    formulas: dict[int, dict[int, str]] = {}
    height, width, filled, first = 0, 26, 0, ""
    for block in blocks:
        if (end := block.rfind(b"</c>")) >= 0 and (last := _REFERENCE.match(block, block.rfind(b"<c ", 0, end))):
            height, filled = max(height, int(last[2])), filled + block.count(b"</c>")
            width = max([width, *(_column(letters) + 1 for letters in set(_FAR_RIGHT.findall(block)))])
        for letters, row, formula in _UNSAVED.findall(block) if b"</f>" in block else ():
            formulas.setdefault(int(row), {})[_column(letters)] = "=" + html.unescape(formula.decode())
            first = first or (letters + row).decode()
    if height * width - filled > MOST_EMPTY_CELLS:
        raise InputError(f"{source}: a few cells lie far from the rest ({height:,} rows by {width:,}). Delete them.")
    if count := sum(map(len, formulas.values())):
        warn(f"{source}: {count:,} formulas, from {first} on, have no saved result, and are read as they are written.")
    return formulas

"""Read the binary formats: workbooks, Parquet, and zip archives of any other."""

import zlib
from collections.abc import Iterator
from io import BufferedIOBase
from pathlib import PurePosixPath
from tempfile import TemporaryFile
from typing import IO, cast
from zipfile import BadZipFile, ZipFile

from polcli.errors import InputError, warn
from polcli.records.tables.folder import is_litter, is_text_file, text_record
from polcli.records.tables.formats import Hints, Table, read_tables

_WORKBOOK_PARTS = {"xl/workbook.xml", "xl/workbook.bin", "content.xml"}


def container_tables(blocks: Iterator[bytes], source: str, hints: Hints) -> Iterator[Table]:
    with TemporaryFile() as copy:  # these are read from their end, which a pipe does not allow
        copy.writelines(blocks)
        copy.seek(0)
        if (start := copy.read(2)) == b"PA":
            from polcli.records.tables.parquet import parquet_records

            yield Table(source, parquet_records(copy, source))
        elif start == b"PK":
            yield from _zip_tables(copy, source, hints)
        else:
            yield from _workbook(copy, None, source, hints)


def _workbook(file: IO[bytes], archive: ZipFile | None, source: str, hints: Hints) -> Iterator[Table]:
    from polcli.records.tables.workbook import workbook_tables

    return workbook_tables(file, archive, source, hints)


def _damaged(source: str, error: Exception) -> InputError:
    return InputError(f"{source}: cut off, damaged or protected by a password ({error}). Get it again, or unpack it.")


class _Member(BufferedIOBase):
    """Its errors may come up wherever its records are read."""

    def __init__(self, archive: ZipFile, name: str, source: str) -> None:
        self._source = source
        try:
            self._file = archive.open(name)
        except (BadZipFile, RuntimeError) as error:
            raise _damaged(source, error) from None

    def seekable(self) -> bool:
        return True

    def read(self, size: int | None = -1) -> bytes:
        try:
            return self._file.read(size or -1)
        except (BadZipFile, EOFError, zlib.error) as error:
            raise _damaged(self._source, error) from None


def _zip_tables(file: IO[bytes], source: str, hints: Hints) -> Iterator[Table]:
    try:
        archive = ZipFile(file)
    except BadZipFile as error:
        raise _damaged(source, error) from None
    if _WORKBOOK_PARTS.intersection(archive.namelist()):
        yield from _workbook(file, archive, source, hints)
        return
    if "[Content_Types].xml" in archive.namelist() or ".zip/" in source:
        raise InputError(f"{source}: a document, or an archive in an archive. Export the reviews as CSV or xlsx.")
    names = sorted(each.filename for each in archive.infolist() if not each.is_dir())
    names = [name for name in names if not any(part.startswith((".", "__MACOSX")) for part in name.split("/"))]
    paths = {name: PurePosixPath(name) for name in names}
    chosen = [name for name in names if not is_litter(paths[name].name)]
    chosen = [name for name in chosen if not is_text_file(name)] or chosen
    if not chosen:
        raise InputError(f"{source}: no reviews in this archive. Check the export.")
    taken = set(chosen)
    if others := [name for name in names if name not in taken]:
        warn(f"{source}: left out {others[0]}" + f" and {len(others) - 1:,} more" * (len(others) > 1) + ".")
    if len(chosen) > 1 and is_text_file(chosen[0]):
        members = ((_Member(archive, name, source), paths[name], f"{source}/{name}") for name in chosen)
        yield Table(source, enumerate((text_record(*member, hints.encoding) for member in members), 1))
        return
    for name in chosen:
        member, own = cast(BufferedIOBase, _Member(archive, name, source)), f"{source}/{name}"
        for table in read_tables(member, own, hints):
            yield table._replace(is_optional=table.is_optional or len(chosen) > 1)

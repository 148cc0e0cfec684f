"""Read a folder of text files, a record a file."""

import os
from collections.abc import Iterator
from pathlib import Path

from polcli.errors import InputError
from polcli.records.block import Say
from polcli.records.encoding import decode
from polcli.records.sources import MOST_RECORD_BYTES, opened
from polcli.records.tables.grid import Placed

_SUFFIXES = (".txt", ".text", ".md")


def _fail(error: OSError) -> None:
    raise error


def _files(folder: Path) -> Iterator[Path]:
    for parent, folders, names in os.walk(folder, onerror=_fail):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        yield from (Path(parent, name) for name in sorted(names) if not name.startswith("."))
        yield from (path for name in folders if (path := Path(parent, name)).is_symlink())


def folder_records(folder: Path, encoding: str | None, say: Say) -> Iterator[Placed]:
    count = others = 0
    for path in _files(folder):
        if not (path.name.lower().removesuffix(".gz").endswith(_SUFFIXES) and path.is_file()):
            others += 1
            continue
        with opened(path) as file:
            data = file.read(MOST_RECORD_BYTES + 1)
        if len(data) > MOST_RECORD_BYTES:
            raise InputError(f"{path}: a text of more than {MOST_RECORD_BYTES >> 20} MB. Shorten it, or move it away.")
        count += 1
        name = path.relative_to(folder)
        text = decode(data, str(path), encoding)
        yield count, {"file": name.as_posix(), "folder": name.parent.name or None, "text": text}
    if others and not count:
        raise InputError(f"{folder}: no .txt files in this folder. To read tables, name the files themselves.")
    if others:
        say(f"left out {others:,} in {folder} that {'are not text files' if others > 1 else 'is not a text file'}")

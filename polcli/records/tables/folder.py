"""Read a folder of text files, a record a file."""

import os
import re
from collections.abc import Iterator
from io import BufferedIOBase
from pathlib import Path, PurePath

from polcli.errors import InputError, warn
from polcli.records.block import Record
from polcli.records.encoding import decode
from polcli.records.sources import MOST_RECORD_BYTES, opened, too_long, uncompressed_name
from polcli.records.tables.formats import Placed

_SUFFIXES = (".txt", ".text", ".md")
_LITTER = re.compile(
    r"[.~_].*|#.*#|.*~|(?:readme|licen[cs]e|changelog)(?:\.(?:txt|md|rst|html?))?|thumbs\.db|desktop\.ini"
    r"|.*\.(?:part|partial|filepart|crdownload|download|tmp|temp|swp|bak|lock|log|md5|sha\d+|pdf|png|jpe?g|gif|html?)",
    re.IGNORECASE | re.DOTALL,
)


def is_litter(name: str) -> bool:
    """What lies about beside exports: unfinished downloads, editors' files, notes and pictures."""
    return bool(_LITTER.fullmatch(name)) and not (name.startswith("_") and "." in name)


def is_text_file(name: str) -> bool:
    return uncompressed_name(name).lower().endswith(_SUFFIXES)


def _fail(error: OSError) -> None:
    raise error


def _files(folder: Path) -> Iterator[Path]:
    for parent, folders, names in os.walk(folder, onerror=_fail):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        yield from (Path(parent, name) for name in sorted(names) if not name.startswith("."))
        yield from (path for name in folders if (path := Path(parent, name)).is_symlink())


def text_record(file: BufferedIOBase, name: PurePath, source: str, encoding: str | None) -> Record:
    if len(data := file.read(MOST_RECORD_BYTES + 1)) > MOST_RECORD_BYTES:
        raise too_long(source, "a text")
    return {"file": name.as_posix(), "folder": name.parent.name or None, "text": decode(data, source, encoding)}


def folder_records(folder: Path, encoding: str | None) -> Iterator[Placed]:
    count = others = 0
    for path in _files(folder):
        if not (is_text_file(path.name) and path.is_file()):
            others += 1
            continue
        with opened(path) as file:
            record = text_record(file, path.relative_to(folder), str(path), encoding)
        count += 1
        yield count, record
    if others and not count:
        raise InputError(f"{folder}: no .txt files in this folder. To read tables, name the files themselves.")
    if others:
        warn(f"{folder}: left out {others:,} that {'are not text files' if others > 1 else 'is not a text file'}.")

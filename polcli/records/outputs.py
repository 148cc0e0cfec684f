"""The one rule for outputs: replace only a file of the same kind that polcli wrote, and never an input."""

import json
import os
import re
import stat
import zlib
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path

from polcli.errors import InputError, UsageError
from polcli.records.fields import DEFAULT_TEXT_FIELDS, LABEL, PREFIX, VERDICT
from polcli.settings import Kind

_PEEKED_BYTES = 1 << 20
_STAMP = "user.polcli"
_OWN_LAST_COLUMN = re.compile(rb'(?:^\xef\xbb\xbf|[^\w\s]|\t)(?:pol_[^,;|\t]+|"pol_[^"]+")\r$')


def check_output(path: Path, kind: Kind, inputs: Iterable[Path | None] = (), force: bool = False) -> None:
    """Called before the work, so that none is done in vain."""
    if path.exists() and not (path.is_file() or path.is_dir()):  # such as /dev/null
        return
    if path.is_dir():
        raise InputError(f"{path}: is a folder. Name a file.")
    if not ((folder := path.resolve().parent).is_dir() and os.access(folder, os.W_OK)):
        raise InputError(f"{path}: its folder is missing or read-only. Choose another path.")
    if not path.exists():
        return
    check_not_input(str(path), path.stat(), inputs)
    if not (force or path.stat().st_size == 0 or _is_ours(path, kind)):
        raise UsageError(
            f"{path} is no {kind} that polcli wrote, and would be lost. Name another file, or give --force."
        )


def check_not_input(name: str, output: os.stat_result, inputs: Iterable[Path | None]) -> None:
    """By any path: a link, standard input, or a folder that is read whole."""
    for path in filter(None, inputs) if stat.S_ISREG(output.st_mode) else ():
        for file in _texts_under(path) if path.is_dir() else [path]:
            with suppress(OSError):
                if os.path.samestat(output, os.fstat(0) if str(file) == "-" else file.stat()):
                    fate = "would be lost" if output.st_size else "is empty now, perhaps by the shell's >"
                    raise UsageError(f"{name} is also an input, and {fate}. Name another file.")


def _texts_under(folder: Path) -> Iterable[Path]:
    """Those that a folder of reviews or a lexicon may be read for."""
    return (path for path in folder.rglob("*") if {".txt", ".text", ".md", ".tsv", ".tff"} & {*path.suffixes})


def _stamp_of(path: Path, kind: Kind) -> bytes:
    with path.open("rb") as file:
        return f"{kind} {path.stat().st_size} {zlib.crc32(file.read(_PEEKED_BYTES))}".encode()


def stamp(path: Path, kind: Kind) -> None:
    """For a file whose content can't show who wrote it. Not every file system has extended attributes."""
    with suppress(OSError, AttributeError):
        os.setxattr(path, _STAMP, _stamp_of(path, kind))


def _is_ours(path: Path, kind: Kind) -> bool:
    """A stamped table that has changed since was edited in place."""
    with suppress(OSError, AttributeError):
        if (is_unchanged := os.getxattr(path, _STAMP) == _stamp_of(path, kind)) or kind == Kind.TABLE:
            return is_unchanged
    return _RECOGNISERS[kind](path)


def _head(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(_PEEKED_BYTES)


def _tail(path: Path) -> bytes:
    with path.open("rb") as file:
        file.seek(max(path.stat().st_size - _PEEKED_BYTES, 0))
        return file.read()


def _member(path: Path, name: str) -> bytes:
    """The start of a file in a zip archive; empty if there is none."""
    import zipfile  # slow to import

    with suppress(zipfile.BadZipFile, KeyError, zlib.error, RuntimeError), zipfile.ZipFile(path) as archive:  # noqa: SIM117
        with archive.open(name) as file:
            return file.read(_PEEKED_BYTES)
    return b""


def _is_model(path: Path) -> bool:
    return b'{"format": "polcli-model"' in _member(path, "header.npy")


def _is_report(path: Path) -> bool:
    if _head(path).startswith(b'{"records": '):
        return b'"negative_share": ' in _head(path) and bool(re.search(rb'"version": "[^"]+"\}\s*\Z', _tail(path)))
    return _head(path).lstrip().startswith(b"<!doctype html>") and b'<footer class="note">Made by polcli' in _tail(path)


def _is_table(path: Path) -> bool:
    """A workbook that a spreadsheet has saved since is the user's; and so is a sample that has been filled in."""
    if _head(path).startswith(b"PAR1"):
        return b"Written by polcli" in _tail(path)
    if _head(path).startswith(b"PK"):
        maker, parts = _member(path, "docProps/core.xml"), ("xl/worksheets/sheet1.xml", "xl/sharedStrings.xml")
        has_own_column = any(b">" + PREFIX.encode() in _member(path, part) for part in parts)
        return b"lastModifiedBy" not in maker and (b">polcli<" in maker or (b">openpyxl<" in maker and has_own_column))
    # Our columns come last. Only the stamp can show that nobody has typed verdicts in.
    header = _head(path).partition(b"\n")[0]
    return (
        header.startswith(b"\xef\xbb\xbf") and bool(_OWN_LAST_COLUMN.search(header)) and VERDICT.encode() not in header
    )


def _names_a_sample(header: bytes) -> bool:
    return VERDICT.encode() in header and LABEL.encode() not in header


def _is_sample(path: Path) -> bool:
    if _head(path).startswith((b"PK", b"PAR1")):
        return _is_table(path)
    return _names_a_sample(_head(path).partition(b"\n")[0])


def _are_bad_lines(path: Path) -> bool:
    """Mostly pieces of JSON objects, and no record or document."""
    lines = [line.strip() for line in _head(path).split(b"\n") if line.strip()]
    for text in [*lines, _head(path)]:
        with suppress(ValueError, RecursionError):
            value = json.loads(text.decode("utf-8-sig"))
            items = value if isinstance(value, list) else [value]
            if any(type(item) is dict and type(item.get(DEFAULT_TEXT_FIELDS[0])) not in (list, dict) for item in items):
                return False
    is_document = bool(lines) and (lines[0] in (b"{", b"[") or lines[0].startswith(b"[{") or b"\0" in lines[0])
    return not is_document and 2 * sum(line.startswith(b"{") or line.endswith(b"}") for line in lines) >= len(lines)


_RECOGNISERS: dict[Kind, Callable[[Path], bool]] = {
    Kind.MODEL: _is_model,
    Kind.REPORT: _is_report,
    Kind.TABLE: _is_table,
    Kind.SAMPLE: _is_sample,
    Kind.BAD_LINES: _are_bad_lines,
    Kind.PHRASES: lambda path: _head(path).startswith(b"# Phrases that pol-explain found"),
    Kind.INDUCED: lambda path: _head(path).startswith(b"# Induced by pol-ppr"),
    Kind.GRAPH: lambda path: _head(path).startswith(b"# pol-graph version"),
}

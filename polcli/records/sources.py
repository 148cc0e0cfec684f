"""Read files or standard input, a few whole lines at a time."""

import bz2
import gzip
import lzma
import re
import select
import sys
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from io import BufferedIOBase
from itertools import pairwise
from pathlib import Path
from typing import Any, cast

import msgspec
import numpy as np

from polcli.errors import InputError
from polcli.records.fields import PREFIX
from polcli.records.jsonl import Lines

STDIN = Path("-")
BLOCK_BYTES = 2 << 20
BLOCK_LINES = 20_000  # tiny records take far more memory than their bytes
MOST_RECORD_BYTES = 16 << 20
COMPRESSIONS: dict[str, Callable[[Path], Any]] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}
# These fields of ours can take eight times the bytes of their text, and what we write must be readable.
_BULKY_FIELD = re.compile(rb'"pol_(?:tokens|tags|aspects|evidence)": ?\[')
_MOST_TAGGED_RECORD_BYTES = 10 * MOST_RECORD_BYTES
_ROOM_FOR_OTHER_FIELDS = 1 << 16
_PIPE_PATIENCE_SECONDS = 0.005


def source_name(path: Path) -> str:
    return "<stdin>" if path == STDIN else str(path)


def uncompressed_name(name: str) -> str:
    return name.rpartition(".")[0] if Path(name).suffix.lower() in COMPRESSIONS else name


@contextmanager
def opened(path: Path) -> Iterator[BufferedIOBase]:
    with reporting_read_errors(str(path)):
        if path == STDIN:
            yield cast(BufferedIOBase, sys.stdin.buffer)
        else:
            decompress = COMPRESSIONS.get(path.suffix.lower())
            with decompress(path) if decompress else path.open("rb") as file:
                yield file


@contextmanager
def reporting_read_errors(path: str) -> Iterator[None]:
    try:
        yield
    except FileNotFoundError:
        raise InputError(f"{path}: no such file. Check the path.") from None
    except IsADirectoryError:
        raise InputError(f"{path}: is a folder. Name a file.") from None
    except (OSError, EOFError, zlib.error, lzma.LZMAError) as error:
        if isinstance(error, OSError) and not isinstance(error, gzip.BadGzipFile) and "Invalid data" not in str(error):
            raise
        raise InputError(f"{path}: cut off, or not compressed as its name says ({error}). Get it again.") from None


def read_blocks(file: BufferedIOBase) -> Iterator[bytes]:
    """Each ends with a line, unless that is very long. A pipe that has gone quiet gives what it has."""
    partial = b""
    while data := _read_available(file):
        end = data.rfind(b"\n") + 1 or data.rfind(b"\r") + 1
        if end or len(partial) >= BLOCK_BYTES:
            yield b"".join([partial, memoryview(data)[: end or None]])
            partial = data[end:] if end else b""
        else:
            partial += data
    if partial:
        yield partial


def is_quiet(file: BufferedIOBase) -> bool:
    return not file.seekable() and not _has_more(file)


def cut_lines(blocks: Iterable[bytes], source: str, is_quiet: Callable[[], bool] = bool) -> Iterator[Lines]:
    number = 1
    partial = bytearray()
    for data in blocks:
        end = data.rfind(b"\n") + 1
        if len(partial) + (data.find(b"\n") if end else len(data)) > MOST_RECORD_BYTES:
            _check_long_line(partial, data.partition(b"\n")[0], bool(end), f"{source}:{number}")
        if end:
            whole = data if end == len(data) and not partial else b"".join([partial, memoryview(data)[:end]])
            partial.clear()
            is_last = is_quiet()
            count = np.count_nonzero(np.frombuffer(whole, dtype=np.uint8) == ord("\n"))
            parts = [whole] if count <= BLOCK_LINES else _in_blocks(whole)
            for index, part in enumerate(parts):
                yield Lines(part, source, number + index * BLOCK_LINES, is_last and part is parts[-1])
            number += int(count)
        partial += data[end:]
    if len(partial) > MOST_RECORD_BYTES:
        _check_long_line(partial, b"", True, f"{source}:{number}")
    if partial:
        yield Lines(bytes(partial), source, number)


def _in_blocks(data: bytes) -> list[bytes]:
    line_ends = np.flatnonzero(np.frombuffer(data, dtype=np.uint8) == ord("\n")) + 1
    return [data[start:end] for start, end in pairwise([0, *line_ends[BLOCK_LINES - 1 : -1 : BLOCK_LINES], len(data)])]


def too_long(place: str, what: str = "a record") -> InputError:
    return InputError(f"{place}: {what} of more than {MOST_RECORD_BYTES >> 20} MB. Shorten it.")


def _check_long_line(start: bytearray, more: bytes, is_whole: bool, place: str) -> None:
    """What polcli adds to a record does not count against the limit."""
    length, room = len(start) + len(more), MOST_RECORD_BYTES + _ROOM_FOR_OTHER_FIELDS
    if length > _MOST_TAGGED_RECORD_BYTES or (length > room and not _BULKY_FIELD.search(start[:room] + more[:room])):
        raise too_long(place, "a line")
    if is_whole:
        sizes = {"": length}
        with suppress(msgspec.DecodeError, RecursionError):
            fields = msgspec.json.decode(start + more, type=dict[str, msgspec.Raw])
            sizes = {name: len(value) for name, value in fields.items()}
        theirs = sum(size for name, size in sizes.items() if not name.startswith(PREFIX))
        if theirs > MOST_RECORD_BYTES or length > max(10 * theirs, room):
            raise too_long(place, "a line")


def _has_more(pipe: BufferedIOBase) -> bool:
    """Windows can't tell, so there each read makes a block."""
    return sys.platform != "win32" and bool(select.select([pipe], [], [], _PIPE_PATIENCE_SECONDS)[0])


def _read_available(file: BufferedIOBase) -> bytes:
    """Up to a block; less if a pipe has gone quiet, so that `tail -f` is answered at once."""
    if file.seekable():
        return file.read(BLOCK_BYTES)
    parts = [file.read1(BLOCK_BYTES)]
    size = len(parts[0])
    while parts[-1] and size < BLOCK_BYTES and _has_more(file):
        parts.append(file.read1(BLOCK_BYTES - size))
        size += len(parts[-1])
    return b"".join(parts)

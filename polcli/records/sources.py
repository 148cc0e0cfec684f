"""Read files or standard input, a few whole lines at a time."""

import gzip
import select
import sys
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from io import BufferedIOBase
from itertools import pairwise
from pathlib import Path
from typing import cast

import numpy as np

from polcli.errors import InputError
from polcli.records.jsonl import Lines

STDIN = Path("-")
BLOCK_BYTES = 2 << 20
BLOCK_LINES = 20_000  # tiny records take far more memory than their bytes
MOST_RECORD_BYTES = 16 << 20
# Tokens and tags can take eight times the bytes of their text, and pol-tag's output must be readable.
_MOST_TAGGED_RECORD_BYTES = 10 * MOST_RECORD_BYTES
_PIPE_PATIENCE_SECONDS = 0.005


def source_name(path: Path) -> str:
    return "<stdin>" if path == STDIN else str(path)


@contextmanager
def opened(path: Path) -> Iterator[BufferedIOBase]:
    with reporting_read_errors(str(path)):
        if path == STDIN:
            yield cast(BufferedIOBase, sys.stdin.buffer)
        else:
            with gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb") as file:
                yield file


@contextmanager
def reporting_read_errors(path: str) -> Iterator[None]:
    try:
        yield
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise InputError(f"{path}: cut off, or not gzip ({error}). Get the file again.") from None
    except FileNotFoundError:
        raise InputError(f"{path}: no such file. Check the path.") from None
    except IsADirectoryError:
        raise InputError(f"{path}: is a folder. Name its files, or read a folder of texts with pol-import.") from None


def read_lines(paths: Sequence[Path]) -> Iterator[Lines]:
    for path in paths or [STDIN]:
        with opened(path) as file:
            yield from cut_lines(file, source_name(path))


def cut_lines(file: BufferedIOBase, source: str) -> Iterator[Lines]:
    number = 1
    partial = bytearray()
    while data := _read_available(file):
        end = data.rfind(b"\n") + 1
        _check_length(partial, data.find(b"\n") if end else len(data), f"{source}:{number}")
        if end:
            whole = b"".join([partial, memoryview(data)[:end]])
            partial.clear()
            is_last = not file.seekable() and not _has_more(file)
            count = np.count_nonzero(np.frombuffer(whole, dtype=np.uint8) == ord("\n"))
            parts = [whole] if count <= BLOCK_LINES else _in_blocks(whole)
            for index, part in enumerate(parts):
                yield Lines(part, source, number + index * BLOCK_LINES, is_last and part is parts[-1])
            number += int(count)
        partial += data[end:]
    if partial:
        yield Lines(bytes(partial), source, number)


def _in_blocks(data: bytes) -> list[bytes]:
    line_ends = np.flatnonzero(np.frombuffer(data, dtype=np.uint8) == ord("\n")) + 1
    return [data[start:end] for start, end in pairwise([0, *line_ends[BLOCK_LINES - 1 : -1 : BLOCK_LINES], len(data)])]


def _check_length(start: bytearray, more: int, place: str) -> None:
    length = len(start) + more
    # What polcli adds to a record does not count against the limit.
    if length > MOST_RECORD_BYTES and (length > _MOST_TAGGED_RECORD_BYTES or b'"pol_' not in start):
        raise InputError(
            f"{place}: a line of more than {MOST_RECORD_BYTES >> 20} MB. "
            "Shorten the record, or read a JSON array with pol-import."
        )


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

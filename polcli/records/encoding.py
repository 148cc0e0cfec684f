"""Bytes of any encoding to text."""

import codecs
from io import BufferedIOBase
from pathlib import Path

from polcli.errors import InputError, UsageError
from polcli.records.block import Say
from polcli.records.sources import BLOCK_BYTES, opened

# What editors and spreadsheets save. Left to choose among all code pages, the detector misreads short files.
_LIKELY_ENCODINGS = ["utf_16", "utf_32", "cp1252"]
_UTF8 = "utf-8"


def encoding_named(name: str) -> str:
    try:
        "a".encode(name)
    except (LookupError, ValueError):
        raise UsageError(f"no encoding {name!r}. Give --encoding a name such as utf-8 or cp1252.") from None
    return codecs.lookup(name).name


def _encoding_of(data: bytes, source: str) -> str:
    """UTF-8 with a few damaged bytes is still UTF-8: as anything else, all its accents would be garbled."""
    valid = data.decode(errors="ignore")
    damaged, accented = len(data) - len(valid.encode()), len(valid) - len(valid.encode("ascii", "ignore"))
    if damaged <= accented and not data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return _UTF8
    from charset_normalizer import from_bytes

    # The chaos threshold is out of reach: reviews can be as odd as they like.
    guess = from_bytes(data, cp_isolation=_LIKELY_ENCODINGS, threshold=100, preemptive_behaviour=False).best()
    if guess is None:
        raise InputError(f"{source}: not text in a known encoding. Save it as UTF-8.")
    return codecs.lookup(guess.encoding).name


def undecodable(place: str, encoding: str = _UTF8) -> InputError:
    return InputError(f"{place}: not {encoding} text. Save the file as UTF-8, or give pol-import its --encoding.")


def decode(data: bytes, source: str, encoding: str | None = None) -> str:
    encoding = encoding_named(encoding) if encoding else _encoding_of(data, source)
    try:
        return data.decode(encoding).removeprefix("\ufeff")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise undecodable(f"{source}:{line}", encoding) from None


def read_text(path: Path) -> str:
    with opened(path) as file:
        return decode(file.read(), str(path))


class Utf8Stream(BufferedIOBase):
    """A stream as UTF-8, starting with the bytes `start` that were taken from it. A read gives whatever has arrived.

    The encoding is settled by the first block that is not ASCII. UTF-8 passes unchecked, so that the reader of the
    format can blame a line.
    """

    def __init__(self, file: BufferedIOBase, start: bytes, source: str, encoding: str | None, say: Say) -> None:
        self._file, self._source, self._say = file, source, say
        self._encoding = encoding and encoding_named(encoding)
        self._decoder: codecs.IncrementalDecoder | None = None
        self._lines = 0
        self._pending = self._converted(start + file.read1(BLOCK_BYTES)).removeprefix(codecs.BOM_UTF8)

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return self._file.seekable()

    def fileno(self) -> int:
        return self._file.fileno()

    def head(self, size: int) -> bytes:
        """The next `size` bytes, which are still there to be read."""
        while len(self._pending) < size and (data := self._next()):
            self._pending += data
        return self._pending[:size]

    def first_line(self, most: int) -> bytes:
        """The next line that is not blank, without waiting for more."""
        while b"\n" not in self._pending.lstrip() and len(self._pending) < most and (data := self._next()):
            self._pending += data
        return self._pending.lstrip().partition(b"\n")[0]

    def read1(self, size: int | None = -1) -> bytes:
        data, self._pending = self._pending, b""
        return data or self._next()

    read = read1

    def _next(self) -> bytes:
        while data := self._file.read1(BLOCK_BYTES):
            if converted := self._converted(data):
                return converted
        return self._converted(b"")

    def _converted(self, data: bytes) -> bytes:
        if self._encoding is None and not data.isascii():
            # Half a character at the end would mislead: finish the line, and in UTF-16 the code unit.
            data += b"" if data.endswith(b"\n") else self._file.readline(BLOCK_BYTES)
            data += self._file.read(-len(data) % 4) if b"\0" in data else b""
            self._encoding = _encoding_of(data, self._source)
            if self._encoding != _UTF8:
                self._say(f"read as {self._encoding}")
        if self._encoding not in (None, _UTF8):
            self._decoder = self._decoder or codecs.getincrementaldecoder(str(self._encoding))()
            try:
                data = self._decoder.decode(data, final=not data).encode()
            except UnicodeError as error:
                line = self._lines + data.count(b"\n", 0, getattr(error, "start", 0)) + 1
                raise undecodable(f"{self._source}:{line}", str(self._encoding)) from None
        if self._encoding != _UTF8:
            self._lines += data.count(b"\n")
        return data

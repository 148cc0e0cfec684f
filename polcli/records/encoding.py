"""Bytes of any encoding to text."""

from pathlib import Path

from polcli.errors import InputError, UsageError
from polcli.records.sources import opened

# What editors and spreadsheets save. Left to choose among all code pages, the detector misreads short files.
_LIKELY_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252"]


def decode(data: bytes, source: str, encoding: str | None = None) -> str:
    try:
        return data.decode(encoding or "utf-8").removeprefix("\ufeff")
    except LookupError:
        raise UsageError(f"no encoding {encoding!r}. Give --encoding a name such as utf-8 or cp1252.") from None
    except UnicodeError:
        from charset_normalizer import from_bytes

        guess = None if encoding else from_bytes(data, cp_isolation=_LIKELY_ENCODINGS, threshold=1.0).best()
        if guess is None:
            raise InputError(f"{source}: not text in {encoding or 'a known encoding'}. Save it as UTF-8.") from None
        return str(guess)


def read_text(path: Path) -> str:
    with opened(path) as file:
        return decode(file.read(), str(path))

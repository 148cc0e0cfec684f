"""Replace a file whole, or not at all."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from polcli.errors import InputError, UsageError


def check_writable(path: Path) -> None:
    """Fail before long work, not after it."""
    folder = path.resolve().parent
    if path.is_dir():
        raise InputError(f"{path}: is a folder. Name a file.")
    if not _is_device(path) and not (folder.is_dir() and os.access(folder, os.W_OK)):
        raise InputError(f"{path}: its folder is missing or read-only. Choose another path.")


def check_not_input(path: Path, inputs: Iterable[Path | None]) -> None:
    if path.is_file() and any(file and file.is_file() and file.samefile(path) for file in inputs):
        raise UsageError(f"{path} is also an input, and would be lost. Name another file.")
    check_writable(path)


def _is_device(path: Path) -> bool:
    return path.exists() and not path.is_file()


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A file that takes `path`'s place and permissions if the block ends without an error."""
    check_writable(path)
    if _is_device(path):
        with path.open("wb") as device:
            yield device
        return
    target = path.resolve()
    draft = target.with_name(f".{target.name[:100]}.{os.urandom(4).hex()}.tmp")
    try:
        with draft.open("xb") as file:
            if target.exists():
                draft.chmod(target.stat().st_mode & 0o777)
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)

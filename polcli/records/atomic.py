"""Replace a file whole, or not at all."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from shutil import copyfileobj
from tempfile import TemporaryFile
from typing import BinaryIO


@contextmanager
def replacing(path: Path, drafts: Path | None = None) -> Iterator[BinaryIO]:
    """A file that takes `path`'s place and permissions if the block ends without an error.

    Until then it lies beside `path`, or in the folder `drafts`.
    """
    if path.exists() and not path.is_file():
        # A device such as /dev/null only pretends to seek, which a zip file's writer relies on.
        with path.open("wb") as device, TemporaryFile() as whole:
            yield whole
            whole.seek(0)
            copyfileobj(whole, device)
        return
    target = path.resolve()
    draft = (drafts or target.parent) / f".{target.name[:50]}.{os.urandom(4).hex()}.tmp"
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

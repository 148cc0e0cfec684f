"""The shipped lexicons, compiled. That takes as long as the rest of a small job, so the result is kept on disk."""

import os
import sys
from contextlib import suppress
from functools import cache
from pathlib import Path

import numpy as np
import Stemmer

from polcli import __version__
from polcli.lexicon.entries import Role
from polcli.lexicon.formats import load_lexicon
from polcli.lexicon.matcher import Matcher
from polcli.lexicon.stored import DAMAGE, matcher_arrays, read_matcher
from polcli.records.atomic import replacing
from polcli.settings import lexicon_folder
from polcli.text.language import language


@cache
def shipped_matcher(code: str, roles: frozenset[Role]) -> Matcher:
    """With no usable cache it is only slower."""
    folder = Path(os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache"), "polcli")  # noqa: PTH111 (Path's raises)
    path, sources = folder / f"lexicon-{code}-{sum(1 << role for role in roles):x}.npz", _sources(code)
    with suppress(OSError, *DAMAGE), path.open("rb") as file, np.lib.npyio.NpzFile(file) as archive:
        if archive["sources"].tobytes() == sources:
            return read_matcher(archive)
    matcher = Matcher.compile(load_lexicon(language(code)), language(code), roles)
    if folder.is_absolute():
        with suppress(OSError):
            folder.mkdir(parents=True, exist_ok=True)
            with replacing(path) as draft:
                np.savez(draft, sources=np.frombuffer(sources, dtype=np.uint8), **matcher_arrays(matcher))
    return matcher


def _sources(code: str) -> bytes:
    """It changes with any file or release that the compiled lexicon comes from."""
    package = Path(__file__).parents[1]
    folders = [package / "lexicon", package / "text", *map(lexicon_folder, ("common", code, f"{code}/text"))]
    files = (file for folder in folders if folder.is_dir() for file in os.scandir(folder) if file.is_file())
    stamps = sorted((file.path, file.stat().st_size, file.stat().st_mtime_ns) for file in files)
    return ascii((__version__, sys.version, Stemmer.version(), stamps)).encode()

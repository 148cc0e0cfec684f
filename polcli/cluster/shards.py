"""Input and output shards, on any file system that fsspec knows."""

import json
import re
import secrets
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path, PurePosixPath
from typing import Any, NamedTuple

import fsspec
from fsspec.utils import infer_compression

from polcli.errors import InputError, UsageError
from polcli.records.block import Block
from polcli.records.fields import LABEL
from polcli.records.jsonl import Lines, encode
from polcli.records.sources import reporting_read_errors
from polcli.records.tables.formats import Hints, read_tables
from polcli.records.tables.importer import Importer
from polcli.records.texts import TextSource
from polcli.text.intake import Intake

Labels = Counter[str | None]

_HOST = re.compile(r"[\w+.-]+://[^/]+")
_PASSWORD = re.compile(r"(://[^/:@]*):[^/]*@")


def shown_url(url: str) -> str:
    return _PASSWORD.sub(r"\1@", url).removeprefix("file://")


class Shard(NamedTuple):
    """URLs that mean the same on every worker."""

    source: str
    folder: str
    name: str
    text_fields: tuple[str, ...]  # that the call names

    def intake(self, text: TextSource) -> Intake:
        return Intake(self._lines(text), text)

    def _lines(self, text: TextSource) -> Iterator[Lines]:
        hints, source = Hints(self.text_fields, jsonl_is_utf8=True), shown_url(self.source)
        with reporting_read_errors(source), fsspec.open(self.source, compression="infer", expand=False) as file:
            yield from Importer(hints, text.default_fields).lines_of(read_tables(file, source, hints))

    def write_once(self, recipe: str, make: Callable[[], Iterator[Block]]) -> tuple[Labels, Counter[str], bool]:
        """Write the output, unless its receipt shows this very input and `recipe`.

        Gives the counts of its labels and of its languages, and whether it wrote.
        """
        source_system, source = fsspec.url_to_fs(self.source)
        system, folder = fsspec.url_to_fs(self.folder)
        for each in (source_system, system):
            each.invalidate_cache()  # a worker outlives many runs
        output, receipt = f"{folder}/{self.name}", f"{folder}/{_receipt(self.name)}"
        made_from = [shown_url(self.source), source_system.ukey(source), recipe, *self.text_fields]
        with suppress(FileNotFoundError, ValueError, KeyError):
            done = json.loads(system.cat_file(receipt))
            if done["made_from"] == made_from and done["output"] == system.ukey(output):
                return Counter(dict(done["labels"])), Counter(done["languages"]), False
        labels, languages = Labels(), Counter[str]()
        draft = f"{folder}/.{self.name}.{secrets.token_hex(4)}.tmp"
        try:
            with system.open(draft, "wb") as file:
                for block in make():
                    labels.update(block.values(LABEL))
                    languages.update(block.languages)
                    file.write(encode(block.records))
            system.pipe_file(receipt, b"{}")  # the output is known as ours, even if this worker dies now
            system.mv(draft, output)
        finally:
            with suppress(FileNotFoundError):
                system.rm_file(draft)
        done = {
            "made_from": made_from,
            "output": system.ukey(output),
            "labels": list(labels.items()),
            "languages": languages,
        }
        system.pipe_file(receipt, json.dumps(done).encode())
        return labels, languages, True


def _receipt(name: str) -> str:
    return f".{name}.done"


def _url(system: Any, path: str, given: str) -> str:
    """For a path that was found under the URL `given`. fsspec's own leaves out the host, as of sftp://host/path."""
    host = _HOST.match(given)
    return (
        host[0] + path
        if host and path.startswith("/") and not host[0].startswith("file:")
        else system.unstrip_protocol(path)
    )


def find_shards(patterns: Sequence[str], output: str, text_fields: tuple[str, ...], force: bool) -> list[Shard]:
    try:
        system, folder = fsspec.url_to_fs(output)
        sources = [url for pattern in patterns for url in _expand(pattern)]
        system.invalidate_cache()
        present = (
            {PurePosixPath(path).name for path in system.ls(folder, detail=False)} if system.exists(folder) else set()
        )
        folder_url = _url(system, folder, output)
        shards = [Shard(url, folder_url, _output_name(url), text_fields) for url in sources]
        _check_outputs(shards, present, force)
        system.makedirs(folder, exist_ok=True)
    except (ValueError, ImportError) as error:
        raise UsageError(f"{error}. Check the URL, and install its fsspec package.") from None
    except InputError, UsageError:
        raise
    except Exception as error:  # each kind of storage has errors of its own
        raise InputError(
            f"the shards or --output can't be reached: {error}. Check the URLs and the credentials."
        ) from None
    return shards


def _output_name(url: str) -> str:
    """It holds plain JSONL, and must not say otherwise."""
    name = PurePosixPath(url)
    name = PurePosixPath(name.stem if infer_compression(name.name) else name.name)
    return (
        f"{name}.jsonl"
        if name.suffix.lower() in (".csv", ".tsv", ".txt", ".xlsx", ".xls", ".ods", ".parquet")
        else str(name)
    )


def _place(url: str) -> object:
    """The same for any two ways to one file."""
    with suppress(OSError):
        if url.startswith("file://"):
            found = Path(url.removeprefix("file://")).stat()
            return found.st_dev, found.st_ino
    return url


def _check_outputs(shards: list[Shard], present: set[str], force: bool) -> None:
    for name, count in Counter(shard.name for shard in shards).items():
        if count > 1:
            raise UsageError(f"{count} shards would all be written to {name}. Give them different names.")
    inputs = {_place(shard.source) for shard in shards}
    for shard in (shard for shard in shards if shard.name in present):
        output = f"{shard.folder}/{shard.name}"
        if _place(output) in inputs:
            raise UsageError(f"{shown_url(output)} is also an input, and would be lost. Name another --output.")
        if not force and _receipt(shard.name) not in present:
            cause = "is no shard that polcli wrote, and would be lost"
            raise UsageError(f"{shown_url(output)} {cause}. Name another --output, or give --force.")


def _expand(pattern: str) -> list[str]:
    """As a shell would, a wildcard leaves out hidden files; and markers such as _SUCCESS."""
    system, path = fsspec.url_to_fs(pattern)
    system.invalidate_cache()
    if system.isfile(path):
        return [_url(system, path, pattern)]
    fixed = re.split(r"[*?\[]", path)[0].rfind("/") + 1
    found = [each for each in sorted(system.glob(path)) if not re.search(r"(?:^|/)(?:\.|_[A-Z]+$)", each[fixed:])]
    if not (paths := list(filter(system.isfile, found))):
        raise InputError(f"{shown_url(pattern)}: no such file. Check the path.")
    return [_url(system, each, pattern) for each in paths]


def remove_drafts(shards: Sequence[Shard]) -> None:
    """A worker that was killed could not remove its own."""
    system, folder = fsspec.url_to_fs(shards[0].folder)
    system.invalidate_cache()
    starts = {f".{shard.name}" for shard in shards}
    for path in system.ls(folder, detail=False):
        if path.endswith(".tmp") and PurePosixPath(path).name.rsplit(".", 2)[0] in starts:
            system.rm_file(path)

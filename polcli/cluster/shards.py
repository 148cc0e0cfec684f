"""Input and output shards, on any file system that fsspec knows."""

import json
import secrets
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from pathlib import PurePosixPath
from typing import NamedTuple

import fsspec

from polcli.errors import InputError, UsageError
from polcli.records.block import Block
from polcli.records.fields import LABEL
from polcli.records.jsonl import Lines, encode
from polcli.records.sources import cut_lines, reporting_read_errors
from polcli.records.texts import TextSource
from polcli.text.intake import Intake

Labels = Counter[str | None]


class Shard(NamedTuple):
    """URLs that mean the same on every worker."""

    source: str
    folder: str
    name: str

    def intake(self, text: TextSource) -> Intake:
        return Intake(self._lines(), text)

    def _lines(self) -> Iterator[Lines]:
        with reporting_read_errors(self.source), fsspec.open(self.source, compression="infer", expand=False) as file:
            yield from cut_lines(file, self.source.removeprefix("file://"))

    def write_once(self, recipe: str, make: Callable[[], Iterator[Block]]) -> tuple[Labels, bool]:
        """Write the output, unless its receipt shows this very input and `recipe`. Says whether it did."""
        source_system, source = fsspec.url_to_fs(self.source)
        system, folder = fsspec.url_to_fs(self.folder)
        output, receipt = f"{folder}/{self.name}", f"{folder}/.{self.name}.done"
        made_from = [self.source, source_system.ukey(source), recipe]
        with suppress(FileNotFoundError, ValueError, KeyError):
            done = json.loads(system.cat_file(receipt))
            if done["made_from"] == made_from and done["output"] == system.ukey(output):
                return Counter(dict(done["labels"])), False
        labels: Labels = Counter()
        draft = f"{folder}/.{self.name}.{secrets.token_hex(4)}.tmp"
        try:
            with system.open(draft, "wb") as file:
                for block in make():
                    labels.update(block.values(LABEL))
                    file.write(encode(block.records))
            system.mv(draft, output)
        finally:
            with suppress(FileNotFoundError):
                system.rm_file(draft)
        done = {"made_from": made_from, "output": system.ukey(output), "labels": list(labels.items())}
        system.pipe_file(receipt, json.dumps(done).encode())
        return labels, True


def find_shards(patterns: Sequence[str], output: str) -> list[Shard]:
    try:
        system, folder = fsspec.url_to_fs(output)
        sources = [url for pattern in patterns for url in _expand(pattern)]
    except (ValueError, ImportError) as error:
        raise UsageError(f"{error}. Check the URL, and install its fsspec package.") from None
    folder_url = system.unstrip_protocol(folder)
    shards = [Shard(url, folder_url, PurePosixPath(url).name.removesuffix(".gz")) for url in sources]
    for name, count in Counter(shard.name for shard in shards).items():
        if count > 1:
            raise UsageError(f"{count} shards would all be written to {name}. Give them different names.")
    if any(f"{folder_url}/{shard.name}" == shard.source for shard in shards):
        raise UsageError(f"--output {output} holds the input, which would be lost. Name another folder.")
    system.makedirs(folder, exist_ok=True)
    return shards


def _expand(pattern: str) -> list[str]:
    system, path = fsspec.url_to_fs(pattern)
    paths = [path] if system.isfile(path) else [found for found in sorted(system.glob(path)) if system.isfile(found)]
    if not paths:
        raise InputError(f"{pattern}: no such file. Check the path.")
    return list(map(system.unstrip_protocol, paths))


def remove_drafts(shards: Sequence[Shard]) -> None:
    """A worker that was killed could not remove its own."""
    system, folder = fsspec.url_to_fs(shards[0].folder)
    starts = {f".{shard.name}" for shard in shards}
    for path in system.ls(folder, detail=False):
        if path.endswith(".tmp") and PurePosixPath(path).name.rsplit(".", 2)[0] in starts:
            system.rm_file(path)

"""Read running text, which may look like anything, beside files of reviews."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from polcli.records.encoding import as_utf8
from polcli.records.jsonl import Lines
from polcli.records.sources import opened, read_blocks, source_name
from polcli.records.tables.delimited import line_records, text_lines
from polcli.records.tables.folder import is_text_file
from polcli.records.tables.formats import Table
from polcli.records.tables.importer import Importer


def with_plain_text(paths: Sequence[Path], importer: Importer, always: bool) -> Iterator[Lines]:
    for path in paths:
        if not (always or is_text_file(path.name)):
            yield from importer.read([path])
            continue
        with opened(path) as file:
            source = source_name(path)
            lines = text_lines(as_utf8(read_blocks(file), source, None), source)
            yield from Importer(finds_text=False).lines_of(iter([Table(source, line_records(lines))]))

"""Read exports, and write spreadsheets."""

from polcli.api.call import Call, Fields, Reviews
from polcli.errors import UsageError
from polcli.records.atomic import check_not_input
from polcli.records.block import Record, value_of
from polcli.records.tables import exporter
from polcli.records.tables.importer import import_lines
from polcli.settings import FilePath, Paths, optional_path, path_of, paths_of
from polcli.text.intake import Intake
from polcli.text.reader import text_source


class Imported(list[Record]):
    """Records, with what the command would say in its summary line, such as which column holds the text."""

    notes: list[str]


def import_reviews(
    files: Paths,
    *,
    text_field: Fields = (),
    encoding: str | None = None,
    delimiter: str | None = None,
    lang: str | None = None,
    skip_bad: FilePath | None = None,
) -> Imported:
    """The records of any files or folders that pol-import reads."""
    paths, records = paths_of(files, "FILE"), Imported()
    if not paths:
        raise UsageError("no input. Name a file or a folder.")
    if skip_path := optional_path(skip_bad, "--skip-bad"):
        check_not_input(skip_path, paths)
    records.notes = []
    lines = import_lines(paths, text_source(text_field, None).fields, encoding, delimiter, records.notes.append)
    for block in Intake(lines, text_source(None, lang), reads_text=False, skip_bad=skip_path).blocks():
        records += ({name: value_of(record, name) for name in record} for record in block.records)
    return records


def export(records: Reviews, output: FilePath, *, delimiter: str | None = None) -> list[str]:
    """Write a .csv, .tsv or .xlsx file, as pol-export does. Returns what the command would say in its summary line."""
    notes: list[str] = []
    exporter.export(Call(records, reads_text=False).unnumbered(), path_of(output, "--output"), delimiter, notes.append)
    return notes

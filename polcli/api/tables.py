"""Read exports, and write spreadsheets."""

from polcli.api.arguments import plain_options
from polcli.api.call import Call, Fields, Reviews
from polcli.api.outputs import output_path
from polcli.errors import UsageError
from polcli.records.block import Record, value_of
from polcli.records.outputs import check_output
from polcli.records.tables import exporter
from polcli.records.tables.importer import Importer
from polcli.settings import FilePath, Kind, Paths, path_of, paths_of
from polcli.text.intake import Intake
from polcli.text.reader import text_source


class Imported(list[Record]):
    """Records, with what the command would say in its summary line, such as which column holds the text."""

    notes: list[str]


@plain_options
def import_reviews(
    files: Paths,
    *,
    text_field: Fields = (),
    encoding: str | None = None,
    delimiter: str | None = None,
    lang: str | None = None,
    skip_bad: FilePath | None = None,
    force: bool = False,
) -> Imported:
    """The records of any files or folders that pol-import reads."""
    paths, records = paths_of(files, "FILE"), Imported()
    if not paths:
        raise UsageError("no input. Name a file or a folder.")
    skip_path = output_path(skip_bad, Kind.BAD_LINES, force, paths)
    records.notes = []
    lines = Importer.of(text_source(text_field, None).fields, encoding, delimiter, records.notes.append).read(paths)
    for block in Intake(lines, text_source(None, lang), reads_text=False, skip_bad=skip_path).blocks():
        records += ({name: value_of(record, name) for name in record} for record in block.records)
    return records


@plain_options
def export(records: Reviews, output: FilePath, *, delimiter: str | None = None, force: bool = False) -> list[str]:
    """Write a .csv, .tsv, .xlsx or .parquet file, as pol-export does. Returns the notes of its summary line."""
    notes: list[str] = []
    check_output(path := path_of(output, "--output"), Kind.TABLE, force=force)
    exporter.export(Call(records, reads_text=False).unnumbered(), path, delimiter, notes.append)
    return notes
